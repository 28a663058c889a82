/* Graphs made from another, whose nodes they share: some of its edges, its past, or its edges with
 * weights that have decayed. */
#include "base/bits.h"
#include "graph/graph.h"

#include <math.h>

simgraph_status sg_graph_derive(simgraph_context *ctx, const simgraph_graph *parent,
                                simgraph_graph **graph)
{
    simgraph_status status = sg_graph_new(ctx, graph);
    if (status) return status;
    (*graph)->parent = sg_graph_retain(parent);
    (*graph)->adjacency = parent->adjacency;
    (*graph)->costs = parent->costs;
    (*graph)->directed = parent->directed;
    (*graph)->nodes = parent->nodes;
    (*graph)->sides = parent->sides;
    (*graph)->has_strays = parent->has_strays;
    return SIMGRAPH_OK;
}

/* Finishes the graph if `status` allows, and otherwise frees it. */
static simgraph_status end_graph(simgraph_context *ctx, simgraph_status status,
                                 simgraph_graph **graph)
{
    if (!status) status = sg_graph_finish(ctx, *graph);
    if (status) {
        simgraph_graph_free(*graph);
        *graph = NULL;
    }
    return status;
}

/* The end of those events of an entry that come before `cut`. */
static uint64_t end_before(const sg_events *events, uint64_t entry, double cut)
{
    uint64_t start = sg_events_start(events, entry);
    uint64_t end = sg_events_start(events, entry + 1);
    while (end > start && events->times[end - 1] >= cut)
        end--;
    return end;
}

/* Copies the kept entries' events before `cut`. Check the arena's status. */
static sg_event_arrays copy_events(simgraph_context *ctx, const simgraph_graph *from,
                                   const uint64_t *keep, double cut, simgraph_graph *graph)
{
    const sg_events *events = &from->events;
    uint64_t entries = sg_sparse_entries(&from->adjacency);
    uint64_t count = 0;
    for (uint64_t entry = 0; entry < entries; entry++)
        if (sg_bit(keep, entry))
            count += end_before(events, entry, cut) - sg_events_start(events, entry);
    sg_event_arrays to =
        sg_event_arrays_new(ctx, &graph->arena, sg_sparse_entries(&graph->adjacency), count,
                            events->weights, events->costs);
    if (graph->arena.status) return to;

    for (uint64_t entry = 0, kept = 0, place = 0; entry < entries; entry++) {
        if (!sg_bit(keep, entry)) continue;
        uint64_t end = end_before(events, entry, cut);
        for (uint64_t event = sg_events_start(events, entry); event < end; event++, place++) {
            to.times[place] = events->times[event];
            if (to.weights) to.weights[place] = events->weights[event];
            if (to.costs) to.costs[place] = events->costs[event];
        }
        to.offsets[++kept] = place;
    }
    return to;
}

static void keep_events(const simgraph_graph *from, sg_event_arrays events, simgraph_graph *graph)
{
    graph->events = sg_event_arrays_keep(&graph->arena, events, &graph->adjacency, graph->costs);
    graph->events.dates = from->events.dates;
    graph->events.unasked = from->events.unasked;
}

static simgraph_status copy_entries(simgraph_context *ctx, const simgraph_graph *from,
                                    const uint64_t *keep, simgraph_graph *graph)
{
    sg_sparse costs = from->adjacency;
    costs.values = from->costs;
    simgraph_status status =
        sg_sparse_select(ctx, &graph->arena, &from->adjacency, keep, &graph->adjacency);
    if (status || !from->costs) return status;

    status = sg_sparse_select(ctx, &graph->arena, &costs, keep, &costs);
    graph->costs = costs.values;
    sg_free(&graph->arena, costs.offsets);
    sg_free(&graph->arena, costs.indices);
    return status;
}

static simgraph_status fill_selection(simgraph_context *ctx, const simgraph_graph *from,
                                      const uint64_t *keep, simgraph_graph *graph)
{
    graph->type_links = from->type_links; /* relations stay, even if they lose every edge */
    simgraph_status status = copy_entries(ctx, from, keep, graph);
    if (status || !from->events.times) return status;
    sg_event_arrays events = copy_events(ctx, from, keep, HUGE_VAL, graph);
    if (graph->arena.status) return graph->arena.status;
    keep_events(from, events, graph);
    return SIMGRAPH_OK;
}

