/* Every way of solving, against plain Gauss-Jordan elimination in long double. */
#include "graph/graph.h"
#include "solvers/product.h"
#include "solvers/solver.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum flavor { LEAKY, GROUNDED, SHIFTED } flavor;

typedef struct problem {
    sample_graph sample;
    sg_system system;
    double *diagonal;
    double *excess;
    uint32_t *ids;
    long double *inverse;
    double *solutions;
    double *errors;
} problem;

static void invert(long double *matrix, size_t size)
{
    for (size_t k = 0; k < size; k++) {
        long double *row = matrix + k * size;
        long double pivot = row[k];
        row[k] = 1;
        for (size_t j = 0; j < size; j++)
            row[j] /= pivot;
        for (size_t i = 0; i < size; i++) {
            long double factor = matrix[i * size + k];
            if (i == k || factor == 0) continue;
            matrix[i * size + k] = 0;
            for (size_t j = 0; j < size; j++)
                matrix[i * size + j] -= factor * row[j];
        }
    }
}

static problem new_problem(graph_shape shape, flavor kind)
{
    size_t size = shape.nodes;
    problem made = {.sample = random_graph(shape),
                    .diagonal = calloc(size, sizeof(double)),
                    .excess = calloc(size, sizeof(double)),
                    .ids = calloc(size, sizeof(uint32_t)),
                    .inverse = calloc(size * size, sizeof(long double)),
                    .solutions = calloc(size * size, sizeof(double)),
                    .errors = calloc(size, sizeof(double))};
    const sg_sparse *links = &made.sample.graph->adjacency;
    for (uint32_t u = 0; u < size; u++) {
        double strength = sg_vector_sum(sg_sparse_row(links, u));
        made.excess[u] = 0.25 * strength + 0.125;
        if (kind == GROUNDED) made.excess[u] = u % 8 && strength > 0 ? 0x1p-8 : 1;
        made.diagonal[u] = strength + made.excess[u];
        made.ids[u] = u;
        made.inverse[u * size + u] = made.excess[u];
        for (size_t v = 0; v < size; v++) {
            made.inverse[u * size + v] -= made.sample.matrix[u * size + v];
            made.inverse[u * size + u] += made.sample.matrix[u * size + v];
        }
    }
    invert(made.inverse, size);
    made.system = (sg_system){*links, !shape.directed, made.diagonal,
                              kind == SHIFTED ? NULL : made.excess, kind == GROUNDED ? 0 : 0.8};
    return made;
}

static void free_problem(problem *at)
{
    free_sample(&at->sample);
    free(at->diagonal);
    free(at->excess);
    free(at->ids);
    free(at->inverse);
    free(at->solutions);
    free(at->errors);
}

static sg_vector unit_side(void *data, uint32_t worker, uint64_t index)
{
    (void)worker;
    const problem *at = data;
    return (sg_vector){1, &at->ids[index], NULL};
}

static void keep_solution(void *data, uint32_t worker, uint64_t index, sg_solution solution)
{
    (void)worker;
    const problem *at = data;
    size_t size = at->sample.nodes;
    memcpy(at->solutions + index * size, solution.values, size * sizeof(double));
    at->errors[index] = solution.error;
}

static void check_solves(problem *at, sg_solver *solver, sg_solve_request request)
{
    size_t size = at->sample.nodes;
    request.workers = 2;
    request.tolerance = 1e-9;
    request.side = unit_side;
    request.receive = keep_solution;
    request.data = at;
    assert_ok(sg_solve(ctx, solver, &request));
    for (size_t v = 0; v < request.count; v++) {
        double largest = 0;
        for (size_t u = 0; u < size; u++) {
            double expected = (double)at->inverse[request.transposed ? v * size + u : u * size + v];
            if (request.scales) expected *= request.scales[u];
            assert_close(at->solutions[v * size + u], expected, at->errors[v] > 0 ? 1e-13 : 1e-9,
                         at->errors[v]);
            largest = fmax(largest, expected);
        }
        assert_true(at->errors[v] <= (request.accuracy == SG_ACCURACY_EACH ? 0 : 1e-9 * largest));
    }
}

static void check_pairs(const problem *at, sg_solver *solver, sg_form form, uint32_t count)
{
    enum { MAX_PAIRS = 40 };
    size_t size = at->sample.nodes;
    uint32_t rows[MAX_PAIRS];
    uint32_t columns[MAX_PAIRS];
    sg_inexact estimates[MAX_PAIRS];
    for (size_t i = 0; i < count; i++) {
        rows[i] = (uint32_t)(i * 37 % size);
        columns[i] = (uint32_t)((rows[i] + 1 + i * i % (size - 1)) % size);
    }
    sg_pair_request request = {count, rows, columns, form, 1e-9, 0, estimates};
    assert_ok(sg_inverse_pairs(ctx, solver, &request));
    for (size_t i = 0; i < count; i++) {
        long double expected = at->inverse[rows[i] * size + columns[i]];
        long double ends = at->inverse[rows[i] * (size + 1)] + at->inverse[columns[i] * (size + 1)];
        if (form == SG_FORM_DIFFERENCE) expected = ends - 2 * expected;
        assert_close(estimates[i].value, (double)expected, 0, estimates[i].error);
        assert_true(estimates[i].error <= 1e-9 * (double)ends);
    }
}

