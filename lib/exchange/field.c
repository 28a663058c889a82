/* A value is reached in up to three steps: the table's row, the column's cell, and the dictionary's
 * entry. Each step has an offset of its own, and each can be null. Buffers need not be aligned.
 *
 * The interface gives no size for most buffers, so those are taken on trust. What can be checked
 * is: the number of buffers, lengths, and the indices into a dictionary or a view's buffers. */
#include "exchange/field.h"

#include "base/text.h"
#include "graph/labels.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { VIEW_WIDTH = 16, LONGEST_INLINE_VIEW = 12, SECONDS_PER_DAY = 86400 };

/* The format is "d:precision,scale", then ",bits" unless those are 128. */
static sg_arrow_type parse_decimal(const char *format)
{
    const char *comma = strchr(format, ',');
    if (!comma) return (sg_arrow_type){0};
    char *end;
    double scale = (double)strtol(comma + 1, &end, 10);
    long bits = *end == ',' ? strtol(end + 1, NULL, 10) : 128;
    if (bits != 32 && bits != 64 && bits != 128 && bits != 256) return (sg_arrow_type){0};
    return (sg_arrow_type){SG_ARROW_DECIMAL, (uint32_t)bits / 8, 1, pow(10, scale)};
}

static sg_arrow_type parse_format(const char *format)
{
    /* A timestamp's format goes on with a zone, which does not change what its ticks count from. */
    static const struct {
        const char *prefix;
        sg_arrow_type type;
    } FORMATS[] = {
        {"c", {SG_ARROW_SIGNED, 1, 1, 1}},
        {"s", {SG_ARROW_SIGNED, 2, 1, 1}},
        {"i", {SG_ARROW_SIGNED, 4, 1, 1}},
        {"l", {SG_ARROW_SIGNED, 8, 1, 1}},
        {"C", {SG_ARROW_UNSIGNED, 1, 1, 1}},
        {"S", {SG_ARROW_UNSIGNED, 2, 1, 1}},
        {"I", {SG_ARROW_UNSIGNED, 4, 1, 1}},
        {"L", {SG_ARROW_UNSIGNED, 8, 1, 1}},
        {"u", {SG_ARROW_TEXT, 4, 1, 1}},
        {"U", {SG_ARROW_TEXT, 8, 1, 1}},
        {"vu", {SG_ARROW_TEXT_VIEW, VIEW_WIDTH, 1, 1}},
        {"b", {SG_ARROW_BOOLEAN, 0, 1, 1}},
        {"f", {SG_ARROW_FLOAT, 4, 1, 1}},
        {"g", {SG_ARROW_FLOAT, 8, 1, 1}},
        {"tdD", {SG_ARROW_DATE, 4, SECONDS_PER_DAY, 1}},
        {"tdm", {SG_ARROW_DATE, 8, 1, 1e3}},
        {"tss:", {SG_ARROW_DATE, 8, 1, 1}},
        {"tsm:", {SG_ARROW_DATE, 8, 1, 1e3}},
        {"tsu:", {SG_ARROW_DATE, 8, 1, 1e6}},
        {"tsn:", {SG_ARROW_DATE, 8, 1, 1e9}},
    };
    for (size_t i = 0; i < SG_LENGTH(FORMATS); i++)
        if (strncmp(format, FORMATS[i].prefix, strlen(FORMATS[i].prefix)) == 0)
            return FORMATS[i].type;
    return strncmp(format, "d:", 2) == 0 ? parse_decimal(format) : (sg_arrow_type){0};
}

static bool is_integer(sg_arrow_type type)
{
    return type.kind == SG_ARROW_SIGNED || type.kind == SG_ARROW_UNSIGNED;
}

static bool is_text(sg_arrow_type type)
{
    return type.kind == SG_ARROW_TEXT || type.kind == SG_ARROW_TEXT_VIEW;
}

static bool suits(sg_arrow_type type, sg_field_use use)
{
    if (use == SG_FIELD_LABELS) return is_integer(type) || is_text(type);
    if (type.kind == SG_ARROW_DATE) return use == SG_FIELD_TIMES;
    return type.kind != SG_ARROW_OTHER && !is_text(type);
}

bool sg_schema_is_table(const struct ArrowSchema *schema)
{
    return strcmp(schema->format, "+s") == 0;
}

static const char *column_name(const struct ArrowSchema *schema, int64_t child)
{
    const char *name = schema->children[child]->name;
    return name ? name : "";
}

/* Counts the columns of exactly this name, or if there are none, those in any letter case. */
static int64_t match_columns(const struct ArrowSchema *schema, const char *name, int64_t *child)
{
    int64_t matches = 0;
    for (int exact = 1; exact >= 0 && !matches; exact--) {
        for (int64_t i = 0; i < schema->n_children; i++) {
            const char *other = column_name(schema, i);
            if (exact ? strcmp(other, name) != 0 : !sg_span_is(sg_span_of(other), name)) continue;
            *child = i;
            matches++;
        }
    }
    return matches;
}

bool sg_schema_has_column(const struct ArrowSchema *schema, const char *name)
{
    int64_t child;
    return match_columns(schema, name, &child) > 0;
}

