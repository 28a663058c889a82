/* The fill of the order, against plain elimination by exact minimum degree on a dense pattern. */
#include "graph/graph.h"
#include "solvers/direct/ordering.h"
#include "support/support.h"

#include <stdlib.h>

static uint32_t least_degree_node(const bool *linked, const bool *gone, size_t size)
{
    uint32_t best = 0;
    size_t least = SIZE_MAX;
    for (uint32_t node = 0; node < size; node++) {
        size_t degree = 0;
        for (size_t other = 0; other < size; other++)
            degree += linked[node * size + other] && !gone[other];
        if (gone[node] || degree >= least) continue;
        least = degree;
        best = node;
    }
    return best;
}

/* The entries of the factor, in a given order or else by exact minimum degree. */
static size_t factor_entries(const sample_graph *sample, const uint32_t *order)
{
    size_t size = sample->nodes;
    bool *linked = calloc(size * size + size + 1, sizeof *linked);
    bool *gone = linked + size * size;
    for (size_t i = 0; i < size * size; i++)
        linked[i] = sample->matrix[i] > 0;
    size_t entries = 0;
    for (size_t step = 0; step < size; step++) {
        size_t pivot = order ? order[step] : least_degree_node(linked, gone, size);
        assert_true(pivot < size && !gone[pivot]);
        gone[pivot] = true;
        for (size_t i = 0; i < size; i++) {
            if (gone[i] || !linked[pivot * size + i]) continue;
            entries++;
            for (size_t j = 0; j < size; j++)
                linked[i * size + j] |= i != j && linked[pivot * size + j];
        }
    }
    free(linked);
    return entries;
}

static void fills_about_as_little_as_exact_minimum_degree(void **state)
{
    (void)state;
    size_t total = 0;
    size_t plain_total = 0;
    for (uint32_t seed = 0; seed < 120; seed++) {
        uint32_t nodes = 3 + 2 * seed;
        sample_graph sample = random_graph((graph_shape){.seed = seed,
                                                         .nodes = nodes,
                                                         .edges = nodes * (1 + seed % 7) / 2,
                                                         .hubs = seed % 3,
                                                         .parts = 1 + seed % 2});
        uint32_t *order = calloc(nodes, sizeof *order);
        assert_ok(sg_order_by_minimum_degree(ctx, &sample.graph->adjacency, order));
        size_t entries = factor_entries(&sample, order);
        size_t plain = factor_entries(&sample, NULL);
        assert_in_range(entries, 0, plain * 5 / 4);
        total += entries;
        plain_total += plain;
        free(order);
        free_sample(&sample);
    }
    assert_in_range(total, 0, plain_total * 102 / 100);
}

static bool stop_at_once(void *fraction, const char *stage, double done)
{
    (void)stage;
    *(double *)fraction = done;
    return false;
}

static void stops_midway(void **state)
{
    (void)state;
    enum { NODES = 3000 };
    sample_graph sample = random_graph((graph_shape){.nodes = NODES, .edges = 12 * NODES});
    uint32_t order[NODES];
    double fraction = 1;
    assert_ok(simgraph_context_set_progress(ctx, stop_at_once, &fraction));
    assert_fails(sg_order_by_minimum_degree(ctx, &sample.graph->adjacency, order),
                 SIMGRAPH_ERROR_CANCELLED, "");
    assert_ok(simgraph_context_set_progress(ctx, NULL, NULL));
    assert_true(fraction < 0.5);
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fills_about_as_little_as_exact_minimum_degree),
        cmocka_unit_test(stops_midway)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
