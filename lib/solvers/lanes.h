/* The innermost loops of every kernel: sums of the rows of a block, whose columns are its lanes.
 *
 * They are written once, with the compiler's vector type. A caller passes a constant number of
 * lanes, and compiles them for AVX2 by inlining them in an SG_AVX2 function. These loops wait for
 * memory, so AVX-512 has nothing to add. */
#ifndef SG_SOLVERS_LANES_H
#define SG_SOLVERS_LANES_H

#include "base/machine.h"
#include "dense/vector.h"
#include "graph/sparse.h"

enum { SG_LANES = 8 };

typedef double sg_quad __attribute__((vector_size(32), aligned(8), may_alias));

/* sums += weight × terms, where `lanes` is 1 or a multiple of 4. */
SG_INLINE void sg_add_lanes(double *sums, double weight, const double *terms, uint32_t lanes)
{
    if (lanes == 1) *sums += weight * *terms;
    for (uint32_t quad = 0; quad < lanes / 4; quad++)
        ((sg_quad *)sums)[quad] += weight * ((const sg_quad *)terms)[quad];
}

/* result = weight × terms. The two may be the same. */
SG_INLINE void sg_scale_lanes(double *result, double weight, const double *terms, uint32_t lanes)
{
    if (lanes == 1) *result = weight * *terms;
    for (uint32_t quad = 0; quad < lanes / 4; quad++)
        ((sg_quad *)result)[quad] = weight * ((const sg_quad *)terms)[quad];
}

/* sums += weight × left × right, lane by lane. */
SG_INLINE void sg_add_products(double *sums, double weight, const double *left, const double *right,
                               uint32_t lanes)
{
    if (lanes == 1) *sums += weight * *left * *right;
    for (uint32_t quad = 0; quad < lanes / 4; quad++)
        ((sg_quad *)sums)[quad] +=
            weight * ((const sg_quad *)left)[quad] * ((const sg_quad *)right)[quad];
}

/* sums[lane] = Σ_i row[i] × block[i × stride + lane] */
SG_INLINE void sg_gather(sg_vector row, const double *block, size_t stride, uint32_t lanes,
                         double *sums)
{
    if (lanes == 1) {
        double sum = 0;
        uint32_t i = 0;
        for (; i + 4 <= row.count; i += 4) {
            double terms[4];
            for (uint32_t j = 0; j < 4; j++)
                terms[j] = sg_vector_value(row, i + j) * block[row.indices[i + j] * stride];
            sum += (terms[0] + terms[1]) + (terms[2] + terms[3]);
        }
        for (; i < row.count; i++)
            sum += sg_vector_value(row, i) * block[row.indices[i] * stride];
        *sums = sum;
        return;
    }
    sg_quad totals[SG_LANES / 4] = {{0}};
    if (row.values)
        for (uint32_t i = 0; i < row.count; i++)
            sg_add_lanes((double *)totals, row.values[i], block + row.indices[i] * stride, lanes);
    else
        for (uint32_t i = 0; i < row.count; i++)
            sg_add_lanes((double *)totals, 1, block + row.indices[i] * stride, lanes);
    sg_scale_lanes(sums, 1, (const double *)totals, lanes);
}

/* The variant of a kernel to run. */
typedef struct sg_shape {
    uint32_t width; /* 1 or SG_LANES */
    bool avx2;
} sg_shape;

static inline sg_shape sg_shape_of(const simgraph_context *ctx, uint32_t width)
{
    return (sg_shape){width, ctx->instructions >= SIMGRAPH_INSTRUCTIONS_AVX2};
}

/* From `SG_INLINE void kernel(pointer job, uint32_t lanes)`, defines `run_kernel(shape, job)`. */
#define SG_KERNEL(kernel, pointer) \
    SG_AVX2 static void kernel##_avx2(pointer job, uint32_t width) \
    { \
        width == 1 ? kernel(job, 1) : kernel(job, SG_LANES); \
    } \
    static void run_##kernel(sg_shape shape, pointer job) \
    { \
        if (shape.avx2) \
            kernel##_avx2(job, shape.width); \
        else \
            shape.width == 1 ? kernel(job, 1) : kernel(job, SG_LANES); \
    }

/* The same for `SG_INLINE void routine(pointer job)`, which has no lanes. */
#define SG_ROUTINE(routine, pointer) \
    SG_AVX2 static void routine##_avx2(pointer job) \
    { \
        routine(job); \
    } \
    static void run_##routine(sg_shape shape, pointer job) \
    { \
        shape.avx2 ? routine##_avx2(job) : routine(job); \
    }

#endif
