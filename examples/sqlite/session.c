/* A connection's graphs and models, and the checks on the values that SQL passes in. */
#include "session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Before version 3.41, only a statement that fails can show that sqlite3_interrupt was called. */
static bool is_uninterrupted(void *db, const char *stage, double fraction)
{
    (void)stage;
    (void)fraction;
    return sqlite3_exec(db, "SELECT 1", NULL, NULL, NULL) != SQLITE_INTERRUPT;
}

session *session_new(sqlite3 *db)
{
    session *self = sqlite3_malloc(sizeof *self);
    if (!self) return NULL;
    *self = (session){.db = db, .ctx = simgraph_context_new(), .references = 1};
    if (simgraph_context_set_progress(self->ctx, is_uninterrupted, db) == SIMGRAPH_OK) return self;
    session_release(self);
    return NULL;
}

void session_release(void *self)
{
    session *held = self;
    if (--held->references) return;
    while (held->graphs)
        session_drop(held, held->graphs->name);
    simgraph_context_free(held->ctx);
    sqlite3_free(held);
}

int session_fail(session *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->error, sizeof self->error, format, arguments);
    va_end(arguments);
    return SQLITE_ERROR;
}

int session_check(session *self, simgraph_status status)
{
    static const sql_spelling SPELLINGS[] = {
        {"directed", NULL, "simgraph_arcs"},
        {"undirected", NULL, "simgraph_edges"},
        {"unweighted", NULL, "no weight argument"},
        {"memory", NULL, "simgraph_set('memory_limit', bytes)"},
        {"mirrored", "sum", "sum(weight) and GROUP BY min(source, target), max(source, target),"},
        {"mirrored", "max", "likewise max(weight)"},
        {"types", "A,B", "simgraph_edges(source, target, 'a', 'b')"},
        {"types", "A,A", "simgraph_edges(source, target, 'a', 'a')"},
        {"types", NULL, "the last two arguments of simgraph_edges"},
        {"top", NULL, "k"},
        {0},
    };
    if (status == SIMGRAPH_OK) return SQLITE_OK;
    sql_message(self->ctx, SPELLINGS, self->error);
    return status == SIMGRAPH_ERROR_CANCELLED ? SQLITE_INTERRUPT : SQLITE_ERROR;
}

void session_report(const session *self, sqlite3_context *call, int code)
{
    if (code == SQLITE_NOMEM)
        sqlite3_result_error_nomem(call);
    else if (code == SQLITE_INTERRUPT)
        sqlite3_result_error_code(call, code);
    else if (code != SQLITE_OK)
        sqlite3_result_error(call, self->error, -1);
}

int session_text(session *self, const char *role, sqlite3_value *value, const char **text)
{
    int type = sqlite3_value_type(value);
    *text = "";
    if (type == SQLITE_NULL) return session_fail(self, "%s is NULL", role);
    if (type != SQLITE_TEXT && type != SQLITE_INTEGER)
        return session_fail(self, "%s must be text or an integer, not %s; use CAST", role,
                            type == SQLITE_FLOAT ? "a real number" : "a blob");
    const char *bytes = (const char *)sqlite3_value_text(value);
    if (!bytes) return SQLITE_NOMEM;
    if (strlen(bytes) != (size_t)sqlite3_value_bytes(value))
        return session_fail(self, "%s holds a NUL character", role);
    *text = bytes;
    return SQLITE_OK;
}

int session_integer(session *self, const char *role, sqlite3_value *value, sqlite3_int64 largest,
                    sqlite3_int64 *integer)
{
    bool whole = sqlite3_value_numeric_type(value) == SQLITE_INTEGER;
    *integer = sqlite3_value_int64(value);
    if (whole && *integer >= 0 && *integer <= largest) return SQLITE_OK;
    return session_fail(self, "%s must be an integer from 0 to %lld", role, largest);
}

static named_graph **find_graph(session *self, const char *name)
{
    named_graph **link = &self->graphs;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

bool session_drop(session *self, const char *name)
{
    named_graph **link = find_graph(self, name);
    named_graph *entry = *link;
    if (!entry) return false;
    *link = entry->next;
    sql_models_trim(&entry->models, 0);
    sql_models_trim(&entry->opened, 0);
    simgraph_graph_free(entry->graph);
    sqlite3_free(entry->name);
    sqlite3_free(entry);
    return true;
}

bool spells_number(const char *label, double *number)
{
    static const char BLANKS[] = " \t\n\v\f\r";
    char *end;
    *number = strtod(label, &end);
    return end != label && !end[strspn(end, BLANKS)];
}

static bool has_loose_numbers(const simgraph_graph *graph)
{
    for (simgraph_node node = 0; node < simgraph_graph_node_count(graph); node++) {
        const char *label = simgraph_graph_label(graph, node);
        char digits[INTEGER_SIZE];
        double number;
        if (!spells_number(label, &number)) continue;
        sqlite3_snprintf(sizeof digits, digits, "%lld", strtoll(label, NULL, 10));
        if (strcmp(label, digits) != 0) return true;
    }
    return false;
}

int session_keep(session *self, const char *name, simgraph_graph *graph, bool integer_labels)
{
    named_graph *entry = sqlite3_malloc(sizeof *entry);
    char *copy = sqlite3_mprintf("%s", name);
    if (!entry || !copy) {
        sqlite3_free(entry);
        sqlite3_free(copy);
        simgraph_graph_free(graph);
        return SQLITE_NOMEM;
    }
    session_drop(self, name);
    bool prefixed = simgraph_graph_type_count(graph) > 1;
    *entry =
        (named_graph){.next = self->graphs,
                      .name = copy,
                      .graph = graph,
                      .integer_labels = integer_labels && !prefixed,
                      .loose_numbers = !integer_labels && !prefixed && has_loose_numbers(graph)};
    self->graphs = entry;
    return SQLITE_OK;
}

int session_graph(session *self, sqlite3_value *name, named_graph **graph)
{
    const char *text;
    int code = session_text(self, "the graph's name", name, &text);
    if (code) return code;
    *graph = *find_graph(self, text);
    if (*graph) return SQLITE_OK;
    session_fail(self, "no graph is named '%s'; make it with simgraph_build or simgraph_open",
                 text);
    return SQLITE_ERROR;
}

int session_model(session *self, named_graph *graph, sqlite3_value *measure,
                  const simgraph_model **model)
{
    const char *text;
    int code = session_text(self, "the measure", measure, &text);
    if (code) return code;
    *model = sql_models_find(&graph->opened, text);
    if (!*model) *model = sql_models_find(&graph->models, text);
    if (*model) return SQLITE_OK;
    simgraph_model *made;
    code = session_check(self, simgraph_model_new(self->ctx, graph->graph, text, &made));
    if (code) return code;
    *model = made;
    return sql_models_keep(&graph->models, text, made) ? SQLITE_OK : SQLITE_NOMEM;
}

int session_node(session *self, const named_graph *graph, const char *role, sqlite3_value *label,
                 simgraph_node *node)
{
    const char *text;
    int code = session_text(self, role, label, &text);
    if (code) return code;
    return session_check(self, simgraph_graph_find(self->ctx, graph->graph, NULL, text, node));
}
