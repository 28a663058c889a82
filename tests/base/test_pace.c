/* The time left, on a made-up clock. */
#include "base/pace.h"
#include "support/support.h"

/* Reports ten times a second at a steady speed, from the time `*now` on. */
static void advance(sg_pace *pace, double *now, int seconds, double speed)
{
    for (int tick = 0; tick < 10 * seconds; tick++) {
        *now += 0.1;
        sg_pace_note(pace, "ranking", pace->fraction + speed / 10, *now);
    }
}

static void a_preparation_does_not_count(void **state)
{
    (void)state;
    sg_pace pace = {0};
    double now = 1000;
    advance(&pace, &now, 60, 0);
    assert_true(sg_pace_left(&pace) == 0);
    advance(&pace, &now, 2, 1e-4);
    assert_true(sg_pace_is_steady(&pace));
    assert_close(sg_pace_left(&pace), 10000 - 2, 1e-9, 0);
}

static void an_easy_start_is_soon_forgotten(void **state)
{
    (void)state;
    sg_pace pace = {0};
    double now = 0;
    advance(&pace, &now, 1, 0.5);
    advance(&pace, &now, 3, 1e-4);
    assert_close(sg_pace_left(&pace), 5000 - 3, 1e-6, 0);
}

static void one_stall_is_not_believed(void **state)
{
    (void)state;
    sg_pace pace = {0};
    double now = 0;
    advance(&pace, &now, 10, 0.01);
    advance(&pace, &now, 100, 0);
    sg_pace_note(&pace, "ranking", 0.101, now);
    assert_close(sg_pace_left(&pace), 89.9, 1e-6, 0);
}

static void new_work_starts_afresh(void **state)
{
    (void)state;
    for (int other_stage = 0; other_stage < 2; other_stage++) {
        sg_pace pace = {0};
        double now = 0;
        advance(&pace, &now, 10, 0.01);
        assert_true(other_stage ? sg_pace_note(&pace, "writing", 0.5, now)
                                : sg_pace_note(&pace, "ranking", 0.01, now));
        assert_true(sg_pace_left(&pace) == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_preparation_does_not_count),
                                       cmocka_unit_test(an_easy_start_is_soon_forgotten),
                                       cmocka_unit_test(one_stall_is_not_believed),
                                       cmocka_unit_test(new_work_starts_afresh)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
