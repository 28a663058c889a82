/* Rows of SimRank within a stated error, in memory that is linear in the graph. */
#ifndef SG_MEASURES_WALK_SIMRANK_ROWS_H
#define SG_MEASURES_WALK_SIMRANK_ROWS_H

#include "model/model.h"

/* For `init`. */
simgraph_status sg_simrank_rows_prepare(simgraph_context *ctx, simgraph_model *model, double decay,
                                        double error);

#endif
