/* The spectral radius, and the eigensolver for operators. */
#include "base/random.h"
#include "graph/graph.h"
#include "spectral/lanczos.h"
#include "spectral/radius.h"

/* After the library's headers, whose parameters would shadow its context. */
#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double radius_of(const simgraph_graph *graph, double enough)
{
    double radius = NAN;
    assert_ok(sg_spectral_radius(ctx, &graph->adjacency, !graph->directed, SG_METHOD_AUTO, enough,
                                 &radius));
    return radius;
}

static void check_radius(sample_graph sample, double expected)
{
    if (isnan(expected)) expected = dense_radius(sample.nodes, sample.matrix);
    assert_close(radius_of(sample.graph, 0), expected, SG_RADIUS_ERROR, 0);
    double iterated = NAN;
    assert_ok(sg_spectral_radius(ctx, &sample.graph->adjacency, !sample.graph->directed,
                                 SG_METHOD_ITERATIVE, 0, &iterated));
    assert_close(iterated, expected, SG_RADIUS_ERROR, 0);
    assert_close(radius_of(sample.graph, expected / 2), expected, SG_RADIUS_ERROR, 0);
    double bound = radius_of(sample.graph, 1.5 * expected);
    assert_true(bound >= expected * (1 - SG_RADIUS_ERROR) && bound <= 1.5 * expected);
    free_sample(&sample);
}

static void radius_agrees_with_dense_powers(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 64; seed++)
        check_radius(random_graph((graph_shape){.seed = seed,
                                                .nodes = 10 + seed / 2,
                                                .edges = 10 + seed * (1 + seed % 3),
                                                .parts = 1 + seed % 5,
                                                .directed = seed & 1,
                                                .weighted = seed & 2}),
                     NAN);
}

static double lopsided_cycle_weight(uint32_t size, uint32_t u, uint32_t v)
{
    return cycle_weight(size, u, v) * (u < size / 2 ? 64 : 0.25);
}

static double chord_weight(uint32_t size, uint32_t u, uint32_t v)
{
    return cycle_weight(size, u, v) + (u == 0 && v == 2);
}

/* A clique, from which a long chain leads back to it. */
static double detour_weight(uint32_t size, uint32_t u, uint32_t v)
{
    return u < 10 && v < 10 ? 1 : cycle_weight(size, u, v);
}

static double heavy_star_weight(uint32_t size, uint32_t u, uint32_t v)
{
    return 1e200 * star_weight(size, u, v);
}

static void radius_matches_closed_forms(void **state)
{
    (void)state;
    check_radius(formula_graph(300, false, path_weight), 2 * cos(acos(-1) / 301));
    check_radius(formula_graph(30, false, cycle_weight), 2);
    check_radius(formula_graph(26, false, star_weight), 5);
    check_radius(formula_graph(26, false, heavy_star_weight), 5e200);
    check_radius(formula_graph(9, false, complete_weight), 8);
    check_radius(formula_graph(1, false, complete_weight), 0);
    check_radius(formula_graph(9, true, complete_weight), 0);
    check_radius(formula_graph(30, true, cycle_weight), 1);
    check_radius(formula_graph(600, true, lopsided_cycle_weight), 4);
    check_radius(formula_graph(700, true, detour_weight), 9);
    check_radius(formula_graph(80, true, chord_weight), NAN);
}

static void radius_of_a_long_path_needs_inverse_steps(void **state)
{
    (void)state;
    enum { NODES = 6000 };
    simgraph_node *nodes = calloc(NODES, sizeof *nodes);
    assert_non_null(nodes);
    for (simgraph_node node = 0; node < NODES; node++)
        nodes[node] = node;
    simgraph_edges edges = {
        .size = sizeof edges, .count = NODES - 1, .sources = nodes, .targets = nodes + 1};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    assert_close(radius_of(graph, 0), 2 * cos(acos(-1) / (NODES + 1)), SG_RADIUS_ERROR, 0);
    simgraph_graph_free(graph);
    free(nodes);
}

static bool forbid_factorising(void *data, const char *stage, double fraction)
{
    (void)data;
    (void)fraction;
    return strcmp(stage, "ordering") != 0 && strcmp(stage, "factorising") != 0;
}

/* X⁻¹SX has the radius 3 if each row of S sums to that. Most of each row's sum follows one long
 * cycle, or leads towards it, and X spreads the weights over twelve orders of magnitude. */