static simgraph_status find_column(simgraph_context *ctx, const struct ArrowSchema *schema,
                                   const char *name, int64_t *child)
{
    int64_t matches = match_columns(schema, name, child);
    if (matches == 1) return SIMGRAPH_OK;
    char names[SG_MESSAGE_SIZE / 2] = "";
    for (int64_t i = 0; i < schema->n_children; i++)
        sg_append_name(ctx, names, sizeof names, column_name(schema, i));
    return sg_fail(ctx, matches ? SIMGRAPH_ERROR_INPUT : SIMGRAPH_ERROR_NOT_FOUND,
                   "the table has %s column '%s'; its columns are %s",
                   matches ? "more than one" : "no", name, names);
}

/* Makes room for `rows` in all, and for the offset that ends the last. */
static simgraph_status reserve_rows(simgraph_context *ctx, sg_field *field, uint64_t rows)
{
    if (rows < field->capacity) return SIMGRAPH_OK;
    uint64_t capacity = SG_MAX(rows + 1, 2 * field->capacity);
    field->offsets = sg_grow(ctx, &field->arena, field->offsets, capacity, sizeof(uint64_t));
    if (!field->arena.status) field->capacity = capacity;
    return field->arena.status;
}

simgraph_status sg_field_open(simgraph_context *ctx, const struct ArrowSchema *schema,
                              const char *name, sg_field_use use, sg_field *field)
{
    static const char *const WANTED[] = {
        [SG_FIELD_LABELS] = "strings or integers",
        [SG_FIELD_AMOUNTS] = "numbers",
        [SG_FIELD_TIMES] = "numbers, dates or timestamps",
    };
    *field = (sg_field){.name = name, .child = -1, .use = use};
    if (sg_schema_is_table(schema)) {
        simgraph_status status = find_column(ctx, schema, name, &field->child);
        if (status) return status;
        schema = schema->children[field->child];
    }
    const char *format = schema->dictionary ? schema->dictionary->format : schema->format;
    field->type = parse_format(format);
    if (schema->dictionary) field->index_type = parse_format(schema->format);
    if (!suits(field->type, use) ||
        (schema->dictionary && (!is_integer(field->index_type) || schema->dictionary->dictionary)))
        return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                       "%s must hold %s, not the Arrow format '%s'; cast the column", name,
                       WANTED[use], format);
    if (is_text(field->type)) field->bytes = SG_NEW(ctx, &field->arena, char, 0);
    simgraph_status status = reserve_rows(ctx, field, 0);
    if (!status) field->offsets[0] = 0;
    return status;
}

/* A value's array, and its position in that array's buffers. */
typedef struct cell {
    const struct ArrowArray *array;
    int64_t position;
} cell;

static cell cell_at(const struct ArrowArray *array, int64_t index)
{
    return (cell){array, array->offset + index};
}

static bool bit_at(const void *bits, int64_t position)
{
    return ((const uint8_t *)bits)[position / 8] >> position % 8 & 1;
}

static bool is_null(cell at)
{
    return at.array->null_count && at.array->buffers[0] &&
           !bit_at(at.array->buffers[0], at.position);
}

static const char *address_of(cell at, sg_arrow_type type)
{
    assert(at.array->buffers[1]); /* only an empty array may lack it */
    return (const char *)at.array->buffers[1] + at.position * type.width;
}

/* A little-endian integer of 1, 2, 4 or 8 bytes. A uint64 past INT64_MAX comes out negative. */
static int64_t load_integer(const char *address, uint32_t width, bool is_signed)
{
    uint64_t word = 0;
    if (width == 8)
        memcpy(&word, address, 8);
    else if (width == 4)
        memcpy(&word, address, 4);
    else
        memcpy(&word, address, width);
    uint64_t sign = (uint64_t)is_signed << (8 * width - 1);
    return (int64_t)((word ^ sign) - sign);
}

static int64_t integer_at(cell at, sg_arrow_type type)
{
    return load_integer(address_of(at, type), type.width, type.kind != SG_ARROW_UNSIGNED);
}

/* Two's complement, from the top 32 bits down, so that a small negative number stays exact. */
static double load_decimal(const char *address, uint32_t width)
{
    double value = 0;
    for (uint32_t end = width; end; end -= 4)
        value = 0x1p32 * value + (double)load_integer(address + end - 4, 4, end == width);
    return value;
}

static double number_at(cell at, sg_arrow_type type)
{
    if (type.kind == SG_ARROW_BOOLEAN) return bit_at(at.array->buffers[1], at.position);
    if (type.kind == SG_ARROW_UNSIGNED) return (double)(uint64_t)integer_at(at, type);
    if (type.kind == SG_ARROW_DECIMAL)
        return load_decimal(address_of(at, type), type.width) / type.divisor;
    if (type.kind != SG_ARROW_FLOAT) { /* in two parts, since nanoseconds have over 53 bits */
        int64_t ticks = integer_at(at, type);
        int64_t per_unit = (int64_t)type.divisor;
        int64_t units = ticks / per_unit;
        return (double)units * type.factor + (double)(ticks % per_unit) / type.divisor;
    }
    union {
        float narrow;
        double wide;
    } value;
    memcpy(&value, address_of(at, type), type.width);
    return type.width == sizeof(float) ? value.narrow : value.wide;
}

