/* Gathers a batch from the caller's edits. Removing a node becomes removing each of its edges. */
#include "edit/batch.h"

#include "base/sort.h"
#include "graph/assemble.h"
#include "graph/builder.h"

#include <inttypes.h>

enum { MOST_CHANGES = INT32_MAX, ROWS_PER_CHECKPOINT = 1 << 16 };

typedef struct gatherer {
    simgraph_context *ctx;
    sg_edit_batch *batch;
    simgraph_action action;
    uint64_t *removals; /* node << 32 | the number of changes before its removal */
    uint64_t removal_count;
    uint64_t removal_capacity;
    sg_sparse transpose; /* the graph's; without offsets until a removal needs it */
} gatherer;

static bool adds_nodes(simgraph_action action)
{
    return action != SIMGRAPH_REMOVE_EDGES && action != SIMGRAPH_REMOVE_NODES;
}

static bool is_on_edges(simgraph_action action)
{
    return action <= SIMGRAPH_REMOVE_EDGES;
}

static simgraph_status push_change(gatherer *self, sg_edge_change change)
{
    sg_edit_batch *batch = self->batch;
    if (batch->change_count == MOST_CHANGES)
        return sg_fail(self->ctx, SIMGRAPH_ERROR_LIMIT,
                       "one call can change at most %d edges; make several", MOST_CHANGES);
    if (batch->change_count == batch->change_capacity) {
        batch->change_capacity = 2 * batch->change_capacity + 1024;
        batch->changes = sg_resize(self->ctx, &batch->arena, batch->changes, batch->change_capacity,
                                   sizeof change);
    }
    if (batch->changes) batch->changes[batch->change_count++] = change;
    return batch->arena.status;
}

static double latest_time(const simgraph_graph *graph, simgraph_node source, simgraph_node target)
{
    if (!graph->events.times || source >= graph->adjacency.size) return SIMGRAPH_NO_TIME;
    sg_vector row = sg_sparse_row(&graph->adjacency, source);
    if (!sg_vector_has(row, target)) return SIMGRAPH_NO_TIME;
    return sg_last_time(&graph->events, *sg_sparse_bounds(&graph->adjacency, source) +
                                            sg_lower_bound(row.indices, row.count, target));
}

static simgraph_status take_edge(gatherer *self, sg_edge_change change)
{
    if (change.source == change.target || change.source == SIMGRAPH_NO_NODE ||
        change.target == SIMGRAPH_NO_NODE)
        return SIMGRAPH_OK;
    change.clears = self->action != SIMGRAPH_ADD_EDGES;
    if (self->action == SIMGRAPH_REMOVE_EDGES) change.weight = 0;
    if (self->action == SIMGRAPH_SET_EDGES && change.time == SIMGRAPH_NO_TIME)
        change.time = latest_time(self->batch->graph, change.source, change.target);
    return change.clears || change.weight > 0 ? push_change(self, change) : SIMGRAPH_OK;
}

static simgraph_status remove_node(gatherer *self, simgraph_node node)
{
    sg_edit_batch *batch = self->batch;
    const simgraph_graph *graph = batch->graph;
    if (self->removal_count == self->removal_capacity) {
        self->removal_capacity = 2 * self->removal_capacity + 64;
        self->removals = sg_resize(self->ctx, &batch->arena, self->removals, self->removal_capacity,
                                   sizeof *self->removals);
    }
    if (!self->removals) return batch->arena.status;
    self->removals[self->removal_count++] = (uint64_t)node << 32 | batch->change_count;
    if (node >= graph->adjacency.size) return SIMGRAPH_OK;

    simgraph_status status = SIMGRAPH_OK;
    if (graph->directed && !self->transpose.offsets)
        status = sg_graph_transpose(self->ctx, &batch->arena, graph, &self->transpose);
    sg_vector out = sg_sparse_row(&graph->adjacency, node);
    for (uint32_t i = 0; i < out.count && !status; i++)
        status = push_change(self, (sg_edge_change){node, out.indices[i], .clears = true});
    if (status || !graph->directed) return status;
    sg_vector in = sg_sparse_row(&self->transpose, node);
    for (uint32_t i = 0; i < in.count && !status; i++)
        status = push_change(self, (sg_edge_change){in.indices[i], node, .clears = true});
    return status;
}

static simgraph_status take_node(gatherer *self, sg_node_name name, simgraph_node *node)
{
    simgraph_status status =
        sg_edit_batch_find(self->ctx, self->batch, name, adds_nodes(self->action), node);
    if (status || self->action != SIMGRAPH_REMOVE_NODES || *node == SIMGRAPH_NO_NODE) return status;
    return remove_node(self, *node);
}

