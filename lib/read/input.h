/* Input: a window that slides over a file, standard input or memory, after gzip and iconv.
 *
 * The bytes in the window are UTF-8 if an encoding was named, and else as the file has them. A
 * UTF-8 byte-order mark is already gone. */
#ifndef SG_READ_INPUT_H
#define SG_READ_INPUT_H

#include "base/memory.h"
#include "graph/span.h"

enum {
    SG_MAX_LINE = 64 << 20, /* bytes */
    SG_INPUT_PADDING = 64   /* zero bytes that follow the window */
};

typedef struct sg_input {
    const char *name; /* for messages: the path, "standard input" or "memory" */
    char *data;       /* the window, which a parser may write in; filling moves it */
    size_t available; /* bytes in the window */
    bool ended;       /* nothing follows the window */
    /* The line that messages name: the last one that sg_input_line gave. A parser that takes bytes
     * sets it itself, and 0 names no line. */
    uint64_t line;
    /* An open regular file that holds exactly these bytes, and so can be mapped; or -1. */
    int plain_file;
    bool may_map;         /* the caller promises that the file stays as it is */
    uint64_t stored_size; /* of the file or memory, before gzip; 0 for a pipe */
    bool gzipped;
    struct sg_stream *stream;
} sg_input;

/* Opens a path, or `length` bytes if the path is NULL. Close it even if this fails. */
simgraph_status sg_input_open(simgraph_context *ctx, const char *path, const void *bytes,
                              size_t length, const char *encoding, sg_input *input);
void sg_input_close(sg_input *input);

/* Makes the window at least `wanted` bytes long, unless the input ends first. Memory grows with
 * the bytes that arrive, not with `wanted`. It reports progress, and notices a cancel. */
simgraph_status sg_input_fill(simgraph_context *ctx, sg_input *input, size_t wanted);

static inline void sg_input_consume(sg_input *input, size_t length)
{
    input->data += length;
    input->available -= length;
}

static inline bool sg_is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* The length of the LF, CRLF or CR at this place in the window, or 0. */
static inline size_t sg_line_end_length(const char *text)
{
    return (size_t)sg_is_line_end(text[0]) + (text[0] == '\r' && text[1] == '\n');
}

/* The failure for a line longer than SG_MAX_LINE. */
simgraph_status sg_fail_long_line(simgraph_context *ctx);

/* Takes the next line, without its LF, CRLF or CR. At the end, `line->text` is NULL. The line
 * lasts until the next fill or line. */
simgraph_status sg_input_line(simgraph_context *ctx, sg_input *input, sg_span *line);

#endif
