/* jaccard = Σ_z min(A_uz, A_vz) / Σ_z max(A_uz, A_vz) = low / (s_u + s_v − low). */
#include "measures/local/local.h"

static double score(sg_local_pair pair)
{
    return sg_ratio(pair.overlap, pair.u.size + pair.v.size - pair.overlap + pair.shrink);
}

static sg_overlap_bound bound(double wanted, sg_local_pair pair)
{
    double share = wanted > 0 ? wanted / (1 + wanted) : 0;
    return sg_linear_bound(share * (pair.u.size + pair.shrink), share);
}

SG_DEFINE_PREPARE(score, .terms = SG_TERM_MINIMUM, .size = sg_row_sum, .bound = bound)

const sg_measure sg_jaccard_measure = {
    SG_LOCAL_MEASURE("jaccard", "shared neighbours over all neighbours of either"),
    .parameters = sg_ratio_parameters,
    .prepare = prepare,
    .also_called = "tanimoto|ruzicka|iou",
    .baseline = {SG_BASELINE_ALWAYS, 2},
};
