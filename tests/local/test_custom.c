/* `custom` against its definition: the sum of the caller's values over the common neighbours. */
#include "support/queries.h"

enum { NODES = 40 };

static void custom_sums_the_values(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 2; seed++) {
        sample_graph sample = random_graph((graph_shape){seed, NODES, 120, 2, .directed = seed});
        double values[NODES];
        for (int z = 0; z < NODES; z++)
            values[z] = z % 5 * 0.37;
        double scores[NODES][NODES] = {0};
        for (int u = 0; u < NODES; u++)
            for (int v = 0; v < NODES; v++)
                for (int z = 0; z < NODES; z++)
                    scores[u][v] +=
                        values[z] * sample.matrix[u * NODES + z] * sample.matrix[v * NODES + z];
        simgraph_model *model = NULL;
        assert_ok(simgraph_model_new_with_settings(
            ctx, sample.graph, "custom", 1, &(simgraph_setting){"values", values, NODES}, &model));
        check_all_queries(model, &(expected_scores){(const double *)scores, .relative = 1e-12});
        simgraph_model_free(model);
        free_sample(&sample);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(custom_sums_the_values)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
