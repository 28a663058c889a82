/* The list of formats, and the small parts of parsing that several of them need. */
#include "read/formats/formats.h"

#include "base/text.h"
#include "graph/assemble.h"
#include "graph/builder.h"

#include <inttypes.h>

const sg_file_format *const sg_file_formats[] = {
    &sg_snapshot_format, &sg_matrix_market_format, &sg_graphml_format, &sg_gexf_format,
    &sg_pajek_format,    &sg_gml_format,           &sg_metis_format,   NULL};

sg_span sg_span_strip(sg_span span)
{
    while (span.length && sg_is_space(span.text[span.length - 1]))
        span.length--;
    while (span.length && sg_is_space(span.text[0]))
        span = sg_span_after(span, 1);
    return span;
}

sg_span sg_skip_comments(sg_span text, char comment)
{
    for (bool inside = false; text.length; text = sg_span_after(text, 1)) {
        inside = (inside || text.text[0] == comment) && !sg_is_line_end(text.text[0]);
        if (!inside && !sg_is_space(text.text[0])) break;
    }
    return text;
}

simgraph_status sg_next_data_line(simgraph_context *ctx, sg_input *input, sg_span *line)
{
    for (;;) {
        simgraph_status status = sg_input_line(ctx, input, line);
        if (status || !line->text) return status;
        *line = sg_span_trim(*line);
        if (line->length && line->text[0] != '%') return SIMGRAPH_OK;
    }
}

bool sg_parse_count(sg_span word, uint64_t *value)
{
    const uint64_t huge = (uint64_t)1 << 59;
    *value = 0;
    for (size_t i = 0; i < word.length; i++) {
        if (!sg_is_digit(word.text[i])) return false;
        *value = SG_MIN(*value * 10 + (uint64_t)(word.text[i] - '0'), huge);
    }
    return word.length > 0;
}

simgraph_status sg_parse_index(simgraph_context *ctx, sg_span word, uint64_t count, uint32_t *index)
{
    uint64_t number = 0;
    if (word.length == 0) return sg_fail_input(ctx, "a node's number is missing");
    if (!sg_parse_count(word, &number) || number == 0 || number > count)
        return sg_fail_input(ctx, "'%.*s' is not a node's number, which runs from 1 to %" PRIu64,
                             SG_SHOWN(word), count);
    *index = (uint32_t)(number - 1);
    return SIMGRAPH_OK;
}

static simgraph_status parse_amount(simgraph_context *ctx, const char *role, sg_span word,
                                    double *value)
{
    if (word.length == 0) return sg_fail_input(ctx, "the %s is missing", role);
    if (sg_parse_number(ctx, word.text, word.length, value)) return SIMGRAPH_OK;
    return sg_fail_input(ctx, "the %s '%.*s' is not a number", role, SG_SHOWN(word));
}

simgraph_status sg_parse_weight(simgraph_context *ctx, const sg_reader *reader, sg_span word,
                                double *weight)
{
    simgraph_status status = parse_amount(ctx, "weight", word, weight);
    if (!status && !sg_weight_is_readable(*weight, reader->options.min_weight)) {
        status = sg_fail_amount(ctx, "weight", *weight);
        if (*weight < 0) sg_append_message(ctx, SG_NEGATIVE_ADVICE);
    }
    if (status) sg_append_message(ctx, SG_WEIGHT_ADVICE);
    return status;
}

simgraph_status sg_parse_cost(simgraph_context *ctx, sg_span word, double *cost)
{
    simgraph_status status = parse_amount(ctx, "cost", word, cost);
    return status || sg_amount_is_valid(*cost) ? status : sg_fail_amount(ctx, "cost", *cost);
}

simgraph_status sg_parse_cell(simgraph_context *ctx, const sg_reader *reader, sg_span word,
                              double *value)
{
    if (!sg_parse_number(ctx, word.text, word.length, value))
        return sg_fail_input(ctx, "the value '%.*s' is not a number", SG_SHOWN(word));
    if (reader->options.unweighted) *value = *value != 0;
    return SIMGRAPH_OK;
}

simgraph_status sg_check_declared_nodes(simgraph_context *ctx, sg_input *input, uint64_t count)
{
    if (count > SG_MAX_NODES)
        return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT,
                       "the file declares more nodes than the limit of %d", SG_MAX_NODES);
    if (count <= SG_FREE_NODES) return SIMGRAPH_OK;
    size_t bytes = (count - SG_FREE_NODES) / SG_NODES_PER_BYTE;
    simgraph_status status = sg_input_fill(ctx, input, bytes);
    if (status || input->available >= bytes) return status;
    return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT,
                   "the file declares %" PRIu64 " nodes, but the limit is %d and %d more for each "
                   "byte that follows; if the count is right, give the edges as an edge list",
                   count, SG_FREE_NODES, SG_NODES_PER_BYTE);
}

simgraph_status sg_check_one_mode(simgraph_context *ctx, const sg_reader *reader)
{
    if (reader->types[0] == reader->types[1]) return SIMGRAPH_OK;
    return sg_fail(
        ctx, SIMGRAPH_ERROR_ARGUMENT,
        SG_SETTING("types") " names two types, but this file's nodes are not in two sets; leave it "
                            "out, or name one type, or a node attribute with " SG_SETTING("type-attribute"));
}

simgraph_status sg_text_append(simgraph_context *ctx, sg_arena *arena, sg_text_buffer *buffer,
                               sg_span piece)
{
    size_t length = buffer->length + piece.length;
    if (length > SG_MAX_LABEL)
        return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT, "a value is longer than the limit of %d bytes",
                       SG_MAX_LABEL);
    if (length >= buffer->capacity) {
        size_t capacity = 2 * length + 64;
        buffer->text = sg_grow(ctx, arena, buffer->text, capacity, 1);
        if (arena->status) return arena->status;
        buffer->capacity = capacity;
    }
    memcpy(buffer->text + buffer->length, piece.text, piece.length);
    buffer->length = length;
    return SIMGRAPH_OK;
}

simgraph_status sg_time_last_edge(simgraph_context *ctx, sg_reader *reader, sg_edge_kind kind,
                                  double time, bool is_date)
{
    /* No edges, but a column of times, make the relation keep times. */
    simgraph_status status =
        sg_reader_edges(ctx, reader, kind, &(simgraph_edges){.times = &time, .dates = is_date});
    if (status) return status;
    sg_relation *relation = reader->builder->relations + reader->relations[kind] - 1;
    relation->times[relation->count - 1] = time;
    return SIMGRAPH_OK;
}
