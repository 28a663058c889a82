/* regular: nodes are alike if their neighbours are, and each is like itself.
 *
 *     σ = αAσAᵀ + I = Σ αᵗAᵗ(Aᵀ)ᵗ,  α < 1/λ²
 *
 * For a symmetric A this is (I − αA²)⁻¹, which counts the walks of even length. That is Katz with
 * √α on the double cover [0 A; A 0], between nodes of its first half, so A² is never formed. A
 * directed graph has no such form, and meetings.c sums the series. */
#include "measures/walk/meetings.h"
#include "measures/walk/resolvent.h"

#include <string.h>

static simgraph_status double_cover(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix,
                                    sg_sparse *cover)
{
    uint32_t size = matrix->size;
    uint64_t entries = sg_sparse_entries(matrix);
    uint64_t *offsets = SG_NEW(ctx, arena, uint64_t, 2 * (uint64_t)size + 1);
    uint32_t *indices = SG_NEW(ctx, arena, uint32_t, 2 * entries);
    double *values = matrix->values ? SG_NEW(ctx, arena, double, 2 * entries) : NULL;
    if (arena->status) return arena->status;
    for (uint32_t node = 0; node <= size; node++) {
        offsets[node] = matrix->offsets[node];
        offsets[size + node] = entries + matrix->offsets[node];
    }
    for (uint64_t entry = 0; entry < entries; entry++) {
        indices[entry] = size + matrix->indices[entry];
        indices[entries + entry] = matrix->indices[entry];
        if (values) values[entry] = values[entries + entry] = matrix->values[entry];
    }
    *cover = (sg_sparse){2 * size, offsets, indices, .values = values};
    return SIMGRAPH_OK;
}

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    sg_sparse matrix;
    sg_sparse transpose;
    simgraph_status status = sg_model_matrix(ctx, model, &matrix, &transpose);
    if (status) return status;
    bool symmetric = matrix.indices == transpose.indices;
    sg_attenuation attenuation;
    status = sg_attenuation_choose(ctx, model, &matrix, symmetric, 2, &attenuation);
    if (status) return status;
    if (!symmetric) return sg_meetings_prepare(ctx, model, &matrix, &transpose, attenuation);

    model->steps = SG_EVEN_STEPS;
    sg_sparse cover;
    status = double_cover(ctx, &model->arena, &matrix, &cover);
    if (status) return status;
    return sg_resolvent_of_arcs(ctx, model, &cover, &cover, attenuation);
}

const sg_measure sg_regular_measure = {
    .about = {.name = "regular",
              .summary = "regular equivalence: nodes are alike if their neighbours are",
              .symmetric = true},
    .parameters =
        (const simgraph_parameter *const[]){&sg_alpha_parameter, &sg_decay_parameter,
                                            &sg_direction_parameter, &sg_tolerance_parameter,
                                            &sg_solver_parameter, NULL},
    .init = init,
    .also_called = "regular-equivalence",
    .grids = SG_GRIDS({"decay", "alpha", 4, 7, {0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9}}),
};
