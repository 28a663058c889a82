/* The pseudoinverse l = L⁺ of each component's Laplacian, and its cosine l_uv / √(l_uu l_vv).
 *
 * L⁺ is G with its rows and columns centred: with g_u the mean of row u, and ḡ the mean of those,
 *
 *     l_uv = G_uv − c_u − c_v,   c_u = g_u − ḡ/2.
 *
 * Row u of l is the potential of a current that enters at u and leaves evenly at every node. So
 * each other node has a neighbour that scores higher, and a ranking can be read outwards from u. */
#include "measures/laplacian/green.h"

#include <math.h>

/* The c of each node, and a bound on its error. */
static simgraph_status derive(simgraph_context *ctx, const sg_green *green,
                              const sg_subsystem *subsystem, sg_arena *arena, const void **vectors)
{
    uint32_t size = subsystem->links.size;
    sg_inexact *centers = SG_NEW(ctx, arena, sg_inexact, size);
    double *sums = SG_NEW(ctx, arena, double, size);
    if (arena->status) return arena->status;
    for (uint32_t node = 0; node < size; node++)
        sums[node] = 1;
    sg_solve_request how = {.tolerance = green->laplacian.tolerance, .goal = green->laplacian.goal};
    sg_solution bounds;
    simgraph_status status = sg_solve_vector(ctx, subsystem->solver, how, size, sums, &bounds);
    for (uint32_t i = 0; i < sg_subsystem_component_count(subsystem) && !status; i++) {
        sg_component component = sg_subsystem_component(subsystem, i);
        uint32_t count = component.end - component.begin;
        long double total = 0;
        for (uint32_t node = component.begin; node < component.end; node++)
            total += sums[node];
        double half_mean = (double)total / count / 2;
        for (uint32_t node = component.begin; node < component.end; node++) {
            double error = 1.5 * bounds.error + bounds.relative * (sums[node] + half_mean);
            centers[node] = (sg_inexact){(sums[node] - half_mean) / count, error / count};
        }
    }
    sg_free(arena, sums);
    *vectors = centers;
    return status;
}

SG_INLINE sg_inexact center(sg_inexact u, sg_inexact v, sg_inexact entry)
{
    return (sg_inexact){entry.value - (u.value + v.value), entry.error + u.error + v.error};
}

/* Each of these is NaN if it is in doubt. `own` is l_uu, and `other` is l_vv. */
SG_INLINE double entry_of(sg_inexact across, sg_inexact own, double tolerance)
{
    return across.error <= tolerance * SG_MAX(own.value, fabs(across.value)) ? across.value : NAN;
}

SG_INLINE double length_of(sg_inexact own, double tolerance)
{
    return sqrt(own.error <= tolerance / 2 * own.value ? own.value : NAN);
}

SG_INLINE double cosine_of(sg_inexact across, sg_inexact own, sg_inexact other, double tolerance)
{
    double lengths = length_of(own, tolerance) * length_of(other, tolerance);
    double cosine = across.value / (across.error <= tolerance / 2 * lengths ? lengths : NAN);
    cosine = cosine > 1 ? 1 : cosine;
    return cosine < -1 ? -1 : cosine;
}

SG_INLINE void fill_row(const sg_green_row row, bool normalized)
{
    const sg_inexact *centers = row.subsystem->vectors;
    double tolerance = row.green->laplacian.tolerance;
    double *restrict scores = row.solution.values;
    size_t source = row.source;
    const sg_inexact home = centers[source];
    sg_inexact own = center(
        home, home, normalized ? sg_diagonal_entry(&row, source) : sg_row_entry(&row, source));
    for (size_t node = row.component.begin; node < row.component.end; node++) {
        sg_inexact across = center(home, centers[node], sg_row_entry(&row, node));
        scores[node] =
            normalized
                ? cosine_of(across, own,
                            center(centers[node], centers[node], sg_diagonal_entry(&row, node)),
                            tolerance)
                : entry_of(across, own, tolerance);
    }
}

SG_INLINE void score_row(sg_green_row *row)
{
    if (row->component.end - row->component.begin == 1)
        row->solution.values[row->source] = 0;
    else
        row->green->normalized ? fill_row(*row, true) : fill_row(*row, false);
    sg_note_if_sure(row);
}
SG_ROUTINE(score_row, sg_green_row *)

