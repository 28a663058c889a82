/* What the times of a graph's events say about its nodes and links.
 *
 * An event's age is the share of the events that came after it. So no feature depends on the unit
 * of time, on a pause in the records, or on one stray date. */
#ifndef SG_LEARN_HISTORY_H
#define SG_LEARN_HISTORY_H

#include "graph/graph.h"
#include "learn/features.h"

enum { SG_TIMELINE_SIZE = 4096 };

/* A sorted sample of the times of a graph's events. */
typedef struct sg_timeline {
    uint32_t count;
    double times[SG_TIMELINE_SIZE];
} sg_timeline;

/* A graph without times has an empty timeline. */
void sg_timeline_of(const simgraph_graph *graph, sg_timeline *timeline);

/* The time before which about this share of the events happened; infinity for all of them. */
double sg_timeline_quantile(const sg_timeline *timeline, double share);

/* Fills the fields of time in blank profiles, and gives each entry of the adjacency matrix its
 * recency, in an array from `arena`. */
simgraph_status sg_history_read(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                                sg_node_features *profiles, float **recencies);

/* The same fields for a node that has just made its first links. */
void sg_history_of_newcomer(uint32_t links, sg_node_features *profile);

#endif
