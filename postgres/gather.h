/* A graph from rows of SQL: a whole new one, or the edges of an edit. */
#ifndef SIMGRAPH_POSTGRES_GATHER_H
#define SIMGRAPH_POSTGRES_GATHER_H

#include "rows.h"

typedef struct gathering {
    holder *held;
    bool typed; /* the rows have given types */

    /* Of an edit, and of the graph that it will change: */
    bool editing;
    simgraph_action action;
    bool has_nodes;
    bool weighted;
    uint32_t type_count;
    const char *first_type;
} gathering;

/* `mirrored` is the SQL argument of that name. */
gathering gather_for_build(bool directed, const char *mirrored);
gathering gather_for_edit(const simgraph_graph *graph, simgraph_action action,
                          const char *mirrored);

/* An edge_taker, whose `user` is the gathering. */
void gather_edge(void *user, const edge_row *edge);

void gather_query(gathering *self, Datum query, const char *const types[END_COUNT]);

/* Leaves the graph in the gathering's holder. */
void gather_finish(gathering *self);

#endif
