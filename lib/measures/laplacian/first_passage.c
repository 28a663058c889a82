/* First-passage time: the mean steps of a walk from u until it first enters v.
 *
 *     m(v|u) = 1 + Σ_w P_uw m(v|w),   m(v|v) = 0,   and ∞ unless arrival is certain.
 *
 * With the loads b = D·1, h = Gb is the time until the walk leaks, and
 *
 *     m(v|u) = h_u − h_v + τ_v (G_vv − G_uv).
 *
 * τ_v = Σ_w π_w b_w / π_v over v's closed class, where πᵀL = 0. It is the volume on an undirected
 * graph, and 0 for a node in no closed class. */
#include "measures/laplacian/green.h"

#include <math.h>

typedef struct passage {
    double *loads;
    sg_solution lifetimes; /* h */
    double *cycles;        /* τ */
    double cycle_error;    /* as a share of τ */
} passage;

static simgraph_status find_cycles(simgraph_context *ctx, const sg_subsystem *subsystem,
                                   passage *self)
{
    for (uint32_t i = 0; i < sg_subsystem_component_count(subsystem); i++) {
        sg_component component = sg_subsystem_component(subsystem, i);
        double total = sg_vector_sum(
            (sg_vector){component.end - component.begin, NULL, self->loads + component.begin});
        for (uint32_t node = component.begin; node < component.end; node++)
            self->cycles[node] = total;
    }
    self->cycle_error = SG_ROUNDING;
    if (subsystem->laplacian->symmetric) return SIMGRAPH_OK;

    /* A root's row of G is a multiple of π on its class, and 0 elsewhere. */
    uint32_t size = subsystem->links.size;
    const uint32_t *roots = subsystem->absorption.roots;
    double *shares = memcpy(self->cycles, subsystem->leaks, size * sizeof(double));
    sg_solve_request how = {.tolerance = subsystem->laplacian->tolerance,
                            .goal = subsystem->laplacian->goal,
                            .accuracy = SG_ACCURACY_EACH,
                            .transposed = true};
    sg_solution bounds;
    simgraph_status status = sg_solve_vector(ctx, subsystem->solver, how, size, shares, &bounds);
    if (status) return status;
    self->cycle_error = bounds.relative + self->lifetimes.relative;
    /* And h at the root is Σ π_w b_w over its leak. */
    for (uint32_t node = 0; node < size; node++) {
        uint32_t root = roots[node];
        if (root == SIMGRAPH_NO_NODE) continue;
        double total = subsystem->leaks[root] * self->lifetimes.values[root];
        self->cycles[node] = shares[node] > 1e-280 ? total / shares[node] : NAN;
    }
    return SIMGRAPH_OK;
}

static simgraph_status derive(simgraph_context *ctx, const sg_green *green,
                              const sg_subsystem *subsystem, sg_arena *arena, const void **vectors)
{
    uint32_t size = subsystem->links.size;
    passage *self = SG_NEW(ctx, arena, passage, 1);
    double *loads = SG_NEW(ctx, arena, double, size);
    double *lifetimes = SG_NEW(ctx, arena, double, size);
    double *cycles = SG_NEW(ctx, arena, double, size);
    if (arena->status) return arena->status;
    *self = (passage){.loads = loads, .cycles = cycles};
    *vectors = self;
    for (uint32_t node = 0; node < size; node++)
        lifetimes[node] = loads[node] = sg_green_load_of(green, subsystem, node);
    sg_solve_request how = {.tolerance = subsystem->laplacian->tolerance,
                            .goal = subsystem->laplacian->goal};
    simgraph_status status =
        sg_solve_vector(ctx, subsystem->solver, how, size, lifetimes, &self->lifetimes);
    return status ? status : find_cycles(ctx, subsystem, self);
}

/* For a round trip, whether the walk is sure to come back too. */
static bool arrives(const sg_green *green, const sg_subsystem *subsystem, uint32_t from,
                    uint32_t to)
{
    const sg_absorption *ends = &subsystem->absorption;
    if (subsystem->laplacian->symmetric) return true;
    if (green->round_trip)
        return ends->roots[to] != SIMGRAPH_NO_NODE && ends->roots[from] == ends->roots[to];
    return ends->ranks[from] - ends->starts[to] < ends->spans[to];
}

