/* Every metric against the reference, on graphs with many ties. */
#include "evaluate/metric.h"
#include "reference.h"

#include <math.h>
#include <stdlib.h>

static const char *const metrics[] = {
    "auc",        "precision@1", "precision@25", "precision@30%",      "precision@100000",
    "recall@3",   "recall@1000", "ndcg@4",       "ndcg@1000",          "average-precision",
    "mrr",        "agreement",   "percentile",   "source-precision@3", "source-precision@1000",
    "hit-rate@2", "hit-rate@30", "map@4",        "map@1000",           "coverage@2"};
static const char *const local_measures[] = {"cn", "ra",      "jaccard",    "cn1:threshold=5",
                                             "pa", "pearson", "covariance", "euclidean"};

static void check(const simgraph_graph *graph, simgraph_split_options options,
                  simgraph_evaluation_options wanted, double tolerance)
{
    wanted.size = sizeof wanted;
    simgraph_split *split = new_split(graph, options);
    simgraph_evaluation *evaluation = NULL;
    assert_ok(simgraph_evaluate(ctx, split, &wanted, &evaluation));
    for (uint32_t i = 0; i < wanted.measure_count * wanted.metric_count; i++) {
        const simgraph_result *result = simgraph_evaluation_result(
            evaluation, i / wanted.metric_count, i % wanted.metric_count);
        uint32_t fold = i % result->fold_count;
        double expected = reference_metric(split, &options, fold, result->measure, result->metric);
        if (!(fabs(result->values[fold] - expected) <= tolerance))
            fail_msg("%s by %s: %.12g, expected %.12g", result->measure, result->metric,
                     result->values[fold], expected);
    }
    simgraph_evaluation_free(evaluation);
    simgraph_split_free(split);
}

static simgraph_evaluation_options by_every_metric(uint32_t count, const char *const *measures)
{
    return (simgraph_evaluation_options){.measures = measures,
                                         .measure_count = count,
                                         .metrics = metrics,
                                         .metric_count = LENGTH(metrics)};
}

static void local_measures_agree(void **state)
{
    (void)state;
    const graph_shape shapes[] = {
        {.seed = 1, .nodes = 40, .edges = 90, .hubs = 2},
        {.seed = 2, .nodes = 70, .edges = 70, .parts = 3},
        {.seed = 3, .nodes = 12, .edges = 110},
        {.seed = 4, .nodes = 36, .edges = 150, .hubs = 1, .directed = true},
        {.seed = 5, .nodes = 36, .edges = 100, .weighted = true, .whole_weights = true},
        {.seed = 6, .nodes = 30, .edges = 90, .weighted = true},
    };
    for (uint32_t i = 0; i < LENGTH(shapes); i++) {
        sample_graph sample = random_graph(shapes[i]);
        check(sample.graph, (simgraph_split_options){.folds = 3, .seed = i},
              by_every_metric(LENGTH(local_measures), local_measures), 1e-10);
        free_sample(&sample);
    }
}

/* More sums over common neighbours than share one walk, and others between them that cannot. */
static void many_sums_agree(void **state)
{
    (void)state;
    const char *const sums[] = {"cn",
                                "aa",
                                "ra:direction=in",
                                "ra",
                                "cn1:threshold=7",
                                "lhn",
                                "aa1:threshold=9",
                                "ra1:threshold=8",
                                "ra:weights=product",
                                "ra1:tail=0.5",
                                "cn1:threshold=0",
                                "split:low=zero,high=log,threshold=6",
                                "aa1:tail=1"};
    for (int directed = 0; directed < 2; directed++) {
        sample_graph sample = random_graph((graph_shape){.seed = 9,
                                                         .nodes = 60,
                                                         .edges = 300,
                                                         .hubs = 2,
                                                         .directed = directed,
                                                         .weighted = true,
                                                         .whole_weights = true});
        check(sample.graph, (simgraph_split_options){.folds = 4},
              (simgraph_evaluation_options){.measures = sums,
                                            .measure_count = LENGTH(sums),
                                            .metrics = metrics,
                                            .metric_count = 4},
              1e-10);
        free_sample(&sample);
    }
}

/* Enough pairs with three common neighbours or more that each thread's queues fill many times. */
static void check_long_walks(simgraph_instructions instructions)
{
    simgraph_instructions widest = simgraph_context_instructions(ctx);
    if (instructions > widest) skip();
    const char *const sums[] = {"cn", "ra", "aa1:threshold=45", "ra1:threshold=45"};
    const char *const exact[] = {"auc", "precision@30%"};
    sample_graph sample =
        random_graph((graph_shape){.seed = 3, .nodes = 300, .edges = 7500, .hubs = 3});
    assert_ok(simgraph_context_set_threads(ctx, 3));
    assert_ok(simgraph_context_set_instructions(ctx, instructions));
    check(sample.graph, (simgraph_split_options){.holdout = 0.005},
          (simgraph_evaluation_options){.measures = sums,
                                        .measure_count = LENGTH(sums),
                                        .metrics = exact,
                                        .metric_count = LENGTH(exact)},
          1e-12);
    assert_ok(simgraph_context_set_instructions(ctx, widest));
    free_sample(&sample);
}

