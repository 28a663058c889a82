/* Reading graphs, and lists of their nodes, from files.
 *
 * A path of "-" is standard input. Any input may be gzipped. The format is recognised from the
 * content and the file name; what is no other format is an edge table. Where a file could mean two
 * things, reading fails with a message that names the line and the option that settles it. */
#ifndef SIMGRAPH_READ_H
#define SIMGRAPH_READ_H

#include <simgraph/builder.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum simgraph_direction {
    SIMGRAPH_DIRECTION_AUTO = 0, /* undirected, unless the file says otherwise */
    SIMGRAPH_DIRECTION_DIRECTED = 1,
    SIMGRAPH_DIRECTION_UNDIRECTED = 2 /* opposite arcs of a directed file add up */
} simgraph_direction;

/* Whether a table's first row names its columns. */
typedef enum simgraph_header {
    SIMGRAPH_HEADER_AUTO = 0,
    SIMGRAPH_HEADER_PRESENT = 1,
    SIMGRAPH_HEADER_ABSENT = 2
} simgraph_header;

/* A column is given by its name, in any letter case, or by its number from 1. Messages call each
 * option by its name on the command line, which is shown here. */
typedef struct simgraph_read_options {
    size_t size;
    const char *format;   /* --input-format: "table", "adjlist", "mtx", "gml" and so on */
    const char *encoding; /* --encoding: a name that iconv knows; NULL for UTF-8 */

    /* --weight, --cost: a column or edge attribute. By default, weights are those that the file
     * declares as weights, and there are no costs. */
    const char *weight;
    const char *cost;

    /* --types: the type of the nodes at each end. One alone serves for both ends. */
    const char *source_type;
    const char *target_type;
    const char *type_attribute; /* --type-attribute: the node attribute that holds each type */

    /* --names: the node attribute, or the column, that holds display names. A column names the
     * nodes in the nearest end column to its left. By default a table with types takes a column
     * called "title" or "name" that stands between its source and target columns. */
    const char *names;

    /* Tables only. */
    const char *source_column; /* --columns: a source alone makes it a table of nodes */
    const char *target_column;
    const char *split;      /* --split: the text between several targets in one cell */
    const char *comments;   /* --comments: the characters that start a comment line, or "none" */
    simgraph_header header; /* --header, --no-header */
    uint32_t skip_lines;    /* --skip: lines to pass over at the top */
    char separator;         /* --separator: ' ' stands for any run of blanks */
    char decimal_mark;      /* --decimal: '.' or ',' */

    bool unweighted;              /* --unweighted: ignore the file's weights */
    bool skip_unknown;            /* lists only: count and leave out rows with unknown labels */
    simgraph_direction direction; /* --directed, --undirected */
    simgraph_mirrored mirrored;   /* --mirrored */

    /* Since 1.1. */
    /* --time: the column or attribute that holds times. By default it is a column called "time" or
     * "timestamp", if its cells are times. */
    const char *time;
    const char *separator_text; /* --separator, in place of `separator`: any length, as "::" */
    /* --min-weight: leave out the edges that are listed with less; NULL for none. Their nodes stay.
     * With `unweighted`, the weights only choose the edges, as does a table's one column of numbers
     * if there are no weights. With `count_repeats` and no weights, it is the least count. */
    const double *min_weight;
    bool count_repeats; /* --count-repeats: an edge without a weight weighs 1 for each listing */
    bool with_weights;  /* lists only: read the weights, for simgraph_list_weights */
    /* --map: map a snapshot instead of copying it. It opens sooner and processes share its memory,
     * but the file must not be changed in place while the graph lives. */
    bool map;
    bool no_time; /* --no-time: ignore the file's times */
    /* Lists only: as `with_weights`, but any number other than NaN will do. The column may also be
     * called "score", "prediction" or "rating". One called "rank" gives minus each rank. */
    bool with_scores;
    uint8_t unused[3]; /* leave zero */
} simgraph_read_options;

SIMGRAPH_API simgraph_status simgraph_graph_read(simgraph_context *ctx, const char *path,
                                                 const simgraph_read_options *options,
                                                 simgraph_graph **graph);

