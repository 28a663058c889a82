/* Output: a buffer in front of a sink, with gzip on request.
 *
 * It remembers its first failure and drops what follows, so a writer checks once for each node. */
#ifndef SG_WRITE_OUTPUT_H
#define SG_WRITE_OUTPUT_H

#include "base/memory.h"
#include "graph/span.h"

#include <simgraph/write.h>

enum { SG_OUTPUT_BUFFER = 1 << 18 };

typedef struct sg_output {
    simgraph_context *ctx;
    simgraph_sink sink;
    void *user;
    simgraph_status status;
    double progress; /* from 0 to 1; the writer sets it, and each flush reports it */
    char *buffer;
    size_t used;
    struct z_stream_s *gzip; /* or NULL */
    sg_arena arena;
} sg_output;

/* Finish the output even if this sets its status. */
void sg_output_start(simgraph_context *ctx, simgraph_sink sink, void *user, bool gzip,
                     sg_output *output);
simgraph_status sg_output_finish(sg_output *output);

/* Hands bytes to the sink. */
void sg_output_deliver(sg_output *output, const char *bytes, size_t count);

/* In gzip.c: start compressing, and deliver what the buffer compresses to. */
simgraph_status sg_gzip_start(sg_output *output);
void sg_gzip_deliver(sg_output *output, bool is_last);

/* The slow path of sg_put_span. */
void sg_output_overflow(sg_output *output, sg_span bytes);

static inline void sg_put_span(sg_output *output, sg_span bytes)
{
    if (bytes.length >= SG_OUTPUT_BUFFER - output->used) {
        sg_output_overflow(output, bytes);
        return;
    }
    memcpy(output->buffer + output->used, bytes.text, bytes.length);
    output->used += bytes.length;
}

static inline void sg_put(sg_output *output, const char *text)
{
    sg_put_span(output, sg_span_of(text));
}

/* Puts the text with `escapes[i]` in place of each `special[i]`. */
void sg_put_escaped(sg_output *output, const char *text, const char *special,
                    const char *const *escapes);

void sg_put_integer(sg_output *output, uint64_t value);

/* A finite number, in digits that read back exactly. */
void sg_put_number(sg_output *output, double value);

/* A finite time, as a date or a number. */
void sg_put_time(sg_output *output, double time, bool as_date);

#endif
