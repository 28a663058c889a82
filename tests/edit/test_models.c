/* Updated models against new ones on a rebuilt graph, for every measure. */
#include "base/memory.h"
#include "replica.h"

#include <stdio.h>
#include <string.h>

enum { K = 5 };

static replica live;

static void assert_same_scores(uint32_t count, const double *actual, const double *expected)
{
    for (uint32_t i = 0; i < count; i++)
        assert_close(actual[i], expected[i], 0, 0);
}

static void assert_same_rankings(const simgraph_model *const models[2], simgraph_node source)
{
    simgraph_query query = {.size = sizeof query, .exclude_links = source % 2};
    simgraph_node targets[2][K];
    double best[2][K];
    double rows[2][MOST_NODES];
    uint32_t counts[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(
            simgraph_top_k(ctx, models[i], &query, source, K, targets[i], best[i], &counts[i]));
        assert_ok(simgraph_score_row(ctx, models[i], source, rows[i]));
    }
    assert_int_equal(counts[0], counts[1]);
    assert_memory_equal(targets[0], targets[1], counts[0] * sizeof(simgraph_node));
    assert_same_scores(counts[0], best[0], best[1]);
    assert_same_scores(live.nodes, rows[0], rows[1]);
}

static void assert_same_newcomers(const simgraph_model *const models[2])
{
    const simgraph_node links[] = {0, 5, live.nodes - 1};
    simgraph_newcomer newcomer = {sizeof newcomer, links, 3, NULL};
    double scores[2][K] = {{0}};
    simgraph_status statuses[2]; /* some measures take no newcomers */
    for (int i = 0; i < 2; i++)
        statuses[i] = simgraph_top_k_newcomer(ctx, models[i], NULL, &newcomer, K,
                                              (simgraph_node[K]){0}, scores[i], &(uint32_t){0});
    assert_int_equal(statuses[0], statuses[1]);
    assert_same_scores(K, scores[0], scores[1]);
}

static void assert_same_pairs(const simgraph_model *const models[2])
{
    enum { PAIRS = 100 }; /* enough to be grouped by node */
    simgraph_node ends[PAIRS + 1];
    double scores[2][PAIRS + 1];
    for (uint32_t i = 0; i <= PAIRS; i++)
        ends[i] = i * i * 7 % live.nodes;
    for (int i = 0; i < 2; i++) {
        assert_ok(simgraph_score_pairs(ctx, models[i], PAIRS, ends, ends + 1, scores[i]));
        assert_ok(simgraph_score(ctx, models[i], 0, live.nodes - 1, &scores[i][PAIRS]));
    }
    assert_same_scores(PAIRS + 1, scores[0], scores[1]);
}

static void assert_same_best(const simgraph_model *const models[2])
{
    simgraph_node ends[2][2][K] = {{{0}}};
    double scores[2][K] = {{0}};
    for (int i = 0; i < 2; i++) {
        simgraph_cursor *cursor;
        uint64_t count;
        assert_ok(simgraph_cursor_best(ctx, models[i], NULL, K, &cursor));
        assert_ok(simgraph_cursor_next(ctx, cursor, K, ends[i][0], ends[i][1], scores[i], &count));
        simgraph_cursor_free(cursor);
    }
    assert_memory_equal(ends[0], ends[1], sizeof ends[0]);
    assert_same_scores(K, scores[0], scores[1]);
}

/* An updated model's file suits the rebuilt graph, and the edited one. */
static void assert_saves(const simgraph_model *model, const simgraph_graph *rebuilt,
                         const simgraph_model *fresh)
{
    static bytes file;
    file.count = 0;
    assert_ok(simgraph_model_write_to(ctx, model, collect, &file));
    assert_ok(simgraph_model_prepare(ctx, fresh));
    for (int i = 0; i < 2; i++) {
        simgraph_model *loaded;
        assert_ok(simgraph_model_read_memory(ctx, i ? live.graph : rebuilt, file.data, file.count,
                                             NULL, &loaded));
        assert_same_rankings((const simgraph_model *[]){loaded, i ? model : fresh}, 1);
        simgraph_model_free(loaded);
    }
}

