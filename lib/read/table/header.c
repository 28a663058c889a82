/* A header is known by the names that the options or convention give it, or else by differing from
 * the rows below: words above numbers, or nouns that never come again as labels. */
#include "read/table/header.h"

#include "read/table/contents.h"
#include "read/table/numbers.h"
#include "read/table/words.h"

#include <inttypes.h>

enum { TITLE_ROWS = 30, ENOUGH_ROWS = 3 };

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
        bool unmarked =
            i == 0 && row->marked && sg_span_is((sg_span){cell.text + 1, cell.length - 1}, name);
        if (unmarked || sg_span_is(cell, name)) return i;
    }
    return SG_NO_COLUMN;
}

uint32_t sg_find_end(const sg_sample_row *row, int end)
{
    for (uint32_t i = 0; i < row->count; i++)
        if (sg_name_is(row->cells[i], end ? "target" : "source")) return i;
    for (uint32_t i = 0; i < row->count; i++)
        if (sg_name_is_end(row->cells[i], end)) return i;
    return SG_NO_COLUMN;
}

static bool names_both_ends(const sg_sample_row *row)
{
    return sg_find_end(row, 0) != SG_NO_COLUMN && sg_find_end(row, 1) != SG_NO_COLUMN;
}

/* Whether the row has a column that the options name. */
static bool is_named_in_options(const simgraph_read_options *options, const sg_sample_row *row)
{
    const char *names[] = {options->source_column, options->target_column, options->weight,
                           options->cost, options->names};
    for (size_t i = 0; i < SG_LENGTH(names); i++)
        if (names[i] && !sg_column_number(names[i]) && sg_find_name(row, names[i]) != SG_NO_COLUMN)
            return true;
    return false;
}

/* The row under test, and the cells that would be its ends. */
typedef struct candidate {
    const sg_sample *sample;
    const sg_sample_row *row;
    uint32_t body;
    uint32_t columns[2];
    sg_span ends[2];
} candidate;

static candidate candidate_at(const sg_table_request *request, const sg_sample *sample,
                              uint32_t index)
{
    candidate made = {.sample = sample, .row = sample->rows + index, .body = index + 1};
    const char *given[2] = {request->options->source_column, request->options->target_column};
    uint32_t first = 0;
    while (first + 1 < made.row->filled && !made.row->cells[first].length)
        first++;
    for (uint32_t end = 0; end < 2; end++) {
        uint32_t which = SG_MIN(end, request->ends - 1);
        uint32_t number = given[which] ? sg_column_number(given[which]) : 0;
        made.columns[end] = number ? number - 1 : first + which;
        made.ends[end] = sg_sample_cell(made.row, made.columns[end]);
    }
    return made;
}

/* Whether `holds` for one of the row's ends and some label below it. Copies of the row, as from
 * files joined end to end, do not count. */
static bool any_label(const candidate *top, bool (*holds)(sg_span end, sg_span label))
{
    for (uint32_t i = top->body; i < top->sample->count; i++) {
        const sg_sample_row *row = top->sample->rows + i;
        if (sg_span_equals(row->text, top->row->text)) continue;
        for (int pair = 0; pair < 4; pair++)
            if (holds(top->ends[pair % 2], sg_sample_cell(row, top->columns[pair / 2])))
                return true;
    }
    return false;
}

static sg_span without_digits(sg_span label)
{
    while (label.length && sg_is_digit(label.text[label.length - 1]))
        label.length--;
    return label;
}

/* Like "n1" and "n25", or "a" and "b". */
static bool are_of_a_series(sg_span end, sg_span label)
{
    if (end.length == 1 && label.length == 1)
        return sg_is_digit(*end.text) == sg_is_digit(*label.text);
    sg_span stem = without_digits(end);
    return stem.length < end.length && sg_span_equals(stem, without_digits(label));
}

static bool has_number(const sg_sample *sample, const sg_sample_row *row)
{
    for (uint32_t i = 0; i < row->count; i++)
        if (sg_cell_is_number(sample->ctx, row->cells[i])) return true;
    return false;
}

/* Dates count as numbers here. */
static bool is_word_above_numbers(const candidate *top, uint32_t column)
{
    sg_span cell = sg_sample_cell(top->row, column);
    if (sg_cell_is_gap(cell) || sg_cell_is_number(top->sample->ctx, cell)) return false;
    return sg_column_is_numeric(top->sample, top->body, column) ||
           (sg_column_is_dates(top->sample, top->body, column) &&
            !sg_column_is_dates(top->sample, top->body - 1, column));
}

