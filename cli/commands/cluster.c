/* simgraph cluster. */
#include "commands/input.h"
#include "output/nodes.h"

#include <simgraph/cluster.h>
#include <stdlib.h>

void run_cluster(job *work)
{
    const arguments *line = work->line;
    simgraph_cluster_options options = {
        .size = sizeof options,
        .type = single_type(work),
        .seed = option_count(line, OPTION_SEED),
        .cluster_count = (uint32_t)option_count(line, OPTION_CLUSTERS),
        .k = (uint32_t)option_count(line, OPTION_TOP),
    };
    read_graph(work);
    make_model(work, SIMGRAPH_JOB_CLUSTER, options.type, options.type);

    uint32_t node_count = simgraph_graph_node_count(work->graph);
    uint32_t *clusters = allocate(node_count, sizeof *clusters);
    uint32_t count = 0;
    double modularity = 0;
    check(work, simgraph_cluster_with_modularity(work->ctx, work->model, &options, clusters, &count,
                                                 &modularity));
    table results = new_table(work);
    node_table rows;
    node_table_start(&rows, &results, work->graph, "cluster");
    for (simgraph_node node = 0; node < node_count; node++)
        if (clusters[node] != SIMGRAPH_NO_CLUSTER) node_table_row(&rows, node, clusters[node]);
    table_finish(&results);
    note("%u clusters, with a modularity of %.3f among the matches", count, modularity);
    free(clusters);
}