/* A view is a length, then the string itself, or a prefix, a buffer's number and an offset. Those
 * buffers come third and on, and a last one has their sizes. */
static bool view_at(cell at, sg_arrow_type type, sg_span *text)
{
    const char *view = address_of(at, type);
    int64_t length = load_integer(view, 4, false);
    *text = (sg_span){view + 4, (size_t)length};
    if (length <= LONGEST_INLINE_VIEW) return true;
    int64_t buffer = load_integer(view + 8, 4, false);
    int64_t offset = load_integer(view + 12, 4, false);
    if (buffer >= at.array->n_buffers - 3) return false;
    const char *sizes = at.array->buffers[at.array->n_buffers - 1];
    const char *bytes = at.array->buffers[2 + buffer];
    if (!bytes || offset + length > load_integer(sizes + 8 * buffer, 8, true)) return false;
    text->text = bytes + offset;
    return true;
}

static bool text_at(cell at, sg_arrow_type type, sg_span *text)
{
    if (type.kind == SG_ARROW_TEXT_VIEW) return view_at(at, type, text);
    int64_t start = integer_at(at, type);
    int64_t end = integer_at((cell){at.array, at.position + 1}, type);
    const char *bytes = at.array->buffers[2];
    *text = sg_span_of("");
    if (start == end) return true;
    if (start < 0 || end < start || !bytes) return false;
    *text = (sg_span){bytes + start, (size_t)(end - start)};
    return true;
}

static simgraph_status fail_malformed(simgraph_context *ctx, const sg_field *field)
{
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "%s is not a valid Arrow array of its type",
                   field->name);
}

static simgraph_status append_text(simgraph_context *ctx, sg_field *field, cell at)
{
    sg_span text;
    if (!text_at(at, field->type, &text)) return fail_malformed(ctx, field);
    uint64_t start = field->offsets[field->count];
    uint64_t end = start + text.length;
    if (end > field->byte_capacity) {
        field->byte_capacity = end + end / 2;
        field->bytes = sg_grow(ctx, &field->arena, field->bytes, field->byte_capacity, 1);
        if (field->arena.status) return field->arena.status;
    }
    memcpy(field->bytes + start, text.text, text.length);
    field->offsets[++field->count] = end;
    return SIMGRAPH_OK;
}

static simgraph_status append_value(simgraph_context *ctx, sg_field *field, cell at)
{
    if (field->bytes) return append_text(ctx, field, at);
    if (field->use != SG_FIELD_LABELS) {
        field->numbers[field->count++] = number_at(at, field->type);
        return SIMGRAPH_OK;
    }
    int64_t label = integer_at(at, field->type);
    if (label < 0 && field->type.kind == SG_ARROW_UNSIGNED)
        return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                       "%s holds %" PRIu64 ", which is past the signed 64-bit integers; cast the "
                       "column to strings",
                       field->name, (uint64_t)label);
    field->integers[field->count++] = label;
    return SIMGRAPH_OK;
}

/* Whether an array has the buffers of its type, and at least `length` values. */
static bool is_well_formed(const struct ArrowArray *array, sg_arrow_type type, int64_t length)
{
    return array && array->offset >= 0 && array->length >= length &&
           array->n_buffers >= 2 + is_text(type) && (array->buffers[1] || array->length == 0);
}

simgraph_status sg_field_append(simgraph_context *ctx, sg_field *field,
                                const struct ArrowArray *batch, int64_t first, int64_t count)
{
    bool in_table = field->child >= 0;
    if (in_table &&
        (field->child >= batch->n_children || batch->n_buffers < 1 || batch->offset < 0))
        return fail_malformed(ctx, field);
    const struct ArrowArray *column = in_table ? batch->children[field->child] : batch;
    int64_t shift = in_table ? batch->offset : 0;
    bool encoded = field->index_type.kind != SG_ARROW_OTHER;
    if (!is_well_formed(column, encoded ? field->index_type : field->type, shift + first + count) ||
        (encoded && !is_well_formed(column->dictionary, field->type, 0)))
        return fail_malformed(ctx, field);

    simgraph_status status = reserve_rows(ctx, field, field->count + (uint64_t)count);
    for (int64_t row = first; !status && row < first + count; row++) {
        field->rows_read++;
        cell at = cell_at(column, shift + row);
        bool missing = is_null(cell_at(batch, row)) || is_null(at);
        if (encoded && !missing) {
            int64_t entry = integer_at(at, field->index_type);
            if (entry < 0 || entry >= column->dictionary->length) return fail_malformed(ctx, field);
            at = cell_at(column->dictionary, entry);
            missing = is_null(at);
        }
        if (missing)
            return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                           "%s holds a null in row %" PRIu64 "; drop those rows first", field->name,
                           field->rows_read);
        status = append_value(ctx, field, at);
    }
    return status;
}
