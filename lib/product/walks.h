/* Short-walk models: those whose scores sum the walks of a few steps,
 *
 *     score = Mᵗ⁻² (gain × M + keep × I) M × diag(target_scales),  M = diag(scales) A.
 *
 * A measure sets these numbers, and product/walks/ answers its queries. */
#ifndef SG_PRODUCT_WALKS_H
#define SG_PRODUCT_WALKS_H

#include "product/workspace.h"

/* A model's state. */
typedef struct sg_walks {
    sg_pool pool;
    sg_sparse matrix; /* A */
    sg_sparse transpose;
    const double *scales; /* or NULL for ones */
    uint32_t steps;       /* t */
    bool unscaled_start;  /* the first step is A's own, without the source's scale */
    double power;         /* to which a newcomer's first step is raised */
    double gain;
    double keep;
    const double *target_scales;            /* or NULL for ones */
    _Atomic(const struct sg_tails *) tails; /* of all hubs, once a large request has found them */
} sg_walks;

/* For `init`: sets the state to Aᵗ. */
simgraph_status sg_walks_prepare(simgraph_context *ctx, simgraph_model *model, uint32_t steps);

/* For a measure whose steps are not chances: fails if three steps could overflow. */
simgraph_status sg_walks_check_weights(simgraph_context *ctx, simgraph_model *model);
simgraph_status sg_walks_check_row(simgraph_context *ctx, sg_vector row);

/* For `init`: a power of the number of arcs into each node, or of 1 for none. A failure is left
 * on the model's arena. */
const double *sg_walks_degree_powers(simgraph_context *ctx, simgraph_model *model, double exponent);

/* Takes the workspace's frontier through the steps after the first `done`, until `goal` are done.
 * Returns false, and leaves the cancel pending, if it is cut short. */
bool sg_walks_advance(simgraph_context *ctx, const sg_walks *walks, sg_workspace *space,
                      uint32_t done, uint32_t goal);

/* A rough count of the entries that a typical source reads in its first steps. */
double sg_walks_work(const sg_walks *walks, uint32_t steps);

/* Methods. A newcomer's first step is that of a random walk if a source's is scaled. */
simgraph_status sg_walks_rows(simgraph_context *ctx, const simgraph_model *model,
                              const sg_row_request *request);
simgraph_status sg_walks_pairs(simgraph_context *ctx, const simgraph_model *model, uint64_t count,
                               const simgraph_node *sources, const simgraph_node *targets,
                               double *scores);
simgraph_status sg_walks_newcomer(simgraph_context *ctx, const simgraph_model *model,
                                  sg_vector links, int type, const sg_row_request *request);
simgraph_status sg_walks_explain(simgraph_context *ctx, const simgraph_model *model,
                                 simgraph_node source, simgraph_node target, sg_arena *arena,
                                 sg_share **shares, uint32_t *count);
#define SG_WALKS_METHODS \
    .rows = sg_walks_rows, .pairs = sg_walks_pairs, .newcomer = sg_walks_newcomer, \
    .explain = sg_walks_explain, .release = sg_pool_release

static inline double sg_scale_at(const double *scales, simgraph_node node)
{
    return scales ? scales[node] : 1;
}

#endif
