/* Loads the extension into SQLite and checks what SQL sees. */
#include "support/support.h"

#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

#define SNAPSHOT EXTENSION ".sgraph"
#define MODEL EXTENSION ".sgmodel"

static sqlite3 *db;

static int append_row(void *text, int count, char **values, char **names)
{
    (void)names;
    for (int i = 0; i < count; i++)
        sqlite3_str_appendf(text, "%s%c", values[i] ? values[i] : "", i + 1 < count ? '|' : '\n');
    return 0;
}

static void assert_rows(const char *sql, const char *expected)
{
    sqlite3_str *text = sqlite3_str_new(db);
    if (sqlite3_exec(db, sql, append_row, text, NULL)) fail_msg("%s: %s", sql, sqlite3_errmsg(db));
    assert_string_equal(sqlite3_str_length(text) ? sqlite3_str_value(text) : "", expected);
    sqlite3_free(sqlite3_str_finish(text));
}

static void assert_error(const char *sql, const char *message_part)
{
    assert_int_not_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    if (!strstr(sqlite3_errmsg(db), message_part)) fail_msg("%s: %s", sql, sqlite3_errmsg(db));
}

/* The square a-b-c-d, with a tail d-e. */
static int open_database(void **state)
{
    (void)state;
    return sqlite3_open(":memory:", &db) || sqlite3_enable_load_extension(db, true) ||
           sqlite3_load_extension(db, EXTENSION, NULL, NULL) ||
           sqlite3_exec(db,
                        "CREATE TABLE edges(u, v, w);"
                        "INSERT INTO edges VALUES ('a', 'b', 1), ('b', 'c', 2), ('c', 'd', 3),"
                        "                         ('d', 'a', 4), ('d', 'e', 5);"
                        "SELECT simgraph_build('g', simgraph_edges(u, v)) FROM edges",
                        NULL, NULL, NULL);
}

static int close_database(void **state)
{
    (void)state;
    return sqlite3_close(db) || sqlite3_memory_used() != 0;
}

static void build_ring(int nodes)
{
    char *sql = sqlite3_mprintf(
        "WITH RECURSIVE n(i) AS (VALUES (0) UNION ALL SELECT i + 1 FROM n WHERE i + 1 < %d)"
        "SELECT simgraph_build('ring', simgraph_edges(i, (i + 1) %% %d)) = %d FROM n",
        nodes, nodes, nodes);
    assert_rows(sql, "1\n");
    sqlite3_free(sql);
}

static void scores_follow_weights_and_direction(void **state)
{
    (void)state;
    assert_rows("SELECT simgraph_score('g', 'cn', 'a', 'c'), simgraph_score('g', 'ra', 'b', 'd')",
                "2.0|1.0\n");
    assert_rows("SELECT simgraph_build('w', simgraph_edges(u, v, w)),"
                "       simgraph_build('d', simgraph_arcs(u, v)) FROM edges",
                "5|5\n");
    assert_rows("SELECT simgraph_score('w', 'cn:weights=product', 'a', 'c'),"
                "       simgraph_score('d', 'cn', 'a', 'e'),"
                "       simgraph_score('d', 'cn:direction=in', 'a', 'e')",
                "14.0|0.0|1.0\n");
}

static void top_k_takes_its_arguments_from_joins(void **state)
{
    (void)state;
    assert_rows("SELECT * FROM simgraph_top_k('g', 'cn', 2) WHERE source IN ('a', 'e')",
                "a|c|2.0|1\na|e|1.0|2\ne|a|1.0|1\ne|c|1.0|2\n");
    assert_rows("SELECT u, target FROM simgraph_top_k('g', 'cn', 1, false, u), edges WHERE w < 3",
                "a|c\nb|d\n");
    assert_rows("SELECT target, k FROM simgraph_top_k('g', 'pa', 9, true) WHERE node = 'a'",
                "c|9\ne|9\n");
    assert_rows("SELECT count(*) FROM simgraph_top_k('g', 'cn', 2) WHERE node = 'a' OR node = 'e'",
                "4\n");
}

