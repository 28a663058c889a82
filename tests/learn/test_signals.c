/* An explanation adds up, and names the rule that made the graph and the nodes on its paths. */
#include "planted.h"

#include <math.h>
#include <string.h>

static double log_odds(double chance)
{
    return log(chance / (1 - chance));
}

static bool is_adjacent(const simgraph_graph *graph, simgraph_node a, simgraph_node b)
{
    return has_link(graph, a, b) || has_link(graph, b, a);
}

/* Whether a path of the signal's kind leads from the source through a node to the target. */
static bool lies_on_path(const simgraph_graph *graph, const char *name, simgraph_node source,
                         simgraph_node node, simgraph_node target)
{
    bool out = has_link(graph, source, node);
    bool in = has_link(graph, node, source);
    if (strcmp(name, "through") == 0) return out && has_link(graph, node, target);
    if (strcmp(name, "both-follow") == 0) return out && has_link(graph, target, node);
    if (strcmp(name, "both-followed") == 0) return in && has_link(graph, node, target);
    if (strcmp(name, "back-through") == 0) return in && has_link(graph, target, node);
    if (!out && !in) return false;
    if (strcmp(name, "common-neighbors") == 0) return is_adjacent(graph, node, target);
    for (simgraph_node next = 0; strcmp(name, "three-steps") == 0 && next < PLANTED_NODES; next++)
        if (next != source && is_adjacent(graph, node, next) && is_adjacent(graph, next, target))
            return true;
    return false;
}

static void check_nodes(const simgraph_graph *graph, const simgraph_signal *signal,
                        simgraph_node source, simgraph_node target)
{
    uint32_t on_paths = 0;
    for (simgraph_node node = 0; node < PLANTED_NODES; node++)
        on_paths += lies_on_path(graph, signal->name, source, node, target);
    assert_int_equal(signal->node_count, on_paths);
    double total = 0;
    for (uint32_t i = 0; i < signal->node_count; i++) {
        assert_true(lies_on_path(graph, signal->name, source, signal->nodes[i], target));
        assert_true(i == 0 || fabs(signal->shares[i]) <= fabs(signal->shares[i - 1]));
        total += signal->shares[i];
    }
    if (on_paths) assert_close(total, signal->effect, 1e-12, 0);
}

/* Checks the explanation of a source's best target, and returns the effect of one signal. */
static double check_best_target(const simgraph_model *model, simgraph_node source, const char *name)
{
    const simgraph_graph *graph = simgraph_model_graph(model);
    simgraph_query query = {sizeof query, .exclude_links = true};
    simgraph_node target = 0;
    double score = 0;
    uint32_t count = 0;
    assert_ok(simgraph_top_k(ctx, model, &query, source, 1, &target, &score, &count));
    simgraph_signals *signals = NULL;
    assert_ok(simgraph_signals_new(ctx, model, source, target, &signals));
    double total = log_odds(simgraph_signals_baseline(signals));
    double named = 0;
    const simgraph_signal *signal = NULL;
    for (uint32_t i = 0; (signal = simgraph_signal_at(signals, i)); i++) {
        assert_true(i == 0 || signal->effect <= simgraph_signal_at(signals, i - 1)->effect);
        check_nodes(graph, signal, source, target);
        total += signal->effect;
        if (strcmp(signal->name, name) == 0) named = signal->effect;
    }
    assert_close(total, log_odds(score), 0, 1e-9);
    simgraph_signals_free(signals);

    simgraph_node nodes[PLANTED_NODES];
    double shares[PLANTED_NODES];
    assert_ok(simgraph_explain(ctx, model, source, target, PLANTED_NODES, nodes, shares, &count));
    double rest = score;
    for (uint32_t i = 0; i < count; i++) {
        assert_true(lies_on_path(graph, "common-neighbors", source, nodes[i], target) ||
                    lies_on_path(graph, "three-steps", source, nodes[i], target));
        rest -= shares[i];
    }
    assert_true(rest > 0 && rest < 1);
    return named;
}

static void check_rule(planted_rule rule, const char *name)
{
    enum { SOURCES = 40 };
    planted graphs = plant(rule);
    simgraph_model *model = new_model(graphs.graph, "learned:effort=0.2");
    double total = 0;
    for (simgraph_node source = 0; source < SOURCES; source++)
        total += check_best_target(model, source, name);
    print_message("%s adds %.2f\n", name, total / SOURCES);
    assert_true(total / SOURCES > 0.5);
    simgraph_model_free(model);
    free_planted(&graphs);
}

static void the_planted_rule_is_named(void **state)
{
    (void)state;
    check_rule(RULE_COMMUNITIES, "proximity");
    check_rule(RULE_PARTNERS, "three-steps");
    check_rule(RULE_MUTUAL, "reverse-link");
    check_rule(RULE_FASHION, "target-activity");
}

static void some_pairs_have_no_signals(void **state)
{
    (void)state;
    planted graphs = plant(RULE_TYPES);
    const struct {
        const char *measure;
        simgraph_node target;
    } cases[] = {{"cn", 1}, {"learned:effort=0.01", 0}, {"learned:effort=0.01", 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        simgraph_model *model = new_model(graphs.graph, cases[i].measure);
        simgraph_signals *signals = NULL;
        assert_ok(simgraph_signals_new(ctx, model, 0, cases[i].target, &signals));
        simgraph_model_free(model);
        assert_null(simgraph_signal_at(signals, 0));
        assert_true(simgraph_signals_baseline(signals) == 0);
        simgraph_signals_free(signals);
    }
    free_planted(&graphs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_planted_rule_is_named),
                                       cmocka_unit_test(some_pairs_have_no_signals)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
