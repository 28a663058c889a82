/* Each bulk call against the call that does the same for one node. */
#include "base/context.h"
#include "base/random.h"
#include "support/support.h"

#include <inttypes.h>
#include <simgraph/exchange.h>
#include <stdio.h>
#include <string.h>

enum { NODES = 400, ASKED = 1500, TEXT_SIZE = 32 };

static int64_t key_of(uint64_t index)
{
    static const int64_t extremes[] = {0, -1, INT64_MIN, INT64_MAX};
    if (index % 5 == 4) return (int64_t)index * 3;
    return index < 4 ? extremes[index] : (int64_t)sg_mix(index) / (index % 3 ? 1 : 1LL << 40);
}

/* With types, the first half of the keys are users, and the middle half items. */
static simgraph_graph *keyed_graph(bool typed)
{
    int64_t keys[NODES];
    for (uint64_t i = 0; i < NODES; i++)
        keys[i] = key_of(i);
    simgraph_labels users = {sizeof users, typed ? "user" : NULL, .integers = keys};
    simgraph_labels items = {sizeof items, typed ? "item" : NULL, .integers = keys + NODES / 4};
    simgraph_builder *builder;
    simgraph_graph *graph;
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_ok(
        simgraph_builder_add_labeled_edges(ctx, builder, NODES / 2, &users, &items, NULL, NULL));
    assert_ok(simgraph_builder_add_node(ctx, builder, items.type, "007", "Bond", NULL));
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_builder_free(builder);
    return graph;
}

static void assert_finds_as_alone(const simgraph_graph *graph, const char *type, bool ids)
{
    static int64_t keys[ASKED];
    static char texts[ASKED][TEXT_SIZE];
    static const char *strings[ASKED];
    static simgraph_node expected[ASKED];
    static simgraph_node found[ASKED];
    sg_random random = {1};
    for (size_t i = 0; i < ASKED; i++) {
        uint64_t index = (uint64_t)(sg_random_unit(&random) * NODES);
        keys[i] = ids ? (int64_t)index - 5 : key_of(index);
        snprintf(texts[i], TEXT_SIZE, "%" PRId64, keys[i]);
        strings[i] = texts[i];
        simgraph_status status = simgraph_graph_find(ctx, graph, type, texts[i], expected + i);
        assert_true(status == SIMGRAPH_OK || status == SIMGRAPH_ERROR_NOT_FOUND);
    }
    const simgraph_labels forms[] = {{sizeof *forms, type, .integers = keys},
                                     {sizeof *forms, type, .strings = strings}};
    for (size_t form = 0; form < 2; form++) {
        /* Fewer labels than nodes, and more. */
        for (uint64_t count = ASKED / 10; count <= ASKED; count *= 10) {
            assert_ok(simgraph_graph_find_all(ctx, graph, count, forms + form, true, found));
            assert_memory_equal(found, expected, count * sizeof *found);
            assert_fails(simgraph_graph_find_all(ctx, graph, count, forms + form, false, found),
                         SIMGRAPH_ERROR_NOT_FOUND, "unknown node");
        }
    }
}

static void labels_are_found_as_one_by_one(void **state)
{
    (void)state;
    simgraph_graph *plain = keyed_graph(false);
    simgraph_graph *typed = keyed_graph(true);
    sample_graph numbered = random_graph((graph_shape){.seed = 1, .nodes = 200, .edges = 300});
    assert_finds_as_alone(plain, NULL, false);
    assert_finds_as_alone(typed, "user", false);
    assert_finds_as_alone(typed, "item", false);
    assert_finds_as_alone(numbered.graph, NULL, true);

    static const uint32_t offsets[] = {0, 3, 9};
    simgraph_labels labels = {sizeof labels, .bytes = "007user:0", .offsets32 = offsets};
    simgraph_node nodes[2];
    assert_ok(simgraph_graph_find_all(ctx, typed, 2, &labels, false, nodes));
    assert_int_equal(nodes[0], NODES);
    assert_int_equal(nodes[1], 0);
    int64_t shared = key_of(NODES / 4);
    labels = (simgraph_labels){sizeof labels, .integers = &shared};
    assert_fails(simgraph_graph_find_all(ctx, typed, 1, &labels, true, nodes),
                 SIMGRAPH_ERROR_ARGUMENT, "several types");
    simgraph_graph_free(plain);
    simgraph_graph_free(typed);
    free_sample(&numbered);
}

