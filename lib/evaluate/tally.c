/* Tallies, and the index of their slots. */
#include "evaluate/tally.h"

#include "base/sort.h"

enum { CELLS_PER_LEVEL = 4, SPARE_CELLS = 1024, QUEUED_PER_LEVEL = 2, MOST_QUEUED = 1 << 17 };

sg_tally sg_tally_new(simgraph_context *ctx, sg_arena *arena, uint64_t count)
{
    sg_tally tally = {0};
    tally.levels = SG_NEW(ctx, arena, uint64_t, count + 1);
    tally.positives = SG_NEW(ctx, arena, uint64_t, count);
    tally.negatives = SG_NEW(ctx, arena, uint64_t, 2 * count + 1);
    tally.sort_keys = SG_NEW(ctx, arena, uint64_t, count);
    return tally;
}

void sg_tally_start(sg_tally *tally, uint64_t count)
{
    uint64_t *levels = tally->levels;
    memcpy(tally->sort_keys, levels, count * sizeof *levels);
    uint64_t scored = 0; /* last place stays out of the sort, where it would differ in every byte */
    for (uint64_t i = 0; i < count; i++) {
        levels[scored] = levels[i];
        scored += levels[i] != SG_LAST_PLACE;
    }
    sg_sort_numbers(scored, levels, tally->negatives);
    for (uint64_t i = scored; i < count; i++)
        levels[i] = SG_LAST_PLACE;
    uint64_t distinct = 0;
    for (uint64_t i = 0; i < count; i++) {
        if (distinct == 0 || levels[i] != levels[distinct - 1]) {
            levels[distinct] = levels[i];
            tally->positives[distinct++] = 0;
        }
        tally->positives[distinct - 1]++;
    }
    levels[distinct] = UINT64_MAX;
    tally->level_count = distinct;
    memset(tally->negatives, 0, sg_slot_count(tally) * sizeof *tally->negatives);
}

static uint64_t sum(uint64_t count, const uint64_t *numbers)
{
    uint64_t total = 0;
    for (uint64_t i = 0; i < count; i++)
        total += numbers[i];
    return total;
}

uint64_t sg_tally_positives(const sg_tally *tally)
{
    return sum(tally->level_count, tally->positives);
}

uint64_t sg_tally_negatives(const sg_tally *tally)
{
    return sum(sg_slot_count(tally), tally->negatives);
}

void sg_tally_finish(const sg_tally *tally, uint64_t total)
{
    tally->negatives[sg_tally_slot(tally, SG_LAST_PLACE)] += total - sg_tally_negatives(tally);
}

simgraph_status sg_slot_index_new(simgraph_context *ctx, sg_arena *arena, const sg_tally *tally,
                                  sg_slot_index *index)
{
    if (tally->level_count > UINT32_MAX)
        return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT,
                       "a fold holds out more than 2^32 edges; hold out fewer");

    /* Last place lies far from any score, and would stretch the cells. */
    const uint64_t *levels = tally->levels;
    uint64_t scored = sg_tally_slot(tally, SG_LAST_PLACE) / 2;
    uint64_t lowest = scored ? levels[0] : 0;
    uint64_t range = scored ? levels[scored - 1] - lowest : 0;
    unsigned shift = 0;
    while (range >> shift > CELLS_PER_LEVEL * scored + SPARE_CELLS)
        shift++;
    uint64_t last_cell = (range >> shift) + 1;

    uint32_t *firsts = SG_NEW_ZEROED(ctx, arena, uint32_t, last_cell + 2);
    if (!firsts) return arena->status;
    for (uint64_t level = 0; level < scored; level++)
        firsts[((levels[level] - lowest) >> shift) + 1]++;
    uint32_t before = 0;
    for (uint64_t cell = 1; cell <= last_cell; cell++)
        firsts[cell] = before += firsts[cell];
    firsts[last_cell + 1] = (uint32_t)tally->level_count;
    *index = (sg_slot_index){levels, firsts, lowest, last_cell, shift};
    return SIMGRAPH_OK;
}

sg_slot_queue sg_slot_queue_new(simgraph_context *ctx, sg_arena *arena, const sg_tally *tally,
                                const sg_slot_index *index)
{
    size_t limit = (size_t)SG_MIN(QUEUED_PER_LEVEL * tally->level_count, MOST_QUEUED);
    sg_slot_queue queue = {.index = index, .limit = limit};
    queue.negatives = SG_NEW_ZEROED(ctx, arena, uint64_t, sg_slot_count(tally));
    queue.sort_keys = SG_NEW(ctx, arena, uint64_t, limit + SG_QUEUE_BATCH);
    return queue;
}

/* Finding slots apart from raising their counts lets the processor overlap the look-ups. */
void sg_slot_queue_drain(sg_slot_queue *queue)
{
    const sg_slot_index index = *queue->index;
    const sg_slot_queue own = *queue;
    for (size_t begin = 0; begin < own.count; begin += SG_QUEUE_BATCH) {
        size_t count = SG_MIN(own.count - begin, SG_QUEUE_BATCH);
        uint64_t slots[SG_QUEUE_BATCH];
        for (size_t i = 0; i < count; i++)
            slots[i] = sg_index_slot(&index, own.sort_keys[begin + i]);
        for (size_t i = 0; i < count; i++)
            own.negatives[slots[i]]++;
    }
    queue->count = 0;
}
