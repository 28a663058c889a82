#include "measures/linear/batch.h"

#include "base/machine.h"

typedef float octet __attribute__((vector_size(32), may_alias));

enum { OCTETS = SG_LINEAR_BATCH / 8, MOST_TERMS = 3 };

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

SG_INLINE void add_octets(octet *sums, float weight, const float *terms, size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        sums[i] += weight * ((const octet *)terms)[i];
}

SG_INLINE void multiply_sparse(const sparse_product *job)
{
    const sparse_product self = *job;
    const sg_float_sparse matrix = *self.matrix;
    for (uint32_t row = 0; row < matrix.size; row++) {
        octet sums[OCTETS] = {{0}};
        for (uint64_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; entry++)
            add_octets(sums, matrix.values[entry], self.input[matrix.indices[entry]].lanes, OCTETS);
        for (size_t i = 0; i < OCTETS; i++)
            sums[i] *= self.weight;
        for (uint32_t term = 0; term < self.term_count; term++)
            add_octets(sums, self.term_weights[term], self.terms[term][row].lanes, OCTETS);
        for (size_t i = 0; i < OCTETS; i++)
            ((octet *)self.output[row].lanes)[i] = sums[i];
    }
}

SG_AVX2 static void multiply_sparse_avx2(const sparse_product *job)
{
    multiply_sparse(job);
}

static void run_sparse(simgraph_instructions instructions, sparse_product job)
{
    if (instructions >= SIMGRAPH_INSTRUCTIONS_AVX2)
        multiply_sparse_avx2(&job);
    else
        multiply_sparse(&job);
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
enum { TILE_ROWS = 5, TILE_OCTETS = 2 };

SG_INLINE void add_tile(const float *matrix, size_t rows, size_t columns, const sg_batch_row *input,
                        sg_batch_row *output)
{
    for (size_t lane = 0; lane < SG_LINEAR_BATCH; lane += (size_t)8 * TILE_OCTETS) {
        octet sums[TILE_ROWS][TILE_OCTETS] = {{{0}}};
        for (size_t column = 0; column < columns; column++)
#pragma GCC unroll 8
            for (size_t row = 0; row < rows; row++)
                add_octets(sums[row], matrix[row * columns + column], input[column].lanes + lane,
                           TILE_OCTETS);
#pragma GCC unroll 8
        for (size_t row = 0; row < rows; row++)
            for (size_t i = 0; i < TILE_OCTETS; i++)
                ((octet *)(output[row].lanes + lane))[i] += sums[row][i];
    }
}

SG_INLINE void add_dense(const float *matrix, size_t rows, size_t columns,
                         const sg_batch_row *input, sg_batch_row *output)
{
    size_t row = 0;
    for (; row + TILE_ROWS <= rows; row += TILE_ROWS)
        add_tile(matrix + row * columns, TILE_ROWS, columns, input, output + row);
    for (; row < rows; row++)
        add_tile(matrix + row * columns, 1, columns, input, output + row);
}

SG_AVX2 static void add_dense_avx2(const float *matrix, size_t rows, size_t columns,
                                   const sg_batch_row *input, sg_batch_row *output)
{
    add_dense(matrix, rows, columns, input, output);
}

void sg_batch_add_dense(simgraph_instructions instructions, const float *matrix, uint32_t rows,
                        uint32_t columns, const sg_batch_row *input, sg_batch_row *output)
{
    if (instructions >= SIMGRAPH_INSTRUCTIONS_AVX2)
        add_dense_avx2(matrix, rows, columns, input, output);
    else
        add_dense(matrix, rows, columns, input, output);
}
