/* Opens bytes as a saved model, with the checksum put right, and asks the model every kind of
 * query. Nothing may leak. A measure string can ask for any amount of work, so a slow run is
 * cancelled. */
#include "saved/format.h"
#include "saved/probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MEMORY_LIMIT = 64 << 20, PATIENCE = 3 /* seconds */ };

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* These are made once: reading a graph takes longer than most inputs do. */
static simgraph_graph *graphs[2]; /* undirected and directed */

static bool is_in_time(void *start, const char *stage, double fraction)
{
    (void)fraction;
    if (clock() - *(clock_t *)start < PATIENCE * CLOCKS_PER_SEC) return true;
    (void)fprintf(stderr, "cancelled while %s\n", stage);
    return false;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) /* NOLINT(readability-non-const-parameter) */
{
    (void)argc;
    (void)argv;
    simgraph_context *reading = simgraph_context_new();
    for (int directed = 0; directed < 2; directed++)
        graphs[directed] = probe_graph(reading, directed);
    simgraph_context_free(reading);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sg_saved_header header = {0};
    if (size < sizeof header) return -1;
    memcpy(&header, data, sizeof header);
    char *bytes = memcpy(malloc(size), data, size);
    simgraph_context *context = simgraph_context_new();
    clock_t start = clock();
    simgraph_context_set_memory_limit(context, MEMORY_LIMIT);
    simgraph_context_set_progress(context, is_in_time, &start);
    const simgraph_graph *graph = graphs[!!(header.graph.flags & SG_SAVED_DIRECTED)];
    if (probe_model(context, graph, bytes, size, true) && !*simgraph_context_error(context))
        abort();
    if (simgraph_context_memory_used(context)) abort();
    simgraph_context_free(context);
    free(bytes);
    return 0;
}
