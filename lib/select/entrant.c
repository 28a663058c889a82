#include "select/entrant.h"

#include "base/sort.h"
#include "model/kinds.h"
#include "query/matches.h"
#include "query/plan.h"

#include <math.h>

sg_spec sg_trial_spec(const sg_spec *spec)
{
    sg_spec trial = *spec;
    sg_argument *effort = sg_argument_named(&trial, "effort");
    if (effort) *effort = (sg_argument){.given = true, .number = 0.25, .choice = SG_NO_CHOICE};
    return trial;
}

typedef struct ranking_job {
    const sg_validation *validation;
    sg_entrant *entrant;
    sg_plan plan;
    sg_selection *selections;
} ranking_job;

static void record_row(void *data, uint32_t worker, uint64_t index, const sg_row *row)
{
    const ranking_job *self = data;
    sg_entrant *entrant = self->entrant;
    sg_selection *best = &self->selections[worker];
    uint32_t count = sg_rank_row(entrant->model, &self->plan.ranking, worker, row, best);
    size_t first = (entrant->ranked + index) * self->validation->depth;
    for (uint32_t place = 0; place < self->validation->depth; place++) {
        entrant->outcomes[first + place] = SG_MISS;
        if (entrant->keys) entrant->keys[first + place] = 0;
        if (place >= count) continue;
        simgraph_node target = row->ranked ? row->targets[place] : (simgraph_node)best->ids[place];
        double score = row->ranked ? row->scores[place] : best->scores[place];
        entrant->outcomes[first + place] =
            (uint8_t)sg_validation_outcome(self->validation, row->source.id, target);
        if (entrant->keys) entrant->keys[first + place] = sg_rank_key(entrant->model->order, score);
    }
}

static simgraph_status rank_sources(simgraph_context *ctx, sg_arena *scratch,
                                    const sg_validation *validation, uint32_t count,
                                    sg_entrant *entrant)
{
    const simgraph_model *model = entrant->model;
    simgraph_query query = sg_split_query(validation->split);
    query.sources = validation->sources + entrant->ranked;
    query.source_count = count - entrant->ranked;
    ranking_job job = {validation, entrant,
                       .selections = SG_NEW(ctx, scratch, sg_selection, ctx->threads)};
    simgraph_status status = scratch->status;
    if (!status) status = sg_plan_new(ctx, scratch, model, &query, SG_SCOPE_PER_SOURCE, &job.plan);
    if (status) return status;
    uint32_t nodes = model->graph->adjacency.size;
    job.plan.ranking.depth = SG_MIN(validation->depth, nodes);
    job.plan.both_ways = validation->goal.pairs && validation->split->domain.unordered &&
                         sg_measure_sums_both_ways(model->measure);
    for (uint32_t worker = 0; worker < ctx->threads; worker++)
        sg_selection_init(ctx, scratch, model->order, validation->depth, nodes,
                          &job.selections[worker]);
    if (scratch->status) return scratch->status;
    sg_row_request request = sg_plan_request(&job.plan, ctx->threads, record_row, &job);
    return model->methods->rows(ctx, model, &request);
}

static simgraph_status make_model(simgraph_context *ctx, const sg_validation *validation,
                                  const simgraph_model *donor, sg_entrant *entrant)
{
    sg_spec spec = sg_trial_spec(entrant->spec);
    simgraph_status status = sg_model_new(ctx, validation->fold.training, &spec, &entrant->model);
    if (status) return status;
    entrant->keeps_kinds_apart = sg_model_keeps_kinds_apart(entrant->model);
    const sg_model_methods *methods = entrant->model->methods;
    if (donor && methods->borrow) methods->borrow(entrant->model, donor);
    /* The caller does not know the winner beforehand, so it must answer every query. */
    return methods->newcomer && methods->explain ? SIMGRAPH_OK : SIMGRAPH_ERROR_UNSUPPORTED;
}

simgraph_status sg_entrant_extend(simgraph_context *ctx, sg_arena *arena,
                                  const sg_validation *validation, const simgraph_model *donor,
                                  uint32_t count, sg_entrant *entrant)
{
    if (entrant->unsuitable || count <= entrant->ranked) return SIMGRAPH_OK;
    uint64_t ranks = (uint64_t)count * validation->depth;
    entrant->outcomes = sg_resize(ctx, arena, entrant->outcomes, ranks, 1);
    if (validation->goal.pairs)
        entrant->keys = sg_resize(ctx, arena, entrant->keys, ranks, sizeof *entrant->keys);
    simgraph_status status = arena->status;
    if (!status && !entrant->model) status = make_model(ctx, validation, donor, entrant);
    sg_arena scratch = {0};
    if (!status) status = rank_sources(ctx, &scratch, validation, count, entrant);
    sg_arena_free(&scratch);
    if (!status) entrant->ranked = count;
    entrant->unsuitable = sg_is_unsuitable(status);
    return entrant->unsuitable ? SIMGRAPH_OK : status;
}

