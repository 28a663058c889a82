/* Every public call refuses NULL for each thing that it needs, and ids and options out of range. */
#include "arguments.h"

#include <math.h>

/* One of each handle, and room for any result. */
static const simgraph_graph *graph;
static simgraph_model *model;
static simgraph_split *split;
static const simgraph_node good[] = {0, 1};
static const simgraph_node bad[] = {0, SMALL_NODES};
static simgraph_node nodes[SMALL_NODES];
static double scores[SMALL_NODES];
static uint32_t count;

static int open_handles(void **state)
{
    if (open_fixtures(state)) return -1;
    graph = graphs.typed;
    model = new_model(graph, "rp3");
    return (int)simgraph_split_new(ctx, graph, NULL, &split);
}

static int close_handles(void **state)
{
    simgraph_split_free(split);
    simgraph_model_free(model);
    return close_fixtures(state);
}

static void test_context(void **state)
{
    (void)state;
    assert_non_null(simgraph_version());
    simgraph_context_free(simgraph_context_new());
    simgraph_context_free(simgraph_context_new_with_allocator(NULL, NULL));
    simgraph_context_free(NULL);
    simgraph_context_cancel(NULL);
    simgraph_context_clear_cancel(NULL);
    assert_non_null(simgraph_context_error(NULL));
    assert_false(simgraph_context_error_part(NULL, 0) || simgraph_context_error_file(NULL) ||
                 simgraph_context_error_line(NULL));
    assert_false(simgraph_context_threads(NULL) || simgraph_context_memory_limit(NULL) ||
                 simgraph_context_memory_used(NULL) || simgraph_context_instructions(NULL));
    assert_needs(simgraph_context_set_threads(N(ctx), 1));
    assert_needs(simgraph_context_set_memory_limit(N(ctx), 0));
    assert_needs(simgraph_context_set_instructions(N(ctx), SIMGRAPH_INSTRUCTIONS_PORTABLE));
    assert_needs(simgraph_context_set_progress(N(ctx), NULL, NULL));
    assert_refused(simgraph_context_set_threads(ctx, 1025));
    assert_true(simgraph_context_set_instructions(ctx, (simgraph_instructions)3));
}

static void test_making_graphs(void **state)
{
    (void)state;
    static const uint64_t offsets[] = {0, 1, 2};
    simgraph_graph *made = NULL;
    assert_needs(simgraph_graph_from_edges(
        N(ctx), N(&((simgraph_edges){sizeof(simgraph_edges), .count = 0})), N(&made)));
    assert_needs(simgraph_graph_from_edges(
        ctx, &(simgraph_edges){sizeof(simgraph_edges), 2, N(good), .targets = N(good)}, &made));
    simgraph_csr csr = {sizeof csr, 2, 2, offsets, .neighbors = good};
    assert_needs(simgraph_graph_from_csr(N(ctx), N(&csr), N(&made)));
    assert_needs(simgraph_graph_from_csr(
        ctx, &(simgraph_csr){sizeof csr, 2, 2, N(offsets), .neighbors = N(good)}, &made));

    simgraph_edges edges = {sizeof edges, 2, good, bad, .node_count = 2};
    assert_true(simgraph_graph_from_edges(ctx, &edges, &made));
    edges = (simgraph_edges){sizeof edges, 2, good, good, .node_count = UINT32_MAX};
    assert_true(simgraph_graph_from_edges(ctx, &edges, &made));
    edges = (simgraph_edges){sizeof edges, 2, good, good, .mirrored = (simgraph_mirrored)3};
    assert_refused(simgraph_graph_from_edges(ctx, &edges, &made));
    edges.size = 0;
    assert_refused(simgraph_graph_from_edges(ctx, &edges, &made));
    csr.neighbors = bad;
    assert_true(simgraph_graph_from_csr(ctx, &csr, &made));
    assert_null(made);
}

