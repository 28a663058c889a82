/* Graphs with times. The reference for a graph's past is a graph without times, made from just the
 * earlier edges. */
#include "base/bits.h"
#include "base/random.h"
#include "graph/graph.h"
#include "graph/time_text.h"
#include "support/support.h"

#include <math.h>
#include <time.h>

enum { MOST_EDGES = 40000, RELATIONS = 3, LAST_TIME = 40 };

/* Edge i belongs to relation i % relations. */
typedef struct history {
    uint32_t nodes;
    uint32_t count;
    uint32_t relations;
    simgraph_relation rules[RELATIONS];
    bool weighted[RELATIONS];
    bool costed[RELATIONS];
    bool timed[RELATIONS];
    simgraph_node sources[MOST_EDGES];
    simgraph_node targets[MOST_EDGES];
    double weights[MOST_EDGES];
    double costs[MOST_EDGES];
    double times[MOST_EDGES];
} history;

static history past;

static uint32_t draw(sg_random *random, uint32_t bound)
{
    return (uint32_t)sg_random_below(random, bound);
}

static void draw_history(uint64_t seed)
{
    sg_random random = {seed};
    past.count = seed % 50 ? 20 + draw(&random, 200) : MOST_EDGES;
    past.nodes = seed % 50 ? 2 + draw(&random, seed % 3 ? 8 : 400) : 150;
    past.relations = 1 + draw(&random, RELATIONS);
    for (uint32_t r = 0; r < past.relations; r++) {
        past.rules[r] = (simgraph_relation){sizeof past.rules[r], .directed = !draw(&random, 3),
                                            .mirrored = 1 + draw(&random, 2)};
        past.weighted[r] = draw(&random, 2);
        past.costed[r] = !draw(&random, 3);
        past.timed[r] = r == 0 || draw(&random, 2);
    }
    for (uint32_t i = 0; i < past.count; i++) {
        past.sources[i] = draw(&random, past.nodes);
        past.targets[i] = draw(&random, past.nodes);
        past.weights[i] = draw(&random, 8) / 2.0;
        past.costs[i] = draw(&random, 5);
        past.times[i] =
            past.timed[i % past.relations] ? draw(&random, LAST_TIME) - 5.0 : SIMGRAPH_NO_TIME;
    }
}

static simgraph_graph *build(double cut, bool with_times)
{
    simgraph_builder *builder;
    assert_ok(simgraph_builder_new(ctx, &builder));
    for (int64_t node = 0; node < past.nodes; node++) {
        simgraph_labels label = {.size = sizeof label, .integers = &node};
        assert_ok(simgraph_builder_add_nodes(ctx, builder, 1, &label, NULL, NULL));
    }
    for (uint32_t r = 0; r < past.relations; r++) {
        assert_ok(simgraph_builder_start_relation(ctx, builder, past.rules + r));
        for (uint32_t i = r; i < past.count; i += past.relations)
            assert_ok(simgraph_builder_add_timed_edges(
                ctx, builder, past.times[i] < cut, past.sources + i, past.targets + i,
                past.weighted[r] ? past.weights + i : NULL, past.costed[r] ? past.costs + i : NULL,
                with_times && past.timed[r] ? past.times + i : NULL, false));
    }
    simgraph_graph *graph;
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_builder_free(builder);
    return graph;
}

static void assert_same_edges(const simgraph_graph *graph, const simgraph_graph *expected)
{
    const sg_sparse *a = &graph->adjacency;
    const sg_sparse *b = &expected->adjacency;
    assert_memory_equal(a->offsets, b->offsets, (b->size + 1) * sizeof *b->offsets);
    for (uint64_t entry = 0; entry < sg_sparse_entries(b); entry++) {
        assert_int_equal(a->indices[entry], b->indices[entry]);
        assert_true(sg_sparse_value(a, entry) == sg_sparse_value(b, entry));
        if (expected->costs) assert_close(graph->costs[entry], expected->costs[entry], 0, 1e-12);
    }
}

