/* Subspace iteration with Chebyshev's polynomials (Zhou, Saad, Tiago and Chelikowsky, 2006).
 *
 * It keeps a basis a little wider than the rank, and starts from a seeded random one. A round
 * multiplies it by a polynomial in M Mᵀ that is small up to the basis's least eigenvalue and grows
 * fast above, then takes the best approximate eigenvectors in its span (Rayleigh and Ritz).
 *
 * For hundreds of vectors this is several times faster than Lanczos's method, since the sparse
 * products run in batches and a few large dense products do all the orthogonalising. */
#include "measures/linear/singular.h"

#include "base/parallel.h"
#include "base/random.h"
#include "dense/dense.h"
#include "dense/vector.h"

#include <math.h>
#include <string.h>

enum { MOST_DEGREE = 24, MOST_ROUNDS = 200, USUAL_ROUNDS = 4 };

/* Single precision leaves residuals of about this size, and cannot tell a smaller σ² from 0. */
static const double precision = 1e-6;
/* A round may favour the leading vector over the last by this factor, and not lose the last. */
static const double most_growth = 1e4;
/* Rounds go on past the tolerance, towards full precision, until they have taken this many steps.
 */
static const double free_steps = 5e7;

typedef struct batch_room {
    sg_batch_gram gram;
    sg_batch_row *input;
} batch_room;

typedef struct subspace {
    const sg_singular_problem *problem;
    uint32_t width;
    sg_dense basis;
    sg_dense image;    /* M Mᵀ × basis, or room for the next basis */
    sg_dense small[3]; /* width × width */
    double *values;    /* σ² for each vector of the basis */
    double *residuals;
    uint32_t workers;
    batch_room *rooms;
    double bound; /* the polynomial is small up to here */
    uint32_t degree;
    sg_singular_vectors *found;
} subspace;

static uint32_t basis_width(double rows, double rank)
{
    return (uint32_t)fmin(rows, ceil((1.125 * rank + 16) / SG_LINEAR_BATCH) * SG_LINEAR_BATCH);
}

static double round_steps(double rows, double entries, double width)
{
    return width * (0.8 * entries + 0.13 * rows * width + 3 * width * width);
}

sg_cost sg_singular_cost(double rows, double entries, double rank)
{
    double width = rank > 0 ? basis_width(rows, rank) : 0;
    double rounds = width == rows ? 1 : USUAL_ROUNDS;
    return (sg_cost){.preparing = rounds * round_steps(rows, entries, width),
                     .bytes = sizeof(double) * width * (2 * rows + 3 * width)};
}

static void load_batch(sg_dense matrix, uint64_t begin, uint64_t end, sg_batch_row *batch)
{
    memset(batch, 0, matrix.rows * sizeof *batch);
    for (size_t row = 0; row < matrix.rows; row++)
        for (size_t lane = 0; lane < end - begin; lane++)
            batch[row].lanes[lane] = (float)matrix.values[row * matrix.row_stride + begin + lane];
}

static void store_batch(const sg_batch_row *batch, uint64_t begin, uint64_t end, sg_dense matrix)
{
    for (size_t row = 0; row < matrix.rows; row++)
        for (size_t lane = 0; lane < end - begin; lane++)
            matrix.values[row * matrix.row_stride + begin + lane] = batch[row].lanes[lane];
}

/* spare[1] = M Mᵀ × input */
static void apply_gram(const sg_batch_gram *gram, const sg_batch_row *input)
{
    sg_batch_multiply(gram->instructions, gram->transpose, input, gram->middle);
    sg_batch_multiply(gram->instructions, gram->matrix, gram->middle, gram->spare[1]);
}

/* Multiplies some vectors of the basis by the polynomial, and finds their images. */
static void amplify(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const subspace *self = data;
    const batch_room *room = &self->rooms[worker];
    double coefficients[MOST_DEGREE + 1] = {0};
    coefficients[self->degree] = 1;
    load_batch(self->basis, begin, end, room->input);
    sg_batch_chebyshev(&room->gram, self->bound, self->degree, coefficients, room->input);
    store_batch(room->gram.spare[0], begin, end, self->basis);
    apply_gram(&room->gram, room->gram.spare[0]);
    store_batch(room->gram.spare[1], begin, end, self->image);
}

static void measure_residuals(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const subspace *self = data;
    const batch_room *room = &self->rooms[worker];
    double squares[SG_LINEAR_BATCH] = {0};
    load_batch(self->basis, begin, end, room->input);
    apply_gram(&room->gram, room->input);
    for (size_t row = 0; row < self->basis.rows; row++)
        for (size_t lane = 0; lane < end - begin; lane++) {
            double difference = room->gram.spare[1][row].lanes[lane] -
                                self->values[begin + lane] * room->input[row].lanes[lane];
            squares[lane] += difference * difference;
        }
    for (size_t lane = 0; lane < end - begin; lane++)
        self->residuals[begin + lane] = sqrt(squares[lane]);
}

