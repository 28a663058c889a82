/* Arrow streams in: edges for a builder, and columns of labels.
 *
 * A batch is taken in slices, so that adding edges needs little memory beside the builder's, and a
 * cancel is heard, however large the producer's batches are. */
#include "exchange/field.h"
#include "graph/builder.h"

#include <errno.h>
#include <simgraph/exchange.h>
#include <simgraph/read.h>

enum { SLICE_ROWS = 1 << 14 };

typedef simgraph_status (*slice_taker)(simgraph_context *ctx, void *state,
                                       const struct ArrowArray *batch, int64_t first,
                                       int64_t count);

static simgraph_status check_stream(simgraph_context *ctx, struct ArrowArrayStream *stream,
                                    int code)
{
    if (!code) return SIMGRAPH_OK;
    const char *message = stream->get_last_error(stream);
    simgraph_status status = code == ENOMEM ? SIMGRAPH_ERROR_MEMORY : SIMGRAPH_ERROR_IO;
    return sg_fail(ctx, code == ECANCELED ? SIMGRAPH_ERROR_CANCELLED : status,
                   "the Arrow stream failed with error %d: %s", code,
                   message ? message : "it gave no cause");
}

static simgraph_status read_schema(simgraph_context *ctx, struct ArrowArrayStream *stream,
                                   struct ArrowSchema *schema)
{
    if (!stream->release)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "the Arrow stream was already released");
    simgraph_status status = check_stream(ctx, stream, stream->get_schema(stream, schema));
    if (status) schema->release = NULL;
    return status;
}

static simgraph_status read_slices(simgraph_context *ctx, struct ArrowArrayStream *stream,
                                   slice_taker take, void *state)
{
    for (;;) {
        struct ArrowArray batch = {0};
        simgraph_status status = check_stream(ctx, stream, stream->get_next(stream, &batch));
        if (status || !batch.release) return status;
        for (int64_t first = 0; !status && first < batch.length; first += SLICE_ROWS) {
            status = take(ctx, state, &batch, first, SG_MIN(batch.length - first, SLICE_ROWS));
            if (!status) status = sg_checkpoint(ctx, NULL, 0);
        }
        batch.release(&batch);
        if (status) return status;
    }
}

static void release(struct ArrowArrayStream *stream, struct ArrowSchema *schema)
{
    if (schema->release) schema->release(schema);
    if (stream && stream->release) stream->release(stream);
}

static simgraph_labels labels_of(const sg_field *field, const char *type)
{
    return (simgraph_labels){.size = sizeof(simgraph_labels),
                             .type = type,
                             .bytes = field->bytes,
                             .offsets = field->bytes ? field->offsets : NULL,
                             .integers = field->bytes ? NULL : field->integers};
}

enum { SOURCE, TARGET, WEIGHT, COST, TIME, FIELD_COUNT };

typedef struct edge_table {
    simgraph_builder *builder;
    simgraph_arrow_edges options;
    sg_field fields[FIELD_COUNT]; /* one that is not used has no name */
} edge_table;

static simgraph_status open_fields(simgraph_context *ctx, const struct ArrowSchema *schema,
                                   edge_table *table)
{
    static const sg_field_use USES[] = {SG_FIELD_LABELS, SG_FIELD_LABELS, SG_FIELD_AMOUNTS,
                                        SG_FIELD_AMOUNTS, SG_FIELD_TIMES};
    if (!sg_schema_is_table(schema))
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "the Arrow stream is one column, not a table");
    const simgraph_arrow_edges *options = &table->options;
    const char *names[] = {options->source ? options->source : "source",
                           options->target ? options->target : "target", options->weight,
                           options->cost, options->time};
    if (!names[WEIGHT] && sg_schema_has_column(schema, "weight")) names[WEIGHT] = "weight";
    if (options->unweighted) names[WEIGHT] = NULL;
    simgraph_status status = SIMGRAPH_OK;
    for (int i = 0; !status && i < FIELD_COUNT; i++)
        if (names[i]) status = sg_field_open(ctx, schema, names[i], USES[i], table->fields + i);
    return status;
}

