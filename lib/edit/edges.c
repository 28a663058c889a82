/* Writes a batch's edges. The changes are sorted by row, and each row that has any is merged with
 * them at the end of the store. When the store is full, the live rows move to a new one with half
 * as much room again, so over many edits a changed row is copied a few times at most. */
#include "base/lock.h"
#include "base/sort.h"
#include "edit/batch.h"

#include <math.h>

enum { OUT, IN, BYTES_PER_VERSION = 160 };

/* The changes to one matrix, in order of row, column and time. */
typedef struct matrix_edit {
    sg_arcs old;
    uint64_t count;
    uint64_t *keys;    /* row << 32 | column */
    uint32_t *changes; /* positions in the batch */
    sg_arc_count room; /* that the changed rows can take */
    uint64_t *bounds;  /* of the new matrix */
} matrix_edit;

typedef struct editor {
    simgraph_context *ctx;
    const sg_edit_batch *batch;
    simgraph_graph *graph;
    sg_arena scratch;
    int side_count;
    matrix_edit sides[2];
    sg_node_list changed;
} editor;

static simgraph_node row_of(uint64_t key)
{
    return (simgraph_node)(key >> 32);
}

static sg_arc_count count_row(const sg_arcs *arcs, const uint64_t *bounds)
{
    return (sg_arc_count){bounds[1] - bounds[0], sg_events_start(&arcs->events, bounds[1]) -
                                                     sg_events_start(&arcs->events, bounds[0])};
}

static simgraph_status sort_changes(editor *self, int side)
{
    const sg_edit_batch *batch = self->batch;
    matrix_edit *edit = &self->sides[side];
    const uint64_t ways = batch->graph->directed ? 1 : 2;
    const uint64_t count = edit->count = ways * batch->change_count;
    uint64_t *keys = edit->keys = SG_NEW(self->ctx, &self->scratch, uint64_t, count);
    uint32_t *arcs = edit->changes = SG_NEW(self->ctx, &self->scratch, uint32_t, count);
    if (!keys || !arcs) return self->scratch.status;
    for (uint64_t i = 0; i < count; i++) {
        arcs[i] = (uint32_t)i;
        keys[i] = sg_sort_key(batch->changes[i / ways].time);
    }
    simgraph_status status =
        batch->fields.times ? sg_sort_by_key(self->ctx, count, keys, arcs) : SIMGRAPH_OK;
    for (uint64_t i = 0; i < count; i++) {
        bool back = side == IN || arcs[i] % ways;
        const sg_edge_change *change = &batch->changes[arcs[i] /= (uint32_t)ways];
        keys[i] = back ? (uint64_t)change->target << 32 | change->source
                       : (uint64_t)change->source << 32 | change->target;
    }
    return status ? status : sg_sort_by_key(self->ctx, count, keys, arcs);
}

/* Lists the nodes that change, and finds the room that their rows need. */
static simgraph_status survey_rows(editor *self)
{
    const uint32_t old_size = self->batch->graph->adjacency.size;
    uint64_t most = self->batch->node_count - old_size + 2 * self->batch->change_count;
    uint32_t *nodes = SG_NEW(self->ctx, &self->scratch, uint32_t, most);
    if (!nodes) return self->scratch.status;
    uint32_t count = 0;
    for (simgraph_node node = old_size; node < self->batch->node_count; node++)
        nodes[count++] = node;
    for (matrix_edit *edit = self->sides; edit < self->sides + self->side_count; edit++) {
        edit->room = (sg_arc_count){edit->count, edit->count};
        for (uint64_t i = 0; i < edit->count; i++) {
            simgraph_node row = row_of(edit->keys[i]);
            if (row >= old_size || (i && row == row_of(edit->keys[i - 1]))) continue;
            sg_arc_count old = count_row(&edit->old, sg_sparse_bounds(&edit->old.matrix, row));
            edit->room.entries += old.entries;
            edit->room.events += old.events;
            nodes[count++] = row;
        }
    }
    self->changed = (sg_node_list){count, nodes};
    return SIMGRAPH_OK;
}

