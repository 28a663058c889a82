/* Drops, with vector instructions, most of the scores that cannot be among a selection's k best. */
#ifndef SG_PRODUCT_PREFILTER_H
#define SG_PRODUCT_PREFILTER_H

#include "model/selection.h"

#include <simgraph/graph.h>

enum { SG_PREFILTER_SIZE = 512 };

typedef struct sg_scored_targets {
    uint32_t count; /* at most SG_PREFILTER_SIZE; both arrays may be read up to 15 places further */
    const simgraph_node *targets;
    const double *scores;
    uint32_t node_count;
    bool signed_scores;
} sg_scored_targets;

/* Adds every candidate that could be among the best to the selection, and a few more. */
void sg_prefilter(const sg_scored_targets *candidates, sg_selection *selection);

#endif
