/* From a measure to the network that is clustered. */
#ifndef SG_CLUSTER_AFFINITY_H
#define SG_CLUSTER_AFFINITY_H

#include "cluster/network.h"

#include <simgraph/model.h>

/* Makes, in `arena`, the network that joins each of the nodes to its k best matches among them.
 * The nodes are all those of the type, in order of id; node i of the network is nodes[i]. */
simgraph_status sg_affinity_network(simgraph_context *ctx, sg_arena *arena,
                                    const simgraph_model *model, int type, uint32_t count,
                                    const simgraph_node *nodes, uint32_t k,
                                    sg_cluster_graph *network);

#endif
