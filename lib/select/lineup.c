#include "select/lineup.h"

#include <math.h>
#include <string.h>

static const char *const axis_names[SG_COMMON_AXES] = {"weighting", "half-life", "by", "side"};

/* From the least heed of weights to the most. */
static const char *const weightings[] = {"binary", "log", "none"};

uint32_t sg_grid_count(const sg_measure *measure)
{
    uint32_t count = 0;
    while (measure->grids && measure->grids[count].parameter)
        count++;
    return count;
}

/* Whether an argument is the given word among its parameter's choices. */
static bool is_word(const sg_spec *spec, const sg_argument *argument, const char *word)
{
    const char *choices = sg_parameter_of(spec, argument)->choices;
    for (int i = 0; i < argument->choice; i++)
        choices += strcspn(choices, "|") + 1;
    return strcspn(choices, "|") == strlen(word) && strncmp(choices, word, strlen(word)) == 0;
}

/* The value one step along a grid, or NaN. */
static double step_in_grid(const sg_argument *argument, const sg_grid *grid, int step)
{
    int position = (int)grid->start;
    for (int i = 0; i < (int)grid->count; i++)
        if (grid->values[i] == argument->number) position = i;
    position += step;
    return position >= 0 && position < (int)grid->count ? grid->values[position] : NAN;
}

static const char *step_in_weighting(const sg_spec *spec, const sg_argument *weighting, int step)
{
    for (int i = 0; i < (int)SG_LENGTH(weightings); i++)
        if (is_word(spec, weighting, weightings[i]) && i + step >= 0 &&
            i + step < (int)SG_LENGTH(weightings))
            return weightings[i + step];
    return NULL;
}

/* Half-lives are powers of 2, a factor of 4 apart, from about half the span of the times down. */
static double step_in_half_life(const sg_argument *half_life, const sg_events *events, int step)
{
    double span = events->latest - events->earliest;
    if (!isnormal(span / 1024)) return NAN;
    if (!half_life->given) return step < 0 ? exp2(round(log2(span / 8))) : NAN;
    double next = ldexp(half_life->number, 2 * step);
    return next < span && next > span / 1024 ? next : NAN;
}

simgraph_status sg_spec_step(simgraph_context *ctx, sg_arena *arena,
                             const sg_validation *validation, const sg_spec *spec, uint32_t axis,
                             int step, sg_spec **next)
{
    const simgraph_graph *graph = validation->fold.training;
    uint32_t grids = sg_grid_count(spec->measure);
    const char *name =
        axis < grids ? spec->measure->grids[axis].parameter : axis_names[axis - grids];
    const sg_argument *argument = sg_argument_named(spec, name);
    const char *text = NULL;
    double number = NAN;
    *next = NULL;
    if (!argument) return SIMGRAPH_OK;
    if (axis < grids)
        number = step_in_grid(argument, &spec->measure->grids[axis], step);
    else if (axis - grids == SG_AXIS_WEIGHTING)
        text = graph->adjacency.values ? step_in_weighting(spec, argument, step) : NULL;
    else if (axis - grids == SG_AXIS_HALF_LIFE)
        number = validation->by_time ? step_in_half_life(argument, &graph->events, step) : NAN;
    else if (!argument->given) /* peers who share rare neighbours, or targets like one's own */
        text = axis - grids == SG_AXIS_BASE ? "cosine:weighting=bm25" : "target";
    if (!text && isnan(number)) return SIMGRAPH_OK;

    *next = sg_spec_copy(ctx, arena, spec);
    if (!*next) return arena->status;
    /* Binary weights would undo the ageing. */
    bool undone = axis == grids + SG_AXIS_HALF_LIFE &&
                  is_word(spec, sg_argument_named(spec, "weighting"), "binary");
    simgraph_status status = text ? sg_spec_set(ctx, arena, *next, name, text)
                                  : sg_spec_set_number(ctx, *next, name, number);
    return !status && undone ? sg_spec_set(ctx, arena, *next, "weighting", "log") : status;
}

