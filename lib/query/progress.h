/* The progress of a query, and the quicker way that it offers if it proves long. */
#ifndef SG_QUERY_PROGRESS_H
#define SG_QUERY_PROGRESS_H

#include "model/model.h"

/* Calls the model's `rows` for a request that follows `first` of the query's sources. */
simgraph_status sg_query_rows(simgraph_context *ctx, const simgraph_model *model,
                              const sg_row_request *request, uint64_t first);

/* Calls the model's `pairs`. */
simgraph_status sg_query_pairs(simgraph_context *ctx, const simgraph_model *model, uint64_t count,
                               const simgraph_node *sources, const simgraph_node *targets,
                               double *scores);

#endif
