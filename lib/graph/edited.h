/* The inside of a graph that was made by edits.
 *
 * Its rows lie in a store that it shares with its other versions, and which only grows at the end.
 * An edit writes the rows that it changes there anew, so a version has only the rows' bounds to
 * itself. Labels are shared in the same way, in a roster. Code that goes through sg_sparse_row
 * reads such a graph as any other, and the rest asks for sg_graph_plain. */
#ifndef SG_GRAPH_EDITED_H
#define SG_GRAPH_EDITED_H

#include "graph/graph.h"
#include "graph/versions.h"

/* A matrix, and the arrays that run beside its entries. */
typedef struct sg_arcs {
    sg_sparse matrix;
    const double *costs;
    sg_events events; /* as from sg_graph_events */
} sg_arcs;

static inline sg_arcs sg_graph_arcs(const simgraph_graph *graph)
{
    return (sg_arcs){graph->adjacency, graph->costs, sg_graph_events(graph)};
}

/* Which of those arrays there are. */
typedef struct sg_arc_fields {
    bool weights;
    bool costs;
    bool times;
} sg_arc_fields;

typedef struct sg_arc_count {
    uint64_t entries;
    uint64_t events; /* only looked at where there are times */
} sg_arc_count;

/* Entries being written, end to end. */
typedef struct sg_arc_arrays {
    sg_arc_count used;
    sg_arc_count capacity;
    uint32_t *indices;
    double *weights;
    double *costs;
    sg_event_arrays events;
} sg_arc_arrays;

/* Check the arena's status. */
sg_arc_arrays sg_arc_arrays_new(simgraph_context *ctx, sg_arena *arena, sg_arc_fields fields,
                                sg_arc_count capacity);

/* Appends the entries from `first` up to `end`, with defaults for the fields that they lack. */
void sg_arc_arrays_append(sg_arc_arrays *to, const sg_arcs *from, uint64_t first, uint64_t end);

/* Appends every row, and sets the offsets of a matrix that is `paired` or not, but for the last. */
simgraph_status sg_arc_arrays_copy(simgraph_context *ctx, sg_arc_arrays *to, const sg_arcs *from,
                                   bool paired, uint64_t *offsets);

typedef struct sg_store {
    sg_shared shared;       /* a writer holds the lock */
    sg_arc_arrays sides[2]; /* the arcs and, if they are directed, their transpose */
    uint64_t history_room;  /* the bytes that the history may still take */
} sg_store;

/* The nodes of several versions, each of which has the first so many. It lives in `graph`, which
 * has no edges and just the nodes that the roster began with, so its label index never changes. */
typedef struct sg_roster {
    simgraph_graph *graph; /* a writer holds its lock */
    uint32_t count;
    uint32_t capacity;
    uint64_t byte_capacities[2]; /* of the labels and of the names */
    /* The index of the later labels, which is read while it is written: a slot has 1 + an id. */
    _Atomic uint32_t *slots;
    uint64_t slot_count; /* a power of two */
} sg_roster;

typedef struct sg_edited {
    sg_store *store;
    sg_roster *roster; /* whose graph is this one's parent */
    const sg_version *version;
    sg_recycler *recycler;
    sg_node_array *bounds;
    bool filled;          /* the bounds are */
    sg_sparse transpose;  /* the adjacency matrix itself, if that is symmetric */
    uint64_t event_count; /* of all the entries */
    uint32_t longest_row; /* no row of either matrix is longer */
    _Atomic(simgraph_graph *) plain;
} sg_edited;

void sg_edited_release(sg_edited *edited);

#endif
