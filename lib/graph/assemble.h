/* The graph rules: from a list of edges to an adjacency matrix. */
#ifndef SG_GRAPH_ASSEMBLE_H
#define SG_GRAPH_ASSEMBLE_H

#include "graph/graph.h"

#include <float.h>

typedef struct sg_assembly {
    sg_sparse adjacency;
    const double *costs;
    sg_events events;
    bool directed;
    uint64_t dropped[SG_DROP_REASONS];
} sg_assembly;

/* Whether a number can be a weight or a cost. */
static inline bool sg_amount_is_valid(double amount)
{
    return amount >= 0 && amount <= DBL_MAX;
}

/* The failure for one that cannot. `role` is "weight" or "cost". */
simgraph_status sg_fail_amount(simgraph_context *ctx, const char *role, double amount);

/* Checks arrays of weights and costs, either of which may be NULL. */
simgraph_status sg_check_amounts(simgraph_context *ctx, uint64_t count, const double *weights,
                                 const double *costs);

/* Checks the weights, costs and times of a list. */
simgraph_status sg_check_values(simgraph_context *ctx, const simgraph_edges *edges);

/* Fails unless all the ids are below `node_count`. */
simgraph_status sg_check_ids(simgraph_context *ctx, uint64_t count, const simgraph_node *ids,
                             uint32_t node_count);

simgraph_status sg_check_mirrored(simgraph_context *ctx, simgraph_mirrored mirrored);

/* Assembles checked edges, whose `node_count` is exact, into arrays in `arena`. `labels` name the
 * nodes in messages, and may be NULL. */
simgraph_status sg_assemble(simgraph_context *ctx, sg_arena *arena, const simgraph_edges *edges,
                            const sg_strings *labels, sg_assembly *assembly);

/* Makes a directed assembly undirected if its matrix is symmetric. */
simgraph_status sg_assembly_undirect(simgraph_context *ctx, sg_assembly *assembly);

/* Gives the sum of several assemblies their events. An entry of a part without times is one event
 * at SIMGRAPH_NO_TIME. */
simgraph_status sg_assembly_merge_events(simgraph_context *ctx, sg_arena *arena,
                                         const sg_assembly *parts, uint32_t part_count,
                                         sg_assembly *sum);

/* Writes the row of each of a matrix's entries, which makes it a list of edges. */
void sg_list_rows(const sg_sparse *matrix, simgraph_node *rows);

/* Gives a graph its edges and finishes it. Its arena must own the arrays that it does not borrow.
 */
simgraph_status sg_graph_set_edges(simgraph_context *ctx, simgraph_graph *graph,
                                   const sg_assembly *assembly);

#endif
