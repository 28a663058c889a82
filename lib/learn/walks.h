/* The walks from one source, within a fixed amount of work, and the features that follow. */
#ifndef SG_LEARN_WALKS_H
#define SG_LEARN_WALKS_H

#include "learn/survey.h"

/* Each node reached gets a slot. Slot 0 stands for all the others, and its sums stay 0. */
enum { SG_UNREACHED_SLOT, SG_SOURCE_SLOT, SG_FIRST_SLOT };

/* One worker's room, which holds the walks from its latest source. */
typedef struct sg_walker {
    _Alignas(64) const sg_survey *survey;
    uint32_t base_budget;
    uint32_t capacity;

    sg_origin origin;
    uint32_t budget; /* the links that one step may read */
    uint32_t slot_count;
    uint32_t neighbors_end; /* the source's neighbours have the first slots, in its list's order */
    uint32_t *slots;        /* for each node of the graph */
    simgraph_node *nodes;   /* for each slot, as are the arrays below */
    sg_quad *sums[SG_WALK_GROUPS];
    sg_quad inverse_best[SG_WALK_GROUPS]; /* 1 / the largest sum with a non-neighbour, or 0 */
    float type_affinities[SG_MAX_TYPES];

    /* The step in progress: */
    uint32_t measured; /* the slots whose degrees are known */
    float *degrees;
    float *claims; /* each node's claim on the budget */
    uint32_t *senders;
} sg_walker;

/* Makes room for sources of up to `degree` links. Each of their steps may read `budget` links, and
 * a few more for each of their own. The caller checks the arena. */
void sg_walker_init(simgraph_context *ctx, sg_arena *arena, const sg_survey *survey,
                    uint32_t budget, uint32_t degree, sg_walker *walker);

void sg_walk_from(sg_walker *walker, const sg_origin *origin);

/* The features of the latest source with any node, reached or not. */
void sg_describe_pair(const sg_walker *walker, simgraph_node target, sg_features *features);

/* Whether a group of sums applies to a graph whose links have directions, values, both or neither.
 */
SG_INLINE bool sg_group_applies(size_t group, bool directed, bool valued)
{
    if (group == SG_TWO_VALUED || group == SG_THREE_VALUED) return valued;
    return directed ||
           (group != SG_TWO_DIRECTED && group != SG_THREE_DIRECTED && group != SG_DIRECT_LINK);
}

/* The groups that do not apply have no array. */
static inline bool sg_walker_has(const sg_walker *walker, size_t group)
{
    return walker->sums[group] != NULL;
}

#endif
