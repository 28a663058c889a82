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

/* The type of one end: the one given, or the graph's only type, or NULL if it has none. A graph of
 * several types needs one given, or a key could find a node of the wrong kind. */
const char *question_type(const simgraph_graph *graph, const char *given, int end);

#endif
