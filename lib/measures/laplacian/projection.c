/* The coordinates of the sketch. Each is P G b / √k, where b sends a current of ±√w, with a random
 * sign, along every edge of weight w. */
#include "base/random.h"
#include "measures/laplacian/sketch.h"
#include "solvers/product.h"

#include <math.h>

/* The currents cancel on each side of a weak edge only to rounding, which G then magnifies. */
#define WIDEST_SPREAD 1e20

typedef struct projection {
    const simgraph_context *ctx;
    const sg_subsystem *subsystem;
    uint64_t seed;
    uint32_t dimensions;
    double *coordinates;
    double *scales;  /* 1 / (s √k) */
    double *vectors; /* one for each worker */
} projection;

static sg_vector give_currents(void *data, uint32_t worker, uint64_t axis)
{
    const projection *job = data;
    const sg_sparse *links = &job->subsystem->links;
    double *currents = job->vectors + (size_t)worker * links->size;
    sg_random random = {
        sg_mix(sg_mix(job->seed) + ((uint64_t)job->subsystem->nodes[0] << 32) + axis)};
    memset(currents, 0, links->size * sizeof *currents);
    for (uint32_t node = 0; node < links->size; node++) {
        sg_vector row = sg_sparse_row(links, node);
        uint64_t signs = 0;
        double total = 0;
        for (uint32_t i = 0; i < row.count && row.indices[i] < node; i++, signs >>= 1) {
            if (i % 64 == 0) signs = sg_random_bits(&random);
            double current = (double)((int)(signs & 1) * 2 - 1);
            if (row.values) current *= sqrt(row.values[i]);
            currents[row.indices[i]] -= current;
            total += current;
        }
        currents[node] = total;
    }
    return (sg_vector){links->size, NULL, currents};
}

static void take_potentials(void *data, uint32_t worker, uint64_t axis, sg_solution solution)
{
    const projection *job = data;
    const sg_subsystem *subsystem = job->subsystem;
    double *means = job->vectors + (size_t)worker * subsystem->links.size;
    sg_lane_product product = {&subsystem->links, job->scales, 0, 1, solution.values, means};
    sg_multiply_rows(job->ctx, &product, 0, subsystem->links.size);
    for (uint32_t node = 0; node < subsystem->links.size; node++)
        job->coordinates[(size_t)subsystem->nodes[node] * job->dimensions + axis] = means[node];
}

simgraph_status sg_project_subsystem(simgraph_context *ctx, const sg_subsystem *subsystem,
                                     uint64_t seed, uint32_t dimensions, double *coordinates)
{
    if (sg_weight_spread(&subsystem->links) > WIDEST_SPREAD)
        return sg_fail(ctx, SIMGRAPH_ERROR_ACCURACY,
                       "the weights lie more than 20 orders apart, which is too far for a sketch; "
                       "leave out 'sketch' for exact scores");
    uint32_t size = subsystem->links.size;
    sg_arena scratch = {0};
    projection job = {.ctx = ctx,
                      .subsystem = subsystem,
                      .seed = seed,
                      .dimensions = dimensions,
                      .scales = SG_NEW(ctx, &scratch, double, size),
                      .vectors = SG_NEW(ctx, &scratch, double, (uint64_t)size * ctx->threads)};
    job.coordinates = coordinates;
    simgraph_status status = scratch.status;
    for (uint32_t node = 0; node < size && !status; node++) {
        double strength = subsystem->strengths[node];
        job.scales[node] = strength > 0 ? 1 / (strength * sqrt(dimensions)) : 0;
    }
    /* A solution's energy is about `size`. An error of this share of it moves a resistance by a
     * small part of the sketch's own error, even if it falls on that one pair alone. */
    sg_solve_request solves = {.count = dimensions,
                               .workers = ctx->threads,
                               .tolerance = 0.02 / dimensions / size,
                               .accuracy = SG_ACCURACY_ENERGY,
                               .stage = size > SG_SUBSYSTEM_PACK ? "sketching" : NULL,
                               .side = give_currents,
                               .receive = take_potentials,
                               .data = &job};
    if (!status) status = sg_solve(ctx, subsystem->solver, &solves);
    sg_arena_free(&scratch);
    return status;
}
