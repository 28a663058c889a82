/* Clustering recovers planted groups, and keeps its promises on any graph. */
#include "agreement.h"
#include "base/random.h"
#include "support/support.h"

#include <simgraph/builder.h>
#include <simgraph/cluster.h>
#include <stdlib.h>

enum { GROUPS = 8, MEMBERS = 25, NODES = GROUPS * MEMBERS };

/* Node u is in group u % GROUPS. Groups g and g + GROUPS / 2 are closer than the others. */
static simgraph_graph *planted_graph(uint32_t isolated)
{
    static simgraph_node sources[NODES * NODES / 2];
    static simgraph_node targets[NODES * NODES / 2];
    simgraph_edges edges = {.size = sizeof edges,
                            .sources = sources,
                            .targets = targets,
                            .node_count = NODES + isolated};
    sg_random random = {1};
    for (uint32_t u = 0; u < NODES; u++)
        for (uint32_t v = u + 1; v < NODES; v++) {
            double chance = (v - u) % (GROUPS / 2) ? 0.005 : 0.12;
            if ((v - u) % GROUPS == 0) chance = 0.6;
            sources[edges.count] = u;
            targets[edges.count] = v;
            edges.count += sg_random_unit(&random) < chance;
        }
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    return graph;
}

/* Clusters all nodes, and checks that the clusters are numbered by size and none is empty. */
static uint32_t cluster(const simgraph_graph *graph, const char *measure,
                        simgraph_cluster_options options, uint32_t *clusters)
{
    options.size = sizeof options;
    simgraph_model *model = new_model(graph, measure);
    uint32_t count = 0;
    assert_ok(simgraph_cluster(ctx, model, &options, clusters, &count));
    simgraph_model_free(model);
    if (options.cluster_count) assert_int_equal(count, options.cluster_count);

    uint32_t *sizes = calloc((size_t)count + 1, sizeof *sizes);
    assert_non_null(sizes);
    for (uint32_t node = 0; node < simgraph_graph_node_count(graph); node++) {
        assert_true(clusters[node] < count);
        sizes[clusters[node]]++;
    }
    for (uint32_t i = 0; i < count; i++)
        assert_true(sizes[i] > 0 && sizes[i] >= sizes[i + 1]);
    free(sizes);
    return count;
}

static double agreement_with_planted(const uint32_t *clusters, uint32_t groups)
{
    uint32_t planted[NODES];
    for (uint32_t node = 0; node < NODES; node++)
        planted[node] = node % groups;
    return mutual_information(NODES, clusters, planted);
}

static void test_any_kind_of_measure_finds_planted_groups(void **state)
{
    (void)state;
    static const char *const measures[] = {"cosine",    "ra",       "pearson",
                                           "euclidean", "vote:k=5", "walk"};
    simgraph_graph *graph = planted_graph(0);
    uint32_t clusters[NODES];
    for (size_t i = 0; i < sizeof measures / sizeof *measures; i++) {
        assert_int_equal(cluster(graph, measures[i], (simgraph_cluster_options){0}, clusters),
                         GROUPS);
        assert_true(agreement_with_planted(clusters, GROUPS) > 0.95);
    }
    simgraph_graph_free(graph);
}

static void test_fewer_clusters_join_the_closest_groups(void **state)
{
    (void)state;
    simgraph_graph *graph = planted_graph(0);
    uint32_t clusters[NODES];
    cluster(graph, "cosine", (simgraph_cluster_options){.cluster_count = 4, .k = 40}, clusters);
    assert_close(agreement_with_planted(clusters, 4), 1, 1e-12, 0);
    simgraph_graph_free(graph);
}

static void test_nodes_without_matches(void **state)
{
    (void)state;
    enum { ISOLATED = 20 };
    simgraph_graph *graph = planted_graph(ISOLATED);
    uint32_t clusters[NODES + ISOLATED];
    assert_int_equal(cluster(graph, "cosine", (simgraph_cluster_options){0}, clusters),
                     GROUPS + ISOLATED);
    /* They do not use up a given number of clusters. */
    cluster(graph, "cosine", (simgraph_cluster_options){.cluster_count = GROUPS}, clusters);
    assert_close(agreement_with_planted(clusters, GROUPS), 1, 1e-12, 0);
    simgraph_graph_free(graph);
}

