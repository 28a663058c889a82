/* Edited graphs against rebuilt ones, and the rules that random edits do not reach. */
#include "graph/graph.h"
#include "replica.h"

#include <stdio.h>
#include <string.h>

static replica live;

static void assert_rebuilds(const replica *subject)
{
    simgraph_graph *rebuilt = replica_rebuild(subject);
    assert_same_graphs(subject->graph, rebuilt);
    simgraph_graph_free(rebuilt);
}

static void random_edits_agree_with_a_rebuild(void **state)
{
    (void)state;
    enum { KEPT = 5 }; /* older versions stay alive for a while, and must not change */
    for (int kind = 0; kind < 16; kind++) {
        simgraph_graph *kept[KEPT][2] = {{0}};
        replica_start(&live, kind_numbered(kind), (uint64_t)kind, 40, 150, MOST_NODES);
        for (uint32_t round = 0; round < 250 + KEPT; round++) {
            simgraph_graph **pair = kept[round < 250 ? round * round / 7 % KEPT : round - 250];
            if (pair[0]) assert_same_graphs(pair[0], pair[1]);
            simgraph_graph_free(pair[0]);
            simgraph_graph_free(pair[1]);
            if (round >= 250) continue;
            pair[1] = replica_rebuild(&live);
            pair[0] = replica_edit(&live, round % 17);
        }
        simgraph_graph_free(live.graph);
    }
}

static void any_version_can_be_edited(void **state)
{
    (void)state;
    static replica branch;
    for (int kind = 0; kind < 16; kind += 3) {
        replica_start(&live, kind_numbered(kind), 7, 100, 300, MOST_NODES);
        for (int round = 0; round < 40; round++) {
            branch = live;
            branch.random += 1U << 20;
            replica_edit(&branch, 6);
            simgraph_graph_free(replica_edit(&live, 6));
            simgraph_graph_free(replica_edit(&branch, 6));
            assert_rebuilds(&branch);
            assert_rebuilds(&live);
            simgraph_graph_free(branch.graph);
        }
        simgraph_graph_free(live.graph);
    }
}

static simgraph_graph *through_a_snapshot(const simgraph_graph *graph)
{
    static bytes file;
    simgraph_graph *copy = NULL;
    file.count = 0;
    assert_ok(simgraph_graph_write_to(ctx, graph, collect, &file, NULL));
    assert_ok(simgraph_graph_read_memory(ctx, file.data, file.count, NULL, &copy));
    return copy;
}

static void whole_graph_jobs_see_the_edits(void **state)
{
    (void)state;
    static bytes files[2];
    for (int kind = 0; kind < 16; kind++) {
        replica_start(&live, kind_numbered(kind), 3, 30, 100, 40);
        for (int round = 0; round < 5; round++)
            simgraph_graph_free(replica_edit(&live, 10));
        simgraph_graph *graphs[] = {live.graph, replica_rebuild(&live)};
        simgraph_graph *training[2];
        simgraph_graph *past[2] = {0};
        simgraph_degrees degrees[2] = {{.size = sizeof *degrees}, {.size = sizeof *degrees}};
        simgraph_csr csr[2] = {{.size = sizeof *csr}, {.size = sizeof *csr}};
        for (int i = 0; i < 2; i++) {
            simgraph_split *split;
            simgraph_write_options format = {sizeof format, "graphml"};
            files[i].count = 0;
            assert_ok(simgraph_graph_write_to(ctx, graphs[i], collect, &files[i], &format));
            assert_ok(simgraph_graph_degrees(ctx, graphs[i], 0, &degrees[i]));
            assert_ok(simgraph_graph_csr(ctx, graphs[i], &csr[i]));
            assert_ok(simgraph_split_new(ctx, graphs[i], NULL, &split));
            assert_ok(simgraph_split_training(ctx, split, 0, &training[i]));
            simgraph_split_free(split);
            if (live.kind.timed) assert_ok(simgraph_graph_before(ctx, graphs[i], 50000, &past[i]));
        }
        simgraph_graph *reopened = through_a_snapshot(graphs[0]);
        assert_same_graphs(reopened, graphs[1]);
        simgraph_graph_free(reopened);
        assert_memory_equal(files[0].data, files[1].data, files[1].count);
        assert_true(degrees[0].maximum == degrees[1].maximum && degrees[0].mean == degrees[1].mean);
        assert_memory_equal(csr[0].offsets, csr[1].offsets, (live.nodes + 1) * sizeof(uint64_t));
        assert_same_graphs(training[0], training[1]);
        if (past[0]) assert_same_graphs(past[0], past[1]);
        for (int i = 0; i < 2; i++) {
            simgraph_graph_free(graphs[i]);
            simgraph_graph_free(training[i]);
            simgraph_graph_free(past[i]);
        }
    }
}

