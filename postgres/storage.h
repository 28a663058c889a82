/* A graph is stored in an ordinary table of its own, so that the server's transactions, privileges,
 * replication and pg_dump apply to it as they stand. The table holds these parts:
 *
 *     kind       name          piece            bytes
 *     head       the format    0                none; writers lock this row, and restamp it
 *     snapshot                 0, 1, 2...       the graph, as in a .sgraph file
 *     model      its measure   0, 1, 2...       a model of that snapshot, as in a .sgmodel file
 *     edit       its action    0, 1, 2...       a later edit's edges, as a snapshot of their own
 *
 * Whatever is written gets a random stamp, so equal stamps mean equal bytes, across rollbacks too.
 * Everything here runs with the caller's privileges, and reads under the active MVCC snapshot. */
#ifndef SIMGRAPH_POSTGRES_STORAGE_H
#define SIMGRAPH_POSTGRES_STORAGE_H

#include "host.h"

#include <nodes/pg_list.h>
#include <utils/uuid.h>

typedef enum part_kind { PART_HEAD, PART_SNAPSHOT, PART_MODEL, PART_EDIT } part_kind;

typedef struct stored_piece {
    part_kind kind;
    const char *name; /* in UTF-8 */
    int32 position;
    pg_uuid_t stamp;
    Datum bytes; /* a bytea, which is fetched only when it is detoasted */
} stored_piece;

static inline bool same_stamp(const pg_uuid_t *one, const pg_uuid_t *other)
{
    return memcmp(one, other, sizeof *one) == 0;
}

/* Fails unless the caller may read all of the table. */
void storage_check_reader(Oid table);

__attribute__((noreturn)) void storage_fail_as_no_graph(Oid table);

/* The stamp of the head, which changes with every other part. */
pg_uuid_t storage_version(Oid table);

/* The `stored_piece`s of one kind, by position. A NULL name stands for any. */
List *storage_read(Oid table, part_kind kind, const char *name);

/* The measures whose models are stored, as strings. */
List *storage_measures(Oid table);

/* Makes an empty graph's table, or finds an existing one if `replace` allows it. */
Oid storage_create(text *name, bool replace);

/* A change starts by waiting for other writers. It then sees what they committed, in a new active
 * snapshot that lasts until it ends. */
void storage_begin_change(Oid table);
void storage_end_change(void);

/* Gives the graph a new version for what was written, and lets the active snapshot see it. */
void storage_publish(Oid table);

/* A NULL name stands for any. It returns whether there was such a part. */
bool storage_delete(Oid table, part_kind kind, const char *name);

/* Adds a list of byteas as the pieces from `first` on. */
void storage_insert(Oid table, part_kind kind, const char *name, int first, List *pieces);

/* An edit's action, and the name under which it is stored. */
simgraph_action storage_action(const stored_piece *edit);
const char *storage_action_name(simgraph_action action);

#endif
