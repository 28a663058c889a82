/* Tells a table's header from a title above it and from its first edge.
 *
 * A header differs from the rows below it: its cells never come again, and they are words above
 * numbers, lack what every cell below has, or are conventional names. A first row that only never
 * comes again is in doubt, which the rest of the file may lift. */
#include "read/table/layout.h"

#include <inttypes.h>

enum { TITLE_ROWS = 30, ENOUGH_ROWS = 3 };

/* Whether the options, or the usual words for both ends, name columns of this row. */
static bool is_named(const simgraph_read_options *options, const sg_sample_row *row)
{
    for (sg_column_role role = 0; role < SG_ROLES; role++) {
        const char *name = sg_column_option(options, role);
        if (name && !sg_column_number(name) && sg_find_name(row, name) != SG_NO_COLUMN) return true;
    }
    return sg_find_name(row, "source") != SG_NO_COLUMN &&
           sg_find_name(row, "target") != SG_NO_COLUMN;
}

/* How the cells of a row would pair up as the names of ends. */
static sg_name_pairing pairing_in(const sg_table_view *view, const sg_sample_row *row)
{
    sg_table_view named = *view;
    named.names = row;
    named.width = row->count;
    return sg_find_pair(&named, (uint32_t[2]){0});
}

static bool is_conventional(const sg_table_request *request, sg_span name)
{
    const char *types[] = {request->options->source_type, request->options->target_type};
    for (size_t i = 0; i < SG_LENGTH(types); i++)
        if (types[i] && name.length > 1 && sg_span_is(name, types[i])) return true;
    return sg_name_is_id(name) || sg_name_is(name, "node name label user item person") ||
           (request->ends == 1 && sg_name_is(name, SG_SOURCE_NAMES " nodes ids labels names x"));
}

/* Whether two labels are like "n1" and "n25", or "a" and "b". */
static bool are_of_a_series(sg_span one, sg_span other)
{
    if (one.length == 1 && other.length == 1) return true;
    size_t stem = one.length;
    while (stem && sg_is_digit(one.text[stem - 1]))
        stem--;
    return stem < one.length && stem < other.length && sg_is_digit(other.text[stem]) &&
           memcmp(one.text, other.text, stem) == 0;
}

/* The cell below this one, or "". */
static sg_span cell_below(const sg_sample *sample, const sg_sample_row *row, uint32_t column)
{
    return row + 1 < sample->end ? sg_sample_cell(row + 1, column) : (sg_span){"", 0};
}

/* For a row whose ends are words that do not come again in the sample. */
static sg_first_row judge_words(const sg_table_view *view, const sg_sample_row *row,
                                const sg_span ends[2], const sg_column_profile below[2])
{
    const sg_sample *sample = view->sample;
    const bool is_last = row + 1 == sample->end;
    if (!is_last && row->marked && row[1].marked) return SG_SURELY_DATA;
    bool has_number = false;
    for (uint32_t column = 0; column < SG_MIN(row->count, SG_SEEN_COLUMNS); column++) {
        has_number |= sg_cell_is_number(sample->ctx, row->cells[column]);
        if (!sg_cell_is_word(sample->ctx, row->cells[column])) continue;
        sg_column_profile cells = sg_profile_column(sample, row + 1, column);
        if (cells.numbers || cells.dates) return SG_PERHAPS_HEADER;
    }
    if (has_number) return SG_SURELY_DATA;
    if (is_conventional(sample->request, ends[0]) || is_conventional(sample->request, ends[1]))
        return SG_PERHAPS_HEADER;
    if (sample->request->ends == 1) return SG_SURELY_DATA;
    for (const sg_sample_row *other = row + 1; other < sample->end; other++)
        if (are_of_a_series(ends[0], other->cells[0])) return SG_SURELY_DATA;
    sg_name_pairing pairing = pairing_in(view, row);
    if (pairing > SG_PAIRED_BY_NUMBER || (pairing && !is_last && ends[0].length > 1))
        return SG_PERHAPS_HEADER;
    for (int end = 0; end < 2; end++)
        if (below[end].count >= ENOUGH_ROWS && below[end].marks & ~sg_cell_char_classes(ends[end]))
            return SG_PERHAPS_HEADER;
    return is_last ? SG_SURELY_DATA : SG_PERHAPS_DATA;
}

/* The column that would hold an end if this row were data. */
static uint32_t guess_end(const sg_table_request *request, const sg_sample_row *row, uint32_t end)
{
    const char *given = sg_column_option(request->options, (sg_column_role)end);
    if (given && sg_column_number(given)) return sg_column_number(given) - 1;
    uint32_t first = 0;
    while (first + 1 < row->filled && !row->cells[first].length)
        first++;
    return first + end;
}

