/* Writing: round trips, refusals, and files that stay whole. */
#include "formats/helpers.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const formats[] = {"sgraph", "graphml", "mtx", "tsv", "csv"};

static bool is_refused(const simgraph_graph *graph, const char *format)
{
    bool refused = false;
    const char *fault = round_trip_fault(ctx, graph, format, &refused);
    if (fault) fail_msg("%s lost %s", format, fault);
    return refused;
}

static void labeled_graphs_read_back(void **state)
{
    (void)state;
    for (unsigned seed = 0; seed < 8 * AWKWARD; seed++) {
        unsigned features = seed % (2 * AWKWARD);
        uint32_t nodes = seed < 2 * AWKWARD ? 1 + seed % 3 : 40;
        simgraph_graph *graph = labeled_graph(seed, nodes, 2 * nodes, features);
        for (size_t i = 0; i < COUNT(formats); i++) {
            bool may_refuse = i >= 2 && features & COSTED;
            assert_true(!is_refused(graph, formats[i]) || may_refuse);
        }
        simgraph_graph_free(graph);
    }
}

static void numbered_graphs_read_back(void **state)
{
    (void)state;
    simgraph_graph *empty = labeled_graph(0, 0, 0, 0);
    for (unsigned seed = 0; seed < 8; seed++) {
        sample_graph sample = random_graph((graph_shape){.seed = seed,
                                                         .nodes = 30,
                                                         .edges = 10 * seed,
                                                         .directed = seed & 1,
                                                         .weighted = seed & 2});
        for (size_t i = 0; i < COUNT(formats); i++)
            assert_false(is_refused(sample.graph, formats[i]) || is_refused(empty, formats[i]));
        free_sample(&sample);
    }
    simgraph_graph_free(empty);
}

static void check_written(const char *text, const char *format, const char *expected)
{
    simgraph_graph *graph = read_text(text);
    buffer written;
    assert_ok(write_buffer(ctx, graph, format, &written));
    assert_string_equal(written.bytes, expected);
    assert_false(is_refused(graph, format));
    free(written.bytes);
    simgraph_graph_free(graph);
}

static void files_are_plain(void **state)
{
    (void)state;
    const char *matrix = "%%MatrixMarket matrix coordinate real symmetric\n3 3 1\n2 1 0.1\n";
    check_written(matrix, "mtx", matrix);
    check_written(matrix, "tsv", "source\ttarget\tweight\n1\t2\t0.1\n3\t3\t1\n");
    check_written("*Vertices 2\n1 source\n2 target\n*Edges\n1 2\n", "csv",
                  "source,target\n\"source\",target\n");
    /* Unquoted, the first row would read back as the columns' units. */
    check_written("*Vertices 3\n1 (a)\n2 [b]\n3 c\n*Edges\n1 2\n3 3\n", "csv",
                  "source,target\n\"(a)\",\"[b]\"\nc,c\n");
    const char *mutual = "*Vertices 2\n1 a,b\n2 -1.5\n*Arcs\n1 2\n2 1\n";
    check_written(mutual, "csv",
                  "source,target,type\n\"a,b\",-1.5,Directed\n-1.5,\"a,b\",Directed\n");
    check_written(mutual, "mtx",
                  "%%MatrixMarket matrix coordinate pattern general\n%simgraph directed\n"
                  "%simgraph node\ta,b\n%simgraph node\t-1.5\n2 2 2\n1 2\n2 1\n");
}

static void formulas_are_disarmed(void **state)
{
    (void)state;
    check_written(
        "*Vertices 6\n1 =1+1\n2 -A1\n3 '@a\n4 'a\n5 \" =b\"\n6 '-1,5\n*Edges\n1 2\n3 4\n5 6\n",
        "csv", "source,target\n\"'=1+1\",\"'-A1\"\n\"''@a\",'a\n\"' =b\",\"''-1,5\"\n");
}

static void check_refusal(const char *text, const char *format, const char *message)
{
    simgraph_graph *graph = read_text(text);
    buffer written;
    assert_fails(write_buffer(ctx, graph, format, &written), SIMGRAPH_ERROR_UNSUPPORTED, message);
    assert_int_equal(written.length, 0);
    assert_false(is_refused(graph, "sgraph"));
    simgraph_graph_free(graph);
}

