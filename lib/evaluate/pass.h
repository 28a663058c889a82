/* A pass over a model's rows, in which each listed target is known as a positive, a negative or no
 * candidate at all.
 *
 * A positive is recognised by its id and never by its score. So where a solver gives one pair
 * slightly different scores in two passes, a tie may break, but every pair still counts once. */
#ifndef SG_EVALUATE_PASS_H
#define SG_EVALUATE_PASS_H

#include "evaluate/fold.h"
#include "evaluate/tally.h"

/* Which pairs a pass takes, and how it scores them. */
typedef enum sg_pairing {
    SG_PAIRING_ORDERED,   /* score(u, v) */
    SG_PAIRING_UNORDERED, /* each pair once, from its lower id, scored both ways */
    SG_PAIRING_TWICE      /* the same scores, but from either end */
} sg_pairing;

typedef struct sg_pass {
    const sg_fold *fold;
    const simgraph_model *model;
    const sg_sparse *positives;
    sg_ranking ranking;
    bool both_ways;
    uint32_t workers;
    uint8_t **marks; /* for each worker and node: 0, or why the node is no negative of the row */
} sg_pass;

typedef struct sg_marked_row {
    const sg_pass *pass;
    const sg_row *row;
    uint8_t *marks;
    simgraph_node first_target; /* those with lower ids are no candidates */
    uint32_t worker;
    uint64_t index; /* among the sources of the run */
} sg_marked_row;

typedef void (*sg_marked_visitor)(void *data, const sg_marked_row *marked);

simgraph_status sg_pass_new(simgraph_context *ctx, sg_arena *arena, const sg_fold *fold,
                            const simgraph_model *model, const sg_sparse *positives,
                            sg_pairing pairing, sg_pass *pass);

/* Visits the rows of some sources. Their population is the size of the whole job. */
simgraph_status sg_pass_run(simgraph_context *ctx, const sg_pass *pass, sg_sources sources,
                            sg_marked_visitor visit, void *data);

/* Lists the sort_keys of the row's positives, in order of target. */
void sg_row_positives(const sg_marked_row *marked, uint64_t *sort_keys);

/* Lists the sort_keys of the sources' positives, source by source, from rows or else pair by pair.
 */
simgraph_status sg_pass_positives(simgraph_context *ctx, const sg_pass *pass, sg_sources sources,
                                  bool from_rows, uint64_t *sort_keys);

/* Whether the target at a position of the row is a negative. */
static inline bool sg_row_negative(const sg_marked_row *marked, uint32_t position)
{
    simgraph_node target = sg_row_target(marked->row, position);
    return target >= marked->first_target && !marked->marks[target];
}

/* How the pairs of the one ranking over all sources are taken. */
static inline sg_pairing sg_overall_pairing(const sg_fold *fold)
{
    return fold->split->domain.unordered ? SG_PAIRING_UNORDERED : SG_PAIRING_ORDERED;
}

#endif
