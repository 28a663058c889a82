/* Choosing the best few of many, without branches on the data: a processor cannot predict them, and
 * for a small depth their cost would exceed that of computing the scores.
 *
 * - Count: an entry's place among a few is the number that rank before it.
 * - For some hundreds, quickselect finds the last entry to keep, and a network sorts.
 * - Partition, as in quicksort, for more.
 *
 * The loops over lanes are plain C, compiled once for each instruction set. */
#include "model/selection.h"

#include "base/bitonic.h"
#include "base/quickselect.h"
#include "base/random.h"

enum { LANES = 8, FEW = 32 };

/* A stretch of a selection's columns. */
typedef struct entries {
    int64_t *keys;
    int64_t *ids;
    double *scores;
    uint64_t count;
} entries;

static inline entries slice(entries all, uint64_t begin, uint64_t end)
{
    return (entries){all.keys + begin, all.ids + begin, all.scores + begin, end - begin};
}

static inline void move_entry(entries to, uint64_t place, entries from, uint64_t position)
{
    to.keys[place] = from.keys[position];
    to.ids[place] = from.ids[position];
    to.scores[place] = from.scores[position];
}

static inline void swap_entries(entries all, uint64_t a, uint64_t b)
{
    int64_t key = all.keys[a];
    int64_t id = all.ids[a];
    double score = all.scores[a];
    move_entry(all, a, all, b);
    move_entry(all, b, (entries){&key, &id, &score, 1}, 0);
}

static inline bool entry_before(entries all, uint64_t a, uint64_t b)
{
    return sg_ranks_before(all.keys[a], all.ids[a], all.keys[b], all.ids[b]);
}

/* For each of LANES entries, how many of `count` others rank before it. */
SG_INLINE void count_ranks(const int64_t *restrict keys, const int64_t *restrict ids,
                           const int64_t *other_keys, const int64_t *other_ids, uint64_t count,
                           int64_t *restrict ranks)
{
    int64_t sums[LANES] = {0};
    for (uint64_t other = 0; other < count; other++)
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] +=
                sg_ranks_before(other_keys[other], other_ids[other], keys[lane], ids[lane]);
    memcpy(ranks, sums, sizeof sums);
}

/* Sorts at most FEW entries. The columns have room to be read a little past their end. */
SG_INLINE void sort_few(entries few)
{
    int64_t keys[FEW];
    int64_t ids[FEW];
    double scores[FEW];
    int64_t ranks[FEW];
    for (uint64_t first = 0; first < few.count; first += LANES) {
        memcpy(keys + first, few.keys + first, LANES * sizeof *keys);
        memcpy(ids + first, few.ids + first, LANES * sizeof *ids);
        memcpy(scores + first, few.scores + first, LANES * sizeof *scores);
        count_ranks(keys + first, ids + first, few.keys, few.ids, few.count, ranks + first);
    }
    for (uint64_t i = 0; i < few.count; i++)
        move_entry(few, (uint64_t)ranks[i], (entries){keys, ids, scores, FEW}, i);
}

static inline unsigned excess_bits(uint64_t number, unsigned allowed)
{
    return 64 - (unsigned)__builtin_clzll(number | (uint64_t)1 << (allowed - 1)) - allowed;
}

/* Sorts at most SG_BITONIC_MOST entries. The network orders one word for each, made of the leading
 * bits of its key and its id, and its place. Insertion mends what the other bits would change. */
