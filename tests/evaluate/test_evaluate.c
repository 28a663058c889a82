/* Results, defaults, samples, progress and refusals. */
#include "evaluate/evaluate.h"
#include "reference.h"

#include <math.h>
#include <string.h>

static void results_sum_up_the_folds(void **state)
{
    (void)state;
    simgraph_graph *graph = clique_graph(300);
    simgraph_split *split = new_split(graph, (simgraph_split_options){.folds = 2, .holdout = 0.1});
    const char *const measures[] = {"pa", "ra", "ra"};
    const char *const metrics[] = {"auc", "percentile"};
    simgraph_evaluation_options options = {.size = sizeof options,
                                           .measures = measures,
                                           .measure_count = 3,
                                           .metrics = metrics,
                                           .metric_count = 2};
    simgraph_evaluation *evaluation = NULL;
    assert_ok(simgraph_evaluate(ctx, split, &options, &evaluation));
    simgraph_split_free(split);
    simgraph_graph_free(graph);
    for (uint32_t i = 0; i < 6; i++) {
        const simgraph_result *result = simgraph_evaluation_result(evaluation, i / 2, i % 2);
        assert_string_equal(result->measure, measures[i / 2]);
        assert_string_equal(result->metric, metrics[i % 2]);
        assert_close(result->mean, (result->values[0] + result->values[1]) / 2, 1e-15, 0);
        assert_close(result->sd, fabs(result->values[0] - result->values[1]) / sqrt(2), 1e-9, 0);
        assert_true(!result->sampled && result->low == result->mean &&
                    result->high == result->mean);
        assert_int_equal(result->lower_is_better, i % 2);
        assert_int_equal(result->rank, i < 2 ? 3 : i / 2);
        assert_null(result->tuned);
    }
    assert_null(simgraph_evaluation_result(evaluation, 3, 0));
    assert_null(simgraph_evaluation_result(evaluation, 0, 2));
    assert_null(simgraph_evaluation_curve(evaluation, 0));
    simgraph_evaluation_free(evaluation);
}

/* Frees the graph. */
static void check_defaults(simgraph_graph *graph, simgraph_split_options options,
                           const char *first_metric, const char *present, const char *absent)
{
    simgraph_split *split = new_split(graph, options);
    simgraph_evaluation *evaluation = NULL;
    assert_ok(simgraph_evaluate(ctx, split, NULL, &evaluation));
    assert_string_equal(simgraph_evaluation_result(evaluation, 0, 0)->metric, first_metric);
    assert_true(simgraph_evaluation_metric_count(evaluation) >= 1);
    bool found = false;
    for (uint32_t i = 0; i < simgraph_evaluation_measure_count(evaluation); i++) {
        const char *measure = simgraph_evaluation_result(evaluation, i, 0)->measure;
        assert_string_not_equal(measure, absent);
        found |= strcmp(measure, present) == 0;
    }
    assert_true(found);
    simgraph_evaluation_free(evaluation);
    simgraph_split_free(split);
    simgraph_graph_free(graph);
}

static void defaults_suit_the_job(void **state)
{
    (void)state;
    check_defaults(clique_graph(60), (simgraph_split_options){0}, "average-precision", "katz",
                   "vote");
    check_defaults(clique_graph(60), (simgraph_split_options){.sampled_negatives = 30}, "auc", "ra",
                   "vote");
    check_defaults(typed_graph((graph_shape){.nodes = 40, .edges = 150}),
                   (simgraph_split_options){.source_type = "person", .target_type = "movie"},
                   "recall@20", "rp3", "local-path");
    const graph_shape arcs = {.nodes = 40, .edges = 300, .directed = true};
    check_defaults(typed_graph(arcs),
                   (simgraph_split_options){.source_type = "person", .target_type = "movie"},
                   "recall@20", "rp3:direction=both", "rp3");
    check_defaults(typed_graph(arcs), (simgraph_split_options){0}, "average-precision", "vote",
                   "walk");

    enum { NODES = 50000 };
    simgraph_node *ends = test_calloc((size_t)2 * NODES, sizeof *ends);
    for (uint32_t i = 0; i < 2 * NODES; i++)
        ends[i] = (i + 1) / 2;
    check_defaults(small_graph(2 * NODES, ends), (simgraph_split_options){.holdout = 0.1},
                   "average-precision", "ra", "katz");
    test_free(ends);
}

