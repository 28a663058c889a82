/* A measure may take its sources in any order and in several passes, so only the query can tell how
 * far it has come. It counts the rows as they arrive. */
#include "query/progress.h"

#include "base/progress.h"

typedef struct counted_request {
    const sg_row_request *request;
    sg_item_count *counts;
} counted_request;

static const char *shortcut_of(const simgraph_model *model, bool for_rows)
{
    const sg_shortcut *shortcut = model->measure->shortcut;
    if (shortcut && !(shortcut->undirected_pairs_only && (for_rows || model->graph->directed)) &&
        !sg_argument_named(&model->arguments, shortcut->parameter)->given)
        return shortcut->advice;
    return for_rows && model->measure->row_cost == SG_COST_WHOLE_GRAPH &&
                   !model->measure->about.local
               ? "a local measure, such as ra or cosine, takes far less"
               : NULL;
}

static void count_row(void *data, uint32_t worker, uint64_t index, const sg_row *row)
{
    const counted_request *self = data;
    self->request->visit(self->request->data, worker, index, row);
    sg_count_item(&self->counts[worker]);
}

static simgraph_status count_rows(simgraph_context *ctx, const simgraph_model *model,
                                  const sg_row_request *request, uint64_t first)
{
    sg_arena scratch = {0};
    counted_request self = {request, SG_NEW_ZEROED(ctx, &scratch, sg_item_count, request->workers)};
    if (!self.counts) return scratch.status;
    sg_row_request counted = *request;
    counted.visit = count_row;
    counted.data = &self;
    sg_step step = {.stage = request->stage,
                    .start = (double)first / (double)request->total,
                    .span = (double)request->count / (double)request->total,
                    .counts = self.counts,
                    .workers = request->workers,
                    .items = request->count};
    sg_step_enter(ctx, &step);
    simgraph_status status = sg_checkpoint(ctx, step.stage, 0);
    if (!status) status = model->methods->rows(ctx, model, &counted);
    sg_step_end(ctx, &step);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_query_rows(simgraph_context *ctx, const simgraph_model *model,
                              const sg_row_request *request, uint64_t first)
{
    if (!ctx->progress.callback) return model->methods->rows(ctx, model, request);
    const char *outer = ctx->progress.shortcut;
    if (!ctx->progress.step) ctx->progress.shortcut = shortcut_of(model, true);
    simgraph_status status = request->total > 1 ? count_rows(ctx, model, request, first)
                                                : model->methods->rows(ctx, model, request);
    ctx->progress.shortcut = outer;
    return status;
}

simgraph_status sg_query_pairs(simgraph_context *ctx, const simgraph_model *model, uint64_t count,
                               const simgraph_node *sources, const simgraph_node *targets,
                               double *scores)
{
    const char *outer = ctx->progress.shortcut;
    if (ctx->progress.callback && !ctx->progress.step)
        ctx->progress.shortcut = shortcut_of(model, false);
    simgraph_status status = model->methods->pairs(ctx, model, count, sources, targets, scores);
    ctx->progress.shortcut = outer;
    return status;
}
