/* The best matches of one source, which is a node or a newcomer. */
#include "base/sort.h"
#include "model/weighting.h"
#include "query/matches.h"
#include "query/plan.h"
#include "query/progress.h"

#include <math.h>

typedef struct search {
    sg_selection selection;
    const simgraph_model *model;
    sg_plan plan;
    sg_floor floor;
    simgraph_node *targets;
    double *scores;
    uint32_t *count;
} search;

static void take_matches(void *data, uint32_t worker, uint64_t index, const sg_row *row)
{
    (void)index;
    search *self = data;
    *self->count = sg_rank_row(self->model, &self->plan.ranking, worker, row, &self->selection);
    sg_copy_matches(row, &self->selection, self->targets, self->scores);
}

static simgraph_status start_search(simgraph_context *ctx, sg_arena *arena,
                                    const simgraph_query *query, uint32_t k, search *self)
{
    *self->count = 0;
    if (k == 0) return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "k must be at least 1");
    sg_plan *plan = &self->plan;
    simgraph_status status = sg_plan_new(ctx, arena, self->model, query, SG_SCOPE_ONE_SOURCE, plan);
    if (status) return status;
    uint32_t node_count = self->model->graph->adjacency.size;
    plan->ranking.depth = SG_MIN(k, node_count + 1);
    plan->source_count = 1;
    self->floor.key = plan->cutoff_key;
    if (plan->cutoff_key) plan->ranking.floors = &self->floor;
    if (!self->model->ranks_rows)
        sg_selection_init(ctx, arena, plan->ranking.order, k, node_count, &self->selection);
    return arena->status;
}

/* Scores a list of targets as pairs, a few at a time, so that no thread starts. */
static simgraph_status rank_list(simgraph_context *ctx, sg_arena *arena, simgraph_node source,
                                 uint32_t count, const simgraph_node *list, search *self)
{
    enum { FEW = 64 };
    const simgraph_model *model = self->model;
    const sg_ranking *ranking = &self->plan.ranking;
    uint64_t *sorted = SG_NEW(ctx, arena, uint64_t, 2 * (uint64_t)count);
    simgraph_node *targets = SG_NEW(ctx, arena, simgraph_node, count);
    double *scores = SG_NEW(ctx, arena, double, count);
    sg_selection_init(ctx, arena, ranking->order, ranking->depth, count, &self->selection);
    if (arena->status) return arena->status;
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = list[i];
    sg_sort_numbers(count, sorted, sorted + count);
    sg_row row = {
        .source = sg_source_of(model->graph, source), .targets = targets, .scores = scores};
    for (uint32_t i = 0; i < count; i++)
        if (i == 0 || sorted[i] != sorted[i - 1]) targets[row.count++] = (simgraph_node)sorted[i];

    simgraph_node sources[FEW];
    for (size_t i = 0; i < FEW; i++)
        sources[i] = source;
    simgraph_status status = SIMGRAPH_OK;
    for (uint32_t first = 0; first < row.count && !status; first += FEW)
        status = model->methods->pairs(ctx, model, SG_MIN(row.count - first, FEW), sources,
                                       targets + first, scores + first);
    if (!status) take_matches(self, 0, 0, &row);
    return status;
}

static simgraph_status rank_source(simgraph_context *ctx, sg_arena *arena, simgraph_query query,
                                   simgraph_node source, uint32_t k, search *self)
{
    enum { NODES_PER_TARGET = 64 }; /* a shorter list is cheaper than even a bit for each node */
    const simgraph_model *model = self->model;
    const simgraph_graph *graph = model->graph;
    const simgraph_node *list = query.targets;
    uint64_t count = query.target_count;
    bool by_pairs =
        model->measure->cheap_pairs && list && count < graph->adjacency.size / NODES_PER_TARGET;
    if (by_pairs) {
        query.targets = NULL;
        query.target_count = 0;
    }
    simgraph_status status = start_search(ctx, arena, &query, k, self);
    if (!status) status = sg_graph_check_nodes(ctx, graph, "source", 1, &source);
    if (!status && by_pairs) status = sg_graph_check_nodes(ctx, graph, "target", count, list);
    if (status || !sg_graph_has_type(graph, source, self->plan.source_type)) return status;
    if (by_pairs) return rank_list(ctx, arena, source, (uint32_t)count, list, self);

    sg_row_request request = sg_plan_request(&self->plan, 1, take_matches, self);
    request.sources = &source;
    return sg_query_rows(ctx, model, &request, 0);
}

