/* Metrics of each source's own ranking. One row gives a source's positives and negatives alike.
 * Values are kept by source and averaged in that order, so the mean does not depend on threads. */
#include "evaluate/assess.h"
#include "evaluate/class_counter.h"

#include <math.h>

typedef struct workspace {
    _Alignas(64) sg_tally tally;
    uint32_t *class_bounds;
} workspace;

typedef struct ranker {
    const sg_assessment *job;
    sg_pass pass;
    sg_class_counter classes;
    workspace *workspaces;
    double *values; /* [source * metrics + metric] */
} ranker;

static void rank_source(void *data, const sg_marked_row *marked)
{
    const ranker *self = data;
    const sg_assessment *job = self->job;
    const sg_row *row = marked->row;
    const workspace *own = &self->workspaces[marked->worker];
    sg_tally tally = own->tally;
    sg_row_positives(marked, tally.levels);
    sg_tally_start(&tally, sg_sparse_degree(self->pass.positives, row->source.id));
    for (uint32_t i = 0; i < row->count; i++)
        if (sg_row_negative(marked, i))
            tally.negatives[sg_tally_slot(&tally, sg_model_place(job->model, row->scores[i]))]++;
    if (job->model->background)
        sg_class_counter_add_row(&self->classes, marked, &tally, own->class_bounds);
    sg_tally_finish(&tally, sg_fold_negatives(job->fold, row->source.id));

    for (uint32_t i = 0; i < job->metrics.count; i++) {
        const sg_metric *metric = &job->metrics.list[i];
        if (metric->scope == SG_METRIC_PER_SOURCE)
            self->values[marked->index * job->metrics.count + i] = metric->value(metric, &tally);
    }
}

/* A source whose candidates are all positives has no agreement, and is passed over. */
static simgraph_status average(simgraph_context *ctx, const ranker *self, uint32_t metric)
{
    const sg_assessment *job = self->job;
    sg_sources sources = job->fold->tested;
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (uint64_t i = 0; i < sources.count; i++) {
        double value = self->values[i * job->metrics.count + metric];
        if (isnan(value)) continue;
        count++;
        sum += value;
        squares += value * value;
    }
    if (count == 0)
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "no source has both a held-out edge and another candidate, which %s needs; "
                       "use " SG_SETTING("metric auc"), job->metrics.list[metric].name);
    double variance = (squares - sum * sum / count) / (count * SG_MAX(count - 1, 1));
    job->figures[metric] =
        sg_is_sample(sources)
            ? sg_sampled_figure(sum / count, variance * sg_unsampled_share(sources), count)
            : (sg_figure){.value = sum / count};
    return SIMGRAPH_OK;
}

static simgraph_status make_room(simgraph_context *ctx, sg_arena *scratch, ranker *self)
{
    sg_sources sources = self->job->fold->tested;
    uint64_t most = 0;
    for (uint32_t i = 0; i < sources.count; i++)
        most = SG_MAX(most, sg_sparse_degree(self->pass.positives, sources.ids[i]));
    self->values = SG_NEW(ctx, scratch, double, (uint64_t)sources.count * self->job->metrics.count);
    self->workspaces = SG_NEW(ctx, scratch, workspace, self->pass.workers);
    for (uint32_t worker = 0; worker < self->pass.workers && !scratch->status; worker++) {
        self->workspaces[worker].tally = sg_tally_new(ctx, scratch, most);
        self->workspaces[worker].class_bounds = SG_NEW(ctx, scratch, uint32_t, 2 * most + 1);
    }
    if (scratch->status || !self->job->model->background) return scratch->status;
    return sg_class_counter_new(ctx, scratch, &self->pass, &self->classes);
}

simgraph_status sg_assess_per_source(simgraph_context *ctx, sg_arena *scratch,
                                     const sg_assessment *job)
{
    const sg_fold *fold = job->fold;
    sg_sources sources = {fold->tested.count, fold->tested.ids, fold->tested.count};
    ranker self = {.job = job};
    simgraph_status status = sg_pass_new(ctx, scratch, fold, job->model, &fold->positives,
                                         SG_PAIRING_ORDERED, &self.pass);
    if (!status) status = make_room(ctx, scratch, &self);
    if (!status) status = sg_pass_run(ctx, &self.pass, sources, rank_source, &self);
    for (uint32_t i = 0; i < job->metrics.count && !status; i++)
        if (job->metrics.list[i].scope == SG_METRIC_PER_SOURCE) status = average(ctx, &self, i);
    return status;
}
