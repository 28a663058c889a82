/* The entries of a sparse matrix. The window is cut at line ends into chunks, which threads parse
 * at once and the calling thread then adds in order. A thread stops at a line that it cannot take,
 * and the calling thread says why. */
#include "base/parallel.h"
#include "base/text.h"
#include "graph/assemble.h"
#include "read/formats/matrix_market.h"

#include <inttypes.h>

enum {
    CHUNK_BYTES = 1 << 17, /* and the rest of the last line */
    CHUNKS_PER_WORKER = 8,
    MOST_CHUNKS = 128,
    SHORTEST_ENTRY = 4 /* bytes, as in "1 2\n" */
};

typedef struct chunk {
    const char *next; /* the first line that is not yet taken */
    const char *end;
    uint64_t lines;
    uint64_t count;
    simgraph_node *ends[2];
    double *weights;
} chunk;

typedef struct coordinates {
    const simgraph_context *ctx;
    const sg_matrix *matrix;
    chunk *chunks;
    uint32_t chunk_count;
    uint64_t entries; /* so far */
} coordinates;

/* These scans need no bound: a chunk ends with a line end, or at the window's zero padding. */
static const char *skip_blanks(const char *text)
{
    while (sg_is_blank(*text))
        text++;
    return text;
}

static const char *find_line_end(const char *text, const char *end)
{
    while (text < end && !sg_is_line_end(*text))
        text++;
    return text;
}

/* Reads up to 8 digits at once, so that their count causes no branch: they move to the top of a
 * little-endian word, and neighbours merge into numbers of 2, 4 and 8 digits. */
SG_INLINE const char *take_digits(const char *text, uint64_t *number)
{
    const uint64_t ones = 0x0101010101010101U;
    uint64_t word;
    memcpy(&word, text, sizeof word);
    word ^= '0' * ones;
    uint64_t others = (word | (word + (0x80 - 10) * ones)) & 0x80 * ones;
    int count = others ? __builtin_ctzll(others) / 8 : 8;
    word = word << 4 * (8 - count) << 4 * (8 - count);
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
    *number = (word * 10000 + (word >> 32)) & 0xffffffffU;
    return text + count;
}

/* The functions that take part of a line return what follows, or NULL for a fault. */
SG_INLINE const char *take_index(const char *text, const char *end, uint64_t size, uint32_t *index)
{
    uint64_t number = 0;
    text = take_digits(text, &number);
    while (sg_is_digit(*text) && number <= SG_MAX_NODES)
        number = number * 10 + (uint64_t)(*text++ - '0');
    if (number - 1 >= size || (!sg_is_space(*text) && text < end)) return NULL;
    *index = (uint32_t)(number - 1);
    return skip_blanks(text);
}

static const char *take_weight(const simgraph_context *ctx, const double *min_weight,
                               const char *text, const char *end, double *weight)
{
    const char *start = text;
    while (text < end && !sg_is_space(*text))
        text++;
    if (!sg_parse_number(ctx, start, (size_t)(text - start), weight)) return NULL;
    text = skip_blanks(text);
    return sg_weight_is_readable(*weight, min_weight) && (text == end || sg_is_line_end(*text))
               ? text
               : NULL;
}

static void parse_chunk(const coordinates *job, chunk *shared)
{
    const sg_matrix matrix = *job->matrix;
    const double *min_weight = matrix.reader->options.min_weight;
    chunk part = *shared;
    while (part.next < part.end) {
        const char *text = skip_blanks(part.next);
        if (text < part.end && *text != '%' && !sg_is_line_end(*text)) {
            text = take_index(text, part.end, matrix.sizes[0], part.ends[0] + part.count);
            if (text) text = take_index(text, part.end, matrix.sizes[1], part.ends[1] + part.count);
            if (text && matrix.weighted)
                text = take_weight(job->ctx, min_weight, text, part.end, part.weights + part.count);
            if (!text) break;
            part.count++;
        }
        text = find_line_end(text, part.end);
        part.next = text + sg_line_end_length(text);
        part.lines++;
    }
    for (int side = 0; side < 2; side++) /* apart from parsing, so that cache misses overlap */
        for (uint64_t i = 0; i < part.count; i++)
            part.ends[side][i] = matrix.nodes[side][part.ends[side][i]];
    *shared = part;
}

static void parse_chunks(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    const coordinates *job = data;
    for (uint64_t i = begin; i < end; i++)
        parse_chunk(job, &job->chunks[i]);
}

