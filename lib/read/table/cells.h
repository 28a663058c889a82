/* What the text of a cell is: a number, a date, a gap or a word. Numbers are as tables write them,
 * with a decimal point or comma, and perhaps digits in threes. */
#ifndef SG_READ_TABLE_CELLS_H
#define SG_READ_TABLE_CELLS_H

#include "base/context.h"
#include "graph/span.h"

/* Whether the text starts like a lower-case pattern, in any letter case. As in regular expressions,
 * there are [sets], [^sets], ? * + $ and |, but a repeat never gives back what it took. 9 stands
 * for any digit, and A for any letter. */
bool sg_starts_like(sg_span text, const char *pattern);

/* Whether the cell is empty, or stands for a missing value as "NA" does. */
bool sg_cell_is_gap(sg_span cell);

/* Whether it starts like a date, or is a time of day. */
bool sg_cell_is_date(sg_span cell);

/* Whether it is no number, date or gap. */
bool sg_cell_is_word(const simgraph_context *ctx, sg_span cell);

/* Whether the cell is a number with this decimal mark. With a mark of 0, it must hold neither a
 * point nor a comma. Any thread. */
bool sg_cell_number(const simgraph_context *ctx, sg_span cell, char mark, double *value);

/* Whether the cell is a number in digits, with either mark. */
bool sg_cell_is_number(const simgraph_context *ctx, sg_span cell);

/* The only decimal mark with which the cell is a number, or 0. "1,234" is a number with both. */
char sg_cell_decimal_mark(const simgraph_context *ctx, sg_span cell);

/* The value of a key in a dictionary as NetworkX writes it, such as {'weight': 2}. Its text is
 * NULL if the key is absent. */
sg_span sg_cell_attribute(sg_span cell, const char *key);

#endif
