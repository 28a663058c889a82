/* The inside of a split. */
#ifndef SG_SPLIT_SPLIT_H
#define SG_SPLIT_SPLIT_H

#include "split/pairs.h"

#include <simgraph/rank.h>
#include <simgraph/split.h>

/* The fewest sources or negatives in a sample, and the groups of sources in a jackknife. */
enum { SG_SAMPLE_GROUPS = 20 };

struct simgraph_split {
    sg_domain domain;               /* holds its graph */
    simgraph_split_options options; /* with the graph's own type names, and no lists */
    simgraph_split_summary summary;
    simgraph_left_out test_left_out;
    simgraph_left_out negatives_left_out;

    /* Each list is sorted, and has its links the way round that sg_domain_lists asks. */
    sg_pairs *held_out; /* for each fold */
    sg_pairs negatives; /* the caller's */
    uint64_t non_edges; /* ordered candidates that are no positives: the same in every fold */
    sg_arena arena;
};

/* The query whose pairs are the split's candidates. */
static inline simgraph_query sg_split_query(const simgraph_split *split)
{
    return (simgraph_query){.size = sizeof(simgraph_query),
                            .source_type = split->options.source_type,
                            .target_type = split->options.target_type,
                            .exclude_links = true};
}

/* Whether links lead from one kind of node to another, as from people to movies. */
static inline bool sg_split_joins_two_types(const simgraph_split *split)
{
    return split->domain.source_type != split->domain.target_type && !split->domain.unordered;
}

/* Fills the folds, and their counts in the summary, from the options' seed. */
simgraph_status sg_split_at_random(simgraph_context *ctx, simgraph_split *split);

/* Makes the one fold from the caller's test edges. */
simgraph_status sg_split_take_test_edges(simgraph_context *ctx, simgraph_split *split,
                                         const simgraph_split_options *options);

/* Checks and keeps the caller's negatives, once the folds are made. */
simgraph_status sg_split_take_negatives(simgraph_context *ctx, simgraph_split *split,
                                        const simgraph_split_options *options);

#endif
