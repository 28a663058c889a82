/* Matrix Market: the adjacency matrix in coordinates, as its lower triangle if undirected.
 *
 * What the format has no place for goes in comments, which other programs pass over:
 *
 *     %simgraph directed                        even if the matrix is symmetric
 *     %simgraph from-zero                       row 1 is the node "0"
 *     %simgraph node<TAB>LABEL<TAB>TYPE<TAB>NAME    one for each row, with backslash escapes */
#include "base/text.h"
#include "write/writers.h"

/* Whether the rows' own numbers say all there is to say of the nodes. */
static bool is_numbered_from_one(const simgraph_context *ctx, const simgraph_graph *graph)
{
    if (graph->nodes.type_count || graph->nodes.names.offsets) return false;
    for (simgraph_node node = 0; node < graph->adjacency.size; node++) {
        char number[16];
        sg_format(ctx, number, sizeof number, "%u", node + 1);
        if (strcmp(number, simgraph_graph_label(graph, node)) != 0) return false;
    }
    return true;
}

static void put_field(sg_output *output, const char *text)
{
    static const char *const escapes[] = {"\\\\", "\\t", "\\n", "\\r"};
    sg_put(output, "\t");
    sg_put_escaped(output, text ? text : "", "\\\t\n\r", escapes);
}

static void put_nodes(const simgraph_graph *graph, sg_output *output)
{
    if (!graph->nodes.labels.offsets) {
        sg_put(output, "%simgraph from-zero\n");
        return;
    }
    if (is_numbered_from_one(output->ctx, graph)) return;
    for (simgraph_node node = 0; node < graph->adjacency.size && !output->status; node++) {
        const char *type = simgraph_graph_type(graph, node);
        const char *name = simgraph_graph_name(graph, node);
        sg_put(output, "%simgraph node");
        put_field(output, simgraph_graph_label(graph, node));
        if (type || name) put_field(output, type);
        if (name) put_field(output, name);
        sg_put(output, "\n");
    }
}

static void put_pair(sg_output *output, uint64_t row, uint64_t column)
{
    sg_put_integer(output, row);
    sg_put(output, " ");
    sg_put_integer(output, column);
}

static void write_matrix_market(const simgraph_graph *graph, sg_output *output)
{
    const sg_sparse *matrix = &graph->adjacency;
    sg_put(output, "%%MatrixMarket matrix coordinate ");
    sg_put(output, matrix->values ? "real " : "pattern ");
    sg_put(output, graph->directed ? "general\n%simgraph directed\n" : "symmetric\n");
    put_nodes(graph, output);
    put_pair(output, matrix->size, matrix->size);
    sg_put(output, " ");
    sg_put_integer(output, simgraph_graph_edge_count(graph));
    sg_put(output, "\n");

    for (simgraph_node node = 0; sg_reach_row(graph, node, output); node++) {
        sg_vector row = sg_sparse_row(matrix, node);
        for (uint32_t i = 0; i < row.count && (graph->directed || row.indices[i] < node); i++) {
            put_pair(output, node + 1, row.indices[i] + 1);
            if (row.values) {
                sg_put(output, " ");
                sg_put_number(output, row.values[i]);
            }
            sg_put(output, "\n");
        }
    }
}

static simgraph_status check_matrix_market(simgraph_context *ctx, const simgraph_graph *graph)
{
    simgraph_status status = sg_refuse_costs(ctx, graph);
    return status ? status : sg_refuse_times(ctx, graph, "Matrix Market");
}

const sg_writer sg_matrix_market_writer = {{"mtx"}, check_matrix_market, write_matrix_market};
