/* simrank, regular-eigen and algebraic. */
#include "reference.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

static double *simrank_scores(size_t size, const double *matrix, double decay)
{
    double *step = transitions(size, matrix);
    double *scores = identity(size);
    for (int round = 0; round < 150; round++) {
        double *half = product(size, step, scores);
        double *turned = transposed(size, half);
        double *whole = product(size, step, turned);
        for (size_t i = 0; i < size * size; i++)
            scores[i] = i % (size + 1) == 0 ? 1 : decay * whole[i];
        free(half);
        free(turned);
        free(whole);
    }
    free(step);
    return scores;
}

static void simrank_agrees_with_its_recurrence(void **state)
{
    (void)state;
    for (size_t i = 0; i < SHAPES; i++) {
        sample_graph sample = random_graph(shapes[i]);
        check_measure(&sample, simrank_scores(sample.nodes, sample.matrix, 0.8),
                      (expected_scores){.relative = 1e-8}, "simrank");
        free_sample(&sample);
    }
    sample_graph path = formula_graph(131, false, path_weight);
    double *scores = simrank_scores(131, path.matrix, 0.3);
    assert_true(scores[130] > 0 && scores[130] < 1e-50);
    check_small_scores(&path, "simrank:decay=0.3", scores, 0, 130);
    free(scores);
    free_sample(&path);
}

/* The estimate also has evidence only where the truth has. */
static void simrank_rows_keep_their_error(void **state)
{
    (void)state;
    for (size_t i = 0; i < SHAPES; i++) {
        sample_graph sample = random_graph(shapes[i]);
        size_t size = sample.nodes;
        double *exact = simrank_scores(size, sample.matrix, i % 2 ? 0.8 : 0.3);
        simgraph_model *model =
            new_model(sample.graph, i % 2 ? "simrank:error=0.02" : "simrank:error=0.001,decay=0.3");
        double *row = zeros(size);
        for (simgraph_node source = 0; source < size; source += 7) {
            assert_ok(simgraph_score_row(ctx, model, source, row));
            for (size_t target = 0; target < size; target++) {
                assert_close(row[target], exact[source * size + target], 0, i % 2 ? 0.02 : 0.001);
                assert_true(row[target] == 0 || exact[source * size + target] > 0);
            }
        }
        free(row);
        free(exact);
        simgraph_model_free(model);
        free_sample(&sample);
    }
}

static void check_form(sample_graph sample, const char *measure, simgraph_node u, simgraph_node v,
                       double expected)
{
    assert_close(score_of(sample.graph, measure, u, v), expected, 1e-8, 0);
    free_sample(&sample);
}

static void simrank_matches_closed_forms(void **state)
{
    (void)state;
    simgraph_graph *graph = letter_graph("a>b a>c c>d");
    assert_close(score_of(graph, "simrank:direction=in", 1, 2), 0.8, 1e-15, 0);
    simgraph_graph_free(graph);
    check_form(formula_graph(9, false, star_weight), "simrank", 1, 2, 0.8);
    check_form(formula_graph(9, false, star_weight), "simrank", 0, 1, 0);
    check_form(formula_graph(4, false, cycle_weight), "simrank", 0, 2, 0.8 / (2 - 0.8));
    /* Two walkers on K_n meet at each step with chance (n − 2)/(n − 1)². */
    double chance = 298.0 / (299 * 299);
    check_form(formula_graph(300, false, complete_weight), "simrank:decay=0.3", 7, 290,
               0.3 * chance / (1 - 0.3 * (1 - chance)));
}

static simgraph_graph *long_graph(uint32_t size, uint32_t length)
{
    simgraph_node *ends = calloc(2 * (size_t)size, sizeof *ends);
    assert_non_null(ends);
    for (uint32_t node = 0; node < size; node++) {
        ends[node] = node;
        ends[size + node] = node % length ? node - 1 : node;
    }
    simgraph_edges edges = {
        .size = sizeof edges, .count = size, .sources = ends, .targets = ends + size};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    free(ends);
    return graph;
}

