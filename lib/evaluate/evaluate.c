/* An evaluation goes fold by fold, so that it holds one training graph and one model at a time. */
#include "base/progress.h"
#include "base/text.h"
#include "evaluate/defaults.h"
#include "evaluate/search.h"

/* One measure's part in an evaluation. */
typedef struct entrant {
    sg_pattern pattern;
    sg_estimate *estimates; /* [fold * metrics + metric] */
    const char **tuned;     /* [metric * folds + fold], if the pattern is open */
    sg_curve_sums sums;
    simgraph_curve curve;
} entrant;

struct simgraph_evaluation {
    uint32_t folds;
    sg_metrics metrics;
    uint32_t measure_count;
    entrant *entrants;
    simgraph_result *results; /* [measure * metrics + metric] */
    sg_arena arena;
};

/* A slip in the last measure's parameters should not wait for the work of the others. */
static simgraph_status check_parameters(simgraph_context *ctx, sg_arena *arena,
                                        const simgraph_graph *graph, const sg_pattern *pattern)
{
    sg_spec *spec = NULL;
    simgraph_status status = sg_pattern_fill(ctx, arena, pattern, sg_pattern_start(pattern), &spec);
    return status ? status : sg_spec_bind(ctx, spec, graph);
}

static simgraph_status enter(simgraph_context *ctx, simgraph_evaluation *self,
                             const simgraph_graph *graph, const char *measure,
                             uint32_t curve_points, entrant *entry)
{
    if (!measure) return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "a measure's name is NULL");
    sg_arena *arena = &self->arena;
    uint64_t cells = (uint64_t)self->folds * self->metrics.count;
    const char *text = sg_copy_text(ctx, arena, measure);
    entry->estimates = SG_NEW(ctx, arena, sg_estimate, cells);
    entry->sums.count = curve_points;
    entry->sums.precision = SG_NEW_ZEROED(ctx, arena, double, curve_points);
    entry->sums.false_positive_rate = SG_NEW_ZEROED(ctx, arena, double, curve_points);
    simgraph_status status = arena->status;
    if (!status) status = sg_pattern_parse(ctx, arena, text, &entry->pattern);
    if (!status) status = check_parameters(ctx, arena, graph, &entry->pattern);
    if (status) return status;
    if (entry->pattern.open_count) entry->tuned = SG_NEW(ctx, arena, const char *, cells);
    return arena->status;
}

static const sg_curve_sums *curves_of(const entrant *entry)
{
    return entry->sums.count ? &entry->sums : NULL;
}

/* Each metric judges the measure as tuned for that metric. */
static simgraph_status assess_tuned(simgraph_context *ctx, sg_arena *scratch,
                                    simgraph_evaluation *self, const sg_fold *fold, uint32_t index,
                                    const entrant *entry)
{
    sg_metrics metrics = self->metrics;
    const sg_spec **tuned = SG_NEW(ctx, scratch, const sg_spec *, metrics.count);
    sg_estimate *trial = SG_NEW(ctx, scratch, sg_estimate, metrics.count);
    simgraph_status status = scratch->status;
    if (!status)
        status = sg_search_in_fold(ctx, scratch, fold, sg_mix(sg_fold_seed(fold->split, index)),
                                   &entry->pattern, metrics, tuned);
    for (uint64_t i = 0; i < metrics.count && !status; i++) {
        sg_request request = {tuned[i], trial, i == 0 ? curves_of(entry) : NULL};
        const char *text = sg_spec_print(ctx, &self->arena, tuned[i]);
        if (!text) return self->arena.status;
        if (i == 0 || strcmp(text, entry->tuned[(i - 1) * self->folds + index]) != 0)
            status = sg_assess(ctx, fold, metrics, 1, &request);
        if (status) break;
        entry->estimates[(uint64_t)index * metrics.count + i] = trial[i];
        entry->tuned[i * self->folds + index] = text;
    }
    return status;
}

/* The measures without "auto" go together as one step, and each of the others as its own. */
static simgraph_status assess_all(simgraph_context *ctx, sg_arena *scratch,
                                  simgraph_evaluation *self, const sg_fold *fold, uint32_t index)
{
    sg_request *plain = SG_NEW(ctx, scratch, sg_request, self->measure_count);
    if (!plain) return scratch->status;
    uint32_t plain_count = 0;
    for (const entrant *entry = self->entrants; entry < self->entrants + self->measure_count;
         entry++)
        if (!entry->tuned)
            plain[plain_count++] = (sg_request){
                entry->pattern.spec, entry->estimates + (uint64_t)index * self->metrics.count,
                curves_of(entry)};

    double steps = self->measure_count - plain_count + (plain_count > 0);
    sg_step step;
    simgraph_status status = sg_step_begin(ctx, "evaluating", 0, steps, &step);
    if (!status) status = sg_assess(ctx, fold, self->metrics, plain_count, plain);
    sg_step_end(ctx, &step);
    for (uint32_t i = 0, done = plain_count > 0; i < self->measure_count && !status; i++) {
        if (!self->entrants[i].tuned) continue;
        status = sg_step_begin(ctx, "evaluating", done++, steps, &step);
        if (!status) status = assess_tuned(ctx, scratch, self, fold, index, &self->entrants[i]);
        sg_step_end(ctx, &step);
    }
    return status;
}

