/* The sparse accumulator of Gustavson's row-by-row product: a dense array of sums, and a list of
 * the nodes that have one, so that a row costs only its own terms.
 *
 *     for (each entry z of the source's row)
 *         sg_accumulate(&sums, SG_TERM_SIGNED, 1, its weight, row z of the matrix, true);
 *     sg_accumulator_take(&sums, &result);
 */
#ifndef SG_PRODUCT_ACCUMULATOR_H
#define SG_PRODUCT_ACCUMULATOR_H

#include "graph/sparse.h"

#include <float.h>
#include <string.h>

/* Arrays over the nodes have this many spare places at the end, for vector loops to read. */
enum { SG_PADDING = 256 };

/* A sum is blank when all its bits are 0. A listed node whose sum is zero holds -0. */
typedef struct sg_accumulator {
    double *sums;    /* one for each node; all blank between rows */
    uint32_t *nodes; /* those whose sums are not blank, in the order of their first terms */
    size_t count;
} sg_accumulator;

/* A sparse vector in no order, with room for every node. */
typedef struct sg_frontier {
    uint32_t count;
    uint32_t *nodes;
    double *values;
} sg_frontier;

/* How a path's two weights a and b, and a factor f, make its term. */
typedef enum sg_term_kind {
    SG_TERM_NONE,    /* no path is followed */
    SG_TERM_MINIMUM, /* min(a, b), of positive weights */
    SG_TERM_PRODUCT, /* f a b, of positive numbers, and never rounded down to 0 */
    SG_TERM_SIGNED,  /* a b, of any sign; a term of 0 lists no node */
    SG_TERM_PLAIN    /* a b, at the least cost; a node is listed again whenever its sum is 0 */
} sg_term_kind;

static inline double sg_term(sg_term_kind kind, double factor, double a, double b)
{
    if (kind == SG_TERM_MINIMUM) return SG_MIN(a, b);
    return kind == SG_TERM_PRODUCT ? factor * (a * b) + DBL_MIN : a * b;
}

static inline bool sg_is_blank(const double *sum)
{
    uint64_t bits;
    memcpy(&bits, sum, sizeof bits);
    return bits == 0;
}

/* Adds to one node's sum. If `listing`, it lists a node whose sum was blank, without a branch. */
SG_INLINE void sg_accumulate_one(sg_accumulator *self, uint32_t node, double term, bool listing)
{
    if (listing) {
        self->nodes[self->count] = node;
        self->count += sg_is_blank(&self->sums[node]);
    }
    self->sums[node] += term;
}

SG_INLINE void sg_accumulate_terms(sg_accumulator *self, sg_term_kind kind, double factor,
                                   double weight, sg_vector row, bool weighted, bool listing)
{
    sg_accumulator own = *self; /* a copy stays in registers */
    double term = sg_term(kind, factor, weight, 1);
#pragma GCC unroll 4
    for (size_t i = 0; i < row.count; i++) {
        uint32_t node = row.indices[i];
        if (weighted) term = sg_term(kind, factor, weight, row.values[i]);
        if (kind == SG_TERM_SIGNED && term == 0) continue;
        sg_accumulate_one(&own, node, term, listing);
        if (kind == SG_TERM_SIGNED && own.sums[node] == 0) own.sums[node] = -0.0;
    }
    self->count = own.count;
}

/* The innermost loop of a product: adds a term for each entry of `row`, with `weight` as a and the
 * entry as b. Pass constants for `kind` and `listing`. */
SG_INLINE void sg_accumulate(sg_accumulator *self, sg_term_kind kind, double factor, double weight,
                             sg_vector row, bool listing)
{
    if (row.values)
        sg_accumulate_terms(self, kind, factor, weight, row, true, listing);
    else
        sg_accumulate_terms(self, kind, factor, weight, row, false, listing);
}

/* These two make empty ones for `size` nodes. The caller checks the arena. */
sg_accumulator sg_accumulator_new(simgraph_context *ctx, sg_arena *arena, uint32_t size);
sg_frontier sg_frontier_new(simgraph_context *ctx, sg_arena *arena, uint32_t size);

/* Moves the listed sums into a frontier, and leaves the accumulator blank. */
void sg_accumulator_take(sg_accumulator *self, sg_frontier *x);

/* x ← factor × start */
void sg_frontier_set(sg_frontier *x, sg_vector start, double factor);

/* Multiplies each value by its node's scale, unless the scales are NULL. */
void sg_frontier_scale(sg_frontier *x, const double *scales);

/* The entries of the matrix that a step would read. */
uint64_t sg_frontier_work(const sg_frontier *x, const sg_sparse *matrix);

/* x ← gain × x × matrix + keep × x, without its zeros. Returns the entries read. */
uint64_t sg_frontier_step(sg_frontier *x, sg_accumulator *sums, const sg_sparse *matrix,
                          double gain, double keep);

#endif
