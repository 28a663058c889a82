/* From too many groups to the number asked for. */
#ifndef SG_CLUSTER_MERGE_H
#define SG_CLUSTER_MERGE_H

#include "cluster/network.h"

/* Merges groups, at the least loss of modularity, until only `wanted` are left. */
simgraph_status sg_merge_groups(simgraph_context *ctx, const sg_cluster_graph *network,
                                double resolution, uint32_t wanted, sg_partition *partition);

#endif
