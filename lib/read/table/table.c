/* Reads an edge table into a builder. */
#include "read/table/table.h"

#include "graph/builder.h"
#include "read/table/integers.h"
#include "read/table/scan.h"

#include <inttypes.h>

typedef struct edge_table {
    sg_table_scan scan;
    sg_reader *reader;
    uint32_t earlier_nodes; /* from other files */
    uint64_t rows_without_edges;
    sg_numbered_nodes numbered[2];
} edge_table;

static void update_known(edge_table *table)
{
    const simgraph_builder *builder = table->reader->builder;
    table->scan.known = (sg_known_nodes){builder->nodes.index,
                                         sg_dictionary_strings(&builder->nodes),
                                         {table->reader->types[0], table->reader->types[1]},
                                         &builder->types,
                                         table->scan.known.integer_bound};
}

static simgraph_status add_missed_nodes(simgraph_context *ctx, edge_table *table, sg_chunk *chunk)
{
    simgraph_status status = sg_dictionary_add_keys(ctx, &table->reader->builder->nodes,
                                                    chunk->misses, chunk->miss_count);
    update_known(table);
    for (uint32_t i = 0; i < chunk->miss_count; i++) {
        if (chunk->misses[i].slot.id == SIMGRAPH_NO_NODE) {
            table->scan.input->line += sg_chunk_line(chunk, chunk->misses[i].text);
            break;
        }
        chunk->ids[chunk->miss_positions[i]] = chunk->misses[i].slot.id;
    }
    return status;
}

static simgraph_status add_numbered_nodes(simgraph_context *ctx, edge_table *table, sg_chunk *chunk)
{
    sg_reader *reader = table->reader;
    sg_numbered_nodes *ends[2] = {table->numbered,
                                  table->numbered + (reader->types[0] != reader->types[1])};
    return sg_number_nodes(ctx, &reader->scratch, &reader->builder->nodes, ends, chunk->count,
                           chunk->ids, chunk->ids + chunk->capacity);
}

static simgraph_status add_names(simgraph_context *ctx, edge_table *table, const sg_chunk *chunk)
{
    const simgraph_node *nodes = chunk->ids + (table->scan.layout.named_end ? chunk->capacity : 0);
    for (uint32_t i = 0; i < chunk->count; i++) {
        simgraph_status status = sg_reader_name(ctx, table->reader, nodes[i], chunk->names[i]);
        if (!status) continue;
        table->scan.input->line += sg_chunk_line(chunk, chunk->names[i].text);
        return status;
    }
    return SIMGRAPH_OK;
}

/* Makes room at once for the rows that the first chunk promises, which saves moving them later. */
static simgraph_status expect_rows(simgraph_context *ctx, const edge_table *table,
                                   const sg_chunk *chunk)
{
    const sg_input *input = table->scan.input;
    simgraph_builder *builder = table->reader->builder;
    uint32_t relation = table->reader->relations[table->scan.layout.kind];
    if (!relation || builder->relations[relation - 1].count != chunk->count || !chunk->count ||
        chunk->stop)
        return SIMGRAPH_OK;
    double row_bytes = (double)(chunk->reached - chunk->cutter.start) / chunk->count;
    uint64_t rows = (uint64_t)((double)input->stored_size / row_bytes);
    if (rows > sg_memory_available(ctx) / 256) return SIMGRAPH_OK; /* the guess may be too high */
    return sg_relation_reserve(ctx, &builder->arena, builder->relations + relation - 1, rows);
}

static simgraph_status take_chunk(simgraph_context *ctx, sg_table_scan *scan, sg_chunk *chunk)
{
    edge_table *table = (edge_table *)scan;
    simgraph_status status = scan->known.integer_bound ? add_numbered_nodes(ctx, table, chunk)
                                                       : add_missed_nodes(ctx, table, chunk);
    if (!status && chunk->names) status = add_names(ctx, table, chunk);
    for (uint32_t first = 0, end; !status && first < chunk->count; first = end) {
        const uint8_t kind = chunk->kinds[first];
        /* The kinds are all the same if they equal themselves one place on. */
        end = first || memcmp(chunk->kinds, chunk->kinds + 1, chunk->count - 1) != 0 ? first + 1
                                                                                     : chunk->count;
        while (end < chunk->count && chunk->kinds[end] == kind)
            end++;
        simgraph_edges run = {.count = end - first,
                              .sources = chunk->ids + first,
                              .targets = chunk->ids + chunk->capacity + first,
                              .weights = chunk->has_amounts[0] ? chunk->amounts[0] + first : NULL,
                              .costs = chunk->has_amounts[1] ? chunk->amounts[1] + first : NULL,
                              .times =
                                  chunk->has_amounts[2] && sg_has_column(&scan->layout, SG_TIME)
                                      ? chunk->amounts[2] + first
                                      : NULL,
                              .dates = scan->layout.time_form == SG_TIME_DATE};
        if (kind == SG_NO_EDGE)
            table->rows_without_edges += run.count;
        else
            status = sg_reader_edges(ctx, table->reader, kind, &run);
    }
    return status ? status : expect_rows(ctx, table, chunk);
}

static simgraph_status meet_type(simgraph_context *ctx, sg_table_scan *scan, sg_span name)
{
    int type;
    return sg_reader_type(ctx, ((edge_table *)scan)->reader, name, &type);
}

