/* Sorts the entries that a list of edges gives an adjacency matrix, by row and then column.
 *
 * One pass deals the entries into buckets of consecutive rows. Each bucket then fits in cache,
 * where a radix sort finishes it. Both steps are stable, so repeats stay in the order listed, and
 * the time is linear however uneven the degrees are. */
#ifndef SG_GRAPH_BUCKETS_H
#define SG_GRAPH_BUCKETS_H

#include "base/memory.h"

#include <simgraph/graph.h>

typedef struct sg_entries {
    void *keys;  /* row << column_bits | column */
    bool narrow; /* keys are cut to 32 bits, since those above are the same throughout a bucket */
    /* 2 × the edge's place in the list, + 1 for its mirror. NULL without weights, costs and times.
     */
    uint64_t *origins;
} sg_entries;

typedef struct sg_buckets {
    uint32_t count;
    unsigned row_bits; /* row r is in bucket r >> row_bits */
    unsigned column_bits;
    uint64_t *starts; /* count + 1 places in `entries` */
    uint64_t largest; /* the entries in the fullest bucket */
    sg_entries entries;
    uint64_t loops; /* these and the edges of weight 0 give no entry */
    uint64_t zero_weights;
} sg_buckets;

static inline size_t sg_key_size(sg_entries entries)
{
    return entries.narrow ? sizeof(uint32_t) : sizeof(uint64_t);
}

static inline uint64_t sg_entry_key(sg_entries entries, uint64_t place)
{
    return entries.narrow ? ((uint32_t *)entries.keys)[place] : ((uint64_t *)entries.keys)[place];
}

static inline sg_entries sg_entries_from(sg_entries entries, uint64_t first)
{
    return (sg_entries){(char *)entries.keys + first * sg_key_size(entries), entries.narrow,
                        entries.origins ? entries.origins + first : NULL};
}

/* Deals out checked edges. An undirected edge gives an entry each way. */
simgraph_status sg_buckets_fill(simgraph_context *ctx, sg_arena *arena, const simgraph_edges *edges,
                                sg_buckets *buckets);

/* Sorts one bucket into `sorted`, and leaves its own place free for other use. Any thread. */
void sg_buckets_sort(const sg_buckets *buckets, uint32_t bucket, sg_entries sorted);

#endif
