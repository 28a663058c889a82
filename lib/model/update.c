/* Chooses the graph on which a measure is prepared, and passes large requests to a plain model. */
#include "model/update.h"

#include <simgraph/edit.h>
#include <simgraph/saved.h>

static bool follows_edits(const simgraph_model *model)
{
    /* Each of these has a measure derive a matrix of its own from the whole graph. */
    static const char *const deriving[] = {"half-life", "weighting", "via", "alpha", "keep"};
    const sg_spec *spec = &model->arguments;
    bool follows = model->measure->follows_edits && !model->saved;
    for (size_t i = 0; i < SG_LENGTH(deriving); i++) {
        const sg_argument *argument = sg_argument_named(spec, deriving[i]);
        follows &= !argument || !argument->given;
    }
    for (size_t i = 0; i < spec->count; i++)
        follows &= !spec->arguments[i].values;
    const sg_argument *direction = sg_argument_named(spec, "direction");
    return follows &&
           !(model->graph->directed && direction && direction->choice == SG_DIRECTION_BOTH);
}

simgraph_status sg_follower_start(simgraph_context *ctx, simgraph_model *model)
{
    if (!model->graph->edited) return SIMGRAPH_OK;
    simgraph_status status = SIMGRAPH_OK;
    if (!follows_edits(model)) {
        const simgraph_graph *plain = NULL;
        status = sg_graph_plain(ctx, model->graph, &plain);
        if (!status) sg_model_replace_graph(model, sg_graph_retain(plain));
        return status;
    }
    sg_follower *follower = model->follower = SG_NEW_ZEROED(ctx, &model->arena, sg_follower, 1);
    if (!follower) return model->arena.status;
    const sg_follower *earlier = model->earlier ? model->earlier->follower : NULL;
    follower->recycler = earlier ? sg_shared_retain(&earlier->recycler->shared)
                                 : sg_shared_new(ctx, sizeof(sg_recycler), &status);
    return status;
}

/* Lends the equal model on the graph's plain copy, which is made once. */
static simgraph_status find_plain(simgraph_context *ctx, const simgraph_model *model,
                                  const simgraph_model **plain)
{
    sg_follower *follower = model->follower;
    *plain = follower->plain;
    if (*plain) return SIMGRAPH_OK;
    const simgraph_graph *graph = NULL;
    simgraph_model *made = NULL;
    simgraph_status status = sg_graph_plain(ctx, model->graph, &graph);
    if (!status) status = simgraph_model_update(ctx, model, graph, &made);
    /* Two threads may each make one, so that neither waits for the other. */
    if (!status && !atomic_compare_exchange_strong(&follower->plain, &(simgraph_model *){0}, made))
        simgraph_model_free(made);
    *plain = follower->plain;
    return status;
}

static simgraph_status rows(simgraph_context *ctx, const simgraph_model *model,
                            const sg_row_request *request)
{
    const sg_follower *follower = model->follower;
    if (!follower->plain && !request->both_ways && !sg_request_is_large(model, request))
        return follower->direct->rows(ctx, model, request);
    simgraph_status status = find_plain(ctx, model, &model);
    return status ? status : model->methods->rows(ctx, model, request);
}

static simgraph_status prepare(simgraph_context *ctx, const simgraph_model *model)
{
    simgraph_status status = find_plain(ctx, model, &model);
    return status ? status : simgraph_model_prepare(ctx, model);
}

static void save(const sg_folder *folder, const simgraph_model *model)
{
    const simgraph_model *plain = model->follower->plain;
    plain->methods->save(folder, plain);
}

void sg_follower_finish(simgraph_model *model)
{
    sg_follower *follower = model->follower;
    if (!follower) return;
    follower->filled = true;
    follower->direct = model->methods;
    follower->methods = *model->methods;
    follower->methods.rows = rows;
    follower->methods.prepare = prepare;
    if (follower->methods.save) follower->methods.save = save;
    model->methods = &follower->methods;
}

void sg_follower_release(sg_follower *follower) /* NOLINT(misc-no-recursion): one level deep */
{
    simgraph_model_free(follower->plain);
    sg_recycler_leave(follower->recycler, follower->arrays, follower->filled);
}

void *sg_model_items(simgraph_context *ctx, simgraph_model *model, sg_contents contents,
                     sg_node_list *stale)
{
    const simgraph_graph *graph = model->graph;
    sg_follower *follower = model->follower;
    *stale = (sg_node_list){0};
    if (!follower) {
        void *items =
            sg_allocate(ctx, &model->arena, graph->adjacency.size, contents.item_size, false);
        if (items) stale->count = graph->adjacency.size;
        return items;
    }
    if (!model->arena.status)
        model->arena.status = sg_recycler_take(ctx, follower->recycler, graph->edited->version,
                                               graph->adjacency.size, contents, &follower->arrays);
    if (model->arena.status) return NULL;
    *stale = follower->arrays->stale;
    return follower->arrays->items;
}
