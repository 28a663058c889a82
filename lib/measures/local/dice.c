/* dice = 2 low / (s_u + s_v), with low = Σ_z min(A_uz, A_vz); also known as Sørensen's index. */
#include "measures/local/local.h"

static double score(double low, sg_profile u, sg_profile v, double n)
{
    (void)n;
    return sg_ratio(2 * low, u.size + v.size);
}

static sg_bar bar(double wanted, sg_profile u, double n)
{
    (void)n;
    return sg_linear_bar(wanted / 2 * u.size, wanted / 2);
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

const sg_measure sg_dice_measure = {
    SG_LOCAL_MEASURE("dice", "shared neighbours over the mean degree of the two"),
    .parameters = sg_local_parameters,
    .prepare = prepare,
    .also_called = "sorensen|sørensen|sorensen-dice|czekanowski",
};
