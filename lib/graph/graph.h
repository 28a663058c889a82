/* The inside of a graph. Nothing changes after sg_graph_finish, but for the lazy label index
 * and an edited graph's plain copy. */
#ifndef SG_GRAPH_GRAPH_H
#define SG_GRAPH_GRAPH_H

#include "graph/events.h"

#include <pthread.h>
#include <simgraph/graph.h>

enum { SG_MAX_NODES = INT32_MAX, SG_MAX_TYPES = 256, SG_ANY_TYPE = -1, SG_DROP_REASONS = 3 };

/* Strings stored end to end, each with its terminating NUL. */
typedef struct sg_strings {
    const uint64_t *offsets; /* one more than there are strings; NULL if there are none */
    const char *bytes;
} sg_strings;

/* What is known of the nodes. Graphs on the same nodes share it. */
typedef struct sg_nodes {
    sg_strings labels;
    sg_strings names; /* "" for a node without a display name */
    uint32_t type_count;
    sg_strings type_names;
    const uint8_t *types; /* NULL when type_count is 0 */
} sg_nodes;

struct simgraph_graph {
    sg_sparse adjacency; /* an undirected graph stores each edge both ways */
    const double *costs; /* one for each entry of the adjacency matrix, or NULL */
    sg_events events;
    bool directed;
    sg_nodes nodes;
    /* If an untyped table's two columns held different nodes, each node's simgraph_side; or NULL.
     */
    const uint8_t *sides;
    bool has_strays;        /* a few of them were in both columns */
    const bool *type_links; /* [a * type_count + b]: some arc leads from type a to type b */
    uint64_t dropped[SG_DROP_REASONS];
    const char *origin;       /* one line on how the input was read, or NULL */
    struct sg_edited *edited; /* if edits made it, as in edited.h; else NULL */

    sg_arena arena;               /* owns this struct, and the arrays that are not borrowed */
    const simgraph_graph *parent; /* kept alive for the arrays borrowed from it */
    void *mapping;                /* a mapped file, unmapped with the graph */
    size_t mapping_size;
    _Atomic uint64_t references;
    pthread_mutex_t lock; /* guards the arena and the making of `index` */
    _Atomic(const struct sg_label_index *) index;
};

/* Makes a blank graph. Fill it from its arena, then finish it or free it. */
simgraph_status sg_graph_new(simgraph_context *ctx, simgraph_graph **graph);

/* The same, but it starts with the parent's nodes, edges and costs, whose arrays it borrows. It has
 * no events. */
simgraph_status sg_graph_derive(simgraph_context *ctx, const simgraph_graph *parent,
                                simgraph_graph **graph);

/* Derives what follows from the filled fields. */
simgraph_status sg_graph_finish(simgraph_context *ctx, simgraph_graph *graph);

/* Takes another hold on a graph, which simgraph_graph_free gives up. */
simgraph_graph *sg_graph_retain(const simgraph_graph *graph);

/* Lends the graph with its rows end to end: itself or, for an edited one, a copy that is made once.
 * Whatever numbers entries, or reads `offsets` or the range of times itself, needs this. */
simgraph_status sg_graph_plain(simgraph_context *ctx, const simgraph_graph *graph,
                               const simgraph_graph **plain);

/* The transpose of the adjacency matrix: one that the graph has, or else a new one in `arena`. */
simgraph_status sg_graph_transpose(simgraph_context *ctx, sg_arena *arena,
                                   const simgraph_graph *graph, sg_sparse *transpose);

/* The events of all the entries, as in sg_graph_events. */
uint64_t sg_graph_count_events(const simgraph_graph *graph);

/* Makes a plain graph's subgraph on the same nodes, with the entries whose bits are set in `keep`,
 * and their events. On an undirected graph, an entry and its mirror must agree. */
simgraph_status sg_graph_select(simgraph_context *ctx, const simgraph_graph *graph,
                                const uint64_t *keep, simgraph_graph **selection);

/* Fails unless all the ids are in range. `role` names them in the message, such as "source". */
simgraph_status sg_graph_check_nodes(simgraph_context *ctx, const simgraph_graph *graph,
                                     const char *role, uint64_t count, const simgraph_node *nodes);

/* Finds a type's number, or SG_ANY_TYPE for a NULL name. A failure lists the graph's types. */
simgraph_status sg_graph_find_type(simgraph_context *ctx, const simgraph_graph *graph,
                                   const char *name, int *type);

/* The cost of the step back along an undirected edge, if it differs from this entry's; else NULL.
 */
const double *sg_graph_back_cost(const simgraph_graph *graph, simgraph_node row, uint64_t entry);

/* A graph's events. If it has no times, each entry is one. */
static inline sg_events sg_graph_events(const simgraph_graph *graph)
{
    return graph->events.times ? graph->events : (sg_events){.weights = graph->adjacency.values};
}

static inline const char *sg_string_at(const sg_strings *strings, uint64_t index)
{
    return strings->bytes + strings->offsets[index];
}

static inline bool sg_graph_has_type(const simgraph_graph *graph, simgraph_node node, int type)
{
    return type == SG_ANY_TYPE || graph->nodes.types[node] == type;
}

/* Whether some link joins two nodes of one type. A graph without types has just one. */
static inline bool sg_graph_links_within_a_type(const simgraph_graph *graph)
{
    const uint32_t count = graph->nodes.type_count;
    bool within = count == 0;
    for (uint32_t type = 0; type < count; type++)
        within |= graph->type_links[type * count + type];
    return within;
}

#endif
