/* The counts are kept bit-sliced: plane p holds bit p of every position's count, so one vector
 * instruction works on hundreds of counts. Eight bitmaps at a time go through Harley and Seal's
 * tree of carry-save adders, and the planes become ordinary numbers only at the end.
 *
 * It is plain C on vectors, compiled once for each instruction set. */
#include "product/local/bit_counts.h"

#include "base/machine.h"

#include <string.h>

enum { GROUP = 8, PLANES = 11, BAND = 32, LANES = 16 };

typedef uint64_t bits __attribute__((vector_size(32), may_alias));
typedef int16_t numbers __attribute__((vector_size(2 * LANES), may_alias, aligned(2)));

_Static_assert(SG_TILE == 8 * sizeof(bits), "a tile is one vector");

/* Adds two addends to `sum`, and gives the bits that carry. */
SG_INLINE void add_carry_save(bits *sum, const bits *a, const bits *b, bits *carry)
{
    bits differ = *sum ^ *a;
    *carry = (*sum & *a) | (differ & *b);
    *sum = differ ^ *b;
}

SG_INLINE void add_group(const uint16_t *const *group, size_t first, size_t length,
                         uint32_t plane_count, bits planes[][PLANES])
{
    const bits *in[GROUP];
    for (size_t i = 0; i < GROUP; i++)
        in[i] = (const bits *)group[i] + first;
    for (size_t at = 0; at < length; at++) {
        bits ones = planes[at][0];
        bits twos = planes[at][1];
        bits fours = planes[at][2];
        bits to_twos[2];
        bits to_fours[2];
        bits carry;
#pragma GCC unroll 2
        for (size_t half = 0; half < 2; half++) {
            add_carry_save(&ones, in[4 * half] + at, in[4 * half + 1] + at, &to_twos[0]);
            add_carry_save(&ones, in[4 * half + 2] + at, in[4 * half + 3] + at, &to_twos[1]);
            add_carry_save(&twos, &to_twos[0], &to_twos[1], &to_fours[half]);
        }
        add_carry_save(&fours, &to_fours[0], &to_fours[1], &carry);
        planes[at][0] = ones;
        planes[at][1] = twos;
        planes[at][2] = fours;
        for (size_t plane = 3; plane < plane_count; plane++) {
            bits old = planes[at][plane];
            planes[at][plane] = old ^ carry;
            carry &= old;
        }
    }
}

/* Adds the numbers that one vector's planes spell, by Horner's rule. */
SG_INLINE void unpack(const bits *planes, uint32_t plane_count, int16_t *counts)
{
    enum { PARTS = 8 * sizeof(bits) / LANES, AT_ONCE = 8 };
    const numbers lane_bits = {1,   2,   4,    8,    16,   32,   64,    128,
                               256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN};
    for (size_t first = 0; first < PARTS; first += AT_ONCE) {
        numbers sums[AT_ONCE] = {0};
        for (size_t plane = plane_count; plane-- > 0;)
#pragma GCC unroll 8
            for (size_t i = 0; i < AT_ONCE; i++) {
                int16_t part = ((const numbers *)planes)[plane][first + i];
                sums[i] += sums[i] - ((lane_bits & part) == lane_bits); /* true is −1 */
            }
        for (size_t i = 0; i < AT_ONCE; i++)
            ((numbers *)counts)[first + i] += sums[i];
    }
}

static inline uint32_t bit_length(uint32_t number)
{
    return 32 - (uint32_t)__builtin_clz(number | 1);
}

/* Goes band by band, so that the planes stay in the nearest cache. */
SG_INLINE void count_bits(const uint16_t *const *bitmaps, uint32_t count, uint32_t tiles,
                          int16_t *counts)
{
    bits planes[BAND][PLANES];
    for (size_t first = 0; first < tiles; first += BAND) {
        size_t length = SG_MIN(tiles - first, BAND);
        memset(planes, 0, length * sizeof *planes);
        for (uint32_t done = 0; done < count; done += GROUP)
            add_group(bitmaps + done, first, length, bit_length(SG_MIN(done + GROUP, count)),
                      planes);
        for (size_t at = 0; at < length; at++)
            unpack(planes[at], bit_length(count), counts + (first + at) * 8 * sizeof(bits));
    }
}

__attribute__((noinline)) static void
count_bits_portable(const uint16_t *const *bitmaps, uint32_t count, uint32_t tiles, int16_t *counts)
{
    count_bits(bitmaps, count, tiles, counts);
}

#if SG_X86
SG_AVX2 static void count_bits_avx2(const uint16_t *const *bitmaps, uint32_t count, uint32_t tiles,
                                    int16_t *counts)
{
    count_bits(bitmaps, count, tiles, counts);
}

SG_AVX512 static void count_bits_avx512(const uint16_t *const *bitmaps, uint32_t count,
                                        uint32_t tiles, int16_t *counts)
{
    count_bits(bitmaps, count, tiles, counts);
}
#endif

void sg_count_bits(simgraph_instructions instructions, const uint16_t **bitmaps, uint32_t count,
                   const uint16_t *empty, uint32_t tiles, int16_t *counts)
{
    for (uint32_t i = count; i % GROUP; i++)
        bitmaps[i] = empty;
    SG_VARIANT(instructions, count_bits)(bitmaps, count, tiles, counts);
}
