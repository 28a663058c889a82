/* The calls on saved models, given NULL or options of another release. */
#include "hosts/arguments.h"

static bool refuse_bytes(void *user, const void *bytes, size_t count)
{
    (void)user, (void)bytes, (void)count;
    return false;
}

static void saved_models(void **state)
{
    (void)state;
    sample_graph sample = random_graph((graph_shape){.nodes = 8, .edges = 16});
    simgraph_model *model = new_model(sample.graph, "katz");
    simgraph_model *loaded = NULL;
    assert_needs(simgraph_model_prepare(ctx, N(model)));
    assert_needs(simgraph_model_write(ctx, N(model), N("/dev/null")));
    assert_needs(simgraph_model_write_to(ctx, N(model), N(refuse_bytes), NULL));
    assert_needs(simgraph_model_read(ctx, N(sample.graph), N("/dev/null"), NULL, N(&loaded)));
    assert_needs(simgraph_model_read_memory(ctx, N(sample.graph), N("x"), 1, NULL, N(&loaded)));
    assert_int_equal(simgraph_model_prepare(NULL, model), SIMGRAPH_ERROR_ARGUMENT);
    assert_refused(simgraph_model_read_memory(ctx, sample.graph, "x", 1,
                                              &(simgraph_model_read_options){0}, &loaded));
    assert_bad_input(simgraph_model_read_memory(ctx, sample.graph, NULL, 0, NULL, &loaded),
                     "not a saved model");
    assert_fails(simgraph_model_write_to(ctx, model, refuse_bytes, NULL), SIMGRAPH_ERROR_IO,
                 "the sink");
    assert_null(loaded);
    simgraph_model_free(model);
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(saved_models)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
