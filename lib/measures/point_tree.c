/* A cell splits at the mean of its widest coordinate, which follows skewed data and needs no
 * sorting. Cells are made in the order of their depth, so the array is its own queue. */
#include "measures/point_tree.h"

#include <math.h>
#include <string.h>

enum { LEAF_POINTS = 32, DEEPEST = 200 };

static double *point_at(const sg_point_tree *tree, uint32_t position)
{
    return tree->coordinates + (size_t)position * tree->dimensions;
}

/* Sets a cell's box, and returns its widest axis. */
static uint32_t measure_cell(const sg_point_tree *tree, uint32_t index)
{
    sg_tree_cell cell = tree->cells[index];
    double *least = tree->boxes + 2 * (size_t)index * tree->dimensions;
    double *greatest = least + tree->dimensions;
    memcpy(least, point_at(tree, cell.begin), tree->dimensions * sizeof *least);
    memcpy(greatest, least, tree->dimensions * sizeof *least);
    for (uint32_t position = cell.begin + 1; position < cell.end; position++) {
        const double *point = point_at(tree, position);
        for (uint32_t axis = 0; axis < tree->dimensions; axis++) {
            least[axis] = SG_MIN(least[axis], point[axis]);
            greatest[axis] = SG_MAX(greatest[axis], point[axis]);
        }
    }
    uint32_t widest = 0;
    for (uint32_t axis = 1; axis < tree->dimensions; axis++)
        if (greatest[axis] - least[axis] > greatest[widest] - least[widest]) widest = axis;
    return widest;
}

static void swap_places(const sg_point_tree *tree, uint32_t one, uint32_t other)
{
    uint32_t node = tree->nodes[one];
    tree->nodes[one] = tree->nodes[other];
    tree->nodes[other] = node;
    for (uint32_t axis = 0; axis < tree->dimensions; axis++) {
        double coordinate = point_at(tree, one)[axis];
        point_at(tree, one)[axis] = point_at(tree, other)[axis];
        point_at(tree, other)[axis] = coordinate;
    }
}

static void split_cell(sg_point_tree *tree, uint32_t index)
{
    sg_tree_cell cell = tree->cells[index];
    uint32_t axis = measure_cell(tree, index);
    if (cell.end - cell.begin <= LEAF_POINTS || cell.depth == DEEPEST) return;
    double mean = 0;
    for (uint32_t position = cell.begin; position < cell.end; position++)
        mean += point_at(tree, position)[axis];
    mean /= cell.end - cell.begin;
    uint32_t middle = cell.begin;
    for (uint32_t position = cell.begin; position < cell.end; position++)
        if (point_at(tree, position)[axis] < mean) swap_places(tree, middle++, position);
    if (middle == cell.begin || middle == cell.end) return; /* the points coincide */

    tree->depth = cell.depth + 1;
    tree->cells[index].halves = tree->cell_count;
    tree->cells[tree->cell_count++] = (sg_tree_cell){cell.begin, middle, 0, tree->depth};
    tree->cells[tree->cell_count++] = (sg_tree_cell){middle, cell.end, 0, tree->depth};
}

static simgraph_status make_room(simgraph_context *ctx, sg_arena *arena, sg_point_tree *tree,
                                 uint64_t cells)
{
    tree->cells = sg_resize(ctx, arena, tree->cells, cells, sizeof *tree->cells);
    tree->boxes = sg_resize(ctx, arena, tree->boxes, 2 * cells * tree->dimensions, sizeof(double));
    return arena->status;
}

simgraph_status sg_point_tree_new(simgraph_context *ctx, sg_arena *arena,
                                  const sg_components *components, uint32_t dimensions,
                                  const double *coordinates, sg_point_tree *tree)
{
    uint32_t size = components->starts[components->count];
    *tree =
        (sg_point_tree){.dimensions = dimensions,
                        .cell_count = components->count,
                        .nodes = SG_NEW(ctx, arena, uint32_t, size),
                        .coordinates = SG_NEW(ctx, arena, double, ((uint64_t)size * dimensions))};
    uint64_t room = components->count + 2;
    simgraph_status status = make_room(ctx, arena, tree, room);
    if (status) return status;
    for (uint32_t position = 0; position < size; position++) {
        size_t node = tree->nodes[position] = components->members[position];
        memcpy(point_at(tree, position), coordinates + node * dimensions,
               dimensions * sizeof(double));
    }
    for (uint32_t component = 0; component < components->count; component++)
        tree->cells[component] = (sg_tree_cell){.begin = components->starts[component],
                                                .end = components->starts[component + 1]};

    for (uint32_t index = 0; index < tree->cell_count && !status; index++) {
        split_cell(tree, index);
        status = sg_checkpoint(ctx, NULL, 0);
        if (!status && tree->cell_count + 2 > room) {
            room += 2 + size / LEAF_POINTS;
            status = make_room(ctx, arena, tree, room);
        }
    }
    return status;
}
