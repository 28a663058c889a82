/* katz: every walk from u to v counts, weighed down by α for each step.
 *
 *     score = Σ αᵗAᵗ = (I − αA)⁻¹,  α < 1/λ */
#include "measures/walk/resolvent.h"

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    sg_sparse matrix;
    sg_sparse transpose;
    simgraph_status status = sg_model_matrix(ctx, model, &matrix, &transpose);
    if (status) return status;
    bool symmetric = matrix.indices == transpose.indices;
    sg_attenuation attenuation;
    status = sg_attenuation_choose(ctx, model, &matrix, symmetric, 1, &attenuation);
    if (status) return status;
    return sg_resolvent_of_arcs(ctx, model, &matrix, &transpose, attenuation);
}

static const sg_shortcut shortcut = {.parameter = "epsilon",
                                     .advice = "katz:epsilon=1e-6 approximates it in far less"};

const sg_measure sg_katz_measure = {
    .about = {.name = "katz",
              .summary = "all walks from u to v, weighed down by alpha for each step",
              .symmetric = true},
    .parameters =
        (const simgraph_parameter *const[]){&sg_alpha_parameter, &sg_decay_parameter,
                                            &sg_direction_parameter, &sg_tolerance_parameter,
                                            &sg_solver_parameter, &sg_epsilon_parameter, NULL},
    .init = init,
    .grids = SG_GRIDS({"decay", "alpha", 4, 7, {0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9}}),
    .shortcut = &shortcut,
    .baseline = {SG_BASELINE_ALWAYS, 12},
};
