/* What scoring, ranking and preparing have in common: a graph, a measure and the types of the two
 * ends, which are an SQL function's first argument and three in a row. */
#ifndef SIMGRAPH_POSTGRES_QUESTION_H
#define SIMGRAPH_POSTGRES_QUESTION_H

#include "cache.h"

typedef struct question {
    open_graph *open;
    const simgraph_graph *graph;
    const char *measure;
    const char *types[END_COUNT]; /* NULL only in a graph without types */
} question;

/* Reads the measure at argument `first`, and the types after it. For SIMGRAPH_JOB_SIMILAR the
 * target's type defaults to the source's. A NULL measure stands for the advice for the job. */
question question_read(FunctionCallInfo fcinfo, int first, open_graph *open, simgraph_job job);

/* The measure of the predictions that these arguments would ask for. It needs the types only if the
 * measure depends on them. */
const char *question_measure(FunctionCallInfo fcinfo, int first, open_graph *open);

/* The measure as questions spell it, where the string itself names any types. */
const char *question_stored_name(open_graph *open, const char *measure);

#endif
