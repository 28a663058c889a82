/* Puts a table's layout together from its sample, its heading and its columns. */
#include "read/table/layout.h"

/* KONECT's first line is "% FORMAT WEIGHTS", such as "% asym posweighted". Its columns are the
 * ends, then perhaps a weight, and then perhaps a time. */
static simgraph_status apply_konect(simgraph_context *ctx, const sg_table_view *view)
{
    const simgraph_read_options *options = view->request->options;
    sg_table_layout *layout = view->layout;
    sg_span rest = view->sample->first_comment;
    if (!rest.length || rest.text[0] != '%') return SIMGRAPH_OK;
    rest = sg_span_after(rest, 1);
    const sg_span format = sg_span_word(&rest);
    const sg_span weights = sg_span_word(&rest);
    layout->is_konect =
        sg_name_is(format, "sym asym bip") && weights.length && !sg_span_word(&rest).length;
    if (!layout->is_konect) return SIMGRAPH_OK;
    layout->columns[SG_SOURCE] = 0;
    if (view->request->ends == 2) layout->columns[SG_TARGET] = 1;
    if (view->request->graph) return SIMGRAPH_OK;
    if (sg_name_is(format, "asym")) layout->kind = SG_EDGE_ARC;
    layout->two_mode = sg_name_is(format, "bip");
    if (view->width > 3) layout->columns[SG_TIME] = 3;
    if (options->weight || options->unweighted) return SIMGRAPH_OK;
    if (sg_name_is(weights, "dynamic"))
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "this dynamic KONECT network adds and removes edges; " SG_SETTING("unweighted") " reads every edge that it ever had");
    layout->amounts_are_optional = sg_name_is(weights, "positive"); /* counts, where not 1 */
    if (layout->amounts_are_optional ||
        sg_name_is(weights,
                   "weighted posweighted signed multiweighted multiposweighted multisigned"))
        layout->columns[SG_WEIGHT] = 2;
    return SIMGRAPH_OK;
}

static sg_span copy_text(simgraph_context *ctx, sg_arena *arena, sg_span text)
{
    char *copy = SG_NEW_ZEROED(ctx, arena, char, text.length + 1);
    if (copy) memcpy(copy, text.text, text.length);
    return (sg_span){copy, text.length};
}

/* A column as messages show it: by its name, or else by its number. */
static void write_title(const simgraph_context *ctx, sg_span name, uint32_t column, char *title)
{
    if (name.length)
        sg_format(ctx, title, SG_TITLE_SIZE, "'%.*s'", SG_SHOWN(name));
    else
        sg_format(ctx, title, SG_TITLE_SIZE, "%u", column + 1);
}

/* Keeps what later messages and checks need of the top of the table. */
static void keep_top(simgraph_context *ctx, sg_arena *arena, const sg_table_view *view)
{
    const sg_sample *sample = view->sample;
    sg_table_layout *layout = view->layout;
    for (sg_column_role role = 0; role < SG_ROLES; role++) {
        if (!sg_has_column(layout, role)) continue;
        sg_span name = sg_column_name(view, layout->columns[role]);
        if (role >= SG_WEIGHT && role <= SG_COST && layout->attributes[role - SG_WEIGHT])
            name = sg_span_of(layout->attributes[role - SG_WEIGHT]);
        write_title(ctx, name, layout->columns[role], layout->titles[role]);
    }
    layout->has_header = view->names != NULL;
    const sg_sample_row *row = view->names;
    for (const sg_sample_row *each = view->body; !row && each < view->end; each++)
        if (!each->marked) row = each;
    if (!row) return;
    layout->first_line = row->line;
    for (int end = 0; end < 2; end++)
        layout->first_labels[end] =
            copy_text(ctx, arena, sg_sample_cell(row, layout->columns[end] - view->shift));
    if (!view->names || row == &sample->last_comment) return;
    const char *end = sg_line_end(row->text.text, row->text.text + row->text.length);
    layout->header =
        copy_text(ctx, arena, (sg_span){row->text.text, (size_t)(end - row->text.text)});
}

/* Every row is as wide as the header, or else as the others: more cells mean that a label holds the
 * separator, or that the rows are lists. Only a weight may be added to some rows of two cells. */
