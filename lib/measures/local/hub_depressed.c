/* hub-depressed = low / max(s_u, s_v), with low = Σ_z min(A_uz, A_vz). */
#include "measures/local/local.h"

static double score(sg_local_pair pair)
{
    return sg_ratio(pair.overlap, SG_MAX(pair.u.size, pair.v.size) + pair.shrink);
}

static sg_overlap_bound bound(double wanted, sg_local_pair pair)
{
    return (sg_overlap_bound){wanted * pair.shrink, wanted,
                              .least = wanted * (pair.u.size + pair.shrink), .most = INFINITY};
}

SG_DEFINE_INIT(score, .terms = SG_TERM_MINIMUM, .size = sg_size_by_sum, .bound = bound)

const sg_measure sg_hub_depressed_measure = {
    SG_LOCAL_MEASURE("hub-depressed", "shared neighbours over the larger degree"),
    .parameters = sg_ratio_parameters,
    .init = init,
    .also_called = "hdi|braun-blanquet",
};
