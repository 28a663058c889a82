/* The split that a command line describes. */
#ifndef CLI_COMMANDS_SPLIT_H
#define CLI_COMMANDS_SPLIT_H

#include "commands/job.h"

#include <simgraph/split.h>

/* Reads the graph, splits it, and reports what was left out. The job takes the split's types. */
simgraph_split *read_and_split(job *work);

/* Writes each fold's training and test edges to files whose names start with `prefix`. */
void write_split(const job *work, const simgraph_split *split, const char *prefix);

#endif
