/* The leading singular vectors of a sparse matrix, hundreds at a time. */
#ifndef SG_MEASURES_LINEAR_SINGULAR_H
#define SG_MEASURES_LINEAR_SINGULAR_H

#include "measures/linear/batch.h"

typedef struct sg_singular_problem {
    const sg_float_sparse *matrix; /* M, whose largest singular value is 1 */
    const sg_float_sparse *transpose;
    const bool *ignored; /* rows that the vectors leave at 0: whole components */
    uint32_t rank;
    double tolerance; /* for each residual ‖M Mᵀ w − σ² w‖ */
} sg_singular_problem;

typedef struct sg_singular_vectors {
    uint32_t count; /* less than the rank asked for if M has no more */
    float *left;    /* w / σ for each vector if `right` is there, or else w: [row × count + i] */
    float *right;   /* Mᵀ w / σ */
} sg_singular_vectors;

/* Finds M's left singular vectors w, largest σ first, and on request the right ones. */
simgraph_status sg_singular_vectors_find(simgraph_context *ctx, sg_arena *arena,
                                         const sg_singular_problem *problem, bool right_too,
                                         sg_singular_vectors *found);

/* A forecast for a matrix with this many rows and entries. */
sg_cost sg_singular_cost(double rows, double entries, double rank);

#endif
