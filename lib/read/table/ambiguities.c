/* What only the whole of a table can show: whether its first row was taken rightly, and whether its
 * labels mean what they seem to. */
#include "graph/builder.h"
#include "read/read.h"
#include "read/table/cells.h"
#include "read/table/scan.h"

#include <inttypes.h>

typedef struct finished_table {
    sg_reader *reader;
    const sg_table_layout *layout;
    uint32_t earlier_nodes;
    const sg_relation *edges; /* NULL unless some rows have the layout's own kind of edge */
} finished_table;

static bool has_label(const sg_reader *reader, int end, sg_span label)
{
    return sg_dictionary_find(&reader->builder->nodes, sg_stored_type(reader->types[end]), label) !=
           SIMGRAPH_NO_NODE;
}

/* Whether an end of this edge is also a node of another edge, or of another file. */
static bool ends_come_again(const finished_table *table, uint64_t edge)
{
    const sg_relation *edges = table->edges;
    if (!edges || edge >= edges->count) return true;
    const simgraph_node source = edges->sources[edge];
    const simgraph_node target = edges->targets[edge];
    for (uint64_t i = 0; i < edges->count; i++) {
        const simgraph_node one = edges->sources[i];
        const simgraph_node other = edges->targets[i];
        if (one == source && other == target) continue;
        if (one == source || one == target || other == source || other == target) return true;
    }
    return SG_MIN(source, target) < table->earlier_nodes;
}

static simgraph_status check_first_row(simgraph_context *ctx, const finished_table *table)
{
    const sg_table_layout *layout = table->layout;
    if (layout->first_row == SG_SURELY_DATA || layout->first_row == SG_SURELY_HEADER)
        return SIMGRAPH_OK;
    const sg_span *labels = layout->first_labels;
    bool is_settled = layout->first_row == SG_PERHAPS_HEADER;
    for (int end = 0; end < 2; end++)
        is_settled &= !has_label(table->reader, end, labels[end]);
    if (is_settled || (layout->first_row == SG_PERHAPS_DATA && ends_come_again(table, 0)))
        return SIMGRAPH_OK;
    table->reader->input->line = layout->first_line;
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                   "cannot tell whether '%.*s' and '%.*s' name the columns or two nodes; "
                   "say " SG_SETTING("header") " or " SG_SETTING("no-header"), SG_SHOWN(labels[0]),
                                                                 SG_SHOWN(labels[1]));
}

/* Some programs write "NODES EDGES" above the edges. In a short table that may be chance. */
static simgraph_status check_sizes_row(simgraph_context *ctx, const finished_table *table)
{
    enum { ENOUGH_EDGES = 10 };
    const sg_table_layout *layout = table->layout;
    sg_reader *reader = table->reader;
    const sg_relation *edges = table->edges;
    if (layout->has_header || layout->lists_neighbors || reader->options.header || !edges ||
        edges->count <= ENOUGH_EDGES)
        return SIMGRAPH_OK;
    double sizes[2];
    for (int end = 0; end < 2; end++)
        if (!sg_cell_number(ctx, layout->first_labels[end], 0, sizes + end)) return SIMGRAPH_OK;
    uint32_t nodes = reader->builder->nodes.count - table->earlier_nodes;
    if (sizes[1] != (double)(edges->count - 1) || sizes[0] + 2 < nodes) return SIMGRAPH_OK;
    reader->input->line = layout->first_line;
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                   "%.0f and %.0f look like the counts of nodes and edges; say " SG_SETTING("skip %" PRIu64) ", or " SG_SETTING("no-header") " if they are an edge",
                                                           sizes[0], sizes[1], layout->first_line);
}

/* "NA" may be Namibia, so it stays a label. */
static void note_missing_values(const simgraph_context *ctx, sg_reader *reader)
{
    static const char *const words[] = {"NA",   "N/A",     "n/a",    "NaN",   "nan",
                                        "NULL", "null",    "None",   "\\N",   "-",
                                        "#N/A", "#DIV/0!", "#NAME?", "#REF!", "#VALUE!"};
    for (const char *const *word = words; word < words + SG_LENGTH(words); word++) {
        if (!has_label(reader, 0, sg_span_of(*word)) && !has_label(reader, 1, sg_span_of(*word)))
            continue;
        sg_reader_note(ctx, reader, "'%s' read as a node", *word);
        return;
    }
}

/* A last row that stands apart, and whose ends are nowhere else, may be a footer of any wording. */
static void note_last_row(const simgraph_context *ctx, const finished_table *table)
{
    const sg_relation *edges = table->edges;
    if (!edges || edges->count < 2 || ends_come_again(table, edges->count - 1)) return;
    sg_span label =
        sg_dictionary_label(&table->reader->builder->nodes, edges->sources[edges->count - 1]);
    sg_reader_note(ctx, table->reader, "last row '%.*s' read as an edge (delete it if a footer)",
                   SG_SHOWN(label));
}

simgraph_status sg_check_ambiguities(simgraph_context *ctx, sg_reader *reader,
                                     const sg_table_scan *scan, uint32_t earlier_nodes)
{
    const sg_table_layout *layout = &scan->layout;
    const uint32_t relation = reader->relations[layout->kind];
    const finished_table table = {reader, layout, earlier_nodes,
                                  relation ? reader->builder->relations + relation - 1 : NULL};
    reader->input->line = 0;
    simgraph_status status = check_first_row(ctx, &table);
    if (!status) status = check_sizes_row(ctx, &table);
    /* A file that declares its kind of graph has settled the kinds of node. */
    const sg_span no_names[2] = {{"", 0}, {"", 0}};
    if (!status && relation && !layout->is_konect && layout->kind == SG_EDGE_PLAIN)
        status = sg_check_ends(ctx, reader->builder,
                               layout->has_header && !layout->lists_neighbors ? layout->first_labels
                                                                              : no_names);
    if (!scan->known.integer_bound) note_missing_values(ctx, reader);
    if (scan->last_row_stands_apart) note_last_row(ctx, &table);
    return status;
}
