/* The domain of a split: the types between which it predicts links, and their nodes.
 *
 * Two types are related if an edge or a test edge joins them. A pair of unrelated types, such as
 * two people in a table of ratings, is a negative that no sensible measure would propose, so it
 * flatters the measure. Where the caller's types leave one relation, the split keeps to it.
 * Otherwise such candidates are counted. */
#include "split/pairs.h"

#include <string.h>

typedef struct schema {
    int count;       /* of types */
    bool *related;   /* [source type * count + target type] */
    uint64_t *sizes; /* the nodes of each type */
} schema;

static simgraph_status survey(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                              const simgraph_split_options *options, schema *found)
{
    size_t count = graph->nodes.type_count;
    const uint8_t *types = graph->nodes.types;
    found->count = (int)count;
    found->related = SG_NEW(ctx, arena, bool, (count * count));
    found->sizes = SG_NEW_ZEROED(ctx, arena, uint64_t, count);
    if (arena->status) return arena->status;
    memcpy(found->related, graph->type_links, count * count * sizeof *found->related);
    for (simgraph_node node = 0; node < graph->adjacency.size; node++)
        found->sizes[types[node]]++;
    for (uint64_t i = 0; i < options->test_count; i++) {
        simgraph_node source = options->test_sources[i];
        simgraph_node target = options->test_targets[i];
        if (source == target || SG_MAX(source, target) >= graph->adjacency.size) continue;
        found->related[types[source] * count + types[target]] = true;
        if (!graph->directed) found->related[types[target] * count + types[source]] = true;
    }
    return SIMGRAPH_OK;
}

static bool admits(int wanted, int type)
{
    return wanted == SG_ANY_TYPE || wanted == type;
}

static uint64_t pairs_between(const schema *types, int source, int target, bool unordered)
{
    uint64_t size = types->sizes[source];
    return source == target ? size * (size - 1) / (1U + unordered) : size * types->sizes[target];
}

/* If the domain's types admit one relation alone, they become its types. */
static void narrow(const schema *types, sg_domain *domain)
{
    bool unordered = !domain->graph->directed && domain->source_type == domain->target_type;
    sg_domain only = {.graph = domain->graph};
    uint32_t relations = 0;
    for (int source = 0; source < types->count; source++)
        for (int target = unordered ? source : 0; target < types->count; target++) {
            if (!admits(domain->source_type, source) || !admits(domain->target_type, target))
                continue;
            if (types->related[source * types->count + target]) {
                only.source_type = source;
                only.target_type = target;
                relations++;
            } else {
                domain->unrelated += pairs_between(types, source, target, unordered);
            }
        }
    if (relations == 1) *domain = only;
}

static const simgraph_node *nodes_of_type(simgraph_context *ctx, sg_arena *arena,
                                          const simgraph_graph *graph, int type, uint32_t *count)
{
    simgraph_node *nodes = SG_NEW(ctx, arena, simgraph_node, graph->adjacency.size);
    *count = 0;
    for (simgraph_node node = 0; nodes && node < graph->adjacency.size; node++)
        if (sg_graph_has_type(graph, node, type)) nodes[(*count)++] = node;
    return nodes;
}

simgraph_status sg_domain_new(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                              const simgraph_split_options *options, sg_domain *domain)
{
    *domain = (sg_domain){.graph = graph};
    simgraph_status status =
        sg_graph_find_type(ctx, graph, options->source_type, &domain->source_type);
    if (!status)
        status = sg_graph_find_type(ctx, graph, options->target_type, &domain->target_type);
    if (!status && graph->nodes.type_count > 1) {
        schema types;
        status = survey(ctx, arena, graph, options, &types);
        if (!status) narrow(&types, domain);
    }
    if (status) return status;
    domain->sources = nodes_of_type(ctx, arena, graph, domain->source_type, &domain->source_count);
    domain->targets = nodes_of_type(ctx, arena, graph, domain->target_type, &domain->target_count);
    uint32_t fewer = SG_MIN(domain->source_count, domain->target_count);
    domain->unordered = !graph->directed && (domain->source_type == domain->target_type ||
                                             fewer == graph->adjacency.size);
    return arena->status;
}

uint32_t sg_domain_unlinked(const sg_domain *domain, const simgraph_graph *graph,
                            simgraph_node source)
{
    sg_vector links = sg_sparse_row(&graph->adjacency, source);
    if (domain->target_type == SG_ANY_TYPE) return domain->target_count - 1 - links.count;
    uint32_t count = domain->target_count - sg_graph_has_type(graph, source, domain->target_type);
    for (uint32_t i = 0; i < links.count; i++)
        count -= sg_graph_has_type(graph, links.indices[i], domain->target_type);
    return count;
}

simgraph_status sg_domain_edges(simgraph_context *ctx, sg_arena *arena, const sg_domain *domain,
                                sg_pairs *edges)
{
    *edges = sg_pairs_new(ctx, arena, simgraph_graph_edge_count(domain->graph));
    if (arena->status) return arena->status;
    edges->count = 0;
    for (uint32_t i = 0; i < domain->source_count; i++) {
        simgraph_node source = domain->sources[i];
        sg_vector links = sg_sparse_row(&domain->graph->adjacency, source);
        for (uint32_t j = 0; j < links.count; j++) {
            if (!sg_domain_lists(domain, source, links.indices[j])) continue;
            edges->sources[edges->count] = source;
            edges->targets[edges->count++] = links.indices[j];
        }
    }
    if (edges->count > 0) return SIMGRAPH_OK;
    return sg_fail(
        ctx, SIMGRAPH_ERROR_INPUT, "there is nothing to hold out: %s",
        simgraph_graph_edge_count(domain->graph)
        ? "no edge leads from the type of " SG_SETTING("from") " to the type of " SG_SETTING("to")
        : "the graph has no edges");
}