static simgraph_status take_edges(simgraph_context *ctx, void *state,
                                  const struct ArrowArray *batch, int64_t first, int64_t count)
{
    edge_table *table = state;
    sg_field *fields = table->fields;
    for (int i = 0; i < FIELD_COUNT; i++) {
        if (!fields[i].name) continue;
        fields[i].count = 0;
        simgraph_status status = sg_field_append(ctx, fields + i, batch, first, count);
        if (status) return status;
    }
    simgraph_labels sources = labels_of(fields + SOURCE, table->options.source_type);
    simgraph_labels targets = labels_of(fields + TARGET, table->options.target_type);
    return simgraph_builder_add_labeled_timed_edges(
        ctx, table->builder, (uint64_t)count, &sources, &targets, fields[WEIGHT].numbers,
        fields[COST].numbers, fields[TIME].numbers, fields[TIME].type.kind == SG_ARROW_DATE);
}

static simgraph_status add_relation(simgraph_context *ctx, struct ArrowArrayStream *stream,
                                    edge_table *table)
{
    simgraph_arrow_edges *options = &table->options;
    if (!options->source_type) options->source_type = options->target_type;
    if (!options->target_type) options->target_type = options->source_type;
    simgraph_builder *builder = table->builder;
    const sg_field *fields = table->fields;
    simgraph_relation relation = {
        .size = sizeof relation, .directed = options->directed, .mirrored = options->mirrored};
    sg_builder_checkpoint mark = sg_builder_set_mark(builder);
    bool was_open = builder->relation_open;
    simgraph_status status = simgraph_builder_start_relation(ctx, builder, &relation);
    if (!status) status = read_slices(ctx, stream, take_edges, table);
    if (!status)
        status =
            simgraph_builder_check_ends(ctx, builder, fields[SOURCE].name, fields[TARGET].name);
    if (status) sg_builder_rewind(builder, mark);
    builder->relation_open = status && was_open;
    return status;
}

simgraph_status simgraph_builder_add_arrow(simgraph_context *ctx, simgraph_builder *builder,
                                           struct ArrowArrayStream *stream,
                                           const simgraph_arrow_edges *edges)
{
    edge_table table = {.builder = builder};
    struct ArrowSchema schema = {0};
    simgraph_status status = ctx && builder && stream ? SIMGRAPH_OK : sg_fail_null(ctx);
    if (!status) status = sg_copy_options(ctx, edges, &table.options, sizeof table.options);
    if (!status) status = read_schema(ctx, stream, &schema);
    if (!status) status = open_fields(ctx, &schema, &table);
    if (!status) status = add_relation(ctx, stream, &table);
    for (int i = 0; i < FIELD_COUNT; i++)
        sg_arena_free(&table.fields[i].arena);
    release(stream, &schema);
    return status;
}

struct simgraph_column {
    sg_arena arena; /* owns this struct */
    uint64_t count;
    simgraph_labels labels;
};

static simgraph_status take_labels(simgraph_context *ctx, void *field,
                                   const struct ArrowArray *batch, int64_t first, int64_t count)
{
    return sg_field_append(ctx, field, batch, first, count);
}

simgraph_status simgraph_column_from_arrow(simgraph_context *ctx, struct ArrowArrayStream *stream,
                                           const char *name, simgraph_column **column)
{
    if (column) *column = NULL;
    sg_field field = {0};
    struct ArrowSchema schema = {0};
    simgraph_status status = ctx && stream && name && column ? SIMGRAPH_OK : sg_fail_null(ctx);
    if (!status) status = read_schema(ctx, stream, &schema);
    if (!status) status = sg_field_open(ctx, &schema, name, SG_FIELD_LABELS, &field);
    if (!status) status = read_slices(ctx, stream, take_labels, &field);
    release(stream, &schema);
    simgraph_column *made = status ? NULL : SG_NEW(ctx, &field.arena, simgraph_column, 1);
    if (made) {
        *made = (simgraph_column){field.arena, field.count, labels_of(&field, NULL)};
        *column = made;
        return SIMGRAPH_OK;
    }
    if (!status) status = field.arena.status;
    sg_arena_free(&field.arena);
    return status;
}

void simgraph_column_free(simgraph_column *column)
{
    if (column) sg_arena_free(&column->arena);
}

uint64_t simgraph_column_count(const simgraph_column *column)
{
    return column ? column->count : 0;
}

const simgraph_labels *simgraph_column_labels(const simgraph_column *column)
{
    return column ? &column->labels : NULL;
}
