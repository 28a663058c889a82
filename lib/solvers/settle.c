/* Settling a solver, so that no later request prepares anything, and each is answered in the same
 * way whatever came before. A settled solver with a factor always uses it. One without iterates on
 * a stage that follows from the matrix alone, and stops learning how many steps each way takes. */
#include "solvers/plan.h"

#include "base/lock.h"

#include <string.h>

/* The requests for one row, and as many for one pair, in which a preparation must pay for itself.
 */
enum { LIKELY_REQUESTS = 3000 };

/* As an archive knows them. */
static const char *const way_names[SG_ITERATIVE_WAYS] = {"seidel", "preconditioned", "sweeps",
                                                         "push", "shared"};

/* A batch is shared between the threads, but one request is not. */
static sg_workload likely_workload(const simgraph_context *ctx, double tolerance)
{
    double solves = (double)LIKELY_REQUESTS * ctx->threads;
    return (sg_workload){.iterated = 2 * solves,
                         .solves = solves,
                         .pairs = solves,
                         .unit = true,
                         .tolerance = tolerance};
}

simgraph_status sg_solver_invest(simgraph_context *ctx, sg_solver *solver, double tolerance)
{
    sg_workload load = likely_workload(ctx, tolerance);
    sg_route route;
    return sg_find_route(ctx, solver, &load, &route);
}

static simgraph_status set_stage(simgraph_context *ctx, sg_arena *arena, const sg_solver *solver,
                                 bool approximate, sg_preparation *next)
{
    const sg_system *system = &solver->system;
    simgraph_status status =
        next->peeled ? SIMGRAPH_OK : sg_prepare_peeling(ctx, arena, solver, next);
    if (status || !system->symmetric || !(system->excess || system->contraction > 0)) return status;
    status = sg_prepare_way(ctx, arena, &(sg_strategy){.way = SG_WAY_SEIDEL}, next);
    if (status || !approximate || !sg_can_approximate(&next->stage.reduction.rest)) return status;
    return sg_prepare_way(ctx, arena, &(sg_strategy){.way = SG_WAY_APPROXIMATE}, next);
}

static simgraph_status settle(simgraph_context *ctx, sg_solver *solver, bool approximate)
{
    simgraph_status status = sg_await_lock(ctx, &solver->preparing);
    if (status) return status;
    sg_arena arena = {0};
    sg_preparation next = solver->prepared; /* which only the holder of that lock changes */
    if (!next.settled && !next.factored && solver->method != SG_METHOD_DIRECT)
        status = set_stage(ctx, &arena, solver, approximate, &next);
    next.settled = true;
    if (!status) {
        sg_arena_adopt(&solver->arena, &arena);
        pthread_mutex_lock(&solver->lock);
        solver->prepared = next;
        pthread_mutex_unlock(&solver->lock);
    }
    sg_arena_free(&arena);
    pthread_mutex_unlock(&solver->preparing);
    return status;
}

simgraph_status sg_solver_settle(simgraph_context *ctx, sg_solver *solver, double tolerance)
{
    sg_workload load = likely_workload(ctx, tolerance);
    pthread_mutex_lock(&solver->lock);
    bool approximate = sg_best_iteration(ctx, solver, &load).way == SG_WAY_APPROXIMATE;
    pthread_mutex_unlock(&solver->lock);
    return settle(ctx, solver, approximate);
}

void sg_solver_save(const sg_folder *folder, sg_solver *solver)
{
    uint32_t size = solver->system.links.size;
    SG_SAVE(folder, "diagonal", solver->system.diagonal, size);
    pthread_mutex_lock(&solver->diagonal_lock);
    if (solver->diagonal.values) {
        SG_SAVE(folder, "inverse-diagonal", solver->diagonal.values, size);
        sg_save_scalar(folder, "inverse-diagonal-error", solver->diagonal.relative);
    }
    pthread_mutex_unlock(&solver->diagonal_lock);

    sg_folder hints = sg_subfolder(folder, "hints");
    pthread_mutex_lock(&solver->lock);
    sg_preparation prepared = solver->prepared;
    double slowness[SG_ITERATIVE_WAYS];
    memcpy(slowness, solver->slowness, sizeof slowness);
    pthread_mutex_unlock(&solver->lock);
    if (prepared.factored) {
        sg_factor_save(folder, &prepared.factor);
        return;
    }
    sg_save_scalar(&hints, "approximate", prepared.stage.approximation.nodes != NULL);
    for (sg_way way = 0; way < SG_WAY_FACTOR; way++)
        sg_save_scalar(&hints, way_names[way], slowness[way]);
}

/* The diagonal shows whether the saved work is for this very system. It would not be if a release
 * came to number a system's rows, or to ground it, in another way. */
static bool is_own_system(const sg_folder *folder, const sg_system *system)
{
    uint32_t size = system->links.size;
    if (sg_array_length(folder, "diagonal") != size || size == 0) return false;
    const double *diagonal = SG_LOAD(folder, "diagonal", double, size);
    bool same = diagonal;
    for (uint32_t row = 0; same && row < size; row++)
        same = fabs(diagonal[row] - system->diagonal[row]) <= SG_ROUNDING * system->diagonal[row];
    return same;
}

simgraph_status sg_solver_load(const sg_folder *folder, sg_solver *solver, bool *found)
{
    uint32_t size = solver->system.links.size;
    *found = is_own_system(folder, &solver->system);
    if (!*found) return sg_folder_status(folder);
    if (sg_folder_has(folder, "inverse-diagonal"))
        solver->diagonal = (sg_diagonal){SG_LOAD(folder, "inverse-diagonal", double, size),
                                         sg_load_scalar(folder, "inverse-diagonal-error", 0, 1)};
    sg_preparation *prepared = &solver->prepared;
    prepared->factored = prepared->settled = sg_folder_has(folder, "rim/nodes");
    if (prepared->factored) return sg_factor_load(folder, &solver->arena, size, &prepared->factor);

    sg_folder hints = sg_subfolder(folder, "hints");
    bool approximate = sg_load_scalar(&hints, "approximate", 0, 1) > 0;
    for (sg_way way = 0; way < SG_WAY_FACTOR; way++)
        solver->slowness[way] = sg_load_scalar(&hints, way_names[way], 1e-9, INFINITY);
    simgraph_status status = sg_folder_status(folder);
    return status ? status : settle(folder->ctx, solver, approximate);
}
