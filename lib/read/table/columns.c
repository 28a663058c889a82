/* Gives columns their roles: by the options, else by their names, else by their places. */
#include "read/table/layout.h"

sg_column_profile sg_view_column(const sg_table_view *view, uint32_t column)
{
    sg_column_profile profile = sg_profile_column(view->sample, view->body, column);
    profile.column = column;
    profile.name = sg_column_name(view, column);
    profile.times |= sg_name_is(profile.name, "t time timestamp date datetime year");
    return profile;
}

simgraph_status sg_fail_listing_columns(simgraph_context *ctx, const sg_table_view *view)
{
    const sg_sample_row *row = view->names;
    if (row)
        sg_append_message(ctx, "; the columns are ");
    else
        sg_append_message(ctx, "; the table has no header, and %u columns numbered from 1",
                          view->width);
    if (!row && view->body < view->end) {
        row = view->body;
        sg_append_message(ctx, ", which start with ");
    }
    for (uint32_t column = 0; row && column < SG_MIN(row->count, SG_SEEN_COLUMNS); column++)
        sg_append_message(ctx, "%s%.*s", column ? ", " : "", SG_SHOWN(row->cells[column]));
    return SIMGRAPH_ERROR_INPUT;
}

const char *sg_column_option(const simgraph_read_options *options, sg_column_role role)
{
    return (const char *[SG_ROLES]){
        options->source_column, options->target_column, [SG_WEIGHT] = options->weight,
        options->cost,          options->time,          [SG_NAMES] = options->names}[role];
}

static simgraph_status take_option(simgraph_context *ctx, const sg_table_view *view,
                                   sg_column_role role)
{
    static const char *const settings[SG_ROLES] = {"columns", "columns", [SG_WEIGHT] = "weight",
                                                   "cost",    "time",    [SG_NAMES] = "names"};
    const char *value = sg_column_option(view->request->options, role);
    if (!value) return SIMGRAPH_OK;
    const bool is_empty = view->sample->rows == view->end;
    uint32_t number = sg_column_number(value);
    uint32_t named = view->names ? sg_find_name(view->names, value) : SG_NO_COLUMN;
    if (number && number <= SG_MAX_COLUMNS && (number <= view->width || is_empty)) {
        view->layout->columns[role] = number - 1;
    } else if (named != SG_NO_COLUMN) {
        view->layout->columns[role] = named + view->shift;
    } else if (!is_empty || view->names) {
        sg_set_message(ctx, SG_SETTING("%s") ": there is no column '%.80s'", settings[role], value);
        return sg_fail_listing_columns(ctx, view);
    }
    return SIMGRAPH_OK;
}

uint32_t sg_find_free(const sg_table_view *view, const char *words)
{
    for (uint32_t column = 0; view->names && column < view->width; column++)
        if (sg_name_is(sg_column_name(view, column), words) && !sg_is_taken(view->layout, column))
            return column;
    return SG_NO_COLUMN;
}

uint32_t sg_find_unused(const sg_table_view *view, uint32_t column, bool times)
{
    const uint32_t *roles = view->layout->columns;
    if (!times) column = SG_MAX(column, SG_MIN(roles[SG_SOURCE], roles[SG_TARGET]));
    for (; column < SG_MIN(view->width, SG_SEEN_COLUMNS); column++) {
        if (sg_is_taken(view->layout, column)) continue;
        sg_column_profile cells = sg_view_column(view, column);
        double time;
        bool fits =
            times ? cells.count && cells.times && sg_parse_time(view->sample->ctx, cells.top, &time)
                  : cells.numbers && !cells.times;
        if (fits && !sg_name_is_id(cells.name)) return column;
    }
    return SG_NO_COLUMN;
}

static bool holds_directions(const sg_table_view *view, uint32_t column)
{
    int directions = 0;
    int cells = 0;
    for (const sg_sample_row *row = view->body; row < view->end; row++) {
        directions += sg_cell_direction(sg_sample_cell(row, column)) != SG_EDGE_KINDS;
        cells += sg_sample_cell(row, column).length > 0;
    }
    return directions > 0 && 2 * directions >= cells;
}

/* Whether some row has a NetworkX dictionary as its third cell, and with this key if not NULL. */
static bool has_attribute(const sg_table_view *view, const char *key)
{
    if (view->sample->dialect.separator != SG_BLANKS) return false;
    for (const sg_sample_row *row = view->body; row < view->end; row++) {
        sg_span cell = sg_sample_cell(row, 2);
        if (cell.length && cell.text[0] == '{' && (!key || sg_cell_attribute(cell, key).text))
            return true;
    }
    return false;
}

/* Takes a weight or a cost from NetworkX's dictionaries, where the options name keys. */
static simgraph_status take_attribute(simgraph_context *ctx, const sg_table_view *view,
                                      sg_column_role role)
{
    const char *key = sg_column_option(view->request->options, role);
    if (key && !has_attribute(view, key))
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "the edges have no attribute '%.80s'", key);
    if (!key && role == SG_WEIGHT && !view->request->options->unweighted) key = "weight";
    view->layout->attributes[role - SG_WEIGHT] = key;
    view->layout->amounts_are_optional = true;
    if (key) view->layout->columns[role] = 2;
    return SIMGRAPH_OK;
}

