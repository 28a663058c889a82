/* ease: Steck's shallow autoencoder (WWW 2019), the ridge regression of each target on the others.
 *
 *     B = I − Q diag(Q)⁻¹,    Q = (RᵀR + λI)⁻¹
 *
 * With fewer sources than targets, the smaller K = (R Rᵀ + λI)⁻¹ is kept in the place of Q. By
 * Woodbury's identity Q x = (x − Rᵀ K R x) / λ, and for row u of R that is Rᵀ K e_u. */
#include "base/parallel.h"
#include "dense/dense.h"
#include "dense/vector.h"
#include "measures/linear/linear.h"

#include <math.h>
#include <string.h>

typedef struct ease_solution {
    const sg_sparse *rows;    /* R */
    const sg_sparse *columns; /* Rᵀ */
    double lambda;
    bool by_sources;
    sg_dense inverse; /* K or Q */
    double *diagonal; /* of Q */
} ease_solution;

static void add_vector(double *sums, double weight, sg_vector vector)
{
    for (uint32_t i = 0; i < vector.count; i++)
        sums[vector.indices[i]] += weight * sg_vector_value(vector, i);
}

static void fill_gram(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    const ease_solution *self = data;
    const sg_sparse *side = self->by_sources ? self->rows : self->columns;
    const sg_sparse *other = self->by_sources ? self->columns : self->rows;
    for (uint32_t row = (uint32_t)begin; row < end; row++) {
        double *sums = sg_dense_at(self->inverse, row, 0);
        memset(sums, 0, side->size * sizeof *sums);
        sg_vector links = sg_sparse_row(side, row);
        for (uint32_t i = 0; i < links.count; i++)
            add_vector(sums, sg_vector_value(links, i), sg_sparse_row(other, links.indices[i]));
        sums[row] += self->lambda;
    }
}

static void fill_diagonal(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    const ease_solution *self = data;
    for (uint32_t target = (uint32_t)begin; target < end; target++) {
        sg_vector column = sg_sparse_row(self->columns, target);
        double explained = 0;
        for (uint32_t i = 0; self->by_sources && i < column.count; i++)
            explained += sg_vector_value(column, i) *
                         sg_vector_dot(column, sg_dense_at(self->inverse, column.indices[i], 0));
        self->diagonal[target] = self->by_sources ? (1 - explained) / self->lambda
                                                  : *sg_dense_at(self->inverse, target, target);
    }
}

/* The condition number of the Gram matrix is at most its trace over λ. */
static simgraph_status check_weights(simgraph_context *ctx, const ease_solution *self)
{
    const double most_condition = 1e13;
    double trace = 0;
    for (uint64_t entry = 0; entry < sg_sparse_entries(self->rows); entry++)
        trace += sg_sparse_value(self->rows, entry) * sg_sparse_value(self->rows, entry);
    if (trace <= most_condition * self->lambda) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_ACCURACY,
                   "lambda is lost beside weights this large; raise it above %.1g, or rescale them",
                   trace / most_condition);
}

static simgraph_status invert(simgraph_context *ctx, sg_arena *arena, ease_solution *self)
{
    size_t size = self->inverse.rows;
    self->inverse = sg_dense_of(SG_NEW(ctx, arena, double, size *size), size, size);
    self->diagonal = SG_NEW(ctx, arena, double, self->columns->size);
    if (arena->status) return arena->status;
    sg_loop loop = {.count = size,
                    .grain = 16,
                    .workers = sg_workers(ctx, (double)size * (double)size),
                    .body = fill_gram,
                    .data = self};
    simgraph_status status = check_weights(ctx, self);
    if (!status) status = sg_parallel_for(ctx, loop);
    if (!status) status = sg_dense_cholesky(ctx, self->inverse);
    if (!status) status = sg_dense_cholesky_invert(ctx, self->inverse);
    loop.count = self->columns->size;
    loop.body = fill_diagonal;
    return status ? status : sg_parallel_for(ctx, loop);
}

static simgraph_status solve(simgraph_context *ctx, sg_arena *arena, const simgraph_model *model,
                             const sg_linear_map *earlier, sg_linear_map *map)
{
    (void)earlier;
    const sg_sparse *rows = &map->interactions.sources.matrix;
    const sg_sparse *columns = &map->interactions.targets.matrix;
    size_t size = SG_MIN(rows->size, columns->size);
    ease_solution *self = SG_NEW(ctx, arena, ease_solution, 1);
    if (!self) return arena->status;
    *self = (ease_solution){.rows = rows,
                            .columns = columns,
                            .lambda = sg_argument_named(&model->arguments, "lambda")->number,
                            .by_sources = rows->size < columns->size,
                            .inverse.rows = size};
    map->solution = self;
    map->scratch_bytes = 2 * size * sizeof(double);
    if (!map->saved) return invert(ctx, arena, self);
    self->inverse = sg_dense_of(SG_LOAD(map->saved, "inverse", double, size *size), size, size);
    self->diagonal = SG_LOAD(map->saved, "diagonal", double, columns->size);
    return sg_folder_status(map->saved);
}

