/* The best N pairs overall. Each worker keeps its own best N, and tells the measure through its
 * floor what is no longer worth finding. The lists are merged at the end into one batch. */
#include "query/cursor.h"
#include "query/matches.h"
#include "query/progress.h"

typedef struct best_pairs {
    sg_selection best;
    uint64_t count;
    const simgraph_cursor *cursor;
    sg_selection *selections;
    sg_floor *floors;
} best_pairs;

static void offer_row(void *data, uint32_t worker, uint64_t index, const sg_row *row)
{
    (void)index;
    best_pairs *self = data;
    sg_selection *selection = &self->selections[worker];
    sg_offer_row(self->cursor->model, &self->cursor->plan.ranking.filter, row,
                 (int64_t)row->source.id << 32, selection);
    if ((uint64_t)selection->threshold_key >= self->floors[worker].key && selection->threshold_key)
        self->floors[worker] =
            (sg_floor){.key = (uint64_t)selection->threshold_key,
                       .ties_end = (uint32_t)(selection->threshold_id >> 32) + 1};
}

static void merge(sg_selection *into, sg_selection *from)
{
    sg_selection_prune(from);
    for (uint64_t i = 0; i < from->count; i++)
        if (sg_selection_wants(into, from->scores[i], from->ids[i]))
            sg_selection_add(into, from->scores[i], from->ids[i]);
}

/* No more pairs than this can have evidence, so a huge N costs no more than the graph allows. */
static uint64_t most_pairs(simgraph_context *ctx, sg_arena *scratch, const simgraph_cursor *cursor)
{
    const simgraph_model *model = cursor->model;
    const sg_sparse *arcs = &model->graph->adjacency;
    uint64_t all = (uint64_t)cursor->plan.source_count * arcs->size;
    if (!model->measure->about.local || model->background) return all;
    uint32_t *arriving =
        model->graph->directed ? SG_NEW_ZEROED(ctx, scratch, uint32_t, arcs->size) : NULL;
    if (arriving) sg_sparse_count_columns(arcs, arriving);
    uint64_t paths = 0;
    for (uint32_t node = 0; node < arcs->size && paths < all; node++) {
        uint64_t degree =
            SG_MIN(sg_sparse_degree(arcs, node) + (arriving ? arriving[node] : 0), arcs->size);
        paths += degree * degree;
    }
    return SG_MIN(paths, all);
}

/* Offers every row. A local measure gets the sources in growing batches, each of which starts from
 * the highest floor so far, so that it can prepare for that floor. */
static simgraph_status offer_rows(simgraph_context *ctx, best_pairs *self, uint32_t workers)
{
    enum { FIRST_SHARE = 256, LEAST_BATCH = 256, GROWTH = 8 };
    const simgraph_model *model = self->cursor->model;
    const sg_row_request all = sg_plan_request(&self->cursor->plan, workers, offer_row, self);
    uint64_t size =
        model->measure->about.local ? SG_MAX(all.count / FIRST_SHARE, LEAST_BATCH) : all.count;
    simgraph_status status = SIMGRAPH_OK;
    for (uint64_t first = 0; first < all.count && !status; first += size, size *= GROWTH) {
        sg_row_request batch = all;
        batch.sources += first;
        batch.count = SG_MIN(size, all.count - first);
        status = sg_query_rows(ctx, model, &batch, first);
        sg_floor highest = self->floors[0];
        for (uint32_t worker = 1; worker < workers; worker++)
            if (self->floors[worker].key > highest.key) highest = self->floors[worker];
        for (uint32_t worker = 0; worker < workers; worker++)
            self->floors[worker] = highest;
    }
    return status;
}

static simgraph_status find_best(simgraph_context *ctx, sg_arena *kept, sg_arena *scratch,
                                 simgraph_cursor *cursor)
{
    best_pairs *self = cursor->state;
    sg_ranking *ranking = &cursor->plan.ranking;
    uint64_t offers = most_pairs(ctx, scratch, cursor);
    if (scratch->status) return scratch->status;
    double bytes = 24.0 * (double)sg_selection_capacity(self->count, offers);
    simgraph_status status =
        sg_memory_require(ctx, bytes, "keeping that many best pairs",
                          "ask for fewer, or stream them with " SG_SETTING("cutoff"));
    if (status) return status;
    uint32_t workers = SG_MIN(ctx->threads, cursor->plan.source_count);
    while (workers > 1 && 2 * workers * bytes > (double)sg_memory_available(ctx))
        workers--;

    self->selections = SG_NEW(ctx, scratch, sg_selection, workers);
    self->floors = SG_NEW_ZEROED(ctx, scratch, sg_floor, workers);
    for (uint32_t worker = 0; worker < workers && !scratch->status; worker++)
        sg_selection_init(ctx, worker ? scratch : kept, ranking->order, self->count, offers,
                          &self->selections[worker]);
    if (kept->status) return kept->status;
    if (scratch->status) return scratch->status;
    for (uint32_t worker = 0; worker < workers; worker++) {
        self->floors[worker].key = cursor->plan.cutoff_key;
        sg_selection_reset(&self->selections[worker], cursor->plan.cutoff_key);
    }
    ranking->floors = self->floors;
    status = offer_rows(ctx, self, workers);
    if (status) return status;

    self->best = self->selections[0];
    for (uint32_t worker = 1; worker < workers; worker++)
        merge(&self->best, &self->selections[worker]);
    sg_selection_sort(&self->best);
    cursor->size = self->best.count;
    cursor->last = true;
    sg_arena_adopt(&cursor->arena, kept);
    return SIMGRAPH_OK;
}

static simgraph_status refill(simgraph_context *ctx, simgraph_cursor *cursor, sg_columns columns,
                              uint64_t wanted)
{
    (void)columns;
    (void)wanted;
    sg_arena kept = {0};
    sg_arena scratch = {0};
    simgraph_status status = find_best(ctx, &kept, &scratch, cursor);
    sg_arena_free(&kept);
    sg_arena_free(&scratch);
    return status;
}

static void copy(const simgraph_cursor *cursor, uint64_t first, sg_columns columns, uint64_t begin,
                 uint64_t end)
{
    const sg_selection *best = &((const best_pairs *)cursor->state)->best;
    for (; begin < end; begin++, first++) {
        if (columns.sources) columns.sources[begin] = (simgraph_node)(best->ids[first] >> 32);
        if (columns.targets) columns.targets[begin] = (simgraph_node)best->ids[first];
        if (columns.scores) columns.scores[begin] = best->scores[first];
    }
}

simgraph_status simgraph_cursor_best(simgraph_context *ctx, const simgraph_model *model,
                                     const simgraph_query *query, uint64_t count,
                                     simgraph_cursor **cursor)
{
    static const sg_cursor_methods methods = {refill, copy};
    if (cursor) *cursor = NULL;
    if (!ctx || !model || !cursor) return sg_fail_null(ctx);
    if (count == 0) return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "the count must be at least 1");
    simgraph_status status =
        sg_cursor_new(ctx, model, query, SG_SCOPE_OVERALL, &methods, sizeof(best_pairs), cursor);
    if (status) return status;
    best_pairs *self = (*cursor)->state;
    self->cursor = *cursor;
    self->count = count;
    (*cursor)->plan.ranking.depth = (uint32_t)SG_MIN(count, model->graph->adjacency.size);
    return SIMGRAPH_OK;
}
