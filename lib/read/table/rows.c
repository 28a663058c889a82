#include "read/table/rows.h"

#include "read/table/cells.h"

#define SPREADSHEET_ERRORS "#n/a|#div/9!|#name[?]|#null!|#num!|#ref!|#value!"

sg_remark sg_judge_remark(const sg_dialect *dialect, const char *line)
{
    while (*line == ' ' || (*line == '\t' && dialect->separator != '\t'))
        line++;
    if (dialect->comments)
        return *line && strchr(dialect->comments, *line) ? SG_COMMENT : SG_NO_REMARK;
    if (*line != '#' && *line != '%') return SG_NO_REMARK;
    if (sg_starts_like((sg_span){line, sizeof "#VALUE!"}, SPREADSHEET_ERRORS)) return SG_NO_REMARK;
    bool bare = line[1] == dialect->separator && line[1] != SG_BLANKS; /* a cell of its own */
    return !bare && strchr(" \t\r\n#%!", line[1]) ? SG_COMMENT : SG_MARKED;
}

const char *sg_line_end(const char *text, const char *end)
{
    while (text < end && !sg_is_line_end(*text))
        text++;
    return text;
}

uint64_t sg_count_lines(const char *text, const char *end)
{
    uint64_t lines = 0;
    for (; text < end; text++)
        lines += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return lines;
}

size_t sg_whole_lines(const sg_input *input, size_t offset, size_t most)
{
    const char *text = input->data + offset;
    size_t rest = input->available - offset;
    if (input->ended && rest <= most) return rest;
    size_t length = SG_MIN(rest, most);
    if (length && text[length - 1] == '\r' && (length == rest || text[length] == '\n')) length--;
    while (length && !sg_is_line_end(text[length - 1]))
        length--;
    return length;
}

static const char *skip_padding(const char *text, char separator)
{
    while (sg_is_blank(*text) && (*text != separator || separator == SG_BLANKS))
        text++;
    return text;
}

static bool ends_cell(const sg_cutter *cutter, const char *text)
{
    if (text >= cutter->end || sg_is_line_end(*text)) return true;
    const char *whole = cutter->long_separator;
    if (whole) return strncmp(text, whole, strlen(whole)) == 0;
    return *text == cutter->separator || (*text == '\t' && cutter->separator == SG_BLANKS);
}

static const char *cut_plain(const sg_cutter *cutter, const char *text, sg_span *cell)
{
    const char *stop = sg_next_stop(text, cutter->separator);
    while (!ends_cell(cutter, stop))
        stop = sg_next_stop(stop + 1, cutter->separator);
    *cell = sg_span_trim((sg_span){text, (size_t)(stop - text)});
    return stop;
}

static sg_span undouble_quotes(const sg_cutter *cutter, sg_span cell)
{
    char *copy = cutter->spare + (cell.text - cutter->start);
    size_t length = 0;
    for (size_t i = 0; i < cell.length; i += cell.text[i] == '"' ? 2 : 1)
        copy[length++] = cell.text[i];
    return (sg_span){copy, length};
}

/* CSV output guards a label that a spreadsheet would run, such as "@ann", with an apostrophe. */
static bool guards_formula(sg_span cell)
{
    return cell.length && cell.text[0] == '\'' && sg_starts_like(cell, "'+[ \n]*[-+=@\t\r]");
}

/* Returns where the cell stops, or NULL with the row's fault set. */
static const char *cut_quoted(const sg_cutter *cutter, const char *text, sg_span *cell,
                              sg_table_row *row)
{
    bool doubled = false;
    const char *close = text + 1;
    for (; (close = memchr(close, '"', (size_t)(cutter->end - close))); close += 2) {
        if (close + 1 == cutter->end || close[1] != '"') break;
        doubled = true;
    }
    if (!close) {
        row->fault = SG_ROW_UNCLOSED;
        return NULL;
    }
    const char *stop =
        cutter->separator == SG_BLANKS ? close + 1 : skip_padding(close + 1, cutter->separator);
    if (!ends_cell(cutter, stop)) {
        /* In "Weird Al" Yankovic, the quotes are part of the text. */
        stop = cut_plain(cutter, text, cell);
        if (stop > close) return stop;
        row->fault = SG_ROW_STRAY_QUOTE;
        return NULL;
    }
    row->lines += (uint32_t)sg_count_lines(text, close);
    *cell = (sg_span){text + 1, (size_t)(close - text - 1)};
    bool is_csv = cutter->separator == ',' || cutter->separator == SG_NO_SEPARATOR;
    if (is_csv && guards_formula(*cell)) *cell = sg_span_after(*cell, 1);
    if (doubled && cutter->spare) *cell = undouble_quotes(cutter, *cell);
    return stop;
}

/* Between blanks, a remark or NetworkX's dictionary of attributes may follow the two ends. */
static const char *cut_tail(const sg_cutter *cutter, const char *text, sg_span *cell)
{
    const char *stop = sg_line_end(text, cutter->end);
    *cell = sg_span_trim((sg_span){text, *text == '{' ? (size_t)(stop - text) : 0});
    return stop;
}

sg_table_row sg_cut_any_row(const sg_cutter *cutter, const char *text)
{
    const bool blanks = cutter->separator == SG_BLANKS;
    const char *start = text;
    sg_table_row row = {.lines = 1};
    for (size_t step = cutter->long_separator ? strlen(cutter->long_separator) : 1;; text += step) {
        text = skip_padding(text, cutter->separator);
        if (blanks && ends_cell(cutter, text)) break;
        sg_span cell;
        if (*text == '"')
            text = cut_quoted(cutter, text, &cell, &row);
        else if (blanks && row.count >= 2 && (*text == '{' || (*text == '#' && text[1] == ' ')))
            text = cut_tail(cutter, text, &cell);
        else
            text = cut_plain(cutter, text, &cell);
        if (!text)
            return (sg_table_row){sg_next_line(start, cutter->end), .lines = 1, .fault = row.fault};
        if (row.count < cutter->capacity) cutter->cells[row.count] = cell;
        row.count++;
        if (cell.length) row.filled = row.count;
        if (text >= cutter->end || sg_is_line_end(*text)) break;
    }
    row.next = sg_next_line(text, cutter->end);
    return row;
}

simgraph_status sg_fill_row(simgraph_context *ctx, sg_input *input, const sg_dialect *dialect,
                            size_t *length)
{
    for (;;) {
        const char *text = input->data;
        sg_cutter cutter =
            sg_cutter_of((sg_span){text, sg_whole_lines(input, 0, SG_MAX_LINE + 2)}, dialect);
        sg_table_row row = {.next = sg_next_line(text, cutter.end)};
        if (cutter.end > text && sg_remark_at(dialect, text) != SG_COMMENT)
            row = sg_cut_any_row(&cutter, text);
        *length = (size_t)(row.next - text);
        if ((*length || (input->ended && !input->available)) && !row.fault) return SIMGRAPH_OK;
        if (row.fault == SG_ROW_STRAY_QUOTE) return SIMGRAPH_OK; /* for the caller to report */

        bool too_long = input->available > SG_MAX_LINE + 2;
        if (too_long || input->ended) {
            input->line++;
            if (!row.fault) return sg_fail_long_line(ctx);
            return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                           "a quote opens here and is never closed; the file may be truncated");
        }
        simgraph_status status =
            sg_input_fill(ctx, input, SG_MIN(2 * input->available + 1, SG_MAX_LINE + 3));
        if (status) return status;
    }
}
