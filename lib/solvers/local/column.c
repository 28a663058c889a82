/* Going forward from e_u touches only u's elimination path. Going back, an entry needs only those
 * on its own path, which are found first and remembered. In the core, an entry is a short sum over
 * the core's inverse. */
#include "solvers/local/column.h"

#include "solvers/plan.h"

simgraph_status sg_factor_for_rows(simgraph_context *ctx, sg_solver *solver, uint64_t rows,
                                   sg_factor *factor)
{
    const double usual_tolerance = 1e-12;
    sg_workload load = {.iterated = (double)rows,
                        .solves = (double)sg_whole_columns(&solver->system.links, rows),
                        .unit = true,
                        .tolerance = usual_tolerance};
    sg_route route;
    simgraph_status status = sg_find_route(ctx, solver, &load, &route);
    *factor = (sg_factor){0};
    if (status || route.choice.way != SG_WAY_FACTOR) return status;
    if (route.prepared.factor.inverse[0] || !route.prepared.factor.core.size)
        *factor = route.prepared.factor;
    return SIMGRAPH_OK;
}

sg_column sg_column_new(simgraph_context *ctx, sg_arena *arena, const sg_factor *factor)
{
    return (sg_column){.factor = factor,
                       .known = sg_node_set_new(ctx, arena, factor->size, factor->size),
                       .entries = SG_NEW(ctx, arena, double, factor->size),
                       .contacts = SG_NEW(ctx, arena, uint32_t, factor->core.size),
                       .flows = SG_NEW(ctx, arena, double, factor->core.size),
                       .stack = SG_NEW(ctx, arena, uint32_t, factor->size)};
}

/* Lists the steps of a node's path up to the first that is known, and starts their entries at 0. */
static uint32_t trace_path(const sg_column *column, uint32_t node)
{
    const sg_factor *factor = column->factor;
    uint32_t count = 0;
    for (uint32_t step = factor->steps[node];
         step < factor->rim.count && !sg_bit(column->known.bits, factor->rim.nodes[step]);
         step = factor->parents[step]) {
        column->entries[factor->rim.nodes[step]] = 0;
        column->stack[count++] = step;
    }
    return count;
}

static void find_in_core(sg_column *column, uint32_t node)
{
    const sg_factor *factor = column->factor;
    if (sg_bit(column->known.bits, node)) return;
    size_t position = factor->steps[node] - factor->rim.count;
    sg_gather((sg_vector){column->contact_count, column->contacts, column->flows},
              factor->inverse[0] + position * factor->core.size, 1, 1, &column->entries[node]);
    sg_node_set_add(&column->known, node);
    column->work += column->contact_count;
}

/* Substitutes back along the listed steps, whose entries hold the forward half of the solve. */
static void go_back(sg_column *column, uint32_t count)
{
    const sg_factor *factor = column->factor;
    const sg_elimination *rim = &factor->rim;
    while (count > 0) {
        uint32_t step = column->stack[--count];
        sg_vector later = sg_elimination_step(rim, 0, step);
        /* A path's last step leaves every node of the core that an earlier one does. */
        for (uint32_t i = 0; factor->parents[step] >= rim->count && i < later.count; i++)
            find_in_core(column, later.indices[i]);
        double *own = &column->entries[rim->nodes[step]];
        double sum;
        sg_gather(later, column->entries, 1, 1, &sum);
        *own = sum + *own * rim->inverse_pivots[step];
        sg_node_set_add(&column->known, rim->nodes[step]);
        column->work += later.count;
    }
}

void sg_column_start(sg_column *column, uint32_t source)
{
    const sg_factor *factor = column->factor;
    const sg_elimination *rim = &factor->rim;
    double *entries = column->entries;
    column->source = source;
    column->work = 0;
    sg_node_set_empty(&column->known);
    uint32_t count = trace_path(column, source);
    sg_vector contacts = count ? sg_elimination_step(rim, 0, column->stack[count - 1])
                               : (sg_vector){1, &source, NULL};
    for (uint32_t i = 0; i < contacts.count; i++)
        entries[contacts.indices[i]] = 0;
    entries[source] = 1;
    for (uint32_t position = 0; position < count; position++) {
        sg_vector later = sg_elimination_step(rim, 0, column->stack[position]);
        double flow = entries[rim->nodes[column->stack[position]]];
        for (uint32_t i = 0; i < later.count; i++)
            entries[later.indices[i]] += later.values[i] * flow;
        column->work += later.count;
    }
    column->contact_count = contacts.count;
    for (uint32_t i = 0; i < contacts.count; i++) {
        column->contacts[i] = factor->steps[contacts.indices[i]] - rim->count;
        column->flows[i] = entries[contacts.indices[i]];
    }
    go_back(column, count);
}

double sg_column_entry(sg_column *column, uint32_t node)
{
    if (column->factor->steps[node] >= column->factor->rim.count) find_in_core(column, node);
    go_back(column, trace_path(column, node));
    return column->entries[node];
}

double sg_column_cost(const sg_column *column)
{
    const sg_factor *factor = column->factor;
    uint64_t whole = factor->rim.offsets[factor->rim.count] + factor->size +
                     (uint64_t)column->contact_count * factor->core.size;
    return (double)column->work / (double)whole;
}
