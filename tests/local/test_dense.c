/* The ways to rank on dense and clustered graphs: masked runs, bitmaps and twins. */
#include "base/random.h"
#include "product/local/dense.h"

#include "local/large.h"
#include "support/queries.h"

#include <stdlib.h>

static void counts_are_those_of_a_plain_loop(void **state)
{
    (void)state;
    enum { TILES = 19, WORDS = TILES * SG_TILE_WORDS, BITS = TILES * SG_TILE, DISTINCT = 40 };
    static _Alignas(64) uint16_t words[DISTINCT + 1][WORDS]; /* the last stays empty */
    sg_random random = {1};
    for (size_t i = 0; i < (size_t)DISTINCT * WORDS; i++)
        words[i / WORDS][i % WORDS] = (uint16_t)(sg_random_below(&random, 1 << 16) | 0x8000);

    const uint32_t sizes[] = {0, 1, 7, 8, 9, 64, 255, SG_MOST_BITMAPS};
    for (int instructions = 0; instructions <= (int)sg_machine_instructions(); instructions++)
        for (size_t size = 0; size < SG_LENGTH(sizes); size++) {
            const uint16_t *bitmaps[SG_MOST_BITMAPS];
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

static void every_query_agrees_with_the_reference(void **state)
{
    (void)state;
    enum { SIZE = 150 };
    const char *const measures[] = {"cn", "jaccard", "pearson", "ra", "cosine"};
    for (size_t i = 0; i < SG_LENGTH(measures); i++) {
        sample_graph sample = random_graph(
            (graph_shape){.seed = 3, .nodes = SIZE, .edges = 3000, .hubs = 4, .weighted = i == 4});
        double *scores = reference_scores(
            measures[i], (dense_matrix){SIZE, SIZE, sample.matrix, .counted_rows = SIZE});
        bool *all = malloc((size_t)SIZE * SIZE);
        for (size_t cell = 0; all && cell < (size_t)SIZE * SIZE; cell++)
            all[cell] = ranks_every_pair(measures[i]) || scores[cell] != 0;
        simgraph_model *model = new_model(sample.graph, measures[i]);
        check_all_queries(
            model, &(expected_scores){scores, all, .relative = 1e-12, .row_relative = 1e-12});
        assert_non_null(atomic_load(&sg_local_of(model)->index)->permutation);
        simgraph_model_free(model);
        free(all);
        free(scores);
        free_sample(&sample);
    }
}

enum { SITES = 5, SITE = NODES / SITES, MENU = 24, PAGE = SITE + 303 };

/* Web sites, whose pages all link to the first few of their own site: to more of them in each site.
 * A third of the pages have one more link, and the others are twins. `stride` scatters the ids. */
static simgraph_graph *sites(uint32_t stride)
{
    static simgraph_node sources[NODES * SITES * MENU];
    static simgraph_node targets[NODES * SITES * MENU];
    sg_random random = {stride};
    size_t count = 0;
    for (uint32_t page = 0; page < NODES; page++) {
        uint32_t menu = (1 + page / SITE) * MENU / 2;
        for (uint32_t i = 0; i < menu + (page % 3 == 1); i++, count++) {
            uint32_t target = i < menu ? page - page % SITE + i
                                       : (uint32_t)sg_random_below(&random, NODES / 3) * 3 + 1;
            sources[count] = page * stride % NODES;
            targets[count] = target * stride % NODES;
        }
    }
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(
        ctx,
        &(simgraph_edges){sizeof(simgraph_edges), count, sources, targets, .node_count = NODES},
        &graph));
    return graph;
}

static void clusters_rank_as_their_pairs_score(void **state)
{
    (void)state;
    const char *const measures[] = {"cn", "cosine", "ra", "euclidean", "lhn"};
    const uint32_t depths[] = {10, DEEPEST, 1};
    for (uint32_t scattered = 0; scattered < 2; scattered++) {
        simgraph_graph *graph = sites(scattered ? 331 : 1);
        for (size_t i = 0; i < SG_LENGTH(measures); i++) {
            simgraph_model *model = new_model(graph, measures[i]);
            check_rankings(model, (i + scattered) % 2, depths[(i + scattered) % 3]);
            simgraph_model_free(model);
        }
        simgraph_graph_free(graph);
    }
}

/* Most sources here have over 255 lists, and sums are estimated first. */
static void a_dense_graph_ranks_as_its_pairs_score(void **state)
{
    (void)state;
    sample_graph sample =
        random_graph((graph_shape){.seed = 2, .nodes = NODES / 3, .edges = 150000, .hubs = 5});
    const char *const measures[] = {"ra", "cosine", "aa"};
    for (size_t i = 0; i < SG_LENGTH(measures); i++) {
        simgraph_model *model = new_model(sample.graph, measures[i]);
        check_rankings(model, i == 2, i == 2 ? 3 : 10);
        simgraph_model_free(model);
    }
    free_sample(&sample);
}

static double best_score(const simgraph_model *model, simgraph_node source)
{
    simgraph_node target = 0;
    double score = 0;
    uint32_t count = 0;
    assert_ok(simgraph_top_k(ctx, model, NULL, source, 1, &target, &score, &count));
    return count ? score : 0;
}

/* A part of the index was used if emptying it lowers a score. */
static void runs_and_bitmaps_are_used(void **state)
{
    (void)state;
    simgraph_graph *clustered = sites(1);
    sample_graph dense = random_graph((graph_shape){.seed = 1, .nodes = 1000, .edges = 150000});
    const struct {
        const char *measure;
        bool bitmaps;
    } cases[] = {{"cn", false}, {"ra", false}, {"cn", true}, {"ra", true}};
    /* Without vector instructions, runs are not the cheapest way to count on this graph. */
    size_t first = simgraph_context_instructions(ctx) == SIMGRAPH_INSTRUCTIONS_PORTABLE;
    for (size_t i = first; i < SG_LENGTH(cases); i++) {
        const simgraph_graph *graph = cases[i].bitmaps ? dense.graph : clustered;
        simgraph_model *model = new_model(graph, cases[i].measure);
        assert_ok(simgraph_model_prepare(ctx, model));
        const sg_permutation *order = atomic_load(&sg_local_of(model)->index)->permutation;
        double before = best_score(model, PAGE);
        for (const sg_permuted_list *list = order->lists;
             list < order->lists + simgraph_graph_node_count(graph); list++) {
            if (cases[i].bitmaps && list->bitmap)
                memset((uint16_t *)list->bitmap, 0, (size_t)order->tile_count * SG_TILE / 8);
            for (size_t run = 0; !cases[i].bitmaps && run < list->run_count; run++)
                ((sg_masked_run *)(order->words + list->start))[run].mask = 0;
        }
        assert_true(best_score(model, PAGE) < before);
        simgraph_model_free(model);
    }
    free_sample(&dense);
    simgraph_graph_free(clustered);
}

static double counted_overlap(void *calls, double overlap, double source_size, double target_size)
{
    ++*(uint32_t *)calls;
    return overlap / (source_size + target_size);
}

static void no_bound(void *calls, double wanted, double source_size, double *base, double *slope)
{
    (void)calls, (void)wanted, (void)source_size;
    *base = *slope = 0;
}

/* Only a source that follows a twin of lower id is spared its search. */
static void twins_share_their_work(void **state)
{
    (void)state;
    uint32_t calls[2] = {0};
    simgraph_graph *graph = sites(1);
    static simgraph_node sources[NODES];
    simgraph_context *own = simgraph_context_new();
    assert_ok(simgraph_context_set_threads(own, 1));
    for (size_t falling = 0; falling < 2; falling++) {
        simgraph_definition definition = {sizeof definition, .name = falling ? "falling" : "rising",
                                          .score = counted_overlap, .bound = no_bound,
                                          .user = &calls[falling]};
        assert_ok(simgraph_context_define(own, &definition));
        simgraph_model *model = NULL;
        assert_ok(simgraph_model_new(own, graph, definition.name, &model));
        for (uint32_t i = 0; i < NODES; i++)
            sources[i] = falling ? NODES - 1 - i : i;
        simgraph_cursor *cursor = NULL;
        assert_ok(simgraph_cursor_top_k(own, model,
                                        &(simgraph_query){.size = sizeof(simgraph_query),
                                                          .sources = sources,
                                                          .source_count = NODES},
                                        1, &cursor));
        for (uint64_t count = 1; count;)
            assert_ok(simgraph_cursor_next(own, cursor, NODES, NULL, NULL, NULL, &count));
        simgraph_cursor_free(cursor);
        simgraph_model_free(model);
    }
    assert_in_range(calls[0], 1, calls[1] / 5 * 4);
    simgraph_context_free(own);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_those_of_a_plain_loop),
        cmocka_unit_test(every_query_agrees_with_the_reference),
        cmocka_unit_test(clusters_rank_as_their_pairs_score),
        cmocka_unit_test(a_dense_graph_ranks_as_its_pairs_score),
        cmocka_unit_test(runs_and_bitmaps_are_used),
        cmocka_unit_test(twins_share_their_work),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
