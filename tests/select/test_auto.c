/* What auto chooses, and what it says of its choice. */
#include "select/lineup.h"
#include "select/planted.h"
#include "support/queries.h"

#include <stdlib.h>
#include <string.h>

static const planted_shape communities = {1, .nodes = 240, .edges = 1600, .groups = 10};

/* The percentage that follows some words of a model's report. */
static double figure_after(const simgraph_model *model, const char *words)
{
    const char *found = strstr(simgraph_model_report(model), words);
    assert_non_null(found);
    return strtod(found + strlen(words), NULL);
}

static bool reports(const simgraph_model *model, const char *words)
{
    return strstr(simgraph_model_report(model), words) != NULL;
}

/* Node 0's best new target can be explained, and a newcomer with its links gets a list. */
static void check_other_queries(const simgraph_model *model)
{
    simgraph_query query = {.size = sizeof query, .exclude_links = true};
    simgraph_node target = 0;
    double score = 0;
    uint32_t count = 0;
    assert_ok(simgraph_top_k(ctx, model, &query, 0, 1, &target, &score, &count));
    assert_int_equal(count, 1);
    assert_ok(simgraph_explain(ctx, model, 0, target, 0, NULL, NULL, &count));
    simgraph_newcomer newcomer = {.size = sizeof newcomer};
    newcomer.count =
        simgraph_graph_neighbors(simgraph_model_graph(model), 0, &newcomer.neighbors, NULL);
    assert_ok(simgraph_top_k_newcomer(ctx, model, &query, &newcomer, 1, &target, &score, &count));
    assert_int_equal(count, 1);
}

static void check_winner(planted_shape shape, const char *measure, const char *words)
{
    simgraph_graph *graph = plant_graph(shape);
    assert_ok(simgraph_context_set_threads(ctx, 3));
    simgraph_model *chosen = new_model(graph, measure);
    assert_true(reports(chosen, words));
    assert_true(reports(chosen, simgraph_model_description(chosen)));
    assert_false(reports(chosen, "no better than chance"));
    assert_true(figure_after(chosen, "found ") > 2.5 * figure_after(chosen, "popularity "));
    check_other_queries(chosen);

    assert_ok(simgraph_context_set_threads(ctx, 1));
    simgraph_model *named = new_model(graph, simgraph_model_description(chosen));
    assert_same_scores(chosen, named);
    simgraph_model_free(named);
    simgraph_model_free(chosen);
    simgraph_graph_free(graph);
}

static void test_the_winner_is_the_measure_that_it_names(void **state)
{
    (void)state;
    planted_shape shape = communities;
    check_winner(shape, "auto:seed=5,k=10", "hidden edges in lists of 10 (ra ");
    check_winner(shape, "auto:goal=pairs,k=100", "best pairs");
    shape.timed = shape.weighted = true;
    check_winner(shape, "auto", "hidden latest edges");
    shape = communities;
    shape.directed = true;
    check_winner(shape, "auto", "lists of 20");
    shape = (planted_shape){2, .nodes = 400, .edges = 2000, .groups = 10, .two_types = true};
    check_winner(shape, "auto:from=item", "lists of 20 (popularity");
    shape.directed = shape.weighted = true;
    check_winner(shape, "auto:from=user,to=item", "lists of 20 (popularity");
    note_reference("auto");
}

static void test_threads_change_nothing(void **state)
{
    (void)state;
    simgraph_graph *graph = plant_graph(communities);
    assert_ok(simgraph_context_set_threads(ctx, 4));
    simgraph_model *several = new_model(graph, "auto");
    assert_ok(simgraph_context_set_threads(ctx, 1));
    simgraph_model *one = new_model(graph, "auto");
    assert_string_equal(simgraph_model_report(several), simgraph_model_report(one));
    simgraph_model_free(several);
    simgraph_model_free(one);
    simgraph_graph_free(graph);
}

/* The best of many measures looks good on the edges that chose it. The report must not. */
static void test_a_random_graph_has_nothing_to_learn(void **state)
{
    (void)state;
    enum { GRAPHS = 4 };
    double found = 0;
    double chance = 0;
    for (uint64_t seed = 0; seed < GRAPHS; seed++) {
        simgraph_graph *graph = plant_graph((planted_shape){seed, 200, 2500, .groups = 1});
        simgraph_model *model = new_model(graph, "auto");
        assert_true(reports(model, "no better than chance"));
        found += figure_after(model, "found ") / GRAPHS;
        chance += figure_after(model, "chance ") / GRAPHS;
        simgraph_model_free(model);
        simgraph_graph_free(graph);
    }
    assert_close(chance, 100 * 20.0 / 179, 0.02, 0); /* 20 of a node's 199 − 20 candidates */
    assert_close(found, chance, 0.25, 0);
}

static void check_rule(planted_shape shape, const char *measure, const char *expected)
{
    simgraph_graph *graph = plant_graph(shape);
    simgraph_model *model = new_model(graph, measure);
    assert_string_equal(simgraph_model_description(model), expected);
    assert_true(reports(model, "fixed rule"));
    simgraph_model_free(model);
    simgraph_graph_free(graph);
}

