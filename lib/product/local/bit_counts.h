/* Counts how many of a set of bitmaps have each bit: a positional population count. */
#ifndef SG_PRODUCT_LOCAL_BIT_COUNTS_H
#define SG_PRODUCT_LOCAL_BIT_COUNTS_H

#include "base/context.h"

/* Bitmaps are a whole number of tiles of SG_TILE bits, and aligned to one. Bit i is bit i % 16 of
 * word i / 16.
 */
enum { SG_TILE = 256, SG_TILE_WORDS = SG_TILE / 16, SG_MOST_BITMAPS = 2040 };

/* Adds to counts[i] the number of bitmaps whose bit i is set. `counts` has a place for each bit.
 * There are at most SG_MOST_BITMAPS. Their array has room for that many, and is padded with
 * `empty`. */
void sg_count_bits(simgraph_instructions instructions, const uint16_t **bitmaps, uint32_t count,
                   const uint16_t *empty, uint32_t tiles, int16_t *counts);

#endif
