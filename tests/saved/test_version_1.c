/* Files of format 1, which every release must go on reading. Never write them again. */
#include "saved/models.h"
#include "saved/probe.h"

#include <glob.h>

enum { NODES = 22 };

static void a_network_gives_the_scores_that_it_gave(void **state)
{
    (void)state;
    static const simgraph_node targets[] = {0, 7, 13, 14, 18, 21};
    static const double expected[] = {0.000129529921, 0.000640759986, 0.00259505674,
                                      0.000463400571, 0.00143616365,  0.00255457736};
    simgraph_graph *graph = probe_graph(ctx, false);
    simgraph_model *model = NULL;
    assert_ok(simgraph_model_read(ctx, graph, PROJECT_DIR "/tests/formats/version-1.sgmodel", NULL,
                                  &model));
    assert_string_equal(simgraph_model_description(model), "learned");
    assert_non_null(strstr(simgraph_model_report(model), "learned from"));
    double row[NODES];
    assert_ok(simgraph_score_row(ctx, model, 16, row));
    for (size_t i = 0; i < SG_LENGTH(targets); i++)
        assert_close(row[targets[i]], expected[i], 1e-4, 0);
    simgraph_model_free(model);
    simgraph_graph_free(graph);
}

static void check_against_a_new_model(const char *path)
{
    simgraph_graph *graph = probe_graph(ctx, strstr(strrchr(path, '/'), "directed"));
    simgraph_model *model = NULL;
    assert_ok(simgraph_model_read(ctx, graph, path, NULL, &model));
    simgraph_model *fresh = new_model(graph, simgraph_model_description(model));
    for (simgraph_node node = 0; node < NODES; node++) {
        double found[NODES];
        double expected[NODES];
        assert_ok(simgraph_score_row(ctx, model, node, found));
        assert_ok(simgraph_score_row(ctx, fresh, node, expected));
        for (size_t i = 0; i < NODES; i++)
            assert_close(found[i], expected[i], 1e-4, 1e-5);
    }
    simgraph_model_free(fresh);
    simgraph_model_free(model);
    simgraph_graph_free(graph);
}

/* The fuzzer's seeds hold every kind of array. Training may change, so a network is left out. */
static void other_measures_score_as_new_models_do(void **state)
{
    (void)state;
    glob_t files;
    assert_int_equal(glob(PROJECT_DIR "/fuzz/seeds/sgmodel/*", 0, NULL, &files), 0);
    assert_true(files.gl_pathc > 20);
    for (size_t i = 0; i < files.gl_pathc; i++)
        if (!strstr(strrchr(files.gl_pathv[i], '/'), "learned"))
            check_against_a_new_model(files.gl_pathv[i]);
    globfree(&files);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_network_gives_the_scores_that_it_gave),
                                       cmocka_unit_test(other_measures_score_as_new_models_do)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
