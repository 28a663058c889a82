/* simgraph_build(name, simgraph_edges(source, target [, weight] [, source_type, target_type])): a
 * graph from a query's rows.
 *
 * The query is the caller's own statement, so no label or name is ever put into SQL. The aggregate
 * only gathers the edges, because SQLite also finalises aggregates whose query failed halfway. */
#include "session.h"

/* The type of the pointer that passes from the aggregate to simgraph_build. SQL cannot forge it. */
static const char EDGE_LIST[] = "simgraph_edge_list";

typedef struct edge_list {
    simgraph_builder *builder;
    bool text_labels;
    bool used;
} edge_list;

static int start(session *host, edge_list *self, bool directed)
{
    if (self->builder) return SQLITE_OK;
    simgraph_relation relation = {.size = sizeof relation, .directed = directed};
    simgraph_status status = simgraph_builder_new(host->ctx, &self->builder);
    if (!status) status = simgraph_builder_start_relation(host->ctx, self->builder, &relation);
    return session_check(host, status);
}

static int add_node(session *host, edge_list *self, const char *role, sqlite3_value *type_value,
                    sqlite3_value *value, simgraph_node *node)
{
    self->text_labels |= sqlite3_value_type(value) == SQLITE_TEXT;
    const char *label;
    int code = session_text(host, role, value, &label);
    const char *type = NULL;
    if (!code && type_value) code = session_text(host, "a type", type_value, &type);
    if (code) return code;
    return session_check(
        host, simgraph_builder_add_node(host->ctx, self->builder, type, label, NULL, node));
}

static int read_weight(session *host, sqlite3_value *value, double *weight)
{
    int type = sqlite3_value_numeric_type(value);
    *weight = sqlite3_value_double(value);
    if (type == SQLITE_INTEGER || type == SQLITE_FLOAT) return SQLITE_OK;
    return session_fail(host, type == SQLITE_NULL ? "a weight is NULL or NaN; use coalesce or WHERE"
                                                  : "a weight is not a number");
}

static int add_row(session *host, edge_list *self, int count, sqlite3_value **arguments)
{
    simgraph_node source;
    simgraph_node target;
    double weight;
    bool weighted = count % 2;
    bool typed = count > 3;
    int code = add_node(host, self, "a source", typed ? arguments[count - 2] : NULL, arguments[0],
                        &source);
    if (!code)
        code = add_node(host, self, "a target", typed ? arguments[count - 1] : NULL, arguments[1],
                        &target);
    if (!code && weighted) code = read_weight(host, arguments[2], &weight);
    if (code) return code;
    return session_check(host,
                         simgraph_builder_add_edges(host->ctx, self->builder, 1, &source, &target,
                                                    weighted ? &weight : NULL, NULL));
}

static void step(sqlite3_context *call, bool directed, int count, sqlite3_value **arguments)
{
    session *host = sqlite3_user_data(call);
    edge_list *self = sqlite3_aggregate_context(call, sizeof *self);
    int code = self ? start(host, self, directed) : SQLITE_NOMEM;
    if (!code) code = add_row(host, self, count, arguments);
    session_report(host, call, code);
}

void edges_step(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    step(call, false, count, arguments);
}

void arcs_step(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    step(call, true, count, arguments);
}

static void free_edge_list(void *self)
{
    simgraph_builder_free(((edge_list *)self)->builder);
    sqlite3_free(self);
}

void edges_finish(sqlite3_context *call)
{
    const edge_list *gathered = sqlite3_aggregate_context(call, 0);
    edge_list *result = sqlite3_malloc(sizeof *result);
    if (!result) {
        if (gathered) simgraph_builder_free(gathered->builder);
        sqlite3_result_error_nomem(call);
        return;
    }
    *result = gathered ? *gathered : (edge_list){0};
    sqlite3_result_pointer(call, result, EDGE_LIST, free_edge_list);
}

static int build(session *host, sqlite3_context *call, sqlite3_value **arguments)
{
    const char *name;
    int code = session_text(host, "the graph's name", arguments[0], &name);
    if (code) return code;
    edge_list *edges = sqlite3_value_pointer(arguments[1], EDGE_LIST);
    if (!edges || edges->used)
        return session_fail(host, "simgraph_build needs a call of simgraph_edges or simgraph_arcs "
                                  "of its own as its second argument");
    edges->used = true;
    simgraph_graph *graph;
    code = start(host, edges, false);
    if (!code)
        code =
            session_check(host, simgraph_builder_check_ends(host->ctx, edges->builder, NULL, NULL));
    if (!code)
        code = session_check(host, simgraph_builder_finish(host->ctx, edges->builder, &graph));
    if (code) return code;
    sqlite3_result_int64(call, (sqlite3_int64)simgraph_graph_edge_count(graph));
    return session_keep(host, name, graph, !edges->text_labels);
}

void build_function(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    session *host = sqlite3_user_data(call);
    session_report(host, call, build(host, call, arguments));
}
