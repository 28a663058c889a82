/* From nodes to their labels, names and types, in bulk. */
#include "exchange/labels.h"

#include "graph/builder.h"

#include <inttypes.h>
#include <simgraph/exchange.h>

static sg_span stored_string(const sg_strings *strings, uint64_t index)
{
    if (!strings->offsets) return sg_span_of("");
    return (sg_span){sg_string_at(strings, index),
                     strings->offsets[index + 1] - strings->offsets[index] - 1};
}

static sg_span string_of(const sg_nodes *nodes, simgraph_property property, simgraph_node node,
                         char digits[SG_DIGITS])
{
    if (property == SIMGRAPH_PROPERTY_NAME) return stored_string(&nodes->names, node);
    if (property == SIMGRAPH_PROPERTY_TYPE)
        return nodes->types ? stored_string(&nodes->type_names, nodes->types[node])
                            : sg_span_of("");
    return nodes->labels.offsets ? stored_string(&nodes->labels, node)
                                 : sg_integer_label(node, digits + SG_DIGITS);
}

static simgraph_status check_nodes(simgraph_context *ctx, const simgraph_graph *graph,
                                   uint64_t count, const simgraph_node *nodes)
{
    if (nodes) return sg_graph_check_nodes(ctx, graph, "node", count, nodes);
    if (count <= graph->adjacency.size) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "the graph has %u nodes, not %" PRIu64,
                   graph->adjacency.size, count);
}

simgraph_status simgraph_graph_strings(simgraph_context *ctx, const simgraph_graph *graph,
                                       simgraph_property property, uint64_t count,
                                       const simgraph_node *nodes, uint64_t capacity, char *bytes,
                                       uint64_t *offsets, uint64_t *size)
{
    if (size) *size = 0;
    if (!ctx || !graph || !size || (capacity && !bytes)) return sg_fail_null(ctx);
    if ((unsigned)property > SIMGRAPH_PROPERTY_TYPE)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "unknown property %u", (unsigned)property);
    simgraph_status status = check_nodes(ctx, graph, count, nodes);
    if (status) return status;

    uint64_t end = 0;
    if (offsets) offsets[0] = 0;
    for (uint64_t i = 0; i < count; i++) {
        char digits[SG_DIGITS];
        sg_span text =
            string_of(&graph->nodes, property, nodes ? nodes[i] : (simgraph_node)i, digits);
        uint64_t start = end;
        end += text.length + !offsets;
        if (offsets) offsets[i + 1] = end;
        if (end > capacity || !bytes) continue;
        memcpy(bytes + start, text.text, text.length);
        if (!offsets) bytes[end - 1] = '\0';
    }
    *size = end;
    return SIMGRAPH_OK;
}

bool sg_label_as_integer(const simgraph_graph *graph, simgraph_node node, int64_t *integer)
{
    enum { MOST_DIGITS = 19 }; /* of an int64; any such number fits a uint64 */
    *integer = node;
    if (!graph->nodes.labels.offsets) return true;
    sg_span label = stored_string(&graph->nodes.labels, node);
    bool negative = label.text[0] == '-';
    sg_span digits = sg_span_after(label, negative);
    if (digits.length == 0 || digits.length > MOST_DIGITS) return false;
    if (digits.text[0] == '0' && label.length > 1) return false;
    uint64_t magnitude = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (!sg_is_digit(digits.text[i])) return false;
        magnitude = 10 * magnitude + (uint64_t)(digits.text[i] - '0');
    }
    *integer = (int64_t)(negative ? -magnitude : magnitude);
    return magnitude <= (uint64_t)INT64_MAX + negative;
}

simgraph_status simgraph_graph_integer_labels(simgraph_context *ctx, const simgraph_graph *graph,
                                              uint64_t count, const simgraph_node *nodes,
                                              int64_t *integers)
{
    if (!ctx || !graph || (count && !integers)) return sg_fail_null(ctx);
    simgraph_status status = check_nodes(ctx, graph, count, nodes);
    for (uint64_t i = 0; !status && i < count; i++) {
        simgraph_node node = nodes ? nodes[i] : (simgraph_node)i;
        if (sg_label_as_integer(graph, node, integers + i)) continue;
        sg_span label = stored_string(&graph->nodes.labels, node);
        status = sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                         "the label '%.*s' is not a plain 64-bit integer", SG_SHOWN(label));
    }
    return status;
}
