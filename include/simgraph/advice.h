/* Advice: a good measure for a job, for callers who have not chosen one. */
#ifndef SIMGRAPH_ADVICE_H
#define SIMGRAPH_ADVICE_H

#include <simgraph/graph.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum simgraph_job {
    SIMGRAPH_JOB_SIMILAR = 0, /* find or score nodes that are alike */
    SIMGRAPH_JOB_PREDICT = 1, /* find missing links, or recommend */
    SIMGRAPH_JOB_CLUSTER = 2,
    SIMGRAPH_JOB_PROJECT = 3, /* weigh each pair of nodes by the neighbours that they share */
    SIMGRAPH_JOB_PREDICT_BY_RULE = 4 /* predict with a fixed measure, which needs no search */
} simgraph_job;

/* Room for any advice, with its terminating NUL, unless it names types of over 192 bytes in all. */
#define SIMGRAPH_ADVICE_SIZE 256

/* Writes a measure string into `measure`, which has room for `capacity` bytes. Either
 * type may be NULL, for any. It fails if no chain of relations joins the two types.
 *
 * To predict links it gives auto, with the types, unless no link joins the two types. Otherwise it
 * follows these rules:
 *
 *     nodes that are alike, and clusters             cosine
 *     missing links                                  ra
 *     the same in a directed graph                   vote; local-path below 2 arcs a node
 *     the same in a graph of two sides               rp3
 *     between linked types, as person to movie       rp3
 *     across a third type, as person to category     pearson:via=movie
 *     between types further apart                    rp3 or pagerank
 *     a projection                                   cn
 *
 * On a directed graph the other measures follow arcs both ways. Later releases may give other
 * advice, so name the measure where results must not change. It takes time linear in the graph at
 * most. */
SIMGRAPH_API simgraph_status simgraph_advise(simgraph_context *ctx, const simgraph_graph *graph,
                                             simgraph_job job, const char *source_type,
                                             const char *target_type, size_t capacity,
                                             char *measure);

/* Tells a measure that suits itself to its query, as auto does, what the query will be: the types,
 * either of which may be NULL, and the N of a best-N query or 0 for any other. Parameters that the
 * string sets are kept, and other measures stay as they are. It writes the canonical string into
 * `result`, which has room for `capacity` bytes and may be the same array as `measure`. */
SIMGRAPH_API simgraph_status simgraph_measure_aim(simgraph_context *ctx, const char *measure,
                                                  const char *source_type, const char *target_type,
                                                  uint64_t pair_count, size_t capacity,
                                                  char *result);

#ifdef __cplusplus
}
#endif

#endif
