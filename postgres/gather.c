/* Feeds rows to a builder, and sees to it that two kinds of node are not taken for one. */
#include "gather.h"

#include <utils/builtins.h>
#include <utils/lsyscache.h>

static simgraph_mirrored mirrored_rule(const char *name)
{
    if (!name) return SIMGRAPH_MIRRORED_EQUAL;
    if (strcmp(name, "sum") == 0) return SIMGRAPH_MIRRORED_SUM;
    if (strcmp(name, "max") == 0) return SIMGRAPH_MIRRORED_MAX;
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("mirrored must be 'sum', 'max' or null"));
}

gathering gather_for_build(bool directed, const char *mirrored)
{
    simgraph_relation relation = {
        .size = sizeof relation, .directed = directed, .mirrored = mirrored_rule(mirrored)};
    holder *held = holder_new();
    HOST_CALL(simgraph_builder_new(host_context(), &held->builder));
    HOST_CALL(simgraph_builder_start_relation(host_context(), held->builder, &relation));
    return (gathering){.held = held};
}

gathering gather_for_edit(const simgraph_graph *graph, simgraph_action action, const char *mirrored)
{
    gathering self = gather_for_build(simgraph_graph_is_directed(graph), mirrored);
    self.editing = true;
    self.action = action;
    self.has_nodes = simgraph_graph_node_count(graph) > 0;
    self.weighted = simgraph_graph_is_weighted(graph);
    self.type_count = simgraph_graph_type_count(graph);
    if (self.type_count) self.first_type = pstrdup(simgraph_graph_type_at(graph, 0));
    return self;
}

static void check_row(const gathering *self, const edge_row *edge)
{
    const char *problem = NULL;
    if (!edge->types[SOURCE_END] != !edge->types[TARGET_END])
        problem = "give both source_type and target_type, or neither";
    else if (!self->typed && self->type_count > 1)
        problem = "the graph has several types of node; give source_type and target_type";
    else if (self->typed && self->has_nodes && !self->type_count)
        problem = "the graph has no types; build it again to give it some";
    else if (self->editing && edge->cost)
        problem = "an edit cannot give costs; build the graph again";
    else if (self->action == SIMGRAPH_SET_EDGES && edge->weight && *edge->weight == 0)
        problem = "an edge of weight 0 is no edge; remove it instead";
    if (problem) ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s", problem));
}

void gather_edge(void *user, const edge_row *edge)
{
    static const double ONE = 1;
    gathering *self = user;
    self->typed = edge->types[SOURCE_END] != NULL;
    check_row(self, edge);
    simgraph_builder *builder = self->held->builder;
    simgraph_node ends[END_COUNT];
    for (int end = 0; end < END_COUNT; end++) {
        const char *type = self->typed ? edge->types[end] : self->first_type;
        HOST_CALL(simgraph_builder_add_node(host_context(), builder, type, edge->labels[end], NULL,
                                            &ends[end]));
    }
    const double *weight = self->action == SIMGRAPH_REMOVE_EDGES ? NULL : edge->weight;
    /* In a weighted graph, rows that add one edge again add up, as they would in separate edits. */
    if (!weight && self->weighted && self->action == SIMGRAPH_ADD_EDGES) weight = &ONE;
    HOST_CALL(simgraph_builder_add_timed_edges(host_context(), builder, 1, &ends[SOURCE_END],
                                               &ends[TARGET_END], weight, edge->cost, edge->time,
                                               edge->dates));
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

void gather_query(gathering *self, Datum query, const char *const types[END_COUNT])
{
    end_columns ends = rows_read(TextDatumGetCString(query), types, gather_edge, self);
    if (!self->typed && !self->has_nodes) check_ends(self->held->builder, &ends);
}

void gather_finish(gathering *self)
{
    holder *held = self->held;
    HOST_CALL(simgraph_builder_finish(host_context(), held->builder, &held->graph));
}
