/* Every query walks from a source once, and then has the network score the targets that it needs:
 * all nodes for a row, the given ones for pairs, and the first candidates for a ranking. */
#include "learn/scoring.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "learn/candidates.h"

enum { PAIRS_PER_BLOCK = 32, PAIRS_PER_BATCH = 1 << 22, SOURCES_PER_CHUNK = 8 };

/* One worker's room. */
typedef struct scorer {
    sg_walker walker;
    sg_candidates candidates;
    simgraph_node *targets;
    double *scores;
} scorer;

typedef struct scoring {
    const sg_learned *learned;
    simgraph_instructions instructions;
    uint32_t workers;
    scorer *scorers;

    /* For rows: */
    const sg_row_request *request;
    const sg_ranking *ranking; /* NULL if every node is scored */
    sg_popular popular;

    /* For pairs. Those of one source are order[starts[i]] up to order[starts[i + 1]]. */
    const simgraph_node *sources;
    const simgraph_node *targets;
    uint32_t *order;
    uint32_t *starts;
    double *scores;
} scoring;

/* Scores the walker's source against some targets or, for NULL, against the first `count` nodes. */
static void score_targets(const scoring *self, const sg_walker *walker, uint32_t count,
                          const simgraph_node *targets, double *scores)
{
    const sg_predictor *predictor = &self->learned->predictor;
    const sg_neural_net *network = &predictor->network;
    for (uint32_t first = 0; first < count; first += PAIRS_PER_BLOCK) {
        uint32_t size = SG_MIN(count - first, PAIRS_PER_BLOCK);
        sg_inputs inputs[PAIRS_PER_BLOCK];
        bool possible[PAIRS_PER_BLOCK];
        float log_odds[PAIRS_PER_BLOCK];
        for (uint32_t i = 0; i < size; i++) {
            simgraph_node target = targets ? targets[first + i] : first + i;
            sg_describe_pair(walker, target, &inputs[i].named);
            possible[i] = sg_may_link(walker->survey, &walker->origin, target);
        }
        sg_neural_net_standardize(network, self->instructions, size, inputs);
        sg_neural_net_apply(network, self->instructions, size, inputs, log_odds);
        for (uint32_t i = 0; i < size; i++)
            scores[first + i] =
                possible[i] ? sg_chance_of_odds(sg_predictor_odds(predictor, log_odds[i])) : 0;
    }
}

/* Scores candidates until the ranking takes at most half of them, so that a long list or a low
 * cutoff looks further. Returns how many it has listed. */
static uint32_t score_candidates(const scoring *self, uint32_t worker)
{
    const sg_ranking *ranking = self->ranking;
    scorer *own = &self->scorers[worker];
    simgraph_node source = own->walker.origin.source.id;
    uint64_t floor = sg_ranking_floor(ranking, worker, source);
    uint32_t wanted = self->learned->predictor.recipe.candidates;
    uint32_t listed = 0;
    uint32_t count = 0;
    uint32_t taken = 0;
    sg_candidates_start(&own->candidates);
    while (true) {
        uint32_t first = count;
        uint32_t end = sg_candidates_extend(&own->candidates, own->targets, count,
                                            count + (wanted - SG_MIN(listed, wanted)));
        listed += end - first;
        for (uint32_t i = first; i < end; i++)
            if (!ranking->filter.unordered || own->targets[i] > source)
                own->targets[count++] = own->targets[i];
        score_targets(self, &own->walker, count - first, own->targets + first, own->scores + first);
        for (uint32_t i = first; i < count; i++)
            taken += sg_rank_key(ranking->order, own->scores[i]) >= floor;
        if (listed < wanted || SG_MIN(taken, ranking->depth) <= count / 2) return count;
        wanted *= 2;
    }
}

static void visit_row(const scoring *self, uint32_t worker, uint64_t index, const sg_origin *origin)
{
    scorer *own = &self->scorers[worker];
    sg_walk_from(&own->walker, origin);
    sg_row row = {.source = origin->source, .scores = own->scores};
    if (self->ranking) {
        row.count = score_candidates(self, worker);
        row.targets = own->targets;
        row.admitted = true;
    } else {
        row.count = self->learned->survey.links.node_count;
        score_targets(self, &own->walker, row.count, NULL, own->scores);
    }
    self->request->visit(self->request->data, worker, index, &row);
}

static void visit_rows(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const scoring *self = data;
    for (uint64_t i = begin; i < end; i++) {
        sg_origin origin = sg_origin_of_node(&self->learned->survey, self->request->sources[i]);
        visit_row(self, worker, i, &origin);
    }
}

/* Makes the workers' room, for sources of up to `degree` links. The caller checks the arena. */
static void new_scorers(simgraph_context *ctx, sg_arena *arena, uint32_t degree, scoring *self)
{
    const sg_survey *survey = &self->learned->survey;
    const sg_recipe *recipe = &self->learned->predictor.recipe;
    self->instructions = ctx->instructions;
    self->scorers = SG_NEW(ctx, arena, scorer, self->workers);
    for (uint32_t i = 0; i < self->workers && !arena->status; i++) {
        scorer *own = &self->scorers[i];
        sg_walker_init(ctx, arena, survey, recipe->budget, degree, &own->walker);
        if (self->request) own->scores = SG_NEW(ctx, arena, double, survey->links.node_count);
        if (!self->ranking) continue;
        own->targets = SG_NEW(ctx, arena, simgraph_node, survey->links.node_count);
        sg_candidates_init(ctx, arena, &own->walker, &self->ranking->filter, &self->popular,
                           recipe->leaders, &own->candidates);
    }
}

