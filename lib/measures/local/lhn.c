/* lhn = x_u·x_v / (s_u s_v), the local index of Leicht, Holme and Newman. */
#include "measures/local/local.h"

static double score(sg_local_pair pair)
{
    return sg_ratio(pair.overlap, pair.u.size * pair.v.size + pair.shrink);
}

static sg_overlap_bound bound(double wanted, sg_local_pair pair)
{
    return sg_linear_bound(wanted * pair.shrink, wanted * pair.u.size);
}

SG_DEFINE_INIT(score, .terms = SG_TERM_PRODUCT, .size = sg_size_by_sum, .bound = bound,
               .favors_small = true, .divides_products = true)

const sg_measure sg_lhn_measure = {
    SG_LOCAL_MEASURE("lhn", "common neighbours over the product of the degrees"),
    .parameters = sg_ratio_parameters,
    .init = init,
    .also_called = "leicht-holme-newman|lhn1",
};
