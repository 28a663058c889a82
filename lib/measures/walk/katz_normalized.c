/* katz-normalized: Katz with each step divided by the degree, so that hubs do not dominate. It is
 * the expected number of visits to v by a walker from u who goes on with chance α.
 *
 *     score = Σ αᵗPᵗ = (I − αP)⁻¹,  P = D⁻¹A */
#include "measures/walk/resolvent.h"

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    return sg_resolvent_of_walk(ctx, model, false);
}

const sg_measure sg_katz_normalized_measure = {
    .about = {.name = "katz-normalized",
              .summary = "Katz with each step divided by the degree: a walker's visits to v"},
    .parameters =
        (const simgraph_parameter *const[]){&sg_damping_parameter, &sg_direction_parameter,
                                            &sg_tolerance_parameter, &sg_solver_parameter, NULL},
    .init = init,
    .grids = SG_GRIDS({"alpha", NULL, 4, 6, {0.1, 0.3, 0.5, 0.7, 0.85, 0.95}}),
};
