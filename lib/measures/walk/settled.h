/* When a row that is known only to within an absolute error is good enough for a ranking. */
#ifndef SG_MEASURES_WALK_SETTLED_H
#define SG_MEASURES_WALK_SETTLED_H

#include "model/model.h"
#include "model/selection.h"

/* Whether the ranking takes so little of each row that a rough one may do. */
bool sg_ranking_takes_the_top(const sg_ranking *ranking);

/* Makes one worker's scratch selection. The caller checks the arena. */
void sg_settling_init(simgraph_context *ctx, sg_arena *arena, const sg_ranking *ranking,
                      uint32_t size, sg_selection *leaders);

typedef struct sg_rough_row {
    const sg_row *row;
    double *scores; /* the row's own, to write to */
    double error;
    double negligible; /* scores that an error of this share cannot tell apart are equal */
    const sg_sparse
        *links; /* the symmetric matrix behind the scores, or its double cover; or NULL */
} sg_rough_row;

/* A score that all which the ranking takes from the row must reach, or 0. `leaders` receives the
 * listed targets that it might take. */
double sg_ranking_level(const sg_ranking *ranking, uint32_t worker, sg_rough_row rough,
                        sg_selection *leaders);

/* Whether the error leaves the ranking's order in no doubt. Scores that tie are made equal. */
bool sg_settle(const sg_ranking *ranking, uint32_t worker, sg_rough_row rough,
               sg_selection *leaders);

/* For rows whose ties survive their error: whether the ranking will take nothing below `trusted`,
 * the least score whose relative error is within the tolerance. A row is `complete` if its zeros
 * are true zeros. */
bool sg_row_is_settled(const sg_ranking *ranking, uint32_t worker, const sg_row *row,
                       double trusted, bool complete);

/* Drops the indices that are done from a list, and returns how many are left. */
uint64_t sg_keep_unsettled(uint64_t *indices, const bool *done, uint64_t count);

#endif
