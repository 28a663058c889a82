/* The inside of a split. */
#ifndef SG_SPLIT_SPLIT_H
#define SG_SPLIT_SPLIT_H

#include "split/pairs.h"

#include <simgraph/rank.h>
#include <simgraph/split.h>

/* The fewest sources or negatives in a sample, and the groups of sources in a jackknife. */
enum { SG_SAMPLE_GROUPS = 20 };
enum { SG_MOST_SPLIT_WARNINGS = 11 };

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
    simgraph_split_warning warnings[SG_MOST_SPLIT_WARNINGS];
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

/* Each of these makes the folds, and sets their number in the summary. */
simgraph_status sg_split_at_random(simgraph_context *ctx, simgraph_split *split);
simgraph_status sg_split_leave_out(simgraph_context *ctx, simgraph_split *split);
simgraph_status sg_split_take_test_edges(simgraph_context *ctx, simgraph_split *split,
                                         const simgraph_split_options *options);

/* Cuts a split by time down to its training graph. The options then list, in `scratch` and with the
 * new node ids, the pairs that have a later event as their test edges. */
simgraph_status sg_split_cut(simgraph_context *ctx, sg_arena *scratch, simgraph_split *split,
                             simgraph_split_options *options);

/* Makes room for the folds, which share `total` edges as evenly as they can. */
simgraph_status sg_split_make_folds(simgraph_context *ctx, simgraph_split *split, uint32_t folds,
                                    double total);

/* Checks and keeps the caller's negatives, once the folds are made. */
simgraph_status sg_split_take_negatives(simgraph_context *ctx, simgraph_split *split,
                                        const simgraph_split_options *options);

/* Lists in the summary what its user should be told. */
void sg_split_list_warnings(simgraph_split *split);

#endif