static void simrank_needs_room_for_each_component(void **state)
{
    (void)state;
    simgraph_graph *graph = long_graph(1000000, 1000000);
    simgraph_model *model = NULL;
    assert_fails(simgraph_model_new(ctx, graph, "simrank", &model), SIMGRAPH_ERROR_MEMORY,
                 "error=0.01");
    assert_close(score_of(graph, "simrank:error=0.05,decay=0.1", 0, 2), 0.051, 0, 0.01);
    simgraph_graph_free(graph);
    graph = long_graph(300000, 3);
    assert_close(score_of(graph, "simrank", 3000, 3002), 0.8, 1e-15, 0);
    simgraph_graph_free(graph);
}

/* A high power of A + I, scaled to trace 1 in each component, is e eᵀ there. */
static double *leading_products(const sample_graph *sample)
{
    size_t size = sample->nodes;
    double *scores = scaled(size, sample->matrix, 1);
    for (size_t node = 0; node < size; node++)
        scores[node * size + node] = 1;
    for (int doubling = 0; doubling < 30; doubling++) {
        double *square = product(size, scores, scores);
        for (size_t u = 0; u < size; u++) {
            double trace = 0;
            for (size_t v = 0; v < size; v++)
                trace += square[u * size + v] > 0 ? square[v * size + v] : 0;
            for (size_t v = 0; v < size; v++)
                scores[u * size + v] = doubling < 6 ? square[u * size + v] / (double)size
                                                    : square[u * size + v] / trace;
        }
        free(square);
    }
    return scores;
}

static double lollipop_weight(uint32_t size, uint32_t u, uint32_t v)
{
    return v < 12 ? complete_weight(size, u, v) : path_weight(size, u, v);
}

static double barbell_weight(uint32_t size, uint32_t u, uint32_t v)
{
    return u >= size - 12 ? complete_weight(size, u, v) : lollipop_weight(size, u, v);
}

static void regular_eigen_agrees_with_dense_powers(void **state)
{
    (void)state;
    const expected_scores allowed = {.relative = 1e-8};
    for (size_t i = 0; i < UNDIRECTED_SHAPES; i++) {
        sample_graph sample = random_graph(shapes[i]);
        check_measure(&sample, leading_products(&sample), allowed, "regular-eigen");
        free_sample(&sample);
    }
    sample_graph lollipop = formula_graph(60, false, lollipop_weight);
    check_measure(&lollipop, leading_products(&lollipop), allowed, "regular-eigen");
    free_sample(&lollipop);
}

static void regular_eigen_matches_closed_forms(void **state)
{
    (void)state;
    double angle = acos(-1) / 501;
    check_form(formula_graph(500, false, path_weight), "regular-eigen", 0, 9,
               2 * sin(angle) * sin(10 * angle) / 501);
    check_form(formula_graph(12, false, cycle_weight), "regular-eigen", 0, 5, 1.0 / 12);
    check_form(formula_graph(17, false, star_weight), "regular-eigen", 0, 5, 1.0 / 8);
    check_form(formula_graph(7, false, complete_weight), "regular-eigen", 0, 5, 1.0 / 7);

    /* The two leading eigenvalues agree to every digit, so only symmetry can settle the vector. */
    sample_graph barbell = formula_graph(60, false, barbell_weight);
    check_form(barbell, "regular-eigen", 0, 59, score_of(barbell.graph, "regular-eigen", 0, 0));
}

static const double *coordinates_of(const simgraph_model *model, uint32_t expected_dimensions)
{
    uint32_t dimensions = 0;
    const double *coordinates = NULL;
    assert_ok(simgraph_model_embedding(ctx, model, &dimensions, &coordinates));
    assert_int_equal(dimensions, expected_dimensions);
    return coordinates;
}

