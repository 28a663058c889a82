#include "formats/oracle.h"

#include "graph/graph.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

bool append(void *user, const void *bytes, size_t count)
{
    buffer *to = user;
    char *grown = realloc(to->bytes, to->length + count + 1);
    if (!grown) return false;
    memcpy(grown + to->length, bytes, count);
    to->bytes = grown;
    to->length += count;
    grown[to->length] = '\0';
    return true;
}

simgraph_status write_buffer(simgraph_context *context, const simgraph_graph *graph,
                             const char *format, buffer *written)
{
    simgraph_write_options options = {.size = sizeof options, .format = format};
    *written = (buffer){0};
    return simgraph_graph_write_to(context, graph, append, written, &options);
}

void seal_snapshot(char *bytes, size_t length)
{
    enum { HEADER = 192, CHECKSUM_AT = 16, SIZES_AT = 64, SECTIONS = 16, BLOCK = 65536 };
    if (length < HEADER) return;
    memset(bytes + CHECKSUM_AT, 0, 8);
    uint64_t sum = XXH3_64bits(bytes, HEADER);
    uint64_t start = HEADER;
    for (uint64_t section = 0; section < SECTIONS; section++) {
        uint64_t size = 0;
        memcpy(&size, bytes + SIZES_AT + 8 * section, 8);
        if (start > length || size > length - start) return;
        for (uint64_t done = 0; done < size; done += BLOCK)
            sum += XXH3_64bits_withSeed(bytes + start + done, SG_MIN(size - done, BLOCK),
                                        ((section + 1) << 48) + done / BLOCK);
        start += (size + 63) / 64 * 64;
    }
    memcpy(bytes + CHECKSUM_AT, &sum, 8);
}

/* An edge's weight and cost, which are both 0 if there is no such edge. */
typedef struct step {
    double weight;
    double cost;
    uint64_t events; /* a hash of the times and weights of those that add weight */
} step;

static uint64_t hash_events(const sg_events *events, uint64_t entry)
{
    uint64_t hash = 0;
    for (uint64_t event = sg_events_start(events, entry);
         events->times && event < sg_events_start(events, entry + 1); event++) {
        const double values[2] = {events->times[event] + 0.0, sg_event_weight(events, event)};
        if (values[1] > 0) hash = XXH3_64bits_withSeed(values, sizeof values, hash);
    }
    return hash;
}

static step find_step(const simgraph_graph *graph, simgraph_node source, simgraph_node target)
{
    const sg_sparse *matrix = &graph->adjacency;
    for (uint64_t entry = matrix->offsets[source]; entry < matrix->offsets[source + 1]; entry++)
        if (matrix->indices[entry] == target)
            return (step){sg_sparse_value(matrix, entry), graph->costs ? graph->costs[entry] : 1,
                          hash_events(&graph->events, entry)};
    return (step){0};
}

const char *broken_invariant(const simgraph_graph *graph)
{
    uint32_t count = simgraph_graph_node_count(graph);
    for (simgraph_node node = 0; node < count; node++) {
        if (simgraph_graph_type_count(graph) && !simgraph_graph_type(graph, node)) return "no type";
        sg_vector row = sg_sparse_row(&graph->adjacency, node);
        for (uint32_t i = 0; i < row.count; i++) {
            double weight = sg_vector_value(row, i);
            if (row.indices[i] >= count || row.indices[i] == node) return "a bad neighbour";
            if (i > 0 && row.indices[i - 1] >= row.indices[i]) return "an unsorted row";
            if (!(weight > 0) || !isfinite(weight)) return "a bad weight";
            if (!graph->directed && find_step(graph, row.indices[i], node).weight != weight)
                return "no mirror";
            if (!graph->directed && find_step(graph, row.indices[i], node).events !=
                                        find_step(graph, node, row.indices[i]).events)
                return "a mirror with other events";
        }
    }
    return NULL;
}

/* The node of `copy` that has the same type and label. */
static simgraph_node counterpart(simgraph_context *context, const simgraph_graph *graph,
                                 simgraph_node node, const simgraph_graph *copy)
{
    char number[16];
    (void)snprintf(number, sizeof number, "%u", node);
    const char *label = simgraph_graph_label(graph, node);
    simgraph_node found = SIMGRAPH_NO_NODE;
    simgraph_status status = simgraph_graph_find(context, copy, simgraph_graph_type(graph, node),
                                                 label ? label : number, &found);
    return status ? SIMGRAPH_NO_NODE : found;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static const char *difference(simgraph_context *context, const simgraph_graph *graph,
                              const simgraph_graph *copy, bool keeps_nodes)
{
    uint32_t count = simgraph_graph_node_count(graph);
    uint64_t edges = simgraph_graph_edge_count(graph);
    if (simgraph_graph_node_count(copy) != count) return "the node count";
    if (simgraph_graph_edge_count(copy) != edges) return "the edge count";
    if (count && copy->directed != graph->directed) return "the direction";
    if (edges && !copy->adjacency.values != !graph->adjacency.values) return "having weights";
    bool keeps_times = copy->events.times || !graph->events.unasked;
    for (simgraph_node node = 0; node < count; node++) {
        simgraph_node twin = counterpart(context, graph, node, copy);
        if (twin == SIMGRAPH_NO_NODE) return "a label";
        if (!same_text(simgraph_graph_type(graph, node), simgraph_graph_type(copy, twin)))
            return "a type";
        if (keeps_nodes && twin != node) return "the order of nodes";
        if (keeps_nodes &&
            !same_text(simgraph_graph_name(graph, node), simgraph_graph_name(copy, twin)))
            return "a display name";
        sg_vector row = sg_sparse_row(&graph->adjacency, node);
        for (uint32_t i = 0; i < row.count; i++) {
            simgraph_node other = counterpart(context, graph, row.indices[i], copy);
            step before = find_step(graph, node, row.indices[i]);
            step after = find_step(copy, twin, other);
            if (before.weight != after.weight || before.cost != after.cost) return "an edge";
            if (keeps_times && before.events != after.events) return "an event";
        }
    }
    return NULL;
}

const char *round_trip_fault(simgraph_context *context, const simgraph_graph *graph,
                             const char *format, bool *refused)
{
    buffer written;
    simgraph_graph *copy = NULL;
    simgraph_status status = write_buffer(context, graph, format, &written);
    *refused = status == SIMGRAPH_ERROR_UNSUPPORTED && written.length == 0;
    if (*refused) return NULL;
    if (!status)
        status = simgraph_graph_read_memory(context, written.bytes, written.length, NULL, &copy);
    bool is_edge_list = strcmp(format, "tsv") == 0 || strcmp(format, "csv") == 0;
    const char *fault =
        status ? simgraph_context_error(context) : difference(context, graph, copy, !is_edge_list);
    simgraph_graph_free(copy);
    free(written.bytes);
    return fault;
}
