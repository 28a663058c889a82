/* Iterations on what a reduction has left. Each runs on one thread, for one block. */
#ifndef SG_SOLVERS_ITERATIVE_ITERATION_H
#define SG_SOLVERS_ITERATIVE_ITERATION_H

#include "solvers/iterative/tree.h"
#include "solvers/solver.h"

/* The matrix that is left after peeling, and the preconditioners and bounds made for it so far. */
typedef struct sg_stage {
    sg_reduction reduction;
    const uint32_t *lower_counts; /* from sg_arrange */
    /* (D − U)·1 and 1 / 1ᵀM1, for the constant vector's own correction; the second may be 0. */
    const double *levels;
    double level_resistance;
    double contraction;           /* errors are bounded by this if it is positive, */
    sg_tree tree;                 /* and else by this */
    sg_elimination approximation; /* from sg_approximate */
} sg_stage;

typedef enum sg_outcome {
    SG_CONVERGED,
    SG_TOO_SLOW, /* it ran out of steps */
    SG_STALLED,  /* rounding keeps it from the tolerance */
    SG_STOPPED   /* `proceed` said no */
} sg_outcome;

enum { SG_ITERATION_BLOCKS = 4 };

typedef struct sg_iteration {
    const sg_stage *stage;
    const sg_solve_request *request;
    sg_shape shape;
    uint32_t count; /* the lanes in use */
    uint32_t step_limit;
    double reach;  /* the most that a scaled value can be off, for an error of unit energy */
    double *block; /* on the whole network: the rest's right-hand sides, and then its solutions */
    double *work;  /* room for SG_ITERATION_BLOCKS blocks on the rest */
    bool (*proceed)(void *data, uint32_t step);
    void *data;

    uint32_t steps;
    sg_solution solutions[SG_LANES]; /* without values; each energy starts at the peeled part */
} sg_iteration;

/* Conjugate gradients, preconditioned by the stage's approximation or by Gauss-Seidel sweeps. */
sg_outcome sg_conjugate_gradients(sg_iteration *job, bool approximate);

/* Gauss-Seidel sweeps, for any M-matrix and b ≥ 0. They make every value accurate. */
sg_outcome sg_sweep(sg_iteration *job);

/* Renumbers the rest, so that each row has its lower neighbours first, and counts those. The stage
 * forgets whatever else it had. */
simgraph_status sg_arrange(simgraph_context *ctx, sg_arena *arena, sg_stage *stage);

/* Factorises a symmetric network that has an excess, roughly, with about as many entries. */
simgraph_status sg_approximate(simgraph_context *ctx, sg_arena *arena, const sg_m_matrix *network,
                               sg_elimination *approximation);

static inline bool sg_can_approximate(const sg_m_matrix *network)
{
    return network->excess && sg_sparse_entries(&network->sides[0]) < SG_NONE;
}

static inline double sg_request_goal(const sg_solve_request *request)
{
    return request->goal > 0 ? SG_MIN(request->goal, request->tolerance) : request->tolerance;
}

/* A node of the rest, in the block on the whole network. */
static inline double *sg_iteration_row(const sg_iteration *job, uint32_t node, uint32_t width)
{
    return job->block + (size_t)sg_reduction_name(&job->stage->reduction, node) * width;
}

/* Puts a block on the rest in the place of its right-hand sides. */
static inline void sg_iteration_finish(const sg_iteration *job, const double *solutions)
{
    uint32_t width = job->shape.width;
    for (uint32_t node = 0; node < job->stage->reduction.rest.sides[0].size; node++) {
        double *row = sg_iteration_row(job, node, width);
        if (width == 1)
            *row = solutions[node];
        else
            sg_scale_lanes(row, 1, solutions + (size_t)node * SG_LANES, SG_LANES);
    }
}

#endif