static simgraph_status for_batches(simgraph_context *ctx, subspace *self, uint32_t count,
                                   sg_loop_body body)
{
    return sg_parallel_for(ctx, (sg_loop){.count = count,
                                          .grain = SG_LINEAR_BATCH,
                                          .workers = self->workers,
                                          .body = body,
                                          .data = self});
}

/* Finds W such that basis × W is orthonormal: the inverse of the Cholesky factor of its Gram
 * matrix. A slightly heavier diagonal makes vectors that depend on the others come out near 0. */
static simgraph_status whiten(simgraph_context *ctx, sg_dense basis, sg_dense factor,
                              sg_dense whitening)
{
    size_t width = basis.columns;
    memset(factor.values, 0, width * width * sizeof(double));
    memset(whitening.values, 0, width * width * sizeof(double));
    simgraph_status status =
        sg_dense_add_upper_product(ctx, 1, sg_dense_transposed(basis), basis, factor);
    for (size_t i = 0; i < width; i++)
        *sg_dense_at(factor, i, i) = *sg_dense_at(factor, i, i) * (1 + 1e-11) + 1e-100;
    if (!status) status = sg_dense_cholesky(ctx, factor);
    for (size_t i = width; !status && i-- > 0;) {
        double pivot = *sg_dense_at(factor, i, i);
        *sg_dense_at(whitening, i, i) = 1 / pivot;
        for (size_t k = i + 1; k < width; k++)
            sg_add_multiple(sg_dense_at(whitening, i, k), -*sg_dense_at(factor, i, k) / pivot,
                            sg_dense_at(whitening, k, k), width - k);
    }
    return status;
}

/* Replaces the basis by the Ritz vectors of its span. */
static simgraph_status rotate(simgraph_context *ctx, subspace *self)
{
    sg_dense whitening = self->small[0];
    sg_dense projected = self->small[1];
    sg_dense spare = self->small[2];
    simgraph_status status = whiten(ctx, self->basis, spare, whitening);
    if (!status)
        status = sg_dense_multiply(ctx, sg_dense_transposed(self->basis), self->image, projected);
    if (!status) status = sg_dense_multiply(ctx, projected, whitening, spare);
    if (!status) status = sg_dense_multiply(ctx, sg_dense_transposed(whitening), spare, projected);
    if (!status) status = sg_dense_eigenpairs(ctx, projected, self->values);
    if (!status) status = sg_dense_multiply(ctx, whitening, sg_dense_transposed(projected), spare);
    if (!status) status = sg_dense_multiply(ctx, self->basis, spare, self->image);
    sg_dense rotated = self->image;
    self->image = self->basis;
    self->basis = rotated;
    return status;
}

/* T_degree(2 / bound − 1) is the growth of the leading vector. */
static void choose_polynomial(subspace *self, double bound)
{
    self->bound = fmin(fmax(bound, precision), 0.99);
    double degree = acosh(most_growth) / acosh(2 / self->bound - 1);
    self->degree = (uint32_t)fmin(fmax(round(degree), 1), MOST_DEGREE);
}

/* A basis as wide as the matrix is the identity, and needs no polynomial. For a random one, the
 * mean eigenvalue is a first guess at what to suppress. */
static void start_basis(subspace *self)
{
    const sg_float_sparse *matrix = self->problem->matrix;
    bool whole = self->width == matrix->size;
    sg_random random = {0};
    for (size_t row = 0; row < matrix->size; row++)
        for (size_t i = 0; i < self->width; i++) {
            double entry = whole ? i == row : sg_random_unit(&random) - 0.5;
            *sg_dense_at(self->basis, row, i) = self->problem->ignored[row] ? 0 : entry;
        }
    double trace = 0;
    for (uint64_t entry = 0; entry < matrix->offsets[matrix->size]; entry++)
        trace += (double)matrix->values[entry] * matrix->values[entry];
    choose_polynomial(self, trace / matrix->size);
    if (whole) self->degree = 0;
}

