/* The calls of exchange.h refuse NULL and wrong arguments. */
#include "arguments.h"
#include "exchange/arrow.h"

#include <simgraph/exchange.h>

static void bulk_calls(void **state)
{
    (void)state;
    const simgraph_graph *graph = graphs.directed;
    simgraph_node node = SMALL_NODES;
    char bytes[8];
    uint64_t size;
    int64_t integer = 1;
    assert_needs(simgraph_graph_strings(N(ctx), N(graph), 0, 1, NULL, 8, N(bytes), NULL, N(&size)));
    assert_refused(simgraph_graph_strings(ctx, graph, 3, 1, NULL, 8, bytes, NULL, &size));
    assert_refused(simgraph_graph_strings(ctx, graph, 0, 1, &node, 8, bytes, NULL, &size));
    assert_needs(simgraph_graph_integer_labels(N(ctx), N(graph), 1, NULL, N(&integer)));
    assert_refused(simgraph_graph_integer_labels(ctx, graph, SMALL_NODES + 1, NULL, &integer));

    simgraph_labels labels = {.size = sizeof labels};
    assert_refused(simgraph_graph_find_all(ctx, graph, 1, &labels, false, &node));
    labels.integers = &integer;
    assert_needs(simgraph_graph_find_all(N(ctx), N(graph), 1, N(&labels), false, N(&node)));

    simgraph_csr csr = {0};
    uint32_t degrees[SMALL_NODES];
    assert_refused(simgraph_graph_csr(ctx, graph, &csr));
    csr.size = sizeof csr;
    assert_needs(simgraph_graph_csr(N(ctx), N(graph), N(&csr)));
    assert_needs(simgraph_graph_in_degrees(N(ctx), N(graph), N(degrees)));
}

static void arrow_calls(void **state)
{
    (void)state;
    simgraph_model *model = new_model(graphs.typed, "cn");
    simgraph_cursor *cursor;
    simgraph_builder *builder;
    simgraph_column *column;
    struct ArrowArrayStream stream;
    assert_ok(simgraph_cursor_top_k(ctx, model, NULL, 1, &cursor));
    assert_ok(simgraph_builder_new(ctx, &builder));
    simgraph_arrow_results options = {.size = sizeof options, .key = 3};
    assert_refused(simgraph_cursor_to_arrow(ctx, cursor, &options, &stream));
    assert_needs(simgraph_cursor_to_arrow(N(ctx), N(cursor), NULL, N(&stream)));

    /* A refusal releases the stream too, which frees the cursor. */
    assert_ok(simgraph_cursor_to_arrow(ctx, cursor, NULL, &stream));
    assert_needs(simgraph_builder_add_arrow(N(ctx), N(builder), N(&stream), NULL));
    assert_needs(simgraph_column_from_arrow(N(ctx), N(&stream), N("source"), N(&column)));
    assert_fails(simgraph_builder_add_arrow(ctx, builder, &stream, NULL), SIMGRAPH_ERROR_ARGUMENT,
                 "already released");
    assert_int_equal(simgraph_column_count(NULL), 0);
    assert_null(simgraph_column_labels(NULL));
    simgraph_column_free(NULL);

    uint32_t clusters[SMALL_NODES];
    uint32_t count;
    double modularity;
    assert_needs(simgraph_cluster_with_modularity(N(ctx), N(model), NULL, N(clusters), N(&count),
                                                  N(&modularity)));
    simgraph_builder_free(builder);
    simgraph_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(bulk_calls), cmocka_unit_test(arrow_calls)};
    return cmocka_run_group_tests(tests, open_fixtures, close_fixtures);
}