/* Models skip some versions, and some outlive their successors, so arrays of any age come back. */
static void follow(const char *measure, int kind, uint32_t rounds, uint32_t nodes)
{
    replica_start(&live, kind_numbered(kind), (uint64_t)kind, nodes, 4 * nodes, 2 * nodes);
    simgraph_model *model = new_model(live.graph, measure);
    simgraph_model *lingering = NULL;
    for (uint32_t round = 1; round <= rounds; round++) {
        for (uint32_t batch = 0; batch <= round % 2; batch++)
            simgraph_graph_free(replica_edit(&live, 4));
        simgraph_model *old = model;
        assert_ok(simgraph_model_update(ctx, old, live.graph, &model));
        assert_ptr_equal(simgraph_model_graph(model), live.graph);
        simgraph_model_free(round % 5 ? old : lingering);
        if (round % 5 == 0) lingering = old;

        simgraph_graph *graph = replica_rebuild(&live);
        simgraph_model *fresh = new_model(graph, measure);
        const simgraph_model *const models[] = {model, fresh};
        assert_string_equal(simgraph_model_description(model), simgraph_model_description(fresh));
        for (simgraph_node source = round % 7; source < live.nodes; source += 7)
            assert_same_rankings(models, source);
        assert_same_newcomers(models);
        assert_same_pairs(models);
        if (round % 3 == 0) assert_same_best(models);
        if (round == rounds) assert_saves(model, graph, fresh);
        simgraph_model_free(fresh);
        simgraph_graph_free(graph);
    }
    simgraph_model_free(lingering);
    simgraph_model_free(model);
    simgraph_graph_free(live.graph);
}

static bool is_one_of(const char *name, const char *names)
{
    char padded[64];
    snprintf(padded, sizeof padded, " %s ", name);
    return strstr(names, padded);
}

static void every_measure_agrees_with_a_rebuild(void **state)
{
    (void)state;
    for (uint32_t i = 0; simgraph_measure_at(i); i++) {
        const simgraph_measure *measure = simgraph_measure_at(i);
        if (is_one_of(measure->name, " learned auto custom ")) continue; /* see below */
        const char *text = strcmp(measure->name, "split") ? measure->name : "split:low=1,high=log";
        bool quick = measure->local || is_one_of(text, " vote rp3 l3 walk local-path ");
        for (int kind = 0; kind < 4; kind++)
            if (!(kind % 2 && measure->undirected_only))
                follow(text, kind, quick ? 24 : 3, quick ? 90 : 24);
    }
}

static void parameters_agree_with_a_rebuild(void **state)
{
    (void)state;
    static const char *const measures[] = {"ra:direction=in",
                                           "jaccard:direction=through",
                                           "cosine:direction=both",
                                           "aa:weights=product",
                                           "cosine:via=odd",
                                           "cosine:min-common=2,shrink=1",
                                           "pearson:min-common=2",
                                           "ra1:tail=0.9",
                                           "cosine:weighting=bm25",
                                           "cn:weighting=log",
                                           "ra:half-life=20000",
                                           "rp3:alpha=0.5",
                                           "rp3:keep=5",
                                           "rp3:direction=in",
                                           "vote:side=target,k=3",
                                           "vote:by=rp3,k=4,direction=in",
                                           "vote:by=(ra:weighting=log),k=4"};
    for (size_t i = 0; i < SG_LENGTH(measures); i++)
        for (int kind = 14; kind < 16; kind++)
            follow(measures[i], kind, 12, 70);
}

static void settings_go_along_while_they_fit(void **state)
{
    (void)state;
    const double values[] = {1, 10, 100, 1000};
    simgraph_setting setting = {"values", values, 4};
    simgraph_edges edges = {
        .size = sizeof edges, 3, (simgraph_node[]){0, 1, 2}, (simgraph_node[]){1, 2, 3}};
    simgraph_edit edit = {
        .size = sizeof edit, SIMGRAPH_ADD_EDGES, 1, &(simgraph_node){0}, &(simgraph_node){3}};
    simgraph_edit growth = {.size = sizeof growth, SIMGRAPH_ADD_NODES, 2};
    simgraph_graph *graphs[3];
    simgraph_model *models[3];
    double score;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graphs[0]));
    assert_ok(simgraph_graph_edit(ctx, graphs[0], 1, &edit, &graphs[1]));
    assert_ok(simgraph_graph_edit(ctx, graphs[1], 1, &growth, &graphs[2]));
    assert_ok(simgraph_model_new_with_settings(ctx, graphs[0], "custom", 1, &setting, &models[0]));
    assert_ok(simgraph_model_update(ctx, models[0], graphs[1], &models[1]));
    assert_ok(simgraph_score(ctx, models[1], 0, 2, &score));
    assert_true(score == 1010);
    assert_fails(simgraph_model_update(ctx, models[1], graphs[2], &models[2]),
                 SIMGRAPH_ERROR_ARGUMENT, "needs 6 values");
    for (int i = 0; i < 3; i++) {
        simgraph_model_free(models[i]);
        simgraph_graph_free(graphs[i]);
    }
}

