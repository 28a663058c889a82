/* Block Lanczos with thick restarts (Wu and Simon) and full reorthogonalisation.
 *
 * The basis V grows a block at a time, and H = VᵀAV with it. When it is full, the eigenvectors of H
 * give Ritz pairs; the best are kept and the basis grows again from the residual block. */
#include "spectral/lanczos.h"

#include "base/progress.h"
#include "base/random.h"
#include "dense/dense.h"
#include "dense/vector.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { WIDTH = SG_OPERATOR_WIDTH, SPARE = 3 * WIDTH, MOST_RESTARTS = 500, ROWS_AT_A_TIME = 512 };

/* V and H are stored by columns, so that their views by rows are their transposes. */
typedef struct lanczos {
    simgraph_context *ctx;
    const sg_operator *map;
    size_t size;
    size_t capacity; /* the order of H */
    size_t known;    /* columns of V whose products are in H; the next block follows them */
    double *basis;
    double *projection; /* the upper triangle of H, and then its eigenvectors, best first */
    double *values;
    double coupling[WIDTH * WIDTH]; /* A V = V H + (next block) × coupling × (last rows of I) */
    double *input;
    double *output;
    double *work; /* ROWS_AT_A_TIME × (capacity + WIDTH) */
    sg_random random;
} lanczos;

static double *column(const lanczos *self, size_t index)
{
    return self->basis + index * self->size;
}

/* Takes the columns from `begin` up to `index` out of that column, twice so that rounding leaves
 * none behind. Unless it is NULL, `amounts` gains how much of each was there. */
static void orthogonalize_column(const lanczos *self, size_t begin, size_t index, double *amounts)
{
    for (int pass = 0; pass < 2; pass++)
        for (size_t other = begin; other < index; other++) {
            double amount = sg_dot(column(self, other), column(self, index), self->size);
            sg_add_multiple(column(self, index), -amount, column(self, other), self->size);
            if (amounts) amounts[other - begin] += amount;
        }
}

/* The same for the known columns and the whole next block. The amounts are H's last columns. */
static simgraph_status orthogonalize_block(const lanczos *self)
{
    sg_dense known = sg_dense_of(self->basis, self->known, self->size);
    sg_dense block = sg_dense_of(column(self, self->known), WIDTH, self->size);
    sg_dense found = sg_dense_of(self->work, self->known, WIDTH);
    double *amounts = self->projection + (self->known - WIDTH) * self->capacity;
    simgraph_status status = SIMGRAPH_OK;
    for (int pass = 0; pass < 2 && !status; pass++) {
        status = sg_dense_multiply(self->ctx, known, sg_dense_transposed(block), found);
        if (!status)
            status = sg_dense_add_product(self->ctx, -1, sg_dense_transposed(known), found,
                                          sg_dense_transposed(block));
        for (size_t j = 0; j < WIDTH && !status; j++)
            for (size_t i = 0; i < self->known; i++)
                amounts[j * self->capacity + i] += *sg_dense_at(found, i, j);
    }
    return status;
}

/* Scales a vector to length 1, unless it is 0, and returns the length that it had. The operator may
 * have any scale, so a power of two first brings the squares into range. */
static double normalize(const lanczos *self, double *vector)
{
    double largest = DBL_MIN;
    for (size_t i = 0; i < self->size; i++)
        largest = SG_MAX(largest, fabs(vector[i]));
    double unit = ldexp(1, -ilogb(largest));
    for (size_t i = 0; i < self->size; i++)
        vector[i] *= unit;
    return sg_normalize(vector, self->size) / unit;
}

static void draw_column(lanczos *self, size_t index)
{
    double *vector = column(self, index);
    for (size_t i = 0; i < self->size; i++)
        vector[i] = sg_random_unit(&self->random) - 0.5;
    orthogonalize_column(self, 0, index, NULL);
    normalize(self, vector);
}

static void draw_block(lanczos *self)
{
    for (size_t j = 0; j < WIDTH; j++)
        draw_column(self, self->known + j);
}

/* Makes the next block orthonormal. It is already orthogonal to the known columns. */
static void factor_block(lanczos *self)
{
    memset(self->coupling, 0, sizeof self->coupling);
    for (size_t j = 0; j < WIDTH; j++) {
        size_t index = self->known + j;
        double *vector = column(self, index);
        double *amounts = &self->coupling[j * WIDTH];
        double length = normalize(self, vector);
        orthogonalize_column(self, self->known, index, amounts);
        amounts[j] = normalize(self, vector);
        /* What is left after cancellation may be noise, or nothing: the space was invariant. */
        if (amounts[j] < 0.01 || length < 1e-10 * fabs(self->projection[0])) {
            orthogonalize_column(self, 0, index, NULL);
            if (normalize(self, vector) < 0.5) draw_column(self, index);
        }
        for (size_t i = 0; i <= j; i++)
            amounts[i] *= length;
    }
}

