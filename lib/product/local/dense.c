/* Adds up a source's overlaps by position, as dense.h describes. Common neighbours are counted in
 * bytes, which are moved to wider counts before they could overflow. On a dense graph it is
 * quicker still to count the long lists as bitmaps. */
#include "product/local/dense.h"

uint64_t sg_dense_bytes(uint32_t node_count)
{
    enum { PER_TILE = SG_TILE * (sizeof(uint8_t) + sizeof(int16_t)) + 2 * sizeof(uint32_t) };
    return (uint64_t)sg_tile_count(node_count) * PER_TILE;
}

sg_dense_space sg_dense_space_in(void *memory, uint32_t node_count)
{
    const size_t tile_count = sg_tile_count(node_count);
    sg_dense_space space = {.bytes = memory};
    space.counts = (void *)(space.bytes + tile_count * SG_TILE);
    space.tiles = (void *)(space.counts + tile_count * SG_TILE);
    space.touched = space.tiles + tile_count;
    return space;
}

/* Each adds to the members of one run: 1 to bytes, or a term to sums. */
typedef void (*run_counter)(uint8_t *bytes, uint32_t mask);
typedef void (*run_adder)(double *sums, uint32_t mask, double term);

#define EIGHT_BITS(from) \
    1U << (from), 2U << (from), 4U << (from), 8U << (from), 16U << (from), 32U << (from), \
        64U << (from), 128U << (from)
static const uint32_t lane_bits[SG_RUN] = {EIGHT_BITS(0), EIGHT_BITS(8), EIGHT_BITS(16),
                                           EIGHT_BITS(24)};

SG_INLINE void count_run_portable(uint8_t *bytes, uint32_t mask)
{
#pragma omp simd
    for (size_t lane = 0; lane < SG_RUN; lane++)
        bytes[lane] = (uint8_t)(bytes[lane] + ((mask & lane_bits[lane]) != 0));
}

SG_INLINE void add_run_portable(double *sums, uint32_t mask, double term)
{
#pragma omp simd
    for (size_t lane = 0; lane < SG_RUN; lane++)
        sums[lane] += mask & lane_bits[lane] ? term : 0;
}

#if SG_X86
SG_AVX2 SG_INLINE void count_run_avx2(uint8_t *bytes, uint32_t mask)
{
    const int64_t ones = 0x0101010101010101;
    const __m256i bits = _mm256_set1_epi64x((int64_t)0x8040201008040201);
    __m256i spread = _mm256_shuffle_epi8(_mm256_set1_epi32((int)mask),
                                         _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones));
    __m256i members = _mm256_cmpeq_epi8(_mm256_and_si256(spread, bits), bits); /* −1, or 0 */
    *(__m256i *)bytes = _mm256_sub_epi8(*(__m256i *)bytes, members);
}

SG_AVX2 SG_INLINE void add_run_avx2(double *sums, uint32_t mask, double term)
{
    /* Each index that picks from 0 and the term is bit 1 of its lane. */
    const __m256d choices = _mm256_setr_pd(0, term, 0, term);
    __m256i indexes =
        _mm256_srlv_epi64(_mm256_set1_epi64x((int64_t)mask << 1), _mm256_setr_epi64x(0, 1, 2, 3));
#pragma GCC unroll 8
    for (size_t lane = 0; lane < SG_RUN; lane += 4, indexes = _mm256_srli_epi64(indexes, 4))
        *(__m256d *)(sums + lane) += _mm256_permutevar_pd(choices, indexes);
}

SG_AVX512 SG_INLINE void add_run_avx512(double *sums, uint32_t mask, double term)
{
    for (size_t lane = 0; lane < SG_RUN; lane += 8) {
        __m512d *part = (__m512d *)(sums + lane);
        *part = _mm512_mask_add_pd(*part, (__mmask8)(mask >> lane), *part, _mm512_set1_pd(term));
    }
}
#endif

