/* Models whose nodes are points in space, with a distance inside each component of the graph. */
#ifndef SG_MEASURES_POINTS_H
#define SG_MEASURES_POINTS_H

#include "model/model.h"

typedef enum sg_distance_kind {
    SG_METRIC_SQUARED,
    SG_METRIC_EUCLIDEAN,
    SG_METRIC_MAXIMUM
} sg_distance_kind;

/* For `init`: sets the model's state and methods. The coordinates are `dimensions` numbers for
 * each node in turn, in the model's arena, and become its embedding. */
simgraph_status sg_points_prepare(simgraph_context *ctx, simgraph_model *model,
                                  sg_distance_kind metric, uint32_t dimensions,
                                  const double *coordinates);

#endif