static void note_fields(const gatherer *self, bool weights, bool times, bool dates)
{
    if (self->action != SIMGRAPH_ADD_EDGES && self->action != SIMGRAPH_SET_EDGES) return;
    self->batch->fields.weights |= weights;
    self->batch->fields.times |= times;
    self->batch->dates |= times && dates;
}

static simgraph_status report(const gatherer *self, uint64_t row, uint64_t count)
{
    if ((row + 1) % ROWS_PER_CHECKPOINT) return SIMGRAPH_OK;
    return sg_checkpoint(self->ctx, "gathering edits", (double)row / (double)count);
}

/* One end of the caller's edges. */
typedef struct end_column {
    const simgraph_node *ids;
    simgraph_labels labels;
} end_column;

static simgraph_status open_end(simgraph_context *ctx, const char *role, const simgraph_node *ids,
                                const simgraph_labels *labels, uint64_t count, end_column *end)
{
    end->ids = ids;
    if (!ids == !labels)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "set exactly one of %ss and %s_labels", role,
                       role);
    return labels ? sg_copy_labels(ctx, labels, count, &end->labels) : SIMGRAPH_OK;
}

static sg_node_name name_at(const end_column *end, uint64_t row, char digits[SG_DIGITS])
{
    if (end->ids) return (sg_node_name){.id = end->ids[row]};
    return (sg_node_name){.label = sg_label_at(&end->labels, row, digits), end->labels.type};
}

static simgraph_status take_columns(gatherer *self, const simgraph_edit *edit)
{
    simgraph_context *ctx = self->ctx;
    const uint64_t count = edit->count;
    const bool edges = is_on_edges(edit->action);
    end_column sources = {0};
    end_column targets = {0};
    simgraph_labels names = {0};
    simgraph_status status =
        open_end(ctx, "source", edit->sources, edit->source_labels, count, &sources);
    if (!status && edges)
        status = open_end(ctx, "target", edit->targets, edit->target_labels, count, &targets);
    if (!status && edit->names) status = sg_copy_labels(ctx, edit->names, count, &names);
    if (!status)
        status = sg_check_values(
            ctx, &(simgraph_edges){.count = count, .weights = edit->weights, .times = edit->times});
    bool timed = false;
    for (uint64_t row = 0; row < count && !status; row++) {
        char digits[2][SG_DIGITS];
        sg_edge_change change = {.weight = edit->weights ? edit->weights[row] : 1,
                                 .time = edit->times ? edit->times[row] : SIMGRAPH_NO_TIME};
        timed |= change.time != SIMGRAPH_NO_TIME;
        sg_node_name source = name_at(&sources, row, digits[0]);
        if (edit->names) source.name = sg_label_at(&names, row, digits[1]);
        status = take_node(self, source, &change.source);
        if (!status && edges)
            status = take_node(self, name_at(&targets, row, digits[0]), &change.target);
        if (!status && edges) status = take_edge(self, change);
        if (!status) status = report(self, row, count);
    }
    note_fields(self, edit->weights, timed, edit->dates);
    return status;
}

/* Takes an entry of another graph: each of its events, of which only the first may replace. */
static simgraph_status take_entry(gatherer *self, const sg_events *events, uint64_t entry,
                                  sg_edge_change change)
{
    const simgraph_action action = self->action;
    uint64_t end = sg_events_start(events, entry + 1);
    simgraph_status status = SIMGRAPH_OK;
    for (uint64_t event = sg_events_start(events, entry); event < end && !status; event++) {
        change.weight = sg_event_weight(events, event);
        change.time =
            events->times && self->batch->fields.times ? events->times[event] : SIMGRAPH_NO_TIME;
        status = take_edge(self, change);
        if (action == SIMGRAPH_SET_EDGES) self->action = SIMGRAPH_ADD_EDGES;
    }
    self->action = action;
    return status;
}

