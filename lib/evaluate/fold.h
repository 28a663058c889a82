/* One fold of a split, made ready for any number of measures. */
#ifndef SG_EVALUATE_FOLD_H
#define SG_EVALUATE_FOLD_H

#include "split/split.h"

/* Some nodes, or a sample of them in random order. */
typedef struct sg_sources {
    uint32_t count;
    const simgraph_node *ids;
    uint32_t population;
} sg_sources;

typedef struct sg_fold {
    const simgraph_split *split;
    uint32_t index;
    uint64_t seed; /* for this fold's own random choices */
    simgraph_graph *training;
    sg_sparse held_out;  /* each link once */
    sg_sparse positives; /* and its mirror, where that is in the domain */
    sg_sources sources;
    sg_sources tested; /* of the sources that have a positive */

    /* Without offsets when the split has none: */
    sg_sparse given_negatives;
    sg_sparse sampled_positives;
    sg_sparse sampled_negatives;
    sg_arena arena;
} sg_fold;

/* Without `per_source` or a sample, nothing ranks an unordered pair from its higher id, so the
 * positives go without their mirrors. The caller closes the fold, even after a failure. */
simgraph_status sg_fold_open(simgraph_context *ctx, const simgraph_split *split, uint32_t index,
                             bool per_source, sg_fold *fold);
void sg_fold_close(sg_fold *fold);

/* The number of a source's candidates that are no positives. */
static inline uint32_t sg_fold_negatives(const sg_fold *fold, simgraph_node source)
{
    return sg_domain_unlinked(&fold->split->domain, fold->training, source) -
           sg_sparse_degree(&fold->positives, source);
}

static inline bool sg_is_sample(sg_sources sources)
{
    return sources.count < sources.population;
}

/* The factor by which drawing without replacement shrinks a sample's variance. */
static inline double sg_unsampled_share(sg_sources sources)
{
    return 1 - (double)sources.count / sources.population;
}

#endif
