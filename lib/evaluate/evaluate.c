/* An evaluation goes fold by fold, so that it holds one training graph and one model at a time. */
#include "base/progress.h"
#include "evaluate/assess.h"

simgraph_status sg_train_measure(simgraph_context *ctx, const void *spec, const sg_fold *fold,
                                 uint32_t metric, simgraph_model **model)
{
    (void)metric;
    const char *const names[] = {"from", "to"};
    const char *const types[] = {fold->split->options.source_type,
                                 fold->split->options.target_type};
    sg_spec typed = *(const sg_spec *)spec;
    for (size_t i = 0; i < SG_LENGTH(names); i++) {
        sg_argument *argument = sg_argument_named(&typed, names[i]);
        if (!types[i] || !argument || argument->given) continue;
        argument->given = true;
        argument->type_name = types[i];
    }
    return sg_model_new(ctx, fold->training, &typed, model);
}

/* What the folds add up. A cell is one predictor by one metric, in the order of the results. */
typedef struct totals {
    sg_figure *figures;    /* [fold * cells + cell] */
    const char **tuned;    /* [cell * folds + fold] */
    sg_curve_sums *curves; /* for each predictor */
} totals;

static simgraph_status run_fold(simgraph_context *ctx, sg_arena *arena, const sg_evaluation *self,
                                uint32_t index, const totals *sums, sg_fold *fold)
{
    sg_metrics metrics = self->metrics;
    uint64_t cells = (uint64_t)self->count * metrics.count;
    bool per_source = self->recall_depth || sg_metrics_have(metrics, SG_METRIC_PER_SOURCE);
    simgraph_status status = sg_fold_open(ctx, self->split, index, per_source, fold);
    if (status) return status;
    sg_assessment *jobs = SG_NEW(ctx, &fold->arena, sg_assessment, cells);
    if (!jobs) return fold->arena.status;
    uint32_t count = 0;
    for (uint64_t cell = 0; cell < cells; cell += jobs[count++].metrics.count) {
        const sg_trainer *predictor = &self->predictors[cell / metrics.count];
        uint32_t metric = (uint32_t)(cell % metrics.count);
        jobs[count] = (sg_assessment){
            .predictor = predictor,
            .trained_for = metric,
            .metrics = predictor->per_metric ? (sg_metrics){1, &metrics.list[metric]} : metrics,
            .figures = &sums->figures[index * cells + cell],
            .deviations = self->intervals ? &self->deviations[cell] : NULL,
            .curves = metric == 0 ? &sums->curves[cell / metrics.count] : NULL};
    }
    status = sg_assess(ctx, arena, fold, count, jobs);
    for (uint64_t job = 0, cell = 0; job < count; job++)
        for (uint32_t i = 0; i < jobs[job].metrics.count; i++)
            sums->tuned[cell++ * self->split->summary.folds + index] = jobs[job].description;
    return status;
}

/* Ranks the predictors by one metric, and compares each with the best. */
static void compare(const sg_evaluation *self, uint32_t metric)
{
    uint64_t stride = self->metrics.count;
    sg_rank_results(&self->results[metric], self->count, self->metrics.count);
    if (!self->intervals) return;
    uint64_t best = metric;
    for (uint64_t cell = metric; cell < self->count * stride; cell += stride) {
        sg_result_set_interval(&self->results[cell], &self->deviations[cell]);
        if (self->results[cell].rank == 1) best = cell;
    }
    for (uint64_t cell = metric; cell < self->count * stride; cell += stride)
        sg_result_compare(&self->results[cell], &self->deviations[cell], &self->results[best],
                          &self->deviations[best]);
}

static simgraph_status sum_up(simgraph_context *ctx, sg_arena *arena, sg_evaluation *self,
                              const totals *sums)
{
    uint32_t folds = self->split->summary.folds;
    uint32_t metrics = self->metrics.count;
    uint64_t cells = (uint64_t)self->count * metrics;
    self->results = SG_NEW(ctx, arena, simgraph_result, cells);
    self->curves = SG_NEW(ctx, arena, simgraph_curve, self->count);
    double *recall = SG_NEW(ctx, arena, double, self->curve_points);
    if (arena->status) return arena->status;
    for (uint64_t cell = 0; cell < cells; cell++) {
        simgraph_result *result = &self->results[cell];
        simgraph_status status = sg_result_new(ctx, arena, &self->metrics.list[cell % metrics],
                                               folds, &sums->figures[cell], cells, result);
        if (status) return status;
        result->measure = self->predictors[cell / metrics].name;
        if (sums->tuned[cell * folds]) result->tuned = &sums->tuned[cell * folds];
    }
    for (uint32_t i = 0; i < metrics; i++)
        compare(self, i);
    for (uint32_t i = 0; i < self->count; i++) {
        sg_curve_sums curve = sums->curves[i];
        for (uint32_t point = 0; point < curve.count; point++) {
            recall[point] = (double)point / (curve.count - 1);
            curve.precision[point] /= folds;
            curve.false_positive_rate[point] /= folds;
        }
        for (uint32_t rank = 0; rank < curve.depth; rank++)
            curve.recall_at[rank] /= folds;
        self->curves[i] = (simgraph_curve){curve.count,     recall,
                                           curve.precision, curve.false_positive_rate,
                                           curve.depth,     curve.recall_at};
    }
    return SIMGRAPH_OK;
}

simgraph_status sg_evaluate(simgraph_context *ctx, sg_arena *arena, sg_evaluation *evaluation)
{
    uint32_t folds = evaluation->split->summary.folds;
    uint32_t points = evaluation->curve_points;
    uint64_t figures = (uint64_t)folds * evaluation->count * evaluation->metrics.count;
    uint32_t depth = SG_MIN(evaluation->recall_depth, evaluation->split->domain.target_count);
    if (evaluation->intervals)
        evaluation->deviations = SG_NEW_ZEROED(ctx, arena, sg_deviations, figures / folds);
    totals sums;
    sums.figures = SG_NEW_ZEROED(ctx, arena, sg_figure, figures);
    sums.tuned = SG_NEW(ctx, arena, const char *, figures);
    sums.curves = SG_NEW(ctx, arena, sg_curve_sums, evaluation->count);
    for (uint32_t i = 0; i < evaluation->count && !arena->status; i++) {
        sums.curves[i].count = points;
        sums.curves[i].depth = depth;
        sums.curves[i].recall_at = SG_NEW_ZEROED(ctx, arena, double, depth);
        sums.curves[i].precision = SG_NEW_ZEROED(ctx, arena, double, points);
        sums.curves[i].false_positive_rate = SG_NEW_ZEROED(ctx, arena, double, points);
    }
    simgraph_status status = arena->status;
    for (uint32_t index = 0; index < folds && !status; index++) {
        sg_fold fold = {0};
        sg_step step;
        status = sg_step_begin(ctx, "evaluating", index, folds, &step);
        if (!status) status = run_fold(ctx, arena, evaluation, index, &sums, &fold);
        sg_step_end(ctx, &step);
        sg_fold_close(&fold);
    }
    return status ? status : sum_up(ctx, arena, evaluation, &sums);
}
