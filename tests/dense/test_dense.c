/* Products against a plain triple loop, and factors and eigenpairs against their definitions. */
#include "base/random.h"
#include "dense/dense.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static sg_random generator = {7};

static size_t bytes_of(sg_dense matrix)
{
    return matrix.rows * matrix.columns * sizeof(double);
}

static sg_dense random_matrix(size_t rows, size_t columns, bool by_columns)
{
    double *values = calloc(rows * columns + 1, sizeof *values);
    for (size_t i = 0; i < rows * columns; i++)
        values[i] = sg_random_unit(&generator) - 0.5;
    sg_dense turned = {values, rows, columns, 1, rows};
    return by_columns ? turned : sg_dense_of(values, rows, columns);
}

static sg_dense duplicate(sg_dense matrix)
{
    matrix.values = memcpy(malloc(bytes_of(matrix) + 1), matrix.values, bytes_of(matrix));
    return matrix;
}

static double plain_product(sg_dense left, sg_dense right, size_t row, size_t column)
{
    double sum = 0;
    for (size_t k = 0; k < left.columns; k++)
        sum += *sg_dense_at(left, row, k) * *sg_dense_at(right, k, column);
    return sum;
}

typedef enum mode { SET, ADD, ADD_UPPER, MODES } mode;

static sg_dense multiplied(mode how, sg_dense left, sg_dense right, sg_dense start)
{
    sg_dense result = duplicate(start);
    assert_ok(how == SET   ? sg_dense_multiply(ctx, left, right, result)
              : how == ADD ? sg_dense_add_product(ctx, -2, left, right, result)
                           : sg_dense_add_upper_product(ctx, -2, left, right, result));
    return result;
}

static void check_product(const size_t shape[3], unsigned layouts, mode how)
{
    sg_dense left = random_matrix(shape[0], shape[1], layouts & 1);
    sg_dense right = random_matrix(shape[1], shape[2], layouts & 2);
    sg_dense start = random_matrix(shape[0], shape[2], layouts & 4);
    assert_ok(simgraph_context_set_threads(ctx, 1));
    sg_dense result = multiplied(how, left, right, start);
    for (size_t i = 0; i < result.rows; i++)
        for (size_t j = 0; j < result.columns; j++) {
            double product = plain_product(left, right, i, j);
            double before = *sg_dense_at(start, i, j);
            double added = how == ADD_UPPER && j < i ? before : before - 2 * product;
            assert_close(*sg_dense_at(result, i, j), how == SET ? product : added, 0, 1e-12);
        }
    assert_ok(simgraph_context_set_threads(ctx, 5));
    sg_dense again = multiplied(how, left, right, start);
    assert_memory_equal(again.values, result.values, bytes_of(result));
    double *owned[] = {left.values, right.values, start.values, result.values, again.values};
    for (size_t i = 0; i < SG_LENGTH(owned); i++)
        free(owned[i]);
}

/* The state is the instruction set. */
static void products_match_the_plain_loop(void **state)
{
    const size_t shapes[][3] = {{0, 3, 2},       {3, 0, 2},     {1, 1, 1},     {6, 9, 16},
                                {131, 300, 149}, {790, 40, 67}, {23, 9000, 8}, {8, 30, 1000}};
    simgraph_instructions widest = simgraph_context_instructions(ctx);
    if (simgraph_context_set_instructions(ctx, *(simgraph_instructions *)*state)) skip();
    for (size_t shape = 0; shape < SG_LENGTH(shapes); shape++)
        for (unsigned layouts = 0; layouts < 8; layouts++)
            for (mode how = SET; how < MODES; how++)
                check_product(shapes[shape], layouts, how);
    assert_ok(simgraph_context_set_instructions(ctx, widest));
}

/* scale × (BᵀB + shift × I), where B has `rank` rows. */
static sg_dense gram_matrix(size_t size, size_t rank, double shift, double scale)
{
    sg_dense factor = random_matrix(rank, size, true);
    sg_dense matrix = random_matrix(size, size, false);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++)
            *sg_dense_at(matrix, i, j) =
                scale *
                (plain_product(sg_dense_transposed(factor), factor, i, j) + shift * (i == j));
    free(factor.values);
    return matrix;
}

static sg_dense upper_triangle(sg_dense matrix, double below)
{
    sg_dense upper = duplicate(matrix);
    for (size_t i = 0; i < upper.rows; i++)
        for (size_t j = 0; j < i; j++)
            *sg_dense_at(upper, i, j) = below;
    return upper;
}