/* A condition must pick the rows that it picks from an ordinary table of the whole result. */
static void assert_conditions_hold(const char *graph)
{
    static const char *const clauses[] = {
        "WHERE node = '7' OR source = 'b' OR source = 8",
        "WHERE source = 'a' OR source = 7 OR rank = 2",
        "WHERE node IS 'a' OR node IS '7'",
        "WHERE node IS 7",
        "WHERE node IS NULL",
        "WHERE node > 'b'",
        "WHERE node = 'A' COLLATE NOCASE",
        "WHERE source = 'A' COLLATE NOCASE",
        "WHERE source = 'zebra'",
        "WHERE source = 7",
        "WHERE source = 7.0",
        "WHERE source = 7.5",
        "WHERE source IS '7'",
        "WHERE source IN (7, '7', 'a', NULL, x'61', 8.0)",
        "WHERE source = 7 AND node = '8'",
        "WHERE NOT exclude_links",
        "CROSS JOIN others ON t.node = others.known",
        "CROSS JOIN others ON t.source = others.number",
        "JOIN others ON t.source = others.number",
        "JOIN others ON t.source = others.word",
        "JOIN others ON t.source IS others.anything",
        "JOIN others ON t.source = others.word OR t.node IS 'b'",
        "LEFT JOIN others ON t.node = others.known",
    };
    char *sql = sqlite3_mprintf(
        "DROP TABLE IF EXISTS whole; CREATE TABLE whole(source, target, rank, exclude_links, "
        "node TEXT); INSERT INTO whole SELECT source, target, rank, 0, source "
        "FROM simgraph_top_k(%Q, 'pa', 2)",
        graph);
    assert_rows(sql, "");
    sqlite3_free(sql);
    for (size_t i = 0; i < sizeof clauses / sizeof *clauses; i++) {
        sqlite3_str *expected = sqlite3_str_new(db);
        sql = sqlite3_mprintf("SELECT source, target FROM whole t %s ORDER BY 1, 2", clauses[i]);
        assert_int_equal(sqlite3_exec(db, sql, append_row, expected, NULL), SQLITE_OK);
        sqlite3_free(sql);
        sql = sqlite3_mprintf(
            "SELECT source, target FROM simgraph_top_k(%Q, 'pa', 2) t %s ORDER BY 1, 2", graph,
            clauses[i]);
        assert_rows(sql, sqlite3_str_length(expected) ? sqlite3_str_value(expected) : "");
        sqlite3_free(sql);
        sqlite3_free(sqlite3_str_finish(expected));
    }
}

static void rows_do_not_depend_on_the_plan(void **state)
{
    (void)state;
    assert_rows(
        "CREATE TABLE others(known INTEGER, number INTEGER, word TEXT, anything);"
        "INSERT INTO others VALUES ('7', 7, 'a', 7), ('8', 99, '7', NULL), ('7', 8, 'z', 'b');"
        "INSERT INTO edges VALUES ('a', 7, 1), (7, 8, 1);"
        "SELECT simgraph_build('plain', simgraph_edges(u, v)) FROM edges;"
        "INSERT INTO edges VALUES ('007', '7.0', 1), (' 8', '7.5', 1);"
        "SELECT simgraph_build('loose', simgraph_edges(u, v)) FROM edges",
        "7\n9\n");
    assert_conditions_hold("plain");
    assert_conditions_hold("loose");
    build_ring(10);
    assert_conditions_hold("ring");
    assert_rows(
        "SELECT count(*) FROM simgraph_top_k WHERE graph = 'g' AND measure = 'cn' AND k = 1 "
        "AND source = 'a' OR graph = 'g' AND measure = 'ra' AND k = 1 AND source = 'a'",
        "2\n");
    assert_rows("SELECT count(*) FROM simgraph_top_k('g', 'cn', 1) a, "
                "simgraph_top_k('g', 'ra', 1) b WHERE a.node = b.node",
                "5\n");
}

/* Bit 6 of a plan's number says that the scan is given a value for the source. */
static void a_condition_on_the_source_ranks_one_node(void **state)
{
    (void)state;
    static const char *const clauses[] = {"WHERE source = 2", "WHERE source IN (2, 3)",
                                          "WHERE node IS 2", "JOIN edges ON source = u"};
    for (size_t i = 0; i < sizeof clauses / sizeof *clauses; i++) {
        char *sql = sqlite3_mprintf(
            "EXPLAIN QUERY PLAN SELECT * FROM simgraph_top_k('g', 'cn', 1) %s", clauses[i]);
        sqlite3_str *plan = sqlite3_str_new(db);
        assert_int_equal(sqlite3_exec(db, sql, append_row, plan, NULL), SQLITE_OK);
        assert_non_null(strstr(sqlite3_str_value(plan), "INDEX 71:"));
        sqlite3_free(sqlite3_str_finish(plan));
        sqlite3_free(sql);
    }
}

