/* Every query of every measure, on each solver path, against the dense references. */
#include "base/random.h"
#include "laplacian/reference.h"

#include <math.h>
#include <stdlib.h>

static void agrees_on_undirected_graphs(void **state)
{
    (void)state;
    const graph_shape shapes[] = {{.seed = 1, .nodes = 30, .edges = 120},
                                  {.seed = 2, .nodes = 36, .edges = 34, .weighted = true},
                                  {.seed = 3, .nodes = 32, .edges = 110, .hubs = 2, .parts = 2},
                                  {.seed = 4, .nodes = 28, .edges = 200, .weighted = true},
                                  {.seed = 5, .nodes = 3, .edges = 0}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        sample_graph sample = random_graph(shapes[i]);
        check_family(&sample, 3);
        free_sample(&sample);
    }
}

/* The sparse ones have sinks, several closed classes and nodes that every walk must pass. */
static void agrees_on_directed_graphs(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 10; seed++) {
        sample_graph sample = random_graph((graph_shape){.seed = seed,
                                                         .nodes = 24,
                                                         .edges = 20 + seed * seed * 2,
                                                         .parts = 1 + (seed % 4 == 3),
                                                         .directed = true,
                                                         .weighted = seed % 2});
        check_family(&sample, 3);
        free_sample(&sample);
    }
}

static void agrees_across_several_subsystems(void **state)
{
    (void)state;
    sample_graph sample =
        random_graph((graph_shape){.seed = 1, .nodes = 150, .edges = 170, .parts = 9});
    double *expected = commute_times(&sample);
    check_measure(&sample, "commute", 1, (expected_scores){.scores = expected, .relative = 1e-8});
    free(expected);
    free_sample(&sample);
}

/* Clusters of four, joined by weights anywhere in that many orders of magnitude. */
static sample_graph uneven_graph(uint64_t seed, double orders, bool directed)
{
    enum { SIZE = 20 };
    sg_random random = {seed};
    double *weights = calloc((size_t)SIZE * SIZE, sizeof *weights);
    for (uint32_t u = 0; u < SIZE; u++)
        for (uint32_t v = 0; v < (directed ? SIZE : u); v++) {
            bool inside = u / 4 == v / 4;
            if (u == v || (!inside && u != v + 1 && sg_random_below(&random, 12))) continue;
            double weight = inside ? 1 + sg_random_unit(&random)
                                   : pow(10, -orders * (1 + sg_random_unit(&random)) / 2);
            weights[u * SIZE + v] = weight;
            if (!directed) weights[v * SIZE + u] = weight;
        }
    return graph_of(SIZE, weights, NULL, directed);
}

static void agrees_when_weights_lie_far_apart(void **state)
{
    (void)state;
    const double spreads[] = {8, 18, 40, 120};
    for (uint32_t seed = 0; seed < 8; seed++) {
        sample_graph sample = uneven_graph(seed, spreads[seed / 2], seed % 2);
        check_family(&sample, 2);
        free_sample(&sample);
    }
}

/* There an iteration may give up, but must never be wrong. */
static void an_iteration_is_right_or_fails(void **state)
{
    (void)state;
    uint32_t answered = 0;
    for (uint32_t seed = 0; seed < 12; seed++) {
        sample_graph sample = uneven_graph(seed, 4.0 * (seed + 1), false);
        double *expected = resistances(&sample);
        simgraph_model *model = new_model(sample.graph, "resistance:solver=iterative");
        for (uint32_t i = 0; i < sample.nodes * sample.nodes; i += 3) {
            double score;
            simgraph_status status =
                simgraph_score(ctx, model, i / sample.nodes, i % sample.nodes, &score);
            if (status) assert_fails(status, SIMGRAPH_ERROR_ACCURACY, "solver=auto");
            if (!status) assert_close(score, expected[i], 1e-8, 0);
            answered += !status;
        }
        simgraph_model_free(model);
        free(expected);
        free_sample(&sample);
    }
    assert_true(answered > 600);
}

