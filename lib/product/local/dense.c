/* The best targets of a source whose paths reach much of the graph.
 *
 * No list of targets is kept. The overlaps are added up in order of size, and scanned a block at a
 * time for those above the overlap bound. Overlaps that only count common neighbours take 16 bits,
 * so that they stay in the cache, and long lists are then added as bitmaps, which is far quicker
 * than entry by entry. */
#include "base/masks.h"
#include "product/local/kernel.h"

#define PER_COUNTED_PATH 0.35

typedef struct block_scan {
    const int16_t *counts; /* the overlaps, by position, are in one of these two */
    const double *sums;
    const double *least_sizes; /* for each block; NULL if the bound is the same for all */
    sg_overlap_bound bound;
    bool upward; /* from the first block, or else from the last */
    uint32_t block_count;
    uint32_t blocks_done;
    uint32_t *found;
} block_scan;

/* Lists the positions whose overlaps are above their block's bound, and counts them. It stops at
 * the end, or once it has a block's worth. */
SG_INLINE uint32_t scan_blocks(block_scan *scan, bool sized, sg_narrow_mask narrow,
                               sg_wide_mask wide)
{
    const block_scan own = *scan;
    size_t count = 0;
    uint32_t done = own.blocks_done;
    for (; done < own.block_count && count < SG_BLOCK; done++) {
        uint32_t block = own.upward ? done : own.block_count - 1 - done;
        uint32_t first = block * SG_BLOCK;
        double least = sg_bound_at(own.bound, sized ? own.least_sizes[block] : 0);
        int64_t bits;
        memcpy(&bits, &least, sizeof bits);
        uint64_t mask =
            narrow ? narrow(own.counts + first, (int16_t)least) : wide(own.sums + first, bits);
        for (; mask; mask &= mask - 1)
            own.found[count++] = first + (uint32_t)__builtin_ctzll(mask);
    }
    scan->blocks_done = done;
    return (uint32_t)count;
}

SG_INLINE uint32_t scan_with(block_scan *scan, sg_narrow_mask narrow, sg_wide_mask wide)
{
    if (scan->least_sizes)
        return scan->counts ? scan_blocks(scan, true, narrow, wide)
                            : scan_blocks(scan, true, NULL, wide);
    return scan->counts ? scan_blocks(scan, false, narrow, wide)
                        : scan_blocks(scan, false, NULL, wide);
}

static uint32_t scan_portable(block_scan *scan)
{
    return scan_with(scan, sg_narrow_mask_portable, sg_wide_mask_portable);
}

#if SG_X86
SG_AVX2 static uint32_t scan_avx2(block_scan *scan)
{
    return scan_with(scan, sg_narrow_mask_avx2, sg_wide_mask_avx2);
}

SG_AVX512 static uint32_t scan_avx512(block_scan *scan)
{
    return scan_with(scan, sg_narrow_mask_avx512, sg_wide_mask_avx512);
}
#endif

static bool only_counts(const sg_local_search *row)
{
    return !row->local->factors && !row->local->columns.values && !row->links.values &&
           row->list_count < INT16_MAX;
}

/* The cost of counting the source's paths with the bitmaps that its lists have. */
static double cost_with_bitmaps(const sg_local_search *row)
{
    const double per_tile = 1.3;     /* of one bitmap */
    const double per_last_tile = 70; /* to unpack the counts */
    const sg_local_index *index = row->index;
    if (!index->bitmap_numbers) return INFINITY;
    double cost = per_last_tile * index->tile_count;
    if (cost > PER_COUNTED_PATH * (double)row->paths) return INFINITY;
    for (const sg_postings *list = row->lists; list < row->lists + row->list_count; list++)
        cost += index->bitmap_numbers[list->node] ? per_tile * index->tile_count
                                                  : PER_COUNTED_PATH * list->targets.count;
    return cost;
}

double sg_local_dense_cost(const sg_local_search *row)
{
    const double per_summed_path = 0.45;
    const double per_node = only_counts(row) ? 0.03 : 0.08;
    const double per_match = 30;
    double paths = (double)row->paths;
    double adding = only_counts(row) ? fmin(PER_COUNTED_PATH * paths, cost_with_bitmaps(row))
                                     : per_summed_path * paths;
    return adding + per_node * row->local->targets.rows.size +
           per_match * (double)row->selection->depth;
}

static const uint32_t *positions_of(const sg_local_search *row, const sg_postings *list)
{
    return row->index->entry_positions + (list->targets.indices - row->local->columns.indices);
}