static void set_widths(sg_table_view *view)
{
    const sg_sample *sample = view->sample;
    const uint32_t ends = view->request->ends;
    sg_table_layout *layout = view->layout;
    if (view->names && view->names != &sample->last_comment) {
        const sg_sample_row *names = view->names;
        view->width = names->count + view->shift;
        layout->width = names->filled + view->shift;
        if (view->body < view->end && names->count == sample->width) /* columns without names */
            layout->width = SG_MAX(layout->width, SG_MIN(view->body->filled, sample->width));
        layout->widest = layout->width;
        return;
    }
    uint32_t filled = 0;
    view->width = layout->width = sample->width;
    for (const sg_sample_row *row = view->body; row < view->end; row++) {
        if (row->marked || row->count < ends) continue;
        layout->width = SG_MIN(layout->width, row->count);
        view->width = SG_MAX(view->width, row->count);
        filled = SG_MAX(filled, row->filled);
    }
    view->ragged = filled > layout->width;
    layout->widest = SG_MAX(layout->width, ends + 1);
}

/* What the roles of the columns change in the widths. */
static void settle_widths(const sg_table_view *view)
{
    const simgraph_read_options *options = view->request->options;
    sg_table_layout *layout = view->layout;
    for (sg_column_role role = 0; role < SG_ROLES; role++) {
        bool optional = role >= SG_TIME || (role >= SG_WEIGHT && layout->amounts_are_optional) ||
                        (role == SG_TARGET && (options->split || layout->lists_neighbors));
        if (sg_has_column(layout, role) && !optional)
            layout->needed = SG_MAX(layout->needed, layout->columns[role] + 1);
    }
    if (layout->lists_neighbors || (options->source_column && !layout->header.length))
        layout->width = layout->widest = UINT32_MAX;
    else if (layout->is_konect)
        layout->width = layout->widest = SG_MAX(layout->widest, 4);
    /* An unused last name, such as "features", may stand for a run of numbers. */
    else if (layout->header.length && view->sample->width > view->width + 1 &&
             !sg_is_taken(layout, view->width - 1))
        layout->widest = view->sample->width;
}

static sg_marked_rows judge_marked_rows(const sg_table_view *view)
{
    const sg_table_layout *layout = view->layout;
    if (layout->lists_neighbors || sg_view_column(view, 0).numbers) return SG_MARKED_COMMENTS;
    for (const sg_sample_row *row = view->body; row < view->end; row++) {
        sg_span target = sg_sample_cell(row, layout->columns[SG_TARGET]);
        if (row->count == view->sample->width && target.length > 1 && strchr("#%", *target.text))
            return SG_MARKED_DATA;
    }
    bool is_delimited = layout->header.length && layout->dialect.separator != SG_BLANKS;
    return is_delimited || view->request->graph ? SG_MARKED_DATA : SG_MARKED_UNCLEAR;
}

/* pandas writes 12 as 12.0 in a column that has ever had a gap. As text, no two ends would meet. */
static simgraph_status check_spelling(simgraph_context *ctx, const sg_table_view *view)
{
    if (view->request->graph || view->request->options->source_type || view->body == view->end)
        return SIMGRAPH_OK;
    bool points[2];
    const uint32_t *ends = view->layout->columns;
    for (int end = 0; end < 2; end++)
        points[end] = sg_starts_like(sg_sample_cell(view->body, ends[end]), "-?9+.9$");
    if (points[0] == points[1] || memchr(view->body->text.text, '"', view->body->text.length) ||
        !sg_view_column(view, ends[0]).integers || !sg_view_column(view, ends[1]).integers)
        return SIMGRAPH_OK;
    return sg_fail(
        ctx, SIMGRAPH_ERROR_INPUT,
        "column %s spells its ids like 12.0 and column %s like 12, which are different labels; "
        "save both as integers, or if they are two kinds of node, say " SG_SETTING("types A,B"), view->layout->titles[points[1]], view->layout->titles[points[0]]);
}

static const char *separator_name(char separator)
{
    static const char *const names[] = {"blank-separated",     "tab-separated", "comma-separated",
                                        "semicolon-separated", "one column",    "delimited"};
    return names[strcspn(" \t,;\n", (char[]){separator, 0})];
}

