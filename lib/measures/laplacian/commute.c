/* Commute time, the mean steps from u to v and back, and its square root, which is Euclidean:
 *
 *     n(u, v) = m(v|u) + m(u|v).
 *
 * On an undirected graph that is the component's volume times the resistance. */
#include "measures/laplacian/sketch.h"

extern const sg_measure sg_commute_distance_measure;

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    sg_green green = {.square_root = model->measure == &sg_commute_distance_measure};
    green.round_trip = sg_follows_arcs(model);
    green.by_volume = !green.round_trip;
    green.formula = green.round_trip ? &sg_passage_formula : &sg_resistance_formula;
    return sg_sketch_or_exact(ctx, model, green);
}

static const simgraph_parameter *const parameters[] = {&sg_direction_parameter,
                                                       &sg_tolerance_parameter,
                                                       &sg_solver_parameter,
                                                       &sg_sketch_parameter,
                                                       &sg_seed_parameter,
                                                       &sg_sketch_error_parameter,
                                                       NULL};

const sg_measure sg_commute_measure = {
    .about = {.name = "commute",
              .summary = "the mean steps of a random walk from one node to the other and back",
              .symmetric = true,
              .distance = true},
    .parameters = parameters,
    .init = init,
    .shortcut = &sg_sketch_shortcut,
    .also_called = "commute-time|act",
};

const sg_measure sg_commute_distance_measure = {
    .about = {.name = "commute-distance",
              .summary = "the square root of the commute time",
              .symmetric = true,
              .distance = true},
    .parameters = parameters,
    .init = init,
    .shortcut = &sg_sketch_shortcut,
};
