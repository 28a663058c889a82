/* Three layers, each reading from the one below: stored bytes, gzip, and iconv. A layer that is
 * not needed passes its caller's buffer down, so a plain file is read straight into the window. */
#include "read/input.h"

#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef SG_WITHOUT_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif

enum {
    STAGE_SIZE = 1 << 16,
    LARGEST_READ = 1 << 22, /* between looks at the cancel flag */
    QUIET_BYTES = 1 << 22,  /* no progress is reported for less */
    LONGEST_WAIT = 100,     /* milliseconds, between looks at the cancel flag */
    CHARACTER_ROOM = 16     /* for whatever iconv makes of one character */
};

/* Bytes that one layer has read and not yet used. */
typedef struct stage {
    char bytes[STAGE_SIZE];
    size_t start;
    size_t end;
} stage;

typedef struct sg_stream {
    sg_arena arena;
    simgraph_context *ctx;
    int file; /* or -1 for memory */
    bool owns_file;
    const char *memory;
    uint64_t stored_size;
    uint64_t position;
    stage stored;

    bool gzipped;
#ifndef SG_WITHOUT_ZLIB
    bool inside_member;
    z_stream gzip;
#endif

    const char *encoding; /* NULL until `converter` is open */
    iconv_t converter;
    stage encoded;

    char *buffer; /* holds the window */
    size_t capacity;
} sg_stream;

/* Each layer gives at least one byte, or none at the end. */
typedef simgraph_status (*layer)(sg_stream *stream, char *to, size_t room, size_t *length);

static simgraph_status fail_system(simgraph_context *ctx, const char *action)
{
    return sg_fail(ctx, SIMGRAPH_ERROR_IO, "cannot %s it: %s", action,
                   sg_system_message_of(errno).text);
}

static simgraph_status read_stored(sg_stream *stream, char *to, size_t room, size_t *length)
{
    *length = 0;
    if (stream->file < 0) {
        *length = SG_MIN(room, stream->stored_size - stream->position);
        if (*length) memcpy(to, stream->memory + stream->position, *length);
    } else {
        ssize_t result;
        while ((result = read(stream->file, to, room)) < 0) {
            if (errno == EAGAIN) /* whoever opened the pipe left it non-blocking */
                poll(&(struct pollfd){.fd = stream->file, .events = POLLIN}, 1, LONGEST_WAIT);
            else if (errno != EINTR)
                return fail_system(stream->ctx, "read");
            simgraph_status status = sg_checkpoint(stream->ctx, NULL, 0);
            if (status) return status;
        }
        *length = (size_t)result;
    }
    stream->position += *length;
    return SIMGRAPH_OK;
}

/* Adds to a stage from the layer below, after the bytes that it still has. */
static simgraph_status top_up(sg_stream *stream, stage *held, layer below, size_t *added)
{
    held->end -= held->start;
    memmove(held->bytes, held->bytes + held->start, held->end);
    held->start = 0;
    simgraph_status status = below(stream, held->bytes + held->end, STAGE_SIZE - held->end, added);
    if (!status) held->end += *added;
    return status;
}

#ifndef SG_WITHOUT_ZLIB
static void *allocate_for_zlib(void *opaque, unsigned count, unsigned size)
{
    sg_stream *stream = opaque;
    return sg_allocate(stream->ctx, &stream->arena, count, size, false);
}

static void free_for_zlib(void *opaque, void *block)
{
    sg_free(&((sg_stream *)opaque)->arena, block);
}

static simgraph_status start_inflating(sg_stream *stream)
{
    stream->gzip =
        (z_stream){.zalloc = allocate_for_zlib, .zfree = free_for_zlib, .opaque = stream};
    return inflateInit2(&stream->gzip, MAX_WBITS + 16) == Z_OK ? SIMGRAPH_OK
                                                               : SIMGRAPH_ERROR_MEMORY;
}

/* A gzip file may have several members, and zeros after them. */
static simgraph_status inflate_some(sg_stream *stream, char *to, size_t room, size_t *length)
{
    stage *stored = &stream->stored;
    while (!stream->inside_member && stored->start < stored->end && !stored->bytes[stored->start])
        stored->start++;
    if (stored->start == stored->end) return SIMGRAPH_OK;
    z_stream *gzip = &stream->gzip;
    gzip->next_in = (const Bytef *)stored->bytes + stored->start;
    gzip->avail_in = (uInt)(stored->end - stored->start);
    gzip->next_out = (Bytef *)to;
    gzip->avail_out = (uInt)room;
    int result = inflate(gzip, Z_NO_FLUSH);
    stored->start = stored->end - gzip->avail_in;
    *length = room - gzip->avail_out;
    stream->inside_member = result != Z_STREAM_END;
    if (result == Z_STREAM_END) result = inflateReset(gzip);
    if (result == Z_OK) return SIMGRAPH_OK;
    if (result == Z_MEM_ERROR) return SIMGRAPH_ERROR_MEMORY;
    return sg_fail(stream->ctx, SIMGRAPH_ERROR_INPUT, "the gzip data is damaged: %s",
                   gzip->msg ? gzip->msg : zError(result));
}