static void defaults_take_no_hours(void **state)
{
    (void)state;
    enum { LEAVES = 400000, RING = 46000 };
    simgraph_node *ids = test_calloc((size_t)2 * LEAVES, sizeof *ids);
    double *weights = test_calloc(RING, sizeof *weights);
    for (uint32_t i = 0; i < LEAVES; i++)
        ids[i] = i;
    for (uint32_t i = 0; i < RING; i++)
        weights[i] = 1 + sqrt(i);
    simgraph_edges edges = {.size = sizeof edges,
                            .count = RING,
                            .sources = ids,
                            .targets = ids + 1,
                            .weights = weights};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    check_defaults(graph, (simgraph_split_options){.holdout = 0.1}, "average-precision", "ra",
                   "pa");

    edges = (simgraph_edges){
        .size = sizeof edges, .count = LEAVES, .sources = ids, .targets = ids + LEAVES};
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    simgraph_split *split = new_split(graph, (simgraph_split_options){0});
    simgraph_evaluation *evaluation = NULL;
    assert_fails(simgraph_evaluate(ctx, split, NULL, &evaluation), SIMGRAPH_ERROR_LIMIT,
                 "--sample-sources");
    simgraph_split_free(split);
    simgraph_graph_free(graph);
    test_free(ids);
    test_free(weights);
}

/* Over many seeds, the intervals must hold the exact value nearly always, and not by being wide. */
static void check_intervals(simgraph_split_options options, const char *measure, const char *metric,
                            double widest)
{
    enum { SEEDS = 20 };
    simgraph_graph *graph = clique_graph(600);
    simgraph_split *whole = new_split(graph, (simgraph_split_options){.holdout = 0.3});
    double exact = mean_of(whole, measure, metric);
    options.test_count =
        simgraph_split_held_out(whole, 0, &options.test_sources, &options.test_targets);
    options.remove_test_edges = true;
    int covered = 0;
    double width = 0;
    for (options.seed = 0; options.seed < SEEDS; options.seed++) {
        simgraph_split *split = new_split(graph, options);
        simgraph_evaluation *evaluation = NULL;
        const simgraph_result *result = evaluate_one(split, measure, metric, &evaluation);
        assert_true(result->sampled);
        covered += result->low <= exact && exact <= result->high;
        width += (result->high - result->low) / SEEDS;
        simgraph_evaluation_free(evaluation);
        simgraph_split_free(split);
    }
    assert_in_range(covered, SEEDS - 3, SEEDS);
    assert_close(width, 0, 0, widest);
    simgraph_split_free(whole);
    simgraph_graph_free(graph);
}

static void intervals_hold_the_exact_value(void **state)
{
    (void)state;
    simgraph_split_options sources = {.sampled_sources = 150};
    check_intervals(sources, "ra", "auc", 0.1);
    check_intervals(sources, "pearson", "average-precision", 0.15);
    check_intervals(sources, "rp3", "precision@400", 0.2);
    check_intervals(sources, "ra", "recall@5", 0.15);
    check_intervals((simgraph_split_options){.sampled_negatives = 300}, "ra", "auc", 0.1);
    check_intervals((simgraph_split_options){.sampled_negatives = 300}, "walk", "auc", 0.1);
}

static void a_sample_of_everything_is_exact(void **state)
{
    (void)state;
    simgraph_graph *graph = clique_graph(60);
    const simgraph_split_options options[] = {
        {0}, {.sampled_sources = 60}, {.sampled_negatives = 2000}};
    double exact = 0;
    for (uint32_t i = 0; i < LENGTH(options); i++) {
        simgraph_split *split = new_split(graph, options[i]);
        simgraph_evaluation *evaluation = NULL;
        const simgraph_result *result = evaluate_one(split, "ra", "auc", &evaluation);
        if (i == 0) exact = result->mean;
        assert_true(!result->sampled && result->mean == exact);
        simgraph_evaluation_free(evaluation);
        simgraph_split_free(split);
    }
    simgraph_graph_free(graph);
}

static void refused(const simgraph_split *split, const char *measure, const char *metric,
                    const char *message)
{
    simgraph_evaluation_options options = {.size = sizeof options,
                                           .measures = &measure,
                                           .measure_count = 1,
                                           .metrics = &metric,
                                           .metric_count = 1};
    simgraph_evaluation *evaluation = NULL;
    assert_fails(simgraph_evaluate(ctx, split, &options, &evaluation), SIMGRAPH_ERROR_ARGUMENT,
                 message);
    assert_null(evaluation);
}

