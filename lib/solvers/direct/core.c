/* Blocked elimination and inversion of the core. Every product is of nonnegative matrices, so
 * nothing cancels; Cholesky's factorisation would find each pivot by subtraction.
 *
 * K is a panel of nodes, R is the nodes after it, and T = (I − F_KK)⁻¹ on either side.
 *
 *     elimination:  A_KR ← T₁ᵀ A_KR;   F_KR = D⁻¹ A_KR;   A_RR += F₁,KRᵀ A_KR
 *     inversion:    Z_KR = T₀ F_KR Z_RR;   Z_KK = T₀ D⁻¹ T₁ᵀ + T₀ F_KR Z_RK */
#include "solvers/direct/core.h"

#include "dense/dense.h"

#include <string.h>

enum { PANEL = 128 };

typedef struct panel {
    const sg_core *core;
    size_t first;
    size_t width;
    size_t rest;          /* the nodes after it */
    double *triangles[2]; /* T, with rows of PANEL numbers */
    double *weights;      /* a K × R matrix for each side */
} panel;

static double *corner(const panel *at, double *matrix)
{
    return matrix + at->first * at->core->size + at->first;
}

typedef enum quarter { KK, KR, RK, RR } quarter;

static sg_dense block(const panel *at, double *matrix, quarter which)
{
    bool rest_rows = which == RK || which == RR;
    bool rest_columns = which == KR || which == RR;
    size_t next = at->first + at->width;
    return sg_dense_block(sg_dense_of(matrix, at->core->size, at->core->size),
                          rest_rows ? next : at->first, rest_columns ? next : at->first,
                          rest_rows ? at->rest : at->width, rest_columns ? at->rest : at->width);
}

static sg_dense triangle_of(const panel *at, uint32_t side)
{
    return (sg_dense){at->triangles[side], at->width, at->width, PANEL, 1};
}

static sg_dense weights_of(const panel *at, uint32_t side)
{
    return sg_dense_of(at->weights + side * at->width * at->rest, at->width, at->rest);
}

static void move_panel(panel *at, size_t first)
{
    at->first = first;
    at->width = SG_MIN(PANEL, at->core->size - first);
    at->rest = at->core->size - first - at->width;
}

static panel new_panel(simgraph_context *ctx, sg_arena *arena, const sg_core *core)
{
    panel made = {.core = core};
    size_t room = (size_t)PANEL * SG_MIN(PANEL, core->size);
    made.triangles[0] = SG_NEW(ctx, arena, double, room);
    made.triangles[1] = core->sides == 2 ? SG_NEW(ctx, arena, double, room) : made.triangles[0];
    made.weights = SG_NEW(ctx, arena, double, (uint64_t)PANEL * core->sides * core->size);
    return made;
}

static void find_triangles(const panel *at)
{
    for (uint32_t side = 0; side < at->core->sides; side++)
        for (size_t k = at->width; k-- > 0;) {
            const double *shares = corner(at, at->core->shares[side]) + k * at->core->size;
            double *row = at->triangles[side] + k * PANEL;
            memset(row, 0, at->width * sizeof *row);
            row[k] = 1;
            for (size_t j = k + 1; j < at->width; j++)
                sg_add_multiple(row + j, shares[j], at->triangles[side] + j * PANEL + j,
                                at->width - j);
        }
}

