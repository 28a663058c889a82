/* Copies rows into a store, and out of it into a plain graph. */
#include "graph/edited.h"

#include "base/lock.h"

#include <string.h>

sg_arc_arrays sg_arc_arrays_new(simgraph_context *ctx, sg_arena *arena, sg_arc_fields fields,
                                sg_arc_count capacity)
{
    sg_arc_arrays arrays = {.capacity = capacity};
    arrays.indices = SG_NEW(ctx, arena, uint32_t, capacity.entries);
    if (fields.weights) arrays.weights = SG_NEW(ctx, arena, double, capacity.entries);
    if (fields.costs) arrays.costs = SG_NEW(ctx, arena, double, capacity.entries);
    if (fields.times)
        arrays.events = sg_event_arrays_new(ctx, arena, capacity.entries, capacity.events,
                                            fields.weights, fields.costs);
    return arrays;
}

static void append_events(sg_arc_arrays *to, const sg_arcs *from, uint64_t entry)
{
    const sg_events *events = &from->events;
    uint64_t first = sg_events_start(events, entry);
    for (uint64_t event = first; event < sg_events_start(events, entry + 1); event++) {
        uint64_t place = to->used.events++;
        to->events.times[place] = events->times ? events->times[event] : SIMGRAPH_NO_TIME;
        /* An edge without a weight weighs 1, however often it was listed. */
        if (to->weights)
            to->events.weights[place] = events->weights ? events->weights[event] : event == first;
        if (to->costs)
            to->events.costs[place] = events->costs ? events->costs[event] : from->costs[entry];
    }
}

void sg_arc_arrays_append(sg_arc_arrays *to, const sg_arcs *from, uint64_t first, uint64_t end)
{
    uint64_t place = to->used.entries;
    uint64_t count = end - first;
    if (count == 0) return;
    to->used.entries += count;
    memcpy(to->indices + place, from->matrix.indices + first, count * sizeof *to->indices);
    if (to->costs) memcpy(to->costs + place, from->costs + first, count * sizeof *to->costs);
    if (to->weights && from->matrix.values)
        memcpy(to->weights + place, from->matrix.values + first, count * sizeof *to->weights);
    for (uint64_t i = 0; to->weights && !from->matrix.values && i < count; i++)
        to->weights[place + i] = 1;
    for (uint64_t i = 0; to->events.times && i < count; i++) {
        append_events(to, from, first + i);
        to->events.offsets[place + i + 1] = to->used.events;
    }
}

simgraph_status sg_arc_arrays_copy(simgraph_context *ctx, sg_arc_arrays *to, const sg_arcs *from,
                                   bool paired, uint64_t *offsets)
{
    enum { ROWS_PER_CHECKPOINT = 1 << 14 };
    const uint32_t size = from->matrix.size;
    simgraph_status status = SIMGRAPH_OK;
    uint64_t first = 0; /* rows that lie end to end wait here, to be copied at once */
    uint64_t end = 0;
    for (uint64_t row = 0; row < size && !status; row++) {
        const uint64_t *bounds = sg_sparse_bounds(&from->matrix, (uint32_t)row);
        bool reports = (row + 1) % ROWS_PER_CHECKPOINT == 0;
        if (bounds[0] != end || reports) {
            sg_arc_arrays_append(to, from, first, end);
            first = bounds[0];
        }
        end = bounds[1];
        offsets[row << paired] = to->used.entries + (bounds[0] - first);
        offsets[(row << paired) + 1] = to->used.entries + (end - first);
        if (reports) status = sg_checkpoint(ctx, "copying the graph", (double)row / size);
    }
    sg_arc_arrays_append(to, from, first, end);
    return status;
}

static simgraph_status fill_plain(simgraph_context *ctx, const simgraph_graph *from,
                                  simgraph_graph *graph)
{
    graph->parent = sg_graph_retain(from->parent);
    graph->directed = from->directed;
    graph->nodes = from->nodes;
    graph->sides = from->sides;
    graph->has_strays = from->has_strays;

    const sg_arcs arcs = sg_graph_arcs(from);
    const uint32_t size = arcs.matrix.size;
    uint64_t *offsets = SG_NEW_ZEROED(ctx, &graph->arena, uint64_t, (uint64_t)size + 1);
    sg_arc_arrays to = sg_arc_arrays_new(
        ctx, &graph->arena, (sg_arc_fields){arcs.matrix.values, arcs.costs, arcs.events.times},
        (sg_arc_count){sg_sparse_entries(&arcs.matrix), from->edited->event_count});
    simgraph_status status = graph->arena.status;
    if (!status) status = sg_arc_arrays_copy(ctx, &to, &arcs, false, offsets);
    if (status) return status;
    graph->adjacency = (sg_sparse){size, offsets, to.indices, .values = to.weights};
    graph->costs = to.costs;
    if (to.events.times) {
        graph->events = sg_event_arrays_keep(&graph->arena, to.events, &graph->adjacency, to.costs);
        graph->events.dates = from->events.dates;
        graph->events.unasked = from->events.unasked;
    }
    return sg_graph_finish(ctx, graph);
}

simgraph_status sg_graph_plain(simgraph_context *ctx, const simgraph_graph *graph,
                               const simgraph_graph **plain)
{
    sg_edited *edited = graph->edited;
    *plain = edited ? edited->plain : graph;
    if (!edited || *plain) return SIMGRAPH_OK;
    pthread_mutex_t *lock = &((simgraph_graph *)graph)->lock;
    simgraph_status status = sg_await_lock(ctx, lock);
    if (status) return status;
    if (!edited->plain) {
        simgraph_graph *made = NULL;
        status = sg_graph_new(ctx, &made);
        if (!status) status = fill_plain(ctx, graph, made);
        if (status)
            simgraph_graph_free(made);
        else
            edited->plain = made;
    }
    pthread_mutex_unlock(lock);
    *plain = edited->plain;
    return status;
}

void sg_edited_release(sg_edited *edited) /* NOLINT(misc-no-recursion): `plain` is not edited */
{
    simgraph_graph_free(edited->plain);
    sg_recycler_leave(edited->recycler, edited->bounds, edited->filled);
    if (edited->version) sg_shared_release(edited->version->history);
    if (edited->store) sg_shared_release(&edited->store->shared);
}