simgraph_status sg_graph_select(simgraph_context *ctx, const simgraph_graph *graph,
                                const uint64_t *keep, simgraph_graph **selection)
{
    simgraph_status status = sg_graph_derive(ctx, graph, selection);
    if (!status) status = fill_selection(ctx, graph, keep, *selection);
    return end_graph(ctx, status, selection);
}

/* Whether each entry has one event, of weight 1. */
static bool weighs_ones(sg_event_arrays events, uint64_t entries)
{
    bool ones = events.weights && events.offsets[entries] == entries;
    for (uint64_t event = 0; ones && event < entries; event++)
        ones = events.weights[event] == 1;
    return ones;
}

static simgraph_status fill_past(simgraph_context *ctx, const simgraph_graph *from, double cut,
                                 simgraph_graph *graph)
{
    uint64_t entries = sg_sparse_entries(&from->adjacency);
    uint64_t *keep = SG_NEW_ZEROED(ctx, &graph->arena, uint64_t, sg_bit_words(entries));
    if (!keep) return graph->arena.status;
    for (uint64_t entry = 0; entry < entries; entry++)
        if (sg_first_time(&from->events, entry) < cut) sg_bit_set(keep, entry);
    simgraph_status status = copy_entries(ctx, from, keep, graph);
    if (status) return status;
    sg_event_arrays events = copy_events(ctx, from, keep, cut, graph);
    if (graph->arena.status) return graph->arena.status;
    sg_free(&graph->arena, keep);
    if (weighs_ones(events, sg_sparse_entries(&graph->adjacency))) {
        sg_free(&graph->arena, graph->adjacency.values);
        sg_free(&graph->arena, events.weights);
        graph->adjacency.values = events.weights = NULL;
    }
    keep_events(from, events, graph);
    return SIMGRAPH_OK;
}

simgraph_status simgraph_graph_before(simgraph_context *ctx, const simgraph_graph *graph,
                                      double time, simgraph_graph **earlier)
{
    if (earlier) *earlier = NULL;
    if (!ctx || !graph || !earlier) return sg_fail_null(ctx);
    simgraph_status status = sg_graph_plain(ctx, graph, &graph);
    if (status) return status;
    if (!graph->events.times)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "the graph has no times");
    if (isnan(time)) return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "the time is not a number");
    status = sg_graph_derive(ctx, graph, earlier);
    if (!status) status = fill_past(ctx, graph, time, *earlier);
    return end_graph(ctx, status, earlier);
}

static simgraph_status fill_decayed(simgraph_context *ctx, const simgraph_graph *from,
                                    double half_life, simgraph_graph *graph)
{
    enum { MOST_HALVINGS = 200 };
    const sg_events *events = &from->events;
    uint64_t entries = sg_sparse_entries(&from->adjacency);
    double *weights = SG_NEW(ctx, &graph->arena, double, entries);
    if (!weights) return graph->arena.status;
    for (uint64_t entry = 0, event = 0; entry < entries; entry++) {
        double sum = 0;
        for (; event < sg_events_start(events, entry + 1); event++) {
            double time = events->times[event];
            double halvings = time == SIMGRAPH_NO_TIME ? 0 : (events->latest - time) / half_life;
            sum += sg_event_weight(events, event) * exp2(-SG_MIN(halvings, MOST_HALVINGS));
        }
        weights[entry] = SG_MAX(sum, DBL_MIN);
    }
    graph->adjacency.values = weights;
    graph->type_links = from->type_links;
    return SIMGRAPH_OK;
}

simgraph_status sg_graph_decay(simgraph_context *ctx, const simgraph_graph *graph, double half_life,
                               simgraph_graph **decayed)
{
    assert(graph->events.times && half_life > 0);
    simgraph_status status = sg_graph_derive(ctx, graph, decayed);
    if (!status) status = fill_decayed(ctx, graph, half_life, *decayed);
    return end_graph(ctx, status, decayed);
}
