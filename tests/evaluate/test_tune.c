/* Tuning finds the best of its trials, and "auto" never sees a fold's held-out edges. */
#include "graph/graph.h"
#include "reference.h"

#include <string.h>

/* Each trial must say what a plain evaluation of its measure says, and none may beat the best. */
static void check_tuning(const simgraph_split *split, const char *measure, const char *metric,
                         const char *start, uint32_t parameters)
{
    simgraph_tuning *tuning = NULL;
    assert_ok(simgraph_tune(ctx, split, measure, metric, &tuning));
    const simgraph_result *best = simgraph_tuning_best(tuning);
    assert_memory_equal(best->measure, start, strlen(start));
    uint32_t marked_best = 0;
    const simgraph_trial *trial = NULL;
    for (uint32_t i = 0; (trial = simgraph_tuning_trial(tuning, i)); i++) {
        const simgraph_result *result = trial->result;
        assert_close(result->mean, mean_of(split, result->measure, best->metric), 1e-9, 0);
        assert_true(best->lower_is_better ? result->mean >= best->mean
                                          : result->mean <= best->mean);
        assert_non_null(strstr(result->measure, trial->parameter));
        if (trial->best) assert_string_equal(result->measure, best->measure);
        marked_best += trial->best;
    }
    assert_int_equal(marked_best, parameters);
    simgraph_tuning_free(tuning);
}

static void the_best_trial_wins(void **state)
{
    (void)state;
    simgraph_graph *graph = clique_graph(90);
    simgraph_split *split = new_split(graph, (simgraph_split_options){.folds = 2});
    check_tuning(split, "ra1", NULL, "ra1:tail=0.", 1);
    check_tuning(split, "cn1:", "percentile", "cn1:tail=0.", 1);
    check_tuning(split, "aa1:threshold = auto,weights=product", "mrr", "aa1:tail=0.", 1);
    check_tuning(split, "split", "average-precision", "split:low=", 3);
    check_tuning(split, "split:threshold=9,high=zero", "auc", "split:low=", 1);
    check_tuning(split, "katz", "auc", "katz:decay=0.", 1);
    check_tuning(split, "vote:by=(ra1:threshold=auto),k=auto", "recall@5", "vote:by=(ra1:tail=", 2);
    check_tuning(split, "vote:by=(ra1:threshold=4)", "mrr", "vote:by=(ra1:threshold=4),k=", 1);
    check_tuning(split, "rp3", "recall@5", "rp3:beta=", 3);
    const char *const others[] = {"regular", "simrank", "pagerank", "forest", "local-path"};
    for (uint32_t i = 0; i < LENGTH(others); i++)
        check_tuning(split, others[i], "recall@5", others[i], 1);
    simgraph_split_free(split);
    simgraph_graph_free(graph);
}

static void tails_stand_for_degrees(void **state)
{
    (void)state;
    simgraph_graph *graph = clique_graph(90);
    double mean = 2.0 * (double)simgraph_graph_edge_count(graph) / simgraph_graph_node_count(graph);
    simgraph_split *split = new_split(graph, (simgraph_split_options){0});
    simgraph_tuning *tuning = NULL;
    assert_ok(simgraph_tune(ctx, split, "ra1", "auc", &tuning));
    assert_close(simgraph_tuning_trial(tuning, 0)->value, 0.01, 0, 0);
    assert_close(simgraph_tuning_trial(tuning, 0)->threshold, mean / 0.01, 1e-12, 0);
    assert_close(simgraph_tuning_trial(tuning, 13)->threshold, mean / 0.5, 1e-12, 0);
    simgraph_tuning_free(tuning);

    const simgraph_status wrong = SIMGRAPH_ERROR_ARGUMENT;
    assert_fails(simgraph_tune(ctx, split, "cn", NULL, &tuning), wrong, "no parameter to tune");
    assert_fails(simgraph_tune(ctx, split, "ra1:threshold=4", NULL, &tuning), wrong,
                 "nothing is left to tune");
    assert_fails(simgraph_tune(ctx, split, "ra2", NULL, &tuning), wrong, "unknown measure");
    assert_fails(simgraph_tune(ctx, split, NULL, NULL, &tuning), wrong, "NULL");
    assert_null(tuning);
    simgraph_split_free(split);
    simgraph_graph_free(graph);
}

