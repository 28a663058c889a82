/* A measure in which some parameters are left open, and the values to try for each. */
#ifndef SG_EVALUATE_PATTERN_H
#define SG_EVALUATE_PATTERN_H

#include "model/model.h"

enum { SG_MOST_OPEN = 6 };

typedef struct sg_pattern {
    const char *text; /* as the caller wrote it */
    sg_spec *spec;
    uint32_t open_count;
    struct sg_open_parameter {
        sg_spec *owner; /* the measure in the tree that has the parameter */
        const sg_grid *grid;
    } open[SG_MOST_OPEN];
} sg_pattern;

/* For each open parameter, the position of a value in its grid. */
typedef struct sg_grid_point {
    uint32_t positions[SG_MOST_OPEN];
} sg_grid_point;

/* Finds the parameters that are "auto", in nested measures too. The pattern borrows the text. */
simgraph_status sg_pattern_parse(simgraph_context *ctx, sg_arena *arena, const char *text,
                                 sg_pattern *pattern);

/* Opens every tunable parameter that the measure leaves unset, and fails if there is none. */
simgraph_status sg_pattern_open_all(simgraph_context *ctx, sg_pattern *pattern);

/* The usual value of each open parameter. */
sg_grid_point sg_pattern_start(const sg_pattern *pattern);

/* Makes a copy of the measure with the values at a point. */
simgraph_status sg_pattern_fill(simgraph_context *ctx, sg_arena *arena, const sg_pattern *pattern,
                                sg_grid_point point, sg_spec **spec);

#endif
