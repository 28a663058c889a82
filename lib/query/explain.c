/* The nodes behind a score, largest share first. */
#include "model/model.h"
#include "model/selection.h"

#include <simgraph/score.h>

static simgraph_status list_shares(simgraph_context *ctx, sg_arena *scratch, const sg_share *all,
                                   uint32_t count, bool ascending, uint32_t capacity,
                                   simgraph_node *nodes, double *shares)
{
    sg_selection largest;
    sg_selection_init(ctx, scratch, (sg_order){ascending, SG_RANK_BITS}, capacity, count, &largest);
    if (scratch->status) return scratch->status;
    for (uint32_t i = 0; i < count; i++)
        if (sg_selection_wants(&largest, all[i].share, all[i].node))
            sg_selection_add(&largest, all[i].share, all[i].node);
    sg_selection_sort(&largest);
    for (uint64_t i = 0; i < largest.count; i++) {
        nodes[i] = (simgraph_node)largest.ids[i];
        shares[i] = largest.scores[i];
    }
    return SIMGRAPH_OK;
}

simgraph_status simgraph_explain(simgraph_context *ctx, const simgraph_model *model,
                                 simgraph_node source, simgraph_node target, uint32_t capacity,
                                 simgraph_node *nodes, double *shares, uint32_t *count)
{
    if (count) *count = 0;
    if (!ctx || !model || !count || (capacity && (!nodes || !shares))) return sg_fail_null(ctx);
    if (!model->methods->explain)
        return sg_fail(
            ctx, SIMGRAPH_ERROR_UNSUPPORTED,
            "%s cannot be explained by a few nodes; a local measure, vote, rp3 or learned can",
            model->measure->about.name);
    sg_arena scratch = {0};
    sg_share *all = NULL;
    uint32_t found = 0;
    simgraph_status status = sg_graph_check_nodes(ctx, model->graph, "source", 1, &source);
    if (!status) status = sg_graph_check_nodes(ctx, model->graph, "target", 1, &target);
    if (!status)
        status = model->methods->explain(ctx, model, source, target, &scratch, &all, &found);
    if (!status && capacity)
        status =
            list_shares(ctx, &scratch, all, found, model->order.ascending, capacity, nodes, shares);
    if (!status) *count = found;
    sg_arena_free(&scratch);
    return status;
}
