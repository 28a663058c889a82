/* Entries of M⁻¹ from the elimination paths of two nodes.
 *
 * Going forward from e_u gives y on u's path, and leaves z on the few nodes where that path meets
 * the core. With Z the core's inverse,
 *
 *     (M⁻¹)_uv = Σ_k y^u_k y^v_k / d_k + (z^u)ᵀ Z z^v.
 *
 * A difference uses y^u − y^v on both sides. The subtraction then comes before the squaring, and
 * costs the square of the rounding error, so a short distance survives far from the ground. */
#include "base/parallel.h"
#include "solvers/direct/factor.h"

#include <string.h>

enum { PAIRS_AT_A_TIME = 16 };

/* Each node holds two numbers, for u and v. All are zero between pairs. */
typedef struct walker {
    const sg_factor *factor;
    sg_form form;
    double *flows;
    double *core_flows[2];
    uint32_t *contacts; /* the positions in the core that have a flow */
    double *weights;    /* of those positions, in the right-hand factor */
    uint32_t contact_count;
    double value;
    double noise; /* the same sum for y^u + y^v, which bounds what rounding can leave behind */
} walker;

static void absorb(walker *at, double from_u, double from_v, double inverse_pivot)
{
    bool entry = at->form == SG_FORM_ENTRY;
    at->value += entry ? from_u * inverse_pivot * from_v
                       : (from_u - from_v) * inverse_pivot * (from_u - from_v);
    at->noise += (from_u + from_v) * inverse_pivot * (from_u + from_v);
}

/* Takes the two paths in the order of their steps, and gives the last steps before the core. */
static void cross_rim(walker *at, uint32_t steps[2], uint32_t lasts[2])
{
    const sg_elimination *rim = &at->factor->rim;
    for (uint32_t step; (step = SG_MIN(steps[0], steps[1])) < rim->count;) {
        double *own = at->flows + (size_t)2 * rim->nodes[step];
        absorb(at, own[0], own[1], rim->inverse_pivots[step]);
        for (uint32_t side = 0; side < 2; side++) {
            if (steps[side] != step) continue;
            sg_vector neighbors = sg_elimination_step(rim, side, step);
            double flow = own[side];
            for (uint32_t i = 0; i < neighbors.count; i++)
                at->flows[(size_t)2 * neighbors.indices[i] + side] += neighbors.values[i] * flow;
            own[side] = 0;
            lasts[side] = step;
            steps[side] = at->factor->parents[step];
        }
    }
}

static void enter_core(walker *at, uint32_t node)
{
    double *own = at->flows + (size_t)2 * node;
    if (own[0] == 0 && own[1] == 0) return;
    uint32_t position = at->factor->steps[node] - at->factor->rim.count;
    at->weights[at->contact_count] = at->form == SG_FORM_ENTRY ? own[1] : own[0] - own[1];
    at->contacts[at->contact_count++] = position;
    for (uint32_t side = 0; side < 2; side++) {
        at->core_flows[side][position] = own[side];
        own[side] = 0;
    }
}

/* The core's part, by its inverse. A difference cancels here in the first order. */
static sg_inexact use_inverse(const walker *at)
{
    const double *from_u = at->core_flows[0];
    const double *from_v = at->core_flows[1];
    bool entry = at->form == SG_FORM_ENTRY;
    sg_inexact part = {0};
    double reach = 0;
    for (uint32_t i = 0; i < at->contact_count; i++) {
        uint32_t position = at->contacts[i];
        const double *row = at->factor->inverse[0] + (size_t)position * at->factor->core.size;
        double weight = entry ? from_u[position] : at->weights[i];
        if (weight == 0) continue;
        uint32_t first = entry ? 0 : i + 1; /* a difference needs only one triangle */
        double sum;
        sg_gather((sg_vector){at->contact_count - first, at->contacts + first, at->weights + first},
                  row, 1, 1, &sum);
        part.value += weight * (entry ? sum : 2 * sum + row[position] * weight);
        reach += (from_u[position] + from_v[position]) * sqrt(row[position]);
    }
    if (!entry) part.error = SG_ROUNDING * reach * reach;
    return part;
}