/* Reads the `length` bytes that a file would hold. */
SIMGRAPH_API simgraph_status simgraph_graph_read_memory(simgraph_context *ctx, const void *bytes,
                                                        size_t length,
                                                        const simgraph_read_options *options,
                                                        simgraph_graph **graph);

/* Adds a file's nodes to a builder, and its edges as a relation of their own. */
SIMGRAPH_API simgraph_status simgraph_builder_read(simgraph_context *ctx, simgraph_builder *builder,
                                                   const char *path,
                                                   const simgraph_read_options *options);

SIMGRAPH_API simgraph_status simgraph_builder_read_memory(simgraph_context *ctx,
                                                          simgraph_builder *builder,
                                                          const void *bytes, size_t length,
                                                          const simgraph_read_options *options);

/* Checks the ends of a builder's latest relation, as reading a table does, for edges that were
 * added by label from two columns. It fails with SIMGRAPH_ERROR_INPUT, and asks for types, if the
 * columns seem to number two kinds of node separately, so that user 1 and movie 1 have become one
 * node. If the columns hold different nodes, the graph will have sides. A builder with types always
 * passes. The columns' names may be NULL. It takes time linear in the relation and the nodes. */
SIMGRAPH_API simgraph_status simgraph_builder_check_ends(simgraph_context *ctx,
                                                         simgraph_builder *builder,
                                                         const char *source_name,
                                                         const char *target_name);

/* A graph without types has sides if it is from one table whose two columns have next to no label
 * in common. Jobs that would mix the sides, such as evaluation, then ask for types. */
typedef enum simgraph_side {
    SIMGRAPH_SIDE_NONE = 0, /* the graph has no sides, or the node is in neither column */
    SIMGRAPH_SIDE_SOURCES = 1,
    SIMGRAPH_SIDE_TARGETS = 2,
    SIMGRAPH_SIDE_BOTH = 3 /* a stray label, such as "NA" */
} simgraph_side;

SIMGRAPH_API simgraph_side simgraph_graph_side(const simgraph_graph *graph, simgraph_node node);

/* One line on how the input was read, or NULL for a graph that came from no file. It lives as long
 * as the graph. Its wording is for people, and may change. */
SIMGRAPH_API const char *simgraph_graph_origin(const simgraph_graph *graph);

/* Nodes, or pairs of nodes, of one graph, in the order of a file's rows and with its repeats. */
typedef struct simgraph_list simgraph_list;

/* Read a table of labels, found as by simgraph_graph_find: one label a row, or two, as in a list
 * of pairs to score or of test edges. An unknown label fails with SIMGRAPH_ERROR_NOT_FOUND and its
 * line, unless the options say `skip_unknown`. */
SIMGRAPH_API simgraph_status simgraph_list_read_nodes(simgraph_context *ctx,
                                                      const simgraph_graph *graph, const char *path,
                                                      const simgraph_read_options *options,
                                                      simgraph_list **list);
SIMGRAPH_API simgraph_status simgraph_list_read_pairs(simgraph_context *ctx,
                                                      const simgraph_graph *graph, const char *path,
                                                      const simgraph_read_options *options,
                                                      simgraph_list **list);

SIMGRAPH_API void simgraph_list_free(simgraph_list *list);

SIMGRAPH_API uint64_t simgraph_list_count(const simgraph_list *list);

/* The nodes, or each pair's first; and each pair's second, or NULL in a list of nodes. The arrays
 * live as long as the list. */
SIMGRAPH_API const simgraph_node *simgraph_list_sources(const simgraph_list *list);
SIMGRAPH_API const simgraph_node *simgraph_list_targets(const simgraph_list *list);

/* Each row's weight, or NULL unless the options said `with_weights` and the list has weights: those
 * that `weight` names, a column called "weight", or else its one column of numbers. */
SIMGRAPH_API const double *simgraph_list_weights(const simgraph_list *list);

/* How many rows `skip_unknown` left out. */
SIMGRAPH_API uint64_t simgraph_list_skipped(const simgraph_list *list);

#ifdef __cplusplus
}
#endif

#endif
