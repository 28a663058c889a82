/* Edge lists, with a header and the quoting of RFC 4180:
 *
 *     source  target  [source_type  target_type]  [type]  [weight]  [time]
 *
 * `type` is Gephi's column, and says that edges are directed. A node without edges is listed as a
 * loop, which reading drops while it keeps the node. With times, each event that adds weight is a
 * row. */
#include "base/bits.h"
#include "graph/time_text.h"
#include "write/spreadsheet.h"
#include "write/writers.h"

typedef struct edge_list {
    const simgraph_graph *graph;
    sg_events events;
    sg_output *output;
    sg_span separator;
    const uint64_t *quoted; /* the nodes whose labels need quotes */
} edge_list;

/* Quotes go around whatever a reader could take for a separator, a comment, padding, the header
 * over again, a rule or units below it, a byte-order mark, or an integer spelt as a real number. */
static bool needs_quotes(const char *text)
{
    if (strspn(text, "#%([") || strcmp(text, "source") == 0) return true;
    if (strstr(text, "---") || strncmp(text, "\ufeff", 3) == 0) return true;
    size_t length = strcspn(text, "\"\t\n\r,;|");
    if (length > 2 && strcmp(text + length - 2, ".0") == 0) return true;
    return text[length] || text[0] == ' ' || (length && text[length - 1] == ' ');
}

static bool needs_apostrophe(const edge_list *list, const char *text)
{
    return list->separator.text[0] == ',' && sg_cell_needs_apostrophe(text);
}

static void put_cell(const edge_list *list, const char *text)
{
    static const char *const doubled[] = {"\"\""};
    bool guarded = needs_apostrophe(list, text);
    if (!guarded && !needs_quotes(text)) {
        sg_put(list->output, text);
        return;
    }
    sg_put(list->output, guarded ? "\"'" : "\"");
    sg_put_escaped(list->output, text, "\"", doubled);
    sg_put(list->output, "\"");
}

static void put_label(const edge_list *list, simgraph_node node)
{
    const sg_strings *labels = &list->graph->nodes.labels;
    if (!labels->offsets)
        sg_put_integer(list->output, node);
    else if (sg_bit(list->quoted, node))
        put_cell(list, sg_string_at(labels, node));
    else
        sg_put(list->output, sg_string_at(labels, node));
}

static void put_next_cell(const edge_list *list, const char *text)
{
    sg_put_span(list->output, list->separator);
    put_cell(list, text);
}

static void put_header(const edge_list *list)
{
    sg_put(list->output, "source");
    put_next_cell(list, "target");
    if (list->graph->nodes.type_count) {
        put_next_cell(list, "source_type");
        put_next_cell(list, "target_type");
    }
    if (list->graph->directed) put_next_cell(list, "type");
    if (list->graph->adjacency.values) put_next_cell(list, "weight");
    if (list->graph->events.times) put_next_cell(list, "time");
    sg_put(list->output, "\n");
}

static void put_row(const edge_list *list, simgraph_node source, simgraph_node target,
                    double weight, double time)
{
    const simgraph_graph *graph = list->graph;
    put_label(list, source);
    sg_put_span(list->output, list->separator);
    put_label(list, target);
    if (graph->nodes.type_count) {
        put_next_cell(list, simgraph_graph_type(graph, source));
        put_next_cell(list, simgraph_graph_type(graph, target));
    }
    if (graph->directed) put_next_cell(list, "Directed");
    if (graph->adjacency.values) {
        sg_put_span(list->output, list->separator);
        sg_put_number(list->output, weight);
    }
    if (graph->events.times) sg_put_span(list->output, list->separator);
    if (graph->events.times && time == SIMGRAPH_NO_TIME)
        sg_put(list->output, SG_NO_TIME_TEXT);
    else if (graph->events.times)
        sg_put_time(list->output, time, graph->events.dates);
    sg_put(list->output, "\n");
}

static void put_edge(const edge_list *list, simgraph_node source, uint64_t entry)
{
    const sg_events *events = &list->events;
    simgraph_node target = list->graph->adjacency.indices[entry];
    for (uint64_t event = sg_events_start(events, entry);
         event < sg_events_start(events, entry + 1); event++) {
        double weight = sg_event_weight(events, event);
        if (weight > 0)
            put_row(list, source, target, weight, events->times ? events->times[event] : 0);
    }
}

static void write_edge_list(const simgraph_graph *graph, const char *separator, sg_output *output)
{
    const sg_sparse *matrix = &graph->adjacency;
    uint64_t *linked =
        SG_NEW_ZEROED(output->ctx, &output->arena, uint64_t, sg_bit_words(matrix->size));
    uint64_t *quoted =
        SG_NEW_ZEROED(output->ctx, &output->arena, uint64_t, sg_bit_words(matrix->size));
    output->status = output->arena.status;
    if (!linked || !quoted) return;
    edge_list list = {graph, sg_graph_events(graph), output, sg_span_of(separator), quoted};
    for (simgraph_node node = 0; node < matrix->size && graph->nodes.labels.offsets; node++) {
        const char *label = sg_string_at(&graph->nodes.labels, node);
        if (needs_quotes(label) || needs_apostrophe(&list, label)) sg_bit_set(quoted, node);
    }

    put_header(&list);
    for (simgraph_node node = 0; sg_reach_row(graph, node, output); node++) {
        sg_vector row = sg_sparse_row(matrix, node);
        if (row.count) sg_bit_set(linked, node);
        uint32_t first = graph->directed ? 0 : sg_lower_bound(row.indices, row.count, node);
        for (uint32_t i = first; i < row.count; i++) {
            sg_bit_set(linked, row.indices[i]);
            put_edge(&list, node, matrix->offsets[node] + i);
        }
    }
    for (simgraph_node node = 0; node < matrix->size && !output->status; node++)
        if (!sg_bit(linked, node)) put_row(&list, node, node, 1, graph->events.earliest);
}

static void write_tsv(const simgraph_graph *graph, sg_output *output)
{
    write_edge_list(graph, "\t", output);
}

static void write_csv(const simgraph_graph *graph, sg_output *output)
{
    write_edge_list(graph, ",", output);
}

static bool is_empty(const char *text)
{
    return *text == '\0';
}

static simgraph_status check_edge_list(simgraph_context *ctx, const simgraph_graph *graph)
{
    if (!sg_find_text(graph, false, is_empty)) return sg_refuse_costs(ctx, graph);
    return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                   "an edge list cannot hold an empty label; write .sgraph or .graphml");
}

const sg_writer sg_tsv_writer = {{"tsv", "txt", "edges"}, check_edge_list, write_tsv};
const sg_writer sg_csv_writer = {{"csv"}, check_edge_list, write_csv};
