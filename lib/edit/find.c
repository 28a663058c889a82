/* Finds the nodes that edits name: in the graph, or else among those that the batch has added. */
#include "edit/batch.h"

static simgraph_status find_id(simgraph_context *ctx, sg_edit_batch *batch, simgraph_node id,
                               bool adds, simgraph_node *node)
{
    bool labeled = batch->graph->nodes.labels.offsets;
    if (id >= batch->node_count && labeled)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "id %u is out of range: the graph has %u nodes, and a new one needs a label",
                       id, batch->node_count);
    if (id >= SG_MAX_NODES)
        return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT, "id %u is past the limit of %d nodes", id,
                       SG_MAX_NODES);
    if (adds) batch->node_count = SG_MAX(batch->node_count, id + 1);
    if (id < batch->node_count) *node = id;
    return SIMGRAPH_OK;
}

/* Gives SG_MAX_TYPES for a type that no node has, unless it `adds` that. */
static simgraph_status find_type(simgraph_context *ctx, sg_edit_batch *batch, const char *name,
                                 bool adds, int *type)
{
    const simgraph_graph *graph = batch->graph;
    if (!name || !graph->nodes.labels.offsets || (batch->node_count && !batch->types.count))
        return sg_graph_find_type(ctx, graph, name, type);
    if (!*name) return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "a type's name is empty");
    uint32_t id = sg_dictionary_find(&batch->types, 0, sg_span_of(name));
    *type = (int)SG_MIN(id, SG_MAX_TYPES);
    if (id != SIMGRAPH_NO_NODE || !adds) return SIMGRAPH_OK;
    *type = (int)batch->types.count;
    if (*type < SG_MAX_TYPES)
        return sg_dictionary_add(ctx, &batch->types, 0, sg_span_of(name), &id);
    return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT, "the type '%s' is one more than the limit of %d",
                   name, SG_MAX_TYPES);
}

static simgraph_status find_added(simgraph_context *ctx, const sg_edit_batch *batch, int type,
                                  sg_span label, simgraph_node *node)
{
    int end = type == SG_ANY_TYPE ? (int)SG_MAX(batch->types.count, 1) : type + 1;
    for (int each = SG_MAX(type, 0); each < end; each++) {
        uint32_t id = sg_dictionary_find(&batch->labels, (uint8_t)each, label);
        if (id == SIMGRAPH_NO_NODE) continue;
        if (*node != SIMGRAPH_NO_NODE)
            return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                           "several types have a node '%.*s'; give its type", SG_SHOWN(label));
        *node = batch->graph->adjacency.size + id;
    }
    return SIMGRAPH_OK;
}

static simgraph_status add_node(simgraph_context *ctx, sg_edit_batch *batch, int type,
                                sg_node_name name, simgraph_node *node)
{
    if (type == SG_ANY_TYPE && batch->types.count > 1)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "the new node '%.*s' needs a type; give " SG_SETTING("types"),
                                                                            SG_SHOWN(name.label));
    if (batch->node_count == SG_MAX_NODES)
        return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT, "there are more nodes than the limit of %d",
                       SG_MAX_NODES);
    if (batch->labels.count == batch->name_capacity) {
        batch->name_capacity = 2 * batch->name_capacity + 64;
        batch->name_ids =
            sg_resize(ctx, &batch->arena, batch->name_ids, batch->name_capacity, sizeof(uint32_t));
    }
    if (!batch->name_ids) return batch->arena.status;
    uint32_t id = 0;
    simgraph_status status =
        sg_dictionary_add(ctx, &batch->labels, (uint8_t)SG_MAX(type, 0), name.label, &id);
    if (status) return status;
    *node = batch->node_count++;
    batch->name_ids[id] = 0;
    if (!name.name.length) return SIMGRAPH_OK;
    return sg_dictionary_add(ctx, &batch->names, 0, name.name, &batch->name_ids[id]);
}

simgraph_status sg_edit_batch_find(simgraph_context *ctx, sg_edit_batch *batch, sg_node_name name,
                                   bool adds, simgraph_node *node)
{
    const simgraph_graph *graph = batch->graph;
    *node = SIMGRAPH_NO_NODE;
    if (!name.label.text) return find_id(ctx, batch, name.id, adds, node);
    int type = SG_ANY_TYPE;
    simgraph_status status = find_type(ctx, batch, name.type, adds, &type);
    if (status || type == SG_MAX_TYPES) return status;
    if (!graph->nodes.labels.offsets) {
        simgraph_node id = sg_parse_id(name.label, SG_MAX_NODES);
        if (id != SIMGRAPH_NO_NODE) return find_id(ctx, batch, id, adds, node);
        return adds ? sg_fail_unknown_node(ctx, graph, type, name.label) : SIMGRAPH_OK;
    }
    if (type < (int)graph->nodes.type_count)
        status = sg_graph_lookup(ctx, graph, type, name.label, node);
    if (!status && (*node == SIMGRAPH_NO_NODE || type == SG_ANY_TYPE))
        status = find_added(ctx, batch, type, name.label, node);
    if (status || *node != SIMGRAPH_NO_NODE || !adds) return status;
    return add_node(ctx, batch, type, name, node);
}
