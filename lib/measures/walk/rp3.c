/* rp3: a random walk of three steps, with popular targets marked down.
 *
 *     score(u, v) = (P³)_uv / k_v^β,  k_v = the number of arcs into v */
#include "measures/walk/transition.h"
#include "product/walks.h"

#include <math.h>

static const simgraph_parameter beta_parameter = {
    .name = "beta",
    .summary = "how much a target's degree counts against it",
    .default_value = "0.5",
    .maximum = 16,
};

typedef struct explanation {
    const sg_walks *walks;
    simgraph_node source;
    simgraph_node target;
    sg_share *shares;
    uint32_t *count;
} explanation;

/* The share of the source's neighbour a is P_ua (P²)_av / k_v^β. Two steps back from v give the
 * column of P². */
static void list_shares(void *data, sg_workspace *space, uint64_t begin, uint64_t end)
{
    (void)begin, (void)end;
    const explanation *self = data;
    const sg_walks *walks = self->walks;
    sg_frontier *column = &space->frontier;
    sg_frontier_set(column, (sg_vector){.count = 1, .indices = &self->target},
                    walks->target_scales[self->target]);
    for (int step = 0; step < 2; step++) {
        sg_frontier_step(column, &space->accumulator, &walks->transpose, 1, 0);
        sg_frontier_scale(column, walks->scales);
    }
    sg_vector links = sg_sparse_row(&walks->matrix, self->source);
    for (uint32_t i = 0; i < column->count; i++) {
        simgraph_node node = column->nodes[i];
        uint32_t position = sg_lower_bound(links.indices, links.count, node);
        if (position == links.count || links.indices[position] != node) continue;
        double first_step = sg_vector_value(links, position) * walks->scales[self->source];
        self->shares[(*self->count)++] = (sg_share){node, first_step * column->values[i]};
    }
}

static simgraph_status explain(simgraph_context *ctx, const simgraph_model *model,
                               simgraph_node source, simgraph_node target, sg_arena *arena,
                               sg_share **shares, uint32_t *count)
{
    const sg_walks *walks = model->state;
    *shares = SG_NEW(ctx, arena, sg_share, sg_sparse_degree(&walks->matrix, source));
    if (!*shares) return arena->status;
    *count = 0;
    explanation self = {walks, source, target, *shares, count};
    return sg_product_for(ctx, model,
                          &(sg_product_loop){1, .body = list_shares, &self, .frontier = true});
}

static simgraph_status prepare(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_model_methods methods = {SG_WALKS_METHODS, .newcomer = sg_walks_newcomer,
                                             .explain = explain};
    model->methods = &methods;
    simgraph_status status = sg_walks_prepare(ctx, model, 3);
    if (status) return status;

    sg_walks *walks = model->state;
    walks->scales = sg_transition_scales(ctx, &model->arena, &walks->matrix);
    double *discounts = SG_NEW(ctx, &model->arena, double, walks->matrix.size);
    if (!discounts) return model->arena.status;
    double beta = sg_argument_named(&model->arguments, "beta")->number;
    for (simgraph_node node = 0; node < walks->matrix.size; node++) {
        uint32_t degree = sg_sparse_degree(&walks->transpose, node);
        discounts[node] = degree ? pow(degree, -beta) : 0;
    }
    walks->target_scales = discounts;
    return SIMGRAPH_OK;
}

const sg_measure sg_rp3_measure = {
    .about = {.name = "rp3",
              .summary = "a random walk of three steps, divided by a power of the target's degree"},
    .parameters =
        (const simgraph_parameter *const[]){&beta_parameter, &sg_direction_parameter, NULL},
    .prepare = prepare,
    .also_called = "rp3beta|p3alpha",
    .grids = SG_GRIDS({"beta", NULL, 4, 9, {0, 0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1}}),
    .row_cost = SG_COST_THREE_STEPS,
    .baseline = {SG_BASELINE_ALWAYS, 11},
};