static void errors_speak_of_sql_alone(void **state)
{
    (void)state;
    assert_error("SELECT simgraph_build('x', simgraph_edges(column1, column2, column3))"
                 "FROM (VALUES (1, 2, 1), (2, 1, 5))",
                 "with simgraph_arcs, or join them with sum(weight) and GROUP BY");
    assert_error("SELECT simgraph_build('d', simgraph_arcs(u, v)) FROM edges;"
                 "SELECT simgraph_score('d', 'pinv', 'a', 'b')",
                 "with simgraph_edges");
    assert_error("SELECT simgraph_edges(CAST(x'41ff' AS TEXT), 1)", "0xff");
    assert_null(strchr(sqlite3_errmsg(db), ';'));
}

static void batches_join_up_and_integers_stay_integers(void **state)
{
    (void)state;
    build_ring(3000);
    assert_rows("SELECT typeof(target) FROM simgraph_top_k('ring', 'cn', 3) LIMIT 1", "integer\n");
    assert_rows("SELECT count(*), sum(rank) FROM simgraph_top_k('ring', 'pa', 3)", "9000|18000\n");
    assert_rows("SELECT count(*) FROM simgraph_top_k('ring', 'ra', 5)"
                "WHERE score = simgraph_score('ring', 'ra', source, target)",
                "6000\n");
}

static void labels_and_names_stay_data(void **state)
{
    (void)state;
    assert_rows("SELECT simgraph_build('''); DROP TABLE edges; --', simgraph_edges(column1, 'x'))"
                "FROM (VALUES ('007'), ('7'), ('%s'';'))",
                "3\n");
    assert_rows("SELECT target FROM simgraph_top_k('''); DROP TABLE edges; --', 'cn', 5, 0, 7)",
                "007\n%s';\n");
    assert_rows("SELECT count(*) FROM edges", "5\n");
}

static void a_scan_outlives_its_graph_and_models_are_recycled(void **state)
{
    (void)state;
    build_ring(2000);
    assert_rows("SELECT count(target), sum(simgraph_drop('ring'))"
                "FROM simgraph_top_k('ring', 'cn', 2)",
                "4000|1\n");
    assert_error("SELECT simgraph_score('ring', 'cn', 0, 2)", "no graph is named 'ring'");
    build_ring(60);
    assert_rows("SELECT sum(simgraph_score('g', 'cn1:threshold=' || (source % 12 + 1), 'a', 'c'))"
                "FROM simgraph_top_k('ring', 'cn', 1)",
                "95.0\n");
}

static void a_failed_query_leaves_the_old_graph(void **state)
{
    (void)state;
    assert_error("SELECT simgraph_build('g', simgraph_edges(u, v)) FROM edges"
                 " WHERE w < 3 OR abs(w - 3 - 9223372036854775807 - 1)",
                 "overflow");
    assert_rows("SELECT simgraph_score('g', 'cn', 'a', 'e')", "1.0\n");
    assert_rows("SELECT simgraph_build('none', simgraph_edges(u, v)) FROM edges WHERE false;"
                "SELECT * FROM simgraph_top_k('none', 'cn', 1)",
                "0\n");
}

static void bad_input_names_its_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"SELECT simgraph_edges(NULL, 1)", "a source is NULL"},
        {"SELECT simgraph_edges(1, 2.5)", "not a real number"},
        {"SELECT simgraph_edges(1, x'00')", "not a blob"},
        {"SELECT simgraph_edges(1, 'a' || char(0) || 'b')", "NUL character"},
        {"SELECT simgraph_edges(1, 2, 9e999 - 9e999)", "NULL or NaN"},
        {"SELECT simgraph_edges(1, 2, 'heavy')", "not a number"},
        {"SELECT simgraph_build('x', simgraph_edges(1, 2, -1))", "-1"},
        {"SELECT simgraph_build(NULL, simgraph_edges(1, 2))", "name is NULL"},
        {"SELECT simgraph_build('x', 'SELECT 1, 2')", "needs a call of simgraph_edges"},
        {"SELECT simgraph_build('x', simgraph_edges(1, 2)), simgraph_build('y', simgraph_edges(1, "
         "2))",
         "of its own"},
        {"SELECT simgraph_score('g', 'cosin', 'a', 'b')", "cosine"},
        {"SELECT simgraph_score('g', 'cn', 'a', NULL)", "the target is NULL"},
        {"SELECT simgraph_score('g', 'cn', 'a', 'zebra')", "zebra"},
        {"SELECT * FROM simgraph_top_k('g', 'cn')", "needs a graph, a measure and k"},
        {"SELECT * FROM simgraph_top_k('g', 'cn', -1)", "k must be an integer"},
        {"SELECT * FROM simgraph_top_k('g', 'cn', 1, 0, 'zebra')", "zebra"},
        {"SELECT simgraph_set('thread', 1)", "unknown setting"},
        {"SELECT simgraph_set('threads', 5000)", "limit"},
        {"CREATE VIEW v AS SELECT simgraph_drop('g'); SELECT * FROM v", "unsafe use"},
        {"SELECT simgraph_set('memory_limit', 1); SELECT * FROM simgraph_top_k('g', 'aa', 1)",
         "simgraph_set('memory_limit', bytes)"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_error(cases[i][0], cases[i][1]);
    assert_rows("SELECT simgraph_set('memory_limit', 0), simgraph_score('g', 'cn', 'a', 'c')",
                "|2.0\n");
}

