/* filter: a low-pass graph filter, after ChebyCF (Kim et al., SIGIR 2025).
 *
 *     B = D^−β (g(NᵀN) + mix × V Vᵀ) D^β,    N = U^−½ R D^−½
 *
 * U and D hold R's row and column sums, and V holds N's leading right singular vectors. g is the
 * polynomial that agrees, at Chebyshev's points, with a curve that rises from 0 to 1 and has a
 * plateau in the middle:  ½ + ½ sign(x) |x|^flatness,  x = 2μ − 1.
 *
 * With g(μ) = g(0) + μ p(μ), the product is taken as g(0) x + Nᵀ p(N Nᵀ) N x. The first step, N x,
 * is then sparse. The low-rank term is spread over the smaller side: if that is the sources', with
 * left singular vectors W, then V Vᵀ x = Nᵀ W Σ⁻¹ Vᵀ x joins the last step. */
#include "measures/linear/singular.h"

#include <math.h>
#include <string.h>

enum { MOST_ORDER = 32 };

#define SEVERAL_COMPONENTS UINT32_MAX

/* The parts that depend on R and the rank alone, which trials of other parameters can share. */
typedef struct filter_basis {
    sg_float_sparse rows;    /* N */
    sg_float_sparse columns; /* Nᵀ */
    double *target_sums;     /* D */
    uint32_t *components;    /* of each source, then of each target */
    uint32_t component_count;
    uint32_t rank; /* as asked for */
    sg_singular_vectors vectors;
} filter_basis;

typedef struct filter_solution {
    filter_basis basis;
    double constant;                 /* g(0) */
    uint32_t degree;                 /* of p */
    double coefficients[MOST_ORDER]; /* of p, in Chebyshev's basis */
    float mix;
    double *powers[2]; /* D^−β and D^β */
} filter_solution;

/* The start of a batch's scratch memory. The rows that it points to follow it. */
typedef struct filter_scratch {
    _Alignas(64) double scales[SG_LINEAR_BATCH]; /* vectors are divided by these to fit floats */
    uint32_t components[SG_LINEAR_BATCH];        /* where each vector lies */
    sg_batch_row *products;
} filter_scratch;

static double argument(const sg_spec *spec, const char *name)
{
    return sg_argument_named(spec, name)->number;
}

static uint32_t rank_of(const sg_spec *spec)
{
    return argument(spec, "mix") > 0 ? (uint32_t)argument(spec, "rank") : 0;
}

/* The plateau is odd about its middle, so an even order adds no term, and flatness 1 is a line. */
static uint32_t degree_of(const sg_spec *spec)
{
    uint32_t order = (uint32_t)argument(spec, "order");
    return argument(spec, "flatness") == 1 ? 0 : (order - 1) / 2 * 2;
}

static void fit_polynomial(const sg_spec *spec, filter_solution *self)
{
    uint32_t points = (uint32_t)argument(spec, "order") + 1;
    double flatness = argument(spec, "flatness");
    self->degree = degree_of(spec);
    /* g's coefficients are a cosine transform of the curve. Dividing g − g(0) by μ = (1 + x) / 2
     * goes from the top down, by (1 + x) T_k = T_k + (T_(k−1) + T_(k+1)) / 2. */
    double quotient[MOST_ORDER + 2] = {0};
    self->constant = 0.5;
    for (uint32_t k = self->degree + 1; k > 0; k--) {
        double coefficient = 0;
        for (uint32_t point = 0; k % 2 && point < points / 2; point++) {
            double angle = M_PI * (point + 0.5) / points;
            coefficient += 2 * pow(cos(angle), flatness) * cos(k * angle) / points;
        }
        self->constant -= coefficient;
        quotient[k - 1] = (4 * coefficient - 2 * quotient[k] - quotient[k + 1]) / (k > 1 ? 1 : 2);
    }
    if (flatness == 1) self->constant = 0; /* and not a rounding error, which would be evidence */
    memcpy(self->coefficients, quotient, sizeof self->coefficients);
}

static sg_float_sparse normalize(const sg_sparse *matrix, const double *row_sums,
                                 const double *column_sums, float *values)
{
    for (uint32_t row = 0; row < matrix->size; row++)
        for (uint64_t entry = matrix->offsets[row]; entry < matrix->offsets[row + 1]; entry++)
            values[entry] =
                (float)(sg_sparse_value(matrix, entry) /
                        (sqrt(row_sums[row]) * sqrt(column_sums[matrix->indices[entry]])));
    return (sg_float_sparse){matrix->size, matrix->offsets, matrix->indices, values};
}

