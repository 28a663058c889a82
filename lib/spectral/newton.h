/* A Newton step towards the leading eigenvector of a nonnegative matrix, with no factorisation. */
#ifndef SG_SPECTRAL_NEWTON_H
#define SG_SPECTRAL_NEWTON_H

#include "graph/sparse.h"

/* A matrix B with a block for each strong component, and its row sums. */
typedef struct sg_balancing {
    sg_sparse matrix;
    const uint32_t *starts; /* block_count + 1 rows that bound the blocks */
    uint32_t block_count;
    double *sums;
    bool *beaten; /* the rows of blocks whose radius is surely not the greatest; they rest */
} sg_balancing;

/* Finds a positive x for which the rows of each block of X⁻¹BX should have nearly equal sums. */
simgraph_status sg_newton_step(simgraph_context *ctx, const sg_balancing *balancing,
                               double *vector);

#endif
