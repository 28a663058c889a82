#include "model/kinds.h"

#include <simgraph/read.h>

simgraph_status sg_graph_with_kinds(simgraph_context *ctx, const simgraph_graph *graph,
                                    simgraph_graph **typed)
{
    if (!graph->sides || graph->has_strays) {
        *typed = sg_graph_retain(graph);
        return SIMGRAPH_OK;
    }
    simgraph_status status = sg_graph_new(ctx, typed);
    if (status) return status;
    simgraph_graph *made = *typed;
    made->parent = sg_graph_retain(graph);
    uint8_t *types = SG_NEW(ctx, &made->arena, uint8_t, graph->adjacency.size);
    if (!types) return made->arena.status;
    for (simgraph_node node = 0; node < graph->adjacency.size; node++)
        types[node] = graph->sides[node] == SIMGRAPH_SIDE_TARGETS;
    static const uint64_t name_offsets[] = {0, sizeof "sources", sizeof "sources\0targets"};
    made->adjacency = graph->adjacency;
    made->costs = graph->costs;
    made->events = graph->events;
    made->directed = graph->directed;
    made->nodes = graph->nodes;
    made->nodes.type_count = 2;
    made->nodes.type_names = (sg_strings){name_offsets, "sources\0targets"};
    made->nodes.types = types;
    return sg_graph_finish(ctx, made);
}
