/* covariance = x_u·x_v − s_u s_v / n: the common neighbours beyond those expected by chance. */
#include "measures/local/local.h"

/* One division, after a difference that is exact for whole weights, keeps ties tied. */
static double score(sg_local_pair pair)
{
    return sg_ratio(pair.n * pair.overlap - pair.u.size * pair.v.size, pair.n);
}

static sg_overlap_bound bound(double wanted, sg_local_pair pair)
{
    return sg_linear_bound(wanted, sg_ratio(pair.u.size, pair.n));
}

static double lightest_first(sg_profile target)
{
    return target.size;
}

SG_DEFINE_PREPARE(score, .terms = SG_TERM_PRODUCT, .size = sg_row_sum, .bound = bound,
                  .background_order = lightest_first)

const sg_measure sg_covariance_measure = {
    SG_LOCAL_MEASURE("covariance", "common neighbours less the number expected by chance"),
    .parameters = sg_local_parameters,
    .prepare = prepare,
};
