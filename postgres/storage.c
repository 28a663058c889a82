/* Reads scan a graph's table directly: no SQL runs, so nothing can call back into the extension
 * while it holds a graph. Writes are SQL statements, which the server checks and logs. */
#include "storage.h"

#include <access/relation.h>
#include <access/tableam.h>
#include <access/xact.h>
#include <catalog/namespace.h>
#include <catalog/pg_type.h>
#include <executor/spi.h>
#include <miscadmin.h>
#include <utils/acl.h>
#include <utils/builtins.h>
#include <utils/datum.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
#include <utils/rls.h>
#include <utils/snapmgr.h>
#include <utils/varlena.h>

#define FORMAT_NAME "simgraph 1"

enum { KIND, NAME, PIECE, STAMP, BYTES, COLUMN_COUNT };
static const Oid COLUMN_TYPES[COLUMN_COUNT] = {TEXTOID, TEXTOID, INT4OID, UUIDOID, BYTEAOID};
static const char *const KIND_NAMES[] = {"head", "snapshot", "model", "edit"};
static const char *const ACTION_NAMES[] = {
    [SIMGRAPH_ADD_EDGES] = "add", [SIMGRAPH_SET_EDGES] = "set", [SIMGRAPH_REMOVE_EDGES] = "remove"};

static void check_privilege(Oid table, AclMode privilege)
{
    AclResult result = pg_class_aclcheck(table, GetUserId(), privilege);
    if (result != ACLCHECK_OK) aclcheck_error(result, OBJECT_TABLE, get_rel_name(table));
}

void storage_check_reader(Oid table)
{
    check_privilege(table, ACL_SELECT);
    /* A table that is given by its number has not passed the parser's check of its schema. */
    Oid schema = get_rel_namespace(table);
    if (!DatumGetBool(DirectFunctionCall2(has_schema_privilege_id, ObjectIdGetDatum(schema),
                                          CStringGetTextDatum("USAGE"))))
        aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_SCHEMA, get_namespace_name(schema));
    if (check_enable_rls(table, InvalidOid, true) == RLS_ENABLED)
        ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                errmsg("row-level security applies to graph \"%s\"", get_rel_name(table)),
                errhint("A graph is read whole or not at all. Grant or revoke SELECT instead."));
}

void storage_fail_as_no_graph(Oid table)
{
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
            errmsg("\"%s\" is not a graph", get_rel_name(table)),
            errhint("simgraph_build makes a graph, under a name of its own, from a query."));
}

static Relation open_table(Oid table)
{
    Relation relation = relation_open(table, AccessShareLock);
    TupleDesc columns = RelationGetDescr(relation);
    bool fits = relation->rd_rel->relkind == RELKIND_RELATION &&
                !RELATION_IS_OTHER_TEMP(relation) && columns->natts == COLUMN_COUNT;
    for (int i = 0; fits && i < COLUMN_COUNT; i++)
        fits = TupleDescAttr(columns, i)->atttypid == COLUMN_TYPES[i];
    if (!fits) storage_fail_as_no_graph(table);
    return relation;
}

static bool is_of_kind(TupleTableSlot *row, part_kind kind)
{
    slot_getallattrs(row);
    if (memchr(row->tts_isnull, true, COLUMN_COUNT)) return false;
    const text *given = DatumGetTextPP(row->tts_values[KIND]);
    size_t length = strlen(KIND_NAMES[kind]);
    return VARSIZE_ANY_EXHDR(given) == length &&
           memcmp(VARDATA_ANY(given), KIND_NAMES[kind], length) == 0;
}

static int compare_pieces(const ListCell *left, const ListCell *right)
{
    const stored_piece *one = lfirst(left);
    const stored_piece *other = lfirst(right);
    if (one->position != other->position) return one->position < other->position ? -1 : 1;
    return strcmp(one->name, other->name);
}

List *storage_read(Oid table, part_kind kind, const char *name)
{
    Relation relation = open_table(table);
    TupleTableSlot *row = table_slot_create(relation, NULL);
    TableScanDesc scan = table_beginscan(relation, GetActiveSnapshot(), 0, NULL);
    List *pieces = NIL;
    while (table_scan_getnextslot(scan, ForwardScanDirection, row)) {
        if (!is_of_kind(row, kind)) continue;
        const char *its_name = host_string(row->tts_values[NAME]);
        if (name && strcmp(its_name, name) != 0) continue;
        stored_piece *piece = palloc(sizeof *piece);
        *piece = (stored_piece){.kind = kind,
                                .name = its_name,
                                .position = DatumGetInt32(row->tts_values[PIECE]),
                                .stamp = *DatumGetUUIDP(row->tts_values[STAMP]),
                                .bytes = datumCopy(row->tts_values[BYTES], false, -1)};
        pieces = lappend(pieces, piece);
    }
    table_endscan(scan);
    ExecDropSingleTupleTableSlot(row);
    relation_close(relation, NoLock);
    list_sort(pieces, compare_pieces);
    return pieces;
}

pg_uuid_t storage_version(Oid table)
{
    List *heads = storage_read(table, PART_HEAD, FORMAT_NAME);
    if (list_length(heads) != 1) storage_fail_as_no_graph(table);
    return ((const stored_piece *)linitial(heads))->stamp;
}

List *storage_measures(Oid table)
{
    List *pieces = storage_read(table, PART_MODEL, NULL);
    List *measures = NIL;
    for (int i = 0; i < list_length(pieces); i++) {
        const stored_piece *piece = list_nth(pieces, i);
        if (piece->position == 0) measures = lappend(measures, (char *)piece->name);
    }
    return measures;
}

