/* pa = s_u s_v, preferential attachment. It ignores who the neighbours are. */
#include "measures/local/local.h"

static double score(sg_local_pair pair)
{
    return pair.u.size * pair.v.size;
}

static double heaviest_first(sg_profile target)
{
    return -target.size;
}

SG_DEFINE_INIT(score, .terms = SG_TERM_NONE, .size = sg_size_by_sum,
               .background_order = heaviest_first)

const sg_measure sg_pa_measure = {
    SG_LOCAL_MEASURE("pa", "preferential attachment: the product of the degrees"),
    .parameters = sg_local_parameters,
    .init = init,
    .also_called = "preferential-attachment|popularity",
    .baseline = {SG_BASELINE_ALWAYS, 7},
};
