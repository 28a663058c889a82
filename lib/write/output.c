#include "write/output.h"

#include "graph/time_text.h"

#include <math.h>

void sg_output_start(simgraph_context *ctx, simgraph_sink sink, void *user, bool gzip,
                     sg_output *output)
{
    *output = (sg_output){.ctx = ctx, .sink = sink, .user = user};
    /* A second half takes the compressed bytes. */
    output->buffer = sg_allocate(ctx, &output->arena, gzip ? 2 : 1, SG_OUTPUT_BUFFER, false);
    output->status = gzip ? sg_gzip_start(output) : output->arena.status;
}

void sg_output_deliver(sg_output *output, const char *bytes, size_t count)
{
    if (count && !output->sink(output->user, bytes, count))
        output->status = sg_fail(output->ctx, SIMGRAPH_ERROR_IO, "the sink did not take the bytes");
}

static void flush(sg_output *output, bool is_last)
{
    if (!output->status) output->status = sg_checkpoint(output->ctx, "writing", output->progress);
    if (!output->status && output->gzip)
        sg_gzip_deliver(output, is_last);
    else if (!output->status)
        sg_output_deliver(output, output->buffer, output->used);
    output->used = 0;
}

simgraph_status sg_output_finish(sg_output *output)
{
    output->progress = 1;
    flush(output, true);
    sg_arena_free(&output->arena); /* zlib's memory too */
    return output->status;
}

void sg_output_overflow(sg_output *output, sg_span bytes)
{
    while (bytes.length && !output->status) {
        size_t count = SG_MIN(bytes.length, SG_OUTPUT_BUFFER - output->used);
        memcpy(output->buffer + output->used, bytes.text, count);
        output->used += count;
        bytes = (sg_span){bytes.text + count, bytes.length - count};
        if (output->used == SG_OUTPUT_BUFFER) flush(output, false);
    }
}

void sg_put_escaped(sg_output *output, const char *text, const char *special,
                    const char *const *escapes)
{
    for (;;) {
        size_t plain = strcspn(text, special);
        sg_put_span(output, (sg_span){text, plain});
        if (!text[plain]) return;
        sg_put(output, escapes[strchr(special, text[plain]) - special]);
        text += plain + 1;
    }
}

void sg_put_integer(sg_output *output, uint64_t value)
{
    char digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    sg_put_span(output, (sg_span){digits + first, sizeof digits - first});
}

/* Most weights are whole millionths. Division rounds as parsing does, so it shows when. */
void sg_put_number(sg_output *output, double value)
{
    enum { PLACES = 6, MILLION = 1000000 };
    if (value >= 1e9 && value < 1e15 && value == floor(value)) { /* as most times are */
        sg_put_integer(output, (uint64_t)value);
        return;
    }
    uint64_t millionths = value > 0 && value < 1e9 ? (uint64_t)llround(value * MILLION) : 0;
    if ((double)millionths / MILLION != value) {
        sg_put(output, sg_number_text(output->ctx, value).text);
        return;
    }
    sg_put_integer(output, millionths / MILLION);
    char fraction[1 + PLACES] = ".";
    size_t length = 1;
    for (uint64_t rest = millionths % MILLION; rest; rest = rest * 10 % MILLION)
        fraction[length++] = (char)('0' + rest * 10 / MILLION);
    if (length > 1) sg_put_span(output, (sg_span){fraction, length});
}

void sg_put_time(sg_output *output, double time, bool as_date)
{
    if (as_date)
        sg_put(output, sg_time_text(output->ctx, time, true).text);
    else
        sg_put_number(output, time);
}
