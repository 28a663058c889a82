/* Rankings: the best matches of each node, or the best pairs overall.
 *
 * Best is highest for a similarity and lowest for a distance. Scores that agree to about 12 digits
 * tie, and ties go to the lower id. A node is not its own match. Pairs with no evidence are left
 * out: a zero in a measure that is never negative, an infinite distance, or another component in a
 * global measure. pearson, covariance, euclidean and pa rank every candidate.
 *
 * On an undirected graph, best-N and cutoff queries whose sources and targets are the same set
 * take each unordered pair once, lower id first. A measure that is not symmetric then scores the
 * pair as score(u, v) + score(v, u), unless its scores are chances, which do not add up. */
#ifndef SIMGRAPH_RANK_H
#define SIMGRAPH_RANK_H

#include <simgraph/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A set of targets that is made once, for any number of queries and threads. */
typedef struct simgraph_filter simgraph_filter;

/* Which pairs a ranking considers. A node must pass the list, the type and the filter, if set.
 * A node listed twice counts once. A NULL list means every node, so an empty list needs a pointer
 * that is not NULL, which an empty std::vector may not give. */
typedef struct simgraph_query {
    size_t size;
    const simgraph_node *sources; /* NULL for every node; results follow this order */
    uint64_t source_count;
    const simgraph_node *targets; /* NULL for every node */
    uint64_t target_count;
    const char *source_type; /* NULL for any type */
    const char *target_type;
    bool exclude_links; /* leave out pairs with an edge from source to target: link prediction */
    bool worst;         /* rank from the other end */
    const simgraph_filter *filter; /* on targets, or NULL; a cursor does not need it kept */
    const double *cutoff; /* leave out pairs that score worse than this; NULL for no cutoff */
} simgraph_query;

/* Makes a filter that lets through the allowed nodes, or all for NULL, but for the excluded ones.
 * A list of targets costs each query time in proportion to its length, and a filter costs none. It
 * suits any graph on the same nodes. */
SIMGRAPH_API simgraph_status simgraph_filter_new(simgraph_context *ctx, const simgraph_graph *graph,
                                                 uint64_t allowed_count,
                                                 const simgraph_node *allowed,
                                                 uint64_t excluded_count,
                                                 const simgraph_node *excluded,
                                                 simgraph_filter **filter);

SIMGRAPH_API void simgraph_filter_free(simgraph_filter *filter);

/* A node that is not in the graph, described by the nodes that it links to. */
typedef struct simgraph_newcomer {
    size_t size;
    const simgraph_node *neighbors;
    uint64_t count;
    const double *weights; /* NULL for weights of 1 */
} simgraph_newcomer;

/* A stream of ranked pairs. It keeps its model alive, and serves one thread at a time. */
typedef struct simgraph_cursor simgraph_cursor;

/* Finds the k best targets of one source, best first. The arrays have room for k, and `count`
 * receives how many were found: none if the source is not of the query's source type. The query's
 * list of sources is not used.
 *
 * With a local measure this starts no thread, and takes time in proportion to the source's two-step
 * paths, or to the degrees of the targets listed. A measure that ranks every candidate may also
 * pass over the nodes that are not of the target type. */
SIMGRAPH_API simgraph_status simgraph_top_k(simgraph_context *ctx, const simgraph_model *model,
                                            const simgraph_query *query, simgraph_node source,
                                            uint32_t k, simgraph_node *targets, double *scores,
                                            uint32_t *count);

/* The same for a newcomer, with a local measure, a short walk, a recommender or learned. The graph
 * stays as it is, so the newcomer adds to no degree. The query's source type is the newcomer's
 * type. To pagerank, katz, katz-normalized and forest, its links are a set of weighted seeds. */
SIMGRAPH_API simgraph_status simgraph_top_k_newcomer(simgraph_context *ctx,
                                                     const simgraph_model *model,
                                                     const simgraph_query *query,
                                                     const simgraph_newcomer *newcomer, uint32_t k,
                                                     simgraph_node *targets, double *scores,
                                                     uint32_t *count);

/* Streams the k best targets of each source: source by source, best first within each. */
SIMGRAPH_API simgraph_status simgraph_cursor_top_k(simgraph_context *ctx,
                                                   const simgraph_model *model,
                                                   const simgraph_query *query, uint32_t k,
                                                   simgraph_cursor **cursor);

/* Streams the best `count` pairs overall, best first. It holds memory in proportion to `count`. */
SIMGRAPH_API simgraph_status simgraph_cursor_best(simgraph_context *ctx,
                                                  const simgraph_model *model,
                                                  const simgraph_query *query, uint64_t count,
                                                  simgraph_cursor **cursor);

/* Streams every pair at least as good as `cutoff`: source by source, best first within each. */
SIMGRAPH_API simgraph_status simgraph_cursor_cutoff(simgraph_context *ctx,
                                                    const simgraph_model *model,
                                                    const simgraph_query *query, double cutoff,
                                                    simgraph_cursor **cursor);

/* Fills the caller's columns with up to `capacity` pairs. `count` receives how many, and is 0 only
 * at the end. Rows past `count` may be overwritten. A NULL column is skipped. The work happens
 * here, so after a failure or a cancel the call can be repeated, and no pair is lost. */
SIMGRAPH_API simgraph_status simgraph_cursor_next(simgraph_context *ctx, simgraph_cursor *cursor,
                                                  uint64_t capacity, simgraph_node *sources,
                                                  simgraph_node *targets, double *scores,
                                                  uint64_t *count);

SIMGRAPH_API void simgraph_cursor_free(simgraph_cursor *cursor);

/* Turns scores into keys that follow the rule above: a larger key ranks first, and equal keys tie.
 * It lets a program merge rankings, such as those of a graph's shards. */
SIMGRAPH_API simgraph_status simgraph_rank_keys(simgraph_context *ctx, const simgraph_model *model,
                                                uint64_t count, const double *scores,
                                                int64_t *keys);

#ifdef __cplusplus
}
#endif

#endif
