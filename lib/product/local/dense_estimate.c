/* Finds a short list that holds a source's best targets, where the overlap is the score and its
 * terms differ from list to list. On a dense graph this costs far less than adding every term.
 *
 * Each term is rounded up to a whole number of quanta, and so few that all together fit in a count.
 * The lists' bitmaps are then counted once for each bit of those numbers, from the highest, as in
 * Horner's rule. An estimate exceeds its overlap by at most one quantum a list. */
#include "product/local/dense.h"

static int16_t quanta_of(const sg_local_search *row, const sg_postings *list, double total)
{
    double share = sg_list_term(row->local, list, 1) / total;
    return (int16_t)(share * (INT16_MAX - 1 - row->list_count) + 1);
}

/* Leaves the estimates in the counts. */
static void estimate(sg_local_search *row)
{
    const sg_permutation *order = row->index->permutation;
    const sg_postings *lists = row->lists;
    const size_t cell_count = (size_t)order->tile_count * SG_TILE;
    int16_t *counts = row->dense.counts;
    int16_t quanta[SG_MOST_BITMAPS];
    double total = 0;
    for (uint32_t i = 0; i < row->list_count; i++)
        total += sg_list_term(row->local, &lists[i], 1);
    uint32_t bits = 1;
    for (uint32_t i = 0; i < row->list_count; i++) {
        quanta[i] = quanta_of(row, &lists[i], total);
        if (lists[i].bitmap) bits |= (uint16_t)quanta[i];
    }

    for (int bit = 31 - __builtin_clz(bits); bit >= 0; bit--) {
        const uint16_t *bitmaps[SG_MOST_BITMAPS];
        uint32_t count = 0;
        for (uint32_t i = 0; i < row->list_count; i++) {
            bitmaps[count] = lists[i].bitmap;
            count += (lists[i].bitmap != NULL) & (uint32_t)quanta[i] >> bit;
        }
        for (size_t i = 0; i < cell_count; i++)
            counts[i] = (int16_t)(2 * counts[i]);
        sg_count_bits(row->selection->instructions, bitmaps, count, order->empty_bitmap,
                      order->tile_count, counts);
    }
    for (uint32_t i = 0; i < row->list_count; i++)
        for (uint32_t j = 0; !lists[i].bitmap && j < lists[i].targets.count; j++) {
            int16_t *count = &counts[order->positions[lists[i].targets.indices[j]]];
            *count = (int16_t)(*count + quanta[i]);
        }
}

SG_INLINE uint32_t shortlist(sg_local_search *row, sg_narrow_mask mask_of)
{
    const int16_t *counts = row->dense.counts;
    const uint32_t cell_count = row->index->permutation->tile_count * SG_TILE;
    int limit = 0; /* the highest that k estimates are above */
    for (int step = (INT16_MAX + 1) / 2; step > (int)row->list_count / 16; step /= 2) {
        uint64_t above = 0;
        for (size_t first = 0; first < cell_count; first += SG_BLOCK)
            above +=
                (uint64_t)__builtin_popcountll(mask_of(counts + first, (int16_t)(limit + step)));
        limit += above >= row->selection->depth ? step : 0;
    }
    limit = SG_MAX(limit - (int)row->list_count - 1, 0);
    uint32_t count = 0;
    for (uint32_t first = 0; first < cell_count; first += SG_BLOCK)
        for (uint64_t mask = mask_of(counts + first, (int16_t)limit); mask; mask &= mask - 1)
            row->overlaps.nodes[count++] = first + (uint32_t)__builtin_ctzll(mask);
    return count;
}

static uint32_t shortlist_portable(sg_local_search *row)
{
    return shortlist(row, sg_narrow_mask_portable);
}

#if SG_X86
SG_AVX2 static uint32_t shortlist_avx2(sg_local_search *row)
{
    return shortlist(row, sg_narrow_mask_avx2);
}

SG_AVX512 static uint32_t shortlist_avx512(sg_local_search *row)
{
    return shortlist(row, sg_narrow_mask_avx512);
}
#endif

uint32_t sg_local_shortlist(sg_local_search *row)
{
    estimate(row);
    sg_local_exclude_densely(row, SG_IN_COUNTS);
    uint32_t count = SG_VARIANT(row->selection->instructions, shortlist)(row);
    memset(row->dense.counts, 0, sizeof(int16_t) * SG_TILE * row->index->permutation->tile_count);
    return count;
}
