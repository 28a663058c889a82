#include "measures/linear/batch.h"

#include "base/machine.h"

#include <math.h>

/* Multiplies and adds are fused wherever the processor can, as in dense/tile.c. */
#ifdef FP_FAST_FMAF
#define PORTABLE_FUSES true
#else
#define PORTABLE_FUSES false
#endif

enum { MOST_TERMS = 3, LOOK_AHEAD = 24 };

/* output = weight × matrix × input + Σ the weighted terms. The output may be one of the terms. */
typedef struct sparse_product {
    const sg_float_sparse *matrix;
    const sg_batch_row *input;
    float weight;
    uint32_t term_count;
    const sg_batch_row *terms[MOST_TERMS];
    float term_weights[MOST_TERMS];
    sg_batch_row *output;
} sparse_product;

SG_INLINE void add_lanes(float *restrict sums, float weight, const float *restrict terms,
                         size_t count, bool fused)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        sums[i] = fused ? fmaf(weight, terms[i], sums[i]) : weight * terms[i] + sums[i];
}

SG_INLINE void multiply_sparse(const sparse_product *job, bool fused)
{
    const sparse_product self = *job;
    const sg_float_sparse matrix = *self.matrix;
    for (uint32_t row = 0; row < matrix.size; row++) {
        float sums[SG_LINEAR_BATCH] = {0};
        uint64_t end = matrix.offsets[row + 1];
        uint64_t ahead = end + LOOK_AHEAD <= matrix.offsets[matrix.size] ? LOOK_AHEAD : 0;
        for (uint64_t entry = matrix.offsets[row]; entry < end; entry++) {
            const float *soon = self.input[matrix.indices[entry + ahead]].lanes;
            __builtin_prefetch(soon);
            __builtin_prefetch(soon + SG_LINEAR_BATCH / 2);
            add_lanes(sums, matrix.values[entry], self.input[matrix.indices[entry]].lanes,
                      SG_LINEAR_BATCH, fused);
        }
        float result[SG_LINEAR_BATCH] = {0};
        add_lanes(result, self.weight, sums, SG_LINEAR_BATCH, fused);
        for (uint32_t term = 0; term < self.term_count; term++)
            add_lanes(result, self.term_weights[term], self.terms[term][row].lanes, SG_LINEAR_BATCH,
                      fused);
#pragma omp simd
        for (size_t i = 0; i < SG_LINEAR_BATCH; i++)
            self.output[row].lanes[i] = result[i];
    }
}

SG_AVX2 static void multiply_sparse_avx2(const sparse_product *job)
{
    multiply_sparse(job, true);
}

static void run_sparse(simgraph_instructions instructions, sparse_product job)
{
    if (instructions >= SIMGRAPH_INSTRUCTIONS_AVX2)
        multiply_sparse_avx2(&job);
    else
        multiply_sparse(&job, PORTABLE_FUSES);
}

void sg_batch_multiply(simgraph_instructions instructions, const sg_float_sparse *matrix,
                       const sg_batch_row *input, sg_batch_row *output)
{
    run_sparse(instructions, (sparse_product){matrix, input, 1, .output = output});
}

/* Clenshaw's recurrence for X = 2 M Mᵀ / bound − I: b_k = c_k x + 2 X b_(k+1) − b_(k+2), from the
 * top down. The last step has X for 2 X, and gives the sum. */
void sg_batch_chebyshev(const sg_batch_gram *gram, double bound, uint32_t degree,
                        const double *coefficients, const sg_batch_row *input)
{
    sg_batch_row *top = gram->spare[degree % 2];
    for (uint32_t row = 0; row < gram->matrix->size; row++)
        for (size_t lane = 0; lane < SG_LINEAR_BATCH; lane++)
            top[row].lanes[lane] = (float)coefficients[degree] * input[row].lanes[lane];
    for (uint32_t k = degree; k-- > 0;) {
        const sg_batch_row *last = gram->spare[(k + 1) % 2];
        sg_batch_row *next = gram->spare[k % 2]; /* holds b_(k+2), but for the first step */
        float factor = k ? 2 : 1;
        sg_batch_multiply(gram->instructions, gram->transpose, last, gram->middle);
        run_sparse(gram->instructions,
                   (sparse_product){.matrix = gram->matrix,
                                    .input = gram->middle,
                                    .weight = factor * (float)(2 / bound),
                                    .term_count = k + 1 == degree ? 2 : 3,
                                    .terms = {input, last, next},
                                    .term_weights = {(float)coefficients[k], -factor, -1},
                                    .output = next});
    }
}

/* Half the lanes of a few rows stay in registers while all the columns go by. */
enum { TILE_ROWS = 6, TILE_LANES = 16 };

SG_INLINE void add_tile(const float *matrix, size_t rows, size_t columns, const sg_batch_row *input,
                        sg_batch_row *output, bool fused)
{
    for (size_t lane = 0; lane < SG_LINEAR_BATCH; lane += TILE_LANES) {
        float sums[TILE_ROWS][TILE_LANES] = {{0}};
        const float *next_tile = matrix + rows * columns + lane / TILE_LANES * rows / 2 * columns;
        for (size_t column = 0; column < columns; column++) {
            __builtin_prefetch(next_tile + column * (rows / 2));
            _Pragma("GCC unroll 8") for (size_t row = 0; row < rows; row++)
                add_lanes(sums[row], matrix[row * columns + column], input[column].lanes + lane,
                          TILE_LANES, fused);
        }
        _Pragma("GCC unroll 8") for (size_t row = 0; row < rows; row++)
            add_lanes(output[row].lanes + lane, 1, sums[row], TILE_LANES, fused);
    }
}

/* A tile fetches the rows of the next one ahead of time, so the last rows go one by one. */
SG_INLINE void add_dense(const float *matrix, size_t rows, size_t columns,
                         const sg_batch_row *input, sg_batch_row *output, bool fused)
{
    size_t row = 0;
    for (; row + TILE_ROWS + TILE_ROWS <= rows; row += TILE_ROWS)
        add_tile(matrix + row * columns, TILE_ROWS, columns, input, output + row, fused);
    for (; row < rows; row++)
        add_tile(matrix + row * columns, 1, columns, input, output + row, fused);
}

SG_AVX2 static void add_dense_avx2(const float *matrix, size_t rows, size_t columns,
                                   const sg_batch_row *input, sg_batch_row *output)
{
    add_dense(matrix, rows, columns, input, output, true);
}

void sg_batch_add_dense(simgraph_instructions instructions, const float *matrix, uint32_t rows,
                        uint32_t columns, const sg_batch_row *input, sg_batch_row *output)
{
    if (instructions >= SIMGRAPH_INSTRUCTIONS_AVX2)
        add_dense_avx2(matrix, rows, columns, input, output);
    else
        add_dense(matrix, rows, columns, input, output, PORTABLE_FUSES);
}
