/* Models that multiply a matrix of links A and a matrix of peers S, as S A or as A S. */
#ifndef SG_MEASURES_VOTING_VOTES_H
#define SG_MEASURES_VOTING_VOTES_H

#include "measures/voting/peers.h"
#include "product/workspace.h"

typedef struct sg_votes {
    sg_pool pool;
    sg_sparse links;
    sg_sparse reverse_links; /* Aᵀ; read on an undirected graph only */
    sg_peers peers;
    bool target_side; /* A S */
    /* For a walk: the links are the chances of its steps raised to `power`, so a newcomer's must
     * be too, and no vote is negative. */
    bool walks;
    double power;
} sg_votes;

/* Gives a model its methods and a blank state, whose base model it will free. The caller fills the
 * state in and starts its peers. */
simgraph_status sg_votes_new(simgraph_context *ctx, simgraph_model *model, sg_votes **votes);

#endif
