/* A tile is a sum of outer products: a column of the left factor times a row of the right.
 *
 * Multiplies and adds are fused, which doubles the speed, wherever the processor can. Portable code
 * for x86 cannot, and only its last bits differ from the others'. */
#include "dense/tile.h"

#include "base/machine.h"

#include <math.h>

#if SG_X86
#include <immintrin.h>
#endif

/* A loop that is unrolled, so that the sums which it indexes can live in registers. */
#define EACH(index, count) \
    _Pragma("GCC unroll 8") for (size_t index = 0; (index) < (count); (index)++)

/* The body of a kernel whose rows are `count` vectors of `lanes` numbers each. */
/* clang-format off */
#define MULTIPLY_TILE(vector, lanes, count, load, store, splat, multiply_add) \
    const sg_tile at = *tile; \
    vector sums[SG_TILE_ROWS][count]; \
    EACH(i, SG_TILE_ROWS) { \
        __builtin_prefetch(at.result + i * at.result_stride); \
        __builtin_prefetch(at.result + i * at.result_stride + (size_t)(lanes) * (count) - 1); \
        EACH(j, count) sums[i][j] = splat(0); \
    } \
    for (size_t k = 0; k < at.left.columns; k++) \
        EACH(i, SG_TILE_ROWS) EACH(j, count) \
            sums[i][j] = multiply_add(splat(*sg_dense_at(at.left, i, k)), \
                                      load(at.right + (k * (count) + j) * (lanes)), sums[i][j]); \
    EACH(i, SG_TILE_ROWS) EACH(j, count) { \
        double *result = at.result + i * at.result_stride + j * (lanes); \
        vector sum = splat(at.factor) * sums[i][j]; \
        if (at.add) sum += load(result); \
        store(result, sum); \
    }
/* clang-format on */

#define LOAD(from) (*(from))
#define STORE(to, value) (*(to) = (value))
#ifdef FP_FAST_FMA
#define MULTIPLY_ADD fma
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

static void multiply_portable(const sg_tile *tile)
{
    MULTIPLY_TILE(double, 1, SG_TILE_COLUMNS, LOAD, STORE, (double), MULTIPLY_ADD);
}

#if SG_X86
SG_AVX2 static void multiply_avx2(const sg_tile *tile)
{
    MULTIPLY_TILE(__m256d, 4, 2, _mm256_loadu_pd, _mm256_storeu_pd, _mm256_set1_pd,
                  _mm256_fmadd_pd);
}

SG_AVX512 static void multiply_avx512(const sg_tile *tile)
{
    MULTIPLY_TILE(__m512d, 8, 2, _mm512_loadu_pd, _mm512_storeu_pd, _mm512_set1_pd,
                  _mm512_fmadd_pd);
}
#endif

sg_tile_kernel sg_tile_kernel_for(simgraph_instructions instructions)
{
    bool wide = instructions == SIMGRAPH_INSTRUCTIONS_AVX512;
    return (sg_tile_kernel){wide ? SG_TILE_MOST_COLUMNS : SG_TILE_COLUMNS,
                            SG_VARIANT(instructions, multiply)};
}
