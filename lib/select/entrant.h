/* An entrant in a race: one measure with one choice of arguments, and what it has found of the
 * hidden edges. */
#ifndef SG_SELECT_ENTRANT_H
#define SG_SELECT_ENTRANT_H

#include "model/model.h"
#include "select/validation.h"

typedef struct sg_entrant {
    const sg_spec *spec;
    sg_cost cost;           /* in the race */
    simgraph_model *model;  /* of the training graph; made when it is needed */
    bool unsuitable;        /* the measure refused the graph or the query */
    bool keeps_kinds_apart; /* as in model/kinds.h; known once it has had a model */
    bool tuned;             /* its measure has had its turn at tuning */

    uint32_t ranked;   /* sources so far, in the validation's order */
    uint8_t *outcomes; /* [source × depth + place] */
    uint64_t *keys;    /* of the same scores, or 0 past a list's end; only for the goal of pairs */
} sg_entrant;

/* The form in which a spec races. A measure that trains uses a smaller sample, as it may lose. */
sg_spec sg_trial_spec(const sg_spec *spec);

/* Ranks more sources, up to `count`. A new model borrows from `donor`, which may be NULL. The
 * results grow in `arena`. */
simgraph_status sg_entrant_extend(simgraph_context *ctx, sg_arena *arena,
                                  const sg_validation *validation, const simgraph_model *donor,
                                  uint32_t count, sg_entrant *entrant);

/* Frees the model, and keeps the results. */
void sg_entrant_rest(sg_entrant *entrant);

/* What each of the first `count` sources has gained from its hits, audit edges aside. A hit at
 * place p counts 1 / (1 + (p / k)²): like recall at k, but with less noise than a hard cut. */
simgraph_status sg_entrant_gains(simgraph_context *ctx, const sg_validation *validation,
                                 const sg_entrant *entrant, uint32_t count, double *gains);

/* How the first `count` sources did on the audit edges. */
typedef struct sg_audit {
    double found;  /* the recall of lists of k or, for pairs, of as many as were hidden */
    double chance; /* the same for a random ranking */
    uint64_t edges;
} sg_audit;

simgraph_status sg_entrant_audit(simgraph_context *ctx, const sg_validation *validation,
                                 const sg_entrant *entrant, uint32_t count, sg_audit *audit);

#endif
