/* The indices that know communities, against their definitions. */
#include "support/queries.h"

#include <string.h>

enum { NODES = 60 };

static double communities[NODES];

static simgraph_status make_model(const simgraph_graph *graph, const char *measure,
                                  simgraph_model **model)
{
    for (size_t node = 0; node < NODES; node++)
        communities[node] = (double)(node * node % 5) - 1;
    return simgraph_model_new_with_settings(
        ctx, graph, measure, 1, &(simgraph_setting){"communities", communities, NODES}, model);
}

static double plain_score(const double *matrix, const char *measure, size_t u, size_t v)
{
    bool through = strstr(measure, "through");
    double common = 0;
    double within = 0;
    double resources = 0;
    for (size_t z = 0; z < NODES; z++) {
        if (matrix[u * NODES + z] == 0 || matrix[through ? z * NODES + v : v * NODES + z] == 0)
            continue;
        common++;
        if (communities[z] != communities[u] || communities[z] != communities[v]) continue;
        double degree = 0;
        for (size_t other = 0; other < NODES; other++)
            degree += matrix[through ? z * NODES + other : other * NODES + z] != 0;
        within++;
        resources += 1 / degree;
    }
    if (strstr(measure, "min-common=3") && common < 3) return 0;
    if (strstr(measure, "within-inter")) return within / (common - within + 0.001);
    return measure[0] == 'r' ? resources : common + within;
}

static void every_query_agrees_with_the_definitions(void **state)
{
    (void)state;
    const char *const measures[] = {"cn",
                                    "ra",
                                    "cn:within-inter=0.001",
                                    "cn:min-common=3",
                                    "ra:min-common=3",
                                    "cn:within-inter=0.001,min-common=3",
                                    "cn:direction=through",
                                    "ra:direction=through",
                                    "cn:within-inter=0.001,direction=through"};
    static double scores[NODES * NODES];
    for (size_t i = 0; i < 18; i++) {
        sample_graph sample = random_graph((graph_shape){.seed = i,
                                                         .nodes = NODES,
                                                         .edges = 400,
                                                         .hubs = 2,
                                                         .directed = i % 2,
                                                         .weighted = i % 3});
        simgraph_model *model = NULL;
        assert_ok(make_model(sample.graph, measures[i / 2], &model));
        for (size_t pair = 0; pair < (size_t)NODES * NODES; pair++)
            scores[pair] = plain_score(sample.matrix, measures[i / 2], pair / NODES, pair % NODES);
        check_all_queries(model, &(expected_scores){.scores = scores, .relative = 1e-13});
        simgraph_model_free(model);
        free_sample(&sample);
    }
}

static void what_has_no_meaning_is_refused(void **state)
{
    (void)state;
    sample_graph sample = random_graph((graph_shape){.seed = 1, .nodes = NODES, .edges = 200});
    simgraph_model *model = NULL;
    assert_fails(simgraph_model_new(ctx, sample.graph, "cn:within-inter=1", &model),
                 SIMGRAPH_ERROR_ARGUMENT, "needs communities");
    assert_fails(make_model(sample.graph, "ra:weights=product", &model), SIMGRAPH_ERROR_ARGUMENT,
                 "not both");
    assert_ok(make_model(sample.graph, "cn", &model));
    simgraph_newcomer newcomer = {
        .size = sizeof newcomer, .neighbors = &(simgraph_node){0}, .count = 1};
    assert_fails(simgraph_top_k_newcomer(ctx, model, NULL, &newcomer, 1, &(simgraph_node){0},
                                         &(double){0}, &(uint32_t){0}),
                 SIMGRAPH_ERROR_UNSUPPORTED, "no community");
    simgraph_model_free(model);
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_query_agrees_with_the_definitions),
                                       cmocka_unit_test(what_has_no_meaning_is_refused)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
