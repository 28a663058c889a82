/* Explanations, newcomers, `via`, caller-supplied terms and shards, against the dense reference. */
#include "local/reference.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NODES = 40 };

static const graph_shape shape = {
    .seed = 5, .nodes = NODES, .edges = 150, .hubs = 1, .weighted = true};

static void shares_add_up_to_the_score(void **state)
{
    (void)state;
    sample_graph sample = random_graph(shape);
    const char *const measures[] = {"ra", "aa:weights=product", "cosine", "jaccard"};
    for (size_t m = 0; m < 4; m++) {
        simgraph_model *model = new_model(sample.graph, measures[m]);
        for (size_t v = 1; v < NODES; v++) {
            simgraph_node nodes[NODES];
            double shares[NODES];
            uint32_t count = 0;
            double left = 0;
            assert_ok(simgraph_score(ctx, model, 0, (simgraph_node)v, &left));
            assert_ok(
                simgraph_explain(ctx, model, 0, (simgraph_node)v, NODES, nodes, shares, &count));
            uint32_t common = 0;
            for (size_t z = 0; z < NODES; z++)
                common += sample.matrix[z] > 0 && sample.matrix[v * NODES + z] > 0;
            assert_int_equal(count, common);
            for (uint32_t i = 0; i < count; i++) {
                assert_true(sample.matrix[nodes[i]] > 0 && sample.matrix[v * NODES + nodes[i]] > 0);
                assert_true(i == 0 || shares[i] <= shares[i - 1]);
                left -= shares[i];
            }
            assert_close(left, 0, 0, 1e-12);
        }
        simgraph_model_free(model);
    }
    free_sample(&sample);
}

/* The reference takes the newcomer as one more row, which adds to no degree. */
static void newcomers_score_as_an_extra_row(void **state)
{
    (void)state;
    const simgraph_node neighbors[] = {17, 3, 30, 3, 8};
    const double weights[] = {2, 1, 0.5, 1.5, 0};
    sample_graph sample = random_graph(shape);
    double cells[NODES + 1][NODES] = {{0}};
    memcpy(cells, sample.matrix, sizeof(double[NODES][NODES]));
    for (size_t i = 0; i < 5; i++)
        cells[NODES][neighbors[i]] += weights[i];

    simgraph_newcomer newcomer = {sizeof newcomer, neighbors, 5, weights};
    for (size_t m = 0; local_measures[m]; m++) {
        double *all = reference_scores(local_measures[m],
                                       (dense_matrix){NODES + 1, NODES, cells[0], NODES, NULL});
        const double *expected = all + (size_t)NODES * (NODES + 1);
        simgraph_model *model = new_model(sample.graph, local_measures[m]);
        simgraph_node targets[NODES];
        double scores[NODES];
        uint32_t count = 0;
        assert_ok(
            simgraph_top_k_newcomer(ctx, model, NULL, &newcomer, NODES, targets, scores, &count));
        for (uint32_t i = 0; i < count; i++)
            assert_close(scores[i], expected[targets[i]], 1e-12, 1e-13);
        for (size_t v = 0; v < NODES; v++)
            count -= expected[v] != absent_score(local_measures[m]) ||
                     ranks_every_pair(local_measures[m]);
        assert_int_equal(count, 0);
        simgraph_model_free(model);
        free(all);
    }
    free_sample(&sample);
}

static void check_block(const simgraph_model *model, uint32_t count, const double *expected,
                        size_t stride)
{
    double scores[NODES * NODES];
    assert_ok(simgraph_score_block(ctx, model, count, NULL, count, NULL, scores));
    for (size_t u = 0; u < count; u++)
        for (size_t v = 0; v < count; v++)
            assert_close(scores[u * count + v], expected[u * stride + v], 1e-12, 1e-12);
}

