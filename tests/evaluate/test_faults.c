/* Each allocation fails in turn: the call must say so, and free all that it took. */
#include "reference.h"

#include <simgraph/degrees.h>
#include <stdlib.h>

static void *ration(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)old_size;
    int64_t *left = user;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return (*left)-- == 0 ? NULL : realloc(block, new_size);
}

typedef struct job {
    simgraph_split_options split;
    simgraph_evaluation_options evaluation;
    const char *tuned;
} job;

static simgraph_status run(simgraph_context *rationed, const simgraph_graph *graph, job work)
{
    work.split.size = sizeof work.split;
    work.evaluation.size = sizeof work.evaluation;
    simgraph_degrees degrees = {.size = sizeof degrees};
    simgraph_split *split = NULL;
    simgraph_evaluation *evaluation = NULL;
    simgraph_tuning *tuning = NULL;
    simgraph_status status = simgraph_split_new(rationed, graph, &work.split, &split);
    if (!status && work.tuned) status = simgraph_tune(rationed, split, work.tuned, NULL, &tuning);
    if (!status && work.tuned) status = simgraph_graph_degrees(rationed, graph, 0, &degrees);
    if (!status) status = simgraph_evaluate(rationed, split, &work.evaluation, &evaluation);
    assert_int_equal(!status, evaluation != NULL);
    simgraph_evaluation_free(evaluation);
    simgraph_tuning_free(tuning);
    simgraph_split_free(split);
    return status;
}

static void allocations_may_fail(void **state)
{
    (void)state;
    const char *const measures[] = {"ra", "pearson", "walk", "cn1:threshold=auto"};
    const char *const metrics[] = {"auc", "ndcg@5", "hits@1"};
    const simgraph_node ids[] = {10, 12, 14, 16, 18, 20, 22, 24};
    const job jobs[] = {
        {{.folds = 2, .keep_connected = true},
         {.measures = measures,
          .measure_count = 3,
          .metrics = metrics,
          .metric_count = 2,
          .curve_points = 3},
         "ra1"},
        {{.holdout = 0.3, .sampled_sources = 20},
         {.measures = measures + 1, .measure_count = 1, .metrics = metrics, .metric_count = 2},
         NULL},
        {{.holdout = 0.3, .sampled_negatives = 20}, {.curve_points = 3}, NULL},
        {{.test_sources = ids,
          .test_targets = ids + 1,
          .test_count = 7,
          .negative_sources = ids,
          .negative_targets = ids + 2,
          .negative_count = 6},
         {.measures = measures + 3, .measure_count = 1},
         NULL},
    };
    simgraph_graph *graph = clique_graph(30);
    int64_t left = -1;
    simgraph_context *rationed = simgraph_context_new_with_allocator(ration, &left);
    for (uint32_t i = 0; i < LENGTH(jobs); i++)
        for (int64_t allowed = 0;; allowed += 1 + allowed / 1000) {
            left = allowed;
            simgraph_status status = run(rationed, graph, jobs[i]);
            assert_int_equal(simgraph_context_memory_used(rationed), 0);
            if (left >= 0) {
                assert_int_equal(status, SIMGRAPH_OK);
                break;
            }
            assert_int_equal(status, SIMGRAPH_ERROR_MEMORY);
        }
    simgraph_context_free(rationed);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(allocations_may_fail)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