static void test_asking_graphs(void **state)
{
    (void)state;
    simgraph_graph_free(NULL);
    assert_false(simgraph_graph_node_count(NULL) || simgraph_graph_edge_count(NULL) ||
                 simgraph_graph_is_directed(NULL) || simgraph_graph_is_weighted(NULL) ||
                 simgraph_graph_type_count(NULL) || simgraph_graph_origin(NULL));
    for (int i = 0; i < 2; i++) {
        const simgraph_graph *asked = i ? graph : NULL;
        assert_false(simgraph_graph_dropped(asked, (simgraph_dropped)3) ||
                     simgraph_graph_neighbors(asked, SMALL_NODES, NULL, NULL) ||
                     simgraph_graph_label(asked, SMALL_NODES) ||
                     simgraph_graph_name(asked, SMALL_NODES) ||
                     simgraph_graph_type(asked, SMALL_NODES) || simgraph_graph_type_at(asked, 2));
    }
    char advice[SIMGRAPH_ADVICE_SIZE];
    simgraph_degrees degrees = {.size = sizeof degrees};
    assert_needs(simgraph_graph_components(N(ctx), N(graph), NULL, N(&count)));
    assert_needs(simgraph_graph_find(N(ctx), N(graph), NULL, N("n1"), N(nodes)));
    assert_needs(simgraph_advise(N(ctx), N(graph), SIMGRAPH_JOB_PREDICT, NULL, NULL, sizeof advice,
                                 N(advice)));
    assert_needs(simgraph_graph_degrees(N(ctx), N(graph), 0, N(&degrees)));
    assert_refused(simgraph_graph_degrees(ctx, graph, NAN, &degrees));
    assert_refused(simgraph_graph_degrees(ctx, graph, -1, &degrees));
}

static void test_builder(void **state)
{
    (void)state;
    simgraph_builder *builder = NULL;
    simgraph_graph *made = NULL;
    simgraph_builder_free(NULL);
    assert_needs(simgraph_builder_new(N(ctx), N(&builder)));
    assert_ok(simgraph_builder_new(ctx, &builder));
    simgraph_labels labels = {.size = sizeof labels, .strings = (const char *[]){"a", "b"}};
    assert_ok(simgraph_builder_add_nodes(ctx, builder, 2, &labels, NULL, NULL));
    assert_needs(simgraph_builder_start_relation(N(ctx), N(builder), NULL));
    assert_needs(simgraph_builder_add_node(N(ctx), N(builder), NULL, N("a"), NULL, NULL));
    assert_needs(simgraph_builder_add_nodes(N(ctx), N(builder), 2, N(&labels), NULL, NULL));
    assert_needs(simgraph_builder_add_edge(N(ctx), N(builder), 0, 1));
    assert_needs(simgraph_builder_add_edges(N(ctx), N(builder), 2, N(good), N(good), NULL, NULL));
    assert_needs(simgraph_builder_add_labeled_edges(N(ctx), N(builder), 2, N(&labels), N(&labels),
                                                    NULL, NULL));
    assert_needs(simgraph_builder_read(N(ctx), N(builder), N("a.csv"), NULL));
    assert_needs(simgraph_builder_read_memory(N(ctx), N(builder), N("a b"), 3, NULL));
    assert_needs(simgraph_builder_finish(N(ctx), N(builder), N(&made)));

    assert_bad_input(simgraph_builder_add_edge(ctx, builder, 2, 0), "out of range");
    assert_bad_input(simgraph_builder_add_edges(ctx, builder, 2, good, bad, NULL, NULL),
                     "out of range");
    assert_refused(simgraph_builder_start_relation(
        ctx, builder,
        &(simgraph_relation){sizeof(simgraph_relation), false, (simgraph_mirrored)3}));
    labels.strings = (const char *[]){"c", NULL};
    assert_true(simgraph_builder_add_nodes(ctx, builder, 2, &labels, NULL, NULL));
    labels.strings = NULL;
    assert_refused(simgraph_builder_add_nodes(ctx, builder, 2, &labels, NULL, NULL));
    assert_ok(simgraph_builder_finish(ctx, builder, &made));
    assert_int_equal(simgraph_graph_node_count(made) + simgraph_graph_edge_count(made), 2);
    simgraph_graph_free(made);
    simgraph_builder_free(builder);
}