/* The reference is the saved model, applied to the later graph. */
static void trained_models_keep_what_they_learned(void **state)
{
    (void)state;
    static const char *const measures[] = {"learned:effort=0.05", "vote:by=(learned:effort=0.05)",
                                           "auto"};
    for (size_t i = 0; i < SG_LENGTH(measures); i++) {
        static bytes file;
        replica_start(&live, kind_numbered(0), 5, 80, 400, 100);
        simgraph_model *trained = new_model(live.graph, measures[i]);
        for (int round = 0; round < 6; round++)
            simgraph_graph_free(replica_edit(&live, 16));
        simgraph_graph *rebuilt = replica_rebuild(&live);
        simgraph_model *updated;
        simgraph_model *loaded;
        simgraph_model_read_options later = {sizeof later, .later_graph = true};
        file.count = 0;
        assert_ok(simgraph_model_update(ctx, trained, live.graph, &updated));
        assert_ok(simgraph_model_write_to(ctx, trained, collect, &file));
        assert_ok(simgraph_model_read_memory(ctx, rebuilt, file.data, file.count, &later, &loaded));
        assert_string_equal(simgraph_model_description(updated),
                            simgraph_model_description(trained));
        if (simgraph_model_report(trained))
            assert_string_equal(simgraph_model_report(updated), simgraph_model_report(trained));
        for (simgraph_node source = 0; source < live.nodes; source += 9)
            assert_same_rankings((const simgraph_model *[]){updated, loaded}, source);
        simgraph_model_free(loaded);
        simgraph_model_free(updated);
        simgraph_model_free(trained);
        simgraph_graph_free(rebuilt);
        simgraph_graph_free(live.graph);
    }
}

/* Once arrays are being recycled, an update and a query allocate nothing like the graph's size. */
static void updates_cost_what_changed(void **state)
{
    (void)state;
    enum { NODES = 200000 };
    static const char *const measures[] = {"cn",  "ra", "ra1",  "cosine",    "jaccard:min-common=2",
                                           "rp3", "l3", "walk", "local-path"};
    for (size_t i = 0; i < SG_LENGTH(measures); i++) {
        simgraph_edges none = {sizeof none, .node_count = NODES, .directed = i % 2};
        simgraph_graph *graph;
        assert_ok(simgraph_graph_from_edges(ctx, &none, &graph));
        simgraph_model *model = new_model(graph, measures[i]);
        simgraph_graph_free(graph);
        for (simgraph_node round = 0; round < 8; round++) {
            simgraph_edit edit = {sizeof edit, .count = 1, &round, &(simgraph_node){NODES + round},
                                  .weights = &(double){2}};
            simgraph_model *old = model;
            uint64_t before = ctx->heap->used;
            assert_ok(simgraph_graph_edit(ctx, simgraph_model_graph(old), 1, &edit, &graph));
            assert_ok(simgraph_model_update(ctx, old, graph, &model));
            assert_ok(simgraph_top_k(ctx, model, NULL, 0, 1, &(simgraph_node){0}, &(double){0},
                                     &(uint32_t){0}));
            assert_true(round < 2 || ctx->heap->used < before + NODES / 10);
            simgraph_model_free(old);
            simgraph_graph_free(graph);
        }
        simgraph_model_free(model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_measure_agrees_with_a_rebuild),
                                       cmocka_unit_test(parameters_agree_with_a_rebuild),
                                       cmocka_unit_test(trained_models_keep_what_they_learned),
                                       cmocka_unit_test(updates_cost_what_changed),
                                       cmocka_unit_test(settings_go_along_while_they_fit)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