static void strings_come_in_both_layouts(void **state)
{
    (void)state;
    simgraph_graph *graph = keyed_graph(true);
    const simgraph_node nodes[] = {NODES, 0, NODES};
    static const char *const joined[] = {"0070007", "BondBond", "itemuseritem"};
    char bytes[TEXT_SIZE];
    uint64_t offsets[4];
    uint64_t size;
    for (simgraph_property property = 0; property <= SIMGRAPH_PROPERTY_TYPE; property++) {
        assert_ok(simgraph_graph_strings(ctx, graph, property, 3, nodes, sizeof bytes, bytes,
                                         offsets, &size));
        assert_int_equal(size, strlen(joined[property]));
        assert_memory_equal(bytes, joined[property], size);
    }
    assert_memory_equal(offsets, ((uint64_t[]){0, 4, 8, 12}), sizeof offsets);
    memset(bytes, '-', sizeof bytes);
    assert_ok(simgraph_graph_strings(ctx, graph, SIMGRAPH_PROPERTY_NAME, 3, nodes, 10, bytes, NULL,
                                     &size));
    assert_int_equal(size, 11);
    assert_memory_equal(bytes, "Bond\0\0-----", 11);
    simgraph_graph_free(graph);

    sample_graph numbered = random_graph((graph_shape){.nodes = 3, .edges = 2});
    assert_ok(simgraph_graph_strings(ctx, numbered.graph, SIMGRAPH_PROPERTY_LABEL, 3, NULL,
                                     sizeof bytes, bytes, offsets, &size));
    assert_memory_equal(bytes, "012", 3);
    free_sample(&numbered);
}

static void only_plain_integers_come_back_as_integers(void **state)
{
    (void)state;
    simgraph_graph *graph = keyed_graph(true);
    int64_t integers[NODES];
    assert_ok(simgraph_graph_integer_labels(ctx, graph, NODES, NULL, integers));
    for (uint64_t node = 0; node < NODES; node++)
        assert_int_equal(integers[node], key_of(node / 2 + node % 2 * (NODES / 4)));
    simgraph_graph_free(graph);

    static const char *const others[] = {"007",
                                         "-0",
                                         "-",
                                         "+1",
                                         "1 ",
                                         "1.0",
                                         "9223372036854775808",
                                         "-9223372036854775809",
                                         "18446744073709551617"};
    simgraph_labels labels = {sizeof labels, .strings = others};
    simgraph_builder *builder;
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_ok(simgraph_builder_add_nodes(ctx, builder, SG_LENGTH(others), &labels, NULL, NULL));
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    for (simgraph_node node = 0; node < SG_LENGTH(others); node++)
        assert_fails(simgraph_graph_integer_labels(ctx, graph, 1, &node, integers),
                     SIMGRAPH_ERROR_INPUT, others[node]);
    simgraph_builder_free(builder);
    simgraph_graph_free(graph);
}

static void the_arrays_are_the_matrix(void **state)
{
    (void)state;
    enum { SIZE = 40 };
    for (int form = 0; form < 4; form++) {
        sample_graph sample = random_graph((graph_shape){
            .seed = 2, .nodes = SIZE, .edges = 150, .directed = form & 1, .weighted = form & 2});
        simgraph_csr csr = {.size = sizeof csr};
        uint32_t in_degrees[SIZE];
        assert_ok(simgraph_graph_csr(ctx, sample.graph, &csr));
        assert_ok(simgraph_graph_in_degrees(ctx, sample.graph, in_degrees));
        assert_true(csr.directed == (form & 1) && csr.entry_count == csr.offsets[SIZE]);
        double matrix[SIZE][SIZE] = {0};
        for (uint32_t u = 0; u < csr.node_count; u++)
            for (uint64_t entry = csr.offsets[u]; entry < csr.offsets[u + 1]; entry++)
                matrix[u][csr.neighbors[entry]] = csr.weights ? csr.weights[entry] : 1;
        for (uint32_t v = 0; v < SIZE; v++) {
            uint32_t arcs = 0;
            for (uint32_t u = 0; u < SIZE; u++) {
                assert_close(matrix[u][v], sample.matrix[u * SIZE + v], 1e-15, 0);
                arcs += sample.matrix[u * SIZE + v] > 0;
            }
            assert_int_equal(in_degrees[v], arcs);
        }
        free_sample(&sample);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_are_found_as_one_by_one),
        cmocka_unit_test(strings_come_in_both_layouts),
        cmocka_unit_test(only_plain_integers_come_back_as_integers),
        cmocka_unit_test(the_arrays_are_the_matrix),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
