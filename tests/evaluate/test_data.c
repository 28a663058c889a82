/* Published figures and the memory bound, on real graphs. */
#include "reference.h"

#include <simgraph/read.h>

static simgraph_split *split_of(const char *name, uint32_t folds)
{
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_read(ctx, data_path(name), NULL, &graph));
    simgraph_split *split = new_split(graph, (simgraph_split_options){.folds = folds});
    simgraph_graph_free(graph);
    return split;
}

/* Virinchi and Mitra, Table 3. */
static void thresholds_help_at_the_top(void **state)
{
    (void)state;
    simgraph_split *split = split_of("graphs/ca-CondMat.txt.gz", 5);
    assert_close(mean_of(split, "cn", "precision@10%"), 0.8161, 0, 0.012);
    assert_close(mean_of(split, "cn1:threshold=22.5", "precision@10%"), 0.9342, 0, 0.012);
    assert_close(mean_of(split, "ra1:threshold=22.5", "precision@10%"), 0.9713, 0, 0.012);
    assert_close(mean_of(split, "ra1:threshold=auto", "precision@10%"), 0.9713, 0, 0.012);
    simgraph_split_free(split);
}

/* Zhang and Chen, Table 1. */
static void auc_counts_the_zero_scores(void **state)
{
    (void)state;
    simgraph_split *split = split_of("linkpred/Router.txt", 10);
    assert_close(mean_of(split, "cn", "auc"), 0.5643, 0, 0.025);
    assert_close(mean_of(split, "pa", "auc"), 0.4758, 0, 0.025);
    simgraph_split_free(split);
}

static void dblp_fits_in_little_memory(void **state)
{
    (void)state;
    simgraph_split *split = split_of("graphs/com-dblp.csv.gz", 5);
    const char *const names[] = {"auc", "cn", "cn1", "aa", "aa1", "ra", "ra1"};
    simgraph_evaluation_options options = {.size = sizeof options,
                                           .measures = names + 1,
                                           .measure_count = 6,
                                           .metrics = names,
                                           .metric_count = 1};
    simgraph_evaluation *evaluation = NULL;
    assert_ok(simgraph_context_set_memory_limit(ctx, 250000000));
    assert_ok(simgraph_evaluate(ctx, split, &options, &evaluation));
    assert_ok(simgraph_context_set_memory_limit(ctx, 0));
    assert_true(simgraph_evaluation_result(evaluation, 0, 0)->mean > 0.9);
    simgraph_evaluation_free(evaluation);
    simgraph_split_free(split);
}

static simgraph_list *pairs_of(const simgraph_graph *graph, const char *name)
{
    simgraph_list *list = NULL;
    assert_ok(simgraph_list_read_pairs(ctx, graph, data_path(name), NULL, &list));
    return list;
}

/* The Open Graph Benchmark's leaderboard. */
static void hits_match_the_leaderboard(void **state)
{
    (void)state;
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_read(ctx, data_path("ogbl-ddi/train.txt.gz"), NULL, &graph));
    simgraph_list *test = pairs_of(graph, "ogbl-ddi/test_pos.txt.gz");
    simgraph_list *negatives = pairs_of(graph, "ogbl-ddi/test_neg.txt.gz");
    simgraph_split *split = new_split(
        graph, (simgraph_split_options){.test_sources = simgraph_list_sources(test),
                                        .test_targets = simgraph_list_targets(test),
                                        .test_count = simgraph_list_count(test),
                                        .negative_sources = simgraph_list_sources(negatives),
                                        .negative_targets = simgraph_list_targets(negatives),
                                        .negative_count = simgraph_list_count(negatives)});
    assert_close(mean_of(split, "cn", "hits@20"), 0.1773, 0, 0.00005);
    assert_close(mean_of(split, "aa", "hits@20"), 0.1861, 0, 0.00005);
    simgraph_split_free(split);
    simgraph_list_free(negatives);
    simgraph_list_free(test);
    simgraph_graph_free(graph);
}

int main(void)
{
    if (!have_data()) return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thresholds_help_at_the_top),
        cmocka_unit_test(auc_counts_the_zero_scores),
        cmocka_unit_test(hits_match_the_leaderboard),
        cmocka_unit_test(dblp_fits_in_little_memory),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
