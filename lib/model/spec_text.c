/* The string form of a spec: "name:key=value,key=value". Blanks around keys and values are ignored,
 * and a value in parentheses may hold commas. No other file reads or writes this form. */
#include "model/spec.h"

#include "base/text.h"

#include <string.h>

enum { DEEPEST = 8 };

static char *trim(char *text)
{
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ')
        text[--length] = '\0';
    return text;
}

static char *without_parentheses(char *value)
{
    size_t length = strlen(value);
    if (value[0] != '(' || value[length - 1] != ')') return value;
    value[length - 1] = '\0';
    return value + 1;
}

static simgraph_status parse_assignment(simgraph_context *ctx, sg_arena *arena, sg_spec *spec,
                                        char *assignment)
{
    char *equals = strchr(assignment, '=');
    if (!equals)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "expected key=value, not '%s'", assignment);
    *equals = '\0';
    const char *name = trim(assignment);
    const sg_argument *earlier = sg_argument_named(spec, name);
    if (earlier && earlier->given)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "%s is given twice", name);
    return sg_spec_set(ctx, arena, spec, name, without_parentheses(trim(equals + 1)));
}

/* Cuts the list at the commas outside parentheses. A nested measure needs no parentheses if it has
 * one argument, so colons count towards the depth too. */
static simgraph_status parse_list(simgraph_context *ctx, sg_arena *arena, sg_spec *spec, char *list)
{
    int depth = 0;
    int colons = 0;
    size_t length = strlen(list);
    for (size_t start = 0, end = 0; end <= length; end++) {
        depth += (list[end] == '(') - (list[end] == ')');
        colons += list[end] == ':';
        if (depth < 0 || depth > DEEPEST || colons >= DEEPEST || (end == length && depth))
            return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                           "the parentheses do not match, or measures nest more than %d deep",
                           DEEPEST);
        if (end < length && (depth || list[end] != ',')) continue;
        list[end] = '\0';
        simgraph_status status = parse_assignment(ctx, arena, spec, list + start);
        if (status) return status;
        start = end + 1;
    }
    return SIMGRAPH_OK;
}

simgraph_status sg_spec_parse(simgraph_context *ctx, sg_arena *arena, const char *text,
                              sg_spec **spec)
{
    size_t length = strcspn(text, ":");
    const sg_measure *measure = NULL;
    simgraph_status status = sg_measure_find(ctx, text, length, &measure);
    if (!status) status = sg_spec_new(ctx, arena, measure, spec);
    if (status || !text[length] || !text[length + 1]) return status;

    char *list = sg_copy_text(ctx, arena, text + length + 1);
    status = list ? parse_list(ctx, arena, *spec, list) : arena->status;
    sg_free(arena, list);
    if (status) sg_prefix_message(ctx, "%s: ", measure->about.name);
    return status;
}

/* Text that counts its length, and is stored as far as there is room. */
typedef struct printer {
    const simgraph_context *ctx;
    char *text;
    size_t capacity;
    size_t length;
} printer;

static void put_bytes(printer *out, const char *bytes, size_t count)
{
    if (out->length + count < out->capacity) {
        memcpy(out->text + out->length, bytes, count);
        out->text[out->length + count] = '\0';
    }
    out->length += count;
}

static void put(printer *out, const char *text)
{
    put_bytes(out, text, strlen(text));
}

static bool is_printed(const sg_spec *spec, size_t position)
{
    return spec->arguments[position].given &&
           spec->parameters[position]->kind != SIMGRAPH_PARAMETER_NODE_VALUES;
}

static bool needs_parentheses(const sg_argument *value)
{
    for (size_t i = 0; value->measure && i < value->measure->count; i++)
        if (is_printed(value->measure, i)) return true;
    return value->type_name && strpbrk(value->type_name, ", (");
}

/* NOLINTBEGIN(misc-no-recursion): specs are trees, whose depth the parser limits. */

static void put_spec(printer *out, const sg_spec *spec);

static void put_value(printer *out, const simgraph_parameter *parameter, const sg_argument *value)
{
    if (value->measure) {
        put_spec(out, value->measure);
    } else if (value->type_name || value->open) {
        put(out, value->open ? "auto" : value->type_name);
    } else if (value->choice == SG_NO_CHOICE) {
        put(out, sg_number_text(out->ctx, value->number).text);
    } else {
        const char *word = parameter->choices;
        for (int i = 0; i < value->choice; i++)
            word += strcspn(word, "|") + 1;
        put_bytes(out, word, strcspn(word, "|"));
    }
}

static void put_spec(printer *out, const sg_spec *spec)
{
    put(out, spec->measure->about.name);
    const char *separator = ":";
    for (size_t i = 0; i < spec->count; i++) {
        if (!is_printed(spec, i)) continue;
        bool enclosed = needs_parentheses(&spec->arguments[i]);
        put(out, separator);
        put(out, spec->parameters[i]->name);
        put(out, enclosed ? "=(" : "=");
        put_value(out, spec->parameters[i], &spec->arguments[i]);
        put(out, enclosed ? ")" : "");
        separator = ",";
    }
}

/* NOLINTEND(misc-no-recursion) */

const char *sg_spec_print(simgraph_context *ctx, sg_arena *arena, const sg_spec *spec)
{
    printer counter = {.ctx = ctx};
    put_spec(&counter, spec);
    printer out = {ctx, SG_NEW(ctx, arena, char, counter.length + 1), counter.length + 1, 0};
    if (out.text) put_spec(&out, spec);
    return out.text;
}

static simgraph_status check_room(simgraph_context *ctx, const printer *out)
{
    if (out->length < out->capacity) return SIMGRAPH_OK;
    if (out->capacity) *out->text = '\0';
    return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT, "the measure needs %zu bytes, but has room for %zu",
                   out->length + 1, out->capacity);
}

simgraph_status sg_spec_export(simgraph_context *ctx, const sg_spec *spec, size_t capacity,
                               char *text)
{
    printer out = {ctx, text, capacity, 0};
    put_spec(&out, spec);
    return check_room(ctx, &out);
}

simgraph_status simgraph_measure_set(simgraph_context *ctx, const char *measure,
                                     const char *parameter, const char *value, size_t capacity,
                                     char *result)
{
    if (!ctx || !measure || !result || (parameter && !value)) return sg_fail_null(ctx);
    sg_arena scratch = {0};
    sg_spec *spec = NULL;
    simgraph_status status = sg_spec_parse(ctx, &scratch, measure, &spec);
    if (!status && parameter) {
        status = sg_spec_set(ctx, &scratch, spec, parameter, value);
        if (status) sg_prefix_message(ctx, "%s: ", spec->measure->about.name);
    }
    if (!status) status = sg_spec_export(ctx, spec, capacity, result);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status simgraph_measure_get(simgraph_context *ctx, const char *measure,
                                     const char *parameter, size_t capacity, char *value)
{
    if (!ctx || !measure || !parameter || !value) return sg_fail_null(ctx);
    sg_arena scratch = {0};
    sg_spec *spec = NULL;
    sg_argument *argument = NULL;
    simgraph_status status = sg_spec_parse(ctx, &scratch, measure, &spec);
    if (!status) status = sg_spec_find(ctx, spec, parameter, &argument);
    if (!status) {
        printer out = {ctx, value, capacity, 0};
        put(&out, "");
        if (argument->given) put_value(&out, sg_parameter_of(spec, argument), argument);
        status = check_room(ctx, &out);
    }
    sg_arena_free(&scratch);
    return status;
}
