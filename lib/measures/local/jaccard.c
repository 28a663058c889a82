/* jaccard = Σ_z min(A_uz, A_vz) / Σ_z max(A_uz, A_vz) = low / (s_u + s_v − low). */
#include "measures/local/local.h"

static double score(double low, sg_profile u, sg_profile v, double n)
{
    (void)n;
    return sg_ratio(low, u.size + v.size - low);
}

static sg_bar bar(double wanted, sg_profile u, double n)
{
    (void)n;
    double share = wanted > 0 ? wanted / (1 + wanted) : 0;
    return sg_linear_bar(share * u.size, share);
}

SG_DEFINE_FINISH(score)

static simgraph_status prepare(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_formula formula = {.overlap = SG_TERM_MINIMUM,
                                       .size = sg_row_sum,
                                       .score = score,
                                       .finish = finish,
                                       .bar = bar};
    return sg_local_prepare(ctx, model, &formula);
}

const sg_measure sg_jaccard_measure = {
    SG_LOCAL_MEASURE("jaccard", "shared neighbours over all neighbours of either"),
    .parameters = sg_local_parameters,
    .prepare = prepare,
    .also_called = "tanimoto|ruzicka|iou",
    .baseline = {SG_BASELINE_ALWAYS, 2},
};
