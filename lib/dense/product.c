/* The matrix product, blocked for the caches after Goto and van de Geijn.
 *
 * A worker takes one block of the result at a time. It copies DEPTH rows of the right factor into
 * narrow strips that stay in the second cache, and runs a few rows of the left factor, which stay
 * in the first, along each strip. That gives one tile of the result, summed in registers.
 *
 * An entry's terms are added in order, in runs of DEPTH, wherever the blocks are cut. So the bits
 * do not depend on the number of workers. */
#include "dense/dense.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "dense/tile.h"

#include <string.h>

enum {
    DEPTH = 256,
    BLOCK_ROWS = 128 * SG_TILE_ROWS,
    BLOCK_COLUMNS = 8 * SG_TILE_MOST_COLUMNS,
    TERMS_PER_STEP = 8 /* that take as long as one step of sg_workers */
};

typedef enum product_mode { PRODUCT_SET, PRODUCT_ADD, PRODUCT_ADD_UPPER } product_mode;

typedef struct dense_product {
    sg_dense left;
    sg_dense right;
    sg_dense result;
    double factor;
    product_mode mode;
    sg_tile_kernel kernel;
    size_t block_rows;
    size_t blocks_across;
    size_t first_term; /* the part of each sum that the present loop adds */
    size_t last_term;
    size_t room; /* for one worker's strips */
    double *strips;
} dense_product;

static size_t parts(size_t count, size_t part)
{
    return (count + part - 1) / part;
}

void sg_dense_copy(sg_dense from, sg_dense to)
{
    enum { BAND = 16 }; /* columns at a time, so that a transpose reuses its cache lines */
    if (from.column_stride == 1 && to.column_stride == 1) {
        for (size_t i = 0; i < from.rows && from.columns; i++)
            memcpy(sg_dense_at(to, i, 0), sg_dense_at(from, i, 0), from.columns * sizeof(double));
        return;
    }
    for (size_t band = 0; band < from.columns; band += BAND)
        for (size_t i = 0; i < from.rows; i++)
            for (size_t j = band; j < SG_MIN(band + BAND, from.columns); j++)
                *sg_dense_at(to, i, j) = *sg_dense_at(from, i, j);
}

/* Cuts a block into strips of `width` columns, each stored by rows. Zeros fill up the last. */
SG_INLINE void pack(sg_dense block, size_t width, double *restrict strips)
{
    size_t whole = block.columns - block.columns % width;
    for (size_t i = 0; i < block.rows; i++) {
        for (size_t first = 0; first < whole; first += width) {
            const double *from = sg_dense_at(block, i, first);
            double *to = strips + first * block.rows + i * width;
            if (block.column_stride == 1)
                memcpy(to, from, width * sizeof *to);
            else
                for (size_t j = 0; j < width; j++)
                    to[j] = from[j * block.column_stride];
        }
        for (size_t j = 0; whole < block.columns && j < width; j++)
            strips[whole * block.rows + i * width + j] =
                whole + j < block.columns ? *sg_dense_at(block, i, whole + j) : 0;
    }
}

/* For a tile that the kernel cannot add in place: one cut by an edge or by the diagonal. */
static void add_partial_tile(const dense_product *self, sg_tile tile, size_t row, size_t column)
{
    double sums[SG_TILE_ROWS * SG_TILE_MOST_COLUMNS];
    size_t width = self->kernel.columns;
    bool add = tile.add;
    tile.result = sums;
    tile.result_stride = width;
    tile.add = false;
    self->kernel.multiply(&tile);
    for (size_t i = 0; i < SG_MIN(SG_TILE_ROWS, self->result.rows - row); i++)
        for (size_t j = 0; j < SG_MIN(width, self->result.columns - column); j++) {
            if (self->mode == PRODUCT_ADD_UPPER && column + j < row + i) continue;
            double *entry = sg_dense_at(self->result, row + i, column + j);
            *entry = add ? *entry + sums[i * width + j] : sums[i * width + j];
        }
}

/* Adds the terms from `term` on to SG_TILE_ROWS rows of a block, whose strips hold `right`. */
static void add_tiles(const dense_product *self, size_t row, size_t first_column, size_t term,
                      sg_dense right, const double *strips)
{
    size_t width = self->kernel.columns;
    size_t rows = SG_MIN(SG_TILE_ROWS, self->result.rows - row);
    sg_dense left = sg_dense_block(self->left, row, term, rows, right.rows);
    double packed[SG_TILE_ROWS * DEPTH];
    if (rows < SG_TILE_ROWS || (left.column_stride != 1 && right.columns > width)) {
        pack(sg_dense_transposed(left), SG_TILE_ROWS, packed);
        left = sg_dense_transposed(sg_dense_of(packed, right.rows, SG_TILE_ROWS));
    }
    sg_tile tile = {.left = left,
                    .factor = self->factor,
                    .add = self->mode != PRODUCT_SET || term > 0,
                    .result_stride = self->result.row_stride};
    bool upper = self->mode == PRODUCT_ADD_UPPER;
    for (size_t j = 0; j < right.columns; j += width) {
        size_t column = first_column + j;
        if (upper && column + width <= row) continue;
        tile.right = strips + j * right.rows;
        tile.result = sg_dense_at(self->result, row, column);
        if (rows < SG_TILE_ROWS || j + width > right.columns || self->result.column_stride != 1 ||
            (upper && column < row + rows))
            add_partial_tile(self, tile, row, column);
        else
            self->kernel.multiply(&tile);
    }
}

