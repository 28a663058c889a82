/* The k-th largest of some numbers, found without a branch on any one of them. */
#ifndef SG_BASE_QUICKSELECT_H
#define SG_BASE_QUICKSELECT_H

#include "base/masks.h"

enum { SG_QUICKSELECT_MOST = 1024, SG_SAMPLE = 16 };

/* For 1 ≤ k ≤ count ≤ SG_QUICKSELECT_MOST. No number is INT64_MIN, and the array may be read up to
 * the next multiple of SG_BLOCK. */
int64_t sg_kth_largest(simgraph_instructions instructions, const int64_t *numbers, size_t count,
                       size_t k);

/* The same for any SG_SAMPLE numbers. */
SG_INLINE int64_t sg_kth_of_sample(const int64_t *sample, int64_t k)
{
    int64_t higher[SG_SAMPLE] = {0};
    for (size_t other = 0; other < SG_SAMPLE; other++)
#pragma omp simd
        for (size_t lane = 0; lane < SG_SAMPLE; lane++)
            higher[lane] += sample[other] > sample[lane];
    int64_t least = INT64_MAX;
#pragma omp simd reduction(min : least)
    for (size_t lane = 0; lane < SG_SAMPLE; lane++) {
        int64_t own = higher[lane] < k ? sample[lane] : INT64_MAX;
        least = SG_MIN(least, own);
    }
    return least;
}

#endif
