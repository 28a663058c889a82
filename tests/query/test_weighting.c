/* A measure with `weighting` or `half-life` scores as it does on a graph that has those weights. */
#include "support/queries.h"

#include <math.h>

enum { NODES = 24, CELLS = NODES * NODES };

static simgraph_graph *graph_of(const double *matrix, bool directed)
{
    simgraph_node sources[CELLS];
    simgraph_node targets[CELLS];
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        sources[cell] = cell / NODES;
        targets[cell] = cell % NODES;
    }
    simgraph_edges edges = {.size = sizeof edges,
                            .count = CELLS,
                            .sources = sources,
                            .targets = targets,
                            .weights = matrix,
                            .directed = directed,
                            .mirrored = SIMGRAPH_MIRRORED_MAX};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    return graph;
}

/* Frees the second graph. */
static void check_same(const simgraph_graph *graph, const char *measure, simgraph_graph *reweighed,
                       const char *plain_measure)
{
    double scores[CELLS];
    simgraph_model *plain = new_model(reweighed, plain_measure);
    assert_ok(simgraph_score_block(ctx, plain, NODES, NULL, NODES, NULL, scores));
    simgraph_model *model = new_model(graph, measure);
    assert_ptr_equal(simgraph_model_graph(model), graph);
    check_all_queries(model, &(expected_scores){scores, .relative = 1e-9, .row_relative = 1e-7});
    simgraph_model_free(model);
    simgraph_model_free(plain);
    simgraph_graph_free(reweighed);
}

static void plain_bm25(const double *matrix, double *weights)
{
    double lengths[NODES] = {0};
    double frequencies[NODES] = {0};
    double total = 0;
    double documents = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        documents += matrix[cell] > 0 && lengths[cell / NODES] == 0;
        lengths[cell / NODES] += matrix[cell];
        frequencies[cell % NODES] += matrix[cell] > 0;
        total += matrix[cell];
    }
    for (int cell = 0; cell < CELLS; cell++) {
        double n = frequencies[cell % NODES];
        double length = lengths[cell / NODES] * documents / total;
        weights[cell] = log(1 + (documents - n + 0.5) / (n + 0.5)) * matrix[cell] * 2.2 /
                        (matrix[cell] + 1.2 * (0.25 + 0.75 * length));
    }
}

static void weightings(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        bool directed = seed % 2;
        sample_graph sample = random_graph(
            (graph_shape){seed, NODES, 70, .directed = directed, .weighted = seed < 2});
        double weights[CELLS];
        for (int cell = 0; cell < CELLS; cell++)
            weights[cell] = sample.matrix[cell] > 0;
        check_same(sample.graph, "jaccard:weighting=binary", graph_of(weights, directed),
                   "jaccard");
        for (int cell = 0; cell < CELLS; cell++)
            weights[cell] = log(1 + sample.matrix[cell]);
        check_same(sample.graph, "ra:weighting=log", graph_of(weights, directed),
                   "ra:weights=product");
        check_same(sample.graph, "katz:weighting=log", graph_of(weights, directed), "katz");

        plain_bm25(sample.matrix, weights);
        check_same(sample.graph, "cosine:weighting=bm25", graph_of(weights, true), "cosine");
        double means[CELLS];
        for (int cell = 0; cell < CELLS; cell++)
            means[cell] = sqrt(weights[cell] * weights[cell % NODES * NODES + cell / NODES]);
        check_same(sample.graph, "rp3:weighting=bm25",
                   graph_of(directed ? weights : means, directed), "rp3");
        free_sample(&sample);
    }
}

/* A newcomer with a node's links matches that node perfectly only if it is weighed in the same way.
 */
static void newcomers_are_weighed_too(void **state)
{
    (void)state;
    sample_graph sample = random_graph((graph_shape){7, NODES, 90, .weighted = true});
    simgraph_newcomer twin = {.size = sizeof twin};
    twin.count = simgraph_graph_neighbors(sample.graph, 3, &twin.neighbors, &twin.weights);
    const char *const measures[] = {"jaccard:weighting=binary", "jaccard:weighting=log",
                                    "jaccard:weighting=bm25"};
    for (size_t i = 0; i < 3; i++) {
        simgraph_model *model = new_model(sample.graph, measures[i]);
        simgraph_node match = 0;
        double score = 0;
        uint32_t count = 0;
        assert_ok(simgraph_top_k_newcomer(ctx, model, NULL, &twin, 1, &match, &score, &count));
        assert_int_equal(match, 3);
        assert_close(score, 1, 1e-12, 0);
        simgraph_model_free(model);
    }
    free_sample(&sample);
}

static void events_halve_with_age(void **state)
{
    (void)state;
    const double day = 86400;
    simgraph_edges edges = {.size = sizeof edges,
                            .count = 3,
                            .sources = (simgraph_node[]){0, 1, 0},
                            .targets = (simgraph_node[]){1, 2, 1},
                            .times = (double[]){0, 2 * day, 4 * day}};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    simgraph_model *model = new_model(graph, "cn:half-life=2d");
    double score = 0;
    assert_ok(simgraph_score(ctx, model, 0, 2, &score));
    assert_close(score, (0.25 + 1) * 0.5, 1e-15, 0);
    assert_string_equal(simgraph_model_description(model), "cn:half-life=172800");
    simgraph_model_free(model);
    assert_fails(simgraph_model_new(ctx, graph, "cn:half-life=1,weights=ignore", &model),
                 SIMGRAPH_ERROR_ARGUMENT, "nothing to act on");
    simgraph_graph_free(graph);

    edges.times = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    assert_fails(simgraph_model_new(ctx, graph, "cn:half-life=1", &model),
                 SIMGRAPH_ERROR_UNSUPPORTED, "--time");
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weightings),
        cmocka_unit_test(newcomers_are_weighed_too),
        cmocka_unit_test(events_halve_with_age),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
