/* An outside model that repeats a measure's scores gets that measure's figures. */
#include "reference.h"

#include <math.h>

enum { NODES = 40 };

typedef enum score_form { EACH_PAIR_ONCE, BOTH_WAYS, WHOLE_ROWS } score_form;

typedef struct copycat {
    score_form form;
    uint32_t folds_seen;
    double matrix[NODES][NODES];
    simgraph_node sources[NODES * NODES];
    simgraph_node targets[NODES * NODES];
    double scores[NODES * NODES];
} copycat;

static simgraph_status copy_rows(void *user, uint32_t count, const simgraph_node *sources,
                                 double *scores)
{
    const copycat *self = user;
    for (size_t i = 0; i < (size_t)count * NODES; i++)
        scores[i] = self->matrix[sources[i / NODES]][i % NODES];
    return SIMGRAPH_OK;
}

/* The scores are those of cn less 2, so they keep its order, and some are 0 or negative. */
static simgraph_status copy_scores(void *user, const simgraph_graph *training, uint32_t fold,
                                   simgraph_outside_scores *scores)
{
    copycat *self = user;
    assert_int_equal(fold, self->folds_seen++);
    simgraph_context *own = simgraph_context_new();
    simgraph_model *model = NULL;
    assert_ok(simgraph_model_new(own, training, "cn", &model));
    assert_ok(simgraph_score_block(own, model, NODES, NULL, NODES, NULL, (double *)self->matrix));
    simgraph_model_free(model);
    simgraph_context_free(own);
    bool once = self->form == EACH_PAIR_ONCE && !simgraph_graph_is_directed(training);
    *scores = (simgraph_outside_scores){0, self->sources, self->targets, self->scores,
                                        self->form == WHOLE_ROWS ? copy_rows : NULL};
    for (simgraph_node u = NODES; u-- > 0;)
        for (simgraph_node v = 0; v < (once ? u : NODES); v++) {
            self->sources[scores->count] = u;
            self->targets[scores->count] = v;
            self->scores[scores->count] = self->matrix[u][v] - 2;
            scores->count += self->matrix[u][v] > 0;
        }
    return SIMGRAPH_OK;
}

static void check_copies(const simgraph_graph *graph, simgraph_split_options options)
{
    const char *const metrics[] = {"auc",  "average-precision", "precision@9", "ndcg@4", "mrr",
                                   "map@3"};
    copycat *copies = test_calloc(3, sizeof *copies);
    simgraph_outside_model models[3];
    for (score_form form = EACH_PAIR_ONCE; form <= WHOLE_ROWS; form++) {
        copies[form].form = form;
        models[form] =
            (simgraph_outside_model){.name = "copy", .train = copy_scores, .user = &copies[form]};
    }
    simgraph_evaluation_options wanted = {.size = sizeof wanted,
                                          .measures = (const char *[]){"cn"},
                                          .measure_count = 1,
                                          .metrics = metrics,
                                          .metric_count = LENGTH(metrics),
                                          .outside_models = models,
                                          .outside_model_count = 3,
                                          .recall_depth = 5};
    simgraph_split *split = new_split(graph, options);
    simgraph_evaluation *evaluation = NULL;
    assert_ok(simgraph_evaluate(ctx, split, &wanted, &evaluation));
    assert_int_equal(simgraph_evaluation_measure_count(evaluation), 4);
    for (uint32_t i = 0; i < 3 * LENGTH(metrics); i++) {
        const simgraph_result *own = simgraph_evaluation_result(evaluation, 0, i / 3);
        const simgraph_result *copy = simgraph_evaluation_result(evaluation, 1 + i % 3, i / 3);
        assert_string_equal(copy->measure, "copy");
        assert_close(copy->mean, own->mean, 1e-12, 0);
        assert_close(copy->ci_low, own->ci_low, 1e-9, 0);
        assert_close(copy->difference_low, 0, 0, 1e-12);
        assert_true(own->ci_low <= own->mean && own->mean < own->ci_high);
    }
    assert_close(simgraph_evaluation_curve(evaluation, 1)->recall_at[3],
                 mean_of(split, "cn", "recall@4"), 0, 1e-8);
    simgraph_evaluation_free(evaluation);
    simgraph_split_free(split);
    test_free(copies);
}

