/* jaccard = Σ_z min(A_uz, A_vz) / Σ_z max(A_uz, A_vz) = o / (s_u + s_v − o), where the overlap o
 * is the sum of the minima, and s is a row's sum. */
#include "measures/local/local.h"

static double score(sg_local_pair pair)
{
    return sg_ratio(pair.overlap, pair.u.size + pair.v.size - pair.overlap + pair.shrink);
}

/* With o the overlap, o / (s_u + s_v − o + shrink) ≥ t exactly when
 * o ≥ t / (1 + t) × (s_u + s_v + shrink). */
static sg_overlap_bound bound(double wanted, sg_local_pair pair)
{
    double share = wanted > 0 ? wanted / (1 + wanted) : 0;
    return sg_linear_bound(share * (pair.u.size + pair.shrink), share);
}

SG_DEFINE_INIT(score, .terms = SG_TERM_MINIMUM, .size = sg_size_by_sum, .bound = bound)

const sg_measure sg_jaccard_measure = {
    SG_LOCAL_MEASURE("jaccard", "shared neighbours over all neighbours of either"),
    .parameters = sg_ratio_parameters,
    .init = init,
    .also_called = "tanimoto|ruzicka|iou",
    .baseline = {SG_BASELINE_ALWAYS, 2},
};
