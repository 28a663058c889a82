/* Solving with a factor: forward through the rim, across the core, and back through the rim.
 *
 * A right-hand side with one entry goes forward along its elimination path alone. It reaches few
 * nodes of the core, so where the core's inverse is known, a few of its rows give the solution. */
#include "solvers/direct/factor.h"

#include <string.h>

enum { ROWS = 4 }; /* of the core, taken together so that they share each load of the block */

static void follow_path(const sg_factor_solve *job, uint32_t width, uint32_t lane)
{
    const sg_factor *factor = job->factor;
    double *column = job->block + lane;
    for (uint32_t step = factor->steps[job->origins[lane]]; step < factor->rim.count;
         step = factor->parents[step]) {
        double own = column[(size_t)factor->rim.nodes[step] * width];
        sg_vector neighbors = sg_elimination_step(&factor->rim, 1 - job->side, step);
        for (uint32_t i = 0; i < neighbors.count; i++)
            column[(size_t)neighbors.indices[i] * width] += neighbors.values[i] * own;
    }
}

SG_INLINE void multiply_by_inverse(sg_factor_solve *job, uint32_t lanes)
{
    size_t size = job->factor->core.size;
    const double *columns = job->factor->inverse[1 - job->side];
    double *restrict sums = job->work + size * lanes;
    for (uint32_t lane = 0; lane < job->count; lane++) {
        memset(sums, 0, size * sizeof *sums);
        for (size_t k = 0; k < size;) {
            double weights[ROWS] = {0};
            const double *rows[ROWS] = {columns, columns, columns, columns};
            uint32_t found = 0;
            for (; k < size && found < ROWS; k++) {
                weights[found] = job->work[k * lanes + lane];
                rows[found] = columns + k * size;
                found += weights[found] != 0;
            }
            if (found == 0) break;
            for (size_t j = 0; j < size; j++)
                sums[j] += (weights[0] * rows[0][j] + weights[1] * rows[1][j]) +
                           (weights[2] * rows[2][j] + weights[3] * rows[3][j]);
        }
        for (size_t j = 0; j < size; j++)
            job->work[j * lanes + lane] = sums[j];
    }
}
SG_KERNEL(multiply_by_inverse, sg_factor_solve *)

SG_INLINE void core_forward(sg_factor_solve *job, uint32_t lanes)
{
    const sg_core *core = &job->factor->core;
    size_t size = core->size;
    const double *shares = core->shares[1 - job->side];
    double *block = job->work;
    for (size_t first = 0; first < size; first += ROWS) {
        size_t end = SG_MIN(first + ROWS, size);
        for (size_t k = first; k < end; k++) {
            const double *own = block + k * lanes;
            sg_add_products(job->energies, core->inverse_pivots[k], own, own, lanes);
            for (size_t j = k + 1; j < end; j++)
                sg_add_lanes(block + j * lanes, shares[k * size + j], own, lanes);
        }
        if (end == size) break;
        double own[ROWS][SG_LANES];
        for (size_t i = 0; i < ROWS; i++)
            sg_scale_lanes(own[i], 1, block + (first + i) * lanes, lanes);
        for (size_t j = end; j < size; j++) {
            double sums[SG_LANES];
            sg_scale_lanes(sums, 1, block + j * lanes, lanes);
            for (size_t i = 0; i < ROWS; i++)
                sg_add_lanes(sums, shares[(first + i) * size + j], own[i], lanes);
            sg_scale_lanes(block + j * lanes, 1, sums, lanes);
        }
    }
}
SG_KERNEL(core_forward, sg_factor_solve *)

SG_INLINE void core_back(sg_factor_solve *job, uint32_t lanes)
{
    const sg_core *core = &job->factor->core;
    size_t size = core->size;
    const double *shares = core->shares[job->side];
    double *block = job->work;
    for (size_t group = (size + ROWS - 1) / ROWS; group-- > 0;) {
        size_t first = group * ROWS;
        size_t end = SG_MIN(first + ROWS, size);
        double sums[ROWS][SG_LANES] = {{0}};
        for (size_t j = end; j < size; j++)
            for (size_t i = 0; i < ROWS; i++)
                sg_add_lanes(sums[i], shares[(first + i) * size + j], block + j * lanes, lanes);
        for (size_t i = ROWS; i-- > 0;) {
            size_t k = first + i;
            if (k >= end) continue;
            double *own = block + k * lanes;
            sg_scale_lanes(own, core->inverse_pivots[k], own, lanes);
            sg_add_lanes(own, 1, sums[i], lanes);
            for (size_t j = k + 1; j < end; j++)
                sg_add_lanes(own, shares[k * size + j], block + j * lanes, lanes);
        }
    }
}
SG_KERNEL(core_back, sg_factor_solve *)

void sg_factor_substitute(sg_shape shape, sg_factor_solve *job)
{
    const sg_core *core = &job->factor->core;
    size_t width = shape.width;
    sg_substitution rim = {.steps = &job->factor->rim, .side = job->side, .block = job->block};
    for (uint32_t lane = 0; job->origins && lane < job->count; lane++)
        follow_path(job, shape.width, lane);
    if (!job->origins) sg_substitute_forward(shape, &rim);
    memcpy(job->energies, rim.energies, sizeof job->energies);

    for (size_t i = 0; i < core->size; i++)
        memcpy(job->work + i * width, job->block + core->nodes[i] * width, width * sizeof(double));
    if (job->origins && job->factor->inverse[0]) {
        run_multiply_by_inverse(shape, job);
    } else {
        run_core_forward(shape, job);
        run_core_back(shape, job);
    }
    for (size_t i = 0; i < core->size; i++)
        memcpy(job->block + core->nodes[i] * width, job->work + i * width, width * sizeof(double));
    sg_substitute_back(shape, &rim);
}
