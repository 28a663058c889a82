/* The C side of defined.py: `defined-row SNAPSHOT [RUNS]` prints the best times of every node's top
 * ten by a Tversky index with its bound, and by jaccard. The two take turns. */
#include <simgraph/simgraph.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { K = 10, BATCH = 1 << 17 };

static double score(void *user, double overlap, double source_size, double target_size)
{
    (void)user;
    return overlap / (0.8 * source_size + 0.2 * target_size);
}

static void bound(void *user, double wanted, double source_size, double *base, double *slope)
{
    (void)user;
    *base = wanted * 0.8 * source_size;
    *slope = wanted * 0.2;
}

/* The seconds taken, or -1 after a failure. */
static double time_ranking(simgraph_context *ctx, const simgraph_graph *graph, const char *measure)
{
    static simgraph_node ends[2][BATCH];
    static double scores[BATCH];
    simgraph_model *model = NULL;
    simgraph_cursor *cursor = NULL;
    struct timespec start;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    int failed = simgraph_model_new(ctx, graph, measure, &model) ||
                 simgraph_cursor_top_k(ctx, model, NULL, K, &cursor);
    for (uint64_t count = 1; count && !failed;)
        failed = simgraph_cursor_next(ctx, cursor, BATCH, ends[0], ends[1], scores, &count) !=
                 SIMGRAPH_OK;
    clock_gettime(CLOCK_MONOTONIC, &end);
    simgraph_cursor_free(cursor);
    simgraph_model_free(model);
    return failed
               ? -1
               : (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
}

int main(int argc, char **argv)
{
    simgraph_definition tversky = {
        .size = sizeof tversky, .name = "tversky", .score = score, .bound = bound};
    simgraph_context *ctx = simgraph_context_new();
    simgraph_graph *graph = NULL;
    int failed = argc < 2 || simgraph_context_define(ctx, &tversky) ||
                 simgraph_graph_read(ctx, argv[1], NULL, &graph);
    double best[2] = {1e9, 1e9};
    for (long turn = 0, runs = argc > 2 ? strtol(argv[2], NULL, 10) : 9; turn < 2 * runs && !failed;
         turn++) {
        double seconds = time_ranking(ctx, graph, turn % 2 ? "jaccard" : "tversky");
        if (seconds < best[turn % 2]) best[turn % 2] = seconds;
        failed = seconds < 0;
    }
    if (failed)
        (void)fprintf(stderr, "failed: %s\n", simgraph_context_error(ctx));
    else
        printf("%g %g\n", best[0], best[1]);
    simgraph_graph_free(graph);
    simgraph_context_free(ctx);
    return failed;
}
