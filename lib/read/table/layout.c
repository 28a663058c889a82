/* Puts a table's layout together from its sample, its heading and its columns. */
#include "read/table/layout.h"

#include "base/text.h"
#include "read/table/contents.h"
#include "read/table/words.h"

#include <math.h>

enum { TITLE_SIZE = 96 };

/* KONECT's first line is "% FORMAT WEIGHTS", such as "% asym posweighted". */
typedef struct konect {
    bool found;
    sg_span format;
    sg_span weights;
} konect;

static konect read_konect(sg_span comment)
{
    konect header = {.found = comment.length && comment.text[0] == '%'};
    if (!header.found) return header;
    sg_span rest = {comment.text + 1, comment.length - 1};
    header.format = sg_span_word(&rest);
    header.weights = sg_span_word(&rest);
    header.found = sg_name_is(header.format, "sym asym bip") && header.weights.length &&
                   !sg_span_word(&rest).length;
    return header;
}

static simgraph_status apply_konect(simgraph_context *ctx, const simgraph_read_options *options,
                                    konect header, sg_layout *layout)
{
    if (sg_name_is(header.format, "asym")) layout->kind = SG_EDGE_ARC;
    layout->two_mode = sg_name_is(header.format, "bip");
    layout->widest = SG_MAX(layout->widest, 4); /* weight and time */
    if (options->weight || options->unweighted) return SIMGRAPH_OK;
    if (sg_name_is(header.weights, "dynamic"))
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "this dynamic KONECT network adds and removes edges; " SG_SETTING("unweighted") " reads "
                                         "every edge that it ever had");
    if (sg_name_is(header.weights,
                   "weighted posweighted signed multiweighted multiposweighted multisigned"))
        layout->columns[SG_WEIGHT] = 2;
    return SIMGRAPH_OK;
}

static const char *copy_text(simgraph_context *ctx, sg_arena *arena, sg_span text)
{
    char *copy = SG_NEW_ZEROED(ctx, arena, char, text.length + 1);
    if (copy) memcpy(copy, text.text, text.length);
    return copy;
}

/* A column as messages show it: by its name, or else by its number. */
static void write_title(const simgraph_context *ctx, sg_span name, uint32_t column,
                        char title[TITLE_SIZE])
{
    if (name.length)
        sg_format(ctx, title, TITLE_SIZE, "'%.*s'", SG_SHOWN(name));
    else
        sg_format(ctx, title, TITLE_SIZE, "%u", column + 1);
}

static void name_columns(simgraph_context *ctx, sg_arena *arena, const sg_heading *heading,
                         sg_layout *layout)
{
    for (sg_role role = 0; role < SG_ROLES; role++) {
        if (!sg_has_column(layout, role)) continue;
        char title[TITLE_SIZE];
        sg_span name = sg_column_name(heading, layout->columns[role]);
        if (role >= SG_WEIGHT && role <= SG_COST && layout->attributes[role - SG_WEIGHT])
            name = sg_span_of(layout->attributes[role - SG_WEIGHT]);
        write_title(ctx, name, layout->columns[role], title);
        layout->titles[role] = copy_text(ctx, arena, sg_span_of(title));
    }
}

/* More cells than its fellows have means that a row is cut in the wrong places, as when a label
 * holds the separator. Only a table without a header may add a weight to some rows. */
static void set_widths(const sg_table_request *request, const sg_sample *sample,
                       const sg_heading *heading, sg_layout *layout)
{
    if (heading->names && heading->names != &sample->last_comment) {
        layout->width = layout->widest = heading->names->filled + heading->shift;
        for (uint32_t i = heading->body; i < SG_MIN(sample->count, heading->body + 1); i++)
            if (heading->names->count == sample->width) /* columns without names, if in use */
                layout->width = layout->widest =
                    SG_MAX(layout->width, SG_MIN(sample->rows[i].filled, sample->width));
        return;
    }
    layout->width = sample->width;
    layout->widest = SG_MAX(sample->width, request->ends + 1);
    for (uint32_t i = heading->body; i < sample->count; i++)
        if (!sample->rows[i].marked && sample->rows[i].count >= request->ends)
            layout->width = SG_MIN(layout->width, sample->rows[i].count);
    if (request->options->source_column) layout->width = layout->widest = UINT32_MAX;
}

