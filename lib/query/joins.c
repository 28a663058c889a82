/* Walks on the small graph whose nodes are the types. */
#include "query/joins.h"

#include "product/local.h"

typedef struct type_set {
    bool has[SG_MAX_TYPES];
} type_set;

static type_set step(const simgraph_graph *graph, const type_set *from, int direction)
{
    size_t count = graph->nodes.type_count;
    type_set to = {0};
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; from->has[a] && b < count; b++)
            to.has[b] |= (direction != SG_DIRECTION_IN && graph->type_links[a * count + b]) ||
                         (direction != SG_DIRECTION_OUT && graph->type_links[b * count + a]);
    return to;
}

static int choice_of(const simgraph_model *model, const char *name, int fallback)
{
    const sg_argument *argument = sg_argument_named(&model->arguments, name);
    return argument ? argument->choice : fallback;
}

static bool share_neighbors(const simgraph_model *model, const type_set *source,
                            const type_set *target)
{
    int direction = choice_of(model, "direction", SG_DIRECTION_OUT);
    int via = choice_of(model, "via", SG_ANY_TYPE);
    bool through = direction == SG_DIRECTION_THROUGH;
    type_set from_source = step(model->graph, source, through ? SG_DIRECTION_OUT : direction);
    type_set from_target = step(model->graph, target, through ? SG_DIRECTION_IN : direction);
    for (int type = 0; type < (int)model->graph->nodes.type_count; type++)
        if (from_source.has[type] && from_target.has[type] && (via == SG_ANY_TYPE || via == type))
            return true;
    return false;
}

/* The fewest steps, among those allowed, that reach the target; or 0. */
static int first_arrival(const simgraph_graph *graph, type_set reached, int target, uint64_t steps,
                         int direction)
{
    for (int length = 1; length < 64 && steps >> length; length++) {
        reached = step(graph, &reached, direction);
        if ((steps >> length & 1) && reached.has[target]) return length;
    }
    return 0;
}

simgraph_status sg_check_types_join(simgraph_context *ctx, const simgraph_model *model,
                                    int source_type, int target_type)
{
    if (source_type == SG_ANY_TYPE || target_type == SG_ANY_TYPE) return SIMGRAPH_OK;
    const simgraph_graph *graph = model->graph;
    bool local = model->measure->about.local;
    if (local && model->steps == SG_ANY_STEPS) return SIMGRAPH_OK; /* it needs no walk at all */

    type_set source = {0};
    type_set target = {0};
    source.has[source_type] = true;
    target.has[target_type] = true;
    /* Measures of unbounded length may also walk against the arcs. */
    int direction =
        model->steps >> 62 ? SG_DIRECTION_BOTH : choice_of(model, "direction", SG_DIRECTION_BOTH);
    if (local ? share_neighbors(model, &source, &target)
              : first_arrival(graph, source, target_type, model->steps, direction))
        return SIMGRAPH_OK;

    const char *from = sg_string_at(&graph->nodes.type_names, (uint64_t)source_type);
    const char *to = sg_string_at(&graph->nodes.type_names, (uint64_t)target_type);
    int shortest = first_arrival(graph, source, target_type, ~(uint64_t)3, SG_DIRECTION_BOTH);
    if (!shortest)
        return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                       "no chain of relations joins %s to %s; add one with " SG_SETTING("with"),
                                                                                        from, to);
    const char *advice = "katz";
    if (shortest == 2) advice = "cosine or pearson, with no via= or via a type that both link to";
    if (shortest == 3) advice = "rp3, vote or katz";
    return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                   "%s cannot join %s to %s: %s, and a new link between them closes a walk of %d "
                   "steps; use %s%s",
                   model->measure->about.name, from, to,
                   local ? "they have no common neighbours that it counts"
                         : "its walks never end there",
                   shortest, advice,
                   graph->directed ? ", and read the graph with " SG_SETTING("undirected") : "");
}
