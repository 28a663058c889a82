/* Sorts the listed edges into rows, and merges each run of entries for one pair (u, v).
 *
 * With `forward` the summed weight listed from u to v, and `backward` that from v to u (0 in a
 * directed graph), the weight is their sum if either is 0, and else follows `mirrored`. The cost is
 * the mean, by weight, of the costs listed forward, or if there are none, of those listed backward.
 *
 * With times, each run is also replayed in order of time, to record what every event adds.
 *
 * Merged entries overwrite their bucket, so the matrix takes no memory beyond the sort's. */
#include "graph/assemble.h"

#include "base/parallel.h"
#include "base/text.h"
#include "graph/buckets.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A pair whose weights break the rules. */
typedef struct conflict {
    bool found;
    uint64_t key;
    double forward;
    double backward;
} conflict;

typedef struct merge {
    const simgraph_edges *edges;
    sg_buckets buckets;
    sg_entries sorted;   /* room for the largest bucket, for each worker */
    conflict *conflicts; /* the first in each bucket */
    uint64_t *kept;      /* the entries left in each bucket */
    uint64_t *offsets;   /* at first, the end of row r within its bucket at [r + 1]; 0 if empty */
    double *costs;
    sg_event_arrays events; /* in the places of the sorted entries */
} merge;

/* What is listed in one direction. */
typedef struct flow {
    double weight;
    double cost;
} flow;

static void add_to_flow(const simgraph_edges *edges, uint64_t edge, flow *sum)
{
    double weight = edges->weights ? edges->weights[edge] : 1;
    sum->weight += weight;
    if (edges->costs) sum->cost += (edges->costs[edge] - sum->cost) * (weight / sum->weight);
}

/* Infinite if the rules give no weight. Two sums of the same terms may differ by their order. */
static double pair_weight(simgraph_mirrored mirrored, double forward, double backward)
{
    double low = SG_MIN(forward, backward);
    double high = SG_MAX(forward, backward);
    if (low == 0 || mirrored == SIMGRAPH_MIRRORED_SUM) return low + high;
    bool equal = high - low <= 16 * DBL_EPSILON * high;
    return equal || mirrored == SIMGRAPH_MIRRORED_MAX ? high : (double)INFINITY;
}

/* Gives each distinct key of a sorted bucket its weight and cost. */
static void merge_amounts(const merge *job, uint32_t bucket, sg_entries sorted, uint64_t count)
{
    enum { AHEAD = 16 };
    const simgraph_edges *edges = job->edges;
    const double *amounts = edges->weights ? edges->weights : edges->costs;
    double *weights = (double *)(void *)job->buckets.entries.origins;
    uint64_t place = job->buckets.starts[bucket];
    for (uint64_t i = 0; i < count; place++) {
        const uint64_t key = sg_entry_key(sorted, i);
        flow flows[2] = {{0}};
        for (; i < count && sg_entry_key(sorted, i) == key; i++) {
            if (i + AHEAD < count) __builtin_prefetch(amounts + sorted.origins[i + AHEAD] / 2);
            add_to_flow(edges, sorted.origins[i] / 2, &flows[sorted.origins[i] % 2]);
        }
        if (edges->costs) job->costs[place] = flows[flows[0].weight == 0].cost;
        if (!edges->weights) continue;
        weights[place] = pair_weight(edges->mirrored, flows[0].weight, flows[1].weight);
        if (weights[place] > DBL_MAX && !job->conflicts[bucket].found)
            job->conflicts[bucket] = (conflict){true, key, flows[0].weight, flows[1].weight};
    }
}

/* A stable merge sort of origins, which costs one pass if they are in order already. */
static void sort_by_time(const double *times, uint64_t *origins, uint64_t count, uint64_t *spare)
{
    for (uint64_t width = 1; width < count; width *= 2)
        for (uint64_t middle = width; middle < count; middle += 2 * width) {
            if (times[origins[middle - 1] / 2] <= times[origins[middle] / 2]) continue;
            uint64_t end = SG_MIN(middle + width, count);
            memcpy(spare, origins + middle - width, width * sizeof *spare);
            for (uint64_t left = 0, right = middle, place = middle - width; left < width; place++)
                origins[place] = right < end && times[origins[right] / 2] < times[spare[left] / 2]
                                     ? origins[right++]
                                     : spare[left++];
        }
}

