/* Splits by time, by source and with reverse arcs, against a plain list of events. */
#include "base/random.h"
#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NODES = 60, EVENTS = 700, TIMES = 50 };

/* Many events share a time, pairs recur, and the higher ids arrive late. */
typedef struct history {
    bool directed;
    simgraph_node sources[EVENTS];
    simgraph_node targets[EVENTS];
    double times[EVENTS];
    double weights[EVENTS];
} history;

static history random_history(uint64_t seed, bool directed)
{
    history past = {.directed = directed};
    sg_random random = {seed};
    for (uint32_t i = 0; i < EVENTS; i++) {
        uint32_t time = (uint32_t)sg_random_below(&random, TIMES);
        uint32_t arrived = NODES - TIMES + time + 1;
        past.sources[i] = (simgraph_node)sg_random_below(&random, arrived) * 7 % NODES;
        past.targets[i] = (simgraph_node)sg_random_below(&random, arrived) * 7 % NODES;
        past.times[i] = time;
        past.weights[i] = (double)(1 + sg_random_below(&random, 3));
    }
    return past;
}

static simgraph_graph *graph_of(const history *past, bool timed)
{
    simgraph_edges edges = {.size = sizeof edges,
                            .count = EVENTS,
                            .sources = past->sources,
                            .targets = past->targets,
                            .weights = past->weights,
                            .directed = past->directed,
                            .mirrored = SIMGRAPH_MIRRORED_SUM,
                            .times = timed ? past->times : NULL};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    return graph;
}

typedef struct matrix {
    double at[NODES][NODES];
} matrix;

/* The weights of the events from `start` up to `end`. */
static matrix weights_between(const history *past, double start, double end)
{
    matrix sums = {0};
    for (uint32_t i = 0; i < EVENTS; i++) {
        simgraph_node u = past->sources[i];
        simgraph_node v = past->targets[i];
        if (u == v || past->times[i] < start || past->times[i] >= end) continue;
        sums.at[u][v] += past->weights[i];
        if (!past->directed) sums.at[v][u] += past->weights[i];
    }
    return sums;
}

static simgraph_node old_id(const simgraph_graph *graph, simgraph_node node)
{
    const char *label = simgraph_graph_label(graph, node);
    return label ? (simgraph_node)strtol(label, NULL, 10) : node;
}

static matrix training_of(const simgraph_split *split, uint32_t fold)
{
    matrix found = {0};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_split_training(ctx, split, fold, &graph));
    for (simgraph_node node = 0; node < simgraph_graph_node_count(graph); node++) {
        const simgraph_node *others = NULL;
        const double *weights = NULL;
        for (uint32_t i = simgraph_graph_neighbors(graph, node, &others, &weights); i-- > 0;)
            found.at[old_id(graph, node)][old_id(graph, others[i])] = weights ? weights[i] : 1;
    }
    simgraph_graph_free(graph);
    return found;
}

static matrix held_out_of(const simgraph_split *split, uint32_t fold)
{
    matrix found = {0};
    const simgraph_graph *graph = simgraph_split_summarize(split)->graph;
    const simgraph_node *sources = NULL;
    const simgraph_node *targets = NULL;
    for (uint64_t i = simgraph_split_held_out(split, fold, &sources, &targets); i-- > 0;) {
        simgraph_node u = old_id(graph, sources[i]);
        simgraph_node v = old_id(graph, targets[i]);
        found.at[u][v]++;
        found.at[v][u] += !simgraph_graph_is_directed(graph);
    }
    return found;
}

static double plain_cut(const history *past, double share)
{
    double counts[TIMES] = {0};
    double total = 0;
    for (uint32_t i = 0; i < EVENTS; i++) {
        counts[(int)past->times[i]] += past->sources[i] != past->targets[i];
        total += past->sources[i] != past->targets[i];
    }
    int cut = TIMES;
    for (double later = 0; later < round(share * total);)
        later += counts[--cut];
    return cut;
}

static void latest_holds_out_the_new_pairs(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 8; seed++) {
        history past = random_history(seed, seed % 2);
        simgraph_graph *graph = graph_of(&past, true);
        simgraph_split_options options = {.latest = 0.1 + 0.07 * seed};
        simgraph_split *split = new_split(graph, options);
        simgraph_graph_free(graph);
        const simgraph_split_summary *summary = simgraph_split_summarize(split);
        assert_close(summary->cut, plain_cut(&past, options.latest), 0, 0);

        matrix before = weights_between(&past, 0, summary->cut);
        matrix after = weights_between(&past, summary->cut, TIMES);
        matrix training = training_of(split, 0);
        matrix held_out = held_out_of(split, 0);
        bool seen[NODES] = {0};
        uint32_t seen_count = 0;
        for (uint32_t u = 0; u < NODES; seen_count += seen[u++])
            for (uint32_t v = 0; v < NODES; v++)
                seen[u] |= before.at[u][v] > 0 || before.at[v][u] > 0;
        assert_int_equal(simgraph_graph_node_count(summary->graph), seen_count);
        for (uint32_t u = 0; u < NODES; u++)
            for (uint32_t v = 0; v < NODES; v++) {
                assert_close(training.at[u][v], before.at[u][v], 0, 0);
                assert_close(held_out.at[u][v],
                             after.at[u][v] > 0 && before.at[u][v] == 0 && seen[u] && seen[v], 0,
                             0);
            }
        assert_true(summary->test_left_out->unknown_nodes > 0 && summary->warning_count == 0);
        assert_close(mean_of(split, "ra", "auc"), reference_metric(split, &options, 0, "ra", "auc"),
                     1e-12, 0);
        simgraph_split_free(split);
    }
}

