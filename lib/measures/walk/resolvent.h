/* What the Katz family shares: scores that are entries of the inverse of an M-matrix. */
#ifndef SG_MEASURES_WALK_RESOLVENT_H
#define SG_MEASURES_WALK_RESOLVENT_H

#include "measures/walk/attenuation.h"
#include "solvers/solver.h"
#include "spectral/components.h"

/* The `alpha` of a random walk. */
extern const simgraph_parameter sg_damping_parameter;

/* For `prepare`: row u solves M x = side × e_u. The system's arrays are in the model's arena, and
 * the model has the solver's parameters. M may have more rows than the graph has nodes; the scores
 * are then those among its first rows. */
simgraph_status sg_resolvent_prepare(simgraph_context *ctx, simgraph_model *model,
                                     const sg_system *system, double side);

/* The same for (I − αA)⁻¹, given Aᵀ. */
simgraph_status sg_resolvent_of_arcs(simgraph_context *ctx, simgraph_model *model,
                                     const sg_sparse *transpose, bool symmetric,
                                     sg_attenuation attenuation);

/* The same for (I − αP)⁻¹, with each row scaled to sum 1 if `unit_sums`. */
simgraph_status sg_resolvent_of_walk(simgraph_context *ctx, simgraph_model *model, bool unit_sums);

/* The state of such a model. */
typedef struct sg_resolvent {
    sg_system system;
    sg_solver *solver;
    sg_method method;
    double tolerance;
    double side;
    bool scaled;              /* a score is the solution times the diagonal of M */
    const uint64_t *isolated; /* a bit for each node whose side is 1 instead; or NULL */
    /* Where no side can make the rows sum to 1, as walks vanish, each is divided by its sum. */
    bool divided;
    double least_diagonal;
    uint64_t rows_asked; /* under the lock, as are the components */
    sg_components components;
} sg_resolvent;

simgraph_status sg_resolvent_rows(simgraph_context *ctx, const simgraph_model *model,
                                  const sg_row_request *request);

/* The one entry of a source's right-hand side. */
static inline const double *sg_resolvent_side(const sg_resolvent *self, simgraph_node source)
{
    static const double one = 1;
    return self->isolated && sg_bit(self->isolated, source) ? &one : &self->side;
}

#endif
