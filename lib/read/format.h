/* What a file format provides, and the reader that it parses into.
 *
 * A parser reports what the file says. The reader applies the caller's options on direction,
 * mirrored pairs, weights and types, puts "NAME, line N: " in front of a failure's message (from
 * `input->line`), and takes back whatever a failed parse has added. */
#ifndef SG_READ_FORMAT_H
#define SG_READ_FORMAT_H

#include "graph/assemble.h"
#include "graph/labels.h"
#include "read/input.h"

#include <simgraph/read.h>

/* What a file says of an edge. One file may mix them. */
typedef enum sg_edge_kind {
    SG_EDGE_PLAIN,     /* undirected, but with --directed an arc as listed */
    SG_EDGE_SYMMETRIC, /* undirected, and with --directed an arc each way */
    SG_EDGE_ARC,       /* directed; with --undirected, opposite arcs add up */
    SG_EDGE_ENTRY,     /* of a general matrix: an arc, unless the matrix turns out symmetric */
    SG_EDGE_KINDS
} sg_edge_kind;

typedef struct sg_reader {
    sg_input *input;
    simgraph_read_options options; /* with both types set, or neither */
    sg_arena scratch;              /* for the parser; freed when it returns */
    /* The types of sources and targets, for sg_reader_node: those of --types, or SG_ANY_TYPE. */
    int types[2];

    simgraph_builder *builder;
    uint32_t relations[SG_EDGE_KINDS]; /* 1 + the builder's relation for each kind, or 0 */
    bool weights_only_choose;          /* they are dropped once `min_weight` has been applied */
    char notes[512];
} sg_reader;

typedef struct sg_file_format {
    const char *name;  /* for the `format` option, such as "mtx" */
    const char *title; /* for people, such as "Matrix Market" */
    /* `start` is the first 64 kB or so. `extension` is in lower case, without its dot or a final
     * ".gz", and may be "". */
    bool (*recognize)(sg_span start, const char *extension);
    /* One of these two is set. `load` makes a whole graph, as from a snapshot; the reader copies it
     * into a builder only if options or other relations call for that. */
    simgraph_status (*parse)(simgraph_context *ctx, sg_reader *reader);
    simgraph_status (*load)(simgraph_context *ctx, sg_input *input, simgraph_graph **graph);
    /* The parser heeds the options `weight`, `cost`, `time`, `names` and `type_attribute`.
     * Otherwise the reader refuses them. */
    bool has_attributes;
} sg_file_format;

/* The formats in the order in which they are tried, up to a NULL. What none of them recognises is
 * an edge table. */
extern const sg_file_format *const sg_file_formats[];

/* Says that the file has two kinds of node. `reader->types` takes these names, unless --types gave
 * others. */
simgraph_status sg_reader_two_mode(simgraph_context *ctx, sg_reader *reader,
                                   const char *source_type, const char *target_type);

/* Finds or adds a type, such as the value of a node attribute. If the options name types, it must
 * be one of them. */
simgraph_status sg_reader_type(simgraph_context *ctx, sg_reader *reader, sg_span name, int *type);

/* Finds or adds a node. Its id need not follow the last one: another file may have named it. */
simgraph_status sg_reader_node(simgraph_context *ctx, sg_reader *reader, int type, sg_span label,
                               simgraph_node *node);

/* Finds or adds the nodes labelled `first`, `first` + 1 and so on, and gives their ids in an array
 * in the scratch arena. A count past the node or memory limit is refused at once. */
simgraph_status sg_reader_numbered_nodes(simgraph_context *ctx, sg_reader *reader, int type,
                                         uint64_t first, uint64_t count, simgraph_node **nodes);

/* Sets a node's display name. */
simgraph_status sg_reader_name(simgraph_context *ctx, sg_reader *reader, simgraph_node node,
                               sg_span name);

/* Says that the file holds this kind of edge, so that a directed file without edges is directed.
 * Adding an edge says so too. */
simgraph_status sg_reader_declare(simgraph_context *ctx, sg_reader *reader, sg_edge_kind kind);

/* The ends of messages about a weight that cannot be used. */
#define SG_WEIGHT_ADVICE "; " SG_SETTING("unweighted") " ignores the weights"
#define SG_NEGATIVE_ADVICE "; " SG_SETTING("min-weight 0") " leaves out such edges"

/* Whether an edge may be listed with this weight: it is valid, or `min_weight` leaves it out. */
static inline bool sg_weight_is_readable(double weight, const double *min_weight)
{
    return sg_amount_is_valid(weight) || (min_weight && weight < *min_weight);
}

/* Adds an edge. `weight` and `cost` are NULL if it has none. They are checked here, and
 * --unweighted ignores the weight. */
simgraph_status sg_reader_edge(simgraph_context *ctx, sg_reader *reader, sg_edge_kind kind,
                               simgraph_node source, simgraph_node target, const double *weight,
                               const double *cost);

/* Adds many edges of one kind, whose weights and costs are already checked. */
simgraph_status sg_reader_edges(simgraph_context *ctx, sg_reader *reader, sg_edge_kind kind,
                                const simgraph_edges *edges);

/* Adds a phrase, such as "weights from 'value'", to the line on how the input was read. The line
 * already has the file's name, the format's title, and the graph's counts and direction. */
void sg_reader_note(const simgraph_context *ctx, sg_reader *reader, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
