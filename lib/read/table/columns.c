/* Gives columns their roles: by the options, else by their names, else by their places. */
#include "read/table/layout.h"
#include "read/table/names.h"
#include "read/table/numbers.h"

sg_profile sg_view_column(const sg_table_view *view, uint32_t column)
{
    sg_profile profile = sg_profile_column(view->sample, view->heading->body, column);
    profile.column = column;
    profile.name = sg_column_name(view->heading, column);
    profile.times |= sg_name_is(profile.name, "t time timestamp date datetime year");
    return profile;
}

simgraph_status sg_fail_listing_columns(simgraph_context *ctx, const sg_table_view *view)
{
    const sg_sample *sample = view->sample;
    const sg_sample_row *row = view->heading->names;
    if (row)
        sg_append_message(ctx, "; the columns are ");
    else
        sg_append_message(ctx, "; the table has no header, and %u columns numbered from 1",
                          view->width);
    if (!row && view->heading->body < sample->count) {
        row = sample->rows + view->heading->body;
        sg_append_message(ctx, ", which start with ");
    }
    for (uint32_t column = 0; row && column < SG_MIN(row->count, SG_SEEN_COLUMNS); column++)
        sg_append_message(ctx, "%s%.*s", column ? ", " : "", SG_SHOWN(row->cells[column]));
    return SIMGRAPH_ERROR_INPUT;
}

static simgraph_status take_option(simgraph_context *ctx, const sg_table_view *view,
                                   sg_column_role role, const char *setting, const char *value)
{
    if (!value) return SIMGRAPH_OK;
    const sg_heading *heading = view->heading;
    uint32_t number = sg_column_number(value);
    uint32_t named = heading->names ? sg_find_name(heading->names, value) : SG_NO_COLUMN;
    if (number && number <= SG_MAX_COLUMNS && (number <= view->width || !view->sample->count)) {
        view->layout->columns[role] = number - 1;
    } else if (named != SG_NO_COLUMN) {
        view->layout->columns[role] = named + heading->shift;
    } else if (view->sample->count || heading->names) {
        sg_set_message(ctx, "%s: there is no column '%.80s'", setting, value);
        return sg_fail_listing_columns(ctx, view);
    }
    return SIMGRAPH_OK;
}

uint32_t sg_find_free(const sg_table_view *view, const char *words)
{
    for (uint32_t column = 0; view->heading->names && column < view->width; column++)
        if (sg_name_is(sg_column_name(view->heading, column), words) &&
            !sg_is_taken(view->layout, column))
            return column;
    return SG_NO_COLUMN;
}

uint32_t sg_find_unused(const sg_table_view *view, uint32_t column, bool times)
{
    const uint32_t *roles = view->layout->columns;
    if (!times) column = SG_MAX(column, SG_MIN(roles[SG_SOURCE], roles[SG_TARGET]));
    for (; column < SG_MIN(view->width, SG_SEEN_COLUMNS); column++) {
        if (sg_is_taken(view->layout, column)) continue;
        sg_profile cells = sg_view_column(view, column);
        double time;
        sg_span top = cells.count ? sg_sample_cell(view->sample->rows + view->heading->body, column)
                                  : (sg_span){"", 0};
        bool fits = times ? cells.times && sg_parse_time(view->sample->ctx, top, &time)
                          : cells.numbers && !cells.times;
        if (fits && !sg_name_is_id(cells.name)) return column;
    }
    return SG_NO_COLUMN;
}

static bool holds_directions(const sg_table_view *view, uint32_t column)
{
    uint32_t directions = 0;
    uint32_t others = 0;
    for (uint32_t i = view->heading->body; i < view->sample->count; i++) {
        sg_span cell = sg_sample_cell(view->sample->rows + i, column);
        if (sg_cell_direction(cell) != SG_EDGE_KINDS)
            directions++;
        else
            others += cell.length > 0;
    }
    return directions > 0 && directions >= others;
}

/* Whether some row has a NetworkX dictionary as its third cell, and with this key if not NULL. */
static bool has_attribute(const sg_table_view *view, const char *key)
{
    if (view->sample->dialect.separator != SG_BLANKS) return false;
    for (uint32_t i = view->heading->body; i < view->sample->count; i++) {
        sg_span cell = sg_sample_cell(view->sample->rows + i, 2);
        if (cell.length && cell.text[0] == '{' && (!key || sg_cell_attribute(cell, key).text))
            return true;
    }
    return false;
}

static simgraph_status take_amounts(simgraph_context *ctx, const sg_table_view *view)
{
    const simgraph_read_options *options = view->request->options;
    sg_table_layout *layout = view->layout;
    if (!has_attribute(view, NULL)) {
        simgraph_status status =
            take_option(ctx, view, SG_WEIGHT, SG_SETTING("weight"), options->weight);
        return status ? status : take_option(ctx, view, SG_COST, SG_SETTING("cost"), options->cost);
    }
    const char *keys[2] = {options->weight, options->cost};
    for (int i = 0; i < 2; i++)
        if (keys[i] && !has_attribute(view, keys[i]))
            return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "the edges have no attribute '%.80s'",
                           keys[i]);
    if (!keys[0] && !options->unweighted) keys[0] = "weight";
    for (int i = 0; i < 2; i++) {
        layout->attributes[i] = keys[i];
        if (keys[i]) layout->columns[SG_WEIGHT + i] = 2;
    }
    layout->amounts_are_optional = true;
    return SIMGRAPH_OK;
}

static void take_type_columns(const sg_table_view *view)
{
    uint32_t *columns = view->layout->columns;
    const simgraph_graph *graph = view->request->graph;
    /* A list of pairs may be given types merely as a default. */
    const bool has_types =
        view->request->options->source_type && !(graph && view->request->ends == 2);
    if (has_types || (graph && !graph->nodes.type_count)) return;
    uint32_t found[2] = {SG_NO_COLUMN, SG_NO_COLUMN};
    for (uint32_t end = 0; end < view->request->ends; end++) {
        sg_span name = sg_column_name(view->heading, columns[end]);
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
        sg_name_is(sg_column_name(view->heading, next), "title name") &&
        sg_name_is_id(sg_column_name(view->heading, columns[SG_SOURCE])))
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
    sg_span third = sg_column_name(view->heading, 2);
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
    simgraph_status status =
        take_option(ctx, view, SG_SOURCE, SG_SETTING("columns"), options->source_column);
    if (!status && request->ends == 2)
        status = take_option(ctx, view, SG_TARGET, SG_SETTING("columns"), options->target_column);
    if (!status && (!is_list || options->with_weights)) status = take_amounts(ctx, view);
    if (!status && !is_list)
        status = take_option(ctx, view, SG_NAMES, SG_SETTING("names"), options->names);
    if (!status && !is_list)
        status = take_option(ctx, view, SG_TIME, SG_SETTING("time"), options->time);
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