/* Steps down whichever grid saves the most, until the spec is affordable; or sets it to NULL. */
static simgraph_status make_affordable(simgraph_context *ctx, sg_arena *arena,
                                       const sg_validation *validation, const sg_budget *budget,
                                       sg_spec **spec)
{
    simgraph_status status = SIMGRAPH_OK;
    while (!status && *spec && sg_budget_strain(budget, *spec) > 1) {
        const sg_spec *from = *spec;
        double least = sg_budget_strain(budget, from);
        *spec = NULL;
        for (uint32_t axis = 0; !status && axis < sg_grid_count(from->measure); axis++) {
            sg_spec *next = NULL;
            status = sg_spec_step(ctx, arena, validation, from, axis, -1, &next);
            if (status || !next || sg_budget_strain(budget, next) >= least) continue;
            least = sg_budget_strain(budget, next);
            *spec = next;
        }
    }
    return status;
}

/* Hidden edges count alike whatever they weigh, so a measure starts without the weights. */
static simgraph_status set_start(simgraph_context *ctx, sg_arena *arena,
                                 const sg_validation *validation, const char *direction,
                                 sg_spec *spec)
{
    const simgraph_graph *graph = validation->fold.training;
    const sg_argument *weights = sg_argument_named(spec, "weights");
    bool weighted = graph->adjacency.values && !(weights && is_word(spec, weights, "ignore"));
    simgraph_status status = SIMGRAPH_OK;
    if (direction) status = sg_spec_set(ctx, arena, spec, "direction", direction);
    if (!status && weighted && sg_argument_named(spec, "weighting"))
        status = sg_spec_set(ctx, arena, spec, "weighting", "binary");
    if (!status && validation->goal.seed && sg_argument_named(spec, "seed"))
        status = sg_spec_set_number(ctx, spec, "seed", (double)validation->goal.seed);
    if (!status && graph->events.times && !validation->by_time && sg_argument_named(spec, "times"))
        status = sg_spec_set(ctx, arena, spec, "times", "ignore");
    return status;
}

/* Lists the directions to try, where NULL is the default. Between two types the arcs' direction
 * says nothing. Within one it may say much, so measures that are quick to prepare try several. */
static uint32_t list_directions(const sg_validation *validation, const sg_spec *spec,
                                const char **directions)
{
    const sg_argument *direction = sg_argument_named(spec, "direction");
    if (!direction || !validation->fold.training->directed) return 1;
    bool two_types = sg_split_joins_two_types(validation->split);
    if (two_types) directions[0] = "both";
    if (two_types || spec->measure->cost) return 1;
    directions[1] = "both";
    directions[2] = "through";
    return strstr(sg_parameter_of(spec, direction)->choices, "through") ? 3 : 2;
}

static simgraph_status enter_measure(simgraph_context *ctx, sg_arena *arena,
                                     const sg_validation *validation, const sg_budget *budget,
                                     const sg_measure *measure, sg_lineup *lineup)
{
    const char *directions[3] = {NULL};
    simgraph_status status = SIMGRAPH_OK;
    for (uint32_t i = 0, count = 1; !status && i < count; i++) {
        sg_spec *spec = NULL;
        status = sg_spec_new(ctx, arena, measure, &spec);
        if (status) break;
        count = list_directions(validation, spec, directions);
        status = set_start(ctx, arena, validation, directions[i], spec);
        if (!status) status = make_affordable(ctx, arena, validation, budget, &spec);
        if (!status && spec && lineup->count < SG_MOST_STARTERS)
            lineup->specs[lineup->count++] = spec;
    }
    return status;
}

typedef enum start_group { LEARNERS, RECOMMENDERS, TWO_STEPS, THREE_STEPS, LEFT_OUT } start_group;

/* Of the many local measures, only the baselines race. Measures whose every row takes the whole
 * graph are left out, as what they need to prepare cannot be told from counts. */
static start_group group_of(const sg_measure *measure)
{
    if (measure->about.chances) return LEARNERS;
    if (measure->row_cost == SG_COST_THREE_STEPS) return THREE_STEPS;
    if (measure->row_cost == SG_COST_TWO_STEPS)
        return measure->baseline.use == SG_BASELINE_NEVER ? LEFT_OUT : TWO_STEPS;
    return measure->cost ? RECOMMENDERS : LEFT_OUT;
}

simgraph_status sg_lineup_new(simgraph_context *ctx, sg_arena *arena,
                              const sg_validation *validation, const sg_budget *budget,
                              sg_lineup *lineup)
{
    simgraph_status status = SIMGRAPH_OK;
    lineup->count = 0;
    for (start_group group = LEARNERS; group < LEFT_OUT; group++)
        for (const sg_measure *const *measure = sg_catalog; *measure && !status; measure++)
            if (group_of(*measure) == group)
                status = enter_measure(ctx, arena, validation, budget, *measure, lineup);
    return status;
}
