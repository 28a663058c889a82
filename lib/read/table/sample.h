/* The top of a table, cut into cells, from which its layout is worked out. */
#ifndef SG_READ_TABLE_SAMPLE_H
#define SG_READ_TABLE_SAMPLE_H

#include "read/format.h"
#include "read/table/rows.h"

enum {
    SG_SAMPLE_BYTES = 1 << 18,
    SG_SAMPLE_ROWS = 200,
    SG_FOOTER_BYTES = 4096,  /* a footer lies within this much of the end */
    SG_SEEN_COLUMNS = 32,    /* those whose cells and names are compared */
    SG_MAX_COLUMNS = 1 << 14 /* those that can be named or chosen */
};

#define SG_NO_COLUMN UINT32_MAX

/* What a table is read for. */
typedef struct sg_table_request {
    const simgraph_read_options *options;
    const simgraph_graph *graph; /* that a list refers to; NULL for an edge table */
    uint32_t ends;               /* the labels in a row: 1 or 2 */
    bool lists_neighbors;        /* it is an adjacency list */
} sg_table_request;

typedef struct sg_sample_row {
    sg_span text; /* with its line end */
    const sg_span *cells;
    uint32_t count;
    uint32_t filled;
    uint64_t line;
    bool marked;     /* it starts like a comment */
    bool after_gap;  /* a blank row comes before it */
    bool underlined; /* by a line of dashes, which counts as part of its text */
} sg_sample_row;

typedef struct sg_sample {
    simgraph_context *ctx;
    const sg_table_request *request;
    sg_dialect dialect;
    sg_span first_comment;      /* copies of the comments above the rows, or empty */
    sg_sample_row last_comment; /* without its mark */
    bool says_directed;         /* one of them starts with that word, as SNAP's do */
    sg_sample_row *rows, *end;  /* in the input's window; without blank rows and comments */
    uint32_t width;             /* the usual count of cells */
} sg_sample;

/* Takes the comments at the top of the input, finds the separator, and cuts the first rows. */
simgraph_status sg_sample_table(simgraph_context *ctx, sg_arena *arena, sg_input *input,
                                const sg_table_request *request, sg_sample *sample);

/* Chooses the separator that best explains whole lines of text. */
void sg_find_separator(sg_sample *sample, sg_span text);

/* The commonest of the counts that are at least `least`, the later one in a tie, or 0. */
uint32_t sg_usual_count(const uint32_t *counts, uint32_t length, uint32_t least, uint32_t *times);

/* Whether the graph that a list refers to has this label. */
bool sg_sample_knows(const sg_sample *sample, sg_span label);

static inline sg_span sg_sample_cell(const sg_sample_row *row, uint32_t column)
{
    return column < row->count ? row->cells[column] : (sg_span){"", 0};
}

/* The first cell of a row with this name, or SG_NO_COLUMN. */
uint32_t sg_find_name(const sg_sample_row *row, const char *name);

/* The number that an option gives instead of a column's name, or 0. */
uint32_t sg_column_number(const char *option);

/* The length of the footer, if the window, which starts with a row, reaches the end of the input.
 * `stands_apart` says whether the last row above the footer follows a blank one. */
size_t sg_find_footer(const sg_input *input, const sg_dialect *dialect, bool *stands_apart);

/* Fails for archives, workbooks and other binary files, by the start of the input's window. */
simgraph_status sg_check_is_text(simgraph_context *ctx, const sg_input *input);

/* Fails for JSON, HTML, DOT and the like, which would cut into cells that are not their labels. */
simgraph_status sg_check_is_table(const sg_input *input, const sg_sample *sample);

#endif
