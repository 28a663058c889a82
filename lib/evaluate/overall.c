/* Metrics of the one ranking over all candidates.
 *
 * The positives are scored first, which fixes the tally's levels. One pass over the rows then drops
 * each negative into its slot, and keeps nothing else.
 *
 * A sample of sources ranks all their candidates, and so a known share of the whole. Its variance
 * comes from a jackknife, which leaves out each of several groups of sources in turn. */
#include "base/progress.h"
#include "evaluate/assess.h"
#include "evaluate/class_counter.h"

#include <math.h>

typedef struct counter {
    sg_pass pass;
    sg_class_counter classes;
    sg_tally tally;
    sg_slot_index index;
    uint64_t **negatives; /* for each worker and slot */
} counter;

/* The innermost loop of an evaluation. Its inputs are copies, which its stores cannot alias. */
SG_INLINE void count_listed(const counter *self, const sg_marked_row *marked, bool dense)
{
    const sg_row row = *marked->row;
    const sg_slot_index index = self->index;
    const sg_order order = self->pass.model->order;
    const double unranked = sg_ranks_absent(self->pass.model) ? NAN : self->pass.model->absent;
    const uint8_t *marks = marked->marks;
    const simgraph_node first = marked->first_target;
    uint64_t *negatives = self->negatives[marked->worker];
    for (uint32_t i = dense ? first : 0; i < row.count; i++) {
        simgraph_node target = dense ? i : row.targets[i];
        if (target < first || marks[target] || row.scores[i] == unranked) continue;
        negatives[sg_index_slot(&index, sg_place(order, row.scores[i]))]++;
    }
}

static void count_row(void *data, const sg_marked_row *marked)
{
    const counter *self = data;
    if (marked->row->targets)
        count_listed(self, marked, false);
    else
        count_listed(self, marked, true);
    if (self->pass.model->background)
        sg_class_counter_remove_exceptions(&self->classes, marked, &self->index,
                                           self->negatives[marked->worker]);
}

static uint64_t positives_of(const sg_pass *pass, sg_sources sources)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < sources.count; i++)
        count += sg_sparse_degree(pass->positives, sources.ids[i]);
    return count;
}

static uint64_t negatives_of(const sg_pass *pass, sg_sources sources)
{
    if (pass->ranking.filter.unordered) return pass->fold->split->non_edges / 2;
    uint64_t count = 0;
    for (uint32_t i = 0; i < sources.count; i++)
        count += sg_fold_negatives(pass->fold, sources.ids[i]);
    return count;
}

/* Fills the negatives of a tally that has the counter's levels. */
static simgraph_status count_negatives(simgraph_context *ctx, counter *self, sg_sources sources,
                                       const sg_tally *tally)
{
    uint64_t slots = sg_slot_count(tally);
    for (uint32_t worker = 0; worker < self->pass.workers; worker++)
        memset(self->negatives[worker], 0, slots * sizeof(uint64_t));
    simgraph_status status = sg_pass_run(ctx, &self->pass, sources, count_row, self);
    if (!status && self->pass.model->background)
        status =
            sg_class_counter_add_pairs(ctx, &self->classes, sources, &self->index, self->negatives);
    if (status) return status;
    for (uint32_t worker = 0; worker < self->pass.workers; worker++)
        for (uint64_t slot = 0; slot < slots; slot++)
            tally->negatives[slot] += self->negatives[worker][slot];
    sg_tally_finish(tally, negatives_of(&self->pass, sources));
    return SIMGRAPH_OK;
}

static simgraph_status place_positives(simgraph_context *ctx, sg_arena *scratch, counter *self,
                                       sg_sources sources)
{
    const simgraph_model *model = self->pass.model;
    uint64_t count = positives_of(&self->pass, sources);
    self->tally = sg_tally_new(ctx, scratch, count);
    self->negatives = SG_NEW(ctx, scratch, uint64_t *, self->pass.workers);
    if (scratch->status) return scratch->status;

    /* Only a ranking settles the order of a global measure's smallest scores. */
    simgraph_status status = sg_pass_positives(ctx, &self->pass, sources,
                                               !model->measure->cheap_pairs, self->tally.levels);
    if (status) return status;
    sg_tally_start(&self->tally, count);

    for (uint32_t worker = 0; worker < self->pass.workers; worker++)
        self->negatives[worker] = SG_NEW(ctx, scratch, uint64_t, sg_slot_count(&self->tally));
    status = sg_slot_index_new(ctx, scratch, &self->tally, &self->index);
    if (!status && model->background)
        status = sg_class_counter_new(ctx, scratch, &self->pass, &self->classes);
    return status;
}

/* Tallies each group of the sample, and sums their negatives in the counter's tally. */
static simgraph_status count_groups(simgraph_context *ctx, sg_arena *scratch, counter *self,
                                    sg_sources sample, sg_tally groups[SG_SAMPLE_GROUPS])
{
    const uint64_t *sort_keys = self->tally.sort_keys;
    uint64_t slots = sg_slot_count(&self->tally);
    for (uint64_t i = 0; i < SG_SAMPLE_GROUPS; i++) {
        uint64_t begin = i * sample.count / SG_SAMPLE_GROUPS;
        uint64_t end = (i + 1) * sample.count / SG_SAMPLE_GROUPS;
        sg_sources sources = {(uint32_t)(end - begin), sample.ids + begin, sample.population};
        sg_tally *group = &groups[i];
        *group = self->tally;
        group->positives = SG_NEW_ZEROED(ctx, scratch, uint64_t, group->level_count);
        group->negatives = SG_NEW_ZEROED(ctx, scratch, uint64_t, slots);
        if (scratch->status) return scratch->status;

        sg_step step;
        simgraph_status status =
            sg_step_begin(ctx, "evaluating", (double)i, SG_SAMPLE_GROUPS, &step);
        if (!status) status = count_negatives(ctx, self, sources, group);
        sg_step_end(ctx, &step);
        if (status) return status;
        for (uint64_t left = positives_of(&self->pass, sources); left > 0; left--)
            group->positives[sg_tally_slot(group, *sort_keys++) / 2]++;
        for (uint64_t slot = 0; slot < slots; slot++)
            self->tally.negatives[slot] += group->negatives[slot];
    }
    return SIMGRAPH_OK;
}

