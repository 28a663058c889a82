/* The parts of an error: its file, its line and the settings that it names. */
#include "base/context.h"
#include "support/support.h"

#include <string.h>

static void test_settings_have_their_c_names(void **state)
{
    (void)state;
    sg_set_message(ctx, "say " SG_SETTING("skip %d") " or " SG_SETTING("min-weight -1"), 3);
    assert_string_equal(simgraph_context_error(ctx), "say skip_lines = 3 or min_weight = -1");
    assert_string_equal(simgraph_context_error_part(ctx, 1)->setting, "skip");
    assert_string_equal(simgraph_context_error_part(ctx, 1)->value, "3");
    assert_null(simgraph_context_error_part(ctx, 2)->setting);
    assert_null(simgraph_context_error_part(ctx, 4));
}

static void test_a_failure_in_a_file_has_its_line(void **state)
{
    (void)state;
    const char table[] = "source,target,weight\na,b,1\nb,c,-2\n";
    simgraph_graph *graph = NULL;
    assert_fails(simgraph_graph_read_memory(ctx, table, strlen(table), NULL, &graph),
                 SIMGRAPH_ERROR_INPUT, "--min-weight 0");
    assert_null(strstr(simgraph_context_error(ctx), "--"));
    assert_non_null(simgraph_context_error_file(ctx));
    assert_int_equal(simgraph_context_error_line(ctx), 3);

    assert_fails(simgraph_context_set_threads(ctx, 5000), SIMGRAPH_ERROR_ARGUMENT, "threads");
    assert_null(simgraph_context_error_file(ctx));
    assert_int_equal(simgraph_context_error_line(ctx), 0);
}

/* A label from a file can hold any bytes, those that mark a setting too. */
static void test_stray_marks_overflow_nothing(void **state)
{
    (void)state;
    char label[2 * SG_MESSAGE_SIZE] = "";
    memset(label, *SG_SETTING_OPEN, sizeof label - 1);
    for (size_t period = 2; period < sizeof label; period *= 7) {
        for (size_t i = period; i < sizeof label - 1; i += period)
            label[i] = *SG_SETTING_CLOSE;
        sg_set_message(ctx, "no node is labelled %s", label);
        assert_string_equal(simgraph_context_error_part(ctx, 0)->text, "no node is labelled ");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_settings_have_their_c_names),
        cmocka_unit_test(test_a_failure_in_a_file_has_its_line),
        cmocka_unit_test(test_stray_marks_overflow_nothing),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
