/* Arrow streams, made by hand from the specification. Python's tests use real Arrow libraries. */
#include "base/context.h"
#include "exchange/arrow.h"
#include "support/support.h"

#include <errno.h>
#include <simgraph/exchange.h>
#include <string.h>

enum { COLUMNS = 3 };

/* A table that is given twice, and counts what has not been released. */
typedef struct producer {
    struct ArrowSchema fields[COLUMNS];
    struct ArrowArray columns[COLUMNS];
    struct ArrowSchema *field_list[COLUMNS];
    struct ArrowArray *column_list[COLUMNS];
    struct ArrowArray batch;
    const void *buffers[COLUMNS + 1][4];
    int batches_left;
    int last_code; /* with which the stream ends */
    int held;
} producer;

static producer source;

static void release_schema(struct ArrowSchema *schema)
{
    source.held--;
    schema->release = NULL;
}

static void release_batch(struct ArrowArray *batch)
{
    source.held--;
    batch->release = NULL;
}

static void release_stream(struct ArrowArrayStream *stream)
{
    source.held--;
    stream->release = NULL;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema)
{
    (void)stream;
    source.held++;
    *schema = (struct ArrowSchema){"+s", .n_children = COLUMNS, source.field_list,
                                   .release = release_schema};
    return 0;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *batch)
{
    (void)stream;
    batch->release = NULL;
    if (source.batches_left-- == 0) return source.last_code;
    source.held++;
    *batch = source.batch;
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    (void)stream;
    return "the disk is on fire";
}

static void set_column(int column, const char *format, const void *values, const void *bytes)
{
    static const char *const names[] = {"Source", "target", "weight"};
    source.fields[column] = (struct ArrowSchema){.format = format, .name = names[column]};
    source.buffers[column][1] = values;
    source.buffers[column][2] = bytes;
    source.columns[column] = (struct ArrowArray){.length = 3,
                                                 .null_count = -1,
                                                 .n_buffers = bytes ? 3 : 2,
                                                 .buffers = source.buffers[column]};
    source.field_list[column] = source.fields + column;
    source.column_list[column] = source.columns + column;
}

/* The rows are (x, -1, 9), (a, -7, 2) and (bc, 8, 3), of which the table's offset skips the first.
 */
static void start_table(void)
{
    static const int32_t offsets[] = {0, 1, 2, 4};
    static const int16_t targets[] = {-1, -7, 8};
    static const double weights[] = {9, 2, 3};
    source = (producer){0};
    source.batch = (struct ArrowArray){2,
                                       -1,
                                       1,
                                       1,
                                       COLUMNS,
                                       source.buffers[COLUMNS],
                                       source.column_list,
                                       .release = release_batch};
    set_column(0, "u", offsets, "xabc");
    set_column(1, "s", targets, NULL);
    set_column(2, "g", weights, NULL);
}

static struct ArrowArrayStream *open_stream(void)
{
    static struct ArrowArrayStream stream;
    stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, NULL};
    source.batches_left = 2;
    source.held = 1;
    return &stream;
}

/* Checks that all is released, and that a failure adds nothing. */
static simgraph_graph *build(simgraph_arrow_edges edges, simgraph_status status, const char *cause)
{
    edges.size = sizeof edges;
    simgraph_builder *builder;
    simgraph_graph *graph;
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_fails(simgraph_builder_add_arrow(ctx, builder, open_stream(), &edges), status, cause);
    assert_int_equal(source.held, 0);
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_builder_free(builder);
    if (!status) return graph;
    assert_int_equal(simgraph_graph_node_count(graph), 0);
    simgraph_graph_free(graph);
    return NULL;
}

static void assert_table(const char *first_label, double first_weight, double second_weight)
{
    simgraph_graph *graph = build((simgraph_arrow_edges){.directed = true}, SIMGRAPH_OK, "");
    simgraph_csr csr = {.size = sizeof csr};
    assert_ok(simgraph_graph_csr(ctx, graph, &csr));
    assert_int_equal(csr.entry_count, 2);
    assert_string_equal(simgraph_graph_label(graph, 0), first_label);
    assert_string_equal(simgraph_graph_label(graph, 1), "-7");
    assert_close(csr.weights[0], 2 * first_weight, 0, 0);
    assert_close(csr.weights[1], 2 * second_weight, 0, 0);
    simgraph_graph_free(graph);
}

