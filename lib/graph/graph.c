/* The life of a graph, and the questions that it answers without a measure. */
#include "graph/graph.h"

#include "base/text.h"
#include "graph/edited.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>

simgraph_status sg_graph_new(simgraph_context *ctx, simgraph_graph **graph)
{
    sg_arena arena = {0};
    *graph = SG_NEW(ctx, &arena, simgraph_graph, 1);
    if (!*graph) return arena.status;
    **graph = (simgraph_graph){.arena = arena, .references = 1, .lock = PTHREAD_MUTEX_INITIALIZER};
    return SIMGRAPH_OK;
}

simgraph_status sg_graph_finish(simgraph_context *ctx, simgraph_graph *graph)
{
    sg_events_find_range(&graph->events, &graph->adjacency);
    size_t type_count = graph->nodes.type_count;
    if (type_count == 0 || graph->type_links) return SIMGRAPH_OK;
    bool *links = SG_NEW_ZEROED(ctx, &graph->arena, bool, (type_count * type_count));
    if (!links) return graph->arena.status;
    const uint8_t *types = graph->nodes.types;
    for (uint32_t node = 0; node < graph->adjacency.size; node++) {
        sg_vector row = sg_sparse_row(&graph->adjacency, node);
        for (uint32_t i = 0; i < row.count; i++)
            links[types[node] * type_count + types[row.indices[i]]] = true;
    }
    graph->type_links = links;
    return SIMGRAPH_OK;
}

simgraph_graph *sg_graph_retain(const simgraph_graph *graph)
{
    simgraph_graph *held = (simgraph_graph *)graph;
    atomic_fetch_add(&held->references, 1);
    return held;
}

void simgraph_graph_free(simgraph_graph *graph) /* NOLINT(misc-no-recursion): one level deep */
{
    while (graph && atomic_fetch_sub(&graph->references, 1) == 1) {
        simgraph_graph *parent = (simgraph_graph *)graph->parent;
        if (graph->edited) sg_edited_release(graph->edited);
        if (graph->mapping) munmap(graph->mapping, graph->mapping_size);
        pthread_mutex_destroy(&graph->lock);
        sg_arena_free(&graph->arena);
        graph = parent;
    }
}

simgraph_status sg_graph_transpose(simgraph_context *ctx, sg_arena *arena,
                                   const simgraph_graph *graph, sg_sparse *transpose)
{
    *transpose = graph->edited ? graph->edited->transpose : graph->adjacency;
    if (graph->edited || !graph->directed) return SIMGRAPH_OK;
    return sg_sparse_transpose(ctx, arena, &graph->adjacency, transpose);
}

simgraph_status sg_graph_check_nodes(simgraph_context *ctx, const simgraph_graph *graph,
                                     const char *role, uint64_t count, const simgraph_node *nodes)
{
    uint32_t node_count = graph->adjacency.size;
    for (uint64_t i = 0; i < count; i++)
        if (nodes[i] >= node_count)
            return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                           "%s id %u (at position %" PRIu64
                           ") is out of range: the graph has %u nodes",
                           role, nodes[i], i, node_count);
    return SIMGRAPH_OK;
}

simgraph_status sg_graph_find_type(simgraph_context *ctx, const simgraph_graph *graph,
                                   const char *name, int *type)
{
    *type = SG_ANY_TYPE;
    if (!name) return SIMGRAPH_OK;
    const sg_nodes *nodes = &graph->nodes;
    if (nodes->type_count == 0)
        return sg_fail(
            ctx, SIMGRAPH_ERROR_NOT_FOUND,
            "unknown type '%s': the graph has no types; name them with " SG_SETTING("types"), name);
    for (uint32_t i = 0; i < nodes->type_count; i++)
        if (strcmp(name, sg_string_at(&nodes->type_names, i)) == 0) {
            *type = (int)i;
            return SIMGRAPH_OK;
        }
    char known[256] = "";
    for (uint32_t i = 0; i < nodes->type_count; i++)
        sg_append_name(ctx, known, sizeof known, sg_string_at(&nodes->type_names, i));
    return sg_fail(ctx, SIMGRAPH_ERROR_NOT_FOUND, "unknown type '%s': the graph's types are %s",
                   name, known);
}

