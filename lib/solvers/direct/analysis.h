/* What a factorisation will look like and cost, known before any arithmetic.
 *
 * In a minimum-degree order, a graph is a sparse rim around a dense core that holds nearly all the
 * fill. The rim is eliminated node by node, and the core as a full matrix. */
#ifndef SG_SOLVERS_DIRECT_ANALYSIS_H
#define SG_SOLVERS_DIRECT_ANALYSIS_H

#include "solvers/elimination.h"

/* One way to divide the nodes: the core starts wherever a node has this many neighbours left. */
typedef struct sg_division {
    uint32_t threshold;
    uint32_t core_size;
    uint64_t rim_entries;
    double rim_products; /* multiplications to eliminate the rim */
    double mean_path;    /* the entries along an elimination path, */
    double mean_contact; /* the core nodes that it ends in, */
    double mean_square;  /* and their square */
} sg_division;

enum { SG_MAX_DIVISIONS = 64 };

/* Arrays are by position in the order. */
typedef struct sg_analysis {
    uint32_t size;
    uint32_t *nodes;
    uint32_t *parents; /* the first neighbour that a node leaves, as a position, or SG_NONE */
    uint32_t *counts;  /* the neighbours that it leaves */
    uint32_t *peaks;   /* the largest count in its subtree */
    uint32_t division_count;
    sg_division divisions[SG_MAX_DIVISIONS]; /* the last has no core */
} sg_analysis;

/* The memory that sg_analyze needs at its peak. */
static inline double sg_analysis_bytes(const sg_sparse *pattern)
{
    return 6 * (double)sg_sparse_entries(pattern) + 100.0 * pattern->size;
}

simgraph_status sg_analyze(simgraph_context *ctx, sg_arena *arena, const sg_sparse *pattern,
                           sg_analysis *analysis);

#endif
