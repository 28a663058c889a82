/* Runs through the body of a table in rounds: workers parse a chunk each, and the calling thread
 * then takes the chunks in order. */
#ifndef SG_READ_TABLE_SCAN_H
#define SG_READ_TABLE_SCAN_H

#include "read/table/chunk.h"

typedef struct sg_table_scan sg_table_scan;

/* An edge table or a list starts with this, and adds what it needs. */
struct sg_table_scan {
    sg_input *input; /* while a chunk is being taken, `line` is the one before the chunk */
    sg_table_layout layout;
    sg_known_nodes known; /* `take` keeps it up to date */
    /* Settles the chunk's misses and keeps its rows. */
    simgraph_status (*take)(simgraph_context *ctx, sg_table_scan *scan, sg_chunk *chunk);
    /* Adds a type to `known.type_names`, or fails. */
    simgraph_status (*meet_type)(simgraph_context *ctx, sg_table_scan *scan, sg_span name);
    uint64_t repeated_headers;
    bool end_is_seen; /* and any footer is cut off */
    bool last_row_stands_apart;
    char footer[64]; /* the start of its first line, or "" */
};

simgraph_status sg_scan_table(simgraph_context *ctx, sg_table_scan *scan);

/* Fails where the whole of an edge table may well mean another graph, and notes labels that look
 * like mistakes. The builder had `earlier_nodes` before this table. */
simgraph_status sg_check_ambiguities(simgraph_context *ctx, sg_reader *reader,
                                     const sg_table_scan *scan, uint32_t earlier_nodes);

#endif
