/* hub-depressed = low / max(s_u, s_v), with low = Σ_z min(A_uz, A_vz). */
#include "measures/local/local.h"

static double score(double low, sg_profile u, sg_profile v, double n)
{
    (void)n;
    return sg_ratio(low, SG_MAX(u.size, v.size));
}

static sg_bar bar(double wanted, sg_profile u, double n)
{
    (void)n;
    return (sg_bar){.slope = wanted, .least = wanted * u.size, .most = INFINITY};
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

const sg_measure sg_hub_depressed_measure = {
    SG_LOCAL_MEASURE("hub-depressed", "shared neighbours over the larger degree"),
    .parameters = sg_local_parameters,
    .prepare = prepare,
    .also_called = "hdi|braun-blanquet",
};
