/* Looks things up in the catalogue, and among the measures that a context has been given. */
#include "base/text.h"
#include "model/measure.h"

#include <string.h>

const simgraph_measure *simgraph_measure_at(uint32_t index)
{
    const sg_measure *const *row = sg_catalog;
    for (; *row && index > 0; index--)
        row++;
    return *row ? &(*row)->about : NULL;
}

/* The measure with the name, its own or another, that is nearest to a word; or NULL if none is
 * near. */
static const char *nearest_measure(const char *word, size_t length)
{
    sg_suggestion suggestion = {.word = word, .length = length};
    const char *nearest = NULL;
    for (const sg_measure *const *row = sg_catalog; *row; row++) {
        if (sg_suggestion_offer(&suggestion, (*row)->about.name)) nearest = (*row)->about.name;
        for (const char *other = (*row)->also_called; other && *other;) {
            char name[64] = "";
            size_t size = strcspn(other, "|");
            memcpy(name, other, SG_MIN(size, sizeof name - 1));
            if (sg_suggestion_offer(&suggestion, name)) nearest = (*row)->about.name;
            other += size + (other[size] == '|');
        }
    }
    return sg_suggestion_is_near(&suggestion) ? nearest : NULL;
}

static bool is_named(const sg_measure *measure, const char *name, size_t length)
{
    return strlen(measure->about.name) == length && memcmp(measure->about.name, name, length) == 0;
}

simgraph_status sg_measure_find(simgraph_context *ctx, const char *name, size_t length,
                                const sg_measure **measure)
{
    for (const sg_measure *const *row = sg_catalog; (*measure = *row); row++)
        if (is_named(*measure, name, length)) return SIMGRAPH_OK;
    for (size_t i = 0; (*measure = sg_context_measure(ctx, i)); i++)
        if (is_named(*measure, name, length)) return SIMGRAPH_OK;

    sg_set_message(ctx, "unknown measure '%.*s'", (int)SG_MIN(length, 64), name);
    const char *nearest = nearest_measure(name, length);
    if (nearest) sg_append_message(ctx, " (did you mean '%s'?)", nearest);
    sg_append_message(ctx, "; " SG_SETTING("catalog") " lists them all");
    return SIMGRAPH_ERROR_ARGUMENT;
}

simgraph_status simgraph_measure_find(simgraph_context *ctx, const char *name,
                                      const simgraph_measure **measure)
{
    if (measure) *measure = NULL;
    if (!ctx || !name || !measure) return sg_fail_null(ctx);
    const sg_measure *row = NULL;
    simgraph_status status = sg_measure_find(ctx, name, strcspn(name, ":"), &row);
    if (!status) *measure = &row->about;
    return status;
}

const simgraph_parameter *simgraph_measure_parameter(const simgraph_measure *measure,
                                                     uint32_t index)
{
    return measure ? sg_measure_parameter((const sg_measure *)measure, index) : NULL;
}

const sg_grid *sg_measure_grid(const sg_measure *measure, const char *parameter)
{
    for (const sg_grid *grid = measure->grids; grid && grid->parameter; grid++)
        if (strcmp(grid->parameter, parameter) == 0 ||
            (grid->alias && strcmp(grid->alias, parameter) == 0))
            return grid;
    return NULL;
}
