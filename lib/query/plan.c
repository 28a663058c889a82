#include "query/plan.h"

#include "model/kinds.h"
#include "query/joins.h"
#include "query/targets.h"

#include <math.h>

static simgraph_status check_lists(simgraph_context *ctx, const simgraph_graph *graph,
                                   const simgraph_query *query)
{
    if ((!query->sources && query->source_count) || (!query->targets && query->target_count))
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "the query has a count without its list");
    simgraph_status status =
        sg_graph_check_nodes(ctx, graph, "source", query->source_count, query->sources);
    if (status) return status;
    return sg_graph_check_nodes(ctx, graph, "target", query->target_count, query->targets);
}

/* Lists the sources, and marks them in `listed`. */
static uint32_t list_sources(const simgraph_graph *graph, const simgraph_query *query,
                             uint64_t count, int type, uint64_t *listed, simgraph_node *sources)
{
    uint32_t kept = 0;
    for (uint64_t i = 0; i < count; i++) {
        simgraph_node node = query->sources ? query->sources[i] : (simgraph_node)i;
        if (sg_bit(listed, node) || !sg_graph_has_type(graph, node, type)) continue;
        sg_bit_set(listed, node);
        sources[kept++] = node;
    }
    return kept;
}

static bool same_sets(const sg_filter *filter, const uint64_t *sources)
{
    for (simgraph_node node = 0; node < filter->graph->adjacency.size; node++)
        if (sg_bit(sources, node) != sg_filter_has_target(filter, node)) return false;
    return true;
}

static simgraph_status plan_sets(simgraph_context *ctx, sg_arena *arena,
                                 const simgraph_query *query, int source_type, sg_scope scope,
                                 sg_plan *plan)
{
    sg_filter *filter = &plan->ranking.filter;
    const simgraph_graph *graph = filter->graph;
    uint64_t words = sg_bit_words(graph->adjacency.size);
    bool one_source = scope == SG_SCOPE_ONE_SOURCE;
    simgraph_status status = sg_target_bits(ctx, arena, graph, query, one_source, &filter->targets);
    if (status || one_source) return status;

    uint64_t count = query->sources ? query->source_count : graph->adjacency.size;
    uint64_t *listed = SG_NEW_ZEROED(ctx, arena, uint64_t, words);
    simgraph_node *sources = SG_NEW(ctx, arena, simgraph_node, count);
    if (arena->status) return arena->status;
    plan->source_count = list_sources(graph, query, count, source_type, listed, sources);
    plan->sources = sources;
    filter->unordered = scope == SG_SCOPE_OVERALL && !graph->directed && same_sets(filter, listed);
    sg_free(arena, listed);
    return SIMGRAPH_OK;
}

simgraph_status sg_plan_new(simgraph_context *ctx, sg_arena *arena, const simgraph_model *model,
                            const simgraph_query *query, sg_scope scope, sg_plan *plan)
{
    const simgraph_graph *graph = model->graph;
    simgraph_query asked;
    simgraph_status status = sg_copy_options(ctx, query, &asked, sizeof asked);
    if (status) return status;
    if (scope == SG_SCOPE_ONE_SOURCE) asked.source_count = 0;
    *plan = (sg_plan){.ranking = {.filter = {.graph = graph, .exclude_links = asked.exclude_links},
                                  .order = model->order,
                                  .depth = SG_ANY_DEPTH}};
    plan->ranking.order.ascending = model->order.ascending != asked.worst;
    if (asked.cutoff && isnan(*asked.cutoff))
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "the cutoff is not a number");
    if (asked.cutoff) plan->cutoff_key = sg_rank_key(plan->ranking.order, *asked.cutoff);
    int *target_type = &plan->ranking.filter.target_type;

    status = check_lists(ctx, graph, &asked);
    if (!status) status = sg_graph_find_type(ctx, graph, asked.source_type, &plan->source_type);
    if (!status) status = sg_graph_find_type(ctx, graph, asked.target_type, target_type);
    if (!status) status = sg_check_types_join(ctx, model, plan->source_type, *target_type);
    if (!status && asked.exclude_links && !asked.targets && !asked.filter)
        status = sg_model_check_kinds(ctx, model);
    if (!status) status = plan_sets(ctx, arena, &asked, plan->source_type, scope, plan);
    plan->both_ways = plan->ranking.filter.unordered && sg_measure_sums_both_ways(model->measure);
    return status;
}

sg_row_request sg_plan_request(const sg_plan *plan, uint32_t workers, sg_row_visitor visit,
                               void *data)
{
    return (sg_row_request){.count = plan->source_count,
                            .sources = plan->sources,
                            .ranking = &plan->ranking,
                            .both_ways = plan->both_ways,
                            .total = plan->source_count,
                            .workers = workers,
                            .stage = "ranking",
                            .visit = visit,
                            .data = data};
}
