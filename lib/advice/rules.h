/* The fixed rules, which choose a measure from a graph's shape alone. */
#ifndef SG_ADVICE_RULES_H
#define SG_ADVICE_RULES_H

#include "model/spec.h"

/* The rule's measure for predicting links between two types, either of which may be SG_ANY_TYPE. */
simgraph_status sg_link_rule(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                             int source_type, int target_type, sg_spec **spec);

#endif
