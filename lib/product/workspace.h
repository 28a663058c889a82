/* The parallel loop of the product engine, in which each worker has a workspace.
 *
 * A model keeps its workspaces, clean, between queries, so that a small query costs nothing in
 * proportion to the graph. The state of such a model starts with an sg_pool, and its `release`
 * method calls sg_pool_release. The models of an edited graph's versions share their workspaces. */
#ifndef SG_PRODUCT_WORKSPACE_H
#define SG_PRODUCT_WORKSPACE_H

#include "model/model.h"
#include "model/selection.h"
#include "product/accumulator.h"

typedef struct sg_workspace {
    sg_selection selection;
    sg_accumulator accumulator;
    sg_frontier frontier;
    void *extra; /* all zero when it is new, and then as its last user left it */
    uint32_t worker;
    uint32_t node_room; /* the most nodes that it can serve */
    uint64_t extra_bytes;
    uint64_t selection_room;
    sg_arena arena;
    struct sg_workspace *next;
} sg_workspace;

typedef struct sg_pool {
    void *idle; /* a list of workspaces, under the model's lock */
} sg_pool;

/* As sg_loop in base/parallel.h, with the parts that its workspaces need beside an accumulator. */
typedef struct sg_product_loop {
    uint64_t count;
    uint64_t grain;
    uint32_t workers; /* fewer run if memory is short; 0 means 1 */
    const char *stage;
    void (*body)(void *data, sg_workspace *space, uint64_t begin, uint64_t end);
    void *data;
    bool frontier;
    const sg_ranking *ranking; /* that the selection is for, or NULL */
    uint64_t extra_bytes;
} sg_product_loop;

simgraph_status sg_product_for(simgraph_context *ctx, const simgraph_model *model,
                               const sg_product_loop *loop);

void sg_pool_release(simgraph_model *model);

/* Hands the workspace's frontier to a request's visitor, as the row of a source. */
static inline void sg_visit_frontier(const sg_row_request *request, const sg_workspace *space,
                                     uint64_t index, sg_source source)
{
    const sg_frontier *x = &space->frontier;
    request->visit(request->data, space->worker, index,
                   &(sg_row){source, x->count, x->nodes, .scores = x->values});
}

#endif
