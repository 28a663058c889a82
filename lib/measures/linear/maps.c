#include "measures/linear/maps.h"
#include "base/progress.h"

simgraph_status sg_linear_require(simgraph_context *ctx, const simgraph_model *model,
                                  sg_extent extent)
{
    const sg_linear_state *state = model->state;
    if (model->saved) return SIMGRAPH_OK;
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
    sg_extent extent = sg_interactions_extent(&map->interactions);
    status = sg_linear_require(ctx, model, extent);
    double steps =
        map->saved || earlier ? 0 : model->measure->cost(&model->arguments, extent).preparing;
    sg_forecast(ctx, steps * 1e-9 / ctx->threads);
    if (!status) status = state->methods->solve(ctx, arena, model, earlier, map);
    sg_forecast(ctx, 0);
    if (status && status != SIMGRAPH_ERROR_CANCELLED && !model->saved)
        sg_prefix_message(ctx, "%s: ", model->measure->about.name);
    return status;
}

static sg_folder folder_of(const sg_folder *folder, int source_type, int target_type)
{
    return sg_subfolder(folder, "map-%d-%d", SG_MAX(source_type, 0), SG_MAX(target_type, 0));
}

static simgraph_status add_map(simgraph_context *ctx, simgraph_model *model, int source_type,
                               int target_type)
{
    sg_linear_state *state = model->state;
    sg_arena scratch = {0};
    sg_linear_map *map = SG_NEW(ctx, &scratch, sg_linear_map, 1);
    if (!map) return scratch.status;
    *map = (sg_linear_map){source_type, target_type, .next = state->maps};
    sg_folder saved;
    if (model->saved) {
        saved = folder_of(model->saved, source_type, target_type);
        map->saved = &saved;
    }
    simgraph_status status = solve_map(ctx, &scratch, model, map);
    map->saved = NULL;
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

simgraph_status sg_linear_make_maps(simgraph_context *ctx, const simgraph_model *model)
{
    int count = (int)sg_linear_graph(model)->nodes.type_count;
    int first = count ? 0 : SG_ANY_TYPE;
    const sg_linear_map *map = NULL;
    simgraph_status status = SIMGRAPH_OK;
    for (int source_type = first; source_type < count; source_type++)
        for (int target_type = first; target_type < count && !status; target_type++)
            status = sg_linear_map_for(ctx, model, source_type, target_type, &map);
    return status;
}

void sg_linear_save(const sg_folder *folder, const simgraph_model *model)
{
    const sg_linear_state *state = model->state;
    for (const sg_linear_map *map = state->maps; map; map = map->next) {
        sg_folder own = folder_of(folder, map->source_type, map->target_type);
        if (map->solution) state->methods->save(&own, map);
    }
}

simgraph_status sg_linear_load(const sg_folder *folder, simgraph_model *model)
{
    return sg_linear_make_maps(folder->ctx, model);
}