static void radius_with_a_dominant_cycle_needs_no_factor(void **state)
{
    (void)state;
    enum { NODES = 3000, CYCLE = 40, ARCS = 4 * NODES };
    static simgraph_node sources[ARCS];
    static simgraph_node targets[ARCS];
    static double weights[ARCS];
    double scales[NODES];
    sg_random random = {3};
    for (uint32_t node = 0; node < NODES; node++)
        scales[node] = pow(10, 6 * sg_random_unit(&random));
    for (uint32_t arc = 0; arc < ARCS; arc++) {
        uint32_t node = sources[arc] = arc / 4;
        uint32_t other = (node + 1 + (uint32_t)sg_random_below(&random, NODES - 1)) % NODES;
        if (arc % 4 == 0) other = node < CYCLE ? (node + 1) % CYCLE : node / 2;
        targets[arc] = other;
        weights[arc] = (arc % 4 ? 1e-4 : 3 - 3e-4) * scales[other] / scales[node];
    }
    simgraph_edges edges = {.size = sizeof edges, .count = ARCS, .directed = true};
    edges.sources = sources;
    edges.targets = targets;
    edges.weights = weights;
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    assert_ok(simgraph_context_set_progress(ctx, forbid_factorising, NULL));
    assert_close(radius_of(graph, 0), 3, SG_RADIUS_ERROR, 0);
    assert_ok(simgraph_context_set_progress(ctx, NULL, NULL));
    simgraph_graph_free(graph);
}

static bool count_steps(void *steps, const char *stage, double fraction)
{
    (void)fraction;
    *(int *)steps += strcmp(stage, "finding the spectral radius") == 0;
    return true;
}

/* X⁻¹PX has the radius of the path P, on which power steps and Newton's both crawl. */
static void radius_of_a_two_way_road_soon_takes_inverse_steps(void **state)
{
    (void)state;
    enum { NODES = 2000, ARCS = 2 * (NODES - 1) };
    static simgraph_node sources[ARCS];
    static simgraph_node targets[ARCS];
    static double weights[ARCS];
    sg_random random = {4};
    for (uint32_t arc = 0; arc < ARCS; arc++) {
        sources[arc] = arc / 2 + arc % 2;
        targets[arc] = arc / 2 + 1 - arc % 2;
        weights[arc] = arc % 2 ? 1 / weights[arc - 1] : exp(sg_random_unit(&random) - 0.5);
    }
    simgraph_edges edges = {.size = sizeof edges, .count = ARCS, .directed = true};
    edges.sources = sources;
    edges.targets = targets;
    edges.weights = weights;
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    int steps = 0;
    assert_ok(simgraph_context_set_progress(ctx, count_steps, &steps));
    assert_close(radius_of(graph, 0), 2 * cos(acos(-1) / (NODES + 1)), SG_RADIUS_ERROR, 0);
    assert_ok(simgraph_context_set_progress(ctx, NULL, NULL));
    assert_in_range(steps, 1, 400);
    simgraph_graph_free(graph);
}

typedef struct spectrum {
    uint32_t size;
    uint32_t copies; /* of the second eigenvalue */
    uint32_t rank;
} spectrum;

static double eigenvalue(const spectrum *self, uint32_t index)
{
    if (index >= self->rank) return 0;
    return 1.0 / (index >= 1 && index <= self->copies ? 2 : index + 1);
}

static simgraph_status apply_diagonal(simgraph_context *context, void *data, uint32_t width,
                                      const double *input, double *output)
{
    (void)context;
    const spectrum *self = data;
    for (uint32_t i = 0; i < self->size * width; i++)
        output[i] = eigenvalue(self, i / width) * input[i];
    return SIMGRAPH_OK;
}

static void check_eigenpairs(spectrum known, size_t count)
{
    double *values = zeros(count);
    double *vectors = zeros(known.size);
    sg_operator map = {known.size, apply_diagonal, &known};
    assert_ok(sg_largest_eigenpairs(ctx, &map, (uint32_t)count, 1e-10, values, vectors));
    for (uint32_t j = 0; j < count; j++) {
        assert_close(values[j], eigenvalue(&known, j), 0, 1e-10);
        for (uint32_t i = 0; i < known.size; i++)
            assert_close((eigenvalue(&known, i) - values[j]) * vectors[i * count + j], 0, 0, 1e-10);
        for (uint32_t other = 0; other <= j; other++) {
            double dot = 0;
            for (uint32_t i = 0; i < known.size; i++)
                dot += vectors[i * count + j] * vectors[i * count + other];
            assert_close(dot, other == j, 0, 1e-12);
        }
    }
    free(values);
    free(vectors);
}

static void eigenpairs_of_known_spectra(void **state)
{
    (void)state;
    check_eigenpairs((spectrum){1, 1, 1}, 1);
    check_eigenpairs((spectrum){21, 3, 21}, 21);
    check_eigenpairs((spectrum){700, 1, 700}, 1);
    check_eigenpairs((spectrum){700, 2, 700}, 32);
    check_eigenpairs((spectrum){300, 27, 300}, 32);
    check_eigenpairs((spectrum){300, 299, 300}, 20);
    check_eigenpairs((spectrum){300, 1, 5}, 12);
    check_eigenpairs((spectrum){300, 1, 0}, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(radius_agrees_with_dense_powers),
        cmocka_unit_test(radius_matches_closed_forms),
        cmocka_unit_test(radius_of_a_long_path_needs_inverse_steps),
        cmocka_unit_test(radius_with_a_dominant_cycle_needs_no_factor),
        cmocka_unit_test(radius_of_a_two_way_road_soon_takes_inverse_steps),
        cmocka_unit_test(eigenpairs_of_known_spectra),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