SG_INLINE void sort_hundreds(entries some, simgraph_instructions instructions)
{
    enum { PLACE_BITS = 8, ID_BITS = 22, KEY_BITS = SG_BITONIC_BITS - ID_BITS - PLACE_BITS };
    int64_t keys[SG_BITONIC_MOST];
    int64_t ids[SG_BITONIC_MOST];
    double scores[SG_BITONIC_MOST];
    uint64_t words[SG_BITONIC_MOST];
    int64_t highest = 0;
    int64_t lowest = INT64_MAX;
    int64_t id_bits = 0;
#pragma omp simd reduction(max : highest) reduction(min : lowest) reduction(| : id_bits)
    for (uint64_t i = 0; i < some.count; i++) {
        move_entry((entries){keys, ids, scores, 0}, i, some, i);
        highest = SG_MAX(highest, keys[i]);
        lowest = SG_MIN(lowest, keys[i]);
        id_bits |= ids[i];
    }
    uint64_t key_shift = excess_bits((uint64_t)(highest - lowest), KEY_BITS);
    uint64_t id_shift = excess_bits((uint64_t)id_bits, ID_BITS);
#pragma omp simd
    for (uint64_t i = 0; i < some.count; i++)
        words[i] = (uint64_t)(highest - keys[i]) >> key_shift << (ID_BITS + PLACE_BITS) |
                   (uint64_t)ids[i] >> id_shift << PLACE_BITS | i;
    sg_bitonic_sort(instructions, words, some.count);
    for (uint64_t i = 0; i < some.count; i++)
        move_entry(some, i, (entries){keys, ids, scores, 0}, words[i] % SG_BITONIC_MOST);

    int64_t misplaced = 0;
#pragma omp simd reduction(| : misplaced)
    for (uint64_t i = 1; i < some.count; i++)
        misplaced |= entry_before(some, i, i - 1);
    for (uint64_t i = 1; misplaced && i < some.count; i++)
        for (uint64_t place = i; place > 0 && entry_before(some, place, place - 1); place--)
            swap_entries(some, place, place - 1);
}

/* An instruction set, and its functions. */
typedef struct toolkit {
    simgraph_instructions instructions;
    sg_wide_mask mask_of;
    sg_packer pack;
} toolkit;

/* Keeps the entries that rank no later than a given one, and counts them. */
SG_INLINE uint64_t keep_until(entries all, int64_t key, int64_t id, toolkit with)
{
    uint64_t kept = 0;
    for (uint64_t first = 0; first < all.count; first += SG_BLOCK) {
        uint64_t mask =
            with.mask_of(all.keys + first, key) |
            (with.mask_of(all.keys + first, key - 1) & ~with.mask_of(all.ids + first, id));
        mask &= sg_first_bits(all.count - first);
        with.pack(all.keys + kept, all.keys + first, mask);
        with.pack(all.ids + kept, all.ids + first, mask);
        kept += with.pack(all.scores + kept, all.scores + first, mask);
    }
    return kept;
}

/* Finds the k-th of at most SG_QUICKSELECT_MOST entries: its key, then its id among the ties. */
SG_INLINE void find_kth(entries all, uint64_t k, toolkit with, int64_t *key, int64_t *id)
{
    int64_t tied[SG_QUICKSELECT_MOST + SG_BLOCK];
    size_t ties = 0;
    *key = sg_kth_largest(with.instructions, all.keys, all.count, k);
    for (uint64_t first = 0; first < all.count; first += SG_BLOCK) {
        uint64_t real = sg_first_bits(all.count - first);
        uint64_t above = with.mask_of(all.keys + first, *key) & real;
        uint64_t equal = with.mask_of(all.keys + first, *key - 1) & real & ~above;
        k -= (uint64_t)__builtin_popcountll(above);
        ties += with.pack(tied + ties, all.ids + first, equal);
    }
    *id = ties == 1 ? tied[0] : sg_kth_largest(with.instructions, tied, ties, ties + 1 - k);
}

/* Splits the entries around the median of three drawn at random, and returns its place. */
static uint64_t partition(entries all)
{
    uint64_t last = all.count - 1;
    uint64_t draw = sg_mix(all.count + (uint64_t)all.ids[0]);
    uint64_t a = draw % all.count;
    uint64_t b = (a + all.count / 3) % all.count;
    uint64_t c = (b + all.count / 3) % all.count;
    bool a_before_b = entry_before(all, a, b);
    if (a_before_b == entry_before(all, b, c))
        a = b;
    else if (a_before_b == entry_before(all, a, c))
        a = c;
    swap_entries(all, a, last);

    int64_t key = all.keys[last];
    int64_t id = all.ids[last];
    uint64_t boundary = 0;
    for (uint64_t i = 0; i < last; i++) {
        bool before = sg_ranks_before(all.keys[i], all.ids[i], key, id);
        swap_entries(all, i, boundary);
        boundary += before;
    }
    swap_entries(all, boundary, last);
    return boundary;
}

