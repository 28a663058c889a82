/* What filter and ease promise beyond their definitions: equal bits, refusals and odd graphs. */
#include "model/model.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

static double *all_scores(const simgraph_model *model)
{
    uint32_t size = model->graph->adjacency.size;
    double *scores = calloc((size_t)size * size + 1, sizeof *scores);
    assert_ok(simgraph_score_block(ctx, model, size, NULL, size, NULL, scores));
    return scores;
}

static void test_bits_depend_on_nothing_but_the_pair(void **state)
{
    (void)state;
    enum { NODES = 400 };
    sample_graph sample = random_graph((graph_shape){7, NODES, 9000, .hubs = 3, .weighted = true});
    simgraph_instructions best = ctx->instructions;
    const char *const measures[] = {"filter:rank=40", "ease"};
    for (size_t i = 0; i < SG_LENGTH(measures); i++) {
        assert_ok(simgraph_context_set_threads(ctx, 3));
        simgraph_model *model = new_model(sample.graph, measures[i]);
        double *expected = all_scores(model);
        for (simgraph_node source = 0; source < NODES; source += 61) {
            double row[NODES];
            assert_ok(simgraph_score_row(ctx, model, source, row));
            assert_memory_equal(row, expected + (size_t)source * NODES, sizeof row);
            assert_ok(simgraph_context_set_instructions(ctx, SIMGRAPH_INSTRUCTIONS_PORTABLE));
            assert_ok(simgraph_score_row(ctx, model, source, row));
            assert_ok(simgraph_context_set_instructions(ctx, best));
            for (size_t target = 0; target < NODES; target++)
                assert_close(row[target], expected[(size_t)source * NODES + target], 0, 1e-5);
        }
        simgraph_model_free(model);

        assert_ok(simgraph_context_set_threads(ctx, 1));
        model = new_model(sample.graph, measures[i]);
        double *scores = all_scores(model);
        assert_memory_equal(scores, expected, sizeof(double) * NODES * NODES);
        simgraph_model_free(model);
        free(scores);
        free(expected);
    }
    free_sample(&sample);
}

static void test_a_borrowed_basis_gives_the_same_scores(void **state)
{
    (void)state;
    enum { NODES = 90 };
    sample_graph sample = random_graph((graph_shape){8, NODES, 700, .directed = true});
    simgraph_model *donor = new_model(sample.graph, "filter:rank=12");
    free(all_scores(donor));
    const char *const measures[] = {"filter:rank=4,beta=0.1", "filter:mix=0", "filter:rank=20"};
    for (size_t i = 0; i < SG_LENGTH(measures); i++) {
        simgraph_model *alone = new_model(sample.graph, measures[i]);
        simgraph_model *borrower = new_model(sample.graph, measures[i]);
        borrower->methods->borrow(borrower, donor);
        double *expected = all_scores(alone);
        double *scores = all_scores(borrower);
        for (size_t cell = 0; cell < (size_t)NODES * NODES; cell++)
            assert_close(scores[cell], expected[cell], 0, 1e-4);
        free(scores);
        free(expected);
        simgraph_model_free(borrower);
        simgraph_model_free(alone);
    }
    simgraph_model_free(donor);
    free_sample(&sample);
}

/* A graph of 40 well-linked nodes, and `strays` separate edges. */
static simgraph_graph *core_with_strays(uint32_t strays, double weight)
{
    enum { CORE = 40, MOST = 21000 };
    static simgraph_node sources[MOST];
    static simgraph_node targets[MOST];
    static double weights[MOST];
    simgraph_edges edges = {
        .size = sizeof edges, .sources = sources, .targets = targets, .weights = weights};
    for (simgraph_node u = 0; u < CORE + 2 * strays; u++)
        for (simgraph_node v = u + 1; v < SG_MAX(CORE, u + 2); v++)
            if (u < CORE ? v < CORE && (u * u + 3 * v * v + u * v) % 7 < 3 : u % 2 == 0) {
                weights[edges.count] = weight;
                sources[edges.count] = u;
                targets[edges.count++] = v;
            }
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    return graph;
}

static double core_score(uint32_t strays, double weight, const char *measure)
{
    simgraph_graph *graph = core_with_strays(strays, weight);
    simgraph_model *model = new_model(graph, measure);
    double score = 0;
    assert_ok(simgraph_score(ctx, model, 1, 2, &score));
    simgraph_model_free(model);
    simgraph_graph_free(graph);
    return score;
}

static void test_small_components_do_not_use_up_the_rank(void **state)
{
    (void)state;
    double alone = core_score(0, 1, "filter:rank=1");
    assert_true(fabs(alone - core_score(0, 1, "filter:rank=0")) > 0.01);
    assert_close(core_score(100, 1, "filter:rank=1"), alone, 1e-4, 0);
}

static void test_weights_beyond_single_precision(void **state)
{
    (void)state;
    double plain = core_score(0, 1, "filter:rank=1");
    assert_close(core_score(0, 1e90, "filter:rank=1"), 1e90 * plain, 1e-4, 0);
    assert_close(core_score(0, 1e-90, "filter:rank=1"), 1e-90 * plain, 1e-4, 0);

    simgraph_graph *graph = core_with_strays(0, 1e20);
    simgraph_model *model = new_model(graph, "ease");
    assert_fails(simgraph_score(ctx, model, 1, 2, &plain), SIMGRAPH_ERROR_ACCURACY, "rescale");
    simgraph_model_free(model);
    simgraph_graph_free(graph);
}

static void test_an_ease_that_cannot_fit_is_refused_at_once(void **state)
{
    (void)state;
    simgraph_graph *graph = core_with_strays(20000, 1);
    simgraph_model *model = NULL;
    assert_ok(simgraph_context_set_memory_limit(ctx, 1 << 30));
    assert_fails(simgraph_model_new(ctx, graph, "ease", &model), SIMGRAPH_ERROR_MEMORY,
                 "use filter");
    simgraph_graph_free(graph);
}

static void test_a_graph_without_edges(void **state)
{
    (void)state;
    sample_graph sample = random_graph((graph_shape){.nodes = 3});
    simgraph_model *model = new_model(sample.graph, "filter");
    double *scores = all_scores(model);
    assert_memory_equal(scores, sample.matrix, 9 * sizeof *scores);
    free(scores);
    simgraph_model_free(model);
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_bits_depend_on_nothing_but_the_pair),
        cmocka_unit_test(test_a_borrowed_basis_gives_the_same_scores),
        cmocka_unit_test(test_small_components_do_not_use_up_the_rank),
        cmocka_unit_test(test_weights_beyond_single_precision),
        cmocka_unit_test(test_an_ease_that_cannot_fit_is_refused_at_once),
        cmocka_unit_test(test_a_graph_without_edges),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