const char *storage_action_name(simgraph_action action)
{
    return ACTION_NAMES[action];
}

simgraph_action storage_action(const stored_piece *edit)
{
    for (simgraph_action action = 0; action < lengthof(ACTION_NAMES); action++)
        if (strcmp(edit->name, ACTION_NAMES[action]) == 0) return action;
    ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION), errmsg("a stored edit has an unknown action"));
}

/* Runs a statement whose $1 to $5 are values of the five columns, and counts its rows. No text of
 * a user's goes into a statement but the table's quoted name. */
static uint64 run(const char *statement, const Datum *values)
{
    SPI_connect();
    int code = SPI_execute_with_args(statement, values ? COLUMN_COUNT : 0, (Oid *)COLUMN_TYPES,
                                     (Datum *)values, NULL, false, 0);
    if (code < 0) elog(ERROR, "%s: %s", statement, SPI_result_code_string(code));
    uint64 count = SPI_processed;
    SPI_finish();
    return count;
}

static const char *quoted_name(Oid table)
{
    return quote_qualified_identifier(get_namespace_name(get_rel_namespace(table)),
                                      get_rel_name(table));
}

/* Values of the five columns, with a new stamp. */
static Datum *new_row(part_kind kind, const char *name)
{
    Datum *values = palloc(COLUMN_COUNT * sizeof *values);
    values[KIND] = CStringGetTextDatum(KIND_NAMES[kind]);
    values[NAME] = host_text(name);
    values[PIECE] = Int32GetDatum(0);
    values[STAMP] = OidFunctionCall0(fmgr_internal_function("gen_random_uuid"));
    values[BYTES] = CStringGetTextDatum("");
    return values;
}

void storage_insert(Oid table, part_kind kind, const char *name, int first, List *pieces)
{
    const char *statement =
        psprintf("INSERT INTO %s VALUES ($1, $2, $3, $4, $5)", quoted_name(table));
    Datum *values = new_row(kind, name);
    for (int i = 0; i < list_length(pieces); i++) {
        values[PIECE] = Int32GetDatum(first + i);
        values[BYTES] = PointerGetDatum(list_nth(pieces, i));
        run(statement, values);
    }
}

/* The operators are qualified, so that the caller's search path cannot replace them. */
#define OF_KIND "kind OPERATOR(pg_catalog.=) $1"
#define OF_NAME "name OPERATOR(pg_catalog.=) $2"

bool storage_delete(Oid table, part_kind kind, const char *name)
{
    const char *statement = psprintf("DELETE FROM ONLY %s WHERE " OF_KIND "%s", quoted_name(table),
                                     name ? " AND " OF_NAME : "");
    return run(statement, new_row(kind, name ? name : "")) > 0;
}

Oid storage_create(text *name, bool replace)
{
    RangeVar *wanted = makeRangeVarFromNameList(textToQualifiedNameList(name));
    Oid table = RangeVarGetRelid(wanted, NoLock, true);
    if (OidIsValid(table) && replace) return table;
    if (OidIsValid(table))
        ereport(ERROR, errcode(ERRCODE_DUPLICATE_TABLE),
                errmsg("relation \"%s\" already exists", wanted->relname),
                errhint("A graph needs a name that no table has. To build an existing graph again, "
                        "say replace => true."));

    /* Compressing would take longer than building, and slow every connection's first query. */
    const char *quoted = quote_qualified_identifier(wanted->schemaname, wanted->relname);
    run(psprintf("CREATE TABLE %1$s (kind pg_catalog.text, name pg_catalog.text, piece integer, "
                 "stamp pg_catalog.uuid NOT NULL, bytes pg_catalog.bytea NOT NULL, "
                 "PRIMARY KEY (kind, name, piece)); "
                 "ALTER TABLE %1$s ALTER bytes SET STORAGE EXTERNAL; "
                 "COMMENT ON TABLE %1$s IS 'A graph of the simgraph extension'",
                 quoted),
        NULL);
    table = RangeVarGetRelid(wanted, NoLock, false);
    storage_insert(table, PART_HEAD, FORMAT_NAME, 0, list_make1(cstring_to_text("")));
    return table;
}

void storage_begin_change(Oid table)
{
    storage_check_reader(table);
    check_privilege(table, ACL_INSERT);
    check_privilege(table, ACL_UPDATE);
    check_privilege(table, ACL_DELETE);
    relation_close(open_table(table), NoLock);
    /* Above READ COMMITTED, this fails if another writer has committed since the snapshot. */
    const char *lock = psprintf("SELECT FROM ONLY %s WHERE " OF_KIND " AND " OF_NAME " FOR UPDATE",
                                quoted_name(table));
    if (run(lock, new_row(PART_HEAD, FORMAT_NAME)) != 1) storage_fail_as_no_graph(table);
    CommandCounterIncrement();
    PushActiveSnapshot(GetTransactionSnapshot());
}

void storage_publish(Oid table)
{
    run(psprintf("UPDATE ONLY %s SET stamp = $4 WHERE " OF_KIND, quoted_name(table)),
        new_row(PART_HEAD, FORMAT_NAME));
    CommandCounterIncrement();
    PopActiveSnapshot();
    PushActiveSnapshot(GetTransactionSnapshot());
}

void storage_end_change(void)
{
    PopActiveSnapshot();
}
