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

/* Takes the best remaining target again and again, and expects the ranking to agree. */
static void check_source(const simgraph_model *model, bool exclude_links, uint32_t k,
                         simgraph_node source, const ranking *all)
{
    static double scores[NODES];
    static int64_t keys[NODES];
    const uint32_t nodes = simgraph_graph_node_count(simgraph_model_graph(model));
    for (simgraph_node target = 0; target < nodes; target++)
        assert_ok(simgraph_score(ctx, model, source, target, &scores[target]));
    assert_ok(simgraph_rank_keys(ctx, model, nodes, scores, keys));
    bool every_pair = ranks_every_pair(simgraph_model_description(model));
    double absent = absent_score(simgraph_model_description(model));
    for (simgraph_node target = 0; target < nodes; target++)
        if (target == source || (scores[target] == absent && !every_pair)) keys[target] = 0;
    const simgraph_node *links = NULL;
    uint32_t degree = simgraph_graph_neighbors(simgraph_model_graph(model), source, &links, NULL);
    for (uint32_t i = 0; exclude_links && i < degree; i++)
        keys[links[i]] = 0;

    uint64_t position = 0;
    while (position < all->count && all->sources[position] < source)
        position++;
    for (; k > 0; k--, position++) {
        simgraph_node best = 0;
        for (simgraph_node target = 1; target < nodes; target++)
            if (keys[target] > keys[best]) best = target;
        if (keys[best] == 0) break;
        keys[best] = 0;
        assert_int_equal(all->sources[position], source);
        assert_int_equal(all->targets[position], best);
        assert_close(all->scores[position], scores[best], 0, 0);
    }
    assert_true(position == all->count || all->sources[position] > source);
}

void check_rankings(const simgraph_model *model, bool exclude_links, uint32_t k)
{
    static ranking first;
    static ranking again;
    const uint32_t nodes = simgraph_graph_node_count(simgraph_model_graph(model));
    rank_all(model, 1, SIMGRAPH_INSTRUCTIONS_PORTABLE, exclude_links, k, &first);
    for (simgraph_node source = 0; source < nodes; source += 331)
        check_source(model, exclude_links, k, source, &first);
    for (simgraph_node source = k; source < nodes; source += 97)
        check_source(model, exclude_links, k, source, &first);

    rank_all(model, 7, sg_machine_instructions(), exclude_links, k, &again);
    assert_same_ranking(&again, &first);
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
