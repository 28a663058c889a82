/* The ends are the columns that are named as ends, or else the first two. With more columns to
 * choose from, a choice stands only if neither the names nor the cells speak against it. */
#include "read/table/ends.h"

#include "read/table/contents.h"
#include "read/table/numbers.h"
#include "read/table/words.h"

#include <math.h>

static sg_span name_of(const sg_table_view *view, uint32_t column)
{
    return sg_column_name(view->heading, column);
}

static uint32_t row_count(const sg_table_view *view)
{
    return view->sample->count - view->heading->body;
}

static bool is_numeric(const sg_table_view *view, uint32_t column)
{
    return sg_column_is_numeric(view->sample, view->heading->body, column);
}

/* Whether each row has a cell of its own in the column. */
static bool is_key(const sg_table_view *view, uint32_t column)
{
    return sg_column_variety(view->sample, view->heading->body, column) == row_count(view);
}

static bool share_labels(const sg_table_view *view, uint32_t one, uint32_t other)
{
    return sg_columns_share(view->sample, view->heading->body, one, other, false);
}

static bool share_words(const sg_table_view *view, uint32_t one, uint32_t other)
{
    return sg_columns_share(view->sample, view->heading->body, one, other, true);
}

static bool are_opposites(const sg_table_view *view, uint32_t one, uint32_t other)
{
    return sg_names_are_opposites(name_of(view, one), name_of(view, other)) ||
           sg_names_are_opposites(name_of(view, other), name_of(view, one));
}

static bool are_a_pair(const sg_table_view *view, uint32_t one, uint32_t other)
{
    return sg_names_are_twins(name_of(view, one), name_of(view, other)) ||
           are_opposites(view, one, other);
}

static bool is_empty(const sg_table_view *view, uint32_t column)
{
    for (uint32_t i = view->heading->body; i < view->sample->count; i++)
        if (sg_sample_cell(view->sample->rows + i, column).length) return false;
    return view->heading->body < view->sample->count;
}

/* The next column from `column` on that could hold an end. */
static uint32_t next_candidate(const sg_table_view *view, uint32_t column)
{
    for (; column + 1 < view->width; column++) {
        sg_span name = name_of(view, column);
        bool row_names = view->heading->names && (!name.length || sg_span_is(name, "#") ||
                                                  sg_name_is(name, "unnamed0 index row rowid"));
        bool spare = view->width > view->request->ends;
        if (!sg_is_taken(view->layout, column) &&
            !(spare && (row_names || sg_name_is(name, "weight") ||
                        (!name.length && is_empty(view, column)))))
            break;
    }
    return column;
}

/* Whether the column could be an end in place of an earlier one. */
static bool is_spare(const sg_table_view *view, uint32_t column)
{
    return column < view->width && !sg_is_taken(view->layout, column) &&
           !sg_name_is(name_of(view, column), "weight");
}

/* Whether the rows are named as the columns are, or are as many as they and all numbers. */
static bool is_matrix(const sg_table_view *view)
{
    const sg_sample *sample = view->sample;
    uint32_t body = view->heading->body;
    uint32_t rows = sample->count - body;
    if (!view->heading->names) {
        bool square = rows == SG_MIN(view->width, SG_SAMPLE_ROWS) && rows > 2;
        for (uint32_t i = 0; square && rows <= 4 && i < 2 * rows; i++) /* else likely edges */
            square = sg_name_is(sg_sample_cell(sample->rows + body + i / 2, i % 2), "0 1");
        for (uint32_t column = 0; square && column < rows; column++)
            square = sg_column_is_numeric(sample, body, column);
        return square;
    }
    bool same = rows >= 2 && view->width > 2;
    for (uint32_t i = 0; same && i < SG_MIN(rows, view->width - 1); i++)
        same = sg_span_equals(sample->rows[body + i].cells[0], name_of(view, i + 1));
    return same && rows == SG_MIN(view->width - 1, SG_SAMPLE_ROWS - body) &&
           sg_column_is_numeric(sample, body, 1);
}

/* Whether the column holds only ticks, gaps, and numbers of at most this size. */
static bool holds_scores(const sg_table_view *view, uint32_t column, double most)
{
    const sg_sample *sample = view->sample;
    if (sg_column_is_within(sample, view->heading->body, column, -most, most)) return true;
    for (uint32_t i = view->heading->body; i < sample->count; i++) {
        sg_span cell = sg_sample_cell(sample->rows + i, column);
        if (!sg_cell_is_gap(cell) && !sg_name_is(cell, "x y n yes no true false \u2713 \u2714"))
            return false;
    }
    return true;
}

/* Whether each row is one node with its scores, as in "Ann,5,3,1" below "User,Alien,Up,Heat".
 * Unless the rows are words under a name, it takes three columns of small scores to tell. */
