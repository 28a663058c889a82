#include "read/table/cells.h"

#include "base/text.h"

/* Whether a byte fits an item of a pattern, which is one character or a set. */
static bool fits_item(sg_span item, char byte)
{
    const bool negated = item.length > 1 && item.text[1] == '^';
    if (item.length > 1) item = (sg_span){item.text + 1 + negated, item.length - 2 - negated};
    byte = (char)(sg_is_digit(byte) ? '9' : sg_lower(byte));
    return negated != (memchr(item.text, byte, item.length) ||
                       (byte >= 'a' && byte <= 'z' && memchr(item.text, 'A', item.length)));
}

bool sg_starts_like(sg_span text, const char *pattern)
{
    bool fits = true;
    for (size_t used = 0; *pattern && !(fits && *pattern == '|');) {
        const sg_span item = {pattern, *pattern == '[' ? strcspn(pattern, "]") + 1 : 1};
        pattern += item.length;
        const bool optional = *pattern == '?' || *pattern == '*';
        const bool repeats = *pattern == '+' || *pattern == '*';
        pattern += optional || repeats;
        const size_t start = used;
        while (fits && used < text.length && (repeats || used == start) &&
               fits_item(item, text.text[used]))
            used++;
        fits &= *item.text == '$' ? start == text.length : optional || used > start;
        if (*item.text != '|') continue;
        fits = true; /* the next alternative starts afresh */
        used = 0;
    }
    return fits;
}

bool sg_cell_is_gap(sg_span cell)
{
    if (!cell.length) return true;
    return strchr("-?nNiI", *cell.text) &&
           sg_starts_like(cell, "[-?]$|n/?a$|nan$|null$|none$|inf$");
}

bool sg_cell_is_date(sg_span cell)
{
    return sg_starts_like(cell, "9999[-/.]99?[-/.]9|99?/99?/9|99?[-.]99?[-.]9999") ||
           sg_starts_like(cell, "99?-AAA+-|99?.? *AAA+[ ,]*9999|AAA+ +99?[ ,]+9999") ||
           sg_starts_like(cell, "99?:99 ?A?A?$|99?:99:99.?9* ?A?A?$");
}

bool sg_cell_is_word(const simgraph_context *ctx, sg_span cell)
{
    return !sg_cell_is_number(ctx, cell) && !sg_cell_is_gap(cell) && !sg_cell_is_date(cell);
}

/* The length of the sign between groups of digits at the front of `rest`, or 0. */
static size_t group_sign_length(sg_span rest, char mark)
{
    static const char *const signs[] = {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; rest.text[0] != mark && i < SG_LENGTH(signs); i++) {
        size_t length = strlen(signs[i]);
        if (rest.length >= length && memcmp(rest.text, signs[i], length) == 0) return length;
    }
    return 0;
}

static size_t count_digits(sg_span cell, size_t start)
{
    size_t end = start;
    while (end < cell.length && sg_is_digit(cell.text[end]))
        end++;
    return end - start;
}

/* Rewrites the number without groups and with a point, and reads that. */
static bool read_local_number(const simgraph_context *ctx, sg_span cell, char mark, double *value)
{
    char plain[128];
    if (cell.length >= sizeof plain) return false;
    size_t sign = cell.text[0] == '-' || cell.text[0] == '+';
    size_t lead = count_digits(cell, sign);
    size_t used = sign + lead;
    size_t length = used;
    memcpy(plain, cell.text, length);
    bool may_group = lead >= 1 && lead <= 3 && cell.text[sign] != '0';
    while (may_group && used < cell.length) {
        size_t gap = group_sign_length((sg_span){cell.text + used, cell.length - used}, mark);
        if (!gap || count_digits(cell, used + gap) != 3) break;
        memcpy(plain + length, cell.text + used + gap, 3);
        length += 3;
        used += gap + 3;
    }
    for (; used < cell.length; used++) {
        char byte = cell.text[used];
        if (byte == '.' && mark != '.') return false;
        plain[length++] = (char)(byte == mark ? '.' : byte);
    }
    return sg_parse_number(ctx, plain, length, value);
}

bool sg_cell_number(const simgraph_context *ctx, sg_span cell, char mark, double *value)
{
    if (cell.length == 0) return false;
    bool has_point = false;
    for (size_t i = 0; mark != '.' && i < cell.length; i++) {
        if (!mark && (cell.text[i] == '.' || cell.text[i] == ',')) return false;
        has_point |= cell.text[i] == '.' || cell.text[i] == ',';
    }
    return (!has_point && sg_parse_number(ctx, cell.text, cell.length, value)) ||
           read_local_number(ctx, cell, mark, value);
}

bool sg_cell_is_number(const simgraph_context *ctx, sg_span cell)
{
    if (cell.length == 0 || cell.text[0] > '9') return false; /* "nan" and "inf" are words */
    double value;
    return sg_cell_number(ctx, cell, '.', &value) || sg_cell_number(ctx, cell, ',', &value);
}

char sg_cell_decimal_mark(const simgraph_context *ctx, sg_span cell)
{
    double value;
    bool with_point = sg_cell_number(ctx, cell, '.', &value);
    if (with_point == sg_cell_number(ctx, cell, ',', &value)) return 0;
    return with_point ? '.' : ',';
}

sg_span sg_cell_attribute(sg_span cell, const char *key)
{
    size_t length = strlen(key);
    for (size_t i = 0; i + length + 3 < cell.length; i++) {
        const char *text = cell.text + i;
        if (text[0] != '\'' || text[length + 1] != '\'' || text[length + 2] != ':' ||
            !sg_span_is((sg_span){text + 1, length}, key))
            continue;
        size_t start = i + length + 3;
        size_t end = start;
        for (; end < cell.length && !strchr(",})", cell.text[end]); end++)
            if (cell.text[end] == '(') start = end + 1; /* np.float64(2.5) */
        return sg_span_trim((sg_span){cell.text + start, end - start});
    }
    return (sg_span){0};
}