static void multiply_blocks(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const dense_product *self = data;
    double *strips = self->strips + worker * self->room;
    for (uint64_t block = begin; block < end; block++) {
        size_t first_row = block / self->blocks_across * self->block_rows;
        size_t column = block % self->blocks_across * BLOCK_COLUMNS;
        size_t columns = SG_MIN(BLOCK_COLUMNS, self->result.columns - column);
        size_t last_row = SG_MIN(first_row + self->block_rows, self->result.rows);
        if (self->mode == PRODUCT_ADD_UPPER) last_row = SG_MIN(last_row, column + columns);
        if (first_row >= last_row) continue;
        for (size_t term = self->first_term; term < self->last_term; term += DEPTH) {
            size_t depth = SG_MIN(DEPTH, self->last_term - term);
            sg_dense right = sg_dense_block(self->right, term, column, depth, columns);
            /* A constant width lets the compiler copy by vectors. */
            if (self->kernel.columns == SG_TILE_MOST_COLUMNS)
                pack(right, SG_TILE_MOST_COLUMNS, strips);
            else
                pack(right, SG_TILE_COLUMNS, strips);
            for (size_t row = first_row; row < last_row; row += SG_TILE_ROWS)
                add_tiles(self, row, column, term, right, strips);
        }
    }
}

static simgraph_status multiply(simgraph_context *ctx, product_mode mode, double factor,
                                sg_dense left, sg_dense right, sg_dense result)
{
    const size_t block_terms = (size_t)1 << 28; /* between two chances to cancel */
    assert(left.rows == result.rows && left.columns == right.rows &&
           right.columns == result.columns);
    if (!result.rows || !result.columns) return SIMGRAPH_OK;
    for (size_t i = 0; mode == PRODUCT_SET && !left.columns && i < result.rows; i++)
        for (size_t j = 0; j < result.columns; j++)
            *sg_dense_at(result, i, j) = 0;

    dense_product self = {.left = left,
                          .right = right,
                          .result = result,
                          .factor = factor,
                          .mode = mode,
                          .kernel = sg_tile_kernel_for(ctx->instructions),
                          .blocks_across = parts(result.columns, BLOCK_COLUMNS)};
    double terms = (double)result.rows * (double)result.columns * (double)left.columns;
    uint32_t workers = sg_workers(ctx, terms / TERMS_PER_STEP);
    uint64_t affordable = sg_memory_available(ctx) / sizeof(double) / DEPTH / BLOCK_COLUMNS / 2;
    workers = (uint32_t)SG_MIN(workers, SG_MAX(affordable, 1));
    size_t blocks_down = SG_MAX(parts(result.rows, BLOCK_ROWS), parts(workers, self.blocks_across));
    self.block_rows = parts(parts(result.rows, blocks_down), SG_TILE_ROWS) * SG_TILE_ROWS;
    size_t block_columns =
        parts(SG_MIN(result.columns, BLOCK_COLUMNS), self.kernel.columns) * self.kernel.columns;
    self.room = SG_MIN(left.columns, DEPTH) * block_columns;
    size_t run = block_terms / (self.block_rows * block_columns) / DEPTH * DEPTH;

    sg_arena scratch = {0};
    self.strips = SG_NEW(ctx, &scratch, double, (workers * self.room));
    simgraph_status status = scratch.status;
    for (; self.first_term < left.columns && !status; self.first_term += run) {
        self.last_term = SG_MIN(self.first_term + run, left.columns);
        status = sg_parallel_for(
            ctx, (sg_loop){.count = parts(result.rows, self.block_rows) * self.blocks_across,
                           .workers = workers,
                           .body = multiply_blocks,
                           .data = &self});
    }
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_dense_multiply(simgraph_context *ctx, sg_dense left, sg_dense right,
                                  sg_dense result)
{
    return multiply(ctx, PRODUCT_SET, 1, left, right, result);
}

simgraph_status sg_dense_add_product(simgraph_context *ctx, double factor, sg_dense left,
                                     sg_dense right, sg_dense result)
{
    return multiply(ctx, PRODUCT_ADD, factor, left, right, result);
}

simgraph_status sg_dense_add_upper_product(simgraph_context *ctx, double factor, sg_dense left,
                                           sg_dense right, sg_dense result)
{
    return multiply(ctx, PRODUCT_ADD_UPPER, factor, left, right, result);
}
