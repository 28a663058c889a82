/* The random walk's matrix P = D⁻¹A, kept as A and a scale for each row. */
#ifndef SG_MEASURES_WALK_TRANSITION_H
#define SG_MEASURES_WALK_TRANSITION_H

#include "model/update.h"

#include <math.h>

/* Sets 1/s_u for some rows, with 0 for an empty one. A failure is left on the arena. */
static inline double *sg_set_transition_scales(simgraph_context *ctx, sg_arena *arena,
                                               const sg_sparse *matrix, sg_node_list rows,
                                               double *scales)
{
    for (uint32_t i = 0; scales && i < rows.count; i++) {
        uint32_t node = sg_node_at(rows, i);
        double strength = sg_vector_sum(sg_sparse_row(matrix, node));
        scales[node] = strength > 0 ? 1 / strength : 0;
        if (isfinite(strength) && isfinite(scales[node])) continue;
        arena->status = sg_fail(ctx, SIMGRAPH_ERROR_LIMIT,
                                "a node's weights add up to %g; rescale the weights", strength);
        return NULL;
    }
    return scales;
}

/* Those of all the rows, in a new array. */
static inline double *sg_transition_scales(simgraph_context *ctx, sg_arena *arena,
                                           const sg_sparse *matrix)
{
    return sg_set_transition_scales(ctx, arena, matrix, (sg_node_list){matrix->size, NULL},
                                    SG_NEW(ctx, arena, double, matrix->size));
}

/* The same for the `init` of a measure that follows edits. */
static inline double *sg_model_transition_scales(simgraph_context *ctx, simgraph_model *model,
                                                 const sg_sparse *matrix)
{
    sg_node_list stale;
    double *scales = sg_model_numbers(ctx, model, "scales", 0, &stale);
    return sg_set_transition_scales(ctx, &model->arena, matrix, stale, scales);
}

#endif
