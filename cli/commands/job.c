/* Whatever can be refused without the graph is refused here, before the graph is read. */
#include "commands/job.h"

#include "process/progress.h"

#include <simgraph/saved.h>
#include <string.h>
#include <sys/stat.h>

/* Appends a value so that it can be pasted into a shell. */
static void append_quoted(buffer *line, const char *value)
{
    bool plain = !strpbrk(value, " \t\"#$&'()*;<>?[\\`{|~");
    if (!plain) buffer_add_char(line, '\'');
    for (; *value; value++)
        if (*value == '\'')
            buffer_add(line, "'\\''");
        else
            buffer_add_char(line, *value);
    if (!plain) buffer_add_char(line, '\'');
}

const char *library_error(const job *work)
{
    static buffer message;
    buffer_free(&message);
    const simgraph_error_part *part = NULL;
    for (uint32_t i = 0; (part = simgraph_context_error_part(work->ctx, i)); i++) {
        if (part->setting && strcmp(part->setting, "catalog") == 0) {
            buffer_add(&message, "`simgraph measures`");
            continue;
        }
        buffer_add(&message, part->setting ? "--" : part->text);
        if (part->setting) buffer_add(&message, part->setting);
        if (!part->value) continue;
        buffer_add_char(&message, ' ');
        append_quoted(&message, part->value);
    }
    return buffer_string(&message);
}

void check(const job *work, simgraph_status status)
{
    if (status == SIMGRAPH_ERROR_ARGUMENT) fail_usage("%s", library_error(work));
    if (status) fail("%s", library_error(work));
}

static void configure_context(job *work)
{
    const arguments *line = work->line;
    uint32_t threads = (uint32_t)option_count(line, OPTION_THREADS);
    work->ctx = simgraph_context_new();
    if (!work->ctx) fail("out of memory");
    check(work, simgraph_context_set_threads(work->ctx, threads));
    check(work, simgraph_context_set_memory_limit(work->ctx, option_count(line, OPTION_MEMORY)));
    if (first_use(line, OPTION_QUIET))
        silence_notes();
    else
        progress_attach(work->ctx);
}

static bool same_file(const char *first, const char *second)
{
    struct stat one;
    struct stat other;
    if (is_stream(first) || is_stream(second)) return false;
    return strcmp(first, second) == 0 || (stat(first, &one) == 0 && stat(second, &other) == 0 &&
                                          one.st_dev == other.st_dev && one.st_ino == other.st_ino);
}

destination open_named_output(const arguments *line, option_id option, const char *path)
{
    const char *name = option_specs[option].name;
    if (has_suffix(path, ".gz"))
        fail_usage("%s does not compress; pipe the results through gzip", name);
    for (const argument *use = line->options; use < line->options + line->option_count; use++) {
        bool is_file = option_specs[use->option].kind >= VALUE_GRAPH_FILE && use->text;
        if (is_file && use->option != option && same_file(use->text, path))
            fail_usage("%s would replace %s, which this command also uses; choose another name",
                       name, use->text);
    }
    return destination_open(path);
}

static destination open_output(const arguments *line, const argument *output)
{
    return output ? open_named_output(line, output->option, output->text) : destination_open(NULL);
}

static void open_plot(job *work, const argument *plot)
{
    const char *results = option_text(work->line, OPTION_OUTPUT);
    if (strcmp(plot->text, "-") == 0 && (!results || strcmp(results, "-") == 0))
        fail_usage("the plot and the results cannot share standard output; add -o FILE");
    if (!has_suffix(plot->text, ".svg") && !is_stream(plot->text))
        fail_usage("--plot draws SVG, so give it a name that ends in .svg, not '%s'", plot->text);
    work->plot = open_output(work->line, plot);
}

/* Results are text, which such a name would pass off as something else. */
static void check_suffix(const arguments *line)
{
    static const char *const others[] = {".json", ".xlsx", ".xls",    ".ods",     ".parquet",
                                         ".xml",  ".html", ".zip",    ".graphml", ".gexf",
                                         ".gml",  ".mtx",  ".sgraph", ".sgmodel"};
    const char *path = option_text(line, OPTION_OUTPUT);
    for (size_t i = 0; path && !first_use(line, OPTION_FORMAT) && i < LENGTH(others); i++)
        if (has_suffix(path, others[i]))
            fail_usage("results cannot be saved as %s; end the name in .tsv, .csv or .jsonl, or "
                       "keep it and give --format",
                       others[i]);
}