/* Records one pair's events from `place` on. Unless the two directions add up, the pair weighs as
 * much as the heavier, so an event adds only what takes its direction past the other. */
static void replay_pair(const merge *job, const uint64_t *origins, uint64_t count, uint64_t place)
{
    const simgraph_edges *edges = job->edges;
    flow flows[2] = {{0}};
    for (uint64_t i = 0; i < count; i++, place++) {
        uint64_t edge = origins[i] / 2;
        uint64_t way = origins[i] % 2;
        double lag = SG_MAX(flows[!way].weight - flows[way].weight, 0);
        if (edges->mirrored == SIMGRAPH_MIRRORED_SUM) lag = 0;
        add_to_flow(edges, edge, &flows[way]);
        job->events.times[place] = edges->times[edge];
        if (edges->weights) job->events.weights[place] = SG_MAX(edges->weights[edge] - lag, 0);
        if (edges->costs) job->events.costs[place] = flows[flows[0].weight == 0].cost;
    }
}

static void record_events(const merge *job, uint32_t bucket, sg_entries sorted, uint64_t count)
{
    const uint64_t start = job->buckets.starts[bucket];
    uint64_t *spare = sg_entries_from(job->buckets.entries, start).keys;
    for (uint64_t first = 0, end = 0, place = start; first < count; first = end) {
        while (end < count && sg_entry_key(sorted, end) == sg_entry_key(sorted, first))
            end++;
        sort_by_time(job->edges->times, sorted.origins + first, end - first, spare);
        replay_pair(job, sorted.origins + first, end - first, start + first);
        job->events.offsets[++place] = start + end;
    }
}

static void merge_buckets(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const merge *job = data;
    const sg_buckets buckets = job->buckets;
    const uint64_t column_mask = ((uint64_t)1 << buckets.column_bits) - 1;
    const sg_entries sorted = sg_entries_from(job->sorted, worker * buckets.largest);
    for (uint32_t bucket = (uint32_t)begin; bucket < end; bucket++) {
        uint64_t count = buckets.starts[bucket + 1] - buckets.starts[bucket];
        sg_buckets_sort(&buckets, bucket, sorted);
        if (sorted.origins && (job->edges->weights || job->edges->costs))
            merge_amounts(job, bucket, sorted, count);
        if (sorted.origins && job->edges->times) record_events(job, bucket, sorted, count);

        uint32_t *columns = sg_entries_from(buckets.entries, buckets.starts[bucket]).keys;
        const uint64_t high_bits = (uint64_t)bucket << (buckets.row_bits + buckets.column_bits);
        uint64_t *row_ends = job->offsets + 1;
        uint64_t kept = 0;
        uint64_t previous = UINT64_MAX;
        for (uint64_t i = 0; i < count; i++) {
            uint64_t key = sg_entry_key(sorted, i) | high_bits;
            columns[kept] = (uint32_t)(key & column_mask);
            kept += key != previous;
            row_ends[key >> buckets.column_bits] = kept;
            previous = key;
        }
        job->kept[bucket] = kept;
    }
}

/* Moves the merged buckets together, and completes the offsets. */
static void close_gaps(const merge *job)
{
    const sg_buckets *buckets = &job->buckets;
    uint32_t *columns = buckets->entries.keys;
    uint64_t *weights = job->edges->weights ? buckets->entries.origins : NULL;
    uint64_t *event_ends = job->edges->times ? job->events.offsets + 1 : NULL;
    uint64_t place = 0;
    uint64_t row = 0;
    for (uint32_t bucket = 0; bucket < buckets->count; bucket++) {
        uint64_t start = buckets->starts[bucket];
        uint64_t kept = job->kept[bucket];
        memmove(columns + place, sg_entries_from(buckets->entries, start).keys,
                kept * sizeof *columns);
        if (weights) memmove(weights + place, weights + start, kept * sizeof *weights);
        if (job->costs) memmove(job->costs + place, job->costs + start, kept * sizeof(double));
        if (event_ends) memmove(event_ends + place, event_ends + start, kept * sizeof *event_ends);
        for (; row < job->edges->node_count && row >> buckets->row_bits == bucket; row++)
            job->offsets[row + 1] = SG_MAX(job->offsets[row], place + job->offsets[row + 1]);
        place += kept;
    }
}