static simgraph_status take_graph(gatherer *self, const simgraph_graph *other)
{
    const sg_arcs arcs = sg_graph_arcs(other);
    const uint32_t size = arcs.matrix.size;
    simgraph_node *ids = SG_NEW(self->ctx, &self->batch->arena, simgraph_node, size);
    if (!ids) return self->batch->arena.status;
    /* Times that a reader found by itself serve only a graph that has some. */
    note_fields(self, arcs.matrix.values,
                arcs.events.times && (!arcs.events.unasked || self->batch->fields.times),
                arcs.events.dates);
    bool typed = other->nodes.type_count > 1 || self->batch->types.count;
    simgraph_status status = SIMGRAPH_OK;
    for (simgraph_node node = 0; node < size && !status; node++) {
        char digits[SG_DIGITS];
        const char *label = simgraph_graph_label(other, node);
        const char *name = simgraph_graph_name(other, node);
        status =
            take_node(self,
                      (sg_node_name){.label = label ? sg_span_of(label)
                                                    : sg_integer_label(node, digits + SG_DIGITS),
                                     typed ? simgraph_graph_type(other, node) : NULL,
                                     sg_span_of(name ? name : "")},
                      &ids[node]);
        if (!status) status = report(self, node, size);
    }
    bool once = !other->directed && !self->batch->graph->directed; /* or else each arc counts */
    for (simgraph_node node = 0; node < size && is_on_edges(self->action) && !status; node++) {
        const uint64_t *bounds = sg_sparse_bounds(&arcs.matrix, node);
        for (uint64_t entry = bounds[0]; entry < bounds[1] && !status; entry++) {
            simgraph_node target = arcs.matrix.indices[entry];
            if (once && target < node) continue;
            status = take_entry(self, &arcs.events, entry,
                                (sg_edge_change){ids[node], .target = ids[target]});
        }
        if (!status) status = report(self, node, size);
    }
    sg_free(&self->batch->arena, ids);
    return status;
}

static simgraph_status take_edit(gatherer *self, const simgraph_edit *edit)
{
    if ((unsigned)edit->action > SIMGRAPH_REMOVE_NODES)
        return sg_fail(self->ctx, SIMGRAPH_ERROR_ARGUMENT, "%d is not a simgraph_action",
                       (int)edit->action);
    self->action = edit->action;
    if (edit->graph) return take_graph(self, edit->graph);
    if (edit->count == 0) return SIMGRAPH_OK;
    if (edit->action != SIMGRAPH_ADD_NODES || edit->sources || edit->source_labels)
        return take_columns(self, edit);
    uint64_t last = self->batch->node_count + SG_MIN(edit->count - 1, SG_MAX_NODES);
    return take_node(self, (sg_node_name){.id = (simgraph_node)last}, &(simgraph_node){0});
}

static bool is_removed_later(const gatherer *self, simgraph_node node, uint64_t change)
{
    const uint64_t wanted = (uint64_t)node << 32 | change;
    uint64_t low = 0; /* becomes the first removal past `wanted` */
    for (uint64_t high = self->removal_count; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (self->removals[middle] <= wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low < self->removal_count && self->removals[low] >> 32 == node;
}

/* A removed node also loses the edges that the batch had given it by then. */
static simgraph_status undo_for_removals(const gatherer *self)
{
    sg_edit_batch *batch = self->batch;
    uint64_t *spare = SG_NEW(self->ctx, &batch->arena, uint64_t, self->removal_count);
    if (!spare) return batch->arena.status;
    sg_sort_numbers(self->removal_count, self->removals, spare);
    for (uint64_t i = 0; i < batch->change_count; i++) {
        sg_edge_change *change = &batch->changes[i];
        if (is_removed_later(self, change->source, i) || is_removed_later(self, change->target, i))
            *change = (sg_edge_change){change->source, change->target, .clears = true};
    }
    return SIMGRAPH_OK;
}

simgraph_status sg_edit_batch_gather(simgraph_context *ctx, const simgraph_graph *graph,
                                     uint64_t count, const simgraph_edit *edits,
                                     sg_edit_batch *batch)
{
    *batch =
        (sg_edit_batch){.graph = graph,
                        .node_count = graph->adjacency.size,
                        .fields = {graph->adjacency.values, graph->costs, graph->events.times}};
    gatherer self = {ctx, .batch = batch};
    uint32_t id = 0;
    simgraph_status status = sg_dictionary_add(ctx, &batch->names, 0, sg_span_of(""), &id);
    for (uint32_t type = 0; type < graph->nodes.type_count && !status; type++)
        status = sg_dictionary_add(ctx, &batch->types, 0,
                                   sg_span_of(simgraph_graph_type_at(graph, type)), &id);
    for (uint64_t i = 0; i < count && !status; i++) {
        const simgraph_edit *given = (const void *)((const char *)edits + i * edits->size);
        simgraph_edit edit;
        status = given->size == edits->size
                     ? sg_copy_options(ctx, given, &edit, sizeof edit)
                     : sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "its size is not that of the first");
        if (!status) status = take_edit(&self, &edit);
        if (status && status != SIMGRAPH_ERROR_CANCELLED && count > 1)
            sg_prefix_message(ctx, "edit %" PRIu64 ": ", i);
    }
    return status || !self.removals ? status : undo_for_removals(&self);
}

void sg_edit_batch_free(sg_edit_batch *batch)
{
    sg_arena_free(&batch->arena);
    sg_arena_free(&batch->labels.arena);
    sg_arena_free(&batch->types.arena);
    sg_arena_free(&batch->names.arena);
}
