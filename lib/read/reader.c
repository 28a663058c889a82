/* The calls by which a parser fills a builder, and what the caller's options make of them. */
#include "base/text.h"
#include "graph/assemble.h"
#include "graph/builder.h"
#include "read/format.h"

#include <inttypes.h>

simgraph_status sg_reader_type(simgraph_context *ctx, sg_reader *reader, sg_span name, int *type)
{
    const simgraph_read_options *options = &reader->options;
    if (options->source_type && !sg_span_equals(name, sg_span_of(options->source_type)) &&
        !sg_span_equals(name, sg_span_of(options->target_type)))
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "the file has its own types, such as '%.*s'; leave out " SG_SETTING("types"), SG_SHOWN(name));
    return sg_builder_type(ctx, reader->builder, name, type);
}

simgraph_status sg_reader_two_mode(simgraph_context *ctx, sg_reader *reader,
                                   const char *source_type, const char *target_type)
{
    if (reader->types[0] != SG_ANY_TYPE) return SIMGRAPH_OK;
    simgraph_status status =
        sg_reader_type(ctx, reader, sg_span_of(source_type), &reader->types[0]);
    if (!status) status = sg_reader_type(ctx, reader, sg_span_of(target_type), &reader->types[1]);
    if (!status) sg_reader_note(ctx, reader, "types %s and %s", source_type, target_type);
    return status;
}

simgraph_status sg_reader_node(simgraph_context *ctx, sg_reader *reader, int type, sg_span label,
                               simgraph_node *node)
{
    simgraph_status status = SIMGRAPH_OK;
    if (type == SG_ANY_TYPE) status = sg_builder_type(ctx, reader->builder, (sg_span){0}, &type);
    if (status) return status;
    return sg_dictionary_add(ctx, &reader->builder->nodes, sg_stored_type(type), label, node);
}

simgraph_status sg_reader_numbered_nodes(simgraph_context *ctx, sg_reader *reader, int type,
                                         uint64_t first, uint64_t count, simgraph_node **nodes)
{
    enum { BATCH = 128, DIGITS = 20, BYTES_PER_NODE = 80, NODES_PER_CHECKPOINT = 1 << 20 };
    *nodes = NULL;
    if (count > SG_MAX_NODES)
        return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT, "%" PRIu64 " nodes are more than the limit of %d",
                       count, SG_MAX_NODES);
    simgraph_status status =
        sg_memory_require(ctx, (double)count * BYTES_PER_NODE, "a graph with that many nodes",
                          "check the file, or " SG_RAISE_MEMORY);
    if (!status && type == SG_ANY_TYPE)
        status = sg_builder_type(ctx, reader->builder, (sg_span){0}, &type);
    if (status) return status;
    *nodes = SG_NEW(ctx, &reader->scratch, simgraph_node, count);
    if (!*nodes) return reader->scratch.status;
    for (uint64_t done = 0; !status && done < count; done += BATCH) {
        sg_label_key keys[BATCH];
        char digits[BATCH][DIGITS];
        size_t size = SG_MIN(count - done, BATCH);
        for (size_t i = 0; i < size; i++)
            keys[i] =
                sg_label_key_of(sg_stored_type(type),
                                sg_integer_label((int64_t)(first + done + i), digits[i] + DIGITS));
        status = sg_dictionary_add_keys(ctx, &reader->builder->nodes, keys, size);
        for (size_t i = 0; i < size; i++)
            (*nodes)[done + i] = keys[i].slot.id;
        if (!status && done % NODES_PER_CHECKPOINT == 0) status = sg_checkpoint(ctx, NULL, 0);
    }
    return status;
}

simgraph_status sg_reader_name(simgraph_context *ctx, sg_reader *reader, simgraph_node node,
                               sg_span name)
{
    return sg_builder_name(ctx, reader->builder, node, name);
}

static sg_relation relation_for(sg_edge_kind kind, const simgraph_read_options *options)
{
    bool arcs = kind == SG_EDGE_ARC || kind == SG_EDGE_ENTRY;
    bool on_request = options->direction == SIMGRAPH_DIRECTION_DIRECTED;
    sg_relation relation = {.mirrored = options->mirrored, .times_unasked = !options->time};
    relation.directed = arcs ? options->direction != SIMGRAPH_DIRECTION_UNDIRECTED
                             : on_request && kind == SG_EDGE_PLAIN;
    relation.may_be_symmetric = kind == SG_EDGE_ENTRY && !on_request;
    if ((arcs || options->count_repeats) && relation.mirrored == SIMGRAPH_MIRRORED_EQUAL)
        relation.mirrored = SIMGRAPH_MIRRORED_SUM;
    return relation;
}

simgraph_status sg_reader_declare(simgraph_context *ctx, sg_reader *reader, sg_edge_kind kind)
{
    if (reader->relations[kind]) return SIMGRAPH_OK;
    simgraph_builder *builder = reader->builder;
    sg_relation relation = relation_for(kind, &reader->options);
    size_t size = strlen(reader->input->name) + 1;
    char *file = SG_NEW(ctx, &builder->arena, char, size);
    if (!file) return sg_arena_recover(&builder->arena);
    relation.file = memcpy(file, reader->input->name, size);
    simgraph_status status = sg_builder_add_relation(ctx, builder, relation);
    if (status) return status;
    reader->relations[kind] = builder->relation_count;
    /* Beside arcs, an edge that the file calls undirected goes both ways, even with --directed. */
    if (reader->relations[SG_EDGE_ARC] && reader->relations[SG_EDGE_PLAIN])
        builder->relations[reader->relations[SG_EDGE_PLAIN] - 1].directed = false;
    return SIMGRAPH_OK;
}

simgraph_status sg_reader_edges(simgraph_context *ctx, sg_reader *reader, sg_edge_kind kind,
                                const simgraph_edges *edges)
{
    simgraph_status status = sg_reader_declare(ctx, reader, kind);
    if (status) return status;
    simgraph_builder *builder = reader->builder;
    return sg_relation_append(ctx, &builder->arena,
                              builder->relations + reader->relations[kind] - 1, edges);
}

simgraph_status sg_reader_edge(simgraph_context *ctx, sg_reader *reader, sg_edge_kind kind,
                               simgraph_node source, simgraph_node target, const double *weight,
                               const double *cost)
{
    if (reader->options.unweighted) weight = NULL;
    if (weight && !sg_weight_is_readable(*weight, reader->options.min_weight)) {
        simgraph_status status = sg_fail_amount(ctx, "weight", *weight);
        sg_append_message(ctx, "%s", *weight < 0 ? SG_NEGATIVE_ADVICE : SG_WEIGHT_ADVICE);
        return status;
    }
    if (cost && !sg_amount_is_valid(*cost)) return sg_fail_amount(ctx, "cost", *cost);
    simgraph_edges edge = {
        .count = 1, .sources = &source, .targets = &target, .weights = weight, .costs = cost};
    return sg_reader_edges(ctx, reader, kind, &edge);
}

void sg_reader_note(const simgraph_context *ctx, sg_reader *reader, const char *format, ...)
{
    char note[sizeof reader->notes];
    va_list arguments;
    va_start(arguments, format);
    sg_format_list(ctx, note, sizeof note, format, arguments);
    va_end(arguments);
    sg_append_name(ctx, reader->notes, sizeof reader->notes, note);
}
