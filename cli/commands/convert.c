/* simgraph convert. The library writes files itself, and replaces them in one step. */
#include "commands/input.h"
#include "process/signals.h"

#include <simgraph/write.h>

void open_graph_output(job *work)
{
    const char *path = option_text(work->line, OPTION_OUTPUT);
    if (!path) fail_usage("name the file to write with -o FILE, or -o - for standard output");
    if (is_stream(path)) work->out = destination_open(path);
    if (work->out.terminal)
        fail_usage("a graph file keeps any control codes in its labels, so it cannot go to a "
                   "terminal; give -o a file, or add a pipe");
}

void write_graph(job *work)
{
    const char *path = option_text(work->line, OPTION_OUTPUT);
    simgraph_write_options options = {sizeof options, option_text(work->line, OPTION_FORMAT)};
    if (work->out.name) {
        if (!options.format) options.format = "tsv";
        check(work, simgraph_graph_write_to(work->ctx, work->graph, destination_sink, &work->out,
                                            &options));
    } else {
        defer_signals(work->ctx);
        simgraph_status status = simgraph_graph_write(work->ctx, work->graph, path, &options);
        resume_signals();
        check(work, status);
    }
}

void run_convert(job *work)
{
    open_graph_output(work);
    read_whole_graph(work);
    write_graph(work);
}
