/* The spectral radius λ of a nonnegative matrix: its Perron root. */
#ifndef SG_SPECTRAL_RADIUS_H
#define SG_SPECTRAL_RADIUS_H

#include "solvers/solver.h"

/* The relative error that a radius may have. */
#define SG_RADIUS_ERROR 1e-11

/* Finds λ, which is 0 for a graph without cycles. Any upper bound on λ that is at most `enough` may
 * stand in for it, which is often far quicker; pass 0 for λ itself. The last resort is a
 * factorisation, unless the method is iterative. */
simgraph_status sg_spectral_radius(simgraph_context *ctx, const sg_sparse *matrix, bool symmetric,
                                   sg_method method, double enough, double *radius);

#endif
