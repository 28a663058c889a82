/* The set of targets that a query's list and filter leave. */
#ifndef SG_QUERY_TARGETS_H
#define SG_QUERY_TARGETS_H

#include "base/bits.h"
#include "graph/graph.h"

#include <simgraph/rank.h>

struct simgraph_filter {
    uint32_t node_count;
    const uint64_t *bits;
    sg_arena arena;
};

/* Gives a bit for each node, or NULL if every node is a target. With `borrow`, the bits may be the
 * filter's own. The query's ids are in range. */
simgraph_status sg_target_bits(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                               const simgraph_query *query, bool borrow, const uint64_t **targets);

#endif
