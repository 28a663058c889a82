/* A rehearsal: a few rankings, from which a model that is being prepared learns which of its
 * methods suit the graph. It then keeps to those, so that the same query gives the same bits. */
#ifndef SG_MEASURES_WALK_REHEARSAL_H
#define SG_MEASURES_WALK_REHEARSAL_H

#include "model/model.h"

simgraph_status sg_rehearse(simgraph_context *ctx, const simgraph_model *model);

#endif
