/* Scans the overlaps of dense.h, a tile at a time, for those above the overlap bound. */
#include "product/local/dense.h"

/* The overlaps by position, of the kind that `cells` says, and an instruction set's masks. */
typedef struct scanner {
    sg_cells cells;
    void *overlaps;
    sg_byte_mask byte_mask;
    sg_narrow_mask narrow_mask;
    sg_wide_mask wide_mask;
} scanner;

SG_INLINE size_t cell_bytes(scanner in)
{
    return in.cells == SG_IN_BYTES    ? 1
           : in.cells == SG_IN_COUNTS ? sizeof(int16_t)
                                      : sizeof(double);
}

SG_INLINE scanner from(scanner in, size_t position)
{
    in.overlaps = (char *)in.overlaps + position * cell_bytes(in);
    return in;
}

SG_INLINE double overlap_at(scanner in, size_t position)
{
    if (in.cells == SG_IN_BYTES) return ((const uint8_t *)in.overlaps)[position];
    if (in.cells == SG_IN_COUNTS) return ((const int16_t *)in.overlaps)[position];
    return ((const double *)in.overlaps)[position];
}

/* The overlaps of the first block that are above a limit, which the cells can hold. */
SG_INLINE uint64_t mask_above(scanner in, double limit)
{
    if (in.cells == SG_IN_BYTES) return in.byte_mask(in.overlaps, (uint8_t)limit);
    if (in.cells == SG_IN_COUNTS) return in.narrow_mask(in.overlaps, (int16_t)limit);
    int64_t bits;
    memcpy(&bits, &limit, sizeof bits);
    return in.wide_mask(in.overlaps, bits);
}

/* As memset, which a compiler may turn into an instruction that is slow to start. */
SG_INLINE void clear_tile(scanner in)
{
    typedef int64_t vector __attribute__((vector_size(32), may_alias));
    const size_t count = SG_TILE * cell_bytes(in) / sizeof(vector);
#pragma GCC unroll 64
    for (size_t i = 0; i < count; i++)
        ((vector *)in.overlaps)[i] = (vector){0};
}

/* The overlap bound as a scan needs it: low enough that an overlap at the bound is above it. */
static sg_overlap_bound strict_bound(sg_local_search *row, sg_cells cells)
{
    const double lower = 1 - 1e-9;
    const double largest[] = {
        [SG_IN_BYTES] = UINT8_MAX, [SG_IN_COUNTS] = INT16_MAX, [SG_IN_SUMS] = INFINITY};
    sg_selection_tighten(row->selection);
    sg_overlap_bound bound = sg_local_bound(row);
    if (bound.least < DBL_MIN) bound.least = 0; /* where lowering would round to nothing */
    return (sg_overlap_bound){bound.base * lower, bound.slope * lower, bound.least * lower,
                              SG_MIN(bound.most * lower, largest[cells])};
}

/* Whether a block's targets all lose to the k-th best, if only on their ids. In a cluster thousands
 * may tie, and no bound on the overlap can turn those away. `mask` is of those above the bound. */
SG_INLINE bool is_beaten(const sg_local_search *row, scanner block, simgraph_node least_id,
                         uint64_t mask)
{
    if (least_id == SIMGRAPH_NO_NODE || row->pair.cancellation_limit != 0) return false;
    double overlap = overlap_at(block, (size_t)__builtin_ctzll(mask));
    if (mask_above(block, overlap)) return false;
    double best = sg_quick_score(row->local, row->pair.u, &row->pair, least_id, overlap);
    return !sg_selection_wants(row->selection, best, least_id);
}

/* Offers the targets at some positions, whose overlaps are in `values`. */
static void offer_positions(sg_local_search *row, uint32_t *positions, size_t count)
{
    const simgraph_node *nodes = row->index->permutation->nodes;
    for (size_t i = 0; i < count; i++)
        positions[i] = nodes[positions[i]];
    size_t kept = row->first_target ? 0 : count;
    for (size_t i = kept; i < count; i++) {
        positions[kept] = positions[i];
        row->values[kept] = row->values[i];
        kept += positions[i] >= row->first_target;
    }
    sg_local_offer(row, positions, (uint32_t)kept);
}

