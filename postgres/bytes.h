/* Graphs and models as bytea values. */
#ifndef SIMGRAPH_POSTGRES_BYTES_H
#define SIMGRAPH_POSTGRES_BYTES_H

#include "host.h"

#include <nodes/pg_list.h>

/* The bytes of a graph's snapshot, or of a model once it is prepared, as a list of byteas. */
List *bytes_of_graph(const simgraph_graph *graph);
List *bytes_of_model(const simgraph_model *model);

/* Joins such a list into one bytea. */
bytea *bytes_join(List *pieces);

/* Copies the graph out of a snapshot's bytes, and refuses any other format. */
void bytes_read_graph(const bytea *bytes, holder *held);

#endif