static void what_a_format_cannot_hold_is_refused(void **state)
{
    (void)state;
    const char *costly = "<graphml><key id='simgraph.cost'/><graph><node id='a'/><node id='b'/>"
                         "<edge source='a' target='b'><data key='simgraph.cost'>2</data></edge>"
                         "</graph></graphml>";
    check_refusal(costly, "mtx", "costs");
    check_refusal(costly, "csv", "costs");
    check_refusal("graph [ node [ id \"\" ] ]", "tsv", "empty label");
    check_refusal("graph [ node [ id a label \"&#7;\" ] ]", "graphml", "control code");
}

static bool refuse_bytes(void *user, const void *bytes, size_t count)
{
    (void)user;
    (void)bytes;
    return count == 0;
}

static void bad_calls_fail(void **state)
{
    (void)state;
    simgraph_graph *graph = labeled_graph(1, 5, 5, 0);
    assert_fails(simgraph_graph_write(ctx, graph, temporary_path("a.gml"), NULL),
                 SIMGRAPH_ERROR_ARGUMENT, "sgraph, graphml, mtx, tsv, csv");
    assert_fails(simgraph_graph_write(ctx, graph, temporary_path("no/a.tsv"), NULL),
                 SIMGRAPH_ERROR_IO, "No such file");
    assert_fails(simgraph_graph_write(ctx, graph, temporary_path(""), NULL), SIMGRAPH_ERROR_IO,
                 "directory");
    assert_fails(simgraph_graph_write(ctx, graph, NULL, NULL), SIMGRAPH_ERROR_ARGUMENT, "NULL");
    assert_fails(simgraph_graph_write_to(ctx, graph, NULL, NULL, NULL), SIMGRAPH_ERROR_ARGUMENT,
                 "NULL");
    assert_fails(simgraph_graph_write_to(ctx, graph, refuse_bytes, NULL, NULL), SIMGRAPH_ERROR_IO,
                 "sink");
    assert_int_equal(count_files(), 0);
    simgraph_graph_free(graph);
}

static void the_name_chooses_the_format(void **state)
{
    (void)state;
    static const char *const names[][2] = {{"a.SGRAPH", "\x89SGRAPH"}, {"a.graphml", "<?xml"},
                                           {"a.b.mtx", "%%Matrix"},    {"a.csv", "source,"},
                                           {"a.edges", "source\t"},    {"a", "source\t"},
                                           {"a.mtx.gz", "\x1f\x8b"},   {"a.sgraph.gz", "\x1f\x8b"}};
    simgraph_graph *graph = labeled_graph(2, 4000, 30000, WEIGHTED);
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *path = temporary_path(names[i][0]);
        assert_ok(simgraph_graph_write(ctx, graph, path, NULL));
        buffer file = load_file(path);
        assert_memory_equal(file.bytes, names[i][1], strlen(names[i][1]));
        simgraph_graph *copy = NULL;
        assert_ok(simgraph_graph_read(ctx, path, NULL, &copy));
        assert_int_equal(simgraph_graph_edge_count(copy), simgraph_graph_edge_count(graph));
        simgraph_graph_free(copy);
        free(file.bytes);
    }
    simgraph_graph_free(graph);
}

static void check_file(const char *path, const char *expected)
{
    buffer file = load_file(path);
    assert_string_equal(file.bytes, expected);
    free(file.bytes);
}

