/* Text is UTF-8, but a label from a snapshot or a file name may be any bytes, so each escape that
 * looks past ASCII decodes strictly. */
#include "output/escape.h"

#include "../../lib/write/spreadsheet.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { INVALID = 0x110000 };

/* Reads one character and moves past it, or past one byte if it is INVALID. */
static uint32_t next_character(const char **text)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000}; /* by continuation bytes */
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80) return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8) return INVALID;
    unsigned more = 1U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x3FU >> more);
    for (unsigned i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return INVALID;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    if (code < smallest[more] || code >= INVALID || (code >= 0xD800 && code <= 0xDFFF))
        return INVALID;
    *text += more;
    return code;
}

static bool is_control(uint32_t code)
{
    bool separates_or_reorders =
        (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || separates_or_reorders;
}

/* Adds the character at `start`, or its spelling if it cannot be shown. Returns what follows. */
static const char *add_visible(buffer *out, const char *start)
{
    const char *end = start;
    uint32_t code = next_character(&end);
    if (code == '\t' || code == '\n' || code == '\r')
        buffer_format(out, "\\%c", "tn..r"[code - '\t']);
    else if (code == INVALID || (code < 0x80 && is_control(code)))
        buffer_format(out, "\\x%02x", (unsigned char)*start);
    else if (is_control(code) || code == 0xFFFE || code == 0xFFFF)
        buffer_format(out, "\\u%04x", code);
    else
        buffer_add_bytes(out, start, (size_t)(end - start));
    return end;
}

void escape_for_terminal(buffer *out, const char *text)
{
    while (*text)
        text = add_visible(out, text);
}

static void add_quoted(buffer *out, const char *opening, const char *text)
{
    buffer_add(out, opening);
    for (; *text; text++) {
        if (*text == '"') buffer_add_char(out, '"');
        buffer_add_char(out, *text);
    }
    buffer_add_char(out, '"');
}

void escape_quoted(buffer *out, const char *text)
{
    add_quoted(out, "\"", text);
}

void escape_for_tsv(buffer *out, const char *text)
{
    size_t plain = 0;
    while (text[plain] && text[plain] != '\t' && text[plain] != '\n' && text[plain] != '\r')
        plain++;
    if (text[plain] || text[0] == '"' || text[0] == ' ' || (plain && text[plain - 1] == ' '))
        escape_quoted(out, text);
    else
        buffer_add_bytes(out, text, plain);
}

bool is_fragile_label(const char *text)
{
    return *text && (strchr("#% ", *text) || text[strlen(text) - 1] == ' ');
}

void escape_for_csv(buffer *out, const char *text)
{
    /* Spreadsheets in some countries split at semicolons, which could expose a formula. */
    if (sg_cell_needs_apostrophe(text))
        add_quoted(out, "\"'", text);
    else if (text[strcspn(text, ",;\"\t\n\r")] || is_fragile_label(text))
        escape_quoted(out, text);
    else
        buffer_add(out, text);
}

void escape_for_json(buffer *out, const char *text)
{
    buffer_add_char(out, '"');
    while (*text) {
        const char *start = text;
        uint32_t code = next_character(&text);
        if (code == '"' || code == '\\') buffer_add_char(out, '\\');
        if (code == INVALID || is_control(code))
            buffer_format(out, "\\u%04x", code == INVALID ? 0xFFFD : code);
        else
            buffer_add_bytes(out, start, (size_t)(text - start));
    }
    buffer_add_char(out, '"');
}

void escape_for_xml(buffer *out, const char *text, size_t limit)
{
    for (; *text && limit > 0; limit--) {
        if (strchr("<>&\"", *text))
            buffer_format(out, "&#%d;", *text++);
        else
            text = add_visible(out, text);
    }
    if (*text) buffer_add(out, "…");
}

size_t text_width(const char *text, size_t length)
{
    size_t width = 0;
    for (const char *end = text + length; text < end;)
        width += (size_t)abs(wcwidth((wchar_t)next_character(&text))); /* -1 if unknown */
    return width;
}