static void put_event(sg_arc_arrays *to, double time, double weight, double cost)
{
    uint64_t place = to->used.events++;
    to->events.times[place] = time;
    if (to->weights) to->events.weights[place] = weight;
    if (to->costs) to->events.costs[place] = cost;
}

/* The changes to one pair of nodes, and what the pair had before. */
typedef struct pair_edit {
    const uint32_t *changes;
    uint64_t count;
    simgraph_node column;
    bool exists;
    uint64_t entry;
} pair_edit;

/* Copies the old events of a pair from `event` on, up to a time. Returns the first that is left. */
static uint64_t put_old_events(const sg_events *events, uint64_t event, uint64_t end, double time,
                               double cost, sg_arc_arrays *to)
{
    for (; event < end && events->times[event] <= time; event++)
        put_event(to, events->times[event], sg_event_weight(events, event),
                  events->costs ? events->costs[event] : cost);
    return event;
}

/* Writes the entry of a pair, if it still has one, with its old and new events in order of time. */
static void put_pair(const sg_edit_batch *batch, const sg_arcs *old, pair_edit pair,
                     sg_arc_arrays *to)
{
    const double cost = pair.exists && old->costs ? old->costs[pair.entry] : 1;
    uint32_t first_change = 0; /* the last that clears undoes those before it */
    for (uint64_t i = 0; i < pair.count; i++) {
        if (!batch->changes[pair.changes[i]].clears) continue;
        first_change = SG_MAX(first_change, pair.changes[i]);
        pair.exists = false;
    }
    const uint64_t first_event = to->used.events;
    const bool has_events = pair.exists && to->events.times;
    uint64_t event = has_events ? sg_events_start(&old->events, pair.entry) : 0;
    const uint64_t end = has_events ? sg_events_start(&old->events, pair.entry + 1) : 0;
    double weight = pair.exists ? sg_sparse_value(&old->matrix, pair.entry) : 0;
    for (uint64_t i = 0; i < pair.count; i++) {
        const sg_edge_change *change = &batch->changes[pair.changes[i]];
        if (pair.changes[i] < first_change || change->weight == 0) continue;
        weight += change->weight;
        event = put_old_events(&old->events, event, end, change->time, cost, to);
        if (to->events.times) put_event(to, change->time, change->weight, cost);
    }
    put_old_events(&old->events, event, end, HUGE_VAL, cost, to);
    if (weight == 0) return;
    uint64_t place = to->used.entries++;
    to->indices[place] = pair.column;
    if (to->costs) to->costs[place] = cost;
    if (to->events.times) to->events.offsets[place + 1] = to->used.events;
    if (to->weights)
        to->weights[place] = to->events.times ? sg_total_weight(to->events.weights + first_event,
                                                                to->used.events - first_event)
                                              : SG_MIN(weight, DBL_MAX);
}

/* Writes an entry of the transpose as the new adjacency matrix has it. */
static void put_mirror(const sg_sparse *adjacency, uint64_t key, sg_arc_arrays *to)
{
    sg_vector row = sg_sparse_row(adjacency, (simgraph_node)key);
    uint32_t position = sg_lower_bound(row.indices, row.count, row_of(key));
    if (position == row.count || row.indices[position] != row_of(key)) return;
    if (to->weights) to->weights[to->used.entries] = sg_vector_value(row, position);
    to->indices[to->used.entries++] = (simgraph_node)key;
}

