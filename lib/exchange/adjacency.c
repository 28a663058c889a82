/* A graph's edges as plain arrays. */
#include "graph/graph.h"

#include <simgraph/exchange.h>
#include <string.h>

simgraph_status simgraph_graph_csr(simgraph_context *ctx, const simgraph_graph *graph,
                                   simgraph_csr *csr)
{
    if (!ctx || !graph || !csr) return sg_fail_null(ctx);
    if (csr->size < sizeof csr->size)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "set csr->size to sizeof the struct");
    simgraph_status status = sg_graph_plain(ctx, graph, &graph);
    if (status) return status;
    const sg_sparse *adjacency = &graph->adjacency;
    simgraph_csr lent = {.size = csr->size,
                         .node_count = adjacency->size,
                         .entry_count = sg_sparse_entries(adjacency),
                         .offsets = adjacency->offsets,
                         .neighbors = adjacency->indices,
                         .weights = adjacency->values,
                         .costs = graph->costs,
                         .directed = graph->directed};
    memcpy(csr, &lent, SG_MIN(csr->size, sizeof lent));
    return SIMGRAPH_OK;
}

simgraph_status simgraph_graph_in_degrees(simgraph_context *ctx, const simgraph_graph *graph,
                                          uint32_t *degrees)
{
    if (!ctx || !graph || !degrees) return sg_fail_null(ctx);
    const sg_sparse *adjacency = &graph->adjacency;
    for (simgraph_node node = 0; node < adjacency->size; node++)
        degrees[node] = graph->directed ? 0 : sg_sparse_degree(adjacency, node);
    if (graph->directed) sg_sparse_count_columns(adjacency, degrees);
    return SIMGRAPH_OK;
}
