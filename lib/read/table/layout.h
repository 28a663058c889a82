/* The layout of a table: how it is cut, and what each column means. */
#ifndef SG_READ_TABLE_LAYOUT_H
#define SG_READ_TABLE_LAYOUT_H

#include "read/table/header.h"

/* What a column can be for. The first three pairs go by end: source, then target. */
typedef enum sg_role {
    SG_SOURCE,
    SG_TARGET,
    SG_SOURCE_TYPE,
    SG_TARGET_TYPE,
    SG_WEIGHT,
    SG_COST,
    SG_DIRECTION, /* Gephi's Type */
    SG_NAMES,
    SG_ROLES
} sg_role;

/* What to make of a line such as "#tag,#topic" that has the table's width. */
typedef enum sg_marked_rows {
    SG_MARKED_COMMENTS,
    SG_MARKED_DATA,
    SG_MARKED_UNCLEAR
} sg_marked_rows;

typedef struct sg_layout {
    sg_dialect dialect;
    sg_marked_rows marked_rows;
    uint32_t columns[SG_ROLES];   /* or SG_NO_COLUMN */
    const char *titles[SG_ROLES]; /* each column's name or number, for messages */
    const char *attributes[2]; /* the keys of weight and cost in a NetworkX dictionary, or NULL */
    uint32_t needed;           /* a row has at least this many cells, */
    uint32_t width;            /* and past this many it has only numbers, */
    uint32_t widest;           /* up to this many */
    bool amounts_are_optional; /* a row without a weight has weight 1 */
    char decimal_mark;         /* 0 until a number shows it */
    const double *min_weight;
    sg_span split;
    int named_end;

    sg_edge_kind kind; /* of an edge whose row does not say */
    bool two_mode;
    bool has_header;
    sg_span header;         /* its line, which joined files repeat */
    sg_first_row first_row; /* with the labels and line that a guess is about */
    const char *first_labels[2];
    uint64_t first_line;
    bool ends_differ; /* the ends are ids, and their names are of different things */
    char notes[400];  /* how it is read, for people */
} sg_layout;

/* Works out the layout, and takes all that comes before the data. Its strings are in `arena`. */
simgraph_status sg_find_layout(simgraph_context *ctx, sg_arena *arena, sg_input *input,
                               const sg_table_request *request, sg_layout *layout);

/* Sets the layout's `columns`, `attributes` and `named_end`. */
simgraph_status sg_find_columns(simgraph_context *ctx, const sg_table_request *request,
                                const sg_sample *sample, const sg_heading *heading,
                                sg_layout *layout);

/* A column's name in the header, or "". */
static inline sg_span sg_column_name(const sg_heading *heading, uint32_t column)
{
    if (!heading->names || column < heading->shift) return (sg_span){"", 0};
    return sg_sample_cell(heading->names, column - heading->shift);
}

static inline bool sg_has_column(const sg_layout *layout, sg_role role)
{
    return layout->columns[role] != SG_NO_COLUMN;
}

static inline bool sg_is_taken(const sg_layout *layout, uint32_t column)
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
