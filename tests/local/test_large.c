/* On large graphs every path must give the bits of the single-pair call, which test_reference.c
 * ties to the definitions. */
#include "base/machine.h"
#include "base/random.h"
#include "local/large.h"

#include <stdio.h>
#include <string.h>

/* Takes the best remaining target again and again, and expects the ranking to agree. */
static void check_source(const simgraph_model *model, bool exclude_links, uint32_t k,
                         simgraph_node source, const ranking *all)
{
    static double scores[NODES];
    static int64_t keys[NODES];
    for (simgraph_node target = 0; target < NODES; target++)
        assert_ok(simgraph_score(ctx, model, source, target, &scores[target]));
    assert_ok(simgraph_rank_keys(ctx, model, NODES, scores, keys));
    bool every_pair = ranks_every_pair(simgraph_model_description(model));
    double absent = absent_score(simgraph_model_description(model));
    for (simgraph_node target = 0; target < NODES; target++)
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
        for (simgraph_node target = 1; target < NODES; target++)
            if (keys[target] > keys[best]) best = target;
        if (keys[best] == 0) break;
        keys[best] = 0;
        assert_int_equal(all->sources[position], source);
        assert_int_equal(all->targets[position], best);
        assert_close(all->scores[position], scores[best], 0, 0);
    }
    assert_true(position == all->count || all->sources[position] > source);
}

static void check_rankings(const simgraph_model *model, bool exclude_links, uint32_t k)
{
    static ranking first;
    static ranking again;
    rank_all(model, 1, SIMGRAPH_INSTRUCTIONS_PORTABLE, exclude_links, k, &first);
    for (simgraph_node source = 0; source < NODES; source += 331)
        check_source(model, exclude_links, k, source, &first);
    for (simgraph_node source = k; source < NODES; source += 97)
        check_source(model, exclude_links, k, source, &first);

    rank_all(model, 7, sg_machine_instructions(), exclude_links, k, &again);
    assert_same_ranking(&again, &first);
}

/* A short list of targets is ranked pair by pair, and a cursor ranks whole rows: they must agree.
 */
static void check_short_list(const simgraph_model *model, bool worst)
{
    enum { LISTED = 30, DEPTH = 12, SOURCE = 7 };
    simgraph_node list[LISTED];
    for (uint32_t i = 0; i < LISTED; i++)
        list[i] = i * i % 41 * 7;
    simgraph_query query = {
        sizeof query,  &(simgraph_node){SOURCE}, 1, list, LISTED, .exclude_links = true,
        .worst = worst};
    simgraph_node targets[2][DEPTH];
    double scores[2][DEPTH];
    uint32_t count = 0;
    uint64_t streamed = 0;
    simgraph_cursor *cursor = NULL;
    assert_ok(simgraph_top_k(ctx, model, &query, SOURCE, DEPTH, targets[0], scores[0], &count));
    assert_ok(simgraph_cursor_top_k(ctx, model, &query, DEPTH, &cursor));
    assert_ok(simgraph_cursor_next(ctx, cursor, DEPTH, NULL, targets[1], scores[1], &streamed));
    simgraph_cursor_free(cursor);
    assert_int_equal(count, streamed);
    assert_memory_equal(targets[0], targets[1], count * sizeof **targets);
    assert_memory_equal(scores[0], scores[1], count * sizeof **scores);
}

static void check_pairs(const simgraph_model *model, uint32_t count, uint32_t threads)
{
    static simgraph_node sources[PAIRS];
    static simgraph_node targets[PAIRS];
    static double scores[PAIRS];
    sg_random random = {count};
    for (uint32_t i = 0; i < count; i++) {
        sources[i] = (uint32_t)sg_random_below(&random, i % 2 ? NODES : 100) * 7 % NODES;
        targets[i] = (uint32_t)sg_random_below(&random, i % 5 ? NODES : HUBS) * 331 % NODES;
    }
    assert_ok(simgraph_context_set_threads(ctx, threads));
    assert_ok(simgraph_score_pairs(ctx, model, count, sources, targets, scores));
    for (uint32_t i = 0; i < count; i++) {
        double single = 0;
        assert_ok(simgraph_score(ctx, model, sources[i], targets[i], &single));
        assert_close(scores[i], single, 0, 0);
    }
}

static void check_graph(uint64_t seed, bool weighted, bool directed, const char *direction)
{
    const uint32_t depths[] = {10, 1, 10, 15, DEEPEST, 3, 10};
    simgraph_graph *graph = skewed_graph(seed, weighted, directed);
    for (uint64_t i = 0; local_measures[i]; i++) {
        char measure[96];
        snprintf(measure, sizeof measure, "%s%sdirection=%s", local_measures[i],
                 strchr(local_measures[i], ':') ? "," : ":", direction);
        simgraph_model *model = new_model(graph, measure);
        check_rankings(model, (i + seed) % 2, depths[(i + seed) % 7]);
        check_short_list(model, seed % 2);
        check_pairs(model, i % 4 == seed % 4 ? 300 : PAIRS, (uint32_t)(1 + (i + seed) % 3));
        simgraph_model_free(model);
    }
    simgraph_graph_free(graph);
}

static void unweighted(void **state)
{
    (void)state;
    check_graph(0, false, false, "out");
    check_graph(1, false, true, "through");
}

static void weighted(void **state)
{
    (void)state;
    check_graph(2, true, false, "out");
    check_graph(3, true, true, "in");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(unweighted), cmocka_unit_test(weighted)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
