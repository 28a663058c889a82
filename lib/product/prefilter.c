/* A candidate's grade is its rank key followed by the leading bits of its id, so that a higher
 * grade ranks first and one comparison serves for both.
 *
 * The grades are dealt into 16 lanes. The k-th of the lanes' best is no better than the k-th
 * overall, so any grade below it can go, and about 1.5 k stay. Nothing before that
 * branches on the scores, which a processor could not predict. For a k too large for the lanes,
 * quickselect finds the k-th grade itself. */
#include "product/prefilter.h"

#include "base/quickselect.h"

enum { LANES = SG_SAMPLE, DEEPEST = 14, SPARE = 28 };
enum { ID_BITS = 52 - SG_RANK_BITS, LAST_ID = (1 << ID_BITS) - 1 };

typedef struct grading {
    const simgraph_node *targets;
    const double *scores;
    sg_order order;
    uint64_t id_shift;
} grading;

static inline int64_t grade(uint64_t key, uint64_t id, uint64_t id_shift)
{
    return (int64_t)(((key - SG_ZERO_KEY) << ID_BITS) + LAST_ID - (id >> id_shift));
}

/* Grades 16 candidates, of which `count` are real. `plain` scores are descending and not negative.
 */
SG_INLINE void grade_round(grading with, size_t first, int64_t count, bool plain,
                           int64_t *restrict grades, int64_t *restrict best)
{
#pragma omp simd simdlen(8)
    for (int64_t lane = 0; lane < LANES; lane++) {
        double score = with.scores[first + (size_t)lane];
        uint64_t key = plain ? SG_ZERO_KEY + sg_rank_magnitude(SG_RANK_BITS, score)
                             : sg_rank_key(with.order, score);
        int64_t made = grade(key, with.targets[first + (size_t)lane], with.id_shift);
        made = lane < count ? made : INT64_MIN;
        grades[first + (size_t)lane] = made;
        best[lane] = SG_MAX(best[lane], made);
    }
}

/* Fills `grades`, and returns the least that is worth keeping. */
SG_INLINE int64_t grade_all(const sg_scored_targets *candidates, const sg_selection *selection,
                            bool plain, int64_t *grades)
{
    uint64_t id_shift = 32U - (unsigned)__builtin_clz(candidates->node_count | LAST_ID) - ID_BITS;
    grading with = {candidates->targets, candidates->scores,
                    (sg_order){selection->order.ascending, SG_RANK_BITS}, id_shift};
    int64_t best[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        best[lane] = INT64_MIN;
    size_t first = 0;
    for (; first + LANES < candidates->count; first += LANES)
        grade_round(with, first, LANES, plain, grades, best);
    grade_round(with, first, (int64_t)(candidates->count - first), plain, grades, best);

    int64_t least = INT64_MIN;
    if (candidates->count > LANES && selection->depth <= DEEPEST)
        least = sg_kth_of_sample(best, (int64_t)selection->depth);
    if (!selection->threshold_key) return least;
    uint64_t last_id = SG_MIN((uint64_t)selection->threshold_id, candidates->node_count);
    return SG_MAX(least, grade((uint64_t)selection->threshold_key, last_id, id_shift));
}

/* Fills a mask for each block, of the grades that reach `least`, and counts those. */
SG_INLINE size_t mask_grades(const int64_t *grades, size_t count, int64_t least,
                             sg_wide_mask mask_of, uint64_t *masks)
{
    size_t passed = 0;
    for (size_t first = 0; first < count; first += SG_BLOCK, masks++) {
        *masks = least == INT64_MIN ? UINT64_MAX : mask_of(grades + first, least - 1);
        *masks &= sg_first_bits(count - first);
        passed += (size_t)__builtin_popcountll(*masks);
    }
    return passed;
}

SG_INLINE void prefilter(const sg_scored_targets *candidates, sg_selection *selection,
                         sg_wide_mask mask_of)
{
    _Alignas(64) int64_t grades[SG_PREFILTER_SIZE];
    int64_t least = candidates->signed_scores || selection->order.ascending
                        ? grade_all(candidates, selection, false, grades)
                        : grade_all(candidates, selection, true, grades);
    const sg_scored_targets all = *candidates;
    uint64_t masks[SG_PREFILTER_SIZE / SG_BLOCK];
    size_t passed = mask_grades(grades, all.count, least, mask_of, masks);
    if (passed > selection->depth + SPARE) {
        least = sg_kth_largest(selection->instructions, grades, all.count, selection->depth);
        mask_grades(grades, all.count, least, mask_of, masks);
    }
    for (size_t first = 0; first < all.count; first += SG_BLOCK) {
        if (selection->count >= selection->capacity) sg_selection_prune(selection);
        const sg_selection into = *selection;
        size_t place = into.count;
        for (uint64_t mask = masks[first / SG_BLOCK]; mask; mask &= mask - 1, place++) {
            size_t i = first + (size_t)__builtin_ctzll(mask);
            into.keys[place] = (int64_t)SG_ZERO_KEY + (grades[i] >> ID_BITS);
            into.ids[place] = all.targets[i];
            into.scores[place] = all.scores[i];
        }
        selection->count = place;
    }
}

__attribute__((noinline)) static void prefilter_portable(const sg_scored_targets *candidates,
                                                         sg_selection *selection)
{
    prefilter(candidates, selection, sg_wide_mask_portable);
}

#if SG_X86
SG_AVX2 static void prefilter_avx2(const sg_scored_targets *candidates, sg_selection *selection)
{
    prefilter(candidates, selection, sg_wide_mask_avx2);
}

SG_AVX512 static void prefilter_avx512(const sg_scored_targets *candidates, sg_selection *selection)
{
    prefilter(candidates, selection, sg_wide_mask_avx512);
}
#endif

void sg_prefilter(const sg_scored_targets *candidates, sg_selection *selection)
{
    SG_VARIANT(selection->instructions, prefilter)(candidates, selection);
}
