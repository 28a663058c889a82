/* Dense linear algebra: products, Cholesky's factorisation and symmetric eigenproblems.
 *
 * Every call takes its threads and workspace from the context, can be cancelled, and gives the same
 * bits for any number of threads. Call them from the calling thread, never from a loop's body.
 * docs/solvers.md says why they do not use BLAS. */
#ifndef SG_DENSE_DENSE_H
#define SG_DENSE_DENSE_H

#include "base/context.h"

/* A view of numbers that someone else owns. Blocks and transposes are views of the same numbers. */
typedef struct sg_dense {
    double *values;
    size_t rows;
    size_t columns;
    size_t row_stride; /* from an entry to the one below it */
    size_t column_stride;
} sg_dense;

/* A matrix stored by rows, without gaps. */
static inline sg_dense sg_dense_of(double *values, size_t rows, size_t columns)
{
    return (sg_dense){values, rows, columns, columns, 1};
}

static inline double *sg_dense_at(sg_dense matrix, size_t row, size_t column)
{
    return matrix.values + row * matrix.row_stride + column * matrix.column_stride;
}

static inline sg_dense sg_dense_transposed(sg_dense matrix)
{
    return (sg_dense){matrix.values, matrix.columns, matrix.rows, matrix.column_stride,
                      matrix.row_stride};
}

/* The `rows` × `columns` entries whose first is at `row` and `column`. */
static inline sg_dense sg_dense_block(sg_dense matrix, size_t row, size_t column, size_t rows,
                                      size_t columns)
{
    double *first = rows && columns ? sg_dense_at(matrix, row, column) : matrix.values;
    return (sg_dense){first, rows, columns, matrix.row_stride, matrix.column_stride};
}

/* Copies between views of one shape that do not overlap. */
void sg_dense_copy(sg_dense from, sg_dense to);

/* result = left × right. The result overlaps neither of them. */
simgraph_status sg_dense_multiply(simgraph_context *ctx, sg_dense left, sg_dense right,
                                  sg_dense result);

/* result += factor × left × right. */
simgraph_status sg_dense_add_product(simgraph_context *ctx, double factor, sg_dense left,
                                     sg_dense right, sg_dense result);

/* The same on and above the diagonal, in half the time. What lies below is not touched. */
simgraph_status sg_dense_add_upper_product(simgraph_context *ctx, double factor, sg_dense left,
                                           sg_dense right, sg_dense result);

/* Replaces the upper triangle of a symmetric matrix A, stored by rows, by U with A = UᵀU. What lies
 * below is not touched. It fails with SIMGRAPH_ERROR_ACCURACY unless A is positive definite. */
simgraph_status sg_dense_cholesky(simgraph_context *ctx, sg_dense matrix);

/* Replaces that factor by the whole of A⁻¹. */
simgraph_status sg_dense_cholesky_invert(simgraph_context *ctx, sg_dense matrix);

/* Finds every eigenvalue of a symmetric matrix, stored by rows, from its upper triangle. They come
 * largest first, and row i of the matrix becomes the unit eigenvector of values[i]. It takes about
 * 9n³ operations on one thread; spectral/lanczos.h finds a few pairs of a large matrix. */
simgraph_status sg_dense_eigenpairs(simgraph_context *ctx, sg_dense matrix, double *values);

#endif
