/* Keeps the best `depth` of a stream of scores: by key, then by lower id.
 *
 * Entries gather unsorted until the room is full. Then all but the best are dropped, and the last
 * of those becomes the threshold that later entries must beat. */
#ifndef SG_MODEL_SELECTION_H
#define SG_MODEL_SELECTION_H

#include "base/memory.h"
#include "model/order.h"

/* The entries that may be written past `capacity` before a prune. */
enum { SG_SELECTION_SLACK = 64 };

typedef struct sg_selection {
    _Alignas(64) int64_t *keys; /* each worker has a selection, so keep them on separate lines */
    int64_t *ids;               /* distinct, and not negative */
    double *scores;
    uint64_t count;
    uint64_t depth;
    uint64_t capacity;
    int64_t threshold_key; /* of the k-th best entry at the last prune, or the floor, or 0 */
    int64_t threshold_id;
    sg_order order;
    simgraph_instructions instructions;
} sg_selection;

/* The capacity of a selection of `depth` entries, at least 1, among at most `offers`. */
uint64_t sg_selection_capacity(uint64_t depth, uint64_t offers);

/* Allocates the arrays. The caller checks the arena. */
void sg_selection_init(simgraph_context *ctx, sg_arena *arena, sg_order order, uint64_t depth,
                       uint64_t offers, sg_selection *selection);

/* Drops all but the best `depth` entries, and raises the threshold if there are that many. */
void sg_selection_prune(sg_selection *selection);

/* Prunes, and puts the entries in order. */
void sg_selection_sort(sg_selection *selection);

/* Prunes before a block of offers, if the higher threshold is likely to pay for it. */
static inline void sg_selection_tighten(sg_selection *selection)
{
    uint64_t spare = selection->threshold_key ? selection->depth / 2 + 1 : 0;
    if (selection->count >= selection->depth + spare) sg_selection_prune(selection);
}

/* Empties the selection, which will then want keys of at least `floor`. */
static inline void sg_selection_reset(sg_selection *selection, uint64_t floor)
{
    selection->count = 0;
    selection->threshold_key = (int64_t)floor;
    selection->threshold_id = INT64_MAX - 1;
}

/* Whether one entry ranks before another. It is one comparison, which vectorises. */
static inline bool sg_ranks_before(int64_t key, int64_t id, int64_t other_key, int64_t other_id)
{
    return (int64_t)((uint64_t)key + (id < other_id)) > other_key;
}

static inline int64_t sg_selection_key(const sg_selection *selection, double score)
{
    return (int64_t)sg_rank_key(selection->order, score);
}

static inline bool sg_selection_wants(const sg_selection *selection, double score, int64_t id)
{
    return sg_ranks_before(sg_selection_key(selection, score), id, selection->threshold_key,
                           selection->threshold_id);
}

/* Adds an entry that the selection wants. */
static inline void sg_selection_add(sg_selection *selection, double score, int64_t id)
{
    uint64_t place = selection->count++;
    selection->keys[place] = sg_selection_key(selection, score);
    selection->ids[place] = id;
    selection->scores[place] = score;
    if (selection->count >= selection->capacity) sg_selection_prune(selection);
}

/* Adds a wanted entry to a sorted selection, which stays sorted. It suits a small depth, or entries
 * that come nearly in order. */
static inline void sg_selection_insert(sg_selection *selection, int64_t key, double score,
                                       int64_t id)
{
    int64_t *keys = selection->keys;
    int64_t *ids = selection->ids;
    double *scores = selection->scores;
    uint64_t last = SG_MIN(selection->count, selection->depth - 1);
    uint64_t place = last;
    for (; place > 0 && sg_ranks_before(key, id, keys[place - 1], ids[place - 1]); place--) {
        keys[place] = keys[place - 1];
        ids[place] = ids[place - 1];
        scores[place] = scores[place - 1];
    }
    keys[place] = key;
    ids[place] = id;
    scores[place] = score;
    selection->count = last + 1;
    if (selection->count < selection->depth) return;
    selection->threshold_key = keys[last];
    selection->threshold_id = ids[last];
}

#endif
