/* The search for the values of a pattern's open parameters that do best on a split. */
#ifndef SG_EVALUATE_SEARCH_H
#define SG_EVALUATE_SEARCH_H

#include "evaluate/pattern.h"
#include "evaluate/result.h"

typedef struct sg_attempt {
    sg_grid_point point;
    sg_spec *spec;
    const char *measure;      /* its string */
    sg_estimate *estimates;   /* [fold * metrics + metric] */
    simgraph_result *results; /* for each metric; NULL until the attempt has run */
    struct sg_attempt *next;
} sg_attempt;

/* Attempts are scored by every metric and remembered, so that searches for several metrics share
 * their work. Start with no attempts. */
typedef struct sg_search {
    const simgraph_split *split;
    const sg_pattern *pattern;
    sg_metrics metrics;
    sg_arena *arena; /* holds the attempts */
    sg_attempt *attempts;
} sg_search;

/* Finds the best attempt by one metric. Every point that differs from it in a single parameter has
 * then been attempted too. */
simgraph_status sg_search_run(simgraph_context *ctx, sg_search *search, uint32_t metric,
                              const sg_attempt **best);

/* The attempt with this point, or NULL. */
sg_attempt *sg_search_find(const sg_search *search, sg_grid_point point);

/* Tunes a pattern on a split of a fold's training edges. `tuned` receives, in `arena`, a measure
 * for each metric. */
simgraph_status sg_search_in_fold(simgraph_context *ctx, sg_arena *arena, const sg_fold *fold,
                                  uint64_t seed, const sg_pattern *pattern, sg_metrics metrics,
                                  const sg_spec **tuned);

#endif