static simgraph_status new_basis(simgraph_context *ctx, sg_arena *arena,
                                 const sg_interactions *interactions, filter_basis *basis)
{
    const sg_sparse *rows = &interactions->sources.matrix;
    const sg_sparse *columns = &interactions->targets.matrix;
    uint64_t entries = sg_sparse_entries(rows);
    uint64_t size = (uint64_t)rows->size + columns->size;
    double *sums = SG_NEW(ctx, arena, double, size);
    float *values = SG_NEW(ctx, arena, float, 2 * entries);
    *basis = (filter_basis){.components = SG_NEW(ctx, arena, uint32_t, size)};
    if (arena->status) return arena->status;
    basis->target_sums = sums + rows->size;
    for (uint32_t row = 0; row < rows->size; row++)
        sums[row] = sg_vector_sum(sg_sparse_row(rows, row));
    for (uint32_t column = 0; column < columns->size; column++)
        basis->target_sums[column] = sg_vector_sum(sg_sparse_row(columns, column));
    basis->rows = normalize(rows, sums, basis->target_sums, values);
    basis->columns = normalize(columns, basis->target_sums, sums, values + entries);
    return sg_interactions_components(ctx, interactions, basis->components,
                                      &basis->component_count);
}

/* Every component has the singular value 1, so many small ones would use up the rank. If there are
 * that many, those with under a hundredth of the links are left to the polynomial. */
static simgraph_status find_vectors(simgraph_context *ctx, sg_arena *arena, double tolerance,
                                    filter_basis *basis)
{
    bool by_sources = basis->rows.size < basis->columns.size;
    const sg_float_sparse *side = by_sources ? &basis->rows : &basis->columns;
    const uint32_t *components = basis->components + (by_sources ? 0 : basis->rows.size);
    sg_arena scratch = {0};
    uint64_t *links = SG_NEW_ZEROED(ctx, &scratch, uint64_t, basis->component_count);
    bool *ignored = SG_NEW_ZEROED(ctx, &scratch, bool, side->size);
    simgraph_status status = scratch.status;
    if (!status && basis->component_count > basis->rank / 2) {
        for (uint32_t row = 0; row < side->size; row++)
            links[components[row]] += side->offsets[row + 1] - side->offsets[row];
        for (uint32_t row = 0; row < side->size; row++)
            ignored[row] = 100 * links[components[row]] < side->offsets[side->size];
    }
    sg_singular_problem problem = {side, by_sources ? &basis->columns : &basis->rows, ignored,
                                   basis->rank, tolerance};
    if (!status)
        status = sg_singular_vectors_find(ctx, arena, &problem, by_sources, &basis->vectors);
    sg_arena_free(&scratch);
    return status;
}

static void leading_columns(const float *matrix, uint32_t rows, uint32_t columns, uint32_t kept,
                            float *result)
{
    for (size_t row = 0; row < rows; row++)
        memcpy(result + row * kept, matrix + row * columns, kept * sizeof *result);
}

/* Keeps only as many vectors of a borrowed basis as its new rank asks for. */
static simgraph_status shorten(simgraph_context *ctx, sg_arena *arena, filter_basis *basis)
{
    sg_singular_vectors whole = basis->vectors;
    uint32_t count = basis->rank;
    if (count >= whole.count) return SIMGRAPH_OK;
    uint32_t rows = SG_MIN(basis->rows.size, basis->columns.size);
    uint32_t columns = whole.right ? basis->columns.size : 0;
    float *left = SG_NEW(ctx, arena, float, ((uint64_t)rows + columns) * count);
    if (!left) return arena->status;
    float *right = left + (size_t)rows * count;
    leading_columns(whole.left, rows, whole.count, count, left);
    leading_columns(whole.right, columns, whole.count, count, right);
    basis->vectors = (sg_singular_vectors){count, left, columns ? right : NULL};
    return SIMGRAPH_OK;
}

static void save(const sg_folder *folder, const sg_linear_map *map)
{
    const filter_basis *basis = &((const filter_solution *)map->solution)->basis;
    const sg_singular_vectors *vectors = &basis->vectors;
    uint64_t count = vectors->count;
    SG_SAVE(folder, "target-vectors", vectors->right ? vectors->right : vectors->left,
            count * basis->columns.size);
    if (vectors->right) SG_SAVE(folder, "source-vectors", vectors->left, count * basis->rows.size);
}

static simgraph_status load_vectors(const sg_folder *folder, filter_basis *basis)
{
    uint64_t count =
        SG_MIN(sg_array_length(folder, "target-vectors") / basis->columns.size, basis->rank);
    float *targets = SG_LOAD(folder, "target-vectors", float, count * basis->columns.size);
    basis->vectors = (sg_singular_vectors){(uint32_t)count, targets, NULL};
    if (sg_folder_has(folder, "source-vectors")) {
        basis->vectors.left = SG_LOAD(folder, "source-vectors", float, count * basis->rows.size);
        basis->vectors.right = targets;
    }
    return sg_folder_status(folder);
}