static void long_walks_agree(void **state)
{
    (void)state;
    check_long_walks(SIMGRAPH_INSTRUCTIONS_PORTABLE);
}

static void long_walks_agree_with_avx2(void **state)
{
    (void)state;
    check_long_walks(SIMGRAPH_INSTRUCTIONS_AVX2);
}

static void types_agree(void **state)
{
    (void)state;
    const char *const measures[] = {"cn", "pa", "pearson", "rp3"};
    const char *const types[][2] = {
        {"person", "movie"}, {"movie", "movie"}, {"movie", NULL}, {NULL, "genre"}};
    for (uint32_t i = 0; i < 2 * LENGTH(types); i++) {
        simgraph_graph *graph =
            typed_graph((graph_shape){.seed = i, .nodes = 36, .edges = 160, .directed = i % 2});
        simgraph_split_options options = {
            .folds = 2, .source_type = types[i / 2][0], .target_type = types[i / 2][1]};
        check(graph, options, by_every_metric(LENGTH(measures), measures), 1e-10);
        simgraph_graph_free(graph);
    }
}

/* Real weights leave few ties for a solver's rounding to break. */
static void global_measures_agree(void **state)
{
    (void)state;
    const char *const measures[] = {"local-path", "walk",   "katz",       "pagerank",
                                    "pinv",       "forest", "resistance", "first-passage"};
    sample_graph sample = random_graph(
        (graph_shape){.seed = 7, .nodes = 30, .edges = 130, .parts = 2, .weighted = true});
    check(sample.graph, (simgraph_split_options){.holdout = 0.2},
          by_every_metric(LENGTH(measures), measures), 1e-6);
    free_sample(&sample);
}

static void hits_agree(void **state)
{
    (void)state;
    enum { NODES = 30 };
    const char *const measures[] = {"cn", "pa", "euclidean", "katz", "pagerank", "resistance"};
    const char *const hits[] = {"hits@1", "hits@10", "hits@60", "mrr", "auc"};
    sample_graph sample =
        random_graph((graph_shape){.seed = 8, .nodes = NODES, .edges = 120, .weighted = true});
    simgraph_node sources[NODES * NODES];
    simgraph_node targets[NODES * NODES];
    simgraph_split_options options = {.negative_sources = sources, .negative_targets = targets};
    for (uint32_t i = 0; i < NODES * NODES; i += 4) {
        sources[options.negative_count] = i / NODES;
        targets[options.negative_count] = i % NODES;
        options.negative_count += i / NODES < i % NODES && sample.matrix[i] == 0;
    }
    check(sample.graph, options,
          (simgraph_evaluation_options){.measures = measures,
                                        .measure_count = LENGTH(measures),
                                        .metrics = hits,
                                        .metric_count = LENGTH(hits)},
          1e-10);
    free_sample(&sample);
}

static simgraph_split *split_with_test_edge(uint32_t end_count, const simgraph_node *ends,
                                            simgraph_node source, simgraph_node target)
{
    simgraph_graph *graph = small_graph(end_count, ends);
    simgraph_split *split =
        new_split(graph, (simgraph_split_options){
                             .test_sources = &source, .test_targets = &target, .test_count = 1});
    simgraph_graph_free(graph);
    return split;
}

static void worked_examples(void **state)
{
    (void)state;
    simgraph_split *path = split_with_test_edge(6, (simgraph_node[]){0, 1, 1, 2, 2, 3}, 0, 2);
    assert_close(mean_of(path, "cn", "auc"), 0.75, 1e-15, 0);
    simgraph_split_free(path);
    simgraph_split *star = split_with_test_edge(6, (simgraph_node[]){0, 1, 0, 2, 0, 3}, 1, 2);
    assert_close(mean_of(star, "cn", "auc"), 0.5, 1e-15, 0);
    assert_close(mean_of(star, "cn", "precision@1"), 1.0 / 3, 1e-15, 0);
    simgraph_split_free(star);
}

/* Closed forms, the recurrence and the plain sum each take over at some size of tie. */
static void large_ties_agree(void **state)
{
    (void)state;
    const uint64_t cases[][3] = {{0, 1, 5000},   {0, 40, 5000}, {70, 3, 3000},    {900, 6, 1000},
                                 {900, 9, 1000}, {5000, 2, 30}, {2000, 150, 200}, {10, 20, 0}};
    for (uint32_t i = 0; i < LENGTH(cases); i++) {
        uint64_t positives[] = {cases[i][1]};
        uint64_t negatives[] = {cases[i][0], cases[i][2], 7};
        sg_tally tally = {1, (uint64_t[]){1, UINT64_MAX}, positives, negatives, NULL};
        size_t end_of_tie = cases[i][0] + cases[i][1] + cases[i][2];
        candidate *list = test_calloc(end_of_tie + 7, sizeof *list);
        for (size_t j = 0; j < end_of_tie; j++)
            list[j] = (candidate){j < cases[i][0] ? 2 : 1, j >= cases[i][0] + cases[i][2]};
        assert_close(sg_reciprocal_rank(NULL, &tally), reference_value("mrr", end_of_tie + 7, list),
                     1e-10, 0);
        assert_close(sg_average_precision(&(sg_metric){0}, &tally),
                     reference_value("average-precision", end_of_tie + 7, list), 1e-10, 0);
        test_free(list);
    }
}

