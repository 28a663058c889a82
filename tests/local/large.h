/* Graphs too large for a dense reference, on which the threaded and hub-skipping paths run. */
#ifndef TESTS_LOCAL_LARGE_H
#define TESTS_LOCAL_LARGE_H

#include "local/reference.h"

enum { NODES = 2500, EDGES = 11000, HUBS = 12, PAIRS = 12000, DEEPEST = 70 };

typedef struct ranking {
    uint64_t count;
    simgraph_node sources[NODES * (DEEPEST + 1)];
    simgraph_node targets[NODES * (DEEPEST + 1)];
    double scores[NODES * (DEEPEST + 1)];
} ranking;

/* Hubs of falling degree, a dense core, and many nodes that have only hubs for neighbours. */
simgraph_graph *skewed_graph(uint64_t seed, bool weighted, bool directed);

/* Every node's best k, on some threads with some instructions, which the machine must have. */
void rank_all(const simgraph_model *model, uint32_t threads, simgraph_instructions instructions,
              bool exclude_links, uint32_t k, ranking *all);

void assert_same_ranking(const ranking *a, const ranking *b);

/* Ranks every node, and compares a sample with single pairs' scores, and all across threads and
 * instructions. */
void check_rankings(const simgraph_model *model, bool exclude_links, uint32_t k);

/* A whole test program: every local measure gives the portable code's bits with these
 * instructions. It returns SKIPPED if the machine lacks them. */
int test_vector_path(simgraph_instructions instructions);

#endif
