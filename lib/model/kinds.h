/* The two kinds of node of a table that was read without types, as if they were types. */
#ifndef SG_MODEL_KINDS_H
#define SG_MODEL_KINDS_H

#include "model/model.h"

/* Gives a graph with the same nodes and edges, whose types are the sides if there are two clean
 * ones, and otherwise the graph itself. The caller frees it, even after a failure. */
simgraph_status sg_graph_with_kinds(simgraph_context *ctx, const simgraph_graph *graph,
                                    simgraph_graph **typed);

/* Whether the model pairs only nodes of opposite kinds, where every link joins two kinds. */
static inline bool sg_model_keeps_kinds_apart(const simgraph_model *model)
{
    return !(model->steps & SG_EVEN_STEPS);
}

/* For a ranking of missing links among all nodes: asks for types if it would mix the sides. */
simgraph_status sg_model_check_kinds(simgraph_context *ctx, const simgraph_model *model);

#endif
