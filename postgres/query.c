/* The SQL functions that read a graph. Their arguments are listed in simgraph--1.1.sql.
 *
 * A key that no node has is like a key that no row has: it gives no rows, or a null score. So a
 * join may pass in every user, whether or not each has an edge. */
#include "bytes.h"
#include "question.h"

#include <catalog/pg_type.h>
#include <funcapi.h>
#include <miscadmin.h>
#include <utils/array.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>

enum { BATCH_ROWS = 1024 };

static open_graph *open_argument(FunctionCallInfo fcinfo)
{
    return cache_open(host_table(fcinfo));
}

/* The nodes that some keys of one end stand for, or SIMGRAPH_NO_NODE. */
static void find_nodes(const question *asked, int end, int count, const char *const *labels,
                       simgraph_node *nodes)
{
    simgraph_labels column = {.size = sizeof column, .type = asked->types[end], .strings = labels};
    HOST_CALL(simgraph_graph_find_all(host_context(), asked->graph, (uint64_t)count, &column, true,
                                      nodes));
}

static simgraph_node node_argument(FunctionCallInfo fcinfo, int index, const question *asked,
                                   int end)
{
    if (PG_ARGISNULL(index)) return SIMGRAPH_NO_NODE;
    const char *label =
        host_label(PG_GETARG_DATUM(index), get_fn_expr_argtype(fcinfo->flinfo, index));
    simgraph_node node;
    find_nodes(asked, end, 1, &label, &node);
    return node;
}

/* Narrows a query to the targets in an array of keys. */
static void restrict_targets(simgraph_query *query, const question *asked, ArrayType *keys)
{
    size_t room = (size_t)ArrayGetNItems(ARR_NDIM(keys), ARR_DIMS(keys));
    const char **labels = palloc(room * sizeof *labels);
    simgraph_node *nodes = palloc(room * sizeof *nodes);
    int count = 0;
    ArrayIterator iterator = array_create_iterator(keys, 0, NULL);
    Datum key;
    for (bool is_null; array_iterate(iterator, &key, &is_null);)
        if (!is_null) labels[count++] = host_label(key, ARR_ELEMTYPE(keys));
    find_nodes(asked, TARGET_END, count, labels, nodes);
    for (int i = 0; i < count; i++)
        if (nodes[i] != SIMGRAPH_NO_NODE) nodes[query->target_count++] = nodes[i];
    query->targets = nodes;
}

static Datum key_of(const simgraph_graph *graph, simgraph_node node, Oid type)
{
    const char *label = simgraph_graph_label(graph, node);
    if (type == TEXTOID) return host_text(label ? label : psprintf("%u", node));
    int64_t integer;
    if (simgraph_graph_integer_labels(host_context(), graph, 1, &node, &integer) != SIMGRAPH_OK)
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("node '%s' has no bigint key", host_from_library(label)),
                errhint("Cast the source to text, and the targets will be text too."));
    return Int64GetDatum(integer);
}

static uint64 checked_count(int64 k)
{
    if (k < 0) ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("k is negative"));
    return (uint64)k;
}

static simgraph_query query_of(const question *asked, simgraph_job job)
{
    return (simgraph_query){.size = sizeof(simgraph_query),
                            .source_type = asked->types[SOURCE_END],
                            .target_type = asked->types[TARGET_END],
                            .exclude_links = job == SIMGRAPH_JOB_PREDICT};
}

static ReturnSetInfo *start_rows(FunctionCallInfo fcinfo)
{
    InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
    return (ReturnSetInfo *)fcinfo->resultinfo;
}

static void give_row(ReturnSetInfo *rows, Datum *values)
{
    bool nulls[4] = {0};
    CHECK_FOR_INTERRUPTS();
    tuplestore_putvalues(rows->setResult, rows->setDesc, values, nulls);
}

/* simgraph_score(graph, source, target, measure, source_type, target_type) */
SQL_FUNCTION(pg_simgraph_score)
{
    question asked = question_read(fcinfo, 3, open_argument(fcinfo), SIMGRAPH_JOB_SIMILAR);
    simgraph_node source = node_argument(fcinfo, 1, &asked, SOURCE_END);
    simgraph_node target = node_argument(fcinfo, 2, &asked, TARGET_END);
    const simgraph_model *model = cache_model(asked.open, asked.measure);
    if (source == SIMGRAPH_NO_NODE || target == SIMGRAPH_NO_NODE) PG_RETURN_NULL();
    double score;
    HOST_CALL(simgraph_score(host_context(), model, source, target, &score));
    PG_RETURN_FLOAT8(score);
}

