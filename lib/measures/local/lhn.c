/* lhn = x_u·x_v / (s_u s_v), the local index of Leicht, Holme and Newman. */
#include "measures/local/local.h"

static double score(double dot, sg_profile u, sg_profile v, double n)
{
    (void)n;
    return sg_ratio(dot, u.size * v.size);
}

static sg_bar bar(double wanted, sg_profile u, double n)
{
    (void)n;
    return sg_linear_bar(0, wanted * u.size);
}

SG_DEFINE_FINISH(score)

static simgraph_status prepare(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_formula formula = {.overlap = SG_TERM_PRODUCT,
                                       .size = sg_row_sum,
                                       .score = score,
                                       .finish = finish,
                                       .bar = bar,
                                       .favors_small = true,
                                       .divides_products = true};
    return sg_local_prepare(ctx, model, &formula);
}

const sg_measure sg_lhn_measure = {
    SG_LOCAL_MEASURE("lhn", "common neighbours over the product of the degrees"),
    .parameters = sg_local_parameters,
    .prepare = prepare,
    .also_called = "leicht-holme-newman|lhn1",
};
