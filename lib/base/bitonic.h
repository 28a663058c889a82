/* Sorts a few hundred numbers by a fixed network of comparisons, which has no branch to mispredict.
 */
#ifndef SG_BASE_BITONIC_H
#define SG_BASE_BITONIC_H

#include "base/context.h"

enum { SG_BITONIC_MOST = 256, SG_BITONIC_BITS = 62 };

/* Sorts at most SG_BITONIC_MOST numbers of SG_BITONIC_BITS bits into rising order. The array has
 * room for SG_BITONIC_MOST. */
void sg_bitonic_sort(simgraph_instructions instructions, uint64_t *numbers, size_t count);

#endif
