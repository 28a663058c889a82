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

double sg_local_plan_densely(sg_local_search *row, double budget)
{
    const double per_bitmap_tile = 0.4;
    const double per_unpacked_tile = 24;
    const double per_match = 10;
    const sg_permutation *order = row->index->permutation;
    double fixed = PER_SOURCE + per_match * (double)row->selection->depth;
    if (fixed > budget) return fixed;
    const bool counts = !row->local->factors && !row->local->columns.values && !row->links.values &&
                        row->list_count < INT16_MAX;
    uint64_t runs = 0;
    uint64_t positions = 0;
    uint64_t bitmaps = 0;
    uint64_t mapped_runs = 0;
    uint64_t all_tiles = 0;
    uint32_t most_tiles = 0;
    for (uint32_t i = 0; i < row->list_count; i++) {
        const sg_permuted_list *list = &order->lists[row->lists[i].node];
        row->lists[i].permuted = order->words + list->start;
        row->lists[i].run_count = list->run_count;
        runs += list->run_count;
        positions += list->run_count ? 0 : row->lists[i].targets.count;
        bitmaps += list->bitmap != NULL;
        mapped_runs += list->bitmap ? list->run_count : 0;
        all_tiles += list->tile_count;
        most_tiles = SG_MAX(most_tiles, list->tile_count);
    }
    const double per_run = run_cost(row->selection->instructions, counts);
    double saving = per_run * (double)mapped_runs -
                    order->tile_count * (per_unpacked_tile + per_bitmap_tile * (double)bitmaps);
    row->adds_bitmaps = counts && saving > 0;
    row->cells = !counts                                            ? SG_IN_SUMS
                 : row->adds_bitmaps || row->list_count > UINT8_MAX ? SG_IN_COUNTS
                                                                    : SG_IN_BYTES;
    /* The lists share many of their tiles. */
    uint64_t tiles = SG_MIN(SG_MIN(all_tiles, 2 * (uint64_t)most_tiles), order->tile_count);
    row->scans_all = row->adds_bitmaps || tiles == order->tile_count;
    return fixed + per_tile[row->cells] * (double)tiles + per_run * (double)runs +
           PER_PATH * (double)positions - (row->adds_bitmaps ? saving : 0);
}
