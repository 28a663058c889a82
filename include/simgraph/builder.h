/* Builders: graphs with labels, node types and display names, made piece by piece.
 *
 *     simgraph_builder_new(ctx, &builder);
 *     simgraph_builder_add_node(ctx, builder, "person", "ann", NULL, &ann);
 *     simgraph_builder_add_node(ctx, builder, "movie", "603", "The Matrix", &matrix);
 *     simgraph_builder_add_edge(ctx, builder, ann, matrix);
 *     simgraph_builder_finish(ctx, builder, &graph);
 *     simgraph_builder_free(builder);
 *
 * Ids follow first appearance, and the graph keeps them. Labels, names and types are UTF-8 text
 * without NUL. Either every node has a type or none has. A call that fails adds nothing. One
 * builder serves one thread at a time.
 *
 * Edges belong to relations, and the rules in graph.h apply within each. The graph is then their
 * sum: it is directed if any relation is, with undirected edges going both ways, and weighted if
 * any is, with each edge of an unweighted relation weighing 1. */
#ifndef SIMGRAPH_BUILDER_H
#define SIMGRAPH_BUILDER_H

#include <simgraph/times.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct simgraph_builder simgraph_builder;

/* How the edges of one relation are taken. */
typedef struct simgraph_relation {
    size_t size;
    bool directed;
    simgraph_mirrored mirrored;
} simgraph_relation;

/* A column of labels. Set one of `strings`, `offsets`, `offsets32` and `integers`. */
typedef struct simgraph_labels {
    size_t size;
    const char *type; /* of all these nodes; NULL in a graph without types */
    const char *const *strings;
    /* As in Arrow, label i runs from `bytes[offsets[i]]` up to `bytes[offsets[i + 1]]`. */
    const char *bytes;
    const uint64_t *offsets;
    const uint32_t *offsets32;
    const int64_t *integers; /* each stands for its decimal text */
} simgraph_labels;

SIMGRAPH_API simgraph_status simgraph_builder_new(simgraph_context *ctx,
                                                  simgraph_builder **builder);

SIMGRAPH_API void simgraph_builder_free(simgraph_builder *builder);

/* Starts a relation, which takes the edges added from now on. Edges added without this call, or
 * after a file is read, form an undirected relation. */
SIMGRAPH_API simgraph_status simgraph_builder_start_relation(simgraph_context *ctx,
                                                             simgraph_builder *builder,
                                                             const simgraph_relation *relation);

/* Finds the node of this type with this label, or adds it. `type`, the display `name` and `node`
 * may be NULL. A later name replaces an earlier one. */
SIMGRAPH_API simgraph_status simgraph_builder_add_node(simgraph_context *ctx,
                                                       simgraph_builder *builder, const char *type,
                                                       const char *label, const char *name,
                                                       simgraph_node *node);

/* The same for `count` nodes. `names` and `nodes` may be NULL, and the type of `names` is
 * ignored. */
SIMGRAPH_API simgraph_status simgraph_builder_add_nodes(simgraph_context *ctx,
                                                        simgraph_builder *builder, uint64_t count,
                                                        const simgraph_labels *labels,
                                                        const simgraph_labels *names,
                                                        simgraph_node *nodes);

/* Adds an edge without a weight between two of the builder's nodes. */
SIMGRAPH_API simgraph_status simgraph_builder_add_edge(simgraph_context *ctx,
                                                       simgraph_builder *builder,
                                                       simgraph_node source, simgraph_node target);

/* Adds `count` edges between the builder's nodes. `weights` and `costs` may be NULL. Once any edge
 * of a relation has a weight or a cost, those without one have 1. */
SIMGRAPH_API simgraph_status simgraph_builder_add_edges(simgraph_context *ctx,
                                                        simgraph_builder *builder, uint64_t count,
                                                        const simgraph_node *sources,
                                                        const simgraph_node *targets,
                                                        const double *weights, const double *costs);

/* The same by label, adding the nodes that are new, row by row and source first. */
SIMGRAPH_API simgraph_status
simgraph_builder_add_labeled_edges(simgraph_context *ctx, simgraph_builder *builder, uint64_t count,
                                   const simgraph_labels *sources, const simgraph_labels *targets,
                                   const double *weights, const double *costs);

/* The two calls above, with a time for each edge, as in times.h. `times` may be NULL. `dates` says
 * that they are seconds since 1970, to be shown as dates. */
SIMGRAPH_API simgraph_status simgraph_builder_add_timed_edges(
    simgraph_context *ctx, simgraph_builder *builder, uint64_t count, const simgraph_node *sources,
    const simgraph_node *targets, const double *weights, const double *costs, const double *times,
    bool dates);
SIMGRAPH_API simgraph_status simgraph_builder_add_labeled_timed_edges(
    simgraph_context *ctx, simgraph_builder *builder, uint64_t count,
    const simgraph_labels *sources, const simgraph_labels *targets, const double *weights,
    const double *costs, const double *times, bool dates);

/* Makes the graph. Success leaves the builder empty, and failure leaves it as it was. */
SIMGRAPH_API simgraph_status simgraph_builder_finish(simgraph_context *ctx,
                                                     simgraph_builder *builder,
                                                     simgraph_graph **graph);

#ifdef __cplusplus
}
#endif

#endif