/* R's write.table gives each row a name, and the header one cell fewer. */
static bool lacks_row_names(const sg_sample *sample, const sg_sample_row *row)
{
    if (row->count + 1 != sample->width || !sg_cell_is_word(sample->ctx, row->cells[0]))
        return false;
    sg_column_profile names = sg_profile_column(sample, row + 1, 0);
    return names.key && names.integers &&
           (row->text.text[0] == '"' ||
            (names.count >= 5 && names.low <= 1 && names.high <= names.count));
}

/* Whether the row is 0, 1, 2..., as pandas names columns that have no names. */
static bool counts_columns(const sg_sample *sample, const sg_sample_row *row)
{
    double value;
    for (uint32_t column = 0; column < SG_MIN(row->count, SG_SEEN_COLUMNS); column++)
        if (!sg_cell_number(sample->ctx, row->cells[column], '.', &value) || value != column)
            return false;
    return row->count > 1;
}

/* Many a list starts with the edge 0, 1, but then it is in some order, and the next edge has a low
 * id too. A count that goes on past a weight is no edge. */
static sg_first_row judge_count(const sg_sample *sample, const sg_sample_row *row,
                                const uint32_t columns[2])
{
    enum { LOW_ID = 3, MOST_CELLS = 3 };
    const sg_span next[2] = {cell_below(sample, row, columns[0]),
                             cell_below(sample, row, columns[1])};
    if (sg_cell_is_word(sample->ctx, next[0]) && sg_cell_is_word(sample->ctx, next[1]))
        return SG_PERHAPS_DATA;
    if (row != sample->rows || !next[0].length || sample->request->graph) return SG_SURELY_DATA;
    bool goes_on = false;
    double id;
    for (int end = 0; end < 2; end++)
        goes_on |= sg_cell_number(sample->ctx, next[end], '.', &id) && id <= LOW_ID;
    return goes_on && row->count <= MOST_CELLS ? SG_SURELY_DATA : SG_DATA_OR_HEADER;
}

static sg_first_row judge(const sg_table_view *view, const sg_sample_row *row)
{
    const sg_sample *sample = view->sample;
    const sg_table_request *request = sample->request;
    /* pandas and R leave the column of row names without a name. */
    bool above_row_names = !row->cells[0].length && cell_below(sample, row, 0).length;
    if (request->options->header == SIMGRAPH_HEADER_PRESENT || row->underlined || above_row_names ||
        is_named(request->options, row) || lacks_row_names(sample, row))
        return SG_SURELY_HEADER;
    const uint32_t columns[2] = {guess_end(request, row, 0),
                                 guess_end(request, row, request->ends - 1)};
    const sg_span ends[2] = {sg_sample_cell(row, columns[0]), sg_sample_cell(row, columns[1])};
    if (sg_sample_knows(sample, ends[0]) || sg_sample_knows(sample, ends[1])) return SG_SURELY_DATA;
    if (counts_columns(sample, row)) return judge_count(sample, row, columns);
    if (!sg_cell_is_word(sample->ctx, ends[0]) || !sg_cell_is_word(sample->ctx, ends[1]))
        return SG_SURELY_DATA;
    const sg_column_profile below[2] = {sg_profile_column(sample, row + 1, columns[0]),
                                        sg_profile_column(sample, row + 1, columns[1])};
    for (int i = 0; i < 4; i++)
        if (sg_profile_has(below + i / 2, ends[i % 2]))
            return sg_pair_names(ends[0], ends[1]) == SG_PAIRED_AS_ENDS ? SG_DATA_OR_HEADER
                                                                        : SG_SURELY_DATA;
    return judge_words(view, row, ends, below);
}

static bool fits_table(const sg_sample *sample, const sg_sample_row *row)
{
    /* A row such as "Who,,How much" groups the names below it. */
    bool groups = row->filled > 2 && !row->cells[1].length && cell_below(sample, row, 1).length &&
                  sg_cell_is_word(sample->ctx, row->cells[0]);
    return !groups && row->filled >= sample->request->ends &&
           (row->count == sample->width || lacks_row_names(sample, row));
}

/* Whether the rows above `top` can only be titles. Above a header, they stand apart or have
 * another shape. Otherwise they are words above numbers, or lone cells that stand apart. */
static bool are_titles(const sg_sample *sample, const sg_sample_row *top, bool above_header)
{
    const sg_sample_row *data = top + (above_header && top + 1 < sample->end);
    const bool numeric = sg_cell_is_number(sample->ctx, data->cells[0]) &&
                         sg_cell_is_number(sample->ctx, sg_sample_cell(data, 1));
    for (const sg_sample_row *row = sample->rows; row < top; row++) {
        bool odd = !fits_table(sample, row) || row->filled < top->filled;
        bool words = !sg_cell_is_number(sample->ctx, row->cells[0]);
        if (row->marked || (words && numeric)) continue;
        if (above_header ? !top->after_gap && !odd : !words || !top->after_gap || row->filled > 1)
            return false;
    }
    return true;
}

