/* The index of a graph's labels is made by the first search, under the graph's lock. An edited
 * graph borrows that of its roster. */
#include "graph/find.h"

#include "base/text.h"

static simgraph_status build_index(simgraph_context *ctx, simgraph_graph *graph)
{
    sg_arena arena = {0};
    sg_label_index *index = SG_NEW(ctx, &arena, sg_label_index, 1);
    if (!index) return arena.status;
    simgraph_status status = sg_label_index_build(ctx, &arena, &graph->nodes.labels,
                                                  graph->nodes.types, graph->adjacency.size, index);
    if (!status) {
        sg_arena_adopt(&graph->arena, &arena);
        graph->index = index;
    }
    sg_arena_free(&arena);
    return status;
}

simgraph_status sg_graph_index_labels(simgraph_context *ctx, const simgraph_graph *graph)
{
    if (graph->index || !graph->nodes.labels.offsets) return SIMGRAPH_OK;
    simgraph_graph *shared = graph->edited ? graph->edited->roster->graph : (simgraph_graph *)graph;
    pthread_mutex_lock(&shared->lock);
    simgraph_status status = shared->index ? SIMGRAPH_OK : build_index(ctx, shared);
    pthread_mutex_unlock(&shared->lock);
    ((simgraph_graph *)graph)->index = shared->index;
    return status;
}

simgraph_node sg_parse_id(sg_span label, uint32_t node_count)
{
    if (label.length == 0 || (label.length > 1 && label.text[0] == '0')) return SIMGRAPH_NO_NODE;
    uint64_t id = 0;
    for (size_t i = 0; i < label.length; i++) {
        if (!sg_is_digit(label.text[i])) return SIMGRAPH_NO_NODE;
        id = 10 * id + (uint64_t)(label.text[i] - '0');
        if (id >= node_count) return SIMGRAPH_NO_NODE;
    }
    return (simgraph_node)id;
}

/* Looks among the nodes that edits have added. Those of later versions are passed over. */
static simgraph_node find_added(const simgraph_graph *graph, uint32_t type, sg_span label)
{
    const sg_roster *roster = graph->edited->roster;
    const sg_nodes *nodes = &graph->nodes;
    for (uint64_t slot = sg_roster_home(roster, label);;
         slot = (slot + 1) & (roster->slot_count - 1)) {
        simgraph_node node = roster->slots[slot] - 1;
        if (node == SIMGRAPH_NO_NODE) return node;
        if (node < graph->adjacency.size && (!nodes->types || nodes->types[node] == type) &&
            nodes->labels.offsets[node + 1] - nodes->labels.offsets[node] == label.length + 1 &&
            memcmp(sg_string_at(&nodes->labels, node), label.text, label.length) == 0)
            return node;
    }
}

static simgraph_node find_in_type(const simgraph_graph *graph, uint32_t type, sg_span label)
{
    simgraph_node node =
        sg_label_index_find(graph->index, &graph->nodes.labels, (uint8_t)type, label);
    return node == SIMGRAPH_NO_NODE && graph->edited ? find_added(graph, type, label) : node;
}

/* The node written "type:label", if its type is among those from `first` up to `end`. */
static simgraph_node find_prefixed(const simgraph_graph *graph, uint32_t first, uint32_t end,
                                   sg_span label)
{
    simgraph_node node = SIMGRAPH_NO_NODE;
    for (uint32_t type = first; type < end && node == SIMGRAPH_NO_NODE; type++) {
        const char *name = sg_string_at(&graph->nodes.type_names, type);
        size_t length = strlen(name);
        if (label.length > length && label.text[length] == ':' &&
            memcmp(label.text, name, length) == 0)
            node = find_in_type(graph, type,
                                (sg_span){label.text + length + 1, label.length - length - 1});
    }
    return node;
}

simgraph_status sg_graph_lookup(simgraph_context *ctx, const simgraph_graph *graph, int type,
                                sg_span label, simgraph_node *node)
{
    *node = SIMGRAPH_NO_NODE;
    if (!graph->nodes.labels.offsets) {
        *node = sg_parse_id(label, graph->adjacency.size);
        return SIMGRAPH_OK;
    }
    simgraph_status status = sg_graph_index_labels(ctx, graph);
    if (status) return status;
    uint32_t first = type == SG_ANY_TYPE ? 0 : (uint32_t)type;
    uint32_t end = type == SG_ANY_TYPE ? SG_MAX(graph->nodes.type_count, 1) : first + 1;
    simgraph_node found = SIMGRAPH_NO_NODE;
    for (uint32_t candidate = first; candidate < end; candidate++) {
        simgraph_node other = find_in_type(graph, candidate, label);
        if (other == SIMGRAPH_NO_NODE) continue;
        if (found != SIMGRAPH_NO_NODE)
            return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                           "several types have a node '%.*s'; write %s:%.*s or %s:%.*s",
                           SG_SHOWN(label), simgraph_graph_type(graph, found), SG_SHOWN(label),
                           simgraph_graph_type(graph, other), SG_SHOWN(label));
        found = other;
    }
    bool try_prefix = found == SIMGRAPH_NO_NODE && graph->nodes.type_count;
    *node = try_prefix ? find_prefixed(graph, first, end, label) : found;
    return SIMGRAPH_OK;
}

/* Why a label may be unknown although it looks like one of the graph's, or "". */
static const char *hidden_difference(sg_span label)
{
    if (memmem(label.text, label.length, "\u00a0", 2)) return ", which holds a no-break space";
    bool combining = memchr(label.text, '\xcc', label.length); /* U+0300 to U+033F */
    return combining ? ", which spells an accent as a separate character (Unicode NFD)" : "";
}

simgraph_status sg_fail_unknown_node(simgraph_context *ctx, const simgraph_graph *graph, int type,
                                     sg_span label)
{
    if (!graph->nodes.labels.offsets)
        return sg_fail(ctx, SIMGRAPH_ERROR_NOT_FOUND,
                       "unknown node '%.*s': the graph has no labels, and its ids are below %u",
                       SG_SHOWN(label), graph->adjacency.size);
    if (type == SG_ANY_TYPE)
        return sg_fail(ctx, SIMGRAPH_ERROR_NOT_FOUND, "unknown node '%.*s'%s", SG_SHOWN(label),
                       hidden_difference(label));
    return sg_fail(ctx, SIMGRAPH_ERROR_NOT_FOUND, "unknown node '%.*s' of type %s%s",
                   SG_SHOWN(label), sg_string_at(&graph->nodes.type_names, (uint32_t)type),
                   hidden_difference(label));
}

simgraph_status simgraph_graph_find(simgraph_context *ctx, const simgraph_graph *graph,
                                    const char *type, const char *label, simgraph_node *node)
{
    if (node) *node = SIMGRAPH_NO_NODE;
    if (!ctx || !graph || !label || !node) return sg_fail_null(ctx);
    int number;
    simgraph_status status = sg_graph_find_type(ctx, graph, type, &number);
    if (!status) status = sg_graph_lookup(ctx, graph, number, sg_span_of(label), node);
    if (status || *node != SIMGRAPH_NO_NODE) return status;
    return sg_fail_unknown_node(ctx, graph, number, sg_span_of(label));
}
