/* covariance = x_u·x_v − s_u s_v / n: the common neighbours beyond those expected by chance. */
#include "measures/local/local.h"

/* One division, after a difference that is exact for whole weights, keeps ties tied. */
static double score(double dot, sg_profile u, sg_profile v, double n)
{
    return sg_ratio(n * dot - u.size * v.size, n);
}

static sg_bar bar(double wanted, sg_profile u, double n)
{
    return sg_linear_bar(wanted, sg_ratio(u.size, n));
}

static double lightest_first(sg_profile target)
{
    return target.size;
}

SG_DEFINE_FINISH(score)

static simgraph_status prepare(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_formula formula = {.overlap = SG_TERM_PRODUCT,
                                       .size = sg_row_sum,
                                       .score = score,
                                       .finish = finish,
                                       .bar = bar,
                                       .background_order = lightest_first};
    return sg_local_prepare(ctx, model, &formula);
}

const sg_measure sg_covariance_measure = {
    SG_LOCAL_MEASURE("covariance", "common neighbours less the number expected by chance"),
    .parameters = sg_local_parameters,
    .prepare = prepare,
};
