/* Many threads on one model or graph, and a thread with a small stack. ThreadSanitizer makes the
 * first of these tests much sharper. */
#include "faults/scenarios.h"
#include "support/support.h"

#include <string.h>

enum { THREADS = 4, SMALL_STACK = 128 << 10 };

typedef struct visitor {
    pthread_barrier_t *start;
    trial trial;
} visitor;

static void *visit_together(void *argument)
{
    visitor *self = argument;
    pthread_barrier_wait(self->start);
    run_trial(&self->trial);
    return NULL;
}

/* The threads race to do whatever the model has left for its first query. What it keeps then comes
 * from their contexts, which have gone by the time that it is freed. */
static bool agrees_when_shared(const scenario *subject)
{
    trial alone = {.scenario = subject};
    run_trial(&alone);
    scenario shared = *subject;
    simgraph_model *model = NULL;
    assert_ok(new_scenario_model(ctx, subject, &model));
    shared.model = model;

    pthread_barrier_t start;
    pthread_t threads[THREADS];
    visitor visitors[THREADS];
    pthread_barrier_init(&start, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        visitors[i] = (visitor){&start, {.scenario = &shared}};
        assert_int_equal(pthread_create(&threads[i], NULL, visit_together, &visitors[i]), 0);
    }
    bool agrees = true;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        agrees = agrees && trial_agrees(&visitors[i].trial, &alone);
        free_trial(&visitors[i].trial);
    }
    pthread_barrier_destroy(&start);
    simgraph_model_free(model);
    free_trial(&alone);
    return agrees;
}

static void test_many_threads_on_one_model(void **state)
{
    (void)state;
    assert_int_equal(
        model_scenarios(agrees_when_shared) + crowded_query_scenarios(agrees_when_shared), 0);
}

/* One thread's query, which another thread interrupts at each of its progress reports. */
typedef struct overlap {
    simgraph_model *model;
    uint32_t waits;
} overlap;

static bool refuse_to_wait(void *user, const char *stage, double fraction)
{
    (void)fraction;
    bool waiting = strstr(stage, "waiting");
    ((overlap *)user)->waits += waiting;
    return !waiting;
}

static void *ask_meanwhile(void *argument)
{
    overlap *self = argument;
    simgraph_context *own = simgraph_context_new();
    simgraph_context_set_progress(own, refuse_to_wait, self);
    simgraph_node target = 0;
    double score = 0;
    uint32_t count = 0;
    simgraph_status status = simgraph_top_k(own, self->model, NULL, 1, 1, &target, &score, &count);
    simgraph_context_free(own);
    return status == (self->waits ? SIMGRAPH_ERROR_CANCELLED : SIMGRAPH_OK) ? self : NULL;
}

static bool let_another_thread_ask(void *user, const char *stage, double fraction)
{
    (void)stage;
    (void)fraction;
    if (((overlap *)user)->waits) return true;
    pthread_t thread;
    void *sound = NULL;
    if (pthread_create(&thread, NULL, ask_meanwhile, user) == 0) pthread_join(thread, &sound);
    return sound;
}

/* Were the wait not cancelled, each of the two threads would wait for the other. */
static void test_a_wait_for_another_thread_can_be_cancelled(void **state)
{
    (void)state;
    static const char *const measures[] = {"simrank", "commute:solver=direct",
                                           "pinv-cosine:solver=iterative"};
    for (size_t i = 0; i < sizeof measures / sizeof *measures; i++) {
        overlap both = {new_model(graphs.large, measures[i]), 0};
        simgraph_context *own = simgraph_context_new();
        simgraph_context_set_progress(own, let_another_thread_ask, &both);
        double scores[LARGE_NODES];
        assert_int_equal(simgraph_score_row(own, both.model, 0, scores), SIMGRAPH_OK);
        assert_int_equal(both.waits, 1);
        simgraph_context_free(own);
        simgraph_model_free(both.model);
    }
}

static void *find_last_node(void *graph)
{
    simgraph_context *own = simgraph_context_new();
    simgraph_node node = 0;
    bool found = simgraph_graph_find(own, graph, NULL, "d", &node) == SIMGRAPH_OK && node == 3;
    simgraph_context_free(own);
    return found ? graph : NULL;
}

static void test_many_threads_make_the_first_lookup(void **state)
{
    (void)state;
    static const char text[] = "a b\nb c\nc d\n";
    for (int round = 0; round < 50; round++) {
        simgraph_graph *graph = NULL;
        assert_ok(simgraph_graph_read_memory(ctx, text, strlen(text), NULL, &graph));
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, find_last_node, graph), 0);
        for (int i = 0; i < THREADS; i++) {
            void *found = NULL;
            pthread_join(threads[i], &found);
            assert_non_null(found);
        }
        simgraph_graph_free(graph);
    }
}

static void *run_alone(void *argument)
{
    run_trial(argument);
    return NULL;
}

static bool runs_on_a_small_stack(const scenario *subject)
{
    trial cramped = {.scenario = subject};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, SMALL_STACK), 0);
    assert_int_equal(pthread_attr_setguardsize(&attributes, 1 << 20), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run_alone, &cramped), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    bool sound = trial_agrees(&cramped, &cramped);
    free_trial(&cramped);
    return sound;
}

static void test_a_small_stack(void **state)
{
    (void)state;
    assert_int_equal(
        small_scenarios(runs_on_a_small_stack) + crowded_scenarios(runs_on_a_small_stack), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_many_threads_on_one_model),
        cmocka_unit_test(test_a_wait_for_another_thread_can_be_cancelled),
        cmocka_unit_test(test_many_threads_make_the_first_lookup),
        cmocka_unit_test(test_a_small_stack),
    };
    return cmocka_run_group_tests(tests, open_fixtures, close_fixtures);
}