static void via_keeps_one_type_of_column(void **state)
{
    (void)state;
    enum { TAGS = 15 };
    sample_graph sample = random_graph(shape);
    simgraph_builder *builder = NULL;
    simgraph_graph *graph = NULL;
    double cells[NODES][TAGS];
    assert_ok(simgraph_builder_new(ctx, &builder));
    for (simgraph_node u = 0; u < NODES; u++) {
        char label[16];
        snprintf(label, sizeof label, "%u", u);
        assert_ok(
            simgraph_builder_add_node(ctx, builder, u < TAGS ? "tag" : "page", label, NULL, NULL));
        const double *row = sample.matrix + (size_t)u * NODES;
        for (simgraph_node v = 0; v < u; v++)
            assert_ok(simgraph_builder_add_edges(ctx, builder, 1, &u, &v, &row[v], NULL));
        memcpy(cells[u], row, sizeof cells[u]);
    }
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    for (size_t m = 0; local_measures[m]; m++) {
        const char *name = local_measures[m];
        char measure[96];
        snprintf(measure, sizeof measure, "%s%svia=tag", name, strchr(name, ':') ? "," : ":");
        double *expected =
            reference_scores(name, (dense_matrix){NODES, TAGS, cells[0], NODES, NULL});
        simgraph_model *model = new_model(graph, measure);
        check_block(model, NODES, expected, NODES);
        simgraph_model_free(model);
        free(expected);
    }
    simgraph_graph_free(graph);
    simgraph_builder_free(builder);
    free_sample(&sample);
}

static void custom_terms_can_restate_ra(void **state)
{
    (void)state;
    sample_graph sample = random_graph(shape);
    double values[NODES];
    for (simgraph_node z = 0; z < NODES; z++)
        values[z] = 1 / fmax(simgraph_graph_neighbors(sample.graph, z, NULL, NULL), 1);
    simgraph_model *model = NULL;
    assert_ok(simgraph_model_new_with_settings(
        ctx, sample.graph, "custom", 1, &(simgraph_setting){"values", values, NODES}, &model));
    double *expected =
        reference_scores("ra", (dense_matrix){NODES, NODES, sample.matrix, NODES, NULL});
    check_block(model, NODES, expected, NODES);
    free(expected);
    simgraph_model_free(model);
    free_sample(&sample);
}

/* The shard holds the first rows only, and is told the whole graph's figures. */
static void a_shard_scores_as_the_whole(void **state)
{
    (void)state;
    enum { ROWS = 12 };
    sample_graph sample = random_graph(shape);
    uint32_t offsets[NODES + 1] = {0};
    simgraph_node neighbors[ROWS * NODES];
    double weights[ROWS * NODES];
    double degrees[NODES];
    double total = 0;
    for (simgraph_node u = 0; u < NODES; u++) {
        const simgraph_node *row = NULL;
        const double *values = NULL;
        uint32_t degree = simgraph_graph_neighbors(sample.graph, u, &row, &values);
        total += degrees[u] = degree;
        if (u >= ROWS) degree = 0;
        memcpy(neighbors + offsets[u], row, degree * sizeof *row);
        memcpy(weights + offsets[u], values, degree * sizeof *values);
        offsets[u + 1] = offsets[u] + degree;
    }
    simgraph_csr csr = {.size = sizeof csr,
                        .node_count = NODES,
                        .entry_count = offsets[NODES],
                        .offsets32 = offsets,
                        .neighbors = neighbors,
                        .weights = weights,
                        .directed = true};
    simgraph_graph *shard = NULL;
    assert_ok(simgraph_graph_from_csr(ctx, &csr, &shard));
    const simgraph_setting whole[] = {{"degrees", degrees, NODES},
                                      {"total-degree", &total, 1},
                                      {"total-nodes", &(double){NODES}, 1}};
    for (size_t m = 0; local_measures[m]; m++) {
        simgraph_model *model = NULL;
        assert_ok(
            simgraph_model_new_with_settings(ctx, shard, local_measures[m], 3, whole, &model));
        double *expected = reference_scores(
            local_measures[m], (dense_matrix){NODES, NODES, sample.matrix, NODES, NULL});
        check_block(model, ROWS, expected, NODES);
        free(expected);
        simgraph_model_free(model);
    }
    simgraph_graph_free(shard);
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_add_up_to_the_score),
        cmocka_unit_test(newcomers_score_as_an_extra_row),
        cmocka_unit_test(via_keeps_one_type_of_column),
        cmocka_unit_test(custom_terms_can_restate_ra),
        cmocka_unit_test(a_shard_scores_as_the_whole),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
