/* Tails: what is left of a walk after its first step.
 *
 * Walks are linear, so a source's row is the sum of its neighbours' tails, each times the first
 * step to it. That pays where many sources share a hub whose tail is short. A tag of a million
 * people, who have twenty tags among them, has a tail of twenty entries after two more steps.
 *
 * A sum of tails rounds differently from one walk. So the graph alone decides which hubs have tails
 * and which sources use them, and a source's row has the same bits in every request. */
#ifndef SG_PRODUCT_WALKS_TAILS_H
#define SG_PRODUCT_WALKS_TAILS_H

#include "product/walks.h"

typedef struct sg_tails {
    uint32_t count;
    simgraph_node *hubs; /* in order of id */
    sg_vector *tails;    /* of each hub, with its nodes in no order */
} sg_tails;

/* Finds the short tails of at least the hubs that a request's sources link to. They last as long as
 * both the arena and the model. */
simgraph_status sg_tails_find(simgraph_context *ctx, sg_arena *arena, const simgraph_model *model,
                              const sg_row_request *request, const sg_tails **tails);

/* For a frontier after its first step: takes out the hubs that have tails, if most of the next
 * step's work is theirs. Returns whether it did. */
bool sg_tails_take_hubs(const sg_tails *tails, const sg_walks *walks, sg_frontier *frontier);

/* Adds those hubs' tails to the frontier, once the source's other walks have ended. */
void sg_tails_add(const sg_tails *tails, const sg_walks *walks, simgraph_node source,
                  sg_workspace *space);

#endif