/* Sets `width` columns to the operator times as many others. */
static simgraph_status apply(const lanczos *self, const double *from, double *to, size_t width)
{
    for (size_t i = 0; i < self->size; i++)
        for (size_t j = 0; j < width; j++)
            self->input[i * width + j] = from[j * self->size + i];
    simgraph_status status =
        self->map->apply(self->ctx, self->map->data, (uint32_t)width, self->input, self->output);
    if (status) return status;
    for (size_t i = 0; i < self->size; i++)
        for (size_t j = 0; j < width; j++)
            to[j * self->size + i] = self->output[i * width + j];
    return sg_checkpoint(self->ctx, NULL, 0);
}

static simgraph_status fill_basis(lanczos *self)
{
    while (self->known < self->capacity) {
        size_t first = self->known;
        double *next = column(self, first + WIDTH);
        simgraph_status status = apply(self, column(self, first), next, WIDTH);
        if (status) return status;
        self->known += WIDTH;
        status = orthogonalize_block(self);
        if (status) return status;
        factor_block(self);
    }
    return SIMGRAPH_OK;
}

static simgraph_status diagonalize(const lanczos *self)
{
    sg_dense matrix = sg_dense_of(self->projection, self->capacity, self->capacity);
    for (size_t i = 0; i < self->capacity; i++)
        for (size_t j = 0; j < i; j++)
            *sg_dense_at(matrix, j, i) = *sg_dense_at(matrix, i, j);
    return sg_dense_eigenpairs(self->ctx, matrix, self->values);
}

static size_t count_converged(const lanczos *self, size_t wanted, double allowed)
{
    for (size_t pair = 0; pair < wanted; pair++) {
        const double *tail = self->projection + (pair + 1) * self->capacity - WIDTH;
        double residual = 0;
        for (size_t i = 0; i < WIDTH; i++) {
            double entry = 0;
            for (size_t j = i; j < WIDTH; j++)
                entry += self->coupling[j * WIDTH + i] * tail[j];
            residual = hypot(residual, entry);
        }
        if (!(residual <= allowed)) return pair;
    }
    return wanted;
}

/* Replaces the basis by its best Ritz vectors and the next block. */
static simgraph_status restart(lanczos *self, size_t kept)
{
    sg_dense basis = sg_dense_of(self->basis, self->capacity, self->size);
    for (size_t first = 0; first < self->size; first += ROWS_AT_A_TIME) {
        size_t rows = SG_MIN(self->size - first, ROWS_AT_A_TIME);
        sg_dense best = sg_dense_of(self->work, kept, rows);
        simgraph_status status =
            sg_dense_multiply(self->ctx, sg_dense_of(self->projection, kept, self->capacity),
                              sg_dense_block(basis, 0, first, self->capacity, rows), best);
        if (status) return status;
        sg_dense_copy(best, sg_dense_block(basis, 0, first, kept, rows));
    }
    memmove(column(self, kept), column(self, self->capacity), WIDTH * self->size * sizeof(double));
    memset(self->projection, 0, self->capacity * self->capacity * sizeof(double));
    for (size_t j = 0; j < kept; j++)
        self->projection[j * self->capacity + j] = self->values[j];
    self->known = kept;
    return SIMGRAPH_OK;
}

static size_t whole_blocks(size_t count)
{
    return (count + WIDTH - 1) / WIDTH * WIDTH;
}

static double largest_magnitude(const lanczos *self)
{
    return fmax(fabs(self->values[0]), fabs(self->values[self->capacity - 1]));
}

/* Leaves at least `wanted` eigenvectors at the front of the basis. */
static simgraph_status converge(lanczos *self, size_t wanted, double tolerance)
{
    size_t kept = whole_blocks(wanted + (self->capacity - wanted) / 4);
    size_t converged = 0;
    for (int round = 0; round < MOST_RESTARTS && converged < wanted; round++) {
        simgraph_status status = sg_untimed_checkpoint(self->ctx, "finding eigenvectors",
                                                       (double)converged / (double)wanted);
        if (!status) status = fill_basis(self);
        if (!status) status = diagonalize(self);
        if (status) return status;
        converged = count_converged(self, wanted, tolerance * largest_magnitude(self));
        status = restart(self, kept);
        if (status) return status;
    }
    if (converged == wanted) return SIMGRAPH_OK;
    return sg_fail(self->ctx, SIMGRAPH_ERROR_ACCURACY,
                   "only %zu of %zu eigenvectors met the tolerance; ask for fewer, or raise it",
                   converged, wanted);
}

