/* Resistances from a random projection, for bulk queries on graphs too large to factorise. */
#ifndef SG_MEASURES_LAPLACIAN_SKETCH_H
#define SG_MEASURES_LAPLACIAN_SKETCH_H

#include "measures/laplacian/green.h"

extern const simgraph_parameter sg_sketch_parameter;
extern const simgraph_parameter sg_sketch_error_parameter;
extern const sg_shortcut sg_sketch_shortcut;

/* For `init`: a sketch with the options of `green` if `sketch` is given, and else that model. */
simgraph_status sg_sketch_or_exact(simgraph_context *ctx, simgraph_model *model, sg_green green);

/* Fills `dimensions` coordinates for each node of a subsystem, in the array for the whole graph. */
simgraph_status sg_project_subsystem(simgraph_context *ctx, const sg_subsystem *subsystem,
                                     uint64_t seed, uint32_t dimensions, double *coordinates);

#endif
