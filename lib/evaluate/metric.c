/* The list of metrics, and the reading of their names. */
#include "evaluate/metric.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>

typedef struct metric_kind {
    const char *name;
    sg_metric_formula *value;
    sg_metric_influence *influence;
    sg_metric_scope scope;
    bool has_depth;
} metric_kind;

static const metric_kind kinds[] = {
    {"auc", sg_auc, sg_auc_influence, SG_METRIC_OVERALL, false},
    {"precision", sg_precision, sg_precision_influence, SG_METRIC_OVERALL, true},
    {"average-precision", sg_average_precision, sg_average_precision_influence, SG_METRIC_OVERALL,
     false},
    {"recall", sg_recall, NULL, SG_METRIC_PER_SOURCE, true},
    {"source-precision", sg_precision, NULL, SG_METRIC_PER_SOURCE, true},
    {"hit-rate", sg_hit_rate, NULL, SG_METRIC_PER_SOURCE, true},
    {"ndcg", sg_ndcg, NULL, SG_METRIC_PER_SOURCE, true},
    {"map", sg_average_precision, NULL, SG_METRIC_PER_SOURCE, true},
    {"mrr", sg_reciprocal_rank, NULL, SG_METRIC_PER_SOURCE, false},
    {"agreement", sg_auc, NULL, SG_METRIC_PER_SOURCE, false},
    {"percentile", sg_percentile, NULL, SG_METRIC_PER_SOURCE, false},
    {"coverage", NULL, NULL, SG_METRIC_COVERAGE, true},
    {"hits", sg_hits, sg_hits_influence, SG_METRIC_GIVEN_NEGATIVES, true},
};

/* What "mrr" means on a split that has negatives. */
static const metric_kind mrr_among_negatives = {"mrr", sg_reciprocal_rank_among_negatives,
                                                sg_reciprocal_rank_influence,
                                                SG_METRIC_GIVEN_NEGATIVES, false};

static simgraph_status find_kind(simgraph_context *ctx, const char *name, const metric_kind **kind)
{
    size_t length = strcspn(name, "@");
    sg_suggestion suggestion = {.word = name, .length = length};
    char known[256] = "";
    for (size_t i = 0; i < SG_LENGTH(kinds); i++) {
        *kind = &kinds[i];
        if (strlen(kinds[i].name) == length && memcmp(kinds[i].name, name, length) == 0)
            return SIMGRAPH_OK;
        char written[32];
        sg_format(ctx, written, sizeof written, "%s%s", kinds[i].name,
                  kinds[i].has_depth ? "@K" : "");
        sg_append_name(ctx, known, sizeof known, written);
        sg_suggestion_offer(&suggestion, kinds[i].name);
    }
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   "unknown metric '%.64s'; did you mean '%s'? The metrics are %s", name,
                   suggestion.nearest, known);
}

static simgraph_status read_depth(simgraph_context *ctx, const metric_kind *kind, sg_metric *metric)
{
    const char *at = strchr(metric->name, '@');
    if (!kind->has_depth && !at) return SIMGRAPH_OK;
    if (!kind->has_depth)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "the metric '%.64s' takes no depth; write %s",
                       metric->name, kind->name);
    bool takes_percent = kind->influence == sg_precision_influence;
    size_t length = at ? strlen(at + 1) : 0;
    metric->percent = takes_percent && length > 0 && at[length] == '%';
    length -= metric->percent;
    if (length > 0 && sg_parse_number(ctx, at + 1, length, &metric->depth) &&
        isfinite(metric->depth) && metric->depth > 0 &&
        (metric->percent || metric->depth == floor(metric->depth)))
        return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   "the metric '%.64s' needs a whole number from 1, as in %s@10%s", metric->name,
                   kind->name, takes_percent ? ", or a percentage, as in precision@10%" : "");
}