static void copies_get_the_same_figures(void **state)
{
    (void)state;
    for (int directed = 0; directed < 2; directed++) {
        simgraph_graph *graph = typed_graph(
            (graph_shape){.seed = 2, .nodes = NODES, .edges = 220, .directed = directed});
        check_copies(graph, (simgraph_split_options){.folds = 3});
        check_copies(graph, (simgraph_split_options){
                                .leave_out = 2, .source_type = "person", .target_type = "movie"});
        check_copies(graph, (simgraph_split_options){.holdout = 0.3, .sampled_sources = 25});
        simgraph_graph_free(graph);
    }
}

/* On the path 0-1-2-3-4-5, with 0-2 as the test edge. Returns the mean of mrr, or NaN. */
static double judge(simgraph_outside_model model, uint32_t folds, simgraph_status status,
                    const char *message)
{
    simgraph_graph *graph = small_graph(10, (const simgraph_node[]){0, 1, 1, 2, 2, 3, 3, 4, 4, 5});
    simgraph_split_options given = {.test_sources = (const simgraph_node[]){0},
                                    .test_targets = (const simgraph_node[]){2},
                                    .test_count = 1};
    simgraph_split *split =
        new_split(graph, folds > 1 ? (simgraph_split_options){.folds = folds} : given);
    simgraph_evaluation_options wanted = {.size = sizeof wanted,
                                          .measures = (const char *[]){"cn"},
                                          .measure_count = 1,
                                          .metrics = (const char *[]){"mrr"},
                                          .metric_count = 1,
                                          .outside_models = &model,
                                          .outside_model_count = 1};
    simgraph_evaluation *evaluation = NULL;
    assert_fails(simgraph_evaluate(ctx, split, &wanted, &evaluation), status, message);
    double mean = evaluation ? simgraph_evaluation_result(evaluation, 1, 0)->mean : NAN;
    simgraph_evaluation_free(evaluation);
    simgraph_split_free(split);
    simgraph_graph_free(graph);
    return mean;
}

/* Node 0 lists a link, which is no candidate, then 4, 2 and 4 again. Node 2 lists 5 alone, so its
 * positive ties with 4 for the second and third ranks. */
static void ranked_lists_keep_their_order(void **state)
{
    (void)state;
    simgraph_outside_model model = {.name = "lists",
                                    .scores = {.count = 5,
                                               .sources = (const simgraph_node[]){0, 0, 2, 0, 0},
                                               .targets = (const simgraph_node[]){1, 4, 5, 2, 4}}};
    assert_close(judge(model, 1, SIMGRAPH_OK, ""), (1.0 / 2 + (1.0 / 2 + 1.0 / 3) / 2) / 2, 1e-12,
                 0);
}

static simgraph_status give_up(void *user, const simgraph_graph *training, uint32_t fold,
                               simgraph_outside_scores *scores)
{
    (void)user, (void)training, (void)fold, (void)scores;
    return SIMGRAPH_ERROR_IO;
}

static simgraph_status no_numbers(void *user, uint32_t count, const simgraph_node *sources,
                                  double *scores)
{
    (void)user, (void)sources;
    for (uint32_t i = 0; i < 6 * count; i++)
        scores[i] = NAN;
    return SIMGRAPH_OK;
}

static void bad_models_are_refused(void **state)
{
    (void)state;
    const simgraph_node ids[] = {0, 3, 6};
    const simgraph_status argument = SIMGRAPH_ERROR_ARGUMENT;
    typedef simgraph_outside_model model;
    judge((model){0}, 1, argument, "name is NULL");
    judge((model){.name = "x"}, 2, argument, "test edges of other folds");
    judge((model){.name = "x", .scores.count = 1}, 1, argument, "NULL array");
    judge((model){.name = "x", .scores = {2, ids, ids + 1, NULL, NULL}}, 1, argument,
          "out of range");
    judge((model){.name = "x", .scores = {1, ids, ids + 1, (const double[]){NAN}, NULL}}, 1,
          SIMGRAPH_ERROR_INPUT, "'x': the score at position 0 is NaN");
    judge((model){.name = "x", .scores.rows = no_numbers}, 1, SIMGRAPH_ERROR_INPUT, "as NaN");
    judge((model){.name = "x", .train = give_up}, 2, SIMGRAPH_ERROR_IO, "'x' failed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_get_the_same_figures),
        cmocka_unit_test(ranked_lists_keep_their_order),
        cmocka_unit_test(bad_models_are_refused),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