static void bad_names_are_refused(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"ra", "auk", "did you mean 'auc'"},
        {"ra", "auc@5", "takes no depth"},
        {"ra", "precision", "as in precision@10%"},
        {"ra", "precision@%", "needs a whole number"},
        {"ra", "precision@0", "needs a whole number"},
        {"ra", "recall@2.5", "needs a whole number"},
        {"ra", "recall@10%", "as in recall@10"},
        {"ra", "hits@5", "--negatives"},
        {"ra", NULL, "NULL"},
        {NULL, "auc", "NULL"},
        {"rq", "auc", "unknown measure"},
        {"ra1:treshold=3", "auc", "ra1: unknown parameter"},
        {"ra1:weights=auto", "auc", "these can: threshold, tail"},
    };
    simgraph_graph *graph = clique_graph(60);
    simgraph_split *split = new_split(graph, (simgraph_split_options){0});
    for (uint32_t i = 0; i < LENGTH(cases); i++)
        refused(split, cases[i][0], cases[i][1], cases[i][2]);
    simgraph_split_free(split);
    split = new_split(graph, (simgraph_split_options){.sampled_negatives = 50});
    refused(split, "ra", "precision@10", "--sample-sources");
    simgraph_split_free(split);
    refused(NULL, "ra", "auc", "NULL");
    simgraph_graph_free(graph);
}

typedef struct watcher {
    double fraction;
    int reports_left;
} watcher;

static bool watch(void *user, const char *stage, double fraction)
{
    watcher *self = user;
    if (strcmp(stage, "evaluating") != 0) return true;
    assert_true(fraction >= self->fraction && fraction <= 1);
    self->fraction = fraction;
    return self->reports_left-- > 0;
}

static void progress_rises_and_can_cancel(void **state)
{
    (void)state;
    simgraph_graph *graph = clique_graph(40);
    simgraph_split *split = new_split(graph, (simgraph_split_options){.folds = 2});
    const char *const names[] = {"pa", "ra1:tail=auto", "auc", "mrr"};
    simgraph_evaluation_options options = {.size = sizeof options,
                                           .measures = names,
                                           .measure_count = 2,
                                           .metrics = names + 2,
                                           .metric_count = 2};
    simgraph_evaluation *evaluation = NULL;
    watcher self = {0};
    assert_ok(simgraph_context_set_progress(ctx, watch, &self));
    for (int reports = 0; !evaluation; reports += 1 + reports / 8) {
        self = (watcher){.reports_left = reports};
        simgraph_status status = simgraph_evaluate(ctx, split, &options, &evaluation);
        assert_int_equal(status, self.reports_left < 0 ? SIMGRAPH_ERROR_CANCELLED : SIMGRAPH_OK);
    }
    assert_true(self.fraction > 0.75);
    assert_ok(simgraph_context_set_progress(ctx, NULL, NULL));
    simgraph_evaluation_free(evaluation);
    simgraph_split_free(split);
    simgraph_graph_free(graph);
}

/* A measure that fails, and tells how it was asked for. */
static simgraph_status tell_spec(simgraph_context *context, simgraph_model *model)
{
    return sg_fail(context, SIMGRAPH_ERROR_UNSUPPORTED, "made as %s", model->description);
}

static void a_measure_takes_the_types_that_it_leaves_unset(void **state)
{
    (void)state;
    static const simgraph_parameter from = {.name = "from", .kind = SIMGRAPH_PARAMETER_TYPE};
    static const simgraph_parameter to = {.name = "to", .kind = SIMGRAPH_PARAMETER_TYPE};
    const sg_measure measure = {.about.name = "probe",
                                .parameters = (const simgraph_parameter *[]){&from, &to, NULL},
                                .init = tell_spec};
    simgraph_graph *graph = typed_graph((graph_shape){.nodes = 40, .edges = 150});
    simgraph_split *split =
        new_split(graph, (simgraph_split_options){.source_type = "person", .target_type = "movie"});
    sg_fold fold;
    sg_spec *spec = NULL;
    simgraph_model *model = NULL;
    assert_ok(sg_fold_open(ctx, split, 0, false, &fold));
    assert_ok(sg_spec_new(ctx, &fold.arena, &measure, &spec));
    assert_fails(sg_train_measure(ctx, spec, &fold, 0, &model), SIMGRAPH_ERROR_UNSUPPORTED,
                 "probe:from=person,to=movie");
    assert_ok(sg_spec_set(ctx, &fold.arena, spec, "to", "genre"));
    assert_fails(sg_train_measure(ctx, spec, &fold, 0, &model), SIMGRAPH_ERROR_UNSUPPORTED,
                 "probe:from=person,to=genre");
    sg_fold_close(&fold);
    simgraph_split_free(split);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_sum_up_the_folds),
        cmocka_unit_test(defaults_suit_the_job),
        cmocka_unit_test(a_measure_takes_the_types_that_it_leaves_unset),
        cmocka_unit_test(defaults_take_no_hours),
        cmocka_unit_test(intervals_hold_the_exact_value),
        cmocka_unit_test(a_sample_of_everything_is_exact),
        cmocka_unit_test(bad_names_are_refused),
        cmocka_unit_test(progress_rises_and_can_cancel),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