static void save(const sg_folder *folder, const sg_linear_map *map)
{
    const ease_solution *self = map->solution;
    size_t size = self->inverse.rows;
    SG_SAVE(folder, "inverse", sg_dense_at(self->inverse, 0, 0), size * size);
    SG_SAVE(folder, "diagonal", self->diagonal, self->columns->size);
}

/* product = Q × vector. `row` is the row of R that the vector is, if any. */
static void multiply_inverse(const ease_solution *self, sg_vector vector, uint32_t row,
                             double *scratch, double *product)
{
    size_t size = self->inverse.rows;
    uint32_t targets = self->columns->size;
    if (!self->by_sources) {
        memset(product, 0, size * sizeof *product);
        for (uint32_t i = 0; i < vector.count; i++)
            sg_add_multiple(product, sg_vector_value(vector, i),
                            sg_dense_at(self->inverse, vector.indices[i], 0), size);
        return;
    }
    const double *weights = scratch;
    if (row != SG_NO_POSITION) {
        weights = sg_dense_at(self->inverse, row, 0);
    } else {
        double *overlaps = scratch + size;
        memset(scratch, 0, 2 * size * sizeof *scratch);
        for (uint32_t i = 0; i < vector.count; i++)
            add_vector(overlaps, sg_vector_value(vector, i) / self->lambda,
                       sg_sparse_row(self->columns, vector.indices[i]));
        for (size_t i = 0; i < size; i++)
            if (overlaps[i] != 0)
                sg_add_multiple(scratch, -overlaps[i], sg_dense_at(self->inverse, i, 0), size);
    }
    for (uint32_t target = 0; target < targets; target++)
        product[target] = sg_vector_dot(sg_sparse_row(self->columns, target), weights);
    if (row == SG_NO_POSITION) add_vector(product, 1 / self->lambda, vector);
}

/* x B = x − (Q x) / diag(Q). A column is B e_v = e_v − Q e_v / Q_vv.
 */
static void finish(const sg_linear_batch *batch, uint32_t first, uint32_t count, double *products,
                   size_t stride)
{
    const ease_solution *self = batch->map->solution;
    for (uint32_t lane = first; lane < first + count; lane++, products += stride) {
        sg_vector vector = batch->vectors[lane];
        multiply_inverse(self, vector, batch->rows[lane], batch->scratch, products);
        bool column = batch->columns && vector.count;
        for (uint32_t target = 0; target < self->columns->size; target++)
            products[target] =
                0 - products[target] / self->diagonal[column ? *vector.indices : target];
        add_vector(products, 1, vector);
        if (vector.count == 1) products[*vector.indices] = 0; /* B's diagonal, without rounding */
    }
}

static sg_cost cost(const sg_spec *spec, sg_extent extent)
{
    (void)spec;
    double size = fmin(extent.sources, extent.targets);
    double product = extent.sources < extent.targets
                         ? extent.links + 5 * extent.targets
                         : 0.5 * size * extent.links / fmax(extent.sources, 1);
    return (sg_cost){.preparing = size * size * (0.03 * size + 10) + 50 * extent.links,
                     .row = product + 2 * extent.targets,
                     .bytes = size * size * sizeof(double)};
}

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_linear_methods methods = {.solve = solve,
                                              .finish = finish,
                                              .way_out = "use filter, or " SG_RAISE_MEMORY,
                                              .save = save};
    return sg_linear_prepare(ctx, model, &methods);
}

static const simgraph_parameter lambda_parameter = {
    .name = "lambda",
    .summary = "the penalty on large coefficients; more favours popular targets",
    .default_value = "200",
    .minimum = 1e-100,
    .maximum = 1e100,
};

const sg_measure sg_ease_measure = {
    .about = {.name = "ease",
              .summary = "a ridge regression of each target's links on those of all the others"},
    .also_called = "ease-r|easer",
    .parameters =
        (const simgraph_parameter *const[]){&lambda_parameter, &sg_direction_parameter, NULL},
    .init = init,
    .grids = SG_GRIDS({"lambda", NULL, 4, 9, {2, 7, 20, 70, 200, 700, 2000, 7000, 20000}}),
    .cost = cost,
};
