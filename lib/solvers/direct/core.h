/* The dense core of a factorisation: M = (I − F₁ᵀ) D (I − F₀), where F₀ and F₁ hold the two sides'
 * shares and are strictly upper triangular. Matrices are square and stored by rows. */
#ifndef SG_SOLVERS_DIRECT_CORE_H
#define SG_SOLVERS_DIRECT_CORE_H

#include "solvers/elimination.h"

typedef struct sg_core {
    uint32_t size;
    uint32_t sides;
    uint32_t *nodes;
    double *inverse_pivots;
    double *shares[2];
} sg_core;

/* Turns weights above the diagonal into shares, in place. It overwrites the reserves, which mean
 * what those of `network` do. */
simgraph_status sg_core_factor(simgraph_context *ctx, const sg_m_matrix *network, sg_core *core,
                               double *reserves);

/* Makes the whole inverse as side 0, and its transpose as side 1. */
simgraph_status sg_core_invert(simgraph_context *ctx, sg_arena *arena, const sg_core *core,
                               double *inverse[2]);

#endif