static void test_too_few_links_get_a_fixed_rule(void **state)
{
    (void)state;
    check_rule((planted_shape){1, .nodes = 40, .edges = 200, .groups = 2}, "auto", "ra");
    check_rule((planted_shape){1, .nodes = 4, .groups = 1}, "auto", "ra");
    check_rule((planted_shape){1, 40, 100, 2, .two_types = true}, "auto", "rp3");
    check_rule((planted_shape){1, 400, 2000, 10, .two_types = true}, "auto:from=user,to=user",
               "ra");
}

static const sg_spec *starter(const simgraph_graph *graph, sg_arena *arena, const char *name)
{
    sg_validation validation;
    sg_budget budget;
    sg_lineup lineup;
    assert_ok(sg_validation_open(ctx, graph, (sg_goal){.k = 20}, &validation));
    assert_ok(sg_budget_new(ctx, graph, &validation.split->domain, &budget));
    assert_ok(sg_lineup_new(ctx, arena, &validation, &budget, &lineup));
    sg_validation_close(&validation);
    for (uint32_t i = 0; i < lineup.count; i++)
        if (strcmp(lineup.specs[i]->measure->about.name, name) == 0) return lineup.specs[i];
    return NULL;
}

static void test_what_cannot_fit_is_passed_over_or_made_smaller(void **state)
{
    (void)state;
    simgraph_graph *graph = plant_graph((planted_shape){3, 1000, 20000, 10, .two_types = true});
    sg_arena arena = {0};
    assert_non_null(starter(graph, &arena, "ease"));
    double rank = sg_argument_named(starter(graph, &arena, "filter"), "rank")->number;
    assert_ok(simgraph_context_set_memory_limit(ctx, 3 << 20));
    assert_null(starter(graph, &arena, "ease"));
    assert_true(sg_argument_named(starter(graph, &arena, "filter"), "rank")->number < rank);
    assert_ok(simgraph_context_set_memory_limit(ctx, 0));
    sg_arena_free(&arena);
    simgraph_graph_free(graph);
}

typedef struct progress_log {
    uint32_t reports;
    uint32_t cancel_at;
    double fraction;
    bool disorderly;
} progress_log;

static bool log_progress(void *user, const char *stage, double fraction)
{
    progress_log *log = user;
    log->disorderly |= strcmp(stage, "choosing a measure") != 0 || fraction < log->fraction - 1e-9;
    log->fraction = fraction;
    return ++log->reports != log->cancel_at;
}

static void test_one_progress_bar_that_can_cancel(void **state)
{
    (void)state;
    simgraph_graph *graph = plant_graph(communities);
    progress_log log = {0};
    assert_ok(simgraph_context_set_progress(ctx, log_progress, &log));
    simgraph_model_free(new_model(graph, "auto"));
    assert_false(log.disorderly);
    assert_true(log.fraction >= 0.69 && log.fraction <= 1);
    for (uint32_t moment = 1; moment < 30; moment += 7) {
        log = (progress_log){.cancel_at = moment};
        simgraph_model *model = NULL;
        assert_fails(simgraph_model_new(ctx, graph, "auto", &model), SIMGRAPH_ERROR_CANCELLED, "");
    }
    assert_ok(simgraph_context_set_progress(ctx, NULL, NULL));
    simgraph_graph_free(graph);
}

/* The C library's allocator, which fails once, when the countdown reaches 0. */
static void *failing_allocator(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)old_size;
    int64_t *countdown = user;
    if (new_size > 0) return --*countdown == 0 ? NULL : realloc(block, new_size);
    free(block);
    return NULL;
}

/* Passing over a measure that failed so would change the choice without a word. */
static void test_a_failed_allocation_ends_the_race(void **state)
{
    (void)state;
    enum { TRIES = 8 };
    simgraph_graph *graph = plant_graph((planted_shape){4, 120, 560, 4, .two_types = true});
    int64_t countdown = 0;
    simgraph_context *own = simgraph_context_new_with_allocator(failing_allocator, &countdown);
    uint64_t held = own->heap->used;
    simgraph_model *model = NULL;
    countdown = 0;
    assert_ok(simgraph_model_new(own, graph, "auto", &model));
    assert_false(reports(model, "fixed rule"));
    simgraph_model_free(model);
    int64_t allocations = -countdown;
    for (int64_t i = 1; i <= TRIES; i++) {
        countdown = allocations * i / TRIES;
        assert_int_equal(simgraph_model_new(own, graph, "auto", &model), SIMGRAPH_ERROR_MEMORY);
        assert_int_equal(own->heap->used, held);
    }
    simgraph_context_free(own);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_winner_is_the_measure_that_it_names),
        cmocka_unit_test(test_threads_change_nothing),
        cmocka_unit_test(test_a_random_graph_has_nothing_to_learn),
        cmocka_unit_test(test_too_few_links_get_a_fixed_rule),
        cmocka_unit_test(test_what_cannot_fit_is_passed_over_or_made_smaller),
        cmocka_unit_test(test_one_progress_bar_that_can_cancel),
        cmocka_unit_test(test_a_failed_allocation_ends_the_race),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
