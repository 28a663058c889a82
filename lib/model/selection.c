/* Choosing the best few of many, without branches on the data: a processor cannot predict them, and
 * for a small depth their cost would exceed that of computing the scores.
 *
 * - Count: an entry's place among a few is the number that rank before it.
 * - Partition, as in quicksort, for more.
 *
 * The loops over lanes are plain C, compiled once for each instruction set. */
#include "model/selection.h"

#include "base/machine.h"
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

/* Keeps the entries that rank before a given one, and counts them. */
static uint64_t keep_before(entries all, int64_t key, int64_t id)
{
    uint64_t kept = 0;
    for (uint64_t i = 0; i < all.count; i++) {
        move_entry(all, kept, all, i);
        kept += sg_ranks_before(all.keys[kept], all.ids[kept], key, id);
    }
    return kept;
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
SG_INLINE void settle(entries all, uint64_t begin, uint64_t end)
{
    struct range {
        uint64_t begin, end;
    } pending[64] = {{0, all.count}}; /* the smaller part goes on top, so 64 suffice */
    for (int top = 0; top >= 0;) {
        struct range range = pending[top--];
        if (range.end <= begin || range.begin >= end) continue;
        entries part = slice(all, range.begin, range.end);
        if (part.count <= FEW) {
            sort_few(part);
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

SG_INLINE void prune(sg_selection *self, bool sorted)
{
    entries all = {self->keys, self->ids, self->scores, self->count};
    if (all.count <= FEW)
        sort_few(all);
    else
        settle(all, sorted ? 0 : self->depth - 1, self->depth);
    all.count = SG_MIN(all.count, self->depth);

    /* Callers may add entries in bulk that do not beat the threshold. */
    if (all.count == self->depth && sg_ranks_before(all.keys[all.count - 1], all.ids[all.count - 1],
                                                    self->threshold_key, self->threshold_id + 1)) {
        self->threshold_key = all.keys[all.count - 1];
        self->threshold_id = all.ids[all.count - 1];
    } else if (self->threshold_key) {
        all.count = keep_before(all, self->threshold_key, self->threshold_id + 1);
    }
    self->count = all.count;
}

__attribute__((noinline)) static void prune_portable(sg_selection *self, bool sorted)
{
    prune(self, sorted);
}

#if SG_X86
SG_AVX2 static void prune_avx2(sg_selection *self, bool sorted)
{
    prune(self, sorted);
}

SG_AVX512 static void prune_avx512(sg_selection *self, bool sorted)
{
    prune(self, sorted);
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
    uint64_t room = capacity + SG_SELECTION_SLACK + LANES;
    *selection = (sg_selection){
        .keys = SG_NEW_ZEROED(ctx, arena, int64_t, room),
        .ids = SG_NEW_ZEROED(ctx, arena, int64_t, room),
        .scores = SG_NEW_ZEROED(ctx, arena, double, room),
        .depth = depth,
        .capacity = capacity,
        .order = order,
        .instructions = ctx->instructions,
    };
    sg_selection_reset(selection, 0);
}
