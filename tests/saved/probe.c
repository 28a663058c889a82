#include "saved/probe.h"

#include "saved/format.h"

#include <stdio.h>

enum { DENSE = 14, RING = 6, NODES = DENSE + RING + 2, K = 4 };

simgraph_graph *probe_graph(simgraph_context *context, bool directed)
{
    char text[4096] = "from to weight\n";
    size_t length = strlen(text);
    for (int u = 0; u < NODES; u++)
        for (int v = u + 1; v < NODES; v++) {
            bool dense = v < DENSE && (u * u + 3 * v) % 7 != 0;
            bool chained = v == u + 1 && v != DENSE + RING;
            if (!dense && !chained && !(u == 0 && v == DENSE + RING - 1)) continue;
            bool back = (u + v) % 3 == 0;
            length += (size_t)snprintf(text + length, sizeof text - length, "n%d n%d %d\n",
                                       back ? v : u, back ? u : v, 1 + u * v % 3);
        }
    simgraph_read_options options = {.size = sizeof options,
                                     .direction = directed ? SIMGRAPH_DIRECTION_DIRECTED
                                                           : SIMGRAPH_DIRECTION_UNDIRECTED};
    simgraph_graph *graph = NULL;
    simgraph_graph_read_memory(context, text, length, &options, &graph);
    return graph;
}

static simgraph_status drain(simgraph_context *context, simgraph_status status,
                             simgraph_cursor **cursor)
{
    double scores[NODES];
    for (uint64_t count = 1; count && !status;)
        status = simgraph_cursor_next(context, *cursor, NODES, NULL, NULL, scores, &count);
    simgraph_cursor_free(*cursor);
    return status;
}

static simgraph_status ask(simgraph_context *context, const simgraph_model *model, int query)
{
    static const simgraph_node sources[] = {0, 5, 15, 20, 3};
    static const simgraph_node targets[] = {7, 17, 2, 21, 3};
    const simgraph_newcomer newcomer = {sizeof newcomer, targets, 3, NULL};
    const simgraph_query unlinked = {.size = sizeof unlinked, .exclude_links = true};
    simgraph_cursor *cursor = NULL;
    simgraph_signals *signals = NULL;
    simgraph_node nodes[NODES];
    double scores[NODES];
    uint32_t count = 0;
    switch (query) {
    case 0:
        return simgraph_score_pairs(context, model, SG_LENGTH(sources), sources, targets, scores);
    case 1:
        return simgraph_score_row(context, model, 16, scores);
    case 2:
        return simgraph_top_k(context, model, NULL, 1, K, nodes, scores, &count);
    case 3:
        return drain(context, simgraph_cursor_top_k(context, model, NULL, K, &cursor), &cursor);
    case 4:
        return drain(context, simgraph_cursor_best(context, model, &unlinked, K, &cursor), &cursor);
    case 5:
        return drain(context, simgraph_cursor_cutoff(context, model, NULL, 0.1, &cursor), &cursor);
    case 6:
        return simgraph_cluster(context, model, NULL, nodes, &count);
    case 7:
        return simgraph_top_k_newcomer(context, model, NULL, &newcomer, K, nodes, scores, &count);
    case 8:
        return simgraph_explain(context, model, 0, 7, K, nodes, scores, &count);
    default: {
        simgraph_status status = simgraph_signals_new(context, model, 0, 7, &signals);
        simgraph_signals_free(signals);
        return status;
    }
    }
}

simgraph_status probe_model(simgraph_context *context, const simgraph_graph *graph, char *bytes,
                            size_t size, bool later_graph)
{
    if (size >= sizeof(uint64_t)) {
        uint64_t checksum = XXH3_64bits(bytes, size - sizeof checksum);
        memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
    }
    simgraph_model_read_options options = {.size = sizeof options, .later_graph = later_graph};
    simgraph_model *model = NULL;
    simgraph_status first =
        simgraph_model_read_memory(context, graph, bytes, size, &options, &model);
    for (int query = 0; model && query < 10; query++) {
        simgraph_status status = ask(context, model, query);
        if (!first && status != SIMGRAPH_ERROR_UNSUPPORTED) first = status;
    }
    simgraph_model_free(model);
    return first;
}
