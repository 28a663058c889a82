/* euclidean = Σ_z (A_uz − A_vz)² = ‖x_u‖² + ‖x_v‖² − 2 x_u·x_v, with no square root: on an
 * unweighted graph, the number of neighbours that differ. */
#include "measures/local/local.h"

static double score(double dot, sg_profile u, sg_profile v, double n)
{
    (void)n;
    double distance = u.size + v.size - 2 * dot;
    return SG_MAX(distance, 0);
}

static sg_bar bar(double wanted, sg_profile u, double n)
{
    (void)n;
    return sg_linear_bar((u.size - wanted) / 2, 0.5);
}

static double shortest_first(sg_profile target)
{
    return target.size;
}

SG_DEFINE_FINISH(score)

static simgraph_status prepare(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_formula formula = {.overlap = SG_TERM_PRODUCT,
                                       .size = sg_row_squares,
                                       .score = score,
                                       .finish = finish,
                                       .bar = bar,
                                       .favors_small = true,
                                       .background_order = shortest_first};
    return sg_local_prepare(ctx, model, &formula);
}

const sg_measure sg_euclidean_measure = {
    SG_LOCAL_MEASURE("euclidean", "the squared distance between two rows"),
    .about.distance = true,
    .parameters = sg_local_parameters,
    .prepare = prepare,
    .also_called = "hamming",
};
