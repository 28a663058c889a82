/* Arrow streams out: a cursor's rows, a batch for each call of get_next.
 *
 * A consumer may move a column out of a batch or a schema, and release the rest. So each column of
 * a batch has an arena of its own, and each column of a schema points only to static strings. */
#include "exchange/arrow.h"
#include "query/cursor.h"

#include <errno.h>
#include <simgraph/exchange.h>
#include <string.h>

enum { SOURCE, TARGET, SCORE, SOURCE_TYPE, TARGET_TYPE, MOST_COLUMNS };
enum { DEFAULT_BATCH_ROWS = 1 << 16 };

typedef struct result_stream {
    sg_arena arena; /* owns this struct */
    simgraph_context *ctx;
    simgraph_cursor *cursor;
    simgraph_arrow_results options;
    int column_count;
    simgraph_node *ends[2];
    double *scores;
    uint64_t rows; /* taken from the cursor, and kept until they have gone out in a batch */
} result_stream;

typedef struct schema_memory {
    sg_arena arena;
    struct ArrowSchema columns[MOST_COLUMNS];
    struct ArrowSchema *pointers[MOST_COLUMNS];
} schema_memory;

/* Of a batch, or of one of its columns. */
typedef struct array_memory {
    sg_arena arena;
    const void *buffers[3];
    struct ArrowArray columns[MOST_COLUMNS];
    struct ArrowArray *pointers[MOST_COLUMNS];
} array_memory;

static void release_schema(struct ArrowSchema *schema)
{
    for (int64_t i = 0; i < schema->n_children; i++)
        if (schema->children[i]->release) schema->children[i]->release(schema->children[i]);
    schema_memory *memory = schema->private_data;
    if (memory) sg_arena_free(&memory->arena);
    schema->release = NULL;
}

static void release_array(struct ArrowArray *array)
{
    for (int64_t i = 0; i < array->n_children; i++)
        if (array->children[i]->release) array->children[i]->release(array->children[i]);
    sg_arena_free(&((array_memory *)array->private_data)->arena);
    array->release = NULL;
}

static int errno_of(simgraph_status status)
{
    if (status == SIMGRAPH_ERROR_MEMORY) return ENOMEM;
    if (status == SIMGRAPH_ERROR_CANCELLED) return ECANCELED;
    return status ? EINVAL : 0;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema)
{
    static const char *const NAMES[] = {"source", "target", "score", "source_type", "target_type"};
    static const char *const KEY_FORMATS[] = {
        [SIMGRAPH_KEY_LABEL] = "U", [SIMGRAPH_KEY_INTEGER] = "l", [SIMGRAPH_KEY_ID] = "I"};
    result_stream *self = stream->private_data;
    const char *key = KEY_FORMATS[self->options.key];
    const char *formats[] = {key, key, "g", "U", "U"};
    sg_arena arena = {0};
    schema_memory *memory = SG_NEW(self->ctx, &arena, schema_memory, 1);
    if (!memory) return errno_of(arena.status);
    memory->arena = arena;
    for (int i = 0; i < MOST_COLUMNS; i++) {
        memory->columns[i] =
            (struct ArrowSchema){.format = formats[i], .name = NAMES[i], .release = release_schema};
        memory->pointers[i] = memory->columns + i;
    }
    *schema = (struct ArrowSchema){.format = "+s",
                                   .name = "",
                                   .n_children = self->column_count,
                                   .children = memory->pointers,
                                   .release = release_schema,
                                   .private_data = memory};
    return 0;
}

/* Starts an array of the present rows, with only the buffer for nulls, of which there are none. */
static simgraph_status new_array(const result_stream *self, struct ArrowArray *array)
{
    sg_arena arena = {0};
    array_memory *memory = SG_NEW_ZEROED(self->ctx, &arena, array_memory, 1);
    if (!memory) return arena.status;
    memory->arena = arena;
    *array = (struct ArrowArray){.length = (int64_t)self->rows,
                                 .n_buffers = 1,
                                 .buffers = memory->buffers,
                                 .children = memory->pointers,
                                 .release = release_array,
                                 .private_data = memory};
    return SIMGRAPH_OK;
}

static void *add_buffer(const result_stream *self, struct ArrowArray *array, uint64_t size)
{
    array_memory *memory = array->private_data;
    void *buffer = SG_NEW(self->ctx, &memory->arena, char, size);
    array->buffers[array->n_buffers++] = buffer;
    return buffer;
}

