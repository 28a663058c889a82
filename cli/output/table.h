/* Tables of results, written cell by cell in any of the output formats. */
#ifndef CLI_OUTPUT_TABLE_H
#define CLI_OUTPUT_TABLE_H

#include "output/destination.h"
#include "output/number.h"

#include <stdint.h>

typedef enum table_format { FORMAT_TSV, FORMAT_CSV, FORMAT_JSONL, FORMAT_ALIGNED } table_format;

typedef struct table {
    const destination *out;
    table_format format;
    bool edge_list; /* also quote the labels that a graph reader would take for comments */
    bool manual;    /* write only at `table_flush`, and not whenever enough rows have gathered */
    const char *const *names; /* of the columns, for JSON */
    size_t column;            /* the next cell's */
    buffer rows;              /* not yet written */
    struct alignment *alignment;
} table;

/* Starts a table and its header. The names, up to a NULL, must outlive it. */
void table_start(table *results, const char *const *names);

static inline char table_separator(const table *results)
{
    return results->format == FORMAT_CSV ? ',' : '\t';
}

/* Adds what goes before a cell's value. */
void table_add_key(table *results);
static inline void table_start_cell(table *results)
{
    if (results->format == FORMAT_JSONL)
        table_add_key(results);
    else if (results->column > 0)
        buffer_add_char(&results->rows, table_separator(results));
    results->column++;
}

/* Adds text to a buffer as a cell of this table would hold it. */
void table_escape(const table *results, buffer *out, const char *text);

/* Each of these adds one cell. NULL text, or a NaN, is a missing value. */
void table_text(table *results, const char *text);
void table_number(table *results, double value);
void table_count(table *results, uint64_t value);
void table_digits(table *results, const char *number); /* a number that is text already */
void table_flag(table *results, bool value);

void table_end_row(table *results);
void table_flush(table *results);

/* Writes the last rows and frees the table's memory. */
void table_finish(table *results);

#endif