static bool names_weights(const sg_sample *sample, uint32_t index)
{
    uint32_t column = sg_find_name(sample->rows + index, "weight");
    return column != SG_NO_COLUMN && sample->rows[index].filled > 2 &&
           (index + 1 == sample->count ? column >= 2
                                       : sg_column_is_numeric(sample, index + 1, column));
}

static bool has_word_above_numbers(const candidate *top, const char *words)
{
    for (uint32_t column = 0; column < top->row->count; column++)
        if ((!words || sg_name_is(top->row->cells[column], words)) &&
            is_word_above_numbers(top, column))
            return true;
    return false;
}

/* pandas and R leave the column of row names without a name. */
static bool is_above_row_names(const candidate *top)
{
    return !top->row->cells[0].length && top->body < top->sample->count &&
           top->sample->rows[top->body].cells[0].length;
}

static bool names_opposites(const sg_sample_row *row)
{
    for (uint32_t column = 1; column < row->count; column++)
        if (sg_names_are_opposites(row->cells[column - 1], row->cells[column])) return true;
    return false;
}

/* For a row of words that never come again in the sample. */
static sg_first_row judge_words(const candidate *top)
{
    uint32_t rows_below = top->sample->count - top->body;
    bool nouns = sg_name_is_noun(top->ends[0]) || sg_name_is_noun(top->ends[1]);
    if (has_word_above_numbers(top, NULL)) {
        bool telling = nouns || names_opposites(top->row) ||
                       sg_names_are_alike(top->ends[0], top->ends[1]) ||
                       has_word_above_numbers(top, "score value count rating date time timestamp");
        return telling || rows_below >= ENOUGH_ROWS ? SG_PERHAPS_HEADER : SG_DATA_OR_HEADER;
    }
    if (has_number(top->sample, top->row) || any_label(top, are_of_a_series)) return SG_SURELY_DATA;
    if (nouns) return rows_below ? SG_PERHAPS_HEADER : SG_DATA_OR_HEADER;
    return rows_below ? SG_PERHAPS_DATA : SG_SURELY_DATA;
}

static sg_first_row judge_table(const candidate *top)
{
    const sg_sample *sample = top->sample;
    if (is_above_row_names(top) || names_weights(sample, top->body - 1)) return SG_SURELY_HEADER;
    bool comes_again = any_label(top, sg_span_equals);
    if (names_both_ends(top->row)) {
        bool certain = sg_name_is(top->ends[0], "source") && sg_name_is(top->ends[1], "target");
        return comes_again && !certain ? SG_DATA_OR_HEADER : SG_SURELY_HEADER;
    }
    if (comes_again) return SG_SURELY_DATA;
    /* pandas numbers the columns that have no names. */
    if (sg_span_is(top->ends[0], "0") && sg_span_is(top->ends[1], "1") &&
        top->body < sample->count && !sg_column_is_numeric(sample, top->body, top->columns[0]) &&
        !sg_column_is_numeric(sample, top->body, top->columns[1]))
        return SG_PERHAPS_DATA;
    if (sg_cell_is_number(sample->ctx, top->ends[0]) ||
        sg_cell_is_number(sample->ctx, top->ends[1]))
        return SG_SURELY_DATA;
    return judge_words(top);
}

/* The graph settles it for a list: labels that it lacks are a header, or else an error. */
static sg_first_row judge_list(simgraph_context *ctx, const sg_table_request *request,
                               const candidate *top)
{
    if (is_above_row_names(top) ||
        (sg_name_is(top->ends[0], "source") && sg_name_is(top->ends[1], "target")))
        return SG_SURELY_HEADER;
    if (sg_request_knows(ctx, request, top->ends[0]) ||
        sg_request_knows(ctx, request, top->ends[1]))
        return SG_SURELY_DATA;
    bool named = request->ends == 1
                     ? sg_name_is_noun(top->ends[0]) || sg_name_is_end(top->ends[0], 0) ||
                           sg_name_is(top->ends[0], "nodes ids labels names x")
                     : judge_table(top) >= SG_PERHAPS_HEADER;
    return named ? SG_SURELY_HEADER : SG_SURELY_DATA;
}

static sg_first_row judge(simgraph_context *ctx, const sg_table_request *request,
                          const sg_sample *sample, uint32_t index)
{
    candidate top = candidate_at(request, sample, index);
    if (request->options->header == SIMGRAPH_HEADER_PRESENT || top.row->underlined ||
        is_named_in_options(request->options, top.row))
        return SG_SURELY_HEADER;
    return request->graph ? judge_list(ctx, request, &top) : judge_table(&top);
}