const double *sg_graph_back_cost(const simgraph_graph *graph, simgraph_node row, uint64_t entry)
{
    if (graph->directed || !graph->costs) return NULL;
    const sg_sparse *matrix = &graph->adjacency;
    simgraph_node column = matrix->indices[entry];
    sg_vector back = sg_sparse_row(matrix, column);
    uint64_t mirror = matrix->offsets[column] + sg_lower_bound(back.indices, back.count, row);
    return graph->costs[mirror] != graph->costs[entry] ? graph->costs + mirror : NULL;
}

uint32_t simgraph_graph_node_count(const simgraph_graph *graph)
{
    return graph ? graph->adjacency.size : 0;
}

uint64_t simgraph_graph_edge_count(const simgraph_graph *graph)
{
    return graph ? sg_sparse_entries(&graph->adjacency) / (graph->directed ? 1 : 2) : 0;
}

bool simgraph_graph_is_directed(const simgraph_graph *graph)
{
    return graph && graph->directed;
}

bool simgraph_graph_is_weighted(const simgraph_graph *graph)
{
    return graph && graph->adjacency.values;
}

double simgraph_graph_reciprocity(const simgraph_graph *graph)
{
    if (simgraph_graph_edge_count(graph) == 0) return 0;
    if (!graph->directed) return 1;
    const sg_sparse *matrix = &graph->adjacency;
    uint64_t mutual_pairs = 0;
    for (uint32_t node = 0; node < matrix->size; node++) {
        sg_vector row = sg_sparse_row(matrix, node);
        for (uint32_t i = 0; i < row.count && row.indices[i] < node; i++)
            mutual_pairs += sg_vector_has(sg_sparse_row(matrix, row.indices[i]), node);
    }
    return 2 * (double)mutual_pairs / (double)sg_sparse_entries(matrix);
}

uint64_t simgraph_graph_dropped(const simgraph_graph *graph, simgraph_dropped reason)
{
    return graph && (unsigned)reason < SG_DROP_REASONS ? graph->dropped[reason] : 0;
}

uint32_t simgraph_graph_neighbors(const simgraph_graph *graph, simgraph_node node,
                                  const simgraph_node **neighbors, const double **weights)
{
    sg_vector row = {0};
    if (node < simgraph_graph_node_count(graph)) row = sg_sparse_row(&graph->adjacency, node);
    if (neighbors) *neighbors = row.indices;
    if (weights) *weights = row.values;
    return row.count;
}

simgraph_status simgraph_graph_components(simgraph_context *ctx, const simgraph_graph *graph,
                                          uint32_t *components, uint32_t *count)
{
    if (!ctx || !graph || !count) return sg_fail_null(ctx);
    sg_arena scratch = {0};
    if (!components) components = SG_NEW(ctx, &scratch, uint32_t, graph->adjacency.size);
    if (!components) return scratch.status;
    *count = sg_sparse_components(&graph->adjacency, components);
    sg_arena_free(&scratch);
    return SIMGRAPH_OK;
}

const char *simgraph_graph_label(const simgraph_graph *graph, simgraph_node node)
{
    if (node >= simgraph_graph_node_count(graph) || !graph->nodes.labels.offsets) return NULL;
    return sg_string_at(&graph->nodes.labels, node);
}

const char *simgraph_graph_name(const simgraph_graph *graph, simgraph_node node)
{
    if (node >= simgraph_graph_node_count(graph) || !graph->nodes.names.offsets) return NULL;
    const char *name = sg_string_at(&graph->nodes.names, node);
    return *name ? name : NULL;
}

const char *simgraph_graph_type(const simgraph_graph *graph, simgraph_node node)
{
    if (node >= simgraph_graph_node_count(graph) || !graph->nodes.types) return NULL;
    return simgraph_graph_type_at(graph, graph->nodes.types[node]);
}

uint32_t simgraph_graph_type_count(const simgraph_graph *graph)
{
    return graph ? graph->nodes.type_count : 0;
}

const char *simgraph_graph_type_at(const simgraph_graph *graph, uint32_t index)
{
    if (index >= simgraph_graph_type_count(graph)) return NULL;
    return sg_string_at(&graph->nodes.type_names, index);
}
