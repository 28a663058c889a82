/* Chunks are cut at line ends, on the guess that none lies within quotes. When a chunk stops early,
 * for that or any other reason, the later ones are thrown away and the next round starts at its
 * row. Rounds start small and double, so the work thrown away stays in proportion. */
#include "read/table/scan.h"

#include "base/parallel.h"
#include "base/text.h"
#include "read/table/cells.h"

enum { CHUNK_BYTES = 1 << 16, CHUNKS_PER_WORKER = 8, MOST_CHUNKS = 128 };

typedef struct scan_round {
    simgraph_context *ctx;
    sg_table_scan *scan;
    sg_chunk *chunks;
    uint32_t count;
    bool is_one_row; /* the first row is too long for a chunk, and has one to itself */
    _Atomic bool whole[MOST_CHUNKS]; /* parsed to its end */
    uint32_t taken;
    simgraph_status status; /* of taking them */
} scan_round;

static void take_next(scan_round *job)
{
    sg_table_scan *scan = job->scan;
    sg_chunk *chunk = job->chunks + job->taken++;
    job->status = scan->take(job->ctx, scan, chunk);
    if (job->status) return;
    sg_input_consume(scan->input, (size_t)(chunk->reached - chunk->cutter.start));
    scan->input->line += chunk->lines;
    scan->repeated_headers += chunk->repeated_headers;
}

/* While labels are integers, the workers look nothing up. So the calling thread, which is worker 0,
 * can take finished chunks as the others go on. */
static void parse_chunks(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    scan_round *job = data;
    for (uint64_t i = begin; i < end; i++) {
        sg_chunk_parse(job->ctx, job->chunks + i, &job->scan->layout, &job->scan->known);
        job->whole[i] = job->chunks[i].stop == SG_STOP_NONE;
    }
    if (worker != 0 || !job->scan->known.integer_bound) return;
    while (!job->status && job->taken < job->count && job->whole[job->taken])
        take_next(job);
}

static void cut_off_footer(const simgraph_context *ctx, sg_table_scan *scan)
{
    sg_input *input = scan->input;
    scan->end_is_seen = true;
    const size_t length =
        sg_find_footer(input, &scan->layout.dialect, &scan->last_row_stands_apart);
    input->available -= length;
    char *text = input->data + input->available;
    const char *end = sg_line_end(text, text + SG_MIN(length, sizeof scan->footer - 1));
    sg_format(ctx, scan->footer, sizeof scan->footer, "%.*s",
              (int)sg_text_length((sg_span){text, (size_t)(end - text)}), text);
    memset(text, 0, length); /* the window's padding */
}

static simgraph_status cut_chunks(simgraph_context *ctx, scan_round *job, uint32_t most)
{
    sg_input *input = job->scan->input;
    const sg_table_layout *layout = &job->scan->layout;
    simgraph_status status =
        sg_input_fill(ctx, input, (size_t)most * CHUNK_BYTES + SG_FOOTER_BYTES + 1);
    if (input->ended && !job->scan->end_is_seen) cut_off_footer(ctx, job->scan);
    job->count = job->taken = 0;
    for (uint32_t i = 0; i < most; i++)
        job->whole[i] = false;
    for (size_t offset = 0; !status && !job->is_one_row && job->count < most;) {
        sg_span text = {input->data + offset, sg_whole_lines(input, offset, CHUNK_BYTES)};
        if (!text.length) break;
        status = sg_chunk_prepare(ctx, job->chunks + job->count++, layout, &job->scan->known, text,
                                  false);
        offset += text.length;
    }
    if (status || job->count || !input->available) return status;
    size_t length;
    status = sg_fill_row(ctx, input, &layout->dialect, &length);
    if (status) return status;
    job->is_one_row = true;
    job->count = 1;
    return sg_chunk_prepare(ctx, job->chunks, layout, &job->scan->known,
                            (sg_span){input->data, length}, true);
}

/* Settles a decimal mark that the sample did not show. A point is the default, except between
 * semicolons, which are the sign of a country that writes 1.234 for 1234. */