static simgraph_status read_inflated(sg_stream *stream, char *to, size_t room, size_t *length)
{
    stage *stored = &stream->stored;
    simgraph_status status = SIMGRAPH_OK;
    for (*length = 0; !status && *length == 0;) {
        size_t added = 1;
        if (stored->start == stored->end) status = top_up(stream, stored, read_stored, &added);
        if (!status && !added && stream->inside_member)
            return sg_fail(stream->ctx, SIMGRAPH_ERROR_INPUT,
                           "the gzip data ends early; the file is truncated");
        if (status || !added) break;
        status = inflate_some(stream, to, room, length);
    }
    return status;
}
#else
static simgraph_status start_inflating(sg_stream *stream)
{
    return sg_fail(stream->ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                   "this libsimgraph was built without zlib (SIMGRAPH_WITH_ZLIB), so it cannot "
                   "read gzip; unpack the file first");
}
#endif

static simgraph_status read_unpacked(sg_stream *stream, char *to, size_t room, size_t *length)
{
#ifndef SG_WITHOUT_ZLIB
    if (stream->gzipped) return read_inflated(stream, to, room, length);
#endif
    stage *stored = &stream->stored;
    if (stored->start == stored->end) return read_stored(stream, to, room, length);
    *length = SG_MIN(room, stored->end - stored->start);
    memcpy(to, stored->bytes + stored->start, *length);
    stored->start += *length;
    return SIMGRAPH_OK;
}

static simgraph_status read_text(sg_stream *stream, char *to, size_t room, size_t *length)
{
    if (!stream->encoding) return read_unpacked(stream, to, room, length);
    stage *encoded = &stream->encoded;
    for (size_t added = 1;;) {
        char *from = encoded->bytes + encoded->start;
        size_t left = encoded->end - encoded->start;
        char *end = to;
        /* At the end, NULL draws out a letter that was held back in case an accent followed. */
        size_t result = iconv(stream->converter, added || left ? &from : NULL, &left, &end, &room);
        encoded->start = encoded->end - left;
        *length = (size_t)(end - to);
        if (*length || (!added && !left)) return SIMGRAPH_OK;
        if (!added || (result == (size_t)-1 && errno != EINVAL))
            return sg_fail(stream->ctx, SIMGRAPH_ERROR_INPUT,
                           "the text is not valid %s; name its real encoding with " SG_SETTING("encoding"), stream->encoding);
        simgraph_status status = top_up(stream, encoded, read_unpacked, &added);
        if (status) return status;
    }
}

static simgraph_status open_file(sg_stream *stream, const char *path, sg_input *input)
{
    stream->owns_file = strcmp(path, "-") != 0;
    input->name = stream->owns_file ? path : "standard input";
    stream->file = stream->owns_file ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    struct stat facts;
    if (stream->file < 0 || fstat(stream->file, &facts)) return fail_system(stream->ctx, "open");
    bool regular = S_ISREG(facts.st_mode) && lseek(stream->file, 0, SEEK_CUR) == 0;
    stream->stored_size = regular ? (uint64_t)facts.st_size : 0;
    if (regular) input->plain_file = stream->file;
    return SIMGRAPH_OK;
}

static simgraph_status open_gzip(sg_stream *stream)
{
    stage *stored = &stream->stored;
    for (size_t added = 1; added && stored->end < 2;) {
        simgraph_status status = top_up(stream, stored, read_stored, &added);
        if (status) return status;
    }
    stream->gzipped = stored->end >= 2 && memcmp(stored->bytes, "\x1f\x8b", 2) == 0;
    return stream->gzipped ? start_inflating(stream) : SIMGRAPH_OK;
}

static simgraph_status open_converter(sg_stream *stream, const char *encoding)
{
    stream->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)stream->converter == -1)
        return sg_fail(stream->ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "unknown encoding '%s'; 'iconv -l' lists the names", encoding);
    stream->encoding = encoding;
    return SIMGRAPH_OK;
}

