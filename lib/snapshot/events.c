/* Checks a snapshot's events, row by row. As in verify.c, an undirected edge's events pass as equal
 * to its mirror's if hashes under a fresh key, added for one and taken away for the other, cancel.
 */
#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "snapshot/verify.h"

typedef struct inspection {
    const simgraph_graph *graph;
    uint64_t key;
    _Atomic uint64_t asymmetry;
    atomic_bool faulty;
} inspection;

static bool are_sound(const simgraph_graph *graph, uint64_t entry, uint64_t first, uint64_t end)
{
    const sg_events *events = &graph->events;
    bool sound = sg_time_is_valid(events->times[end - 1]);
    for (uint64_t event = first + 1; event < end; event++)
        sound &= events->times[event - 1] <= events->times[event];
    if (events->weights)
        sound &=
            events->weights[first] > 0 &&
            sg_total_weight(events->weights + first, end - first) == graph->adjacency.values[entry];
    return sound && (!events->costs || events->costs[end - 1] == graph->costs[entry]);
}

static void inspect_rows(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    inspection *job = data;
    const simgraph_graph *graph = job->graph;
    const sg_sparse *matrix = &graph->adjacency;
    const sg_events *events = &graph->events;
    uint64_t asymmetry = 0;
    bool sound = true;
    for (uint64_t row = begin; row < end; row++)
        for (uint64_t entry = matrix->offsets[row]; entry < matrix->offsets[row + 1]; entry++) {
            uint64_t first = sg_events_start(events, entry);
            uint64_t last = sg_events_start(events, entry + 1);
            sound &= are_sound(graph, entry, first, last);
            if (graph->directed) continue;
            uint64_t column = matrix->indices[entry];
            uint64_t hash = sg_mix(job->key + (SG_MIN(row, column) << 32 | SG_MAX(row, column)));
            for (uint64_t event = first; event < last; event++) {
                hash = sg_mix(hash + sg_sort_key(events->times[event]));
                if (events->offsets)
                    hash = sg_mix(hash + sg_sort_key(sg_event_weight(events, event)));
            }
            asymmetry += row < column ? hash : -hash;
        }
    atomic_fetch_add(&job->asymmetry, asymmetry);
    if (!sound) atomic_store(&job->faulty, true);
}

simgraph_status sg_snapshot_verify_events(simgraph_context *ctx, const simgraph_graph *graph,
                                          uint64_t key)
{
    inspection job = {.graph = graph, .key = key};
    double steps = 4 * (double)sg_sparse_entries(&graph->adjacency);
    simgraph_status status = sg_parallel_for(ctx, (sg_loop){.count = graph->adjacency.size,
                                                            .grain = 256,
                                                            .workers = sg_workers(ctx, steps),
                                                            .body = inspect_rows,
                                                            .data = &job});
    if (status) return status;
    if (job.faulty)
        return sg_fail_damaged(ctx, "an edge's events are out of order or do not add up");
    if (job.asymmetry) return sg_fail_damaged(ctx, "an edge's events differ from its mirror's");
    return SIMGRAPH_OK;
}
