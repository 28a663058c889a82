/* The SQL functions that make a graph: from a query, or from the bytes of a snapshot. */
#include "cache.h"

#include <utils/builtins.h>
#include <utils/lsyscache.h>

static Oid begin_building(FunctionCallInfo fcinfo, int replace_index)
{
    Oid table = storage_create(DatumGetTextPP(host_required(fcinfo, 0, "name")),
                               DatumGetBool(host_required(fcinfo, replace_index, "replace")));
    storage_begin_change(table);
    cache_release();
    return table;
}

/* Stores the holder's graph in the place of the old one, and returns its number of edges. */
static Datum end_building(Oid table, holder *held)
{
    uint64_t edge_count = simgraph_graph_edge_count(held->graph);
    List *pieces = storage_pack_graph(held->graph);
    holder_clear(held);
    storage_delete(table, PART_SNAPSHOT, NULL);
    storage_insert(table, PART_SNAPSHOT, "", 0, pieces);
    storage_end_change(table);
    PG_RETURN_INT64((int64)edge_count);
}

static simgraph_mirrored mirrored_rule(const char *name)
{
    if (!name) return SIMGRAPH_MIRRORED_EQUAL;
    if (strcmp(name, "sum") == 0) return SIMGRAPH_MIRRORED_SUM;
    if (strcmp(name, "max") == 0) return SIMGRAPH_MIRRORED_MAX;
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("mirrored must be 'sum', 'max' or null"));
}

typedef struct gathering {
    simgraph_builder *builder;
    bool typed;
} gathering;

static void add_edge(void *user, const edge_row *edge)
{
    gathering *self = user;
    if (!edge->types[SOURCE_END] != !edge->types[TARGET_END])
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("give both source_type and target_type, or neither"));
    self->typed = edge->types[SOURCE_END] != NULL;
    simgraph_node ends[END_COUNT];
    for (int end = 0; end < END_COUNT; end++)
        HOST_CALL(simgraph_builder_add_node(host_context(), self->builder, edge->types[end],
                                            edge->labels[end], NULL, &ends[end]));
    HOST_CALL(simgraph_builder_add_timed_edges(host_context(), self->builder, 1, &ends[SOURCE_END],
                                               &ends[TARGET_END], edge->weight, edge->cost,
                                               edge->time, edge->dates));
}

/* Refuses to take user 1 and movie 1 for one node. Foreign keys tell for certain whether the two
 * columns hold one kind of node; without them, the library judges by the values. */
static void check_ends(simgraph_builder *builder, const end_columns *ends)
{
    static const char UNNAMED[] = "?column?"; /* the server's name for an expression */
    Oid source = ends->referenced[SOURCE_END];
    Oid target = ends->referenced[TARGET_END];
    const char *names[END_COUNT] = {NULL, NULL};
    if (strcmp(ends->names[SOURCE_END], UNNAMED) != 0 &&
        strcmp(ends->names[TARGET_END], UNNAMED) != 0)
        for (int end = 0; end < END_COUNT; end++)
            names[end] = host_to_library(ends->names[end]);
    if (!OidIsValid(source) || !OidIsValid(target))
        HOST_CALL(simgraph_builder_check_ends(host_context(), builder, names[SOURCE_END],
                                              names[TARGET_END]));
    else if (source != target)
        ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
                errmsg("columns \"%s\" and \"%s\" refer to different tables, so their keys must "
                       "not be merged",
                       ends->names[SOURCE_END], ends->names[TARGET_END]),
                errhint("Say source_type => %s, target_type => %s, or one type for both if they "
                        "are one kind of node.",
                        quote_literal_cstr(get_rel_name(source)),
                        quote_literal_cstr(get_rel_name(target))));
}

/* simgraph_build(name, query, directed, source_type, target_type, mirrored, replace) */
SQL_FUNCTION(pg_simgraph_build)
{
    const char *query = TextDatumGetCString(host_required(fcinfo, 1, "query"));
    simgraph_relation relation = {.size = sizeof relation,
                                  .directed = DatumGetBool(host_required(fcinfo, 2, "directed")),
                                  .mirrored = mirrored_rule(host_optional(fcinfo, 5))};
    const char *types[END_COUNT] = {host_optional(fcinfo, 3), host_optional(fcinfo, 4)};
    Oid table = begin_building(fcinfo, 6);

    holder *held = holder_new();
    HOST_CALL(simgraph_builder_new(host_context(), &held->builder));
    HOST_CALL(simgraph_builder_start_relation(host_context(), held->builder, &relation));
    gathering edges = {.builder = held->builder};
    end_columns ends = rows_read(query, types, add_edge, &edges);
    if (!edges.typed) check_ends(held->builder, &ends);
    HOST_CALL(simgraph_builder_finish(host_context(), held->builder, &held->graph));
    return end_building(table, held);
}

/* simgraph_import(name, snapshot, replace) */
SQL_FUNCTION(pg_simgraph_import)
{
    const bytea *snapshot = DatumGetByteaPP(host_required(fcinfo, 1, "snapshot"));
    Oid table = begin_building(fcinfo, 2);
    holder *held = holder_new();
    simgraph_read_options options = {.size = sizeof options, .format = "sgraph"};
    HOST_CALL(simgraph_graph_read_memory(host_context(), VARDATA_ANY(snapshot),
                                         VARSIZE_ANY_EXHDR(snapshot), &options, &held->graph));
    return end_building(table, held);
}
