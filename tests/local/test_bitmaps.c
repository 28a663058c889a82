/* On a dense graph, long posting lists are counted as bitmaps. */
#include "base/machine.h"
#include "base/random.h"
#include "product/local/kernel.h"

#include "local/reference.h"
#include "support/queries.h"

#include <stdlib.h>

static void counts_are_those_of_a_plain_loop(void **state)
{
    (void)state;
    enum { TILES = 19, WORDS = TILES * SG_TILE_WORDS, BITS = TILES * SG_TILE_BITS, DISTINCT = 40 };
    static _Alignas(64) uint16_t words[DISTINCT + 1][WORDS]; /* the last stays empty */
    sg_random random = {1};
    for (size_t i = 0; i < (size_t)DISTINCT * WORDS; i++)
        words[i / WORDS][i % WORDS] = (uint16_t)(sg_random_below(&random, 1 << 16) | 0x8000);

    const uint32_t sizes[] = {0, 1, 7, 8, 9, 64, 255, SG_MOST_BITMAPS};
    for (int instructions = 0; instructions <= (int)sg_machine_instructions(); instructions++)
        for (size_t size = 0; size < SG_LENGTH(sizes); size++) {
            const uint16_t *bitmaps[SG_MOST_BITMAPS + 7];
            int16_t expected[BITS] = {5};
            int16_t counts[BITS] = {5};
            for (uint32_t i = 0; i < sizes[size]; i++) {
                bitmaps[i] = words[sg_random_below(&random, DISTINCT)];
                for (size_t bit = 0; bit < BITS; bit++)
                    expected[bit] =
                        (int16_t)(expected[bit] + (bitmaps[i][bit / 16] >> bit % 16 & 1));
            }
            sg_count_bits((simgraph_instructions)instructions, bitmaps, sizes[size],
                          words[DISTINCT], TILES, counts);
            assert_memory_equal(counts, expected, sizeof counts);
        }
}

static void rankings_agree_with_the_reference(void **state)
{
    (void)state;
    enum { NODES = 150 };
    sample_graph sample =
        random_graph((graph_shape){.seed = 3, .nodes = NODES, .edges = 3000, .hubs = 4});
    const char *const measures[] = {"cn", "jaccard", "pearson"};
    for (size_t i = 0; i < SG_LENGTH(measures); i++) {
        double *scores = reference_scores(
            measures[i], (dense_matrix){NODES, NODES, sample.matrix, .counted_rows = NODES});
        bool *all = malloc((size_t)NODES * NODES);
        for (size_t cell = 0; all && cell < (size_t)NODES * NODES; cell++)
            all[cell] = ranks_every_pair(measures[i]) || scores[cell] != 0;
        simgraph_model *model = new_model(sample.graph, measures[i]);
        check_all_queries(
            model, &(expected_scores){scores, all, .relative = 1e-12, .row_relative = 1e-12});

        /* The bitmaps were used if emptying them changes a ranking. */
        const sg_local_index *index = atomic_load(&sg_local_of(model)->index);
        simgraph_node target = 0;
        double best[2] = {0};
        uint32_t count = 0;
        assert_ok(simgraph_top_k(ctx, model, NULL, 9, 1, &target, &best[0], &count));
        for (simgraph_node node = 0; node < NODES; node++)
            memset((uint16_t *)index->bitmaps + (size_t)index->bitmap_numbers[node] * SG_TILE_WORDS,
                   0, SG_TILE_BITS / 8);
        assert_ok(simgraph_top_k(ctx, model, NULL, 9, 1, &target, &best[1], &count));
        assert_true(best[1] < best[0]);
        simgraph_model_free(model);
        free(all);
        free(scores);
    }
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_those_of_a_plain_loop),
        cmocka_unit_test(rankings_agree_with_the_reference),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
