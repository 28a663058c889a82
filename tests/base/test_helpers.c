/* Sorting, selection and number parsing, against the C library. */
#include "base/random.h"
#include "base/sort.h"
#include "base/text.h"
#include "model/selection.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 5000 };

typedef struct item {
    uint64_t key;
    uint32_t id;
} item;

static int by_key_then_id(const void *left, const void *right)
{
    const item *a = left;
    const item *b = right;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static void sorting_is_stable(void **state)
{
    (void)state;
    static item expected[MOST];
    static uint64_t keys[MOST];
    static uint32_t ids[MOST];
    sg_random random = {1};
    for (uint32_t count = 0, shift = 0; count < MOST; count = 2 * count + 1, shift += 4) {
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = sg_random_below(&random, 1000) << shift;
            expected[i] = (item){keys[i], ids[i] = i};
        }
        qsort(expected, count, sizeof *expected, by_key_then_id);
        assert_ok(sg_sort_by_key(ctx, count, keys, ids));
        for (uint32_t i = 0; i < count; i++)
            assert_true(keys[i] == expected[i].key && ids[i] == expected[i].id);
    }
}

static void check_selection(uint32_t count, uint32_t depth, uint32_t levels, double step)
{
    static item expected[MOST];
    sg_random random = {count + depth};
    sg_arena arena = {0};
    sg_selection selection;
    sg_selection_init(ctx, &arena, (sg_order){true, SG_RANK_BITS}, depth, count, &selection);
    assert_ok(arena.status);
    for (uint32_t i = 0; i < count; i++) {
        expected[i] = (item){sg_random_below(&random, levels) * (i > 0), i * 7919 % 10007};
        /* Small steps and one far score leave only the last bits to tell most keys apart. */
        double score = expected[i].key ? 1 + step * (double)expected[i].key : -2;
        if (sg_selection_wants(&selection, score, expected[i].id))
            sg_selection_add(&selection, score, expected[i].id);
    }
    sg_selection_sort(&selection);
    qsort(expected, count, sizeof *expected, by_key_then_id);
    assert_int_equal(selection.count, SG_MIN(count, depth));
    for (uint32_t i = 0; i < selection.count; i++)
        assert_int_equal(selection.ids[i], expected[i].id);
    sg_arena_free(&arena);
}

static void selection_takes_the_best(void **state)
{
    (void)state;
    for (int instructions = 0; instructions < 3; instructions++) {
        if (simgraph_context_set_instructions(ctx, (simgraph_instructions)instructions)) break;
        for (uint32_t count = 0; count < MOST; count += 1 + count / 2)
            for (uint32_t depth = 1; depth < MOST; depth += 1 + depth / 2)
                check_selection(count, depth, (count + depth) % 2 ? 4 : 100000,
                                depth % 3 ? 1 : 1e-11);
    }
}

static void rounding_noise_breaks_no_tie(void **state)
{
    (void)state;
    const sg_order order = {false, SG_RANK_BITS};
    assert_true(sg_rank_key(order, 0.1 + 0.2 + 0.2) == sg_rank_key(order, nextafter(0.5, 0)));
    assert_true(sg_rank_key(order, 0.0) == sg_rank_key(order, -0.0));
    assert_true(sg_rank_key(order, 1 + 1e-11) > sg_rank_key(order, 1));
    assert_true(sg_rank_key(order, -INFINITY) < sg_rank_key(order, -1e308));
}

static void numbers_parse_as_strtod_does(void **state)
{
    (void)state;
    sg_random random = {2};
    double value = 0;
    for (int i = 0; i < 20000; i++) {
        char text[64];
        double number = (sg_random_unit(&random) - 0.3) * pow(10, i % 41 - 20);
        int length = snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*g", i % 19, number);
        assert_true(sg_parse_number(ctx, text, (size_t)length, &value));
        assert_close(value, strtod(text, NULL), 0, 0);
    }
    const char *const wrong[] = {"", "-", ".", "1.2.3", "1e", "1,5", "2x"};
    for (size_t i = 0; i < SG_LENGTH(wrong); i++)
        assert_false(sg_parse_number(ctx, wrong[i], strlen(wrong[i]), &value));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorting_is_stable),
        cmocka_unit_test(selection_takes_the_best),
        cmocka_unit_test(rounding_noise_breaks_no_tie),
        cmocka_unit_test(numbers_parse_as_strtod_does),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
