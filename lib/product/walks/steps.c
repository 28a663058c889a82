/* The state of a short-walk model, and the steps that all its queries take. */
#include "product/walks.h"

#include "model/update.h"

#include <math.h>

enum { WORK_PER_REPORT = 1 << 26 };

simgraph_status sg_walks_prepare(simgraph_context *ctx, simgraph_model *model, uint32_t steps)
{
    sg_walks *walks = SG_NEW(ctx, &model->arena, sg_walks, 1);
    if (!walks) return model->arena.status;
    *walks = (sg_walks){.steps = steps, .power = 1, .gain = 1};
    model->state = walks;
    /* Past the last bit, only the parity of the steps still tells types apart. */
    model->steps = (uint64_t)1 << (steps < 64 ? steps : 62 + steps % 2);
    return sg_model_matrix(ctx, model, &walks->matrix, &walks->transpose);
}

simgraph_status sg_walks_check_row(simgraph_context *ctx, sg_vector row)
{
    const double limit = 1e85; /* so that no sum of cubes overflows */
    double largest = sg_vector_largest(row);
    if (largest <= limit) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT,
                   "the weight %g is past this measure's limit of %g; rescale the weights", largest,
                   limit);
}

simgraph_status sg_walks_check_weights(simgraph_context *ctx, simgraph_model *model)
{
    const sg_sparse *arcs = &model->graph->adjacency;
    sg_node_list unchecked = {0};
    if (arcs->values) sg_model_items(ctx, model, (sg_contents){.name = "checked"}, &unchecked);
    simgraph_status status = model->arena.status;
    for (uint32_t i = 0; i < unchecked.count && !status; i++)
        status = sg_walks_check_row(ctx, sg_sparse_row(arcs, sg_node_at(unchecked, i)));
    return status;
}

const double *sg_walks_degree_powers(simgraph_context *ctx, simgraph_model *model, double exponent)
{
    const sg_walks *walks = model->state;
    sg_node_list stale;
    double *powers = sg_model_numbers(ctx, model, "powers", 0, &stale);
    for (uint32_t i = 0; i < stale.count; i++) {
        simgraph_node node = sg_node_at(stale, i);
        powers[node] = pow(SG_MAX(sg_sparse_degree(&walks->transpose, node), 1), exponent);
    }
    return powers;
}

bool sg_walks_advance(simgraph_context *ctx, const sg_walks *walks, sg_workspace *space,
                      uint32_t done, uint32_t goal)
{
    uint64_t unreported = 0;
    for (uint32_t step = done + 1; step <= goal; step++) {
        bool blends = step + 1 == walks->steps;
        if (step > 1 || !walks->unscaled_start) sg_frontier_scale(&space->frontier, walks->scales);
        unreported += sg_frontier_step(&space->frontier, &space->accumulator, &walks->matrix,
                                       blends ? walks->gain : 1, blends ? walks->keep : 0);
        if (sg_cancel_pending(ctx)) return false;
        if (space->worker == 0 && unreported > WORK_PER_REPORT) {
            unreported = 0;
            if (sg_checkpoint(ctx, "walking", (double)step / walks->steps))
                simgraph_context_cancel(ctx); /* so that the whole loop stops */
        }
    }
    return true;
}

double sg_walks_work(const sg_walks *walks, uint32_t steps)
{
    double entries = (double)sg_sparse_entries(&walks->matrix);
    /* A walk meets nodes in proportion to their degree, so they are busier than the mean. */
    double branching = 2 * entries / SG_MAX(walks->matrix.size, 1);
    double reached = 1;
    double work = 1;
    for (uint32_t step = 0; step < steps; step++) {
        reached = SG_MIN(reached * branching, entries);
        work += reached;
    }
    return work;
}
