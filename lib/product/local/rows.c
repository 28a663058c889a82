/* Shares a request's sources among workers, and gives each the form of row that is asked for. */
#include "base/parallel.h"
#include "product/local/dense.h"
#include "product/local/prefix.h"

typedef enum row_form {
    RANKED, /* just the best targets */
    SPARSE, /* the admitted targets that have an overlap */
    FULL    /* every node */
} row_form;

typedef struct newcomer {
    sg_vector links;
    sg_vector row; /* those of them that count */
    double cancellation_limit;
} newcomer;

typedef struct job {
    const simgraph_model *model;
    const sg_row_request *request;
    const newcomer *newcomer; /* in the place of the request's sources, or NULL */
    row_form form;
    const sg_local_index *index;
    sg_prefix_index *prefixes;
    sg_background background; /* with only the admitted targets, if that pays */
} job;

/* A workspace's extra memory holds an sg_local_search, its sg_dense_space, and from here its
 * posting lists. */
static uint64_t lists_offset(const sg_local *local)
{
    return sizeof(sg_local_search) + sg_dense_bytes(local->targets.rows.size);
}

/* `last` is the source that the selection was last used for, or SIMGRAPH_NO_NODE. */
static sg_row ranked_row(const job *self, uint32_t worker, sg_local_search *row, simgraph_node last)
{
    enum { STRIDE = 16 };
    sg_selection *selection = row->selection;
    const sg_ranking *ranking = self->request->ranking;
    if (ranking->floors || !sg_local_rank_as_twin(row, last)) {
        sg_selection_reset(selection, sg_ranking_floor(ranking, worker, row->source.id));
        if (!sg_local_top_partners(row)) {
            sg_local_find_postings(row);
            sg_local_top_k(row, self->model->background ? &self->background : NULL);
        }
    }
    simgraph_node *targets = row->overlaps.nodes;
    /* Both arrays are padded, and whole strides leave no branch on the count to mispredict. */
    for (uint64_t first = 0; first < selection->count; first += STRIDE)
        for (uint64_t i = 0; i < STRIDE; i++)
            targets[first + i] = (simgraph_node)selection->ids[first + i];
    return (sg_row){row->source, (uint32_t)selection->count, targets, selection->scores, true,
                    true};
}

static sg_row sparse_row(sg_local_search *row, double *scores)
{
    sg_local_accumulate(row, true);
    const sg_accumulator own = row->overlaps;
    const bool restricted = row->restricted;
    uint32_t count = 0;
    for (size_t i = 0; i < own.count; i++) {
        simgraph_node target = own.nodes[count] = own.nodes[i];
        scores[count] = own.sums[target];
        own.sums[target] = 0;
        count += !restricted || sg_filter_has_target(row->filter, target);
    }
    row->overlaps.count = 0;
    sg_local_set_excluded(row, 0);
    for (uint32_t first = 0; first < count; first += SG_PREFILTER_SIZE)
        sg_local_score(row, SG_MIN(count - first, SG_PREFILTER_SIZE), own.nodes + first,
                       scores + first);
    return (sg_row){row->source, count, own.nodes, scores, true, false};
}

/* Walks the paths again to count each target's common neighbours, and adjusts its score by that. */
static void adjust_row(const simgraph_model *model, sg_local_search *row, sg_frontier *x,
                       sg_row *made)
{
    const sg_local *local = row->local;
    made->targets = memcpy(x->nodes, row->overlaps.nodes, made->count * sizeof *x->nodes);
    row->local = local->counts;
    row->links.values = NULL;
    if (row->source.id != SIMGRAPH_NO_NODE)
        row->links = sg_sparse_row(&local->counts->sources.rows, row->source.id);
    sg_local_find_postings(row);
    sg_local_accumulate(row, true);
    for (uint32_t i = 0; i < made->count; i++)
        x->values[i] = local->adjust(model, x->values[i], row->overlaps.sums[x->nodes[i]]);
    sg_local_clear(row);
    row->local = local;
}

static sg_row full_row(sg_local_search *row, double *scores)
{
    const sg_local *local = row->local;
    uint32_t count = local->targets.rows.size;
    sg_local_accumulate(row, false);
    memcpy(scores, row->overlaps.sums, count * sizeof *scores);
    memset(row->overlaps.sums, 0, count * sizeof *scores);
    local->formula->score_block(&(sg_pair_block){row->pair, count, local->targets.sizes,
                                                 local->targets.sums, scores,
                                                 row->selection->instructions, false});
    for (simgraph_node target = 0; row->pair.cancellation_limit != 0 && target < count; target++)
        if (isnan(scores[target]))
            scores[target] = sg_recompute_score(local, row->pair.u, row->links, target);
    return (sg_row){row->source, count, NULL, scores, false, false};
}

