/* What one column of the sample holds: all that the rules on headers and ends know of its cells. */
#ifndef SG_READ_TABLE_PROFILE_H
#define SG_READ_TABLE_PROFILE_H

#include "read/table/cells.h"
#include "read/table/sample.h"

enum { SG_PROFILE_SLOTS = 512 };

typedef struct sg_column_profile {
    uint32_t column;
    sg_span name;     /* in the header, or empty */
    sg_span top;      /* its first cell */
    uint32_t count;   /* of cells, without gaps such as "" and "NA" */
    uint32_t variety; /* of different cells */
    /* These say that it has cells, and that each of them is so. */
    bool numbers, integers, dates, ticks;
    bool times;  /* dates, or the seconds or milliseconds since 1970 of a day in 1995 to 2039 */
    bool key;    /* no two rows have the same cell */
    bool sorted; /* numbers that never fall */
    double low, high;
    char decimal_mark;                 /* of the first number that shows one, or 0 */
    unsigned marks;                    /* those of sg_cell_char_classes that every cell has */
    uint64_t hashes[SG_PROFILE_SLOTS]; /* the set of cells, by open addressing */
    uint8_t ranks[SG_PROFILE_SLOTS];   /* for each slot, how many different cells came first */
    uint8_t codes[SG_SAMPLE_ROWS];     /* and the same for each of the `count` cells */
} sg_column_profile;

/* Looks at the rows from `first` on, but not at copies of the row above them. */
sg_column_profile sg_profile_column(const sg_sample *sample, const sg_sample_row *first,
                                    uint32_t column);

bool sg_profile_has(const sg_column_profile *profile, sg_span cell);

/* The count of different cells that two columns have in common. */
uint32_t sg_profiles_share(const sg_column_profile *one, const sg_column_profile *other);

/* A bit for each of these that a cell has: a digit, a capital, a blank, a sign in first place. */
unsigned sg_cell_char_classes(sg_span cell);

#endif