/* Fills a mask for each block of a tile, and returns a bit for each mask that is not empty. */
SG_INLINE unsigned mask_tile(scanner tile, sg_overlap_bound bound, const double *sizes,
                             uint64_t *masks)
{
    double limits[SG_BLOCKS_PER_TILE];
#pragma omp simd
    for (size_t i = 0; i < SG_BLOCKS_PER_TILE; i++)
        limits[i] = sg_bound_at(bound, sizes[i]);
    unsigned hopeful = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < SG_BLOCKS_PER_TILE; i++) {
        masks[i] = mask_above(from(tile, i * SG_BLOCK), limits[i]);
        hopeful |= (unsigned)(masks[i] != 0) << i;
    }
    return hopeful;
}

SG_INLINE void scan_tiles(sg_local_search *row, scanner in, const uint32_t *tiles, size_t count)
{
    enum { CROWD = 12 }; /* targets in a block, which make it worth testing as a whole */
    const sg_permutation order = *row->index->permutation;
    const uint64_t batch = SG_MIN(2 * row->selection->depth + CROWD, SG_PREFILTER_SIZE - SG_BLOCK);
    uint32_t *positions = row->overlaps.nodes;
    size_t found = 0;
    sg_overlap_bound bound = strict_bound(row, in.cells);
    for (const uint32_t *number = tiles; number < tiles + count; number++) {
        const size_t first_block = (size_t)*number * SG_BLOCKS_PER_TILE;
        const scanner tile = from(in, first_block * SG_BLOCK);
        uint64_t masks[SG_BLOCKS_PER_TILE];
        unsigned hopeful = mask_tile(tile, bound, order.block_sizes + first_block, masks);
        while (hopeful) {
            const size_t i = (size_t)__builtin_ctz(hopeful);
            const scanner block = from(tile, i * SG_BLOCK);
            hopeful &= hopeful - 1;
            if (__builtin_popcountll(masks[i]) > CROWD &&
                is_beaten(row, block, order.block_ids[first_block + i], masks[i]))
                continue;
            for (uint64_t mask = masks[i]; mask; mask &= mask - 1, found++) {
                size_t lane = (size_t)__builtin_ctzll(mask);
                positions[found] = (uint32_t)((first_block + i) * SG_BLOCK + lane);
                row->values[found] = overlap_at(block, lane);
            }
            if (found < batch) continue;
            offer_positions(row, positions, found);
            found = 0;
            bound = strict_bound(row, in.cells);
            hopeful &= mask_tile(tile, bound, order.block_sizes + first_block, masks);
        }
        clear_tile(tile);
    }
    offer_positions(row, positions, found);
}

/* Makes one loop for each kind of cell. */
SG_INLINE void scan_with(sg_local_search *row, sg_cells cells, const uint32_t *tiles, size_t count,
                         sg_byte_mask byte_mask, sg_narrow_mask narrow_mask, sg_wide_mask wide_mask)
{
    if (cells == SG_IN_BYTES)
        scan_tiles(row, (scanner){SG_IN_BYTES, row->dense.bytes, .byte_mask = byte_mask}, tiles,
                   count);
    else if (cells == SG_IN_COUNTS)
        scan_tiles(row, (scanner){SG_IN_COUNTS, row->dense.counts, .narrow_mask = narrow_mask},
                   tiles, count);
    else
        scan_tiles(row, (scanner){SG_IN_SUMS, row->overlaps.sums, .wide_mask = wide_mask}, tiles,
                   count);
}

__attribute__((noinline)) static void scan_portable(sg_local_search *row, sg_cells cells,
                                                    const uint32_t *tiles, size_t count)
{
    scan_with(row, cells, tiles, count, sg_byte_mask_portable, sg_narrow_mask_portable,
              sg_wide_mask_portable);
}

#if SG_X86
SG_AVX2 static void scan_avx2(sg_local_search *row, sg_cells cells, const uint32_t *tiles,
                              size_t count)
{
    scan_with(row, cells, tiles, count, sg_byte_mask_avx2, sg_narrow_mask_avx2, sg_wide_mask_avx2);
}

SG_AVX512 static void scan_avx512(sg_local_search *row, sg_cells cells, const uint32_t *tiles,
                                  size_t count)
{
    scan_with(row, cells, tiles, count, sg_byte_mask_avx2, sg_narrow_mask_avx512,
              sg_wide_mask_avx512);
}
#endif

void sg_local_scan_tiles(sg_local_search *row, sg_cells cells, const uint32_t *tiles, size_t count)
{
    if (count) SG_VARIANT(row->selection->instructions, scan)(row, cells, tiles, count);
}
