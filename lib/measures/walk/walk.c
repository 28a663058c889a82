/* walk: where a random walker is after t steps.
 *
 *     score = Pᵗ,  P = D⁻¹A
 *
 * A walker on a node without arcs vanishes, so a row may sum to less than 1. */
#include "measures/walk/transition.h"
#include "product/walks.h"

static const simgraph_parameter steps_parameter = {
    .name = "steps",
    .summary = "the length of the walk",
    .kind = SIMGRAPH_PARAMETER_INTEGER,
    .default_value = "3",
    .maximum = 1e6,
};

typedef struct propagation {
    simgraph_context *ctx;
    const sg_walks *walks;
    const double *start;
    double *end;
} propagation;

static void spread(void *data, sg_workspace *space, uint64_t begin, uint64_t end)
{
    (void)begin, (void)end;
    const propagation *self = data;
    sg_frontier *frontier = &space->frontier;
    frontier->count = 0;
    for (simgraph_node node = 0; node < self->walks->matrix.size; node++) {
        frontier->nodes[frontier->count] = node;
        frontier->values[frontier->count] = self->start[node];
        frontier->count += self->start[node] != 0;
    }
    if (!sg_walks_advance(self->ctx, self->walks, space, 0, self->walks->steps)) return;
    memset(self->end, 0, self->walks->matrix.size * sizeof *self->end);
    for (uint32_t i = 0; i < frontier->count; i++)
        self->end[frontier->nodes[i]] = frontier->values[i];
}

static simgraph_status propagate(simgraph_context *ctx, const simgraph_model *model,
                                 const double *start, double *end)
{
    propagation self = {ctx, model->state, start, .end = end};
    return sg_product_for(ctx, model,
                          &(sg_product_loop){1, .body = spread, &self, .frontier = true});
}

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_model_methods methods = {SG_WALKS_METHODS, .propagate = propagate};
    model->methods = &methods;
    uint32_t steps = (uint32_t)sg_argument_named(&model->arguments, "steps")->number;
    simgraph_status status = sg_walks_prepare(ctx, model, steps);
    if (status) return status;
    sg_walks *walks = model->state;
    walks->scales = sg_model_transition_scales(ctx, model, &walks->matrix);
    return model->arena.status;
}

const sg_measure sg_walk_measure = {
    .about = {.name = "walk", .summary = "the chance that a random walk of t steps ends at v"},
    .parameters =
        (const simgraph_parameter *const[]){&steps_parameter, &sg_direction_parameter, NULL},
    .init = init,
    .also_called = "random-walk|lrw|p3",
    .follows_edits = true,
    .row_cost = SG_COST_THREE_STEPS,
    .baseline = {SG_BASELINE_TWO_TYPES, 10},
};
