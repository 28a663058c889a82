/* Why a pair has its score. The rest of this is public, in simgraph/signals.h. */
#ifndef SG_LEARN_EXPLAIN_H
#define SG_LEARN_EXPLAIN_H

#include "learn/scoring.h"

/* The method of model.h. */
simgraph_status sg_learned_explain(simgraph_context *ctx, const simgraph_model *model,
                                   simgraph_node source, simgraph_node target, sg_arena *arena,
                                   sg_share **shares, uint32_t *count);

#endif
