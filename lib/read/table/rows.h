/* Cuts text into rows of cells, as in RFC 4180 but with any separator and line end.
 *
 * Blanks around a cell are not part of it. The text is never written to, so that threads can start
 * at a guessed row boundary and be wrong. */
#ifndef SG_READ_TABLE_ROWS_H
#define SG_READ_TABLE_ROWS_H

#include "read/input.h"

enum {
    SG_BLANKS = ' ',       /* as a separator: any run of spaces and tabs */
    SG_NO_SEPARATOR = '\n' /* each line is one cell */
};

typedef struct sg_dialect {
    char separator;
    const char *comments;       /* the characters that start a comment; NULL to judge # and % */
    const char *long_separator; /* the whole of one that has several characters, or NULL */
} sg_dialect;

/* With "--comments none", no row is taken for a remark of any kind. */
static inline bool sg_keeps_every_row(const sg_dialect *dialect)
{
    return dialect->comments && !*dialect->comments;
}

typedef enum sg_remark {
    SG_NO_REMARK,
    SG_COMMENT,
    SG_MARKED /* such as "#tag,#topic", which may be a comment or a row */
} sg_remark;

typedef enum sg_row_fault {
    SG_ROW_WHOLE,
    SG_ROW_UNCLOSED, /* the text ends inside quotes */
    SG_ROW_STRAY_QUOTE
} sg_row_fault;

/* Whole lines of an input's window, being cut. */
typedef struct sg_cutter {
    const char *start;
    const char *end;
    char separator;
    /* As long as the text, and padded. A cell with doubled quotes is rewritten here, at the same
     * offset. NULL if the cells' text does not matter. */
    char *spare;
    sg_span *cells;
    uint32_t capacity; /* later cells are counted only */
    const char *long_separator;
} sg_cutter;

static inline sg_cutter sg_cutter_of(sg_span text, const sg_dialect *dialect)
{
    return (sg_cutter){text.text, text.text + text.length, dialect->separator,
                       .long_separator = dialect->long_separator};
}

typedef struct sg_table_row {
    const char *next; /* where the next row starts */
    uint32_t count;   /* of cells */
    uint32_t filled;  /* the cells up to the last that is not empty */
    uint32_t lines;
    sg_row_fault fault;
} sg_table_row;

sg_remark sg_judge_remark(const sg_dialect *dialect, const char *line);

/* Whether the line is a comment. Only the punctuation that starts a line calls for a closer look.
 */
static inline sg_remark sg_remark_at(const sg_dialect *dialect, const char *line)
{
    if (!dialect->comments && *line > '%') return SG_NO_REMARK;
    return sg_judge_remark(dialect, line);
}

/* Files that are joined end to end keep their marks. */
static inline const char *sg_skip_byte_order_mark(const char *line)
{
    return *line == '\xef' && line[1] == '\xbb' && line[2] == '\xbf' ? line + 3 : line;
}

/* Where the line at `text` ends, at the latest at `end`. */
const char *sg_line_end(const char *text, const char *end);

static inline const char *sg_next_line(const char *text, const char *end)
{
    text = sg_line_end(text, end);
    return text < end ? text + sg_line_end_length(text) : end;
}

uint64_t sg_count_lines(const char *text, const char *end);

/* The length of the whole lines among at most `most` bytes of the window, from `offset` on. */
size_t sg_whole_lines(const sg_input *input, size_t offset, size_t most);

/* Fills the window until it holds the whole of its first row, and gives that row's length. */
simgraph_status sg_fill_row(simgraph_context *ctx, sg_input *input, const sg_dialect *dialect,
                            size_t *length);

/* Cuts a row of any form. */
sg_table_row sg_cut_any_row(const sg_cutter *cutter, const char *text);

/* The first byte that is the separator or below 14, as tabs, line ends and the padding are. It
 * tests eight at a time, so that a short cell costs no mispredicted branch. */
static inline const char *sg_next_stop(const char *text, char separator)
{
    const uint64_t ones = 0x0101010101010101U;
    for (;; text += sizeof ones) {
        uint64_t word;
        memcpy(&word, text, sizeof word);
        uint64_t other = word ^ (ones * (unsigned char)separator);
        uint64_t stops = ((word - 14 * ones) | (other - ones)) & ~word & (128 * ones);
        if (stops) return text + __builtin_ctzll(stops) / 8;
    }
}

/* The same, but quicker for the usual row, with no quotes, padding or empty cells. */
SG_INLINE sg_table_row sg_cut_row(const sg_cutter *cutter, const char *text)
{
    const char separator = cutter->separator;
    const char *cell = text;
    for (uint32_t count = 0; (unsigned char)*cell > '#' && *cell != '{' && *cell != separator;) {
        const char *stop = sg_next_stop(cell, separator);
        if (stop[-1] == ' ') break;
        if (count < cutter->capacity) cutter->cells[count] = (sg_span){cell, (size_t)(stop - cell)};
        count++;
        if (sg_is_line_end(*stop))
            return (sg_table_row){stop + sg_line_end_length(stop), count, count, 1, SG_ROW_WHOLE};
        if (*stop != separator && (*stop != '\t' || separator != SG_BLANKS)) break;
        cell = stop + 1;
    }
    return sg_cut_any_row(cutter, text);
}

#endif
