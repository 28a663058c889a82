/* A search space: a measure in which some parameters are left open, and the values to try for each.
 */
#ifndef SG_TUNE_SPACE_H
#define SG_TUNE_SPACE_H

#include "model/model.h"

enum { SG_MOST_OPEN = 6 };

typedef struct sg_search_space {
    sg_spec *spec;
    uint32_t open_count;
    struct sg_open_parameter {
        sg_spec *owner; /* the measure in the tree that has the parameter */
        const sg_grid *grid;
    } open[SG_MOST_OPEN];
} sg_search_space;

/* For each open parameter, the position of a value in its grid. */
typedef struct sg_grid_point {
    uint32_t positions[SG_MOST_OPEN];
} sg_grid_point;

/* Finds the parameters that are "auto", in nested measures too. */
simgraph_status sg_space_parse(simgraph_context *ctx, sg_arena *arena, const char *text,
                               sg_search_space *space);

/* Opens every tunable parameter that the measure leaves unset, and fails if there is none. */
simgraph_status sg_space_open_all(simgraph_context *ctx, sg_search_space *space);

/* The usual value of each open parameter. */
sg_grid_point sg_space_start(const sg_search_space *space);

/* Makes a copy of the measure with the values at a point. */
simgraph_status sg_space_fill(simgraph_context *ctx, sg_arena *arena, const sg_search_space *space,
                              sg_grid_point point, sg_spec **spec);

#endif
