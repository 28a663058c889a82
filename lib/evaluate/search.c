/* Coordinate ascent on a grid: try every value of one parameter, keep the best, and go on to the
 * next until all have stood still. A value must be strictly better to replace the present one, so
 * the search ends, and a flat metric leaves the usual value. */
#include "evaluate/search.h"

#include "base/progress.h"

#include <math.h>

sg_attempt *sg_search_find(const sg_search *search, sg_grid_point point)
{
    sg_attempt *attempt = search->attempts;
    while (attempt && memcmp(&attempt->point, &point, sizeof point) != 0)
        attempt = attempt->next;
    return attempt;
}

static simgraph_status add_attempt(simgraph_context *ctx, sg_search *search, sg_grid_point point)
{
    uint64_t estimates = (uint64_t)search->split->summary.folds * search->metrics.count;
    sg_attempt made = {.point = point, .next = search->attempts};
    simgraph_status status =
        sg_pattern_fill(ctx, search->arena, search->pattern, point, &made.spec);
    if (status) return status;
    made.measure = sg_spec_print(ctx, search->arena, made.spec);
    made.estimates = SG_NEW(ctx, search->arena, sg_estimate, estimates);
    sg_attempt *attempt = SG_NEW(ctx, search->arena, sg_attempt, 1);
    if (search->arena->status) return search->arena->status;
    *attempt = made;
    search->attempts = attempt;
    return SIMGRAPH_OK;
}

/* Runs the newest `count` attempts on one fold. */
static simgraph_status run_fold(simgraph_context *ctx, const sg_search *search, uint32_t count,
                                uint32_t index)
{
    sg_request requests[SG_MAX_GRID_VALUES];
    const sg_attempt *attempt = search->attempts;
    for (uint32_t i = 0; i < count; i++, attempt = attempt->next)
        requests[i] =
            (sg_request){.measure = attempt->spec,
                         .estimates = attempt->estimates + (uint64_t)index * search->metrics.count};
    sg_fold fold = {0};
    sg_step step;
    simgraph_status status =
        sg_step_begin(ctx, "tuning", index, search->split->summary.folds, &step);
    if (!status)
        status = sg_fold_open(ctx, search->split, index,
                              sg_metrics_have(search->metrics, SG_METRIC_PER_SOURCE), &fold);
    if (!status) status = sg_assess(ctx, &fold, search->metrics, count, requests);
    sg_step_end(ctx, &step);
    sg_fold_close(&fold);
    return status;
}

static simgraph_status sum_up(simgraph_context *ctx, const sg_search *search, sg_attempt *attempt)
{
    attempt->results = SG_NEW(ctx, search->arena, simgraph_result, search->metrics.count);
    simgraph_status status = search->arena->status;
    for (uint32_t i = 0; i < search->metrics.count && !status; i++)
        status =
            sg_result_new(ctx, search->arena, attempt->measure, search->metrics, i,
                          search->split->summary.folds, attempt->estimates, &attempt->results[i]);
    return status;
}

/* Attempts every value of one parameter, with the others as chosen. */
static simgraph_status sweep(simgraph_context *ctx, sg_search *search, sg_grid_point point,
                             uint32_t parameter)
{
    simgraph_status status = SIMGRAPH_OK;
    uint32_t fresh = 0;
    for (uint32_t i = 0; i < search->pattern->open[parameter].grid->count && !status; i++) {
        point.positions[parameter] = i;
        if (sg_search_find(search, point)) continue;
        status = add_attempt(ctx, search, point);
        fresh++;
    }
    for (uint32_t fold = 0; fresh && fold < search->split->summary.folds && !status; fold++)
        status = run_fold(ctx, search, fresh, fold);
    for (sg_attempt *attempt = search->attempts; fresh-- && !status; attempt = attempt->next)
        status = sum_up(ctx, search, attempt);
    return status;
}

simgraph_status sg_search_run(simgraph_context *ctx, sg_search *search, uint32_t metric,
                              const sg_attempt **best)
{
    const sg_pattern *pattern = search->pattern;
    sg_grid_point point = sg_pattern_start(pattern);
    uint32_t settled = 0;
    for (uint32_t parameter = 0; settled < pattern->open_count;
         parameter = (parameter + 1) % pattern->open_count) {
        simgraph_status status = sweep(ctx, search, point, parameter);
        if (status) return status;
        *best = sg_search_find(search, point);
        settled++;
        for (uint32_t i = 0; i < pattern->open[parameter].grid->count; i++) {
            point.positions[parameter] = i;
            const sg_attempt *attempt = sg_search_find(search, point);
            if (!sg_result_beats(&attempt->results[metric], &(*best)->results[metric])) continue;
            *best = attempt;
            settled = 1;
        }
        point = (*best)->point;
    }
    return SIMGRAPH_OK;
}

/* The inner split knows the training graph alone. Where hits@K needs negatives it draws its own,
 * as many as the caller gave. A costly measure gets one hold-out in place of five folds. */
static simgraph_status split_training(simgraph_context *ctx, sg_arena *scratch, const sg_fold *fold,
                                      uint64_t seed, bool cheap, simgraph_split **inner)
{
    const simgraph_split *outer = fold->split;
    simgraph_split_options options = outer->options;
    options.folds = 0;
    options.holdout = cheap ? 0 : 0.2;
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
 * is used. They also make it noisy, which half as much depth again steadies. */
static void deepen(const sg_fold *fold, const simgraph_split *inner, sg_metric *precision)
{
    const double steadying = 1.5;
    double outer_count = (double)sg_sparse_entries(&fold->held_out);
    double depth = precision->percent ? precision->depth * outer_count / 100 : precision->depth;
    double share = fmin(steadying * depth / outer_count, 1);
    precision->depth = fmax(depth, share * outer_count) + share * (double)inner->held_out->count;
    precision->percent = false;
}

simgraph_status sg_search_in_fold(simgraph_context *ctx, sg_arena *arena, const sg_fold *fold,
                                  uint64_t seed, const sg_pattern *pattern, sg_metrics metrics,
                                  const sg_spec **tuned)
{
    sg_arena scratch = {0};
    simgraph_split *inner = NULL;
    simgraph_status status =
        split_training(ctx, &scratch, fold, seed, pattern->spec->measure->cheap_pairs, &inner);
    sg_search search = {.split = inner, .pattern = pattern, .metrics = metrics, .arena = &scratch};
    search.metrics.list = SG_NEW(ctx, &scratch, sg_metric, metrics.count);
    if (!status) status = scratch.status;
    for (uint32_t i = 0; i < metrics.count && !status; i++) {
        search.metrics.list[i] = metrics.list[i];
        if (metrics.list[i].value == sg_precision) deepen(fold, inner, &search.metrics.list[i]);
    }
    for (uint32_t i = 0; i < metrics.count && !status; i++) {
        const sg_attempt *best = NULL;
        status = sg_search_run(ctx, &search, i, &best);
        if (status) break;
        assert(best);
        tuned[i] = sg_spec_copy(ctx, arena, best->spec);
        status = arena->status;
    }
    simgraph_split_free(inner);
    sg_arena_free(&scratch);
    return status;
}
