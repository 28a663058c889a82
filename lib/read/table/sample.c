#include "read/table/sample.h"

#include "base/text.h"
#include "graph/find.h"
#include "read/table/cells.h"

bool sg_sample_knows(const sg_sample *sample, sg_span label)
{
    const simgraph_graph *graph = sample->request->graph;
    simgraph_node node;
    /* The one failure left, once the index is made, is a label that several types have. */
    return graph && (sg_graph_lookup(sample->ctx, graph, SG_ANY_TYPE, label, &node) ||
                     node != SIMGRAPH_NO_NODE);
}

uint32_t sg_column_number(const char *option)
{
    uint32_t number = 0;
    for (; sg_is_digit(*option); option++)
        number = SG_MIN(10 * number + (uint32_t)(*option - '0'), SG_MAX_COLUMNS + 1);
    return *option ? 0 : number;
}

uint32_t sg_find_name(const sg_sample_row *row, const char *name)
{
    for (uint32_t i = 0; i < row->count; i++)
        if (sg_span_equals(row->cells[i], sg_span_of(name))) return i;
    for (uint32_t i = 0; i < row->count; i++) {
        sg_span cell = sg_span_trim(row->cells[i]);
        if (sg_span_is(cell, name) ||
            (i == 0 && row->marked && sg_span_is(sg_span_after(cell, 1), name)))
            return i;
    }
    return SG_NO_COLUMN;
}

uint32_t sg_usual_count(const uint32_t *counts, uint32_t length, uint32_t least, uint32_t *times)
{
    uint32_t usual = 0;
    *times = 0;
    for (uint32_t i = 0; i < length; i++) {
        if (counts[i] < least || counts[i] == usual) continue;
        uint32_t same = 0;
        for (uint32_t j = 0; j < length; j++)
            same += counts[j] == counts[i];
        if (same < *times) continue;
        *times = same;
        usual = counts[i];
    }
    return usual;
}

/* Replaces a padded copy. */
static simgraph_status keep_line(simgraph_context *ctx, sg_arena *arena, sg_span line,
                                 sg_span *copy)
{
    sg_free(arena, copy->text);
    char *text = SG_NEW_ZEROED(ctx, arena, char, line.length + SG_INPUT_PADDING);
    if (text) memcpy(text, line.text, line.length);
    *copy = (sg_span){text, line.length};
    return arena->status;
}

/* Takes blank lines, comments, and the line "sep=;" by which Excel is told the separator. */
static simgraph_status take_preamble(simgraph_context *ctx, sg_arena *arena, sg_input *input,
                                     sg_sample *sample)
{
    for (;;) {
        simgraph_status status = sg_input_fill(ctx, input, 4096);
        if (status || !input->available) return status;
        const char *text = input->data;
        bool comment = sg_remark_at(&sample->dialect, text) == SG_COMMENT;
        bool hint = sg_starts_like((sg_span){text, 6}, "sep=[,;|\t][\r\n]");
        if (hint && !sample->dialect.separator) sample->dialect.separator = text[4];
        if (!comment && !hint && !sg_is_line_end(text[strspn(text, " \t")])) return SIMGRAPH_OK;
        sg_span line;
        status = sg_input_line(ctx, input, &line);
        if (status) return status;
        if (!comment) continue;
        sample->says_directed |= sg_starts_like(line, "[#% \t]*directed[^A]|[#% \t]*directed$");
        if (!sample->first_comment.text) keep_line(ctx, arena, line, &sample->first_comment);
        status = keep_line(ctx, arena, line, &sample->last_comment.text);
        if (status) return status;
    }
}

/* Cuts the row at `text` a second time, into cells of its own. */
static simgraph_status keep_cells(simgraph_context *ctx, sg_arena *arena, sg_cutter cutter,
                                  const char *text, uint32_t count, sg_sample_row *kept)
{
    cutter.capacity = SG_MIN(count, SG_MAX_COLUMNS);
    cutter.cells = SG_NEW(ctx, arena, sg_span, cutter.capacity);
    if (!cutter.cells) return arena->status;
    sg_table_row row = sg_cut_any_row(&cutter, text);
    kept->cells = cutter.cells;
    kept->count = cutter.capacity;
    kept->filled = SG_MIN(row.filled, cutter.capacity);
    return SIMGRAPH_OK;
}

static simgraph_status cut_last_comment(simgraph_context *ctx, sg_arena *arena, sg_sample *sample)
{
    sg_span line = sample->last_comment.text;
    if (!line.text) return SIMGRAPH_OK;
    const char *text = line.text + strspn(line.text, " \t#%");
    sg_cutter cutter = sg_cutter_of(line, &sample->dialect);
    /* In "#<tab>source<tab>target", the mark is the name of a column of row numbers. */
    if (line.text[1] == '\t' && sg_cut_any_row(&cutter, line.text).count == sample->width)
        text = line.text;
    /* Names may be lined up with blanks above rows that have tabs. */
    if (cutter.separator == '\t' && sg_cut_any_row(&cutter, text).count < sample->width)
        cutter.separator = SG_BLANKS;
    return keep_cells(ctx, arena, cutter, text, sg_cut_any_row(&cutter, text).count,
                      &sample->last_comment);
}