static void two_kinds_of_node_are_never_merged_unasked(void **state)
{
    (void)state;
    assert_rows("CREATE TABLE seen AS WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 "
                "FROM n WHERE i < 200) SELECT u.i AS who, f.i AS what FROM n u, n f "
                "WHERE u.i <= 60 AND (u.i * u.i + f.i) % 7 = 0",
                "");
    assert_error("SELECT simgraph_build('s', simgraph_edges(who, what)) FROM seen",
                 "simgraph_edges(source, target, 'a', 'b')");
    assert_rows("SELECT simgraph_build('s', simgraph_edges(column1, column2, 2, 'user', 'film')) "
                "FROM (VALUES (1, 1), (2, 1), (2, 2));"
                "SELECT source, target FROM simgraph_top_k('s', 'pa', 5, true, 'user:1', 'film');"
                "SELECT target FROM simgraph_top_k('s', 'cn', 5) WHERE source IN (1, 'film:1');"
                "SELECT simgraph_score('s', 'cn:weights=product', 'user:1', 'user:2')",
                "3\nuser:1|film:2\nfilm:2\n4.0\n");
    assert_error("SELECT simgraph_score('s', 'cn', 1, 2)", "write user:1 or film:1");
}

/* Saves the path 0-1-2 without labels, and a model of it. */
static void save_snapshot(void)
{
    simgraph_context *writer = simgraph_context_new();
    simgraph_edges edges = {.size = sizeof edges,
                            .count = 2,
                            .sources = (simgraph_node[]){0, 1},
                            .targets = (simgraph_node[]){1, 2}};
    simgraph_graph *graph;
    assert_int_equal(simgraph_graph_from_edges(writer, &edges, &graph), SIMGRAPH_OK);
    assert_int_equal(simgraph_graph_write(writer, graph, SNAPSHOT, NULL), SIMGRAPH_OK);
    simgraph_model *model;
    assert_int_equal(simgraph_model_new(writer, graph, "ra", &model), SIMGRAPH_OK);
    assert_int_equal(simgraph_model_write(writer, model, MODEL), SIMGRAPH_OK);
    simgraph_model_free(model);
    simgraph_graph_free(graph);
    simgraph_context_free(writer);
}

/* Puts a file's bytes in the table `blobs`, under the file's name. */
static void store_blob(const char *path)
{
    static char bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    int size = (int)fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    assert_rows("CREATE TABLE IF NOT EXISTS blobs(name, bytes)", "");
    sqlite3_stmt *insert;
    sqlite3_prepare_v2(db, "INSERT INTO blobs VALUES (?, ?)", -1, &insert, NULL);
    sqlite3_bind_text(insert, 1, path, -1, NULL);
    sqlite3_bind_blob(insert, 2, bytes, size, NULL);
    assert_int_equal(sqlite3_step(insert), SQLITE_DONE);
    sqlite3_finalize(insert);
}

static void snapshots_open_from_files_and_blobs(void **state)
{
    (void)state;
    save_snapshot();
    store_blob(SNAPSHOT);
    assert_rows("SELECT simgraph_open('file', name), simgraph_open('blob', bytes) FROM blobs;"
                "SELECT target, typeof(target) FROM simgraph_top_k('file', 'cn', 1, false, 0);"
                "SELECT simgraph_score('blob', 'cn', 0, 2)",
                "2|2\n2|integer\n1.0\n");
    assert_error("SELECT simgraph_open('blob', substr(bytes, 1, 200)) FROM blobs", "short");
    assert_error("SELECT simgraph_open('blob', '" PROJECT_DIR "/examples/data/lesmis.csv')",
                 "snapshot");
    assert_error("SELECT simgraph_open('blob', '-')", "./-");
    assert_rows("SELECT simgraph_score('blob', 'cn', 0, 2)", "1.0\n");
}

