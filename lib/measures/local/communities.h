/* The parameter `communities` of cn and ra, which gives each node's community as a number. */
#ifndef SG_MEASURES_LOCAL_COMMUNITIES_H
#define SG_MEASURES_LOCAL_COMMUNITIES_H

#include "measures/local/local.h"

extern const simgraph_parameter sg_communities_parameter;
extern const simgraph_parameter sg_within_inter_parameter;

/* Both change a new state, and do nothing without `communities`. */

/* Only the common neighbours in the community of both nodes count. */
simgraph_status sg_keep_within_communities(simgraph_context *ctx, simgraph_model *model,
                                           sg_local *local);

/* Turns cn into Soundarajan and Hopcroft's count, or into the within-inter ratio. */
simgraph_status sg_count_by_communities(simgraph_context *ctx, simgraph_model *model,
                                        sg_local *local);

#endif