static simgraph_graph *read_table(const char *text, simgraph_read_options options)
{
    simgraph_graph *graph = NULL;
    options.size = sizeof options;
    assert_ok(simgraph_graph_read_memory(ctx, text, strlen(text), &options, &graph));
    return graph;
}

static void apply(simgraph_graph **graph, simgraph_edit edit)
{
    simgraph_graph *old = *graph;
    edit.size = sizeof edit;
    assert_ok(simgraph_graph_edit(ctx, old, 1, &edit, graph));
    simgraph_graph_free(old);
}

static void apply_table(simgraph_graph **graph, simgraph_action action, const char *text)
{
    simgraph_graph *other = read_table(text, (simgraph_read_options){0});
    apply(graph, (simgraph_edit){.action = action, .graph = other});
    simgraph_graph_free(other);
}

static void assert_table(const simgraph_graph *graph, const char *expected)
{
    static bytes file;
    simgraph_write_options format = {sizeof format, "csv"};
    file.count = 0;
    assert_ok(simgraph_graph_write_to(ctx, graph, collect, &file, &format));
    file.data[file.count] = '\0';
    assert_string_equal(strstr(file.data, "source,"), expected);
}

static void weights_and_times_can_arrive_later(void **state)
{
    (void)state;
    simgraph_graph *graph = read_table("source,target\na,b\nb,c\n", (simgraph_read_options){0});
    apply_table(&graph, SIMGRAPH_ADD_EDGES, "source,target\nb,a\nc,d\n");
    assert_table(graph, "source,target\na,b\nb,c\nc,d\n");
    apply(&graph, (simgraph_edit){.count = 2,
                                  (simgraph_node[]){0, 0},
                                  (simgraph_node[]){1, 1},
                                  .times = (double[]){9, 5}});
    assert_int_equal(simgraph_graph_event_count(graph), 5);
    apply_table(&graph, SIMGRAPH_ADD_EDGES, "source,target,weight\nb,c,2\n");
    const double *weights;
    simgraph_graph_neighbors(graph, 1, NULL, &weights);
    assert_true(weights[0] == 1 && weights[1] == 3);
    apply_table(&graph, SIMGRAPH_REMOVE_EDGES, "source,target\nc,b\nc,d\nc,unknown\n");
    apply_table(&graph, SIMGRAPH_SET_EDGES, "source,target,weight\na,b,7\n");
    double time;
    double weight;
    assert_int_equal(simgraph_graph_event_count(graph), 1);
    simgraph_graph_events(graph, NULL, NULL, &time, &weight);
    assert_true(time == 9 && weight == 7);
    assert_int_equal(simgraph_graph_node_count(graph), 4);
    simgraph_graph_free(graph);
}

static void edges_keep_their_costs(void **state)
{
    (void)state;
    simgraph_graph *graph =
        read_table("source,target,toll\na,b,4\nb,c,6\n", (simgraph_read_options){.cost = "toll"});
    apply_table(&graph, SIMGRAPH_SET_EDGES, "source,target,weight\na,b,2\na,c,3\n");
    simgraph_csr csr = {.size = sizeof csr};
    assert_ok(simgraph_graph_csr(ctx, graph, &csr));
    assert_memory_equal(csr.costs, ((double[]){4, 1, 4, 6, 1, 6}), 6 * sizeof(double));
    simgraph_graph_free(graph);
}

