/* Fills in what a caller left out of a question. */
#include "question.h"

#include <lib/stringinfo.h>

/* The type of one end: the one given, or the graph's only type, or NULL if it has none. A graph of
 * several types needs one given, or a key could find a node of the wrong kind. */
static const char *question_type(const simgraph_graph *graph, const char *given, int end)
{
    uint32_t count = simgraph_graph_type_count(graph);
    if (given || count == 0) return given;
    if (count == 1) return pstrdup(simgraph_graph_type_at(graph, 0));

    StringInfo types = makeStringInfo();
    for (uint32_t i = 0; i < count; i++)
        appendStringInfo(types, "%s'%s'", i ? ", " : "", simgraph_graph_type_at(graph, i));
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("the graph has several types of node; give %s",
                   end == SOURCE_END ? "source_type" : "target_type"),
            errhint("Its types are %s.", host_from_library(types->data)));
}

question question_read(FunctionCallInfo fcinfo, int first, open_graph *open, simgraph_job job)
{
    question self = {
        .open = open, .graph = cache_graph(open), .measure = host_optional(fcinfo, first)};
    const char *source = question_type(self.graph, host_optional(fcinfo, first + 1), SOURCE_END);
    const char *target = host_optional(fcinfo, first + 2);
    if (!target && job == SIMGRAPH_JOB_SIMILAR) target = source;
    if (simgraph_graph_node_count(self.graph)) { /* a graph gets its types with its first edges */
        self.types[SOURCE_END] = source;
        self.types[TARGET_END] = question_type(self.graph, target, TARGET_END);
    }
    self.measure = cache_measure(open, self.measure, job, self.types);
    return self;
}

const char *question_stored_name(open_graph *open, const char *measure)
{
    const simgraph_graph *graph = cache_graph(open);
    const char *only =
        simgraph_graph_type_count(graph) == 1 ? simgraph_graph_type_at(graph, 0) : NULL;
    return cache_measure(open, measure, SIMGRAPH_JOB_PREDICT, (const char *[]){only, only});
}

const char *question_measure(FunctionCallInfo fcinfo, int first, open_graph *open)
{
    const char *given = host_optional(fcinfo, first);
    if (given) {
        const char *any = simgraph_graph_type_at(cache_graph(open), 0);
        const char *measure = question_stored_name(open, given);
        const char *aimed =
            cache_measure(open, given, SIMGRAPH_JOB_PREDICT, (const char *[]){any, any});
        if (strcmp(measure, aimed) == 0) return measure;
    }
    return question_read(fcinfo, first, open, SIMGRAPH_JOB_PREDICT).measure;
}
