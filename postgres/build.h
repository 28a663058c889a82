/* Storing a whole graph. */
#ifndef SIMGRAPH_POSTGRES_BUILD_H
#define SIMGRAPH_POSTGRES_BUILD_H

#include "host.h"

/* Within a change, writes the stored edits into a new snapshot, and moves the stored models to it.
 * They keep what they learned. */
void build_compact(Oid table);

#endif
