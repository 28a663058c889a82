/* The calls that add nodes and edges to a builder, one at a time or by the column. */
#include "graph/assemble.h"
#include "graph/builder.h"

#include <inttypes.h>

enum { BATCH = 128, BATCHES_PER_CHECKPOINT = 4096 };

/* A caller's column of labels, checked. */
typedef struct column {
    simgraph_labels labels;
    int type;
} column;

simgraph_status sg_copy_labels(simgraph_context *ctx, const simgraph_labels *given, uint64_t count,
                               simgraph_labels *labels)
{
    simgraph_status status = sg_copy_options(ctx, given, labels, sizeof *labels);
    if (status || count == 0) return status;
    if (!!labels->strings + !!labels->offsets + !!labels->offsets32 + !!labels->integers != 1)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "set exactly one of strings, offsets, offsets32 and integers");
    if ((labels->offsets || labels->offsets32) && !labels->bytes) return sg_fail_null(ctx);
    for (uint64_t i = 0; !labels->integers && i < count; i++) {
        if (labels->strings && !labels->strings[i])
            return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "label %" PRIu64 " is NULL", i);
        if ((labels->offsets && labels->offsets[i] > labels->offsets[i + 1]) ||
            (labels->offsets32 && labels->offsets32[i] > labels->offsets32[i + 1]))
            return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "the offsets decrease at label %" PRIu64, i);
    }
    return SIMGRAPH_OK;
}

static simgraph_status open_column(simgraph_context *ctx, simgraph_builder *builder,
                                   const simgraph_labels *given, uint64_t count, column *opened)
{
    simgraph_status status = sg_copy_labels(ctx, given, count, &opened->labels);
    if (status) return status;
    const char *type = opened->labels.type;
    return sg_builder_type(ctx, builder, type ? sg_span_of(type) : (sg_span){0}, &opened->type);
}

/* Finds or adds the labels of one or two columns, row by row. Column c's ids start at c × count. */
static simgraph_status add_labels(simgraph_context *ctx, simgraph_builder *builder,
                                  const column *columns, size_t width, uint64_t count,
                                  simgraph_node *ids)
{
    const uint64_t batch_rows = BATCH / width;
    for (uint64_t first = 0, batch = 1; first < count; first += batch_rows, batch++) {
        sg_label_key keys[BATCH];
        char digits[BATCH][SG_DIGITS];
        uint64_t end = SG_MIN(count, first + batch_rows);
        size_t size = 0;
        for (uint64_t row = first; row < end; row++)
            for (size_t c = 0; c < width; c++, size++)
                keys[size] = sg_label_key_of(sg_stored_type(columns[c].type),
                                             sg_label_at(&columns[c].labels, row, digits[size]));
        simgraph_status status = sg_dictionary_add_keys(ctx, &builder->nodes, keys, size);
        if (!status && batch % BATCHES_PER_CHECKPOINT == 0)
            status = sg_checkpoint(ctx, "adding labels", (double)first / (double)count);
        if (status) return status;
        size = 0;
        for (uint64_t row = first; ids && row < end; row++)
            for (size_t c = 0; c < width; c++)
                ids[c * count + row] = keys[size++].slot.id;
    }
    return SIMGRAPH_OK;
}

static simgraph_status add_names(simgraph_context *ctx, simgraph_builder *builder,
                                 const simgraph_labels *given, uint64_t count,
                                 const simgraph_node *nodes)
{
    simgraph_labels names;
    simgraph_status status = sg_copy_labels(ctx, given, count, &names);
    for (uint64_t row = 0; !status && row < count; row++) {
        char digits[SG_DIGITS];
        status = sg_builder_name(ctx, builder, nodes[row], sg_label_at(&names, row, digits));
    }
    return status;
}