static simgraph_status run_fold(simgraph_context *ctx, simgraph_evaluation *self,
                                const simgraph_split *split, uint32_t index)
{
    sg_fold fold = {0};
    sg_step step;
    simgraph_status status = sg_step_begin(ctx, "evaluating", index, self->folds, &step);
    if (!status)
        status = sg_fold_open(ctx, split, index,
                              sg_metrics_have(self->metrics, SG_METRIC_PER_SOURCE), &fold);
    if (!status) status = assess_all(ctx, &fold.arena, self, &fold, index);
    sg_step_end(ctx, &step);
    sg_fold_close(&fold);
    return status;
}

static simgraph_status sum_up(simgraph_context *ctx, simgraph_evaluation *self, entrant *entry,
                              simgraph_result *results)
{
    for (uint32_t i = 0; i < self->metrics.count; i++) {
        simgraph_status status =
            sg_result_new(ctx, &self->arena, entry->pattern.text, self->metrics, i, self->folds,
                          entry->estimates, &results[i]);
        if (status) return status;
        if (entry->tuned) results[i].tuned = entry->tuned + (uint64_t)i * self->folds;
    }
    sg_curve_sums sums = entry->sums;
    double *recall = SG_NEW(ctx, &self->arena, double, sums.count);
    for (uint32_t point = 0; recall && point < sums.count; point++) {
        recall[point] = (double)point / (sums.count - 1);
        sums.precision[point] /= self->folds;
        sums.false_positive_rate[point] /= self->folds;
    }
    entry->curve = (simgraph_curve){sums.count, recall, sums.precision, sums.false_positive_rate};
    return self->arena.status;
}

static simgraph_status evaluate(simgraph_context *ctx, const simgraph_split *split,
                                const simgraph_evaluation_options *options,
                                simgraph_evaluation *self)
{
    sg_names measures = {options->measure_count, options->measures};
    simgraph_status status = sg_metrics_new(ctx, &self->arena, split, options->metric_count,
                                            options->metrics, &self->metrics);
    if (!status && measures.count == 0)
        status = sg_default_measures(ctx, &self->arena, split, &measures);
    if (status) return status;
    uint64_t metric_count = self->metrics.count;
    self->folds = split->summary.folds;
    self->measure_count = measures.count;
    self->entrants = SG_NEW_ZEROED(ctx, &self->arena, entrant, measures.count);
    self->results = SG_NEW(ctx, &self->arena, simgraph_result, metric_count * measures.count);
    status = self->arena.status;

    for (uint32_t i = 0; i < measures.count && !status; i++)
        status = enter(ctx, self, split->domain.graph, measures.list[i], options->curve_points,
                       &self->entrants[i]);
    for (uint32_t fold = 0; fold < self->folds && !status; fold++)
        status = run_fold(ctx, self, split, fold);
    for (uint32_t i = 0; i < measures.count && !status; i++)
        status = sum_up(ctx, self, &self->entrants[i], &self->results[i * metric_count]);
    for (uint32_t i = 0; i < metric_count && !status; i++)
        sg_rank_results(&self->results[i], measures.count, self->metrics.count);
    return status;
}

simgraph_status simgraph_evaluate(simgraph_context *ctx, const simgraph_split *split,
                                  const simgraph_evaluation_options *options,
                                  simgraph_evaluation **evaluation)
{
    if (evaluation) *evaluation = NULL;
    if (!ctx || !split || !evaluation) return sg_fail_null(ctx);
    simgraph_evaluation_options given;
    simgraph_status status = sg_copy_options(ctx, options, &given, sizeof given);
    if (status) return status;
    if ((given.measure_count && !given.measures) || (given.metric_count && !given.metrics))
        return sg_fail_null(ctx);
    if (given.curve_points == 1)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "a curve needs 2 points or more, not 1");

    sg_arena arena = {0};
    simgraph_evaluation *made = SG_NEW_ZEROED(ctx, &arena, simgraph_evaluation, 1);
    if (!made) return arena.status;
    made->arena = arena;
    status = evaluate(ctx, split, &given, made);
    if (status)
        simgraph_evaluation_free(made);
    else
        *evaluation = made;
    return status;
}

void simgraph_evaluation_free(simgraph_evaluation *evaluation)
{
    if (evaluation) sg_arena_free(&evaluation->arena);
}

uint32_t simgraph_evaluation_measure_count(const simgraph_evaluation *evaluation)
{
    return evaluation ? evaluation->measure_count : 0;
}

uint32_t simgraph_evaluation_metric_count(const simgraph_evaluation *evaluation)
{
    return evaluation ? evaluation->metrics.count : 0;
}

const simgraph_result *simgraph_evaluation_result(const simgraph_evaluation *evaluation,
                                                  uint32_t measure, uint32_t metric)
{
    if (!evaluation || measure >= evaluation->measure_count || metric >= evaluation->metrics.count)
        return NULL;
    return &evaluation->results[(uint64_t)measure * evaluation->metrics.count + metric];
}

const simgraph_curve *simgraph_evaluation_curve(const simgraph_evaluation *evaluation,
                                                uint32_t measure)
{
    if (!evaluation || measure >= evaluation->measure_count) return NULL;
    const simgraph_curve *curve = &evaluation->entrants[measure].curve;
    return curve->count ? curve : NULL;
}
