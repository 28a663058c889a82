/* A chunk: some whole lines of a table, which one worker turns into edges between node ids.
 *
 * The worker only looks labels up. It lists those that it misses, in order, and the calling thread
 * settles them afterwards, so that ids follow first appearance on any number of threads. At a row
 * that it cannot deal with, it stops and says why. */
#ifndef SG_READ_TABLE_CHUNK_H
#define SG_READ_TABLE_CHUNK_H

#include "read/table/layout.h"

/* As the kind of an edge: the row has a source only. */
enum { SG_NO_EDGE = SG_EDGE_KINDS };

typedef enum sg_stop {
    SG_STOP_NONE,
    SG_STOP_UNCLOSED, /* a quoted cell goes on past the chunk */
    SG_STOP_STRAY_QUOTE,
    SG_STOP_MARKED,
    SG_STOP_SHORT,
    SG_STOP_LONG,
    SG_STOP_EMPTY,
    SG_STOP_NUMBER, /* no number, or not with the decimal mark known so far */
    SG_STOP_AMOUNT,
    SG_STOP_SIGN, /* a negative number in the layout's column of signs */
    SG_STOP_TIME, /* no time, or not of the form known so far */
    SG_STOP_DIRECTION,
    SG_STOP_TYPE, /* a type not seen so far */
    SG_STOP_TEXT  /* a label that ends the short cut for integers */
} sg_stop;

/* What labels are looked up in. */
typedef struct sg_known_nodes {
    sg_label_index index;
    sg_strings labels;
    int types[2];                    /* of each end, unless a column says */
    const sg_dictionary *type_names; /* for such a column */
    /* While this is not 0, labels are integers below it, and stand for themselves: see integers.h.
     */
    uint32_t integer_bound;
} sg_known_nodes;

typedef struct sg_chunk {
    _Alignas(64) sg_arena arena; /* workers write to neighbouring chunks */
    size_t room;                 /* the longest text that the arrays allow for */
    uint32_t capacity;           /* edges */
    sg_cutter cutter;

    uint32_t count;
    simgraph_node *ids; /* the sources, and from `capacity` on, the targets */
    uint8_t *kinds;
    double *amounts[3]; /* weights, costs and times, or NULL */
    bool has_amounts[3];
    sg_span *names; /* or NULL */
    uint32_t miss_count;
    sg_label_key *misses;
    uint32_t *miss_positions; /* in `ids` */

    const char *reached; /* the first row not taken */
    uint64_t lines;      /* before that row */
    uint64_t repeated_headers;
    sg_stop stop;
    sg_column_role role; /* with the cell, what the stop is about */
    sg_span cell;
    uint32_t cell_count;
} sg_chunk;

/* Points a chunk, which starts from {0}, at some lines, and makes room for what they can hold. */
simgraph_status sg_chunk_prepare(simgraph_context *ctx, sg_chunk *chunk,
                                 const sg_table_layout *layout, const sg_known_nodes *known,
                                 sg_span text, bool is_one_row);

/* Any thread. */
void sg_chunk_parse(const simgraph_context *ctx, sg_chunk *chunk, const sg_table_layout *layout,
                    const sg_known_nodes *known);

/* The line, counted from 1 within the chunk, of a label that it has found. */
uint64_t sg_chunk_line(const sg_chunk *chunk, const char *label);

/* The failure for the row at which a chunk stopped. */
simgraph_status sg_chunk_fail(simgraph_context *ctx, const sg_chunk *chunk,
                              const sg_table_layout *layout);

#endif
