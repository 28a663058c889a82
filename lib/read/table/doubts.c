#include "read/table/doubts.h"

#include "base/bits.h"
#include "graph/builder.h"
#include "read/table/numbers.h"

#include <inttypes.h>

typedef struct finished_table {
    sg_reader *reader;
    const sg_layout *layout;
    uint32_t earlier_nodes;
} finished_table;

/* The one relation of a table without a column of directions, or NULL. */
static const sg_relation *relation_of(const finished_table *table)
{
    uint32_t relation = table->reader->relations[table->layout->kind];
    return relation ? table->reader->builder->relations + relation - 1 : NULL;
}

/* Whether an end of the first edge is a node in another row, or in another file. */
static bool first_row_comes_again(const finished_table *table, const simgraph_node ends[2])
{
    const sg_relation *edges = relation_of(table);
    if (!edges || SG_MIN(ends[0], ends[1]) < table->earlier_nodes) return true;
    bool listed = table->layout->split.length > 0;
    for (uint64_t i = 1; i < edges->count; i++) {
        bool same_row = edges->sources[i] == ends[0] && (listed || edges->targets[i] == ends[1]);
        if (same_row && listed) return true; /* a header would list no targets */
        for (int end = 0; !same_row && end < 2; end++)
            if (edges->sources[i] == ends[end] || edges->targets[i] == ends[end]) return true;
    }
    return false;
}

static simgraph_status check_first_row(simgraph_context *ctx, const finished_table *table)
{
    const sg_layout *layout = table->layout;
    if (layout->first_row != SG_PERHAPS_DATA && layout->first_row != SG_PERHAPS_HEADER)
        return SIMGRAPH_OK;
    sg_span labels[2];
    simgraph_node ends[2];
    bool among_rows = false;
    for (int end = 0; end < 2; end++) {
        labels[end] = sg_span_of(layout->first_labels[end]);
        ends[end] = sg_dictionary_find(&table->reader->builder->nodes,
                                       sg_stored_type(table->reader->types[end]), labels[end]);
        among_rows |= ends[end] != SIMGRAPH_NO_NODE;
    }
    if (layout->first_row == SG_PERHAPS_HEADER ? !among_rows : first_row_comes_again(table, ends))
        return SIMGRAPH_OK;
    table->reader->input->line = layout->first_line;
    return sg_fail_first_row(ctx, labels[0], labels[1]);
}

/* User 1 is not movie 1, though nothing in the file says so. */
static simgraph_status check_shared_ids(simgraph_context *ctx, const finished_table *table)
{
    const sg_layout *layout = table->layout;
    sg_reader *reader = table->reader;
    const sg_relation *edges = relation_of(table);
    if (!layout->ends_differ || reader->builder->types.count || !edges) return SIMGRAPH_OK;
    const sg_dictionary *nodes = &reader->builder->nodes;
    uint64_t *is_source =
        SG_NEW_ZEROED(ctx, &reader->scratch, uint64_t, sg_bit_words(nodes->count));
    if (!is_source) return reader->scratch.status;
    for (uint64_t i = 0; i < edges->count; i++)
        sg_bit_set(is_source, edges->sources[i]);
    for (uint64_t i = 0; i < edges->count; i++)
        if (sg_bit(is_source, edges->targets[i]))
            return sg_fail(
                ctx, SIMGRAPH_ERROR_INPUT,
                "columns %s and %s both hold the id '%.*s'; say " SG_SETTING("types A,B") " if they are "
                                 "two kinds of node, or " SG_SETTING("types A,A") " if they are one", layout->titles[SG_SOURCE],
                                     layout->titles[SG_TARGET],
                                     SG_SHOWN(sg_dictionary_label(nodes, edges->targets[i])));
    return SIMGRAPH_OK;
}

/* Some programs write "NODES EDGES" above the edges. In a short table that may be chance. */
static simgraph_status check_sizes_row(simgraph_context *ctx, const finished_table *table)
{
    enum { ENOUGH_EDGES = 10 };
    const sg_layout *layout = table->layout;
    sg_reader *reader = table->reader;
    const sg_relation *edges = relation_of(table);
    if (layout->has_header || reader->options.header || !edges || edges->count <= ENOUGH_EDGES)
        return SIMGRAPH_OK;
    double sizes[2];
    for (int end = 0; end < 2; end++)
        if (!sg_cell_number(ctx, sg_span_of(layout->first_labels[end]), 0, sizes + end))
            return SIMGRAPH_OK;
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
    for (size_t i = 0; i < SG_LENGTH(words); i++)
        for (int end = 0; end < 2; end++)
            if (sg_dictionary_find(&reader->builder->nodes, sg_stored_type(reader->types[end]),
                                   sg_span_of(words[i])) != SIMGRAPH_NO_NODE) {
                sg_reader_note(ctx, reader, "'%s' read as a node", words[i]);
                return;
            }
}