static simgraph_status score_pairs(simgraph_context *ctx, const simgraph_model *model,
                                   sg_subsystem *subsystem, const sg_subsystem_pairs *pairs)
{
    const sg_green *green = model->state;
    uint64_t each = green->normalized ? 3 : 2;
    sg_arena scratch = {0};
    sg_subsystem_pairs wanted = sg_subsystem_pairs_new(ctx, &scratch, each * pairs->count);
    for (uint64_t i = 0; i < pairs->count && !scratch.status; i++) {
        sg_subsystem_pairs_add(&wanted, pairs->targets[i], pairs->sources[i]);
        sg_subsystem_pairs_add(&wanted, pairs->sources[i], pairs->sources[i]);
        if (green->normalized)
            sg_subsystem_pairs_add(&wanted, pairs->targets[i], pairs->targets[i]);
    }
    sg_inexact *entries;
    simgraph_status status = sg_green_entries(ctx, &scratch, subsystem, &wanted, &entries);
    if (!status) status = sg_green_derive(ctx, model, subsystem);
    for (uint64_t i = 0; i < pairs->count && !status; i++, entries += each) {
        const sg_inexact *centers = subsystem->vectors;
        uint32_t u = pairs->sources[i];
        uint32_t v = pairs->targets[i];
        sg_inexact across = center(centers[u], centers[v], entries[0]);
        sg_inexact own = center(centers[u], centers[u], entries[1]);
        if (subsystem->strengths[u] == 0)
            pairs->scores[i] = 0;
        else if (green->normalized)
            pairs->scores[i] = cosine_of(across, own, center(centers[v], centers[v], entries[2]),
                                         green->laplacian.tolerance);
        else
            pairs->scores[i] = entry_of(across, own, green->laplacian.tolerance);
        if (isnan(pairs->scores[i]))
            status = sg_fail(ctx, SIMGRAPH_ERROR_ACCURACY,
                             "rounding keeps the pseudoinverse from the tolerance on this graph; "
                             "use solver=direct or a larger tolerance");
    }
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status find_centers(simgraph_context *ctx, const void *data)
{
    const sg_subsystem_rows *rows = data;
    return sg_green_derive(ctx, rows->model, rows->subsystem);
}

static uint32_t source_of(const void *data, simgraph_node source)
{
    return sg_subsystem_node(((const sg_subsystem_rows *)data)->subsystem, source);
}

static double score_of(const void *data, uint32_t source, uint32_t target, double entry)
{
    const sg_subsystem *subsystem = ((const sg_subsystem_rows *)data)->subsystem;
    const sg_inexact *centers = subsystem->vectors;
    sg_inexact across =
        center(centers[source], centers[target], (sg_inexact){entry, SG_ROUNDING * entry});
    return entry_of(across, (sg_inexact){0}, subsystem->laplacian->tolerance);
}

static double best_beyond(const void *data, uint32_t source, double score)
{
    (void)source;
    const sg_subsystem *subsystem = ((const sg_subsystem_rows *)data)->subsystem;
    return score + 2 * subsystem->laplacian->tolerance * fabs(score);
}

static simgraph_status rank(simgraph_context *ctx, sg_subsystem_rows *rows)
{
    sg_flood flood = sg_subsystem_flood(rows);
    flood.height = SG_FLOOD_BY_SCORE;
    flood.start = find_centers;
    flood.source_of = source_of;
    flood.score = score_of;
    flood.best_beyond = best_beyond;
    flood.data = rows;
    return sg_flood_rows(ctx, &flood, rows->indices, &rows->count);
}

static double best_cosine(const sg_green *green, sg_centered_entries l)
{
    (void)green;
    return l.across > 0 ? fmin(l.across / sqrt(l.source * l.target), 1) : 0;
}

extern const sg_measure sg_pinv_cosine_measure;

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_green_formula plain = {
        .derive = derive, .row = run_score_row, .pairs = score_pairs, .rank = rank};
    static const sg_green_formula cosine = {.uses_diagonal = true,
                                            .derive = derive,
                                            .row = run_score_row,
                                            .pairs = score_pairs,
                                            .rank = sg_rank_nearest,
                                            .best_score = best_cosine,
                                            .centers_evenly = true};
    bool normalized = model->measure == &sg_pinv_cosine_measure;
    model->signed_scores = true;
    return sg_green_prepare(
        ctx, model, (sg_green){.formula = normalized ? &cosine : &plain, .normalized = normalized});
}

static const simgraph_parameter *const parameters[] = {&sg_tolerance_parameter,
                                                       &sg_solver_parameter, NULL};

const sg_measure sg_pinv_measure = {
    .about = {.name = "pinv",
              .summary = "the entry of the Laplacian's pseudoinverse",
              .symmetric = true,
              .undirected_only = true},
    .parameters = parameters,
    .init = init,
    .also_called = "pseudoinverse",
};

const sg_measure sg_pinv_cosine_measure = {
    .about = {.name = "pinv-cosine",
              .summary = "the cosine of two nodes in the space of the Laplacian's pseudoinverse",
              .symmetric = true,
              .undirected_only = true},
    .parameters = parameters,
    .init = init,
};
