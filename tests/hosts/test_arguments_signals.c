/* The calls on signals, given NULL or values out of range. */
#include "hosts/arguments.h"

static void signals(void **state)
{
    (void)state;
    sample_graph sample = random_graph((graph_shape){.nodes = 8, .edges = 16});
    simgraph_model *model = new_model(sample.graph, "learned");
    simgraph_signals *list = NULL;
    assert_needs(simgraph_signals_new(ctx, N(model), 0, 1, N(&list)));
    assert_int_equal(simgraph_signals_new(NULL, model, 0, 1, &list), SIMGRAPH_ERROR_ARGUMENT);
    assert_refused(simgraph_signals_new(ctx, model, 8, 1, &list));
    assert_refused(simgraph_signals_new(ctx, model, 0, 8, &list));
    assert_null(list);
    assert_null(simgraph_signal_at(NULL, 0));
    assert_true(simgraph_signals_baseline(NULL) == 0);
    simgraph_signals_free(NULL);
    simgraph_model_free(model);
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(signals)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
