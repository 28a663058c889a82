/* Measure strings: their canonical form, and what a nested measure inherits. */
#include "support/support.h"

static const char *with(const char *measure, const char *parameter, const char *value)
{
    static char text[128];
    assert_ok(simgraph_measure_set(ctx, measure, parameter, value, sizeof text, text));
    return text;
}

static void strings_have_one_form(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"ra:", "ra"},
        {"ra1: direction = both , tail=.20", "ra1:tail=0.2,direction=both"},
        {"split:high=zero,low=1e0", "split:low=1,high=zero"},
        {"vote:k=auto,by=ra1:tail=auto", "vote:by=(ra1:tail=auto),k=auto"},
        {"vote:by=(ra)", "vote:by=ra"},
        {"cn:via=(a, b)", "cn:via=(a, b)"},
        {"cn:via=auto", "cn:via=auto"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_string_equal(with(cases[i][0], NULL, NULL), cases[i][1]);
        assert_string_equal(with(cases[i][1], NULL, NULL), cases[i][1]);
    }
}

static void parameters_are_set_and_read(void **state)
{
    (void)state;
    assert_string_equal(with(with("rp3:beta=1", "beta", "0.25"), "direction", "in"),
                        "rp3:beta=0.25,direction=in");
    assert_string_equal(with("vote", "by", "cn:via=a,weights=product"),
                        "vote:by=(cn:weights=product,via=a)");
    char value[16];
    assert_ok(simgraph_measure_get(ctx, "vote:by=(cn:direction=in)", "direction", 16, value));
    assert_string_equal(value, "");
    assert_ok(simgraph_measure_get(ctx, "vote:by=(cn:direction=in)", "by", 16, value));
    assert_string_equal(value, "cn:direction=in");
    assert_fails(simgraph_measure_get(ctx, "vote:by=(cn:direction=in)", "by", 15, value),
                 SIMGRAPH_ERROR_LIMIT, "needs 16 bytes");
}

static double vote_score(const simgraph_graph *graph, const char *measure)
{
    double score = 0;
    simgraph_model *model = new_model(graph, measure);
    assert_string_equal(simgraph_model_description(model), with(measure, NULL, NULL));
    assert_ok(simgraph_score(ctx, model, 0, 3, &score));
    simgraph_model_free(model);
    return score;
}

/* Node 1 points to 0 and 2, and 3 points to 2: followed backwards, 2 votes for 3 on behalf of 0. */
static void a_type_named_like_a_parameter_hides_nothing(void **state)
{
    (void)state;
    simgraph_builder *builder = NULL;
    simgraph_graph *graph = NULL;
    const char *const labels[] = {"a", "b", "c", "d"};
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_ok(simgraph_builder_start_relation(
        ctx, builder, &(simgraph_relation){sizeof(simgraph_relation), .directed = true}));
    for (int i = 0; i < 4; i++)
        assert_ok(simgraph_builder_add_node(ctx, builder, i % 2 ? "directions" : "place", labels[i],
                                            NULL, NULL));
    assert_ok(simgraph_builder_add_edges(ctx, builder, 3, (simgraph_node[]){1, 1, 3},
                                         (simgraph_node[]){0, 2, 2}, NULL, NULL));
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    assert_close(vote_score(graph, "vote:by=(cn:via=directions),direction=in"), 1, 0, 0);
    simgraph_builder_free(builder);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings_have_one_form),
        cmocka_unit_test(parameters_are_set_and_read),
        cmocka_unit_test(a_type_named_like_a_parameter_hides_nothing),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
