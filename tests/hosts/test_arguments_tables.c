/* The calls on tables' ends and lists, given NULL or values out of range. */
#include "hosts/arguments.h"

#include <math.h>

static void ends_and_lists(void **state)
{
    (void)state;
    simgraph_builder *builder = NULL;
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_needs(simgraph_builder_check_ends(ctx, N(builder), NULL, NULL));
    assert_int_equal(simgraph_builder_check_ends(NULL, builder, NULL, NULL),
                     SIMGRAPH_ERROR_ARGUMENT);
    const double nothing = NAN;
    simgraph_read_options options = {sizeof options, .min_weight = &nothing};
    assert_refused(simgraph_builder_read_memory(ctx, builder, "", 0, &options));
    options = (simgraph_read_options){sizeof options, .separator_text = ":\n"};
    assert_refused(simgraph_builder_read_memory(ctx, builder, "", 0, &options));
    simgraph_builder_free(builder);
    assert_int_equal(simgraph_graph_side(NULL, 0), SIMGRAPH_SIDE_NONE);
    assert_null(simgraph_list_weights(NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ends_and_lists)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