/* A Krylov space holds only as many copies of an eigenvalue as its start had vectors. */
static bool may_lack_copies(const lanczos *self, size_t count, size_t starts, double margin)
{
    const double *values = self->values;
    for (size_t i = 0; i + starts < count; i++)
        if (values[i] - values[i + starts - 1] <= margin && values[i] - values[count - 1] > margin)
            return true;
    return false;
}

static simgraph_status iterate(lanczos *self, size_t count, double tolerance)
{
    draw_block(self);
    simgraph_status status = converge(self, count, tolerance);
    double margin = 10 * tolerance * largest_magnitude(self);
    size_t wanted = whole_blocks(count);
    for (size_t starts = WIDTH; !status && may_lack_copies(self, count, starts, margin);
         starts += WIDTH) {
        /* Keep only what has converged, since the block that held its residuals is replaced. */
        status = converge(self, wanted, tolerance);
        if (status) break;
        for (size_t j = wanted; j < self->known; j++)
            self->projection[j * self->capacity + j] = 0;
        self->known = wanted;
        draw_block(self);
        status = converge(self, wanted + 1, tolerance);
    }
    return status;
}

/* For an operator so small that the basis would span everything. */
static simgraph_status solve_densely(lanczos *self)
{
    size_t size = self->size;
    memset(self->basis, 0, size * size * sizeof(double));
    for (size_t i = 0; i < size; i++)
        column(self, i)[i] = 1;
    simgraph_status status = SIMGRAPH_OK;
    for (size_t first = 0; first < size && !status; first += WIDTH)
        status = apply(self, column(self, first), self->projection + first * size,
                       SG_MIN(size - first, WIDTH));
    if (!status) status = diagonalize(self);
    self->basis = self->projection;
    return status;
}

static void copy_out(const lanczos *self, size_t count, double *values, double *vectors)
{
    for (size_t j = 0; j < count; j++) {
        const double *vector = column(self, j);
        double peak = 0;
        for (size_t i = 0; i < self->size; i++)
            if (fabs(vector[i]) > fabs(peak)) peak = vector[i];
        for (size_t i = 0; i < self->size; i++)
            vectors[i * count + j] = peak < 0 ? -vector[i] : vector[i];
        values[j] = self->values[j];
    }
}

simgraph_status sg_largest_eigenpairs(simgraph_context *ctx, const sg_operator *map, uint32_t count,
                                      double tolerance, double *values, double *vectors)
{
    if (count == 0) return SIMGRAPH_OK;
    size_t size = map->size;
    size_t capacity = 3 * whole_blocks(count) + SPARE;
    bool dense = size <= capacity + SPARE;
    if (dense) capacity = size;
    double numbers = (double)(size + capacity + ROWS_AT_A_TIME) * (double)(capacity + SPARE);
    simgraph_status status =
        sg_memory_require(ctx, numbers * sizeof(double), "finding the eigenvectors",
                          "ask for fewer dimensions, or " SG_RAISE_MEMORY);
    if (status) return status;

    sg_arena scratch = {0};
    lanczos self = {.ctx = ctx,
                    .map = map,
                    .size = size,
                    .capacity = capacity,
                    .basis = SG_NEW(ctx, &scratch, double, (capacity + WIDTH) * size),
                    .projection = SG_NEW_ZEROED(ctx, &scratch, double, (capacity * capacity)),
                    .values = SG_NEW_ZEROED(ctx, &scratch, double, capacity),
                    .input = SG_NEW(ctx, &scratch, double, (size * WIDTH)),
                    .output = SG_NEW(ctx, &scratch, double, (size * WIDTH)),
                    .work = SG_NEW(ctx, &scratch, double, (capacity + WIDTH) * ROWS_AT_A_TIME)};
    status = scratch.status;
    if (!status) status = dense ? solve_densely(&self) : iterate(&self, count, tolerance);
    if (!status) copy_out(&self, count, values, vectors);
    sg_arena_free(&scratch);
    return status;
}