static void take_type_columns(const sg_table_view *view)
{
    uint32_t *columns = view->layout->columns;
    const simgraph_graph *graph = view->request->graph;
    if (graph && !graph->nodes.type_count) return;
    uint32_t found[2] = {SG_NO_COLUMN, SG_NO_COLUMN};
    for (uint32_t end = 0; end < SG_MIN(view->request->ends, 2); end++) {
        sg_span name = sg_column_name(view, columns[end]);
        if (sg_pair_names(name, sg_span_of("target")))
            found[end] = sg_find_free(view, "sourcetype");
        if (sg_pair_names(sg_span_of("source"), name))
            found[end] = sg_find_free(view, "targettype");
        if (found[end] == SG_NO_COLUMN) return;
    }
    columns[SG_SOURCE_TYPE] = found[0];
    columns[SG_TARGET_TYPE] = found[1];
}

static simgraph_status take_names(simgraph_context *ctx, const sg_table_view *view)
{
    const simgraph_read_options *options = view->request->options;
    sg_table_layout *layout = view->layout;
    uint32_t *columns = layout->columns;
    uint32_t next = columns[SG_SOURCE] + 1;
    if (!options->names && options->source_type && next < columns[SG_TARGET] &&
        sg_name_is(sg_column_name(view, next), "title name") &&
        sg_name_is_id(sg_column_name(view, columns[SG_SOURCE])))
        columns[SG_NAMES] = next;
    bool near_source =
        columns[SG_TARGET] < columns[SG_SOURCE] && columns[SG_SOURCE] <= columns[SG_NAMES];
    layout->named_end =
        columns[SG_TARGET] <= columns[SG_NAMES] && !near_source && view->request->ends == 2;
    if (!options->names || !layout->named_end || !options->split) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   SG_SETTING("names") " cannot name the nodes that " SG_SETTING("split") " lists");
}

/* The weights that no option names: the column "weight", or else, for a caller who needs weights,
 * the one column of numbers. */
static simgraph_status take_weights(simgraph_context *ctx, const sg_table_view *view)
{
    const simgraph_read_options *options = view->request->options;
    sg_table_layout *layout = view->layout;
    uint32_t *columns = layout->columns;
    if (sg_has_column(layout, SG_WEIGHT) || options->unweighted) return SIMGRAPH_OK;
    if (options->with_scores) {
        columns[SG_WEIGHT] = sg_find_free(view, "score prediction rating");
        if (sg_has_column(layout, SG_WEIGHT)) return SIMGRAPH_OK;
        columns[SG_WEIGHT] = sg_find_free(view, "rank");
        layout->has_ranks = sg_has_column(layout, SG_WEIGHT);
        if (layout->has_ranks) return SIMGRAPH_OK;
    }
    uint32_t cost = columns[SG_COST];
    columns[SG_COST] = SG_NO_COLUMN; /* one column may be both */
    columns[SG_WEIGHT] = sg_find_free(view, "weight");
    bool twice = sg_has_column(layout, SG_WEIGHT) && sg_find_free(view, "weight") != SG_NO_COLUMN;
    columns[SG_COST] = cost;
    if (twice) {
        sg_set_message(ctx, "two columns are named weight; give " SG_SETTING("weight") " a number");
        return sg_fail_listing_columns(ctx, view);
    }
    if (sg_has_column(layout, SG_WEIGHT) || layout->is_konect) return SIMGRAPH_OK;

    /* A negative third cell may say that the ends are foes, unless its name says otherwise. */
    sg_span third = sg_column_name(view, 2);
    if (!view->request->graph && !sg_is_taken(layout, 2) &&
        (!third.length || sg_name_is(third, "sign rating")))
        layout->signs = 2;
    if (!view->request->graph && (!options->min_weight || options->count_repeats))
        return SIMGRAPH_OK;
    uint32_t amounts = sg_find_unused(view, 0, false);
    if (amounts == SG_NO_COLUMN || sg_find_unused(view, amounts + 1, false) != SG_NO_COLUMN)
        return SIMGRAPH_OK;
    columns[SG_WEIGHT] = amounts;
    layout->weights_only_choose = true;
    layout->signs = SG_NO_COLUMN;
    return SIMGRAPH_OK;
}

simgraph_status sg_find_columns(simgraph_context *ctx, const sg_table_view *view)
{
    const sg_table_request *request = view->request;
    const simgraph_read_options *options = request->options;
    sg_table_layout *layout = view->layout;
    uint32_t *columns = layout->columns;
    if (layout->lists_neighbors) {
        columns[SG_SOURCE] = 0;
        columns[SG_TARGET] = 1;
        return SIMGRAPH_OK;
    }
    const bool is_list = request->graph != NULL;
    simgraph_status status = SIMGRAPH_OK;
    for (sg_column_role role = 0; !status && role < SG_ROLES; role++) {
        bool is_amount = role == SG_WEIGHT || role == SG_COST;
        if (is_list && role >= request->ends && !(is_amount && options->with_weights)) continue;
        status = is_amount && has_attribute(view, NULL) ? take_attribute(ctx, view, role)
                                                        : take_option(ctx, view, role);
    }
    if (!status && !sg_has_column(layout, SG_SOURCE)) status = sg_choose_ends(ctx, view);
    if (status) return status;
    if (columns[SG_SOURCE] == columns[SG_TARGET])
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       SG_SETTING("columns") " names the same column twice");
    take_type_columns(view);
    if (is_list) return options->with_weights ? take_weights(ctx, view) : SIMGRAPH_OK;

    status = take_names(ctx, view);
    if (status || !sg_has_column(layout, SG_TARGET)) return status;
    uint32_t type = sg_find_free(view, "type");
    if (type != SG_NO_COLUMN && holds_directions(view, type)) columns[SG_DIRECTION] = type;
    if (!sg_has_column(layout, SG_TIME)) columns[SG_TIME] = sg_find_free(view, "time timestamp");
    if (options->no_time) columns[SG_TIME] = SG_NO_COLUMN;
    return take_weights(ctx, view);
}
