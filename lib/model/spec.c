/* Makes specs, and checks each value that they are given. spec_text.c has their string form. */
#include "model/spec.h"

#include "base/text.h"
#include "model/weighting.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const sg_argument no_value = {.number = NAN, .choice = SG_NO_CHOICE};

const simgraph_parameter *sg_measure_parameter(const sg_measure *measure, size_t position)
{
    static const simgraph_parameter *const common[] = {&sg_half_life_parameter,
                                                       &sg_weighting_parameter};
    const simgraph_parameter *const *own = measure->parameters;
    for (; *own && position > 0; position--)
        own++;
    if (*own) return *own;
    return position < SG_LENGTH(common) && !measure->weighs_edges ? common[position] : NULL;
}

sg_argument *sg_argument_named(const sg_spec *spec, const char *name)
{
    for (size_t i = 0; i < spec->count; i++)
        if (strcmp(spec->parameters[i]->name, name) == 0) return (sg_argument *)&spec->arguments[i];
    return NULL;
}

simgraph_status sg_spec_find(simgraph_context *ctx, const sg_spec *spec, const char *name,
                             sg_argument **argument)
{
    *argument = sg_argument_named(spec, name);
    if (*argument && sg_parameter_of(spec, *argument)->kind != SIMGRAPH_PARAMETER_REPORTED)
        return SIMGRAPH_OK;

    sg_suggestion suggestion = {.word = name, .length = strlen(name)};
    char known[384] = "";
    for (const simgraph_parameter *const *each = spec->parameters;
         each < spec->parameters + spec->count; each++) {
        if ((*each)->kind == SIMGRAPH_PARAMETER_REPORTED) continue;
        sg_suggestion_offer(&suggestion, (*each)->name);
        sg_append_name(ctx, known, sizeof known, (*each)->name);
    }
    if (!known[0])
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "unknown parameter '%.64s': the measure has none", name);
    if (!sg_suggestion_is_near(&suggestion))
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "unknown parameter '%.64s'; the parameters are %s", name, known);
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   "unknown parameter '%.64s'; did you mean '%s'? The parameters are %s", name,
                   suggestion.nearest, known);
}

static bool is_numeric(const simgraph_parameter *parameter)
{
    return parameter->kind == SIMGRAPH_PARAMETER_REAL ||
           parameter->kind == SIMGRAPH_PARAMETER_INTEGER;
}

static simgraph_status check_number(simgraph_context *ctx, const simgraph_parameter *parameter,
                                    double number)
{
    bool whole = parameter->kind == SIMGRAPH_PARAMETER_INTEGER;
    bool above =
        parameter->excludes_minimum ? number > parameter->minimum : number >= parameter->minimum;
    bool below =
        parameter->excludes_maximum ? number < parameter->maximum : number <= parameter->maximum;
    if (above && below && isfinite(number) && (!whole || number == floor(number)))
        return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   "%s must be a %s number in %c%.12g, %.12g%c, not %.12g", parameter->name,
                   whole ? "whole" : "finite", parameter->excludes_minimum ? '(' : '[',
                   parameter->minimum, parameter->maximum,
                   parameter->excludes_maximum || isinf(parameter->maximum) ? ')' : ']', number);
}

static int find_choice(const char *choices, const char *word)
{
    for (int position = 0; choices; position++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(word) && memcmp(choices, word, length) == 0) return position;
        choices = choices[length] ? choices + length + 1 : NULL;
    }
    return SG_NO_CHOICE;
}

/* A number, which in a duration may be followed by its unit. A year has 365.25 days. */
static bool parse_quantity(const simgraph_context *ctx, const simgraph_parameter *parameter,
                           const char *text, double *number)
{
    static const char units[] = "smhdwy";
    static const double seconds[] = {1, 60, 3600, 86400, 604800, 31557600};
    size_t length = strlen(text);
    const char *unit =
        parameter == &sg_half_life_parameter && length ? strchr(units, text[length - 1]) : NULL;
    if (!sg_parse_number(ctx, text, length - (unit != NULL), number)) return false;
    if (unit) *number *= seconds[unit - units];
    return true;
}

/* NOLINTBEGIN(misc-no-recursion): specs are trees, whose depth the parser limits. */

static simgraph_status read_value(simgraph_context *ctx, sg_arena *arena,
                                  const simgraph_parameter *parameter, const char *text,
                                  sg_argument *value)
{
    *value = no_value;
    value->choice = find_choice(parameter->choices, text);
    if (value->choice != SG_NO_CHOICE) return SIMGRAPH_OK;
    if (parameter->kind == SIMGRAPH_PARAMETER_TYPE) {
        value->type_name = sg_copy_text(ctx, arena, text);
        return arena->status;
    }
    if (parameter->kind == SIMGRAPH_PARAMETER_MEASURE)
        return sg_spec_parse(ctx, arena, text, &value->measure);
    value->open = strcmp(text, "auto") == 0;
    if (value->open) return SIMGRAPH_OK;

    if (parameter->kind == SIMGRAPH_PARAMETER_CHOICE)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "%s must be %s, not '%s'", parameter->name,
                       parameter->choices, text);
    if (!is_numeric(parameter))
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "%s takes an array with a number for each node, which a program passes as "
                       "a setting",
                       parameter->name);
    if (parse_quantity(ctx, parameter, text, &value->number))
        return check_number(ctx, parameter, value->number);
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "%s must be a number%s%s, not '%s'",
                   parameter->name, parameter->choices ? " or " : "",
                   parameter->choices ? parameter->choices : "", text);
}

