/* Streams of small queries, as a server sends them, on a graph whose factor is dear. */
#include "solvers/plan.h"
#include "support/support.h"

#include "graph/graph.h"

#include <stdlib.h>
#include <string.h>

enum { NODES = 2500, FEW_NODES = 900, STREAM = 1500 };

typedef struct server {
    sample_graph sample;
    double diagonal[NODES];
    sg_solver *solver;
    int factorisations; /* that were begun */
    bool cancels;       /* each of them */
    bool meanwhile;     /* whether another query was answered during one */
} server;

static simgraph_status ask_for_pair(simgraph_context *context, server *self, uint32_t node)
{
    sg_pair_request request = {.count = 1,
                               .rows = &node,
                               .columns = &node,
                               .tolerance = 1e-8,
                               .estimates = &(sg_inexact){0}};
    return sg_inverse_pairs(context, self->solver, &request);
}

static bool refuse_to_wait(void *data, const char *stage, double fraction)
{
    (void)data;
    (void)fraction;
    return strcmp(stage, "waiting for another thread") != 0;
}

static void *ask_meanwhile(void *data)
{
    server *self = data;
    simgraph_context *other = simgraph_context_new();
    self->meanwhile = !simgraph_context_set_progress(other, refuse_to_wait, NULL) &&
                      !ask_for_pair(other, self, 1);
    simgraph_context_free(other);
    return NULL;
}

static bool watch(void *data, const char *stage, double fraction)
{
    (void)fraction;
    server *self = data;
    if (strcmp(stage, "factorising") != 0) return true;
    if (self->factorisations++ == 0) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, ask_meanwhile, self), 0);
        pthread_join(thread, NULL);
    }
    return !self->cancels;
}

static int serve(void **state, uint32_t nodes)
{
    server *self = *state = calloc(1, sizeof *self);
    self->sample = random_graph((graph_shape){.nodes = nodes, .edges = 10 * nodes});
    const sg_sparse *links = &self->sample.graph->adjacency;
    for (uint32_t node = 0; node < nodes; node++)
        self->diagonal[node] = 1 + sg_sparse_degree(links, node) / 0.85;
    sg_system system = {*links, true, self->diagonal, NULL, 0.85};
    return simgraph_context_set_threads(ctx, 1) ||
           simgraph_context_set_progress(ctx, watch, self) ||
           sg_solver_new(ctx, &system, SG_METHOD_AUTO, &self->solver);
}

static int start_server(void **state)
{
    return serve(state, NODES);
}

static int start_small_server(void **state)
{
    return serve(state, FEW_NODES);
}

static int stop_server(void **state)
{
    server *self = *state;
    sg_solver_free(self->solver);
    free_sample(&self->sample);
    free(self);
    return (int)simgraph_context_set_progress(ctx, NULL, NULL);
}

static sg_vector give_node(void *data, uint32_t worker, uint64_t index)
{
    (void)worker;
    (void)index;
    return (sg_vector){1, data, NULL};
}

static void ignore(void *data, uint32_t worker, uint64_t index, sg_solution solution)
{
    (void)data;
    (void)worker;
    (void)index;
    (void)solution;
}

static void single_rows_never_factorise(void **state)
{
    server *self = *state;
    uint32_t node = 0;
    sg_solve_request request = {.count = 1,
                                .workers = 1,
                                .tolerance = 1e-8,
                                .side = give_node,
                                .receive = ignore,
                                .data = &node};
    for (; node < STREAM; node++)
        assert_ok(sg_solve(ctx, self->solver, &request));
    assert_int_equal(self->factorisations, 0);
    request.total = (uint64_t)10 * NODES;
    assert_ok(sg_solve(ctx, self->solver, &request));
    assert_true(self->solver->prepared.factored);
}

static void single_pairs_never_factorise_but_advise_preparing(void **state)
{
    server *self = *state;
    self->solver->spent = 4.999; /* as after thousands of them */
    int notices = 0;
    for (uint32_t node = 0; node < STREAM / 10; node++) {
        assert_ok(ask_for_pair(ctx, self, node));
        notices += simgraph_context_outlook(ctx)->notice != NULL;
    }
    assert_int_equal(self->factorisations, 0);
    assert_int_equal(notices, 1);
}

static void preparing_does_not_stall_others(void **state)
{
    server *self = *state;
    assert_ok(sg_solver_invest(ctx, self->solver, 1e-8));
    assert_true(self->solver->prepared.factored);
    assert_true(self->meanwhile);
}

/* The graph is small, so that its factor is only a short pause. */
static void a_cancelled_factorisation_is_not_begun_again(void **state)
{
    server *self = *state;
    self->cancels = true;
    int failures = 0;
    for (uint32_t node = 0; node < FEW_NODES; node++)
        failures += ask_for_pair(ctx, self, node) != SIMGRAPH_OK;
    assert_int_equal(failures, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(single_rows_never_factorise, start_server, stop_server),
        cmocka_unit_test_setup_teardown(single_pairs_never_factorise_but_advise_preparing,
                                        start_server, stop_server),
        cmocka_unit_test_setup_teardown(preparing_does_not_stall_others, start_server, stop_server),
        cmocka_unit_test_setup_teardown(a_cancelled_factorisation_is_not_begun_again,
                                        start_small_server, stop_server)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