/* Rewrites the row of the change at `next`, and returns the first change to a later row. */
static uint64_t put_row(const editor *self, int side, const sg_arcs *arcs, uint64_t next)
{
    const matrix_edit *edit = &self->sides[side];
    sg_arc_arrays *to = &self->graph->edited->store->sides[side];
    const simgraph_node row = row_of(edit->keys[next]);
    uint64_t *bounds = edit->bounds + 2 * (uint64_t)row;
    const uint64_t start = to->used.entries;
    uint64_t entry = bounds[0];
    while (next < edit->count && row_of(edit->keys[next]) == row) {
        const uint64_t key = edit->keys[next];
        pair_edit pair = {edit->changes + next, .column = (simgraph_node)key};
        for (; next < edit->count && edit->keys[next] == key; next++)
            pair.count++;
        pair.entry =
            entry + sg_lower_bound(to->indices + entry, (uint32_t)(bounds[1] - entry), pair.column);
        pair.exists = pair.entry < bounds[1] && to->indices[pair.entry] == pair.column;
        sg_arc_arrays_append(to, arcs, entry, pair.entry);
        entry = pair.entry + pair.exists;
        if (side == OUT)
            put_pair(self->batch, arcs, pair, to);
        else
            put_mirror(&self->graph->adjacency, key, to);
    }
    sg_arc_arrays_append(to, arcs, entry, bounds[1]);
    bounds[0] = start;
    bounds[1] = to->used.entries;
    return next;
}

/* Changes one matrix, whose bounds are those of its old rows in the store. */
static sg_arcs put_rows(const editor *self, int side)
{
    enum { LOOK_AHEAD = 8 };
    sg_edited *edited = self->graph->edited;
    const matrix_edit *edit = &self->sides[side];
    const sg_arc_arrays *to = &edited->store->sides[side];
    const sg_arcs arcs = {
        {self->batch->node_count, edit->bounds, to->indices, to->weights, .paired = true},
        to->costs,
        {to->events.offsets, to->events.times, to->events.weights, .costs = to->events.costs}};
    uint64_t entries = sg_sparse_entries(&edit->old.matrix);
    for (uint64_t next = 0; next < edit->count;) {
        simgraph_node soon = row_of(edit->keys[SG_MIN(next + LOOK_AHEAD, edit->count - 1)]);
        __builtin_prefetch(to->indices + *sg_sparse_bounds(&arcs.matrix, soon));
        const uint64_t *bounds = sg_sparse_bounds(&arcs.matrix, row_of(edit->keys[next]));
        sg_arc_count before = count_row(&arcs, bounds);
        next = put_row(self, side, &arcs, next);
        sg_arc_count after = count_row(&arcs, bounds);
        entries += after.entries - before.entries;
        if (side == OUT) edited->event_count += after.events - before.events;
        edited->longest_row = SG_MAX(edited->longest_row, (uint32_t)after.entries);
    }
    edit->bounds[2 * (uint64_t)arcs.matrix.size] = entries;
    return arcs;
}

static uint64_t history_bytes(const editor *self)
{
    return BYTES_PER_VERSION + self->changed.count * sizeof(uint32_t);
}

static bool has_room(const editor *self, const sg_store *store)
{
    const sg_arc_fields fields = self->batch->fields;
    bool fits = fields.weights == !!store->sides[OUT].weights &&
                fields.times == !!store->sides[OUT].events.times &&
                history_bytes(self) <= store->history_room;
    for (int side = 0; side < self->side_count; side++) {
        const sg_arc_arrays *to = &store->sides[side];
        const sg_arc_count room = self->sides[side].room;
        fits &= to->used.entries + room.entries <= to->capacity.entries &&
                to->used.events + room.events <= to->capacity.events;
    }
    return fits;
}

static simgraph_status new_store(editor *self)
{
    enum { LEAST_ROOM = 1024 };
    sg_edited *edited = self->graph->edited;
    simgraph_status status = SIMGRAPH_OK;
    sg_store *store = edited->store = sg_shared_new(self->ctx, sizeof *store, &status);
    if (!store) return status;
    const uint64_t entries = sg_sparse_entries(&self->batch->graph->adjacency);
    const uint64_t events = edited->event_count;
    for (int side = 0; side < self->side_count; side++) {
        const sg_arc_count room = self->sides[side].room;
        sg_arc_fields fields = self->batch->fields;
        if (side == IN) fields = (sg_arc_fields){.weights = fields.weights};
        store->sides[side] =
            sg_arc_arrays_new(self->ctx, &store->shared.arena, fields,
                              (sg_arc_count){entries + entries / 2 + room.entries + LEAST_ROOM,
                                             events + events / 2 + room.events + LEAST_ROOM});
    }
    store->history_room = entries + self->batch->node_count + (uint64_t)16 * LEAST_ROOM;
    edited->longest_row = 0;
    return store->shared.arena.status;
}