static void numbers_of_each_kind_are_weights(void **state)
{
    (void)state;
    start_table();
    assert_table("a", 2, 3);
    set_column(2, "f", (float[]){0, 0.5F, 4}, NULL);
    assert_table("a", 0.5, 4);
    set_column(2, "C", (uint8_t[]){0, 255, 1}, NULL);
    assert_table("a", 255, 1);
    set_column(2, "b", (uint8_t[]){6}, NULL);
    assert_table("a", 1, 1);
    set_column(2, "d:30,2", (uint64_t[]){0, 0, 150, 0, 0, 100}, NULL);
    assert_table("a", 1.5, 0x1p64);
    set_column(2, "d:5,1,32", (int32_t[]){0, 1, -25}, NULL);
    build((simgraph_arrow_edges){0}, SIMGRAPH_ERROR_INPUT, "-2.5");

    set_column(2, "tsm:Europe/Oslo", (int64_t[]){0, -1500, 86400250}, NULL);
    build((simgraph_arrow_edges){0}, SIMGRAPH_ERROR_UNSUPPORTED, "weight must hold numbers");
    simgraph_graph *graph =
        build((simgraph_arrow_edges){.time = "weight", .unweighted = true, .source_type = "node"},
              SIMGRAPH_OK, "");
    double range[2];
    assert_true(simgraph_graph_time_range(graph, range, range + 1) &&
                simgraph_graph_has_dates(graph));
    assert_true(range[0] == -1.5 && range[1] == 86400.25 && !simgraph_graph_is_weighted(graph));
    simgraph_graph_free(graph);
}

static void views_hold_or_point_to_their_strings(void **state)
{
    (void)state;
    start_table();
    int32_t views[3][4] = {{0}, {13, 0, 0, 2}, {1, 'b'}};
    int64_t size = 15;
    set_column(0, "vu", views, "--thirteen long");
    source.buffers[0][3] = &size;
    source.columns[0].n_buffers = 4;
    assert_table("thirteen long", 2, 3);
    size = 14;
    build((simgraph_arrow_edges){0}, SIMGRAPH_ERROR_INPUT, "not a valid Arrow array");
    views[1][2] = 1;
    build((simgraph_arrow_edges){0}, SIMGRAPH_ERROR_INPUT, "not a valid Arrow array");
}

static void a_null_is_refused_wherever_it_hides(void **state)
{
    (void)state;
    start_table();
    struct ArrowSchema entry_type = source.fields[0];
    const void *entry_buffers[3] = {NULL, source.buffers[0][1], source.buffers[0][2]};
    struct ArrowArray entries = {.length = 2, -1, .offset = 1, 3, .buffers = entry_buffers};
    int8_t indices[] = {9, 9, 1, 0};
    set_column(0, "c", indices, NULL);
    source.fields[0].dictionary = &entry_type;
    source.columns[0].dictionary = &entries;
    source.columns[0].offset = 1;
    assert_table("bc", 2, 3);

    /* The position of the table's second row in the table, the column and the dictionary. */
    const void **bitmaps[] = {source.buffers[COLUMNS], source.buffers[0], entry_buffers};
    static const uint8_t without_second[] = {0xff ^ 1 << 2, 0xff ^ 1 << 3, 0xff ^ 1 << 1};
    for (size_t i = 0; i < SG_LENGTH(bitmaps); i++) {
        *bitmaps[i] = without_second + i;
        build((simgraph_arrow_edges){0}, SIMGRAPH_ERROR_INPUT, "source holds a null in row 2");
        *bitmaps[i] = NULL;
    }
    indices[3] = 2;
    build((simgraph_arrow_edges){0}, SIMGRAPH_ERROR_INPUT, "not a valid Arrow array");
}

