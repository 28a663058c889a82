/* The simgraph command. It uses the library's public interface alone.
 *
 *     usage/     the tables of commands and options, their parser, and --help
 *     commands/  what each command asks of the library
 *     output/    tables, numbers and labels as text, and the files that take them
 *     plot/      SVG
 *     process/   messages, signals and the progress bar
 *     manual/    the program that writes the man page and the shell completions */
#include "commands/job.h"
#include "process/signals.h"
#include "usage/help.h"

#include <stdio.h>
#include <stdlib.h>

static void (*const runners[COMMAND_COUNT])(job *work) = {
    [COMMAND_MEASURES] = run_measures, [COMMAND_INFO] = run_info,
    [COMMAND_SCORE] = run_score,       [COMMAND_SIMILAR] = run_ranking,
    [COMMAND_PREDICT] = run_ranking,   [COMMAND_MATRIX] = run_matrix,
    [COMMAND_EXPLAIN] = run_explain,   [COMMAND_EVALUATE] = run_evaluate,
    [COMMAND_TUNE] = run_tune,         [COMMAND_CLUSTER] = run_cluster,
    [COMMAND_PROJECT] = run_project,   [COMMAND_CONVERT] = run_convert,
    [COMMAND_PREPARE] = run_prepare,   [COMMAND_UPDATE] = run_update,
};

/* Answers --help or --version. Without either, the help is a usage error. */
static int describe(const arguments *line)
{
    buffer page = {0};
    if (line->version && !line->help)
        buffer_format(&page, "simgraph %s\n", simgraph_version());
    else
        add_help(&page, line->command);
    bool asked = line->help || line->version;
    if (asked) {
        destination out = destination_open(NULL);
        destination_write(&out, page.bytes, page.length);
    } else {
        fputs(buffer_string(&page), stderr);
    }
    buffer_free(&page);
    return asked ? EXIT_SUCCESS : EXIT_USAGE;
}

int main(int count, char **words)
{
    handle_signals();
    arguments line = parse_arguments(count, words);
    if (!line.options) return describe(&line);
    job work;
    job_start(&work, &line);
    runners[line.command](&work);
    job_finish(&work);
    free(line.options);
    return EXIT_SUCCESS;
}
