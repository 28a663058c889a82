/* Wrong measures, parameters and queries get a message that names the cause. */
#include "support/support.h"

#include <math.h>
#include <string.h>

/* Two people who watched a movie of one category, and a city that nothing joins to them. */
static simgraph_graph *typed_graph(void)
{
    const char *const types[] = {"person", "person", "movie", "category", "city"};
    const char *const labels[] = {"1", "2", "1", "drama", "Oslo"};
    simgraph_builder *builder = NULL;
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_builder_new(ctx, &builder));
    for (size_t i = 0; i < 5; i++)
        assert_ok(simgraph_builder_add_node(ctx, builder, types[i], labels[i], NULL, NULL));
    assert_ok(simgraph_builder_add_edges(ctx, builder, 3, (simgraph_node[]){0, 1, 2},
                                         (simgraph_node[]){2, 2, 3}, NULL, NULL));
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_builder_free(builder);
    return graph;
}

static void wrong_measure_strings(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"cosin", "did you mean 'cosine'"},
        {"adamic_adar", "did you mean 'aa'"},
        {"ppr", "did you mean 'pagerank'"},
        {"Salton", "did you mean 'cosine'"},
        {"sorensen", "did you mean 'dice'"},
        {"node2vec", "'node2vec'; --catalog lists"},
        {"ra1:treshold=3", "did you mean 'threshold'"},
        {"ra1:threshold", "expected key=value"},
        {"ra1:threshold=x", "must be a number"},
        {"ra1:threshold=auto", "only evaluate and tune"},
        {"ra1:threshold=nan", "finite number"},
        {"ra1:tail=0", "(0, 1]"},
        {"ra1:tail=0.1,tail=0.2", "given twice"},
        {"ra1:tail=0.1,threshold=3", "not both"},
        {"ra:direction=up", "out|in|both"},
        {"ra:total-nodes=2.5", "whole number"},
        {"ra:total-nodes=2", "less than the shard's own 5"},
        {"split:low=1", "'high' is required"},
        {"custom:values=1", "passes as a setting"},
        {"vote:by=(ra", "parentheses do not match"},
    };
    simgraph_graph *graph = typed_graph();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        simgraph_model *model = NULL;
        assert_fails(simgraph_model_new(ctx, graph, cases[i][0], &model), SIMGRAPH_ERROR_ARGUMENT,
                     cases[i][1]);
        assert_null(model);
    }
    simgraph_graph_free(graph);
}

static void settings_replace_the_string(void **state)
{
    (void)state;
    simgraph_graph *graph = typed_graph();
    simgraph_model *model = NULL;
    const double numbers[] = {0.5, -1};
    const struct {
        simgraph_setting setting;
        const char *message;
    } wrong[] = {{{"tail", numbers, 2}, "needs 1 value,"},
                 {{"tail", numbers + 1, 1}, "not -1"},
                 {{"direction", numbers, 1}, "not a number"},
                 {{NULL, numbers, 1}, "NULL"}};
    for (size_t i = 0; i < 4; i++)
        assert_fails(
            simgraph_model_new_with_settings(ctx, graph, "ra1", 1, &wrong[i].setting, &model),
            SIMGRAPH_ERROR_ARGUMENT, wrong[i].message);

    assert_ok(simgraph_model_new_with_settings(ctx, graph, "ra1: tail = 0.2", 1,
                                               &(simgraph_setting){"tail", numbers, 1}, &model));
    double threshold = 0;
    assert_ok(simgraph_model_number(ctx, model, "threshold", &threshold));
    assert_close(threshold, 6.0 / 5 / 0.5, 1e-15, 0);
    simgraph_model_free(model);

    model = new_model(graph, "split:low=log,high=1");
    assert_fails(simgraph_model_number(ctx, model, "low", &threshold), SIMGRAPH_ERROR_NOT_FOUND,
                 "no number");
    simgraph_model_free(model);
    simgraph_graph_free(graph);
}

static simgraph_status rank_types(const simgraph_graph *graph, const char *measure, const char *to)
{
    simgraph_model *model = new_model(graph, measure);
    simgraph_query query = {.size = sizeof query, .source_type = "person", .target_type = to};
    simgraph_cursor *cursor = NULL;
    simgraph_status status = simgraph_cursor_top_k(ctx, model, &query, 1, &cursor);
    simgraph_cursor_free(cursor);
    simgraph_model_free(model);
    return status;
}