/* Turns the tally of a group into that of all the other groups. */
static void complement(const sg_tally *whole, const sg_tally *group)
{
    for (uint64_t level = 0; level < whole->level_count; level++)
        group->positives[level] = whole->positives[level] - group->positives[level];
    for (uint64_t slot = 0; slot < sg_slot_count(whole); slot++)
        group->negatives[slot] = whole->negatives[slot] - group->negatives[slot];
}

/* The best N of all candidates answer to the best N × share of a sample's. */
static sg_metric scaled_to(const sg_fold *fold, const sg_metric *metric, const sg_tally *sample)
{
    double candidates = (double)(fold->split->non_edges + sg_sparse_entries(&fold->positives));
    if (fold->split->domain.unordered) candidates /= 2;
    sg_metric scaled = *metric;
    if (!metric->percent)
        scaled.depth *=
            (double)(sg_tally_positives(sample) + sg_tally_negatives(sample)) / candidates;
    return scaled;
}

/* A group's deviation is how far the value falls without it. Each fold has a sample of its own, so
 * its groups get units of their own. */
static sg_figure jackknife(const sg_fold *fold, const sg_metric *metric, const sg_tally *whole,
                           const sg_tally others[SG_SAMPLE_GROUPS], sg_deviations *deviations)
{
    sg_metric scaled = scaled_to(fold, metric, whole);
    double value = metric->value(&scaled, whole);
    double size =
        metric->depth > 0 ? sg_metric_depth(&scaled, whole) : (double)sg_tally_positives(whole);
    double squares = 0;
    for (size_t i = 0; i < SG_SAMPLE_GROUPS; i++) {
        sg_metric rescaled = scaled_to(fold, metric, &others[i]);
        bool defined = sg_tally_positives(&others[i]) && sg_tally_negatives(&others[i]);
        double fall = defined ? value - metric->value(&rescaled, &others[i]) : 1;
        squares += fall * fall;
        if (deviations)
            deviations->sums[((size_t)fold->index * SG_SAMPLE_GROUPS + i) % SG_ERROR_GROUPS] +=
                fall * (SG_SAMPLE_GROUPS - 1) / SG_SAMPLE_GROUPS;
    }
    if (deviations) deviations->units = fmax(deviations->units, size);
    double variance = squares * (SG_SAMPLE_GROUPS - 1) / SG_SAMPLE_GROUPS;
    return sg_sampled_figure(value, variance * sg_unsampled_share(fold->sources), size);
}

simgraph_status sg_assess_overall(simgraph_context *ctx, sg_arena *scratch,
                                  const sg_assessment *job)
{
    const sg_fold *fold = job->fold;
    bool sampled = sg_is_sample(fold->sources);
    sg_pairing pairing = sg_overall_pairing(fold);
    if (sampled && pairing == SG_PAIRING_UNORDERED) pairing = SG_PAIRING_TWICE;
    const sg_sparse *positives =
        pairing == SG_PAIRING_UNORDERED ? &fold->held_out : &fold->positives;
    counter self = {0};
    simgraph_status status =
        sg_pass_new(ctx, scratch, fold, job->model, positives, pairing, &self.pass);
    if (status) return status;
    if (sampled &&
        (!positives_of(&self.pass, fold->sources) || !negatives_of(&self.pass, fold->sources)))
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "the %u sampled sources have no held-out edge, or no other candidate; "
                       "raise " SG_SETTING("sample-sources") ", or use " SG_SETTING("sample-negatives"), fold->sources.count);

    sg_sources sources = fold->sources;
    sources.population = sources.count;
    sg_tally groups[SG_SAMPLE_GROUPS];
    for (uint32_t half = 0; half < 2 && !status; half++) {
        sg_step step;
        status = sg_step_begin(ctx, "evaluating", half, 2, &step);
        if (!status && half == 0)
            status = place_positives(ctx, scratch, &self, sources);
        else if (!status)
            status = sampled ? count_groups(ctx, scratch, &self, sources, groups)
                             : count_negatives(ctx, &self, sources, &self.tally);
        sg_step_end(ctx, &step);
    }
    if (status) return status;

    sg_assess_tally(job, SG_METRIC_OVERALL, &self.tally);
    if (!sampled)
        return sg_add_deviations(
            ctx, (sg_rankings){1, &job, &self.tally, positives, SG_METRIC_OVERALL, SG_TALLIED_ALL});
    for (size_t i = 0; i < SG_SAMPLE_GROUPS; i++)
        complement(&self.tally, &groups[i]);
    for (uint32_t i = 0; i < job->metrics.count; i++)
        if (job->metrics.list[i].scope == SG_METRIC_OVERALL)
            job->figures[i] = jackknife(fold, &job->metrics.list[i], &self.tally, groups,
                                        job->deviations ? &job->deviations[i] : NULL);
    return SIMGRAPH_OK;
}
