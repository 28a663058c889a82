/* Reading a graph: check the options, recognise the format, and run its parser. */
#include "read/read.h"

#include "base/text.h"
#include "graph/assemble.h"
#include "graph/builder.h"
#include "read/table/table.h"

#include <math.h>

enum { RECOGNIZED_BYTES = 1 << 16, EXTENSION_SIZE = 16 };

/* A path, or else bytes in memory. */
typedef struct source {
    const char *path;
    const void *bytes;
    size_t length;
} source;

static simgraph_status check_options(simgraph_context *ctx, const simgraph_read_options *options)
{
    const char *fault = NULL;
    if ((unsigned)options->direction > SIMGRAPH_DIRECTION_UNDIRECTED)
        fault = "the direction is not a value of simgraph_direction";
    if ((unsigned)options->header > SIMGRAPH_HEADER_ABSENT)
        fault = "the header option is not a value of simgraph_header";
    if (options->weight && options->unweighted && !options->min_weight)
        fault = SG_SETTING("weight") " and " SG_SETTING("unweighted") " contradict each other";
    if (options->time && options->no_time)
        fault = SG_SETTING("time") " and " SG_SETTING("no-time") " contradict each other";
    if (options->source_type && options->type_attribute)
        fault = SG_SETTING("types") " and " SG_SETTING("type-attribute") " contradict each other";
    if (options->target_column && !options->source_column)
        fault = SG_SETTING("columns") " needs a source column";
    if (options->decimal_mark && !strchr(".,", options->decimal_mark))
        fault = SG_SETTING("decimal") " must be '.' or ','";
    if (options->separator &&
        ((unsigned char)options->separator > '~' || strchr("\"\r\n", options->separator)))
        fault =
            SG_SETTING("separator") " must be an ASCII character other than a quote or a line end";
    const char *text = options->separator_text;
    if (text && ((unsigned char)*text > '~' || *text == ' ' || strpbrk(text, "\"\r\n")))
        fault = SG_SETTING("separator") " must start with an ASCII sign, and hold no quote";
    if (options->min_weight && !isfinite(*options->min_weight))
        fault = SG_SETTING("min-weight") " must be a finite number";
    if (fault) return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "%s", fault);
    return sg_check_mirrored(ctx, options->mirrored);
}

simgraph_status sg_read_options(simgraph_context *ctx, const simgraph_read_options *given,
                                simgraph_read_options *options)
{
    simgraph_status status = sg_copy_options(ctx, given, options, sizeof *options);
    if (status) return status;
    const char **texts[] = {
        &options->format,        &options->encoding,       &options->weight,
        &options->cost,          &options->source_type,    &options->target_type,
        &options->names,         &options->type_attribute, &options->split,
        &options->source_column, &options->target_column,  &options->separator_text,
        &options->time};
    for (size_t i = 0; i < SG_LENGTH(texts); i++)
        if (*texts[i] && !**texts[i]) *texts[i] = NULL;
    options->with_weights |= options->with_scores;
    if (options->separator_text) {
        options->separator = *options->separator_text;
        if (!options->separator_text[1]) options->separator_text = NULL;
    }
    if (!options->source_type) options->source_type = options->target_type;
    if (!options->target_type) options->target_type = options->source_type;
    return check_options(ctx, options);
}

simgraph_status sg_read_close(simgraph_context *ctx, sg_input *input, simgraph_status status)
{
    if (status && status != SIMGRAPH_ERROR_CANCELLED && input->name) {
        sg_locate_error(ctx, input->name, input->line);
    }
    sg_input_close(input);
    return status;
}

static void find_extension(const char *path, char extension[EXTENSION_SIZE])
{
    size_t end = path ? strlen(path) : 0;
    if (end >= 3 && sg_span_is((sg_span){path + end - 3, 3}, ".gz")) end -= 3;
    size_t start = end;
    while (start && path[start - 1] != '.' && path[start - 1] != '/')
        start--;
    memset(extension, 0, EXTENSION_SIZE);
    if (!start || path[start - 1] != '.' || end - start >= EXTENSION_SIZE) return;
    for (size_t i = start; i < end; i++)
        extension[i - start] = sg_lower(path[i]);
}

