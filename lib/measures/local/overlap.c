/* overlap = low / min(s_u, s_v), with low = Σ_z min(A_uz, A_vz): the hub-promoted index. */
#include "measures/local/local.h"

static double score(sg_local_pair pair)
{
    return sg_ratio(pair.overlap, SG_MIN(pair.u.size, pair.v.size) + pair.shrink);
}

static sg_overlap_bound bound(double wanted, sg_local_pair pair)
{
    return (sg_overlap_bound){wanted * pair.shrink, wanted,
                              .most = wanted * (pair.u.size + pair.shrink)};
}

SG_DEFINE_INIT(score, .terms = SG_TERM_MINIMUM, .size = sg_size_by_sum, .bound = bound,
               .favors_small = true)

const sg_measure sg_overlap_measure = {
    SG_LOCAL_MEASURE("overlap", "shared neighbours over the smaller degree"),
    .parameters = sg_ratio_parameters,
    .init = init,
    .also_called = "hub-promoted|hpi|simpson",
};
