/* simgraph_top_k(graph, measure, k [, exclude_links [, node [, target_type]]]): a table of each
 * node's best matches.
 *
 * Rows come from one of the library's cursors a batch at a time, so a LIMIT ends the work early and
 * the whole result is never held. */
#include "plan.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH = 1024 };

typedef struct table {
    sqlite3_vtab base;
    session *host;
} table;

/* One run through the rows. The cursor keeps the graph alive, even if SQL drops it meanwhile. */
typedef struct scan {
    sqlite3_vtab_cursor base;
    sqlite3_value *inputs[INPUT_COUNT]; /* NULL where one was not given */
    simgraph_cursor *cursor;
    const simgraph_graph *graph;
    bool integer_labels;
    sqlite3_int64 rank;
    uint64_t position; /* in the batch */
    uint64_t count;
    simgraph_node sources[BATCH];
    simgraph_node targets[BATCH];
    double scores[BATCH];
} scan;

static session *host_of(const scan *self)
{
    return ((table *)self->base.pVtab)->host;
}

static int report(sqlite3_vtab *base, int code)
{
    if (code != SQLITE_ERROR) return code;
    sqlite3_free(base->zErrMsg);
    base->zErrMsg = sqlite3_mprintf("%s", ((table *)base)->host->error);
    return code;
}

static int connect_table(sqlite3 *db, void *host, int count, const char *const *arguments,
                         sqlite3_vtab **base, char **error)
{
    (void)count;
    (void)arguments;
    (void)error;
    int code = sqlite3_declare_vtab(db, SCHEMA);
    if (code) return code;
    table *self = sqlite3_malloc(sizeof *self);
    if (!self) return SQLITE_NOMEM;
    *self = (table){.host = host};
    *base = &self->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *base)
{
    sqlite3_free(base);
    return SQLITE_OK;
}

static int open_scan(sqlite3_vtab *base, sqlite3_vtab_cursor **cursor)
{
    (void)base;
    scan *self = sqlite3_malloc(sizeof *self);
    if (!self) return SQLITE_NOMEM;
    memset(self, 0, sizeof *self);
    *cursor = &self->base;
    return SQLITE_OK;
}

static void reset(scan *self)
{
    for (int i = 0; i < INPUT_COUNT; i++) {
        sqlite3_value_free(self->inputs[i]);
        self->inputs[i] = NULL;
    }
    simgraph_cursor_free(self->cursor);
    self->cursor = NULL;
    self->position = self->count = 0;
}

static int close_scan(sqlite3_vtab_cursor *base)
{
    reset((scan *)base);
    sqlite3_free(base);
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *base)
{
    scan *self = (scan *)base;
    simgraph_node previous = self->count ? self->sources[self->position] : SIMGRAPH_NO_NODE;
    if (++self->position >= self->count) {
        session *host = host_of(self);
        self->position = self->count = 0;
        int code =
            session_check(host, simgraph_cursor_next(host->ctx, self->cursor, BATCH, self->sources,
                                                     self->targets, self->scores, &self->count));
        if (code) return report(base->pVtab, code);
    }
    self->rank = self->sources[self->position] == previous ? self->rank + 1 : 1;
    return SQLITE_OK;
}

static int start_cursor(session *host, scan *self)
{
    sqlite3_value **inputs = self->inputs;
    if (!inputs[GRAPH] || !inputs[MEASURE] || !inputs[K])
        return session_fail(host, "simgraph_top_k needs a graph, a measure and k");
    named_graph *graph;
    const simgraph_model *model;
    sqlite3_int64 k;
    sqlite3_int64 exclude_links = false;
    int code = session_graph(host, inputs[GRAPH], &graph);
    if (!code) code = session_model(host, graph, inputs[MEASURE], &model);
    if (!code) code = session_integer(host, "k", inputs[K], UINT32_MAX, &k);
    if (!code && inputs[EXCLUDE_LINKS])
        code = session_integer(host, "exclude_links", inputs[EXCLUDE_LINKS], 1, &exclude_links);
    if (code) return code;
    self->graph = graph->graph;
    self->integer_labels = graph->integer_labels;

    simgraph_query query = {.size = sizeof query, .exclude_links = exclude_links};
    simgraph_node node = SIMGRAPH_NO_NODE;
    simgraph_node *filtered = NULL;
    if (inputs[NODE]) {
        code = session_node(host, graph, "the node", inputs[NODE], &node);
        query.sources = &node;
        query.source_count = 1;
    } else if (inputs[FILTER]) {
        code = filter_nodes(host, graph, inputs[FILTER], &filtered, &query.source_count);
        query.sources = filtered ? filtered : &node; /* NULL would mean every node */
    }
    if (!code && inputs[TARGET_TYPE])
        code = session_text(host, "target_type", inputs[TARGET_TYPE], &query.target_type);
    if (!code)
        code = session_check(
            host, simgraph_cursor_top_k(host->ctx, model, &query, (uint32_t)k, &self->cursor));
    sqlite3_free(filtered);
    return code;
}

static int start_scan(sqlite3_vtab_cursor *base, int given, const char *plan_text, int count,
                      sqlite3_value **values)
{
    (void)plan_text;
    (void)count;
    scan *self = (scan *)base;
    reset(self);
    for (int i = 0; i < INPUT_COUNT; i++) {
        if (!(given & (1 << i))) continue;
        self->inputs[i] = sqlite3_value_dup(*values++);
        if (!self->inputs[i]) return SQLITE_NOMEM;
    }
    int code = start_cursor(host_of(self), self);
    return code ? report(base->pVtab, code) : next_row(base);
}

static int is_finished(sqlite3_vtab_cursor *base)
{
    return ((scan *)base)->count == 0;
}

static void give_prefixed(sqlite3_context *call, const char *type, const char *label)
{
    char *text = sqlite3_mprintf("%s:%s", type, label);
    if (text)
        sqlite3_result_text(call, text, -1, sqlite3_free);
    else
        sqlite3_result_error_nomem(call);
}

static void give_label(const scan *self, sqlite3_context *call, simgraph_node node)
{
    const char *label = simgraph_graph_label(self->graph, node);
    if (self->integer_labels)
        sqlite3_result_int64(call, label ? strtoll(label, NULL, 10) : node);
    else if (simgraph_graph_type_count(self->graph) > 1)
        give_prefixed(call, simgraph_graph_type(self->graph, node), label);
    else /* NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite defines the constant so */
        sqlite3_result_text(call, label, -1, SQLITE_TRANSIENT);
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *call, int column)
{
    const scan *self = (scan *)base;
    if (column == SOURCE || column == FIRST_ARGUMENT + NODE)
        give_label(self, call, self->sources[self->position]);
    else if (column == TARGET)
        give_label(self, call, self->targets[self->position]);
    else if (column == SCORE)
        sqlite3_result_double(call, self->scores[self->position]);
    else if (column == RANK)
        sqlite3_result_int64(call, self->rank);
    else if (self->inputs[column - FIRST_ARGUMENT])
        sqlite3_result_value(call, self->inputs[column - FIRST_ARGUMENT]);
    else if (column ==
             FIRST_ARGUMENT + EXCLUDE_LINKS) /* left out, it is false; target_type is NULL */
        sqlite3_result_int(call, false);
    return SQLITE_OK;
}

const sqlite3_module top_k_module = {
    .xConnect = connect_table,
    .xBestIndex = plan_scan,
    .xDisconnect = disconnect_table,
    .xOpen = open_scan,
    .xClose = close_scan,
    .xFilter = start_scan,
    .xNext = next_row,
    .xEof = is_finished,
    .xColumn = give_column,
};