void sg_entrant_rest(sg_entrant *entrant)
{
    simgraph_model_free(entrant->model);
    entrant->model = NULL;
}

/* The place of each listed pair, from 0: in its source's list, or among those of all sources. */
static simgraph_status find_places(simgraph_context *ctx, sg_arena *arena,
                                   const sg_validation *validation, const sg_entrant *entrant,
                                   uint32_t count, uint32_t **ranks)
{
    uint32_t total = count * validation->depth;
    uint32_t pooled = entrant->keys ? total : 0;
    uint64_t *keys = SG_NEW(ctx, arena, uint64_t, pooled);
    uint32_t *order = SG_NEW(ctx, arena, uint32_t, pooled);
    *ranks = SG_NEW(ctx, arena, uint32_t, total);
    if (arena->status) return arena->status;
    for (uint32_t i = 0; i < total; i++)
        (*ranks)[i] = i % validation->depth;
    for (uint32_t i = 0; i < pooled; i++) {
        keys[i] = ~entrant->keys[i];
        order[i] = i;
    }
    simgraph_status status = sg_sort_by_key(ctx, pooled, keys, order);
    for (uint32_t i = 0; i < pooled; i++)
        (*ranks)[order[i]] = i;
    return status;
}

static double hidden_edges(const sg_validation *validation, uint32_t count)
{
    double edges = 0;
    for (uint32_t i = 0; i < count; i++)
        edges += sg_validation_hidden(validation, i).count;
    return edges;
}

/* Recall weighs every source alike, and a list of pairs every edge. */
static double edge_weight(const sg_validation *validation, uint32_t source)
{
    return validation->goal.pairs ? 1 : 1.0 / sg_validation_hidden(validation, source).count;
}

simgraph_status sg_entrant_gains(simgraph_context *ctx, const sg_validation *validation,
                                 const sg_entrant *entrant, uint32_t count, double *gains)
{
    /* A sample holds its share of the best k pairs, which may be too few to judge by. */
    double k = validation->goal.k;
    if (validation->goal.pairs)
        k = fmax(k * count / validation->population, hidden_edges(validation, count) / 10);
    sg_arena scratch = {0};
    uint32_t *ranks = NULL;
    simgraph_status status = find_places(ctx, &scratch, validation, entrant, count, &ranks);
    for (uint32_t source = 0, i = 0; !status && source < count; source++) {
        gains[source] = 0;
        for (; i < (source + 1) * validation->depth; i++)
            if (entrant->outcomes[i] == SG_HIT)
                gains[source] +=
                    edge_weight(validation, source) / (1 + pow((ranks[i] + 0.5) / k, 2));
    }
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_entrant_audit(simgraph_context *ctx, const sg_validation *validation,
                                 const sg_entrant *entrant, uint32_t count, sg_audit *audit)
{
    bool pairs = validation->goal.pairs;
    double k = pairs ? hidden_edges(validation, count) : validation->goal.k;
    sg_arena scratch = {0};
    uint32_t *ranks = NULL;
    simgraph_status status = find_places(ctx, &scratch, validation, entrant, count, &ranks);
    *audit = (sg_audit){0};
    double total = 0;
    for (uint32_t source = 0, i = 0; !status && source < count; source++) {
        simgraph_node node = validation->sources[source];
        double weight = edge_weight(validation, source);
        double candidates =
            sg_domain_unlinked(&validation->split->domain, validation->fold.training, node);
        sg_vector hidden = sg_validation_hidden(validation, source);
        for (uint32_t j = 0; j < hidden.count; j++) {
            if (sg_validation_outcome(validation, node, hidden.indices[j]) == SG_HIT) continue;
            audit->edges++;
            audit->chance += weight * fmin((pairs ? k / count : k) / candidates, 1);
            total += weight;
        }
        for (; i < (source + 1) * validation->depth; i++)
            audit->found += entrant->outcomes[i] == SG_AUDIT_HIT && ranks[i] < k ? weight : 0;
    }
    audit->found /= total > 0 ? total : 1;
    audit->chance /= total > 0 ? total : 1;
    sg_arena_free(&scratch);
    return status;
}