static bool is_grid(const sg_table_view *view)
{
    enum { TOP_SCORE = 10 };
    sg_span first = name_of(view, 0);
    sg_span second = name_of(view, 1);
    bool has_words = !is_numeric(view, 0);
    if (row_count(view) < 2 || (!has_words && !first.length) || !is_key(view, 0) ||
        sg_name_is_noun(second) || (first.length && sg_names_are_alike(first, second)))
        return false;
    bool evident = has_words && first.length;
    uint32_t scores = 0;
    for (uint32_t column = 1; column < view->width; column++) {
        if (!is_spare(view, column) || !holds_scores(view, column, evident ? INFINITY : TOP_SCORE))
            return false;
        scores += !is_empty(view, column);
    }
    return scores >= (evident ? 2 : 3);
}

static bool holds_times(const sg_table_view *view, uint32_t column)
{
    return sg_name_is_time(name_of(view, column)) ||
           sg_column_is_dates(view->sample, view->heading->body, column);
}

/* Whether the column says when a row was made or which it is, and so holds no nodes. */
static bool is_bookkeeping(const sg_table_view *view, uint32_t column)
{
    sg_span name = name_of(view, column);
    const uint32_t body = view->heading->body;
    /* Ids may be as large as Unix times, but then the next column's are too. */
    bool unix_times = !sg_name_is_noun(name) &&
                      sg_column_is_unix_times(view->sample, body, column) &&
                      !sg_column_is_within(view->sample, body, column + 1, 1e6, INFINITY) &&
                      !share_labels(view, column, column + 1);
    return unix_times || holds_times(view, column) || sg_name_is(name, "id no nr edge edgeid") ||
           (sg_name_is(name, "n") && is_key(view, column));
}

/* Whether the rows read "a likes b" or "a -> b": the middle column is all connectors, or the outer
 * columns share labels and it shares none. */
static bool are_triples(const sg_table_view *view, uint32_t first, uint32_t middle)
{
    const sg_sample *sample = view->sample;
    const uint32_t body = view->heading->body;
    bool connectors = body < sample->count;
    for (uint32_t i = body; i < sample->count; i++) {
        sg_span link = sg_sample_cell(sample->rows + i, middle);
        if (sg_cell_is_number(sample->ctx, link) || sg_column_has(sample, body, first, link))
            return false;
        connectors &= sg_name_is_connector(link);
    }
    return connectors || share_words(view, middle + 1, first);
}

/* Whether the first column numbers records, as in "order_id,customer_id,product_id". */
static bool is_record_key(const sg_table_view *view, uint32_t first, uint32_t second)
{
    sg_span name = name_of(view, first);
    return row_count(view) > 1 && (is_numeric(view, first) || sg_name_is_id(name)) &&
           sg_name_is_noun(name_of(view, second + 1)) && is_key(view, first) &&
           !sg_names_are_alike(name, name_of(view, second));
}

/* Why the first two columns are unlikely to be the ends, given a third to choose from, or NULL. */
static const char *find_objection(const sg_table_view *view, uint32_t first, uint32_t second)
{
    static const char links[] = "relation predicate interaction";
    const uint32_t third = second + 1;
    if (sg_names_are_numbered(name_of(view, second), name_of(view, third)) &&
        (!are_a_pair(view, first, second) || share_words(view, third, first) ||
         share_words(view, third, second)))
        return "numbered columns may list several targets, which need a row each";
    if (are_a_pair(view, first, second) && !are_triples(view, first, second)) return NULL;
    if (sg_name_describes(name_of(view, second), name_of(view, first)))
        return "the second seems to hold names for the first";
    if (is_bookkeeping(view, first) || is_record_key(view, first, second))
        return "the first seems to date or number the rows";
    if (holds_times(view, second)) return "the second seems to hold times";
    if (sg_name_is(name_of(view, first), links) || sg_name_is(name_of(view, second), links) ||
        are_triples(view, first, second))
        return "one seems to hold the kind of link";
    if (are_a_pair(view, second, third) ||
        (share_words(view, second, third) && !share_labels(view, first, second)))
        return "the second is more like the third than the first";
    return NULL;
}

static simgraph_status fail_ends(simgraph_context *ctx, const sg_table_view *view, const char *why)
{
    simgraph_status status = sg_fail_column(ctx, view, "say " SG_SETTING("columns A,B"));
    sg_prefix_message(ctx, "cannot tell which columns hold the ends: %s; ", why);
    return status;
}

/* Whether the rows give each id its name, as in "movieId,title,genres", and refer to no others. */
static bool lists_nodes(const sg_table_view *view, uint32_t ids, uint32_t names)
{
    const simgraph_read_options *options = view->request->options;
    const char *type = options->source_type;
    if (view->request->graph || options->split || options->weight || options->cost ||
        options->names || (type && strcmp(type, options->target_type) != 0) ||
        !sg_name_describes(name_of(view, names), name_of(view, ids)))
        return false;
    if (!type && is_spare(view, names + 1) && is_bookkeeping(view, ids)) return false;
    for (uint32_t column = names + 1; !type && column < view->width; column++)
        if (sg_name_is_id(name_of(view, column)) || share_words(view, column, names) ||
            share_words(view, column, ids))
            return false;
    return is_key(view, ids) &&
           2 * sg_column_variety(view->sample, view->heading->body, names) > row_count(view);
}