static simgraph_status solve(simgraph_context *ctx, sg_arena *arena, const simgraph_model *model,
                             const sg_linear_map *earlier, sg_linear_map *map)
{
    const sg_spec *spec = &model->arguments;
    uint32_t targets = map->interactions.targets.matrix.size;
    filter_solution *self = SG_NEW_ZEROED(ctx, arena, filter_solution, 1);
    double *powers = SG_NEW(ctx, arena, double, 2 * (uint64_t)targets);
    if (arena->status) return arena->status;
    filter_basis *basis = &self->basis;
    simgraph_status status = SIMGRAPH_OK;
    if (earlier)
        *basis = ((const filter_solution *)earlier->solution)->basis;
    else
        status = new_basis(ctx, arena, &map->interactions, basis);
    if (status) return status;

    bool known = basis->rank >= rank_of(spec);
    basis->rank = rank_of(spec);
    status = map->saved ? load_vectors(map->saved, basis)
             : known    ? shorten(ctx, arena, basis)
                        : find_vectors(ctx, arena, argument(spec, "tolerance"), basis);
    fit_polynomial(spec, self);
    self->mix = (float)argument(spec, "mix");
    self->powers[0] = powers;
    self->powers[1] = powers + targets;
    double beta = argument(spec, "beta");
    for (uint32_t target = 0; target < targets; target++) {
        self->powers[1][target] = pow(basis->target_sums[target], beta);
        self->powers[0][target] = 1 / self->powers[1][target];
    }
    map->solution = self;
    uint64_t rows = 3 * (uint64_t)basis->rows.size + targets + basis->vectors.count;
    map->scratch_bytes = sizeof(filter_scratch) + rows * sizeof(sg_batch_row);
    return status;
}

/* Entry i of one of the batch's vectors, as the filter proper receives it. */
static double weighted_entry(const sg_linear_batch *batch, uint32_t lane, uint32_t i)
{
    const filter_solution *self = batch->map->solution;
    sg_vector vector = batch->vectors[lane];
    return sg_vector_value(vector, i) * self->powers[batch->columns][vector.indices[i]];
}

/* Sets one lane of N x and of mix × Vᵀ x, which start at 0. */
static void take_first_step(const sg_linear_batch *batch, uint32_t lane, sg_batch_row *stepped,
                            sg_batch_row *projected)
{
    const filter_solution *self = batch->map->solution;
    const filter_basis *basis = &self->basis;
    const sg_float_sparse *columns = &basis->columns;
    const uint32_t *components = basis->components + basis->rows.size;
    const float *right = basis->vectors.right ? basis->vectors.right : basis->vectors.left;
    size_t rank = basis->vectors.count;
    filter_scratch *scratch = batch->scratch;
    sg_vector vector = batch->vectors[lane];
    double scale = 0;
    uint32_t component = vector.count ? components[vector.indices[0]] : SEVERAL_COMPONENTS;
    for (uint32_t i = 0; i < vector.count; i++) {
        scale = fmax(scale, weighted_entry(batch, lane, i));
        if (components[vector.indices[i]] != component) component = SEVERAL_COMPONENTS;
    }
    scratch->scales[lane] = scale;
    scratch->components[lane] = component;
    for (uint32_t i = 0; i < vector.count && scale > 0; i++) {
        uint32_t target = vector.indices[i];
        float value = (float)(weighted_entry(batch, lane, i) / scale);
        for (uint64_t at = columns->offsets[target]; at < columns->offsets[target + 1]; at++)
            stepped[columns->indices[at]].lanes[lane] += value * columns->values[at];
        for (size_t k = 0; k < rank; k++)
            projected[k].lanes[lane] += self->mix * value * right[target * rank + k];
    }
}

static void start(const sg_linear_batch *batch)
{
    const filter_solution *self = batch->map->solution;
    const filter_basis *basis = &self->basis;
    const sg_singular_vectors *vectors = &basis->vectors;
    size_t sources = basis->rows.size;
    filter_scratch *scratch = batch->scratch;
    sg_batch_row *projected = (sg_batch_row *)(scratch + 1);
    sg_batch_row *stepped = projected + vectors->count;
    scratch->products = stepped + 3 * sources;
    sg_batch_gram gram = {batch->instructions, &basis->rows, &basis->columns, scratch->products,
                          .spare = {stepped + sources, stepped + 2 * sources}};

    memset(projected, 0, (vectors->count + sources) * sizeof *projected);
    for (uint32_t lane = 0; lane < batch->count; lane++)
        take_first_step(batch, lane, stepped, projected);
    sg_batch_chebyshev(&gram, 1, self->degree, self->coefficients, stepped);
    if (vectors->count && vectors->right)
        sg_batch_add_dense(batch->instructions, vectors->left, basis->rows.size, vectors->count,
                           projected, gram.spare[0]);
    sg_batch_multiply(batch->instructions, &basis->columns, gram.spare[0], scratch->products);
    if (vectors->count && !vectors->right)
        sg_batch_add_dense(batch->instructions, vectors->left, basis->columns.size, vectors->count,
                           projected, scratch->products);
}

