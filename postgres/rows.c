/* A query's columns are known by their names, but for the two ends, which may also be the first two
 * columns. Any other column is an error, so that a misnamed weight is not silently dropped. Rows
 * come through a cursor, a batch at a time. */
#include "rows.h"

#include <access/relation.h>
#include <catalog/pg_type.h>
#include <executor/spi.h>
#include <miscadmin.h>
#include <tcop/pquery.h>
#include <utils/builtins.h>
#include <utils/date.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>
#include <utils/rel.h>
#include <utils/timestamp.h>

enum { BATCH_ROWS = 1024 };

typedef enum column_role {
    SOURCE,
    TARGET,
    SOURCE_TYPE,
    TARGET_TYPE,
    WEIGHT,
    COST,
    TIME,
    ROLE_COUNT
} column_role;

static const char *const ROLE_NAMES[ROLE_COUNT] = {"source", "target", "source_type", "target_type",
                                                   "weight", "cost",   "time"};

typedef struct edge_columns {
    TupleDesc all;
    int numbers[ROLE_COUNT]; /* from 1, or 0 for a role without a column */
    Oid types[ROLE_COUNT];
} edge_columns;

static column_role role_of(const char *name, int number)
{
    for (column_role role = 0; role < ROLE_COUNT; role++)
        if (strcmp(name, ROLE_NAMES[role]) == 0) return role;
    if (number > END_COUNT)
        ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
                errmsg("column \"%s\" of the query has no meaning for an edge", name),
                errhint("Leave it out, or name it with AS weight, time, cost, source_type or "
                        "target_type."));
    return number == 1 ? SOURCE : TARGET;
}

static edge_columns find_columns(TupleDesc all)
{
    edge_columns columns = {.all = all};
    for (int number = 1; number <= all->natts; number++) {
        column_role role = role_of(SPI_fname(all, number), number);
        if (columns.numbers[role])
            ereport(ERROR, errcode(ERRCODE_AMBIGUOUS_COLUMN),
                    errmsg("columns %d and %d of the query are both its %s", columns.numbers[role],
                           number, ROLE_NAMES[role]));
        columns.numbers[role] = number;
        columns.types[role] = getBaseType(SPI_gettypeid(all, number));
    }
    if (!columns.numbers[SOURCE] || !columns.numbers[TARGET])
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
                errmsg("the query needs a column for each end of an edge"),
                errhint("Put them first, or name them with AS source and AS target."));
    return columns;
}

double rows_seconds(Datum timestamp)
{
    const int64 epoch = (int64)(POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY;
    Timestamp time = DatumGetTimestamp(timestamp);
    if (TIMESTAMP_NOT_FINITE(time)) return time < 0 ? SIMGRAPH_NO_TIME : HUGE_VAL;
    int64 whole_seconds = time / USECS_PER_SEC + epoch;
    return (double)whole_seconds + (double)(time % USECS_PER_SEC) / USECS_PER_SEC;
}

static bool is_date(Oid type)
{
    return type == DATEOID || type == TIMESTAMPOID || type == TIMESTAMPTZOID;
}

static double number_of(Datum value, Oid type, column_role role)
{
    if (role == TIME && is_date(type))
        return rows_seconds(type == DATEOID ? DirectFunctionCall1(date_timestamp, value) : value);
    switch (type) {
    case INT2OID:
        return DatumGetInt16(value);
    case INT4OID:
        return DatumGetInt32(value);
    case INT8OID:
        return (double)DatumGetInt64(value);
    case FLOAT4OID:
        return DatumGetFloat4(value);
    case FLOAT8OID:
        return DatumGetFloat8(value);
    case NUMERICOID:
        return DatumGetFloat8(DirectFunctionCall1(numeric_float8, value));
    default:
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("an edge's %s cannot be of type %s", ROLE_NAMES[role], format_type_be(type)),
                errhint("Cast it to a number%s.", role == TIME ? " or a timestamp" : ""));
    }
}

