/* walk: where a random walker is after t steps.
 *
 *     score = Pᵗ,  P = D⁻¹A
 *
 * A walker on a node without arcs vanishes, so a row may sum to less than 1. */
#include "measures/walk/short_walks.h"

static const simgraph_parameter steps_parameter = {
    .name = "steps",
    .summary = "the length of the walk",
    .kind = SIMGRAPH_PARAMETER_INTEGER,
    .default_value = "3",
    .maximum = 1e6,
};

static simgraph_status propagate(simgraph_context *ctx, const simgraph_model *model,
                                 const double *start, double *end)
{
    const sg_short_walks *walks = model->state;
    sg_walker *walker = NULL;
    simgraph_status status = sg_walkers_take(ctx, model, 1, &walker);
    if (status) return status;

    sg_frontier *frontier = &walker->frontier;
    frontier->count = 0;
    for (simgraph_node node = 0; node < walks->matrix.size; node++) {
        frontier->nodes[frontier->count] = node;
        frontier->values[frontier->count] = start[node];
        frontier->count += start[node] != 0;
    }
    sg_short_walks_advance(ctx, walks, 0, walker, 0, walks->steps);
    status = sg_checkpoint(ctx, NULL, 1);
    if (!status) {
        memset(end, 0, walks->matrix.size * sizeof *end);
        for (uint32_t i = 0; i < frontier->count; i++)
            end[frontier->nodes[i]] = frontier->values[i];
    }
    sg_walkers_give_back(model, 1, &walker);
    return status;
}

static simgraph_status prepare(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_model_methods methods = {.rows = sg_short_walks_rows,
                                             .pairs = sg_short_walks_pairs,
                                             .newcomer = sg_short_walks_newcomer,
                                             .propagate = propagate};
    model->methods = &methods;
    uint32_t steps = (uint32_t)sg_argument_named(&model->arguments, "steps")->number;
    return sg_short_walks_prepare(ctx, model, steps, true);
}

const sg_measure sg_walk_measure = {
    .about = {.name = "walk", .summary = "the chance that a random walk of t steps ends at v"},
    .parameters =
        (const simgraph_parameter *const[]){&steps_parameter, &sg_direction_parameter, NULL},
    .prepare = prepare,
    .also_called = "random-walk|lrw|p3",
    .row_cost = SG_COST_THREE_STEPS,
    .baseline = {SG_BASELINE_TWO_TYPES, 10},
};
