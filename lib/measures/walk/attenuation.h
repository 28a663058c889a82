/* The factor α of a series Σ αᵗ A^(pt), which converges while α < 1/λᵖ. */
#ifndef SG_MEASURES_WALK_ATTENUATION_H
#define SG_MEASURES_WALK_ATTENUATION_H

#include "model/model.h"

/* The two ways to give it: `alpha` itself, or `decay`, its share of the limit. */
extern const simgraph_parameter sg_alpha_parameter;
extern const simgraph_parameter sg_decay_parameter;

typedef struct sg_attenuation {
    double per_arc;     /* the p-th root of α */
    double contraction; /* a bound below 1 on that times λ */
} sg_attenuation;

/* For `init`: derives `alpha` or checks it against its limit. The power p is 1 or 2. */
simgraph_status sg_attenuation_choose(simgraph_context *ctx, simgraph_model *model,
                                      const sg_sparse *matrix, bool symmetric, int power,
                                      sg_attenuation *attenuation);

/* The failure of a series that converges, but to more than a double holds. */
simgraph_status sg_fail_overflow(simgraph_context *ctx);

#endif
