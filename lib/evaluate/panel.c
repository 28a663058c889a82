/* A panel's seats, and its classes of common neighbours. panel_walk.c makes the tallies. */
#include "evaluate/panel.h"

#include "measures/local/local.h"

/* A measure string cannot give a value for each node, so a term depends on the degree alone. */
bool sg_panel_admits(const sg_panel *panel, const simgraph_model *model)
{
    const sg_fold *fold = panel->fold;
    const sg_sparse *adjacency = &fold->training->adjacency;
    const sg_local *local = sg_local_of(model);
    if (!local || fold->sources.count < adjacency->size ||
        fold->split->domain.target_count < adjacency->size || fold->sampled_negatives.offsets)
        return false;
    return local->formula->overlap == SG_TERM_PRODUCT && !local->formula->finish &&
           !local->rows.values && local->rows.indices == adjacency->indices;
}

static simgraph_status find_classes(simgraph_context *ctx, sg_panel *panel,
                                    const sg_sparse *columns)
{
    uint32_t *class_of_degree = SG_NEW_ZEROED(ctx, &panel->arena, uint32_t, columns->size);
    panel->class_of = SG_NEW(ctx, &panel->arena, uint32_t, columns->size);
    panel->exemplars = SG_NEW(ctx, &panel->arena, simgraph_node, columns->size);
    if (panel->arena.status) return panel->arena.status;
    for (simgraph_node node = 0; node < columns->size; node++) {
        uint32_t *known = &class_of_degree[sg_sparse_degree(columns, node)];
        if (*known == 0) {
            panel->exemplars[panel->class_count] = node;
            *known = ++panel->class_count;
        }
        panel->class_of[node] = *known - 1;
    }
    sg_free(&panel->arena, class_of_degree);
    panel->terms = SG_NEW_ZEROED(ctx, &panel->arena, sg_panel_scores, panel->class_count);
    return panel->arena.status;
}

simgraph_status sg_panel_seat(simgraph_context *ctx, sg_panel *panel, const simgraph_model *model)
{
    const sg_local *local = sg_local_of(model);
    if (!panel->first) {
        panel->first = sg_model_retain(model);
        simgraph_status status = find_classes(ctx, panel, &local->columns);
        if (status) return status;
    }
    for (uint32_t i = 0; i < panel->class_count; i++)
        panel->terms[i].of[panel->count] = sg_local_factor(local, panel->exemplars[i]);
    panel->count++;
    return SIMGRAPH_OK;
}

void sg_panel_clear(sg_panel *panel)
{
    simgraph_model_free(panel->first);
    sg_arena_free(&panel->arena);
    *panel = (sg_panel){.fold = panel->fold};
}
