/* Square sparse matrices in compressed rows, each row sorted by column. */
#ifndef SG_GRAPH_SPARSE_H
#define SG_GRAPH_SPARSE_H

#include "base/memory.h"

/* A view: whoever made the arrays owns them. */
typedef struct sg_sparse {
    uint32_t size;           /* rows, and columns */
    const uint64_t *offsets; /* size + 1 */
    const uint32_t *indices;
    const double *values; /* NULL when every entry is 1 */
    /* Only in an edited graph: rows lie in any order, with gaps, so each has two offsets, its start
     * and its end. The last offset is still the number of entries. */
    bool paired;
} sg_sparse;

/* One row, or any sparse vector with sorted indices. */
typedef struct sg_vector {
    uint32_t count;
    const uint32_t *indices;
    const double *values; /* NULL when every entry is 1 */
} sg_vector;

/* Where a row starts, followed by where it ends. */
static inline const uint64_t *sg_sparse_bounds(const sg_sparse *matrix, uint32_t row)
{
    return matrix->offsets + (row << matrix->paired);
}

static inline uint64_t sg_sparse_entries(const sg_sparse *matrix)
{
    return *sg_sparse_bounds(matrix, matrix->size);
}

static inline uint32_t sg_sparse_degree(const sg_sparse *matrix, uint32_t row)
{
    const uint64_t *bounds = sg_sparse_bounds(matrix, row);
    return (uint32_t)(bounds[1] - bounds[0]);
}

static inline double sg_sparse_value(const sg_sparse *matrix, uint64_t entry)
{
    return matrix->values ? matrix->values[entry] : 1;
}

static inline sg_vector sg_sparse_row(const sg_sparse *matrix, uint32_t row)
{
    uint64_t first = *sg_sparse_bounds(matrix, row);
    return (sg_vector){sg_sparse_degree(matrix, row), matrix->indices + first,
                       matrix->values ? matrix->values + first : NULL};
}

static inline double sg_vector_value(sg_vector vector, uint32_t position)
{
    return vector.values ? vector.values[position] : 1;
}

/* The first position whose index is at least `index`, or the count. It has no branch on the data,
 * which a processor could not predict. */
static inline uint32_t sg_lower_bound(const uint32_t *indices, uint32_t count, uint32_t index)
{
    if (count == 0) return 0;
    uint32_t base = 0;
    while (count > 1) {
        uint32_t half = count / 2;
        base += indices[base + half - 1] < index ? half : 0;
        count -= half;
    }
    return base + (indices[base] < index);
}

static inline bool sg_vector_has(sg_vector vector, uint32_t index)
{
    uint32_t position = sg_lower_bound(vector.indices, vector.count, index);
    return position < vector.count && vector.indices[position] == index;
}

static inline double sg_vector_largest(sg_vector vector)
{
    double largest = vector.count && !vector.values;
    for (uint32_t i = 0; vector.values && i < vector.count; i++)
        largest = SG_MAX(largest, vector.values[i]);
    return largest;
}

static inline double sg_vector_sum(sg_vector vector)
{
    if (!vector.values) return vector.count;
    double sum = 0;
    for (uint32_t i = 0; i < vector.count; i++)
        sum += vector.values[i];
    return sum;
}

/* These three take no `paired` matrix, and allocate their results in `arena`. */
simgraph_status sg_sparse_transpose(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix,
                                    sg_sparse *transpose);

/* A + Aᵀ, where a matrix without values stays without. */
simgraph_status sg_sparse_symmetrize(simgraph_context *ctx, sg_arena *arena,
                                     const sg_sparse *matrix, sg_sparse *sum);

/* The entries whose bits are set in `keep`. */
simgraph_status sg_sparse_select(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix,
                                 const uint64_t *keep, sg_sparse *selection);

/* Adds to each column's count its number of entries. */
void sg_sparse_count_columns(const sg_sparse *matrix, uint32_t *counts);

/* Numbers the connected components, ignoring direction, in order of first node, and counts them. */
uint32_t sg_sparse_components(const sg_sparse *matrix, uint32_t *components);

#endif
