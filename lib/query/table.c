/* The cursor fills the table's own columns, which grow as needed: with a large k, most sources have
 * far fewer than k matches. */
#include "query/table.h"

#include <simgraph/rank.h>

enum { BATCH = 1 << 16, USUAL_MATCHES = 16 };

static simgraph_status drain(simgraph_context *ctx, sg_arena *arena, simgraph_cursor *cursor,
                             uint32_t count, const simgraph_node *sources, uint32_t k,
                             sg_sparse *table)
{
    uint64_t capacity = (uint64_t)count * SG_MIN(k, USUAL_MATCHES) + 1;
    uint64_t batch = SG_MIN(capacity, BATCH);
    uint64_t *offsets = SG_NEW_ZEROED(ctx, arena, uint64_t, (uint64_t)count + 1);
    simgraph_node *owners = SG_NEW(ctx, arena, simgraph_node, batch);
    simgraph_node *targets = SG_NEW(ctx, arena, simgraph_node, capacity);
    double *scores = SG_NEW(ctx, arena, double, capacity);
    uint64_t filled = 0;
    uint32_t row = 0;
    for (uint64_t received = 1; received; filled += received) {
        if (filled == capacity) {
            capacity *= 2;
            targets = sg_resize(ctx, arena, targets, capacity, sizeof *targets);
            scores = sg_resize(ctx, arena, scores, capacity, sizeof *scores);
        }
        if (arena->status) return arena->status;
        simgraph_status status =
            simgraph_cursor_next(ctx, cursor, SG_MIN(batch, capacity - filled), owners,
                                 targets + filled, scores + filled, &received);
        if (status) return status;
        for (uint64_t i = 0; i < received; i++)
            while (sources[row] != owners[i])
                offsets[++row] = filled + i;
    }
    while (row < count)
        offsets[++row] = filled;
    sg_free(arena, owners);
    targets = sg_resize(ctx, arena, targets, filled, sizeof *targets);
    scores = sg_resize(ctx, arena, scores, filled, sizeof *scores);
    *table = (sg_sparse){count, offsets, targets, .values = scores};
    return arena->status;
}

simgraph_status sg_top_k_table(simgraph_context *ctx, sg_arena *arena, const simgraph_model *model,
                               int type, uint32_t count, const simgraph_node *sources, uint32_t k,
                               sg_sparse *table)
{
    const char *type_name = sg_query_type(simgraph_model_graph(model), type);
    simgraph_query query = {.size = sizeof query,
                            .sources = sources,
                            .source_count = count,
                            .source_type = type_name,
                            .target_type = type_name};
    simgraph_cursor *cursor = NULL;
    simgraph_status status = simgraph_cursor_top_k(ctx, model, &query, k, &cursor);
    if (!status) status = drain(ctx, arena, cursor, count, sources, k, table);
    simgraph_cursor_free(cursor);
    return status;
}
