/* Rows gather as text and leave in large blocks. An aligned table gathers as tab-separated text,
 * which align.c pads as it leaves. */
#include "output/table.h"

#include "output/align.h"
#include "output/escape.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { BLOCK_BYTES = 1 << 17 };

void table_start(table *results, const char *const *names)
{
    results->names = names;
    if (results->format == FORMAT_JSONL) return;
    for (; *names; names++)
        table_text(results, *names);
    if (results->format == FORMAT_ALIGNED) results->alignment = alignment_new(results->column);
    table_end_row(results);
}

void table_add_key(table *results)
{
    buffer_add(&results->rows, results->column ? ",\"" : "{\"");
    buffer_add(&results->rows, results->names[results->column]);
    buffer_add(&results->rows, "\":");
}

static void escape_field(const table *results, buffer *out, const char *text)
{
    if (results->format == FORMAT_CSV)
        escape_for_csv(out, text);
    else if (results->edge_list && (!*text || is_fragile_label(text)))
        escape_quoted(out, text);
    else
        escape_for_tsv(out, text);
}

void table_escape(const table *results, buffer *out, const char *text)
{
    if (results->format == FORMAT_JSONL) {
        escape_for_json(out, text);
    } else if (results->format == FORMAT_ALIGNED) {
        escape_for_terminal(out, text);
    } else if (results->out->terminal) {
        buffer visible = {0};
        escape_for_terminal(&visible, text);
        escape_field(results, out, buffer_string(&visible));
        buffer_free(&visible);
    } else {
        escape_field(results, out, text);
    }
}

void table_text(table *results, const char *text)
{
    table_start_cell(results);
    if (text)
        table_escape(results, &results->rows, text);
    else if (results->format == FORMAT_JSONL)
        buffer_add(&results->rows, "null");
}

void table_number(table *results, double value)
{
    if (isnan(value)) {
        table_text(results, NULL);
    } else if (isinf(value) && results->format == FORMAT_JSONL) {
        table_text(results, value > 0 ? "inf" : "-inf"); /* JSON has no such number */
    } else {
        if (results->alignment) alignment_mark_numeric(results->alignment, results->column);
        table_start_cell(results);
        char *end = buffer_reserve(&results->rows, NUMBER_ROOM);
        results->rows.length += format_number(end, value + 0.0); /* the sum turns -0 into 0 */
    }
}

void table_digits(table *results, const char *number)
{
    if (results->alignment) alignment_mark_numeric(results->alignment, results->column);
    table_start_cell(results);
    buffer_add(&results->rows, number);
}

void table_count(table *results, uint64_t value)
{
    char digits[21];
    (void)snprintf(digits, sizeof digits, "%" PRIu64, value);
    table_digits(results, digits);
}

void table_flag(table *results, bool value)
{
    table_start_cell(results);
    if (results->format == FORMAT_JSONL)
        buffer_add(&results->rows, value ? "true" : "false");
    else
        buffer_add(&results->rows, value ? "yes" : "no");
}

void table_end_row(table *results)
{
    if (results->format == FORMAT_JSONL) buffer_add_char(&results->rows, '}');
    buffer_add_char(&results->rows, '\n');
    results->column = 0;
    if (results->rows.length >= BLOCK_BYTES && !results->manual) table_flush(results);
}

void table_flush(table *results)
{
    if (results->alignment) align_rows(results->alignment, &results->rows);
    destination_write(results->out, results->rows.bytes, results->rows.length);
    results->rows.length = 0;
}

void table_finish(table *results)
{
    table_flush(results);
    buffer_free(&results->rows);
    alignment_free(results->alignment);
    results->alignment = NULL;
}
