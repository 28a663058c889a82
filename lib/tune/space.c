/* Matches a spec's open parameters with the grids in its catalogue entrys. */
#include "tune/space.h"

#include "base/text.h"

#include <math.h>

/* `parameter` is one that cannot be tuned, or NULL if none was asked for. */
static simgraph_status fail_untunable(simgraph_context *ctx, const sg_measure *measure,
                                      const char *parameter)
{
    char known[128] = "";
    for (const sg_grid *grid = measure->grids; grid && grid->parameter; grid++) {
        if (grid->alias) sg_append_name(ctx, known, sizeof known, grid->alias);
        sg_append_name(ctx, known, sizeof known, grid->parameter);
    }
    const char *name = measure->about.name;
    if (!known[0])
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "%s has no parameter to tune; ra1, split, katz and rp3 are some that do",
                       name);
    if (!parameter)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "nothing is left to tune in %s; leave out one of %s, or set it to auto",
                       name, known);
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "%s: %s cannot be auto; these can: %s", name,
                   parameter, known);
}

static simgraph_status add_open(simgraph_context *ctx, sg_search_space *space, sg_spec *owner,
                                const sg_grid *grid)
{
    if (space->open_count == SG_MOST_OPEN)
        return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT, "at most %d parameters can be auto at once",
                       SG_MOST_OPEN);
    space->open[space->open_count++] = (struct sg_open_parameter){owner, grid};
    return SIMGRAPH_OK;
}

/* An open argument becomes unset, because its grid may fill in another parameter: `threshold` is
 * tuned as `tail`. */
/* NOLINTNEXTLINE(misc-no-recursion): specs are trees, whose depth the parser limits. */
static simgraph_status find_open(simgraph_context *ctx, sg_search_space *space, sg_spec *spec)
{
    simgraph_status status = SIMGRAPH_OK;
    for (size_t i = 0; spec->measure->parameters[i] && !status; i++) {
        sg_argument *argument = &spec->arguments[i];
        if (argument->measure) status = find_open(ctx, space, argument->measure);
        if (!argument->open) continue;
        const char *name = spec->measure->parameters[i]->name;
        const sg_grid *grid = sg_measure_grid(spec->measure, name);
        *argument = (sg_argument){.number = NAN, .choice = SG_NO_CHOICE};
        status = grid ? add_open(ctx, space, spec, grid) : fail_untunable(ctx, spec->measure, name);
    }
    return status;
}

simgraph_status sg_space_parse(simgraph_context *ctx, sg_arena *arena, const char *text,
                               sg_search_space *space)
{
    *space = (sg_search_space){0};
    simgraph_status status = sg_spec_parse(ctx, arena, text, &space->spec);
    return status ? status : find_open(ctx, space, space->spec);
}

simgraph_status sg_space_open_all(simgraph_context *ctx, sg_search_space *space)
{
    sg_spec *spec = space->spec;
    simgraph_status status = SIMGRAPH_OK;
    for (const sg_grid *grid = spec->measure->grids; grid && grid->parameter && !status; grid++)
        if (!sg_argument_named(spec, grid->parameter)->given &&
            !(grid->alias && sg_argument_named(spec, grid->alias)->given))
            status = add_open(ctx, space, spec, grid);
    return status || space->open_count ? status : fail_untunable(ctx, spec->measure, NULL);
}

sg_grid_point sg_space_start(const sg_search_space *space)
{
    sg_grid_point point = {0};
    for (uint32_t i = 0; i < space->open_count; i++)
        point.positions[i] = space->open[i].grid->start;
    return point;
}

simgraph_status sg_space_fill(simgraph_context *ctx, sg_arena *arena, const sg_search_space *space,
                              sg_grid_point point, sg_spec **spec)
{
    for (uint32_t i = 0; i < space->open_count; i++) {
        const sg_grid *grid = space->open[i].grid;
        simgraph_status status = sg_spec_set_number(ctx, space->open[i].owner, grid->parameter,
                                                    grid->values[point.positions[i]]);
        if (status) return status;
    }
    *spec = sg_spec_copy(ctx, arena, space->spec);
    return arena->status;
}