/* What a measure becomes in the fold, and all the scores that it then gives. */
static matrix scores_after_tuning(const history *past, double share, const char *measure,
                                  const char *metric)
{
    simgraph_graph *graph = graph_of(past, true);
    simgraph_split *split = new_split(graph, (simgraph_split_options){.latest = share});
    simgraph_evaluation *evaluation = NULL;
    const simgraph_result *result = evaluate_one(split, measure, metric, &evaluation);
    simgraph_graph *training = NULL;
    assert_ok(simgraph_split_training(ctx, split, 0, &training));
    simgraph_model *model = new_model(training, result->tuned ? result->tuned[0] : measure);
    uint32_t nodes = simgraph_graph_node_count(training);
    matrix scores = {0};
    assert_ok(simgraph_score_block(ctx, model, nodes, NULL, nodes, NULL, (double *)&scores));
    simgraph_model_free(model);
    simgraph_graph_free(training);
    simgraph_evaluation_free(evaluation);
    simgraph_split_free(split);
    simgraph_graph_free(graph);
    return scores;
}

/* The other future has other pairs, weights and times, and nodes that the first never has. */
static void later_events_change_no_score(void **state)
{
    (void)state;
    const double share = 0.25;
    const char *const measures[] = {
        "ra1", "pearson", "pagerank", "ra1:threshold=auto", "rp3:beta=auto", "katz:decay=auto"};
    for (uint32_t seed = 0; seed < 4; seed++) {
        history first = random_history(seed, seed % 2);
        history second = first;
        double cut = plain_cut(&first, share);
        for (uint32_t i = 0; i < EVENTS; i++) {
            if (first.times[i] < cut || first.sources[i] == first.targets[i]) continue;
            second.sources[i] = i % 3 ? (first.targets[i] + 1 + i % 5) % NODES : NODES + i;
            second.weights[i] = 100;
            second.times[i] = cut + (first.times[i] - cut) * 1000;
        }
        for (uint32_t i = 0; i < 2 * LENGTH(measures); i++) {
            const char *metric = i % 2 ? "precision@20%" : "ndcg@5";
            matrix expected = scores_after_tuning(&first, share, measures[i / 2], metric);
            matrix actual = scores_after_tuning(&second, share, measures[i / 2], metric);
            assert_memory_equal(&actual, &expected, sizeof actual);
        }
    }
}

static void check_partition(const matrix *whole, const simgraph_split *split, uint32_t fold)
{
    matrix training = training_of(split, fold);
    matrix held_out = held_out_of(split, fold);
    for (uint32_t u = 0; u < NODES; u++)
        for (uint32_t v = 0; v < NODES; v++)
            assert_close(training.at[u][v] + held_out.at[u][v] * whole->at[u][v], whole->at[u][v],
                         0, 0);
}

static void check_source(const matrix *whole, const matrix *last, const matrix *held_out,
                         uint32_t u, bool directed)
{
    enum { WANTED = 3 };
    double degree = 0;
    double taken = 0;
    for (uint32_t v = 0; v < NODES; v++) {
        degree += whole->at[u][v] > 0;
        taken += held_out->at[u][v];
    }
    double expected = degree > WANTED ? WANTED : 0;
    assert_true(directed ? taken == expected : taken >= expected);
    for (uint32_t kept = 0; kept < NODES; kept++) {
        if (whole->at[u][kept] == 0 || held_out->at[u][kept] > 0) continue;
        double no_earlier = 0;
        for (uint32_t v = 0; v < NODES; v++)
            no_earlier += held_out->at[u][v] > 0 && last->at[u][v] >= last->at[u][kept];
        assert_true(no_earlier >= expected);
    }
}