/* R's write.table gives each row a name, and the header one cell fewer. */
static bool lacks_row_names(const sg_sample *sample, uint32_t index)
{
    const sg_sample_row *row = sample->rows + index;
    if (row->count + 1 != sample->width || index + 1 == sample->count || has_number(sample, row))
        return false;
    bool quoted = row->text.text[0] == '"' && row[1].text.text[0] == '"';
    return sg_rows_are_numbered(sample, index + 1)
               ? quoted || sample->count - index > 5
               : quoted && sg_cell_is_number(sample->ctx, row[1].cells[0]);
}

static bool fits_table(const sg_table_request *request, const sg_sample *sample, uint32_t index)
{
    const sg_sample_row *row = sample->rows + index;
    return row->filled >= request->ends &&
           (row->count == sample->width || lacks_row_names(sample, index));
}

/* The first row near the top that has a header's names beyond doubt, or the count of rows. */
static uint32_t find_named_row(const sg_table_request *request, const sg_sample *sample)
{
    for (uint32_t i = 0; i < SG_MIN(sample->count, TITLE_ROWS); i++) {
        const sg_sample_row *row = sample->rows + i;
        bool wide_enough = row->filled >= request->ends &&
                           (row->count == sample->width || sample->dialect.separator != SG_BLANKS ||
                            lacks_row_names(sample, i));
        if (wide_enough && (is_named_in_options(request->options, row) || names_both_ends(row) ||
                            (i + 1 < sample->count && names_weights(sample, i))))
            return i;
    }
    return sample->count;
}

/* Whether the rows above `index` can only be titles: each has another shape than the table, or is
 * words above numbers, or they stand apart. */
static bool are_titles(const sg_table_request *request, const sg_sample *sample, uint32_t index)
{
    const sg_sample_row *header = sample->rows + index;
    bool numeric = sg_column_is_numeric(sample, index + 1, 0);
    for (uint32_t i = 0; i < index && !header->after_gap; i++) {
        const sg_sample_row *row = sample->rows + i;
        bool odd = row->count != sample->width || row->filled < header->filled ||
                   row->filled < request->ends;
        if (!row->marked && !odd && !(numeric && !sg_cell_is_number(sample->ctx, row->cells[0])))
            return false;
    }
    return true;
}

/* Without a header to vouch for them, titles are words above a table of numbers, or lone cells
 * that stand apart. */
static bool are_bare_titles(const sg_sample *sample, uint32_t index)
{
    bool stand_apart = sample->rows[index].after_gap;
    for (uint32_t i = 0; i < index; i++) {
        if (sample->rows[i].marked) continue;
        if (sg_cell_is_number(sample->ctx, sample->rows[i].cells[0]) ||
            sg_names_are_twins(sample->rows[i].cells[0], sg_sample_cell(sample->rows + i, 1)))
            return false;
        stand_apart &= sample->rows[i].filled == 1;
    }
    return stand_apart ||
           (sg_column_is_numeric(sample, index, 0) && sg_column_is_numeric(sample, index, 1));
}

/* A last comment such as "# FromNodeId ToNodeId" names the columns. */
static bool comment_is_header(const sg_table_request *request, const sg_sample *sample)
{
    const sg_sample_row *row = &sample->last_comment;
    if (row->count != sample->width || !row->cells) return false;
    uint32_t first = sg_span_is(row->cells[0], "#");
    return is_named_in_options(request->options, row) ||
           (sg_find_end(row, 0) == first && sg_find_end(row, 1) == first + 1);
}

/* In a list of one column, a title has the shape of a row, but is no node and stands apart. */
static bool may_title_list(simgraph_context *ctx, const sg_table_request *request,
                           const sg_sample *sample, uint32_t index)
{
    return request->graph && index + 1 < sample->count && sample->rows[index + 1].after_gap &&
           !sg_request_knows(ctx, request, sample->rows[index].cells[0]) &&
           judge(ctx, request, sample, index + 1) == SG_SURELY_HEADER;
}

static sg_heading header_at(const sg_sample *sample, uint32_t index, sg_first_row verdict)
{
    return (sg_heading){sample->rows + index, lacks_row_names(sample, index), index + 1,
                        .first_row = verdict};
}

