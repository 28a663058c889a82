/* Progress of work in steps. While a step lasts, whatever reports from 0 to 1 moves the caller's
 * progress through that step's share of the whole. Steps nest. */
#ifndef SG_BASE_PROGRESS_H
#define SG_BASE_PROGRESS_H

#include "base/context.h"

typedef struct sg_step {
    simgraph_progress outer;
    void *outer_user;
    const char *stage;
    double index;
    double count;
    double reached;
} sg_step;

/* Begins step `index` of `count`, with a checkpoint. Neither need be whole. The caller ends the
 * step, even after a failure. */
simgraph_status sg_step_begin(simgraph_context *ctx, const char *stage, double index, double count,
                              sg_step *step);
void sg_step_end(simgraph_context *ctx, const sg_step *step);

#endif