static simgraph_status iterate(simgraph_context *ctx, subspace *self, uint32_t rank)
{
    const sg_float_sparse *matrix = self->problem->matrix;
    double steps = round_steps(matrix->size, (double)matrix->offsets[matrix->size], self->width);
    start_basis(self);
    for (uint32_t round = 1; round <= MOST_ROUNDS; round++) {
        simgraph_status status = for_batches(ctx, self, self->width, amplify);
        if (!status) status = rotate(ctx, self);
        if (!status) status = for_batches(ctx, self, rank, measure_residuals);
        if (status) return status;
        double worst = sg_vector_largest((sg_vector){.count = rank, .values = self->residuals});
        bool enough = round * steps > free_steps || round == MOST_ROUNDS;
        if (self->degree == 0 || worst <= (enough ? self->problem->tolerance : precision))
            return SIMGRAPH_OK;
        status = sg_checkpoint(ctx, "finding singular vectors", round / (round + 2.0));
        if (status) return status;
        choose_polynomial(self, self->values[self->width - 1]);
    }
    return sg_fail(ctx, SIMGRAPH_ERROR_ACCURACY,
                   "the singular vectors did not settle; raise tolerance, or change rank");
}

/* Writes some vectors of the result. */
static void export_vectors(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const subspace *self = data;
    const batch_room *room = &self->rooms[worker];
    const sg_singular_vectors *found = self->found;
    size_t bytes = (end - begin) * sizeof(float);
    load_batch(self->basis, begin, end, room->input);
    for (size_t row = 0; row < self->basis.rows; row++) {
        float *lanes = room->input[row].lanes;
        for (size_t lane = 0; found->right && lane < end - begin; lane++)
            lanes[lane] /= sqrtf((float)self->values[begin + lane]);
        memcpy(found->left + row * found->count + begin, lanes, bytes);
    }
    if (!found->right) return;
    const sg_batch_gram *gram = &room->gram;
    sg_batch_multiply(gram->instructions, gram->transpose, room->input, gram->middle);
    for (size_t row = 0; row < gram->transpose->size; row++)
        memcpy(found->right + row * found->count + begin, gram->middle[row].lanes, bytes);
}

static void allocate(simgraph_context *ctx, sg_arena *arena, subspace *self)
{
    const sg_singular_problem *problem = self->problem;
    size_t rows = problem->matrix->size;
    size_t width = self->width;
    self->basis = sg_dense_of(SG_NEW(ctx, arena, double, rows *width), rows, width);
    self->image = sg_dense_of(SG_NEW(ctx, arena, double, rows *width), rows, width);
    for (size_t i = 0; i < SG_LENGTH(self->small); i++)
        self->small[i] = sg_dense_of(SG_NEW(ctx, arena, double, width *width), width, width);
    self->values = SG_NEW(ctx, arena, double, width);
    self->residuals = SG_NEW(ctx, arena, double, width);
    uint32_t deserved = sg_workers(ctx, (double)(problem->matrix->offsets[rows] * width));
    self->workers = SG_MIN(deserved, (self->width + SG_LINEAR_BATCH - 1) / SG_LINEAR_BATCH);
    self->rooms = SG_NEW(ctx, arena, batch_room, self->workers);
    for (uint32_t worker = 0; worker < self->workers && !arena->status; worker++) {
        batch_room *room = &self->rooms[worker];
        room->gram =
            (sg_batch_gram){ctx->instructions, problem->matrix, problem->transpose,
                            .middle = SG_NEW(ctx, arena, sg_batch_row, problem->transpose->size)};
        room->gram.spare[0] = SG_NEW(ctx, arena, sg_batch_row, rows);
        room->gram.spare[1] = SG_NEW(ctx, arena, sg_batch_row, rows);
        room->input = SG_NEW(ctx, arena, sg_batch_row, rows);
    }
}

simgraph_status sg_singular_vectors_find(simgraph_context *ctx, sg_arena *arena,
                                         const sg_singular_problem *problem, bool right_too,
                                         sg_singular_vectors *found)
{
    uint32_t rows = problem->matrix->size;
    uint32_t rank = SG_MIN(problem->rank, rows);
    sg_arena scratch = {0};
    subspace self = {.problem = problem, .width = basis_width(rows, rank), .found = found};
    allocate(ctx, &scratch, &self);
    simgraph_status status = scratch.status;
    if (!status) status = iterate(ctx, &self, rank);
    if (!status) {
        while (rank > 0 && self.values[rank - 1] <= precision)
            rank--;
        *found = (sg_singular_vectors){rank, SG_NEW(ctx, arena, float, (uint64_t)rows *rank), NULL};
        if (right_too)
            found->right = SG_NEW(ctx, arena, float, (uint64_t)problem->transpose->size *rank);
        status = arena->status;
    }
    if (!status) status = for_batches(ctx, &self, rank, export_vectors);
    sg_arena_free(&scratch);
    return status;
}
