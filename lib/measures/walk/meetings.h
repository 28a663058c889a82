/* Regular equivalence on a directed graph, row by row. */
#ifndef SG_MEASURES_WALK_MEETINGS_H
#define SG_MEASURES_WALK_MEETINGS_H

#include "measures/walk/attenuation.h"

/* For `init`: rows of Σ Bᵗ(Bᵀ)ᵗ, where B is the matrix times the attenuation for each arc. */
simgraph_status sg_meetings_prepare(simgraph_context *ctx, simgraph_model *model,
                                    const sg_sparse *matrix, const sg_sparse *transpose,
                                    sg_attenuation attenuation);

#endif
