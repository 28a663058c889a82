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

static double score(sg_local_pair pair)
{
    double correlation =
        sg_ratio(pair.n * pair.overlap - pair.u.sum * pair.v.sum, pair.u.size * pair.v.size);
    correlation = SG_MAX(correlation, -1);
    return SG_MIN(correlation, 1);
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

SG_DEFINE_PREPARE(score, .terms = SG_TERM_PRODUCT, .size = spread, .bound = bound,
                  .background_order = least_negative_first, .needs_sums = true,
                  .divides_products = true)

const sg_measure sg_pearson_measure = {
    SG_LOCAL_MEASURE("pearson", "the correlation of two rows"),
    .parameters = sg_local_parameters,
    .prepare = prepare,
    .also_called = "correlation",
};