static simgraph_status settle_decimal_mark(simgraph_context *ctx, sg_table_scan *scan,
                                           const sg_chunk *chunk)
{
    char mark = sg_cell_decimal_mark(ctx, chunk->cell);
    bool has_point = memchr(chunk->cell.text, '.', chunk->cell.length);
    if (!mark && has_point && scan->layout.dialect.separator != ';') mark = '.';
    scan->layout.decimal_mark = mark;
    if (mark) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                   "cannot tell whether '%.*s' has decimals or thousands; name the decimal mark "
                   "with " SG_SETTING("decimal .") " or " SG_SETTING("decimal ,"),
                                                                     SG_SHOWN(chunk->cell));
}

/* The first time shows whether the times are numbers or dates. */
static simgraph_status settle_times(simgraph_context *ctx, sg_table_layout *layout, sg_span cell)
{
    double time;
    sg_time_form form = sg_parse_time(ctx, cell, &time);
    if (form && !layout->time_form)
        layout->time_form = form;
    else if (layout->times_are_optional)
        layout->columns[SG_TIME] = SG_NO_COLUMN;
    else if (!form)
        return sg_fail_time(ctx, cell);
    else
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "the time '%.*s' is a %s, unlike those above it",
                       SG_SHOWN(cell), form == SG_TIME_DATE ? "date" : "number");
    return SIMGRAPH_OK;
}

/* Removes the cause of a chunk's stop, whose row is now the first in the window, or fails. */
static simgraph_status settle_stop(simgraph_context *ctx, scan_round *job, const sg_chunk *chunk)
{
    sg_table_scan *scan = job->scan;
    simgraph_status status = SIMGRAPH_OK;
    if (chunk->stop == SG_STOP_TEXT)
        scan->known.integer_bound = 0;
    else if (chunk->stop == SG_STOP_TIME)
        status = settle_times(ctx, &scan->layout, chunk->cell);
    else if (chunk->stop == SG_STOP_TYPE)
        status = scan->meet_type(ctx, scan, chunk->cell);
    else if (chunk->stop == SG_STOP_NUMBER && !scan->layout.decimal_mark &&
             sg_cell_is_number(ctx, chunk->cell))
        status = settle_decimal_mark(ctx, scan, chunk);
    else if (chunk->stop != SG_STOP_UNCLOSED || job->is_one_row)
        status = sg_chunk_fail(ctx, chunk, &scan->layout);
    job->is_one_row =
        chunk->stop == SG_STOP_UNCLOSED && chunk->reached == job->chunks[0].cutter.start;
    if (status) scan->input->line++;
    return status;
}

/* Takes the remaining chunks up to the first that stopped early, if one did. */
static simgraph_status take_chunks(simgraph_context *ctx, scan_round *job, bool *stopped)
{
    *stopped = false;
    while (!job->status && !*stopped && job->taken < job->count) {
        *stopped = !job->whole[job->taken];
        take_next(job);
    }
    if (job->status) return job->status;
    if (*stopped) return settle_stop(ctx, job, job->chunks + job->taken - 1);
    job->is_one_row = false;
    return SIMGRAPH_OK;
}

simgraph_status sg_scan_table(simgraph_context *ctx, sg_table_scan *scan)
{
    uint32_t most = ctx->threads > 1 ? SG_MIN(ctx->threads * CHUNKS_PER_WORKER, MOST_CHUNKS) : 1;
    /* Chunks take a megabyte or two each, and leave most of a tight limit to the graph. */
    most = (uint32_t)SG_MIN(most, 1 + (sg_memory_available(ctx) >> 24));
    sg_arena scratch = {0};
    scan_round job = {
        .ctx = ctx, .scan = scan, .chunks = SG_NEW_ZEROED(ctx, &scratch, sg_chunk, most)};
    if (!job.chunks) return scratch.status;
    simgraph_status status = SIMGRAPH_OK;
    for (uint32_t size = 1; !status;) {
        status = cut_chunks(ctx, &job, size);
        if (status || !job.count) break;
        status = sg_parallel_for(
            ctx, (sg_loop){.count = job.count,
                           .workers = sg_workers(ctx, (double)job.count * CHUNK_BYTES),
                           .body = parse_chunks,
                           .data = &job});
        bool stopped = false;
        if (!status) status = take_chunks(ctx, &job, &stopped);
        size = stopped ? 1 : SG_MIN(2 * size, most);
    }
    for (uint32_t i = 0; i < most; i++)
        sg_arena_free(&job.chunks[i].arena);
    sg_arena_free(&scratch);
    return status;
}