static bool discard(void *user, const void *bytes, size_t length)
{
    return user || bytes || length;
}

static void test_files(void **state)
{
    (void)state;
    simgraph_graph *made = NULL;
    simgraph_list *list = NULL;
    assert_needs(simgraph_graph_read(N(ctx), N("a.csv"), NULL, N(&made)));
    assert_needs(simgraph_graph_read_memory(N(ctx), N("a b"), 3, NULL, N(&made)));
    assert_needs(simgraph_list_read_nodes(N(ctx), N(graph), N("a.csv"), NULL, N(&list)));
    assert_needs(simgraph_list_read_pairs(N(ctx), N(graph), N("a.csv"), NULL, N(&list)));
    assert_needs(simgraph_graph_write(N(ctx), N(graph), N("a.sgraph"), NULL));
    assert_needs(simgraph_graph_write_to(N(ctx), N(graph), N(discard), NULL, NULL));
    simgraph_list_free(NULL);
    assert_false(simgraph_list_count(NULL) || simgraph_list_sources(NULL) ||
                 simgraph_list_targets(NULL) || simgraph_list_skipped(NULL));

    const simgraph_read_options wrong[] = {
        {.size = 1},
        {sizeof *wrong, .format = "none"},
        {sizeof *wrong, .header = (simgraph_header)3},
        {sizeof *wrong, .direction = (simgraph_direction)3},
        {sizeof *wrong, .mirrored = (simgraph_mirrored)3},
        {sizeof *wrong, .decimal_mark = 'x'},
    };
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_refused(simgraph_graph_read_memory(ctx, "a b", 3, &wrong[i], &made));
    simgraph_write_options writing = {sizeof writing, "none"};
    assert_refused(simgraph_graph_write_to(ctx, graph, discard, NULL, &writing));
}

static void test_models(void **state)
{
    (void)state;
    const simgraph_measure *measure = NULL;
    simgraph_model *made = NULL;
    const double *coordinates = NULL;
    simgraph_model_free(NULL);
    simgraph_filter *filter = NULL;
    assert_needs(simgraph_filter_new(N(ctx), N(graph), 2, N(good), 2, N(good), N(&filter)));
    assert_refused(simgraph_filter_new(ctx, graph, 2, bad, 0, NULL, &filter));
    assert_refused(simgraph_filter_new(ctx, graph, 0, NULL, 2, bad, &filter));
    simgraph_filter_free(NULL);
    char text[16];
    assert_needs(simgraph_measure_aim(N(ctx), N("auto"), NULL, NULL, 0, sizeof text, N(text)));
    assert_needs(simgraph_measure_set(N(ctx), N("rp3"), "beta", N("1"), sizeof text, N(text)));
    assert_needs(simgraph_measure_get(N(ctx), N("rp3"), N("beta"), sizeof text, N(text)));
    assert_false(simgraph_model_description(NULL) || simgraph_model_report(NULL));
    assert_false(simgraph_measure_at(UINT32_MAX) || simgraph_measure_parameter(NULL, 0) ||
                 simgraph_measure_parameter(simgraph_measure_at(0), UINT32_MAX) ||
                 simgraph_model_graph(NULL) || simgraph_model_measure(NULL));
    assert_needs(simgraph_measure_find(N(ctx), N("cn"), N(&measure)));
    assert_needs(simgraph_model_new(N(ctx), N(graph), N("cn"), N(&made)));
    assert_needs(simgraph_model_new_with_settings(
        N(ctx), N(graph), N("rp3"), 1, N(&((simgraph_setting){"beta", scores, 1})), N(&made)));
    assert_needs(simgraph_model_new_with_settings(
        ctx, graph, "rp3", 1, &(simgraph_setting){N("beta"), N(scores), 1}, &made));
    assert_needs(simgraph_model_number(N(ctx), N(model), N("beta"), N(scores)));
    assert_needs(simgraph_model_embedding(N(ctx), N(model), N(&count), N(&coordinates)));
}

