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
                        .solves = (double)rows,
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
                       .rounds = SG_NEW_ZEROED(ctx, arena, uint32_t, factor->size),
                       .entries = SG_NEW(ctx, arena, double, factor->size),
                       .flows = SG_NEW_ZEROED(ctx, arena, double, factor->size),
                       .stack = SG_NEW(ctx, arena, uint32_t, factor->size)};
}

void sg_column_start(sg_column *column, uint32_t source)
{
    const sg_factor *factor = column->factor;
    const sg_elimination *rim = &factor->rim;
    double *flows = column->flows;
    for (uint32_t step = factor->steps[column->source]; step < rim->count;
         step = factor->parents[step])
        flows[rim->nodes[step]] = 0;
    for (uint32_t i = 0; i < column->contacts.count; i++)
        flows[column->contacts.indices[i]] = 0;

    column->source = source;
    column->round++;
    column->work = 0;
    column->contacts = (sg_vector){1, &column->source, NULL};
    flows[source] = 1;
    for (uint32_t step = factor->steps[source]; step < rim->count; step = factor->parents[step]) {
        sg_vector later = column->contacts = sg_elimination_step(rim, 0, step);
        double flow = flows[rim->nodes[step]];
        for (uint32_t i = 0; i < later.count; i++)
            flows[later.indices[i]] += later.values[i] * flow;
        column->work += later.count;
    }
}

static void find_in_core(sg_column *column, uint32_t node)
{
    const sg_factor *factor = column->factor;
    if (column->rounds[node] == column->round) return;
    size_t first = factor->rim.count;
    const double *row = factor->inverse[0] + (factor->steps[node] - first) * factor->core.size;
    double sum = 0;
    for (uint32_t i = 0; i < column->contacts.count; i++) {
        uint32_t contact = column->contacts.indices[i];
        sum += row[factor->steps[contact] - first] * column->flows[contact];
    }
    column->entries[node] = sum;
    column->rounds[node] = column->round;
    column->work += column->contacts.count;
}

double sg_column_entry(sg_column *column, uint32_t node)
{
    const sg_factor *factor = column->factor;
    const sg_elimination *rim = &factor->rim;
    uint32_t step = factor->steps[node];
    if (step >= rim->count) find_in_core(column, node);
    uint32_t count = 0;
    for (; step < rim->count && column->rounds[rim->nodes[step]] != column->round;
         step = factor->parents[step])
        column->stack[count++] = step;
    while (count > 0) {
        step = column->stack[--count];
        sg_vector later = sg_elimination_step(rim, 0, step);
        /* The path's last step leaves every node of the core that an earlier one does. */
        for (uint32_t i = 0; factor->parents[step] >= rim->count && i < later.count; i++)
            find_in_core(column, later.indices[i]);
        uint32_t own = rim->nodes[step];
        double sum;
        sg_gather(later, column->entries, 1, 1, &sum);
        column->entries[own] = sum + column->flows[own] * rim->inverse_pivots[step];
        column->rounds[own] = column->round;
        column->work += later.count;
    }
    return column->entries[node];
}

double sg_column_cost(const sg_column *column)
{
    const sg_factor *factor = column->factor;
    uint64_t whole = factor->rim.offsets[factor->rim.count] + factor->size +
                     (uint64_t)column->contacts.count * factor->core.size;
    return (double)column->work / (double)whole;
}
