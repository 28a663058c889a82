/* One worker's memory. A model keeps its workspaces, clean, between queries, so that a small query
 * costs nothing in proportion to the graph. */
#ifndef SG_MEASURES_LOCAL_WORKSPACE_H
#define SG_MEASURES_LOCAL_WORKSPACE_H

#include "measures/local/fan.h"
#include "measures/local/sieve.h"

enum { SG_FLAT_PATHS = 2048, SG_FLAT_FANS = 256, SG_MAX_SKIPPED = 6 };

typedef struct sg_workspace {
    sg_selection selection;
    double *overlaps;       /* one for each node; all 0 between sources */
    simgraph_node *reached; /* the nodes whose overlaps are not 0 */
    int16_t *counts;        /* the same, in a dense sweep that only counts */
    double *scores;         /* room for a whole row */
    sg_fan *fans;
    const sg_fan *skipped[SG_MAX_SKIPPED];
    uint32_t fan_room;
    uint64_t selection_room;
    double batch[SG_BATCH]; /* the overlaps of some targets, then their scores */
    double sizes[SG_BATCH]; /* their profiles */
    double sums[SG_BATCH];
    simgraph_node path_ends[SG_FLAT_PATHS + SG_PADDING]; /* short fans, laid end to end */
    uint8_t path_fans[SG_FLAT_PATHS + SG_PADDING];
    sg_arena arena;
    struct sg_workspace *next;
} sg_workspace;

typedef struct sg_workspace_needs {
    uint32_t fans;
    bool whole_rows;
    bool counts;
    const sg_ranking *ranking; /* to select for, or NULL */
} sg_workspace_needs;

/* The workspaces of one query. */
typedef struct sg_crew {
    uint32_t count;
    sg_workspace **spaces;
    sg_workspace *only; /* a crew of one needs no array */
    sg_arena arena;
} sg_crew;

/* Borrows a workspace for each of `wanted` workers, or for fewer if memory is short. Return the
 * crew even after a failure. */
simgraph_status sg_crew_borrow(simgraph_context *ctx, const simgraph_model *model, uint32_t wanted,
                               sg_workspace_needs needs, sg_crew *crew);
void sg_crew_return(const simgraph_model *model, sg_crew *crew);

void sg_workspaces_free(simgraph_model *model);

#endif