simgraph_status simgraph_builder_add_nodes(simgraph_context *ctx, simgraph_builder *builder,
                                           uint64_t count, const simgraph_labels *labels,
                                           const simgraph_labels *names, simgraph_node *nodes)
{
    if (!ctx || !builder || !labels) return sg_fail_null(ctx);
    sg_arena scratch = {0};
    if (names && !nodes) nodes = SG_NEW(ctx, &scratch, simgraph_node, count);
    if (names && !nodes) return scratch.status;
    sg_builder_checkpoint mark = sg_builder_set_mark(builder);
    column opened;
    simgraph_status status = open_column(ctx, builder, labels, count, &opened);
    if (!status) status = add_labels(ctx, builder, &opened, 1, count, nodes);
    if (!status && names) status = add_names(ctx, builder, names, count, nodes);
    if (status) sg_builder_rewind(builder, mark);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status simgraph_builder_add_node(simgraph_context *ctx, simgraph_builder *builder,
                                          const char *type, const char *label, const char *name,
                                          simgraph_node *node)
{
    if (node) *node = SIMGRAPH_NO_NODE;
    if (!ctx || !builder || !label) return sg_fail_null(ctx);
    simgraph_labels labels = {.size = sizeof labels, .type = type, .strings = &label};
    simgraph_labels names = {.size = sizeof names, .strings = &name};
    simgraph_node id = SIMGRAPH_NO_NODE;
    simgraph_status status =
        simgraph_builder_add_nodes(ctx, builder, 1, &labels, name ? &names : NULL, &id);
    if (node && !status) *node = id;
    return status;
}

simgraph_status simgraph_builder_start_relation(simgraph_context *ctx, simgraph_builder *builder,
                                                const simgraph_relation *relation)
{
    if (!ctx || !builder) return sg_fail_null(ctx);
    simgraph_relation given;
    simgraph_status status = sg_copy_options(ctx, relation, &given, sizeof given);
    if (!status) status = sg_check_mirrored(ctx, given.mirrored);
    if (status) return status;
    status = sg_builder_add_relation(
        ctx, builder, (sg_relation){.directed = given.directed, .mirrored = given.mirrored});
    if (!status) builder->relation_open = true;
    return status;
}

/* Adds edges whose ids are in range. */
static simgraph_status append_edges(simgraph_context *ctx, simgraph_builder *builder,
                                    const simgraph_edges *edges)
{
    simgraph_status status = sg_check_values(ctx, edges);
    if (!status && !builder->relation_open)
        status = sg_builder_add_relation(ctx, builder, (sg_relation){0});
    if (status) return status;
    sg_relation *last = builder->relations + builder->relation_count - 1;
    status = sg_relation_append(ctx, &builder->arena, last, edges);
    if (!status) builder->relation_open = true;
    return status;
}

simgraph_status simgraph_builder_add_timed_edges(simgraph_context *ctx, simgraph_builder *builder,
                                                 uint64_t count, const simgraph_node *sources,
                                                 const simgraph_node *targets,
                                                 const double *weights, const double *costs,
                                                 const double *times, bool dates)
{
    if (!ctx || !builder || (count && (!sources || !targets))) return sg_fail_null(ctx);
    simgraph_edges edges = {.count = count,
                            .sources = sources,
                            .targets = targets,
                            .weights = weights,
                            .costs = costs,
                            .times = times,
                            .dates = dates};
    sg_builder_checkpoint mark = sg_builder_set_mark(builder);
    simgraph_status status = sg_check_ids(ctx, count, sources, builder->nodes.count);
    if (!status) status = sg_check_ids(ctx, count, targets, builder->nodes.count);
    if (!status) status = append_edges(ctx, builder, &edges);
    if (status) sg_builder_rewind(builder, mark);
    return status;
}

simgraph_status simgraph_builder_add_edges(simgraph_context *ctx, simgraph_builder *builder,
                                           uint64_t count, const simgraph_node *sources,
                                           const simgraph_node *targets, const double *weights,
                                           const double *costs)
{
    if (!ctx || !builder || (count && (!sources || !targets))) return sg_fail_null(ctx);
    return simgraph_builder_add_timed_edges(ctx, builder, count, sources, targets, weights, costs,
                                            NULL, false);
}

simgraph_status simgraph_builder_add_edge(simgraph_context *ctx, simgraph_builder *builder,
                                          simgraph_node source, simgraph_node target)
{
    return simgraph_builder_add_edges(ctx, builder, 1, &source, &target, NULL, NULL);
}

simgraph_status simgraph_builder_add_labeled_timed_edges(simgraph_context *ctx,
                                                         simgraph_builder *builder, uint64_t count,
                                                         const simgraph_labels *sources,
                                                         const simgraph_labels *targets,
                                                         const double *weights, const double *costs,
                                                         const double *times, bool dates)
{
    if (!ctx || !builder || !sources || !targets) return sg_fail_null(ctx);
    sg_arena scratch = {0};
    simgraph_node *ids = sg_allocate(ctx, &scratch, count, 2 * sizeof *ids, false);
    if (!ids) return scratch.status;
    simgraph_edges edges = {.count = count,
                            .sources = ids,
                            .targets = ids + count,
                            .weights = weights,
                            .costs = costs,
                            .times = times,
                            .dates = dates};
    sg_builder_checkpoint mark = sg_builder_set_mark(builder);
    column ends[2];
    simgraph_status status = open_column(ctx, builder, sources, count, &ends[0]);
    if (!status) status = open_column(ctx, builder, targets, count, &ends[1]);
    if (!status && !ends[0].labels.type != !ends[1].labels.type)
        status = sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "give a type for both ends, or for neither");
    if (!status) status = add_labels(ctx, builder, ends, 2, count, ids);
    if (!status) status = append_edges(ctx, builder, &edges);
    if (status) sg_builder_rewind(builder, mark);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status simgraph_builder_add_labeled_edges(simgraph_context *ctx, simgraph_builder *builder,
                                                   uint64_t count, const simgraph_labels *sources,
                                                   const simgraph_labels *targets,
                                                   const double *weights, const double *costs)
{
    if (!ctx || !builder || !sources || !targets) return sg_fail_null(ctx);
    return simgraph_builder_add_labeled_timed_edges(ctx, builder, count, sources, targets, weights,
                                                    costs, NULL, false);
}