static simgraph_status check_against_split(simgraph_context *ctx, const simgraph_split *split,
                                           const sg_metric *metric)
{
    if (metric->scope == SG_METRIC_GIVEN_NEGATIVES) {
        if (metric->depth <= (double)split->negatives.count) return SIMGRAPH_OK;
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "%.64s needs at least %.0f negatives, but there are %" PRIu64
                       "; list them with " SG_SETTING("negatives"), metric->name, metric->depth,
                                                      split->negatives.count);
    }
    if (metric->scope == SG_METRIC_COVERAGE &&
        (split->options.sampled_sources || split->options.sampled_negatives))
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "%.64s grows with the number of sources, so no sample estimates it; "
                       "evaluate it without one",
                       metric->name);
    if (!split->options.sampled_negatives ||
        (metric->scope == SG_METRIC_OVERALL && metric->value == sg_auc))
        return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   SG_SETTING("sample-negatives") " estimates auc alone, and would flatter %.64s; "
                                                  "use " SG_SETTING("sample-sources"),
                                                                    metric->name);
}

static simgraph_status tabulate_discounts(simgraph_context *ctx, sg_arena *arena,
                                          uint32_t longest_list, sg_metric *metric)
{
    uint32_t depth = (uint32_t)fmin(metric->depth, longest_list);
    double *discounts = SG_NEW_ZEROED(ctx, arena, double, (uint64_t)depth + 1);
    for (uint32_t rank = 1; discounts && rank <= depth; rank++)
        discounts[rank] = discounts[rank - 1] + 1 / log2(1.0 + rank);
    metric->discounts = discounts;
    return arena->status;
}

static simgraph_status parse(simgraph_context *ctx, sg_arena *arena, const simgraph_split *split,
                             const char *name, sg_metric *metric)
{
    if (!name) return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "a metric's name is NULL");
    const metric_kind *kind = NULL;
    simgraph_status status = find_kind(ctx, name, &kind);
    if (status) return status;
    if (kind->value == sg_reciprocal_rank && split->negatives.count) kind = &mrr_among_negatives;
    *metric = (sg_metric){.name = sg_copy_text(ctx, arena, name),
                          .scope = kind->scope,
                          .value = kind->value,
                          .influence = kind->influence,
                          .lower_is_better = kind->value == sg_percentile};
    if (!metric->name) return arena->status;
    status = read_depth(ctx, kind, metric);
    if (!status) status = check_against_split(ctx, split, metric);
    if (!status && kind->value == sg_ndcg)
        status = tabulate_discounts(ctx, arena, split->domain.target_count, metric);
    return status;
}

/* The names end with NULL. */
static const char *const *default_metrics(const simgraph_split *split)
{
    static const char *const links[] = {"average-precision", "precision@10%", "auc", NULL};
    static const char *const recommendations[] = {"recall@20", "ndcg@20", "auc", NULL};
    static const char *const sampled[] = {"auc", NULL};
    static const char *const many_negatives[] = {"hits@20", "auc", NULL};
    static const char *const few_negatives[] = {"hits@1", "auc", NULL};
    if (split->negatives.count)
        return split->negatives.count >= 100 ? many_negatives : few_negatives;
    if (split->options.sampled_negatives) return sampled;
    return sg_split_joins_two_types(split) ? recommendations : links;
}

simgraph_status sg_metrics_new(simgraph_context *ctx, sg_arena *arena, const simgraph_split *split,
                               uint32_t count, const char *const *names, sg_metrics *metrics)
{
    if (count == 0)
        for (names = default_metrics(split); names[count];)
            count++;
    *metrics = (sg_metrics){count, SG_NEW(ctx, arena, sg_metric, count)};
    simgraph_status status = arena->status;
    for (uint32_t i = 0; i < count && !status; i++)
        status = parse(ctx, arena, split, names[i], &metrics->list[i]);
    return status;
}

bool sg_metrics_have(sg_metrics metrics, sg_metric_scope scope)
{
    for (uint32_t i = 0; i < metrics.count; i++)
        if (metrics.list[i].scope == scope) return true;
    return false;
}
