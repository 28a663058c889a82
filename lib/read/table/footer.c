/* The last lines of a table, where people and programs put totals, counts and credits. */
#include "read/table/cells.h"
#include "read/table/names.h"
#include "read/table/sample.h"

#define SIGNS ",;|\t"

/* Whether a line is like "Total,,6", like "(2 rows)" from an SQL shell, or, if it stands apart from
 * the table, like "Source: HR survey, 2024". */
static bool is_footer(sg_span line, bool stands_apart)
{
    if (sg_is_digit(*line.text)) return false;
    bool in_quotes = false; /* an odd quote shows that the line ends a cell from further up */
    for (size_t i = 0; i < line.length; i++)
        in_quotes ^= line.text[i] == '"';
    if (in_quotes) return false;
    if (*line.text == '(') return sg_starts_like(line, "(9+ rows?)$|(9+ row(?s?)? affected)$");
    const sg_span word = {line.text, strcspn(line.text, SIGNS ":\r\n")};
    const sg_span rest = sg_span_after(line, word.length);
    if (stands_apart && *rest.text == ':' &&
        sg_name_is(word, "source sources datasource note notes quelle"))
        return true;
    return sg_name_is(word, "total totals grandtotal sum summe gesamt") &&
           sg_starts_like(rest, ":?[" SIGNS "]$|:?[" SIGNS "][" SIGNS "][" SIGNS "9.+%\" -]*$");
}

size_t sg_find_footer(const sg_input *input, const sg_dialect *dialect, bool *stands_apart)
{
    if (!input->ended || sg_keeps_every_row(dialect)) return 0;
    const char *end = input->data + input->available;
    const char *text = input->data;
    if (input->available > SG_FOOTER_BYTES) text = sg_next_line(end - SG_FOOTER_BYTES, end);
    size_t length = 0;
    for (bool after_gap = false; text < end; text = sg_next_line(text, end)) {
        const char *start = text + strspn(text, SIGNS " ");
        const sg_span line = {start, (size_t)(sg_line_end(start, end) - start)};
        after_gap |= !line.length;
        if (!line.length || sg_remark_at(dialect, text) == SG_COMMENT) continue;
        length = is_footer(line, after_gap || length) ? SG_MAX(length, (size_t)(end - text)) : 0;
        if (!length) *stands_apart = after_gap;
        after_gap = false;
    }
    return length;
}
