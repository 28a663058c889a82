/* Which measures enter a race, with which arguments, and how tuning varies those. */
#ifndef SG_SELECT_LINEUP_H
#define SG_SELECT_LINEUP_H

#include "select/budget.h"

enum { SG_MOST_STARTERS = 96 };

typedef struct sg_lineup {
    uint32_t count;
    const sg_spec *specs[SG_MOST_STARTERS]; /* the likeliest winners first */
} sg_lineup;

/* Lists the catalogue's measures that are worth a try and affordable. */
simgraph_status sg_lineup_new(simgraph_context *ctx, sg_arena *arena,
                              const sg_validation *validation, const sg_budget *budget,
                              sg_lineup *lineup);

/* A measure is tuned along axes: its own grids come first, then these. */
enum { SG_AXIS_WEIGHTING, SG_AXIS_HALF_LIFE, SG_AXIS_BASE, SG_AXIS_SIDE, SG_COMMON_AXES };

uint32_t sg_grid_count(const sg_measure *measure);

/* Makes the spec that lies one step (1 or −1) along an axis, or NULL if the axis ends there. */
simgraph_status sg_spec_step(simgraph_context *ctx, sg_arena *arena,
                             const sg_validation *validation, const sg_spec *spec, uint32_t axis,
                             int step, sg_spec **next);

#endif
