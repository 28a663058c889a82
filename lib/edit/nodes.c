/* Appends a batch's nodes to the graph's roster. If that is full, lacks one of their types or
 * their names, or has gone on with another version's nodes, the graph gets a new one. */
#include "edit/batch.h"

#include <simgraph/read.h>

enum { LABELS, NAMES };

static uint32_t added_count(const sg_edit_batch *batch)
{
    return batch->node_count - batch->graph->adjacency.size;
}

static sg_span added_text(const sg_edit_batch *batch, int which, uint32_t added)
{
    return which == LABELS ? sg_dictionary_label(&batch->labels, added)
                           : sg_dictionary_label(&batch->names, batch->name_ids[added]);
}

/* The bytes that the old and the new nodes' labels or names take. */
static uint64_t bytes_needed(const sg_edit_batch *batch, int which)
{
    const sg_nodes *nodes = &batch->graph->nodes;
    const uint64_t *offsets = (which == LABELS ? nodes->labels : nodes->names).offsets;
    uint32_t count = batch->graph->adjacency.size;
    uint64_t bytes = offsets ? offsets[count] : count;
    for (uint32_t added = 0; added < batch->labels.count; added++)
        bytes += added_text(batch, which, added).length + 1;
    return bytes;
}

static bool has_names(const sg_edit_batch *batch)
{
    return batch->graph->nodes.names.offsets || batch->names.count > 1;
}

static bool can_append(const sg_roster *roster, const sg_edit_batch *batch)
{
    const simgraph_graph *graph = batch->graph;
    return roster->count == graph->adjacency.size && batch->node_count <= roster->capacity &&
           batch->types.count == graph->nodes.type_count &&
           (!graph->nodes.labels.offsets ||
            bytes_needed(batch, LABELS) <= roster->byte_capacities[LABELS]) &&
           (!has_names(batch) || bytes_needed(batch, NAMES) <= roster->byte_capacities[NAMES]);
}

/* Copies `count` strings, or makes them empty if there are none, with room for more. */
static sg_strings copy_strings(simgraph_context *ctx, sg_arena *arena, sg_strings from,
                               uint32_t count, uint32_t capacity, uint64_t byte_capacity)
{
    uint64_t *offsets = SG_NEW(ctx, arena, uint64_t, (uint64_t)capacity + 1);
    char *bytes = SG_NEW(ctx, arena, char, byte_capacity);
    if (!offsets || !bytes) return (sg_strings){0};
    for (uint64_t i = 0; i <= count; i++)
        offsets[i] = from.offsets ? from.offsets[i] : i;
    if (from.offsets && count)
        memcpy(bytes, from.bytes, offsets[count]);
    else
        memset(bytes, 0, count);
    return (sg_strings){offsets, bytes};
}

static const uint8_t *copy_bytes(simgraph_context *ctx, sg_arena *arena, const uint8_t *from,
                                 uint32_t count, uint32_t capacity)
{
    uint8_t *bytes = SG_NEW_ZEROED(ctx, arena, uint8_t, capacity);
    return bytes && count ? memcpy(bytes, from, count) : bytes;
}

static simgraph_status fill_roster(simgraph_context *ctx, const sg_edit_batch *batch,
                                   sg_roster *roster)
{
    const simgraph_graph *from = batch->graph;
    const uint32_t count = roster->count = roster->graph->adjacency.size = from->adjacency.size;
    const uint32_t capacity = (uint32_t)sg_room_for_nodes(batch->node_count);
    sg_arena *arena = &roster->graph->arena;
    sg_nodes *nodes = &roster->graph->nodes;
    roster->capacity = capacity;
    for (int which = LABELS; which <= NAMES; which++) {
        if (which == LABELS ? !from->nodes.labels.offsets : !has_names(batch)) continue;
        uint64_t bytes = bytes_needed(batch, which);
        roster->byte_capacities[which] = bytes + bytes / 4 + 1024;
        *(which == LABELS ? &nodes->labels : &nodes->names) =
            copy_strings(ctx, arena, which == LABELS ? from->nodes.labels : from->nodes.names,
                         count, capacity, roster->byte_capacities[which]);
    }
    const uint32_t type_count = nodes->type_count = batch->types.count;
    if (type_count) {
        nodes->type_names = copy_strings(ctx, arena, sg_dictionary_strings(&batch->types),
                                         type_count, type_count, batch->types.offsets[type_count]);
        nodes->types = copy_bytes(ctx, arena, from->nodes.types, count, capacity);
    }
    if (from->sides) roster->graph->sides = copy_bytes(ctx, arena, from->sides, count, capacity);
    roster->slot_count = 1;
    while (nodes->labels.offsets && roster->slot_count < 2 * (uint64_t)(capacity - count))
        roster->slot_count *= 2;
    roster->slots = sg_allocate(ctx, arena, roster->slot_count, sizeof *roster->slots, true);
    return arena->status;
}