simgraph_status simgraph_top_k(simgraph_context *ctx, const simgraph_model *model,
                               const simgraph_query *query, simgraph_node source, uint32_t k,
                               simgraph_node *targets, double *scores, uint32_t *count)
{
    if (count) *count = 0;
    if (!ctx || !model || !targets || !scores || !count) return sg_fail_null(ctx);
    sg_arena scratch = {0};
    search self = {.model = model, .targets = targets, .scores = scores, .count = count};
    simgraph_query asked;
    simgraph_status status = sg_copy_options(ctx, query, &asked, sizeof asked);
    asked.size = sizeof asked;
    if (!status) status = rank_source(ctx, &scratch, asked, source, k, &self);
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status check_newcomer(simgraph_context *ctx, const simgraph_model *model,
                                      const simgraph_newcomer *newcomer)
{
    if (!model->methods->newcomer)
        return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                       "%s cannot score a newcomer; a local measure, rp3, pagerank or learned can",
                       model->measure->about.name);
    if (newcomer->count > SG_MAX_NODES || (newcomer->count && !newcomer->neighbors))
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "the newcomer's count does not fit its list");
    for (uint64_t i = 0; newcomer->weights && i < newcomer->count; i++)
        if (!isfinite(newcomer->weights[i]) || newcomer->weights[i] < 0)
            return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                           "the newcomer has the weight %g; weights are finite and not negative",
                           newcomer->weights[i]);
    return sg_graph_check_nodes(ctx, model->graph, "neighbour", newcomer->count,
                                newcomer->neighbors);
}

/* The newcomer's row, by the graph rules: zeros go, and repeats merge or add up. */
static simgraph_status newcomer_links(simgraph_context *ctx, sg_arena *arena,
                                      const simgraph_newcomer *newcomer, sg_vector *links)
{
    uint64_t *nodes = SG_NEW(ctx, arena, uint64_t, newcomer->count);
    uint32_t *positions = SG_NEW(ctx, arena, uint32_t, newcomer->count);
    uint32_t *indices = SG_NEW(ctx, arena, uint32_t, newcomer->count);
    double *values = SG_NEW_ZEROED(ctx, arena, double, newcomer->count);
    if (arena->status) return arena->status;
    for (uint32_t i = 0; i < newcomer->count; i++) {
        nodes[i] = newcomer->neighbors[i];
        positions[i] = i;
    }
    simgraph_status status = sg_sort_by_key(ctx, newcomer->count, nodes, positions);
    uint32_t count = 0;
    for (uint32_t i = 0; !status && i < newcomer->count; i++) {
        double weight = newcomer->weights ? newcomer->weights[positions[i]] : 1;
        if (weight == 0) continue;
        if (count == 0 || indices[count - 1] != nodes[i]) indices[count++] = (uint32_t)nodes[i];
        values[count - 1] += weight;
    }
    *links = (sg_vector){count, indices, newcomer->weights ? values : NULL};
    double total = sg_vector_sum(*links);
    if (status || count == 0 || (isfinite(total) && isfinite(1 / total))) return status;
    return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT, "the newcomer's weights add up to %g; rescale them",
                   total);
}

simgraph_status simgraph_top_k_newcomer(simgraph_context *ctx, const simgraph_model *model,
                                        const simgraph_query *query,
                                        const simgraph_newcomer *newcomer, uint32_t k,
                                        simgraph_node *targets, double *scores, uint32_t *count)
{
    if (!ctx || !model || !newcomer || !targets || !scores || !count) return sg_fail_null(ctx);
    sg_arena scratch = {0};
    search self = {.model = model, .targets = targets, .scores = scores, .count = count};
    simgraph_newcomer described;
    sg_vector links;
    simgraph_status status = start_search(ctx, &scratch, query, k, &self);
    if (!status) status = sg_copy_options(ctx, newcomer, &described, sizeof described);
    if (!status) status = check_newcomer(ctx, model, &described);
    if (!status) status = newcomer_links(ctx, &scratch, &described, &links);
    if (!status) status = sg_weighting_apply(ctx, &scratch, model, self.plan.source_type, &links);
    if (!status) {
        sg_row_request request = sg_plan_request(&self.plan, 1, take_matches, &self);
        status = model->methods->newcomer(ctx, model, links, self.plan.source_type, &request);
    }
    sg_arena_free(&scratch);
    return status;
}

simgraph_status simgraph_rank_keys(simgraph_context *ctx, const simgraph_model *model,
                                   uint64_t count, const double *scores, int64_t *keys)
{
    if (!ctx || !model || (count && (!scores || !keys))) return sg_fail_null(ctx);
    for (uint64_t i = 0; i < count; i++)
        keys[i] = (int64_t)sg_rank_key(model->order, scores[i]);
    return SIMGRAPH_OK;
}
