/* A snapshot that is read into a builder, beside other files. */
#include "formats/helpers.h"

#include <stdlib.h>
#include <string.h>

/* Adds the graph's snapshot to the builder. */
static simgraph_status add_snapshot(simgraph_builder *builder, const simgraph_graph *graph,
                                    const simgraph_read_options *options)
{
    buffer saved = {0};
    assert_ok(write_buffer(ctx, graph, "sgraph", &saved));
    simgraph_status status =
        simgraph_builder_read_memory(ctx, builder, saved.bytes, saved.length, options);
    free(saved.bytes);
    return status;
}

static void check_finished(simgraph_builder *builder, const char *expected)
{
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    assert_string_equal(describe(graph), expected);
    simgraph_graph_free(graph);
    simgraph_builder_free(builder);
}

static void test_everything_is_kept(void **state)
{
    (void)state;
    for (unsigned features = 0; features < AWKWARD; features++) {
        simgraph_graph *graph = labeled_graph(features, 8, 14, features);
        simgraph_builder *builder = NULL;
        assert_ok(simgraph_builder_new(ctx, &builder));
        assert_ok(add_snapshot(builder, graph, NULL));
        char *expected = strdup(describe(graph));
        check_finished(builder, expected);
        free(expected);
        simgraph_graph_free(graph);
    }
}

static void test_labels_join_those_of_a_table(void **state)
{
    (void)state;
    static const char table[] = "c d\nb c\n";
    simgraph_graph *graph = read_text("a b\nb c\n");
    simgraph_builder *builder = NULL;
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_ok(add_snapshot(builder, graph, NULL));
    assert_ok(simgraph_builder_read_memory(ctx, builder, table, strlen(table), NULL));
    simgraph_graph_free(graph);
    graph = NULL;
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    assert_int_equal(simgraph_graph_node_count(graph), 4);
    assert_int_equal(simgraph_graph_edge_count(graph), 3);
    simgraph_graph_free(graph);
    simgraph_builder_free(builder);
}

static void test_ids_become_labels_of_one_type(void **state)
{
    (void)state;
    const simgraph_node sources[] = {0, 1};
    const simgraph_node targets[] = {1, 2};
    simgraph_edges edges = {sizeof edges, 2, .sources = sources, .targets = targets};
    simgraph_graph *graph = NULL;
    simgraph_builder *builder = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    assert_ok(simgraph_builder_new(ctx, &builder));

    simgraph_read_options options = {sizeof options, .source_type = "t", .target_type = "u"};
    assert_fails(add_snapshot(builder, graph, &options), SIMGRAPH_ERROR_ARGUMENT,
                 "which node has which type");
    options.target_type = NULL;
    assert_ok(add_snapshot(builder, graph, &options));
    check_finished(builder, "t:0 t:1 t:2 | 0-1 1-2");
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_everything_is_kept),
        cmocka_unit_test(test_labels_join_those_of_a_table),
        cmocka_unit_test(test_ids_become_labels_of_one_type),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
