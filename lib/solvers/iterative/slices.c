#include "solvers/iterative/slices.h"

/* Lengths are sorted, so a window's padding adds up to less than HEIGHT × LONG_ROW. */
enum { HEIGHT = 4, LONG_ROW = 64, PADDING = HEIGHT * LONG_ROW };

static uint64_t window_start(const sg_slices *slices, uint32_t window)
{
    return slices->matrix.offsets[(size_t)window * SG_WINDOW] + (uint64_t)window * PADDING;
}

/* Returns how many of the rows are short. */
static uint32_t sort_window(const sg_slices *slices, uint32_t first)
{
    uint32_t count = SG_MIN(slices->matrix.size - first, SG_WINDOW);
    uint16_t next[LONG_ROW + 2] = {0};
    for (uint32_t row = 0; row < count; row++)
        next[1 + SG_MIN(sg_sparse_degree(&slices->matrix, first + row), LONG_ROW)]++;
    for (uint32_t length = 0; length < LONG_ROW; length++)
        next[length + 1] += next[length];
    for (uint32_t row = 0; row < count; row++)
        slices->order[first +
                      next[SG_MIN(sg_sparse_degree(&slices->matrix, first + row), LONG_ROW)]++] =
            (uint16_t)row;
    return next[LONG_ROW - 1];
}

void sg_slices_fill(const sg_slices *slices, uint32_t window)
{
    const sg_sparse *matrix = &slices->matrix;
    uint32_t first = window * SG_WINDOW;
    uint32_t count = sort_window(slices, first) / HEIGHT;
    slices->slice_counts[window] = (uint16_t)count;
    uint64_t start = window_start(slices, window);
    for (uint32_t slice = 0; slice < count; slice++) {
        const uint16_t *rows = &slices->order[first + slice * HEIGHT];
        uint32_t length = sg_sparse_degree(matrix, first + rows[HEIGHT - 1]);
        slices->lengths[first / HEIGHT + slice] = (uint8_t)length;
        for (uint32_t lane = 0; lane < HEIGHT; lane++) {
            sg_vector row = sg_sparse_row(matrix, first + rows[lane]);
            for (size_t i = 0; i < length; i++) {
                uint64_t position = start + i * HEIGHT + lane;
                slices->indices[position] = i < row.count ? row.indices[i] : matrix->size;
                if (row.values) slices->values[position] = i < row.count ? row.values[i] : 0;
            }
        }
        start += (uint64_t)length * HEIGHT;
    }
}

sg_slices sg_slices_new(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix)
{
    uint32_t windows = matrix->size / SG_WINDOW + (matrix->size % SG_WINDOW != 0);
    uint64_t room = sg_sparse_entries(matrix) + (uint64_t)windows * PADDING;
    return (sg_slices){.matrix = *matrix,
                       .window_count = windows,
                       .order = SG_NEW(ctx, arena, uint16_t, matrix->size),
                       .slice_counts = SG_NEW(ctx, arena, uint16_t, windows),
                       .lengths = SG_NEW(ctx, arena, uint8_t, matrix->size / HEIGHT),
                       .indices = SG_NEW(ctx, arena, uint32_t, room),
                       .values = matrix->values ? SG_NEW(ctx, arena, double, room) : NULL};
}

/* Adds `length` groups of HEIGHT entries, each to its own sum. */
SG_INLINE void add_groups(const uint32_t *indices, const double *values, size_t length,
                          const double *vector, double *sums, bool weighted)
{
    for (size_t i = 0; i < length * HEIGHT; i += HEIGHT)
        for (size_t lane = 0; lane < HEIGHT; lane++)
            sums[lane] += (weighted ? values[i + lane] : 1) * vector[indices[i + lane]];
}

SG_INLINE void multiply(const sg_slices *slices, uint32_t window, const double *vector,
                        double *sums, bool weighted)
{
    uint32_t first = window * SG_WINDOW;
    const uint16_t *rows = slices->order + first;
    uint32_t count = slices->slice_counts[window];
    uint64_t start = window_start(slices, window);
    for (uint32_t slice = 0; slice < count; slice++) {
        size_t length = slices->lengths[first / HEIGHT + slice];
        double totals[HEIGHT] = {0};
        add_groups(slices->indices + start, weighted ? slices->values + start : NULL, length,
                   vector, totals, weighted);
        for (uint32_t lane = 0; lane < HEIGHT; lane++)
            sums[rows[slice * HEIGHT + lane]] = totals[lane];
        start += length * HEIGHT;
    }
    for (uint32_t i = count * HEIGHT; i < SG_MIN(slices->matrix.size - first, SG_WINDOW); i++) {
        sg_vector row = sg_sparse_row(&slices->matrix, first + rows[i]);
        assert(row.values || !weighted);
        double totals[HEIGHT] = {0};
        add_groups(row.indices, row.values, row.count / HEIGHT, vector, totals, weighted);
        for (uint32_t j = row.count / HEIGHT * HEIGHT; j < row.count; j++)
            totals[0] += (weighted ? row.values[j] : 1) * vector[row.indices[j]];
        sums[rows[i]] = (totals[0] + totals[1]) + (totals[2] + totals[3]);
    }
}

void sg_slices_multiply(const sg_slices *slices, uint32_t window, const double *vector,
                        double *sums)
{
    if (slices->values)
        multiply(slices, window, vector, sums, true);
    else
        multiply(slices, window, vector, sums, false);
}
