/* First-passage cost: the mean cost of a walk from u until it first enters v.
 *
 *     o(v|u) = Σ_w P_uw (c_uw + o(v|w)),   o(v|v) = 0.
 *
 * It is the formula of first_passage.c with the loads b_u = Σ_w A_uw c_uw. */
#include "measures/laplacian/green.h"

/* An arc that is followed backwards keeps its cost. */
static void find_loads(const simgraph_graph *graph, sg_direction direction, double *loads)
{
    const sg_sparse *arcs = &graph->adjacency;
    for (uint32_t from = 0; from < arcs->size; from++)
        for (uint64_t arc = arcs->offsets[from]; arc < arcs->offsets[from + 1]; arc++) {
            uint32_t to = arcs->indices[arc];
            double load = sg_sparse_value(arcs, arc) * graph->costs[arc];
            /* Without weights, two opposite arcs make one edge, at their mean cost. */
            if (direction == SG_DIRECTION_BOTH && !arcs->values &&
                sg_vector_has(sg_sparse_row(arcs, to), from))
                load /= 2;
            if (direction != SG_DIRECTION_IN) loads[from] += load;
            if (direction != SG_DIRECTION_OUT) loads[to] += load;
        }
}

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    const simgraph_graph *graph = model->graph;
    sg_green green = {.formula = &sg_passage_formula};
    if (graph->costs) {
        double *loads = SG_NEW_ZEROED(ctx, &model->arena, double, graph->adjacency.size);
        if (!loads) return model->arena.status;
        int direction = sg_argument_named(&model->arguments, "direction")->choice;
        find_loads(graph, graph->directed ? (sg_direction)direction : SG_DIRECTION_OUT, loads);
        green.loads = loads;
    }
    return sg_green_prepare(ctx, model, green);
}

const sg_measure sg_first_passage_cost_measure = {
    .about = {.name = "first-passage-cost",
              .summary = "the mean cost of a random walk from the source until it first enters "
                         "the target",
              .distance = true},
    .parameters =
        (const simgraph_parameter *const[]){&sg_direction_parameter, &sg_tolerance_parameter,
                                            &sg_solver_parameter, NULL},
    .init = init,
};
