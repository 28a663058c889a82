/* A measure is in the default set if it can join the split's types, and if the edges that it must
 * visit for all sources and folds are within a budget. The choice follows from the split alone, and
 * not from the machine, so that results can be repeated. */
#include "evaluate/evaluate.h"
#include "query/plan.h"

#include <math.h>

/* Rough counts of inner-loop steps, over all sources and folds. */
typedef struct workload {
    double rows;
    double steps[SG_ROW_COSTS];
} workload;

/* The first is about half an hour's work, and the others some seconds'. A solver visits the whole
 * graph dozens of times. */
static const double budgets[] = {
    [SG_COST_TWO_STEPS] = 5e11, [SG_COST_THREE_STEPS] = 2e9, [SG_COST_WHOLE_GRAPH] = 2e8};
static const double class_budget = 2e9;

/* Arcs from people to movies end there, so a walk that is to reach new movies must also go back. */
static bool goes_both_ways(const simgraph_split *split)
{
    return split->domain.graph->directed && sg_split_joins_two_types(split);
}

static bool suits(const simgraph_split *split, sg_baseline_use use)
{
    if (use == SG_BASELINE_ORDERED_PAIRS) return !split->domain.unordered;
    return use == SG_BASELINE_ALWAYS ||
           (use == SG_BASELINE_TWO_TYPES) == sg_split_joins_two_types(split);
}

/* The baseline that follows another, or the first after NULL; NULL after the last. */
static const sg_measure *next_baseline(const sg_measure *previous)
{
    const sg_measure *next = NULL;
    for (const sg_measure *const *row = sg_catalog; *row; row++) {
        uint32_t position = (*row)->baseline.position;
        if (position > (previous ? previous->baseline.position : 0) &&
            (!next || position < next->baseline.position))
            next = *row;
    }
    return next;
}

/* `degrees` and `paths` have a 0 for each node. A step visits no edge twice. */
static workload weigh(const simgraph_split *split, double *degrees, double *paths)
{
    const sg_domain *domain = &split->domain;
    const sg_sparse *adjacency = &domain->graph->adjacency;
    double entries = (double)sg_sparse_entries(adjacency);
    for (simgraph_node node = 0; node < adjacency->size; node++) {
        sg_vector links = sg_sparse_row(adjacency, node);
        for (uint32_t i = 0; i < links.count; i++) {
            degrees[links.indices[i]]++;
            paths[node] += sg_sparse_degree(adjacency, links.indices[i]);
        }
    }
    uint64_t sample = SG_MAX(split->options.sampled_sources, split->options.sampled_negatives);
    workload load = {
        .rows = (double)(sample ? SG_MIN(sample, domain->source_count) : domain->source_count) *
                split->summary.folds};
    double share = load.rows / domain->source_count;
    for (uint32_t i = 0; i < domain->source_count; i++) {
        sg_vector links = sg_sparse_row(adjacency, domain->sources[i]);
        double third = 0;
        for (uint32_t j = 0; j < links.count; j++) {
            load.steps[SG_COST_TWO_STEPS] += share * degrees[links.indices[j]];
            third += paths[links.indices[j]];
        }
        load.steps[SG_COST_THREE_STEPS] +=
            share * (goes_both_ways(split) ? 2 * entries : fmin(third, entries));
    }
    load.steps[SG_COST_WHOLE_GRAPH] = load.rows * (entries + adjacency->size);
    return load;
}

/* Fails if the measure cannot join the types, or has too many classes, as real weights give pa. */
static simgraph_status try_measure(simgraph_context *ctx, const simgraph_split *split,
                                   const workload *load, const sg_spec *measure)
{
    simgraph_model *model = NULL;
    simgraph_query query = sg_split_query(split);
    sg_arena scratch = {0};
    sg_plan plan;
    simgraph_status status = sg_model_new(ctx, split->domain.graph, measure, &model);
    if (!status) status = sg_plan_new(ctx, &scratch, model, &query, SG_SCOPE_ONE_SOURCE, &plan);
    double classes = !status && model->background ? model->background->class_count : 0;
    if (classes * fmin(classes * split->summary.folds, load->rows) > class_budget)
        status = SIMGRAPH_ERROR_LIMIT;
    sg_arena_free(&scratch);
    simgraph_model_free(model);
    return status;
}

simgraph_status sg_default_measures(simgraph_context *ctx, sg_arena *arena,
                                    const simgraph_split *split, uint32_t *count,
                                    const char *const **measures)
{
    uint64_t size = split->domain.graph->adjacency.size;
    uint32_t most = 0;
    while (sg_catalog[most])
        most++;
    const char **list = SG_NEW(ctx, arena, const char *, most);
    double *scratch = SG_NEW_ZEROED(ctx, arena, double, 2 * size);
    if (arena->status) return arena->status;
    workload load = weigh(split, scratch, scratch + size);
    sg_free(arena, scratch);
    if (load.steps[SG_COST_TWO_STEPS] > budgets[SG_COST_TWO_STEPS])
        return sg_fail(
            ctx, SIMGRAPH_ERROR_LIMIT,
            "the default measures would each follow about %.1g two-step paths, which could take "
            "hours; use " SG_SETTING("sample-sources 1000") ", or name the measures "
                                                            "with " SG_SETTING("measure"),
                                                                load.steps[SG_COST_TWO_STEPS]);

    *count = 0;
    *measures = list;
    for (const sg_measure *each = NULL; (each = next_baseline(each));) {
        if (load.steps[each->row_cost] > budgets[each->row_cost] ||
            !suits(split, each->baseline.use))
            continue;
        sg_spec *spec = NULL;
        simgraph_status status = sg_spec_new(ctx, arena, each, &spec);
        if (!status && goes_both_ways(split))
            status = sg_spec_set(ctx, arena, spec, "direction", "both");
        if (!status) status = try_measure(ctx, split, &load, spec);
        if (status == SIMGRAPH_ERROR_MEMORY || status == SIMGRAPH_ERROR_CANCELLED) return status;
        if (!status) list[(*count)++] = sg_spec_print(ctx, arena, spec);
        if (arena->status) return arena->status;
    }
    if (*count > 0) return SIMGRAPH_OK;
    return sg_fail(
        ctx, SIMGRAPH_ERROR_UNSUPPORTED,
        "no default measure joins these types at this size; name one with " SG_SETTING("measure"));
}