static void transpose(double *matrix, size_t size)
{
    for (size_t u = 0; u < size; u++)
        for (size_t v = 0; v < u; v++) {
            double entry = matrix[u * size + v];
            matrix[u * size + v] = matrix[v * size + u];
            matrix[v * size + u] = entry;
        }
}

static void check_costs(const sample_graph *sample, const char *measure, const double *costs)
{
    double *expected = passage_costs(sample, costs);
    check_measure(sample, measure, 3, (expected_scores){.scores = expected, .relative = 1e-8});
    free(expected);
}

static void follows_costs_in_each_direction(void **state)
{
    (void)state;
    enum { SIZE = 18, AREA = SIZE * SIZE };
    for (uint32_t seed = 0; seed < 4; seed++) {
        graph_shape shape = {seed, SIZE, seed < 2 ? 30 : 90, .directed = seed % 2,
                             .weighted = true};
        sample_graph plain = random_graph(shape);
        check_costs(&plain, "first-passage-cost", NULL);
        simgraph_graph_free(plain.graph);
        sg_random random = {seed};
        double costs[AREA];
        for (size_t i = 0; i < AREA; i++)
            costs[i] = (double)sg_random_below(&random, 4);
        sample_graph sample = graph_of(SIZE, plain.matrix, costs, shape.directed);
        check_costs(&sample, "first-passage-cost", costs);
        if (shape.directed) {
            transpose(sample.matrix, SIZE);
            transpose(costs, SIZE);
            check_costs(&sample, "first-passage-cost:direction=in", costs);
            for (size_t i = 0; i < AREA; i++) {
                size_t mirror = i % SIZE * SIZE + i / SIZE;
                double weight = sample.matrix[i] + sample.matrix[mirror];
                if (mirror < i || weight == 0) continue;
                costs[i] = costs[mirror] =
                    (sample.matrix[i] * costs[i] + sample.matrix[mirror] * costs[mirror]) / weight;
                sample.matrix[i] = sample.matrix[mirror] = weight;
            }
            check_costs(&sample, "first-passage-cost:direction=both", costs);
        }
        free_sample(&sample);
    }
}

/* Gauss-Seidel sweeps for (I + αL) X = I, run to their end. */
static void forest_solves_its_equation(void **state)
{
    (void)state;
    enum { SIZE = 24, AREA = SIZE * SIZE };
    for (uint32_t seed = 0; seed < 3; seed++) {
        sample_graph sample =
            random_graph((graph_shape){seed, SIZE, 20 + 40 * seed, .weighted = seed % 2});
        double alpha = seed ? 0.5 : 1;
        double forest[AREA] = {0};
        for (bool moved = true; moved;) {
            moved = false;
            for (size_t i = 0; i < AREA; i++) {
                double sum = i / SIZE == i % SIZE;
                double diagonal = 1;
                for (size_t j = 0; j < SIZE; j++) {
                    sum += alpha * sample.matrix[i / SIZE * SIZE + j] * forest[j * SIZE + i % SIZE];
                    diagonal += alpha * sample.matrix[i / SIZE * SIZE + j];
                }
                moved = moved || sum / diagonal > forest[i];
                forest[i] = sum / diagonal;
            }
        }
        check_measure(&sample, seed ? "forest:alpha=0.5" : "forest", 3,
                      (expected_scores){.scores = forest, .row_relative = 1e-8});
        free_sample(&sample);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_on_undirected_graphs),
        cmocka_unit_test(agrees_on_directed_graphs),
        cmocka_unit_test(agrees_across_several_subsystems),
        cmocka_unit_test(agrees_when_weights_lie_far_apart),
        cmocka_unit_test(an_iteration_is_right_or_fails),
        cmocka_unit_test(follows_costs_in_each_direction),
        cmocka_unit_test(forest_solves_its_equation),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
