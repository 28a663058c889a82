#include "graph/sides.h"

simgraph_status sg_graph_check_kinds(simgraph_context *ctx, const simgraph_graph *graph)
{
    if (!graph->sides) return SIMGRAPH_OK;
    return sg_fail(
        ctx, SIMGRAPH_ERROR_INPUT,
        "the table's sources and targets have %s label in common, and this job would mix "
        "them; " SG_ASK_FOR_TYPES,
        graph->has_strays ? "hardly a" : "no");
}

simgraph_side simgraph_graph_side(const simgraph_graph *graph, simgraph_node node)
{
    if (!graph || !graph->sides || node >= graph->adjacency.size) return SIMGRAPH_SIDE_NONE;
    return (simgraph_side)graph->sides[node];
}
