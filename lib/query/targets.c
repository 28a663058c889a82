/* Sets of targets that are made once, and cost a query nothing. */
#include "query/targets.h"

#include <string.h>

static simgraph_status check_list(simgraph_context *ctx, const simgraph_graph *graph,
                                  const char *role, const simgraph_node *nodes, uint64_t count)
{
    if (nodes || count == 0) return sg_graph_check_nodes(ctx, graph, role, count, nodes);
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "the %ss have a count without a list", role);
}

simgraph_status simgraph_filter_new(simgraph_context *ctx, const simgraph_graph *graph,
                                    uint64_t allowed_count, const simgraph_node *allowed,
                                    uint64_t excluded_count, const simgraph_node *excluded,
                                    simgraph_filter **filter)
{
    if (filter) *filter = NULL;
    if (!ctx || !graph || !filter) return sg_fail_null(ctx);
    simgraph_status status = check_list(ctx, graph, "allowed target", allowed, allowed_count);
    if (!status) status = check_list(ctx, graph, "excluded target", excluded, excluded_count);
    if (status) return status;

    sg_arena arena = {0};
    uint32_t node_count = graph->adjacency.size;
    simgraph_filter *made = SG_NEW(ctx, &arena, simgraph_filter, 1);
    uint64_t *bits = SG_NEW_ZEROED(ctx, &arena, uint64_t, sg_bit_words(node_count));
    if ((status = arena.status)) {
        sg_arena_free(&arena);
        return status;
    }
    for (uint64_t i = 0; i < (allowed ? allowed_count : node_count); i++)
        sg_bit_set(bits, allowed ? allowed[i] : i);
    for (uint64_t i = 0; i < excluded_count; i++)
        bits[excluded[i] / 64] &= ~((uint64_t)1 << excluded[i] % 64);
    *made = (simgraph_filter){node_count, bits, arena};
    *filter = made;
    return SIMGRAPH_OK;
}

void simgraph_filter_free(simgraph_filter *filter)
{
    if (filter) sg_arena_free(&filter->arena);
}

simgraph_status sg_target_bits(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                               const simgraph_query *query, bool borrow, const uint64_t **targets)
{
    const simgraph_filter *filter = query->filter;
    uint32_t node_count = graph->adjacency.size;
    if (filter && filter->node_count != node_count)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "the filter was made for a graph of %u nodes, and this one has %u",
                       filter->node_count, node_count);
    *targets = filter ? filter->bits : NULL;
    if (!query->targets && (borrow || !filter)) return SIMGRAPH_OK;

    uint64_t *bits = SG_NEW_ZEROED(ctx, arena, uint64_t, sg_bit_words(node_count));
    if (!bits) return arena->status;
    if (!query->targets) memcpy(bits, filter->bits, sg_bit_words(node_count) * sizeof *bits);
    for (uint64_t i = 0; query->targets && i < query->target_count; i++)
        if (!filter || sg_bit(filter->bits, query->targets[i])) sg_bit_set(bits, query->targets[i]);
    *targets = bits;
    return SIMGRAPH_OK;
}