/* Puts the entries that belong at ranks `begin` up to `end` there, in order. */
SG_INLINE void settle(entries all, uint64_t begin, uint64_t end, simgraph_instructions instructions)
{
    struct range {
        uint64_t begin, end;
    } pending[64]; /* the smaller part goes on top, so 64 suffice */
    pending[0] = (struct range){0, all.count};
    for (int top = 0; top >= 0;) {
        struct range range = pending[top--];
        if (range.end <= begin || range.begin >= end) continue;
        entries part = slice(all, range.begin, range.end);
        if (part.count <= SG_BITONIC_MOST) {
            if (part.count <= FEW)
                sort_few(part);
            else
                sort_hundreds(part, instructions);
            continue;
        }
        uint64_t pivot = range.begin + partition(part);
        struct range left = {range.begin, pivot};
        struct range right = {pivot + 1, range.end};
        bool left_is_smaller = 2 * (pivot - range.begin) < part.count;
        pending[++top] = left_is_smaller ? right : left;
        pending[++top] = left_is_smaller ? left : right;
    }
}

/* Callers may add entries in bulk that do not beat the threshold, so this may leave it as it is. */
static inline bool raise_threshold(sg_selection *self, int64_t key, int64_t id)
{
    if (!sg_ranks_before(key, id, self->threshold_key, self->threshold_id + 1)) return false;
    self->threshold_key = key;
    self->threshold_id = id;
    return true;
}

SG_INLINE void prune(sg_selection *self, bool sorted, toolkit with)
{
    entries all = {self->keys, self->ids, self->scores, self->count};
    const uint64_t depth = self->depth;
    /* A network's size is a power of two, so sorting a few entries too many costs nothing. */
    bool sorts_anyway = sorted && all.count <= SG_BITONIC_MOST &&
                        excess_bits(all.count - 1, 1) == excess_bits(depth - 1, 1);
    if (all.count > FEW && all.count >= depth && all.count <= SG_QUICKSELECT_MOST &&
        !sorts_anyway) {
        int64_t key;
        int64_t id;
        find_kth(all, depth, with, &key, &id);
        raise_threshold(self, key, id);
        all.count = self->count = keep_until(all, self->threshold_key, self->threshold_id, with);
        if (!sorted) return;
    }
    if (all.count <= FEW)
        sort_few(all);
    else
        settle(all, sorted ? 0 : depth - 1, depth, with.instructions);
    all.count = SG_MIN(all.count, depth);
    bool full =
        all.count == depth && raise_threshold(self, all.keys[depth - 1], all.ids[depth - 1]);
    if (!full && self->threshold_key)
        all.count = keep_until(all, self->threshold_key, self->threshold_id, with);
    self->count = all.count;
}

__attribute__((noinline)) static void prune_portable(sg_selection *self, bool sorted)
{
    prune(self, sorted,
          (toolkit){SIMGRAPH_INSTRUCTIONS_PORTABLE, sg_wide_mask_portable, sg_pack_portable});
}

#if SG_X86
SG_AVX2 static void prune_avx2(sg_selection *self, bool sorted)
{
    prune(self, sorted, (toolkit){SIMGRAPH_INSTRUCTIONS_AVX2, sg_wide_mask_avx2, sg_pack_avx2});
}

SG_AVX512 static void prune_avx512(sg_selection *self, bool sorted)
{
    prune(self, sorted, (toolkit){SIMGRAPH_INSTRUCTIONS_AVX512, sg_wide_mask_avx512, sg_pack_avx2});
}
#endif

void sg_selection_prune(sg_selection *selection)
{
    SG_VARIANT(selection->instructions, prune)(selection, false);
}

void sg_selection_sort(sg_selection *selection)
{
    SG_VARIANT(selection->instructions, prune)(selection, true);
}

uint64_t sg_selection_capacity(uint64_t depth, uint64_t offers)
{
    return depth > offers / 2 ? offers + 1 : SG_MAX(2 * depth, FEW);
}

void sg_selection_init(simgraph_context *ctx, sg_arena *arena, sg_order order, uint64_t depth,
                       uint64_t offers, sg_selection *selection)
{
    uint64_t capacity = sg_selection_capacity(depth, offers);
    uint64_t room = capacity + SG_SELECTION_SLACK + SG_BLOCK;
    *selection = (sg_selection){
        .keys = SG_NEW(ctx, arena, int64_t, room),
        .ids = SG_NEW(ctx, arena, int64_t, room),
        .scores = SG_NEW(ctx, arena, double, room),
        .depth = depth,
        .capacity = capacity,
        .order = order,
        .instructions = ctx->instructions,
    };
    sg_selection_reset(selection, 0);
}
