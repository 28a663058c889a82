/* The best targets of a source whose paths reach much of the graph, or of one cluster.
 *
 * No list of targets is kept. The overlaps are added up in an array, which is then scanned for
 * those above the overlap bound. That array is permuted so that like nodes are side by side. They
 * then tend to be on the same posting lists, and one value of the bound serves many of them.
 *
 *     permutation.c      the positions, and the posting lists in terms of them
 *     dense_plan.c       what a source would cost, and how to add its lists
 *     dense_estimate.c   which sums are worth adding up
 *     dense.c            the adding
 *     dense_scan.c       the scan
 *
 * Positions form runs of SG_RUN, which a list adds to under one mask; blocks of SG_BLOCK, which the
 * scan tests at once; and tiles of SG_TILE, which are scanned only if a path ends in them. */
#ifndef SG_PRODUCT_LOCAL_DENSE_H
#define SG_PRODUCT_LOCAL_DENSE_H

#include "base/masks.h"
#include "product/local/bit_counts.h"
#include "product/local/kernel.h"

enum { SG_RUN = 32, SG_BLOCKS_PER_TILE = SG_TILE / SG_BLOCK };

/* A posting list's members in one run. */
typedef struct sg_masked_run {
    uint32_t first; /* position */
    uint32_t mask;
} sg_masked_run;

/* A posting list in the permutation's `words`. If it has at least `tile_words` targets, it starts
 * with that many words, which have a bit for each tile that it touches. Then come its masked runs
 * or, where those would be too empty to pay, its targets' positions in order of id. */
typedef struct sg_permuted_list {
    uint64_t start;         /* of the runs or positions */
    uint32_t run_count;     /* 0 for positions */
    uint32_t tile_count;    /* that it touches */
    const uint16_t *bitmap; /* of its positions, if it is long and has no weights; else NULL */
} sg_permuted_list;

typedef struct sg_permutation {
    const simgraph_node *nodes; /* at each position */
    const uint32_t *positions;  /* of each node */
    uint32_t tile_count;
    uint32_t tile_words;
    const double *block_sizes;      /* the least in each block */
    const simgraph_node *block_ids; /* the least, or SIMGRAPH_NO_NODE if its classes differ */
    const sg_permuted_list *lists;  /* for each column */
    const uint32_t *words;
    const uint16_t *empty_bitmap; /* NULL if no list has a bitmap */
} sg_permutation;

/* Whether enough sources reach far enough to pay for a permutation, and there is room for it. */
bool sg_permutation_pays(const simgraph_context *ctx, const sg_local *local);

/* Makes one. `by_size` is from sg_order_by_size, or NULL if the formula has no sizes. A failure is
 * left on the arena. */
const sg_permutation *sg_permutation_new(simgraph_context *ctx, sg_arena *arena,
                                         const simgraph_model *model, const simgraph_node *by_size);

/* Roughly what the dense way saves on a source with so many paths, or 0. */
double sg_dense_saving(uint64_t paths, uint32_t node_count, bool counts);

/* The least mean number of targets in a list's runs that makes masks pay. */
double sg_least_fill(simgraph_instructions instructions, bool counts);

static inline uint32_t sg_tile_count(uint32_t node_count)
{
    return node_count / SG_TILE + 1;
}

static inline void sg_mark_tile(uint32_t *tiles, uint32_t position)
{
    tiles[position / SG_TILE / 32] |= 1U << position / SG_TILE % 32;
}

/* The size of a worker's sg_dense_space, and how that much zeroed memory is shared out. */
uint64_t sg_dense_bytes(uint32_t node_count);
sg_dense_space sg_dense_space_in(void *memory, uint32_t node_count);

/* What sg_local_offer_densely would cost, where walking one path and listing its end costs 1. It
 * may stop at any cost above the budget. Otherwise it leaves its plan in the search. */
double sg_local_plan_densely(sg_local_search *row, double budget);

/* Follows that plan: offers every target that has an overlap, and leaves the overlaps blank. */
void sg_local_offer_densely(sg_local_search *row);

/* Puts the positions of the best targets, and a few more, in the accumulator's list, and counts
 * them. The source has at most SG_MOST_BITMAPS lists, the formula no sizes, and the filter excludes
 * no more than its links. */
uint32_t sg_local_shortlist(sg_local_search *row);

/* Blanks the overlaps of the source, and of the links that the filter excludes. */
void sg_local_exclude_densely(const sg_local_search *row, sg_cells cells);

/* Offers the targets in some tiles, and leaves their overlaps blank. */
void sg_local_scan_tiles(sg_local_search *row, sg_cells cells, const uint32_t *tiles, size_t count);

#endif
