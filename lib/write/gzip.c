/* Compresses an output's buffer into its second half, through zlib. */
#include "write/output.h"

#ifndef SG_WITHOUT_ZLIB
#define ZLIB_CONST
#include <zlib.h>

static void *allocate_for_zlib(void *opaque, unsigned count, unsigned size)
{
    sg_output *output = opaque;
    return sg_allocate(output->ctx, &output->arena, count, size, false);
}

static void free_for_zlib(void *opaque, void *block)
{
    sg_free(&((sg_output *)opaque)->arena, block);
}

simgraph_status sg_gzip_start(sg_output *output)
{
    enum { GZIP_WINDOW = 16 + MAX_WBITS, MEMORY_LEVEL = 8 };
    output->gzip = SG_NEW(output->ctx, &output->arena, z_stream, 1);
    if (!output->gzip) return output->arena.status;
    *output->gzip =
        (z_stream){.zalloc = allocate_for_zlib, .zfree = free_for_zlib, .opaque = output};
    /* Only memory can fail here, which the arena records. */
    deflateInit2(output->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                 Z_DEFAULT_STRATEGY);
    return output->arena.status;
}

void sg_gzip_deliver(sg_output *output, bool is_last)
{
    z_stream *stream = output->gzip;
    char *packed = output->buffer + SG_OUTPUT_BUFFER;
    stream->next_in = (const Bytef *)output->buffer;
    stream->avail_in = (uInt)output->used;
    do {
        stream->next_out = (Bytef *)packed;
        stream->avail_out = SG_OUTPUT_BUFFER;
        deflate(stream, is_last ? Z_FINISH : Z_NO_FLUSH);
        sg_output_deliver(output, packed, SG_OUTPUT_BUFFER - stream->avail_out);
    } while (stream->avail_out == 0 && !output->status);
}
#else
simgraph_status sg_gzip_start(sg_output *output)
{
    return sg_fail(output->ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                   "this libsimgraph was built without zlib (SIMGRAPH_WITH_ZLIB), so it cannot "
                   "write gzip; leave out .gz");
}

void sg_gzip_deliver(sg_output *output, bool is_last)
{
    (void)is_last;
    output->status = sg_gzip_start(output);
}
#endif