static void bad_streams_name_their_cause(void **state)
{
    (void)state;
    start_table();
    build((simgraph_arrow_edges){.target = "to"}, SIMGRAPH_ERROR_NOT_FOUND,
          "no column 'to'; its columns are Source, target, weight");
    build((simgraph_arrow_edges){.target = "weight"}, SIMGRAPH_ERROR_UNSUPPORTED,
          "strings or integers");
    source.last_code = EIO;
    build((simgraph_arrow_edges){0}, SIMGRAPH_ERROR_IO, "the disk is on fire");
    source.columns[1].length = 2;
    build((simgraph_arrow_edges){0}, SIMGRAPH_ERROR_INPUT, "not a valid Arrow array");
    set_column(1, "L", (uint64_t[]){0, 1, UINT64_MAX}, NULL);
    build((simgraph_arrow_edges){0}, SIMGRAPH_ERROR_UNSUPPORTED, "18446744073709551615");
    source.fields[1].name = "SOURCE";
    build((simgraph_arrow_edges){0}, SIMGRAPH_ERROR_INPUT, "more than one column 'source'");
}

static void a_column_joins_its_batches(void **state)
{
    (void)state;
    start_table();
    simgraph_column *column;
    assert_ok(simgraph_column_from_arrow(ctx, open_stream(), "source", &column));
    assert_int_equal(source.held, 0);
    assert_int_equal(simgraph_column_count(column), 4);
    assert_memory_equal(simgraph_column_labels(column)->bytes, "abcabc", 6);
    assert_memory_equal(simgraph_column_labels(column)->offsets, ((uint64_t[]){0, 1, 3, 4, 6}), 40);
    simgraph_column_free(column);
}

static void results_go_out_in_batches_whose_columns_can_be_moved(void **state)
{
    (void)state;
    enum { NODES = 50, K = 3 };
    sample_graph sample = random_graph((graph_shape){.seed = 3, .nodes = NODES, .edges = 200});
    simgraph_model *model = new_model(sample.graph, "ra");
    simgraph_node targets[NODES * K];
    double scores[NODES * K];
    uint64_t count;
    simgraph_cursor *cursor;
    assert_ok(simgraph_cursor_top_k(ctx, model, NULL, K, &cursor));
    assert_ok(simgraph_cursor_next(ctx, cursor, SG_LENGTH(scores), NULL, targets, scores, &count));
    simgraph_cursor_free(cursor);

    struct ArrowArrayStream stream;
    simgraph_arrow_results options = {sizeof options, SIMGRAPH_KEY_INTEGER, 7};
    assert_ok(simgraph_cursor_top_k(ctx, model, NULL, K, &cursor));
    assert_ok(simgraph_cursor_to_arrow(ctx, cursor, &options, &stream));
    simgraph_model_free(model);
    free_sample(&sample);
    uint64_t row = 0;
    for (struct ArrowArray batch; stream.get_next(&stream, &batch) == 0 && batch.release;) {
        assert_in_range(batch.length, 1, 7);
        assert_memory_equal(batch.children[2]->buffers[1], scores + row,
                            (size_t)batch.length * sizeof *scores);
        struct ArrowArray moved = *batch.children[1];
        batch.children[1]->release = NULL;
        batch.release(&batch);
        for (int64_t i = 0; i < moved.length; i++)
            assert_int_equal(((const int64_t *)moved.buffers[1])[i], targets[row++]);
        moved.release(&moved);
    }
    assert_int_equal(row, count);
    stream.release(&stream);
    assert_null(stream.release);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_of_each_kind_are_weights),
        cmocka_unit_test(views_hold_or_point_to_their_strings),
        cmocka_unit_test(a_null_is_refused_wherever_it_hides),
        cmocka_unit_test(bad_streams_name_their_cause),
        cmocka_unit_test(a_column_joins_its_batches),
        cmocka_unit_test(results_go_out_in_batches_whose_columns_can_be_moved),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
