/* Snapshots: each format stays readable, and no damaged or crafted file is trusted. */
#include "formats/helpers.h"
#include "snapshot/snapshot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VERSION_1 PROJECT_DIR "/tests/formats/version-1.sgraph"
#define VERSION_2 PROJECT_DIR "/tests/formats/version-2.sgraph"

static const char version_1_graph[] = "person:ann person:zoë film:ann=Annie film:7=Seven person:cy "
                                      "| ann-ann:4.5/2 ann-7:3/1 zoë-7:0.1/0";

/* Never write this file again: it stands for the snapshots that users already have. */
static void version_1_opens(void **state)
{
    (void)state;
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_read(ctx, VERSION_1, NULL, &graph));
    assert_string_equal(describe(graph), version_1_graph);
    assert_int_equal(simgraph_graph_dropped(graph, SIMGRAPH_DROPPED_LOOPS), 1);
    assert_true(graph->type_links[1] && !graph->type_links[0]);
    simgraph_node node = 0;
    assert_ok(simgraph_graph_find(ctx, graph, "film", "ann", &node));
    assert_int_equal(node, 2);
    simgraph_graph_free(graph);
}

/* Nor this one. */
static void version_2_opens(void **state)
{
    (void)state;
    simgraph_graph *graph = NULL;
    simgraph_graph *earlier = NULL;
    assert_ok(simgraph_graph_read(ctx, VERSION_2, NULL, &graph));
    assert_string_equal(
        describe(graph),
        "ann bob cy di | ann-bob:8/4@2024-03-01@2024-03-02T08:30:00Z bob-cy:0.5/3@");
    assert_ok(simgraph_graph_before(ctx, graph, graph->events.latest, &earlier));
    assert_string_equal(describe(earlier), "ann bob cy di | ann-bob:2/1@2024-03-01 bob-cy:0.5/3@");
    simgraph_graph_free(earlier);
    simgraph_graph_free(graph);
}

/* So a graph that needs nothing of format 2 still opens in release 1.0. */
static void saving_again_gives_the_same_bytes(void **state)
{
    (void)state;
    for (int version = 1; version <= 2; version++) {
        buffer files[2] = {load_file(version == 1 ? VERSION_1 : VERSION_2)};
        simgraph_graph *graph = NULL;
        assert_ok(simgraph_graph_read_memory(ctx, files[0].bytes, files[0].length, NULL, &graph));
        assert_ok(write_buffer(ctx, graph, "sgraph", &files[1]));
        assert_int_equal(files[0].length, files[1].length);
        assert_memory_equal(files[0].bytes, files[1].bytes, files[0].length);
        free(files[0].bytes);
        free(files[1].bytes);
        simgraph_graph_free(graph);
    }
}

static void a_pipe_will_do(void **state)
{
    (void)state;
    buffer file = load_file(VERSION_1);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], file.bytes, file.length), file.length);
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_read(ctx, "-", NULL, &graph));
    assert_string_equal(describe(graph), version_1_graph);
    simgraph_graph_free(graph);
    free(file.bytes);
}

static void a_graph_outlives_its_file(void **state)
{
    (void)state;
    buffer file = load_file(VERSION_1);
    const char *path = temporary_path("a.sgraph");
    save_file(path, file.bytes, file.length);
    simgraph_graph *graph = NULL;
    simgraph_graph *other = labeled_graph(1, 2, 1, 0);
    simgraph_read_options mapped = {.size = sizeof mapped, .map = true};
    assert_ok(simgraph_graph_read(ctx, path, &mapped, &graph));
    assert_non_null(graph->mapping);
    assert_ok(simgraph_graph_write(ctx, other, path, NULL));
    assert_string_equal(describe(graph), version_1_graph);
    simgraph_graph_free(graph);

    save_file(path, file.bytes, file.length);
    assert_ok(simgraph_graph_read(ctx, path, NULL, &graph));
    save_file(path, "", 0); /* in place */
    assert_string_equal(describe(graph), version_1_graph);
    simgraph_graph_free(graph);
    simgraph_graph_free(other);
    free(file.bytes);
}

