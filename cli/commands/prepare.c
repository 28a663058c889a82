/* simgraph prepare. Without -m it prepares the model that `predict` would make. */
#include "commands/input.h"

#include <simgraph/saved.h>

void run_prepare(job *work)
{
    if (!first_use(work->line, OPTION_OUTPUT))
        fail_usage("name the file to write with -o FILE.sgmodel");
    if (first_use(work->line, OPTION_FORMAT)) fail_usage("prepare does not take --format");
    if (work->out.terminal)
        fail_usage("a saved model is not text, so it cannot go to a terminal; give -o a file");
    read_graph(work);
    make_model(work, SIMGRAPH_JOB_PREDICT, work->source_type, work->target_type);
    check(work, simgraph_model_write_to(work->ctx, work->model, destination_sink, &work->out));
}
