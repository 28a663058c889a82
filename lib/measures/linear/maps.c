#include "measures/linear/maps.h"

simgraph_status sg_linear_require(simgraph_context *ctx, const simgraph_model *model,
                                  sg_extent extent)
{
    const sg_linear_state *state = model->state;
    return sg_memory_require(ctx, model->measure->cost(&model->arguments, extent).bytes,
                             "its dense matrix", state->methods->way_out);
}

static const sg_linear_map *find_map(const simgraph_model *model, int source_type, int target_type)
{
    const sg_linear_map *map = ((const sg_linear_state *)model->state)->maps;
    while (map && (map->source_type != source_type || map->target_type != target_type))
        map = map->next;
    return map;
}

static simgraph_status solve_map(simgraph_context *ctx, sg_arena *arena,
                                 const simgraph_model *model, sg_linear_map *map)
{
    const sg_linear_state *state = model->state;
    const sg_linear_map *earlier = NULL;
    simgraph_status status = SIMGRAPH_OK;
    if (state->donor) {
        earlier = find_map(sg_model_lock(state->donor), map->source_type, map->target_type);
        sg_model_unlock(state->donor);
    }
    if (earlier)
        map->interactions = earlier->interactions;
    else
        status = sg_interactions_new(ctx, arena, sg_linear_graph(model), &state->matrix,
                                     &state->transpose, map->source_type, map->target_type,
                                     &map->interactions);
    if (status || map->interactions.sources.matrix.size == 0) return status;
    status = sg_linear_require(ctx, model, sg_interactions_extent(&map->interactions));
    if (!status) status = state->methods->solve(ctx, arena, model, earlier, map);
    if (status && status != SIMGRAPH_ERROR_CANCELLED)
        sg_prefix_message(ctx, "%s: ", model->measure->about.name);
    return status;
}

static simgraph_status add_map(simgraph_context *ctx, simgraph_model *model, int source_type,
                               int target_type)
{
    sg_linear_state *state = model->state;
    sg_arena scratch = {0};
    sg_linear_map *map = SG_NEW(ctx, &scratch, sg_linear_map, 1);
    if (!map) return scratch.status;
    *map = (sg_linear_map){source_type, target_type, .next = state->maps};
    simgraph_status status = solve_map(ctx, &scratch, model, map);
    if (!status) {
        state->maps = map;
        sg_arena_adopt(&model->arena, &scratch);
    }
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_linear_map_for(simgraph_context *ctx, const simgraph_model *model,
                                  int source_type, int target_type, const sg_linear_map **map)
{
    *map = NULL;
    const simgraph_graph *graph = sg_linear_graph(model);
    if (source_type != SG_ANY_TYPE) {
        size_t count = graph->nodes.type_count;
        if (!graph->type_links[(size_t)source_type * count + (size_t)target_type] &&
            !graph->type_links[(size_t)target_type * count + (size_t)source_type])
            return SIMGRAPH_OK;
    }
    simgraph_model *locked = NULL;
    simgraph_status status = sg_model_await(ctx, model, &locked);
    if (status) return status;
    if (!find_map(model, source_type, target_type))
        status = add_map(ctx, locked, source_type, target_type);
    const sg_linear_map *found = find_map(model, source_type, target_type);
    if (found && found->solution) *map = found;
    sg_model_unlock(model);
    return status;
}
