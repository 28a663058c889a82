/* Each measure, saved and read: the same bits as before, and no heavy work left. */
#include "saved/cases.h"
#include "saved/models.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const graph_shape shapes[] = {
    {.seed = 1, .nodes = 150, .edges = 700, .hubs = 2},
    {.seed = 2, .nodes = 60, .edges = 300, .parts = 2, .directed = true, .weighted = true},
    {.seed = 3, .nodes = 300, .edges = 330, .weighted = true},
    {.nodes = 1},
    {.nodes = 0}};

static const simgraph_model_read_options later = {.size = sizeof later, .later_graph = true};

static bool note_stage(void *user, const char *stage, double fraction)
{
    (void)fraction;
    static const char *const light[] = {"reading", "working", "measuring the series"};
    for (size_t i = 0; i < SG_LENGTH(light); i++)
        if (strncmp(stage, light[i], strlen(light[i])) == 0) return true;
    *(const char **)user = stage;
    return true;
}

/* The model is queried first, so that it has a past which the loaded one lacks. */
static void check_round_trip(const simgraph_graph *graph, const char *measure)
{
    simgraph_model *model = NULL;
    if (simgraph_model_new(ctx, graph, measure, &model)) return; /* it does not suit the graph */
    size_t count = 0;
    double *before = all_answers(model, &count);
    model_bytes file = save_model(model);

    simgraph_model *loaded = NULL;
    const char *stage = NULL;
    simgraph_context *reader = simgraph_context_new();
    simgraph_context_set_progress(reader, note_stage, &stage);
    if (simgraph_model_read_memory(reader, graph, file.bytes, file.size, NULL, &loaded))
        fail_msg("%s", simgraph_context_error(reader));
    simgraph_context_free(reader);
    if (stage) fail_msg("%s went through %s again", measure, stage);
    assert_string_equal(simgraph_model_description(loaded), simgraph_model_description(model));
    const char *report = simgraph_model_report(model);
    if (report) assert_string_equal(simgraph_model_report(loaded), report);

    double *after = all_answers(loaded, &count);
    uint32_t nodes = simgraph_graph_node_count(graph);
    for (size_t node = 0; node < nodes; node++) {
        size_t end = (node + 1) * (count / nodes);
        double largest = 0;
        for (size_t i = end - nodes; i < end; i++)
            if (isfinite(before[i])) largest = fmax(largest, fabs(before[i]));
        /* Peers that tie to within the solver's tolerance may have changed places. */
        for (size_t i = end - nodes; i < end && !strstr(measure, "by=(katz"); i++)
            assert_close(after[i], before[i], 0, 1e-6 * largest);
    }
    assert_same_answers(model, loaded);
    model_bytes again = save_model(loaded);
    assert_int_equal(again.size, file.size);
    assert_memory_equal(again.bytes, file.bytes, file.size);

    free(again.bytes);
    free(after);
    free(before);
    free(file.bytes);
    simgraph_model_free(loaded);
    simgraph_model_free(model);
}

static void heavy_work_is_saved(void **state)
{
    (void)state;
    for (size_t i = 0; i < SG_LENGTH(shapes); i++) {
        sample_graph sample = random_graph(shapes[i]);
        for (size_t j = 0; j < SG_LENGTH(heavy_measures); j++)
            check_round_trip(sample.graph, heavy_measures[j]);
        free_sample(&sample);
    }
}

static void every_measure_can_be_saved(void **state)
{
    (void)state;
    simgraph_graph *graph = ratings_graph(40, 25, 200);
    sample_graph sample = random_graph((graph_shape){.seed = 4, .nodes = 30, .edges = 90});
    for (uint32_t i = 0; simgraph_measure_at(i); i++) {
        check_round_trip(sample.graph, simgraph_measure_at(i)->name);
        check_round_trip(graph, simgraph_measure_at(i)->name);
    }
    check_round_trip(sample.graph, "vote:by=(vote:by=auto)");
    check_round_trip(graph, "vote:by=(cn:via=item)"); /* which finds no peers for an item */
    check_round_trip(graph, "cosine:weighting=bm25");
    free_sample(&sample);
    simgraph_graph_free(graph);
}

