/* The cost of a measure comes from its catalogue entry: either a forecast of its own, or the reach
 * of its rows, which is counted here around a few sources. Arcs are taken both ways. */
#include "select/budget.h"

#include <math.h>

enum { SAMPLED_SOURCES = 32, HUB_DEGREE = 4096 };

static const double steps_per_edge = 6e4;
static const double fewest_steps = 1.2e9;

/* Counts the links from sources to targets, and lists the sources that have one. */
static sg_extent measure_extent(const simgraph_graph *graph, const sg_sparse *links,
                                const sg_domain *domain, simgraph_node *sources, bool *is_target)
{
    sg_extent extent = {0};
    for (simgraph_node node = 0; node < links->size; node++) {
        if (!sg_graph_has_type(graph, node, domain->source_type)) continue;
        sg_vector row = sg_sparse_row(links, node);
        double before = extent.links;
        for (uint32_t i = 0; i < row.count; i++) {
            if (!sg_graph_has_type(graph, row.indices[i], domain->target_type)) continue;
            extent.links++;
            extent.targets += !is_target[row.indices[i]];
            is_target[row.indices[i]] = true;
        }
        if (extent.links > before) sources[(size_t)extent.sources++] = node;
    }
    return extent;
}

/* Adds one source's edges within two and three steps. Local rankings do not walk a hub's edges. */
static void count_reach(const sg_sparse *links, simgraph_node source, uint32_t stamp,
                        uint32_t *stamps, double *two_steps, double *three_steps)
{
    sg_vector neighbors = sg_sparse_row(links, source);
    for (uint32_t i = 0; i < neighbors.count; i++) {
        sg_vector second = sg_sparse_row(links, neighbors.indices[i]);
        *two_steps += SG_MIN(second.count, HUB_DEGREE);
        *three_steps += second.count;
        for (uint32_t j = 0; j < second.count; j++) {
            simgraph_node node = second.indices[j];
            if (stamps[node] != stamp) *three_steps += sg_sparse_degree(links, node);
            stamps[node] = stamp;
        }
    }
}

simgraph_status sg_budget_new(simgraph_context *ctx, const simgraph_graph *graph,
                              const sg_domain *domain, sg_budget *budget)
{
    sg_arena scratch = {0};
    sg_sparse links = graph->adjacency;
    simgraph_node *sources = SG_NEW(ctx, &scratch, simgraph_node, links.size);
    bool *is_target = SG_NEW_ZEROED(ctx, &scratch, bool, links.size);
    uint32_t *stamps = SG_NEW_ZEROED(ctx, &scratch, uint32_t, links.size);
    simgraph_status status = scratch.status;
    if (!status && graph->directed)
        status = sg_sparse_symmetrize(ctx, &scratch, &graph->adjacency, &links);
    if (!status) {
        sg_extent extent = measure_extent(graph, &links, domain, sources, is_target);
        double two_steps = 0;
        double three_steps = 0;
        for (uint32_t i = 1; i <= SAMPLED_SOURCES; i++)
            count_reach(&links, sources[sg_mix(i) % (uint64_t)extent.sources], i, stamps,
                        &two_steps, &three_steps);
        double entries = (double)sg_sparse_entries(&links);
        *budget = (sg_budget){
            .extent = extent,
            .row_steps = {[SG_COST_TWO_STEPS] = 1000 + 3 * two_steps / SAMPLED_SOURCES,
                          [SG_COST_THREE_STEPS] = 2000 + 2 * three_steps / SAMPLED_SOURCES,
                          [SG_COST_WHOLE_GRAPH] = 30 * (entries + links.size)},
            .entries = entries,
            .steps = fmax(steps_per_edge * entries / 2, fewest_steps)};
    }
    sg_arena_free(&scratch);
    budget->bytes = (double)sg_memory_available(ctx) / 3;
    return status;
}

sg_cost sg_budget_forecast(const sg_budget *budget, const sg_spec *spec)
{
    const sg_measure *measure = spec->measure;
    if (measure->cost) return measure->cost(spec, budget->extent);
    return (sg_cost){.preparing = 20 * budget->entries,
                     .row = budget->row_steps[measure->row_cost]};
}

double sg_budget_strain(const sg_budget *budget, const sg_spec *spec)
{
    sg_cost cost = sg_budget_forecast(budget, spec);
    double time = fmax(sg_budget_total(budget, cost) / budget->steps,
                       2 * cost.preparing / sg_budget_stage(budget));
    if (spec->measure->about.chances) time = 0; /* a learner bounds its own */
    return fmax(time, cost.bytes / fmax(budget->bytes, 1));
}
