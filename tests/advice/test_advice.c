/* The measure that each job gets, on plain, two-sided, directed and typed graphs. */
#include "support/support.h"

#include <simgraph/advice.h>
#include <simgraph/builder.h>
#include <string.h>

static void check(const simgraph_graph *graph, simgraph_job job, const char *from, const char *to,
                  const char *expected)
{
    char measure[SIMGRAPH_ADVICE_SIZE];
    assert_ok(simgraph_advise(ctx, graph, job, from, to, sizeof measure, measure));
    assert_string_equal(measure, expected);
    simgraph_model_free(new_model(graph, measure));
}

/* One edge for each pair of type names, in a list that ends with NULL. */
static simgraph_graph *graph_of_relations(const char *const *types, bool directed)
{
    simgraph_builder *builder = NULL;
    simgraph_relation relation = {.size = sizeof relation, .directed = directed};
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_ok(simgraph_builder_start_relation(ctx, builder, &relation));
    for (; *types; types += 2) {
        simgraph_node source = 0;
        simgraph_node target = 0;
        assert_ok(simgraph_builder_add_node(ctx, builder, types[0], "1", NULL, &source));
        assert_ok(simgraph_builder_add_node(ctx, builder, types[1], "2", NULL, &target));
        assert_ok(simgraph_builder_add_edge(ctx, builder, source, target));
    }
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_builder_free(builder);
    return graph;
}

static void test_plain_graphs(void **state)
{
    (void)state;
    sample_graph plain = random_graph((graph_shape){.nodes = 30, .edges = 90, .weighted = true});
    check(plain.graph, SIMGRAPH_JOB_SIMILAR, NULL, NULL, "cosine");
    check(plain.graph, SIMGRAPH_JOB_PREDICT_BY_RULE, NULL, NULL, "ra");
    check(plain.graph, SIMGRAPH_JOB_CLUSTER, NULL, NULL, "cosine");
    check(plain.graph, SIMGRAPH_JOB_PROJECT, NULL, NULL, "cn");
    free_sample(&plain);

    sample_graph arcs = random_graph((graph_shape){.nodes = 30, .edges = 90, .directed = true});
    check(arcs.graph, SIMGRAPH_JOB_SIMILAR, NULL, NULL, "cosine:direction=both");
    check(arcs.graph, SIMGRAPH_JOB_PREDICT_BY_RULE, NULL, NULL, "vote");
    free_sample(&arcs);
    arcs = random_graph((graph_shape){.nodes = 30, .edges = 30, .directed = true});
    check(arcs.graph, SIMGRAPH_JOB_PREDICT_BY_RULE, NULL, NULL, "local-path");
    free_sample(&arcs);
}

/* Joins each of `side` even nodes to each of as many odd ones, and perhaps node 0 to node 2. */
static void check_two_sides(uint32_t side, bool odd_cycle, bool directed, const char *expected)
{
    simgraph_node sources[101] = {0};
    simgraph_node targets[101] = {2};
    simgraph_edges edges = {.size = sizeof edges,
                            .count = odd_cycle,
                            .sources = sources,
                            .targets = targets,
                            .directed = directed};
    for (uint32_t i = 0; i < side * side; i++, edges.count++) {
        sources[edges.count] = 2 * (i / side);
        targets[edges.count] = 2 * (i % side) + 1;
    }
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    check(graph, SIMGRAPH_JOB_PREDICT_BY_RULE, NULL, NULL, expected);
    simgraph_graph_free(graph);
}

static void test_two_sides_without_types(void **state)
{
    (void)state;
    check_two_sides(10, false, false, "rp3");
    check_two_sides(10, false, true, "rp3:direction=both");
    check_two_sides(10, true, false, "ra");
    check_two_sides(2, false, false, "ra"); /* a square is too little evidence */
}

