#include "measures/walk/attenuation.h"

#include "spectral/radius.h"

#include <math.h>

/* A given α needs no more than a bound on λ that leaves this much room below the limit. */
#define COMFORTABLE 0.9

const simgraph_parameter sg_alpha_parameter = {
    .name = "alpha",
    .summary = "the weight of each further step; the spectral radius limits it",
    .maximum = INFINITY,
    .excludes_minimum = true,
};

const simgraph_parameter sg_decay_parameter = {
    .name = "decay",
    .summary = "alpha as a share of its limit",
    .default_value = "0.5",
    .maximum = 1,
    .excludes_minimum = true,
    .excludes_maximum = true,
};

simgraph_status sg_attenuation_choose(simgraph_context *ctx, simgraph_model *model,
                                      const sg_sparse *matrix, bool symmetric, int power,
                                      sg_attenuation *attenuation)
{
    sg_argument *alpha = sg_argument_named(&model->arguments, "alpha");
    sg_argument *decay = sg_argument_named(&model->arguments, "decay");
    if (alpha->given && decay->given)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "alpha and decay set the same thing; give only one");
    double per_arc = pow(alpha->given ? alpha->number : decay->number, 1.0 / power);
    sg_method method = (sg_method)sg_argument_named(&model->arguments, "solver")->choice;
    double *kept = SG_KEEP(ctx, model, "radius", double, 1);
    if (!kept) return model->arena.status;
    double enough = alpha->given ? COMFORTABLE / per_arc : 0;
    simgraph_status status = model->saved
                                 ? sg_require_sound(model->saved, "radius", *kept >= 0)
                                 : sg_spectral_radius(ctx, matrix, symmetric, method, enough, kept);
    if (status) return status;
    double radius = *kept;

    if (alpha->given) {
        decay->number = NAN;
    } else {
        per_arc /= radius > 0 ? radius : 1;
        alpha->number = decay->number / (radius > 0 ? pow(radius, power) : 1);
    }
    *attenuation =
        (sg_attenuation){fmax(per_arc, 1e-300), per_arc * radius * (1 + SG_RADIUS_ERROR)};
    if (attenuation->contraction < 1) return SIMGRAPH_OK;
    return sg_fail(
        ctx, SIMGRAPH_ERROR_ARGUMENT,
        "alpha must be below %.10g on this graph (1/radius%s, with a spectral radius of "
        "%.10g), not %.10g; lower it, or give its share of that limit, such as decay=0.5",
        pow(radius, -power), power == 2 ? "^2" : "", radius, alpha->number);
}

simgraph_status sg_fail_overflow(simgraph_context *ctx)
{
    return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT,
                   "the graph has so many walks that a score passes 1e308; give a smaller alpha");
}