/* Smooths the model's own random start with a dense matrix. */
static double *algebraic_scores(const sample_graph *sample, bool maximum)
{
    enum { VECTORS = 3, SWEEPS = 5 };
    size_t size = sample->nodes;
    simgraph_model *unsmoothed = new_model(sample->graph, "algebraic:vectors=3,sweeps=0,seed=4");
    const double *start = coordinates_of(unsmoothed, VECTORS);
    double *step = transitions(size, sample->matrix);
    for (size_t i = 0; i < size * size; i++)
        step[i] = i % (size + 1) == 0 ? 0.7 : 0.3 * step[i];
    double *smoothing = power(size, step, SWEEPS);
    double *values = zeros(size);
    for (size_t i = 0; i < size * VECTORS; i++) {
        assert_true(fabs(start[i]) <= 0.5);
        for (size_t u = 0; u < size; u++)
            values[u * VECTORS + i % VECTORS] += smoothing[u * size + i / VECTORS] * start[i];
    }
    double *scores = geometric_series(size, step, 0.5);
    assert(size > 0);
    for (size_t pair = 0; pair < size * size; pair++) {
        double norm = 0;
        for (size_t j = 0; j < VECTORS; j++) {
            double gap = values[pair / size * VECTORS + j] - values[pair % size * VECTORS + j];
            norm = maximum ? fmax(norm, fabs(gap)) : hypot(norm, gap);
        }
        scores[pair] = scores[pair] > 0 ? norm : INFINITY;
    }
    simgraph_model_free(unsmoothed);
    free(step);
    free(smoothing);
    free(values);
    return scores;
}

static void check_algebraic(graph_shape shape)
{
    sample_graph sample = random_graph(shape);
    for (int maximum = 0; maximum < 2; maximum++)
        check_measure(
            &sample, algebraic_scores(&sample, maximum), (expected_scores){.relative = 1e-10},
            "algebraic:vectors=3,sweeps=5,omega=0.3,seed=4,norm=%s", maximum ? "max" : "2");
    free_sample(&sample);
}

static void algebraic_agrees_with_dense_smoothing(void **state)
{
    (void)state;
    for (size_t i = 0; i < UNDIRECTED_SHAPES; i++)
        check_algebraic(shapes[i]);
    check_algebraic((graph_shape){.seed = 9, .nodes = 200, .edges = 300}); /* a deep tree */
}

static void algebraic_shrinks_by_the_second_eigenvalue(void **state)
{
    (void)state;
    sample_graph complete = formula_graph(11, false, complete_weight);
    double start = score_of(complete.graph, "algebraic:sweeps=0", 1, 2);
    assert_true(start != score_of(complete.graph, "algebraic:sweeps=0,seed=1", 1, 2));
    check_form(complete, "algebraic:sweeps=10", 1, 2, start * pow(0.45, 10));
    sample_graph star = formula_graph(11, false, star_weight);
    check_form(star, "algebraic:sweeps=10", 1, 2, start * pow(0.5, 10));
}

static void directed_graphs_are_refused(void **state)
{
    (void)state;
    simgraph_graph *graph = letter_graph("a>b");
    simgraph_model *model = NULL;
    assert_fails(simgraph_model_new(ctx, graph, "algebraic", &model), SIMGRAPH_ERROR_UNSUPPORTED,
                 "--undirected");
    assert_fails(simgraph_model_new(ctx, graph, "regular-eigen", &model),
                 SIMGRAPH_ERROR_UNSUPPORTED, "--undirected");
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simrank_agrees_with_its_recurrence),
        cmocka_unit_test(simrank_rows_keep_their_error),
        cmocka_unit_test(simrank_matches_closed_forms),
        cmocka_unit_test(simrank_needs_room_for_each_component),
        cmocka_unit_test(regular_eigen_agrees_with_dense_powers),
        cmocka_unit_test(regular_eigen_matches_closed_forms),
        cmocka_unit_test(algebraic_agrees_with_dense_smoothing),
        cmocka_unit_test(algebraic_shrinks_by_the_second_eigenvalue),
        cmocka_unit_test(directed_graphs_are_refused),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
