/* Edges from the rows of a caller's query. */
#ifndef SIMGRAPH_POSTGRES_ROWS_H
#define SIMGRAPH_POSTGRES_ROWS_H

#include "host.h"

enum { SOURCE_END, TARGET_END, END_COUNT };

/* Its strings are in UTF-8, and its pointers are NULL for what the query does not give. */
typedef struct edge_row {
    const char *labels[END_COUNT];
    const char *types[END_COUNT];
    const double *weight;
    const double *cost;
    const double *time;
    bool dates; /* the time is in seconds since 1970 */
} edge_row;

typedef void (*edge_taker)(void *user, const edge_row *edge);

/* The columns that gave the ends. */
typedef struct end_columns {
    const char *names[END_COUNT];
    Oid referenced[END_COUNT]; /* the table that a foreign key on the column refers to, if any */
} end_columns;

/* Runs a query that changes nothing, with the caller's privileges and under the active snapshot,
 * and passes on each row. `types` serve where the query has no column for an end's type. */
end_columns rows_read(const char *query, const char *const types[END_COUNT], edge_taker take,
                      void *user);

/* A timestamp as the library counts it. */
double rows_seconds(Datum timestamp);

#endif
