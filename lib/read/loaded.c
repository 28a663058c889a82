/* Copies a loaded graph into a builder, as if its nodes and edges were being parsed. */
#include "graph/builder.h"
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
    int type = reader->types[0];
    simgraph_status status = SIMGRAPH_OK;
    if (type_name) status = sg_reader_type(ctx, reader, sg_span_of(type_name), &type);
    if (!status) status = sg_reader_node(ctx, reader, type, text, copy);
    if (!status && name) status = sg_reader_name(ctx, reader, *copy, sg_span_of(name));
    return status;
}

/* An undirected edge is listed once, unless it has a cost, which may differ each way. */
static simgraph_status copy_row(simgraph_context *ctx, sg_reader *reader,
                                const simgraph_graph *graph, simgraph_node node,
                                const simgraph_node *copies)
{
    const sg_sparse *matrix = &graph->adjacency;
    sg_edge_kind kind = graph->directed ? SG_EDGE_ARC : SG_EDGE_SYMMETRIC;
    simgraph_status status = sg_checkpoint(ctx, NULL, 0);
    for (uint64_t entry = matrix->offsets[node]; !status && entry < matrix->offsets[node + 1];
         entry++)
        if (graph->directed || graph->costs || matrix->indices[entry] > node)
            status = sg_reader_edge(ctx, reader, kind, copies[node], copies[matrix->indices[entry]],
                                    matrix->values ? matrix->values + entry : NULL,
                                    graph->costs ? graph->costs + entry : NULL);
    return status;
}

simgraph_status sg_read_graph(simgraph_context *ctx, sg_reader *reader, const simgraph_graph *graph)
{
    if (reader->types[0] != SG_ANY_TYPE &&
        (graph->nodes.type_count || reader->types[0] != reader->types[1]))
        return sg_fail(
            ctx, SIMGRAPH_ERROR_ARGUMENT,
            SG_SETTING("types") " can only give one type to a saved graph that has none");
    if (!graph->directed) reader->options.mirrored = SIMGRAPH_MIRRORED_EQUAL;
    uint32_t count = graph->adjacency.size;
    simgraph_node *copies = SG_NEW(ctx, &reader->scratch, simgraph_node, count);
    if (!copies) return reader->scratch.status;
    simgraph_status status =
        sg_reader_declare(ctx, reader, graph->directed ? SG_EDGE_ARC : SG_EDGE_SYMMETRIC);
    for (simgraph_node node = 0; !status && node < count; node++)
        status = copy_node(ctx, reader, graph, node, copies + node);
    for (simgraph_node node = 0; !status && node < count; node++)
        status = copy_row(ctx, reader, graph, node, copies);
    return status;
}