static void a_network_is_kept_for_a_later_graph(void **state)
{
    (void)state;
    graph_shape shape = {.seed = 5, .nodes = 80, .edges = 400, .weighted = true};
    sample_graph early = random_graph(shape);
    shape.nodes = 100;
    sample_graph late = random_graph(shape);
    shape.weighted = false;
    sample_graph plain = random_graph(shape);
    simgraph_model *model = new_model(early.graph, "learned:effort=0.1");
    simgraph_model *moved = NULL;
    model_bytes file = save_model(model);
    assert_fails(
        simgraph_model_read_memory(ctx, plain.graph, file.bytes, file.size, &later, &moved),
        SIMGRAPH_ERROR_ARGUMENT, "learned from weights");
    assert_ok(simgraph_model_read_memory(ctx, late.graph, file.bytes, file.size, &later, &moved));
    simgraph_model_free(model);

    model_bytes next = save_model(moved);
    sg_array_entry entry;
    const float *weights = find_array(file, "network/hidden", &entry);
    assert_true(entry.count > 0);
    assert_memory_equal(find_array(next, "network/hidden", NULL), weights,
                        entry.count * sizeof *weights);
    assert_ok(load_model(late.graph, next, &model));
    assert_same_answers(moved, model);
    free(next.bytes);
    free(file.bytes);
    simgraph_model_free(model);
    simgraph_model_free(moved);
    free_sample(&plain);
    free_sample(&late);
    free_sample(&early);
}

/* The updated model must outlive the one that was read, and open with a snapshot of its graph. */
static void a_model_is_saved_again_after_edits(void **state)
{
    (void)state;
    sample_graph sample = random_graph((graph_shape){.seed = 6, .nodes = 50, .edges = 200});
    simgraph_edit edit = {sizeof edit, SIMGRAPH_ADD_EDGES, 2, (simgraph_node[]){1, 50},
                          .targets = (simgraph_node[]){49, 3}};
    simgraph_graph *edited = NULL;
    simgraph_graph *copy = NULL;
    model_bytes snapshot = {0};
    assert_ok(simgraph_graph_edit(ctx, sample.graph, 1, &edit, &edited));
    assert_ok(simgraph_graph_write_to(ctx, edited, append_bytes, &snapshot, NULL));
    assert_ok(simgraph_graph_read_memory(ctx, snapshot.bytes, snapshot.size, NULL, &copy));
    for (size_t i = 0; i < SG_LENGTH(heavy_measures); i++) {
        simgraph_model *model = new_model(sample.graph, heavy_measures[i]);
        simgraph_model *updated = NULL;
        model_bytes file = save_model(model);
        simgraph_model_free(model);
        assert_ok(load_model(sample.graph, file, &model));
        assert_ok(simgraph_model_update(ctx, model, edited, &updated));
        simgraph_model_free(model);
        free(file.bytes);
        file = save_model(updated);
        assert_ok(load_model(copy, file, &model));
        assert_same_answers(updated, model);
        free(file.bytes);
        simgraph_model_free(updated);
        simgraph_model_free(model);
    }
    free(snapshot.bytes);
    simgraph_graph_free(copy);
    simgraph_graph_free(edited);
    free_sample(&sample);
}

static void a_network_on_times_is_saved(void **state)
{
    (void)state;
    model_bytes text = {0};
    for (uint32_t i = 0; i < 3000; i++) {
        char line[40];
        uint64_t bits = XXH3_64bits(&i, sizeof i);
        int length = snprintf(line, sizeof line, "%sn%u n%u %u\n", i ? "" : "from to time\n",
                              (uint32_t)(bits % 120), (uint32_t)(bits >> 32) % 120, i);
        assert_true(append_bytes(&text, line, (size_t)length));
    }
    simgraph_graph *graphs[2];
    for (int i = 0; i < 2; i++) {
        simgraph_read_options options = {.size = sizeof options, .no_time = i};
        assert_ok(simgraph_graph_read_memory(ctx, text.bytes, text.size, &options, &graphs[i]));
    }
    check_round_trip(graphs[0], "learned:effort=0.05");
    check_round_trip(graphs[0], "vote:half-life=500");
    simgraph_model *model = new_model(graphs[0], "learned:effort=0.05");
    model_bytes file = save_model(model);
    simgraph_model_free(model);
    assert_fails(simgraph_model_read_memory(ctx, graphs[1], file.bytes, file.size, &later, &model),
                 SIMGRAPH_ERROR_ARGUMENT, "learned from times");
    free(file.bytes);
    free(text.bytes);
    simgraph_graph_free(graphs[0]);
    simgraph_graph_free(graphs[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heavy_work_is_saved), cmocka_unit_test(a_model_is_saved_again_after_edits),
        cmocka_unit_test(a_network_on_times_is_saved), cmocka_unit_test(every_measure_can_be_saved),
        cmocka_unit_test(a_network_is_kept_for_a_later_graph)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
