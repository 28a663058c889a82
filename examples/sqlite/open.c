/* Graphs and models that were saved elsewhere, from a file's name or from a blob of its bytes. */
#include "session.h"

#include <string.h>

/* A path, or else bytes. */
typedef struct saved_file {
    const char *path;
    const void *bytes;
    size_t length;
} saved_file;

static int read_argument(session *host, sqlite3_value *value, saved_file *file)
{
    *file = (saved_file){.bytes = ""};
    if (sqlite3_value_type(value) == SQLITE_BLOB) {
        file->length = (size_t)sqlite3_value_bytes(value);
        if (file->length) file->bytes = sqlite3_value_blob(value);
        return file->bytes ? SQLITE_OK : SQLITE_NOMEM;
    }
    int code = session_text(host, "the file's name", value, &file->path);
    if (strcmp(file->path, "-") == 0) file->path = "./-"; /* not the host's standard input */
    return code;
}

static bool has_integer_labels(session *host, const simgraph_graph *graph)
{
    int64_t integer;
    for (simgraph_node node = 0; node < simgraph_graph_node_count(graph); node++)
        if (simgraph_graph_integer_labels(host->ctx, graph, 1, &node, &integer)) return false;
    return true;
}

static int open_graph(session *host, sqlite3_context *call, sqlite3_value **arguments)
{
    const char *name;
    saved_file file;
    int code = session_text(host, "the graph's name", arguments[0], &name);
    if (!code) code = read_argument(host, arguments[1], &file);
    if (code) return code;
    simgraph_read_options options = {.size = sizeof options, .format = "sgraph"};
    simgraph_graph *graph;
    code =
        session_check(host, file.path ? simgraph_graph_read(host->ctx, file.path, &options, &graph)
                                      : simgraph_graph_read_memory(host->ctx, file.bytes,
                                                                   file.length, &options, &graph));
    if (code) return code;
    sqlite3_result_int64(call, (sqlite3_int64)simgraph_graph_edge_count(graph));
    return session_keep(host, name, graph, has_integer_labels(host, graph));
}

/* simgraph_open(name, file) */
void open_function(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    session *host = sqlite3_user_data(call);
    session_report(host, call, open_graph(host, call, arguments));
}

static int open_model(session *host, sqlite3_context *call, sqlite3_value **arguments)
{
    named_graph *graph;
    const char *name;
    saved_file file;
    int code = session_graph(host, arguments[0], &graph);
    if (!code) code = session_text(host, "the model's name", arguments[1], &name);
    if (!code) code = read_argument(host, arguments[2], &file);
    if (code) return code;
    if (graph->opened.count == SQL_KEPT_MODELS && !sql_models_find(&graph->opened, name))
        return session_fail(host, "a graph holds at most %d opened models; reuse a name",
                            SQL_KEPT_MODELS);
    simgraph_model *model;
    code = session_check(
        host, file.path ? simgraph_model_read(host->ctx, graph->graph, file.path, NULL, &model)
                        : simgraph_model_read_memory(host->ctx, graph->graph, file.bytes,
                                                     file.length, NULL, &model));
    if (code) return code;
    if (!sql_models_keep(&graph->opened, name, model)) return SQLITE_NOMEM;
    char *measure = sqlite3_mprintf("%s", simgraph_model_description(model));
    if (!measure) return SQLITE_NOMEM;
    sqlite3_result_text(call, measure, -1, sqlite3_free);
    return SQLITE_OK;
}

/* simgraph_open_model(graph, name, file) */
void open_model_function(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    session *host = sqlite3_user_data(call);
    session_report(host, call, open_model(host, call, arguments));
}
