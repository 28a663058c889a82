/* Graphs with something to learn, or with nothing. */
#ifndef TESTS_SELECT_PLANTED_H
#define TESTS_SELECT_PLANTED_H

#include "support/support.h"

/* An edge joins two nodes of one group, but for a tenth that join any two. */
typedef struct planted_shape {
    uint64_t seed;
    uint32_t nodes;
    uint32_t edges;
    uint32_t groups; /* 1 for a random graph */
    bool two_types;  /* edges lead from a "user", with an id in the lower half, to an "item" */
    bool directed;
    bool weighted;
    bool timed;
} planted_shape;

typedef struct planted_edges {
    planted_shape shape;
    uint32_t count; /* of distinct pairs */
    simgraph_node *sources;
    simgraph_node *targets;
    double *weights;
    double *times; /* rising */
} planted_edges;

planted_edges plant_edges(planted_shape shape);
void free_planted(planted_edges *edges);

/* The graph of all the nodes, and of the first `count` edges. */
simgraph_graph *planted_graph(const planted_edges *edges, uint32_t count);

/* The same for all the edges of a shape. */
simgraph_graph *plant_graph(planted_shape shape);

/* Fails unless two models give every pair the same bits. */
void assert_same_scores(const simgraph_model *first, const simgraph_model *second);

#endif