static void test_scores(void **state)
{
    (void)state;
    static const double start[SMALL_NODES] = {1};
    assert_needs(simgraph_score(N(ctx), N(model), 0, 1, N(scores)));
    assert_needs(simgraph_score_pairs(N(ctx), N(model), 2, N(good), N(good), N(scores)));
    assert_needs(simgraph_score_row(N(ctx), N(model), 0, N(scores)));
    assert_needs(simgraph_score_block(N(ctx), N(model), 2, good, 2, good, N(scores)));
    assert_needs(simgraph_explain(N(ctx), N(model), 0, 1, 2, N(nodes), N(scores), N(&count)));
    assert_needs(simgraph_propagate(N(ctx), N(model), N(start), N(scores)));
    for (int end = 0; end < 2; end++) {
        const simgraph_node *first = end ? good : bad;
        const simgraph_node *second = end ? bad : good;
        assert_refused(simgraph_score(ctx, model, first[1], second[1], scores));
        assert_refused(simgraph_score_pairs(ctx, model, 2, first, second, scores));
        assert_refused(simgraph_score_block(ctx, model, 2, first, 2, second, scores));
        assert_refused(simgraph_explain(ctx, model, first[1], second[1], 2, nodes, scores, &count));
    }
    assert_refused(simgraph_score_row(ctx, model, SIMGRAPH_NO_NODE, scores));
    assert_refused(simgraph_score_block(ctx, model, 1, NULL, SMALL_NODES + 1, NULL, scores));
    assert_refused(simgraph_score_block(ctx, model, UINT64_MAX, NULL, 1, NULL, scores));
    simgraph_model *walk = new_model(graph, "walk");
    assert_bad_input(simgraph_propagate(ctx, walk, (double[SMALL_NODES]){NAN}, scores), "nan");
    simgraph_model_free(walk);
}

static void test_rankings(void **state)
{
    (void)state;
    simgraph_cursor *cursor = NULL;
    uint64_t filled = 0;
    simgraph_newcomer newcomer = {sizeof newcomer, good, 2, NULL};
    simgraph_cursor_free(NULL);
    assert_needs(simgraph_top_k(N(ctx), N(model), NULL, 0, 2, N(nodes), N(scores), N(&count)));
    assert_needs(simgraph_top_k_newcomer(N(ctx), N(model), NULL, N(&newcomer), 2, N(nodes),
                                         N(scores), N(&count)));
    assert_needs(simgraph_cursor_top_k(N(ctx), N(model), NULL, 2, N(&cursor)));
    assert_needs(simgraph_cursor_best(N(ctx), N(model), NULL, 2, N(&cursor)));
    assert_needs(simgraph_cursor_cutoff(N(ctx), N(model), NULL, 0.5, N(&cursor)));
    assert_needs(simgraph_rank_keys(N(ctx), N(model), 2, N(scores), N((int64_t[2]){0})));
    assert_needs(simgraph_cluster(N(ctx), N(model), NULL, N(nodes), N(&count)));
    assert_ok(simgraph_cursor_top_k(ctx, model, NULL, UINT32_MAX, &cursor));
    assert_needs(simgraph_cursor_next(N(ctx), N(cursor), 2, NULL, NULL, NULL, N(&filled)));
    simgraph_cursor_free(cursor);

    assert_refused(simgraph_top_k(ctx, model, NULL, SMALL_NODES, 2, nodes, scores, &count));
    assert_refused(simgraph_cursor_cutoff(ctx, model, NULL, NAN, &cursor));
    const simgraph_query queries[] = {{.size = 1},
                                      {sizeof *queries, .sources = bad, .source_count = 2},
                                      {sizeof *queries, .targets = bad, .target_count = 2}};
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++)
        assert_refused(simgraph_cursor_top_k(ctx, model, &queries[i], 2, &cursor));
    assert_null(cursor);
    const simgraph_newcomer strangers[] = {{sizeof newcomer, NULL, 2, NULL},
                                           {sizeof newcomer, bad, 2, NULL},
                                           {sizeof newcomer, good, 2, (double[]){1, -1}},
                                           {sizeof newcomer, good, 2, (double[]){1, NAN}}};
    for (size_t i = 0; i < sizeof strangers / sizeof *strangers; i++)
        assert_true(
            simgraph_top_k_newcomer(ctx, model, NULL, &strangers[i], 2, nodes, scores, &count));
}

