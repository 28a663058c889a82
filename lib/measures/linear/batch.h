/* Products of a matrix with a batch of vectors, in single precision.
 *
 * A batch is stored by rows: entry i of all its vectors lies together, one in each lane. So every
 * entry of a sparse matrix is read once for the whole batch. Lanes never mix, and so a vector's
 * result has the same bits whatever else is in its batch. */
#ifndef SG_MEASURES_LINEAR_BATCH_H
#define SG_MEASURES_LINEAR_BATCH_H

#include "measures/linear/linear.h"

typedef struct sg_batch_row {
    _Alignas(64) float lanes[SG_LINEAR_BATCH];
} sg_batch_row;

/* A sparse matrix whose values are in single precision. */
typedef struct sg_float_sparse {
    uint32_t size; /* rows */
    const uint64_t *offsets;
    const uint32_t *indices;
    const float *values;
} sg_float_sparse;

/* The operator M Mᵀ, with room to apply it. */
typedef struct sg_batch_gram {
    simgraph_instructions instructions;
    const sg_float_sparse *matrix;
    const sg_float_sparse *transpose;
    sg_batch_row *middle;   /* a row for each of Mᵀ's */
    sg_batch_row *spare[2]; /* a row for each of M's */
} sg_batch_gram;

/* output = matrix × input */
void sg_batch_multiply(simgraph_instructions instructions, const sg_float_sparse *matrix,
                       const sg_batch_row *input, sg_batch_row *output);

/* output += matrix × input, for a dense matrix stored by rows. */
void sg_batch_add_dense(simgraph_instructions instructions, const float *matrix, uint32_t rows,
                        uint32_t columns, const sg_batch_row *input, sg_batch_row *output);

/* Σ_k coefficients[k] T_k(2 M Mᵀ / bound − I) × input, for k up to `degree`, where T_k is
 * Chebyshev's polynomial. The result is in spare[0]. */
void sg_batch_chebyshev(const sg_batch_gram *gram, double bound, uint32_t degree,
                        const double *coefficients, const sg_batch_row *input);

#endif
