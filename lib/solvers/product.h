/* A sparse matrix times a block of vectors.
 *
 * A block holds `width` numbers for each row in turn, so one pass over the matrix serves every
 * vector. Any width works; 8 and 16, which fill whole cache lines, cost least for each vector. */
#ifndef SG_SOLVERS_PRODUCT_H
#define SG_SOLVERS_PRODUCT_H

#include "graph/sparse.h"

/* output = diag(scales) × matrix × input + keep × input */
typedef struct sg_lane_product {
    const sg_sparse *matrix;
    const double *scales; /* one for each row, or NULL for ones */
    double keep;
    uint32_t width;
    const double *input;
    double *output; /* does not overlap the input */
} sg_lane_product;

/* Computes the rows from `begin` up to `end` on this thread, which may be a worker. The result is
 * the same for every instruction set. */
void sg_multiply_rows(const simgraph_context *ctx, const sg_lane_product *product, uint32_t begin,
                      uint32_t end);

/* Computes every row, in parallel if that pays. It fails only when cancelled. */
simgraph_status sg_multiply(simgraph_context *ctx, const sg_lane_product *product);

#endif