static void links_modes_and_pipes_stay(void **state)
{
    (void)state;
    const char *expected = "source\ttarget\n1\t2\n";
    simgraph_graph *graph = read_text("*Vertices 2\n*Edges\n1 2\n");
    save_file(temporary_path("real"), "old", 3);
    assert_int_equal(chmod(temporary_path("real"), 0640), 0);
    assert_int_equal(symlink("real", temporary_path("link")), 0);
    assert_ok(simgraph_graph_write(ctx, graph, temporary_path("link"), NULL));
    check_file(temporary_path("real"), expected);
    struct stat facts;
    assert_int_equal(stat(temporary_path("real"), &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0640);

    assert_int_equal(symlink("new", temporary_path("dangling")), 0);
    assert_ok(simgraph_graph_write(ctx, graph, temporary_path("dangling"), NULL));
    check_file(temporary_path("new"), expected);
    assert_int_equal(symlink("circle", temporary_path("circle")), 0);
    assert_fails(simgraph_graph_write(ctx, graph, temporary_path("circle"), NULL),
                 SIMGRAPH_ERROR_IO, strerror(ELOOP));

    char received[64] = "";
    assert_int_equal(mkfifo(temporary_path("pipe"), 0600), 0);
    int reader = open(temporary_path("pipe"), O_RDONLY | O_NONBLOCK);
    assert_ok(simgraph_graph_write(ctx, graph, temporary_path("pipe"), NULL));
    assert_true(read(reader, received, sizeof received - 1) > 0);
    assert_string_equal(received, expected);
    close(reader);
    simgraph_graph_free(graph);
}

static void standard_output_is_added_to_by_any_name(void **state)
{
    (void)state;
    simgraph_graph *graph = read_text("*Vertices 2\n*Edges\n1 2\n");
    assert_int_equal(symlink("/dev/stdout", temporary_path("output")), 0);
    for (size_t i = 0; i < 8; i++) {
        save_file(temporary_path("log"), "old\n", 4);
        int saved = dup(STDOUT_FILENO);
        int log = open(temporary_path("log"), O_WRONLY | (i % 2 ? O_APPEND : 0));
        if (i % 2 == 0) lseek(log, 0, SEEK_END);
        dup2(log, STDOUT_FILENO);
        const char *names[] = {"-", "/dev/stdout", "/dev/fd/1", temporary_path("output")};
        simgraph_status status = simgraph_graph_write(ctx, graph, names[i / 2], NULL);
        dup2(saved, STDOUT_FILENO);
        close(saved);
        assert_ok(status);
        assert_int_equal(write(log, "end", 3), 3);
        close(log);
        check_file(temporary_path("log"), "old\nsource\ttarget\n1\t2\nend");
    }
    simgraph_graph_free(graph);
}

/* The graph is larger than a pipe, so each end has to wait for the other. */
static void pipes_need_not_block(void **state)
{
    (void)state;
    simgraph_graph *graph = labeled_graph(3, 5000, 50000, WEIGHTED);
    int ends[2];
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        _exit((int)simgraph_graph_write(ctx, graph, "-", NULL));
    }
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    simgraph_graph *copy = NULL;
    assert_ok(simgraph_graph_read(ctx, "-", NULL, &copy));
    assert_int_equal(simgraph_graph_edge_count(copy), simgraph_graph_edge_count(graph));
    int outcome = -1;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_int_equal(outcome, 0);
    simgraph_graph_free(copy);
    simgraph_graph_free(graph);
}

/* A limit on file size fails a write partway, as a full disk does. */
static void a_full_disk_leaves_the_old_file(void **state)
{
    (void)state;
    simgraph_graph *graph = labeled_graph(3, 1000, 5000, WEIGHTED);
    assert_fails(simgraph_graph_write(ctx, graph, "/dev/full", NULL), SIMGRAPH_ERROR_IO,
                 "No space left");
    save_file(temporary_path("full"), "old", 3);
    size_t files = count_files();
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < COUNT(formats); i++) {
        simgraph_write_options options = {.size = sizeof options, .format = formats[i]};
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, usual.rlim_max});
        simgraph_status status = simgraph_graph_write(ctx, graph, temporary_path("full"), &options);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_fails(status, SIMGRAPH_ERROR_IO, "File too large");
        check_file(temporary_path("full"), "old");
        assert_int_equal(count_files(), files);
    }
    simgraph_graph_free(graph);
}

static bool die_halfway(void *user, const char *stage, double fraction)
{
    (void)user;
    return strcmp(stage, "writing") != 0 || fraction < 0.5 || raise(SIGKILL);
}

static void a_kill_leaves_the_old_file(void **state)
{
    (void)state;
    simgraph_graph *graph = labeled_graph(4, 5000, 60000, WEIGHTED);
    save_file(temporary_path("killed.sgraph"), "old", 3);
    size_t files = count_files();
    pid_t child = fork();
    if (child == 0) {
        simgraph_context_set_progress(ctx, die_halfway, NULL);
        _exit((int)simgraph_graph_write(ctx, graph, temporary_path("killed.sgraph"), NULL));
    }
    int outcome = 0;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_true(WIFSIGNALED(outcome) && WTERMSIG(outcome) == SIGKILL);
    check_file(temporary_path("killed.sgraph"), "old");
    assert_int_equal(count_files(), files + 1); /* the save was under way */
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labeled_graphs_read_back),
        cmocka_unit_test(numbered_graphs_read_back),
        cmocka_unit_test(files_are_plain),
        cmocka_unit_test(formulas_are_disarmed),
        cmocka_unit_test(what_a_format_cannot_hold_is_refused),
        cmocka_unit_test(bad_calls_fail),
        cmocka_unit_test(the_name_chooses_the_format),
        cmocka_unit_test(links_modes_and_pipes_stay),
        cmocka_unit_test(standard_output_is_added_to_by_any_name),
        cmocka_unit_test(pipes_need_not_block),
        cmocka_unit_test(a_full_disk_leaves_the_old_file),
        cmocka_unit_test(a_kill_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, open_folder, close_folder);
}
