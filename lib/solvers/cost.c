/* Predicted costs. They choose between ways that differ many times over, so rough rates will do;
 * these are of one x86 core with AVX2. Being counts and not timings, they give repeatable choices.
 */
#include "base/parallel.h"
#include "solvers/plan.h"

#define NANOSECOND 1e-9
#define DENSE_RATE 30e9 /* floating-point operations a second, for each thread */

enum {
    BLOCK_GAIN = 3, /* how much less a right-hand side costs in a full block */
    MAX_STEPS = 20000
};

static double rest_entries(const sg_solver *solver)
{
    return (double)sg_sparse_entries(&solver->prepared.stage.reduction.rest.sides[0]);
}

static double rest_size(const sg_solver *solver)
{
    return solver->prepared.stage.reduction.rest.sides[0].size;
}

double sg_peel_seconds(const sg_solver *solver)
{
    double both_ways = solver->system.symmetric ? 1 : 8;
    return (8 * both_ways * rest_entries(solver) + 30 * rest_size(solver)) * NANOSECOND;
}

double sg_analysis_seconds(const sg_solver *solver)
{
    double entries = rest_entries(solver);
    return 5 * entries * pow(entries, 0.3) * NANOSECOND;
}

/* The time of some right-hand sides, over that of one alone. */
static double batch_scale(const simgraph_context *ctx, double count)
{
    double rounds = count / ctx->threads;
    return count == 0 ? 0 : SG_MIN(ceil(rounds), SG_MAX(rounds, SG_LANES) / BLOCK_GAIN);
}

static double predict_steps(const sg_solver *solver, const sg_workload *load, sg_way way)
{
    double contraction = solver->system.contraction;
    double digits = -log10(load->tolerance) / (load->accuracy == SG_ACCURACY_ENERGY ? 2 : 1) + 1;
    double per_digit = 3;
    if (way == SG_WAY_SWEEPS)
        per_digit = contraction > 0 ? 1 - 1 / log10(contraction) / 2 : 50;
    else if (way == SG_WAY_PUSH)
        per_digit = 2;
    else if (way == SG_WAY_SHARED)
        per_digit = log(10) / acosh(1 / contraction);
    else if (way == SG_WAY_SEIDEL && contraction > 0)
        per_digit = SG_MIN(0.6 / sqrt(1 - contraction), 5);
    else if (way == SG_WAY_SEIDEL)
        per_digit = sg_is_thin(&solver->system.links) ? 25 : 5;
    return SG_MIN(digits * per_digit, MAX_STEPS / 10.0) * solver->slowness[way];
}

static bool way_applies(const sg_solver *solver, const sg_workload *load, sg_way way)
{
    const sg_system *system = &solver->system;
    bool gradients = system->symmetric && load->accuracy != SG_ACCURACY_EACH &&
                     (system->excess || system->contraction > 0);
    if (way == SG_WAY_SWEEPS) return !gradients;
    bool contracting =
        gradients && system->contraction > 0 && load->accuracy == SG_ACCURACY_LARGEST;
    bool few = load->iterated < 4;
    if (way == SG_WAY_SHARED) return contracting && few;
    /* With an excess, the contraction is reached all over the graph and not just at its hubs. */
    if (way == SG_WAY_PUSH)
        return contracting && !few && system->contraction < (system->excess ? 0.5 : 0.91);
    return gradients &&
           (way == SG_WAY_SEIDEL || sg_can_approximate(&solver->prepared.stage.reduction.rest));
}

