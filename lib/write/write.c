/* Writing a graph: choose the format, check that it can hold the graph, and only then write. */
#include "base/text.h"
#include "write/file.h"
#include "write/writers.h"

static const sg_writer *const writers[] = {&sg_snapshot_writer, &sg_graphml_writer,
                                           &sg_matrix_market_writer, &sg_tsv_writer,
                                           &sg_csv_writer};

simgraph_status sg_refuse_costs(simgraph_context *ctx, const simgraph_graph *graph)
{
    if (!graph->costs) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                   "this format cannot hold the graph's costs; write .sgraph or .graphml");
}

simgraph_status sg_refuse_times(simgraph_context *ctx, const simgraph_graph *graph,
                                const char *format)
{
    if (!graph->events.times || graph->events.unasked) return SIMGRAPH_OK;
    return sg_fail(
        ctx, SIMGRAPH_ERROR_UNSUPPORTED,
        "%s cannot hold the graph's times; write .sgraph, or leave them out with " SG_SETTING("no-time"), format);
}

const char *sg_find_text(const simgraph_graph *graph, bool with_names,
                         bool (*is_unfit)(const char *text))
{
    for (uint32_t type = 0; type < graph->nodes.type_count; type++) {
        const char *name = simgraph_graph_type_at(graph, type);
        if (is_unfit(name)) return name;
    }
    for (simgraph_node node = 0; node < graph->adjacency.size; node++) {
        const char *label = simgraph_graph_label(graph, node);
        const char *name = with_names ? simgraph_graph_name(graph, node) : NULL;
        if (label && is_unfit(label)) return label;
        if (name && is_unfit(name)) return name;
    }
    return NULL;
}

/* Takes the last extension, without its dot, off the end of a path. It is empty if there is none.
 */
static sg_span take_extension(sg_span *path)
{
    size_t start = path->length;
    while (start > 0 && path->text[start - 1] != '.' && path->text[start - 1] != '/')
        start--;
    if (start == 0 || path->text[start - 1] == '/') return (sg_span){"", 0};
    sg_span extension = {path->text + start, path->length - start};
    path->length = start - 1;
    return extension;
}

static bool answers_to(const sg_writer *writer, sg_span name)
{
    for (size_t i = 0; i < SG_LENGTH(writer->names) && writer->names[i]; i++)
        if (sg_span_is(name, writer->names[i])) return true;
    return false;
}

/* Finds the format that the options name, or else the default, and checks the graph against it. */
static simgraph_status choose_writer(simgraph_context *ctx, const simgraph_graph *graph,
                                     const simgraph_write_options *given, sg_span name,
                                     const sg_writer **writer)
{
    simgraph_write_options options;
    simgraph_status status = sg_copy_options(ctx, given, &options, sizeof options);
    if (status) return status;
    if (options.format) name = sg_span_of(options.format);
    char known[64] = "";
    for (size_t i = 0; i < SG_LENGTH(writers); i++) {
        *writer = writers[i];
        if (answers_to(*writer, name))
            return (*writer)->check ? (*writer)->check(ctx, graph) : SIMGRAPH_OK;
        sg_append_name(ctx, known, sizeof known, (*writer)->names[0]);
    }
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   "cannot write graphs as '%.*s'; the formats, and file name endings, are %s",
                   SG_SHOWN(name), known);
}

static simgraph_status run_writer(simgraph_context *ctx, const sg_writer *writer,
                                  const simgraph_graph *graph, simgraph_sink sink, void *user,
                                  bool gzip)
{
    sg_output output;
    sg_output_start(ctx, sink, user, gzip, &output);
    if (!output.status) writer->write(graph, &output);
    return sg_output_finish(&output);
}

simgraph_status simgraph_graph_write(simgraph_context *ctx, const simgraph_graph *graph,
                                     const char *path, const simgraph_write_options *options)
{
    if (!ctx || !graph || !path) return sg_fail_null(ctx);
    sg_span stem = sg_span_of(path);
    sg_span extension = take_extension(&stem);
    bool gzip = sg_span_is(extension, "gz");
    if (gzip) extension = take_extension(&stem);
    if (extension.length == 0) extension = sg_span_of(sg_tsv_writer.names[0]);
    const sg_writer *writer = NULL;
    simgraph_status status = sg_graph_plain(ctx, graph, &graph);
    if (!status) status = choose_writer(ctx, graph, options, extension, &writer);
    if (status) return status;

    sg_file file;
    status = sg_file_open(ctx, path, &file);
    if (!status) status = run_writer(ctx, writer, graph, sg_file_write, &file, gzip);
    return sg_file_close(ctx, &file, status);
}

simgraph_status simgraph_graph_write_to(simgraph_context *ctx, const simgraph_graph *graph,
                                        simgraph_sink sink, void *user,
                                        const simgraph_write_options *options)
{
    if (!ctx || !graph || !sink) return sg_fail_null(ctx);
    const sg_writer *writer = NULL;
    simgraph_status status = sg_graph_plain(ctx, graph, &graph);
    if (!status)
        status =
            choose_writer(ctx, graph, options, sg_span_of(sg_snapshot_writer.names[0]), &writer);
    return status ? status : run_writer(ctx, writer, graph, sink, user, false);
}
