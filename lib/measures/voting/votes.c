/* A row of either product is a sum of rows: each entry of the first factor's row, a voter, adds its
 * own row of the second. On an undirected graph, the scores in the other direction are Aᵀ Sᵀ and
 * Sᵀ Aᵀ, which have the same form.
 *
 * A top-k query keeps no list of the targets that got votes. It adds the rows, then reads their
 * indices again while they are in the cache, and takes only the sums that could be among the best.
 */
#include "measures/voting/votes.h"

#include "base/parallel.h"
#include "query/table.h"

#include <math.h>
#include <simgraph/rank.h>
#include <simgraph/saved.h>

typedef struct job {
    const simgraph_model *model;
    const sg_row_request *request;
    const sg_ranking *ranking; /* the request's, if only the best targets need be listed */
    sg_found_peers found;
    const sg_vector *newcomer; /* its links, or NULL */
    sg_vector newcomer_voters;
    sg_sparse reverse[2]; /* the two factors of the scores in the other direction */
} job;

/* A node's row in the first factor, or in the second. */
static inline sg_vector row_of(const job *self, bool second, simgraph_node node)
{
    const sg_votes *votes = self->model->state;
    return votes->target_side == second ? sg_peers_of(&votes->peers, &self->found, node)
                                        : sg_sparse_row(&votes->links, node);
}

static void add_votes(sg_workspace *space, bool positive, double weight, sg_vector row)
{
    if (positive)
        sg_accumulate(&space->accumulator, SG_TERM_PRODUCT, 1, weight, row, true);
    else
        sg_accumulate(&space->accumulator, SG_TERM_SIGNED, 1, weight, row, true);
}

static void list_all(const job *self, sg_workspace *space, simgraph_node source, sg_vector voters)
{
    const bool positive = ((const sg_votes *)self->model->state)->walks;
    for (uint32_t i = 0; i < voters.count; i++)
        add_votes(space, positive, sg_vector_value(voters, i),
                  row_of(self, true, voters.indices[i]));
    voters = self->request->both_ways ? sg_sparse_row(&self->reverse[0], source) : (sg_vector){0};
    for (uint32_t i = 0; i < voters.count; i++)
        add_votes(space, positive, sg_vector_value(voters, i),
                  sg_sparse_row(&self->reverse[1], voters.indices[i]));
    sg_accumulator_take(&space->accumulator, &space->frontier);
}

static inline sg_vector part_of(sg_vector row, uint32_t first, uint32_t count)
{
    return (sg_vector){count, row.indices + first, row.values ? row.values + first : NULL};
}

/* Adds a row without listing its targets. Meanwhile it fetches the next, line by line. */
SG_INLINE void add_unlisted(sg_accumulator *sums, sg_term_kind kind, double weight, sg_vector row,
                            sg_vector next)
{
    enum { STRIDE = 16 };
    uint32_t first = 0;
    for (; first + STRIDE <= row.count; first += STRIDE) {
        if (first < next.count) __builtin_prefetch(next.indices + first);
        if (first + STRIDE <= next.count && next.values) {
            __builtin_prefetch(next.values + first);
            __builtin_prefetch(next.values + first + STRIDE / 2);
        }
        sg_accumulate(sums, kind, 1, weight, part_of(row, first, STRIDE), false);
    }
    if (first < next.count) __builtin_prefetch(next.indices + first);
    if (first < next.count && next.values) __builtin_prefetch(next.values + first);
    sg_accumulate(sums, kind, 1, weight, part_of(row, first, row.count - first), false);
}

/* No score up to this one can enter the selection. */
static double too_low(const sg_selection *selection)
{
    uint64_t key = (uint64_t)selection->threshold_key;
    return key ? sg_rank_score(selection->order, key - 1) : -INFINITY;
}

/* Offers one sum, and returns the new too_low. Inlined, its test for 0 could come first in the
 * caller's loop, where no processor could predict it. */
__attribute__((noinline)) static double offer_sum(const sg_filter *filter, const sg_source *source,
                                                  simgraph_node target, double sum,
                                                  sg_selection *selection)
{
    if (sum != 0 && sg_selection_wants(selection, sum, target) &&
        sg_filter_admits(filter, source, target))
        sg_selection_add(selection, sum, target);
    return too_low(selection);
}

/* Offers the sums of a row's targets, and leaves them blank, so that each is offered once. */
static void offer_sums(const sg_filter *filter, const sg_source *source, sg_vector row,
                       double *sums, sg_selection *selection)
{
    double low = too_low(selection);
#pragma GCC unroll 4
    for (size_t i = 0; i < row.count; i++) {
        const simgraph_node target = row.indices[i];
        const double sum = sums[target];
        sums[target] = 0;
        if (sum > low) low = offer_sum(filter, source, target, sum, selection);
    }
}

