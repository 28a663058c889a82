/* The SQL functions that edit a graph.
 *
 * An edit is stored as a small graph of its own, which each connection applies to the graph that it
 * has open. So an edit writes little, whatever the graph's size. When edits pile up, they are
 * written into a new snapshot. */
#include "build.h"
#include "bytes.h"
#include "cache.h"
#include "gather.h"

#include <access/detoast.h>

/* The edits may take as many bytes as the snapshot, or SPARE_BYTES if that is more. */
enum { MOST_EDITS = 1000, SPARE_BYTES = 1 << 20 };

static size_t stored_size(List *pieces)
{
    size_t size = 0;
    for (int i = 0; i < list_length(pieces); i++)
        size += toast_raw_datum_size(((const stored_piece *)list_nth(pieces, i))->bytes);
    return size;
}

static gathering begin_edit(Oid table, simgraph_action action, const char *mirrored)
{
    storage_begin_change(table);
    return gather_for_edit(cache_graph(cache_open_to_change(table)), action, mirrored);
}

/* Stores the gathered edit, and returns the graph's new number of edges. */
static Datum end_edit(Oid table, gathering *edges)
{
    gather_finish(edges);
    bytea *batch = bytes_join(bytes_of_graph(edges->held->graph));
    holder_clear(edges->held);
    List *earlier = storage_read(table, PART_EDIT, NULL);
    size_t room = Max(stored_size(storage_read(table, PART_SNAPSHOT, NULL)), SPARE_BYTES);
    bool full =
        list_length(earlier) + 1 >= MOST_EDITS || stored_size(earlier) + VARSIZE(batch) > room;
    storage_insert(table, PART_EDIT, storage_action_name(edges->action), list_length(earlier),
                   list_make1(batch));
    storage_publish(table);

    /* Opening applies the edit, so one that the library refuses is rolled back by its error. */
    uint64_t edge_count = simgraph_graph_edge_count(cache_graph(cache_open_to_change(table)));
    if (full) build_compact(table);
    storage_end_change();
    PG_RETURN_INT64((int64)edge_count);
}

/* The arguments are (graph, query, source_type, target_type, mirrored). */
static Datum edit_edges(FunctionCallInfo fcinfo, simgraph_action action)
{
    Oid table = host_table(fcinfo);
    const char *types[END_COUNT] = {host_optional(fcinfo, 2), host_optional(fcinfo, 3)};
    gathering edges = begin_edit(table, action, host_optional(fcinfo, 4));
    gather_query(&edges, host_required(fcinfo, 1, "query"), types);
    return end_edit(table, &edges);
}

/* The arguments are (graph, source, target, weight, edge_time, source_type, target_type), and
 * removing lacks the weight and the time. */
static Datum edit_edge(FunctionCallInfo fcinfo, simgraph_action action)
{
    Oid table = host_table(fcinfo);
    edge_row edge = {0};
    for (int end = 0; end < END_COUNT; end++) {
        Datum key = host_required(fcinfo, 1 + end, end == SOURCE_END ? "source" : "target");
        edge.labels[end] = host_label(key, get_fn_expr_argtype(fcinfo->flinfo, 1 + end));
        edge.types[end] = host_optional(fcinfo, PG_NARGS() - END_COUNT + end);
    }
    double weight;
    double time;
    if (action != SIMGRAPH_REMOVE_EDGES && !PG_ARGISNULL(3)) {
        weight = PG_GETARG_FLOAT8(3);
        edge.weight = &weight;
    }
    if (action != SIMGRAPH_REMOVE_EDGES && !PG_ARGISNULL(4)) {
        time = rows_seconds(PG_GETARG_DATUM(4));
        edge.time = &time;
    }
    edge.dates = edge.time != NULL;
    gathering edges = begin_edit(table, action, NULL);
    gather_edge(&edges, &edge);
    return end_edit(table, &edges);
}

SQL_FUNCTION(pg_simgraph_add_edges)
{
    return edit_edges(fcinfo, SIMGRAPH_ADD_EDGES);
}

SQL_FUNCTION(pg_simgraph_set_edges)
{
    return edit_edges(fcinfo, SIMGRAPH_SET_EDGES);
}

SQL_FUNCTION(pg_simgraph_remove_edges)
{
    return edit_edges(fcinfo, SIMGRAPH_REMOVE_EDGES);
}

SQL_FUNCTION(pg_simgraph_add_edge)
{
    return edit_edge(fcinfo, SIMGRAPH_ADD_EDGES);
}

SQL_FUNCTION(pg_simgraph_set_edge)
{
    return edit_edge(fcinfo, SIMGRAPH_SET_EDGES);
}

SQL_FUNCTION(pg_simgraph_remove_edge)
{
    return edit_edge(fcinfo, SIMGRAPH_REMOVE_EDGES);
}
