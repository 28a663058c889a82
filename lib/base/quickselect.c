/* Hoare's selection, with Floyd and Rivest's pivot: it comes from a sample, and aims a little past
 * the k-th number, so that the side which holds that is small. A round compares with the pivot by
 * masks, and packs only that side. */
#include "base/quickselect.h"

enum { BLOCKS = SG_QUICKSELECT_MOST / SG_BLOCK };

SG_INLINE int64_t choose_pivot(const int64_t *numbers, size_t count, size_t k)
{
    int64_t sample[SG_SAMPLE];
    for (size_t i = 0; i < SG_SAMPLE; i++)
        sample[i] = numbers[(2 * i + 1) * count / SG_SAMPLE / 2];
    int64_t expected = (uint32_t)(k * SG_SAMPLE) / (uint32_t)count;
    return sg_kth_of_sample(sample, expected + (2 * k < count ? 2 : -1));
}

SG_INLINE int64_t kth_largest(const int64_t *numbers, size_t count, size_t k, sg_wide_mask mask_of,
                              sg_packer pack)
{
    _Alignas(64) int64_t side[SG_QUICKSELECT_MOST + SG_BLOCK];
    while (count > SG_SAMPLE) {
        int64_t pivot = choose_pivot(numbers, count, k);
        uint64_t masks[2][BLOCKS]; /* of those above the pivot, and below it */
        size_t above = 0;
        size_t below = 0;
        for (size_t first = 0, block = 0; first < count; first += SG_BLOCK, block++) {
            uint64_t real = sg_first_bits(count - first);
            masks[0][block] = mask_of(numbers + first, pivot) & real;
            masks[1][block] = ~mask_of(numbers + first, pivot - 1) & real;
            above += (size_t)__builtin_popcountll(masks[0][block]);
            below += (size_t)__builtin_popcountll(masks[1][block]);
        }
        bool low = k > count - below;
        if (k > above && !low) return pivot;
        size_t kept = 0;
        for (size_t first = 0, block = 0; first < count; first += SG_BLOCK, block++)
            kept += pack(side + kept, numbers + first, masks[low][block]);
        k -= low ? count - below : 0;
        count = kept;
        numbers = side;
    }
    int64_t last[SG_SAMPLE];
#pragma omp simd
    for (int64_t i = 0; i < SG_SAMPLE; i++) {
        int64_t number = numbers[i];
        last[i] = i < (int64_t)count ? number : INT64_MIN;
    }
    return sg_kth_of_sample(last, (int64_t)k);
}

__attribute__((noinline)) static int64_t kth_largest_portable(const int64_t *numbers, size_t count,
                                                              size_t k)
{
    return kth_largest(numbers, count, k, sg_wide_mask_portable, sg_pack_portable);
}

#if SG_X86
SG_AVX2 static int64_t kth_largest_avx2(const int64_t *numbers, size_t count, size_t k)
{
    return kth_largest(numbers, count, k, sg_wide_mask_avx2, sg_pack_avx2);
}

SG_AVX512 static int64_t kth_largest_avx512(const int64_t *numbers, size_t count, size_t k)
{
    return kth_largest(numbers, count, k, sg_wide_mask_avx512, sg_pack_avx2);
}
#endif

int64_t sg_kth_largest(simgraph_instructions instructions, const int64_t *numbers, size_t count,
                       size_t k)
{
    return SG_VARIANT(instructions, kth_largest)(numbers, count, k);
}
