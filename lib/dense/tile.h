/* The innermost loop of the matrix product, for each instruction set. */
#ifndef SG_DENSE_TILE_H
#define SG_DENSE_TILE_H

#include "dense/dense.h"

/* Six rows of two vectors take twelve of AVX2's sixteen registers, and leave room for operands. */
enum { SG_TILE_ROWS = 6, SG_TILE_COLUMNS = 8, SG_TILE_MOST_COLUMNS = 16 };

/* result = factor × left × right, or result += that. */
typedef struct sg_tile {
    sg_dense left;       /* SG_TILE_ROWS rows */
    const double *right; /* a row of the kernel's width for each column of `left`, without gaps */
    double factor;
    bool add;
    double *result;
    size_t result_stride;
} sg_tile;

typedef struct sg_tile_kernel {
    size_t columns;
    void (*multiply)(const sg_tile *tile);
} sg_tile_kernel;

sg_tile_kernel sg_tile_kernel_for(simgraph_instructions instructions);

#endif
