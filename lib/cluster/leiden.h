/* Partitions of high modularity. */
#ifndef SG_CLUSTER_LEIDEN_H
#define SG_CLUSTER_LEIDEN_H

#include "base/random.h"
#include "cluster/network.h"

/* Improves a partition by one pass of the Leiden method. Every group comes out connected. */
simgraph_status sg_leiden_pass(simgraph_context *ctx, const sg_cluster_graph *network,
                               double resolution, sg_random *random, sg_partition *partition);

/* Improves a partition by moving single nodes, and keeps its number of groups. */
simgraph_status sg_leiden_polish(simgraph_context *ctx, const sg_cluster_graph *network,
                                 double resolution, sg_random *random, sg_partition partition);

#endif