static simgraph_status start_rows(simgraph_context *ctx, sg_arena *arena, uint32_t degree,
                                  scoring *self)
{
    /* Candidates are the likeliest targets, so a ranking from the worst needs every node. */
    const sg_ranking *ranking = self->request->ranking;
    self->ranking = ranking && !ranking->order.ascending ? ranking : NULL;
    new_scorers(ctx, arena, degree, self);
    if (arena->status || !self->ranking) return arena->status;
    return sg_popular_targets(ctx, arena, &self->learned->survey, &ranking->filter, &self->popular);
}

static uint32_t workers_for(const simgraph_context *ctx, const sg_learned *learned,
                            uint64_t sources)
{
    uint32_t workers = sg_workers(ctx, (double)sources * learned->predictor.recipe.budget);
    return (uint32_t)SG_MAX(SG_MIN(workers, sources), 1);
}

simgraph_status sg_learned_rows(simgraph_context *ctx, const simgraph_model *model,
                                const sg_row_request *request)
{
    const sg_learned *learned = model->state;
    uint32_t deserved = workers_for(ctx, learned, request->count);
    scoring self = {
        .learned = learned, .workers = SG_MIN(request->workers, deserved), .request = request};
    sg_arena scratch = {0};
    simgraph_status status = start_rows(
        ctx, &scratch,
        sg_links_largest_degree(&learned->survey.links, request->count, request->sources), &self);
    if (!status)
        status = sg_parallel_for(ctx, (sg_loop){.count = request->count,
                                                .grain = self.ranking ? SOURCES_PER_CHUNK : 1,
                                                .workers = self.workers,
                                                .stage = request->stage,
                                                .body = visit_rows,
                                                .data = &self});
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_learned_newcomer(simgraph_context *ctx, const simgraph_model *model,
                                    sg_vector links, int type, const sg_row_request *request)
{
    scoring self = {.learned = model->state, .workers = 1, .request = request};
    sg_arena scratch = {0};
    sg_origin origin;
    simgraph_status status =
        sg_origin_of_newcomer(ctx, &scratch, &self.learned->survey, links, type, &origin);
    if (!status) status = start_rows(ctx, &scratch, links.count, &self);
    if (!status) visit_row(&self, 0, 0, &origin);
    sg_arena_free(&scratch);
    return status;
}

static void score_groups(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const scoring *self = data;
    sg_walker *walker = &self->scorers[worker].walker;
    for (uint64_t group = begin; group < end; group++) {
        uint32_t first = self->starts[group];
        sg_origin origin = sg_origin_of_node(walker->survey, self->sources[self->order[first]]);
        sg_walk_from(walker, &origin);
        for (; first < self->starts[group + 1]; first += PAIRS_PER_BLOCK) {
            uint32_t size = SG_MIN(self->starts[group + 1] - first, PAIRS_PER_BLOCK);
            simgraph_node targets[PAIRS_PER_BLOCK];
            double scores[PAIRS_PER_BLOCK];
            for (uint32_t i = 0; i < size; i++)
                targets[i] = self->targets[self->order[first + i]];
            score_targets(self, walker, size, targets, scores);
            for (uint32_t i = 0; i < size; i++)
                self->scores[self->order[first + i]] = scores[i];
        }
    }
}

static simgraph_status score_batch(simgraph_context *ctx, sg_arena *scratch, uint32_t count,
                                   scoring *self)
{
    uint64_t *keys = SG_NEW(ctx, scratch, uint64_t, count);
    self->order = SG_NEW(ctx, scratch, uint32_t, count);
    self->starts = SG_NEW(ctx, scratch, uint32_t, (uint64_t)count + 1);
    if (scratch->status) return scratch->status;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = self->sources[i];
        self->order[i] = i;
    }
    simgraph_status status = sg_sort_by_key(ctx, count, keys, self->order);
    if (status) return status;
    uint32_t groups = 0;
    for (uint32_t i = 0; i < count; i++)
        if (i == 0 || keys[i] != keys[i - 1]) self->starts[groups++] = i;
    self->starts[groups] = count;

    self->workers = workers_for(ctx, self->learned, groups);
    new_scorers(ctx, scratch,
                sg_links_largest_degree(&self->learned->survey.links, count, self->sources), self);
    if (scratch->status) return scratch->status;
    return sg_parallel_for(ctx, (sg_loop){.count = groups,
                                          .grain = SOURCES_PER_CHUNK,
                                          .workers = self->workers,
                                          .stage = "scoring",
                                          .body = score_groups,
                                          .data = self});
}

simgraph_status sg_learned_pairs(simgraph_context *ctx, const simgraph_model *model, uint64_t count,
                                 const simgraph_node *sources, const simgraph_node *targets,
                                 double *scores)
{
    simgraph_status status = SIMGRAPH_OK;
    for (uint64_t first = 0; first < count && !status; first += PAIRS_PER_BATCH) {
        sg_arena scratch = {0};
        scoring self = {.learned = model->state,
                        .sources = sources + first,
                        .targets = targets + first,
                        .scores = scores + first};
        status =
            score_batch(ctx, &scratch, (uint32_t)SG_MIN(count - first, PAIRS_PER_BATCH), &self);
        sg_arena_free(&scratch);
    }
    return status;
}