/* Says where the times are from, or has the reader take back those of a column that has turned
 * out to hold something else. */
static void finish_times(const simgraph_context *ctx, sg_reader *reader,
                         const sg_table_layout *layout)
{
    if (sg_has_column(layout, SG_TIME) && layout->time_form) {
        sg_reader_note(ctx, reader, "times from column %s", layout->titles[SG_TIME]);
        return;
    }
    if (*layout->titles[SG_TIME])
        sg_reader_note(ctx, reader, "column %s holds other things than times",
                       layout->titles[SG_TIME]);
    reader->options.no_time = true;
}

static void note_table(const simgraph_context *ctx, const edge_table *table)
{
    const sg_table_layout *layout = &table->scan.layout;
    if (layout->decimal_mark == ',') sg_reader_note(ctx, table->reader, "decimal commas");
    if (table->scan.repeated_headers)
        sg_reader_note(ctx, table->reader, "header repeated in %" PRIu64 " of the rows",
                       table->scan.repeated_headers);
    if (table->scan.footer[0])
        sg_reader_note(ctx, table->reader, "footer '%s' skipped", table->scan.footer);
    if (table->rows_without_edges && sg_has_column(layout, SG_TARGET))
        sg_reader_note(ctx, table->reader, "no target in %" PRIu64 " of the rows",
                       table->rows_without_edges);
}

/* Keeps the array of numbered nodes in proportion to the input, as far as its size is known. */
static uint32_t integer_bound(const simgraph_context *ctx, const edge_table *table)
{
    const sg_table_layout *layout = &table->scan.layout;
    const sg_input *input = table->scan.input;
    if (table->earlier_nodes || layout->split.length || layout->lists_neighbors ||
        !sg_has_column(layout, SG_TARGET) || sg_has_column(layout, SG_SOURCE_TYPE) ||
        sg_is_digit(layout->dialect.separator))
        return 0;
    uint64_t bound =
        input->ended ? input->available + 1024 : SG_MAX(input->stored_size / 4, 1 << 22);
    return (uint32_t)SG_MIN(SG_MIN(bound, sg_memory_available(ctx) / 64), UINT32_MAX);
}

static simgraph_status start_table(simgraph_context *ctx, edge_table *table, bool lists_neighbors)
{
    sg_reader *reader = table->reader;
    simgraph_read_options *options = &reader->options;
    if (options->type_attribute)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       SG_SETTING("type-attribute") " does not apply to a table; use " SG_SETTING("types") ", or columns named "
                                    "source_type and target_type");
    sg_table_request request = {
        options, NULL, options->source_column && !options->target_column ? 1 : 2, lists_neighbors};
    sg_table_layout *layout = &table->scan.layout;
    simgraph_status status = sg_find_layout(ctx, &reader->scratch, reader->input, &request, layout);
    if (status) return status;
    sg_reader_note(ctx, reader, "%s", layout->notes);
    reader->weights_only_choose |= layout->weights_only_choose;
    /* Where KONECT counts edges, a pair that comes both ways is two of them. */
    if (layout->is_konect && layout->amounts_are_optional && !options->mirrored)
        options->mirrored = SIMGRAPH_MIRRORED_SUM;
    if (layout->kind == SG_EDGE_ENTRY && options->direction) layout->kind = SG_EDGE_ARC;
    if (layout->two_mode) status = sg_reader_two_mode(ctx, reader, "left", "right");
    if (!status && reader->types[0] == SG_ANY_TYPE && !sg_has_column(layout, SG_SOURCE_TYPE))
        status = sg_reader_type(ctx, reader, (sg_span){0}, &reader->types[0]);
    if (!status && layout->kind == SG_EDGE_ARC)
        status = sg_reader_declare(ctx, reader, SG_EDGE_ARC);
    update_known(table);
    table->scan.known.integer_bound = integer_bound(ctx, table);
    for (int end = 0; end < 2; end++)
        table->numbered[end].type = sg_stored_type(reader->types[end]);
    return status;
}

static simgraph_status parse(simgraph_context *ctx, sg_reader *reader, bool lists_neighbors)
{
    edge_table table = {
        .scan = {.input = reader->input, .take = take_chunk, .meet_type = meet_type},
        .reader = reader,
        .earlier_nodes = reader->builder->nodes.count};
    simgraph_status status = start_table(ctx, &table, lists_neighbors);
    if (!status) status = sg_scan_table(ctx, &table.scan);
    if (status) return status;
    finish_times(ctx, reader, &table.scan.layout);
    note_table(ctx, &table);
    return sg_check_ambiguities(ctx, reader, &table.scan, table.earlier_nodes);
}

static simgraph_status parse_table(simgraph_context *ctx, sg_reader *reader)
{
    return parse(ctx, reader, false);
}

static simgraph_status parse_adjacency_list(simgraph_context *ctx, sg_reader *reader)
{
    return parse(ctx, reader, true);
}

const sg_file_format sg_table_format = {.name = "table", .title = "table", .parse = parse_table};
const sg_file_format sg_adjacency_list_format = {
    .name = "adjlist", .title = "adjacency list", .parse = parse_adjacency_list};
