#include "measures/linear/interactions.h"

sg_vector sg_interactions_restrict(const sg_interaction_side *side, sg_vector links,
                                   uint32_t *indices, double *values)
{
    sg_vector kept = {.indices = indices, .values = links.values ? values : NULL};
    for (uint32_t i = 0; i < links.count; i++) {
        uint32_t position = side->positions[links.indices[i]];
        if (position == SG_NO_POSITION) continue;
        if (links.values) values[kept.count] = links.values[i];
        indices[kept.count++] = position;
    }
    return kept;
}

/* Numbers the nodes of one type that link to the other, and returns the count of those links. */
static uint64_t number_side(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                            const sg_sparse *matrix, int type, int other, sg_interaction_side *side)
{
    simgraph_node *nodes = SG_NEW(ctx, arena, simgraph_node, matrix->size);
    uint32_t *positions = SG_NEW(ctx, arena, uint32_t, matrix->size);
    *side = (sg_interaction_side){.nodes = nodes, .positions = positions};
    uint64_t entries = 0;
    for (simgraph_node node = 0; node < matrix->size && !arena->status; node++) {
        uint64_t before = entries;
        sg_vector links = sg_sparse_row(matrix, node);
        for (uint32_t i = 0; i < links.count && sg_graph_has_type(graph, node, type); i++)
            entries += sg_graph_has_type(graph, links.indices[i], other);
        positions[node] = entries > before ? side->matrix.size : SG_NO_POSITION;
        if (entries > before) nodes[side->matrix.size++] = node;
    }
    return entries;
}

static void fill_side(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix,
                      uint64_t entries, const sg_interaction_side *other, sg_interaction_side *side)
{
    uint32_t size = side->matrix.size;
    uint64_t *offsets = SG_NEW(ctx, arena, uint64_t, (uint64_t)size + 1);
    uint32_t *indices = SG_NEW(ctx, arena, uint32_t, entries);
    double *values = matrix->values ? SG_NEW(ctx, arena, double, entries) : NULL;
    if (arena->status) return;
    offsets[0] = 0;
    for (uint32_t row = 0; row < size; row++) {
        uint64_t first = offsets[row];
        sg_vector kept = sg_interactions_restrict(other, sg_sparse_row(matrix, side->nodes[row]),
                                                  indices + first, values ? values + first : NULL);
        offsets[row + 1] = first + kept.count;
    }
    side->matrix = (sg_sparse){size, offsets, indices, .values = values};
}

simgraph_status sg_interactions_new(simgraph_context *ctx, sg_arena *arena,
                                    const simgraph_graph *graph, const sg_sparse *matrix,
                                    const sg_sparse *transpose, int source_type, int target_type,
                                    sg_interactions *interactions)
{
    sg_interaction_side *sources = &interactions->sources;
    sg_interaction_side *targets = &interactions->targets;
    uint64_t entries = number_side(ctx, arena, graph, matrix, source_type, target_type, sources);
    number_side(ctx, arena, graph, transpose, target_type, source_type, targets);
    fill_side(ctx, arena, matrix, entries, targets, sources);
    fill_side(ctx, arena, transpose, entries, sources, targets);
    return arena->status;
}

simgraph_status sg_interactions_components(simgraph_context *ctx,
                                           const sg_interactions *interactions,
                                           uint32_t *components, uint32_t *count)
{
    /* A square matrix with an arc from each target to its sources, whose own rows are empty. */
    const sg_sparse *columns = &interactions->targets.matrix;
    uint32_t source_count = interactions->sources.matrix.size;
    uint32_t size = source_count + columns->size;
    sg_arena scratch = {0};
    uint64_t *offsets = SG_NEW_ZEROED(ctx, &scratch, uint64_t, (uint64_t)size + 1);
    if (!offsets) return scratch.status;
    for (uint32_t target = 0; target <= columns->size; target++)
        offsets[source_count + target] = columns->offsets[target];
    *count = sg_sparse_components(&(sg_sparse){size, offsets, columns->indices, .values = NULL},
                                  components);
    sg_arena_free(&scratch);
    return SIMGRAPH_OK;
}
