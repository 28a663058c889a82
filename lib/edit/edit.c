/* Edits a graph: gathers a batch, writes its nodes and edges, and derives what follows from them.
 */
#include "edit/batch.h"

#include <simgraph/read.h>

/* Types stay linked even if they lose every edge, so only the added edges need a look. */
static simgraph_status link_types(simgraph_context *ctx, const sg_edit_batch *batch,
                                  simgraph_graph *graph)
{
    const size_t count = graph->nodes.type_count;
    const size_t old_count = batch->graph->nodes.type_count;
    if (count == 0) return SIMGRAPH_OK;
    bool *links = SG_NEW_ZEROED(ctx, &graph->arena, bool, (count * count));
    if (!links) return graph->arena.status;
    for (size_t type = 0; type < old_count; type++)
        memcpy(links + type * count, batch->graph->type_links + type * old_count, old_count);
    for (uint64_t i = 0; i < batch->change_count; i++) {
        if (batch->changes[i].weight == 0) continue;
        size_t source = graph->nodes.types[batch->changes[i].source];
        size_t target = graph->nodes.types[batch->changes[i].target];
        links[source * count + target] = true;
        links[target * count + source] |= !graph->directed;
    }
    graph->type_links = links;
    return SIMGRAPH_OK;
}

static bool adds_strays(const sg_edit_batch *batch, const uint8_t *sides)
{
    bool strays = false;
    for (uint64_t i = 0; sides && i < batch->change_count; i++) {
        const sg_edge_change *change = &batch->changes[i];
        strays |= change->weight > 0 && (sides[change->source] == SIMGRAPH_SIDE_BOTH ||
                                         sides[change->target] == SIMGRAPH_SIDE_BOTH);
    }
    return strays;
}

static simgraph_status fill_graph(simgraph_context *ctx, const sg_edit_batch *batch,
                                  simgraph_graph *graph)
{
    const simgraph_graph *old = batch->graph;
    graph->directed = old->directed;
    graph->edited = SG_NEW_ZEROED(ctx, &graph->arena, sg_edited, 1);
    if (!graph->edited) return graph->arena.status;
    simgraph_status status = sg_edit_batch_write_edges(ctx, batch, graph);
    if (!status) status = sg_edit_batch_write_nodes(ctx, batch, graph);
    if (status) return status;
    graph->events.dates = old->events.dates || batch->dates;
    graph->events.unasked = old->events.unasked;
    graph->has_strays = old->has_strays || adds_strays(batch, graph->sides);
    return link_types(ctx, batch, graph);
}

simgraph_status simgraph_graph_edit(simgraph_context *ctx, const simgraph_graph *graph,
                                    uint64_t count, const simgraph_edit *edits,
                                    simgraph_graph **edited)
{
    if (edited) *edited = NULL;
    if (!ctx || !graph || (count && !edits) || !edited) return sg_fail_null(ctx);
    sg_edit_batch batch;
    simgraph_status status = sg_edit_batch_gather(ctx, graph, count, edits, &batch);
    if (!status) status = sg_graph_new(ctx, edited);
    if (!status) status = fill_graph(ctx, &batch, *edited);
    if (status) {
        simgraph_graph_free(*edited);
        *edited = NULL;
    }
    sg_edit_batch_free(&batch);
    return status;
}
