/* Metrics of each source's own ranking. One row gives a source's positives and negatives alike.
 * Values are kept by source and averaged in that order, so the mean does not depend on threads. */
#include "evaluate/assess.h"
#include "evaluate/class_counter.h"

#include <math.h>

typedef struct workspace {
    _Alignas(64) sg_tally tally;
    uint32_t *class_bounds;
    uint64_t *recall_steps;
} workspace;

typedef struct ranker {
    const sg_assessment *job;
    sg_pass pass;
    sg_class_counter classes;
    workspace *workspaces;
    uint32_t depth;  /* of the curve of recall, or 0 */
    double *values;  /* [source * metrics + metric] */
    double *by_node; /* one metric's deviations; 0 for a node that is not tested */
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

    if (self->depth) sg_recall_steps_add(&tally, self->depth, own->recall_steps);
    for (uint32_t i = 0; i < job->metrics.count; i++) {
        const sg_metric *metric = &job->metrics.list[i];
        if (metric->scope == SG_METRIC_PER_SOURCE)
            self->values[marked->index * job->metrics.count + i] = metric->value(metric, &tally);
    }
}

/* The two ends of an undirected positive tend to err together. Returns the factor by which that
 * raises the variance: 1 + (the sum of their deviations' products) / (the sum of squares). */
static double dependence(const ranker *self)
{
    sg_sources sources = self->job->fold->tested;
    double squares = 0;
    double products = 0;
    for (uint32_t i = 0; i < sources.count; i++) {
        double own = self->by_node[sources.ids[i]];
        sg_vector others = sg_sparse_row(self->pass.positives, sources.ids[i]);
        squares += own * own;
        for (uint32_t j = 0; j < others.count; j++)
            products += own * self->by_node[others.indices[j]];
    }
    return products > 0 ? 1 + products / squares : 1;
}

static void add_deviations(const ranker *self, uint32_t metric, double mean, double count)
{
    const sg_assessment *job = self->job;
    sg_sources sources = job->fold->tested;
    for (uint64_t i = 0; i < sources.count; i++) {
        double value = self->values[i * job->metrics.count + metric];
        self->by_node[sources.ids[i]] = isnan(value) ? 0 : (value - mean) / count;
    }
    double scale = job->fold->training->directed ? 1 : sqrt(dependence(self));
    sg_deviations *deviations = &job->deviations[metric];
    for (uint32_t i = 0; i < sources.count; i++)
        deviations->sums[sg_error_group(sources.ids[i])] += scale * self->by_node[sources.ids[i]];
    deviations->units = fmax(deviations->units, count);
}

static void add_recall_curve(const ranker *self)
{
    uint64_t found = 0;
    for (uint32_t rank = 0; rank < self->depth; rank++) {
        for (uint32_t worker = 0; worker < self->pass.workers; worker++)
            found += self->workspaces[worker].recall_steps[rank];
        self->job->curves->recall_at[rank] +=
            (double)found * SG_RECALL_UNIT / self->job->fold->tested.count;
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
    if (job->deviations) add_deviations(self, metric, sum / count, count);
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
    self->by_node = SG_NEW_ZEROED(ctx, scratch, double, self->pass.positives->size);
    self->workspaces = SG_NEW(ctx, scratch, workspace, self->pass.workers);
    for (uint32_t worker = 0; worker < self->pass.workers && !scratch->status; worker++) {
        self->workspaces[worker].tally = sg_tally_new(ctx, scratch, most);
        self->workspaces[worker].class_bounds = SG_NEW(ctx, scratch, uint32_t, 2 * most + 1);
        self->workspaces[worker].recall_steps = SG_NEW_ZEROED(ctx, scratch, uint64_t, self->depth);
    }
    if (scratch->status || !self->job->model->background) return scratch->status;
    return sg_class_counter_new(ctx, scratch, &self->pass, &self->classes);
}

simgraph_status sg_assess_per_source(simgraph_context *ctx, sg_arena *scratch,
                                     const sg_assessment *job)
{
    const sg_fold *fold = job->fold;
    sg_sources sources = {fold->tested.count, fold->tested.ids, fold->tested.count};
    ranker self = {.job = job, .depth = job->curves ? job->curves->depth : 0};
    simgraph_status status = sg_pass_new(ctx, scratch, fold, job->model, &fold->positives,
                                         SG_PAIRING_ORDERED, &self.pass);
    if (!status) status = make_room(ctx, scratch, &self);
    if (!status) status = sg_pass_run(ctx, &self.pass, sources, rank_source, &self);
    if (!status) add_recall_curve(&self);
    for (uint32_t i = 0; i < job->metrics.count && !status; i++)
        if (job->metrics.list[i].scope == SG_METRIC_PER_SOURCE) status = average(ctx, &self, i);
    return status;
}
