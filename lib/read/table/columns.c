/* Gives columns their roles: by the options, else by their names, else by their places. */
#include "base/text.h"
#include "read/table/ends.h"
#include "read/table/numbers.h"
#include "read/table/words.h"

simgraph_status sg_fail_column(simgraph_context *ctx, const sg_table_view *view,
                               const char *problem)
{
    char names[400] = "";
    for (uint32_t column = 0; column < SG_MIN(view->width, 100); column++) {
        char name[84];
        sg_format(ctx, name, sizeof name, "%.*s", SG_SHOWN(sg_column_name(view->heading, column)));
        if (*name) sg_append_name(ctx, names, sizeof names, name);
    }
    if (view->heading->names)
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "%s; the columns are %s", problem, names);
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                   "%s; the table has no header, and %u columns numbered from 1", problem,
                   view->width);
}

static simgraph_status take_option(simgraph_context *ctx, const sg_table_view *view, sg_role role,
                                   const char *option, const char *value)
{
    if (!value) return SIMGRAPH_OK;
    const sg_heading *heading = view->heading;
    uint32_t number = sg_column_number(value);
    uint32_t named = heading->names ? sg_find_name(heading->names, value) : SG_NO_COLUMN;
    uint32_t *column = &view->layout->columns[role];
    if (number && number <= SG_MAX_COLUMNS && (number <= view->width || !view->sample->count))
        *column = number - 1;
    else if (named != SG_NO_COLUMN)
        *column = named + heading->shift;
    if (*column != SG_NO_COLUMN || (!view->sample->count && !heading->names)) return SIMGRAPH_OK;
    char problem[160];
    sg_format(ctx, problem, sizeof problem, "%s: there is no column '%.80s'", option, value);
    return sg_fail_column(ctx, view, problem);
}

/* The first free column with one of these names. */
static uint32_t find_free(const sg_table_view *view, const char *words)
{
    for (uint32_t column = 0; column < view->width; column++)
        if (sg_name_is(sg_column_name(view->heading, column), words) &&
            !sg_is_taken(view->layout, column))
            return column;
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
    sg_layout *layout = view->layout;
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
    if (view->request->options->source_type || (graph && !graph->nodes.type_count)) return;
    uint32_t found[2] = {SG_NO_COLUMN, SG_NO_COLUMN};
    for (uint32_t end = 0; end < view->request->ends; end++) {
        sg_span name = sg_column_name(view->heading, columns[end]);
        if (sg_name_is_end(name, 0)) found[end] = find_free(view, "sourcetype");
        if (sg_name_is_end(name, 1)) found[end] = find_free(view, "targettype");
        if (found[end] == SG_NO_COLUMN) return;
    }
    columns[SG_SOURCE_TYPE] = found[0];
    columns[SG_TARGET_TYPE] = found[1];
}

/* The columns that count by their names alone. */
static simgraph_status take_conventional(simgraph_context *ctx, const sg_table_view *view)
{
    const simgraph_read_options *options = view->request->options;
    sg_layout *layout = view->layout;
    uint32_t *columns = layout->columns;
    uint32_t type = find_free(view, "type");
    if (type != SG_NO_COLUMN && holds_directions(view, type)) columns[SG_DIRECTION] = type;

    uint32_t next = columns[SG_SOURCE] + 1;
    if (!options->names && options->source_type && next < columns[SG_TARGET] &&
        sg_name_is(sg_column_name(view->heading, next), "title name") &&
        sg_name_is_id(sg_column_name(view->heading, columns[SG_SOURCE])))
        columns[SG_NAMES] = next;
    bool near_source =
        columns[SG_TARGET] < columns[SG_SOURCE] && columns[SG_SOURCE] <= columns[SG_NAMES];
    layout->named_end =
        columns[SG_TARGET] <= columns[SG_NAMES] && !near_source && view->request->ends == 2;
    if (options->names && layout->named_end && options->split)
        return sg_fail(
            ctx, SIMGRAPH_ERROR_ARGUMENT,
            SG_SETTING("names") " cannot name the nodes that " SG_SETTING("split") " lists");

    if (sg_has_column(layout, SG_WEIGHT) || options->unweighted ||
        !sg_has_column(layout, SG_TARGET))
        return SIMGRAPH_OK;
    uint32_t cost = columns[SG_COST];
    columns[SG_COST] = SG_NO_COLUMN; /* one column may be both */
    columns[SG_WEIGHT] = find_free(view, "weight");
    bool twice = sg_has_column(layout, SG_WEIGHT) && find_free(view, "weight") != SG_NO_COLUMN;
    columns[SG_COST] = cost;
    return twice
        ? sg_fail_column(ctx, view,
                         "two columns are named weight; give " SG_SETTING("weight") " a number")
                         : SIMGRAPH_OK;
}

simgraph_status sg_find_columns(simgraph_context *ctx, const sg_table_request *request,
                                const sg_sample *sample, const sg_heading *heading,
                                sg_layout *layout)
{
    const simgraph_read_options *options = request->options;
    sg_table_view view = {request, sample, heading, request->ends, layout};
    if (heading->names) view.width = heading->names->count + heading->shift;
    for (uint32_t i = heading->body; !heading->names && i < sample->count; i++)
        if (!sample->rows[i].marked || sample->rows[i].count == sample->width)
            view.width = SG_MAX(view.width, sample->rows[i].count);
    for (int role = 0; role < SG_ROLES; role++)
        layout->columns[role] = SG_NO_COLUMN;

    simgraph_status status =
        take_option(ctx, &view, SG_SOURCE, SG_SETTING("columns"), options->source_column);
    if (!status && request->ends == 2)
        status = take_option(ctx, &view, SG_TARGET, SG_SETTING("columns"), options->target_column);
    if (!status && !request->graph) status = take_amounts(ctx, &view);
    if (!status && !request->graph)
        status = take_option(ctx, &view, SG_NAMES, SG_SETTING("names"), options->names);
    if (!status && !sg_has_column(layout, SG_SOURCE)) status = sg_choose_ends(ctx, &view);
    if (status) return status;
    if (layout->columns[SG_SOURCE] == layout->columns[SG_TARGET])
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       SG_SETTING("columns") " names the same column twice");
    take_type_columns(&view);
    return request->graph ? SIMGRAPH_OK : take_conventional(ctx, &view);
}
