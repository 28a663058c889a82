/* The module's settings, its one context, and the passage of errors and text to and from SQL. */
#include "host.h"

#include "sql/messages.h"

#include <catalog/pg_type.h>
#include <limits.h>
#include <mb/pg_wchar.h>
#include <miscadmin.h>
#include <utils/builtins.h>
#include <utils/guc.h>

PG_MODULE_MAGIC;

static simgraph_context *context;
static void (*free_spare_memory)(void);
static int threads = 1;
static int memory_limit_kb = 1024 * 1024;

PGDLLEXPORT void _PG_init(void);

/* Both settings spend what all connections share, so only a superuser may change or grant them. */
void _PG_init(void)
{
    DefineCustomIntVariable("simgraph.threads", "The most threads that one call may use.",
                            "0 stands for all cores.", &threads, threads, 0, 1024, PGC_SUSET, 0,
                            NULL, NULL, NULL);
    DefineCustomIntVariable("simgraph.memory_limit",
                            "The most memory that a connection's graphs and models may use.",
                            "0 stands for the machine's memory.", &memory_limit_kb, memory_limit_kb,
                            0, MAX_KILOBYTES, PGC_SUSET, GUC_UNIT_KB, NULL, NULL, NULL);
    MarkGUCPrefixReserved("simgraph");
}

/* The server's signal handlers set these flags for a cancel, a timeout or a shutdown. */
static bool is_uninterrupted(void *user, const char *stage, double fraction)
{
    (void)user;
    (void)stage;
    (void)fraction;
    return !(QueryCancelPending || ProcDiePending) || !INTERRUPTS_CAN_BE_PROCESSED();
}

simgraph_context *host_context(void)
{
    static int applied_limit_kb = -1; /* setting a limit of 0 reads the machine's quotas */
    static int applied_threads = -1;
    if (!context) {
        context = simgraph_context_new();
        if (!context) ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
        host_check(simgraph_context_set_progress(context, is_uninterrupted, NULL));
    }
    if (applied_limit_kb != memory_limit_kb || applied_threads != threads) {
        host_check(simgraph_context_set_memory_limit(context, (uint64_t)memory_limit_kb * 1024));
        host_check(simgraph_context_set_threads(context, (uint32_t)threads));
        applied_limit_kb = memory_limit_kb;
        applied_threads = threads;
    }
    return context;
}

void host_on_shortage(void (*free_spares)(void))
{
    free_spare_memory = free_spares;
}

bool host_should_retry(simgraph_status status)
{
    if (status == SIMGRAPH_ERROR_MEMORY && free_spare_memory) {
        free_spare_memory();
        return true;
    }
    host_check(status);
    return false;
}

static int error_code(simgraph_status status)
{
    switch (status) {
    case SIMGRAPH_ERROR_ARGUMENT:
        return ERRCODE_INVALID_PARAMETER_VALUE;
    case SIMGRAPH_ERROR_NOT_FOUND:
        return ERRCODE_UNDEFINED_OBJECT;
    case SIMGRAPH_ERROR_IO:
        return ERRCODE_IO_ERROR;
    case SIMGRAPH_ERROR_MEMORY:
        return ERRCODE_OUT_OF_MEMORY;
    case SIMGRAPH_ERROR_LIMIT:
        return ERRCODE_PROGRAM_LIMIT_EXCEEDED;
    case SIMGRAPH_ERROR_UNSUPPORTED:
        return ERRCODE_FEATURE_NOT_SUPPORTED;
    case SIMGRAPH_ERROR_CANCELLED:
        return ERRCODE_QUERY_CANCELED;
    default:
        return ERRCODE_DATA_EXCEPTION;
    }
}

