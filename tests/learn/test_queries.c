/* All queries of a `learned` model agree, on any graph and any processor. */
#include "base/context.h"
#include "planted.h"
#include "support/queries.h"

#include <stdlib.h>
#include <string.h>

static const char quick[] = "learned:effort=0.05";

static double *all_scores(const simgraph_model *model)
{
    uint32_t nodes = simgraph_graph_node_count(simgraph_model_graph(model));
    double *scores = calloc((size_t)nodes * nodes + 1, sizeof *scores);
    assert_non_null(scores);
    assert_ok(simgraph_score_block(ctx, model, nodes, NULL, nodes, NULL, scores));
    for (size_t i = 0; i < (size_t)nodes * nodes; i++)
        assert_true(i / nodes == i % nodes ? scores[i] == 0 : scores[i] > 0 && scores[i] <= 1);
    return scores;
}

/* Every node of a small graph is a candidate, so its rankings are exact. */
static void small_graphs_are_ranked_exactly(void **state)
{
    (void)state;
    const graph_shape shapes[] = {
        {1, 60, 200, .hubs = 2, .parts = 2},
        {2, 50, 200, .directed = true, .weighted = true},
        {3, 70, 40, .weighted = true, .whole_weights = true},
        {4, 6, .edges = 200},
        {5, 5, 2, .directed = true},
        {6, 4, .edges = 0},
        {7, 2, .edges = 5},
        {8, 1, .edges = 0},
    };
    for (size_t i = 0; i < SG_LENGTH(shapes); i++) {
        sample_graph sample = random_graph(shapes[i]);
        simgraph_model *model = new_model(sample.graph, "learned");
        double *scores = all_scores(model);
        check_all_queries(model, &(expected_scores){.scores = scores, .exact_ties = true});
        free(scores);
        simgraph_model_free(model);
        free_sample(&sample);
    }
}

static void a_graph_without_nodes_has_no_pairs(void **state)
{
    (void)state;
    simgraph_graph *graph = NULL;
    assert_ok(
        simgraph_graph_from_edges(ctx, &(simgraph_edges){.size = sizeof(simgraph_edges)}, &graph));
    simgraph_model *model = new_model(graph, "learned");
    simgraph_cursor *cursor = NULL;
    uint64_t count = 1;
    assert_ok(simgraph_cursor_top_k(ctx, model, NULL, 3, &cursor));
    assert_ok(simgraph_cursor_next(ctx, cursor, 1, NULL, NULL, NULL, &count));
    assert_int_equal(count, 0);
    simgraph_cursor_free(cursor);
    simgraph_model_free(model);
    simgraph_graph_free(graph);
}

/* Drains a cursor, checks its scores against those of the same pairs alone, and counts them. */
static uint64_t check_cursor(const simgraph_model *model, simgraph_cursor *cursor)
{
    enum { ROOM = 4096 };
    static simgraph_node sources[ROOM];
    static simgraph_node targets[ROOM];
    static double ranked[ROOM];
    static double alone[ROOM];
    uint64_t total = 0;
    for (uint64_t count = 1; count; total += count) {
        assert_ok(simgraph_cursor_next(ctx, cursor, ROOM, sources, targets, ranked, &count));
        assert_ok(simgraph_score_pairs(ctx, model, count, sources, targets, alone));
        assert_memory_equal(ranked, alone, count * sizeof *ranked);
        for (uint64_t i = 0; i < count; i++)
            assert_false(has_link(simgraph_model_graph(model), sources[i], targets[i]));
    }
    simgraph_cursor_free(cursor);
    return total;
}

/* Here walks are cut short, and many sources have no link at all. */
static void lists_are_full_and_scores_agree(void **state)
{
    (void)state;
    const uint64_t nodes = 2000;
    for (int directed = 0; directed < 2; directed++) {
        sample_graph sample = random_graph(
            (graph_shape){9, (uint32_t)nodes, 1000, .hubs = 3, .parts = 2, .directed = directed});
        simgraph_model *model = new_model(sample.graph, quick);
        simgraph_query query = {sizeof query, .exclude_links = true};
        simgraph_cursor *cursor = NULL;
        assert_ok(simgraph_cursor_top_k(ctx, model, &query, 10, &cursor));
        assert_int_equal(check_cursor(model, cursor), 10 * nodes);
        assert_ok(simgraph_cursor_best(ctx, model, &query, 500, &cursor));
        assert_int_equal(check_cursor(model, cursor), 500);

        const simgraph_node few[] = {1999, 700, 1500};
        query.sources = few;
        query.source_count = SG_LENGTH(few);
        assert_ok(simgraph_cursor_top_k(ctx, model, &query, 1200, &cursor));
        assert_int_equal(check_cursor(model, cursor), 1200 * SG_LENGTH(few));
        simgraph_model_free(model);
        free_sample(&sample);
    }
}

static double *scores_with(const simgraph_graph *graph, const char *measure, uint32_t threads,
                           simgraph_instructions instructions)
{
    uint32_t usual_threads = ctx->threads;
    simgraph_instructions widest = ctx->instructions;
    ctx->threads = threads;
    ctx->instructions = SG_MIN(instructions, widest);
    simgraph_model *model = new_model(graph, measure);
    double *scores = all_scores(model);
    simgraph_model_free(model);
    ctx->threads = usual_threads;
    ctx->instructions = widest;
    return scores;
}

