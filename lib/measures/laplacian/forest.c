/* Chebotarev and Shamis's forest measure, or regularised Laplacian:
 *
 *     (I + αL)⁻¹ = (D + I/α − A)⁻¹ / α.
 *
 * It is the share of rooted spanning forests in which u's tree has the root v. */
#include "measures/walk/resolvent.h"

static const simgraph_parameter alpha_parameter = {
    .name = "alpha",
    .summary = "how far likeness spreads along the edges",
    .default_value = "1",
    .minimum = 1e-100,
    .maximum = 1e100,
};

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    const sg_sparse *links = &model->graph->adjacency;
    double leak = 1 / sg_argument_named(&model->arguments, "alpha")->number;
    double *diagonal = SG_NEW(ctx, &model->arena, double, links->size);
    double *excess = SG_NEW(ctx, &model->arena, double, links->size);
    if (model->arena.status) return model->arena.status;
    for (uint32_t node = 0; node < links->size; node++) {
        excess[node] = leak;
        diagonal[node] = leak + sg_vector_sum(sg_sparse_row(links, node));
    }
    sg_system system = {.links = *links, .symmetric = true, .diagonal = diagonal, .excess = excess};
    return sg_resolvent_prepare(ctx, model, &system, leak);
}

const sg_measure sg_forest_measure = {
    .about = {.name = "forest",
              .summary = "the entry of (I + alpha L)^-1, which counts spanning forests",
              .symmetric = true,
              .undirected_only = true},
    .parameters = (const simgraph_parameter *const[]){&alpha_parameter, &sg_tolerance_parameter,
                                                      &sg_solver_parameter, NULL},
    .init = init,
    .also_called = "matrix-forest|mfi|regularized-laplacian",
    .grids = SG_GRIDS({"alpha", NULL, 4, 7, {0.01, 0.03, 0.1, 0.3, 1, 3, 10}}),
};