/* The core's part, by going forward through all of it. */
SG_INLINE void cross_core(walker *at)
{
    const sg_core *core = &at->factor->core;
    for (size_t k = 0; k < core->size; k++) {
        absorb(at, at->core_flows[0][k], at->core_flows[1][k], core->inverse_pivots[k]);
        for (uint32_t side = 0; side < 2; side++) {
            double *flows = at->core_flows[side];
            if (flows[k] == 0) continue;
            sg_add_multiple(flows + k + 1, flows[k], core->shares[side] + k * core->size + k + 1,
                            core->size - k - 1);
            flows[k] = 0;
        }
    }
}
SG_ROUTINE(cross_core, walker *)

static sg_inexact estimate_pair(walker *at, sg_shape shape, const uint32_t ends[2],
                                double tolerance)
{
    const sg_factor *factor = at->factor;
    uint32_t steps[2] = {factor->steps[ends[0]], factor->steps[ends[1]]};
    uint32_t lasts[2] = {SG_NONE, SG_NONE};
    for (uint32_t side = 0; side < 2; side++)
        at->flows[(size_t)2 * ends[side] + side] = 1;
    cross_rim(at, steps, lasts);
    for (uint32_t side = 0; side < 2; side++) {
        sg_vector reached = lasts[side] == SG_NONE
                                ? (sg_vector){1, &ends[side], NULL}
                                : sg_elimination_step(&factor->rim, 0, lasts[side]);
        for (uint32_t i = 0; i < reached.count; i++)
            enter_core(at, reached.indices[i]);
    }

    sg_inexact part = factor->inverse[0] ? use_inverse(at) : (sg_inexact){0, INFINITY};
    if (at->contact_count > 0 && !(part.error <= tolerance * (at->value + part.value) / 2)) {
        run_cross_core(shape, at);
        part.value = part.error = 0;
    }
    for (uint32_t i = 0; i < at->contact_count; i++)
        at->core_flows[0][at->contacts[i]] = at->core_flows[1][at->contacts[i]] = 0;

    double value = at->value + part.value;
    double error = (at->contact_count > 0 ? part.error : 0) + SG_ROUNDING * value;
    if (at->form == SG_FORM_DIFFERENCE) {
        double blur = SG_ROUNDING * sqrt(at->noise);
        error += blur * (blur + 2 * sqrt(at->value));
    }
    return (sg_inexact){value, error};
}

typedef struct pair_job {
    const sg_pair_request *request;
    sg_shape shape;
    const walker *walkers;
} pair_job;

static void estimate_pairs(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const pair_job *job = data;
    const sg_pair_request *request = job->request;
    for (uint64_t i = begin; i < end; i++) {
        walker at = job->walkers[worker];
        const uint32_t ends[2] = {request->rows[i], request->columns[i]};
        request->estimates[i] = estimate_pair(&at, job->shape, ends, request->tolerance);
    }
}

simgraph_status sg_factor_pairs(simgraph_context *ctx, const sg_factor *factor,
                                const sg_pair_request *request)
{
    uint64_t core_size = factor->core.size;
    double steps = 1000 + (factor->inverse[0] ? 0 : (double)(core_size * core_size) / 4);
    uint32_t workers = sg_workers(ctx, steps * (double)(request->count - 1));
    sg_arena scratch = {0};
    walker *walkers = SG_NEW(ctx, &scratch, walker, workers);
    for (uint32_t i = 0; i < workers && !scratch.status; i++)
        walkers[i] =
            (walker){.factor = factor,
                     .form = request->form,
                     .flows = SG_NEW_ZEROED(ctx, &scratch, double, (uint64_t)2 * factor->size),
                     .core_flows = {SG_NEW_ZEROED(ctx, &scratch, double, core_size),
                                    SG_NEW_ZEROED(ctx, &scratch, double, core_size)},
                     .contacts = SG_NEW(ctx, &scratch, uint32_t, core_size),
                     .weights = SG_NEW(ctx, &scratch, double, core_size)};
    pair_job job = {request, sg_shape_of(ctx, 1), walkers};
    simgraph_status status = scratch.status;
    if (!status)
        status = sg_parallel_for(ctx, (sg_loop){.count = request->count,
                                                .grain = factor->inverse[0] ? PAIRS_AT_A_TIME : 1,
                                                .workers = workers,
                                                .stage = "scoring pairs",
                                                .body = estimate_pairs,
                                                .data = &job});
    sg_arena_free(&scratch);
    return status;
}
