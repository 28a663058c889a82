#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

size_t sg_format_list(const simgraph_context *ctx, char *buffer, size_t size, const char *format,
                      va_list arguments)
{
    locale_t host = uselocale(ctx->c_locale); /* for this thread only */
    int length = vsnprintf(buffer, size, format, arguments);
    uselocale(host);
    return length < 0 ? 0 : SG_MIN((size_t)length, size - 1);
}

size_t sg_format(const simgraph_context *ctx, char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = sg_format_list(ctx, buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

char *sg_copy_text(simgraph_context *ctx, sg_arena *arena, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = SG_NEW(ctx, arena, char, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void sg_append_name(const simgraph_context *ctx, char *list, size_t size, const char *name)
{
    size_t used = strlen(list);
    sg_format(ctx, list + used, size - used, "%s%s", used ? ", " : "", name);
}

/* Clinger's fast path: up to 15 digits and their power of ten are both exact, so one division
 * rounds correctly. It spares most weights the much slower strtod. */
static bool parse_short_decimal(const char *text, size_t length, double *value)
{
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    if (length == 0 || length > SG_LENGTH(powers)) return false;
    int64_t digits = 0;
    size_t point = length - 1;
    for (size_t i = 0; i < length; i++) {
        if (text[i] >= '0' && text[i] <= '9')
            digits = 10 * digits + (text[i] - '0');
        else if (text[i] == '.' && i < point && point == length - 1)
            point = i;
        else
            return false;
    }
    *value = (double)digits / powers[length - 1 - point];
    return true;
}

bool sg_parse_number(const simgraph_context *ctx, const char *text, size_t length, double *value)
{
    if (parse_short_decimal(text, length, value)) return true;
    char terminated[400]; /* room for any double written out in full */
    if (length == 0 || length >= sizeof terminated) return false;
    memcpy(terminated, text, length);
    terminated[length] = '\0';
    char *end = NULL;
    *value = strtod_l(terminated, &end, ctx->c_locale);
    return end == terminated + length;
}

sg_short_text sg_bytes_text(const simgraph_context *ctx, double bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < SG_LENGTH(units); unit++)
        bytes /= 1000;
    sg_short_text result;
    sg_format(ctx, result.text, sizeof result.text, "%.3g %s", bytes, units[unit]);
    return result;
}

sg_short_text sg_number_text(const simgraph_context *ctx, double value)
{
    sg_short_text result;
    for (int digits = 15; digits <= 17; digits++) {
        sg_format(ctx, result.text, sizeof result.text, "%.*g", digits, value);
        if (strtod_l(result.text, NULL, ctx->c_locale) == value) break;
    }
    return result;
}

/* Levenshtein's distance, ignoring case, over the start of a word that is very long. */
static size_t edit_distance(const char *word, size_t length, const char *name)
{
    enum { LONGEST = 64 };
    size_t row[LONGEST + 1];
    length = SG_MIN(length, LONGEST);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; name[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < length; j++) {
            size_t replace = diagonal + (strncasecmp(word + j, name + i, 1) != 0);
            diagonal = row[j + 1];
            row[j + 1] = SG_MIN(replace, SG_MIN(row[j], diagonal) + 1);
        }
    }
    return row[length];
}

bool sg_suggestion_offer(sg_suggestion *suggestion, const char *name)
{
    size_t distance = edit_distance(suggestion->word, suggestion->length, name);
    if (suggestion->nearest && distance >= suggestion->distance) return false;
    suggestion->nearest = name;
    suggestion->distance = distance;
    return true;
}
