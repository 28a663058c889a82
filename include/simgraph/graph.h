/* Graphs: immutable sets of nodes and edges, with optional weights, labels and node types.
 *
 * However a graph is made, the same rules apply:
 *
 * - Nodes have dense ids from 0. Labels are text, and each type has its own labels.
 * - Loops and edges of weight 0 are dropped and counted; their nodes stay. A negative or
 *   non-finite weight is an error.
 * - Without weights, repeated and mirrored edges are one edge.
 * - With weights, edges repeated in one direction add up. An undirected pair listed both ways is
 *   one edge if the two weights are equal, and otherwise follows `simgraph_mirrored`. */
#ifndef SIMGRAPH_GRAPH_H
#define SIMGRAPH_GRAPH_H

#include <simgraph/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef uint32_t simgraph_node;

/* An id that no node has. A graph has fewer than 2^31 nodes. */
#define SIMGRAPH_NO_NODE UINT32_MAX

typedef struct simgraph_graph simgraph_graph;

/* The weight of an undirected pair that is listed both ways. */
typedef enum simgraph_mirrored {
    SIMGRAPH_MIRRORED_EQUAL = 0, /* their common weight; unequal weights are an error */
    SIMGRAPH_MIRRORED_SUM = 1,
    SIMGRAPH_MIRRORED_MAX = 2
} simgraph_mirrored;

/* The ways in which a listed edge can fail to be an edge of its own. */
typedef enum simgraph_dropped {
    SIMGRAPH_DROPPED_LOOPS = 0,
    SIMGRAPH_DROPPED_ZERO_WEIGHTS = 1,
    SIMGRAPH_DROPPED_REPEATS = 2 /* merged with an earlier edge or its mirror */
} simgraph_dropped;

/* A list of edges, as parallel arrays. */
typedef struct simgraph_edges {
    size_t size;
    uint64_t count;
    const simgraph_node *sources;
    const simgraph_node *targets;
    const double *weights; /* NULL for an unweighted graph */
    /* The cost of each step from source to target, for first-passage-cost; NULL for 1. An
     * undirected edge listed one way costs the same both ways. */
    const double *costs;
    uint32_t node_count; /* 0 for one more than the largest id */
    bool directed;
    simgraph_mirrored mirrored;
    const double *times; /* when each edge happened, as in times.h; NULL for none */
    bool dates;          /* the times are seconds since 1970, to be shown as dates */
    uint8_t unused[7];   /* leave zero */
} simgraph_edges;

/* An adjacency matrix in compressed sparse rows: node u's neighbours are `neighbors[offsets[u]]`
 * up to `neighbors[offsets[u + 1]]`. Set one of the two offset arrays. */
typedef struct simgraph_csr {
    size_t size;
    uint32_t node_count;
    uint64_t entry_count; /* the length of `neighbors`, `weights` and `costs` */
    const uint64_t *offsets;
    const uint32_t *offsets32;
    const simgraph_node *neighbors;
    const double *weights; /* NULL for an unweighted graph */
    const double *costs;   /* NULL for a cost of 1 a step */
    bool directed;
    simgraph_mirrored mirrored;
} simgraph_csr;

/* Makes a graph without labels from a list of edges. */
SIMGRAPH_API simgraph_status simgraph_graph_from_edges(simgraph_context *ctx,
                                                       const simgraph_edges *edges,
                                                       simgraph_graph **graph);

/* Checks the caller's arrays and makes a graph without labels from them. The arrays must stay
 * unchanged until the graph and its models are freed: they are borrowed without a copy when the
 * rows are sorted, free of loops, repeats and zeros, and symmetric unless `directed`. */
SIMGRAPH_API simgraph_status simgraph_graph_from_csr(simgraph_context *ctx, const simgraph_csr *csr,
                                                     simgraph_graph **graph);

/* Gives up the caller's hold on a graph. Its models keep it alive for as long as they need it. */
SIMGRAPH_API void simgraph_graph_free(simgraph_graph *graph);

SIMGRAPH_API uint32_t simgraph_graph_node_count(const simgraph_graph *graph);

/* The number of edges. An undirected edge counts once. */
SIMGRAPH_API uint64_t simgraph_graph_edge_count(const simgraph_graph *graph);

SIMGRAPH_API bool simgraph_graph_is_directed(const simgraph_graph *graph);
SIMGRAPH_API bool simgraph_graph_is_weighted(const simgraph_graph *graph);

/* The share of arcs whose reverse is an arc too: 1 in an undirected graph, and 0 without edges. It
 * looks at every arc. */
SIMGRAPH_API double simgraph_graph_reciprocity(const simgraph_graph *graph);

/* How many listed edges were dropped for this reason. With the edge count, the three reasons add
 * up to the number of edges listed. */
SIMGRAPH_API uint64_t simgraph_graph_dropped(const simgraph_graph *graph, simgraph_dropped reason);

/* Returns a node's (out-)degree, or 0 for an id out of range. Unless they are NULL, `neighbors`
 * and `weights` receive arrays that live as long as the graph: the neighbours in order of id, and
 * their weights or NULL. */
SIMGRAPH_API uint32_t simgraph_graph_neighbors(const simgraph_graph *graph, simgraph_node node,
                                               const simgraph_node **neighbors,
                                               const double **weights);

/* Counts the connected components, ignoring direction. Unless it is NULL, `components` receives
 * each node's component, numbered in order of first node. */
SIMGRAPH_API simgraph_status simgraph_graph_components(simgraph_context *ctx,
                                                       const simgraph_graph *graph,
                                                       uint32_t *components, uint32_t *count);

/* A node's label, or NULL if the graph has none or the id is out of range. This and the other
 * strings below live as long as the graph. */
SIMGRAPH_API const char *simgraph_graph_label(const simgraph_graph *graph, simgraph_node node);

/* A node's display name, such as a movie's title, or NULL. Names need not be unique. */
SIMGRAPH_API const char *simgraph_graph_name(const simgraph_graph *graph, simgraph_node node);

/* The name of a node's type, or NULL in a graph without types. */
SIMGRAPH_API const char *simgraph_graph_type(const simgraph_graph *graph, simgraph_node node);

/* The graph's types, in order of first appearance. A graph has at most 256. */
SIMGRAPH_API uint32_t simgraph_graph_type_count(const simgraph_graph *graph);
SIMGRAPH_API const char *simgraph_graph_type_at(const simgraph_graph *graph, uint32_t index);

/* Finds the node of this type with this label. With a NULL type, the label must belong to one
 * type only, or be written "type:label". In a graph without labels, a label is a decimal id. */
SIMGRAPH_API simgraph_status simgraph_graph_find(simgraph_context *ctx, const simgraph_graph *graph,
                                                 const char *type, const char *label,
                                                 simgraph_node *node);

#ifdef __cplusplus
}
#endif

#endif
