/* Every measure in the catalogue has been compared with a reference. CTest runs this after the
 * programs that make such comparisons, each of which leaves a note. */
#include "support/queries.h"

#include <stdio.h>

static void every_measure_has_a_reference(void **state)
{
    (void)state;
    uint32_t missing = 0;
    const simgraph_measure *measure = NULL;
    for (uint32_t i = 0; (measure = simgraph_measure_at(i)); i++) {
        if (remove(reference_note(measure->name)) == 0) continue;
        print_error("no test compares %s with a reference\n", measure->name);
        missing++;
    }
    assert_int_equal(missing, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_measure_has_a_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