static void the_past_is_the_graph_of_the_earlier_edges(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        draw_history(seed);
        simgraph_graph *whole = build(HUGE_VAL, true);
        simgraph_graph *plain = build(HUGE_VAL, false);
        assert_same_edges(whole, plain);
        assert_false(simgraph_graph_time_range(plain, NULL, NULL));
        simgraph_graph_free(plain);
        for (int cut = -5; cut < LAST_TIME; cut += 11) {
            simgraph_graph *earlier;
            assert_ok(simgraph_graph_before(ctx, whole, cut, &earlier));
            simgraph_graph *expected = build(cut, true);
            plain = build(cut, false);
            assert_same_edges(earlier, plain);
            assert_int_equal(simgraph_graph_event_count(earlier),
                             simgraph_graph_event_count(expected));
            assert_true(earlier->events.earliest == expected->events.earliest);
            assert_true(earlier->events.latest == expected->events.latest);
            simgraph_graph_free(earlier);
            simgraph_graph_free(expected);
            simgraph_graph_free(plain);
        }
        simgraph_graph_free(whole);
    }
}

static void a_selection_keeps_its_edges_events(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed < 50; seed++) {
        draw_history(seed);
        simgraph_graph *whole = build(HUGE_VAL, true);
        const sg_sparse *matrix = &whole->adjacency;
        uint64_t keep[8] = {0};
        for (uint32_t row = 0; row < matrix->size; row++)
            for (uint64_t entry = matrix->offsets[row]; entry < matrix->offsets[row + 1]; entry++)
                if ((row + matrix->indices[entry]) % 3) sg_bit_set(keep, entry);
        simgraph_graph *selection;
        assert_ok(sg_graph_select(ctx, whole, keep, &selection));
        for (uint32_t i = 0; i < past.count; i++)
            if ((past.sources[i] + past.targets[i]) % 3 == 0) past.targets[i] = past.sources[i];
        simgraph_graph *expected = build(HUGE_VAL, true);
        assert_same_edges(selection, expected);
        static double lists[2][2][500];
        uint64_t count = simgraph_graph_event_count(expected);
        assert_int_equal(simgraph_graph_event_count(selection), count);
        simgraph_graph_events(selection, NULL, NULL, lists[0][0], lists[0][1]);
        simgraph_graph_events(expected, NULL, NULL, lists[1][0], lists[1][1]);
        assert_memory_equal(lists[0], lists[1], sizeof lists[0]);
        simgraph_graph_free(whole);
        simgraph_graph_free(selection);
        simgraph_graph_free(expected);
    }
}

/* 0-1 three times, a loop, 1-2 with and without a time, and an edge of weight 0. */
static simgraph_graph *small_graph(const double *weights, bool directed)
{
    simgraph_edges edges = {.size = sizeof edges,
                            .count = 7,
                            .sources = (simgraph_node[]){0, 1, 0, 2, 2, 2, 0},
                            .targets = (simgraph_node[]){1, 0, 1, 2, 1, 1, 2},
                            .times = (double[]){30, 20, 10, 99, SIMGRAPH_NO_TIME, 20, 0},
                            .weights = weights,
                            .directed = directed,
                            .mirrored = SIMGRAPH_MIRRORED_MAX};
    simgraph_graph *graph;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    return graph;
}

static const double small_weights[] = {8, 3, 1, 5, 1, 2, 0};

static void events_are_listed_with_what_they_add(void **state)
{
    (void)state;
    simgraph_graph *graph = small_graph(small_weights, false);
    simgraph_node ends[2][5];
    double values[2][5];
    assert_int_equal(simgraph_graph_event_count(graph), 5);
    simgraph_graph_events(graph, ends[0], ends[1], values[0], values[1]);
    assert_memory_equal(ends, ((simgraph_node[]){0, 0, 0, 1, 1, 1, 1, 1, 2, 2}), sizeof ends);
    assert_memory_equal(values, ((double[]){10, 20, 30, SIMGRAPH_NO_TIME, 20, 1, 2, 6, 1, 2}),
                        sizeof values);
    assert_true(simgraph_graph_time_range(graph, values[0], values[1]));
    assert_true(values[0][0] == 10 && values[1][0] == 30);

    simgraph_graph *earlier;
    assert_ok(simgraph_graph_before(ctx, graph, 20, &earlier));
    assert_false(simgraph_graph_is_weighted(earlier));
    assert_true(earlier->events.latest == 10);
    simgraph_graph_free(earlier);
    simgraph_graph_free(graph);
}

