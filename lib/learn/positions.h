/* Positions: a unit vector for each node, such that nodes in one region of the graph point the same
 * way. They tell near from far where walks from the source do not reach. */
#ifndef SG_LEARN_POSITIONS_H
#define SG_LEARN_POSITIONS_H

#include "learn/features.h"
#include "learn/links.h"

enum { SG_RANGES = 2, SG_POSITION_QUADS = 4 };

/* All zero for a node without links. */
typedef struct sg_position {
    sg_quad coordinates[SG_POSITION_QUADS];
} sg_position;

/* Fills positions[node * SG_RANGES + range]. Components are numbered below the node count. */
simgraph_status sg_positions_find(simgraph_context *ctx, const sg_links *links,
                                  const uint32_t *components, uint64_t seed,
                                  sg_position *positions);

/* The positions of a node that is not in the graph, from those of its neighbours. */
void sg_positions_among(const sg_position *positions, sg_link_list links,
                        sg_position found[SG_RANGES]);

static inline float sg_squared_distance(const sg_position *a, const sg_position *b)
{
    sg_quad squares = {0};
    for (size_t i = 0; i < SG_POSITION_QUADS; i++) {
        sg_quad difference = a->coordinates[i] - b->coordinates[i];
        squares += difference * difference;
    }
    return (squares[0] + squares[1]) + (squares[2] + squares[3]);
}

#endif