/* Text pasted from a web page may differ from its twin only by no-break spaces. */
static void note_lookalikes(const simgraph_context *ctx, const finished_table *table)
{
    const sg_dictionary *nodes = &table->reader->builder->nodes;
    if (!nodes->count || !memchr(nodes->bytes, '\xa0', nodes->offsets[nodes->count])) return;
    for (uint32_t node = table->earlier_nodes; node < nodes->count; node++) {
        sg_span label = sg_dictionary_label(nodes, node);
        char plain[256];
        size_t length = 0;
        if (label.length > sizeof plain || !strstr(label.text, "\u00a0")) continue;
        for (size_t i = 0; i < label.length; i++) {
            bool no_break = label.text[i] == '\xc2' && label.text[i + 1] == '\xa0';
            plain[length++] = (char)(no_break ? ' ' : label.text[i]);
            i += no_break;
        }
        sg_span twin = sg_span_trim((sg_span){plain, length});
        if (sg_dictionary_find(nodes, nodes->types[node], twin) == SIMGRAPH_NO_NODE) continue;
        sg_reader_note(ctx, table->reader, "'%.*s' is a second node with a no-break space",
                       SG_SHOWN(twin));
        return;
    }
}

/* A last row that stands apart, and whose ends are nowhere else, may be a footer of any wording. */
static void note_last_row(const simgraph_context *ctx, const finished_table *table)
{
    const sg_relation *edges = relation_of(table);
    const sg_dictionary *nodes = &table->reader->builder->nodes;
    if (!edges || edges->count < 2) return;
    simgraph_node source = edges->sources[edges->count - 1];
    for (uint64_t i = 0; i + 1 < edges->count; i++) /* ids follow first appearance */
        if (SG_MAX(edges->sources[i], edges->targets[i]) >= source) return;
    if (source >= table->earlier_nodes && edges->targets[edges->count - 1] > source)
        sg_reader_note(ctx, table->reader,
                       "last row '%.*s' read as an edge (delete it if a footer)",
                       SG_SHOWN(sg_dictionary_label(nodes, source)));
}

/* Whether the label is two or more other labels, with this sign between them. */
static bool is_list_of_nodes(const sg_dictionary *nodes, simgraph_node node, char sign)
{
    sg_span label = sg_dictionary_label(nodes, node);
    const char *end = label.text + label.length;
    if (!memchr(label.text, sign, label.length)) return false;
    for (const char *item = label.text; item < end;) {
        const char *stop = memchr(item, sign, (size_t)(end - item));
        sg_span part = sg_span_trim((sg_span){item, (size_t)((stop ? stop : end) - item)});
        if (sg_dictionary_find(nodes, nodes->types[node], part) == SIMGRAPH_NO_NODE) return false;
        item = stop ? stop + 1 : end;
    }
    return true;
}

static void note_lists(const simgraph_context *ctx, const finished_table *table)
{
    const sg_relation *edges = relation_of(table);
    const sg_dictionary *nodes = &table->reader->builder->nodes;
    if (!edges || table->layout->split.length) return;
    for (uint64_t i = 0; i < SG_MIN(edges->count, SG_SAMPLE_ROWS); i++)
        for (const char *sign = ",;|"; *sign; sign++)
            if (is_list_of_nodes(nodes, edges->targets[i], *sign)) {
                sg_reader_note(ctx, table->reader,
                               "'%.*s' read as one node (if a list, say --split '%c')",
                               SG_SHOWN(sg_dictionary_label(nodes, edges->targets[i])), *sign);
                return;
            }
}

simgraph_status sg_check_doubts(simgraph_context *ctx, sg_reader *reader, const sg_scan *scan,
                                uint32_t earlier_nodes)
{
    const finished_table table = {reader, &scan->layout, earlier_nodes};
    reader->input->line = 0;
    simgraph_status status = check_first_row(ctx, &table);
    if (!status) status = check_sizes_row(ctx, &table);
    if (!status) status = check_shared_ids(ctx, &table);
    note_missing_values(ctx, reader);
    note_lookalikes(ctx, &table);
    note_lists(ctx, &table);
    if (scan->footer.stands_apart) note_last_row(ctx, &table);
    return status;
}
