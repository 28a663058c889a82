/* The state of a short-walk model, and the walkers that its queries borrow. */
#include "measures/walk/short_walks.h"

#include "measures/walk/transition.h"

enum { WORK_PER_REPORT = 1 << 26 };

simgraph_status sg_short_walks_prepare(simgraph_context *ctx, simgraph_model *model, uint32_t steps,
                                       bool random)
{
    sg_short_walks *walks = SG_NEW(ctx, &model->arena, sg_short_walks, 1);
    if (!walks) return model->arena.status;
    *walks = (sg_short_walks){.steps = steps, .gain = 1};
    model->state = walks;
    /* Past the last bit, only the parity of the steps still tells types apart. */
    model->steps = (uint64_t)1 << (steps < 64 ? steps : 62 + steps % 2);
    simgraph_status status = sg_model_matrix(ctx, model, &walks->matrix, &walks->transpose);
    if (status) return status;
    if (random) walks->scales = sg_transition_scales(ctx, &model->arena, &walks->matrix);
    return model->arena.status;
}

static simgraph_status add_idle_walker(simgraph_context *ctx, simgraph_model *model)
{
    sg_short_walks *walks = model->state;
    sg_arena arena = {0};
    sg_walker *walker = SG_NEW(ctx, &arena, sg_walker, 1);
    sg_frontier frontier = sg_frontier_new(ctx, &arena, walks->matrix.size);
    sg_accumulator sums = sg_accumulator_new(ctx, &arena, walks->matrix.size);
    simgraph_status status = arena.status;
    if (!status) {
        *walker = (sg_walker){.frontier = frontier, .sums = sums, .next = walks->idle};
        walks->idle = walker;
        sg_arena_adopt(&model->arena, &arena);
    }
    sg_arena_free(&arena);
    return status;
}

simgraph_status sg_walkers_take(simgraph_context *ctx, const simgraph_model *model, uint32_t count,
                                sg_walker **walkers)
{
    simgraph_model *locked = sg_model_lock(model);
    sg_short_walks *walks = locked->state;
    simgraph_status status = SIMGRAPH_OK;
    uint32_t taken = 0;
    for (; taken < count; taken++) {
        if (!walks->idle) status = add_idle_walker(ctx, locked);
        if (!walks->idle) break;
        walkers[taken] = walks->idle;
        walks->idle = walks->idle->next;
    }
    sg_model_unlock(model);
    if (status) sg_walkers_give_back(model, taken, walkers);
    return status;
}

void sg_walkers_give_back(const simgraph_model *model, uint32_t count, sg_walker **walkers)
{
    sg_short_walks *walks = sg_model_lock(model)->state;
    for (uint32_t i = 0; i < count; i++) {
        walkers[i]->next = walks->idle;
        walks->idle = walkers[i];
    }
    sg_model_unlock(model);
}

bool sg_short_walks_advance(simgraph_context *ctx, const sg_short_walks *walks, uint32_t worker,
                            sg_walker *walker, uint32_t done, uint32_t goal)
{
    uint64_t unreported = 0;
    for (uint32_t step = done + 1; step <= goal; step++) {
        bool blends = step + 1 == walks->steps;
        sg_frontier_scale(&walker->frontier, walks->scales);
        unreported += sg_frontier_step(&walker->frontier, &walker->sums, &walks->matrix,
                                       blends ? walks->gain : 1, blends ? walks->keep : 0);
        if (sg_cancel_pending(ctx)) return false;
        if (worker == 0 && unreported > WORK_PER_REPORT) {
            unreported = 0;
            if (sg_checkpoint(ctx, "walking", (double)step / walks->steps))
                simgraph_context_cancel(ctx); /* so that the whole loop stops */
        }
    }
    return true;
}

double sg_short_walks_work(const sg_short_walks *walks, uint32_t steps)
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
