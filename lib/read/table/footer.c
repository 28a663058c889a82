#include "read/table/footer.h"

#include "read/table/names.h"

#define SIGNS ",;|\t"

/* The length of the start of the line that has (or lacks) only these characters. */
static size_t span_of(sg_span line, const char *characters, bool has)
{
    size_t length = 0;
    while (length < line.length && (strchr(characters, line.text[length]) != NULL) == has)
        length++;
    return length;
}

/* Such as "Total,,6": a total, an empty cell, and then no words. */
static bool is_total(sg_span line)
{
    line = sg_span_after(line, span_of(line, SIGNS, true));
    size_t length = span_of(line, SIGNS, false);
    sg_span rest = sg_span_after(line, length);
    return sg_name_is((sg_span){line.text, length}, "total totals grandtotal sum summe gesamt") &&
           rest.length && (rest.length == 1 || rest.text[1] == rest.text[0]) &&
           span_of(rest, SIGNS "0123456789.-+%\" ", true) == rest.length;
}

/* Such as "(2 rows)", from an SQL shell. */
static bool is_row_count(sg_span line)
{
    if (line.text[0] != '(' || line.text[line.length - 1] != ')') return false;
    size_t digits = span_of(sg_span_after(line, 1), "0123456789", true);
    return digits &&
           sg_name_is(sg_span_after(line, 1 + digits), "row rows rowaffected rowsaffected");
}

/* Such as "Source: HR survey, 2024". */
static bool is_credit(sg_span line)
{
    size_t length = span_of(line, ":", false);
    return length < line.length &&
           sg_name_is((sg_span){line.text, length}, "source sources datasource note notes quelle");
}

/* An odd quote shows that the line ends a cell from further up. */
static bool has_paired_quotes(sg_span line)
{
    bool paired = true;
    for (size_t i = 0; i < line.length; i++)
        paired ^= line.text[i] == '"';
    return paired;
}

sg_footer sg_find_footer(const sg_input *input, const sg_dialect *dialect)
{
    sg_footer footer = {0};
    if (!input->ended || sg_keeps_every_row(dialect)) return footer;
    const char *end = input->data + input->available;
    const char *text = input->data;
    if (input->available > SG_FOOTER_BYTES) text = sg_next_line(end - SG_FOOTER_BYTES, end);
    bool after_gap = false;
    for (; text < end; text = sg_next_line(text, end)) {
        sg_span line = {text, (size_t)(sg_line_end(text, end) - text)};
        bool blank = span_of(line, SIGNS " ", true) == line.length;
        if (blank || sg_remark_at(dialect, text) == SG_COMMENT) {
            after_gap |= blank;
            continue;
        }
        bool belongs = is_total(line) || is_row_count(line) ||
                       ((after_gap || footer.length) && is_credit(line));
        if (!belongs || !has_paired_quotes(line))
            footer = (sg_footer){.stands_apart = after_gap};
        else if (!footer.length)
            footer.length = (size_t)(end - text);
        after_gap = false;
    }
    return footer;
}
