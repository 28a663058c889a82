/* On real ratings, where no learner is the best measure, the race still finds the best. */
#include "support/support.h"

static void test_movielens(void **state)
{
    (void)state;
    simgraph_read_options reading = {
        .size = sizeof reading, .source_type = "person", .target_type = "movie"};
    simgraph_graph *graph = NULL;
    assert_ok(
        simgraph_graph_read(ctx, data_path("ml-latest-small/ratings.csv.gz"), &reading, &graph));
    simgraph_split_options splitting = {.size = sizeof splitting, .holdout = 0.1, .seed = 1};
    simgraph_split *split = NULL;
    assert_ok(simgraph_split_new(ctx, graph, &splitting, &split));

    const char *const measures[] = {"auto", "ease", "filter:rank=64", "rp3", "vote"};
    const char *metric = "recall@20";
    simgraph_evaluation_options options = {sizeof options, measures, 5, &metric, .metric_count = 1};
    simgraph_evaluation *evaluation = NULL;
    assert_ok(simgraph_evaluate(ctx, split, &options, &evaluation));
    double chosen = simgraph_evaluation_result(evaluation, 0, 0)->mean;
    for (uint32_t i = 1; i < options.measure_count; i++)
        assert_true(chosen > simgraph_evaluation_result(evaluation, i, 0)->mean - 0.01);
    assert_true(chosen > simgraph_evaluation_result(evaluation, 3, 0)->mean + 0.02);
    simgraph_evaluation_free(evaluation);
    simgraph_split_free(split);
    simgraph_graph_free(graph);
}

int main(void)
{
    if (!have_data()) return SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_movielens)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
