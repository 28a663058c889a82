/* Every query of filter and ease against their definitions. */
#include "linear/reference.h"
#include "support/queries.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = 128 };

static const char *const type_names[] = {"a", "b", "c"};

typedef struct linear_case {
    const char *measure;
    linear_settings settings;
} linear_case;

static const linear_case cases[] = {
    {"ease", {.lambda = 200}},
    {"ease:lambda=0.7", {.lambda = 0.7}},
    {"filter:rank=0", {.beta = 0.4, .order = 3, .flatness = 1.5}},
    {"filter:beta=0,order=1,flatness=3,mix=0", {.order = 1, .flatness = 3}},
    {"filter:beta=1,order=8,flatness=2,rank=0", {.beta = 1, .order = 8, .flatness = 2}},
    {"filter:flatness=1,rank=5,mix=2", {.beta = 0.4, .order = 1, .flatness = 1, 5, 2}},
    {"filter", {.beta = 0.4, .order = 3, .flatness = 1.5, 256, 0.3}},
};

/* With three types, a node's type makes the sides of each pair of types unequal. */
static uint32_t type_of(uint32_t node, bool typed)
{
    if (!typed || node % 6 == 0) return 0;
    return node % 6 < 3 ? 1 : 2;
}

static void give_types(sample_graph *sample, bool directed)
{
    simgraph_builder *builder = NULL;
    assert_ok(simgraph_builder_new(ctx, &builder));
    simgraph_relation relation = {.size = sizeof relation, .directed = directed};
    assert_ok(simgraph_builder_start_relation(ctx, builder, &relation));
    for (simgraph_node node = 0, added; node < sample->nodes; node++) {
        char label[16];
        snprintf(label, sizeof label, "%u", node);
        assert_ok(simgraph_builder_add_node(ctx, builder, type_names[type_of(node, true)], label,
                                            NULL, &added));
    }
    for (simgraph_node u = 0; u < sample->nodes; u++)
        for (simgraph_node v = directed ? 0 : u; v < sample->nodes; v++) {
            const double *weight = &sample->matrix[u * sample->nodes + v];
            if (*weight > 0)
                assert_ok(simgraph_builder_add_edges(ctx, builder, 1, &u, &v, weight, NULL));
        }
    simgraph_graph_free(sample->graph);
    assert_ok(simgraph_builder_finish(ctx, builder, &sample->graph));
    simgraph_builder_free(builder);
}

/* The share of a's link is r_a B_av. */
static void check_shares(const simgraph_model *model, uint32_t size, const double *links,
                         const double *map, simgraph_node source, simgraph_node target,
                         double error)
{
    simgraph_node nodes[MOST_NODES];
    double shares[MOST_NODES];
    double by_node[MOST_NODES] = {0};
    uint32_t count = 0;
    assert_ok(simgraph_explain(ctx, model, source, target, size, nodes, shares, &count));
    for (uint32_t i = 0; i < count; i++)
        by_node[nodes[i]] = shares[i];
    for (size_t node = 0; node < size; node++)
        assert_close(by_node[node], links[(size_t)source * size + node] * map[node * size + target],
                     error, 10 * error);
}

/* A newcomer with a node's links has that node's scores. */
static void check_newcomer(const simgraph_model *model, simgraph_node twin, const char *type,
                           const double *expected, double error)
{
    simgraph_newcomer newcomer = {.size = sizeof newcomer};
    newcomer.count = simgraph_graph_neighbors(simgraph_model_graph(model), twin,
                                              &newcomer.neighbors, &newcomer.weights);
    simgraph_query query = {.size = sizeof query, .source_type = type};
    simgraph_node targets[MOST_NODES];
    double scores[MOST_NODES];
    double by_node[MOST_NODES] = {0};
    uint32_t count = 0;
    assert_ok(simgraph_top_k_newcomer(ctx, model, &query, &newcomer, MOST_NODES, targets, scores,
                                      &count));
    for (uint32_t i = 0; i < count; i++)
        by_node[targets[i]] = scores[i];
    for (size_t node = 0; node < simgraph_graph_node_count(simgraph_model_graph(model)); node++)
        assert_close(by_node[node], expected[node], error, 10 * error);
}

static void check_case(const sample_graph *sample, bool typed, const linear_case *test)
{
    uint32_t size = sample->nodes;
    size_t cells = (size_t)size * size;
    double error = test->settings.lambda > 0 ? 1e-10 : test->settings.rank ? 2e-4 : 5e-6;
    double *scores = calloc(cells, sizeof *scores);
    double *links = calloc(cells, sizeof *links);
    if (size == 0 || !scores || !links) abort();
    simgraph_model *model = new_model(sample->graph, test->measure);
    for (uint32_t pair = 0; pair < (typed ? 9U : 1U); pair++) {
        for (uint32_t u = 0, i = 0; u < size; u++)
            for (uint32_t v = 0; v < size; v++, i++)
                links[i] =
                    3 * type_of(u, typed) + type_of(v, typed) == pair ? sample->matrix[i] : 0;
        double *map = reference_map(size, links, test->settings);
        double *part = dense_product(size, links, map);
        for (uint32_t u = 0, i = 0; u < size; u++)
            for (uint32_t v = 0; v < size; v++, i++) {
                scores[i] += part[i];
                if (i % 37 == 0 && 3 * type_of(u, typed) + type_of(v, typed) == pair)
                    check_shares(model, size, links, map, u, v, error);
            }
        free(part);
        free(map);
    }
    for (simgraph_node twin = 0; twin < size; twin += 5)
        check_newcomer(model, twin, typed ? type_names[type_of(twin, true)] : NULL,
                       scores + (size_t)twin * size, error);
    check_all_queries(model, &(expected_scores){scores, .row_relative = error});
    simgraph_model_free(model);
    free(links);
    free(scores);
}

static void check_graph(graph_shape shape, bool typed)
{
    sample_graph sample = random_graph(shape);
    if (typed) give_types(&sample, shape.directed);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check_case(&sample, typed, &cases[i]);
    free_sample(&sample);
}

static void test_one_kind_of_node(void **state)
{
    (void)state;
    check_graph((graph_shape){1, .nodes = 70, .edges = 300, .hubs = 2}, false);
    check_graph((graph_shape){2, .nodes = 50, .edges = 300, .parts = 2, .weighted = true}, false);
    check_graph((graph_shape){3, .nodes = 45, .edges = 300, .directed = true}, false);
}

static void test_each_pair_of_types_has_its_own_matrix(void **state)
{
    (void)state;
    check_graph((graph_shape){4, .nodes = 48, .edges = 600, .weighted = true}, true);
    check_graph((graph_shape){5, .nodes = 48, .edges = 1400, .directed = true, .weighted = true},
                true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_one_kind_of_node),
        cmocka_unit_test(test_each_pair_of_types_has_its_own_matrix),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
