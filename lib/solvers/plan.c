/* Choosing a way, and preparing it.
 *
 * Each preparation is bought once the time that it could have saved passes its price. That holds
 * for the analysis too, which on a social graph costs more than several solves.
 *
 * Earlier queries count towards the price, but one query then pays for them all, and it may have a
 * deadline. So it pays no more than a short pause, and never what a query has been cancelled in
 * paying.
 *
 * A preparation is built aside and kept only on success. Meanwhile other threads go on with what is
 * there, and wait only for what their own query would buy. */
#include "solvers/plan.h"

#include "base/lock.h"
#include "base/progress.h"

/* In seconds. */
#define PAUSE 0.02
#define LONG_ANALYSIS 5

enum {
    SMALL_NETWORK = 2000, /* entries below which the analysis counts as free */
    /* The diagonal takes a solve for every node. Past this many seconds that needs to be asked for.
     */
    PATIENCE = 600
};

/* Gives a nonsymmetric matrix the pattern of A + Aᵀ, with zeros where it has no entry. */
static simgraph_status pair_sides(simgraph_context *ctx, sg_arena *arena, sg_m_matrix *network)
{
    const sg_sparse arcs = network->sides[0];
    sg_sparse both = {arcs.size, arcs.offsets, arcs.indices, .values = NULL};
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

simgraph_status sg_prepare_peeling(simgraph_context *ctx, sg_arena *arena, const sg_solver *solver,
                                   sg_preparation *next)
{
    sg_m_matrix whole = sg_system_network(&solver->system);
    next->stage = (sg_stage){.contraction = solver->system.contraction};
    next->peeled = true;
    simgraph_status status =
        solver->system.symmetric ? SIMGRAPH_OK : pair_sides(ctx, arena, &whole);
    if (!status) status = sg_peel(ctx, arena, &whole, &next->reduction);
    next->stage.reduction = next->reduction;
    return status;
}

simgraph_status sg_prepare_way(simgraph_context *ctx, sg_arena *arena, const sg_strategy *choice,
                               sg_preparation *next)
{
    sg_stage *stage = &next->stage;
    const sg_m_matrix *rest = &stage->reduction.rest;
    sg_factor *factor = &next->factor;
    simgraph_status status = SIMGRAPH_OK;
    if (choice->way == SG_WAY_FACTOR) {
        if (!next->factored)
            status = sg_factorize(ctx, arena, &next->reduction, next->analysis, &choice->division,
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

static simgraph_status analyze(simgraph_context *ctx, sg_arena *arena, sg_preparation *next)
{
    sg_analysis *analysis = SG_NEW(ctx, arena, sg_analysis, 1);
    if (!analysis) return arena->status;
    next->analysis = analysis;
    return sg_analyze(ctx, arena, &next->reduction.rest.sides[0], analysis);
}

static bool is_prepared(const sg_preparation *prepared, const sg_strategy *choice)
{
    const sg_stage *stage = &prepared->stage;
    if (choice->way == SG_WAY_FACTOR)
        return prepared->factored && (!choice->invert || prepared->factor.inverse[0]);
    if (choice->way == SG_WAY_SEIDEL && !stage->lower_counts) return false;
    if (choice->way == SG_WAY_APPROXIMATE && !stage->approximation.nodes) return false;
    return choice->way == SG_WAY_SWEEPS || stage->contraction > 0 || stage->tree.branches;
}

/* What a query must prepare next. */
typedef struct purchase {
    enum { BUY_NOTHING, BUY_PEELING, BUY_ANALYSIS, BUY_CHOICE } item;
    double price;
} purchase;

/* A query, and what it may spend. */
typedef struct buyer {
    const simgraph_context *ctx;
    const sg_solver *solver;
    const sg_workload *load;
    double seconds; /* that its best iteration takes */
    double limit;   /* the highest price towards which earlier queries count */
} buyer;

/* The time of the iterations that a preparation could have saved. */
static double savings(const buyer *query, double price)
{
    return query->seconds + (price < query->limit ? query->solver->spent : 0);
}

static bool should_peel(const buyer *query)
{
    const sg_solver *solver = query->solver;
    const sg_sparse *links = &solver->system.links;
    if (solver->prepared.peeled) return false;
    if (isinf(query->seconds) || (query->load->transposed && !solver->system.symmetric))
        return true;
    if (solver->method == SG_METHOD_AUTO && sg_sparse_entries(links) < SMALL_NETWORK) return true;
    double price = sg_peel_seconds(solver);
    double bytes = (solver->system.symmetric ? 24 : 120) * (double)sg_sparse_entries(links);
    return savings(query, price) > price * (sg_is_thin(links) ? 1 : 8) &&
           bytes + 100.0 * links->size < (double)sg_memory_available(query->ctx) / 2;
}

static bool should_analyze(const buyer *query)
{
    const sg_solver *solver = query->solver;
    const sg_preparation *prepared = &solver->prepared;
    const sg_sparse *pattern = &prepared->reduction.rest.sides[0];
    if (prepared->analysis || solver->method == SG_METHOD_ITERATIVE || !prepared->peeled)
        return false;
    if (isinf(query->seconds) || sg_sparse_entries(pattern) < SMALL_NETWORK) return true;
    /* Few arcs need not make a map: without their reverses, they may not peel off. */
    const sg_sparse *links = &solver->system.links;
    bool is_map = sg_is_thin(links) && sg_sparse_entries(pattern) < sg_sparse_entries(links);
    double price = sg_analysis_seconds(solver);
    return savings(query, price) > price * (is_map ? 0.1 : 2) &&
           sg_analysis_bytes(pattern) < (double)sg_memory_available(query->ctx);
}

/* Past solves count as more to come, so that many small queries buy what a large one does. Other
 * things being near equal, the factor is the more accurate. */
static bool should_factorize(const buyer *query, sg_strategy *factor)
{
    sg_workload with_past = *query->load;
    with_past.solves += query->solver->past.solves;
    with_past.pairs += query->solver->past.pairs;
    *factor = sg_best_factor(query->ctx, query->solver, &with_past);
    double saved = savings(query, factor->setup);
    if (factor->setup >= query->limit || factor->seconds >= 1.5 * saved) {
        *factor = sg_best_factor(query->ctx, query->solver, query->load);
        saved = query->seconds;
    }
    return factor->seconds < 1.5 * saved + 1e-4;
}

static simgraph_status refuse(simgraph_context *ctx, const sg_solver *solver,
                              const sg_workload *load, const sg_strategy *factor)
{
    if (solver->method == SG_METHOD_ITERATIVE)
        return sg_fail(ctx, SIMGRAPH_ERROR_ACCURACY,
                       "the iteration cannot reach the tolerance on this graph; use solver=auto or "
                       "a larger tolerance");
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

/* Whether a settled solver can do the work with what it has. */
static bool choose_settled(const simgraph_context *ctx, const sg_solver *solver,
                           const sg_workload *load, sg_strategy *choice)
{
    const sg_preparation *prepared = &solver->prepared;
    if (prepared->factored) {
        *choice = (sg_strategy){.way = SG_WAY_FACTOR, .invert = load->diagonal};
    } else {
        sg_workload limited = *load;
        limited.failed[SG_WAY_APPROXIMATE] |= !prepared->stage.approximation.nodes;
        *choice = sg_best_iteration(ctx, solver, &limited);
    }
    return isfinite(choice->seconds) && is_prepared(prepared, choice);
}

/* Makes a choice, unless something must be bought first. Hold the lock. */
static simgraph_status choose(simgraph_context *ctx, const sg_solver *solver,
                              const sg_workload *load, bool may_prepare, sg_strategy *choice,
                              purchase *next)
{
    if (solver->prepared.settled && choose_settled(ctx, solver, load, choice)) return SIMGRAPH_OK;
    *choice = sg_best_iteration(ctx, solver, load);
    if (load->diagonal && solver->method == SG_METHOD_AUTO && choice->seconds > PATIENCE)
        choice->seconds = INFINITY;
    double pause = fmax(PAUSE, 2 * choice->seconds);
    buyer query = {ctx, solver, load, choice->seconds,
                   may_prepare ? fmin(pause, solver->refused / 2) : 0};
    if (should_peel(&query)) {
        *next = (purchase){BUY_PEELING, sg_peel_seconds(solver)};
    } else if (should_analyze(&query)) {
        *next = (purchase){BUY_ANALYSIS, sg_analysis_seconds(solver)};
    } else {
        sg_strategy factor = {.seconds = INFINITY};
        if (solver->prepared.analysis && should_factorize(&query, &factor)) *choice = factor;
        if (isinf(choice->seconds)) return refuse(ctx, solver, load, &factor);
        *next = (purchase){is_prepared(&solver->prepared, choice) ? BUY_NOTHING : BUY_CHOICE,
                           choice->way == SG_WAY_FACTOR ? choice->setup : INFINITY};
    }
    return SIMGRAPH_OK;
}

static bool has_hubs(const sg_sparse *links)
{
    enum { TIMES_THE_MEAN = 16 };
    uint64_t least = TIMES_THE_MEAN * (sg_sparse_entries(links) / SG_MAX(links->size, 1) + 1);
    for (uint32_t node = 0; node < links->size; node++)
        if (sg_sparse_degree(links, node) >= least) return true;
    return false;
}

/* The seconds that the query still needs as a purchase begins, or 0 if there is no telling. On a
 * map or mesh, rankings read little of the factor, so only its own price is sure. A graph with hubs
 * that takes long even to order will seldom have a factor that fits, and so will iterate. */
static double forecast(const sg_solver *solver, purchase wanted, const sg_strategy *choice)
{
    const sg_sparse *links = &solver->system.links;
    if (wanted.item == BUY_CHOICE && choice->way == SG_WAY_FACTOR)
        return has_hubs(links) ? choice->seconds : wanted.price;
    bool long_analysis = wanted.item == BUY_ANALYSIS && wanted.price > LONG_ANALYSIS;
    return long_analysis && isfinite(choice->seconds) && has_hubs(links) ? choice->seconds : 0;
}

/* Adds to the route's copy of the preparations, and on success to the solver's. */
static simgraph_status buy(simgraph_context *ctx, sg_solver *solver, purchase wanted,
                           sg_route *route)
{
    sg_arena arena = {0};
    sg_preparation *next = &route->prepared;
    sg_forecast(ctx, forecast(solver, wanted, &route->choice));
    simgraph_status status =
        wanted.item == BUY_PEELING    ? sg_prepare_peeling(ctx, &arena, solver, next)
        : wanted.item == BUY_ANALYSIS ? analyze(ctx, &arena, next)
                                      : sg_prepare_way(ctx, &arena, &route->choice, next);
    sg_forecast(ctx, 0);
    if (!status) sg_arena_adopt(&solver->arena, &arena);
    sg_arena_free(&arena);
    pthread_mutex_lock(&solver->lock);
    if (!status) solver->prepared = *next;
    if (status == SIMGRAPH_ERROR_CANCELLED) solver->refused = fmin(solver->refused, wanted.price);
    pthread_mutex_unlock(&solver->lock);
    return status;
}

simgraph_status sg_find_route(simgraph_context *ctx, sg_solver *solver, const sg_workload *load,
                              sg_route *route)
{
    bool may_prepare = pthread_mutex_trylock(&solver->preparing) == 0;
    simgraph_status status = SIMGRAPH_OK;
    for (bool ready = false; !ready && !status;) {
        purchase next = {0};
        pthread_mutex_lock(&solver->lock);
        status = choose(ctx, solver, load, may_prepare, &route->choice, &next);
        route->prepared = solver->prepared;
        pthread_mutex_unlock(&solver->lock);
        if (status || next.item == BUY_NOTHING) break;
        if (may_prepare) {
            status = buy(ctx, solver, next, route);
            ready = next.item == BUY_CHOICE;
        } else {
            status = sg_await_lock(ctx, &solver->preparing);
            may_prepare = !status;
        }
    }
    if (may_prepare) pthread_mutex_unlock(&solver->preparing);
    return status;
}
