#include "measures/walk/rehearsal.h"

#include <simgraph/rank.h>

simgraph_status sg_rehearse(simgraph_context *ctx, const simgraph_model *model)
{
    enum { SOURCES = 12, DEPTH = 10 };
    uint64_t size = model->graph->adjacency.size;
    uint64_t sources = SG_MIN(size, SOURCES);
    for (uint64_t i = 0; i < sources; i++) {
        simgraph_node targets[DEPTH];
        double scores[DEPTH];
        uint32_t count = 0;
        simgraph_node source = (simgraph_node)((2 * i + 1) * size / (2 * sources));
        simgraph_status status =
            simgraph_top_k(ctx, model, NULL, source, DEPTH, targets, scores, &count);
        /* Any other failure, such as an overflow, is that source's own, for its queries to report.
         */
        if (status == SIMGRAPH_ERROR_MEMORY || status == SIMGRAPH_ERROR_CANCELLED) return status;
    }
    return SIMGRAPH_OK;
}