static void each_event_decays(void **state)
{
    (void)state;
    static const double expected[2][4] = {{1.75, 0.125, 1.75, 1.5}, {7.25, 7.25, 2, 2}};
    for (int weighted = 0; weighted < 2; weighted++) {
        simgraph_graph *graph = small_graph(weighted ? small_weights : NULL, false);
        simgraph_graph *decayed;
        assert_ok(sg_graph_decay(ctx, graph, 10, &decayed));
        simgraph_graph_free(graph);
        assert_memory_equal(decayed->adjacency.values, expected[weighted], sizeof expected[0]);
        simgraph_graph_free(decayed);
    }
}

static void reciprocity_is_the_share_of_arcs_returned(void **state)
{
    (void)state;
    for (int directed = 0; directed < 2; directed++) {
        simgraph_graph *graph = small_graph(NULL, directed);
        assert_true(simgraph_graph_reciprocity(graph) == (directed ? 0.5 : 1));
        simgraph_graph_free(graph);
    }
}

static void times_are_read_and_written(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double time;
        const char *written;
    } cases[] = {{"1970-01-01", 0, "1970-01-01"},
                 {"2000-02", 949363200, "2000-02-01"},
                 {"2000-02-29T24:00", 951868800, "2000-03-01"},
                 {"2024-03-01 12:30:05.25+01:00", 1709292605.25, "2024-03-01T11:30:05.250Z"},
                 {"2024-03-01 12:30:05 -0130", 1709301605, "2024-03-01T14:00:05Z"},
                 {" 1969-12-31 23:59:59,5 UTC ", -0.5, "1969-12-31T23:59:59.500Z"},
                 {"0000-01-01T00:00Z", -62167219200, "0000-01-01"},
                 {"1e-20", 1e-20, "1e-20"},
                 {"1e15", 1e15, "1e+15"}};
    double time;
    char text[SIMGRAPH_TIME_SIZE];
    for (size_t i = 0; i < SG_LENGTH(cases); i++) {
        assert_ok(simgraph_time_parse(ctx, cases[i].text, &time));
        assert_true(time == cases[i].time);
        assert_ok(simgraph_time_format(ctx, time, true, text));
        assert_string_equal(text, cases[i].written);
    }
    static const char *const others[] = {"",
                                         "nan",
                                         "-inf",
                                         "1900-02-29",
                                         "2024-13-01",
                                         "2024-04-31",
                                         "01/02/2024",
                                         "2024-03-01T",
                                         "2024-03-01T24:01",
                                         "2024-03-01T12:00:00.",
                                         "2024-03-01 12:00 CET",
                                         "2024-03-01x"};
    for (size_t i = 0; i < SG_LENGTH(others); i++)
        assert_fails(simgraph_time_parse(ctx, others[i], &time), SIMGRAPH_ERROR_INPUT,
                     "not a time");
    for (time_t seconds = -30000000000; seconds < 250000000000; seconds += 9999991) {
        struct tm parts;
        assert_true(strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts)));
        assert_int_equal(sg_parse_time(ctx, sg_span_of(text), &time), SG_TIME_DATE);
        assert_true(time == (double)seconds);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_past_is_the_graph_of_the_earlier_edges),
        cmocka_unit_test(a_selection_keeps_its_edges_events),
        cmocka_unit_test(events_are_listed_with_what_they_add),
        cmocka_unit_test(each_event_decays),
        cmocka_unit_test(reciprocity_is_the_share_of_arcs_returned),
        cmocka_unit_test(times_are_read_and_written),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
