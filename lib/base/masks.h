/* Masks of the numbers that are above a limit, 64 at a time, and the packing of the numbers that a
 * mask picks, for each instruction set. */
#ifndef SG_BASE_MASKS_H
#define SG_BASE_MASKS_H

#include "base/context.h"
#include "base/machine.h"

#include <string.h>

#if SG_X86
#include <immintrin.h>
#endif

enum { SG_BLOCK = 64 };

/* Numbers of 64 bits may be doubles that are not negative, whose bits are in the same order. */
typedef uint64_t (*sg_wide_mask)(const void *numbers, int64_t limit);
typedef uint64_t (*sg_narrow_mask)(const int16_t *numbers, int16_t limit);
typedef uint64_t (*sg_byte_mask)(const uint8_t *numbers, uint8_t limit);

/* Copies the 64-bit numbers whose bits are set, in order, and counts them. It may work in place,
 * and may read the whole block and write four numbers more. */
typedef size_t (*sg_packer)(void *to, const void *from, uint64_t mask);

/* The mask of a block's first numbers: at least one, and all if there are more. */
static inline uint64_t sg_first_bits(size_t count)
{
    return UINT64_MAX >> (SG_BLOCK - SG_MIN(count, SG_BLOCK));
}

SG_INLINE size_t sg_pack_portable(void *to, const void *from, uint64_t mask)
{
    size_t count = 0;
    for (; mask; mask &= mask - 1)
        memmove((int64_t *)to + count++, (const int64_t *)from + __builtin_ctzll(mask),
                sizeof(int64_t));
    return count;
}

SG_INLINE uint64_t sg_wide_mask_portable(const void *numbers, int64_t limit)
{
    uint64_t mask = 0;
    for (size_t i = 0; i < SG_BLOCK; i++) {
        int64_t number;
        memcpy(&number, (const int64_t *)numbers + i, sizeof number);
        mask |= (uint64_t)(number > limit) << i;
    }
    return mask;
}

SG_INLINE uint64_t sg_narrow_mask_portable(const int16_t *numbers, int16_t limit)
{
    int16_t largest = INT16_MIN;
    for (size_t i = 0; i < SG_BLOCK; i++)
        if (numbers[i] > largest) largest = numbers[i];
    uint64_t mask = 0;
    for (size_t i = 0; largest > limit && i < SG_BLOCK; i++)
        mask |= (uint64_t)(numbers[i] > limit) << i;
    return mask;
}

SG_INLINE uint64_t sg_byte_mask_portable(const uint8_t *numbers, uint8_t limit)
{
    int16_t widened[SG_BLOCK];
    for (size_t i = 0; i < SG_BLOCK; i++)
        widened[i] = numbers[i];
    return sg_narrow_mask_portable(widened, limit);
}

#if SG_X86
/* Packs the outcomes of 16 wide comparisons into 16 bits each, with the halves interleaved. */
SG_AVX2 SG_INLINE __m256i sg_above_avx2(const __m256i *numbers, __m256i limits)
{
    __m256i above[4];
    for (size_t i = 0; i < 4; i++)
        above[i] = _mm256_cmpgt_epi64(_mm256_loadu_si256(numbers + i), limits);
    return _mm256_packs_epi32(_mm256_packs_epi32(above[0], above[1]),
                              _mm256_packs_epi32(above[2], above[3]));
}

SG_AVX2 SG_INLINE uint64_t sg_wide_mask_avx2(const void *numbers, int64_t limit)
{
    const __m256i limits = _mm256_set1_epi64x(limit);
    uint64_t mask = 0;
    for (size_t half = 0; half < 2; half++) {
        const __m256i *start = (const __m256i *)numbers + 8 * half;
        __m256i bytes =
            _mm256_packs_epi16(sg_above_avx2(start, limits), sg_above_avx2(start + 4, limits));
        __m128i even = _mm256_castsi256_si128(bytes);
        __m128i odd = _mm256_extracti128_si256(bytes, 1);
        bytes = _mm256_set_m128i(_mm_unpackhi_epi16(even, odd), _mm_unpacklo_epi16(even, odd));
        mask |= (uint64_t)(uint32_t)_mm256_movemask_epi8(bytes) << (32 * half);
    }
    return mask;
}