static void only_the_seed_changes_the_bits(void **state)
{
    (void)state;
    const size_t bytes = sizeof(double) * PLANTED_NODES * PLANTED_NODES;
    const planted_rule rules[] = {RULE_MUTUAL, RULE_FASHION};
    for (size_t i = 0; i < SG_LENGTH(rules); i++) {
        planted graphs = plant(rules[i]);
        double *plain = scores_with(graphs.graph, quick, 1, SIMGRAPH_INSTRUCTIONS_PORTABLE);
        double *fast = scores_with(graphs.graph, quick, 5, SIMGRAPH_INSTRUCTIONS_AVX512);
        double *reseeded = scores_with(graphs.graph, "learned:effort=0.05,seed=1", 1,
                                       SIMGRAPH_INSTRUCTIONS_AVX512);
        assert_memory_equal(plain, fast, bytes);
        assert_memory_not_equal(plain, reseeded, bytes);
        free(plain);
        free(fast);
        free(reseeded);
        free_planted(&graphs);
    }
}

static void types_that_never_link_are_not_offered(void **state)
{
    (void)state;
    planted graphs = plant(RULE_TYPES);
    simgraph_model *model = new_model(graphs.graph, quick);
    simgraph_node targets[PLANTED_NODES];
    double scores[PLANTED_NODES];
    uint32_t count = 0;
    assert_ok(simgraph_top_k(ctx, model, NULL, 0, PLANTED_NODES, targets, scores, &count));
    assert_int_equal(count, PLANTED_NODES / 2);
    for (uint32_t i = 0; i < count; i++)
        assert_int_equal(targets[i] / GROUP_SIZE % 2, 1);
    assert_ok(simgraph_score(ctx, model, 0, 1, scores));
    assert_true(scores[0] == 0);
    simgraph_model_free(model);
    free_planted(&graphs);
}

static void a_newcomer_is_sent_to_its_group(void **state)
{
    (void)state;
    enum { K = 5 };
    const planted_rule rules[] = {RULE_COMMUNITIES, RULE_WEIGHTS, RULE_TYPES};
    for (size_t rule = 0; rule < SG_LENGTH(rules); rule++) {
        planted graphs = plant(rules[rule]);
        simgraph_model *model = new_model(graphs.graph, "learned:effort=0.2");
        const simgraph_node links[] = {20, 22, 24, 26, 28, 30};
        simgraph_newcomer newcomer = {sizeof newcomer, links, SG_LENGTH(links), NULL};
        simgraph_query query = {sizeof query, .exclude_links = true,
                                .source_type = rules[rule] == RULE_TYPES ? "person" : NULL};
        simgraph_node targets[K];
        double scores[K];
        uint32_t count = 0;
        assert_ok(
            simgraph_top_k_newcomer(ctx, model, &query, &newcomer, K, targets, scores, &count));
        assert_int_equal(count, K);
        for (uint32_t i = 0; i < K; i++) {
            assert_int_equal(targets[i] / GROUP_SIZE, 1);
            assert_true(targets[i] % 2 || targets[i] > 30);
        }
        newcomer.count = 0;
        assert_ok(
            simgraph_top_k_newcomer(ctx, model, &query, &newcomer, K, targets, scores, &count));
        assert_int_equal(count, K);
        simgraph_model_free(model);
        free_planted(&graphs);
    }
}

typedef struct bar {
    double reached;
    double stop_at;
} bar;

static bool follow_bar(void *user, const char *stage, double fraction)
{
    bar *self = user;
    if (fraction == 0 && self->reached == 0) return true;
    assert_string_equal(stage, "learning");
    assert_true(fraction >= self->reached && fraction <= 1);
    self->reached = fraction;
    return fraction < self->stop_at;
}

static void training_is_one_bar_that_can_be_stopped(void **state)
{
    (void)state;
    planted graphs = plant(RULE_COMMUNITIES);
    const double stops[] = {0.3, 0.66, 2};
    for (size_t i = 0; i < SG_LENGTH(stops); i++) {
        bar progress = {.stop_at = stops[i]};
        simgraph_context *own = simgraph_context_new();
        simgraph_context_set_progress(own, follow_bar, &progress);
        simgraph_model *model = NULL;
        assert_int_equal(simgraph_model_new(own, graphs.graph, "learned:effort=0.2", &model),
                         stops[i] < 1 ? SIMGRAPH_ERROR_CANCELLED : SIMGRAPH_OK);
        simgraph_model_free(model);
        simgraph_context_free(own);
    }
    free_planted(&graphs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(small_graphs_are_ranked_exactly),
                                       cmocka_unit_test(a_graph_without_nodes_has_no_pairs),
                                       cmocka_unit_test(lists_are_full_and_scores_agree),
                                       cmocka_unit_test(only_the_seed_changes_the_bits),
                                       cmocka_unit_test(types_that_never_link_are_not_offered),
                                       cmocka_unit_test(a_newcomer_is_sent_to_its_group),
                                       cmocka_unit_test(training_is_one_bar_that_can_be_stopped)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