static void write_notes(const simgraph_context *ctx, const sg_table_view *view)
{
    static const char *const roles[SG_ROLES] = {[SG_SOURCE_TYPE] = "types",
                                                [SG_WEIGHT] = "weights",
                                                [SG_COST] = "costs",
                                                [SG_NAMES] = "names"};
    sg_table_layout *layout = view->layout;
    char *notes = layout->notes;
    const size_t size = sizeof layout->notes;
    size_t used = sg_format(
        ctx, notes, size, "%s%s, %s%s%s", layout->is_konect ? "KONECT, " : "",
        separator_name(layout->dialect.separator), layout->has_header ? "header" : "no header",
        view->body - view->sample->rows - view->has_units > (layout->header.length > 0)
            ? ", title skipped"
            : "",
        view->has_units ? ", units skipped" : "");
    if (layout->lists_neighbors) return;
    if (!sg_has_column(layout, SG_TARGET))
        used +=
            sg_format(ctx, notes + used, size - used, ", nodes from column %s", layout->titles[0]);
    else if (layout->has_header || view->sample->width > 2)
        used += sg_format(ctx, notes + used, size - used, ", ends from columns %s and %s",
                          layout->titles[0], layout->titles[1]);
    for (sg_column_role role = 0; role < SG_ROLES; role++)
        if (roles[role] && sg_has_column(layout, role) &&
            !(role == SG_WEIGHT && layout->attributes[0]))
            used += sg_format(ctx, notes + used, size - used, ", %s from column %s", roles[role],
                              layout->titles[role]);
    if (!sg_has_column(layout, SG_TARGET) || layout->is_konect) return;
    const simgraph_read_options *options = view->request->options;
    bool wanted[2] = {!sg_has_column(layout, SG_WEIGHT) && !options->unweighted,
                      !sg_has_column(layout, SG_TIME) && !options->no_time};
    for (int times = 0; times < 2; times++) {
        uint32_t unused = wanted[times] ? sg_find_unused(view, 0, times) : SG_NO_COLUMN;
        if (unused == SG_NO_COLUMN) continue;
        char title[SG_TITLE_SIZE];
        write_title(ctx, sg_column_name(view, unused), unused, title);
        used += sg_format(ctx, notes + used, size - used, ", %s in column %s unused",
                          times ? "times" : "numbers", title);
    }
}

static simgraph_status lay_out(simgraph_context *ctx, sg_arena *arena, sg_input *input,
                               const sg_sample *sample, sg_table_layout *layout)
{
    const sg_table_request *request = sample->request;
    const simgraph_read_options *options = request->options;
    *layout = (sg_table_layout){.dialect = sample->dialect,
                                .signs = SG_NO_COLUMN,
                                .lists_neighbors = request->lists_neighbors,
                                .has_scores = options->with_scores,
                                .times_are_optional = !options->time,
                                .decimal_mark = options->decimal_mark,
                                .min_weight = options->min_weight,
                                .split = sg_span_of(options->split ? options->split : ""),
                                .kind = sample->says_directed ? SG_EDGE_ENTRY : SG_EDGE_PLAIN,
                                .first_labels = {{"", 0}, {"", 0}}};
    for (int role = 0; role < SG_ROLES; role++)
        layout->columns[role] = SG_NO_COLUMN;
    sg_table_view view = {request, sample, layout, .body = sample->rows, .end = sample->end};
    const uint64_t line = input->line;
    input->line = 0; /* what follows is about the whole table, unless it says otherwise */
    simgraph_status status = sg_find_heading(ctx, input, &view);
    if (status) return status;
    set_widths(&view);
    status = apply_konect(ctx, &view);
    if (!status) status = sg_find_columns(ctx, &view);
    if (status) return status;
    keep_top(ctx, arena, &view);
    status = arena->status ? arena->status : check_spelling(ctx, &view);
    if (status) return status;
    settle_widths(&view);
    layout->marked_rows = judge_marked_rows(&view);
    for (sg_column_role role = SG_WEIGHT; role <= SG_COST && !layout->decimal_mark; role++)
        layout->decimal_mark = sg_view_column(&view, layout->columns[role]).decimal_mark;
    write_notes(ctx, &view);

    input->line = line;
    if (view.body > sample->rows) { /* takes the titles and the header */
        const sg_span last = view.body[-1].text;
        input->line += sg_count_lines(input->data, last.text + last.length);
        sg_input_consume(input, (size_t)(last.text + last.length - input->data));
    }
    return arena->status;
}

simgraph_status sg_find_layout(simgraph_context *ctx, sg_arena *arena, sg_input *input,
                               const sg_table_request *request, sg_table_layout *layout)
{
    sg_arena scratch = {0};
    sg_sample sample;
    simgraph_status status = sg_sample_table(ctx, &scratch, input, request, &sample);
    if (!status) status = lay_out(ctx, arena, input, &sample, layout);
    sg_arena_free(&scratch);
    return status;
}
