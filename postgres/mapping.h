/* Connections share one copy of a stored part in memory, by mapping the same temporary file. */
#ifndef SIMGRAPH_POSTGRES_MAPPING_H
#define SIMGRAPH_POSTGRES_MAPPING_H

#include "storage.h"

/* Opens a file with the library, and leaves the handle in a holder. */
typedef simgraph_status (*file_opener)(const char *path, const void *user, holder *opened);

/* Opens the file that holds these `stored_piece`s, after writing it if no connection has. */
void mapping_open(Oid table, List *pieces, file_opener open_file, const void *user, holder *opened);

#endif
