/* Coordinate ascent on a grid: try every value of one parameter, keep the best, and go on to the
 * next until all have stood still. A value must be strictly better to replace the present one, so
 * the search ends, and a flat metric leaves the usual value. */
#include "tune/search.h"

#include "base/progress.h"

#include <math.h>

sg_trial *sg_search_find(const sg_search *search, sg_grid_point point)
{
    sg_trial *trial = search->trials;
    while (trial && memcmp(&trial->point, &point, sizeof point) != 0)
        trial = trial->next;
    return trial;
}

/* Tries every value of one parameter that is new, with the others as they are at `point`. */
static simgraph_status sweep(simgraph_context *ctx, sg_search *search, sg_grid_point point,
                             uint32_t parameter)
{
    const sg_grid *grid = search->space->open[parameter].grid;
    sg_trainer predictors[SG_MAX_GRID_VALUES];
    sg_evaluation job = {.split = search->split,
                         .metrics = search->metrics,
                         .predictors = predictors,
                         .intervals = search->intervals};
    sg_trial *trials = SG_NEW(ctx, search->arena, sg_trial, grid->count);
    if (!trials) return search->arena->status;
    for (uint32_t i = 0; i < grid->count; i++) {
        point.positions[parameter] = i;
        if (sg_search_find(search, point)) continue;
        sg_trial *trial = &trials[job.count];
        *trial = (sg_trial){.point = point, .next = search->trials};
        simgraph_status status =
            sg_space_fill(ctx, search->arena, search->space, point, &trial->spec);
        if (status) return status;
        predictors[job.count++] =
            sg_measure_predictor(sg_spec_print(ctx, search->arena, trial->spec), trial->spec);
        search->trials = trial;
    }
    if (search->arena->status || job.count == 0) return search->arena->status;
    sg_step step;
    simgraph_status status = sg_step_begin(ctx, "tuning", 0, 1, &step);
    if (!status) status = sg_evaluate(ctx, search->arena, &job);
    sg_step_end(ctx, &step);
    for (uint64_t i = 0; i < job.count && !status; i++) {
        trials[i].results = &job.results[i * job.metrics.count];
        if (job.intervals) trials[i].deviations = &job.deviations[i * job.metrics.count];
    }
    return status;
}

simgraph_status sg_search_run(simgraph_context *ctx, sg_search *search, uint32_t metric,
                              const sg_trial **best)
{
    const sg_search_space *space = search->space;
    sg_grid_point point = sg_space_start(space);
    uint32_t settled = 0;
    for (uint32_t parameter = 0; settled < space->open_count;
         parameter = (parameter + 1) % space->open_count) {
        simgraph_status status = sweep(ctx, search, point, parameter);
        if (status) return status;
        *best = sg_search_find(search, point);
        settled++;
        for (uint32_t i = 0; i < space->open[parameter].grid->count; i++) {
            point.positions[parameter] = i;
            const sg_trial *trial = sg_search_find(search, point);
            if (!sg_result_beats(&trial->results[metric], &(*best)->results[metric])) continue;
            *best = trial;
            settled = 1;
        }
        point = (*best)->point;
    }
    return SIMGRAPH_OK;
}

/* The inner split is of the same kind, and knows the training graph alone. Where hits@K needs
 * negatives it draws its own, as many as the caller gave. A costly measure gets one hold-out in
 * place of five folds. */
