/* Keeps a spreadsheet from running a CSV cell as a formula, for the library and the command.
 *
 * Such a cell is written in quotes, after an apostrophe, which the table reader takes off again. So
 * that nothing else loses one, text that already looks so guarded gets another. */
#ifndef SG_WRITE_SPREADSHEET_H
#define SG_WRITE_SPREADSHEET_H

#include <stdbool.h>
#include <string.h>

static inline bool sg_cell_needs_apostrophe(const char *text)
{
    size_t apostrophes = strspn(text, "'");
    const char *start = text + apostrophes + strspn(text + apostrophes, " \n");
    if (!*start || !strchr("=@+-\t\r", *start)) return false;
    /* A signed number, such as -12, starts like a formula but is harmless. */
    bool is_number = strchr("+-", *start) && !start[1 + strspn(start + 1, "0123456789.")];
    return apostrophes || !is_number;
}

#endif
