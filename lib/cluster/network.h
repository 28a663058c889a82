/* The weighted, undirected graph that is clustered, and the operations that its methods share.
 *
 * All of them raise the modularity at a resolution γ. With volumes d and their total V, putting
 * two groups a and b together gains in proportion to
 *
 *     w(a, b) − γ d_a d_b / V. */
#ifndef SG_CLUSTER_NETWORK_H
#define SG_CLUSTER_NETWORK_H

#include "graph/sparse.h"

/* Weights are positive whole numbers, so their sums are exact in any order. */
typedef struct sg_cluster_graph {
    sg_sparse links;       /* symmetric, with values and without loops; rows in any order */
    const double *volumes; /* each node's total weight, with that of the links merged inside it */
    double total_volume;
} sg_cluster_graph;

/* A group for each node. */
typedef struct sg_partition {
    uint32_t *group_of;
    uint32_t count; /* groups are numbered below it, and none is empty */
} sg_partition;

/* The weight of the links from a node, or from several, to each group that they touch. */
typedef struct sg_ties {
    double *weights;  /* for each group; the reader sets those of `groups` back to 0 */
    uint32_t *groups; /* room for one more than there are groups */
    uint32_t count;
} sg_ties;

static inline sg_ties sg_ties_new(simgraph_context *ctx, sg_arena *arena, uint32_t group_count)
{
    sg_ties ties = {.weights = SG_NEW_ZEROED(ctx, arena, double, group_count)};
    ties.groups = SG_NEW(ctx, arena, uint32_t, (uint64_t)group_count + 1);
    return ties;
}

static inline void sg_ties_add(sg_ties *ties, sg_vector links, const uint32_t *group_of)
{
    assert(links.values);
    uint32_t count = ties->count;
    for (uint32_t i = 0; i < links.count; i++) {
        uint32_t group = group_of[links.indices[i]];
        ties->groups[count] = group;
        count += ties->weights[group] == 0;
        ties->weights[group] += links.values[i];
    }
    ties->count = count;
}

/* Renumbers labels below `count` from 0, in order of first node. `spare` has room for `count`. */
sg_partition sg_partition_from_labels(uint32_t count, uint32_t *labels, uint32_t *spare);

/* Coarsens a partition of `count` nodes by a partition of its groups. */
void sg_partition_follow(uint32_t count, sg_partition of_groups, sg_partition *partition);

/* Replaces a network with the one whose nodes are its groups. The result takes the place of
 * whatever `arena` held, which may be the network itself. */
simgraph_status sg_cluster_graph_contract(simgraph_context *ctx, sg_arena *arena,
                                          sg_partition partition, sg_cluster_graph *network);

/* The sum of the gains above, up to a constant. `volumes` has room for the groups. */
double sg_cluster_graph_quality(const sg_cluster_graph *network, double resolution,
                                sg_partition partition, double *volumes);

#endif
