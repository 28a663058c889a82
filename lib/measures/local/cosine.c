/* cosine = x_u·x_v / (‖x_u‖ ‖x_v‖), also known as Salton's index. */
#include "measures/local/local.h"

static double norm(sg_vector row, double n)
{
    return sqrt(sg_size_by_squares(row, n));
}

static double score(sg_local_pair pair)
{
    double cosine = sg_ratio(pair.overlap, pair.u.size * pair.v.size + pair.shrink);
    return SG_MIN(cosine, 1);
}

static sg_overlap_bound bound(double wanted, sg_local_pair pair)
{
    return sg_linear_bound(wanted * pair.shrink, wanted * pair.u.size);
}

SG_DEFINE_INIT(score, .terms = SG_TERM_PRODUCT, .size = norm, .bound = bound,
               .divides_products = true)

const sg_measure sg_cosine_measure = {
    SG_LOCAL_MEASURE("cosine", "the cosine of the angle between two rows"),
    .parameters = sg_ratio_parameters,
    .init = init,
    .also_called = "salton|ochiai|cos",
    .baseline = {SG_BASELINE_ALWAYS, 3},
};
