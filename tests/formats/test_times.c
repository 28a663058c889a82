/* Times in files: every format keeps them, or says that it cannot. Also a table's sides. */
#include "formats/helpers.h"

#include <stdlib.h>
#include <string.h>

static void check_round_trip(const simgraph_graph *graph, const char *format, bool may_refuse)
{
    bool refused = false;
    const char *fault = round_trip_fault(ctx, graph, format, &refused);
    if (fault) fail_msg("%s lost %s", format, fault);
    assert_true(may_refuse || !refused);
}

static void events_read_back(void **state)
{
    (void)state;
    for (unsigned seed = 0; seed < 8 * AWKWARD; seed++) {
        unsigned features = seed % AWKWARD | TIMED | (seed & AWKWARD ? DATED : 0);
        simgraph_graph *graph =
            labeled_graph(seed, seed & 64 ? 400 : 8, seed & 128 ? 12 : 90, features);
        check_round_trip(graph, "sgraph", false);
        check_round_trip(graph, "graphml", features & COSTED && !(features & DIRECTED));
        check_round_trip(graph, "tsv", features & COSTED);
        check_round_trip(graph, "csv", features & COSTED);
        simgraph_graph_free(graph);
    }
}

static simgraph_graph *from_snapshot(const simgraph_graph *graph, simgraph_read_options options)
{
    buffer file;
    simgraph_graph *copy = NULL;
    options.size = sizeof options;
    assert_ok(write_buffer(ctx, graph, "sgraph", &file));
    assert_ok(simgraph_graph_read_memory(ctx, file.bytes, file.length, &options, &copy));
    free(file.bytes);
    return copy;
}

static void a_rebuilt_snapshot_keeps_its_events(void **state)
{
    (void)state;
    for (unsigned seed = 0; seed < 64; seed++) {
        unsigned features = (seed & (DIRECTED | COSTED)) | TIMED | (seed & 4 ? DATED : 0);
        simgraph_graph *graph = labeled_graph(seed, 6, 30, features);
        simgraph_graph *copy = from_snapshot(graph, (simgraph_read_options){.unweighted = true});
        char *expected = strdup(describe(graph));
        assert_string_equal(describe(copy), expected);
        free(expected);
        simgraph_graph_free(graph);
        simgraph_graph_free(copy);
    }
}

static void a_snapshot_keeps_the_sides_of_a_table(void **state)
{
    (void)state;
    simgraph_graph *graph = read_text("*Vertices 3\n*Edges\n1 2\n3 2\n");
    graph->sides =
        (const uint8_t[]){SIMGRAPH_SIDE_SOURCES, SIMGRAPH_SIDE_TARGETS, SIMGRAPH_SIDE_SOURCES};
    simgraph_graph *copy =
        from_snapshot(graph, (simgraph_read_options){.source_type = "u", .target_type = "m"});
    assert_string_equal(describe(copy), "u:1 m:2 u:3 | 1-2 2-3");
    simgraph_graph_free(copy);
    graph->has_strays = true;
    for (int rebuilt = 0; rebuilt < 2; rebuilt++) {
        copy = from_snapshot(graph, (simgraph_read_options){.unweighted = rebuilt});
        assert_memory_equal(copy->sides, graph->sides, 3);
        assert_true(copy->has_strays);
        simgraph_graph_free(copy);
    }
    simgraph_graph_free(graph);
}

static void only_times_found_unasked_may_be_left_out(void **state)
{
    (void)state;
    for (int unasked = 0; unasked < 2; unasked++) {
        simgraph_graph *graph = labeled_graph(1, 5, 20, TIMED | WEIGHTED);
        graph->events.unasked = unasked;
        simgraph_graph *copy = from_snapshot(graph, (simgraph_read_options){0});
        buffer file;
        if (unasked)
            check_round_trip(copy, "mtx", false);
        else
            assert_fails(write_buffer(ctx, copy, "mtx", &file), SIMGRAPH_ERROR_UNSUPPORTED,
                         "times");
        simgraph_graph_free(graph);
        simgraph_graph_free(copy);
    }
}

static void an_edge_list_has_a_row_for_each_event(void **state)
{
    (void)state;
    simgraph_edges edges = {.size = sizeof edges,
                            .count = 4,
                            .sources = (simgraph_node[]){1, 0, 0, 2},
                            .targets = (simgraph_node[]){0, 1, 1, 1},
                            .weights = (double[]){2, 2, 1, 4},
                            .times = (double[]){0, 0, 90, SIMGRAPH_NO_TIME},
                            .mirrored = SIMGRAPH_MIRRORED_MAX,
                            .dates = true};
    simgraph_graph *graph = NULL;
    buffer file;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    assert_ok(write_buffer(ctx, graph, "csv", &file));
    assert_string_equal(file.bytes, "source,target,weight,time\n0,1,2,1970-01-01\n"
                                    "0,1,1,1970-01-01T00:01:30Z\n1,2,4,-inf\n");
    free(file.bytes);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_read_back),
        cmocka_unit_test(a_rebuilt_snapshot_keeps_its_events),
        cmocka_unit_test(a_snapshot_keeps_the_sides_of_a_table),
        cmocka_unit_test(only_times_found_unasked_may_be_left_out),
        cmocka_unit_test(an_edge_list_has_a_row_for_each_event),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