static sg_marked_rows judge_marked_rows(const sg_sample *sample, const sg_heading *heading,
                                        const sg_layout *layout)
{
    if (sg_column_is_numeric(sample, heading->body, 0)) return SG_MARKED_COMMENTS;
    if (layout->header.length && layout->dialect.separator != SG_BLANKS) return SG_MARKED_DATA;
    for (uint32_t i = heading->body; i < sample->count; i++) {
        const sg_sample_row *row = sample->rows + i;
        sg_span target = sg_sample_cell(row, layout->columns[SG_TARGET]);
        if (row->count == sample->width && target.length > 1 && strchr("#%", target.text[0]))
            return SG_MARKED_DATA;
    }
    return SG_MARKED_UNCLEAR;
}

static bool ends_differ(const sg_sample *sample, const sg_heading *heading, const sg_layout *layout)
{
    if (!heading->names || !sg_has_column(layout, SG_TARGET)) return false;
    const uint32_t *columns = layout->columns;
    for (int end = 0; end < 2; end++)
        if (!sg_name_is_id(sg_column_name(heading, columns[end])) &&
            !sg_column_is_numeric(sample, heading->body, columns[end]))
            return false;
    return !sg_names_are_alike(sg_column_name(heading, columns[0]),
                               sg_column_name(heading, columns[1]));
}

/* Whether every label in the column is digits and then this ending, without quotes. */
static bool holds_digits_and(const sg_sample *sample, const sg_heading *heading, uint32_t column,
                             const char *ending)
{
    for (uint32_t i = heading->body; i < sample->count; i++) {
        const sg_sample_row *row = sample->rows + i;
        sg_span cell = sg_sample_cell(row, column);
        size_t digits = SG_MIN(strspn(cell.text, "0123456789"), cell.length);
        if (!digits || memchr(row->text.text, '"', row->text.length) ||
            !sg_span_is((sg_span){cell.text + digits, cell.length - digits}, ending))
            return false;
    }
    return heading->body < sample->count;
}

/* pandas writes 12 as 12.0 in a column that has ever had a gap. As text, no two ends would meet. */
static simgraph_status check_spelling(simgraph_context *ctx, const sg_table_request *request,
                                      const sg_sample *sample, const sg_heading *heading,
                                      const sg_layout *layout)
{
    if (request->graph || request->options->source_type) return SIMGRAPH_OK;
    for (int end = 0; end < 2; end++)
        if (holds_digits_and(sample, heading, layout->columns[end], ".0") &&
            holds_digits_and(sample, heading, layout->columns[1 - end], ""))
            return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                           "column %s spells its ids like 12.0 and column %s like 12, which are "
                           "different labels; save both as integers, or say " SG_SETTING("types A,B"), layout->titles[end], layout->titles[1 - end]);
    return SIMGRAPH_OK;
}

static void keep_first_row(simgraph_context *ctx, sg_arena *arena, const sg_sample *sample,
                           const sg_heading *heading, sg_layout *layout)
{
    layout->first_row = heading->first_row;
    layout->has_header = heading->names != NULL;
    const sg_sample_row *row = heading->names;
    for (uint32_t i = heading->body; !row && i < sample->count; i++)
        if (!sample->rows[i].marked) row = sample->rows + i;
    if (!row) return;
    layout->first_line = row->line;
    for (int end = 0; end < 2; end++)
        layout->first_labels[end] =
            copy_text(ctx, arena, sg_sample_cell(row, layout->columns[end] - heading->shift));
    if (!heading->names || row == &sample->last_comment) return;
    const char *end = sg_line_end(row->text.text, row->text.text + row->text.length);
    layout->header.length = (size_t)(end - row->text.text);
    layout->header.text = copy_text(ctx, arena, (sg_span){row->text.text, layout->header.length});
}