static void test_every_number_of_clusters(void **state)
{
    (void)state;
    enum { SMALL = 40 };
    uint32_t clusters[SMALL];
    for (uint32_t edges = 0; edges <= 120; edges += 30) {
        sample_graph sample = random_graph((graph_shape){
            .seed = edges, .nodes = SMALL, .edges = edges, .parts = 3, .directed = edges == 60});
        for (uint32_t count = 1; count <= SMALL; count++)
            cluster(sample.graph, "jaccard", (simgraph_cluster_options){.cluster_count = count},
                    clusters);
        free_sample(&sample);
    }
    sample_graph empty = random_graph((graph_shape){0});
    assert_int_equal(cluster(empty.graph, "cosine", (simgraph_cluster_options){0}, clusters), 0);
    free_sample(&empty);
}

static void test_the_seed_alone_decides(void **state)
{
    (void)state;
    enum { LARGE = 1500 };
    sample_graph sample = random_graph((graph_shape){.nodes = LARGE, .edges = 15000, .hubs = 2});
    static uint32_t clusters[3][LARGE];
    for (uint32_t run = 0; run < 3; run++) {
        assert_ok(simgraph_context_set_threads(ctx, 1 + 2 * run));
        cluster(sample.graph, "cosine", (simgraph_cluster_options){.seed = run / 2}, clusters[run]);
    }
    assert_memory_equal(clusters[0], clusters[1], sizeof clusters[0]);
    assert_memory_not_equal(clusters[0], clusters[2], sizeof clusters[0]);
    free_sample(&sample);
}

static void test_one_type(void **state)
{
    (void)state;
    static const char *const people[] = {"a", "b", "c", "d", "e", "e"};
    static const char *const movies[] = {"x", "y", "x", "y", "y", "z"};
    simgraph_labels sources = {.size = sizeof sources, .type = "person", .strings = people};
    simgraph_labels targets = {.size = sizeof targets, .type = "movie", .strings = movies};
    simgraph_builder *builder = NULL;
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_ok(simgraph_builder_add_labeled_edges(ctx, builder, 6, &sources, &targets, NULL, NULL));
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_model *model = new_model(graph, "cosine");

    const uint32_t none = SIMGRAPH_NO_CLUSTER;
    const uint32_t expected[] = {1, none, 0, none, 1, 0, 0, none};
    uint32_t clusters[8];
    uint32_t count = 0;
    simgraph_cluster_options options = {.size = sizeof options, .type = "person"};
    assert_ok(simgraph_cluster(ctx, model, &options, clusters, &count));
    assert_int_equal(count, 2);
    assert_memory_equal(clusters, expected, sizeof expected);

    options.cluster_count = 6;
    assert_fails(simgraph_cluster(ctx, model, &options, clusters, &count), SIMGRAPH_ERROR_ARGUMENT,
                 "more than the 5 nodes");
    options.type = "people";
    assert_fails(simgraph_cluster(ctx, model, &options, clusters, &count), SIMGRAPH_ERROR_NOT_FOUND,
                 "unknown type");
    simgraph_model_free(model);
    simgraph_graph_free(graph);
    simgraph_builder_free(builder);
}

/* Equal cliques hold all the matches, and a share 1 / c of the volume each. */
static void separate_cliques_have_the_known_modularity(void **state)
{
    (void)state;
    enum { CLIQUES = 5, SIZE = 4, COUNT = CLIQUES * SIZE };
    simgraph_node sources[COUNT * SIZE];
    simgraph_node targets[COUNT * SIZE];
    for (uint32_t i = 0; i < COUNT * SIZE; i++) {
        sources[i] = i / SIZE;
        targets[i] = sources[i] / SIZE * SIZE + i % SIZE;
    }
    simgraph_edges edges = {sizeof edges, (uint64_t)COUNT * SIZE, sources, .targets = targets};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    simgraph_model *model = new_model(graph, "cn");
    uint32_t clusters[COUNT];
    uint32_t count;
    double modularity;
    assert_ok(simgraph_cluster_with_modularity(ctx, model, NULL, clusters, &count, &modularity));
    assert_int_equal(count, CLIQUES);
    assert_close(modularity, 1 - 1.0 / CLIQUES, 1e-12, 0);
    simgraph_cluster_options one = {.size = sizeof one, .cluster_count = 1};
    assert_ok(simgraph_cluster_with_modularity(ctx, model, &one, clusters, &count, &modularity));
    assert_close(modularity, 0, 0, 1e-12);
    simgraph_model_free(model);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separate_cliques_have_the_known_modularity),
        cmocka_unit_test(test_any_kind_of_measure_finds_planted_groups),
        cmocka_unit_test(test_fewer_clusters_join_the_closest_groups),
        cmocka_unit_test(test_nodes_without_matches),
        cmocka_unit_test(test_every_number_of_clusters),
        cmocka_unit_test(test_the_seed_alone_decides),
        cmocka_unit_test(test_one_type),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