sg_strategy sg_best_iteration(const simgraph_context *ctx, const sg_solver *solver,
                              const sg_workload *load)
{
    double entries = rest_entries(solver);
    double size = rest_size(solver);
    const double step_times[] = {entries + 8 * size, 3 * entries + 30 * size, entries + 6 * size,
                                 entries / 5 + size, entries / 3 + size};
    sg_strategy best = {.seconds = INFINITY};
    for (sg_way way = 0; way < SG_WAY_FACTOR && solver->method != SG_METHOD_DIRECT; way++) {
        sg_strategy choice = {.way = way,
                              .steps = predict_steps(solver, load, way),
                              .slowness = solver->slowness[way]};
        if (load->failed[way] || !way_applies(solver, load, way) || choice.steps > MAX_STEPS)
            continue;
        if (way == SG_WAY_APPROXIMATE && !solver->prepared.stage.approximation.nodes) {
            if (64 * (entries + size) > (double)sg_memory_available(ctx)) continue;
            choice.setup = 120 * entries * NANOSECOND;
        }
        if (way == SG_WAY_SHARED && 24 * entries + 100 * size > (double)sg_memory_available(ctx))
            continue;
        double solve = choice.steps * step_times[way] + 10.0 * solver->system.links.size;
        double scale = way == SG_WAY_SHARED ? load->iterated / sg_workers(ctx, 2 * entries)
                                            : batch_scale(ctx, load->iterated);
        choice.seconds = choice.setup + solve * scale * NANOSECOND;
        if (choice.seconds < best.seconds) best = choice;
    }
    return best;
}

static sg_strategy price_factor(const simgraph_context *ctx, const sg_solver *solver,
                                const sg_workload *load, sg_division division, bool invert)
{
    const sg_preparation *prepared = &solver->prepared;
    double size = solver->system.links.size;
    double sides = solver->system.symmetric ? 1 : 2;
    double entries = (double)division.rim_entries + 3 * (size - rest_size(solver));
    double core = division.core_size;
    double area = core * core;
    double dense = area * core / 3 / (DENSE_RATE * SG_MIN(ctx->threads, 8)) + 3 * area * NANOSECOND;
    double sparse = (0.7 * division.rim_products + 15 * entries) * NANOSECOND;

    sg_strategy choice = {.way = SG_WAY_FACTOR, .division = division, .invert = invert};
    if (!prepared->factored) {
        choice.setup += sides * (dense + sparse);
        choice.bytes += sides * (8 * (area + entries) + 1024 * core) + 4 * entries + 120 * size;
    }
    if (invert && !prepared->factor.inverse[0]) {
        choice.setup += sides * 2 * dense;
        choice.bytes += sides * 8 * area;
    }
    if (load->diagonal) {
        choice.setup += 3 * sparse;
        choice.bytes += sides * 8 * entries + 8 * pow(division.threshold, 2) + 20 * size;
    }
    double contact = division.mean_contact;
    double crossing = invert && load->unit ? contact * core : 0.3 * area;
    double solve = 6 * size + entries + 3 * division.mean_path + crossing;
    double pair = 3 * division.mean_path +
                  (invert ? 4 * (contact * contact + division.mean_square) : area / 4);
    choice.seconds = choice.setup + (solve * batch_scale(ctx, load->solves) +
                                     pair * ceil(load->pairs / ctx->threads)) *
                                        NANOSECOND;
    return choice;
}

sg_strategy sg_best_factor(const simgraph_context *ctx, const sg_solver *solver,
                           const sg_workload *load)
{
    const sg_preparation *prepared = &solver->prepared;
    sg_strategy best = {.way = SG_WAY_FACTOR, .seconds = INFINITY, .bytes = INFINITY};
    for (uint32_t i = 0; i < prepared->analysis->division_count; i++) {
        sg_division division = prepared->analysis->divisions[i];
        if (prepared->factored && division.core_size != prepared->factor.core.size) continue;
        for (int invert = load->diagonal || prepared->factor.inverse[0]; invert < 2; invert++) {
            sg_strategy choice = price_factor(ctx, solver, load, division, invert);
            bool fits = choice.bytes <= 0.9 * (double)sg_memory_available(ctx);
            if (fits && choice.seconds < best.seconds) best = choice;
            if (isinf(best.seconds)) best.bytes = SG_MIN(best.bytes, choice.bytes / 0.9);
        }
    }
    return best;
}
