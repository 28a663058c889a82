/* The file around a model: accidents, wrong graphs, later graphs, paths and mapping. */
#include "saved/models.h"

#include <stdlib.h>
#include <unistd.h>

static const simgraph_model_read_options later = {.size = sizeof later, .later_graph = true};

static simgraph_graph *graph_of(const char *text, simgraph_direction direction)
{
    simgraph_read_options options = {.size = sizeof options, .direction = direction};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_read_memory(ctx, text, strlen(text), &options, &graph));
    return graph;
}

static void any_accident_is_refused(void **state)
{
    (void)state;
    sample_graph sample = random_graph((graph_shape){.nodes = 8, .edges = 16});
    simgraph_model *model = new_model(sample.graph, "vote:k=2");
    simgraph_model *loaded = NULL;
    model_bytes file = save_model(model);
    for (size_t i = 0; i < file.size; i++) {
        file.bytes[i] ^= 4;
        assert_int_not_equal(load_model(sample.graph, file, &loaded), SIMGRAPH_OK);
        file.bytes[i] ^= 4;
        assert_fails(load_model(sample.graph, (model_bytes){file.bytes, i}, &loaded),
                     SIMGRAPH_ERROR_INPUT, i < 8 ? "not a saved model" : "cut short");
    }
    model_bytes longer = {calloc(file.size + 1, 1), file.size + 1};
    memcpy(longer.bytes, file.bytes, file.size);
    assert_fails(load_model(sample.graph, longer, &loaded), SIMGRAPH_ERROR_INPUT, "other bytes");
    ((sg_saved_header *)file.bytes)->version++;
    assert_fails(load_model(sample.graph, file, &loaded), SIMGRAPH_ERROR_UNSUPPORTED, "newer");
    assert_null(loaded);
    free(longer.bytes);
    free(file.bytes);
    simgraph_model_free(model);
    free_sample(&sample);
}

static void a_wrong_graph_is_refused_with_the_difference(void **state)
{
    (void)state;
    static const char *const others[][2] = {
        {"a b\nb c\nc d\nd a\n", "4 nodes and 3 edges, not 4 and 4"},
        {"a b\nb c\nc e\n", "other labels"},
        {"d c\nc b\nb a\n", "another order"},
        {"a b\nb c\nb d\n", "other edges"},
        {"from to weight\na b 1\nb c 2\nc d 1\n", "weights"}};
    simgraph_graph *own = graph_of("a b\nb c\nc d\n", SIMGRAPH_DIRECTION_UNDIRECTED);
    simgraph_model *model = new_model(own, "katz:decay=0.3");
    simgraph_model *loaded = NULL;
    model_bytes file = save_model(model);
    for (size_t i = 0; i < SG_LENGTH(others); i++) {
        simgraph_graph *other = graph_of(others[i][0], SIMGRAPH_DIRECTION_UNDIRECTED);
        assert_fails(load_model(other, file, &loaded), SIMGRAPH_ERROR_ARGUMENT, others[i][1]);
        assert_non_null(strstr(error_with_options(ctx), "--later-graph"));
        assert_ok(simgraph_model_read_memory(ctx, other, file.bytes, file.size, &later, &loaded));
        simgraph_model *fresh = new_model(other, "katz:decay=0.3");
        assert_ok(simgraph_model_prepare(ctx, fresh));
        assert_same_answers(loaded, fresh);
        simgraph_model_free(fresh);
        simgraph_model_free(loaded);
        simgraph_graph_free(other);
    }
    simgraph_graph *directed = graph_of("a b\nb c\nc d\n", SIMGRAPH_DIRECTION_DIRECTED);
    assert_fails(simgraph_model_read_memory(ctx, directed, file.bytes, file.size, &later, &loaded),
                 SIMGRAPH_ERROR_ARGUMENT, "this one is directed");
    free(file.bytes);
    simgraph_model_free(model);
    simgraph_graph_free(directed);
    simgraph_graph_free(own);
}

static void array_settings_are_saved_and_need_their_nodes(void **state)
{
    (void)state;
    simgraph_graph *own = graph_of("a b\nb c\nc d\n", SIMGRAPH_DIRECTION_UNDIRECTED);
    simgraph_graph *grown = graph_of("a b\nb c\nc d\na c\n", SIMGRAPH_DIRECTION_UNDIRECTED);
    simgraph_graph *renamed = graph_of("a b\nb c\nc e\n", SIMGRAPH_DIRECTION_UNDIRECTED);
    double communities[] = {0, 0, 0, 1};
    simgraph_model *model = NULL;
    assert_ok(simgraph_model_new_with_settings(
        ctx, own, "cn", 1, &(simgraph_setting){"communities", communities, 4}, &model));
    communities[1] = 7;
    model_bytes file = save_model(model);
    simgraph_model_free(model);
    assert_ok(simgraph_model_read_memory(ctx, grown, file.bytes, file.size, &later, &model));
    double score = 0;
    assert_ok(simgraph_score(ctx, model, 0, 2, &score));
    assert_true(score == 2);
    simgraph_model_free(model);
    assert_fails(simgraph_model_read_memory(ctx, renamed, file.bytes, file.size, &later, &model),
                 SIMGRAPH_ERROR_ARGUMENT, "communities are for other nodes");
    free(file.bytes);
    simgraph_graph_free(renamed);
    simgraph_graph_free(grown);
    simgraph_graph_free(own);
}

static void a_mapped_model_survives_the_replacing_of_its_file(void **state)
{
    (void)state;
    char path[] = "saved-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    sample_graph sample = random_graph((graph_shape){.nodes = 40, .edges = 120});
    simgraph_model *model = new_model(sample.graph, "commute");
    simgraph_model *other = new_model(sample.graph, "jaccard");
    simgraph_model *loaded[2] = {0};
    assert_ok(simgraph_model_write(ctx, model, path));
    for (int map = 0; map < 2; map++) {
        simgraph_model_read_options options = {.size = sizeof options, .map = map};
        assert_ok(simgraph_model_read(ctx, sample.graph, path, &options, &loaded[map]));
    }
    assert_ok(simgraph_model_write(ctx, other, path));
    assert_int_equal(unlink(path), 0);
    for (int map = 0; map < 2; map++) {
        assert_same_answers(model, loaded[map]);
        simgraph_model_free(loaded[map]);
    }
    assert_fails(simgraph_model_read(ctx, sample.graph, path, NULL, loaded), SIMGRAPH_ERROR_IO,
                 path);
    simgraph_model_free(other);
    simgraph_model_free(model);
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_accident_is_refused),
        cmocka_unit_test(a_wrong_graph_is_refused_with_the_difference),
        cmocka_unit_test(array_settings_are_saved_and_need_their_nodes),
        cmocka_unit_test(a_mapped_model_survives_the_replacing_of_its_file)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
