/* Tells a table's header from a title above it and from its first edge.
 *
 * A header differs from the rows below it: its cells never come again, and they are words above
 * numbers, lack what every cell below has, or are conventional names. A first row that only never
 * comes again is in doubt, which the rest of the file may lift. */
#include "read/table/layout.h"
#include "read/table/names.h"
#include "read/table/numbers.h"

#include <inttypes.h>

enum { TITLE_ROWS = 30, ENOUGH_ROWS = 3 };

/* Whether the options, or the usual words for both ends, name columns of this row. */
static bool is_named(const simgraph_read_options *options, const sg_sample_row *row)
{
    const char *names[] = {options->source_column, options->target_column, options->weight,
                           options->cost,          options->names,         options->time};
    for (size_t i = 0; i < SG_LENGTH(names); i++)
        if (names[i] && !sg_column_number(names[i]) && sg_find_name(row, names[i]) != SG_NO_COLUMN)
            return true;
    return sg_find_name(row, "source") != SG_NO_COLUMN &&
           sg_find_name(row, "target") != SG_NO_COLUMN;
}

static sg_pairing best_pairing(const simgraph_context *ctx, const sg_sample_row *row)
{
    sg_pairing best = SG_UNPAIRED;
    for (uint32_t i = 1; i < SG_MIN(row->count, SG_SEEN_COLUMNS); i++) {
        if (!sg_cell_is_word(ctx, row->cells[i])) continue;
        for (uint32_t j = i < 2 ? 0 : i - 2; j < i; j++) {
            sg_pairing forward = sg_pair_names(row->cells[j], row->cells[i]);
            sg_pairing backward = sg_pair_names(row->cells[i], row->cells[j]);
            best = SG_MAX(best, SG_MAX(forward, backward));
        }
    }
    return best;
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

/* Whether some cell of the row is a word above numbers or dates. */
static bool has_word_above_numbers(const sg_sample *sample, uint32_t index)
{
    const sg_sample_row *row = sample->rows + index;
    for (uint32_t column = 0; column < SG_MIN(row->count, SG_SEEN_COLUMNS); column++) {
        if (!sg_cell_is_word(sample->ctx, row->cells[column])) continue;
        sg_profile below = sg_profile_column(sample, index + 1, column);
        if (below.numbers || below.dates) return true;
    }
    return false;
}

/* For a row whose ends are words that do not come again in the sample. */
static sg_first_row judge_words(const sg_table_request *request, const sg_sample *sample,
                                uint32_t index, const sg_span ends[2], const sg_profile below[2])
{
    const sg_sample_row *row = sample->rows + index;
    const bool is_last = index + 1 == sample->count;
    if (!is_last && row->marked && row[1].marked) return SG_SURELY_DATA;
    if (has_word_above_numbers(sample, index)) return SG_PERHAPS_HEADER;
    for (uint32_t column = 0; column < row->count; column++)
        if (sg_cell_is_number(sample->ctx, row->cells[column])) return SG_SURELY_DATA;
    if (is_conventional(request, ends[0]) || is_conventional(request, ends[1]))
        return SG_PERHAPS_HEADER;
    if (request->ends == 1) return SG_SURELY_DATA;
    for (uint32_t i = index + 1; i < sample->count; i++)
        if (are_of_a_series(ends[0], sample->rows[i].cells[0])) return SG_SURELY_DATA;
    sg_pairing pairing = best_pairing(sample->ctx, row);
    if (pairing > SG_PAIRED_BY_NUMBER || (pairing && !is_last && ends[0].length > 1))
        return SG_PERHAPS_HEADER;
    for (int end = 0; end < 2; end++)
        if (below[end].count >= ENOUGH_ROWS && below[end].marks & ~sg_cell_marks(ends[end]))
            return SG_PERHAPS_HEADER;
    return is_last ? SG_SURELY_DATA : SG_PERHAPS_DATA;
}

/* The columns that would hold the ends if this row were data. */
static void guess_ends(const sg_table_request *request, const sg_sample_row *row,
                       uint32_t columns[2])
{
    const char *given[2] = {request->options->source_column, request->options->target_column};
    uint32_t first = 0;
    while (first + 1 < row->filled && !row->cells[first].length)
        first++;
    for (uint32_t end = 0; end < 2; end++) {
        uint32_t which = SG_MIN(end, request->ends - 1);
        uint32_t number = given[which] ? sg_column_number(given[which]) : 0;
        columns[end] = number ? number - 1 : first + which;
    }
}

/* R's write.table gives each row a name, and the header one cell fewer. */
static bool lacks_row_names(const sg_sample *sample, uint32_t index)
{
    const sg_sample_row *row = sample->rows + index;
    if (row->count + 1 != sample->width || !sg_cell_is_word(sample->ctx, row->cells[0]))
        return false;
    sg_profile names = sg_profile_column(sample, index + 1, 0);
    return names.key && names.integers &&
           (row->text.text[0] == '"' ||
            (names.count >= 5 && names.low <= 1 && names.high <= names.count));
}

static sg_first_row judge(simgraph_context *ctx, const sg_table_request *request,
                          const sg_sample *sample, uint32_t index)
{
    const sg_sample_row *row = sample->rows + index;
    /* pandas and R leave the column of row names without a name. */
    bool above_row_names =
        !row->cells[0].length && index + 1 < sample->count && row[1].cells[0].length;
    if (request->options->header == SIMGRAPH_HEADER_PRESENT || row->underlined || above_row_names ||
        is_named(request->options, row) || lacks_row_names(sample, index))
        return SG_SURELY_HEADER;
    uint32_t columns[2];
    guess_ends(request, row, columns);
    const sg_span ends[2] = {sg_sample_cell(row, columns[0]), sg_sample_cell(row, columns[1])};
    if (sg_request_knows(ctx, request, ends[0]) || sg_request_knows(ctx, request, ends[1]))
        return SG_SURELY_DATA;
    if (!sg_cell_is_word(ctx, ends[0]) || !sg_cell_is_word(ctx, ends[1])) {
        bool numbered = sg_span_is(ends[0], "0") && sg_span_is(ends[1], "1"); /* as by pandas */
        for (int end = 0; numbered && end < 2; end++)
            numbered = index + 1 < sample->count &&
                       sg_cell_is_word(ctx, sg_sample_cell(row + 1, columns[end]));
        return numbered ? SG_PERHAPS_DATA : SG_SURELY_DATA;
    }
    const sg_profile below[2] = {sg_profile_column(sample, index + 1, columns[0]),
                                 sg_profile_column(sample, index + 1, columns[1])};
    for (int i = 0; i < 4; i++)
        if (sg_profile_has(below + i / 2, ends[i % 2]))
            return sg_pair_names(ends[0], ends[1]) == SG_PAIRED_AS_ENDS ? SG_DATA_OR_HEADER
                                                                        : SG_SURELY_DATA;
    return judge_words(request, sample, index, ends, below);
}

static bool fits_table(const sg_table_request *request, const sg_sample *sample, uint32_t index)
{
    const sg_sample_row *row = sample->rows + index;
    /* A row such as "Who,,How much" groups the names below it. */
    bool groups = index + 1 < sample->count && row->filled > 2 && !row->cells[1].length &&
                  sg_sample_cell(row + 1, 1).length && sg_cell_is_word(sample->ctx, row->cells[0]);
    return !groups && row->filled >= request->ends &&
           (row->count == sample->width || lacks_row_names(sample, index));
}

/* Whether the rows above `index` can only be titles. Above a header, they stand apart or have
 * another shape. Otherwise they are words above numbers, or lone cells that stand apart. */
static bool are_titles(const sg_table_request *request, const sg_sample *sample, uint32_t index,
                       bool above_header)
{
    const sg_sample_row *top = sample->rows + index;
    const sg_sample_row *data = top + (above_header && index + 1 < sample->count);
    const bool numeric = sg_cell_is_number(sample->ctx, data->cells[0]) &&
                         sg_cell_is_number(sample->ctx, sg_sample_cell(data, 1));
    for (uint32_t i = 0; i < index; i++) {
        const sg_sample_row *row = sample->rows + i;
        bool odd = !fits_table(request, sample, i) || row->filled < top->filled;
        bool words = !sg_cell_is_number(sample->ctx, row->cells[0]);
        if (row->marked || (words && numeric)) continue;
        if (above_header ? !top->after_gap && !odd : !words || !top->after_gap || row->filled > 1)
            return false;
    }
    return true;
}

/* Whether the row is like ",,km", or like "(city),(city),(km)" with no such cells below. */
static bool gives_units(const sg_sample *sample, uint32_t index)
{
    const sg_sample_row *row = sample->rows + index;
    if (index + 1 >= sample->count || sg_keeps_every_row(&sample->dialect)) return false;
    if (!row->cells[0].length && !sg_sample_cell(row, 1).length && row[1].cells[0].length)
        return !sg_cell_is_number(sample->ctx, row->cells[row->filled - 1]);
    for (uint32_t i = 0; i < row->filled; i++) {
        sg_span below = sg_sample_cell(row + 1, i);
        if (row->cells[i].length && !strchr("([", row->cells[i].text[0])) return false;
        if (below.length && strchr("([", below.text[0])) return false;
    }
    return true;
}

static sg_heading heading_at(const sg_sample *sample, uint32_t index, sg_first_row verdict)
{
    if (verdict < SG_PERHAPS_HEADER) return (sg_heading){.body = index, .first_row = verdict};
    bool has_units = gives_units(sample, index + 1);
    return (sg_heading){sample->rows + index, lacks_row_names(sample, index), index + 1 + has_units,
                        verdict, has_units};
}

/* The heading of a table in which no row has names beyond doubt. */
static sg_heading find_unnamed(simgraph_context *ctx, const sg_table_request *request,
                               const sg_sample *sample)
{
    uint32_t top = sample->count;     /* the first row that is not marked */
    uint32_t fitting = sample->count; /* and the first that also has the table's width */
    for (uint32_t i = 0; i < SG_MIN(sample->count, TITLE_ROWS); i++) {
        const sg_sample_row *row = sample->rows + i;
        if (!row->marked) top = SG_MIN(top, i);
        if (!fits_table(request, sample, i) || (fitting < i && !row->after_gap)) continue;
        sg_first_row verdict = judge(ctx, request, sample, i);
        if (verdict >= SG_PERHAPS_HEADER && (fitting > i || fitting + 1 == i))
            return heading_at(sample, i, verdict);
        if (!row->marked) fitting = SG_MIN(fitting, i);
    }
    if (top == sample->count) return (sg_heading){0};
    /* Between blanks, words of another width than the table are a title. */
    const sg_sample_row *row = sample->rows + top;
    bool may_name =
        row->filled >= request->ends && (sample->dialect.separator != SG_BLANKS || fitting == top ||
                                         sg_pair_names(row->cells[0], sg_sample_cell(row, 1)));
    sg_first_row verdict = may_name ? judge(ctx, request, sample, top) : SG_SURELY_DATA;
    if (verdict >= SG_PERHAPS_HEADER) return heading_at(sample, top, verdict);
    if (top < fitting && fitting < sample->count && are_titles(request, sample, fitting, false))
        return heading_at(sample, fitting, SG_SURELY_DATA);
    return heading_at(sample, 0, verdict);
}

simgraph_status sg_fail_first_row(simgraph_context *ctx, sg_span first, sg_span second)
{
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                   "cannot tell whether '%.*s' and '%.*s' name the columns or two nodes; "
                   "say " SG_SETTING("header") " or " SG_SETTING("no-header"), SG_SHOWN(first),
                                                                 SG_SHOWN(second));
}

