/* The measures that multiply sparse matrices score alike with and without vector instructions. */
#include "support/support.h"

enum { NODES = 60 };

static void score_row(const simgraph_graph *graph, const char *measure, double *scores)
{
    simgraph_model *model = new_model(graph, measure);
    for (simgraph_node target = 0; target < NODES; target++)
        assert_ok(simgraph_score(ctx, model, 1, target, &scores[target]));
    simgraph_model_free(model);
}

static void test_portable_products(void **state)
{
    (void)state;
    static const char *const measures[] = {"simrank", "algebraic", "katz"};
    const simgraph_instructions widest = simgraph_context_instructions(ctx);
    if (widest == SIMGRAPH_INSTRUCTIONS_PORTABLE) skip();
    sample_graph sample =
        random_graph((graph_shape){.seed = 5, .nodes = NODES, .edges = 200, .weighted = true});
    for (size_t i = 0; i < sizeof measures / sizeof *measures; i++) {
        double portable[NODES];
        double vectored[NODES];
        assert_ok(simgraph_context_set_instructions(ctx, SIMGRAPH_INSTRUCTIONS_PORTABLE));
        score_row(sample.graph, measures[i], portable);
        assert_ok(simgraph_context_set_instructions(ctx, widest));
        score_row(sample.graph, measures[i], vectored);
        assert_true(portable[0] > 0);
        for (size_t target = 0; target < NODES; target++)
            assert_close(portable[target], vectored[target], 1e-7, 0);
    }
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_portable_products)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