/* Sets a matrix's bounds to those of its old rows, which it first copies to a `new_store`. */
static simgraph_status find_old_rows(editor *self, int side, bool new_store)
{
    sg_edited *edited = self->graph->edited;
    matrix_edit *edit = &self->sides[side];
    const sg_sparse *old = &edit->old.matrix;
    simgraph_status status = sg_recycler_take(
        self->ctx, edited->recycler, edited->version, self->batch->node_count,
        (sg_contents){side == OUT ? "rows" : "columns", 2 * sizeof(uint64_t), 0}, &edited->bounds);
    if (status) return status;
    uint64_t *bounds = edit->bounds = edited->bounds->items;
    if (new_store)
        status =
            sg_arc_arrays_copy(self->ctx, &edited->store->sides[side], &edit->old, true, bounds);
    const sg_node_list stale = edited->bounds->stale;
    for (uint32_t i = 0; i < stale.count && !status; i++) {
        simgraph_node node = sg_node_at(stale, i);
        uint64_t *own = bounds + 2 * (uint64_t)node;
        if (node >= old->size)
            own[0] = own[1] = 0;
        else if (new_store)
            edited->longest_row = SG_MAX(edited->longest_row, (uint32_t)(own[1] - own[0]));
        else
            memcpy(own, sg_sparse_bounds(old, node), 2 * sizeof *own);
    }
    return status;
}

/* Writes to the store after `parent`, or to a new one after NULL. */
static simgraph_status write_version(editor *self, const sg_version *parent)
{
    simgraph_graph *graph = self->graph;
    sg_edited *edited = graph->edited;
    simgraph_status status = parent ? SIMGRAPH_OK : new_store(self);
    if (!status) status = sg_version_new(self->ctx, parent, self->changed, &edited->version);
    if (!status && parent) edited->store->history_room -= history_bytes(self);
    for (int side = 0; side < self->side_count && !status; side++)
        status = find_old_rows(self, side, !parent);
    if (status) return status;

    const sg_arcs arcs = put_rows(self, OUT);
    graph->adjacency = arcs.matrix;
    graph->costs = arcs.costs;
    graph->events = arcs.events;
    edited->transpose = graph->directed ? put_rows(self, IN).matrix : arcs.matrix;
    edited->filled = true;
    return SIMGRAPH_OK;
}

static simgraph_status write_edges(editor *self)
{
    const sg_edited *old = self->batch->graph->edited;
    sg_edited *edited = self->graph->edited;
    simgraph_status status = SIMGRAPH_OK;
    edited->recycler = old ? sg_shared_retain(&old->recycler->shared)
                           : sg_shared_new(self->ctx, sizeof(sg_recycler), &status);
    if (!status && old) status = sg_await_lock(self->ctx, &old->store->shared.lock);
    if (status) return status;
    bool appends = old && has_room(self, old->store);
    if (appends) {
        edited->store = sg_shared_retain(&old->store->shared);
        edited->longest_row = old->longest_row;
        status = write_version(self, old->version);
    }
    if (old) pthread_mutex_unlock(&old->store->shared.lock);
    return appends ? status : write_version(self, NULL);
}

simgraph_status sg_edit_batch_write_edges(simgraph_context *ctx, const sg_edit_batch *batch,
                                          simgraph_graph *graph)
{
    const simgraph_graph *old = batch->graph;
    editor self = {ctx, batch, graph, .side_count = old->directed ? 2 : 1};
    self.sides[OUT].old = sg_graph_arcs(old);
    graph->edited->event_count = sg_graph_count_events(old);
    simgraph_status status = SIMGRAPH_OK;
    if (old->directed)
        status = sg_graph_transpose(ctx, &self.scratch, old, &self.sides[IN].old.matrix);
    for (int side = 0; side < self.side_count && !status; side++)
        status = sort_changes(&self, side);
    if (!status) status = survey_rows(&self);
    if (!status) status = write_edges(&self);
    sg_arena_free(&self.scratch);
    return status;
}
