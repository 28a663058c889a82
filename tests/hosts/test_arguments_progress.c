/* The calls on the outlook of a job, given NULL or values out of range. */
#include "hosts/arguments.h"

#include <math.h>

static void outlook(void **state)
{
    (void)state;
    assert_null(simgraph_context_outlook(NULL));
    assert_null(simgraph_context_outlook(ctx));
    assert_needs(simgraph_context_set_portion(N(ctx), 0, 1));
    assert_refused(simgraph_context_set_portion(ctx, 0.5, 0.5));
    assert_refused(simgraph_context_set_portion(ctx, -0.5, 0.5));
    assert_refused(simgraph_context_set_portion(ctx, 0, 2));
    assert_refused(simgraph_context_set_portion(ctx, 0, NAN));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(outlook)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