static sg_local_search *start_rows(const job *self, sg_workspace *space)
{
    const sg_ranking *ranking = self->request->ranking;
    sg_local_search *row = space->extra;
    row->local = self->model->state;
    row->filter = ranking && self->form != FULL ? &ranking->filter : NULL;
    row->index = self->index;
    row->prefixes = self->prefixes;
    row->overlaps = space->accumulator;
    row->dense = sg_dense_space_in(row + 1, row->local->targets.rows.size);
    row->selection = &space->selection;
    row->lists = (void *)((char *)row + lists_offset(row->local));
    row->restricted = row->filter && sg_filter_restricts(row->filter);
    row->best_first = ranking && ranking->order.ascending == self->model->order.ascending;
    row->both_ways = self->request->both_ways;
    row->bounded = sg_is_bounded(self->model, self->request);
    row->pair = row->local->constants;
    if (self->newcomer) row->pair.cancellation_limit = self->newcomer->cancellation_limit;
    return row;
}

/* Fetches a source's columns into the cache in two stages: where they start, then their starts.
 * It must be inlined, or the compiler drops it as having no effect. */
SG_INLINE void prefetch_source(const sg_local *local, simgraph_node source, bool second_stage)
{
    enum { MOST = 16 };
    sg_vector row = sg_sparse_row(&local->sources.rows, source);
    for (uint32_t i = 0; i < SG_MIN(row.count, MOST); i++) {
        const uint64_t *offset = sg_sparse_bounds(&local->columns, row.indices[i]);
        __builtin_prefetch(second_stage ? (const void *)&local->columns.indices[*offset] : offset);
        if (!second_stage && local->factors) __builtin_prefetch(&local->factors[row.indices[i]]);
    }
}

static void visit_sources(void *data, sg_workspace *space, uint64_t begin, uint64_t end)
{
    const job *self = data;
    const sg_row_request *request = self->request;
    sg_local_search *row = start_rows(self, space);
    const sg_local *local = row->local;
    const bool joined = self->prefixes && self->prefixes->partners.offsets;
    for (uint64_t i = begin; i < end; i++) {
        if (local->columns.size > SG_CACHED_NODES && !joined && i + 2 < end) {
            prefetch_source(local, request->sources[i + 2], false);
            prefetch_source(local, request->sources[i + 1], true);
        }
        if (self->newcomer) {
            row->source = (sg_source){SIMGRAPH_NO_NODE, self->newcomer->links};
            row->links = self->newcomer->row;
            row->pair.u.size =
                local->formula->size ? local->formula->size(row->links, row->pair.n) : 0;
            row->pair.u.sum = sg_vector_sum(row->links);
        } else {
            row->source = sg_source_of(self->model->graph, request->sources[i]);
            row->links = sg_sparse_row(&local->sources.rows, row->source.id);
            row->pair.u = sg_profile_of(&local->sources, row->source.id);
        }
        if (self->form != RANKED) sg_local_find_postings(row);
        sg_row made = self->form == RANKED
                          ? ranked_row(self, space->worker, row,
                                       i > begin ? request->sources[i - 1] : SIMGRAPH_NO_NODE)
                      : self->form == SPARSE ? sparse_row(row, space->frontier.values)
                                             : full_row(row, space->frontier.values);
        if (local->counts) adjust_row(self->model, row, &space->frontier, &made);
        request->visit(request->data, space->worker, i, &made);
    }
}

static row_form form_for(const simgraph_model *model, const sg_ranking *ranking)
{
    if (!model->ranks_rows || (ranking && ranking->without_background)) return SPARSE;
    if (ranking && (ranking->depth != SG_ANY_DEPTH || ranking->floors)) return RANKED;
    return model->background ? FULL : SPARSE;
}