static const char *separator_name(char separator)
{
    switch (separator) {
    case SG_BLANKS:
        return "blank-separated";
    case '\t':
        return "tab-separated";
    case ',':
        return "comma-separated";
    case ';':
        return "semicolon-separated";
    default:
        return separator == SG_NO_SEPARATOR ? "one column" : "delimited";
    }
}

static void write_notes(const simgraph_context *ctx, const sg_sample *sample,
                        const sg_heading *heading, bool is_konect, sg_layout *layout)
{
    static const char *const roles[SG_ROLES] = {[SG_SOURCE_TYPE] = "types",
                                                [SG_WEIGHT] = "weights",
                                                [SG_COST] = "costs",
                                                [SG_NAMES] = "names"};
    char *notes = layout->notes;
    const size_t size = sizeof layout->notes;
    size_t used = sg_format(ctx, notes, size, "%s%s, %s", is_konect ? "KONECT, " : "",
                            separator_name(layout->dialect.separator),
                            layout->has_header ? "header" : "no header");
    if (heading->body - heading->has_units > (layout->header.length > 0))
        used += sg_format(ctx, notes + used, size - used, ", title skipped");
    if (heading->has_units) used += sg_format(ctx, notes + used, size - used, ", units skipped");
    if (!sg_has_column(layout, SG_TARGET))
        used +=
            sg_format(ctx, notes + used, size - used, ", nodes from column %s", layout->titles[0]);
    else if (layout->has_header || sample->width > 2)
        used += sg_format(ctx, notes + used, size - used, ", ends from columns %s and %s",
                          layout->titles[0], layout->titles[1]);
    for (sg_role role = 0; role < SG_ROLES; role++)
        if (roles[role] && sg_has_column(layout, role) &&
            !(role == SG_WEIGHT && layout->attributes[0]))
            used += sg_format(ctx, notes + used, size - used, ", %s from column %s", roles[role],
                              layout->titles[role]);
}

/* The first column without a role whose numbers could be weights, or SG_NO_COLUMN. */
static uint32_t find_unused_amounts(const sg_sample *sample, const sg_heading *heading,
                                    const sg_layout *layout)
{
    uint32_t first_end = SG_MIN(layout->columns[SG_SOURCE], layout->columns[SG_TARGET]);
    for (uint32_t column = first_end; column < SG_MIN(sample->width, SG_MAX_COLUMNS); column++) {
        sg_span name = sg_column_name(heading, column);
        if (!sg_is_taken(layout, column) && !sg_name_is_id(name) && !sg_name_is_time(name) &&
            sg_column_is_within(sample, heading->body, column, 0, INFINITY) &&
            !sg_column_is_unix_times(sample, heading->body, column))
            return column;
    }
    return SG_NO_COLUMN;
}

/* Without a header, only the ratings in "196 242 3" suggest that users and items share ids. */
static bool looks_like_ratings(const sg_sample *sample, const sg_heading *heading,
                               const sg_layout *layout, uint32_t column)
{
    const uint32_t body = heading->body;
    return !heading->names && sg_column_is_numeric(sample, body, layout->columns[SG_SOURCE]) &&
           sg_column_is_numeric(sample, body, layout->columns[SG_TARGET]) &&
           sg_column_is_within(sample, body, column, 0, 10) &&
           !sg_column_is_within(sample, body, column, 0, 1);
}