/* Adds m(to|from), given G at (to, to) and at (from, to). */
SG_INLINE void add_passage(const passage *self, size_t from, size_t to, sg_inexact there,
                           sg_inexact across, sg_inexact *sum)
{
    const sg_solution *lifetimes = &self->lifetimes;
    double start = lifetimes->values[from];
    double end = lifetimes->values[to];
    double detour = self->cycles[to] * (there.value - across.value);
    sum->value += start - end + detour;
    sum->error += 2 * lifetimes->error + lifetimes->relative * (start + end) +
                  self->cycles[to] * (there.error + across.error) +
                  self->cycle_error * fabs(detour);
}

SG_INLINE double sure_or_nan(sg_inexact estimate, double tolerance)
{
    double value = estimate.value < INFINITY ? estimate.value : NAN;
    return estimate.error <= tolerance * value ? value : NAN;
}

SG_INLINE void fill_row(const sg_green_row row, bool outward, bool inward)
{
    const passage self = *(const passage *)row.subsystem->vectors;
    double tolerance = row.green->laplacian.tolerance;
    sg_inexact home = sg_diagonal_entry(&row, row.source);
    double *restrict scores = row.solution.values;
    for (size_t node = row.component.begin; node < row.component.end; node++) {
        sg_inexact across = sg_row_entry(&row, node);
        sg_inexact sum = {0};
        if (outward)
            add_passage(&self, row.source, node, sg_diagonal_entry(&row, node), across, &sum);
        if (inward) add_passage(&self, node, row.source, home, across, &sum);
        scores[node] = sure_or_nan(sum, tolerance);
    }
}

SG_INLINE void score_row(sg_green_row *row)
{
    if (row->outward && row->inward)
        fill_row(*row, true, true);
    else
        row->outward ? fill_row(*row, true, false) : fill_row(*row, false, true);
    double *scores = row->solution.values;
    const sg_component component = row->component;
    for (uint32_t node = component.begin;
         !row->subsystem->laplacian->symmetric && node < component.end; node++)
        if (!arrives(row->green, row->subsystem, row->source, node)) scores[node] = INFINITY;
    scores[row->source] = 0;
    sg_note_if_sure(row);
}
SG_ROUTINE(score_row, sg_green_row *)

static simgraph_status score_pairs(simgraph_context *ctx, const simgraph_model *model,
                                   sg_subsystem *subsystem, const sg_subsystem_pairs *pairs)
{
    sg_arena scratch = {0};
    sg_subsystem_pairs wanted = sg_subsystem_pairs_new(ctx, &scratch, 2 * pairs->count);
    for (uint64_t i = 0; i < pairs->count && !scratch.status; i++) {
        bool finite = arrives(model->state, subsystem, pairs->sources[i], pairs->targets[i]);
        pairs->scores[i] = finite ? NAN : INFINITY;
        if (!finite) continue;
        sg_subsystem_pairs_add(&wanted, pairs->targets[i], pairs->targets[i]);
        sg_subsystem_pairs_add(&wanted, pairs->sources[i], pairs->targets[i]);
    }
    sg_inexact *entries;
    simgraph_status status = sg_green_entries(ctx, &scratch, subsystem, &wanted, &entries);
    if (!status && wanted.count > 0) status = sg_green_derive(ctx, model, subsystem);
    for (uint64_t i = 0; i < pairs->count && !status; i++) {
        if (isinf(pairs->scores[i])) continue;
        sg_inexact sum = {0};
        add_passage(subsystem->vectors, pairs->sources[i], pairs->targets[i], entries[0],
                    entries[1], &sum);
        pairs->scores[i] = sure_or_nan(sum, subsystem->laplacian->tolerance);
        entries += 2;
    }
    sg_arena_free(&scratch);
    if (status || wanted.count == 0) return status;
    return sg_reground(ctx, subsystem, ((const passage *)subsystem->vectors)->loads, pairs);
}

/* With G centred on the loads, h vanishes. */
static double best_score(const sg_green *green, sg_centered_entries z)
{
    (void)green;
    return z.total_mass * fmax(z.target - z.across, 0);
}

const sg_green_formula sg_passage_formula = {.uses_diagonal = true,
                                             .derive = derive,
                                             .row = run_score_row,
                                             .pairs = score_pairs,
                                             .rank = sg_rank_nearest,
                                             .best_score = best_score};

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    return sg_green_prepare(ctx, model, (sg_green){.formula = &sg_passage_formula});
}

const sg_measure sg_first_passage_measure = {
    .about = {.name = "first-passage",
              .summary = "the mean steps of a random walk from the source until it first enters "
                         "the target",
              .distance = true},
    .parameters =
        (const simgraph_parameter *const[]){&sg_direction_parameter, &sg_tolerance_parameter,
                                            &sg_solver_parameter, NULL},
    .init = init,
    .also_called = "hitting-time|hitting",
};