SG_AVX2 SG_INLINE uint64_t sg_narrow_mask_avx2(const int16_t *numbers, int16_t limit)
{
    const __m256i limits = _mm256_set1_epi16(limit);
    uint64_t mask = 0;
    for (size_t half = 0; half < 2; half++) {
        const __m256i *start = (const __m256i *)numbers + 2 * half;
        __m256i bytes =
            _mm256_packs_epi16(_mm256_cmpgt_epi16(_mm256_loadu_si256(start), limits),
                               _mm256_cmpgt_epi16(_mm256_loadu_si256(start + 1), limits));
        bytes = _mm256_permute4x64_epi64(bytes, _MM_SHUFFLE(3, 1, 2, 0));
        mask |= (uint64_t)(uint32_t)_mm256_movemask_epi8(bytes) << (32 * half);
    }
    return mask;
}

SG_AVX2 SG_INLINE uint64_t sg_byte_mask_avx2(const uint8_t *numbers, uint8_t limit)
{
    const __m256i limits = _mm256_set1_epi8((char)limit);
    uint64_t within = 0;
    for (size_t half = 0; half < 2; half++) {
        __m256i larger =
            _mm256_max_epu8(_mm256_loadu_si256((const __m256i *)numbers + half), limits);
        within |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(larger, limits))
                  << (32 * half);
    }
    return ~within;
}

SG_AVX2 SG_INLINE size_t sg_pack_avx2(void *to, const void *from, uint64_t mask)
{
    /* For each mask of four numbers, the 32-bit halves to take. */
    static const _Alignas(32) int32_t halves[16][8] = {{0, 1},
                                                       {0, 1},
                                                       {2, 3},
                                                       {0, 1, 2, 3},
                                                       {4, 5},
                                                       {0, 1, 4, 5},
                                                       {2, 3, 4, 5},
                                                       {0, 1, 2, 3, 4, 5},
                                                       {6, 7},
                                                       {0, 1, 6, 7},
                                                       {2, 3, 6, 7},
                                                       {0, 1, 2, 3, 6, 7},
                                                       {4, 5, 6, 7},
                                                       {0, 1, 4, 5, 6, 7},
                                                       {2, 3, 4, 5, 6, 7},
                                                       {0, 1, 2, 3, 4, 5, 6, 7}};
    size_t count = 0;
    const __m256i *next = from;
    do {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++, mask >>= 4, next++) {
            __m256i order = _mm256_load_si256((const __m256i *)halves[mask & 15]);
            _mm256_storeu_si256((__m256i *)((int64_t *)to + count),
                                _mm256_permutevar8x32_epi32(_mm256_loadu_si256(next), order));
            count += (size_t)__builtin_popcountll(mask & 15);
        }
    } while (mask);
    return count;
}

SG_AVX512 SG_INLINE uint64_t sg_wide_mask_avx512(const void *numbers, int64_t limit)
{
    const __m512i limits = _mm512_set1_epi64(limit);
    uint64_t mask = 0;
    for (size_t i = 0; i < SG_BLOCK; i += 8)
        mask |= (uint64_t)_mm512_cmpgt_epi64_mask(_mm512_loadu_si512((const int64_t *)numbers + i),
                                                  limits)
                << i;
    return mask;
}

SG_AVX512 SG_INLINE uint64_t sg_narrow_mask_avx512(const int16_t *numbers, int16_t limit)
{
    const __m512i limits = _mm512_set1_epi16(limit);
    return _mm512_cmpgt_epi16_mask(_mm512_loadu_si512(numbers), limits) |
           (uint64_t)_mm512_cmpgt_epi16_mask(_mm512_loadu_si512(numbers + 32), limits) << 32;
}
#endif

#endif
