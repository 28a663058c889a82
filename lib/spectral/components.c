/* Components as blocks of a matrix. Strong ones come from Tarjan's search, with its own stack. */
#include "spectral/components.h"

#define NO_COMPONENT UINT32_MAX

/* Sorts the nodes by component, leaving out those of no component. */
static simgraph_status list_members(simgraph_context *ctx, sg_arena *arena, uint32_t size,
                                    sg_components *components)
{
    uint32_t *starts = SG_NEW_ZEROED(ctx, arena, uint32_t, (uint64_t)components->count + 1);
    uint32_t *position = SG_NEW(ctx, arena, uint32_t, size);
    uint32_t *members = SG_NEW(ctx, arena, uint32_t, size);
    if (arena->status) return arena->status;
    const uint32_t *component_of = components->component_of;
    for (uint32_t node = 0; node < size; node++)
        if (component_of[node] != NO_COMPONENT) position[node] = starts[component_of[node] + 1]++;
    for (uint32_t component = 0; component < components->count; component++)
        starts[component + 1] += starts[component];
    for (uint32_t node = 0; node < size; node++)
        if (component_of[node] != NO_COMPONENT)
            members[starts[component_of[node]] + position[node]] = node;
    *components = (sg_components){components->count, component_of, position, starts, members};
    return SIMGRAPH_OK;
}

simgraph_status sg_components_new(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix,
                                  sg_components *components)
{
    uint32_t *component_of = SG_NEW(ctx, arena, uint32_t, matrix->size);
    if (!component_of) return arena->status;
    *components = (sg_components){.count = sg_sparse_components(matrix, component_of),
                                  .component_of = component_of};
    return list_members(ctx, arena, matrix->size, components);
}

/* Copies the entries inside each of the components from `begin` up to `end`. */
static simgraph_status copy_components(simgraph_context *ctx, sg_arena *arena,
                                       const sg_components *components, uint32_t begin,
                                       uint32_t end, const sg_sparse *matrix, sg_sparse *blocks)
{
    const uint32_t *members = sg_component_members(components, begin);
    uint32_t size = components->starts[end] - components->starts[begin];
    uint64_t room = 0;
    for (uint32_t i = 0; i < size; i++)
        room += sg_sparse_degree(matrix, members[i]);
    uint64_t *offsets = SG_NEW(ctx, arena, uint64_t, (uint64_t)size + 1);
    uint32_t *indices = SG_NEW(ctx, arena, uint32_t, room);
    double *values = matrix->values ? SG_NEW(ctx, arena, double, room) : NULL;
    if (arena->status) return arena->status;

    uint64_t filled = offsets[0] = 0;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t component = components->component_of[members[i]];
        uint32_t first = components->starts[component] - components->starts[begin];
        sg_vector row = sg_sparse_row(matrix, members[i]);
        for (uint32_t j = 0; j < row.count; j++) {
            if (components->component_of[row.indices[j]] != component) continue;
            if (values) values[filled] = row.values[j];
            indices[filled++] = first + components->position[row.indices[j]];
        }
        offsets[i + 1] = filled;
    }
    *blocks = (sg_sparse){size, offsets, indices, .values = values};
    return SIMGRAPH_OK;
}

simgraph_status sg_component_blocks(simgraph_context *ctx, sg_arena *arena,
                                    const sg_components *components, uint32_t begin, uint32_t end,
                                    const sg_sparse *matrix, sg_sparse *blocks)
{
    *blocks = *matrix;
    if (components->count == 1) return SIMGRAPH_OK;
    return copy_components(ctx, arena, components, begin, end, matrix, blocks);
}

typedef struct visit {
    uint32_t node;
    uint32_t next_arc;
    uint32_t position; /* on the stack of open nodes, from 1 */
} visit;

typedef struct search {
    const sg_sparse *matrix;
    /* 0 before a node is met; then the lowest position that it reaches; NO_COMPONENT once it is
     * closed. */
    uint32_t *lowest;
    uint32_t *open;
    visit *path;
    uint32_t *component_of;
    uint32_t count;
} search;

static void search_from(search *self, uint32_t root)
{
    uint32_t *lowest = self->lowest;
    uint32_t open_count = lowest[root] = 1;
    self->open[0] = root;
    self->path[0] = (visit){root, 0, 1};
    for (uint32_t depth = 1; depth;) {
        visit *top = &self->path[depth - 1];
        sg_vector row = sg_sparse_row(self->matrix, top->node);
        for (; top->next_arc < row.count && lowest[row.indices[top->next_arc]]; top->next_arc++)
            lowest[top->node] = SG_MIN(lowest[top->node], lowest[row.indices[top->next_arc]]);
        if (top->next_arc < row.count) {
            uint32_t child = row.indices[top->next_arc];
            self->open[open_count++] = child;
            lowest[child] = open_count;
            self->path[depth++] = (visit){child, 0, open_count};
            continue;
        }
        depth--;
        if (lowest[top->node] < top->position) continue;
        uint32_t component = open_count > top->position ? self->count++ : NO_COMPONENT;
        for (; open_count >= top->position; open_count--) {
            self->component_of[self->open[open_count - 1]] = component;
            lowest[self->open[open_count - 1]] = NO_COMPONENT;
        }
    }
}

simgraph_status sg_strong_blocks(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix,
                                 sg_sparse *blocks, const uint32_t **starts, uint32_t *count)
{
    uint32_t size = matrix->size;
    search self = {.matrix = matrix,
                   .lowest = SG_NEW_ZEROED(ctx, arena, uint32_t, size),
                   .open = SG_NEW(ctx, arena, uint32_t, size),
                   .path = SG_NEW(ctx, arena, visit, size),
                   .component_of = SG_NEW_ZEROED(ctx, arena, uint32_t, size)};
    if (arena->status) return arena->status;
    for (uint32_t node = 0; node < size; node++)
        if (!self.lowest[node]) search_from(&self, node);
    sg_free(arena, self.lowest);
    sg_free(arena, self.open);
    sg_free(arena, self.path);

    sg_components components = {.count = self.count, .component_of = self.component_of};
    simgraph_status status = list_members(ctx, arena, size, &components);
    if (status) return status;
    *starts = components.starts;
    *count = components.count;
    return copy_components(ctx, arena, &components, 0, components.count, matrix, blocks);
}