static void cholesky_factors_and_inverts(void **state)
{
    (void)state;
    const size_t sizes[] = {0, 1, 7, 192, 193, 401};
    for (size_t index = 0; index < SG_LENGTH(sizes); index++) {
        size_t size = sizes[index];
        sg_dense matrix = gram_matrix(size, 20, 0.5, 1);
        sg_dense inverse = upper_triangle(matrix, NAN);
        assert_ok(sg_dense_cholesky(ctx, inverse));
        sg_dense factor = upper_triangle(inverse, 0);
        assert_ok(sg_dense_cholesky_invert(ctx, inverse));
        for (size_t i = 0; i < size; i++)
            for (size_t j = 0; j < size; j++) {
                assert_close(plain_product(sg_dense_transposed(factor), factor, i, j),
                             *sg_dense_at(matrix, i, j), 0, 1e-12);
                assert_close(plain_product(matrix, inverse, i, j), i == j, 0, 1e-11);
                assert_true(*sg_dense_at(inverse, i, j) == *sg_dense_at(inverse, j, i));
            }
        free(matrix.values);
        free(inverse.values);
        free(factor.values);
    }
    sg_dense indefinite = gram_matrix(250, 200, -0.01, 1);
    assert_fails(sg_dense_cholesky(ctx, indefinite), SIMGRAPH_ERROR_ACCURACY, "singular");
    free(indefinite.values);
}

static void check_eigenpairs(size_t size, size_t rank, double shift, double scale)
{
    sg_dense matrix = gram_matrix(size, rank, shift, scale);
    sg_dense vectors = upper_triangle(matrix, NAN);
    double *values = calloc(size + 1, sizeof *values);
    assert_ok(sg_dense_eigenpairs(ctx, vectors, values));
    for (size_t i = 0; i < size; i++) {
        assert_true(i == 0 || values[i] <= values[i - 1]);
        for (size_t j = 0; j < size; j++) {
            assert_close(plain_product(vectors, matrix, i, j) / scale,
                         values[i] / scale * *sg_dense_at(vectors, i, j), 0, 1e-12);
            assert_close(plain_product(vectors, sg_dense_transposed(vectors), i, j), i == j, 0,
                         1e-13);
        }
    }
    free(matrix.values);
    free(vectors.values);
    free(values);
}

/* A low rank gives an eigenvalue many copies. */
static void eigenpairs_meet_their_definition(void **state)
{
    (void)state;
    const size_t sizes[] = {0, 1, 2, 3, 17, 90};
    const double scales[] = {1, -1e200, 1e-200};
    for (size_t size = 0; size < SG_LENGTH(sizes); size++)
        for (size_t scale = 0; scale < SG_LENGTH(scales); scale++)
            for (size_t rank = 0; rank < 130; rank = 3 * rank + 1) {
                check_eigenpairs(sizes[size], rank, 0, scales[scale]);
                check_eigenpairs(sizes[size], rank, -1, scales[scale]);
            }
}

/* Between two copies of an eigenvalue, the shift of a QR step can be lost in rounding. */
static void repeated_eigenvalues_converge(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        generator = (sg_random){seed};
        check_eigenpairs(6, 1, -1, 1);
    }
}

static void dense_work_obeys_the_context(void **state)
{
    (void)state;
    double values[200];
    sg_dense matrix = gram_matrix(SG_LENGTH(values), 5, 1, 1);
    sg_dense result = duplicate(matrix);
    simgraph_context_cancel(ctx);
    assert_fails(sg_dense_multiply(ctx, matrix, matrix, result), SIMGRAPH_ERROR_CANCELLED, "");
    simgraph_context_cancel(ctx);
    assert_fails(sg_dense_eigenpairs(ctx, result, values), SIMGRAPH_ERROR_CANCELLED, "");
    assert_ok(simgraph_context_set_memory_limit(ctx, 1000));
    assert_fails(sg_dense_multiply(ctx, matrix, matrix, result), SIMGRAPH_ERROR_MEMORY, "");
    assert_fails(sg_dense_cholesky(ctx, matrix), SIMGRAPH_ERROR_MEMORY, "");
    assert_ok(simgraph_context_set_memory_limit(ctx, 0));
    free(matrix.values);
    free(result.values);
}

int main(void)
{
    simgraph_instructions sets[] = {SIMGRAPH_INSTRUCTIONS_PORTABLE, SIMGRAPH_INSTRUCTIONS_AVX2,
                                    SIMGRAPH_INSTRUCTIONS_AVX512};
    const struct CMUnitTest tests[] = {
        {"portable_products", products_match_the_plain_loop, NULL, NULL, &sets[0]},
        {"avx2_products", products_match_the_plain_loop, NULL, NULL, &sets[1]},
        {"avx512_products", products_match_the_plain_loop, NULL, NULL, &sets[2]},
        cmocka_unit_test(cholesky_factors_and_inverts),
        cmocka_unit_test(eigenpairs_meet_their_definition),
        cmocka_unit_test(repeated_eigenvalues_converge),
        cmocka_unit_test(dense_work_obeys_the_context)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
