/* Several sums over common neighbours, such as cn, aa and ra1 at many thresholds, added up in one
 * walk over the two-step paths. Each measure has a lane of a vector.
 *
 * A neighbour's term depends on its degree alone, so neighbours of one degree form a class. Most
 * pairs have one common neighbour, whose class settles their score in every lane: those are only
 * counted. Just the others get sums. */
#ifndef SG_PRODUCT_LANES_H
#define SG_PRODUCT_LANES_H

#include "product/local.h"

enum { SG_SUM_LANES = 8, SG_LANE_BACKLOG = 256 };

/* A number for each measure, on one cache line. */
typedef struct sg_lane_sums {
    _Alignas(64) double of[SG_SUM_LANES];
} sg_lane_sums;

/* The classes of a pair's first two common neighbours. Once there is a third, `second` is the
 * number of classes. */
typedef struct sg_first_classes {
    uint32_t first;
    uint32_t second;
} sg_first_classes;

/* The measures. Start it at all zero. */
typedef struct sg_lanes {
    uint32_t count;
    sg_sparse rows; /* of the first measure's model, which must outlive this */
    sg_sparse columns;
    uint32_t class_count;
    uint32_t *class_of;       /* for each node */
    simgraph_node *exemplars; /* a node of each class */
    sg_lane_sums *terms;      /* what a common neighbour of each class adds */
    uint32_t
        *skips; /* for each entry (u, z): the nodes up to u in column z, or 0 for ordered pairs */
} sg_lanes;

/* One worker's accumulator. `sums` holds a copy of the classes' terms, then a bin for the excluded
 * targets, and from class_count + 1 up to `used` the sums of the pairs with two or more common
 * neighbours. A target's stamp, less `base`, is the position there of its scores so far; a stamp
 * below `base` is left from an earlier source. */
typedef struct sg_lane_accumulator {
    _Alignas(64) uint32_t base;
    uint32_t used;
    uint32_t *stamps;
    sg_lane_sums *sums;
    sg_first_classes *classes; /* beside `sums` */
    uint64_t *reached;         /* all pairs so far, by the class of their first common neighbour */
    struct sg_repeat *repeats;
    simgraph_instructions instructions;
} sg_lane_accumulator;

/* Whether a model can have a lane: it adds up, over all common neighbours in the graph's own arcs,
 * terms that depend on their degrees alone. */
bool sg_lanes_admit(const simgraph_model *model);

/* Gives it the next lane, which must be free. If `unordered`, a source's targets are those above
 * it. */
simgraph_status sg_lanes_add(simgraph_context *ctx, sg_arena *arena, sg_lanes *lanes,
                             const simgraph_model *model, bool unordered);

/* The caller checks the arena. It takes about 84 bytes for each node. */
sg_lane_accumulator sg_lane_accumulator_new(simgraph_context *ctx, sg_arena *arena,
                                            const sg_lanes *lanes);

/* The scores of one source with its targets in a row of `pairs`, each handed to `take` with its
 * entry. Call it only before the first sg_lanes_add_row. */
void sg_lanes_score(const sg_lanes *lanes, sg_lane_accumulator *self, simgraph_node source,
                    const sg_sparse *pairs,
                    void (*take)(void *data, uint64_t entry, const sg_lane_sums *scores),
                    void *data);

/* Adds a source's pairs, but for those with itself, its links and `excluded`. Once more than
 * SG_LANE_BACKLOG have sums, the caller must read those and set `used` back. */
void sg_lanes_add_row(const sg_lanes *lanes, sg_lane_accumulator *self, simgraph_node source,
                      sg_vector excluded);

#endif
