/* Clusters: groups of nodes that are alike, by any measure.
 *
 * Each node is joined to its k best matches, and that graph is divided so as to raise its
 * modularity. Beyond the top-k query, time and memory grow with the number of nodes times k. */
#ifndef SIMGRAPH_CLUSTER_H
#define SIMGRAPH_CLUSTER_H

#include <simgraph/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The cluster of a node that was not clustered, because it has another type. */
#define SIMGRAPH_NO_CLUSTER UINT32_MAX

typedef struct simgraph_cluster_options {
    size_t size;
    const char *type; /* cluster only the nodes of this type; NULL for all */
    uint64_t seed;    /* the same scores and seed give the same clusters on any machine */
    /* Exactly this many clusters, up to the number of nodes clustered. With 0 the number is found,
     * and a node without any match is a cluster of its own. */
    uint32_t cluster_count;
    uint32_t k; /* the matches of each node that count; 0 for 10 */
} simgraph_cluster_options;

/* Gives each node's cluster in `clusters`, which has room for the graph's node count, and the
 * number of clusters in `count`. They are numbered from 0, largest first, then by first node. */
SIMGRAPH_API simgraph_status simgraph_cluster(simgraph_context *ctx, const simgraph_model *model,
                                              const simgraph_cluster_options *options,
                                              uint32_t *clusters, uint32_t *count);

/* The same, with the quality of the clusters: their modularity in the graph of matches. It is below
 * 1, and near 0 for clusters that are no better than chance. */
SIMGRAPH_API simgraph_status simgraph_cluster_with_modularity(
    simgraph_context *ctx, const simgraph_model *model, const simgraph_cluster_options *options,
    uint32_t *clusters, uint32_t *count, double *modularity);

#ifdef __cplusplus
}
#endif

#endif
