/* The symmetric eigenproblem, as in Golub and Van Loan's section 8.3.
 *
 * Householder reflections make the matrix tridiagonal, A = Qᵀ T Q. Implicit QR steps with
 * Wilkinson's shift then rotate T until it is diagonal. The same rotations turn the rows of Q into
 * the eigenvectors. */
#include "dense/dense.h"

#include "base/machine.h"
#include "base/memory.h"
#include "dense/vector.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_STEPS_PER_VALUE = 30 };

typedef struct eigenproblem {
    simgraph_context *ctx;
    sg_dense matrix;
    double *diagonal;
    double *couplings; /* entry i joins i and i + 1 */
    double *work;
} eigenproblem;

/* Scales the upper triangle by a power of two that keeps squares in range, and returns it. */
static int scale_down(sg_dense matrix)
{
    double largest = 0;
    for (size_t i = 0; i < matrix.rows; i++)
        for (size_t j = i; j < matrix.rows; j++)
            largest = SG_MAX(largest, fabs(*sg_dense_at(matrix, i, j)));
    int exponent = 0;
    frexp(largest, &exponent);
    for (size_t i = 0; i < matrix.rows; i++)
        for (size_t j = i; j < matrix.rows; j++)
            *sg_dense_at(matrix, i, j) = ldexp(*sg_dense_at(matrix, i, j), -exponent);
    return exponent;
}

/* Replaces x by the v for which (I − v vᵀ) x is 0 but for its first entry, and returns that. */
static double make_reflection(double *x, size_t size)
{
    double length = sqrt(sg_dot(x, x, size));
    if (length < DBL_EPSILON * DBL_EPSILON) {
        memset(x, 0, size * sizeof *x);
        return 0;
    }
    double first = -copysign(length, x[0]);
    x[0] -= first;
    double scale = 1 / sqrt(length * fabs(x[0]));
    for (size_t i = 0; i < size; i++)
        x[i] *= scale;
    return first;
}

/* Reflects both sides of an upper triangle: B −= v wᵀ + w vᵀ, where w = Bv − ½ (vᵀBv) v. */
static void reflect(sg_dense rest, const double *v, double *w)
{
    size_t size = rest.rows;
    memset(w, 0, size * sizeof *w);
    for (size_t i = 0; i < size; i++) {
        const double *row = sg_dense_at(rest, i, i);
        w[i] += sg_dot(row, v + i, size - i);
        sg_add_multiple(w + i + 1, v[i], row + 1, size - i - 1);
    }
    sg_add_multiple(w, -sg_dot(v, w, size) / 2, v, size);
    for (size_t i = 0; i < size; i++) {
        double *row = sg_dense_at(rest, i, 0);
        for (size_t j = i; j < size; j++)
            row[j] -= v[i] * w[j] + w[i] * v[j];
    }
}

/* Leaves each reflection's v in the part of a row that it has cleared. */
static simgraph_status make_tridiagonal(const eigenproblem *self)
{
    simgraph_status status = SIMGRAPH_OK;
    for (size_t k = 0; k < self->matrix.rows && !status; k++) {
        size_t rest = self->matrix.rows - k - 1;
        double *row = sg_dense_at(self->matrix, k, k);
        self->diagonal[k] = row[0];
        self->couplings[k] = make_reflection(row + 1, rest);
        reflect(sg_dense_block(self->matrix, k + 1, k + 1, rest, rest), row + 1, self->work);
        status = sg_checkpoint(self->ctx, NULL, 0);
    }
    return status;
}

/* Multiplies the reflections into Q, from the last, which fills the matrix from its far corner. */
static simgraph_status gather_reflections(const eigenproblem *self)
{
    size_t size = self->matrix.rows;
    simgraph_status status = SIMGRAPH_OK;
    for (size_t k = size; k-- > 0 && !status;) {
        size_t rest = size - k - 1;
        double *v = sg_dense_at(self->matrix, k, k) + 1;
        for (size_t i = k + 1; i < size; i++) {
            double *row = sg_dense_at(self->matrix, i, k + 1);
            sg_add_multiple(row, -sg_dot(row, v, rest), v, rest);
        }
        memset(sg_dense_at(self->matrix, k, 0), 0, size * sizeof *v);
        *sg_dense_at(self->matrix, k, k) = 1;
        status = sg_checkpoint(self->ctx, NULL, 0);
    }
    return status;
}

SG_INLINE void rotate(double *restrict x, double *restrict y, size_t size, double cosine,
                      double sine)
{
    for (size_t i = 0; i < size; i++) {
        double turned = cosine * x[i] + sine * y[i];
        y[i] = cosine * y[i] - sine * x[i];
        x[i] = turned;
    }
}

