/* The arrays that hold a graph's events, and the questions that they answer. */
#include "graph/edited.h"

#include <math.h>

sg_event_arrays sg_event_arrays_new(simgraph_context *ctx, sg_arena *arena, uint64_t entries,
                                    uint64_t count, bool weighted, bool costed)
{
    sg_event_arrays arrays = {0};
    arrays.offsets = SG_NEW(ctx, arena, uint64_t, entries + 1);
    arrays.times = SG_NEW(ctx, arena, double, count);
    if (weighted) arrays.weights = SG_NEW(ctx, arena, double, count);
    if (costed) arrays.costs = SG_NEW(ctx, arena, double, count);
    if (arrays.offsets) arrays.offsets[0] = 0;
    return arrays;
}

sg_events sg_event_arrays_keep(sg_arena *arena, sg_event_arrays arrays, const sg_sparse *matrix,
                               const double *costs)
{
    sg_events events = {.times = arrays.times, .weights = matrix->values, .costs = costs};
    uint64_t entries = sg_sparse_entries(matrix);
    for (uint64_t entry = 0; entry < entries; entry++) {
        uint64_t first = arrays.offsets[entry];
        uint64_t end = arrays.offsets[entry + 1];
        if (arrays.weights)
            ((double *)matrix->values)[entry] =
                sg_total_weight(arrays.weights + first, end - first);
        if (arrays.costs) ((double *)costs)[entry] = arrays.costs[end - 1];
    }
    if (arrays.offsets[entries] == entries) {
        sg_free(arena, arrays.offsets);
        sg_free(arena, arrays.weights);
        sg_free(arena, arrays.costs);
    } else {
        events.offsets = arrays.offsets;
        events.weights = arrays.weights;
        events.costs = arrays.costs;
    }
    return events;
}

/* Widens the range to the times of the entries from `first` up to `end`. */
static void widen_range(sg_events *events, uint64_t first, uint64_t end)
{
    double earliest = events->earliest;
    double latest = events->latest;
    uint64_t last = sg_events_start(events, end);
    for (uint64_t event = sg_events_start(events, first); event < last; event++) {
        double time = events->times[event];
        if (time != SIMGRAPH_NO_TIME) earliest = SG_MIN(earliest, time);
        latest = SG_MAX(latest, time);
    }
    events->earliest = earliest;
    events->latest = latest;
}

void sg_events_find_range(sg_events *events, const sg_sparse *matrix)
{
    if (!events->times) return;
    events->earliest = HUGE_VAL;
    events->latest = SIMGRAPH_NO_TIME;
    if (!matrix->paired) widen_range(events, 0, sg_sparse_entries(matrix));
    for (uint32_t row = 0; matrix->paired && row < matrix->size; row++)
        widen_range(events, sg_sparse_bounds(matrix, row)[0], sg_sparse_bounds(matrix, row)[1]);
    if (events->latest == SIMGRAPH_NO_TIME) *events = (sg_events){0};
}

uint64_t sg_graph_count_events(const simgraph_graph *graph)
{
    if (graph->edited) return graph->edited->event_count;
    return sg_events_start(&graph->events, sg_sparse_entries(&graph->adjacency));
}

bool simgraph_graph_time_range(const simgraph_graph *graph, double *earliest, double *latest)
{
    if (!graph) return false;
    sg_events events = graph->events;
    if (graph->edited && (earliest || latest)) sg_events_find_range(&events, &graph->adjacency);
    if (!events.times) return false;
    if (earliest) *earliest = events.earliest;
    if (latest) *latest = events.latest;
    return true;
}

bool simgraph_graph_has_dates(const simgraph_graph *graph)
{
    return graph && graph->events.dates;
}

uint64_t simgraph_graph_event_count(const simgraph_graph *graph)
{
    if (!graph || !graph->events.times) return 0;
    return sg_graph_count_events(graph) / (graph->directed ? 1 : 2);
}

void simgraph_graph_events(const simgraph_graph *graph, simgraph_node *sources,
                           simgraph_node *targets, double *times, double *weights)
{
    if (!graph || !graph->events.times) return;
    const sg_sparse *matrix = &graph->adjacency;
    const sg_events *events = &graph->events;
    uint64_t place = 0;
    for (uint32_t row = 0; row < matrix->size; row++) {
        const uint64_t *bounds = sg_sparse_bounds(matrix, row);
        for (uint64_t entry = bounds[0]; entry < bounds[1]; entry++) {
            if (!graph->directed && matrix->indices[entry] < row) continue;
            uint64_t end = sg_events_start(events, entry + 1);
            for (uint64_t event = sg_events_start(events, entry); event < end; event++, place++) {
                if (sources) sources[place] = row;
                if (targets) targets[place] = matrix->indices[entry];
                if (times) times[place] = events->times[event];
                if (weights) weights[place] = sg_event_weight(events, event);
            }
        }
    }
}
