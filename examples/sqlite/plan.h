/* The columns of simgraph_top_k, and the plans by which SQLite may scan it. */
#ifndef SIMGRAPH_SQLITE_PLAN_H
#define SIMGRAPH_SQLITE_PLAN_H

#include "session.h"

/* The arguments are hidden columns, as in any table-valued function. `node` repeats `source`, and
 * its TEXT affinity makes 7 equal '7'. SQLite merges the scans of an OR by the primary key. */
#define SCHEMA \
    "CREATE TABLE x(source, target, score REAL, rank INTEGER, " \
    "graph HIDDEN, measure HIDDEN, k HIDDEN, exclude_links HIDDEN, node TEXT HIDDEN, " \
    "target_type HIDDEN, " \
    "PRIMARY KEY (source, target, graph, measure, k, exclude_links, target_type)) WITHOUT ROWID"

enum { SOURCE, TARGET, SCORE, RANK, FIRST_ARGUMENT };

/* What a plan can pass to a scan, in this order: the arguments, then a value that WHERE or ON
 * compares with the source. A plan's number has a bit for each that it passes. */
enum { GRAPH, MEASURE, K, EXCLUDE_LINKS, NODE, TARGET_TYPE, FILTER, INPUT_COUNT };
enum { REQUIRED_INPUTS = 1 << GRAPH | 1 << MEASURE | 1 << K };

/* The table's xBestIndex. */
int plan_scan(sqlite3_vtab *table, sqlite3_index_info *info);

/* Lists every node that SQL could find equal to a filter's value, and perhaps a few more. The
 * caller frees the list with sqlite3_free, even after a failure. */
int filter_nodes(session *host, const named_graph *graph, sqlite3_value *value,
                 simgraph_node **nodes, uint64_t *count);

#endif
