/* Copies a loaded graph into a builder, as if its nodes and edges were being parsed. */
#include "graph/builder.h"
#include "read/formats/formats.h"
#include "read/read.h"

static simgraph_status copy_node(simgraph_context *ctx, sg_reader *reader,
                                 const simgraph_graph *graph, simgraph_node node,
                                 simgraph_node *copy)
{
    char digits[20];
    const char *label = simgraph_graph_label(graph, node);
    const char *type_name = simgraph_graph_type(graph, node);
    const char *name = simgraph_graph_name(graph, node);
    sg_span text = label ? sg_span_of(label) : sg_integer_label(node, digits + sizeof digits);
    int type = reader->types[graph->sides && graph->sides[node] == SIMGRAPH_SIDE_TARGETS];
    simgraph_status status = SIMGRAPH_OK;
    if (type_name) status = sg_reader_type(ctx, reader, sg_span_of(type_name), &type);
    if (!status) status = sg_reader_node(ctx, reader, type, text, copy);
    if (!status && name) status = sg_reader_name(ctx, reader, *copy, sg_span_of(name));
    return status;
}

/* Lists an entry's events, or in a graph without times the entry itself. If the step back has
 * another cost, the last is listed that way with the whole weight, which the heavier way keeps. */
static simgraph_status copy_entry(simgraph_context *ctx, sg_reader *reader,
                                  const simgraph_graph *graph, simgraph_node node, uint64_t entry,
                                  const simgraph_node *copies)
{
    const sg_events events = sg_graph_events(graph);
    const double *weights = graph->adjacency.values;
    const double *cost = graph->costs ? graph->costs + entry : NULL;
    const double *back_cost = sg_graph_back_cost(graph, node, entry);
    const simgraph_node ends[2] = {copies[node], copies[graph->adjacency.indices[entry]]};
    sg_edge_kind kind = graph->directed ? SG_EDGE_ARC : SG_EDGE_SYMMETRIC;
    uint64_t first = sg_events_start(&events, entry);
    uint64_t last = sg_events_start(&events, entry + 1) - 1;
    uint64_t end = last + 1 + (back_cost && first == last);
    simgraph_status status = SIMGRAPH_OK;
    for (uint64_t event = first; !status && event < end; event++) {
        bool back = back_cost && event + 1 == end;
        const double *weight = !weights ? NULL : back ? weights + entry : events.weights + event;
        status = sg_reader_edge(ctx, reader, kind, ends[back], ends[!back], weight,
                                back ? back_cost : cost);
        if (!status && events.times)
            status = sg_time_last_edge(ctx, reader, kind, events.times[SG_MIN(event, last)],
                                       events.dates);
    }
    return status;
}

static simgraph_status copy_row(simgraph_context *ctx, sg_reader *reader,
                                const simgraph_graph *graph, simgraph_node node,
                                const simgraph_node *copies)
{
    const sg_sparse *matrix = &graph->adjacency;
    simgraph_status status = sg_checkpoint(ctx, NULL, 0);
    for (uint64_t entry = matrix->offsets[node]; !status && entry < matrix->offsets[node + 1];
         entry++)
        if (graph->directed || matrix->indices[entry] > node)
            status = copy_entry(ctx, reader, graph, node, entry, copies);
    return status;
}

/* A graph without types can be given one, or two if its sides say which node has which. */
static simgraph_status check_types(simgraph_context *ctx, const sg_reader *reader,
                                   const simgraph_graph *graph)
{
    if (reader->types[0] == SG_ANY_TYPE || graph->nodes.type_count) return SIMGRAPH_OK;
    if (reader->types[0] == reader->types[1] || (graph->sides && !graph->has_strays))
        return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   "the saved graph does not say which node has which type; give " SG_SETTING("types") " to the table that it was made from");
}

/* Sides count only in a graph of one file, whose nodes keep their ids. */
static simgraph_status copy_sides(simgraph_context *ctx, simgraph_builder *builder,
                                  const simgraph_graph *graph)
{
    if (!graph->sides || builder->nodes.count) return SIMGRAPH_OK;
    builder->sides = SG_NEW(ctx, &builder->arena, uint8_t, graph->adjacency.size);
    if (!builder->sides) return sg_arena_recover(&builder->arena);
    memcpy(builder->sides, graph->sides, graph->adjacency.size);
    builder->sided_count = graph->adjacency.size;
    builder->has_strays = graph->has_strays;
    return SIMGRAPH_OK;
}

simgraph_status sg_read_graph(simgraph_context *ctx, sg_reader *reader, const simgraph_graph *graph)
{
    simgraph_status status = check_types(ctx, reader, graph);
    if (!status) status = copy_sides(ctx, reader->builder, graph);
    if (status) return status;
    if (!graph->directed) reader->options.mirrored = SIMGRAPH_MIRRORED_MAX;
    uint32_t count = graph->adjacency.size;
    simgraph_node *copies = SG_NEW(ctx, &reader->scratch, simgraph_node, count);
    if (!copies) return reader->scratch.status;
    status = sg_reader_declare(ctx, reader, graph->directed ? SG_EDGE_ARC : SG_EDGE_SYMMETRIC);
    for (simgraph_node node = 0; !status && node < count; node++)
        status = copy_node(ctx, reader, graph, node, copies + node);
    for (simgraph_node node = 0; !status && node < count; node++)
        status = copy_row(ctx, reader, graph, node, copies);
    return status;
}
