/* A k-d tree for each component, which lets a ranking pass over boxes of far points. */
#ifndef SG_MEASURES_POINT_TREE_H
#define SG_MEASURES_POINT_TREE_H

#include "spectral/components.h"

typedef struct sg_tree_cell {
    uint32_t begin; /* its points' positions */
    uint32_t end;
    uint32_t halves; /* the first of the two cells that it splits into, or 0 for a leaf */
    uint32_t depth;
} sg_tree_cell;

typedef struct sg_point_tree {
    uint32_t dimensions;
    uint32_t depth;
    uint32_t cell_count;
    sg_tree_cell *cells; /* cell c is the root of component c */
    double *boxes;       /* for each cell, its least coordinates and then its greatest */
    uint32_t *nodes;     /* for each position */
    double *coordinates; /* for each position */
} sg_point_tree;

simgraph_status sg_point_tree_new(simgraph_context *ctx, sg_arena *arena,
                                  const sg_components *components, uint32_t dimensions,
                                  const double *coordinates, sg_point_tree *tree);

#endif