static void check_method(problem *at, sg_method method)
{
    uint32_t size = at->sample.nodes;
    sg_solver *solver;
    assert_ok(sg_solver_new(ctx, &at->system, method, &solver));
    /* The second round has the core's inverse, or the approximate factor, from the first. */
    for (int round = 0; round < 2; round++) {
        check_solves(at, solver, (sg_solve_request){.count = 1});
        check_solves(at, solver, (sg_solve_request){.count = 2, .accuracy = SG_ACCURACY_EACH});
        check_solves(at, solver, (sg_solve_request){.count = 11, .scales = at->diagonal});
        check_solves(at, solver, (sg_solve_request){.count = 9, .transposed = true});
        check_pairs(at, solver, SG_FORM_ENTRY, round ? 40 : 3);
        if (at->system.symmetric) check_pairs(at, solver, SG_FORM_DIFFERENCE, round ? 40 : 3);
        sg_diagonal diagonal;
        assert_ok(sg_inverse_diagonal(ctx, solver, 1e-9, 0, size, &diagonal));
        assert_true(diagonal.relative <= 1e-9);
        for (size_t u = 0; u < size; u++)
            assert_close(diagonal.values[u], (double)at->inverse[u * (size + 1)], diagonal.relative,
                         0);
    }
    sg_solver_free(solver);
}

static void check_shape(graph_shape shape, flavor kind)
{
    problem at = new_problem(shape, kind);
    for (sg_method method = SG_METHOD_AUTO; method <= SG_METHOD_ITERATIVE; method++)
        check_method(&at, method);
    free_problem(&at);
}

static void solves_sparse_systems(void **state)
{
    (void)state;
    simgraph_instructions widest = simgraph_context_instructions(ctx);
    for (uint32_t seed = 0; seed < 24; seed++) {
        assert_ok(simgraph_context_set_instructions(ctx, seed < 6 ? 0 : widest));
        graph_shape shape = {.seed = seed,
                             .nodes = 20 + 4 * seed,
                             .edges = (20 + 4 * seed) * (1 + seed % 5),
                             .hubs = seed % 7 == 0,
                             .parts = 1 + (seed % 11 == 3),
                             .directed = seed % 2,
                             .weighted = seed % 4 < 2};
        check_shape(shape, (flavor)(seed % 3));
    }
}

static void solves_a_core_of_several_panels(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 4; seed++) {
        problem at = new_problem(
            (graph_shape){
                .seed = seed, .nodes = 420, .edges = 4500, .directed = seed % 2, .weighted = true},
            seed < 2 ? GROUNDED : SHIFTED);
        check_method(&at, SG_METHOD_DIRECT);
        free_problem(&at);
    }
}

static void refuses_a_singular_system(void **state)
{
    (void)state;
    for (uint32_t edges = 10; edges <= 1000; edges *= 10) {
        problem at = new_problem((graph_shape){.seed = 1, .nodes = 50, .edges = edges}, LEAKY);
        memset(at.excess, 0, 50 * sizeof *at.excess);
        for (uint32_t u = 0; u < 50; u++)
            at.diagonal[u] = sg_sparse_degree(&at.system.links, u);
        at.system.contraction = 0;
        for (sg_method method = SG_METHOD_AUTO; method <= SG_METHOD_ITERATIVE; method++) {
            sg_solver *solver;
            sg_diagonal diagonal;
            assert_ok(sg_solver_new(ctx, &at.system, method, &solver));
            assert_fails(sg_inverse_diagonal(ctx, solver, 1e-9, 0, 1, &diagonal),
                         SIMGRAPH_ERROR_ACCURACY, "singular");
            sg_solver_free(solver);
        }
        free_problem(&at);
    }
}

static void multiplies_blocks_of_any_width(void **state)
{
    (void)state;
    enum { SIZE = 60 };
    for (uint32_t width = 1; width <= SIZE / 2; width++) {
        graph_shape shape = {width, SIZE, 400, .directed = true, .weighted = width % 2};
        problem at = new_problem(shape, LEAKY);
        double *input = at.solutions;
        double *output = input + (size_t)SIZE * width;
        for (uint32_t i = 0; i < SIZE * width; i++)
            input[i] = sin(i);
        sg_lane_product product = {&at.system.links, at.diagonal, 0.5, width, input, output};
        assert_ok(sg_multiply(ctx, &product));
        for (uint32_t i = 0; i < SIZE * width; i++) {
            double sum = 0;
            for (uint32_t v = 0; v < SIZE; v++)
                sum += at.sample.matrix[i / width * SIZE + v] * input[v * width + i % width];
            assert_close(output[i], at.diagonal[i / width] * sum + 0.5 * input[i], 1e-13, 1e-12);
        }
        free_problem(&at);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solves_sparse_systems),
        cmocka_unit_test(solves_a_core_of_several_panels),
        cmocka_unit_test(refuses_a_singular_system),
        cmocka_unit_test(multiplies_blocks_of_any_width),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
