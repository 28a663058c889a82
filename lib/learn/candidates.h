/* The targets of one source, in a rough order of promise: a few popular nodes, then the nodes that
 * its walks reached, then all the others by popularity. A ranking scores only the first of them. */
#ifndef SG_LEARN_CANDIDATES_H
#define SG_LEARN_CANDIDATES_H

#include "learn/walks.h"

enum { SG_PROMISE_BINS = 128 };

/* One worker's room, and how far it has come for its latest source. */
typedef struct sg_candidates {
    const sg_walker *walker;
    const sg_filter *filter;
    const sg_popular *popular;
    uint32_t leaders; /* how many popular nodes come first */

    bool *listed; /* for each of the walker's slots */
    uint8_t *bins;
    uint32_t bin_sizes[SG_PROMISE_BINS];
    uint32_t next_bin; /* bins are sorted only when their turn comes */
    uint32_t *chosen;  /* the slots of the bins being sorted */
    uint32_t *order;   /* the same, by bin */
    uint32_t sorted;
    uint32_t next_sorted;
    uint32_t next_rank; /* in the lists of popular nodes */
} sg_candidates;

/* Candidates pass the filter, as if it were for ordered pairs. `popular` may leave out any node
 * that does not. The caller checks the arena. */
void sg_candidates_init(simgraph_context *ctx, sg_arena *arena, const sg_walker *walker,
                        const sg_filter *filter, const sg_popular *popular, uint32_t leaders,
                        sg_candidates *candidates);

/* Starts on the walker's latest source. */
void sg_candidates_start(sg_candidates *candidates);

/* Adds to a list of `count` targets until it has `wanted` or none is left, and returns its length.
 * It may run over by one for each type, but never past the graph's node count. */
uint32_t sg_candidates_extend(sg_candidates *candidates, simgraph_node *targets, uint32_t count,
                              uint32_t wanted);

/* The popular nodes that are among a filter's targets. */
simgraph_status sg_popular_targets(simgraph_context *ctx, sg_arena *arena, const sg_survey *survey,
                                   const sg_filter *filter, sg_popular *popular);

#endif