static simgraph_status try_to_open(const char *bytes, size_t length)
{
    simgraph_read_options options = {.size = sizeof options, .format = "sgraph"};
    simgraph_graph *graph = NULL;
    simgraph_status status = simgraph_graph_read_memory(ctx, bytes, length, &options, &graph);
    if (!status) assert_null(broken_invariant(graph));
    simgraph_graph_free(graph);
    return status;
}

static void check_damage(const char *path)
{
    buffer file = load_file(path);
    for (size_t i = 0; i < file.length; i++) {
        assert_true(try_to_open(file.bytes, i));
        file.bytes[i] = (char)(file.bytes[i] ^ 1 << i % 8);
        assert_true(try_to_open(file.bytes, file.length));
        file.bytes[i] = (char)(file.bytes[i] ^ 1 << i % 8);
    }
    assert_fails(try_to_open(file.bytes, file.length + 1), SIMGRAPH_ERROR_INPUT, "bytes follow");
    save_file(temporary_path("short.sgraph"), file.bytes, file.length - 1);
    simgraph_graph *graph = NULL;
    assert_fails(simgraph_graph_read(ctx, temporary_path("short.sgraph"), NULL, &graph),
                 SIMGRAPH_ERROR_INPUT, "cut short");
    file.bytes[offsetof(sg_snapshot_header, version)] = 3;
    assert_fails(try_to_open(file.bytes, file.length), SIMGRAPH_ERROR_UNSUPPORTED, "newer");
    free(file.bytes);
}

static void any_damage_is_refused(void **state)
{
    (void)state;
    check_damage(VERSION_1);
    check_damage(VERSION_2);
}

static char *find_section(char *bytes, sg_section section)
{
    sg_snapshot_header header;
    memcpy(&header, bytes, sizeof header);
    bytes += sizeof header;
    for (sg_section i = 0; i < section; i++)
        bytes += header.sizes[i] + sg_snapshot_padding(header.sizes[i]);
    return bytes;
}

/* Changes an item, puts the checksum right, and expects a refusal. */
static void check_crafted(buffer file, sg_section section, size_t index, const void *item,
                          size_t size, const char *message)
{
    char original[8];
    char *place = find_section(file.bytes, section) + index * size;
    memcpy(original, place, size);
    memcpy(place, item, size);
    seal_snapshot(file.bytes, file.length);
    assert_fails(try_to_open(file.bytes, file.length), SIMGRAPH_ERROR_INPUT, message);
    memcpy(place, original, size);
}

static void check_crafted_contents(void)
{
    buffer file = load_file(VERSION_1);
    check_crafted(file, SG_SECTION_OFFSETS, 0, &(uint64_t){1}, 8, "row offsets");
    check_crafted(file, SG_SECTION_OFFSETS, 2, &(uint64_t){UINT64_MAX}, 8, "row offsets");
    check_crafted(file, SG_SECTION_NEIGHBORS, 1, &(uint32_t){5}, 4, "a neighbour");
    check_crafted(file, SG_SECTION_NEIGHBORS, 0, &(uint32_t){0}, 4, "a neighbour");
    check_crafted(file, SG_SECTION_NEIGHBORS, 0, &(uint32_t){1}, 4, "mirror");
    check_crafted(file, SG_SECTION_WEIGHTS, 0, &(double){4}, 8, "mirror");
    check_crafted(file, SG_SECTION_WEIGHTS, 0, &(double){0}, 8, "a weight");
    check_crafted(file, SG_SECTION_WEIGHTS, 0, &(double){NAN}, 8, "a weight");
    check_crafted(file, SG_SECTION_COSTS, 0, &(double){INFINITY}, 8, "a cost");
    check_crafted(file, SG_SECTION_LABEL_OFFSETS, 1, &(uint64_t){0}, 8, "labels");
    check_crafted(file, SG_SECTION_LABEL_BYTES, 3, "x", 1, "labels");
    check_crafted(file, SG_SECTION_LABEL_BYTES, 1, "", 1, "labels");
    check_crafted(file, SG_SECTION_LABEL_BYTES, 1, "\xff", 1, "labels");
    check_crafted(file, SG_SECTION_TYPES, 4, "\2", 1, "type is out of range");
    free(file.bytes);

    file = load_file(VERSION_2);
    check_crafted(file, SG_SECTION_EVENT_OFFSETS, 1, &(uint64_t){0}, 8, "event offsets");
    check_crafted(file, SG_SECTION_EVENT_OFFSETS, 4, &(uint64_t){7}, 8, "event offsets");
    check_crafted(file, SG_SECTION_TIMES, 0, &(double){2e9}, 8, "out of order");
    check_crafted(file, SG_SECTION_TIMES, 5, &(double){NAN}, 8, "out of order");
    check_crafted(file, SG_SECTION_TIMES, 0, &(double){1}, 8, "mirror");
    check_crafted(file, SG_SECTION_EVENT_WEIGHTS, 0, &(double){3}, 8, "add up");
    check_crafted(file, SG_SECTION_EVENT_WEIGHTS, 0, &(double){-1}, 8, "an event's weight");
    check_crafted(file, SG_SECTION_EVENT_COSTS, 0, &(double){NAN}, 8, "an event's cost");
    free(file.bytes);
}

