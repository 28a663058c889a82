/* What the extension keeps for one database connection: a context, and graphs by name. SQLite
 * lets one thread at a time into a connection, which is all that a context asks. */
#ifndef SIMGRAPH_SQLITE_SESSION_H
#define SIMGRAPH_SQLITE_SESSION_H

#include "../sql/messages.h"
#include "../sql/models.h"

#include <sqlite3ext.h>

SQLITE_EXTENSION_INIT3

enum { INTEGER_SIZE = sizeof "-9223372036854775808" };

typedef struct named_graph {
    struct named_graph *next;
    char *name;
    simgraph_graph *graph;
    bool integer_labels;
    bool loose_numbers; /* some label is a number, but no integer's own text, as in '007' */
    sql_models models;
    sql_models opened; /* from files, by the names that they were given; never pushed out */
} named_graph;

typedef struct session {
    sqlite3 *db;
    simgraph_context *ctx;
    named_graph *graphs;
    int references; /* one for each function or table that SQLite holds */
    char error[SQL_MESSAGE_SIZE];
} session;

/* The functions that return an int give an SQLite result code, and leave a message in `error`. */

session *session_new(sqlite3 *db);
void session_release(void *self);

int session_fail(session *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Turns one of the library's statuses into a result code, and its message into SQL's terms. */
int session_check(session *self, simgraph_status status);

/* Makes a failure the result of an SQL function. */
void session_report(const session *self, sqlite3_context *call, int code);

/* Reads a name or label, which is text or an integer. `role` names it in messages. */
int session_text(session *self, const char *role, sqlite3_value *value, const char **text);
int session_integer(session *self, const char *role, sqlite3_value *value, sqlite3_int64 largest,
                    sqlite3_int64 *integer);

/* Whether a label reads as a number, with any blanks around it. */
bool spells_number(const char *label, double *number);

/* Takes over a graph, which replaces any of that name. In one of several types, SQL sees each label
 * as 'type:label', whatever `integer_labels` says. */
int session_keep(session *self, const char *name, simgraph_graph *graph, bool integer_labels);
bool session_drop(session *self, const char *name);

int session_graph(session *self, sqlite3_value *name, named_graph **graph);

/* Finds or prepares a model. */
int session_model(session *self, named_graph *graph, sqlite3_value *measure,
                  const simgraph_model **model);

int session_node(session *self, const named_graph *graph, const char *role, sqlite3_value *label,
                 simgraph_node *node);

/* The functions of build.c and open.c, and the table of top_k.c. */
void edges_step(sqlite3_context *call, int count, sqlite3_value **arguments);
void arcs_step(sqlite3_context *call, int count, sqlite3_value **arguments);
void edges_finish(sqlite3_context *call);
void build_function(sqlite3_context *call, int count, sqlite3_value **arguments);
void open_function(sqlite3_context *call, int count, sqlite3_value **arguments);
void open_model_function(sqlite3_context *call, int count, sqlite3_value **arguments);
extern const sqlite3_module top_k_module;

#endif