/* The same training graph must give the same choice, whichever edges it is tested on. */
static void auto_sees_only_the_training_edges(void **state)
{
    (void)state;
    simgraph_graph *graph = clique_graph(200);
    simgraph_split *whole = new_split(graph, (simgraph_split_options){.holdout = 0.2});
    simgraph_graph *training = NULL;
    assert_ok(simgraph_split_training(ctx, whole, 0, &training));
    const simgraph_node far[] = {20, 30, 40, 50, 60, 70, 80};
    simgraph_split_options given = {
        .negative_sources = far, .negative_targets = far + 2, .negative_count = 5};
    given.test_count = simgraph_split_held_out(whole, 0, &given.test_sources, &given.test_targets);
    simgraph_split *real = new_split(training, given);
    simgraph_node sources[1000];
    simgraph_node targets[1000];
    for (uint32_t i = 0, count = 0; count < given.test_count; i++) {
        sources[count] = 100 + i % 50;
        targets[count] = 150 + i / 50;
        count += !sg_vector_has(sg_sparse_row(&graph->adjacency, sources[count]), targets[count]);
    }
    given.test_sources = sources;
    given.test_targets = targets;
    simgraph_split *other = new_split(training, given);

    const char *const names[] = {"cn1:threshold=auto", "auc", "precision@20%", "hits@2"};
    simgraph_evaluation_options options = {.size = sizeof options,
                                           .measures = names,
                                           .measure_count = 1,
                                           .metrics = names + 1,
                                           .metric_count = 3,
                                           .curve_points = 5};
    simgraph_evaluation *first = NULL;
    simgraph_evaluation *second = NULL;
    assert_ok(simgraph_evaluate(ctx, real, &options, &first));
    assert_ok(simgraph_evaluate(ctx, other, &options, &second));
    for (uint32_t i = 0; i < 3; i++) {
        const simgraph_result *result = simgraph_evaluation_result(first, 0, i);
        assert_string_equal(result->measure, names[0]);
        assert_string_equal(result->tuned[0], simgraph_evaluation_result(second, 0, i)->tuned[0]);
        assert_close(result->mean, mean_of(real, result->tuned[0], result->metric), 0, 0);
    }
    assert_string_not_equal(simgraph_evaluation_result(first, 0, 0)->tuned[0],
                            simgraph_evaluation_result(first, 0, 1)->tuned[0]);
    simgraph_evaluation_free(first);
    simgraph_evaluation_free(second);
    simgraph_split_free(whole);
    simgraph_split_free(real);
    simgraph_split_free(other);
    simgraph_graph_free(training);
    simgraph_graph_free(graph);
}

static void auto_needs_enough_edges(void **state)
{
    (void)state;
    simgraph_graph *graph = small_graph(8, (simgraph_node[]){0, 1, 1, 2, 2, 3, 3, 4});
    simgraph_split *split = new_split(graph, (simgraph_split_options){.folds = 2});
    const char *measure = "ra1:threshold=auto";
    simgraph_evaluation_options options = {
        .size = sizeof options, .measures = &measure, .measure_count = 1, .metrics = NULL};
    simgraph_evaluation *evaluation = NULL;
    assert_fails(simgraph_evaluate(ctx, split, &options, &evaluation), SIMGRAPH_ERROR_INPUT,
                 "too few training edges");
    simgraph_split_free(split);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_trial_wins),
        cmocka_unit_test(tails_stand_for_degrees),
        cmocka_unit_test(auto_sees_only_the_training_edges),
        cmocka_unit_test(auto_needs_enough_edges),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
