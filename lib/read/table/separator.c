/* Finds a table's separator by cutting its first rows with each candidate.
 *
 * Labels often hold blanks, so a sign that parts most rows beats them. Among such signs, the one
 * that gives the most rows the same width wins. Blanks win back a table in which that sign stands
 * only inside numbers, as in "a b 1,5", or shares the work with them, as in "1 2<tab>0.5". */
#include "read/table/cells.h"
#include "read/table/sample.h"

enum { SEEN_CELLS = 8 };

/* How well one separator does. A row counts once for each of its lines, since a wrong separator
 * takes each line of a quoted cell for a row, and would otherwise outvote the right one. */
typedef struct trial {
    char separator;
    uint32_t rows;
    uint32_t parted;        /* rows with two cells or more */
    uint32_t width;         /* the usual one among those */
    uint32_t even;          /* rows of that width */
    uint32_t known;         /* rows of a list whose first cell is a label in the graph */
    uint32_t numbered_ends; /* rows that start with two numbers */
    uint32_t numeric_tails; /* rows with two ends free of commas, and then only numbers */
} trial;

static bool has_numeric_tail(const simgraph_context *ctx, const sg_span *cells, uint32_t count)
{
    for (uint32_t i = 0; i < SG_MIN(count, SEEN_CELLS); i++) {
        bool fits = i < 2 ? !memchr(cells[i].text, ',', cells[i].length)
                          : cells[i].text[0] == '{' || sg_cell_is_number(ctx, cells[i]);
        if (!fits) return false;
    }
    return count > 2;
}

static trial try_separator(const sg_sample *sample, char separator, sg_span lines,
                           sg_remark rows_to_try)
{
    const simgraph_context *ctx = sample->ctx;
    const sg_dialect dialect = {separator, sample->dialect.comments, NULL};
    sg_span cells[SEEN_CELLS];
    uint32_t counts[SG_SAMPLE_ROWS];
    sg_cutter cutter = {lines.text, lines.text + lines.length, separator, NULL, cells, SEEN_CELLS,
                        NULL};
    trial result = {.separator = separator};
    for (const char *text = lines.text; text < cutter.end && result.rows < SG_SAMPLE_ROWS;) {
        sg_table_row row = {.next = sg_next_line(text, cutter.end)};
        if (sg_remark_at(&dialect, text) == rows_to_try) row = sg_cut_any_row(&cutter, text);
        text = row.next;
        if (!row.filled && !row.fault) continue;
        uint32_t votes = SG_MIN(row.fault ? 1 : row.lines, SG_SAMPLE_ROWS - result.rows);
        for (uint32_t i = 0; i < votes; i++)
            counts[result.rows++] = row.count;
        if (row.count >= 2) result.parted += votes;
        if (row.count && sg_sample_knows(sample, cells[0])) result.known += votes;
        if (dialect.separator != SG_BLANKS || row.count < 2) continue;
        if (sg_cell_is_number(ctx, cells[0]) && sg_cell_is_number(ctx, cells[1]))
            result.numbered_ends += votes;
        if (has_numeric_tail(ctx, cells, row.filled)) result.numeric_tails += votes;
    }
    result.width = sg_usual_count(counts, result.rows, 2, &result.even);
    return result;
}

static bool is_most(uint32_t some, uint32_t all)
{
    return 2 * some > all;
}

static bool blanks_win(trial blanks, trial sign)
{
    if (2 * sign.parted < sign.rows || !sign.parted) return blanks.parted > sign.parted;
    if (sign.separator == ',') return blanks.numeric_tails >= sign.parted;
    if (sign.separator != '\t') return false;
    if (blanks.width == sign.width) return blanks.even > sign.even;
    return blanks.width > sign.width && blanks.numbered_ends == blanks.rows &&
           blanks.numeric_tails == blanks.rows;
}

static char find_character(const sg_sample *sample, sg_span text)
{
    const sg_table_request *request = sample->request;
    sg_remark rows_to_try = SG_NO_REMARK;
    trial whole = try_separator(sample, SG_NO_SEPARATOR, text, rows_to_try);
    if (!whole.rows) whole = try_separator(sample, SG_NO_SEPARATOR, text, rows_to_try = SG_MARKED);
    if (request->ends == 1 && is_most(whole.known, whole.rows)) return SG_NO_SEPARATOR;

    const char *split = request->options->split;
    trial best = {.separator = SG_NO_SEPARATOR};
    for (const char *sign = "\t;,|"; *sign; sign++) {
        if (!memchr(text.text, *sign, text.length)) continue;
        trial next = try_separator(sample, *sign, text, rows_to_try);
        bool best_splits = split && split[0] == best.separator;
        int gain = is_most(next.parted, next.rows) - is_most(best.parted, best.rows);
        if (!gain) gain = (int)(next.even + best_splits) - (int)best.even;
        if (next.parted && gain > 0) best = next;
    }
    trial blanks = try_separator(sample, SG_BLANKS, text, rows_to_try);
    if (request->ends == 2) {
        bool splits_only = split && split[0] == best.separator && blanks.width == 2 &&
                           blanks.even == blanks.rows && best.even < best.rows;
        if (!best.parted || splits_only || blanks_win(blanks, best)) return SG_BLANKS;
        return best.separator;
    }
    /* A lone label may hold blanks. */
    if (is_most(best.parted, best.rows)) return best.separator;
    bool has_columns = request->graph ? blanks.known > whole.known
                                      : blanks.even == blanks.rows && request->options->names;
    return has_columns ? SG_BLANKS : SG_NO_SEPARATOR;
}

/* MovieLens writes "1::1193::5" and "1::Toy Story (1995)::Comedy". A label such as "std::vector" or
 * "2001::1" is told from those by what follows or by another separator. */
static bool has_double_colons(sg_span text)
{
    sg_span line = {text.text,
                    (size_t)(sg_line_end(text.text, text.text + text.length) - text.text)};
    line = sg_span_trim(line);
    if (!sg_starts_like(line, "[^ \t,;|:]+::")) return false;
    const char *rest = (const char *)memchr(line.text, ':', line.length) + 2;
    const char *second = memmem(rest, (size_t)(line.text + line.length - rest), "::", 2);
    return strcspn(line.text, " \t,;|") >= line.length ||
           (sg_starts_like(line, "9+::") && second && !sg_is_digit(second[-1]));
}

void sg_find_separator(sg_sample *sample, sg_span text)
{
    sg_dialect *dialect = &sample->dialect;
    bool may_be_label = sample->request->graph && sample->request->ends == 1;
    if (!may_be_label && has_double_colons(text)) dialect->long_separator = "::";
    dialect->separator = (char)(dialect->long_separator ? ':' : find_character(sample, text));
}