bool sg_is_adjacency_list(const char *path, const simgraph_read_options *options)
{
    char extension[EXTENSION_SIZE];
    find_extension(path, extension);
    return sg_span_is(sg_span_of(options->format ? options->format : extension),
                      sg_adjacency_list_format.name);
}

static simgraph_status find_format(simgraph_context *ctx, const char *name,
                                   const sg_file_format **format)
{
    char known[256] = "table, adjlist";
    if (sg_span_is(sg_span_of(name), sg_table_format.name)) return SIMGRAPH_OK;
    for (const sg_file_format *const *each = sg_file_formats; *each; each++) {
        if (sg_span_is(sg_span_of(name), (*each)->name)) {
            *format = *each;
            return SIMGRAPH_OK;
        }
        sg_append_name(ctx, known, sizeof known, (*each)->name);
    }
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "unknown format '%s'; the formats are %s", name,
                   known);
}

/* The first option that a format other than a table would have to ignore, or NULL. */
static const char *foreign_option(const sg_file_format *format,
                                  const simgraph_read_options *options)
{
    if (options->source_column) return SG_SETTING("columns");
    if (options->split) return SG_SETTING("split");
    if (format != &sg_adjacency_list_format) {
        if (options->header) return SG_SETTING("header") " or " SG_SETTING("no-header");
        if (options->skip_lines) return SG_SETTING("skip");
        if (options->separator) return SG_SETTING("separator");
        if (options->comments) return SG_SETTING("comments");
    }
    if (options->decimal_mark) return SG_SETTING("decimal");
    if (format->has_attributes) return NULL;
    if (options->weight) return SG_SETTING("weight");
    if (options->cost) return SG_SETTING("cost");
    if (options->time) return SG_SETTING("time");
    if (options->names) return SG_SETTING("names");
    return options->type_attribute ? SG_SETTING("type-attribute") : NULL;
}

static simgraph_status choose_format(simgraph_context *ctx, const char *path,
                                     const sg_reader *reader, const sg_file_format **format)
{
    const simgraph_read_options *options = &reader->options;
    const bool lists_neighbors = sg_is_adjacency_list(path, options);
    *format = lists_neighbors ? &sg_adjacency_list_format : &sg_table_format;
    simgraph_status status = sg_input_fill(ctx, reader->input, RECOGNIZED_BYTES);
    if (!status && options->format && !lists_neighbors)
        status = find_format(ctx, options->format, format);
    if (status) return status;
    char extension[EXTENSION_SIZE];
    find_extension(path, extension);
    sg_span start = {reader->input->data, reader->input->available};
    for (const sg_file_format *const *each = sg_file_formats; !options->format && *each; each++)
        if ((*each)->recognize(start, extension)) {
            *format = *each;
            break;
        }
    const char *option = *format == &sg_table_format ? NULL : foreign_option(*format, options);
    if (!option) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   "%s does not apply to this format, %s; for an edge table, add " SG_SETTING("input-format table"), option, (*format)->title);
}

static simgraph_status parse(simgraph_context *ctx, const sg_file_format *format, sg_reader *reader)
{
    const char *types[2] = {reader->options.source_type, reader->options.target_type};
    simgraph_status status = SIMGRAPH_OK;
    for (int end = 0; !status && end < 2 && types[end]; end++)
        status = sg_reader_type(ctx, reader, sg_span_of(types[end]), &reader->types[end]);
    if (status) return status;
    if (format->parse) return format->parse(ctx, reader);
    assert(format->load);
    simgraph_graph *loaded = NULL;
    status = format->load(ctx, reader->input, &loaded);
    if (!status) status = sg_read_graph(ctx, reader, loaded);
    simgraph_graph_free(loaded);
    return status;
}

static void describe(const simgraph_context *ctx, const sg_file_format *format,
                     const sg_reader *reader)
{
    char *sources = reader->builder->sources;
    size_t used = strlen(sources);
    sg_format(ctx, sources + used, SG_SOURCES_SIZE - used, "%s%s (%s%s%s)", used ? " with " : "",
              reader->input->name, format->title, reader->notes[0] ? ", " : "", reader->notes);
}