static void finish(const sg_linear_batch *batch, uint32_t first, uint32_t count, double *products,
                   size_t stride)
{
    const filter_solution *self = batch->map->solution;
    const filter_scratch *scratch = batch->scratch;
    const double *powers = self->powers[!batch->columns];
    const uint32_t *components = self->basis.components + self->basis.rows.size;
    size_t targets = self->basis.columns.size;
    enum { CACHED_ROWS = 128 };
    for (size_t begin = 0; begin < targets; begin += CACHED_ROWS)
        for (size_t lane = first; lane < first + count; lane++) {
            double *product = products + (lane - first) * stride;
            double scale = scratch->scales[lane];
            uint32_t own = scratch->components[lane];
            /* Approximate singular vectors must not give evidence across components. */
            for (size_t i = begin; i < SG_MIN(begin + CACHED_ROWS, targets); i++)
                product[i] = own == components[i] || own == SEVERAL_COMPONENTS
                                 ? scratch->products[i].lanes[lane] * powers[i] * scale
                                 : 0;
        }
    for (size_t i = 0; i < count; i++) {
        sg_vector vector = batch->vectors[first + i];
        for (uint32_t j = 0; j < vector.count; j++)
            products[i * stride + vector.indices[j]] += self->constant * sg_vector_value(vector, j);
    }
}

static sg_cost cost(const sg_spec *spec, sg_extent extent)
{
    double side = fmin(extent.sources, extent.targets);
    double rank = fmin(rank_of(spec), side);
    double pass = 0.07 * extent.links + 0.3 * (extent.sources + extent.targets);
    sg_cost total = sg_singular_cost(side, extent.links, rank);
    total.preparing += 50 * extent.links;
    total.row = (2 * degree_of(spec) + 1) * pass + 0.025 * side * rank + 1.5 * extent.targets;
    total.bytes += sizeof(float) * rank * (side + (extent.sources == side ? extent.targets : 0));
    return total;
}

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_linear_methods methods = {
        solve, start, finish, "lower the rank, or " SG_RAISE_MEMORY, .borrows = true, .save = save};
    return sg_linear_prepare(ctx, model, &methods);
}

static const simgraph_parameter beta_parameter = {
    .name = "beta",
    .summary = "how much a target's degree counts for it",
    .default_value = "0.4",
    .maximum = 1,
};

static const simgraph_parameter order_parameter = {
    .name = "order",
    .summary = "the degree of the polynomial, which follows walks of up to 2 order + 1 steps",
    .kind = SIMGRAPH_PARAMETER_INTEGER,
    .default_value = "3",
    .minimum = 1,
    .maximum = MOST_ORDER,
};

static const simgraph_parameter flatness_parameter = {
    .name = "flatness",
    .summary = "how much alike the polynomial weighs middling patterns; 1 makes it a line",
    .default_value = "1.5",
    .maximum = 32,
    .excludes_minimum = true,
};

static const simgraph_parameter rank_parameter = {
    .name = "rank",
    .summary = "how many of the leading singular vectors get extra weight",
    .kind = SIMGRAPH_PARAMETER_INTEGER,
    .default_value = "256",
    .maximum = 1 << 14,
};

static const simgraph_parameter mix_parameter = {
    .name = "mix",
    .summary = "that extra weight",
    .default_value = "0.3",
    .maximum = 1e6,
};

static const simgraph_parameter tolerance_parameter = {
    .name = "tolerance",
    .summary = "the largest residual allowed in a singular vector",
    .default_value = "0.005",
    .minimum = 1e-5,
    .maximum = 1,
};

const sg_measure sg_filter_measure = {
    .about = {.name = "filter",
              .summary = "the source's links, smoothed by a low-pass filter on the targets"},
    .also_called = "chebycf|gf-cf",
    .parameters =
        (const simgraph_parameter *const[]){&beta_parameter, &order_parameter, &flatness_parameter,
                                            &rank_parameter, &mix_parameter, &tolerance_parameter,
                                            &sg_direction_parameter, NULL},
    .init = init,
    .grids = SG_GRIDS({"rank", NULL, 5, 7, {8, 16, 32, 64, 128, 256, 512}},
                      {"mix", NULL, 2, 5, {0, 0.1, 0.3, 0.8, 2}},
                      {"beta", NULL, 4, 7, {0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6}},
                      {"flatness", NULL, 1, 3, {1, 1.5, 2.5}}),
    .cost = cost,
};
