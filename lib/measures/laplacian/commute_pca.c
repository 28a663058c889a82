/* Commute time within the top eigenvectors of L⁺, after Fouss, Pirotte, Renders and Saerens.
 *
 * In a component of volume V, node u has the coordinates √(V θ_i) e_i(u) for the largest eigenpairs
 * (θ_i, e_i) of L⁺. The score is the squared distance, which with all of them is the commute time.
 *
 * An eigenvalue is only found to a share of the largest, so after a weak edge has made a huge one,
 * the rest are sought again with it projected out. */
#include "measures/laplacian/subsystems.h"
#include "measures/points.h"
#include "spectral/lanczos.h"

#include <math.h>

#define TRUSTED_SHARE 1e-3 /* of the largest eigenvalue in one search */
#define LEAST_SHARE 1e-20  /* of the largest of all, below which the projection fails */

static const simgraph_parameter dimensions_parameter = {
    .name = "dimensions",
    .summary = "the eigenvectors to keep",
    .kind = SIMGRAPH_PARAMETER_INTEGER,
    .default_value = "32",
    .minimum = 1,
    .maximum = 65536,
};

typedef struct search {
    const sg_subsystem *subsystem;
    uint32_t size;
    uint32_t wanted;
    uint32_t found;
    double *values;
    double *basis;   /* the eigenvectors found, one after another */
    double *columns; /* the block that is being solved for, likewise */
} search;

/* Removes the constant vector and those found. */
static void project(const search *self, double *vector)
{
    double mean = sg_vector_sum((sg_vector){self->size, NULL, vector}) / self->size;
    for (uint32_t node = 0; node < self->size; node++)
        vector[node] -= mean;
    for (size_t i = 0; i < self->found; i++) {
        const double *known = self->basis + i * self->size;
        double overlap = 0;
        for (uint32_t node = 0; node < self->size; node++)
            overlap += known[node] * vector[node];
        for (uint32_t node = 0; node < self->size; node++)
            vector[node] -= overlap * known[node];
    }
}

static sg_vector give_column(void *data, uint32_t worker, uint64_t index)
{
    (void)worker;
    const search *self = data;
    return (sg_vector){self->size, NULL, self->columns + index * self->size};
}

static void take_column(void *data, uint32_t worker, uint64_t index, sg_solution solution)
{
    (void)worker;
    const search *self = data;
    project(self, solution.values);
    memcpy(self->columns + index * self->size, solution.values, self->size * sizeof(double));
}

static simgraph_status apply_pinv(simgraph_context *ctx, void *data, uint32_t width,
                                  const double *input, double *output)
{
    enum { SOLVES_PER_VECTOR = 8, MORE_SOLVES = 64 };
    search *self = data;
    size_t size = self->size;
    for (size_t j = 0; j < width; j++) {
        for (size_t node = 0; node < size; node++)
            self->columns[j * size + node] = input[node * width + j];
        project(self, self->columns + j * size);
    }
    sg_solve_request solves = {.count = width,
                               .total = SOLVES_PER_VECTOR * self->wanted + MORE_SOLVES,
                               .workers = ctx->threads,
                               .tolerance = self->subsystem->laplacian->tolerance,
                               .goal = self->subsystem->laplacian->goal,
                               .side = give_column,
                               .receive = take_column,
                               .data = self};
    simgraph_status status = sg_solve(ctx, self->subsystem->solver, &solves);
    for (size_t node = 0; node < size && !status; node++)
        for (size_t j = 0; j < width; j++)
            output[node * width + j] = self->columns[j * size + node];
    return status;
}

/* Finds at least one more eigenpair. */
static simgraph_status search_on(simgraph_context *ctx, search *self, double *vectors)
{
    uint32_t count = self->wanted - self->found;
    double *values = self->values + self->found;
    sg_operator map = {self->size, apply_pinv, self};
    simgraph_status status =
        sg_largest_eigenpairs(ctx, &map, count, self->subsystem->laplacian->goal, values, vectors);
    if (status) return status;
    if (!(values[0] > LEAST_SHARE * self->values[0]))
        return sg_fail(ctx, SIMGRAPH_ERROR_ACCURACY,
                       "the weights lie too far apart for an embedding in double precision; use "
                       "commute, or fewer dimensions");
    for (size_t j = 0; j < count && values[j] >= TRUSTED_SHARE * values[0]; j++) {
        double *kept = self->basis + (size_t)self->found++ * self->size;
        for (size_t node = 0; node < self->size; node++)
            kept[node] = vectors[node * count + j];
    }
    return SIMGRAPH_OK;
}

static simgraph_status embed(simgraph_context *ctx, const sg_subsystem *subsystem,
                             uint32_t dimensions, double *coordinates)
{
    uint64_t size = subsystem->links.size;
    uint32_t wanted = SG_MIN(dimensions, subsystem->links.size - 1);
    sg_arena scratch = {0};
    search self = {.subsystem = subsystem,
                   .size = subsystem->links.size,
                   .wanted = wanted,
                   .values = SG_NEW(ctx, &scratch, double, wanted),
                   .basis = SG_NEW(ctx, &scratch, double, size *wanted),
                   .columns = SG_NEW(ctx, &scratch, double, size *SG_OPERATOR_WIDTH)};
    double *vectors = SG_NEW(ctx, &scratch, double, size *wanted);
    simgraph_status status = scratch.status;
    while (!status && self.found < wanted)
        status = search_on(ctx, &self, vectors);
    for (size_t axis = 0; axis < wanted && !status; axis++) {
        double length = sqrt(subsystem->volumes[0] * self.values[axis]);
        for (size_t node = 0; node < size; node++)
            coordinates[(size_t)subsystem->nodes[node] * dimensions + axis] =
                length * self.basis[axis * size + node];
    }
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    uint32_t dimensions = (uint32_t)sg_argument_named(&model->arguments, "dimensions")->number;
    uint64_t count = (uint64_t)model->graph->adjacency.size * dimensions;
    sg_laplacian laplacian;
    simgraph_status status =
        sg_memory_require(ctx, model->saved ? 0 : 8 * (double)count, "the embedding",
                          "use fewer dimensions, or " SG_RAISE_MEMORY);
    if (!status) status = sg_laplacian_new(ctx, model, 1, &laplacian);
    if (status) return status;
    double *coordinates = SG_KEEP(ctx, model, "coordinates", double, count);
    status = model->arena.status;
    for (uint32_t index = 0; index < laplacian.subsystem_count && !status && !model->saved;
         index++) {
        if (sg_component_size(&laplacian.components, index) == 1) continue;
        sg_subsystem *subsystem;
        status = sg_subsystem_new(ctx, &laplacian, index, &subsystem);
        if (!status) status = embed(ctx, subsystem, dimensions, coordinates);
        sg_subsystem_free(subsystem);
    }
    return status ? status
                  : sg_points_prepare(ctx, model, SG_METRIC_SQUARED, dimensions, coordinates);
}

const sg_measure sg_commute_pca_measure = {
    .about = {.name = "commute-pca",
              .summary = "the commute time within the top eigenvectors of the pseudoinverse",
              .symmetric = true,
              .distance = true,
              .undirected_only = true},
    .parameters =
        (const simgraph_parameter *const[]){&dimensions_parameter, &sg_tolerance_parameter,
                                            &sg_solver_parameter, NULL},
    .init = init,
};