/* The last stride runs past the list's end and adds 0 there, which spares a mispredicted branch. */
static void add_counts(int16_t *counts, const uint32_t *positions, size_t length)
{
    for (; length > SG_COUNT_STRIDE; length -= SG_COUNT_STRIDE, positions += SG_COUNT_STRIDE)
        for (size_t i = 0; i < SG_COUNT_STRIDE; i++)
            counts[positions[i]]++;
    for (size_t i = 0; i < SG_COUNT_STRIDE; i++)
        counts[positions[i]] = (int16_t)(counts[positions[i]] + (i < length));
}

static void add_lists(sg_local_search *row, int16_t *counts)
{
    enum { LISTS_AHEAD = 3, LINES = 3 };
    for (uint32_t i = 0; i < row->list_count; i++) {
        const sg_postings *coming = &row->lists[SG_MIN(i + LISTS_AHEAD, row->list_count - 1)];
        for (size_t line = 0; line < LINES; line++)
            __builtin_prefetch((const char *)positions_of(row, coming) + 64 * line);
        sg_postings list = row->lists[i];
        list.targets.indices = positions_of(row, &list);
        if (counts)
            add_counts(counts, list.targets.indices, list.targets.count);
        else
            sg_add_list(&row->overlaps, row->local->formula->terms, &list, false);
    }
}

/* A bitmap has its whole list, so the targets that the filter has cut off are taken out again. */
static void count_with_bitmaps(sg_local_search *row, int16_t *counts)
{
    const sg_local_index *index = row->index;
    const uint16_t *bitmaps[SG_MOST_BITMAPS + 7];
    uint32_t count = 0;
    for (uint32_t i = 0; i < row->list_count; i++) {
        const sg_postings *list = &row->lists[i];
        uint64_t number = index->bitmap_numbers[list->node];
        if (number)
            bitmaps[count++] = index->bitmaps + number * index->tile_count * SG_TILE_WORDS;
        else
            add_counts(counts, positions_of(row, list), list->targets.count);
        if (count == SG_MOST_BITMAPS || i + 1 == row->list_count) {
            sg_count_bits(row->selection->instructions, bitmaps, count, index->bitmaps,
                          index->tile_count, counts);
            count = 0;
        }
    }
    for (simgraph_node target = 0; target < row->first_target; target++)
        counts[index->positions[target]] = 0;
}

SG_INLINE void clear(const sg_local_search *row, int16_t *counts, uint32_t first, size_t count)
{
    if (counts)
        memset(counts + first, 0, count * sizeof *counts);
    else
        memset(row->overlaps.sums + first, 0, count * sizeof(double));
}

/* The overlap bound as a scan needs it: low enough that an overlap at the bound is above it. */
static sg_overlap_bound strict_bound(sg_local_search *row, bool narrow)
{
    const double lower = 1 - 1e-9;
    sg_overlap_bound bound = sg_local_bound(row);
    if (bound.least < DBL_MIN) bound.least = 0; /* where lowering would round to nothing */
    return (sg_overlap_bound){bound.base * lower, bound.slope * lower, bound.least * lower,
                              SG_MIN(bound.most * lower, narrow ? INT16_MAX : INFINITY)};
}

void sg_local_offer_densely(sg_local_search *row)
{
    const sg_local_index *index = row->index;
    const sg_source *source = &row->source;
    int16_t *counts = only_counts(row) ? row->counts : NULL;
    if (counts && cost_with_bitmaps(row) < PER_COUNTED_PATH * (double)row->paths)
        count_with_bitmaps(row, counts);
    else
        add_lists(row, counts);
    if (source->id != SIMGRAPH_NO_NODE) clear(row, counts, index->positions[source->id], 1);
    for (uint32_t i = 0; row->filter->exclude_links && i < source->links.count; i++)
        clear(row, counts, index->positions[source->links.indices[i]], 1);

    uint32_t *found = row->overlaps.nodes;
    block_scan scan = {counts,
                       row->overlaps.sums,
                       index->least_sizes,
                       .upward = row->local->formula->favors_small,
                       .block_count = index->block_count,
                       .found = found};
    while (scan.blocks_done < scan.block_count) {
        sg_selection_tighten(row->selection);
        scan.bound = strict_bound(row, counts);
        uint32_t count = SG_VARIANT(row->selection->instructions, scan)(&scan);
        for (uint32_t i = 0; i < count; i++) {
            row->values[i] = counts ? counts[found[i]] : scan.sums[found[i]];
            found[i] = index->by_size[found[i]];
        }
        sg_local_offer(row, found, count);
    }
    clear(row, counts, 0, row->local->targets.rows.size);
}
