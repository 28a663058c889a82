/* A graph's fingerprint hashes all that a score can depend on, and the labels that give the ids
 * their meaning. Display names, and how the graph was read, play no part. Each array is hashed
 * after its size, which is 0 for one that the graph lacks. */
#include "saved/format.h"

typedef struct hashed_array {
    const void *items;
    uint64_t bytes;
} hashed_array;

simgraph_status sg_hash_bytes(simgraph_context *ctx, XXH3_state_t *hash, const void *bytes,
                              uint64_t count)
{
    enum { STRETCH = 1 << 26 };
    simgraph_status status = SIMGRAPH_OK;
    for (uint64_t done = 0; done < count && !status; done += STRETCH) {
        XXH3_64bits_update(hash, (const char *)bytes + done, SG_MIN(count - done, STRETCH));
        status = sg_checkpoint(ctx, NULL, 0);
    }
    return status;
}

static simgraph_status hash_arrays(simgraph_context *ctx, size_t count, const hashed_array *arrays,
                                   uint64_t *digest)
{
    XXH3_state_t hash = {0};
    XXH3_64bits_reset(&hash);
    simgraph_status status = SIMGRAPH_OK;
    for (size_t i = 0; i < count && !status; i++) {
        uint64_t bytes = arrays[i].items ? arrays[i].bytes : 0;
        XXH3_64bits_update(&hash, &bytes, sizeof bytes);
        status = sg_hash_bytes(ctx, &hash, arrays[i].items, bytes);
    }
    *digest = XXH3_64bits_digest(&hash);
    return status;
}

static hashed_array bytes_of(sg_strings strings, uint32_t count)
{
    return strings.offsets ? (hashed_array){strings.bytes, strings.offsets[count]}
                           : (hashed_array){0};
}

simgraph_status sg_fingerprint_of(simgraph_context *ctx, const simgraph_graph *graph,
                                  sg_fingerprint *fingerprint)
{
    simgraph_status status = sg_graph_plain(ctx, graph, &graph);
    if (status) return status;
    const sg_sparse *matrix = &graph->adjacency;
    const sg_events *events = &graph->events;
    uint64_t entries = sg_sparse_entries(matrix);
    uint64_t event_bytes = sg_events_start(events, entries) * sizeof(double);
    const hashed_array nodes[] = {bytes_of(graph->nodes.labels, matrix->size),
                                  bytes_of(graph->nodes.type_names, graph->nodes.type_count),
                                  {graph->nodes.types, matrix->size}};
    const hashed_array edges[] = {
        {matrix->offsets, ((uint64_t)matrix->size + 1) * sizeof(uint64_t)},
        {matrix->indices, entries * sizeof(uint32_t)},
        {matrix->values, entries * sizeof(double)},
        {graph->costs, entries * sizeof(double)},
        {events->offsets, (entries + 1) * sizeof(uint64_t)},
        {events->times, event_bytes},
        {events->offsets ? events->weights : NULL, event_bytes},
        {graph->has_strays ? NULL : graph->sides, matrix->size}};
    *fingerprint = (sg_fingerprint){.node_count = matrix->size,
                                    .flags = (graph->directed ? SG_SAVED_DIRECTED : 0U) |
                                             (matrix->values ? SG_SAVED_WEIGHTED : 0U),
                                    .edge_count = simgraph_graph_edge_count(graph)};
    status = hash_arrays(ctx, SG_LENGTH(nodes), nodes, &fingerprint->nodes_hash);
    return status ? status : hash_arrays(ctx, SG_LENGTH(edges), edges, &fingerprint->edges_hash);
}
