/* The interaction matrix R: the block of the adjacency matrix that leads from one type of node to
 * another, without its empty rows and columns. */
#ifndef SG_MEASURES_LINEAR_INTERACTIONS_H
#define SG_MEASURES_LINEAR_INTERACTIONS_H

#include "graph/graph.h"

#define SG_NO_POSITION UINT32_MAX

/* R or its transpose. The matrix has `size` rows, and as many columns as the other has rows. */
typedef struct sg_interaction_side {
    sg_sparse matrix;
    const simgraph_node *nodes; /* for each row, rising */
    const uint32_t *positions;  /* each node's row, or SG_NO_POSITION */
} sg_interaction_side;

typedef struct sg_interactions {
    sg_interaction_side sources; /* R */
    sg_interaction_side targets; /* Rᵀ */
} sg_interactions;

/* Cuts R out of a matrix on the graph's nodes. Either type may be SG_ANY_TYPE. */
simgraph_status sg_interactions_new(simgraph_context *ctx, sg_arena *arena,
                                    const simgraph_graph *graph, const sg_sparse *matrix,
                                    const sg_sparse *transpose, int source_type, int target_type,
                                    sg_interactions *interactions);

/* Numbers the connected components of R as a graph with two sides, and counts them. `components`
 * has a place for each source, then one for each target. */
simgraph_status sg_interactions_components(simgraph_context *ctx,
                                           const sg_interactions *interactions,
                                           uint32_t *components, uint32_t *count);

/* The entries of a vector on the graph's nodes that belong to a side, numbered as its rows. */
sg_vector sg_interactions_restrict(const sg_interaction_side *side, sg_vector links,
                                   uint32_t *indices, double *values);

#endif
