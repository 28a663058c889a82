/* Exchange: what a binding to another language needs, a whole column at a time.
 *
 * The Arrow calls use the Arrow C stream interface, and link to no Arrow library. Take the
 * definition of `struct ArrowArrayStream` from any of them, or from the specification. */
#ifndef SIMGRAPH_EXCHANGE_H
#define SIMGRAPH_EXCHANGE_H

#include <simgraph/builder.h>
#include <simgraph/rank.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ArrowArrayStream;

/* The strings that a node has. */
typedef enum simgraph_property {
    SIMGRAPH_PROPERTY_LABEL = 0, /* in a graph without labels, the decimal id */
    SIMGRAPH_PROPERTY_NAME = 1,  /* empty for a node without a display name */
    SIMGRAPH_PROPERTY_TYPE = 2   /* empty in a graph without types */
} simgraph_property;

/* Copies a string of each of `count` nodes, end to end. NULL `nodes` are the first `count`. `size`
 * receives the bytes that the strings take, and `bytes` has them all if `capacity` was enough, so
 * ask first with 0. Each ends in NUL; or, with room for count + 1 `offsets`, none does, and string
 * i runs from `offsets[i]` up to `offsets[i + 1]`, as in Arrow. */
SIMGRAPH_API simgraph_status simgraph_graph_strings(simgraph_context *ctx,
                                                    const simgraph_graph *graph,
                                                    simgraph_property property, uint64_t count,
                                                    const simgraph_node *nodes, uint64_t capacity,
                                                    char *bytes, uint64_t *offsets, uint64_t *size);

/* The labels of `count` nodes as integers. NULL `nodes` are the first `count`. A label that is not
 * the plain decimal text of a 64-bit integer, such as "007", fails with SIMGRAPH_ERROR_INPUT. */
SIMGRAPH_API simgraph_status simgraph_graph_integer_labels(simgraph_context *ctx,
                                                           const simgraph_graph *graph,
                                                           uint64_t count,
                                                           const simgraph_node *nodes,
                                                           int64_t *integers);

/* Finds the node of each of `count` labels, as simgraph_graph_find does. With `allow_unknown`, a
 * label that no node has gives SIMGRAPH_NO_NODE instead of a failure. */
SIMGRAPH_API simgraph_status simgraph_graph_find_all(simgraph_context *ctx,
                                                     const simgraph_graph *graph, uint64_t count,
                                                     const simgraph_labels *labels,
                                                     bool allow_unknown, simgraph_node *nodes);

/* Lends the adjacency matrix, whose arrays live as long as the graph. Set `csr->size` first. Rows
 * are sorted, the offsets are the 64-bit ones, and an undirected edge stands in both its rows. */
SIMGRAPH_API simgraph_status simgraph_graph_csr(simgraph_context *ctx, const simgraph_graph *graph,
                                                simgraph_csr *csr);

/* Counts the arcs into each node. In an undirected graph, that is its degree. */
SIMGRAPH_API simgraph_status simgraph_graph_in_degrees(simgraph_context *ctx,
                                                       const simgraph_graph *graph,
                                                       uint32_t *degrees);

/* Which columns of an Arrow table make the edges. A name matches exactly, or else in any letter
 * case. Labels are strings or integers; weights and costs are numbers of any kind; times are
 * numbers, dates or timestamps. Any column may be dictionary-encoded. */
typedef struct simgraph_arrow_edges {
    size_t size;
    const char *source; /* NULL for "source" */
    const char *target; /* NULL for "target" */
    const char *weight; /* NULL for "weight" if there is such a column, unless `unweighted` */
    const char *cost;   /* NULL for none */
    const char *time;   /* NULL for none */
    /* The type of the nodes at each end. One alone serves for both ends. */
    const char *source_type;
    const char *target_type;
    bool unweighted;
    bool directed;
    simgraph_mirrored mirrored;
} simgraph_arrow_edges;

/* Adds the rows of an Arrow table as a relation of their own, a batch at a time. A null fails with
 * SIMGRAPH_ERROR_INPUT, and names its column and row. Without types, so do ends that look like two
 * kinds of node. The call releases the stream, whatever the outcome. */
SIMGRAPH_API simgraph_status simgraph_builder_add_arrow(simgraph_context *ctx,
                                                        simgraph_builder *builder,
                                                        struct ArrowArrayStream *stream,
                                                        const simgraph_arrow_edges *edges);

/* A column of labels that was copied out of Arrow, for any call that takes simgraph_labels. */
typedef struct simgraph_column simgraph_column;

/* Copies the column of this name from a stream of a table, or all of a stream of one column, where
 * the name serves only in messages. A null fails with SIMGRAPH_ERROR_INPUT, and values that are
 * neither strings nor 64-bit integers with SIMGRAPH_ERROR_UNSUPPORTED. The call releases the
 * stream, whatever the outcome. */
SIMGRAPH_API simgraph_status simgraph_column_from_arrow(simgraph_context *ctx,
                                                        struct ArrowArrayStream *stream,
                                                        const char *name, simgraph_column **column);

SIMGRAPH_API void simgraph_column_free(simgraph_column *column);

SIMGRAPH_API uint64_t simgraph_column_count(const simgraph_column *column);

/* Its `integers`, or its `bytes` and `offsets`, without a type. They live as long as the column. */
SIMGRAPH_API const simgraph_labels *simgraph_column_labels(const simgraph_column *column);

/* How a column of results names its nodes. */
typedef enum simgraph_key {
    SIMGRAPH_KEY_LABEL = 0,   /* large strings */
    SIMGRAPH_KEY_INTEGER = 1, /* int64, as by simgraph_graph_integer_labels */
    SIMGRAPH_KEY_ID = 2       /* uint32 */
} simgraph_key;

typedef struct simgraph_arrow_results {
    size_t size;
    simgraph_key key;
    uint32_t batch_rows; /* the most in a batch; 0 for 65,536 */
} simgraph_arrow_results;

/* Makes a stream of a cursor's rows: source, target and score, then source_type and target_type if
 * the graph has types. On success the stream owns the cursor. It works through `ctx`, which must
 * outlive it, and serve no other thread while a batch is made. Batches outlive both, and any thread
 * may release them. */
SIMGRAPH_API simgraph_status simgraph_cursor_to_arrow(simgraph_context *ctx,
                                                      simgraph_cursor *cursor,
                                                      const simgraph_arrow_results *options,
                                                      struct ArrowArrayStream *stream);

#ifdef __cplusplus
}
#endif

#endif
