/* Rankings that are read from a factor outwards from the source, until nothing further can rank. On
 * a road map that takes some dozens of nodes, however large the map. */
#ifndef SG_MEASURES_WALK_FLOOD_H
#define SG_MEASURES_WALK_FLOOD_H

#include "model/model.h"
#include "solvers/local/attempts.h"
#include "solvers/solver.h"

/* The order in which a flood takes the nodes. */
typedef enum sg_flood_height {
    SG_FLOOD_BY_ENTRY,   /* the largest entry of the source's column of M⁻¹ first */
    SG_FLOOD_BY_SCORE,   /* the largest score first */
    SG_FLOOD_BY_DISTANCE /* the least drop in the entry first, with a little more for each edge */
} sg_flood_height;

/* Nodes are numbered as in `links`. The callbacks run in a parallel loop. */
typedef struct sg_flood {
    const simgraph_model *model;
    const sg_row_request *request;
    const sg_sparse *links;     /* symmetric */
    const simgraph_node *nodes; /* their ids in the graph, or NULL if those are the same */
    sg_solver *solver;
    uint64_t total; /* the rows that the whole query wants of the solver */
    sg_attempt_account *account;
    sg_flood_height height;

    /* Runs once there is a factor, before the other callbacks and on the calling thread; or NULL.
     */
    simgraph_status (*start)(simgraph_context *ctx, const void *data);
    uint32_t (*source_of)(const void *data, simgraph_node source);
    /* `entry` is (M⁻¹)_source,target. A score that is in doubt is NaN. */
    double (*score)(const void *data, uint32_t source, uint32_t target, double entry);
    /* A score that no node beyond the flood's shore beats. By entry or score, `bound` is the
     * largest on the shore. By distance, it is at most the effective resistance from the source to
     * the shore. */
    double (*best_beyond)(const void *data, uint32_t source, double bound);
    const void *data;
} sg_flood;

/* Local methods need far less once a ranking's floors have risen. This is how many of `count` rows
 * to finish first, by whatever method, so that they do. */
static inline uint64_t sg_leading_rows(const sg_row_request *request, uint64_t count)
{
    uint64_t few = (uint64_t)32 * request->workers;
    return request->ranking && request->ranking->floors && count > 8 * few ? few : count;
}

/* Visits the rows that a flood can rank, and leaves the indices of the others in the list. It does
 * nothing unless the query is large enough for the solver to factorise. */
simgraph_status sg_flood_rows(simgraph_context *ctx, const sg_flood *flood, uint64_t *indices,
                              uint64_t *count);

#endif
