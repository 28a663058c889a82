/* local-path: common neighbours, with walks of three steps to break their ties.
 *
 *     score = A² + εA³ = A (εA + I) A */
#include "product/walks.h"

static const simgraph_parameter epsilon_parameter = {
    .name = "epsilon",
    .summary = "the weight of a walk of three steps",
    .default_value = "0.01",
    .maximum = 1e10,
};

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_model_methods methods = {SG_WALKS_METHODS};
    model->methods = &methods;
    double epsilon = sg_argument_named(&model->arguments, "epsilon")->number;
    simgraph_status status = sg_walks_prepare(ctx, model, epsilon > 0 ? 3 : 2);
    if (!status) status = sg_walks_check_weights(ctx, model);
    if (status || epsilon == 0) return status;

    sg_walks *walks = model->state;
    walks->gain = epsilon;
    walks->keep = 1;
    model->steps |= 1 << 2;
    return SIMGRAPH_OK;
}

const sg_measure sg_local_path_measure = {
    .about = {.name = "local-path",
              .summary = "walks of two steps, plus epsilon times those of three",
              .symmetric = true},
    .parameters =
        (const simgraph_parameter *const[]){&epsilon_parameter, &sg_direction_parameter, NULL},
    .init = init,
    .also_called = "lp",
    .grids = SG_GRIDS({"epsilon", NULL, 3, 7, {0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3}}),
    .follows_edits = true,
    .row_cost = SG_COST_THREE_STEPS,
    .baseline = {SG_BASELINE_ONE_TYPE, 9},
};
