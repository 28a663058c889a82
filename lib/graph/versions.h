/* Versions of a graph, and per-node arrays that pass from one version to another.
 *
 * Each version needs arrays of its own, since older ones are still being read, and filling them
 * would take time in proportion to the graph. So a version that is freed leaves its arrays with a
 * recycler. A later version takes them, and recomputes only the nodes that changed in between. */
#ifndef SG_GRAPH_VERSIONS_H
#define SG_GRAPH_VERSIONS_H

#include "base/memory.h"

#include <pthread.h>

/* The first field of a struct that several versions hold. */
typedef struct sg_shared {
    sg_arena arena; /* owns the struct */
    pthread_mutex_t lock;
    _Atomic uint64_t references;
} sg_shared;

/* Makes such a struct of `size` bytes, otherwise zeroed; or NULL, with `status` set. */
void *sg_shared_new(simgraph_context *ctx, size_t size, simgraph_status *status);
void *sg_shared_retain(sg_shared *shared);
void sg_shared_release(sg_shared *shared);

/* Some nodes, perhaps with repeats. */
typedef struct sg_node_list {
    uint32_t count;
    const uint32_t *nodes; /* NULL for the ids 0 up to count */
} sg_node_list;

static inline uint32_t sg_node_at(sg_node_list list, uint32_t position)
{
    return list.nodes ? list.nodes[position] : position;
}

/* A history is a tree of versions, since any of them may be edited. */
typedef struct sg_version {
    sg_shared *history; /* owns all its versions */
    const struct sg_version *parent;
    uint64_t depth;
    sg_node_list changed; /* the nodes that are new, or have other arcs in or out */
} sg_version;

/* Makes a version after `parent`, or the first of a new history after NULL. The caller holds its
 * history. */
simgraph_status sg_version_new(simgraph_context *ctx, const sg_version *parent,
                               sg_node_list changed, const sg_version **version);

/* What an array holds. */
typedef struct sg_contents {
    const char *name; /* a string literal */
    size_t item_size;
    double key; /* a number that all the items depend on, or 0 */
} sg_contents;

typedef struct sg_node_array {
    void *items;        /* one for each node, and one more */
    sg_node_list stale; /* the items that its taker must set */
    sg_contents contents;
    const sg_version *version;
    uint64_t capacity;
    sg_arena arena;
    struct sg_node_array *next;
} sg_node_array;

typedef struct sg_recycler {
    sg_shared shared;
    sg_node_array *spares; /* newest first */
    /* Other memory that the versions share, and what frees it with the recycler; or NULL. */
    void *pool;
    void (*release_pool)(void *pool);
} sg_recycler;

/* The room to make for the nodes of a graph that may grow. */
static inline uint64_t sg_room_for_nodes(uint32_t count)
{
    return (uint64_t)count + count / 8 + 64;
}

/* Puts an array for a version of `node_count` nodes at the head of the list `taken`. */
simgraph_status sg_recycler_take(simgraph_context *ctx, sg_recycler *recycler,
                                 const sg_version *version, uint32_t node_count,
                                 sg_contents contents, sg_node_array **taken);

/* Gives back a list of arrays, and the caller's hold on the recycler, which may be NULL. Arrays
 * that were not `filled` are freed. */
void sg_recycler_leave(sg_recycler *recycler, sg_node_array *arrays, bool filled);

#endif