/* The arguments are (graph, source, k, measure, source_type, target_type, targets). */
static Datum rank_targets(FunctionCallInfo fcinfo, simgraph_job job)
{
    ReturnSetInfo *rows = start_rows(fcinfo);
    question asked = question_read(fcinfo, 3, open_argument(fcinfo), job);
    uint64 wanted = checked_count(DatumGetInt64(host_required(fcinfo, 2, "k")));
    simgraph_node source = node_argument(fcinfo, 1, &asked, SOURCE_END);
    const simgraph_model *model = cache_model(asked.open, asked.measure);
    if (source == SIMGRAPH_NO_NODE) return 0;
    simgraph_query query = query_of(&asked, job);
    if (!PG_ARGISNULL(6)) restrict_targets(&query, &asked, PG_GETARG_ARRAYTYPE_P(6));

    uint32_t k = (uint32_t)Min(wanted, simgraph_graph_node_count(asked.graph));
    simgraph_node *targets = palloc_extended(k * sizeof *targets, MCXT_ALLOC_HUGE);
    double *scores = palloc_extended(k * sizeof *scores, MCXT_ALLOC_HUGE);
    uint32_t count;
    HOST_CALL(simgraph_top_k(host_context(), model, &query, source, k, targets, scores, &count));
    Oid key_type = TupleDescAttr(rows->setDesc, 0)->atttypid;
    for (uint32_t i = 0; i < count; i++)
        give_row(rows, (Datum[]){key_of(asked.graph, targets[i], key_type),
                                 Float8GetDatum(scores[i]), Int64GetDatum(i + 1)});
    return 0;
}

SQL_FUNCTION(pg_simgraph_similar)
{
    return rank_targets(fcinfo, SIMGRAPH_JOB_SIMILAR);
}

SQL_FUNCTION(pg_simgraph_predict)
{
    return rank_targets(fcinfo, SIMGRAPH_JOB_PREDICT);
}

/* simgraph_missing_links(graph, k, measure, source_type, target_type) */
SQL_FUNCTION(pg_simgraph_missing_links)
{
    ReturnSetInfo *rows = start_rows(fcinfo);
    question asked = question_read(fcinfo, 2, open_argument(fcinfo), SIMGRAPH_JOB_PREDICT);
    uint64 k = checked_count(DatumGetInt64(host_required(fcinfo, 1, "k")));
    simgraph_query query = query_of(&asked, SIMGRAPH_JOB_PREDICT);
    holder *held = holder_new();
    const simgraph_model *model = cache_model(asked.open, asked.measure);
    HOST_CALL(simgraph_cursor_best(host_context(), model, &query, k, &held->cursor));

    MemoryContext batch =
        AllocSetContextCreate(CurrentMemoryContext, "simgraph links", ALLOCSET_DEFAULT_SIZES);
    MemoryContext outer = MemoryContextSwitchTo(batch);
    simgraph_node sources[BATCH_ROWS];
    simgraph_node targets[BATCH_ROWS];
    double scores[BATCH_ROWS];
    int64 rank = 0;
    for (uint64_t count = 1; count; MemoryContextReset(batch)) {
        HOST_CALL(simgraph_cursor_next(host_context(), held->cursor, BATCH_ROWS, sources, targets,
                                       scores, &count));
        for (uint64_t i = 0; i < count; i++, rank++)
            give_row(rows, (Datum[]){key_of(asked.graph, sources[i], TEXTOID),
                                     key_of(asked.graph, targets[i], TEXTOID),
                                     Float8GetDatum(scores[i]), Int64GetDatum(rank + 1)});
    }
    MemoryContextSwitchTo(outer);
    holder_clear(held);
    return 0;
}

/* simgraph_info(graph) */
SQL_FUNCTION(pg_simgraph_info)
{
    const simgraph_graph *graph = cache_graph(open_argument(fcinfo));
    ArrayBuildState *types = initArrayResult(TEXTOID, CurrentMemoryContext, false);
    for (uint32_t i = 0; i < simgraph_graph_type_count(graph); i++)
        accumArrayResult(types, host_text(simgraph_graph_type_at(graph, i)), false, TEXTOID,
                         CurrentMemoryContext);
    ArrayBuildState *measures = initArrayResult(TEXTOID, CurrentMemoryContext, false);
    List *prepared = storage_measures(PG_GETARG_OID(0));
    for (int i = 0; i < list_length(prepared); i++)
        accumArrayResult(measures, host_text(list_nth(prepared, i)), false, TEXTOID,
                         CurrentMemoryContext);

    Datum values[] = {Int64GetDatum(simgraph_graph_node_count(graph)),
                      Int64GetDatum((int64)simgraph_graph_edge_count(graph)),
                      BoolGetDatum(simgraph_graph_is_directed(graph)),
                      BoolGetDatum(simgraph_graph_is_weighted(graph)),
                      BoolGetDatum(simgraph_graph_time_range(graph, NULL, NULL)),
                      makeArrayResult(types, CurrentMemoryContext),
                      makeArrayResult(measures, CurrentMemoryContext)};
    bool nulls[lengthof(values)] = {0};
    TupleDesc columns;
    get_call_result_type(fcinfo, NULL, &columns);
    return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
}

/* simgraph_export(graph) */
SQL_FUNCTION(pg_simgraph_export)
{
    PG_RETURN_BYTEA_P(bytes_join(bytes_of_graph(cache_graph(open_argument(fcinfo)))));
}