static sg_heading find_unnamed_header(simgraph_context *ctx, const sg_table_request *request,
                                      const sg_sample *sample)
{
    uint32_t top = sample->count; /* the first row that is not marked */
    for (uint32_t i = 0; i < SG_MIN(sample->count, TITLE_ROWS); i++) {
        bool marked = sample->rows[i].marked;
        if (!marked) top = SG_MIN(top, i);
        if (!fits_table(request, sample, i)) continue;
        sg_first_row verdict =
            lacks_row_names(sample, i) ? SG_SURELY_HEADER : judge(ctx, request, sample, i);
        if (verdict == SG_PERHAPS_HEADER || verdict == SG_SURELY_HEADER)
            return header_at(sample, i, verdict);
        if (marked) continue;
        if (i == top && may_title_list(ctx, request, sample, i)) continue;
        if (i == top) return (sg_heading){.first_row = verdict};
        if (are_bare_titles(sample, i)) return (sg_heading){.body = i};
        break;
    }
    if (top == sample->count || sample->rows[top].filled < request->ends) return (sg_heading){0};
    sg_first_row verdict = judge(ctx, request, sample, top);
    if (verdict == SG_PERHAPS_HEADER || verdict == SG_SURELY_HEADER)
        return header_at(sample, top, verdict);
    return (sg_heading){.first_row = verdict};
}

static bool is_in_brackets(const sg_sample_row *row)
{
    for (uint32_t i = 0; i < row->filled; i++) {
        sg_span cell = row->cells[i];
        if (cell.length &&
            !(strchr("([", cell.text[0]) && strchr(")]", cell.text[cell.length - 1])))
            return false;
    }
    return true;
}

/* Whether the row is like ",,km", or like "(city),(city),(km)" with no such cells below. */
static bool gives_units(const sg_sample *sample, uint32_t index)
{
    if (index + 1 >= sample->count) return false;
    const sg_sample_row *top = sample->rows + index;
    if (top->filled == 3 && !top->cells[0].length && !top->cells[1].length &&
        !sg_cell_is_number(sample->ctx, top->cells[2]) &&
        sg_column_is_numeric(sample, index + 1, 2))
        return top[1].cells[0].length > 0;
    if (!is_in_brackets(top)) return false;
    for (const sg_sample_row *row = sample->rows + index + 1; row < sample->rows + sample->count;
         row++)
        for (uint32_t i = 0; i < row->filled; i++)
            if (row->cells[i].length && strchr("([", row->cells[i].text[0])) return false;
    return true;
}

simgraph_status sg_fail_first_row(simgraph_context *ctx, sg_span first, sg_span second)
{
    return sg_fail(
        ctx, SIMGRAPH_ERROR_INPUT,
        "cannot tell whether '%.*s' and '%.*s' name the columns or two nodes; say " SG_SETTING("header") " or " SG_SETTING("no-header"), SG_SHOWN(first), SG_SHOWN(second));
}

simgraph_status sg_find_heading(simgraph_context *ctx, sg_input *input,
                                const sg_table_request *request, const sg_sample *sample,
                                sg_heading *heading)
{
    *heading = (sg_heading){0};
    if (request->options->header == SIMGRAPH_HEADER_ABSENT) return SIMGRAPH_OK;
    uint32_t named = find_named_row(request, sample);
    if (named < sample->count && are_titles(request, sample, named)) {
        sg_first_row verdict = judge(ctx, request, sample, named);
        if (verdict != SG_SURELY_DATA) *heading = header_at(sample, named, verdict);
    } else {
        *heading = find_unnamed_header(ctx, request, sample);
        if (!heading->names && named < sample->count && !request->graph &&
            judge(ctx, request, sample, named) == SG_SURELY_HEADER) {
            input->line = sample->rows[named].line;
            return sg_fail(
                ctx, SIMGRAPH_ERROR_INPUT,
                "this looks like a header, but the rows above it look like edges; say " SG_SETTING("skip %" PRIu64) " or " SG_SETTING("no-header"), input->line - 1);
        }
    }
    heading->has_units = heading->names && request->ends == 2 &&
                         !sg_keeps_every_row(&sample->dialect) &&
                         gives_units(sample, heading->body);
    heading->body += heading->has_units;
    if (!heading->names && comment_is_header(request, sample))
        *heading = (sg_heading){.names = &sample->last_comment, .first_row = SG_SURELY_HEADER};
    if (heading->first_row != SG_DATA_OR_HEADER) return SIMGRAPH_OK;
    uint32_t index = heading->names ? named : 0;
    while (!heading->names && sample->rows[index].marked)
        index++;
    candidate top = candidate_at(request, sample, index);
    input->line = top.row->line;
    return sg_fail_first_row(ctx, top.ends[0], top.ends[1]);
}
