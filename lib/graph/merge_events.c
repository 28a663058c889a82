/* The events of a sum of relations. Each entry of the sum merges, by time, the events of the parts
 * that have that entry. An edge of a part without weights adds 1, at its first event. The cost so
 * far is the mean of the parts' costs so far, by their weights so far. */
#include "graph/assemble.h"

#include <math.h>

/* How far the merge has come through one part. */
typedef struct part_cursor {
    const sg_assembly *part;
    uint64_t entry;
    uint64_t event; /* the present entry's events that are left run from here up to `end` */
    uint64_t end;
    double weight;
    double cost;
} part_cursor;

static double next_time(const part_cursor *from)
{
    if (from->event == from->end) return HUGE_VAL;
    return from->part->events.times ? from->part->events.times[from->event] : SIMGRAPH_NO_TIME;
}

/* Passes one event, and returns the weight that it adds. */
static double take_event(part_cursor *from)
{
    const sg_assembly *part = from->part;
    const double *weights = part->events.times ? part->events.weights : part->adjacency.values;
    const double *costs = part->events.times ? part->events.costs : part->costs;
    double added = weights ? weights[from->event] : from->weight == 0;
    from->weight += added;
    from->cost = costs ? costs[from->event] : 1;
    from->event++;
    return added;
}

static double mean_cost(const part_cursor *cursors, uint32_t count)
{
    double weight = 0;
    double cost = 0;
    for (const part_cursor *from = cursors; from < cursors + count; from++) {
        weight += from->weight;
        if (from->weight > 0) cost += (from->cost - cost) * (from->weight / weight);
    }
    return cost;
}

/* Writes the events of the pair (row, column) from `place` on, and returns the place after them. */
static uint64_t merge_pair(part_cursor *cursors, uint32_t count, uint32_t row, uint32_t column,
                           sg_event_arrays to, uint64_t place)
{
    uint64_t end = place;
    for (part_cursor *from = cursors; from < cursors + count; from++) {
        const sg_sparse *matrix = &from->part->adjacency;
        if (from->entry < matrix->offsets[row + 1] && matrix->indices[from->entry] == column)
            from->end = sg_events_start(&from->part->events, ++from->entry);
        from->weight = 0;
        end += from->end - from->event;
    }
    for (; place < end; place++) {
        part_cursor *first = cursors;
        for (part_cursor *from = cursors + 1; from < cursors + count; from++)
            if (next_time(from) < next_time(first)) first = from;
        to.times[place] = next_time(first);
        double added = take_event(first);
        if (to.weights) to.weights[place] = added;
        if (to.costs) to.costs[place] = mean_cost(cursors, count);
    }
    return end;
}

simgraph_status sg_assembly_merge_events(simgraph_context *ctx, sg_arena *arena,
                                         const sg_assembly *parts, uint32_t part_count,
                                         sg_assembly *sum)
{
    const sg_sparse *matrix = &sum->adjacency;
    uint64_t count = 0;
    bool dates = false;
    for (const sg_assembly *part = parts; part < parts + part_count; part++) {
        count += sg_events_start(&part->events, sg_sparse_entries(&part->adjacency));
        dates |= part->events.dates;
    }
    part_cursor *cursors = SG_NEW(ctx, arena, part_cursor, part_count);
    sg_event_arrays to = sg_event_arrays_new(ctx, arena, sg_sparse_entries(matrix), count,
                                             matrix->values, sum->costs);
    if (arena->status) return arena->status;

    for (uint32_t i = 0; i < part_count; i++)
        cursors[i] = (part_cursor){.part = parts + i};
    for (uint32_t row = 0; row < matrix->size; row++)
        for (uint64_t entry = matrix->offsets[row]; entry < matrix->offsets[row + 1]; entry++)
            to.offsets[entry + 1] =
                merge_pair(cursors, part_count, row, matrix->indices[entry], to, to.offsets[entry]);
    sg_free(arena, cursors);
    sum->events = sg_event_arrays_keep(arena, to, matrix, sum->costs);
    sum->events.dates = dates;
    return SIMGRAPH_OK;
}
