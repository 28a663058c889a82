#include "model/kinds.h"

#include "graph/sides.h"

simgraph_status sg_graph_with_kinds(simgraph_context *ctx, const simgraph_graph *graph,
                                    simgraph_graph **typed)
{
    if (!graph->sides || graph->has_strays) {
        *typed = sg_graph_retain(graph);
        return SIMGRAPH_OK;
    }
    simgraph_status status = sg_graph_derive(ctx, graph, typed);
    if (status) return status;
    simgraph_graph *made = *typed;
    uint8_t *types = SG_NEW(ctx, &made->arena, uint8_t, graph->adjacency.size);
    if (!types) return made->arena.status;
    for (simgraph_node node = 0; node < graph->adjacency.size; node++)
        types[node] = graph->sides[node] == SIMGRAPH_SIDE_TARGETS;
    static const uint64_t name_offsets[] = {0, sizeof "sources", sizeof "sources\0targets"};
    made->events = graph->events;
    made->sides = NULL; /* the types take their place */
    made->nodes.type_count = 2;
    made->nodes.type_names = (sg_strings){name_offsets, "sources\0targets"};
    made->nodes.types = types;
    return sg_graph_finish(ctx, made);
}

simgraph_status sg_model_check_kinds(simgraph_context *ctx, const simgraph_model *model)
{
    if (sg_model_keeps_kinds_apart(model) && !model->graph->has_strays) return SIMGRAPH_OK;
    return sg_graph_check_kinds(ctx, model->graph);
}