static void test_types(void **state)
{
    (void)state;
    const char *const chain[] = {"person", "movie", "movie", "genre", "genre", "shelf",
                                 "shelf",  "shop",  "city",  "city",  NULL};
    simgraph_graph *graph = graph_of_relations(chain, false);
    check(graph, SIMGRAPH_JOB_PREDICT_BY_RULE, "person", "movie", "rp3");
    check(graph, SIMGRAPH_JOB_SIMILAR, "movie", "person", "rp3");
    check(graph, SIMGRAPH_JOB_PREDICT_BY_RULE, "person", NULL, "rp3");
    check(graph, SIMGRAPH_JOB_PREDICT_BY_RULE, "person", "genre", "pearson:via=movie");
    check(graph, SIMGRAPH_JOB_PREDICT_BY_RULE, "person", "shelf", "rp3");
    check(graph, SIMGRAPH_JOB_PREDICT_BY_RULE, "person", "shop", "pagerank");
    check(graph, SIMGRAPH_JOB_PREDICT_BY_RULE, "person", "person", "ra");
    check(graph, SIMGRAPH_JOB_PREDICT_BY_RULE, "city", NULL, "ra");
    check(graph, SIMGRAPH_JOB_SIMILAR, "person", "person", "cosine");
    check(graph, SIMGRAPH_JOB_PROJECT, "person", "genre", "cn");

    char measure[SIMGRAPH_ADVICE_SIZE];
    assert_fails(simgraph_advise(ctx, graph, SIMGRAPH_JOB_PREDICT_BY_RULE, "person", "city",
                                 sizeof measure, measure),
                 SIMGRAPH_ERROR_UNSUPPORTED, "no chain of relations joins");
    assert_fails(simgraph_advise(ctx, graph, SIMGRAPH_JOB_PREDICT_BY_RULE, "person", "film",
                                 sizeof measure, measure),
                 SIMGRAPH_ERROR_NOT_FOUND, "types are person, movie");
    assert_fails(simgraph_advise(ctx, graph, SIMGRAPH_JOB_SIMILAR, NULL, NULL, 6, measure),
                 SIMGRAPH_ERROR_LIMIT, "room for 6");
    assert_fails(simgraph_advise(ctx, graph, (simgraph_job)9, NULL, NULL, sizeof measure, measure),
                 SIMGRAPH_ERROR_ARGUMENT, "simgraph_job");
    simgraph_graph_free(graph);
}

static void test_only_auto_is_aimed(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"auto", "auto:goal=pairs,k=50,from=a"},
                                    {"auto:from=b,k=7", "auto:goal=pairs,k=7,from=b"},
                                    {"auto:goal=lists", "auto:goal=lists,from=a"},
                                    {"vote", "vote"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char aimed[64];
        assert_ok(simgraph_measure_aim(ctx, cases[i][0], "a", NULL, 50, sizeof aimed, aimed));
        assert_string_equal(aimed, cases[i][1]);
    }
}

static void test_links_are_predicted_by_auto(void **state)
{
    (void)state;
    const char *const chain[] = {"person", "film, short", "film, short", "genre", NULL};
    simgraph_graph *graph = graph_of_relations(chain, false);
    check(graph, SIMGRAPH_JOB_PREDICT, NULL, NULL, "auto");
    check(graph, SIMGRAPH_JOB_PREDICT, "person", NULL, "auto:from=person");
    check(graph, SIMGRAPH_JOB_PREDICT, "person", "film, short",
          "auto:from=person,to=(film, short)");
    check(graph, SIMGRAPH_JOB_PREDICT, "person", "genre", "pearson:via=(film, short)");
    simgraph_graph_free(graph);
}

static void check_between(const char *type, bool directed, const char *expected)
{
    simgraph_graph *graph =
        graph_of_relations((const char *[]){"a", type, type, "b", NULL}, directed);
    check(graph, SIMGRAPH_JOB_PREDICT_BY_RULE, "a", "b", expected);
    simgraph_graph_free(graph);
}

static void test_any_type_name_gives_a_valid_measure(void **state)
{
    (void)state;
    check_between("movie", true, "pearson:direction=both,via=movie");
    check_between("film, short", false, "pearson:via=(film, short)");
    check_between("film :)", false, "pearson");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_plain_graphs),
        cmocka_unit_test(test_two_sides_without_types),
        cmocka_unit_test(test_types),
        cmocka_unit_test(test_links_are_predicted_by_auto),
        cmocka_unit_test(test_only_auto_is_aimed),
        cmocka_unit_test(test_any_type_name_gives_a_valid_measure),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
