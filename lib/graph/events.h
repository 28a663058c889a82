/* The events of a graph with times: for each entry of its adjacency matrix, when it was listed.
 *
 * An entry has at least one event, and they are in order of time. Those without a time come first,
 * at SIMGRAPH_NO_TIME, which is minus infinity. The two entries of an undirected edge have the same
 * times and weights. Nothing stored for an event depends on a later one. */
#ifndef SG_GRAPH_EVENTS_H
#define SG_GRAPH_EVENTS_H

#include "graph/sparse.h"

#include <float.h>
#include <simgraph/times.h>

typedef struct sg_events {
    /* One more than there are entries. NULL if each entry has one event, as in most tables of
     * ratings: `weights` and `costs` are then the graph's own arrays. */
    const uint64_t *offsets;
    const double *times;   /* NULL in a graph without times */
    const double *weights; /* what each adds to its entry, maybe 0; NULL without weights */
    const double *costs;   /* the entry's cost once the event has happened; NULL without costs */
    bool dates;
    bool unasked;    /* a reader found them by itself, so a format may leave them out */
    double earliest; /* the range of the finite times, which sg_graph_finish works out */
    double latest;
} sg_events;

/* An entry's events run from its start up to that of the next entry. */
static inline uint64_t sg_events_start(const sg_events *events, uint64_t entry)
{
    return events->offsets ? events->offsets[entry] : entry;
}

static inline double sg_first_time(const sg_events *events, uint64_t entry)
{
    return events->times[sg_events_start(events, entry)];
}

static inline double sg_last_time(const sg_events *events, uint64_t entry)
{
    return events->times[sg_events_start(events, entry + 1) - 1];
}

static inline double sg_event_weight(const sg_events *events, uint64_t event)
{
    return events->weights ? events->weights[event] : 1;
}

/* An entry's weight, from those of its events. */
static inline double sg_total_weight(const double *weights, uint64_t count)
{
    double sum = 0;
    for (uint64_t i = 0; i < count; i++)
        sum += weights[i];
    return SG_MIN(sum, DBL_MAX);
}

/* Whether a number is finite or SIMGRAPH_NO_TIME. */
static inline bool sg_time_is_valid(double time)
{
    return time <= DBL_MAX;
}

/* Events being written. */
typedef struct sg_event_arrays {
    uint64_t *offsets;
    double *times;
    double *weights;
    double *costs;
} sg_event_arrays;

/* Makes room for `count` events of at most `entries` entries. Check the arena's status. */
sg_event_arrays sg_event_arrays_new(simgraph_context *ctx, sg_arena *arena, uint64_t entries,
                                    uint64_t count, bool weighted, bool costed);

/* Makes filled arrays the events of a new matrix, whose weights and costs it overwrites with what
 * they give. It frees the arrays that then only repeat those. */
sg_events sg_event_arrays_keep(sg_arena *arena, sg_event_arrays arrays, const sg_sparse *matrix,
                               const double *costs);

/* Works out the range of times, and blanks the events if none has a time. */
void sg_events_find_range(sg_events *events, const sg_sparse *matrix);

/* Makes a graph with the same edges and no times, in which each event adds its weight times
 * 2^(−age / half_life). Age counts back from the latest time. The factor stops falling at 2^−200,
 * so that products of weights do not underflow. The graph must have times. */
simgraph_status sg_graph_decay(simgraph_context *ctx, const simgraph_graph *graph, double half_life,
                               simgraph_graph **decayed);

#endif