static inline void mark_tiles(const sg_postings *list, size_t tile_words, uint32_t *touched)
{
    if (list->targets.count >= tile_words) {
        const uint32_t *own = list->permuted - tile_words;
        for (size_t i = 0; i < tile_words; i++)
            touched[i] |= own[i];
    } else if (list->run_count) {
        for (size_t i = 0; i < list->run_count; i++)
            sg_mark_tile(touched, ((const sg_masked_run *)list->permuted)[i].first);
    } else {
        for (size_t i = 0; i < list->targets.count; i++)
            sg_mark_tile(touched, list->targets.indices[i]);
    }
}

/* Other targets are left with part of their overlaps, but would lose even with all. */
SG_INLINE void add_to_shortlist(const sg_local_search *row, const sg_postings *list, size_t count)
{
    const double terms[] = {0, sg_list_term(row->local, list, 1)};
    const sg_accumulator own = row->overlaps;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        size_t position = own.nodes[i];
        own.sums[position] += terms[list->bitmap[position / 16] >> position % 16 & 1];
    }
}

/* Adds some of the source's lists, to the bytes or else to the sums, and marks their tiles. */
SG_INLINE void add_lists(sg_local_search *row, uint32_t begin, uint32_t end, bool counts,
                         run_counter count_run, run_adder add_run)
{
    enum { LISTS_AHEAD = 3, LINES = 4 };
    uint8_t *bytes = row->dense.bytes;
    double *sums = row->overlaps.sums;
    const bool estimated = !counts && row->adds_bitmaps;
    const uint32_t shortlisted = estimated ? sg_local_shortlist(row) : 0;
    for (uint32_t i = begin; i < end; i++) {
        const uint32_t *coming = row->lists[SG_MIN(i + LISTS_AHEAD, end - 1)].permuted - 1;
        for (size_t line = 0; line < LINES; line++)
            __builtin_prefetch((const char *)coming + 64 * line);

        sg_postings list = row->lists[i];
        const sg_masked_run *runs = (const void *)list.permuted;
        list.targets.indices = list.permuted;
        if (row->first_target && !list.run_count) /* the filter has cut off the first targets */
            list.targets.indices +=
                sg_sparse_degree(&row->local->columns, list.node) - list.targets.count;
        if (!row->scans_all)
            mark_tiles(&list, row->index->permutation->tile_words, row->dense.touched);

        if (estimated && list.bitmap && 2 * (uint64_t)shortlisted < list.targets.count) {
            add_to_shortlist(row, &list, shortlisted);
        } else if (list.run_count && counts) {
#pragma GCC unroll 4
            for (size_t j = 0; j < list.run_count; j++)
                count_run(bytes + runs[j].first, runs[j].mask);
        } else if (list.run_count) {
            const double term = sg_list_term(row->local, &list, 1);
            for (size_t j = 0; j < list.run_count; j++)
                add_run(sums + runs[j].first, runs[j].mask, term);
        } else if (counts) {
            for (size_t j = 0; j < list.targets.count; j++)
                bytes[list.targets.indices[j]]++;
        } else {
            sg_add_list(&row->overlaps, row->local->formula->terms, &list, false);
        }
    }
}

/* Lists the tiles that are marked, and counts them. */
static uint32_t list_tiles(const sg_local_search *row)
{
    uint32_t count = 0;
    if (row->scans_all) {
        for (; count < row->index->permutation->tile_count; count++)
            row->dense.tiles[count] = count;
        return count;
    }
    for (uint32_t word = 0; word < row->index->permutation->tile_words; word++)
        for (uint32_t bits = row->dense.touched[word]; bits; bits &= bits - 1)
            row->dense.tiles[count++] = 32 * word + (uint32_t)__builtin_ctz(bits);
    return count;
}

SG_INLINE void widen(uint8_t *restrict bytes, int16_t *restrict counts)
{
#pragma omp simd
    for (size_t i = 0; i < SG_TILE; i++) {
        counts[i] = (int16_t)(counts[i] + bytes[i]);
        bytes[i] = 0;
    }
}

