/* `learned` finds the rule that made a graph, and its scores are the chances that they claim. */
#include "planted.h"

#include <math.h>

enum { K = 10 };

/* The share of the missing links that are among their source's K best. */
static double recall(const planted *graphs, const char *measure)
{
    simgraph_model *model = new_model(graphs->graph, measure);
    simgraph_query query = {sizeof query, .exclude_links = true};
    double found = 0;
    double missing = 0;
    for (simgraph_node source = 0; source < PLANTED_NODES; source++) {
        simgraph_node targets[K];
        double scores[K];
        uint32_t count = 0;
        assert_ok(simgraph_top_k(ctx, model, &query, source, K, targets, scores, &count));
        for (uint32_t i = 0; i < count; i++)
            found += has_link(graphs->missing, source, targets[i]);
        for (simgraph_node target = 0; target < PLANTED_NODES; target++)
            missing += has_link(graphs->missing, source, target) &&
                       !has_link(graphs->graph, source, target);
    }
    simgraph_model_free(model);
    return found / missing;
}

static void check_recall(planted_rule rule, double least, const char *rival, double lead)
{
    planted graphs = plant(rule);
    double own = recall(&graphs, "learned:effort=0.3");
    double other = recall(&graphs, rival);
    free_planted(&graphs);
    print_message("recall %.3f, and %.3f by %s\n", own, other, rival);
    assert_true(own >= least);
    assert_true(own >= other + lead);
}

static void learns_communities(void **state)
{
    (void)state;
    check_recall(RULE_COMMUNITIES, 0.7, "ra", -0.03);
}

static void learns_three_steps(void **state)
{
    (void)state;
    check_recall(RULE_PARTNERS, 0.7, "ra", 0.5);
    check_recall(RULE_TYPES, 0.7, "ra", 0.5);
}

static void learns_reciprocity(void **state)
{
    (void)state;
    check_recall(RULE_MUTUAL, 0.8, "ra", 0.7);
}

static void learns_from_weights(void **state)
{
    (void)state;
    check_recall(RULE_WEIGHTS, 0.25, "ra", 0.03);
}

static void learns_from_times(void **state)
{
    (void)state;
    check_recall(RULE_FASHION, 0.3, "learned:effort=0.3,times=ignore", 0.15);
}

/* In each range of scores, about as many pairs are missing links as the scores add up to. */
static void check_calibration(planted_rule rule, double highest)
{
    enum { RANGES = 4 };
    const double limits[RANGES] = {0.003, 0.03, 0.3, 1};
    planted graphs = plant(rule);
    simgraph_model *model = new_model(graphs.graph, "learned");
    double expected[RANGES] = {0};
    double found[RANGES] = {0};
    for (simgraph_node source = 0; source < PLANTED_NODES; source++) {
        double scores[PLANTED_NODES];
        assert_ok(simgraph_score_row(ctx, model, source, scores));
        for (simgraph_node target = 0; target < PLANTED_NODES; target++) {
            if (has_link(graphs.graph, source, target)) continue;
            assert_true(scores[target] <= highest);
            size_t range = 0;
            while (scores[target] > limits[range])
                range++;
            expected[range] += scores[target];
            found[range] += has_link(graphs.missing, source, target);
        }
    }
    for (size_t range = 0; range < RANGES; range++) {
        print_message("up to %g: %.0f for %.1f\n", limits[range], found[range], expected[range]);
        assert_close(found[range], expected[range], 0.25, 4 * sqrt(expected[range] + 1));
    }
    simgraph_model_free(model);
    free_planted(&graphs);
}

static void scores_are_chances(void **state)
{
    (void)state;
    check_calibration(RULE_COMMUNITIES, 1);
    check_calibration(RULE_PARTNERS, 1);
}

static void promises_nothing_on_a_random_graph(void **state)
{
    (void)state;
    check_calibration(RULE_NONE, 0.02); /* the true chance is 0.0022 */
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(learns_communities),
                                       cmocka_unit_test(learns_three_steps),
                                       cmocka_unit_test(learns_reciprocity),
                                       cmocka_unit_test(learns_from_weights),
                                       cmocka_unit_test(learns_from_times),
                                       cmocka_unit_test(scores_are_chances),
                                       cmocka_unit_test(promises_nothing_on_a_random_graph)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