static bool changes_graph(const simgraph_read_options *options)
{
    return options->direction || options->unweighted || options->source_type ||
           options->min_weight || options->count_repeats || options->no_time;
}

/* Reads into the builder, or, if `whole` is not NULL and the format allows, into `*whole`. */
static simgraph_status read_source(simgraph_context *ctx, source from,
                                   const simgraph_read_options *options, simgraph_builder *builder,
                                   simgraph_graph **whole)
{
    sg_input input = {0};
    sg_reader reader = {.input = &input, .types = {SG_ANY_TYPE, SG_ANY_TYPE}, .builder = builder};
    simgraph_status status = sg_read_options(ctx, options, &reader.options);
    if (status) return status;
    /* The parser reads the weights that choose the edges. */
    reader.weights_only_choose = reader.options.min_weight && reader.options.unweighted;
    if (reader.weights_only_choose) reader.options.unweighted = false;
    sg_builder_checkpoint mark = sg_builder_set_mark(builder);
    const sg_file_format *format = NULL;
    status =
        sg_input_open(ctx, from.path, from.bytes, from.length, reader.options.encoding, &input);
    input.may_map = reader.options.map;
    if (!status) status = choose_format(ctx, from.path, &reader, &format);
    if (!status && whole && format->load && !changes_graph(&reader.options))
        status = format->load(ctx, &input, whole);
    else if (!status)
        status = parse(ctx, format, &reader);
    if (!status) status = sg_reader_finish(ctx, &reader);
    sg_arena_free(&reader.scratch);
    if (status) {
        sg_builder_rewind(builder, mark);
    } else {
        describe(ctx, format, &reader);
        builder->relation_open = false;
        builder->directed |= reader.options.direction == SIMGRAPH_DIRECTION_DIRECTED;
    }
    return sg_read_close(ctx, &input, status);
}

static simgraph_status read_graph(simgraph_context *ctx, source from,
                                  const simgraph_read_options *options, simgraph_graph **graph)
{
    simgraph_builder builder = {0};
    simgraph_status status = read_source(ctx, from, options, &builder, graph);
    if (!status)
        status = *graph ? sg_graph_set_origin(ctx, *graph, builder.sources)
                        : simgraph_builder_finish(ctx, &builder, graph);
    sg_builder_clear(&builder);
    if (status) {
        simgraph_graph_free(*graph);
        *graph = NULL;
    }
    return status;
}

simgraph_status simgraph_graph_read(simgraph_context *ctx, const char *path,
                                    const simgraph_read_options *options, simgraph_graph **graph)
{
    if (graph) *graph = NULL;
    if (!ctx || !path || !graph) return sg_fail_null(ctx);
    return read_graph(ctx, (source){.path = path}, options, graph);
}

simgraph_status simgraph_graph_read_memory(simgraph_context *ctx, const void *bytes, size_t length,
                                           const simgraph_read_options *options,
                                           simgraph_graph **graph)
{
    if (graph) *graph = NULL;
    if (!ctx || (!bytes && length) || !graph) return sg_fail_null(ctx);
    return read_graph(ctx, (source){.bytes = bytes, .length = length}, options, graph);
}

simgraph_status simgraph_builder_read(simgraph_context *ctx, simgraph_builder *builder,
                                      const char *path, const simgraph_read_options *options)
{
    if (!ctx || !builder || !path) return sg_fail_null(ctx);
    return read_source(ctx, (source){.path = path}, options, builder, NULL);
}

simgraph_status simgraph_builder_read_memory(simgraph_context *ctx, simgraph_builder *builder,
                                             const void *bytes, size_t length,
                                             const simgraph_read_options *options)
{
    if (!ctx || !builder || (!bytes && length)) return sg_fail_null(ctx);
    return read_source(ctx, (source){.bytes = bytes, .length = length}, options, builder, NULL);
}

const char *simgraph_graph_origin(const simgraph_graph *graph)
{
    return graph ? graph->origin : NULL;
}
