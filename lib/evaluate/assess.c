/* Runs the passes that the metrics need, and compares plain lists of positives and negatives. */
#include "evaluate/assess.h"

#include "base/progress.h"
#include "base/text.h"
#include "evaluate/batch.h"
#include "evaluate/pass.h"

void sg_assess_tally(const sg_assessment *job, sg_metric_scope scope, const sg_tally *tally)
{
    for (uint32_t i = 0; i < job->metrics.count; i++) {
        const sg_metric *metric = &job->metrics.list[i];
        if (metric->scope == scope)
            job->figures[i] = (sg_figure){.value = metric->value(metric, tally)};
    }
    if (scope == SG_METRIC_OVERALL && job->curves && job->curves->count)
        sg_curve_add(tally, 1, job->curves);
}

/* A pair call holds a distance to the tolerance of that distance. It holds a global similarity only
 * to that of the row's largest, which leaves the order of tiny scores open. */
static simgraph_status place_list(simgraph_context *ctx, const sg_assessment *job,
                                  const sg_sparse *list, uint64_t *sort_keys)
{
    const sg_domain *domain = &job->fold->split->domain;
    const sg_measure *measure = job->model->measure;
    sg_arena scratch = {0};
    sg_pass pass;
    simgraph_status status = sg_pass_new(ctx, &scratch, job->fold, job->model, list,
                                         sg_overall_pairing(job->fold), &pass);
    if (!status) {
        sg_sources sources = {.count = domain->source_count, .ids = domain->sources};
        bool from_rows = pass.both_ways || !(measure->cheap_pairs || measure->about.distance);
        status = sg_pass_positives(ctx, &pass, sources, from_rows, sort_keys);
    }
    sg_arena_free(&scratch);
    return status;
}

/* Tallies a list of positives against one of negatives, and adds the deviations of the positives.
 * Where the negatives are a sample, it adds theirs too. */
static simgraph_status tally_lists(simgraph_context *ctx, sg_arena *scratch,
                                   const sg_assessment *job, sg_metric_scope scope,
                                   const sg_sparse *positives, const sg_sparse *negatives,
                                   sg_tally *tally)
{
    *tally = sg_tally_new(ctx, scratch, sg_sparse_entries(positives));
    sg_tally swapped = sg_tally_new(ctx, scratch, sg_sparse_entries(negatives));
    simgraph_status status = scratch->status;
    if (!status) status = place_list(ctx, job, positives, tally->levels);
    if (!status) status = place_list(ctx, job, negatives, swapped.levels);
    if (status) return status;
    sg_tally_start(tally, sg_sparse_entries(positives));
    for (uint64_t i = 0; i < sg_sparse_entries(negatives); i++)
        tally->negatives[sg_tally_slot(tally, swapped.levels[i])]++;
    status =
        sg_add_deviations(ctx, (sg_rankings){1, &job, tally, positives, scope, SG_TALLIED_LISTS});
    if (status || !job->deviations || scope == SG_METRIC_GIVEN_NEGATIVES) return status;

    sg_tally_start(&swapped, sg_sparse_entries(negatives));
    for (uint64_t level = 0; level < tally->level_count; level++)
        swapped.negatives[sg_tally_slot(&swapped, tally->levels[level])] += tally->positives[level];
    return sg_add_deviations(
        ctx, (sg_rankings){1, &job, &swapped, negatives, scope, SG_TALLIED_LISTS_SWAPPED});
}

static simgraph_status assess_given_negatives(simgraph_context *ctx, sg_arena *scratch,
                                              const sg_assessment *job)
{
    sg_tally tally;
    simgraph_status status = tally_lists(ctx, scratch, job, SG_METRIC_GIVEN_NEGATIVES,
                                         &job->fold->held_out, &job->fold->given_negatives, &tally);
    if (!status) sg_assess_tally(job, SG_METRIC_GIVEN_NEGATIVES, &tally);
    return status;
}

static simgraph_status assess_sampled_negatives(simgraph_context *ctx, sg_arena *scratch,
                                                const sg_assessment *job)
{
    const sg_fold *fold = job->fold;
    sg_tally tally;
    simgraph_status status =
        tally_lists(ctx, scratch, job, SG_METRIC_OVERALL, &fold->sampled_positives,
                    &fold->sampled_negatives, &tally);
    if (status) return status;
    double positives = (double)sg_tally_positives(&tally);
    double negatives = (double)sg_tally_negatives(&tally);
    for (uint32_t i = 0; i < job->metrics.count; i++)
        if (job->metrics.list[i].scope == SG_METRIC_OVERALL)
            job->figures[i] = sg_sampled_figure(sg_auc(NULL, &tally), sg_auc_variance(&tally),
                                                SG_MIN(positives, negatives));
    double odds = (double)fold->split->non_edges / (double)sg_sparse_entries(&fold->positives);
    if (job->curves && job->curves->count)
        sg_curve_add(&tally, odds * positives / negatives, job->curves);
    return SIMGRAPH_OK;
}

