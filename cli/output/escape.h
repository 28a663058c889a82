/* Users' text, made safe for each kind of output. Every function adds to a buffer. */
#ifndef CLI_OUTPUT_ESCAPE_H
#define CLI_OUTPUT_ESCAPE_H

#include "output/buffer.h"

#include <stdbool.h>

/* Spells out control codes, marks that reorder text, and bytes that are not UTF-8. */
void escape_for_terminal(buffer *out, const char *text);

/* A field in double quotes, with its own quotes doubled, as in RFC 4180. */
void escape_quoted(buffer *out, const char *text);

/* Whether a table reader would trim the text or take it for a comment, unless it is quoted. */
bool is_fragile_label(const char *text);

/* A field that is quoted only if it holds a tab or a line break, starts with a quote, or has a
 * space at either end. */
void escape_for_tsv(buffer *out, const char *text);

/* A field that is quoted if need be. An apostrophe goes before text that a spreadsheet would run.
 */
void escape_for_csv(buffer *out, const char *text);

/* A JSON string, with its quotes. */
void escape_for_json(buffer *out, const char *text);

/* The content of an XML element, cut short with an ellipsis past `limit` characters. */
void escape_for_xml(buffer *out, const char *text, size_t limit);

/* The cells that the first `length` bytes of escaped text take on a terminal. */
size_t text_width(const char *text, size_t length);

#endif
