/* The layout of a table: how it is cut, and what each column means. It is worked out from a sample
 * in three steps: the heading (header.c), the ends (ends.c) and the other columns (columns.c). */
#ifndef SG_READ_TABLE_LAYOUT_H
#define SG_READ_TABLE_LAYOUT_H

#include "graph/time_text.h"
#include "read/table/names.h"
#include "read/table/profile.h"

enum { SG_TITLE_SIZE = 96 };

/* What a column can be for. The first two pairs go by end: source, then target. */
typedef enum sg_column_role {
    SG_SOURCE,
    SG_TARGET,
    SG_SOURCE_TYPE,
    SG_TARGET_TYPE,
    SG_WEIGHT,
    SG_COST,
    SG_TIME,
    SG_DIRECTION, /* Gephi's Type */
    SG_NAMES,
    SG_ROLES
} sg_column_role;

/* What to make of a line such as "#tag,#topic" that has the table's width. */
typedef enum sg_marked_rows {
    SG_MARKED_COMMENTS,
    SG_MARKED_DATA,
    SG_MARKED_UNCLEAR
} sg_marked_rows;

/* How far the sample settles what the first row is. The rest of the file is the test of a guess. */
typedef enum sg_first_row {
    SG_SURELY_DATA,
    SG_PERHAPS_DATA, /* unless its labels never come again */
    SG_DATA_OR_HEADER,
    SG_PERHAPS_HEADER, /* unless its words turn out to be labels */
    SG_SURELY_HEADER
} sg_first_row;

typedef struct sg_table_layout {
    sg_dialect dialect;
    sg_marked_rows marked_rows;
    uint32_t columns[SG_ROLES];           /* or SG_NO_COLUMN */
    char titles[SG_ROLES][SG_TITLE_SIZE]; /* each column's name or number, for messages */
    const char *attributes[2]; /* the keys of weight and cost in a NetworkX dictionary, or NULL */
    uint32_t signs;            /* an unused column in which a negative number asks, or none */
    uint32_t needed;           /* a row has at least this many cells, */
    uint32_t width;            /* and past this many it has only numbers, */
    uint32_t widest;           /* up to this many */
    bool lists_neighbors;      /* every cell after the first is a target */
    bool amounts_are_optional; /* a row without a weight has weight 1 */
    bool weights_only_choose;  /* nobody called them weights, but `min_weight` needs some */
    bool times_are_optional;   /* nobody asked for them, so a cell that is no time ends their use */
    bool has_scores;           /* in place of weights, so they may be negative or infinite */
    bool has_ranks;            /* in place of scores */
    char decimal_mark;         /* 0 until a number shows it */
    sg_time_form time_form;    /* SG_NOT_A_TIME until a cell shows it */
    const double *min_weight;
    sg_span split;
    int named_end;

    sg_edge_kind kind; /* of an edge whose row does not say */
    bool is_konect;
    bool two_mode;
    bool has_header;
    sg_span header;         /* its line, which joined files repeat */
    sg_first_row first_row; /* with the cells at its ends, and its line */
    sg_span first_labels[2];
    uint64_t first_line;
    char notes[400]; /* how it is read, for people */
} sg_table_layout;

/* Works out the layout, and takes all that comes before the data. Its strings are in `arena`. */
simgraph_status sg_find_layout(simgraph_context *ctx, sg_arena *arena, sg_input *input,
                               const sg_table_request *request, sg_table_layout *layout);

/* The table whose layout is being worked out. */
typedef struct sg_table_view {
    const sg_table_request *request;
    const sg_sample *sample;
    sg_table_layout *layout;
    const sg_sample_row *names; /* the header, or NULL */
    uint32_t shift;             /* 1 if the header leaves out a column of row names, as R's does */
    bool has_units;             /* in a row between the header and the body */
    const sg_sample_row *body, *end; /* the sample's rows of data */
    uint32_t width;                  /* of the header, or else of the widest row */
    bool ragged;                     /* it has no header, and its rows differ in width */
} sg_table_view;

/* Sets the view's names and body, and says in the layout how sure that is. */
simgraph_status sg_find_heading(simgraph_context *ctx, sg_input *input, sg_table_view *view);

/* The name or number by which the options give a role to a column, or NULL. */
const char *sg_column_option(const simgraph_read_options *options, sg_column_role role);

/* Gives the layout's columns their roles. */
simgraph_status sg_find_columns(simgraph_context *ctx, const sg_table_view *view);

/* Sets the layout's source and target, or for a table of nodes, its source and names. */
simgraph_status sg_choose_ends(simgraph_context *ctx, const sg_table_view *view);

/* Finds the first two columns whose names pair up. */
sg_name_pairing sg_find_pair(const sg_table_view *view, uint32_t ends[2]);

/* The profile of a column below the heading. It also holds times if its name says so. */
sg_column_profile sg_view_column(const sg_table_view *view, uint32_t column);

/* The first column without a role that has one of these names, or SG_NO_COLUMN. */
uint32_t sg_find_free(const sg_table_view *view, const char *words);

/* The first column from `column` on that has no role and could hold times, or else weights; or
 * SG_NO_COLUMN. */
uint32_t sg_find_unused(const sg_table_view *view, uint32_t column, bool times);

/* Adds a list of the columns to the present message, and gives SIMGRAPH_ERROR_INPUT. */
simgraph_status sg_fail_listing_columns(simgraph_context *ctx, const sg_table_view *view);

/* A column's name in the header, or "". */
static inline sg_span sg_column_name(const sg_table_view *view, uint32_t column)
{
    if (!view->names || column < view->shift) return (sg_span){"", 0};
    return sg_sample_cell(view->names, column - view->shift);
}

static inline bool sg_has_column(const sg_table_layout *layout, sg_column_role role)
{
    return layout->columns[role] != SG_NO_COLUMN;
}

static inline bool sg_is_taken(const sg_table_layout *layout, uint32_t column)
{
    for (int role = 0; role < SG_ROLES; role++)
        if (layout->columns[role] == column) return true;
    return false;
}

/* What a cell of Gephi's Type column says, or SG_EDGE_KINDS if it is no direction. */
static inline sg_edge_kind sg_cell_direction(sg_span cell)
{
    if (sg_span_is(cell, "directed")) return SG_EDGE_ARC;
    return sg_span_is(cell, "undirected") || sg_span_is(cell, "mutual") ? SG_EDGE_PLAIN
                                                                        : SG_EDGE_KINDS;
}

#endif
