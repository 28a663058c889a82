/* The call of define.h, with missing and wrong arguments. */
#include "hosts/arguments.h"

static double score(void *user, double overlap, double source_size, double target_size)
{
    (void)user;
    return overlap / source_size / target_size;
}

static void definitions(void **state)
{
    (void)state;
    assert_needs(simgraph_context_define(
        N(ctx),
        N(&((simgraph_definition){sizeof(simgraph_definition), N("own"), .score = N(score)}))));
    const char *const names[] = {"", "Own", "own:k=1", "a b", "jaccard"};
    simgraph_definition definition = {.size = sizeof definition, .score = score};
    for (size_t i = 0; i < 5; i++) {
        definition.name = names[i];
        assert_refused(simgraph_context_define(ctx, &definition));
    }
    definition.name = "own";
    definition.overlap = (simgraph_overlap)2;
    assert_refused(simgraph_context_define(ctx, &definition));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(definitions)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
