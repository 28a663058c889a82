/* Cholesky's factorisation A = UᵀU and the inverse Z = A⁻¹, a block of rows at a time, so that
 * nearly all the work is matrix products. K is the block, R is the rows after it, and T = U_KK⁻¹.
 *
 *     factor, from the first block:   U_KR = Tᵀ A_KR;   A_RR −= U_KRᵀ U_KR
 *     inverse, from the last:         F = −T U_KR;   Z_KR = F Z_RR;   Z_KK = T Tᵀ + F Z_RK */
#include "dense/dense.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 192 };

typedef struct block_row {
    sg_dense corner;  /* KK */
    sg_dense strip;   /* KR */
    sg_dense mirror;  /* RK */
    sg_dense rest;    /* RR */
    sg_dense inverse; /* room for T */
    sg_dense copy;    /* room for a strip */
} block_row;

/* `room` has BLOCK numbers for each row of the matrix. */
static block_row block_row_at(sg_dense matrix, size_t first, double *room)
{
    size_t width = SG_MIN(BLOCK, matrix.rows - first);
    size_t next = first + width;
    size_t rest = matrix.rows - next;
    return (block_row){.corner = sg_dense_block(matrix, first, first, width, width),
                       .strip = sg_dense_block(matrix, first, next, width, rest),
                       .mirror = sg_dense_block(matrix, next, first, rest, width),
                       .rest = sg_dense_block(matrix, next, next, rest, rest),
                       .inverse = sg_dense_of(room, width, width),
                       .copy = sg_dense_of(room + width * width, width, rest)};
}

static bool factor_corner(sg_dense corner)
{
    for (size_t k = 0; k < corner.rows; k++) {
        double *pivot_row = sg_dense_at(corner, k, 0);
        if (!(pivot_row[k] > 0 && isfinite(pivot_row[k]))) return false;
        pivot_row[k] = sqrt(pivot_row[k]);
        for (size_t j = k + 1; j < corner.rows; j++)
            pivot_row[j] /= pivot_row[k];
        for (size_t i = k + 1; i < corner.rows; i++) {
            double *row = sg_dense_at(corner, i, 0);
            for (size_t j = i; j < corner.rows; j++)
                row[j] -= pivot_row[i] * pivot_row[j];
        }
    }
    return true;
}

/* Finds T by back substitution, with zeros below its diagonal. */
static void invert_corner(const block_row *at)
{
    size_t width = at->corner.rows;
    for (size_t i = width; i-- > 0;) {
        const double *factor = sg_dense_at(at->corner, i, 0);
        double *row = sg_dense_at(at->inverse, i, 0);
        memset(row, 0, width * sizeof *row);
        row[i] = 1;
        for (size_t k = i + 1; k < width; k++) {
            const double *later = sg_dense_at(at->inverse, k, 0);
            for (size_t j = k; j < width; j++)
                row[j] -= factor[k] * later[j];
        }
        for (size_t j = i; j < width; j++)
            row[j] /= factor[i];
    }
}

static simgraph_status factor_block_row(simgraph_context *ctx, const block_row *at)
{
    if (!factor_corner(at->corner))
        return sg_fail(ctx, SIMGRAPH_ERROR_ACCURACY,
                       "a matrix is too near to singular to factorise; regularise it more");
    if (!at->rest.rows) return SIMGRAPH_OK;
    invert_corner(at);
    simgraph_status status =
        sg_dense_multiply(ctx, sg_dense_transposed(at->inverse), at->strip, at->copy);
    if (status) return status;
    sg_dense_copy(at->copy, at->strip);
    return sg_dense_add_upper_product(ctx, -1, sg_dense_transposed(at->copy), at->copy, at->rest);
}

static simgraph_status invert_block_row(simgraph_context *ctx, const block_row *at)
{
    invert_corner(at);
    memset(at->copy.values, 0, at->copy.rows * at->copy.columns * sizeof(double));
    simgraph_status status = sg_dense_add_product(ctx, -1, at->inverse, at->strip, at->copy);
    if (!status) status = sg_dense_multiply(ctx, at->copy, at->rest, at->strip);
    if (!status)
        status = sg_dense_multiply(ctx, at->inverse, sg_dense_transposed(at->inverse), at->corner);
    if (status) return status;
    sg_dense_copy(sg_dense_transposed(at->strip), at->mirror);
    status = sg_dense_add_upper_product(ctx, 1, at->copy, at->mirror, at->corner);
    for (size_t i = 0; i < at->corner.rows; i++)
        for (size_t j = 0; j < i; j++)
            *sg_dense_at(at->corner, i, j) = *sg_dense_at(at->corner, j, i);
    return status;
}

/* The share of all the work that lies in the rows from `first` on. */
static double work_after(sg_dense matrix, size_t first)
{
    return pow(1 - (double)first / (double)matrix.rows, 3);
}

simgraph_status sg_dense_cholesky(simgraph_context *ctx, sg_dense matrix)
{
    sg_arena scratch = {0};
    double *room = SG_NEW(ctx, &scratch, double, SG_MIN(BLOCK, matrix.rows) * matrix.rows);
    simgraph_status status = scratch.status;
    for (size_t first = 0; first < matrix.rows && !status; first += BLOCK) {
        block_row at = block_row_at(matrix, first, room);
        status = sg_checkpoint(ctx, "factorising", 1 - work_after(matrix, first));
        if (!status) status = factor_block_row(ctx, &at);
    }
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_dense_cholesky_invert(simgraph_context *ctx, sg_dense matrix)
{
    sg_arena scratch = {0};
    double *room = SG_NEW(ctx, &scratch, double, SG_MIN(BLOCK, matrix.rows) * matrix.rows);
    simgraph_status status = scratch.status;
    for (size_t index = (matrix.rows + BLOCK - 1) / BLOCK; index-- > 0 && !status;) {
        block_row at = block_row_at(matrix, index * BLOCK, room);
        status = invert_block_row(ctx, &at);
        if (!status) status = sg_checkpoint(ctx, "inverting", work_after(matrix, index * BLOCK));
    }
    sg_arena_free(&scratch);
    return status;
}