static simgraph_status fail_conflict(simgraph_context *ctx, const merge *job, conflict pair,
                                     const sg_strings *labels)
{
    unsigned bits = job->buckets.column_bits;
    const uint64_t ends[2] = {pair.key >> bits, pair.key & (((uint64_t)1 << bits) - 1)};
    char names[2][100];
    for (int end = 0; end < 2; end++)
        if (labels)
            sg_format(ctx, names[end], sizeof names[end], "'%.80s'",
                      sg_string_at(labels, ends[end]));
        else
            sg_format(ctx, names[end], sizeof names[end], "%" PRIu64, ends[end]);
    if (isinf(pair.forward + pair.backward))
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "the weights between %s and %s add up to infinity; scale them down",
                       names[0], names[1]);
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                   "the pair %s and %s is listed both ways with different weights, %s and %s; "
                   "keep them apart with " SG_SETTING("directed") ", or join them with " SG_SETTING("mirrored sum") " or " SG_SETTING("mirrored max"), names[0], names[1],
                                                         sg_number_text(ctx, pair.forward).text,
                                                         sg_number_text(ctx, pair.backward).text);
}

static simgraph_status sort_and_merge(simgraph_context *ctx, sg_arena *scratch, merge *job)
{
    simgraph_status status = sg_buckets_fill(ctx, scratch, job->edges, &job->buckets);
    if (status) return status;
    const sg_buckets *buckets = &job->buckets;
    uint64_t entries = buckets->starts[buckets->count];
    /* More workers would only wait for the one with the largest bucket. */
    uint64_t useful = entries / SG_MAX(buckets->largest, 1) + 1;
    uint32_t workers = (uint32_t)SG_MIN(sg_workers(ctx, 2.0 * (double)entries), useful);

    job->sorted.narrow = buckets->entries.narrow;
    job->sorted.keys =
        sg_allocate(ctx, scratch, workers * buckets->largest, sg_key_size(job->sorted), false);
    if (buckets->entries.origins)
        job->sorted.origins = SG_NEW(ctx, scratch, uint64_t, (workers * buckets->largest));
    job->conflicts = SG_NEW_ZEROED(ctx, scratch, conflict, buckets->count);
    job->kept = SG_NEW(ctx, scratch, uint64_t, buckets->count);
    job->offsets = SG_NEW_ZEROED(ctx, scratch, uint64_t, (uint64_t)job->edges->node_count + 1);
    if (job->edges->costs) job->costs = SG_NEW(ctx, scratch, double, entries);
    if (job->edges->times)
        job->events = sg_event_arrays_new(ctx, scratch, entries, entries, job->edges->weights,
                                          job->edges->costs);
    if (scratch->status) return scratch->status;
    return sg_parallel_for(ctx, (sg_loop){.count = buckets->count,
                                          .workers = workers,
                                          .stage = "sorting edges",
                                          .body = merge_buckets,
                                          .data = job});
}

/* Frees all but the matrix, and cuts its arrays to size. */
static simgraph_status keep_matrix(simgraph_context *ctx, sg_arena *scratch, const merge *job,
                                   sg_assembly *assembly)
{
    const simgraph_edges *edges = job->edges;
    const sg_buckets *buckets = &job->buckets;
    sg_free(scratch, job->sorted.keys);
    sg_free(scratch, job->sorted.origins);
    sg_free(scratch, job->conflicts);
    sg_free(scratch, job->kept);
    sg_free(scratch, buckets->starts);
    if (!edges->weights) sg_free(scratch, buckets->entries.origins);

    uint64_t entries = job->offsets[edges->node_count];
    *assembly = (sg_assembly){.adjacency = {.size = edges->node_count, .offsets = job->offsets},
                              .directed = edges->directed};
    sg_sparse *matrix = &assembly->adjacency;
    matrix->indices = sg_resize(ctx, scratch, buckets->entries.keys, entries, sizeof(uint32_t));
    if (edges->weights)
        matrix->values = sg_resize(ctx, scratch, buckets->entries.origins, entries, sizeof(double));
    if (edges->costs)
        assembly->costs = sg_resize(ctx, scratch, job->costs, entries, sizeof(double));
    if (edges->times && !scratch->status) {
        sg_event_arrays events = job->events;
        events.offsets = sg_resize(ctx, scratch, events.offsets, entries + 1, sizeof(uint64_t));
        if (events.offsets)
            assembly->events = sg_event_arrays_keep(scratch, events, matrix, assembly->costs);
        assembly->events.dates = edges->dates;
    }
    assembly->dropped[SIMGRAPH_DROPPED_LOOPS] = buckets->loops;
    assembly->dropped[SIMGRAPH_DROPPED_ZERO_WEIGHTS] = buckets->zero_weights;
    assembly->dropped[SIMGRAPH_DROPPED_REPEATS] =
        edges->count - buckets->loops - buckets->zero_weights - entries / (edges->directed ? 1 : 2);
    return scratch->status;
}

