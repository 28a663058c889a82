/* Local push, after Andersen, Chung and Lang: it solves M x = b near a sparse b, in time and memory
 * that follow the nodes it touches and not the size of M. */
#ifndef SG_SOLVERS_LOCAL_PUSH_H
#define SG_SOLVERS_LOCAL_PUSH_H

#include "graph/sparse.h"

typedef struct sg_touched_node {
    double solution;
    double residual; /* of b − Mx */
    uint32_t node;
    uint32_t degree; /* at least 1; or 0 until it is needed */
    bool queued;
} sg_touched_node;

/* One worker's state, for M = diag(diagonal) − arcsᵀ. */
typedef struct sg_local_push {
    _Alignas(64) sg_sparse arcs;
    const double *diagonal;
    double relaxation; /* ω; at 1, no residual is ever negative, and so no solution too high */
    uint32_t capacity;
    sg_touched_node *touched;
    uint32_t count;
    uint64_t work; /* the arcs followed since the start */

    struct sg_push_slot *table; /* finds a node in `touched` */
    uint32_t table_bits;
    uint32_t *queue;
} sg_local_push;

/* Makes room for `capacity` touched nodes. The caller checks the arena. */
sg_local_push sg_local_push_new(simgraph_context *ctx, sg_arena *arena, const sg_sparse *arcs,
                                const double *diagonal, double relaxation, uint32_t capacity);

/* Starts from x = 0, and pushes each node of b once. It returns false if they overfill the room. */
bool sg_local_push_start(sg_local_push *push, sg_vector side);

typedef enum sg_push_outcome { SG_PUSH_DONE, SG_PUSH_PAUSED, SG_PUSH_FULL } sg_push_outcome;

/* Pushes until no residual exceeds `threshold` times its node's degree. It pauses once `work` has
 * passed the limit, and may then be called again. A push that is full must be started anew. */
sg_push_outcome sg_local_push_run(sg_local_push *push, double threshold, uint64_t work_limit);

#endif
