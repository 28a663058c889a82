#include "measures/local/index.h"

#include "measures/local/classes.h"

static simgraph_status make_index(simgraph_context *ctx, sg_arena *arena, sg_arena *scratch,
                                  const sg_local *local, sg_index *index)
{
    if (local->formula->overlap == SG_TERM_NONE) return SIMGRAPH_OK;
    bool with_places = sg_places_pay(local);
    simgraph_status status = sg_hubs_new(ctx, arena, scratch, local, &index->hubs);
    bool sorts_hubs = local->sizes && index->hubs.count;
    if (status || (!with_places && !sorts_hubs)) return status;

    sg_arena *home = with_places ? arena : scratch;
    simgraph_node *by_size = SG_NEW(ctx, home, simgraph_node, local->rows.size);
    if (!by_size) return home->status;
    status = sg_order_by_size(ctx, local, by_size);
    if (!status && sorts_hubs)
        status = sg_hubs_sort(ctx, arena, scratch, local, by_size, &index->hubs);
    if (!status && with_places) status = sg_places_new(ctx, arena, local, by_size, &index->places);
    return status;
}

simgraph_status sg_index_prepare(simgraph_context *ctx, const simgraph_model *model)
{
    sg_local *local = model->state;
    if (atomic_load(&local->index)) return SIMGRAPH_OK;
    sg_arena kept = {0};
    sg_arena scratch = {0};
    sg_index *index = SG_NEW_ZEROED(ctx, &kept, sg_index, 1);
    simgraph_status status = index ? make_index(ctx, &kept, &scratch, local, index) : kept.status;
    if (index && !status && index->hubs.count && local->columns.values)
        status = sg_hubs_weigh_strides(ctx, &kept, &index->hubs);
    simgraph_model *locked = sg_model_lock(model);
    if (!status && !atomic_load(&local->index)) {
        sg_arena_adopt(&locked->arena, &kept);
        atomic_store(&local->index, index);
    }
    sg_model_unlock(model);
    sg_arena_free(&kept);
    sg_arena_free(&scratch);
    return status;
}
