/* covariance = x_u·x_v − s_u s_v / n: the common neighbours beyond those expected by chance. */
#include "measures/local/local.h"

/* One division, after a difference that is exact for whole weights, keeps ties tied. */
static double score(sg_local_pair pair)
{
    double expected = pair.u.size * pair.v.size;
    double excess = pair.n * pair.overlap - expected;
    double covariance = sg_ratio(excess, pair.n);
    return fabs(excess) < pair.cancellation_limit * expected ? NAN : covariance;
}

static double recompute(sg_vector u, sg_vector v, sg_local_pair pair)
{
    return sg_centered_product(u, v, pair.n);
}

static sg_overlap_bound bound(double wanted, sg_local_pair pair)
{
    return sg_linear_bound(wanted, sg_ratio(pair.u.size, pair.n));
}

static double lightest_first(sg_profile target)
{
    return target.size;
}

SG_DEFINE_INIT(score, .terms = SG_TERM_PRODUCT, .size = sg_size_by_sum, .bound = bound,
               .recompute = recompute, .background_order = lightest_first)

const sg_measure sg_covariance_measure = {
    SG_LOCAL_MEASURE("covariance", "common neighbours less the number expected by chance"),
    .parameters = sg_local_parameters,
    .init = init,
};
