/* The edges that a race hides from its entrants, and the sources that it asks them about.
 *
 * A quarter of the hidden edges are audit edges. They play no part in choosing, so the figures
 * reported from them are free of the luck that made the winner win. */
#ifndef SG_SELECT_VALIDATION_H
#define SG_SELECT_VALIDATION_H

#include "evaluate/fold.h"
#include "model/spec.h"

/* What the chosen measure is for. */
typedef struct sg_goal {
    bool pairs; /* the best k pairs overall, and not the best k targets of each source */
    double k;
    uint64_t seed;
    const char *source_type; /* or NULL for any */
    const char *target_type;
} sg_goal;

typedef enum sg_hit_kind { SG_MISS, SG_HIT, SG_AUDIT_HIT } sg_hit_kind;

typedef struct sg_validation {
    sg_goal goal;
    simgraph_split *split;
    sg_fold fold;
    bool by_time; /* the hidden edges are the latest */
    /* Sources that have a hidden edge, in random order. An entrant ranks the first so many. */
    const simgraph_node *sources;
    uint32_t source_count;
    uint32_t population; /* from which they were drawn */
    uint32_t depth;      /* of their rankings */
    sg_arena arena;
} sg_validation;

/* Leaves `source_count` at 0 if the graph has too few edges to hide. The caller closes the
 * validation, even after a failure. */
simgraph_status sg_validation_open(simgraph_context *ctx, const simgraph_graph *graph, sg_goal goal,
                                   sg_validation *validation);
void sg_validation_close(sg_validation *validation);

/* Whether a pair is a hidden edge, and of which kind. */
sg_hit_kind sg_validation_outcome(const sg_validation *validation, simgraph_node source,
                                  simgraph_node target);

/* The hidden edges of the sample's i-th source. */
static inline sg_vector sg_validation_hidden(const sg_validation *validation, uint32_t i)
{
    return sg_sparse_row(&validation->fold.positives, validation->sources[i]);
}

/* Whether a failure says only that a measure or a split does not suit the graph. */
static inline bool sg_is_unsuitable(simgraph_status status)
{
    return status == SIMGRAPH_ERROR_UNSUPPORTED || status == SIMGRAPH_ERROR_INPUT ||
           status == SIMGRAPH_ERROR_LIMIT || status == SIMGRAPH_ERROR_ACCURACY;
}

#endif
