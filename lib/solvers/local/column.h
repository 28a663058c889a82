/* A column of M⁻¹ for a symmetric M, read from its factor one entry at a time. Entries near the
 * column's node share most of their work, so a few hundred cost little more than one. */
#ifndef SG_SOLVERS_LOCAL_COLUMN_H
#define SG_SOLVERS_LOCAL_COLUMN_H

#include "base/bits.h"
#include "solvers/direct/factor.h"

/* A set that takes as long to empty as it has members. */
typedef struct sg_node_set {
    uint64_t *bits;
    uint32_t *members;
    uint32_t count;
} sg_node_set;

/* Makes room for `most` members below `size`. The caller checks the arena. */
static inline sg_node_set sg_node_set_new(simgraph_context *ctx, sg_arena *arena, uint32_t size,
                                          uint32_t most)
{
    return (sg_node_set){SG_NEW_ZEROED(ctx, arena, uint64_t, sg_bit_words(size)),
                         SG_NEW(ctx, arena, uint32_t, most), 0};
}

/* The node must not be a member yet. */
static inline void sg_node_set_add(sg_node_set *set, uint32_t node)
{
    sg_bit_set(set->bits, node);
    set->members[set->count++] = node;
}

static inline void sg_node_set_empty(sg_node_set *set)
{
    while (set->count > 0)
        set->bits[set->members[--set->count] / 64] = 0;
}

/* Of the columns that a ranking starts to read entry by entry, those that it can expect to need
 * whole. A factor is shaped for these: its dense core pays only if there are many. */
static inline uint64_t sg_whole_columns(const sg_sparse *links, uint64_t columns)
{
    return sg_is_thin(links) ? (columns + 31) / 32 : columns;
}

/* Makes the factor, with the inverse of its core, if a query of that many unit vectors calls for
 * it. Its arrays live as long as the solver. Otherwise its size is 0. */
simgraph_status sg_factor_for_rows(simgraph_context *ctx, sg_solver *solver, uint64_t rows,
                                   sg_factor *factor);

/* One worker's state. */
typedef struct sg_column {
    const sg_factor *factor;
    uint32_t source;
    sg_node_set known; /* the nodes whose entries have been found */
    double *entries;   /* by node */
    /* Where the source's elimination path leads into the core, and what flows in there. */
    uint32_t contact_count;
    uint32_t *contacts;
    double *flows;
    uint32_t *stack;
    uint64_t work; /* entries of the factor read since the start */
} sg_column;

/* The caller checks the arena. */
sg_column sg_column_new(simgraph_context *ctx, sg_arena *arena, const sg_factor *factor);

void sg_column_start(sg_column *column, uint32_t source);

/* It is accurate to SG_ROUNDING of itself. */
double sg_column_entry(sg_column *column, uint32_t node);

/* The work since the start, as a share of what the whole column would take. */
double sg_column_cost(const sg_column *column);

#endif
