/* Where the server and the library meet: the connection's context, errors, and text.
 *
 * PostgreSQL raises an error by longjmp, which must never pass through the library. So the
 * library's callbacks only return false, host_check raises the error after the call, and a handle
 * always belongs to the cache or to a `holder`, which an error frees. */
#ifndef SIMGRAPH_POSTGRES_HOST_H
#define SIMGRAPH_POSTGRES_HOST_H

#include <postgres.h>

#include <fmgr.h>
#include <simgraph/simgraph.h>

/* Declares and starts the C function behind an SQL function. */
#define SQL_FUNCTION(name) \
    PG_FUNCTION_INFO_V1(name); \
    Datum name(PG_FUNCTION_ARGS)

/* The connection's context, under the present settings. */
simgraph_context *host_context(void);

/* Raises a failure as an SQL error, in SQL's terms. */
void host_check(simgraph_status status);

/* Makes and checks a call that needs memory. If that is short, it frees what is only kept for
 * later, and makes the call again. */
#define HOST_CALL(call) host_check(host_should_retry(call) ? (call) : SIMGRAPH_OK)
bool host_should_retry(simgraph_status status);
void host_on_shortage(void (*free_spares)(void));

/* Handles that are freed with the memory context that was current when the holder was made. */
typedef struct holder {
    MemoryContextCallback callback;
    simgraph_builder *builder;
    simgraph_graph *graph;
    simgraph_model *model;
    simgraph_cursor *cursor;
} holder;

holder *holder_new(void);

/* Frees the handles now. The holder can take others. */
void holder_clear(holder *self);

/* The library speaks UTF-8, whatever the database's encoding. These may return their argument. */
const char *host_to_library(const char *string);
const char *host_from_library(const char *string);

/* A text value, as the library needs it, and the reverse. */
const char *host_string(Datum value);
Datum host_text(const char *string);

/* A text argument as by host_string, or NULL. */
const char *host_optional(FunctionCallInfo fcinfo, int index);

/* An argument that must not be NULL. */
Datum host_required(FunctionCallInfo fcinfo, int index, const char *name);

/* The first argument, which is a graph's table. */
Oid host_table(FunctionCallInfo fcinfo);

/* The label that a key of this SQL type stands for. */
const char *host_label(Datum key, Oid type);

#endif