simgraph_status sg_find_heading(simgraph_context *ctx, sg_input *input,
                                const sg_table_request *request, const sg_sample *sample,
                                sg_heading *heading)
{
    const simgraph_read_options *options = request->options;
    *heading = (sg_heading){0};
    if (options->header == SIMGRAPH_HEADER_ABSENT) return SIMGRAPH_OK;
    if (request->lists_neighbors) {
        if (sample->count && (options->header || is_named(options, sample->rows)))
            *heading = (sg_heading){sample->rows, .body = 1, .first_row = SG_SURELY_HEADER};
        return SIMGRAPH_OK;
    }
    *heading = find_unnamed(ctx, request, sample);
    if (heading->names && is_named(options, heading->names)) return SIMGRAPH_OK;
    for (uint32_t i = 0; i < SG_MIN(sample->count, TITLE_ROWS); i++) {
        const sg_sample_row *row = sample->rows + i;
        bool is_sentence = sample->dialect.separator == SG_BLANKS && row->count != sample->width;
        if (is_sentence || row->filled < request->ends || !is_named(options, row)) continue;
        if (are_titles(request, sample, i, true)) {
            *heading = heading_at(sample, i, SG_SURELY_HEADER);
            return SIMGRAPH_OK;
        }
        if (heading->names || request->graph) break;
        input->line = row->line;
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "this looks like a header, but the rows above it look like edges; "
                       "say " SG_SETTING("skip %" PRIu64) " or " SG_SETTING("no-header"),
                                                                            row->line - 1);
    }
    /* A last comment such as "# FromNodeId ToNodeId" names the columns. */
    const sg_sample_row *comment = &sample->last_comment;
    if (!heading->names && comment->count == sample->width &&
        (is_named(options, comment) || best_pairing(ctx, comment) == SG_PAIRED_AS_ENDS))
        *heading = (sg_heading){.names = comment, .first_row = SG_SURELY_HEADER};
    return SIMGRAPH_OK;
}
