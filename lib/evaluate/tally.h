/* A ranking, reduced to all that a metric needs.
 *
 * A pair's place is a number that is lower for a better score. The distinct sort_keys of the
 * positives are the levels. A negative matters only through its slot: slot 2i lies between levels i
 * - 1 and i, slot 2i + 1 ties with level i, and the last slot lies past every level. So memory
 * follows the positives, and negatives with no evidence are counted without being listed. */
#ifndef SG_EVALUATE_TALLY_H
#define SG_EVALUATE_TALLY_H

#include "model/model.h"

/* The place of a pair with no evidence. */
#define SG_LAST_PLACE (UINT64_MAX - 1)

typedef struct sg_tally {
    uint64_t level_count;
    uint64_t *levels;    /* rising, and then UINT64_MAX */
    uint64_t *positives; /* at each level */
    uint64_t *negatives; /* in each slot */
    uint64_t *sort_keys; /* of the positives, in the order in which they were given */
} sg_tally;

/* Finds slots in constant time, mostly. Places are cut into cells of equal width, and each cell
 * knows the first level that is not before it. */
typedef struct sg_slot_index {
    const uint64_t *levels;
    const uint32_t *firsts;
    uint64_t lowest;
    uint64_t last_cell;
    unsigned shift;
} sg_slot_index;

/* Places that wait to be counted. Looking up many together keeps a large index in the cache. The
 * owner appends at most a batch at a time, and drains the queue when it is over its limit. */
enum { SG_QUEUE_BATCH = 256 };
typedef struct sg_slot_queue {
    const sg_slot_index *index;
    uint64_t *negatives; /* in each slot */
    uint64_t *sort_keys;
    size_t count;
    size_t limit;
} sg_slot_queue;

static inline uint64_t sg_place(sg_order order, double score)
{
    return ~sg_rank_key(order, score);
}

/* Whether a score equal to the model's `absent` can be evidence. */
static inline bool sg_ranks_absent(const simgraph_model *model)
{
    return model->signed_scores || model->background;
}

static inline uint64_t sg_model_place(const simgraph_model *model, double score)
{
    return score == model->absent && !sg_ranks_absent(model) ? SG_LAST_PLACE
                                                             : sg_place(model->order, score);
}

static inline uint64_t sg_slot_count(const sg_tally *tally)
{
    return 2 * tally->level_count + 1;
}

/* The slot of a place whose first level not before it is among `count` levels from `first`. */
static inline uint64_t sg_slot_among(const uint64_t *levels, uint64_t first, uint64_t count,
                                     uint64_t place)
{
    while (count > 1) {
        uint64_t half = count / 2;
        first += levels[first + half - 1] < place ? half : 0;
        count -= half;
    }
    return 2 * first + (levels[first] == place);
}

static inline uint64_t sg_tally_slot(const sg_tally *tally, uint64_t place)
{
    return sg_slot_among(tally->levels, 0, tally->level_count + 1, place);
}

static inline uint64_t sg_index_slot(const sg_slot_index *index, uint64_t place)
{
    uint64_t cell = (SG_MAX(place, index->lowest) - index->lowest) >> index->shift;
    cell = SG_MIN(cell, index->last_cell);
    uint64_t level = index->firsts[cell];
    level += index->levels[level] < place;
    level += index->levels[level] < place;
    if (__builtin_expect(index->levels[level] < place, 0))
        return sg_slot_among(index->levels, level, index->firsts[cell + 1] - level + 1, place);
    return 2 * level + (index->levels[level] == place);
}

/* Room for a tally of up to `count` positives. The caller checks the arena's status. */
sg_tally sg_tally_new(simgraph_context *ctx, sg_arena *arena, uint64_t count);

/* Starts a tally, with no negatives, from the sort_keys of `count` positives in its `levels`. */
void sg_tally_start(sg_tally *tally, uint64_t count);

/* Puts the negatives that are not yet counted, out of `total`, in last place. */
void sg_tally_finish(const sg_tally *tally, uint64_t total);

uint64_t sg_tally_positives(const sg_tally *tally);
uint64_t sg_tally_negatives(const sg_tally *tally);

simgraph_status sg_slot_index_new(simgraph_context *ctx, sg_arena *arena, const sg_tally *tally,
                                  sg_slot_index *index);

/* The caller checks the arena's status. */
sg_slot_queue sg_slot_queue_new(simgraph_context *ctx, sg_arena *arena, const sg_tally *tally,
                                const sg_slot_index *index);

/* Adds the waiting sort_keys to the queue's own counts. */
void sg_slot_queue_drain(sg_slot_queue *queue);

#endif
