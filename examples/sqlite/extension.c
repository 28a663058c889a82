/* The extension's entry point and its scalar functions. docs/sqlite.md is the manual. */
#include "session.h"

#include <string.h>

SQLITE_EXTENSION_INIT1

/* simgraph_score(graph, measure, source, target) */
static void score_function(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    session *host = sqlite3_user_data(call);
    named_graph *graph;
    const simgraph_model *model;
    simgraph_node source;
    simgraph_node target;
    double score;
    int code = session_graph(host, arguments[0], &graph);
    if (!code) code = session_model(host, graph, arguments[1], &model);
    if (!code) code = session_node(host, graph, "the source", arguments[2], &source);
    if (!code) code = session_node(host, graph, "the target", arguments[3], &target);
    if (!code) code = session_check(host, simgraph_score(host->ctx, model, source, target, &score));
    if (!code) sqlite3_result_double(call, score);
    session_report(host, call, code);
}

/* simgraph_drop(graph) */
static void drop_function(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    session *host = sqlite3_user_data(call);
    const char *name;
    int code = session_text(host, "the graph's name", arguments[0], &name);
    if (!code) sqlite3_result_int(call, session_drop(host, name));
    session_report(host, call, code);
}

static int set(session *host, sqlite3_value *setting, sqlite3_value *value)
{
    const char *name;
    int code = session_text(host, "the setting's name", setting, &name);
    if (code) return code;
    bool threads = strcmp(name, "threads") == 0;
    if (!threads && strcmp(name, "memory_limit") != 0)
        return session_fail(host, "unknown setting '%s'; use threads or memory_limit", name);
    sqlite3_int64 number;
    code = session_integer(host, name, value, threads ? UINT32_MAX : INT64_MAX, &number);
    if (code) return code;
    return session_check(host,
                         threads ? simgraph_context_set_threads(host->ctx, (uint32_t)number)
                                 : simgraph_context_set_memory_limit(host->ctx, (uint64_t)number));
}

/* simgraph_set(setting, value) */
static void set_function(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    session *host = sqlite3_user_data(call);
    session_report(host, call, set(host, arguments[0], arguments[1]));
}

typedef void (*sql_function)(sqlite3_context *call, int count, sqlite3_value **arguments);

/* Those that change the session or read files are direct-only, so a database's own views and
 * triggers cannot call them. None is marked innocuous, so with trusted_schema off they call none.
 */
static const struct {
    const char *name;
    int argument_count;
    int flags;
    sql_function scalar;
    sql_function step;
} FUNCTIONS[] = {
    {"simgraph_edges", 2, 0, NULL, edges_step},
    {"simgraph_edges", 3, 0, NULL, edges_step},
    {"simgraph_edges", 4, 0, NULL, edges_step},
    {"simgraph_edges", 5, 0, NULL, edges_step},
    {"simgraph_arcs", 2, 0, NULL, arcs_step},
    {"simgraph_arcs", 3, 0, NULL, arcs_step},
    {"simgraph_arcs", 4, 0, NULL, arcs_step},
    {"simgraph_arcs", 5, 0, NULL, arcs_step},
    {"simgraph_open", 2, SQLITE_DIRECTONLY, open_function, NULL},
    {"simgraph_open_model", 3, SQLITE_DIRECTONLY, open_model_function, NULL},
    {"simgraph_build", 2, SQLITE_DIRECTONLY, build_function, NULL},
    {"simgraph_drop", 1, SQLITE_DIRECTONLY, drop_function, NULL},
    {"simgraph_set", 2, SQLITE_DIRECTONLY, set_function, NULL},
    {"simgraph_score", 4, 0, score_function, NULL},
};

SIMGRAPH_API int sqlite3_simgraph_init(sqlite3 *db, char **error, const sqlite3_api_routines *api);

int sqlite3_simgraph_init(sqlite3 *db, char **error, const sqlite3_api_routines *api)
{
    (void)error;
    SQLITE_EXTENSION_INIT2(api)
    session *host = session_new(db);
    if (!host) return SQLITE_NOMEM;
    /* SQLite releases each reference, even when the registration fails. */
    int code = SQLITE_OK;
    for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS && !code; i++) {
        host->references++;
        code = sqlite3_create_function_v2(db, FUNCTIONS[i].name, FUNCTIONS[i].argument_count,
                                          SQLITE_UTF8 | FUNCTIONS[i].flags, host,
                                          FUNCTIONS[i].scalar, FUNCTIONS[i].step,
                                          FUNCTIONS[i].step ? edges_finish : NULL, session_release);
    }
    if (!code) {
        host->references++;
        code = sqlite3_create_module_v2(db, "simgraph_top_k", &top_k_module, host, session_release);
    }
    session_release(host);
    return code;
}