/* Whether the row is a line of dashes, such as Markdown and SQL shells draw below a header. */
static bool is_rule(const char *text, const char *next)
{
    return text + strspn(text, "-+|:, \t") == sg_line_end(text, next) &&
           memmem(text, (size_t)(next - text), "---", 3);
}

static simgraph_status cut_rows(simgraph_context *ctx, sg_arena *arena, sg_span lines,
                                uint64_t line, sg_sample *sample)
{
    sg_cutter cutter = sg_cutter_of(lines, &sample->dialect);
    cutter.spare = SG_NEW(ctx, arena, char, lines.length + SG_INPUT_PADDING);
    sample->rows = sample->end = SG_NEW(ctx, arena, sg_sample_row, SG_SAMPLE_ROWS);
    bool after_gap = false;
    const char *text = lines.text;
    while (!arena->status && text < cutter.end && sample->end < sample->rows + SG_SAMPLE_ROWS) {
        text = sg_skip_byte_order_mark(text);
        sg_remark remark = sg_remark_at(&sample->dialect, text);
        sg_table_row row = {.next = sg_next_line(text, cutter.end), .lines = 1};
        if (remark != SG_COMMENT) row = sg_cut_any_row(&cutter, text);
        if (row.fault && !remark) break;
        if (sample->end == sample->rows + 1 && !after_gap && is_rule(text, row.next)) {
            sample->rows->text.length = (size_t)(row.next - sample->rows->text.text);
            sample->rows->underlined = true;
        } else if (row.filled) {
            sg_sample_row *kept = sample->end++;
            *kept = (sg_sample_row){.text = {text, (size_t)(row.next - text)},
                                    .line = line,
                                    .marked = remark == SG_MARKED,
                                    .after_gap = after_gap};
            keep_cells(ctx, arena, cutter, text, row.count, kept);
        }
        after_gap = !row.filled;
        line += row.lines;
        text = row.next;
    }
    return arena->status;
}

/* Rows that start like comments count only where there are no others. */
static uint32_t usual_width(const sg_sample *sample, uint32_t least)
{
    uint32_t counts[2][SG_SAMPLE_ROWS] = {0};
    for (const sg_sample_row *row = sample->rows; row < sample->end; row++)
        counts[row->marked][row - sample->rows] = row->count;
    uint32_t times;
    uint32_t width = sg_usual_count(counts[0], SG_SAMPLE_ROWS, least, &times);
    if (!width) width = sg_usual_count(counts[1], SG_SAMPLE_ROWS, least, &times);
    return SG_MAX(width, least);
}

simgraph_status sg_sample_table(simgraph_context *ctx, sg_arena *arena, sg_input *input,
                                const sg_table_request *request, sg_sample *sample)
{
    const simgraph_read_options *options = request->options;
    *sample = (sg_sample){
        ctx, request, .dialect = {options->separator, options->comments, options->separator_text}};
    if (options->comments && strcmp(options->comments, "none") == 0) sample->dialect.comments = "";
    simgraph_status status = sg_input_fill(ctx, input, 4096);
    if (!status) status = sg_check_is_text(ctx, input);
    sg_span skipped = {"", 0};
    for (uint32_t i = 0; !status && skipped.text && i < options->skip_lines; i++)
        status = sg_input_line(ctx, input, &skipped);
    if (!status) status = take_preamble(ctx, arena, input, sample);
    if (!status) status = sg_input_fill(ctx, input, SG_SAMPLE_BYTES);
    size_t first_row = 0;
    sg_dialect by_line = {.separator = SG_NO_SEPARATOR, .comments = sample->dialect.comments};
    if (!status && !sg_whole_lines(input, 0, SG_SAMPLE_BYTES))
        status = sg_fill_row(ctx, input, &by_line, &first_row);
    if (status) return status;

    sg_span lines = {input->data, SG_MAX(first_row, sg_whole_lines(input, 0, SG_SAMPLE_BYTES))};
    size_t footer = sg_find_footer(input, &sample->dialect, &(bool){false});
    lines.length = SG_MIN(lines.length, input->available - footer);
    if (!sample->dialect.separator) sg_find_separator(sample, lines);
    status = cut_rows(ctx, arena, lines, input->line + 1, sample);
    if (!status && !options->separator && !request->graph)
        status = sg_check_is_table(input, sample);
    if (status) return status;
    sample->width = usual_width(sample, request->ends);
    return cut_last_comment(ctx, arena, sample);
}
