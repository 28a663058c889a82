/* The state of a `learned` model, and its answers to queries. */
#ifndef SG_LEARN_SCORING_H
#define SG_LEARN_SCORING_H

#include "learn/predictor.h"
#include "learn/survey.h"
#include "model/model.h"

typedef struct sg_learned {
    sg_predictor predictor;
    sg_survey survey;
} sg_learned;

/* The methods of model.h. */
simgraph_status sg_learned_rows(simgraph_context *ctx, const simgraph_model *model,
                                const sg_row_request *request);
simgraph_status sg_learned_pairs(simgraph_context *ctx, const simgraph_model *model, uint64_t count,
                                 const simgraph_node *sources, const simgraph_node *targets,
                                 double *scores);
simgraph_status sg_learned_newcomer(simgraph_context *ctx, const simgraph_model *model,
                                    sg_vector links, int type, const sg_row_request *request);

#endif