/* Keeps the classes' members that are among a filter's targets, and no empty class. */
static simgraph_status restrict_classes(simgraph_context *ctx, sg_arena *arena,
                                        const sg_filter *filter, sg_background *classes)
{
    const sg_background all = *classes;
    simgraph_node *members = SG_NEW(ctx, arena, simgraph_node, all.class_offsets[all.class_count]);
    uint32_t *offsets = SG_NEW(ctx, arena, uint32_t, (uint64_t)all.class_count + 1);
    if (arena->status) return arena->status;
    uint32_t count = 0;
    uint32_t kept = 0;
    for (uint32_t group = 0; group < all.class_count; group++) {
        offsets[count] = kept;
        for (uint32_t i = all.class_offsets[group]; i < all.class_offsets[group + 1]; i++)
            if (sg_filter_has_target(filter, all.members[i])) members[kept++] = all.members[i];
        count += kept > offsets[count];
    }
    offsets[count] = kept;
    *classes = (sg_background){count, NULL, offsets, members, all.score};
    return SIMGRAPH_OK;
}

/* A cutoff without a depth, which the prefixes serve well, needs no other index. */
static simgraph_status prepare_indexes(simgraph_context *ctx, job *self)
{
    enum { AMPLE_SAVING = 32 };
    simgraph_status status =
        sg_prefix_index_borrow(ctx, self->model, self->request, &self->prefixes);
    if (status || (self->prefixes && self->prefixes->saving >= AMPLE_SAVING &&
                   self->request->ranking->depth == SG_ANY_DEPTH))
        return status;
    status = sg_local_index_prepare(ctx, self->model);
    if (status) sg_prefix_index_return(self->model, self->prefixes);
    return status;
}

static simgraph_status run(simgraph_context *ctx, sg_arena *scratch, const simgraph_model *model,
                           const sg_row_request *request, const newcomer *new_source)
{
    sg_local *local = model->state;
    const sg_ranking *ranking = request->ranking;
    uint64_t node_count = local->targets.rows.size;
    job self = {model, request, new_source, form_for(model, ranking),
                .background = local->background};
    simgraph_status status = SIMGRAPH_OK;
    if (self.form == RANKED && model->background && request->count > 1 &&
        sg_filter_restricts(&ranking->filter))
        status = restrict_classes(ctx, scratch, &ranking->filter, &self.background);
    if (!status && self.form == RANKED && sg_request_is_large(model, request))
        status = prepare_indexes(ctx, &self);
    if (status) return status;
    self.index = atomic_load(&local->index);

    uint64_t count = new_source ? 1 : request->count;
    uint32_t lists = SG_MAX(local->longest_row, new_source ? new_source->row.count : 0);
    double degree = (double)sg_sparse_entries(&local->targets.rows) / (double)(node_count + 1);
    double steps = 200 + 2 * degree * degree + (ranking ? 0 : (double)node_count);
    uint32_t workers = SG_MIN(request->workers, sg_workers(ctx, steps * (double)count));
    if (local->formula->one_thread) workers = 1;
    sg_product_loop loop = {count,
                            SG_MIN(count / (128 * (uint64_t)workers), 128),
                            workers,
                            request->stage,
                            visit_sources,
                            &self,
                            .frontier = self.form != RANKED,
                            .ranking = self.form == RANKED ? ranking : NULL,
                            .extra_bytes =
                                lists_offset(local) +
                                lists * (sizeof(sg_postings) + SG_PREFIX_BYTES_PER_LINK)};
    status = sg_product_for(ctx, model, &loop);
    sg_prefix_index_return(model, self.prefixes);
    return status;
}

simgraph_status sg_local_rows(simgraph_context *ctx, const simgraph_model *model,
                              const sg_row_request *request)
{
    sg_arena scratch = {0};
    simgraph_status status = run(ctx, &scratch, model, request, NULL);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_local_newcomer(simgraph_context *ctx, const simgraph_model *model,
                                  sg_vector links, int type, const sg_row_request *request)
{
    (void)type;
    const sg_local *local = model->state;
    if (local->no_newcomers)
        return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED, "%s", local->no_newcomers);
    sg_arena scratch = {0};
    uint32_t *indices = SG_NEW(ctx, &scratch, uint32_t, links.count);
    double *values = SG_NEW(ctx, &scratch, double, links.count);
    simgraph_status status = scratch.status;
    sg_vector row = {0, indices, links.values && local->uses_weights ? values : NULL};
    for (uint32_t i = 0; i < links.count && !status; i++) {
        indices[row.count] = links.indices[i];
        values[row.count] = sg_vector_value(links, i);
        row.count += sg_graph_has_type(model->graph, links.indices[i], local->via);
    }
    newcomer self = {links, row, local->constants.cancellation_limit};
    if (!status) status = sg_local_check_weights(ctx, local, row, &self.cancellation_limit);
    if (!status) status = run(ctx, &scratch, model, request, &self);
    sg_arena_free(&scratch);
    return status;
}