simgraph_status sg_assemble(simgraph_context *ctx, sg_arena *arena, const simgraph_edges *edges,
                            const sg_strings *labels, sg_assembly *assembly)
{
    double words = 1.0 + (edges->weights || edges->costs) + (edges->costs != NULL);
    if (edges->times) words = 4.0 + (edges->weights != NULL) + 2 * (edges->costs != NULL);
    double bytes =
        8 * (words * (double)edges->count * (edges->directed ? 1 : 2) + edges->node_count);
    simgraph_status status = sg_memory_require(ctx, bytes, "building the graph", SG_RAISE_MEMORY);
    sg_arena scratch = {0};
    merge job = {.edges = edges};
    if (!status) status = sort_and_merge(ctx, &scratch, &job);
    for (uint32_t bucket = 0; !status && bucket < job.buckets.count; bucket++)
        if (job.conflicts[bucket].found)
            status = fail_conflict(ctx, &job, job.conflicts[bucket], labels);
    if (!status) {
        close_gaps(&job);
        status = keep_matrix(ctx, &scratch, &job, assembly);
    }
    if (!status) sg_arena_adopt(arena, &scratch);
    sg_arena_free(&scratch);
    return status;
}

/* Rows are visited in order, so the mirror of each entry is the next unmatched one in its row. */
static bool is_symmetric(const sg_sparse *matrix, uint32_t *matched)
{
    for (uint32_t row = 0; row < matrix->size; row++)
        for (uint64_t entry = matrix->offsets[row]; entry < matrix->offsets[row + 1]; entry++) {
            uint32_t column = matrix->indices[entry];
            uint64_t mirror = matrix->offsets[column] + matched[column]++;
            if (mirror >= matrix->offsets[column + 1] || matrix->indices[mirror] != row ||
                sg_sparse_value(matrix, mirror) != sg_sparse_value(matrix, entry))
                return false;
        }
    return true;
}

simgraph_status sg_assembly_undirect(simgraph_context *ctx, sg_assembly *assembly)
{
    sg_arena scratch = {0};
    uint32_t *matched = SG_NEW_ZEROED(ctx, &scratch, uint32_t, assembly->adjacency.size);
    if (!matched) return scratch.status;
    if (is_symmetric(&assembly->adjacency, matched)) {
        assembly->directed = false;
        assembly->dropped[SIMGRAPH_DROPPED_REPEATS] += sg_sparse_entries(&assembly->adjacency) / 2;
    }
    sg_arena_free(&scratch);
    return SIMGRAPH_OK;
}

void sg_list_rows(const sg_sparse *matrix, simgraph_node *rows)
{
    for (uint32_t row = 0; row < matrix->size; row++)
        for (uint64_t entry = matrix->offsets[row]; entry < matrix->offsets[row + 1]; entry++)
            rows[entry] = row;
}

simgraph_status sg_graph_set_edges(simgraph_context *ctx, simgraph_graph *graph,
                                   const sg_assembly *assembly)
{
    graph->adjacency = assembly->adjacency;
    graph->costs = assembly->costs;
    graph->events = assembly->events;
    graph->directed = assembly->directed;
    memcpy(graph->dropped, assembly->dropped, sizeof graph->dropped);
    return sg_graph_finish(ctx, graph);
}