static simgraph_status explain(simgraph_context *ctx, const sg_matrix *matrix, const chunk *part)
{
    sg_span line = {part->next, (size_t)(find_line_end(part->next, part->end) - part->next)};
    matrix->reader->input->line++;
    uint32_t index = 0;
    double weight = 0;
    simgraph_status status = sg_parse_index(ctx, sg_span_word(&line), matrix->sizes[0], &index);
    if (!status) status = sg_parse_index(ctx, sg_span_word(&line), matrix->sizes[1], &index);
    if (!status) status = sg_parse_weight(ctx, matrix->reader, sg_span_word(&line), &weight);
    return status ? status : sg_fail_input(ctx, "the entry has more than a row, column and value");
}

/* Fills the window, and finds how much of it is whole lines. */
static simgraph_status fill_lines(simgraph_context *ctx, sg_input *input, size_t wanted,
                                  size_t *length)
{
    for (;; wanted = 2 * input->available) {
        simgraph_status status = sg_input_fill(ctx, input, SG_MIN(wanted, SG_MAX_LINE + 2));
        *length = input->available;
        if (status || input->ended) return status;
        if (input->data[*length - 1] == '\r') --*length; /* its LF may be still to come */
        while (*length && !sg_is_line_end(input->data[*length - 1]))
            --*length;
        if (*length) return SIMGRAPH_OK;
        if (input->available >= SG_MAX_LINE + 2) {
            input->line++;
            return sg_fail_long_line(ctx);
        }
    }
}

static simgraph_status read_round(simgraph_context *ctx, coordinates *job, size_t length)
{
    const sg_matrix *matrix = job->matrix;
    sg_input *input = matrix->reader->input;
    const char *next = input->data;
    const char *end = next + length;
    uint32_t used = 0;
    for (; used < job->chunk_count && next < end; used++) {
        chunk *part = &job->chunks[used];
        part->next = next;
        part->lines = part->count = 0;
        next = find_line_end(next + SG_MIN((size_t)(end - next), CHUNK_BYTES) - 1, end);
        part->end = next += sg_line_end_length(next);
    }
    sg_loop loop = {.count = used,
                    .workers = sg_workers(ctx, (double)length),
                    .body = parse_chunks,
                    .data = job};
    simgraph_status status = sg_parallel_for(ctx, loop);
    for (const chunk *part = job->chunks; part < job->chunks + used && !status; part++) {
        input->line += part->lines;
        if (part->next < part->end) return explain(ctx, matrix, part);
        simgraph_edges edges = {.count = part->count,
                                .sources = part->ends[0],
                                .targets = part->ends[1],
                                .weights = part->weights};
        if (part->count) status = sg_reader_edges(ctx, matrix->reader, matrix->kind, &edges);
        job->entries += part->count;
    }
    sg_input_consume(input, (size_t)(next - input->data));
    return status;
}

static simgraph_status make_chunks(simgraph_context *ctx, coordinates *job)
{
    sg_reader *reader = job->matrix->reader;
    const sg_input *input = reader->input;
    sg_arena *arena = &reader->scratch;
    size_t bytes = SG_MIN(ctx->threads * CHUNKS_PER_WORKER, MOST_CHUNKS) * (size_t)CHUNK_BYTES;
    simgraph_status status = sg_input_fill(ctx, reader->input, bytes);
    if (status) return status;
    bytes = SG_MIN(bytes, input->available + 1);
    size_t capacity = SG_MIN(bytes, CHUNK_BYTES) / SHORTEST_ENTRY + 2;
    job->chunk_count = (uint32_t)((bytes + CHUNK_BYTES - 1) / CHUNK_BYTES);
    job->chunks = SG_NEW_ZEROED(ctx, arena, chunk, job->chunk_count);
    for (uint32_t i = 0; i < job->chunk_count && !arena->status; i++) {
        job->chunks[i].ends[0] = SG_NEW(ctx, arena, simgraph_node, capacity);
        job->chunks[i].ends[1] = SG_NEW(ctx, arena, simgraph_node, capacity);
        if (job->matrix->weighted) job->chunks[i].weights = SG_NEW(ctx, arena, double, capacity);
    }
    return arena->status;
}

simgraph_status sg_read_coordinates(simgraph_context *ctx, const sg_matrix *matrix)
{
    sg_input *input = matrix->reader->input;
    coordinates job = {.ctx = ctx, .matrix = matrix};
    simgraph_status status = make_chunks(ctx, &job);
    for (size_t length = 1; !status && length;) {
        status = fill_lines(ctx, input, job.chunk_count * (size_t)CHUNK_BYTES, &length);
        if (!status) status = read_round(ctx, &job, length);
    }
    if (status || job.entries == matrix->entry_count) return status;
    return sg_fail_input(ctx, "the file declares %" PRIu64 " entries but has %" PRIu64 "%s",
                         matrix->entry_count, job.entries,
                         job.entries < matrix->entry_count ? "; it may be cut short" : "");
}