static void leave_out_takes_the_latest_of_each_source(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 8; seed++) {
        bool timed = seed >= 4;
        history past = random_history(seed, seed % 2);
        matrix whole = weights_between(&past, 0, TIMES);
        matrix last = {0};
        for (uint32_t i = 0; timed && i < EVENTS; i++) {
            double *time = &last.at[past.sources[i]][past.targets[i]];
            *time = fmax(*time, past.times[i]);
            if (!past.directed) last.at[past.targets[i]][past.sources[i]] = *time;
        }
        simgraph_graph *graph = graph_of(&past, timed);
        simgraph_split *split =
            new_split(graph, (simgraph_split_options){.leave_out = 3, .folds = timed ? 0 : 2});
        matrix held_out = held_out_of(split, 0);
        matrix other_draw = held_out_of(split, 1);
        assert_memory_not_equal(&held_out, &other_draw, sizeof held_out);
        check_partition(&whole, split, 0);
        for (uint32_t u = 0; u < NODES; u++)
            check_source(&whole, &last, &held_out, u, past.directed);
        simgraph_split_free(split);
        simgraph_graph_free(graph);
    }
}

static void reverse_arcs_stay_unless_asked(void **state)
{
    (void)state;
    history past = random_history(1, true);
    matrix whole = weights_between(&past, 0, TIMES);
    simgraph_graph *graph = graph_of(&past, false);
    const simgraph_split_options kinds[] = {{.folds = 3},
                                            {.holdout = 0.3, .keep_connected = true},
                                            {.leave_out = 2},
                                            {.test_sources = past.sources,
                                             .test_targets = past.targets,
                                             .test_count = 99,
                                             .remove_test_edges = true}};
    for (uint32_t i = 0; i < 2 * LENGTH(kinds); i++) {
        simgraph_split_options options = kinds[i / 2];
        options.hide_reverse = i % 2;
        simgraph_split *split = new_split(graph, options);
        matrix training = training_of(split, 0);
        matrix held_out = held_out_of(split, 0);
        uint32_t given_away = 0;
        for (uint32_t u = 0; u < NODES; u++)
            for (uint32_t v = 0; v < NODES; v++)
                given_away += held_out.at[u][v] > 0 && training.at[v][u] > 0;
        assert_int_equal(given_away == 0, options.hide_reverse);
        check_partition(&whole, split, 0);
        if (options.folds)
            assert_int_equal(simgraph_split_summarize(split)->held_out,
                             simgraph_graph_edge_count(graph));
        assert_close(mean_of(split, "cn", "auc") * simgraph_split_summarize(split)->folds,
                     reference_metric(split, &options, 0, "cn", "auc") +
                         (options.folds ? reference_metric(split, &options, 1, "cn", "auc") +
                                              reference_metric(split, &options, 2, "cn", "auc")
                                        : 0),
                     1e-12, 0);
        simgraph_split_free(split);
    }
    simgraph_graph_free(graph);
}

static void refuse(const double *times, simgraph_split_options options, simgraph_status status,
                   const char *message)
{
    simgraph_edges edges = {.size = sizeof edges,
                            .count = 4,
                            .sources = (const simgraph_node[]){0, 1, 0, 2},
                            .targets = (const simgraph_node[]){1, 2, 1, 3},
                            .times = times};
    simgraph_graph *graph = NULL;
    simgraph_split *split = NULL;
    options.size = sizeof options;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    assert_fails(simgraph_split_new(ctx, graph, &options, &split), status, message);
    simgraph_graph_free(graph);
}

static void refusals_name_the_cause(void **state)
{
    (void)state;
    const double rising[] = {1, 2, 3, 4};
    const double same[] = {7, 7, 7, 7};
    const simgraph_status input = SIMGRAPH_ERROR_INPUT;
    const simgraph_status argument = SIMGRAPH_ERROR_ARGUMENT;
    refuse(NULL, (simgraph_split_options){.latest = 0.5}, input, "--time");
    refuse(rising, (simgraph_split_options){.latest = 0.1}, input, "none to test");
    refuse(
        rising, (simgraph_split_options){.latest = 0.5}, input,
        "at 3, which leaves nothing to test: of the later pairs, 1 were linked before and 1 have");
    refuse(same, (simgraph_split_options){.latest = 0.25}, input, "nothing to train on");
    refuse(rising, (simgraph_split_options){.latest = NAN}, argument, "--latest must be a share");
    refuse(rising, (simgraph_split_options){.latest = 0.5, .folds = 2}, argument,
           "leave out --folds");
    refuse(rising, (simgraph_split_options){.latest = 0.5, .hide_reverse = true}, argument,
           "--hide-reverse");
    refuse(rising, (simgraph_split_options){.leave_out = 1, .holdout = 0.5}, argument,
           "leave out --holdout");
    refuse(rising, (simgraph_split_options){.leave_out = 1, .keep_connected = true}, argument,
           "--keep-connected");
    refuse(rising, (simgraph_split_options){.leave_out = 1, .folds = 2}, argument, "one fold");
    refuse(NULL, (simgraph_split_options){.leave_out = 2}, input, "the most that any has is 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(latest_holds_out_the_new_pairs),
        cmocka_unit_test(later_events_change_no_score),
        cmocka_unit_test(leave_out_takes_the_latest_of_each_source),
        cmocka_unit_test(reverse_arcs_stay_unless_asked),
        cmocka_unit_test(refusals_name_the_cause),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