/* The first of two columns that are named as a pair and follow only bookkeeping, as in
 * "timestamp,sender,recipient", or SG_NO_COLUMN. */
static uint32_t find_pair(const sg_table_view *view, uint32_t first)
{
    for (uint32_t column = first; is_spare(view, column + 2); column++) {
        sg_span one = name_of(view, column + 1);
        sg_span other = name_of(view, column + 2);
        bool opposites = are_opposites(view, column + 1, column + 2);
        bool record = opposites && sg_name_is_id(name_of(view, column)) && is_key(view, column);
        if (!view->heading->names || !is_spare(view, column + 1) ||
            are_a_pair(view, column, column + 1) || !(record || is_bookkeeping(view, column)))
            break;
        if (opposites || (sg_names_are_twins(one, other) &&
                          !sg_names_are_numbered(other, name_of(view, column + 3))))
            return column + 1;
    }
    return SG_NO_COLUMN;
}

static simgraph_status choose_by_place(simgraph_context *ctx, const sg_table_view *view)
{
    uint32_t *columns = view->layout->columns;
    uint32_t first = next_candidate(view, 0);
    if (view->request->ends == 1) {
        columns[SG_SOURCE] = first;
        return SIMGRAPH_OK;
    }
    if (is_matrix(view))
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "this looks like an adjacency matrix, not one edge a row; save it as Matrix "
                       "Market, or name the ends with " SG_SETTING("columns"));
    uint32_t pair = find_pair(view, first);
    if (pair == SG_NO_COLUMN && is_grid(view))
        return sg_fail_column(
            ctx, view,
            "this looks like a grid of scores or ticks, not one edge a row; save "
            "a row for each filled cell, or name the ends with " SG_SETTING("columns A,B"));
    columns[SG_SOURCE] = first = pair == SG_NO_COLUMN ? first : pair;
    uint32_t second = next_candidate(view, first + 1);
    if ((second == columns[SG_WEIGHT] || second == columns[SG_COST]) && view->sample->count)
        return fail_ends(ctx, view, "only one is left");
    if (lists_nodes(view, first, second)) {
        columns[SG_NAMES] = second;
        return SIMGRAPH_OK;
    }
    bool reversed = sg_names_are_opposites(name_of(view, second), name_of(view, first));
    columns[SG_SOURCE] = reversed ? second : first;
    columns[SG_TARGET] = reversed ? first : second;
    const char *why = is_spare(view, second + 1) ? find_objection(view, first, second) : NULL;
    return why ? fail_ends(ctx, view, why) : SIMGRAPH_OK;
}

/* In "Drug,Target,Source", the source is where a row was found. So it may be if an earlier column
 * holds nodes, and no source is also a target. */
static bool source_may_be_a_citation(const sg_table_view *view, uint32_t source, uint32_t target)
{
    uint32_t first = next_candidate(view, 0);
    if (first >= SG_MIN(source, target) || !sg_name_is(name_of(view, source), "source") ||
        is_numeric(view, source) || is_bookkeeping(view, first) || !row_count(view) ||
        share_labels(view, source, target))
        return false;
    sg_span name = name_of(view, first);
    if (is_numeric(view, first) && !sg_name_is_noun(name)) return false;
    return source > target || (sg_name_is_noun(name) && !sg_name_is_id(name) &&
                               !sg_name_is(name, "name label key category group"));
}

simgraph_status sg_choose_ends(simgraph_context *ctx, const sg_table_view *view)
{
    const sg_heading *heading = view->heading;
    uint32_t source = heading->names ? sg_find_end(heading->names, 0) : SG_NO_COLUMN;
    uint32_t target = heading->names ? sg_find_end(heading->names, 1) : SG_NO_COLUMN;
    if (source == SG_NO_COLUMN || target == SG_NO_COLUMN) return choose_by_place(ctx, view);
    source += heading->shift;
    target += heading->shift;
    uint32_t others = next_candidate(view, next_candidate(view, 0) + 1);
    if (others < SG_MIN(source, target) && sg_name_is(name_of(view, source), "from"))
        return fail_ends(ctx, view, "after other columns, 'from' and 'to' are as often dates");
    if (source_may_be_a_citation(view, source, target))
        return fail_ends(ctx, view, "'source' may say where a row comes from");
    view->layout->columns[SG_SOURCE] = source;
    if (view->request->ends == 2) view->layout->columns[SG_TARGET] = target;
    return SIMGRAPH_OK;
}