/* Names the options that the table may have been meant to be read with. */
static void write_hints(const simgraph_context *ctx, const simgraph_read_options *options,
                        const sg_sample *sample, const sg_heading *heading, sg_layout *layout)
{
    if (!sg_has_column(layout, SG_TARGET)) {
        if (!options->source_column && !options->source_type)
            sg_append_name(ctx, layout->notes, sizeof layout->notes, "for edges say --columns A,B");
        return;
    }
    bool weighted = sg_has_column(layout, SG_WEIGHT);
    uint32_t column =
        weighted ? layout->columns[SG_WEIGHT] : find_unused_amounts(sample, heading, layout);
    if (column == SG_NO_COLUMN) return;
    if (!weighted && !options->unweighted) {
        char hint[160];
        char title[TITLE_SIZE];
        write_title(ctx, sg_column_name(heading, column), column, title);
        sg_format(ctx, hint, sizeof hint, "column %s unused (see --weight)", title);
        sg_append_name(ctx, layout->notes, sizeof layout->notes, hint);
    }
    if (!options->source_type && looks_like_ratings(sample, heading, layout, column))
        sg_append_name(ctx, layout->notes, sizeof layout->notes,
                       "ends read as one kind of node (for ratings say --types user,item)");
}

/* Takes the titles and the header from the input. */
static void take_heading(sg_input *input, const sg_sample *sample, const sg_heading *heading)
{
    if (!heading->body) return;
    const sg_span last = sample->rows[heading->body - 1].text;
    const char *end = last.text + last.length;
    input->line += sg_count_lines(input->data, end);
    sg_input_consume(input, (size_t)(end - input->data));
}

static simgraph_status lay_out(simgraph_context *ctx, sg_arena *arena, sg_input *input,
                               const sg_table_request *request, const sg_sample *sample,
                               sg_layout *layout)
{
    const simgraph_read_options *options = request->options;
    *layout = (sg_layout){.dialect = sample->dialect,
                          .decimal_mark = options->decimal_mark,
                          .min_weight = options->min_weight,
                          .first_labels = {"", ""}};
    if (options->split) layout->split = sg_span_of(options->split);
    konect header = read_konect(sample->first_comment);
    sg_heading heading;
    uint64_t line = input->line;
    input->line = 0; /* what follows is about the whole table, unless it says otherwise */
    simgraph_status status = sg_find_heading(ctx, input, request, sample, &heading);
    if (!status) status = sg_find_columns(ctx, request, sample, &heading, layout);
    if (status) return status;
    set_widths(request, sample, &heading, layout);
    if (header.found && !request->graph) status = apply_konect(ctx, options, header, layout);
    if (status) return status;

    for (sg_role role = 0; role < SG_ROLES; role++) {
        bool optional = role >= SG_DIRECTION ||
                        (role >= SG_WEIGHT && layout->amounts_are_optional) ||
                        (role == SG_TARGET && options->split);
        if (sg_has_column(layout, role) && !optional)
            layout->needed = SG_MAX(layout->needed, layout->columns[role] + 1);
    }
    name_columns(ctx, arena, &heading, layout);
    keep_first_row(ctx, arena, sample, &heading, layout);
    status = arena->status ? arena->status : check_spelling(ctx, request, sample, &heading, layout);
    if (status) return status;
    layout->marked_rows = judge_marked_rows(sample, &heading, layout);
    layout->ends_differ = ends_differ(sample, &heading, layout);
    write_notes(ctx, sample, &heading, header.found, layout);
    if (!header.found) write_hints(ctx, options, sample, &heading, layout);
    input->line = line;
    take_heading(input, sample, &heading);
    return SIMGRAPH_OK;
}

simgraph_status sg_find_layout(simgraph_context *ctx, sg_arena *arena, sg_input *input,
                               const sg_table_request *request, sg_layout *layout)
{
    sg_arena scratch = {0};
    sg_sample sample;
    simgraph_status status = sg_sample_table(ctx, &scratch, input, request, &sample);
    if (!status) status = lay_out(ctx, arena, input, request, &sample, layout);
    sg_arena_free(&scratch);
    return status;
}
