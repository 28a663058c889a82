/* Fails each allocation of every reader and writer in turn, and then cancels at each instead. */
#include "formats/helpers.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct fault {
    bool cancels;
    int64_t countdown; /* the fault strikes when this passes 0 */
    simgraph_context *context;
} fault;

static void *allocate(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)old_size;
    fault *plan = user;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    if (!plan->context || plan->countdown-- != 0) return realloc(block, new_size);
    if (!plan->cancels) return NULL;
    simgraph_context_cancel(plan->context);
    return realloc(block, new_size);
}

/* Reads the path if `graph` is NULL, and else writes it. Returns whether the fault struck. */
static bool attempt(fault plan, const char *path, const simgraph_graph *graph)
{
    simgraph_context *context = simgraph_context_new_with_allocator(allocate, &plan);
    plan.context = context;
    simgraph_graph *result = NULL;
    simgraph_status status = graph ? simgraph_graph_write(context, graph, path, NULL)
                                   : simgraph_graph_read(context, path, NULL, &result);
    if (status) {
        assert_true(plan.countdown < 0);
        assert_int_equal(status, plan.cancels ? SIMGRAPH_ERROR_CANCELLED : SIMGRAPH_ERROR_MEMORY);
        assert_non_null(
            strstr(simgraph_context_error(context), plan.cancels ? "cancel" : "memory"));
        assert_null(result);
    }
    assert_true(status || plan.cancels || plan.countdown >= 0);
    simgraph_graph_free(result);
    assert_int_equal(simgraph_context_memory_used(context), 0);
    simgraph_context_free(context);
    return plan.countdown < 0;
}

static int64_t sweep(const char *path, const simgraph_graph *graph)
{
    int64_t total = 0;
    for (int cancels = 0; cancels < 2; cancels++)
        for (int64_t step = 0; attempt((fault){cancels, step, NULL}, path, graph); step++)
            total++;
    assert_true(total > 0);
    return total;
}

static void every_reader_survives(void **state)
{
    (void)state;
    static const char *const endings[] = {"mtx",     "net",  "gml",   "graph",
                                          "graphml", "gexf", "sgraph"};
    glob_t seeds = {0};
    for (size_t i = 0; i < COUNT(endings); i++) {
        char pattern[sizeof PROJECT_DIR + 32];
        snprintf(pattern, sizeof pattern, "%s/fuzz/seeds/*/*.%s", PROJECT_DIR, endings[i]);
        assert_int_equal(glob(pattern, i ? GLOB_APPEND : 0, NULL, &seeds), 0);
    }
    int64_t faults = 0;
    for (size_t i = 0; i < seeds.gl_pathc; i++)
        if (!strstr(seeds.gl_pathv[i], "skew")) faults += sweep(seeds.gl_pathv[i], NULL);
    globfree(&seeds);
    print_message("%ld faults\n", (long)faults);
}

static void every_writer_survives(void **state)
{
    (void)state;
    static const char *const names[] = {"a.sgraph.gz", "a.graphml", "a.mtx", "a.tsv"};
    simgraph_graph *graph = labeled_graph(1, 20, 40, WEIGHTED | TYPED | NAMED);
    int64_t faults = 0;
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *path = temporary_path(names[i]);
        faults += sweep(path, graph) + sweep(path, NULL);
        assert_int_equal(count_files(), i + 1);
    }
    simgraph_graph_free(graph);
    print_message("%ld faults\n", (long)faults);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_reader_survives),
                                       cmocka_unit_test(every_writer_survives)};
    return cmocka_run_group_tests(tests, open_folder, close_folder);
}
