/* Edge tables: the format of whatever no other format recognises. */
#ifndef SG_READ_TABLE_TABLE_H
#define SG_READ_TABLE_TABLE_H

#include "read/format.h"

extern const sg_file_format sg_table_format;

/* A table whose rows each hold a node and then its neighbours. */
extern const sg_file_format sg_adjacency_list_format;

#endif
