/* Splits a short walk's score by its first step. The share of the source's neighbour a is that step
 * times the rest of the walk from a, and walking back from the target gives the rest for every a.
 */
#include "product/walks.h"

typedef struct explanation {
    const simgraph_context *ctx;
    const sg_walks *walks;
    simgraph_node source;
    simgraph_node target;
    sg_share *shares;
    uint32_t *count;
} explanation;

static void list_shares(void *data, sg_workspace *space, uint64_t begin, uint64_t end)
{
    (void)begin, (void)end;
    const explanation *self = data;
    const sg_walks *walks = self->walks;
    sg_frontier *column = &space->frontier;
    sg_frontier_set(column, (sg_vector){.count = 1, .indices = &self->target},
                    sg_scale_at(walks->target_scales, self->target));
    for (uint32_t step = 1; step < walks->steps && !sg_cancel_pending(self->ctx); step++) {
        sg_frontier_step(column, &space->accumulator, &walks->transpose,
                         step == 2 ? walks->gain : 1, step == 2 ? walks->keep : 0);
        sg_frontier_scale(column, walks->scales);
    }
    sg_vector links = sg_sparse_row(&walks->matrix, self->source);
    double scale = walks->unscaled_start ? 1 : sg_scale_at(walks->scales, self->source);
    for (uint32_t i = 0; walks->steps > 0 && i < column->count; i++) {
        simgraph_node node = column->nodes[i];
        uint32_t position = sg_lower_bound(links.indices, links.count, node);
        if (position == links.count || links.indices[position] != node) continue;
        double first_step = sg_vector_value(links, position) * scale;
        self->shares[(*self->count)++] = (sg_share){node, first_step * column->values[i]};
    }
}

simgraph_status sg_walks_explain(simgraph_context *ctx, const simgraph_model *model,
                                 simgraph_node source, simgraph_node target, sg_arena *arena,
                                 sg_share **shares, uint32_t *count)
{
    const sg_walks *walks = model->state;
    *shares = SG_NEW(ctx, arena, sg_share, sg_sparse_degree(&walks->matrix, source));
    if (!*shares) return arena->status;
    *count = 0;
    explanation self = {ctx, walks, source, target, *shares, count};
    return sg_product_for(ctx, model,
                          &(sg_product_loop){1, .body = list_shares, &self, .frontier = true});
}
