/* On large graphs every path must give the bits of the single-pair call, which test_reference.c
 * ties to the definitions. */
#include "base/random.h"
#include "local/large.h"

#include <stdio.h>
#include <string.h>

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
