/* Times: graphs that remember when each edge was listed.
 *
 * A time is any finite number, in units of the caller's choice. A date stands for its seconds since
 * 1970-01-01T00:00:00Z. Give times in `simgraph_edges`, to a builder, or in a file.
 *
 * Each listed edge, but for loops and those of weight 0, is then kept as an event. Its weight is
 * what it adds to its edge's, in order of time: its own, or less where the rules in graph.h merge
 * it with an earlier one. Times change neither the edges nor, but for rounding, their weights. */
#ifndef SIMGRAPH_TIMES_H
#define SIMGRAPH_TIMES_H

#include <simgraph/graph.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The time of an edge that has none, among others that do. It has always been there, and does not
 * age. It is minus infinity, spelt without <math.h> so that a program may have that header's names
 * for its own. */
#define SIMGRAPH_NO_TIME (-__builtin_huge_val())

/* The bytes that hold any time as text. */
#define SIMGRAPH_TIME_SIZE 32

/* Whether any edge has a time. If so, `earliest` and `latest`, which may be NULL, receive the
 * range. For that, a graph that was made by edits looks at every event. */
SIMGRAPH_API bool simgraph_graph_time_range(const simgraph_graph *graph, double *earliest,
                                            double *latest);

/* Whether the times were given as dates, and so are written as dates. */
SIMGRAPH_API bool simgraph_graph_has_dates(const simgraph_graph *graph);

/* The number of events, or 0 in a graph without times. Every edge has at least one. */
SIMGRAPH_API uint64_t simgraph_graph_event_count(const simgraph_graph *graph);

/* Lists the events in order of source, target and time, into those arrays that are not NULL. An
 * undirected edge has its lower id as source. In a graph without weights, each weight is 1. */
SIMGRAPH_API void simgraph_graph_events(const simgraph_graph *graph, simgraph_node *sources,
                                        simgraph_node *targets, double *times, double *weights);

/* Makes the graph of the events before `time`, on the same nodes. Its edges, weights, costs and
 * range of times follow from those events alone; if every weight is 1, it has no weights. */
SIMGRAPH_API simgraph_status simgraph_graph_before(simgraph_context *ctx,
                                                   const simgraph_graph *graph, double time,
                                                   simgraph_graph **earlier);

/* Reads a number or an ISO 8601 date, such as "2024-03-01" or "2024-03-01 12:30:05.25+01:00". A
 * date without a zone is in UTC. */
SIMGRAPH_API simgraph_status simgraph_time_parse(simgraph_context *ctx, const char *text,
                                                 double *time);

/* Writes a time, as a date if `as_date`, into SIMGRAPH_TIME_SIZE bytes. It reads back as the same
 * time: one that no date spells exactly is written as a number. */
SIMGRAPH_API simgraph_status simgraph_time_format(simgraph_context *ctx, double time, bool as_date,
                                                  char *text);

#ifdef __cplusplus
}
#endif

#endif
