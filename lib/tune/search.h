/* The search for the values of a measure's open parameters that do best on a split. */
#ifndef SG_TUNE_SEARCH_H
#define SG_TUNE_SEARCH_H

#include "evaluate/evaluate.h"
#include "tune/space.h"

typedef struct sg_trial {
    sg_grid_point point;
    sg_spec *spec;
    simgraph_result *results;        /* for each metric */
    const sg_deviations *deviations; /* beside them, if the search has `intervals` */
    struct sg_trial *next;
} sg_trial;

/* Trials are scored by every metric and remembered, so that searches for several metrics share
 * their work. Start with no trials. */
typedef struct sg_search {
    const simgraph_split *split;
    const sg_search_space *space;
    sg_metrics metrics;
    bool intervals;
    sg_arena *arena; /* holds the trials */
    sg_trial *trials;
} sg_search;

/* Finds the best trial by one metric. Every point that differs from it in a single parameter has
 * then been tried too. */
simgraph_status sg_search_run(simgraph_context *ctx, sg_search *search, uint32_t metric,
                              const sg_trial **best);

/* The trial with this point, or NULL. */
sg_trial *sg_search_find(const sg_search *search, sg_grid_point point);

/* Makes a predictor tune its measure for each metric, on a split of each fold's training edges. */
simgraph_status sg_tuned_predictor(simgraph_context *ctx, sg_arena *arena,
                                   const sg_search_space *space, sg_metrics metrics,
                                   sg_trainer *predictor);

#endif
