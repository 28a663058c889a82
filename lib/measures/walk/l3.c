/* l3: paths of three steps, each discounted by the degrees of its two inner nodes.
 *
 *     score(u, v) = Σ_xy A_ux A_xy A_yv / (k_x k_y)^p
 *
 * It finds links between nodes that complement each other, as proteins that bind do, where common
 * neighbours find nodes that are alike. See Kovács et al., Nature Communications 10, 2019. */
#include "product/walks.h"

static const simgraph_parameter power_parameter = {
    .name = "power",
    .summary = "how much the degrees of a path's inner nodes count against it",
    .default_value = "0.5",
    .maximum = 8,
};

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_model_methods methods = {SG_WALKS_METHODS};
    model->methods = &methods;
    simgraph_status status = sg_walks_prepare(ctx, model, 3);
    if (!status) status = sg_walks_check_weights(ctx, model);
    if (status) return status;

    sg_walks *walks = model->state;
    double power = sg_argument_named(&model->arguments, "power")->number;
    walks->scales = sg_walks_degree_powers(ctx, model, -power);
    walks->unscaled_start = true;
    return model->arena.status;
}

const sg_measure sg_l3_measure = {
    .about = {.name = "l3",
              .summary = "paths of three steps, discounted by the degrees of their inner nodes",
              .symmetric = true},
    .parameters =
        (const simgraph_parameter *const[]){&power_parameter, &sg_direction_parameter, NULL},
    .init = init,
    .grids = SG_GRIDS({"power", NULL, 2, 5, {0, 0.25, 0.5, 0.75, 1}}),
    .follows_edits = true,
    .row_cost = SG_COST_THREE_STEPS,
};
