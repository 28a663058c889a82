/* No held-out edge reaches a measure that trains or chooses inside an evaluation.
 *
 * A graph's last edges are held out. The fold's model must then have the very scores of a model of
 * a graph that never had those edges, and the evaluation must give the same figures. */
#include "evaluate/evaluate.h"
#include "select/planted.h"

enum { NODES = 160, EDGES = 1500, TRAINING_EDGES = 1350 };

static simgraph_model *fold_model(const simgraph_split *split, const char *measure)
{
    sg_arena arena = {0};
    sg_spec *spec = NULL;
    sg_fold fold;
    simgraph_model *model = NULL;
    assert_ok(sg_spec_parse(ctx, &arena, measure, &spec));
    assert_ok(sg_fold_open(ctx, split, 0, true, &fold));
    assert_int_equal(simgraph_graph_edge_count(fold.training), TRAINING_EDGES);
    assert_ok(sg_train_measure(ctx, spec, &fold, 0, &model));
    sg_fold_close(&fold);
    sg_arena_free(&arena);
    return model;
}

static double evaluated_auc(const simgraph_split *split, const char *measure)
{
    const char *metric = "auc";
    simgraph_evaluation_options options = {sizeof options, &measure, 1, &metric, .metric_count = 1};
    simgraph_evaluation *evaluation = NULL;
    assert_ok(simgraph_evaluate(ctx, split, &options, &evaluation));
    double auc = simgraph_evaluation_result(evaluation, 0, 0)->mean;
    simgraph_evaluation_free(evaluation);
    return auc;
}

static void check_no_leak(const char *measure, bool timed)
{
    planted_edges edges =
        plant_edges((planted_shape){9, NODES, EDGES, 5, .weighted = timed, .timed = timed});
    simgraph_graph *whole = planted_graph(&edges, EDGES);
    simgraph_graph *clean = planted_graph(&edges, TRAINING_EDGES);
    simgraph_split_options given = {.size = sizeof given,
                                    .test_sources = edges.sources + TRAINING_EDGES,
                                    .test_targets = edges.targets + TRAINING_EDGES,
                                    .test_count = EDGES - TRAINING_EDGES,
                                    .remove_test_edges = true};
    simgraph_split_options latest = {.size = sizeof latest, .latest = 0.1};
    simgraph_split *split = NULL;
    simgraph_split *clean_split = NULL;
    assert_ok(simgraph_split_new(ctx, whole, timed ? &latest : &given, &split));
    assert_ok(simgraph_split_new(ctx, clean, &given, &clean_split));

    simgraph_model *trained = fold_model(split, measure);
    simgraph_model *innocent = new_model(clean, measure);
    assert_same_scores(trained, innocent);
    assert_true(evaluated_auc(split, measure) == evaluated_auc(clean_split, measure));

    simgraph_model_free(trained);
    simgraph_model_free(innocent);
    simgraph_split_free(split);
    simgraph_split_free(clean_split);
    simgraph_graph_free(whole);
    simgraph_graph_free(clean);
    free_planted(&edges);
}

static void test_auto(void **state)
{
    (void)state;
    check_no_leak("auto", false);
    check_no_leak("auto", true);
}

static void test_learned(void **state)
{
    (void)state;
    check_no_leak("learned:effort=0.2", false);
    check_no_leak("learned:effort=0.2", true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_auto),
        cmocka_unit_test(test_learned),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
