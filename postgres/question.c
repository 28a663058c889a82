/* Fills in what a caller left out of a question. */
#include "question.h"

#include <lib/stringinfo.h>

const char *question_type(const simgraph_graph *graph, const char *given, int end)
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
    self.types[SOURCE_END] = source;
    self.types[TARGET_END] = question_type(self.graph, target, TARGET_END);
    if (!self.measure) self.measure = cache_advice(open, job, self.types);
    return self;
}