static void an_empty_graph_takes_types_and_names(void **state)
{
    (void)state;
    simgraph_builder *builder;
    simgraph_graph *graph;
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_builder_free(builder);
    simgraph_labels people = {.size = sizeof people, "person", (const char *[]){"603"}};
    simgraph_labels movies = {sizeof movies, "movie", .integers = (int64_t[]){603}};
    simgraph_labels names = {sizeof names, .strings = (const char *[]){"The Matrix"}};
    apply(&graph, (simgraph_edit){0, SIMGRAPH_ADD_NODES, 1, .source_labels = &people});
    apply(&graph,
          (simgraph_edit){0, SIMGRAPH_ADD_NODES, 1, .source_labels = &movies, .names = &names});
    apply(&graph, (simgraph_edit){.count = 1, .source_labels = &people, &movies});
    assert_null(simgraph_graph_name(graph, 0));
    assert_string_equal(simgraph_graph_name(graph, 1), "The Matrix");
    assert_string_equal(simgraph_graph_type(graph, 1), "movie");
    assert_int_equal(simgraph_graph_edge_count(graph), 1);
    simgraph_node found;
    assert_ok(simgraph_graph_find_all(ctx, graph, 1, &movies, false, &found));
    assert_int_equal(found, 1);
    simgraph_graph_free(graph);
}

static void sides_follow_the_edges(void **state)
{
    (void)state;
    char table[2000] = "source,target\n";
    for (int i = 0; i < 120; i++)
        snprintf(table + strlen(table), 16, "u%d,i%d\n", i % 40, i % 31);
    simgraph_graph *graph = read_table(table, (simgraph_read_options){0});
    simgraph_labels lone = {sizeof lone, .strings = (const char *[]){"lone"}};
    apply(&graph, (simgraph_edit){0, SIMGRAPH_ADD_NODES, 1, .source_labels = &lone});
    apply_table(&graph, SIMGRAPH_ADD_EDGES, "source,target\ni0,newcomer\n");
    apply_table(&graph, SIMGRAPH_ADD_EDGES, "source,target\nlone,u0\n");
    assert_int_equal(simgraph_graph_side(graph, 71), SIMGRAPH_SIDE_TARGETS);
    assert_int_equal(simgraph_graph_side(graph, 72), SIMGRAPH_SIDE_SOURCES);
    assert_false(graph->has_strays);
    apply_table(&graph, SIMGRAPH_ADD_EDGES, "source,target\nu0,u1\n");
    simgraph_graph *reopened = through_a_snapshot(graph);
    assert_true(graph->has_strays && reopened->has_strays);
    simgraph_graph_free(reopened);
    simgraph_graph_free(graph);
}

static void memory_stays_level(void **state)
{
    (void)state;
    uint64_t peaks[2] = {0};
    replica_start(&live, kind_numbered(15), 1, 60, 200, 60);
    for (int round = 0; round < 20000; round++) {
        simgraph_graph_free(replica_edit(&live, round % 2000 < 1000 ? 4 : 0));
        peaks[round >= 5000] = SG_MAX(peaks[round >= 5000], ctx->heap->used);
    }
    assert_true(peaks[1] < peaks[0] + peaks[0] / 4);
    simgraph_graph_free(live.graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_edits_agree_with_a_rebuild),
                                       cmocka_unit_test(any_version_can_be_edited),
                                       cmocka_unit_test(whole_graph_jobs_see_the_edits),
                                       cmocka_unit_test(weights_and_times_can_arrive_later),
                                       cmocka_unit_test(edges_keep_their_costs),
                                       cmocka_unit_test(an_empty_graph_takes_types_and_names),
                                       cmocka_unit_test(sides_follow_the_edges),
                                       cmocka_unit_test(memory_stays_level)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