void job_start(job *work, const arguments *line)
{
    *work = (job){.line = line,
                  .source_type = option_text(line, OPTION_FROM),
                  .target_type = option_text(line, OPTION_TO)};
    configure_context(work);
    for (const argument *use = first_use(line, OPTION_MEASURE); use; use = next_use(line, use)) {
        const simgraph_measure *measure = NULL;
        if (simgraph_measure_find(work->ctx, use->text, &measure))
            fail_usage("%s", library_error(work));
    }
    const argument *plot = first_use(line, OPTION_PLOT);
    if (plot) open_plot(work, plot);
    /* The library itself writes the graph files of `convert` and `update`. */
    if (line->command == COMMAND_CONVERT || line->command == COMMAND_UPDATE) return;
    if (line->command != COMMAND_PREPARE) check_suffix(line);
    work->out = open_output(line, first_use(line, OPTION_OUTPUT));
}

void job_finish(job *work)
{
    progress_clear();
    if (work->out.name) destination_commit(&work->out);
    simgraph_model_free(work->model);
    simgraph_graph_free(work->graph);
    simgraph_context_free(work->ctx);
}

static table_format choose_format(const job *work)
{
    const char *name = option_text(work->line, OPTION_FORMAT);
    if (name ? strcmp(name, "csv") == 0 : has_suffix(work->out.name, ".csv")) return FORMAT_CSV;
    if (name ? strcmp(name, "jsonl") == 0 : has_suffix(work->out.name, ".jsonl"))
        return FORMAT_JSONL;
    return !name && work->out.terminal ? FORMAT_ALIGNED : FORMAT_TSV;
}

table new_table(const job *work)
{
    return (table){.out = &work->out, .format = choose_format(work)};
}

static bool sets(const job *work, const char *measure, const char *parameter)
{
    char value[64];
    return !simgraph_measure_get(work->ctx, measure, parameter, sizeof value, value) && *value;
}

void warn_of_ignored_weights(const job *work, const char *measure)
{
    const simgraph_measure *entry = NULL;
    const argument *file = first_use(work->line, OPTION_WITH);
    while (file && !use_on_file(work->line, file, OPTION_WEIGHT))
        file = next_use(work->line, file);
    char text[1024];
    if (!file || sets(work, measure, "weighting") || sets(work, measure, "half-life") ||
        simgraph_measure_find(work->ctx, measure, &entry))
        return;
    /* The second fails for a measure that has no such parameter. */
    if (sets(work, measure, "weights") ||
        simgraph_measure_set(work->ctx, measure, "weights", "product", sizeof text, text))
        return;
    warning("%s ignores the weights that --weight reads; to use them, say -m %s", entry->name,
            text);
}

static void read_model(job *work, const char *path)
{
    const arguments *line = work->line;
    simgraph_model_read_options options = {
        .size = sizeof options,
        .later_graph = first_use(line, OPTION_LATER_GRAPH) != NULL,
        .map = use_on_file(line, line->options, OPTION_MAP) != NULL};
    check(work, simgraph_model_read(work->ctx, work->graph, path, &options, &work->model));
    work->measure = simgraph_model_description(work->model);
    const char *report = simgraph_model_report(work->model);
    if (report) note("%s", report);
}

void make_model(job *work, simgraph_job purpose, const char *source_type, const char *target_type)
{
    const char *path = option_text(work->line, OPTION_MODEL);
    if (path) {
        read_model(work, path);
        return;
    }
    const char *given = option_text(work->line, OPTION_MEASURE);
    if (!given)
        check(work, simgraph_advise(work->ctx, work->graph, purpose, source_type, target_type,
                                    sizeof work->advice, work->advice));
    char aimed[4096];
    check(work,
          simgraph_measure_aim(work->ctx, given ? given : work->advice, source_type, target_type,
                               option_count(work->line, OPTION_BEST), sizeof aimed, aimed));
    check(work, simgraph_model_new(work->ctx, work->graph, aimed, &work->model));
    work->measure = simgraph_model_description(work->model);

    const char *report = simgraph_model_report(work->model);
    if (report)
        note("%s", report);
    else if (!given)
        note("using the measure %s; choose another with -m", work->measure);
    /* A measure that was chosen by trial has been judged with the weights, and without. */
    if (!report) warn_of_ignored_weights(work, work->measure);
}