/* One QR step on the part of T from `first` to `last`: each rotation moves a bulge one row down. */
SG_INLINE void chase_bulge(const eigenproblem *self, size_t first, size_t last)
{
    double *d = self->diagonal;
    double *e = self->couplings;
    double half_gap = (d[last - 1] - d[last]) / 2;
    double reach = half_gap + copysign(hypot(half_gap, e[last - 1]), half_gap);
    double shift = d[last] - e[last - 1] * (e[last - 1] / reach);
    double kept = d[first] - shift;
    double bulge = e[first];
    for (size_t k = first; k < last; k++) {
        double length = hypot(kept, bulge);
        double cosine = length > 0 ? kept / length : 1;
        double sine = length > 0 ? bulge / length : 0;
        if (k > first) e[k - 1] = length;
        double mixed = sine * (d[k + 1] - d[k]) + 2 * cosine * e[k];
        d[k] += sine * mixed;
        d[k + 1] -= sine * mixed;
        kept = e[k] = cosine * mixed - e[k];
        bulge = sine * e[k + 1];
        if (k + 1 < last) e[k + 1] *= cosine;
        rotate(sg_dense_at(self->matrix, k, 0), sg_dense_at(self->matrix, k + 1, 0),
               self->matrix.rows, cosine, sine);
    }
}

static void chase_bulge_portable(const eigenproblem *self, size_t first, size_t last)
{
    chase_bulge(self, first, last);
}

SG_AVX2 static void chase_bulge_avx2(const eigenproblem *self, size_t first, size_t last)
{
    chase_bulge(self, first, last);
}

/* A coupling counts as 0 once it is below the rounding of the two values that it joins, or of the
 * matrix's largest entry, near 1. Between equal values, a step could not make it any smaller. */
static bool is_negligible(const eigenproblem *self, size_t i)
{
    double joined = fabs(self->diagonal[i]) + fabs(self->diagonal[i + 1]);
    return fabs(self->couplings[i]) <= DBL_EPSILON * SG_MAX(joined, 0.25);
}

static simgraph_status make_diagonal(const eigenproblem *self)
{
    size_t steps_left = MOST_STEPS_PER_VALUE * self->matrix.rows;
    simgraph_status status = SIMGRAPH_OK;
    for (size_t last = self->matrix.rows - 1; last > 0 && !status;) {
        size_t first = last;
        while (first > 0 && !is_negligible(self, first - 1))
            first--;
        if (first == last) {
            last--;
            continue;
        }
        if (steps_left-- == 0)
            return sg_fail(self->ctx, SIMGRAPH_ERROR_ACCURACY,
                           "the eigenvalues did not converge; bring the weights closer together");
        bool vectors = self->ctx->instructions >= SIMGRAPH_INSTRUCTIONS_AVX2;
        (vectors ? chase_bulge_avx2 : chase_bulge_portable)(self, first, last);
        status = sg_checkpoint(self->ctx, NULL, 0);
    }
    return status;
}

static void swap(double *x, double *y, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        double kept = x[i];
        x[i] = y[i];
        y[i] = kept;
    }
}

static void sort_largest_first(sg_dense vectors, double *values)
{
    for (size_t i = 0; i < vectors.rows; i++) {
        size_t largest = i;
        for (size_t j = i + 1; j < vectors.rows; j++)
            if (values[j] > values[largest]) largest = j;
        swap(values + i, values + largest, 1);
        swap(sg_dense_at(vectors, i, 0), sg_dense_at(vectors, largest, 0), vectors.rows);
    }
}

simgraph_status sg_dense_eigenpairs(simgraph_context *ctx, sg_dense matrix, double *values)
{
    if (!matrix.rows) return SIMGRAPH_OK;
    sg_arena scratch = {0};
    eigenproblem self = {.ctx = ctx,
                         .matrix = matrix,
                         .diagonal = values,
                         .couplings = SG_NEW(ctx, &scratch, double, matrix.rows),
                         .work = SG_NEW(ctx, &scratch, double, matrix.rows)};
    int exponent = scale_down(matrix);
    simgraph_status status = scratch.status;
    if (!status) status = make_tridiagonal(&self);
    if (!status) status = gather_reflections(&self);
    if (!status) status = make_diagonal(&self);
    if (!status) sort_largest_first(matrix, values);
    for (size_t i = 0; i < matrix.rows && !status; i++)
        values[i] = ldexp(values[i], exponent);
    sg_arena_free(&scratch);
    return status;
}