static simgraph_status split_training(simgraph_context *ctx, sg_arena *scratch, const sg_fold *fold,
                                      bool cheap, simgraph_split **inner)
{
    const simgraph_split *outer = fold->split;
    uint64_t seed = sg_mix(fold->seed);
    simgraph_split_options options = outer->options;
    options.folds = 0;
    options.holdout = cheap || options.latest > 0 || options.leave_out ? 0 : 0.2;
    options.seed = seed;
    if (outer->negatives.count) {
        sg_pairs drawn;
        simgraph_status status =
            sg_pairs_draw(ctx, scratch, &outer->domain, fold->training, NULL,
                          outer->negatives.count, &(sg_random){sg_mix(seed)}, &drawn);
        if (status) return status;
        options.negative_sources = drawn.sources;
        options.negative_targets = drawn.targets;
        options.negative_count = drawn.count;
    }
    simgraph_status status = simgraph_split_new(ctx, fold->training, &options, inner);
    if (status == SIMGRAPH_ERROR_INPUT)
        sg_prefix_message(ctx, "a fold has too few training edges to tune 'auto' on: ");
    return status;
}

/* The fold's own held-out edges are missing from the inner split too, where they pass for negatives
 * and crowd the top of the ranking. So an inner precision must look deeper to reach the same
 * scores: by the same share of the inner positives as its depth is of the fold's. Only their number
 * is used. They also make it noisy, which half as much depth again steadies.
 *
 * A split by time is left alone: its future is hidden alike from inside and from outside. */
static void deepen(const sg_fold *fold, const simgraph_split *inner, sg_metric *precision)
{
    const double steadying = 1.5;
    double outer_count = (double)sg_sparse_entries(&fold->held_out);
    double depth = precision->percent ? precision->depth * outer_count / 100 : precision->depth;
    double share = fmin(steadying * depth / outer_count, 1);
    precision->depth = fmax(depth, share * outer_count) + share * (double)inner->held_out->count;
    precision->percent = false;
}

typedef struct tuner {
    const sg_search_space *space;
    sg_metrics metrics;
    sg_grid_point *best; /* for each metric, on the present fold */
} tuner;

static simgraph_status tune_in_fold(simgraph_context *ctx, sg_arena *scratch, const tuner *self,
                                    const sg_fold *fold)
{
    sg_metrics metrics = self->metrics;
    simgraph_split *inner = NULL;
    simgraph_status status =
        split_training(ctx, scratch, fold, self->space->spec->measure->cheap_pairs, &inner);
    sg_search search = {.split = inner, .space = self->space, .metrics = metrics, .arena = scratch};
    search.metrics.list = SG_NEW(ctx, scratch, sg_metric, metrics.count);
    if (!status) status = scratch->status;
    for (uint32_t i = 0; i < metrics.count && !status; i++) {
        search.metrics.list[i] = metrics.list[i];
        if (metrics.list[i].influence == sg_precision_influence && fold->split->options.latest == 0)
            deepen(fold, inner, &search.metrics.list[i]);
    }
    for (uint32_t i = 0; i < metrics.count && !status; i++) {
        const sg_trial *best = NULL;
        status = sg_search_run(ctx, &search, i, &best);
        if (best) self->best[i] = best->point;
    }
    simgraph_split_free(inner);
    return status;
}

/* The first metric's turn tunes for all of them, since their searches share trials. */
static simgraph_status train_tuned(simgraph_context *ctx, const void *data, const sg_fold *fold,
                                   uint32_t metric, simgraph_model **model)
{
    const tuner *self = data;
    sg_arena scratch = {0};
    sg_spec *spec = NULL;
    simgraph_status status = metric == 0 ? tune_in_fold(ctx, &scratch, self, fold) : SIMGRAPH_OK;
    if (!status) status = sg_space_fill(ctx, &scratch, self->space, self->best[metric], &spec);
    if (!status) status = sg_train_measure(ctx, spec, fold, metric, model);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_tuned_predictor(simgraph_context *ctx, sg_arena *arena,
                                   const sg_search_space *space, sg_metrics metrics,
                                   sg_trainer *predictor)
{
    tuner *self = SG_NEW(ctx, arena, tuner, 1);
    if (self) *self = (tuner){space, metrics, SG_NEW(ctx, arena, sg_grid_point, metrics.count)};
    *predictor = (sg_trainer){predictor->name, train_tuned, self, .per_metric = true};
    return arena->status;
}
