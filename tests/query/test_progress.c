/* What a progress callback learns of a whole query. */
#include "base/progress.h"
#include "model/measure.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { DEPTH = 100 };

typedef struct listener {
    double first; /* the fraction of the job at the first report of `stage`, */
    double last;  /* and at the last */
    const char *stage;
    bool fell;
    bool factorised;
    double forecast; /* to make at the next report, or 0 */
    int notices;
    char notice[256];
} listener;

static bool listen(void *data, const char *stage, double fraction)
{
    (void)fraction;
    listener *self = data;
    if (self->forecast > 0) sg_forecast(ctx, self->forecast);
    self->forecast = 0;
    const simgraph_outlook *outlook = simgraph_context_outlook(ctx);
    self->factorised |= strcmp(stage, "ordering") == 0 || strcmp(stage, "eliminating") == 0 ||
                        strcmp(stage, "factorising") == 0;
    if (outlook->notice) {
        self->notices++;
        snprintf(self->notice, sizeof self->notice, "%s", outlook->notice);
    }
    if (strncmp(outlook->summary, self->stage, strlen(self->stage)) != 0) return true;
    if (self->first < 0) self->first = outlook->fraction;
    self->fell |= outlook->fraction < self->last;
    self->last = outlook->fraction;
    return true;
}

/* Measures take several components out of order, and a cursor takes this many in two batches. */
static const graph_shape in_parts = {.nodes = 450, .edges = 1500, .parts = 3};
static const graph_shape edges = {.nodes = 150, .edges = 2500};
static const graph_shape arcs = {.nodes = 150, .edges = 2500, .directed = true};

static listener rank_all(const char *measure, graph_shape shape, double forecast)
{
    sample_graph sample = random_graph(shape);
    listener heard = {.first = -1, .stage = "ranking"};
    assert_ok(simgraph_context_set_progress(ctx, listen, &heard));
    simgraph_model *model = new_model(sample.graph, measure);
    simgraph_cursor *cursor = NULL;
    assert_ok(simgraph_cursor_top_k(ctx, model, NULL, DEPTH, &cursor));
    heard.forecast = forecast;
    for (uint64_t count = 1; count;)
        assert_ok(simgraph_cursor_next(ctx, cursor, 1000, NULL, NULL, NULL, &count));
    sg_forecast(ctx, 0);
    assert_ok(simgraph_context_set_progress(ctx, NULL, NULL));
    simgraph_cursor_free(cursor);
    simgraph_model_free(model);
    free_sample(&sample);
    return heard;
}

static void one_fraction_covers_the_query(void **state)
{
    (void)state;
    const char *measures[] = {"ra", "rp3", "pagerank", "commute", "pinv-cosine", "simrank"};
    assert_ok(simgraph_context_set_threads(ctx, 1));
    for (size_t i = 0; i < SG_LENGTH(measures); i++) {
        listener heard = rank_all(measures[i], in_parts, 0);
        assert_true(heard.first == 0);
        assert_false(heard.fell);
        assert_true(heard.last > 0.4); /* the last of two batches begins there */
        assert_int_equal(heard.notices, 0);
    }
}

static void a_long_job_is_announced_once_with_any_shortcut(void **state)
{
    (void)state;
    listener heard = rank_all("pagerank:solver=iterative", edges, 3 * 3600);
    assert_int_equal(heard.notices, 1);
    assert_non_null(strstr(heard.notice, "about 3 hours more; pagerank:epsilon=1e-5"));
    assert_non_null(strstr(rank_all("pagerank:epsilon=1e-3", edges, 600).notice, "local measure"));
    assert_non_null(strstr(rank_all("commute", edges, 600).notice, "local measure"));
    assert_string_equal(rank_all("ra", edges, 600).notice, "this job needs about 10 minutes more");
    assert_int_equal(rank_all("pagerank", edges, 200).notices, 0);
}

static void a_sketch_is_offered_for_undirected_pairs(void **state)
{
    (void)state;
    for (int directed = 0; directed < 2; directed++) {
        sample_graph sample = random_graph(directed ? arcs : edges);
        simgraph_model *model = new_model(sample.graph, "commute:solver=iterative");
        listener heard = {.stage = "scoring pairs", .forecast = 600};
        assert_ok(simgraph_context_set_progress(ctx, listen, &heard));
        assert_ok(simgraph_score(ctx, model, 1, 2, &(double){0}));
        sg_forecast(ctx, 0);
        assert_ok(simgraph_context_set_progress(ctx, NULL, NULL));
        assert_int_equal(heard.notices, 1);
        assert_int_equal(strstr(heard.notice, "sketch=0.1") != NULL, !directed);
        simgraph_model_free(model);
        free_sample(&sample);
    }
}

static void each_shortcut_is_a_parameter_of_its_measure(void **state)
{
    (void)state;
    for (const sg_measure *const *row = sg_catalog; *row; row++) {
        if (!(*row)->shortcut) continue;
        char value[16];
        assert_ok(simgraph_measure_get(ctx, (*row)->about.name, (*row)->shortcut->parameter,
                                       sizeof value, value));
        assert_non_null(strstr((*row)->shortcut->advice, (*row)->shortcut->parameter));
    }
}

static void a_portion_places_a_call_in_a_larger_job(void **state)
{
    (void)state;
    assert_ok(simgraph_context_set_portion(ctx, 0.5, 0.75));
    listener heard = rank_all("pagerank", in_parts, 0);
    assert_ok(simgraph_context_set_portion(ctx, 0, 1));
    assert_true(heard.first == 0.5 && heard.last > 0.6 && heard.last <= 0.75);
}

static void untimed_work_gives_no_time_left(void **state)
{
    (void)state;
    listener heard = {.stage = "ordering"};
    assert_ok(simgraph_context_set_progress(ctx, listen, &heard));
    for (int untimed = 0; untimed < 2; untimed++) {
        ctx->progress.job = (sg_pace){.stage = "ordering", .fraction = 0.5, .speeds = {1e-9, 1e-9}};
        ctx->progress.job.lap.time = INFINITY; /* so that the made-up speeds stay */
        ctx->progress.warned = false;
        heard.notices = 0;
        assert_ok((untimed ? sg_untimed_checkpoint : sg_checkpoint)(ctx, "ordering", 0.6));
        assert_int_equal(heard.notices, !untimed);
    }
    assert_ok(simgraph_context_set_progress(ctx, NULL, NULL));
}

static void the_iterative_solver_never_orders_or_factorises(void **state)
{
    (void)state;
    int factorising = 0;
    for (const sg_measure *const *row = sg_catalog; *row; row++) {
        char measure[64];
        if (simgraph_measure_set(ctx, (*row)->about.name, "solver", "direct", sizeof measure,
                                 measure))
            continue;
        factorising += rank_all(measure, edges, 0).factorised;
        assert_ok(
            simgraph_measure_set(ctx, measure, "solver", "iterative", sizeof measure, measure));
        assert_false(rank_all(measure, edges, 0).factorised);
    }
    assert_false(rank_all("katz:solver=iterative", arcs, 0).factorised);
    assert_true(factorising >= 10); /* so the listener would have heard it */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_fraction_covers_the_query),
        cmocka_unit_test(a_long_job_is_announced_once_with_any_shortcut),
        cmocka_unit_test(a_sketch_is_offered_for_undirected_pairs),
        cmocka_unit_test(each_shortcut_is_a_parameter_of_its_measure),
        cmocka_unit_test(a_portion_places_a_call_in_a_larger_job),
        cmocka_unit_test(untimed_work_gives_no_time_left),
        cmocka_unit_test(the_iterative_solver_never_orders_or_factorises)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