void host_check(simgraph_status status)
{
    static const sql_spelling SPELLINGS[] = {
        {"directed", NULL, "directed => true"},
        {"undirected", NULL, "directed => false"},
        {"mirrored", "sum", "mirrored => 'sum'"},
        {"mirrored", "max", "mirrored => 'max'"},
        {"types", "A,B", "source_type => 'a', target_type => 'b'"},
        {"types", "A,A", "source_type => 'a', target_type => 'a'"},
        {"types", NULL, "source_type and target_type"},
        {"from", NULL, "source_type"},
        {"to", NULL, "target_type"},
        {"top", NULL, "k"},
        {"measure", NULL, "measure"},
        {"weight", NULL, "AS weight"},
        {"cost", NULL, "AS cost"},
        {"time", NULL, "AS time"},
        {"unweighted", NULL, "no weight column"},
        {"with", NULL, "UNION ALL in the graph's query"},
        {"memory", NULL, "simgraph.memory_limit"},
        {0},
    };
    if (status == SIMGRAPH_OK) return;
    CHECK_FOR_INTERRUPTS(); /* the server says best whether it was a timeout or a cancel */

    char message[SQL_MESSAGE_SIZE];
    sql_message(context, SPELLINGS, message);
    /* A long message may have been cut in the middle of a character. */
    message[pg_encoding_verifymbstr(PG_UTF8, message, (int)strlen(message))] = '\0';
    /* The only files are copies of stored parts, and their names would tell a user nothing. */
    const char *file = simgraph_context_error_file(context);
    if (file && strncmp(message, file, strlen(file)) == 0)
        ereport(ERROR, errcode(error_code(status)),
                errmsg("the stored bytes%s", host_from_library(message + strlen(file))));
    ereport(ERROR, errcode(error_code(status)), errmsg("%s", host_from_library(message)));
}

void holder_clear(holder *self)
{
    simgraph_builder_free(self->builder);
    simgraph_graph_free(self->graph);
    simgraph_model_free(self->model);
    simgraph_cursor_free(self->cursor);
    *self = (holder){.callback = self->callback};
}

static void clear_with_context(void *self)
{
    holder_clear(self);
}

holder *holder_new(void)
{
    holder *self = palloc(sizeof *self);
    *self = (holder){.callback = {.func = clear_with_context, .arg = self}};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &self->callback);
    return self;
}

const char *host_to_library(const char *string)
{
    return pg_server_to_any(string, (int)strlen(string), PG_UTF8);
}

const char *host_from_library(const char *string)
{
    return pg_any_to_server(string, (int)strlen(string), PG_UTF8);
}

const char *host_string(Datum value)
{
    return host_to_library(TextDatumGetCString(value));
}

Datum host_text(const char *string)
{
    return CStringGetTextDatum(host_from_library(string));
}

const char *host_optional(FunctionCallInfo fcinfo, int index)
{
    return PG_ARGISNULL(index) ? NULL : host_string(PG_GETARG_DATUM(index));
}

Datum host_required(FunctionCallInfo fcinfo, int index, const char *name)
{
    if (PG_ARGISNULL(index))
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("%s is null", name));
    return PG_GETARG_DATUM(index);
}

Oid host_table(FunctionCallInfo fcinfo)
{
    return DatumGetObjectId(host_required(fcinfo, 0, "graph"));
}

/* Only types whose equal values have equal text will do: 7.0 and 7.00 would be two nodes. */
const char *host_label(Datum key, Oid type)
{
    switch (type) {
    case INT2OID:
        return DatumGetCString(DirectFunctionCall1(int2out, key));
    case INT4OID:
        return DatumGetCString(DirectFunctionCall1(int4out, key));
    case INT8OID:
        return DatumGetCString(DirectFunctionCall1(int8out, key));
    case UUIDOID:
        return DatumGetCString(DirectFunctionCall1(uuid_out, key));
    case BPCHAROID: /* without its padding, as in a cast to text */
        return host_string(DirectFunctionCall1(rtrim1, key));
    case TEXTOID:
    case VARCHAROID:
        return host_string(key);
    default:
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("a node's key cannot be of type %s", format_type_be(type)),
                errhint("Cast it to bigint or text."));
    }
}

/* simgraph_memory_used() */
SQL_FUNCTION(pg_simgraph_memory_used)
{
    (void)fcinfo;
    PG_RETURN_INT64((int64)simgraph_context_memory_used(host_context()));
}
