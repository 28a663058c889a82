/* Choosing a way, and preparing it.
 *
 * Each preparation is bought once the time that it could have saved, on this query and those
 * before, passes its price. That holds for the analysis too, which on a social graph costs more
 * than several solves. A preparation is built aside and kept only on success. */
#include "solvers/plan.h"

#include "base/lock.h"

enum {
    SMALL_NETWORK = 2000, /* entries below which the analysis counts as free */
    /* The diagonal takes a solve for every node. Past this many seconds that needs to be asked for.
     */
    PATIENCE = 600
};

/* Gives a nonsymmetric matrix the pattern of A + Aᵀ, with zeros where it has no entry. */
static simgraph_status pair_sides(simgraph_context *ctx, sg_arena *arena, sg_network *network)
{
    const sg_sparse arcs = network->sides[0];
    sg_sparse both = {arcs.size, arcs.offsets, arcs.indices, NULL};
    simgraph_status status = sg_sparse_symmetrize(ctx, arena, &both, &both);
    if (status) return status;
    double *values[2];
    for (uint32_t side = 0; side < 2; side++) {
        both.values = values[side] = SG_NEW_ZEROED(ctx, arena, double, sg_sparse_entries(&both));
        network->sides[side] = both;
    }
    for (uint32_t node = 0; node < arcs.size && !arena->status; node++)
        for (uint64_t arc = arcs.offsets[node]; arc < arcs.offsets[node + 1]; arc++) {
            const uint32_t ends[2] = {node, arcs.indices[arc]};
            for (uint32_t side = 0; side < 2; side++) {
                sg_vector row = sg_sparse_row(&both, ends[side]);
                uint32_t position = sg_lower_bound(row.indices, row.count, ends[1 - side]);
                values[side][both.offsets[ends[side]] + position] = sg_sparse_value(&arcs, arc);
            }
        }
    return arena->status;
}

static simgraph_status peel(simgraph_context *ctx, sg_arena *arena, const sg_solver *solver,
                            sg_preparation *next)
{
    sg_network whole = sg_system_network(&solver->system);
    next->stage = (sg_stage){.contraction = solver->system.contraction};
    next->peeled = true;
    simgraph_status status =
        solver->system.symmetric ? SIMGRAPH_OK : pair_sides(ctx, arena, &whole);
    if (!status) status = sg_peel(ctx, arena, &whole, &next->reduction);
    next->stage.reduction = next->reduction;
    return status;
}

static simgraph_status prepare_way(simgraph_context *ctx, sg_arena *arena, const sg_solver *solver,
                                   const sg_choice *choice, sg_preparation *next)
{
    sg_stage *stage = &next->stage;
    const sg_network *rest = &stage->reduction.rest;
    sg_factor *factor = &next->factor;
    simgraph_status status = SIMGRAPH_OK;
    if (choice->way == SG_WAY_FACTOR) {
        if (!next->factored)
            status = sg_factorize(ctx, arena, &next->reduction, solver->analysis, &choice->division,
                                  factor);
        next->factored = true;
        if (!status && choice->invert && !factor->inverse[0])
            status = sg_core_invert(ctx, arena, &factor->core, factor->inverse);
        return status;
    }
    if (choice->way == SG_WAY_SEIDEL && !stage->lower_counts)
        status = sg_arrange(ctx, arena, stage);
    if (choice->way == SG_WAY_APPROXIMATE && !stage->approximation.nodes)
        status = sg_approximate(ctx, arena, rest, &stage->approximation);
    if (!status && choice->way != SG_WAY_SWEEPS && stage->contraction == 0 && !stage->tree.branches)
        status = sg_tree_new(ctx, arena, &rest->sides[0], rest->excess, &stage->tree);
    return status;
}

/* Prepares a choice, or peels if there is none. */
static simgraph_status prepare(simgraph_context *ctx, sg_solver *solver, const sg_choice *choice)
{
    sg_arena arena = {0};
    sg_preparation next = solver->prepared;
    simgraph_status status =
        choice ? prepare_way(ctx, &arena, solver, choice, &next) : peel(ctx, &arena, solver, &next);
    if (!status) {
        solver->prepared = next;
        sg_arena_adopt(&solver->arena, &arena);
    }
    sg_arena_free(&arena);
    return status;
}

static simgraph_status analyze(simgraph_context *ctx, sg_solver *solver)
{
    sg_arena arena = {0};
    sg_analysis *analysis = SG_NEW(ctx, &arena, sg_analysis, 1);
    simgraph_status status = arena.status;
    if (!status)
        status = sg_analyze(ctx, &arena, &solver->prepared.reduction.rest.sides[0], analysis);
    if (!status) {
        solver->analysis = analysis;
        sg_arena_adopt(&solver->arena, &arena);
    }
    sg_arena_free(&arena);
    return status;
}