/* The checks work in batches and blocks, so order must hold across their edges too. */
static void check_edges_of_blocks(void)
{
    simgraph_graph *graph = labeled_graph(5, 300, 40000, DIRECTED);
    buffer file;
    assert_ok(write_buffer(ctx, graph, "sgraph", &file));
    seal_snapshot(file.bytes, file.length);
    assert_ok(try_to_open(file.bytes, file.length));
    const uint32_t *neighbors = graph->adjacency.indices;
    const size_t places[] = {
        1, 1023, 1024, 1025, 16383, 16384, sg_sparse_entries(&graph->adjacency) - 1};
    for (size_t i = 0; i < COUNT(places); i++)
        check_crafted(file, SG_SECTION_NEIGHBORS, places[i], neighbors + places[i] - 1, 4,
                      "a neighbour");
    free(file.bytes);
    simgraph_graph_free(graph);
}

static void crafted_files_are_refused(simgraph_instructions set)
{
    simgraph_instructions widest = simgraph_context_instructions(ctx);
    if (set > widest) skip();
    assert_ok(simgraph_context_set_instructions(ctx, set));
    check_crafted_contents();
    check_edges_of_blocks();
    assert_ok(simgraph_context_set_instructions(ctx, widest));
}

static void portable_code_refuses_crafted_files(void **state)
{
    (void)state;
    crafted_files_are_refused(0);
}

static void avx2_code_refuses_crafted_files(void **state)
{
    (void)state;
    crafted_files_are_refused(SIMGRAPH_INSTRUCTIONS_AVX2);
}

static void large_snapshots_are_the_same_on_any_threads(void **state)
{
    (void)state;
    simgraph_graph *graph = labeled_graph(6, 70000, 200000, WEIGHTED | TYPED | NAMED);
    buffer files[2];
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(simgraph_context_set_threads(ctx, 1 + 6 * i));
        assert_ok(write_buffer(ctx, graph, "sgraph", &files[i]));
        assert_ok(try_to_open(files[i].bytes, files[i].length));
    }
    assert_int_equal(files[0].length, files[1].length);
    assert_memory_equal(files[0].bytes, files[1].bytes, files[0].length);
    free(files[0].bytes);
    free(files[1].bytes);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_opens),
        cmocka_unit_test(version_2_opens),
        cmocka_unit_test(saving_again_gives_the_same_bytes),
        cmocka_unit_test(a_pipe_will_do),
        cmocka_unit_test(a_graph_outlives_its_file),
        cmocka_unit_test(any_damage_is_refused),
        cmocka_unit_test(portable_code_refuses_crafted_files),
        cmocka_unit_test(avx2_code_refuses_crafted_files),
        cmocka_unit_test(large_snapshots_are_the_same_on_any_threads),
    };
    return cmocka_run_group_tests(tests, open_folder, close_folder);
}