static simgraph_status run_passes(simgraph_context *ctx, const sg_assessment *job, bool overall)
{
    simgraph_status (*passes[SG_METRIC_SCOPES])(simgraph_context *, sg_arena *,
                                                const sg_assessment *);
    uint32_t count = 0;
    if (overall)
        passes[count++] =
            job->fold->sampled_negatives.offsets ? assess_sampled_negatives : sg_assess_overall;
    if (sg_metrics_have(job->metrics, SG_METRIC_PER_SOURCE) || (job->curves && job->curves->depth))
        passes[count++] = sg_assess_per_source;
    if (sg_metrics_have(job->metrics, SG_METRIC_COVERAGE)) passes[count++] = sg_assess_coverage;
    if (sg_metrics_have(job->metrics, SG_METRIC_GIVEN_NEGATIVES))
        passes[count++] = assess_given_negatives;

    simgraph_status status = SIMGRAPH_OK;
    for (uint32_t i = 0; i < count && !status; i++) {
        sg_arena scratch = {0};
        sg_step step;
        status = sg_step_begin(ctx, "evaluating", i, count, &step);
        if (!status) status = passes[i](ctx, &scratch, job);
        sg_step_end(ctx, &step);
        sg_arena_free(&scratch);
    }
    return status;
}

/* The assessments of one call. Those that the batch admits wait there for their overall metrics. */
typedef struct agenda {
    sg_measure_batch batch;
    const sg_assessment *waiting[SG_SUM_LANES];
    uint32_t count;
    uint32_t done;
} agenda;

static simgraph_status run_batch(simgraph_context *ctx, agenda *self)
{
    double lanes = self->batch.lanes.count;
    sg_tally tallies[SG_SUM_LANES];
    sg_step step;
    simgraph_status status =
        sg_step_begin(ctx, "evaluating", self->done / lanes, self->count / lanes, &step);
    if (!status) status = sg_measure_batch_tally(ctx, &self->batch, tallies);
    sg_step_end(ctx, &step);
    for (uint32_t lane = 0; lane < self->batch.lanes.count && !status; lane++)
        sg_assess_tally(self->waiting[lane], SG_METRIC_OVERALL, &tallies[lane]);
    if (!status)
        status = sg_add_deviations(ctx, (sg_rankings){self->batch.lanes.count, self->waiting,
                                                      tallies, &self->batch.fold->held_out,
                                                      SG_METRIC_OVERALL, SG_TALLIED_ALL});
    self->done += self->batch.lanes.count;
    sg_measure_batch_clear(&self->batch);
    return status;
}

static simgraph_status serve(simgraph_context *ctx, sg_arena *arena, agenda *self,
                             sg_assessment *job)
{
    const sg_trainer *predictor = job->predictor;
    simgraph_model *model = NULL;
    sg_step step;
    job->fold = self->batch.fold;
    simgraph_status status = sg_step_begin(ctx, "evaluating", self->done, self->count, &step);
    if (!status)
        status = predictor->train(ctx, predictor->data, job->fold, job->trained_for, &model);
    job->model = model;
    if (!status && (predictor->per_metric || model->report)) {
        job->description = sg_copy_text(ctx, arena, model->description);
        status = arena->status;
    }
    bool overall =
        (job->curves && job->curves->count) || sg_metrics_have(job->metrics, SG_METRIC_OVERALL);
    bool batched = !status && overall && sg_measure_batch_admits(&self->batch, model);
    if (batched) {
        self->waiting[self->batch.lanes.count] = job;
        status = sg_measure_batch_add(ctx, &self->batch, model);
    }
    if (!status) status = run_passes(ctx, job, overall && !batched);
    self->done += !batched;
    sg_step_end(ctx, &step);
    simgraph_model_free(model);
    return status;
}

simgraph_status sg_assess(simgraph_context *ctx, sg_arena *arena, const sg_fold *fold,
                          uint32_t count, sg_assessment *jobs)
{
    agenda self = {.batch.fold = fold, .count = count};
    sg_step whole; /* keeps the progress from falling back while assessments wait */
    simgraph_status status = sg_step_begin(ctx, "evaluating", 0, 1, &whole);
    for (uint32_t i = 0; i < count && !status; i++) {
        status = serve(ctx, arena, &self, &jobs[i]);
        bool due =
            self.batch.lanes.count == SG_SUM_LANES || (self.batch.lanes.count && i + 1 == count);
        if (!status && due) status = run_batch(ctx, &self);
    }
    sg_step_end(ctx, &whole);
    sg_measure_batch_clear(&self.batch);
    return status;
}
