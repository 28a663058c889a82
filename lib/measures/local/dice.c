/* dice = 2 low / (s_u + s_v), with low = Σ_z min(A_uz, A_vz); also known as Sørensen's index. */
#include "measures/local/local.h"

static double score(sg_local_pair pair)
{
    return sg_ratio(2 * pair.overlap, pair.u.size + pair.v.size + pair.shrink);
}

static sg_overlap_bound bound(double wanted, sg_local_pair pair)
{
    return sg_linear_bound(wanted / 2 * (pair.u.size + pair.shrink), wanted / 2);
}

SG_DEFINE_INIT(score, .terms = SG_TERM_MINIMUM, .size = sg_size_by_sum, .bound = bound)

const sg_measure sg_dice_measure = {
    SG_LOCAL_MEASURE("dice", "shared neighbours over the mean degree of the two"),
    .parameters = sg_ratio_parameters,
    .init = init,
    .also_called = "sorensen|sørensen|sorensen-dice|czekanowski",
};
