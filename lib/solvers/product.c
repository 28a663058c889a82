/* Each row of the product is gathered in strips of up to four quads, held in registers. Where the
 * width is no multiple of 4, the last quad overlaps the one before it. */
#include "solvers/product.h"

#include "base/parallel.h"
#include "solvers/lanes.h"

enum { ROWS_AT_A_TIME = 1024, MOST_QUADS = 4 };

SG_INLINE void finish(const sg_lane_product *product, uint32_t row, size_t column, double *sums,
                      uint32_t lanes)
{
    size_t at = (size_t)row * product->width + column;
    sg_scale_lanes(sums, product->scales ? product->scales[row] : 1, sums, lanes);
    if (product->keep != 0) sg_add_lanes(sums, product->keep, product->input + at, lanes);
    sg_scale_lanes(product->output + at, 1, sums, lanes);
}

SG_INLINE void multiply_columns(const sg_lane_product *product, uint32_t begin, uint32_t end,
                                uint32_t width)
{
    for (uint32_t row = begin; row < end; row++)
        for (uint32_t column = 0; column < width; column++) {
            double sum;
            sg_gather(sg_sparse_row(product->matrix, row), product->input + column, width, 1, &sum);
            finish(product, row, column, &sum, 1);
        }
}

SG_INLINE void multiply_strip(const sg_lane_product *product, uint32_t begin, uint32_t end,
                              size_t first, uint32_t quads)
{
    size_t width = product->width;
    size_t columns[MOST_QUADS];
    for (size_t quad = 0; quad < quads; quad++)
        columns[quad] = SG_MIN(first + 4 * quad, width - 4);
    for (uint32_t row = begin; row < end; row++) {
        sg_vector links = sg_sparse_row(product->matrix, row);
        sg_quad sums[MOST_QUADS] = {{0}};
        for (uint32_t i = 0; i < links.count; i++) {
            const double *terms = product->input + links.indices[i] * width;
            for (size_t quad = 0; quad < quads; quad++)
                sg_add_lanes((double *)&sums[quad], sg_vector_value(links, i),
                             terms + columns[quad], 4);
        }
        for (size_t quad = 0; quad < quads; quad++)
            finish(product, row, columns[quad], (double *)&sums[quad], 4);
    }
}

/* Each call has a constant to be compiled for. */
SG_INLINE void multiply_rows(sg_lane_product product, uint32_t begin, uint32_t end)
{
    if (product.width == 1)
        multiply_columns(&product, begin, end, 1);
    else if (product.width < 4)
        multiply_columns(&product, begin, end, product.width);
    for (uint32_t first = 0; product.width >= 4 && first < product.width; first += 4 * MOST_QUADS) {
        uint32_t left = product.width - first;
        if (left > 12)
            multiply_strip(&product, begin, end, first, 4);
        else if (left > 8)
            multiply_strip(&product, begin, end, first, 3);
        else if (left > 4)
            multiply_strip(&product, begin, end, first, 2);
        else
            multiply_strip(&product, begin, end, first, 1);
    }
}

#if SG_X86
SG_AVX2 static void multiply_rows_avx2(const sg_lane_product *product, uint32_t begin, uint32_t end)
{
    multiply_rows(*product, begin, end);
}
#endif

void sg_multiply_rows(const simgraph_context *ctx, const sg_lane_product *product, uint32_t begin,
                      uint32_t end)
{
#if SG_X86
    if (ctx->instructions >= SIMGRAPH_INSTRUCTIONS_AVX2) {
        multiply_rows_avx2(product, begin, end);
        return;
    }
#endif
    (void)ctx;
    multiply_rows(*product, begin, end);
}

typedef struct product_job {
    const simgraph_context *ctx;
    const sg_lane_product *product;
} product_job;

static void multiply_chunk(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    const product_job *job = data;
    sg_multiply_rows(job->ctx, job->product, (uint32_t)begin, (uint32_t)end);
}

simgraph_status sg_multiply(simgraph_context *ctx, const sg_lane_product *product)
{
    product_job job = {ctx, product};
    double entries = (double)(sg_sparse_entries(product->matrix) + product->matrix->size);
    double steps = entries * (1 + product->width / 4.0);
    return sg_parallel_for(ctx, (sg_loop){.count = product->matrix->size,
                                          .grain = ROWS_AT_A_TIME,
                                          .workers = sg_workers(ctx, steps),
                                          .body = multiply_chunk,
                                          .data = &job});
}
