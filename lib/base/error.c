/* Cuts a marked message into parts, and names its settings as a C program knows them. */
#include "base/error.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

/* Any other setting is the field of the same name, with '_' for '-'. */
static const struct {
    const char *setting;
    const char *in_c;
} c_names[] = {
    {"catalog", "simgraph_measure_at"},
    {"clusters", "cluster_count"},
    {"columns", "source_column,target_column"},
    {"cutoff", "simgraph_cursor_cutoff"},
    {"decimal", "decimal_mark"},
    {"directed", "SIMGRAPH_DIRECTION_DIRECTED"},
    {"from", "source_type"},
    {"header", "SIMGRAPH_HEADER_PRESENT"},
    {"input-format", "format"},
    {"measure", "measures"},
    {"memory", "simgraph_context_set_memory_limit"},
    {"metric", "metrics"},
    {"negatives", "negative_sources"},
    {"no-header", "SIMGRAPH_HEADER_ABSENT"},
    {"sample-negatives", "sampled_negatives"},
    {"sample-sources", "sampled_sources"},
    {"scores", "outside_models"},
    {"skip", "skip_lines"},
    {"test", "test_sources"},
    {"to", "target_type"},
    {"top", "k"},
    {"types", "source_type,target_type"},
    {"undirected", "SIMGRAPH_DIRECTION_UNDIRECTED"},
    {"with", "simgraph_builder_read"},
};

/* Adds a string to the error's store, and returns the copy. A full store gives "". */
static char *keep(simgraph_context *ctx, size_t *used, const char *text, size_t length)
{
    char *copy = ctx->error.part_strings + *used;
    size_t room = sizeof ctx->error.part_strings - *used;
    size_t written = sg_format(ctx, copy, room, "%.*s", (int)length, text);
    *used += SG_MIN(written + 1, room - 1);
    return copy;
}

static simgraph_error_part setting_part(simgraph_context *ctx, size_t *used, const char *marked,
                                        size_t length)
{
    char *name = keep(ctx, used, marked, length);
    char *value = strchr(name, ' ');
    if (value) *value++ = '\0';

    const char *in_c = name;
    for (size_t i = 0; i < SG_LENGTH(c_names); i++)
        if (strcmp(c_names[i].setting, name) == 0) in_c = c_names[i].in_c;
    char text[SG_MESSAGE_SIZE];
    length =
        sg_format(ctx, text, sizeof text, "%s%s%s", in_c, value ? " = " : "", value ? value : "");
    for (size_t i = 0; in_c[i] && i < length; i++)
        if (text[i] == '-') text[i] = '_';
    return (simgraph_error_part){keep(ctx, used, text, length), name, value};
}

static void cut_into_parts(simgraph_context *ctx)
{
    sg_error *error = &ctx->error;
    size_t used = 0;
    size_t written = 0;
    error->part_count = 0;
    error->message[0] = '\0';
    for (const char *rest = error->marked; *rest && error->part_count < SG_MAX_ERROR_PARTS;) {
        bool is_setting = *rest == *SG_SETTING_OPEN;
        rest += is_setting;
        size_t length = strcspn(rest, is_setting ? SG_SETTING_CLOSE : SG_SETTING_OPEN);
        simgraph_error_part *part = &error->parts[error->part_count++];
        *part = is_setting ? setting_part(ctx, &used, rest, length)
                           : (simgraph_error_part){.text = keep(ctx, &used, rest, length)};
        rest += length + (is_setting && rest[length]);
        written += sg_format(ctx, error->message + written, sizeof error->message - written, "%s",
                             part->text);
    }
}

/* Replaces the message with the formatted text between two others, which may be the present one. */
__attribute__((format(printf, 3, 0))) static void rewrite(simgraph_context *ctx, const char *before,
                                                          const char *format, va_list arguments,
                                                          const char *after)
{
    char middle[SG_MESSAGE_SIZE];
    char whole[SG_MESSAGE_SIZE];
    sg_format_list(ctx, middle, sizeof middle, format, arguments);
    size_t length = sg_format(ctx, whole, sizeof whole, "%s%s%s", before, middle, after);
    memcpy(ctx->error.marked, whole, length + 1);
    cut_into_parts(ctx);
}

void sg_set_message(simgraph_context *ctx, const char *format, ...)
{
    if (!ctx) return;
    va_list arguments;
    va_start(arguments, format);
    rewrite(ctx, "", format, arguments, "");
    va_end(arguments);
    ctx->error.file[0] = '\0';
    ctx->error.line = 0;
}

void sg_prefix_message(simgraph_context *ctx, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    rewrite(ctx, "", format, arguments, ctx->error.marked);
    va_end(arguments);
}

void sg_append_message(simgraph_context *ctx, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    rewrite(ctx, ctx->error.marked, format, arguments, "");
    va_end(arguments);
}

void sg_locate_error(simgraph_context *ctx, const char *file, uint64_t line)
{
    sg_format(ctx, ctx->error.file, sizeof ctx->error.file, "%s", file);
    ctx->error.line = line;
    if (line)
        sg_prefix_message(ctx, "%.400s, line %" PRIu64 ": ", file, line);
    else
        sg_prefix_message(ctx, "%.400s: ", file);
}

const char *simgraph_context_error(const simgraph_context *ctx)
{
    return ctx ? ctx->error.message
               : "the context is NULL; there may have been no memory to make it";
}

const simgraph_error_part *simgraph_context_error_part(const simgraph_context *ctx, uint32_t index)
{
    return ctx && index < ctx->error.part_count ? &ctx->error.parts[index] : NULL;
}

const char *simgraph_context_error_file(const simgraph_context *ctx)
{
    return ctx && ctx->error.file[0] ? ctx->error.file : NULL;
}

uint64_t simgraph_context_error_line(const simgraph_context *ctx)
{
    return ctx ? ctx->error.line : 0;
}
