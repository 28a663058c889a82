/* Every local measure and query against the dense reference. */
#include "base/machine.h"
#include "local/reference.h"
#include "support/queries.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A, its transpose or their sum, for the direction out, in or both. */
static double *directed_matrix(const sample_graph *sample, const char *direction, bool weighted)
{
    size_t n = sample->nodes;
    double *cells = calloc(n * n + 1, sizeof *cells);
    if (!cells) abort();
    for (size_t u = 0; u < n; u++)
        for (size_t v = 0; v < n; v++) {
            double cell = (strcmp(direction, "in") != 0 ? sample->matrix[u * n + v] : 0) +
                          (strcmp(direction, "out") != 0 ? sample->matrix[v * n + u] : 0);
            cells[u * n + v] = weighted ? cell : cell != 0;
        }
    return cells;
}

static void check_shape(graph_shape shape, const char *direction)
{
    sample_graph sample = random_graph(shape);
    size_t pairs = (size_t)shape.nodes * shape.nodes;
    bool through = strcmp(direction, "through") == 0;
    double *cells = directed_matrix(&sample, through ? "out" : direction, shape.weighted);
    double *targets = through ? directed_matrix(&sample, "in", shape.weighted) : NULL;
    bool *everything = malloc(pairs + 1);
    if (!everything) abort();
    memset(everything, true, pairs);
    for (size_t i = 0; local_measures[i]; i++) {
        const char *name = local_measures[i];
        char measure[96];
        snprintf(measure, sizeof measure, "%s%sdirection=%s", name, strchr(name, ':') ? "," : ":",
                 direction);
        /* Over the shapes, each measure meets each instruction set that the machine has. */
        uint64_t sets = sg_machine_instructions() + 1U;
        assert_ok(simgraph_context_set_instructions(
            ctx, (simgraph_instructions)((i + shape.seed) % sets)));

        double *scores = reference_scores(
            name, (dense_matrix){shape.nodes, shape.nodes, cells, shape.nodes, targets});
        bool subtracts = ranks_every_pair(name);
        simgraph_model *model = new_model(sample.graph, measure);
        check_all_queries(
            model,
            &(expected_scores){.scores = scores,
                               .evidence = subtracts ? everything : NULL,
                               .relative = 1e-13,
                               .row_relative = subtracts || strstr(name, "pearson") ? 1e-13 : 0,
                               .exact_ties = !shape.weighted || shape.whole_weights});
        simgraph_model_free(model);
        free(scores);
    }
    free(everything);
    free(targets);
    free(cells);
    free_sample(&sample);
}

static void tiny_graphs(void **state)
{
    (void)state;
    for (uint32_t nodes = 0; nodes < 7; nodes++)
        check_shape((graph_shape){.seed = nodes, .nodes = nodes, .edges = 2 * nodes}, "out");
    check_shape((graph_shape){.seed = 7, .nodes = 5}, "out");
}

static void dense_and_disconnected_graphs(void **state)
{
    (void)state;
    check_shape((graph_shape){.seed = 10, .nodes = 70, .edges = 2000}, "out");
    check_shape((graph_shape){.seed = 11, .nodes = 90, .edges = 900, .weighted = true}, "out");
    check_shape((graph_shape){.seed = 12, .nodes = 80, .edges = 90, .hubs = 2, .parts = 3}, "out");
}

static void directed_graphs(void **state)
{
    (void)state;
    const char *const directions[] = {"out", "in", "both", "through"};
    for (uint32_t i = 0; i < 8; i++)
        check_shape((graph_shape){.seed = 20 + i,
                                  .nodes = 50,
                                  .edges = 200,
                                  .hubs = 1,
                                  .directed = true,
                                  .weighted = i >= 4,
                                  .whole_weights = i == 5},
                    directions[i % 4]);
}

static void graphs_with_hubs(void **state)
{
    (void)state;
    check_shape((graph_shape){.seed = 30, .nodes = 260, .edges = 260, .hubs = 4}, "out");
    check_shape((graph_shape){.seed = 31,
                              .nodes = 240,
                              .edges = 200,
                              .hubs = 2,
                              .weighted = true,
                              .whole_weights = true},
                "out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiny_graphs),
        cmocka_unit_test(dense_and_disconnected_graphs),
        cmocka_unit_test(directed_graphs),
        cmocka_unit_test(graphs_with_hubs),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