static void types_that_a_measure_cannot_join(void **state)
{
    (void)state;
    simgraph_graph *graph = typed_graph();
    assert_ok(rank_types(graph, "cosine", "category"));
    assert_ok(rank_types(graph, "rp3", "movie"));
    assert_ok(rank_types(graph, "pa", "movie"));
    assert_fails(rank_types(graph, "cosine", "movie"), SIMGRAPH_ERROR_UNSUPPORTED, "use rp3");
    assert_fails(rank_types(graph, "rp3", "person"), SIMGRAPH_ERROR_UNSUPPORTED, "use cosine");
    assert_fails(rank_types(graph, "cn:via=city", "person"), SIMGRAPH_ERROR_UNSUPPORTED, "via");
    assert_fails(rank_types(graph, "katz", "city"), SIMGRAPH_ERROR_UNSUPPORTED, "no chain");
    assert_fails(rank_types(graph, "cn", "film"), SIMGRAPH_ERROR_NOT_FOUND, "movie");
    simgraph_graph_free(graph);
}

static void wrong_queries(void **state)
{
    (void)state;
    simgraph_graph *graph = typed_graph();
    simgraph_model *model = new_model(graph, "ra");
    simgraph_cursor *cursor = NULL;
    simgraph_node nodes[6] = {5};
    double scores[6] = {-1};
    uint32_t count = 0;
    assert_fails(simgraph_score(ctx, model, 0, 5, scores), SIMGRAPH_ERROR_ARGUMENT, "5 nodes");
    assert_fails(simgraph_score_block(ctx, model, 1, NULL, 6, NULL, scores),
                 SIMGRAPH_ERROR_ARGUMENT, "5 nodes");
    assert_fails(simgraph_top_k(ctx, model, NULL, 0, 0, nodes, scores, &count),
                 SIMGRAPH_ERROR_ARGUMENT, "at least 1");
    assert_fails(simgraph_cursor_best(ctx, model, NULL, 0, &cursor), SIMGRAPH_ERROR_ARGUMENT,
                 "at least 1");
    assert_fails(simgraph_cursor_cutoff(ctx, model, NULL, NAN, &cursor), SIMGRAPH_ERROR_ARGUMENT,
                 "not a number");
    assert_fails(simgraph_propagate(ctx, model, scores, scores), SIMGRAPH_ERROR_UNSUPPORTED,
                 "walk does");

    simgraph_query query = {.size = sizeof query, .targets = nodes, .target_count = 1};
    assert_fails(simgraph_cursor_top_k(ctx, model, &query, 1, &cursor), SIMGRAPH_ERROR_ARGUMENT,
                 "5 nodes");
    query.targets = NULL;
    assert_fails(simgraph_cursor_top_k(ctx, model, &query, 1, &cursor), SIMGRAPH_ERROR_ARGUMENT,
                 "without its list");
    simgraph_newcomer newcomer = {sizeof newcomer, nodes + 1, 1, scores};
    assert_fails(simgraph_top_k_newcomer(ctx, model, NULL, &newcomer, 1, nodes, scores, &count),
                 SIMGRAPH_ERROR_INPUT, "weight -1");
    newcomer = (simgraph_newcomer){sizeof newcomer, nodes + 1, 2, (double[]){1e308, 1e308}};
    assert_fails(simgraph_top_k_newcomer(ctx, model, NULL, &newcomer, 1, nodes, scores, &count),
                 SIMGRAPH_ERROR_LIMIT, "rescale");

    /* One node's ranking ignores the list of sources, but not their type. */
    query = (simgraph_query){
        .size = sizeof query, .sources = nodes, .source_count = 1, .source_type = "movie"};
    assert_ok(simgraph_top_k(ctx, model, &query, 0, 1, nodes + 1, scores, &count));
    assert_int_equal(count, 0);
    simgraph_model_free(model);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_measure_strings),
        cmocka_unit_test(settings_replace_the_string),
        cmocka_unit_test(types_that_a_measure_cannot_join),
        cmocka_unit_test(wrong_queries),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
