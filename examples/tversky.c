/* Defines the Tversky index, and ranks the matches of one node by it.
 *
 *     tversky(u, v) = overlap / (overlap + α (u's other neighbours) + β (v's other neighbours)) */
#include <simgraph/simgraph.h>
#include <stdio.h>

enum { K = 3 };

typedef struct tversky {
    double alpha;
    double beta;
} tversky;

static double score(void *user, double overlap, double source_size, double target_size)
{
    const tversky *with = user;
    return overlap /
           (overlap + with->alpha * (source_size - overlap) + with->beta * (target_size - overlap));
}

/* Solves score ≥ wanted for the overlap. */
static void bound(void *user, double wanted, double source_size, double *base, double *slope)
{
    const tversky *with = user;
    double share = wanted / (1 - wanted * (1 - with->alpha - with->beta));
    *base = share * with->alpha * source_size;
    *slope = share * with->beta;
}

int main(int argc, char **argv)
{
    tversky weights = {.alpha = 0.8, .beta = 0.2};
    simgraph_definition definition = {.size = sizeof definition,
                                      .name = "tversky",
                                      .score = score,
                                      .bound = bound,
                                      .user = &weights};
    simgraph_context *ctx = simgraph_context_new();
    simgraph_graph *graph = NULL;
    simgraph_model *model = NULL;
    simgraph_node source = 0;
    simgraph_node targets[K];
    double scores[K];
    uint32_t count = 0;

    int failed = simgraph_context_define(ctx, &definition) ||
                 simgraph_graph_read(ctx, argc > 1 ? argv[1] : "data/lesmis.csv", NULL, &graph) ||
                 simgraph_graph_find(ctx, graph, NULL, argc > 2 ? argv[2] : "Cosette", &source) ||
                 simgraph_model_new(ctx, graph, "tversky", &model) ||
                 simgraph_top_k(ctx, model, NULL, source, K, targets, scores, &count);
    for (uint32_t i = 0; i < count; i++)
        printf("%s: %.3f\n", simgraph_graph_label(graph, targets[i]), scores[i]);
    if (failed) fprintf(stderr, "%s\n", simgraph_context_error(ctx));

    simgraph_model_free(model);
    simgraph_graph_free(graph);
    simgraph_context_free(ctx);
    return failed;
}
