/* The SQL functions that store a whole graph or model.
 *
 * Each makes all its bytes before it writes any: a write is SQL, after which nothing that the cache
 * gave out is valid. */
#include "build.h"

#include "bytes.h"
#include "gather.h"
#include "question.h"

#include <utils/builtins.h>

/* Replaces all that is stored. `models` has a list of byteas for each of the `measures`. */
static void store(Oid table, List *snapshot, List *measures, List *models)
{
    storage_delete(table, PART_SNAPSHOT, NULL);
    storage_delete(table, PART_MODEL, NULL);
    storage_delete(table, PART_EDIT, NULL);
    storage_insert(table, PART_SNAPSHOT, "", 0, snapshot);
    for (int i = 0; i < list_length(measures); i++)
        storage_insert(table, PART_MODEL, list_nth(measures, i), 0, list_nth(models, i));
    storage_publish(table);
}

void build_compact(Oid table)
{
    if (!storage_read(table, PART_EDIT, NULL)) return;
    open_graph *open = cache_open_to_change(table);
    List *measures = storage_measures(table);
    List *models = NIL;
    for (int i = 0; i < list_length(measures); i++)
        models = lappend(models, bytes_of_model(cache_model(open, list_nth(measures, i))));
    store(table, bytes_of_graph(cache_graph(open)), measures, models);
}

/* simgraph_compact(graph) */
SQL_FUNCTION(pg_simgraph_compact)
{
    Oid table = host_table(fcinfo);
    storage_begin_change(table);
    build_compact(table);
    storage_end_change();
    PG_RETURN_VOID();
}

/* Trains and prepares a model from the start, and passes its report on to the client. */
static List *prepare_model(const simgraph_graph *graph, const char *measure)
{
    holder *held = holder_new();
    HOST_CALL(simgraph_model_new(host_context(), graph, measure, &held->model));
    List *pieces = bytes_of_model(held->model);
    const char *report = simgraph_model_report(held->model);
    if (report) ereport(NOTICE, errmsg("%s", host_from_library(report)));
    holder_clear(held);
    return pieces;
}

static Oid begin_graph(FunctionCallInfo fcinfo, int replace_index)
{
    Oid table = storage_create(DatumGetTextPP(host_required(fcinfo, 0, "name")),
                               DatumGetBool(host_required(fcinfo, replace_index, "replace")));
    storage_begin_change(table);
    cache_release();
    return table;
}

/* Stores the holder's graph in the place of the old one, whose prepared measures it takes on. It
 * returns the number of edges. */
static Datum end_graph(Oid table, holder *held)
{
    List *measures = storage_measures(table);
    List *models = NIL;
    for (int i = 0; i < list_length(measures); i++)
        models = lappend(models, prepare_model(held->graph, list_nth(measures, i)));
    List *snapshot = bytes_of_graph(held->graph);
    uint64_t edge_count = simgraph_graph_edge_count(held->graph);
    holder_clear(held);
    store(table, snapshot, measures, models);
    storage_end_change();
    PG_RETURN_INT64((int64)edge_count);
}

/* simgraph_build(name, query, directed, source_type, target_type, mirrored, replace) */
SQL_FUNCTION(pg_simgraph_build)
{
    const char *types[END_COUNT] = {host_optional(fcinfo, 3), host_optional(fcinfo, 4)};
    Oid table = begin_graph(fcinfo, 6);
    gathering edges = gather_for_build(DatumGetBool(host_required(fcinfo, 2, "directed")),
                                       host_optional(fcinfo, 5));
    gather_query(&edges, host_required(fcinfo, 1, "query"), types);
    gather_finish(&edges);
    return end_graph(table, edges.held);
}

/* simgraph_import(name, snapshot, replace) */
SQL_FUNCTION(pg_simgraph_import)
{
    Oid table = begin_graph(fcinfo, 2);
    holder *held = holder_new();
    bytes_read_graph(DatumGetByteaPP(host_required(fcinfo, 1, "snapshot")), held);
    return end_graph(table, held);
}

/* A stored model belongs to the stored snapshot, so any edits go into that first. */
static open_graph *begin_model(Oid table)
{
    storage_begin_change(table);
    build_compact(table);
    return cache_open_to_change(table);
}

/* Stores a model, and returns its measure. */
static Datum end_model(Oid table, const char *measure, List *pieces)
{
    storage_delete(table, PART_MODEL, measure);
    storage_insert(table, PART_MODEL, measure, 0, pieces);
    storage_publish(table);
    storage_end_change();
    return host_text(measure);
}

/* simgraph_prepare(graph, measure, source_type, target_type) */
SQL_FUNCTION(pg_simgraph_prepare)
{
    Oid table = host_table(fcinfo);
    open_graph *open = begin_model(table);
    const char *measure = question_measure(fcinfo, 1, open);
    return end_model(table, measure, prepare_model(cache_graph(open), measure));
}

/* simgraph_import_model(graph, model) */
SQL_FUNCTION(pg_simgraph_import_model)
{
    Oid table = host_table(fcinfo);
    const bytea *bytes = DatumGetByteaPP(host_required(fcinfo, 1, "model"));
    open_graph *open = begin_model(table);
    holder *held = holder_new();
    HOST_CALL(simgraph_model_read_memory(host_context(), cache_graph(open), VARDATA_ANY(bytes),
                                         VARSIZE_ANY_EXHDR(bytes), NULL, &held->model));
    const char *measure = question_stored_name(open, simgraph_model_description(held->model));
    List *pieces = bytes_of_model(held->model);
    holder_clear(held);
    return end_model(table, measure, pieces);
}

/* simgraph_unprepare(graph, measure). It does not open the graph, so it works whatever is wrong. */
SQL_FUNCTION(pg_simgraph_unprepare)
{
    Oid table = host_table(fcinfo);
    storage_begin_change(table);
    bool found =
        storage_delete(table, PART_MODEL, host_string(host_required(fcinfo, 1, "measure")));
    storage_publish(table);
    storage_end_change();
    PG_RETURN_BOOL(found);
}