static simgraph_status fill_strings(const result_stream *self, simgraph_property property,
                                    const simgraph_node *nodes, struct ArrowArray *array)
{
    const simgraph_graph *graph = self->cursor->model->graph;
    uint64_t *offsets = add_buffer(self, array, (self->rows + 1) * sizeof *offsets);
    if (!offsets) return SIMGRAPH_ERROR_MEMORY;
    uint64_t size;
    simgraph_status status = simgraph_graph_strings(self->ctx, graph, property, self->rows, nodes,
                                                    0, NULL, offsets, &size);
    if (status) return status;
    char *bytes = add_buffer(self, array, size);
    if (!bytes) return SIMGRAPH_ERROR_MEMORY;
    return simgraph_graph_strings(self->ctx, graph, property, self->rows, nodes, size, bytes,
                                  offsets, &size);
}

static simgraph_status fill_copy(const result_stream *self, const void *values, size_t width,
                                 struct ArrowArray *array)
{
    void *copy = add_buffer(self, array, self->rows * width);
    if (!copy) return SIMGRAPH_ERROR_MEMORY;
    memcpy(copy, values, self->rows * width);
    return SIMGRAPH_OK;
}

static simgraph_status fill_column(const result_stream *self, int column, struct ArrowArray *array)
{
    if (column == SCORE) return fill_copy(self, self->scores, sizeof(double), array);
    const simgraph_node *nodes = self->ends[column == TARGET || column == TARGET_TYPE];
    if (column > SCORE) return fill_strings(self, SIMGRAPH_PROPERTY_TYPE, nodes, array);
    if (self->options.key == SIMGRAPH_KEY_LABEL)
        return fill_strings(self, SIMGRAPH_PROPERTY_LABEL, nodes, array);
    if (self->options.key == SIMGRAPH_KEY_ID) return fill_copy(self, nodes, sizeof *nodes, array);
    int64_t *integers = add_buffer(self, array, self->rows * sizeof *integers);
    if (!integers) return SIMGRAPH_ERROR_MEMORY;
    return simgraph_graph_integer_labels(self->ctx, self->cursor->model->graph, self->rows, nodes,
                                         integers);
}

static simgraph_status make_batch(const result_stream *self, struct ArrowArray *batch)
{
    simgraph_status status = new_array(self, batch);
    for (int i = 0; !status && i < self->column_count; i++) {
        struct ArrowArray *column = ((array_memory *)batch->private_data)->columns + i;
        batch->children[batch->n_children++] = column;
        status = new_array(self, column);
        if (!status) status = fill_column(self, i, column);
    }
    if (status && batch->release) batch->release(batch);
    return status;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *batch)
{
    result_stream *self = stream->private_data;
    *batch = (struct ArrowArray){0};
    simgraph_status status = SIMGRAPH_OK;
    if (!self->rows)
        status =
            simgraph_cursor_next(self->ctx, self->cursor, self->options.batch_rows,
                                 self->ends[SOURCE], self->ends[TARGET], self->scores, &self->rows);
    if (!status && self->rows) status = make_batch(self, batch);
    if (!status) self->rows = 0;
    return errno_of(status);
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    return simgraph_context_error(((result_stream *)stream->private_data)->ctx);
}

static void release_stream(struct ArrowArrayStream *stream)
{
    result_stream *self = stream->private_data;
    simgraph_cursor_free(self->cursor);
    sg_arena_free(&self->arena);
    stream->release = NULL;
}

simgraph_status simgraph_cursor_to_arrow(simgraph_context *ctx, simgraph_cursor *cursor,
                                         const simgraph_arrow_results *options,
                                         struct ArrowArrayStream *stream)
{
    if (stream) stream->release = NULL;
    if (!ctx || !cursor || !stream) return sg_fail_null(ctx);
    result_stream made = {.ctx = ctx, .cursor = cursor};
    simgraph_status status = sg_copy_options(ctx, options, &made.options, sizeof made.options);
    if (status) return status;
    if ((unsigned)made.options.key > SIMGRAPH_KEY_ID)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "unknown key %u", (unsigned)made.options.key);
    if (!made.options.batch_rows) made.options.batch_rows = DEFAULT_BATCH_ROWS;
    made.column_count = cursor->model->graph->nodes.type_count ? MOST_COLUMNS : SCORE + 1;

    result_stream *self = SG_NEW(ctx, &made.arena, result_stream, 1);
    made.ends[SOURCE] = SG_NEW(ctx, &made.arena, simgraph_node, made.options.batch_rows);
    made.ends[TARGET] = SG_NEW(ctx, &made.arena, simgraph_node, made.options.batch_rows);
    made.scores = SG_NEW(ctx, &made.arena, double, made.options.batch_rows);
    status = made.arena.status;
    if (status) {
        sg_arena_free(&made.arena);
        return status;
    }
    *self = made;
    *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, self};
    return SIMGRAPH_OK;
}
