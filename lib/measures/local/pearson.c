/* pearson = (n x_u·x_v − s_u s_v) / (σ_u σ_v), with σ_u² = n Σ_z (A_uz − s_u / n)²: the
 * correlation of two rows over all n columns. */
#include "measures/local/local.h"

/* σ. Measuring from the first weight makes it exactly 0 for a constant row. */
static double spread(sg_vector row, double n)
{
    double zeros = n - row.count;
    if (!row.values || row.count == 0) return sqrt(row.count * zeros);
    double origin = row.values[0];
    double mean = -origin * zeros;
    for (uint32_t i = 0; i < row.count; i++)
        mean += row.values[i] - origin;
    mean /= n;
    double squares = zeros * (origin + mean) * (origin + mean);
    for (uint32_t i = 0; i < row.count; i++)
        squares += (row.values[i] - origin - mean) * (row.values[i] - origin - mean);
    return sqrt(n * squares);
}

static double correlation(double numerator, sg_local_pair pair)
{
    double ratio = sg_ratio(numerator, pair.u.size * pair.v.size);
    ratio = SG_MAX(ratio, -1);
    return SG_MIN(ratio, 1);
}

/* The numerator cancels where rows are nearly constant: their sums then dwarf their spreads. */
static double score(sg_local_pair pair)
{
    double expected = pair.u.sum * pair.v.sum;
    double quick = correlation(pair.n * pair.overlap - expected, pair);
    bool cancels =
        (pair.u.size * pair.v.size < pair.cancellation_limit * expected) & (pair.overlap > 0);
    return cancels ? NAN : quick;
}

static double recompute(sg_vector u, sg_vector v, sg_local_pair pair)
{
    return correlation(pair.n * sg_centered_product(u, v, pair.n), pair);
}

/* Leaving out s_u s_v only lowers the bound. */
static sg_overlap_bound bound(double wanted, sg_local_pair pair)
{
    return sg_linear_bound(0, sg_ratio(wanted * pair.u.size, pair.n));
}

static double least_negative_first(sg_profile target)
{
    return sg_ratio(target.sum, target.size);
}

SG_DEFINE_INIT(score, .terms = SG_TERM_PRODUCT, .size = spread, .bound = bound,
               .recompute = recompute, .background_order = least_negative_first, .needs_sums = true,
               .divides_products = true)

const sg_measure sg_pearson_measure = {
    SG_LOCAL_MEASURE("pearson", "the correlation of two rows"),
    .parameters = sg_local_parameters,
    .init = init,
    .also_called = "correlation",
};
