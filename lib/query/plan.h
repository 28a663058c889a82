/* A caller's query, checked and turned into a list of sources and a filter on targets. */
#ifndef SG_QUERY_PLAN_H
#define SG_QUERY_PLAN_H

#include "model/model.h"

#include <simgraph/rank.h>

typedef struct sg_plan {
    uint32_t source_count;
    const simgraph_node *sources; /* distinct, in the caller's order */
    sg_ranking ranking;           /* at any depth, with no floor */
    uint64_t cutoff_key;          /* the least key that the query takes, or 0 */
    bool both_ways;
    int source_type; /* or SG_ANY_TYPE */
} sg_plan;

typedef enum sg_scope {
    SG_SCOPE_ONE_SOURCE, /* the query's sources are ignored, and the plan has none */
    SG_SCOPE_PER_SOURCE,
    SG_SCOPE_OVERALL /* unordered pairs, where the graph is undirected and the two sets are one */
} sg_scope;

/* Makes a plan in `arena`. The query may be NULL. Fails if the measure cannot join its types. */
simgraph_status sg_plan_new(simgraph_context *ctx, sg_arena *arena, const simgraph_model *model,
                            const simgraph_query *query, sg_scope scope, sg_plan *plan);

/* The request for all of a plan's rows. */
sg_row_request sg_plan_request(const sg_plan *plan, uint32_t workers, sg_row_visitor visit,
                               void *data);

#endif
