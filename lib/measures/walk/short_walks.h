/* What local-path, walk and rp3 share: scores that sum the walks of a few steps,
 *
 *     score = Mᵗ⁻² (gain × M + keep × I) M × diag(target_scales),  M = diag(scales) A. */
#ifndef SG_MEASURES_WALK_SHORT_WALKS_H
#define SG_MEASURES_WALK_SHORT_WALKS_H

#include "model/model.h"
#include "product/accumulator.h"

/* One thread's scratch memory. The model keeps it, so that a small query need not clear O(n). */
typedef struct sg_walker {
    sg_frontier frontier;
    sg_accumulator sums;
    struct sg_walker *next;
} sg_walker;

/* A model's state. */
typedef struct sg_short_walks {
    sg_sparse matrix; /* A */
    sg_sparse transpose;
    const double *scales; /* or NULL for ones */
    uint32_t steps;       /* t */
    double gain;
    double keep;
    const double *target_scales; /* or NULL for ones */
    sg_walker *idle;             /* under the model's lock */
} sg_short_walks;

/* For `prepare`: sets the state to Pᵗ if `random`, or else to Aᵗ. */
simgraph_status sg_short_walks_prepare(simgraph_context *ctx, simgraph_model *model, uint32_t steps,
                                       bool random);

/* Fills `walkers` with idle ones or new ones. After a success, give them back. */
simgraph_status sg_walkers_take(simgraph_context *ctx, const simgraph_model *model, uint32_t count,
                                sg_walker **walkers);
void sg_walkers_give_back(const simgraph_model *model, uint32_t count, sg_walker **walkers);

/* Takes the steps after the first `done` until `goal` are done. Returns false, and leaves the
 * cancel pending, if it is cut short. */
bool sg_short_walks_advance(simgraph_context *ctx, const sg_short_walks *walks, uint32_t worker,
                            sg_walker *walker, uint32_t done, uint32_t goal);

/* A rough count of the entries that a typical source reads in its first steps. */
double sg_short_walks_work(const sg_short_walks *walks, uint32_t steps);

/* Methods. */
simgraph_status sg_short_walks_rows(simgraph_context *ctx, const simgraph_model *model,
                                    const sg_row_request *request);
simgraph_status sg_short_walks_pairs(simgraph_context *ctx, const simgraph_model *model,
                                     uint64_t count, const simgraph_node *sources,
                                     const simgraph_node *targets, double *scores);
simgraph_status sg_short_walks_newcomer(simgraph_context *ctx, const simgraph_model *model,
                                        sg_vector links, int type, const sg_row_request *request);

static inline double sg_scale_at(const double *scales, simgraph_node node)
{
    return scales ? scales[node] : 1;
}

#endif
