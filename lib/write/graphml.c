/* GraphML. Node ids must be XML name tokens, so they are n0, n1, ... and labels are attributes.
 * The keys' ids start with "simgraph.", which tells our reader to use them without being asked.
 *
 * Each element is an edge, so an undirected edge whose step back has another cost is listed once,
 * with a `back_cost`. With times, each event that adds weight is an element. */
#include "write/writers.h"

/* XML 1.0 has no way to write most control codes, U+FFFE or U+FFFF. */
static bool is_beyond_xml(const char *text)
{
    for (const char *next = text; *next; next++)
        if ((unsigned char)*next < ' ' && !strchr("\t\n\r", *next)) return true;
    return strstr(text, "\xef\xbf\xbe") || strstr(text, "\xef\xbf\xbf");
}

static bool has_back_costs(const simgraph_graph *graph)
{
    const sg_sparse *matrix = &graph->adjacency;
    for (simgraph_node node = 0; graph->costs && node < matrix->size; node++)
        for (uint64_t entry = matrix->offsets[node]; entry < matrix->offsets[node + 1]; entry++)
            if (sg_graph_back_cost(graph, node, entry)) return true;
    return false;
}

static simgraph_status check_graphml(simgraph_context *ctx, const simgraph_graph *graph)
{
    const char *text = sg_find_text(graph, true, is_beyond_xml);
    if (text)
        return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                       "XML cannot hold the control code in '%.80s'; write .sgraph", text);
    if (!has_back_costs(graph)) return SIMGRAPH_OK;
    return sg_refuse_times(ctx, graph, "beside costs that differ each way, GraphML");
}

static void put_key(sg_output *output, const char *name, const char *scope, const char *type)
{
    sg_put(output, "  <key id=\"simgraph.");
    sg_put(output, name);
    sg_put(output, "\" attr.name=\"");
    sg_put(output, name);
    sg_put(output, "\" for=\"");
    sg_put(output, scope);
    sg_put(output, "\" attr.type=\"");
    sg_put(output, type);
    sg_put(output, "\"/>\n");
}

static void open_data(sg_output *output, const char *name)
{
    sg_put(output, "<data key=\"simgraph.");
    sg_put(output, name);
    sg_put(output, "\">");
}

static void put_text_data(sg_output *output, const char *name, const char *text)
{
    /* A parser would turn a bare carriage return into a line feed. */
    static const char *const escapes[] = {"&amp;", "&lt;", "&gt;", "&#13;"};
    if (!text) return;
    open_data(output, name);
    sg_put_escaped(output, text, "&<>\r", escapes);
    sg_put(output, "</data>");
}

static void put_number_data(sg_output *output, const char *name, double value)
{
    open_data(output, name);
    sg_put_number(output, value);
    sg_put(output, "</data>");
}

static void put_node(const simgraph_graph *graph, simgraph_node node, sg_output *output)
{
    sg_put(output, "    <node id=\"n");
    sg_put_integer(output, node);
    sg_put(output, "\">");
    if (!graph->nodes.labels.offsets) put_number_data(output, "label", node);
    put_text_data(output, "label", simgraph_graph_label(graph, node));
    put_text_data(output, "name", simgraph_graph_name(graph, node));
    put_text_data(output, "type", simgraph_graph_type(graph, node));
    sg_put(output, "</node>\n");
}

static void put_event(const simgraph_graph *graph, const sg_events *events, simgraph_node source,
                      uint64_t entry, uint64_t event, sg_output *output)
{
    bool has_data = events->weights || events->times || graph->costs;
    const double *back_cost = sg_graph_back_cost(graph, source, entry);
    sg_put(output, "    <edge source=\"n");
    sg_put_integer(output, source);
    sg_put(output, "\" target=\"n");
    sg_put_integer(output, graph->adjacency.indices[entry]);
    sg_put(output, has_data ? "\">" : "\"/>\n");
    if (events->weights) put_number_data(output, "weight", events->weights[event]);
    if (graph->costs) put_number_data(output, "cost", graph->costs[entry]);
    if (back_cost) put_number_data(output, "back_cost", *back_cost);
    if (events->times && events->times[event] != SIMGRAPH_NO_TIME) {
        open_data(output, "time");
        sg_put_time(output, events->times[event], events->dates);
        sg_put(output, "</data>");
    }
    if (has_data) sg_put(output, "</edge>\n");
}

static void put_row(const simgraph_graph *graph, const sg_events *events, simgraph_node node,
                    sg_output *output)
{
    const sg_sparse *matrix = &graph->adjacency;
    for (uint64_t entry = matrix->offsets[node]; entry < matrix->offsets[node + 1]; entry++) {
        if (!graph->directed && matrix->indices[entry] < node) continue;
        for (uint64_t event = sg_events_start(events, entry);
             event < sg_events_start(events, entry + 1); event++)
            if (sg_event_weight(events, event) > 0)
                put_event(graph, events, node, entry, event, output);
    }
}

static void write_graphml(const simgraph_graph *graph, sg_output *output)
{
    const sg_sparse *matrix = &graph->adjacency;
    bool two_costs = has_back_costs(graph);
    sg_events events = two_costs ? (sg_events){.weights = matrix->values} : sg_graph_events(graph);
    sg_put(output, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                   "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    put_key(output, "label", "node", "string");
    if (graph->nodes.names.offsets) put_key(output, "name", "node", "string");
    if (graph->nodes.type_count) put_key(output, "type", "node", "string");
    if (matrix->values) put_key(output, "weight", "edge", "double");
    if (graph->costs) put_key(output, "cost", "edge", "double");
    if (two_costs) put_key(output, "back_cost", "edge", "double");
    if (events.times) put_key(output, "time", "edge", events.dates ? "string" : "double");
    sg_put(output, graph->directed ? "  <graph edgedefault=\"directed\">\n"
                                   : "  <graph edgedefault=\"undirected\">\n");
    for (simgraph_node node = 0; node < matrix->size && !output->status; node++)
        put_node(graph, node, output);
    for (simgraph_node node = 0; sg_reach_row(graph, node, output); node++)
        put_row(graph, &events, node, output);
    sg_put(output, "  </graph>\n</graphml>\n");
}

const sg_writer sg_graphml_writer = {{"graphml"}, check_graphml, write_graphml};
