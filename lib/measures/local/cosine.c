/* cosine = x_u·x_v / (‖x_u‖ ‖x_v‖), also known as Salton's index. */
#include "measures/local/local.h"

static double norm(sg_vector row, double n)
{
    return sqrt(sg_row_squares(row, n));
}

static double score(double dot, sg_profile u, sg_profile v, double n)
{
    (void)n;
    double cosine = sg_ratio(dot, u.size * v.size);
    return SG_MIN(cosine, 1);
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
                                       .size = norm,
                                       .score = score,
                                       .finish = finish,
                                       .bar = bar,
                                       .divides_products = true};
    return sg_local_prepare(ctx, model, &formula);
}

const sg_measure sg_cosine_measure = {
    SG_LOCAL_MEASURE("cosine", "the cosine of the angle between two rows"),
    .parameters = sg_local_parameters,
    .prepare = prepare,
    .also_called = "salton|ochiai|cos",
    .baseline = {SG_BASELINE_ALWAYS, 3},
};