/* 100,000 nodes have more than 2^32 candidates, and nearly all of them have no evidence. */
static void huge_counts_are_exact(void **state)
{
    (void)state;
    enum { NODES = 100000 };
    simgraph_node *ends = test_calloc((size_t)2 * NODES, sizeof *ends);
    for (uint32_t i = 0; i < 2 * NODES; i++)
        ends[i] = (i + 1) / 2 % NODES;
    simgraph_split *ring = split_with_test_edge(2 * NODES, ends, 0, 2);
    test_free(ends);
    double negatives = NODES * (NODES - 3.0) / 2 - 1;
    assert_close(mean_of(ring, "cn", "auc"), 1 - (NODES - 1) / 2.0 / negatives, 1e-14, 0);
    assert_close(mean_of(ring, "pearson", "auc"), 1 - (NODES - 1) / 2.0 / negatives, 1e-14, 0);
    assert_close(mean_of(ring, "pa", "auc"), 0.5, 1e-14, 0);
    assert_close(mean_of(ring, "pa", "precision@10"), 1 / (negatives + 1), 1e-12, 0);
    simgraph_split_free(ring);
}

static void curves_follow_the_ranking(void **state)
{
    (void)state;
    enum { POINTS = 2001 };
    simgraph_graph *graph = clique_graph(300);
    simgraph_split *split = new_split(graph, (simgraph_split_options){0});
    const char *const names[] = {"ra", "auc", "average-precision"};
    simgraph_evaluation_options options = {.size = sizeof options,
                                           .measures = names,
                                           .measure_count = 1,
                                           .metrics = names + 1,
                                           .metric_count = 2,
                                           .curve_points = POINTS};
    simgraph_evaluation *evaluation = NULL;
    assert_ok(simgraph_evaluate(ctx, split, &options, &evaluation));
    const simgraph_curve *curve = simgraph_evaluation_curve(evaluation, 0);
    assert_int_equal(curve->count, POINTS);
    assert_true(curve->recall[0] == 0 && curve->false_positive_rate[0] == 0);
    assert_true(curve->recall[POINTS - 1] == 1);
    double roc_area = 0;
    double precision_area = 0;
    for (uint32_t i = 1; i < POINTS; i++) {
        assert_true(curve->false_positive_rate[i] >= curve->false_positive_rate[i - 1]);
        roc_area += (1 - curve->false_positive_rate[i]) / (POINTS - 1);
        precision_area += curve->precision[i] / (POINTS - 1);
    }
    assert_close(roc_area, simgraph_evaluation_result(evaluation, 0, 0)->mean, 0, 1e-3);
    assert_close(precision_area, simgraph_evaluation_result(evaluation, 0, 1)->mean, 0, 1e-2);
    assert_null(simgraph_evaluation_curve(evaluation, 1));
    simgraph_evaluation_free(evaluation);
    simgraph_split_free(split);
    simgraph_graph_free(graph);
}

static void threads_change_nothing(void **state)
{
    (void)state;
    simgraph_graph *graph = clique_graph(4000);
    simgraph_split *split = new_split(graph, (simgraph_split_options){.holdout = 0.2});
    const char *const cases[][2] = {
        {"ra", "average-precision"}, {"pearson", "auc"}, {"euclidean", "mrr"}};
    for (uint32_t i = 0; i < LENGTH(cases); i++) {
        assert_ok(simgraph_context_set_threads(ctx, 1));
        double alone = mean_of(split, cases[i][0], cases[i][1]);
        assert_ok(simgraph_context_set_threads(ctx, 3));
        assert_close(mean_of(split, cases[i][0], cases[i][1]), alone, 0, 0);
    }
    simgraph_split_free(split);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(local_measures_agree),
        cmocka_unit_test(many_sums_agree),
        cmocka_unit_test(long_walks_agree),
        cmocka_unit_test(long_walks_agree_with_avx2),
        cmocka_unit_test(types_agree),
        cmocka_unit_test(global_measures_agree),
        cmocka_unit_test(hits_agree),
        cmocka_unit_test(worked_examples),
        cmocka_unit_test(large_ties_agree),
        cmocka_unit_test(huge_counts_are_exact),
        cmocka_unit_test(curves_follow_the_ranking),
        cmocka_unit_test(threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
