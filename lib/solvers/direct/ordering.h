/* An order of elimination that makes little fill. */
#ifndef SG_SOLVERS_DIRECT_ORDERING_H
#define SG_SOLVERS_DIRECT_ORDERING_H

#include "graph/sparse.h"

/* Lists every node of a symmetric pattern with an empty diagonal, the first to eliminate first. */
simgraph_status sg_order_by_minimum_degree(simgraph_context *ctx, const sg_sparse *pattern,
                                           uint32_t *order);

#endif
