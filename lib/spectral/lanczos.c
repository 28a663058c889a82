/* Block Lanczos with thick restarts (Wu and Simon) and full reorthogonalisation.
 *
 * The basis V grows a block at a time, and H = VᵀAV with it. When it is full, the eigenvectors of H
 * give Ritz pairs; the best are kept and the basis grows again from the residual block. */
#include "spectral/lanczos.h"

#include "base/random.h"
#include "spectral/lapack.h"

#include <math.h>
#include <string.h>

enum { WIDTH = SG_OPERATOR_WIDTH, SPARE = 3 * WIDTH, MOST_RESTARTS = 500, ROWS_AT_A_TIME = 512 };

/* Dense matrices are stored by columns. */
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

/* c = factor × op(a) × b + keep × c, where c has `rows` × `columns` entries. */
static void multiply(const char *form, size_t rows, size_t columns, size_t inner, double factor,
                     const double *a, size_t a_stride, const double *b, size_t b_stride,
                     double keep, double *c, size_t c_stride)
{
    const int sizes[] = {(int)rows,     (int)columns,  (int)inner,
                         (int)a_stride, (int)b_stride, (int)c_stride};
    dgemm_(form, "N", &sizes[0], &sizes[1], &sizes[2], &factor, a, &sizes[3], b, &sizes[4], &keep,
           c, &sizes[5], 1, 1);
}

/* Takes the columns from `begin` up to `end` out of `width` vectors, twice so that rounding leaves
 * none behind. Unless it is NULL, `amounts` gains how much of each was there. */
static void project_out(const lanczos *self, size_t begin, size_t end, double *vectors,
                        size_t width, double *amounts)
{
    size_t size = self->size;
    size_t count = end - begin;
    for (int pass = 0; pass < 2 && count; pass++) {
        const double *against = column(self, begin);
        multiply("T", count, width, size, 1, against, size, vectors, size, 0, self->work, count);
        multiply("N", size, width, count, -1, against, size, self->work, count, 1, vectors, size);
        for (size_t j = 0; amounts && j < width; j++)
            for (size_t i = 0; i < count; i++)
                amounts[j * self->capacity + i] += self->work[j * count + i];
    }
}

/* Scales a vector to length 1, unless it is 0, and returns the length that it had. */
static double normalize(const lanczos *self, double *vector)
{
    const int size = (int)self->size;
    const int stride = 1;
    double length = dnrm2_(&size, vector, &stride);
    for (size_t i = 0; length > 0 && i < self->size; i++)
        vector[i] /= length;
    return length;
}

static void draw_column(lanczos *self, size_t index)
{
    double *vector = column(self, index);
    for (size_t i = 0; i < self->size; i++)
        vector[i] = sg_random_unit(&self->random) - 0.5;
    project_out(self, 0, index, vector, 1, NULL);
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
        project_out(self, self->known, index, vector, 1, amounts);
        amounts[j] = normalize(self, vector);
        /* What is left after cancellation may be noise, or nothing: the space was invariant. */
        if (amounts[j] < 0.01 || length < 1e-10 * fabs(self->projection[0])) {
            project_out(self, 0, index, vector, 1, NULL);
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
        project_out(self, 0, self->known, next, WIDTH, self->projection + first * self->capacity);
        factor_block(self);
    }
    return SIMGRAPH_OK;
}

/* LAPACK sorts upwards, so it is given −H. */
static simgraph_status diagonalize(lanczos *self)
{
    for (size_t i = 0; i < self->capacity * self->capacity; i++)
        self->projection[i] = -self->projection[i];
    const int order = (int)self->capacity;
    const int room = ROWS_AT_A_TIME * order;
    int info = 0;
    dsyev_("V", "U", &order, self->projection, &order, self->values, self->work, &room, &info, 1,
           1);
    for (size_t i = 0; i < self->capacity; i++)
        self->values[i] = -self->values[i];
    if (!info) return SIMGRAPH_OK;
    return sg_fail(self->ctx, SIMGRAPH_ERROR_ACCURACY,
                   "LAPACK could not find the eigenvectors; bring the weights closer together");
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
static void restart(lanczos *self, size_t kept)
{
    for (size_t first = 0; first < self->size; first += ROWS_AT_A_TIME) {
        size_t rows = SG_MIN(self->size - first, ROWS_AT_A_TIME);
        multiply("N", rows, kept, self->capacity, 1, self->basis + first, self->size,
                 self->projection, self->capacity, 0, self->work, rows);
        for (size_t j = 0; j < kept; j++)
            memcpy(column(self, j) + first, self->work + j * rows, rows * sizeof(double));
    }
    memmove(column(self, kept), column(self, self->capacity), WIDTH * self->size * sizeof(double));
    memset(self->projection, 0, self->capacity * self->capacity * sizeof(double));
    for (size_t j = 0; j < kept; j++)
        self->projection[j * self->capacity + j] = self->values[j];
    self->known = kept;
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
        simgraph_status status =
            sg_checkpoint(self->ctx, "finding eigenvectors", (double)converged / (double)wanted);
        if (!status) status = fill_basis(self);
        if (!status) status = diagonalize(self);
        if (status) return status;
        converged = count_converged(self, wanted, tolerance * largest_magnitude(self));
        restart(self, kept);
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
