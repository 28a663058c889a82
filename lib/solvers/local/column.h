/* A column of M⁻¹ for a symmetric M, read from its factor one entry at a time. Entries near the
 * column's node share most of their work, so a few hundred cost little more than one. */
#ifndef SG_SOLVERS_LOCAL_COLUMN_H
#define SG_SOLVERS_LOCAL_COLUMN_H

#include "solvers/direct/factor.h"

/* Makes the factor, with the inverse of its core, if a query of that many unit vectors calls for
 * it. Its arrays live as long as the solver. Otherwise its size is 0. */
simgraph_status sg_factor_for_rows(simgraph_context *ctx, sg_solver *solver, uint64_t rows,
                                   sg_factor *factor);

/* One worker's state. Arrays are by node. */
typedef struct sg_column {
    const sg_factor *factor;
    uint32_t source;
    uint32_t round;
    uint32_t *rounds; /* the last in which each entry was found */
    double *entries;
    double *flows;      /* the forward half of the solve; 0 off the source's elimination path */
    sg_vector contacts; /* the nodes of the core that the path leads to */
    uint32_t *stack;
    uint64_t work; /* entries of the factor read since the start */
} sg_column;

/* The caller checks the arena. */
sg_column sg_column_new(simgraph_context *ctx, sg_arena *arena, const sg_factor *factor);

void sg_column_start(sg_column *column, uint32_t source);

/* It is accurate to SG_ROUNDING of itself. */
double sg_column_entry(sg_column *column, uint32_t node);

/* The work since the start, as a share of what the whole column would take. */
double sg_column_cost(const sg_column *column);

#endif