static void append_string(sg_strings strings, simgraph_node node, sg_span text)
{
    memcpy((char *)strings.bytes + strings.offsets[node], text.text, text.length + 1);
    ((uint64_t *)strings.offsets)[node + 1] = strings.offsets[node] + text.length + 1;
}

/* A node without a side gets the one opposite its first neighbour, or else that of its column. An
 * edge within a side makes a stray of one end. Other versions share the sides below `first`. */
static void choose_sides(const sg_edit_batch *batch, simgraph_node first, uint8_t *sides)
{
    for (uint64_t i = 0; i < batch->change_count; i++) {
        if (batch->changes[i].weight == 0) continue;
        simgraph_node source = batch->changes[i].source;
        simgraph_node target = batch->changes[i].target;
        if (source >= first && !sides[source])
            sides[source] = sides[target] == SIMGRAPH_SIDE_SOURCES ? SIMGRAPH_SIDE_TARGETS
                                                                   : SIMGRAPH_SIDE_SOURCES;
        if (target >= first && !sides[target])
            sides[target] = sides[source] == SIMGRAPH_SIDE_TARGETS ? SIMGRAPH_SIDE_SOURCES
                                                                   : SIMGRAPH_SIDE_TARGETS;
        if (sides[source] == sides[target] && SG_MAX(source, target) >= first)
            sides[SG_MAX(source, target)] = SIMGRAPH_SIDE_BOTH;
    }
}

/* Whether an old node must change its side. Once there are strays, sides tell no more. */
static bool changes_sides(const sg_edit_batch *batch)
{
    const uint8_t *sides = batch->graph->has_strays ? NULL : batch->graph->sides;
    const uint32_t count = batch->graph->adjacency.size;
    for (uint64_t i = 0; sides && i < batch->change_count; i++) {
        const sg_edge_change *change = &batch->changes[i];
        int source = change->source < count ? sides[change->source] : -1;
        int target = change->target < count ? sides[change->target] : -2;
        if (change->weight > 0 && (!source || !target || source == target)) return true;
    }
    return false;
}

static void append_nodes(sg_roster *roster, const sg_edit_batch *batch, simgraph_node shared)
{
    const sg_nodes *nodes = &roster->graph->nodes;
    for (uint32_t added = 0; added < batch->labels.count; added++) {
        simgraph_node node = roster->count + added;
        sg_span label = added_text(batch, LABELS, added);
        append_string(nodes->labels, node, label);
        if (nodes->names.offsets)
            append_string(nodes->names, node, added_text(batch, NAMES, added));
        if (nodes->types) ((uint8_t *)nodes->types)[node] = batch->labels.types[added];
        uint64_t slot = sg_roster_home(roster, label);
        while (roster->slots[slot])
            slot = (slot + 1) & (roster->slot_count - 1);
        roster->slots[slot] = node + 1;
    }
    if (roster->graph->sides) choose_sides(batch, shared, (uint8_t *)roster->graph->sides);
    roster->count = batch->node_count;
}

static bool try_append(sg_roster *roster, const sg_edit_batch *batch)
{
    if (added_count(batch) == 0) return true;
    pthread_mutex_lock(&roster->graph->lock);
    bool appends = can_append(roster, batch);
    if (appends) append_nodes(roster, batch, roster->count);
    pthread_mutex_unlock(&roster->graph->lock);
    return appends;
}

simgraph_status sg_edit_batch_write_nodes(simgraph_context *ctx, const sg_edit_batch *batch,
                                          simgraph_graph *graph)
{
    sg_roster *roster = batch->graph->edited ? batch->graph->edited->roster : NULL;
    if (roster && !changes_sides(batch) && try_append(roster, batch)) {
        graph->parent = sg_graph_retain(roster->graph);
    } else {
        simgraph_graph *home = NULL;
        simgraph_status status = sg_graph_new(ctx, &home);
        if (status) return status;
        graph->parent = home;
        roster = SG_NEW_ZEROED(ctx, &home->arena, sg_roster, 1);
        if (!roster) return home->arena.status;
        roster->graph = home;
        status = fill_roster(ctx, batch, roster);
        if (status) return status;
        append_nodes(roster, batch, 0);
    }
    graph->edited->roster = roster;
    graph->nodes = roster->graph->nodes;
    graph->sides = roster->graph->sides;
    return SIMGRAPH_OK;
}
