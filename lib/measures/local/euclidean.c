/* euclidean = Σ_z (A_uz − A_vz)² = ‖x_u‖² + ‖x_v‖² − 2 x_u·x_v, with no square root: on an
 * unweighted graph, the number of neighbours that differ. */
#include "measures/local/local.h"

static double score(sg_local_pair pair)
{
    double distance = pair.u.size + pair.v.size - 2 * pair.overlap;
    return distance < pair.cancellation_limit * (pair.u.size + pair.v.size) ? NAN : distance;
}

static double recompute(sg_vector u, sg_vector v, sg_local_pair pair)
{
    return sg_sum_shifted(u, 0, v, 0, pair.n).squared_differences;
}

static sg_overlap_bound bound(double wanted, sg_local_pair pair)
{
    return sg_linear_bound((pair.u.size - wanted) / 2, 0.5);
}

static double shortest_first(sg_profile target)
{
    return target.size;
}

SG_DEFINE_INIT(score, .terms = SG_TERM_PRODUCT, .size = sg_size_by_squares, .bound = bound,
               .recompute = recompute, .favors_small = true, .background_order = shortest_first)

const sg_measure sg_euclidean_measure = {
    SG_LOCAL_MEASURE("euclidean", "the squared distance between two rows"),
    .about.distance = true,
    .parameters = sg_local_parameters,
    .init = init,
    .also_called = "hamming",
};