static void pass_on(const edge_columns *columns, HeapTuple row, const char *const types[END_COUNT],
                    edge_taker take, void *user)
{
    const char *strings[WEIGHT] = {NULL, NULL, types[SOURCE_END], types[TARGET_END]};
    double numbers[ROLE_COUNT];
    for (column_role role = 0; role < ROLE_COUNT; role++) {
        int number = columns->numbers[role];
        if (!number) continue;
        bool is_null;
        Datum value = SPI_getbinval(row, columns->all, number, &is_null);
        if (is_null)
            ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                    errmsg("column \"%s\" of the query is null", SPI_fname(columns->all, number)),
                    errhint("Leave such rows out with WHERE, or use coalesce."));
        if (role < WEIGHT)
            strings[role] = host_label(value, columns->types[role]);
        else
            numbers[role] = number_of(value, columns->types[role], role);
    }
    take(user, &(edge_row){.labels = {strings[SOURCE], strings[TARGET]},
                           .types = {strings[SOURCE_TYPE], strings[TARGET_TYPE]},
                           .weight = columns->numbers[WEIGHT] ? &numbers[WEIGHT] : NULL,
                           .cost = columns->numbers[COST] ? &numbers[COST] : NULL,
                           .time = columns->numbers[TIME] ? &numbers[TIME] : NULL,
                           .dates = is_date(columns->types[TIME])});
}

/* The table that a query's column refers to, if it is a table's column with a foreign key. */
static Oid referenced_table(Portal cursor, int number)
{
    List *results = FetchPortalTargetList(cursor);
    if (number > list_length(results)) return InvalidOid;
    const TargetEntry *result = list_nth(results, number - 1);
    if (!OidIsValid(result->resorigtbl)) return InvalidOid;
    Relation origin = relation_open(result->resorigtbl, AccessShareLock);
    List *keys = RelationGetFKeyList(origin);
    Oid referenced = InvalidOid;
    for (int i = 0; i < list_length(keys) && !OidIsValid(referenced); i++) {
        const ForeignKeyCacheInfo *key = list_nth(keys, i);
        if (key->nkeys == 1 && key->conkey[0] == result->resorigcol) referenced = key->confrelid;
    }
    relation_close(origin, AccessShareLock);
    return referenced;
}

end_columns rows_read(const char *query, const char *const types[END_COUNT], edge_taker take,
                      void *user)
{
    MemoryContext callers = CurrentMemoryContext;
    SPI_connect();
    Portal cursor =
        SPI_cursor_open_with_args(NULL, query, 0, NULL, NULL, NULL, true, CURSOR_OPT_NO_SCROLL);
    edge_columns columns = find_columns(cursor->tupDesc);
    end_columns ends;
    for (int end = 0; end < END_COUNT; end++) {
        if (types[end] && columns.numbers[SOURCE_TYPE + end])
            ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("%s is both an argument and a column", ROLE_NAMES[SOURCE_TYPE + end]));
        int number = columns.numbers[SOURCE + end];
        ends.names[end] = MemoryContextStrdup(callers, SPI_fname(columns.all, number));
        ends.referenced[end] = referenced_table(cursor, number);
    }

    MemoryContext batch =
        AllocSetContextCreate(CurrentMemoryContext, "simgraph rows", ALLOCSET_DEFAULT_SIZES);
    for (uint64 count = BATCH_ROWS; count == BATCH_ROWS;) {
        SPI_cursor_fetch(cursor, true, BATCH_ROWS);
        SPITupleTable *rows = SPI_tuptable;
        count = SPI_processed;
        MemoryContext outer = MemoryContextSwitchTo(batch);
        for (uint64 i = 0; i < count; i++)
            pass_on(&columns, rows->vals[i], types, take, user);
        MemoryContextSwitchTo(outer);
        MemoryContextReset(batch);
        SPI_freetuptable(rows);
    }
    SPI_cursor_close(cursor);
    SPI_finish();
    return ends;
}