static void saved_models_open_under_a_name_and_stay(void **state)
{
    (void)state;
    save_snapshot();
    store_blob(MODEL);
    build_ring(12);
    assert_rows("SELECT simgraph_open('path', '" SNAPSHOT "');"
                "SELECT simgraph_open_model('path', 'file', name),"
                "       simgraph_open_model('path', 'blob', bytes) FROM blobs;"
                "SELECT count(simgraph_score('path', 'cn1:threshold=' || (source + 1), 0, 2))"
                "FROM simgraph_top_k('ring', 'cn', 1);"
                "SELECT simgraph_score('path', 'file', 0, 2), target "
                "FROM simgraph_top_k('path', 'blob', 1, true, 0)",
                "2\nra|ra\n12\n0.5|2\n");
    assert_error("SELECT simgraph_open_model('g', 'm', bytes) FROM blobs", "graph");
    assert_error("SELECT simgraph_open_model('path', 'm', '" SNAPSHOT "')", "model");
    assert_error("SELECT simgraph_open_model('path', source, bytes) "
                 "FROM blobs, simgraph_top_k('ring', 'cn', 1)",
                 "at most 8");
}

static void a_schema_cannot_open_files(void **state)
{
    (void)state;
    save_snapshot();
    assert_rows("CREATE VIEW opening AS SELECT simgraph_open('x', '" SNAPSHOT "');"
                "CREATE VIEW model AS SELECT simgraph_open_model('g', 'm', '" MODEL "');"
                "CREATE TRIGGER t AFTER DELETE ON edges "
                "BEGIN SELECT simgraph_open('x', '" SNAPSHOT "'); END;"
                "CREATE VIEW scoring AS SELECT simgraph_score('g', 'cn', 'a', 'c');"
                "CREATE VIEW ranking AS SELECT count(*) FROM simgraph_top_k('g', 'cn', 1);"
                "SELECT * FROM scoring, ranking",
                "2.0|5\n");
    assert_error("SELECT * FROM opening", "unsafe use");
    assert_error("SELECT * FROM model", "unsafe use");
    assert_error("DELETE FROM edges", "unsafe use");
    assert_rows("PRAGMA trusted_schema = OFF", "");
    assert_error("SELECT * FROM scoring", "unsafe use");
    assert_error("SELECT * FROM ranking", "unsafe use");
}

static void interrupt(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    sqlite3_interrupt(db);
    sqlite3_result_value(call, arguments[0]);
}

static void an_interrupt_reaches_the_library(void **state)
{
    (void)state;
    build_ring(3000);
    sqlite3_create_function(db, "interrupt", 1, SQLITE_UTF8, NULL, interrupt, NULL, NULL);
    assert_error("SELECT simgraph_score('ring', 'simrank', 0, interrupt(2))", "interrupted");
    assert_rows("SELECT simgraph_score('ring', 'cn', 0, 2)", "1.0\n");
}

/* Each block of SQL in the manual must print the block of text that follows it, if any. */
static void the_manual_is_true(void **state)
{
    (void)state;
    static char page[1 << 16];
    FILE *file = fopen(PROJECT_DIR "/docs/sqlite.md", "r");
    assert_non_null(file);
    assert_true(fread(page, 1, sizeof page - 1, file) > 0);
    fclose(file);
    int blocks = 0;
    for (char *next = page, *sql; (sql = strstr(next, "```sql\n")); blocks++) {
        sql += strlen("```sql\n");
        next = strstr(sql, "```\n\n");
        *next = '\0';
        next += strlen("```\n\n");
        const char *expected = "";
        if (strncmp(next, "```text\n", strlen("```text\n")) == 0) {
            expected = next + strlen("```text\n");
            next = strstr(expected, "```");
            *next++ = '\0';
        }
        assert_rows(sql, expected);
    }
    assert_true(blocks > 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_database, close_database)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(scores_follow_weights_and_direction),
        TEST(top_k_takes_its_arguments_from_joins),
        TEST(rows_do_not_depend_on_the_plan),
        TEST(a_condition_on_the_source_ranks_one_node),
        TEST(errors_speak_of_sql_alone),
        TEST(batches_join_up_and_integers_stay_integers),
        TEST(labels_and_names_stay_data),
        TEST(a_scan_outlives_its_graph_and_models_are_recycled),
        TEST(a_failed_query_leaves_the_old_graph),
        TEST(bad_input_names_its_cause),
        TEST(two_kinds_of_node_are_never_merged_unasked),
        TEST(snapshots_open_from_files_and_blobs),
        TEST(saved_models_open_under_a_name_and_stay),
        TEST(a_schema_cannot_open_files),
        TEST(an_interrupt_reaches_the_library),
        TEST(the_manual_is_true),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
