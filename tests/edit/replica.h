/* A graph that takes random edits, beside a plain list of its edges from which it can be rebuilt.
 */
#ifndef TESTS_EDIT_REPLICA_H
#define TESTS_EDIT_REPLICA_H

#include "support/support.h"

enum { MOST_NODES = 400, MOST_LISTED = 4000 };

typedef struct replica_kind {
    bool directed;
    bool weighted; /* in halves, so that sums are exact in any order */
    bool timed;
    bool labeled; /* node i is "n<i>", of type "even" or "odd" */
} replica_kind;

/* The sixteen kinds. */
replica_kind kind_numbered(int number);

typedef struct replica {
    replica_kind kind;
    uint64_t random;
    uint32_t nodes;
    uint32_t node_limit;
    uint32_t count; /* of listed edges, with repeats */
    simgraph_node sources[MOST_LISTED];
    simgraph_node targets[MOST_LISTED];
    double weights[MOST_LISTED];
    double times[MOST_LISTED];
    simgraph_graph *graph;
} replica;

/* Starts with a plain graph, which edits may grow to `node_limit` nodes. */
void replica_start(replica *self, replica_kind kind, uint64_t seed, uint32_t nodes, uint32_t edges,
                   uint32_t node_limit);

/* Applies one batch of up to 16 random edits, and returns the graph as it was. */
simgraph_graph *replica_edit(replica *self, uint32_t count);

simgraph_graph *replica_rebuild(const replica *self);

void assert_same_graphs(const simgraph_graph *actual, const simgraph_graph *expected);

/* A sink, and what it has taken. */
typedef struct bytes {
    char data[1 << 20];
    size_t count;
} bytes;

bool collect(void *user, const void *data, size_t count);

#endif