simgraph_status sg_input_open(simgraph_context *ctx, const char *path, const void *bytes,
                              size_t length, const char *encoding, sg_input *input)
{
    *input = (sg_input){.name = path ? path : "memory", .plain_file = -1};
    sg_arena arena = {0};
    sg_stream *stream = SG_NEW_ZEROED(ctx, &arena, sg_stream, 1);
    if (!stream) return arena.status;
    input->stream = stream;
    stream->arena = arena;
    stream->ctx = ctx;
    stream->file = -1;
    stream->memory = bytes;
    stream->stored_size = length;
    simgraph_status status = path ? open_file(stream, path, input) : SIMGRAPH_OK;
    if (!status) status = open_gzip(stream);
    if (!status && encoding && *encoding) status = open_converter(stream, encoding);
    if (!status) status = sg_input_fill(ctx, input, 3);
    if (status) return status;

    bool marked = input->available >= 3 && memcmp(input->data, "\xef\xbb\xbf", 3) == 0;
    if (marked) sg_input_consume(input, 3);
    if (marked || stream->gzipped || stream->encoding) input->plain_file = -1;
    input->stored_size = stream->stored_size;
    input->gzipped = stream->gzipped;
    return SIMGRAPH_OK;
}

void sg_input_close(sg_input *input)
{
    sg_stream *stream = input->stream;
    if (!stream) return;
    if (stream->owns_file && stream->file >= 0) close(stream->file);
    if (stream->encoding) iconv_close(stream->converter);
    sg_arena_free(&stream->arena);
    input->stream = NULL;
}

/* Moves the window to the front of the buffer, and enlarges a buffer that it half fills. */
static simgraph_status make_room(simgraph_context *ctx, sg_input *input)
{
    sg_stream *stream = input->stream;
    if (input->data != stream->buffer) memmove(stream->buffer, input->data, input->available);
    input->data = stream->buffer;
    if (2 * input->available < stream->capacity) return SIMGRAPH_OK;
    size_t capacity = SG_MAX(2 * stream->capacity, STAGE_SIZE);
    char *buffer = sg_resize(ctx, &stream->arena, stream->buffer, capacity + SG_INPUT_PADDING, 1);
    if (!buffer) return stream->arena.status;
    input->data = stream->buffer = buffer;
    stream->capacity = capacity;
    return SIMGRAPH_OK;
}

static size_t room_after(const sg_input *input)
{
    const sg_stream *stream = input->stream;
    if (!stream->buffer) return 0;
    return stream->capacity - (size_t)(input->data - stream->buffer) - input->available;
}

simgraph_status sg_input_fill(simgraph_context *ctx, sg_input *input, size_t wanted)
{
    sg_stream *stream = input->stream;
    simgraph_status status = SIMGRAPH_OK;
    while (!status && !input->ended && input->available < wanted) {
        if (room_after(input) < CHARACTER_ROOM) status = make_room(ctx, input);
        if (status) return status;
        size_t missing = SG_MAX(wanted - input->available, STAGE_SIZE);
        size_t room = SG_MIN(room_after(input), SG_MIN(missing, LARGEST_READ));
        size_t length = 0;
        status = read_text(stream, input->data + input->available, room, &length);
        if (!status) {
            input->available += length;
            input->ended = length == 0;
            uint64_t size = stream->stored_size;
            status = sg_checkpoint(ctx, size >= QUIET_BYTES ? "reading" : NULL,
                                   (double)stream->position /
                                       (double)SG_MAX(size, stream->position + 1));
        }
        memset(input->data + input->available, 0, SG_INPUT_PADDING);
    }
    return status;
}

simgraph_status sg_fail_long_line(simgraph_context *ctx)
{
    return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT, "the line is longer than the limit of %d MiB",
                   SG_MAX_LINE >> 20);
}

simgraph_status sg_input_line(simgraph_context *ctx, sg_input *input, sg_span *line)
{
    *line = (sg_span){0};
    size_t length = 0;
    for (;;) {
        const char *data = input->data;
        while (length < input->available && !sg_is_line_end(data[length]))
            length++;
        if (length > SG_MAX_LINE) {
            input->line++;
            return sg_fail_long_line(ctx);
        }
        /* A CR needs the next byte too, which may be its LF. */
        if (length + 1 < input->available || input->ended) break;
        simgraph_status status = sg_input_fill(ctx, input, input->available + 1);
        if (status) return status;
    }
    if (input->available == 0) return SIMGRAPH_OK;
    *line = (sg_span){input->data, length};
    sg_input_consume(input, length + sg_line_end_length(input->data + length));
    input->line++;
    return SIMGRAPH_OK;
}
