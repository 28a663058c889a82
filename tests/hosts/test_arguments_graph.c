/* The calls on times, given arguments that they must refuse or bear. */
#include "arguments.h"

#include <math.h>

static void times_are_checked(void **state)
{
    (void)state;
    const simgraph_node ends[] = {0, 1};
    const double times[] = {1, NAN, HUGE_VAL};
    simgraph_labels first = {.size = sizeof first, .integers = (int64_t[]){0}};
    simgraph_labels second = {.size = sizeof second, .integers = (int64_t[]){1}};
    simgraph_builder *builder;
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_needs(simgraph_builder_add_labeled_timed_edges(N(ctx), N(builder), 1, N(&first),
                                                          N(&second), NULL, NULL, times, false));
    assert_bad_input(simgraph_builder_add_labeled_timed_edges(ctx, builder, 1, &first, &second,
                                                              NULL, NULL, times + 1, false),
                     "the time nan");
    assert_ok(simgraph_builder_add_labeled_timed_edges(ctx, builder, 1, &first, &second, NULL, NULL,
                                                       times, false));
    assert_needs(simgraph_builder_add_timed_edges(N(ctx), N(builder), 1, N(ends), N(ends + 1), NULL,
                                                  NULL, times, false));
    assert_bad_input(simgraph_builder_add_timed_edges(ctx, builder, 1, ends, ends + 1, NULL, NULL,
                                                      times + 2, false),
                     "the time inf");
    simgraph_graph *graph;
    simgraph_graph *earlier;
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_builder_free(builder);

    assert_needs(simgraph_graph_before(N(ctx), N(graph), 1, N(&earlier)));
    assert_refused(simgraph_graph_before(ctx, graph, NAN, &earlier));
    assert_ok(simgraph_graph_before(ctx, graph, 1, &earlier));
    simgraph_graph_free(graph);
    assert_refused(simgraph_graph_before(ctx, earlier, 1, &graph));
    simgraph_graph_free(earlier);

    double time;
    char text[SIMGRAPH_TIME_SIZE];
    assert_needs(simgraph_time_parse(N(ctx), N("1"), N(&time)));
    assert_needs(simgraph_time_format(N(ctx), 1, true, N(text)));
}

static void no_graph_has_no_times(void **state)
{
    (void)state;
    assert_false(simgraph_graph_time_range(NULL, NULL, NULL));
    assert_false(simgraph_graph_has_dates(NULL));
    assert_int_equal(simgraph_graph_event_count(NULL), 0);
    simgraph_graph_events(NULL, NULL, NULL, NULL, NULL);
    assert_true(simgraph_graph_reciprocity(NULL) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(times_are_checked),
                                       cmocka_unit_test(no_graph_has_no_times)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
