/* Tails: what is left of a walk after its first step.
 *
 * Walks are linear, so a source's row is the sum of its neighbours' tails, each times the first
 * step to it. That pays where many sources share a hub whose tail is short. A tag of a million
 * people, who have twenty tags among them, has a tail of twenty entries after two more steps. */
#ifndef SG_PRODUCT_WALKS_TAILS_H
#define SG_PRODUCT_WALKS_TAILS_H

#include "product/walks.h"

typedef struct sg_tails {
    uint32_t count;
    simgraph_node *hubs; /* in order of id */
    sg_vector *tails;    /* of each hub, with its nodes in no order */
} sg_tails;

/* Finds the short tails of the hubs that many of a request's sources link to. A failure is left on
 * the arena. */
sg_tails sg_tails_find(simgraph_context *ctx, sg_arena *arena, const sg_walks *walks,
                       const sg_row_request *request);

/* For a frontier after its first step: takes out the hubs that have tails, if most of the next
 * step's work is theirs. Returns whether it did. */
bool sg_tails_take_hubs(const sg_tails *tails, const sg_walks *walks, sg_frontier *frontier);

/* Adds those hubs' tails to the frontier, once the source's other walks have ended. */
void sg_tails_add(const sg_tails *tails, const sg_walks *walks, simgraph_node source,
                  sg_workspace *space);

#endif