simgraph_status sg_spec_new(simgraph_context *ctx, sg_arena *arena, const sg_measure *measure,
                            sg_spec **spec)
{
    *spec = SG_NEW_ZEROED(ctx, arena, sg_spec, 1);
    if (!*spec) return arena->status;
    (*spec)->measure = measure;
    simgraph_status status = SIMGRAPH_OK;
    const simgraph_parameter *parameter = NULL;
    for (size_t i = 0; !status && (parameter = sg_measure_parameter(measure, i)); i++) {
        assert(i < SG_MAX_PARAMETERS);
        (*spec)->parameters[(*spec)->count++] = parameter;
        (*spec)->arguments[i] = no_value;
        if (parameter->default_value)
            status =
                read_value(ctx, arena, parameter, parameter->default_value, &(*spec)->arguments[i]);
    }
    return status;
}

sg_spec *sg_spec_copy(simgraph_context *ctx, sg_arena *arena, const sg_spec *spec)
{
    sg_spec *copy = SG_NEW(ctx, arena, sg_spec, 1);
    if (!copy) return NULL;
    *copy = *spec;
    for (size_t i = 0; i < spec->count; i++) {
        sg_argument *argument = &copy->arguments[i];
        if (argument->measure) argument->measure = sg_spec_copy(ctx, arena, argument->measure);
        if (argument->type_name)
            argument->type_name = sg_copy_text(ctx, arena, argument->type_name);
    }
    return arena->status ? NULL : copy;
}

static simgraph_status bind_argument(simgraph_context *ctx, const simgraph_parameter *parameter,
                                     sg_argument *argument, const simgraph_graph *graph)
{
    if (parameter->required && !argument->given)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "the parameter '%s' is required: %s",
                       parameter->name, parameter->summary);
    if (argument->open)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "%s cannot be 'auto' here; only evaluate and tune search for values",
                       parameter->name);
    if (argument->measure) return sg_spec_bind(ctx, argument->measure, graph);
    if (argument->type_name)
        return sg_graph_find_type(ctx, graph, argument->type_name, &argument->choice);
    if (parameter->kind == SIMGRAPH_PARAMETER_NODE_VALUES && argument->given &&
        argument->value_count != graph->adjacency.size)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "%s needs %u values, not %" PRIu64,
                       parameter->name, graph->adjacency.size, argument->value_count);
    simgraph_status status = SIMGRAPH_OK;
    for (uint64_t i = 0; i < argument->value_count && !status; i++)
        status = check_number(ctx, parameter, argument->values[i]);
    return status;
}

simgraph_status sg_spec_bind(simgraph_context *ctx, sg_spec *spec, const simgraph_graph *graph)
{
    simgraph_status status = SIMGRAPH_OK;
    for (size_t i = 0; i < spec->count && !status; i++)
        status = bind_argument(ctx, spec->parameters[i], &spec->arguments[i], graph);
    if (status) sg_prefix_message(ctx, "%s: ", spec->measure->about.name);
    return status;
}

/* NOLINTEND(misc-no-recursion) */

simgraph_status sg_spec_set(simgraph_context *ctx, sg_arena *arena, sg_spec *spec, const char *name,
                            const char *text)
{
    sg_argument *argument = NULL;
    sg_argument value;
    simgraph_status status = sg_spec_find(ctx, spec, name, &argument);
    if (!status) status = read_value(ctx, arena, sg_parameter_of(spec, argument), text, &value);
    if (status) return status;
    *argument = value;
    argument->given = true;
    return SIMGRAPH_OK;
}

simgraph_status sg_spec_apply(simgraph_context *ctx, sg_spec *spec, const simgraph_setting *setting)
{
    if (!setting->name || (!setting->values && setting->count))
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "a setting's name or values are NULL");
    sg_argument *argument = NULL;
    simgraph_status status = sg_spec_find(ctx, spec, setting->name, &argument);
    if (status) return status;

    const simgraph_parameter *parameter = sg_parameter_of(spec, argument);
    sg_argument value = no_value;
    value.given = true;
    if (parameter->kind == SIMGRAPH_PARAMETER_NODE_VALUES) {
        value.values = setting->values;
        value.value_count = setting->count;
    } else if (!is_numeric(parameter)) {
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "%s is not a number; give it in the measure string", parameter->name);
    } else if (setting->count != 1) {
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "%s needs 1 value, not %" PRIu64,
                       parameter->name, setting->count);
    } else {
        value.number = setting->values[0];
        status = check_number(ctx, parameter, value.number);
    }
    if (!status) *argument = value;
    return status;
}

simgraph_status sg_spec_set_number(simgraph_context *ctx, sg_spec *spec, const char *name,
                                   double number)
{
    return sg_spec_apply(ctx, spec, &(simgraph_setting){name, &number, 1});
}

void sg_spec_inherit(sg_spec *spec, const sg_spec *parent, const char *name)
{
    const sg_argument *inherited = sg_argument_named(parent, name);
    sg_argument *own = sg_argument_named(spec, name);
    if (inherited && inherited->given && own && !own->given) *own = *inherited;
}
