/* Gaussian elimination on M = diag(d) − A, seen as taking nodes out of a network.
 *
 * Taking out k, with pivot d_k, adds A_ik A_kj / d_k to A_ij for each two of its neighbours. Where
 * the excess e = d − A·1 is known, e_i gains A_ik e_k / d_k and each pivot is e_k + Σ_j A_kj, as in
 * the method of Grassmann, Taksar and Heyman: nothing is ever subtracted.
 *
 * What differs between a row and a column comes in two sides, 0 for A_kj and 1 for A_jk. They are
 * the same array when A is symmetric, and swapping them transposes M. */
#ifndef SG_SOLVERS_ELIMINATION_H
#define SG_SOLVERS_ELIMINATION_H

#include "solvers/lanes.h"

#include <math.h>

#define SG_NONE UINT32_MAX

/* M with a symmetric pattern. Rows need not be sorted. */
typedef struct sg_m_matrix {
    sg_sparse sides[2]; /* they share their offsets and indices */
    const double *diagonal;
    const double *excess; /* or NULL */
} sg_m_matrix;

/* The nodes taken out so far. Indices are nodes, so vectors need no permuting. */
typedef struct sg_elimination {
    uint32_t count;
    uint32_t *nodes; /* by step, as is all below */
    double *inverse_pivots;
    uint64_t *offsets;
    uint32_t *indices; /* the neighbours that were left */
    double *shares[2]; /* their weights over the pivot */
} sg_elimination;

/* A network after its nodes of low degree have gone. */
typedef struct sg_reduction {
    uint32_t size; /* of the whole network */
    sg_elimination peeled;
    sg_m_matrix rest;
    const uint32_t *names; /* the node that each one of the rest was, or NULL if none has gone */
} sg_reduction;

static inline uint32_t sg_m_matrix_sides(const sg_m_matrix *network)
{
    return network->sides[0].values == network->sides[1].values ? 1 : 2;
}

/* A node's reserve is its excess if the network has one, and else its diagonal entry. */
static inline const double *sg_m_matrix_reserves(const sg_m_matrix *network)
{
    return network->excess ? network->excess : network->diagonal;
}

/* When k goes, the reserve of its neighbour i gains A_ik / d_k times this. */
static inline double sg_passed_reserve(const sg_m_matrix *network, double reserve,
                                       double weight_to_neighbor)
{
    return network->excess ? reserve : -weight_to_neighbor;
}

static inline uint32_t sg_reduction_name(const sg_reduction *reduction, uint32_t node)
{
    return reduction->names ? reduction->names[node] : node;
}

static inline sg_vector sg_elimination_step(const sg_elimination *steps, uint32_t side,
                                            uint32_t step)
{
    uint64_t first = steps->offsets[step];
    return (sg_vector){(uint32_t)(steps->offsets[step + 1] - first), steps->indices + first,
                       steps->shares[side] + first};
}

static inline bool sg_pivot_usable(double pivot)
{
    return pivot > 0 && isfinite(pivot) && isfinite(1 / pivot);
}

/* The failure for a pivot that is not usable. */
simgraph_status sg_fail_pivot(simgraph_context *ctx);

/* Makes room for that many steps and entries in all, keeping those there. Check the arena. */
void sg_elimination_reserve(simgraph_context *ctx, sg_arena *arena, sg_elimination *steps,
                            uint32_t sides, uint32_t count, uint64_t entries);

/* The two halves of a solve, on a block in place. Between them, the nodes that were not taken out
 * hold the right-hand side of what is left of M, and must be given its solution. */
typedef struct sg_substitution {
    const sg_elimination *steps;
    uint32_t side; /* 1 solves with the transpose */
    double *block;
    double energies[SG_LANES]; /* going forward adds the steps' part of bᵀM⁻¹b */
} sg_substitution;

void sg_substitute_forward(sg_shape shape, sg_substitution *job);
void sg_substitute_back(sg_shape shape, const sg_substitution *job);

/* Takes out nodes of degree up to 3, which adds no edges on balance, while that pays. */
simgraph_status sg_peel(simgraph_context *ctx, sg_arena *arena, const sg_m_matrix *network,
                        sg_reduction *reduction);

#endif
