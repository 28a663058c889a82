/* Models of edited graphs.
 *
 * Most measures are prepared on the graph's plain copy. One that `follows_edits` is prepared on the
 * edited graph itself, in a time that depends only on the edits: its `init` keeps its numbers in
 * arrays that earlier models left behind (graph/versions.h), and sets just the stale ones:
 *
 *     sg_node_list stale;
 *     double *sums = sg_model_numbers(ctx, model, "sums", 0, &stale);
 *     for (uint32_t i = 0; i < stale.count; i++)
 *         sums[sg_node_at(stale, i)] = sg_vector_sum(sg_sparse_row(rows, sg_node_at(stale, i)));
 *
 * Such a model never makes an index or a table for the whole graph. It leaves requests that would
 * need one to a second model, on the plain copy. */
#ifndef SG_MODEL_UPDATE_H
#define SG_MODEL_UPDATE_H

#include "graph/edited.h"
#include "model/model.h"

/* What a model holds if its graph is an edited one. */
typedef struct sg_follower {
    sg_recycler *recycler; /* shared with the models before and after it */
    sg_node_array *arrays;
    bool filled;                    /* the arrays are */
    const sg_model_methods *direct; /* the measure's own methods */
    sg_model_methods methods;
    _Atomic(simgraph_model *) plain;
} sg_follower;

/* Before and after a measure's `init`, and at the model's end. */
simgraph_status sg_follower_start(simgraph_context *ctx, simgraph_model *model);
void sg_follower_finish(simgraph_model *model);
void sg_follower_release(sg_follower *follower);

/* For `init`: an array with an item for each node, of which the caller must set the `stale`
 * ones. An item may depend only on the contents' key and on the node's own arcs, in and out. On
 * failure, it is NULL, nothing is stale, and the status of the model's arena is set. */
void *sg_model_items(simgraph_context *ctx, simgraph_model *model, sg_contents contents,
                     sg_node_list *stale);

static inline double *sg_model_numbers(simgraph_context *ctx, simgraph_model *model,
                                       const char *name, double key, sg_node_list *stale)
{
    return sg_model_items(ctx, model, (sg_contents){name, sizeof(double), key}, stale);
}

#endif