static void list_best(const job *self, sg_workspace *space, sg_source source, sg_vector voters)
{
    const sg_votes *votes = self->model->state;
    sg_accumulator *sums = &space->accumulator;
    sg_vector next = voters.count ? row_of(self, true, voters.indices[0]) : (sg_vector){0};
    for (uint32_t i = 0; i < voters.count; i++) {
        const sg_vector row = next;
        if (i + 1 < voters.count) next = row_of(self, true, voters.indices[i + 1]);
        if (votes->walks)
            add_unlisted(sums, SG_TERM_PRODUCT, sg_vector_value(voters, i), row, next);
        else
            add_unlisted(sums, SG_TERM_PLAIN, sg_vector_value(voters, i), row, next);
    }

    sg_filter filter = self->ranking->filter;
    for (uint32_t i = 0; filter.exclude_links && i < source.links.count; i++)
        sums->sums[source.links.indices[i]] = 0;
    filter.exclude_links = false;
    sg_selection *selection = &space->selection;
    sg_selection_reset(selection, sg_ranking_floor(self->ranking, space->worker, source.id));
    /* A row of peers starts with its best, so the rows' heads give a high threshold at once. */
    const uint64_t head = 3 * selection->depth / (voters.count + 1) + 2;
    for (uint32_t i = 0; votes->target_side && i < voters.count; i++) {
        sg_vector row = row_of(self, true, voters.indices[i]);
        row.count = (uint32_t)SG_MIN(row.count, head);
        offer_sums(&filter, &source, row, sums->sums, selection);
    }
    if (selection->count >= selection->depth) sg_selection_prune(selection);
    for (uint32_t i = 0; i < voters.count; i++)
        offer_sums(&filter, &source, row_of(self, true, voters.indices[i]), sums->sums, selection);
    sg_selection_sort(selection);
    sg_frontier *best = &space->frontier;
    best->count = (uint32_t)selection->count;
    for (uint32_t i = 0; i < best->count; i++)
        best->nodes[i] = (simgraph_node)selection->ids[i];
}

static void count_rows(void *data, sg_workspace *space, uint64_t begin, uint64_t end)
{
    const job *self = data;
    const sg_row_request *request = self->request;
    for (uint64_t index = begin; index < end; index++) {
        sg_source source = self->newcomer
                               ? (sg_source){SIMGRAPH_NO_NODE, *self->newcomer}
                               : sg_source_of(self->model->graph, request->sources[index]);
        sg_vector voters = self->newcomer ? self->newcomer_voters : row_of(self, false, source.id);
        if (self->ranking) {
            list_best(self, space, source, voters);
            request->visit(request->data, space->worker, index,
                           &(sg_row){source, space->frontier.count, space->frontier.nodes,
                                     space->selection.scores, true, true});
        } else {
            list_all(self, space, source.id, voters);
            sg_visit_frontier(request, space, index, source);
        }
    }
}

/* Without a list, a sum of 0 cannot be told from no votes, which matters to signed scores. */
static const sg_ranking *top_k_ranking(const simgraph_model *model, const sg_row_request *request)
{
    const sg_ranking *ranking = request->ranking;
    bool suits = ranking && ranking->depth != SG_ANY_DEPTH && !ranking->order.ascending &&
                 !request->both_ways && !model->signed_scores;
    return suits ? ranking : NULL;
}

/* Finds the peers that the rows of some sources need. */
static simgraph_status find_peers(simgraph_context *ctx, sg_arena *scratch, uint64_t count,
                                  const simgraph_node *sources, job *self)
{
    sg_votes *votes = self->model->state;
    return sg_peers_find(ctx, scratch, self->model, &votes->peers, count, sources,
                         votes->target_side ? &votes->links : NULL, &self->found);
}