static void test_splits(void **state)
{
    (void)state;
    simgraph_split *made = NULL;
    simgraph_graph *training = NULL;
    simgraph_split_free(NULL);
    assert_false(simgraph_split_summarize(NULL) || simgraph_split_held_out(NULL, 0, NULL, NULL) ||
                 simgraph_split_held_out(split, 5, NULL, NULL));
    assert_needs(simgraph_split_new(N(ctx), N(graph), NULL, N(&made)));
    assert_needs(simgraph_split_training(N(ctx), N(split), 0, N(&training)));
    assert_refused(simgraph_split_training(ctx, split, 5, &training));
    const simgraph_split_options wrong[] = {
        {.size = 1},
        {sizeof *wrong, .folds = UINT32_MAX},
        {sizeof *wrong, .holdout = 1},
        {sizeof *wrong, .holdout = NAN},
        {sizeof *wrong, .test_sources = good, .test_count = 2},
        {sizeof *wrong, .test_sources = good, .test_targets = bad, .test_count = 2},
        {sizeof *wrong, .negative_sources = bad, .negative_targets = good, .negative_count = 2},
    };
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_true(simgraph_split_new(ctx, graph, &wrong[i], &made));
    assert_null(made);
}

static void test_evaluations(void **state)
{
    (void)state;
    simgraph_evaluation *evaluation = NULL;
    simgraph_tuning *tuning = NULL;
    simgraph_evaluation_free(NULL);
    simgraph_tuning_free(NULL);
    assert_false(simgraph_evaluation_measure_count(NULL) ||
                 simgraph_evaluation_metric_count(NULL) || simgraph_evaluation_result(NULL, 0, 0) ||
                 simgraph_evaluation_curve(NULL, 0) || simgraph_tuning_best(NULL) ||
                 simgraph_tuning_trial(NULL, 0));
    assert_needs(simgraph_evaluate(N(ctx), N(split), NULL, N(&evaluation)));
    assert_needs(simgraph_tune(N(ctx), N(split), N("rp3"), NULL, N(&tuning)));
    const char *const measure[] = {"cn"};
    const char *const metric[] = {"auc"};
    simgraph_evaluation_options options = {sizeof options, measure, 1,
                                           metric,         1,       .curve_points = 2};
    assert_needs(simgraph_evaluate(ctx, split,
                                   &(simgraph_evaluation_options){sizeof options, N(measure), 1,
                                                                  N(metric), 1, .curve_points = 0},
                                   &evaluation));
    assert_needs(simgraph_evaluate(
        ctx, split,
        &(simgraph_evaluation_options){sizeof options, (const char *[]){N("cn")}, 1,
                                       (const char *[]){N("auc")}, 1, .curve_points = 0},
        &evaluation));
    assert_ok(simgraph_evaluate(ctx, split, &options, &evaluation));
    assert_false(simgraph_evaluation_result(evaluation, 1, 0) ||
                 simgraph_evaluation_result(evaluation, 0, 1) ||
                 simgraph_evaluation_curve(evaluation, 1));
    simgraph_evaluation_free(evaluation);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_context),       cmocka_unit_test(test_making_graphs),
        cmocka_unit_test(test_asking_graphs), cmocka_unit_test(test_builder),
        cmocka_unit_test(test_files),         cmocka_unit_test(test_models),
        cmocka_unit_test(test_scores),        cmocka_unit_test(test_rankings),
        cmocka_unit_test(test_splits),        cmocka_unit_test(test_evaluations),
    };
    return cmocka_run_group_tests(tests, open_handles, close_handles);
}
