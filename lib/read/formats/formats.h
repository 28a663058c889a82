/* The file formats other than edge tables, and what their parsers share. */
#ifndef SG_READ_FORMATS_FORMATS_H
#define SG_READ_FORMATS_FORMATS_H

#include "read/format.h"

enum {
    SG_MAX_DEPTH = 256, /* of GML lists and XML elements */
    /* A file may declare this many nodes, and so many more for each byte that it really has. */
    SG_FREE_NODES = 10000000,
    SG_NODES_PER_BYTE = 16
};

extern const sg_file_format sg_snapshot_format;
extern const sg_file_format sg_matrix_market_format;
extern const sg_file_format sg_graphml_format;
extern const sg_file_format sg_gexf_format;
extern const sg_file_format sg_pajek_format;
extern const sg_file_format sg_gml_format;
extern const sg_file_format sg_metis_format;

#define sg_fail_input(ctx, ...) sg_fail(ctx, SIMGRAPH_ERROR_INPUT, __VA_ARGS__)
#define sg_fail_deep(ctx) \
    sg_fail(ctx, SIMGRAPH_ERROR_LIMIT, "the nesting is deeper than the limit of %d", SG_MAX_DEPTH)

static inline bool sg_is_space(char byte)
{
    return sg_is_blank(byte) || sg_is_line_end(byte);
}

/* Whether the span starts with the word, in any letter case. */
static inline bool sg_span_starts(sg_span span, const char *word)
{
    return sg_span_is((sg_span){span.text, SG_MIN(span.length, strlen(word))}, word);
}

/* Drops blanks and line ends from both ends. */
sg_span sg_span_strip(sg_span span);

/* What is left after any spaces, and lines that start with `comment`. */
sg_span sg_skip_comments(sg_span text, char comment);

/* Takes the next line that is neither blank nor a '%' comment, and trims it. */
simgraph_status sg_next_data_line(simgraph_context *ctx, sg_input *input, sg_span *line);

/* Whether the word is all digits. A huge number gives a huge value, though not its own. */
bool sg_parse_count(sg_span word, uint64_t *value);

/* Reads a node's number, from 1 to `count`, as an index from 0. */
simgraph_status sg_parse_index(simgraph_context *ctx, sg_span word, uint64_t count,
                               uint32_t *index);

/* These read a number, and check that it can serve. */
simgraph_status sg_parse_weight(simgraph_context *ctx, const sg_reader *reader, sg_span word,
                                double *weight);
simgraph_status sg_parse_cost(simgraph_context *ctx, sg_span word, double *cost);

/* Reads a cell of a dense matrix, where 0 is no edge. With --unweighted, any other number is 1. */
simgraph_status sg_parse_cell(simgraph_context *ctx, const sg_reader *reader, sg_span word,
                              double *value);

/* Refuses a number of nodes that is past the limits, or that the rest of the input is too short to
 * account for. It moves the input's window. */
simgraph_status sg_check_declared_nodes(simgraph_context *ctx, sg_input *input, uint64_t count);

/* Refuses two different --types, for a file that has no two sides to give them to. */
simgraph_status sg_check_one_mode(simgraph_context *ctx, const sg_reader *reader);

/* In a format that lists each edge once, a-b and b-a are two edges, whose weights add up unless the
 * caller has said otherwise. Call this before adding any. */
static inline void sg_add_parallel_edges(sg_reader *reader)
{
    if (reader->options.mirrored == SIMGRAPH_MIRRORED_EQUAL)
        reader->options.mirrored = SIMGRAPH_MIRRORED_SUM;
}

/* Gives a time to the edge that the reader was last given, which was of this kind. */
simgraph_status sg_time_last_edge(simgraph_context *ctx, sg_reader *reader, sg_edge_kind kind,
                                  double time, bool is_date);

/* Makes room for one more in an array that doubles whenever its count reaches a power of two. */
static inline void *sg_make_room(simgraph_context *ctx, sg_arena *arena, void *array,
                                 uint64_t count, size_t size)
{
    return count & (count - 1) ? array : sg_grow(ctx, arena, array, SG_MAX(2 * count, 1), size);
}

/* Text that arrives in pieces, up to the longest label. Start from {0}. */
typedef struct sg_text_buffer {
    char *text;
    size_t length;
    size_t capacity;
} sg_text_buffer;

simgraph_status sg_text_append(simgraph_context *ctx, sg_arena *arena, sg_text_buffer *buffer,
                               sg_span piece);

static inline sg_span sg_text_span(const sg_text_buffer *buffer)
{
    return (sg_span){buffer->text ? buffer->text : "", buffer->length};
}

/* Replaces references such as &amp; &auml; and &#228; by UTF-8, in place. Returns the new text. */
sg_span sg_decode_entities(char *text, size_t length);

#endif
