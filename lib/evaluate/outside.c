/* A model from outside the library becomes one of ours, whose rows are the caller's scores. So it
 * meets the same candidates, ties and metrics as any measure. */
#include "base/parallel.h"
#include "evaluate/evaluate.h"

#include <inttypes.h>
#include <math.h>

typedef struct outside_state {
    const simgraph_outside_model *outside;
    simgraph_outside_scores given;
    sg_sparse ordered;   /* the listed scores */
    sg_sparse unordered; /* the better of each pair's two; only on an undirected graph */
} outside_state;

/* Some of a request's sources. Their scores are `dense`, or else rows of `matrix`. */
typedef struct row_batch {
    const simgraph_graph *graph;
    const sg_row_request *request;
    uint64_t first;
    const sg_sparse *matrix;
    const double *dense;
} row_batch;

static void visit_rows(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const row_batch *self = data;
    uint32_t size = self->graph->adjacency.size;
    for (uint64_t i = begin; i < end; i++) {
        simgraph_node source = self->request->sources[self->first + i];
        sg_vector scores = self->dense ? (sg_vector){size, NULL, self->dense + i * size}
                                       : sg_sparse_row(self->matrix, source);
        sg_row row = {.source = sg_source_of(self->graph, source),
                      .count = scores.count,
                      .targets = scores.indices,
                      .scores = scores.values};
        self->request->visit(self->request->data, worker, self->first + i, &row);
    }
}

static simgraph_status listed_rows(simgraph_context *ctx, const simgraph_model *model,
                                   const sg_row_request *request)
{
    const outside_state *self = model->state;
    row_batch batch = {.graph = model->graph,
                       .request = request,
                       .matrix = request->both_ways ? &self->unordered : &self->ordered};
    return sg_parallel_for(
        ctx, (sg_loop){request->count, 64, request->workers, request->stage, visit_rows, &batch});
}

static simgraph_status fail_in_callback(simgraph_context *ctx, simgraph_status status,
                                        const simgraph_outside_model *outside)
{
    return sg_fail(ctx, status, "the outside model '%.200s' failed", outside->name);
}

static simgraph_status fetch_rows(simgraph_context *ctx, const simgraph_model *model,
                                  uint32_t count, const simgraph_node *sources, double *scores)
{
    const outside_state *self = model->state;
    uint64_t size = model->graph->adjacency.size;
    simgraph_status status = self->given.rows(self->outside->user, count, sources, scores);
    if (status) return fail_in_callback(ctx, status, self->outside);
    for (uint64_t i = 0; i < count * size; i++)
        if (isnan(scores[i]))
            return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                           "the outside model '%.200s' scores the pair of ids (%u, %u) as NaN",
                           self->outside->name, sources[i / size], (simgraph_node)(i % size));
    return SIMGRAPH_OK;
}

static simgraph_status dense_rows(simgraph_context *ctx, const simgraph_model *model,
                                  const sg_row_request *request)
{
    enum { BATCH_CELLS = 1 << 22 };
    uint32_t size = model->graph->adjacency.size;
    uint64_t most = SG_MIN(SG_MAX(BATCH_CELLS / size, 1), request->count);
    sg_arena scratch = {0};
    double *scores = SG_NEW(ctx, &scratch, double, most *size);
    row_batch batch = {.graph = model->graph, .request = request, .dense = scores};
    simgraph_status status = scratch.status;
    for (; batch.first < request->count && !status; batch.first += most) {
        uint32_t count = (uint32_t)SG_MIN(most, request->count - batch.first);
        status = sg_checkpoint(ctx, request->stage, (double)batch.first / (double)request->count);
        if (!status) status = fetch_rows(ctx, model, count, request->sources + batch.first, scores);
        if (!status)
            status = sg_parallel_for(
                ctx, (sg_loop){count, 1, request->workers, NULL, visit_rows, &batch});
    }
    sg_arena_free(&scratch);
    return status;
}

/* Checks the listed pairs, and gives each its score. `listed` has a 0 for each node. */
static simgraph_status read_scores(simgraph_context *ctx, const simgraph_graph *graph,
                                   const simgraph_outside_scores *given, uint32_t *listed,
                                   double *scores)
{
    if (given->count && !(given->sources && given->targets))
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "its list of pairs has a NULL array");
    simgraph_status status =
        sg_graph_check_nodes(ctx, graph, "source", given->count, given->sources);
    if (!status) status = sg_graph_check_nodes(ctx, graph, "target", given->count, given->targets);
    for (uint64_t i = 0; i < given->count && !status; i++) {
        scores[i] = given->scores ? given->scores[i] : 1.0 / ++listed[given->sources[i]];
        if (isnan(scores[i]))
            return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "the score at position %" PRIu64 " is NaN",
                           i);
    }
    return status;
}

