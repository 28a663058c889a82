/* pa = s_u s_v, preferential attachment. It ignores who the neighbours are. */
#include "measures/local/local.h"

static double score(double overlap, sg_profile u, sg_profile v, double n)
{
    (void)n;
    (void)overlap;
    return u.size * v.size;
}

static double heaviest_first(sg_profile target)
{
    return -target.size;
}

SG_DEFINE_FINISH(score)

static simgraph_status prepare(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_formula formula = {.overlap = SG_TERM_NONE,
                                       .size = sg_row_sum,
                                       .score = score,
                                       .finish = finish,
                                       .background_order = heaviest_first};
    return sg_local_prepare(ctx, model, &formula);
}

const sg_measure sg_pa_measure = {
    SG_LOCAL_MEASURE("pa", "preferential attachment: the product of the degrees"),
    .parameters = sg_local_parameters,
    .prepare = prepare,
    .also_called = "preferential-attachment|popularity",
    .baseline = {SG_BASELINE_ALWAYS, 7},
};
