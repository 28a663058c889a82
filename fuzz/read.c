/* Feeds bytes to the reader of FORMAT. A refusal must have a message. A graph must keep the
 * library's invariants, and must survive being written and read back. Nothing may leak.
 *
 * A last byte above 127 is not input, but chooses options; so plain files serve as seeds. */
#include "formats/oracle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MEMORY_LIMIT = 16 << 20, ROUND_TRIP_NODES = 300 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require_none(const char *fault, const char *stage)
{
    if (!fault) return;
    (void)fprintf(stderr, "%s: %s\n", stage, fault);
    abort();
}

static simgraph_read_options choose_options(unsigned choice)
{
    static const double least = 2;
    static const simgraph_read_options choices[] = {
        {.format = FORMAT},
        {.format = NULL},
        {.format = FORMAT, .unweighted = true},
        {.format = FORMAT, .weight = "w", .cost = "c"},
        {.format = FORMAT, .type_attribute = "kind", .names = "label"},
        {.format = FORMAT, .source_type = "a", .target_type = "b"},
        {.format = FORMAT, .source_type = "a", .mirrored = SIMGRAPH_MIRRORED_MAX},
        {.format = FORMAT, .encoding = "windows-1252"},
        {.format = FORMAT, .source_column = "1", .target_column = "3", .split = "|"},
        {.format = FORMAT, .header = SIMGRAPH_HEADER_ABSENT, .weight = "3", .skip_lines = 1},
        {.format = FORMAT, .min_weight = &least},
        {.format = FORMAT, .min_weight = &least, .count_repeats = true},
        {.format = FORMAT, .time = "3", .count_repeats = true},
        {.format = FORMAT, .separator_text = "::"},
        {.format = "adjlist"},
        {.format = "adjlist", .source_type = "a", .target_type = "b"},
    };
    simgraph_read_options options = choices[choice / 3 % (sizeof choices / sizeof *choices)];
    options.size = sizeof options;
    options.direction = (simgraph_direction)(choice % 3);
    return options;
}

/* Opening a snapshot does not look for repeated labels, which no other format could hold. */
static void check_graph(simgraph_context *ctx, const simgraph_graph *graph, size_t choice)
{
    static const char *const formats[] = {"sgraph", "graphml", "mtx", "tsv", "csv"};
    const char *format = formats[choice % (sizeof formats / sizeof *formats)];
    require_none(broken_invariant(graph), "invariant");
    if (simgraph_graph_node_count(graph) > ROUND_TRIP_NODES) return;
    bool refused = false;
    simgraph_context_set_memory_limit(ctx, 0);
    const char *fault = round_trip_fault(ctx, graph, format, &refused);
    if (strcmp(FORMAT, "sgraph") != 0) require_none(fault, format);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    unsigned choice = size && data[size - 1] > 127 ? data[--size] - 128U : 0;
    simgraph_read_options options = choose_options(choice);
    char *bytes = malloc(size + !size);
    memcpy(bytes, data, size);
    if (strcmp(FORMAT, "sgraph") == 0) seal_snapshot(bytes, size);

    simgraph_context *ctx = simgraph_context_new();
    simgraph_context_set_memory_limit(ctx, MEMORY_LIMIT);
    simgraph_graph *graph = NULL;
    if (simgraph_graph_read_memory(ctx, bytes, size, &options, &graph) == SIMGRAPH_OK)
        check_graph(ctx, graph, size);
    else if (graph || !*simgraph_context_error(ctx))
        require_none("a graph, or no message", "failure");
    simgraph_graph_free(graph);
    require_none(simgraph_context_memory_used(ctx) ? "still held" : NULL, "memory");
    simgraph_context_free(ctx);
    free(bytes);
    return 0;
}
