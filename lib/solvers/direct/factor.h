/* An exact factorisation, and what can be read from it. */
#ifndef SG_SOLVERS_DIRECT_FACTOR_H
#define SG_SOLVERS_DIRECT_FACTOR_H

#include "solvers/direct/analysis.h"
#include "solvers/direct/core.h"
#include "solvers/solver.h"

typedef struct sg_factor {
    uint32_t size;
    sg_elimination rim; /* the peeled nodes too */
    sg_core core;       /* its nodes take the steps after the rim's */
    uint32_t *steps;    /* for each node */
    /* For each step of the rim, the first step among the neighbours it left, or SG_NONE. Those
     * neighbours all lie on the elimination path that the parents trace, or in the core. */
    uint32_t *parents;
    double *inverse[2]; /* of the core, from sg_core_invert; or NULL */
} sg_factor;

simgraph_status sg_factorize(simgraph_context *ctx, sg_arena *arena, const sg_reduction *reduction,
                             const sg_analysis *analysis, const sg_division *division,
                             sg_factor *factor);

/* A loaded factor points into the archive, but for its steps and parents. */
void sg_factor_save(const sg_folder *folder, const sg_factor *factor);
simgraph_status sg_factor_load(const sg_folder *folder, sg_arena *arena, uint32_t size,
                               sg_factor *factor);

/* The diagonal of M⁻¹. It needs the core's inverse. */
simgraph_status sg_factor_diagonal(simgraph_context *ctx, const sg_factor *factor,
                                   double *diagonal);

/* A block of right-hand sides, to be replaced by their solutions. */
typedef struct sg_factor_solve {
    const sg_factor *factor;
    uint32_t side;
    double *block;
    uint32_t count; /* the lanes in use */
    /* The only node at which each lane is not zero, or NULL if some lane has more. */
    const uint32_t *origins;
    double *work;              /* room for width + 1 numbers for each node of the core */
    double energies[SG_LANES]; /* receives bᵀM⁻¹b, if there are no origins */
} sg_factor_solve;

void sg_factor_substitute(sg_shape shape, sg_factor_solve *job);

/* Answers sg_inverse_pairs along elimination paths. */
simgraph_status sg_factor_pairs(simgraph_context *ctx, const sg_factor *factor,
                                const sg_pair_request *request);

#endif
