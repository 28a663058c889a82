/* The inside of a builder, for the readers. */
#ifndef SG_GRAPH_BUILDER_H
#define SG_GRAPH_BUILDER_H

#include "graph/labels.h"

#include <simgraph/builder.h>

enum { SG_SOURCES_SIZE = 2048, SG_DIGITS = 20 };

typedef struct sg_relation {
    simgraph_node *sources;
    simgraph_node *targets;
    double *weights; /* NULL until an edge has one */
    double *costs;
    double *times;
    uint64_t count;
    uint64_t capacity;
    bool directed;
    bool dates;
    bool times_unasked;    /* a reader found them by itself */
    bool may_be_symmetric; /* as arcs, if they are symmetric, it is undirected whatever else */
    simgraph_mirrored mirrored;
    const char *file; /* for messages, or NULL */
} sg_relation;

/* A change of display name, which can be undone. */
typedef struct sg_renaming {
    simgraph_node node;
    uint32_t previous;
} sg_renaming;

struct simgraph_builder {
    sg_arena own;   /* this struct */
    sg_arena arena; /* its arrays */
    sg_dictionary nodes;
    sg_dictionary types;

    sg_dictionary names;
    uint32_t *node_names; /* 1 + an id in `names`, or 0; for the first `named_count` nodes */
    uint64_t named_count;
    sg_renaming *renamings; /* since the latest mark */
    uint64_t renaming_count;
    uint64_t renaming_capacity;
    uint32_t marked_nodes;

    uint8_t *sides; /* as in a graph, in `arena`, for the first `sided_count` nodes; or NULL */
    uint32_t sided_count;
    bool has_strays;

    sg_relation *relations;
    uint32_t relation_count;
    bool relation_open;            /* the last relation takes the caller's edges */
    bool directed;                 /* even if no relation is */
    char sources[SG_SOURCES_SIZE]; /* how its files were read */
};

/* A state to which a builder can return. Edges are added last, and need no undoing. */
typedef struct sg_builder_checkpoint {
    uint32_t nodes;
    uint32_t types;
    uint32_t relations;
} sg_builder_checkpoint;

sg_builder_checkpoint sg_builder_set_mark(simgraph_builder *builder);
void sg_builder_rewind(simgraph_builder *builder, sg_builder_checkpoint mark);

/* Frees all that a builder holds, and leaves it as new. */
void sg_builder_clear(simgraph_builder *builder);

/* Finds or adds a type. A name without text stands for none, and gives SG_ANY_TYPE. It fails if the
 * builder would have nodes both with and without types. */
simgraph_status sg_builder_type(simgraph_context *ctx, simgraph_builder *builder, sg_span name,
                                int *type);

/* A type as the dictionary of nodes stores it. */
static inline uint8_t sg_stored_type(int type)
{
    return (uint8_t)SG_MAX(type, 0);
}

simgraph_status sg_builder_name(simgraph_context *ctx, simgraph_builder *builder,
                                simgraph_node node, sg_span name);

/* Adds a relation without edges, after the others. */
simgraph_status sg_builder_add_relation(simgraph_context *ctx, simgraph_builder *builder,
                                        sg_relation relation);

/* Makes room for `count` edges in all. */
simgraph_status sg_relation_reserve(simgraph_context *ctx, sg_arena *arena, sg_relation *relation,
                                    uint64_t count);

/* Adds checked edges to a relation whose arrays are in `arena`: all of them, or none. */
simgraph_status sg_relation_append(simgraph_context *ctx, sg_arena *arena, sg_relation *relation,
                                   const simgraph_edges *edges);

/* Takes back the times of a relation whose arrays are in `arena`. */
void sg_relation_drop_times(sg_arena *arena, sg_relation *relation);

/* Gives a graph its line on how it was read: `sources`, then its counts. */
simgraph_status sg_graph_set_origin(simgraph_context *ctx, simgraph_graph *graph,
                                    const char *sources);

/* Writes a number's decimal digits so that they end at `end`, which has SG_DIGITS bytes before it.
 */
sg_span sg_integer_label(int64_t number, char *end);

/* Copies and checks a caller's column of `count` labels. */
simgraph_status sg_copy_labels(simgraph_context *ctx, const simgraph_labels *given, uint64_t count,
                               simgraph_labels *labels);

/* One label of a checked column. An integer's text is put in `digits`. */
static inline sg_span sg_label_at(const simgraph_labels *labels, uint64_t row,
                                  char digits[SG_DIGITS])
{
    if (labels->integers) return sg_integer_label(labels->integers[row], digits + SG_DIGITS);
    if (labels->strings) return sg_span_of(labels->strings[row]);
    uint64_t start = labels->offsets ? labels->offsets[row] : labels->offsets32[row];
    uint64_t end = labels->offsets ? labels->offsets[row + 1] : labels->offsets32[row + 1];
    return (sg_span){labels->bytes + start, end - start};
}

#endif
