/* The graphs that a connection has open, and their models.
 *
 * Whatever these functions return stays valid only until SQL next runs, since that may open other
 * graphs. */
#ifndef SIMGRAPH_POSTGRES_CACHE_H
#define SIMGRAPH_POSTGRES_CACHE_H

#include "rows.h"
#include "storage.h"

typedef struct open_graph open_graph;

/* Says that nothing that was returned is still in use, so that all may be freed to make room. */
void cache_release(void);

/* Opens a graph as the active snapshot sees it, if the caller may read it. */
open_graph *cache_open(Oid table);

/* The same within a change. Writers have a graph of their own, because a statement that both reads
 * and edits sees two versions by turns. */
open_graph *cache_open_to_change(Oid table);

const simgraph_graph *cache_graph(const open_graph *self);

/* The canonical string of a measure for a job between these types. NULL is the library's advice. */
const char *cache_measure(open_graph *self, const char *given, simgraph_job job,
                          const char *const types[END_COUNT]);

/* A measure's model: one that is kept, or else the stored one, or else a new one. */
const simgraph_model *cache_model(open_graph *self, const char *measure);

#endif
