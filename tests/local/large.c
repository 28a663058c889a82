#include "local/large.h"

#include "base/machine.h"
#include "base/random.h"

#include <string.h>

simgraph_graph *skewed_graph(uint64_t seed, bool weighted, bool directed)
{
    static simgraph_node sources[EDGES];
    static simgraph_node targets[EDGES];
    static double weights[EDGES];
    sg_random random = {seed};
    for (uint32_t i = 0; i < EDGES; i++) {
        double draw = sg_random_unit(&random);
        uint32_t span = i % 3 == 0 ? NODES : i % 3 == 1 ? NODES / 2 : NODES / 25;
        sources[i] = (uint32_t)sg_random_below(&random, span) * 7 % NODES;
        targets[i] = (uint32_t)(draw * draw * (i % 3 ? span : HUBS)) * 331 % NODES;
        weights[i] = seed % 2 ? (double)(1 + sg_random_below(&random, 3))
                              : 0.1 + 9 * sg_random_unit(&random);
    }
    simgraph_edges edges = {.size = sizeof edges,
                            .count = EDGES,
                            .sources = sources,
                            .targets = targets,
                            .weights = weighted ? weights : NULL,
                            .node_count = NODES,
                            .directed = directed,
                            .mirrored = SIMGRAPH_MIRRORED_MAX};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    return graph;
}

void rank_all(const simgraph_model *model, uint32_t threads, simgraph_instructions instructions,
              bool exclude_links, uint32_t k, ranking *all)
{
    assert_ok(simgraph_context_set_threads(ctx, threads));
    assert_ok(simgraph_context_set_instructions(ctx, instructions));
    simgraph_query query = {.size = sizeof query, .exclude_links = exclude_links};
    simgraph_cursor *cursor = NULL;
    assert_ok(simgraph_cursor_top_k(ctx, model, &query, k, &cursor));
    all->count = 0;
    for (uint64_t count = 1; count; all->count += count)
        assert_ok(simgraph_cursor_next(
            ctx, cursor, exclude_links ? NODES : (uint64_t)NODES * k + NODES - all->count,
            all->sources + all->count, all->targets + all->count, all->scores + all->count,
            &count));
    simgraph_cursor_free(cursor);
}

void assert_same_ranking(const ranking *a, const ranking *b)
{
    assert_int_equal(a->count, b->count);
    assert_true(memcmp(a->targets, b->targets, a->count * sizeof *a->targets) == 0);
    assert_memory_equal(a->scores, b->scores, a->count * sizeof *a->scores);
}

static void vector_code_gives_the_portable_bits(void **state)
{
    const simgraph_instructions *instructions = *state;
    const uint32_t depths[] = {10, 1, 15, DEEPEST, 3};
    static ranking portable;
    static ranking vector;
    for (uint64_t seed = 0; seed < 2; seed++) {
        simgraph_graph *graph = skewed_graph(2 * seed, seed, false);
        for (uint64_t i = 0; local_measures[i]; i++) {
            simgraph_model *model = new_model(graph, local_measures[i]);
            uint32_t k = depths[(i + seed) % 5];
            rank_all(model, 1, SIMGRAPH_INSTRUCTIONS_PORTABLE, i % 2, k, &portable);
            rank_all(model, 1, *instructions, i % 2, k, &vector);
            assert_same_ranking(&portable, &vector);
            simgraph_model_free(model);
        }
        simgraph_graph_free(graph);
    }
}

int test_vector_path(simgraph_instructions instructions)
{
    if (sg_machine_instructions() < instructions) return SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(vector_code_gives_the_portable_bits, &instructions)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