static bool should_peel(const simgraph_context *ctx, const sg_solver *solver,
                        const sg_workload *load)
{
    const sg_sparse *links = &solver->system.links;
    if (solver->prepared.peeled) return false;
    double seconds = sg_best_iteration(ctx, solver, load).seconds;
    if (isinf(seconds) || (load->transposed && !solver->system.symmetric)) return true;
    if (solver->method == SG_METHOD_AUTO && sg_sparse_entries(links) < SMALL_NETWORK) return true;
    double price = sg_peel_seconds(solver) * (sg_is_thin(links) ? 1 : 8);
    double bytes = (solver->system.symmetric ? 24 : 120) * (double)sg_sparse_entries(links);
    return solver->spent + seconds > price &&
           bytes + 100.0 * links->size < (double)sg_memory_available(ctx) / 2;
}

static bool should_analyze(const simgraph_context *ctx, const sg_solver *solver, double seconds)
{
    const sg_sparse *pattern = &solver->prepared.stage.reduction.rest.sides[0];
    if (solver->analysis || solver->method == SG_METHOD_ITERATIVE || !solver->prepared.peeled ||
        !sg_can_analyze(pattern))
        return false;
    if (isinf(seconds) || sg_sparse_entries(pattern) < SMALL_NETWORK) return true;
    return solver->spent + seconds >
               sg_analysis_seconds(solver) * (sg_is_thin(&solver->system.links) ? 0.1 : 2) &&
           sg_analysis_bytes(pattern) < (double)sg_memory_available(ctx);
}

static simgraph_status refuse(simgraph_context *ctx, const sg_solver *solver,
                              const sg_workload *load, const sg_choice *factor)
{
    if (solver->method == SG_METHOD_ITERATIVE)
        return sg_fail(ctx, SIMGRAPH_ERROR_ACCURACY,
                       "the iteration cannot reach the tolerance on this graph; use solver=auto or "
                       "a larger tolerance");
    if (!solver->analysis)
        return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT,
                       "this query needs a factorisation, and the graph is too large for one; ask "
                       "for pairs, or use a larger tolerance");
    const char *way_out = SG_RAISE_MEMORY ", or use a larger tolerance";
    if (load->diagonal)
        way_out = SG_RAISE_MEMORY
            ", ask for pairs, or use sketch=0.1 where the measure "
            "has it; solver=iterative needs little memory but solves once for every node";
    else if (solver->method == SG_METHOD_DIRECT)
        way_out = SG_RAISE_MEMORY ", or use solver=auto";
    double bytes = SG_MAX(factor->bytes, (double)sg_memory_available(ctx) * 1.001 + 1);
    return sg_memory_require(ctx, bytes, "the factorisation that this query calls for", way_out);
}

static simgraph_status choose(simgraph_context *ctx, sg_solver *solver, const sg_workload *load,
                              sg_choice *choice)
{
    simgraph_status status = should_peel(ctx, solver, load) ? prepare(ctx, solver, NULL) : 0;
    if (status) return status;
    *choice = sg_best_iteration(ctx, solver, load);
    if (load->diagonal && solver->method == SG_METHOD_AUTO && choice->seconds > PATIENCE)
        choice->seconds = INFINITY;
    if (should_analyze(ctx, solver, choice->seconds)) status = analyze(ctx, solver);
    if (status) return status;

    sg_choice factor = {.seconds = INFINITY};
    if (solver->analysis) {
        /* Past solves count as more to come, so that many small queries buy what a large one does.
         * Other things being near equal, the factor is the more accurate. */
        sg_workload with_past = *load;
        with_past.solves += solver->past.solves;
        with_past.pairs += solver->past.pairs;
        factor = sg_best_factor(ctx, solver, &with_past);
        if (factor.seconds < 1.5 * (choice->seconds + solver->spent) + 1e-4) *choice = factor;
    }
    return isinf(choice->seconds) ? refuse(ctx, solver, load, &factor) : SIMGRAPH_OK;
}

simgraph_status sg_find_route(simgraph_context *ctx, sg_solver *solver, const sg_workload *load,
                              sg_route *route)
{
    simgraph_status status = sg_await_lock(ctx, &solver->lock);
    if (status) return status;
    status = choose(ctx, solver, load, &route->choice);
    if (!status) status = prepare(ctx, solver, &route->choice);
    route->prepared = solver->prepared;
    pthread_mutex_unlock(&solver->lock);
    return status;
}