/* The matrix of each pair's best score. With `mirrored`, a pair is entered both ways round. */
static simgraph_status make_matrix(simgraph_context *ctx, simgraph_model *model, sg_arena *scratch,
                                   const double *scores, bool mirrored, sg_sparse *matrix)
{
    const simgraph_outside_scores *given = &((const outside_state *)model->state)->given;
    uint64_t count = given->count << mirrored;
    uint64_t *packed = SG_NEW(ctx, scratch, uint64_t, count);
    if (!packed) return scratch->status;
    for (uint64_t i = 0; i < given->count; i++) {
        packed[i] = sg_pair_pack(given->sources[i], given->targets[i]);
        if (mirrored) packed[given->count + i] = sg_pair_pack(given->targets[i], given->sources[i]);
    }
    sg_pairs pairs;
    simgraph_status status = sg_pairs_unpack(ctx, &model->arena, count, packed, &pairs);
    sg_free(scratch, packed);
    if (!status)
        status = sg_pairs_matrix(ctx, &model->arena, model->graph->adjacency.size, pairs, matrix);
    if (status) return status;
    sg_free(&model->arena, pairs.sources);
    double *best = SG_NEW(ctx, &model->arena, double, pairs.count);
    if (!best) return model->arena.status;
    for (uint64_t i = 0; i < pairs.count; i++)
        best[i] = -INFINITY;
    for (uint64_t i = 0; i < given->count; i++) {
        uint64_t entry = sg_find_entry(matrix, given->sources[i], given->targets[i]);
        best[entry] = fmax(best[entry], scores[i]);
        if (mirrored)
            best[sg_find_entry(matrix, given->targets[i], given->sources[i])] = best[entry];
    }
    matrix->values = best;
    return SIMGRAPH_OK;
}

static bool lists_a_pair_both_ways(const outside_state *self)
{
    const simgraph_outside_scores *given = &self->given;
    for (uint64_t i = 0; i < given->count; i++)
        if (given->sources[i] != given->targets[i] &&
            sg_vector_has(sg_sparse_row(&self->ordered, given->targets[i]), given->sources[i]))
            return true;
    return false;
}

static simgraph_status take_list(simgraph_context *ctx, simgraph_model *model)
{
    outside_state *self = model->state;
    const simgraph_graph *graph = model->graph;
    sg_arena scratch = {0};
    uint32_t *listed = SG_NEW_ZEROED(ctx, &scratch, uint32_t, graph->adjacency.size);
    double *scores = SG_NEW(ctx, &scratch, double, self->given.count);
    simgraph_status status = scratch.status;
    if (!status) status = read_scores(ctx, graph, &self->given, listed, scores);
    if (!status) status = make_matrix(ctx, model, &scratch, scores, false, &self->ordered);
    if (!status && !graph->directed) {
        status = make_matrix(ctx, model, &scratch, scores, true, &self->unordered);
        if (self->given.scores && !lists_a_pair_both_ways(self)) self->ordered = self->unordered;
    }
    sg_arena_free(&scratch);
    return status;
}

/* Every score that the caller gives is evidence, even 0. */
static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    model->state = SG_NEW_ZEROED(ctx, &model->arena, outside_state, 1);
    model->signed_scores = true;
    return model->arena.status;
}

static simgraph_status train(simgraph_context *ctx, const void *data, const sg_fold *fold,
                             uint32_t metric, simgraph_model **model)
{
    static const simgraph_parameter *const none[] = {NULL};
    static const sg_measure listed = {.about.name = "outside", .parameters = none, .init = init};
    static const sg_measure dense = {
        .about = {.name = "outside", .symmetric = true}, .parameters = none, .init = init};
    static const sg_model_methods listed_methods = {.rows = listed_rows};
    static const sg_model_methods dense_methods = {.rows = dense_rows};
    (void)metric;
    const simgraph_outside_model *outside = data;
    simgraph_outside_scores given = outside->train ? (simgraph_outside_scores){0} : outside->scores;
    simgraph_status status =
        outside->train ? outside->train(outside->user, fold->training, fold->index, &given)
                       : SIMGRAPH_OK;
    if (status) return fail_in_callback(ctx, status, outside);
    status = sg_model_new(ctx, fold->training, &(sg_spec){.measure = given.rows ? &dense : &listed},
                          model);
    if (status) return status;
    *(outside_state *)(*model)->state = (outside_state){.outside = outside, .given = given};
    (*model)->methods = given.rows ? &dense_methods : &listed_methods;
    if (!given.rows) status = take_list(ctx, *model);
    if (status && status != SIMGRAPH_ERROR_CANCELLED)
        sg_prefix_message(ctx, "the outside model '%.200s': ", outside->name);
    return status;
}

simgraph_status sg_outside_predictor(simgraph_context *ctx, const simgraph_split *split,
                                     const simgraph_outside_model *outside, sg_trainer *predictor)
{
    if (!outside->name)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "an outside model's name is NULL");
    if (!outside->train && split->summary.folds > 1)
        return sg_fail(
            ctx, SIMGRAPH_ERROR_ARGUMENT,
            "the scores of '%.200s' come from one training graph, which holds the test edges of "
            "other folds; "
            "use the one fold that it was trained for, with " SG_SETTING("test") ", " SG_SETTING("holdout") ", " SG_SETTING("latest") " or " SG_SETTING("leave-out"), outside->name);
    *predictor = (sg_trainer){.name = outside->name, .train = train, .data = outside};
    return SIMGRAPH_OK;
}