static double sum_run(const double *terms, size_t count)
{
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        sg_add_lanes(sums, 1, terms + i, 4);
    for (; i < count; i++)
        sums[0] += terms[i];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

/* Eliminates within K × K. There, a node's links to R count as more excess. */
static bool factor_corner(const panel *at, const sg_m_matrix *network, double *reserves)
{
    const sg_core *core = at->core;
    size_t stride = core->size;
    double *corners[2] = {corner(at, core->shares[0]), corner(at, core->shares[1])};
    assert(core->sides <= 2);
    double outward[PANEL] = {0};
    for (size_t k = 0; network->excess && k < at->width; k++)
        outward[k] = sum_run(corners[0] + k * stride + at->width, at->rest);
    for (size_t k = 0; k < at->width; k++) {
        double *rows[2] = {corners[0] + k * stride, corners[1] + k * stride};
        double pivot = reserves[k];
        if (network->excess) pivot += outward[k] + sum_run(rows[0] + k + 1, at->width - k - 1);
        if (!sg_pivot_usable(pivot)) return false;
        double inverse = core->inverse_pivots[at->first + k] = 1 / pivot;
        for (size_t i = k + 1; i < at->width; i++) {
            reserves[i] +=
                rows[1][i] * inverse * sg_passed_reserve(network, reserves[k], rows[0][i]);
            outward[i] += rows[1][i] * inverse * outward[k];
            for (uint32_t side = 0; side < core->sides; side++)
                sg_add_multiple(corners[side] + i * stride + i + 1, rows[1 - side][i] * inverse,
                                rows[side] + i + 1, at->width - i - 1);
            for (uint32_t side = 0; side < core->sides; side++)
                rows[side][i] *= inverse;
        }
    }
    return true;
}

/* Turns the panel's links to R into shares, keeps them as weights too, and passes on reserves. */
static simgraph_status factor_strip(simgraph_context *ctx, const panel *at,
                                    const sg_m_matrix *network, double *reserves)
{
    const sg_core *core = at->core;
    find_triangles(at);
    for (uint32_t side = core->sides; side-- > 0;) {
        sg_dense strip = block(at, core->shares[side], KR);
        sg_dense weights = weights_of(at, side);
        simgraph_status status =
            sg_dense_multiply(ctx, sg_dense_transposed(triangle_of(at, 1 - side)), strip, weights);
        if (status) return status;
        for (size_t k = 0; k < at->width; k++) {
            double *shares = sg_dense_at(strip, k, 0);
            double inverse = core->inverse_pivots[at->first + k];
            for (size_t j = 0; j < at->rest; j++)
                shares[j] = *sg_dense_at(weights, k, j) * inverse;
        }
    }
    for (size_t k = 0; k < at->width; k++) {
        const double *shares = corner(at, core->shares[1]) + k * core->size + at->width;
        const double *weights = at->weights + k * at->rest;
        double reserve = reserves[k];
        for (size_t j = 0; j < at->rest; j++)
            reserves[at->width + j] += shares[j] * sg_passed_reserve(network, reserve, weights[j]);
    }
    return SIMGRAPH_OK;
}

static simgraph_status update_rest(simgraph_context *ctx, const panel *at)
{
    const sg_core *core = at->core;
    double left = (double)at->rest / core->size;
    simgraph_status status = sg_checkpoint(ctx, "factorising", 1 - left * left * left);
    for (uint32_t side = 0; side < core->sides && !status; side++)
        status = sg_dense_add_upper_product(
            ctx, 1, sg_dense_transposed(block(at, core->shares[1 - side], KR)),
            weights_of(at, side), block(at, core->shares[side], RR));
    return status;
}

simgraph_status sg_core_factor(simgraph_context *ctx, const sg_m_matrix *network, sg_core *core,
                               double *reserves)
{
    sg_arena scratch = {0};
    panel at = new_panel(ctx, &scratch, core);
    simgraph_status status = scratch.status;
    for (size_t first = 0; first < core->size && !status; first += PANEL) {
        move_panel(&at, first);
        if (!factor_corner(&at, network, reserves + first)) status = sg_fail_pivot(ctx);
        if (status || at.rest == 0) break;
        status = factor_strip(ctx, &at, network, reserves + first);
        if (!status) status = update_rest(ctx, &at);
    }
    sg_arena_free(&scratch);
    return status;
}

/* Z_KR on one side, and its mirror image Z_RK on the other. It keeps T₀ F_KR as the weights. */
static simgraph_status invert_strip(simgraph_context *ctx, const panel *at, uint32_t side,
                                    double *const inverse[2])
{
    sg_dense strip = block(at, inverse[side], KR);
    sg_dense weights = weights_of(at, side);
    simgraph_status status = sg_dense_multiply(ctx, triangle_of(at, side),
                                               block(at, at->core->shares[side], KR), weights);
    if (!status) status = sg_dense_multiply(ctx, weights, block(at, inverse[side], RR), strip);
    if (!status) sg_dense_copy(sg_dense_transposed(strip), block(at, inverse[1 - side], RK));
    return status;
}

/* `scaled` is room for D⁻¹ T₁ᵀ. */
static simgraph_status invert_corner(simgraph_context *ctx, const panel *at, uint32_t side,
                                     double *const inverse[2], double *scaled)
{
    for (size_t k = 0; k < at->width; k++)
        for (size_t j = 0; j < at->width; j++)
            scaled[k * at->width + j] =
                at->core->inverse_pivots[at->first + k] * at->triangles[1 - side][j * PANEL + k];
    sg_dense result = block(at, inverse[side], KK);
    simgraph_status status = sg_dense_multiply(ctx, triangle_of(at, side),
                                               sg_dense_of(scaled, at->width, at->width), result);
    if (status) return status;
    return sg_dense_add_product(ctx, 1, weights_of(at, side), block(at, inverse[side], RK), result);
}

simgraph_status sg_core_invert(simgraph_context *ctx, sg_arena *arena, const sg_core *core,
                               double *inverse[2])
{
    uint64_t area = (uint64_t)core->size * core->size;
    inverse[0] = SG_NEW(ctx, arena, double, area);
    inverse[1] = core->sides == 2 ? SG_NEW(ctx, arena, double, area) : inverse[0];
    if (arena->status) return arena->status;
    sg_arena scratch = {0};
    panel at = new_panel(ctx, &scratch, core);
    double *scaled = SG_NEW(ctx, &scratch, double, (uint64_t)PANEL *SG_MIN(PANEL, core->size));
    simgraph_status status = scratch.status;
    for (size_t index = (core->size + PANEL - 1) / PANEL; index-- > 0 && !status;) {
        move_panel(&at, index * PANEL);
        find_triangles(&at);
        for (uint32_t side = 0; side < core->sides && !status; side++)
            status = invert_strip(ctx, &at, side, inverse);
        for (uint32_t side = 0; side < core->sides && !status; side++)
            status = invert_corner(ctx, &at, side, inverse, scaled);
        double done = 1 - (double)at.first / core->size;
        if (!status) status = sg_checkpoint(ctx, "inverting", done * done * done);
    }
    sg_arena_free(&scratch);
    return status;
}