/* Whether the row is like ",,km", or like "(city),(city),(km)" with no such cells below. Quotes
 * keep a label in brackets a label. */
static bool gives_units(const sg_sample *sample, const sg_sample_row *row)
{
    if (sample->end - row < 2 || sg_keeps_every_row(&sample->dialect)) return false;
    if (row->text.text[0] == '"' && row->cells[0].length) return false;
    if (!row->cells[0].length && !sg_sample_cell(row, 1).length && row[1].cells[0].length)
        return !sg_cell_is_number(sample->ctx, row->cells[row->filled - 1]);
    for (uint32_t i = 0; i < row->filled; i++) {
        sg_span below = sg_sample_cell(row + 1, i);
        if (row->cells[i].length && !strchr("([", row->cells[i].text[0])) return false;
        if (below.length && strchr("([", below.text[0])) return false;
    }
    return true;
}

/* Starts the table at this row, and says whether that is a header. */
static bool start_at(sg_table_view *view, const sg_sample_row *row, sg_first_row verdict)
{
    view->layout->first_row = verdict;
    if (verdict < SG_PERHAPS_HEADER) return false;
    view->names = row;
    view->shift = lacks_row_names(view->sample, row);
    view->has_units = gives_units(view->sample, row + 1);
    view->body = row + 1 + view->has_units;
    return true;
}

/* Finds the heading among the rows before `end`, on the guess that none has names beyond doubt. */
static void find_unnamed(sg_table_view *view, const sg_sample_row *end)
{
    const sg_sample *sample = view->sample;
    const sg_sample_row *top = end;     /* the first row that is not marked */
    const sg_sample_row *fitting = end; /* and the first that also has the table's width */
    for (const sg_sample_row *row = sample->rows; row < end; row++) {
        if (!row->marked) top = SG_MIN(top, row);
        bool may_head = fitting == end || (fitting + 1 == row && row->after_gap);
        if (!may_head || !fits_table(sample, row)) continue;
        if (start_at(view, row, judge(view, row))) return;
        if (!row->marked) fitting = SG_MIN(fitting, row);
    }
    /* Between blanks, words of another width than the table are a title. */
    bool may_name = top < end && top->filled >= view->request->ends &&
                    (sample->dialect.separator != SG_BLANKS || fitting == top ||
                     sg_pair_names(top->cells[0], sg_sample_cell(top, 1)));
    if (start_at(view, top, may_name ? judge(view, top) : SG_SURELY_DATA)) return;
    if (top == fitting || fitting == end || !are_titles(sample, fitting, false)) return;
    view->body = fitting;
    view->layout->first_row = SG_SURELY_DATA;
}

simgraph_status sg_find_heading(simgraph_context *ctx, sg_input *input, sg_table_view *view)
{
    const simgraph_read_options *options = view->request->options;
    const sg_sample *sample = view->sample;
    const sg_sample_row *end = SG_MIN(sample->end, sample->rows + TITLE_ROWS);
    if (options->header == SIMGRAPH_HEADER_ABSENT) return SIMGRAPH_OK;
    if (view->request->lists_neighbors) {
        if (view->body == end || !(options->header || is_named(options, view->body)))
            return SIMGRAPH_OK;
        view->names = view->body++;
        return SIMGRAPH_OK;
    }
    find_unnamed(view, end);
    if (view->names && is_named(options, view->names)) return SIMGRAPH_OK;
    for (const sg_sample_row *row = sample->rows; row < end; row++) {
        bool is_sentence = sample->dialect.separator == SG_BLANKS && row->count != sample->width;
        if (is_sentence || row->filled < view->request->ends || !is_named(options, row)) continue;
        if (are_titles(sample, row, true) && start_at(view, row, SG_SURELY_HEADER)) break;
        if (view->names || view->request->graph) break;
        input->line = row->line;
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "this looks like a header, but the rows above it look like edges; "
                       "say " SG_SETTING("skip %" PRIu64) " or " SG_SETTING("no-header"),
                                                                            row->line - 1);
    }
    /* A last comment such as "# FromNodeId ToNodeId" names the columns. */
    const sg_sample_row *comment = &sample->last_comment;
    if (view->names || comment->count != sample->width) return SIMGRAPH_OK;
    if (is_named(options, comment) || pairing_in(view, comment) == SG_PAIRED_AS_ENDS) {
        view->names = comment;
        view->layout->first_row = SG_SURELY_HEADER;
    }
    return SIMGRAPH_OK;
}
