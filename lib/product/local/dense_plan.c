/* What the dense way costs, where walking one path and listing its end costs 1. */
#include "product/local/dense.h"

#define PER_SOURCE 300
#define PER_PATH 0.3 /* that is added by its position */
static const double per_tile[] = {[SG_IN_BYTES] = 6, [SG_IN_COUNTS] = 12, [SG_IN_SUMS] = 32};

static double run_cost(simgraph_instructions instructions, bool counts)
{
    if (!instructions) return counts ? 1.2 : 4;
    return counts ? 0.42 : 1.7;
}

double sg_least_fill(simgraph_instructions instructions, bool counts)
{
    return run_cost(instructions, counts) / PER_PATH;
}

double sg_dense_saving(uint64_t paths, uint32_t node_count, bool counts)
{
    double cost = PER_SOURCE + PER_PATH * (double)paths +
                  per_tile[counts ? SG_IN_BYTES : SG_IN_SUMS] * sg_tile_count(node_count);
    return SG_MAX((double)paths - cost, 0);
}

/* The cost of a source's lists that have bitmaps, by way of those. */
static double cost_by_bitmaps(const sg_local_search *row, double bitmaps, bool counts)
{
    const double per_bitmap_tile = 0.4;
    const double per_unpacked_tile = 24;
    const double tiles = row->index->permutation->tile_count;
    if (counts) return tiles * (per_unpacked_tile + per_bitmap_tile * bitmaps);
    if (row->local->targets.sizes || row->restricted || row->first_target ||
        row->list_count > SG_MOST_BITMAPS)
        return INFINITY;
    /* An estimate's terms have about nine bits, of which a third are set. */
    double shortlisted = 16 + 1.3 * (double)row->selection->depth;
    return tiles * (12 * per_unpacked_tile + 3.5 * per_bitmap_tile * bitmaps) +
           bitmaps * (10 + 0.4 * shortlisted);
}

double sg_local_plan_densely(sg_local_search *row, double budget)
{
    const double per_match = 10;
    const sg_permutation *order = row->index->permutation;
    double fixed = PER_SOURCE + per_match * (double)row->selection->depth;
    if (fixed > budget) return fixed;
    const bool counts = !row->local->factors && !row->local->columns.values && !row->links.values &&
                        row->list_count < INT16_MAX;
    const double per_run = run_cost(row->selection->instructions, counts);
    double adding = 0;
    double adding_mapped = 0;
    uint32_t bitmaps = 0;
    uint64_t all_tiles = 0;
    uint32_t most_tiles = 0;
    for (sg_postings *list = row->lists; list < row->lists + row->list_count; list++) {
        const sg_permuted_list *own = &order->lists[list->node];
        list->permuted = order->words + own->start;
        list->run_count = own->run_count;
        list->bitmap = own->bitmap;
        double cost = own->run_count ? per_run * own->run_count : PER_PATH * list->targets.count;
        adding += cost;
        adding_mapped += own->bitmap ? cost : 0;
        bitmaps += own->bitmap != NULL;
        all_tiles += own->tile_count;
        most_tiles = SG_MAX(most_tiles, own->tile_count);
    }
    double saving = adding_mapped - cost_by_bitmaps(row, bitmaps, counts);
    if (!counts) saving -= 2 * (adding - adding_mapped); /* the others count in the estimate too */
    row->adds_bitmaps = saving > 0;
    bool narrow = !row->adds_bitmaps && row->list_count <= UINT8_MAX;
    row->cells = !counts ? SG_IN_SUMS : narrow ? SG_IN_BYTES : SG_IN_COUNTS;
    /* The lists share many of their tiles. */
    uint64_t tiles = SG_MIN(SG_MIN(all_tiles, 2 * (uint64_t)most_tiles), order->tile_count);
    row->scans_all = row->adds_bitmaps || tiles == order->tile_count;
    return fixed + per_tile[row->cells] * (double)tiles + adding - SG_MAX(saving, 0);
}
