/* The self-join against the plain formulas on every pair, with rows enough for several workers. */
#include "base/machine.h"
#include "base/random.h"
#include "product/local/prefix.h"
/* This comes last, since its global context would be shadowed above. */
#include "support/support.h"

enum { RECORDS = 2400, WORDS = 2048, MOST_PAIRS = 1 << 20 };

static uint64_t words_of[RECORDS][WORDS / 64];
static uint16_t overlaps[RECORDS][RECORDS];
static simgraph_node sources[MOST_PAIRS];
static simgraph_node targets[MOST_PAIRS];
static double scores[MOST_PAIRS];

/* A family is one record with more and more of its draws changed. One family in 40 has records so
 * long that their prefixes are sorted, and the first `copies` records are all alike. */
static simgraph_graph *record_graph(uint32_t copies)
{
    memset(words_of, 0, sizeof words_of);
    sg_random own = {1};
    uint64_t count = 0;
    for (simgraph_node i = 0; i < RECORDS; i++) {
        const simgraph_node record = i * 7 % RECORDS;
        sg_random family = {i < copies ? 1 : i / 5};
        uint64_t draws = i < copies ? 60 : i / 5 % 40 ? sg_random_below(&family, 200) : 1500;
        for (; draws > 0; draws--) {
            double draw = sg_random_unit(&family);
            if (i >= copies && sg_random_below(&own, 60) < i % 5) draw = sg_random_unit(&own);
            uint32_t word = (uint32_t)(draw * draw * draw * WORDS) * 5 % WORDS;
            if (sg_bit(words_of[record], word)) continue;
            sg_bit_set(words_of[record], word);
            sources[count] = record;
            targets[count++] = RECORDS + word;
        }
    }
    simgraph_edges edges = {sizeof edges, count, sources, targets, .directed = true};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));

    for (simgraph_node u = 0; u < RECORDS; u++) {
        sg_vector row = sg_sparse_row(&graph->adjacency, u);
        for (simgraph_node v = 0; v <= u; v++) {
            uint16_t common = 0;
            for (uint32_t i = 0; i < row.count; i++)
                common += sg_bit(words_of[v], row.indices[i] - RECORDS);
            overlaps[u][v] = overlaps[v][u] = common;
        }
    }
    return graph;
}

static double plain_score(bool cosine, simgraph_node u, simgraph_node v)
{
    double common = overlaps[u][v];
    double a = overlaps[u][u];
    double b = overlaps[v][v];
    return common == 0 ? 0 : common / (cosine ? sqrt(a * b) : a + b - common);
}

static void check_cutoff(const simgraph_graph *graph, bool cosine, double cutoff, bool joined)
{
    simgraph_model *model = new_model(graph, cosine ? "cosine" : "jaccard");
    simgraph_cursor *cursor = NULL;
    assert_ok(simgraph_cursor_cutoff(ctx, model, NULL, cutoff, &cursor));
    uint64_t total = 0;
    for (uint64_t count = 1; count; total += count)
        assert_ok(simgraph_cursor_next(ctx, cursor, MOST_PAIRS - total, sources + total,
                                       targets + total, scores + total, &count));
    simgraph_cursor_free(cursor);
    assert_int_equal(sg_local_of(model)->prefixes->partners.offsets != NULL, joined);
    simgraph_model_free(model);

    for (uint64_t i = 0; i < total; i++) {
        assert_close(scores[i], plain_score(cosine, sources[i], targets[i]), 1e-14, 0);
        assert_true(scores[i] > cutoff - 1e-12 && sources[i] != targets[i]);
        assert_true(i == 0 || sources[i] > sources[i - 1] || targets[i] != targets[i - 1]);
    }
    uint64_t expected = 0;
    for (simgraph_node u = 0; u < RECORDS; u++)
        for (simgraph_node v = 0; v < u; v++)
            expected += plain_score(cosine, u, v) > cutoff - 1e-12;
    assert_true(expected > 0);
    assert_int_equal(total, 2 * expected);
}

static void the_join_finds_every_pair(void **state)
{
    (void)state;
    simgraph_graph *graph = record_graph(0);
    const double cutoffs[] = {0.9, 0.95, 0.8, 1};
    for (uint32_t i = 0; i < 4; i++) {
        assert_ok(simgraph_context_set_threads(ctx, 4 - i));
        assert_ok(simgraph_context_set_instructions(ctx, i == 2 ? SIMGRAPH_INSTRUCTIONS_PORTABLE
                                                                : sg_machine_instructions()));
        check_cutoff(graph, i % 2, cutoffs[i], true);
    }
    simgraph_graph_free(graph);
}

static void too_many_pairs_go_source_by_source(void **state)
{
    (void)state;
    simgraph_graph *graph = record_graph(400);
    assert_ok(simgraph_context_set_threads(ctx, 2));
    check_cutoff(graph, false, 0.9, false);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_join_finds_every_pair),
                                       cmocka_unit_test(too_many_pairs_go_source_by_source)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
