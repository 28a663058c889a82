/* A node's peers: the k nodes that a base measure finds most like it. They are the rows of a matrix
 * S, best first, and each is found when a query first needs it.
 *
 * The cache of rows is reserved when the model is made, so it never grows and costs a querying
 * context nothing. Once it is full, each query finds the other rows that it needs for itself. Rows
 * are found without the model's lock, which is held only to claim their room and publish them.
 *
 * A full cache that has turned away several times its size is stale, and is emptied so that it can
 * follow the queries. Rows are read without the lock, so the last of its readers does that, and
 * queries that start meanwhile go without it. */
#ifndef SG_MEASURES_VOTING_PEERS_H
#define SG_MEASURES_VOTING_PEERS_H

#include "model/model.h"

typedef struct sg_peers {
    simgraph_model *base;
    uint32_t k;
    bool any_type; /* or else a node's peers are of its own type */

    _Atomic uint64_t *starts; /* for each node: 1 + where its row is in the cache, or 0 */
    uint32_t *counts;
    simgraph_node *kept; /* the nodes that have a start, if a later model will reuse `starts` */
    uint32_t kept_count;
    simgraph_node *nodes;
    double *scores;
    uint64_t capacity;
    /* These three are under the model's lock. */
    uint64_t used;
    uint64_t refused; /* the entries of the rows that did not fit */
    uint32_t readers;
    _Atomic(const sg_sparse *) transpose; /* Sᵀ, once a query of the whole graph has made it */
    _Atomic(const sg_sparse *) table;     /* S, in the cache's place, once the model is prepared */
} sg_peers;

/* The rows that one query needs and the cache lacked. */
typedef struct sg_found_peers {
    bool reads_cache;
    uint32_t count;
    const simgraph_node *nodes; /* in order of id */
    const sg_vector *rows;
} sg_found_peers;

/* Reserves the cache, or loads a saved model's table. Set the first three fields before. */
simgraph_status sg_peers_start(simgraph_context *ctx, simgraph_model *model, sg_peers *peers);

/* Frees the base, and empties the cache. */
void sg_peers_release(sg_peers *peers);

/* Finds the peers of some nodes, or of all for NULL. With `links`, it finds instead those of the
 * nodes in these nodes' rows there. Call sg_peers_done afterwards, even on failure. */
simgraph_status sg_peers_find(simgraph_context *ctx, sg_arena *scratch, const simgraph_model *model,
                              sg_peers *peers, uint64_t count, const simgraph_node *nodes,
                              const sg_sparse *links, sg_found_peers *found);

/* Ends a query's use of the cache. `found` may be all 0. */
void sg_peers_done(const simgraph_model *model, sg_peers *peers, const sg_found_peers *found);

/* Makes the transpose, unless it is made. */
simgraph_status sg_peers_transpose(simgraph_context *ctx, const simgraph_model *model,
                                   sg_peers *peers);

/* Makes the table, unless it is made or loaded. */
simgraph_status sg_peers_complete(simgraph_context *ctx, const simgraph_model *model,
                                  sg_peers *peers);

/* A node's start, or 0 if the query must find its row for itself. */
static inline uint64_t sg_cached_start(const sg_peers *peers, const sg_found_peers *found,
                                       simgraph_node node)
{
    return found->reads_cache ? atomic_load_explicit(&peers->starts[node], memory_order_acquire)
                              : 0;
}

/* The row of a node that sg_peers_find was asked for. */
static inline sg_vector sg_peers_of(const sg_peers *peers, const sg_found_peers *found,
                                    simgraph_node node)
{
    const sg_sparse *table = atomic_load_explicit(&peers->table, memory_order_acquire);
    if (table) return sg_sparse_row(table, node);
    uint64_t start = sg_cached_start(peers, found, node);
    assert(start || found->rows);
    if (!start) return found->rows[sg_lower_bound(found->nodes, found->count, node)];
    return (sg_vector){peers->counts[node], peers->nodes + start - 1, peers->scores + start - 1};
}

#endif