static simgraph_status rows(simgraph_context *ctx, const simgraph_model *model,
                            const sg_row_request *request)
{
    enum { GRAIN = 16 };
    sg_votes *votes = model->state;
    sg_arena scratch = {0};
    job self = {model, request, .ranking = top_k_ranking(model, request)};
    simgraph_status status =
        request->both_ways ? sg_peers_transpose(ctx, model, &votes->peers) : SIMGRAPH_OK;
    if (!status && request->both_ways) {
        self.reverse[!votes->target_side] = *atomic_load(&votes->peers.transpose);
        self.reverse[votes->target_side] = votes->reverse_links;
    }
    if (!status) status = find_peers(ctx, &scratch, request->count, request->sources, &self);

    double degree = (double)sg_sparse_entries(&votes->links) / SG_MAX(votes->links.size, 1);
    uint32_t workers = sg_workers(ctx, (double)request->count * votes->peers.k * degree);
    sg_product_loop loop = {request->count,
                            GRAIN,
                            SG_MIN(request->workers, workers),
                            request->stage,
                            count_rows,
                            &self,
                            .frontier = true,
                            .ranking = self.ranking};
    if (!status) status = sg_product_for(ctx, model, &loop);
    sg_peers_done(model, &votes->peers, &self.found);
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status find_newcomer_voters(simgraph_context *ctx, sg_arena *scratch, int type,
                                            job *self)
{
    sg_votes *votes = self->model->state;
    sg_peers *peers = &votes->peers;
    sg_vector links = *self->newcomer;
    simgraph_node *nodes = SG_NEW(ctx, scratch, simgraph_node, peers->k);
    double *values = SG_NEW(ctx, scratch, double, SG_MAX(peers->k, links.count));
    if (scratch->status) return scratch->status;
    if (votes->target_side) {
        double sum = sg_vector_sum(links);
        for (uint32_t i = 0; votes->walks && i < links.count; i++)
            values[i] = pow(sg_vector_value(links, i) / sum, votes->power);
        self->newcomer_voters =
            (sg_vector){links.count, links.indices, votes->walks ? values : links.values};
        return sg_peers_find(ctx, scratch, self->model, peers, links.count, links.indices, NULL,
                             &self->found);
    }
    const char *type_name = sg_query_type(peers->base->graph, type);
    simgraph_query query = {
        .size = sizeof query, .source_type = type_name, .target_type = type_name};
    simgraph_newcomer described = {sizeof described, links.indices, links.count, links.values};
    self->newcomer_voters = (sg_vector){.indices = nodes, .values = values};
    return simgraph_top_k_newcomer(ctx, peers->base, &query, &described, peers->k, nodes, values,
                                   &self->newcomer_voters.count);
}

static simgraph_status newcomer(simgraph_context *ctx, const simgraph_model *model, sg_vector links,
                                int type, const sg_row_request *request)
{
    sg_arena scratch = {0};
    job self = {model, request, .newcomer = &links};
    simgraph_status status = find_newcomer_voters(ctx, &scratch, type, &self);
    if (!status)
        status = sg_product_for(ctx, model,
                                &(sg_product_loop){1, .body = count_rows, &self, .frontier = true});
    sg_peers_done(model, &((sg_votes *)model->state)->peers, &self.found);
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status list_shares(simgraph_context *ctx, const job *self, simgraph_node source,
                                   simgraph_node target, sg_arena *arena, sg_share **shares,
                                   uint32_t *count)
{
    sg_vector voters = row_of(self, false, source);
    *shares = SG_NEW(ctx, arena, sg_share, voters.count);
    if (!*shares) return arena->status;
    *count = 0;
    for (uint32_t i = 0; i < voters.count; i++) {
        sg_vector row = row_of(self, true, voters.indices[i]);
        for (uint32_t j = 0; j < row.count; j++) {
            if (row.indices[j] != target) continue;
            double share = sg_vector_value(voters, i) * sg_vector_value(row, j);
            if (share != 0) (*shares)[(*count)++] = (sg_share){voters.indices[i], share};
        }
    }
    return SIMGRAPH_OK;
}

static simgraph_status explain(simgraph_context *ctx, const simgraph_model *model,
                               simgraph_node source, simgraph_node target, sg_arena *arena,
                               sg_share **shares, uint32_t *count)
{
    job self = {.model = model};
    simgraph_status status = find_peers(ctx, arena, 1, &source, &self);
    if (!status) status = list_shares(ctx, &self, source, target, arena, shares, count);
    sg_peers_done(model, &((sg_votes *)model->state)->peers, &self.found);
    return status;
}

static simgraph_status find_all_peers(simgraph_context *ctx, const simgraph_model *model)
{
    sg_peers *peers = &((sg_votes *)model->state)->peers;
    simgraph_status status = simgraph_model_prepare(ctx, peers->base);
    return status ? status : sg_peers_complete(ctx, model, peers);
}

/* The base is saved too, for newcomers, if it is a measure of the catalogue. */
static void save(const sg_folder *folder, const simgraph_model *model)
{
    const sg_votes *votes = model->state;
    sg_save_sparse(folder, "peers", atomic_load(&votes->peers.table));
    sg_folder base = sg_subfolder(folder, "by");
    if (!votes->walks) sg_model_save(&base, votes->peers.base);
}

/* A walk's sums count on its votes being positive: one that came back to 0 would be listed twice.
 */
static simgraph_status check_votes(const sg_folder *folder, simgraph_model *model)
{
    const sg_votes *votes = model->state;
    const sg_sparse *table = atomic_load(&votes->peers.table);
    bool sound = true;
    for (uint64_t entry = 0; votes->walks && entry < sg_sparse_entries(table); entry++)
        sound &= table->values[entry] >= 0;
    return sg_require_sound(folder, "peers/values", sound);
}

static void release(simgraph_model *model)
{
    sg_peers_release(&((sg_votes *)model->state)->peers);
    sg_pool_release(model);
}

simgraph_status sg_votes_new(simgraph_context *ctx, simgraph_model *model, sg_votes **votes)
{
    static const sg_model_methods methods = {.rows = rows,
                                             .newcomer = newcomer,
                                             .explain = explain,
                                             .prepare = find_all_peers,
                                             .save = save,
                                             .load = check_votes,
                                             .release = release};
    model->state = *votes = SG_NEW_ZEROED(ctx, &model->arena, sg_votes, 1);
    if (*votes) model->methods = &methods;
    return model->arena.status;
}
