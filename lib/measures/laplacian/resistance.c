/* Effective resistance, with weights as conductances:
 *
 *     R(u, v) = l_uu + l_vv − 2 l_uv = G_uu + G_vv − 2 G_uv,   where l = L⁺.
 *
 * Rows use that sum. Pairs use (e_u − e_v)ᵀ G (e_u − e_v), which loses far less to subtraction. */
#include "measures/laplacian/sketch.h"
#include "solvers/local/column.h"

#include <math.h>

static double unit_of(const sg_green *green, const sg_subsystem *subsystem, uint32_t node)
{
    return green->by_volume ? subsystem->volumes[sg_component_around(subsystem, node).index] : 1;
}

static double resistance_score(const sg_green *green, const sg_subsystem *subsystem, uint32_t node,
                               double resistance)
{
    double score = unit_of(green, subsystem, node) * resistance;
    return green->square_root ? sqrt(score) : score;
}

SG_INLINE void score_row(sg_green_row *row)
{
    double tolerance = row->green->laplacian.tolerance;
    double unit = unit_of(row->green, row->subsystem, row->source);
    double share = (row->diagonal.relative + row->solution.relative) / tolerance;
    double floor = 2 * row->solution.error / tolerance;
    const double *diagonal = row->diagonal.values;
    double own = diagonal[row->source];
    double *scores = row->solution.values;
    size_t end = row->component.end;
    int64_t unsure = 0;
    scores[row->source] = -INFINITY; /* so as to raise no doubt */
#pragma omp simd reduction(+ : unsure)
    for (size_t node = row->component.begin; node < end; node++) {
        double ends = own + diagonal[node];
        double resistance = ends - 2 * scores[node];
        bool sure = resistance > share * ends + floor;
        scores[node] = sure ? unit * resistance : NAN;
        unsure += !sure;
    }
    scores[row->source] = 0;
    row->sure = unsure == 0;
}
SG_ROUTINE(score_row, sg_green_row *)

static simgraph_status score_pairs(simgraph_context *ctx, const simgraph_model *model,
                                   sg_subsystem *subsystem, const sg_subsystem_pairs *pairs)
{
    double tolerance = subsystem->laplacian->tolerance;
    sg_arena scratch = {0};
    sg_pair_request request = {.count = pairs->count,
                               .rows = pairs->sources,
                               .columns = pairs->targets,
                               .form = SG_FORM_DIFFERENCE,
                               .tolerance = tolerance,
                               .goal = pairs->ranked ? subsystem->laplacian->goal : 0,
                               .estimates = SG_NEW(ctx, &scratch, sg_inexact, pairs->count)};
    simgraph_status status = scratch.status;
    if (!status) status = sg_inverse_pairs(ctx, subsystem->solver, &request);
    for (uint64_t i = 0; i < pairs->count && !status; i++) {
        sg_inexact found = request.estimates[i];
        pairs->scores[i] = found.error < tolerance * found.value ? found.value : NAN;
    }
    sg_arena_free(&scratch);
    if (!status) status = sg_reground(ctx, subsystem, NULL, pairs);
    for (uint64_t i = 0; i < pairs->count && !status; i++)
        pairs->scores[i] *= unit_of(model->state, subsystem, pairs->sources[i]);
    return status;
}

typedef struct flooding {
    const sg_green *green;
    const sg_subsystem *subsystem;
    sg_diagonal diagonal;
    double greatest_strength;
} flooding;

static uint32_t source_of(const void *data, simgraph_node source)
{
    return sg_subsystem_node(((const flooding *)data)->subsystem, source);
}

static double score_of(const void *data, uint32_t source, uint32_t target, double entry)
{
    const flooding *self = data;
    if (source == target) return 0;
    double ends = self->diagonal.values[source] + self->diagonal.values[target];
    double resistance = ends - 2 * entry;
    double error = (self->diagonal.relative + SG_ROUNDING) * ends;
    bool sure = resistance * self->green->laplacian.tolerance > error;
    return sure ? resistance_score(self->green, self->subsystem, source, resistance) : NAN;
}

/* Beyond the shore, the current must still pass the target's own edges. */
static double best_beyond(const void *data, uint32_t source, double resistance)
{
    const flooding *self = data;
    double least =
        (resistance + 1 / self->greatest_strength) * (1 - 2 * self->green->laplacian.tolerance);
    return resistance_score(self->green, self->subsystem, source, least);
}

static simgraph_status rank(simgraph_context *ctx, sg_subsystem_rows *rows)
{
    sg_subsystem *subsystem = rows->subsystem;
    const sg_laplacian *laplacian = subsystem->laplacian;
    simgraph_status status = sg_rank_nearest(ctx, rows);
    if (status || rows->count == 0) return status;
    flooding self = {.green = rows->model->state, .subsystem = subsystem};
    self.greatest_strength =
        sg_vector_largest((sg_vector){subsystem->links.size, NULL, subsystem->strengths});
    status = sg_inverse_diagonal(ctx, subsystem->solver, laplacian->tolerance, laplacian->goal,
                                 sg_whole_columns(&subsystem->links, rows->total), &self.diagonal);
    sg_flood flood = sg_subsystem_flood(rows);
    flood.height = SG_FLOOD_BY_DISTANCE;
    flood.source_of = source_of;
    flood.score = score_of;
    flood.best_beyond = best_beyond;
    flood.data = &self;
    return status ? status : sg_flood_rows(ctx, &flood, rows->indices, &rows->count);
}

static double best_score(const sg_green *green, sg_centered_entries z)
{
    double score =
        fmax(z.source + z.target - 2 * z.across, 0) * (green->by_volume ? z.total_mass : 1);
    return green->square_root ? sqrt(score) : score;
}

const sg_green_formula sg_resistance_formula = {.uses_diagonal = true,
                                                .row = run_score_row,
                                                .pairs = score_pairs,
                                                .rank = rank,
                                                .best_score = best_score};

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    return sg_sketch_or_exact(ctx, model, (sg_green){.formula = &sg_resistance_formula});
}

const sg_measure sg_resistance_measure = {
    .about = {.name = "resistance",
              .summary = "the effective resistance, with weights as conductances",
              .symmetric = true,
              .distance = true,
              .undirected_only = true},
    .parameters = (const simgraph_parameter *const[]){&sg_tolerance_parameter, &sg_solver_parameter,
                                                      &sg_sketch_parameter, &sg_seed_parameter,
                                                      &sg_sketch_error_parameter, NULL},
    .init = init,
    .shortcut = &sg_sketch_shortcut,
    .also_called = "effective-resistance|resistance-distance",
};