/* Counts the lists that have bitmaps, and leaves only the others to add. */
static void count_bitmaps(sg_local_search *row)
{
    const sg_permutation *order = row->index->permutation;
    const uint16_t *bitmaps[SG_MOST_BITMAPS];
    uint32_t count = 0;
    uint32_t left = 0;
    for (uint32_t i = 0; i < row->list_count; i++) {
        const uint16_t *bitmap = bitmaps[count] = row->lists[i].bitmap;
        if (bitmap)
            count++;
        else
            row->lists[left++] = row->lists[i];
        if (count == SG_MOST_BITMAPS || i + 1 == row->list_count) {
            sg_count_bits(row->selection->instructions, bitmaps, count, order->empty_bitmap,
                          order->tile_count, row->dense.counts);
            count = 0;
        }
    }
    row->list_count = left;
}

/* Adds up the overlaps, lists the tiles that have any, and counts those. */
SG_INLINE uint32_t add_up(sg_local_search *row, sg_cells cells, run_counter count_run,
                          run_adder add_run)
{
    const sg_dense_space space = row->dense;
    uint32_t tile_count = 0;
    memset(space.touched, 0, row->index->permutation->tile_words * sizeof *space.touched);
    if (cells == SG_IN_SUMS) {
        add_lists(row, 0, row->list_count, false, count_run, add_run);
        return list_tiles(row);
    }
    if (row->adds_bitmaps) count_bitmaps(row);
    for (uint32_t first = 0; first == 0 || first < row->list_count; first += UINT8_MAX) {
        add_lists(row, first, SG_MIN(first + UINT8_MAX, row->list_count), true, count_run, add_run);
        tile_count = list_tiles(row);
        for (size_t i = 0; cells == SG_IN_COUNTS && i < tile_count; i++)
            widen(space.bytes + (size_t)space.tiles[i] * SG_TILE,
                  space.counts + (size_t)space.tiles[i] * SG_TILE);
    }
    return tile_count;
}

__attribute__((noinline)) static uint32_t add_up_portable(sg_local_search *row, sg_cells cells)
{
    return add_up(row, cells, count_run_portable, add_run_portable);
}

#if SG_X86
SG_AVX2 static uint32_t add_up_avx2(sg_local_search *row, sg_cells cells)
{
    return add_up(row, cells, count_run_avx2, add_run_avx2);
}

SG_AVX512 static uint32_t add_up_avx512(sg_local_search *row, sg_cells cells)
{
    return add_up(row, cells, count_run_avx2, add_run_avx512);
}
#endif

static void exclude(const sg_local_search *row, sg_cells cells, simgraph_node target)
{
    uint32_t position = row->index->permutation->positions[target];
    if (cells == SG_IN_BYTES) row->dense.bytes[position] = 0;
    if (cells == SG_IN_COUNTS) row->dense.counts[position] = 0;
    if (cells == SG_IN_SUMS) row->overlaps.sums[position] = 0;
}

void sg_local_exclude_densely(const sg_local_search *row, sg_cells cells)
{
    const sg_source *source = &row->source;
    if (source->id != SIMGRAPH_NO_NODE) exclude(row, cells, source->id);
    for (uint32_t i = 0; row->filter->exclude_links && i < source->links.count; i++)
        exclude(row, cells, source->links.indices[i]);
}

void sg_local_offer_densely(sg_local_search *row)
{
    const sg_source *source = &row->source;
    const sg_local_formula *formula = row->local->formula;
    const sg_cells cells = row->cells;
    const uint32_t *tiles = row->dense.tiles;
    uint32_t count = SG_VARIANT(row->selection->instructions, add_up)(row, cells);
    sg_local_exclude_densely(row, cells);

    /* Good targets raise the bound early. For most ratios they are of about the source's size. */
    uint32_t start = 0;
    if (formula->size && !formula->favors_small && source->id != SIMGRAPH_NO_NODE)
        start =
            sg_lower_bound(tiles, count, row->index->permutation->positions[source->id] / SG_TILE);
    sg_local_scan_tiles(row, cells, tiles + start, count - start);
    sg_local_scan_tiles(row, cells, tiles, start);
}
