/* What to tell the user of a row that cannot be read. */
#include "base/text.h"
#include "graph/assemble.h"
#include "read/table/cells.h"
#include "read/table/chunk.h"

static const char *const ROLE_NAMES[SG_ROLES] = {"source",        "target",    "source's type",
                                                 "target's type", "weight",    "cost",
                                                 "time",          "direction", "name"};

static simgraph_status fail_cell(simgraph_context *ctx, const sg_chunk *chunk,
                                 const sg_table_layout *layout)
{
    const bool is_weight = chunk->role == SG_WEIGHT && !layout->has_scores;
    const char *role = chunk->role == SG_WEIGHT && !is_weight ? "score" : ROLE_NAMES[chunk->role];
    const char *column = layout->titles[chunk->role];
    const char *way_out = is_weight ? SG_WEIGHT_ADVICE : "";
    if (chunk->stop == SG_STOP_EMPTY && !*way_out) way_out = "; fill it in, or delete the row";
    if (chunk->stop == SG_STOP_EMPTY)
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "the %s, in column %s, is empty%s", role, column,
                       way_out);
    if (chunk->stop == SG_STOP_DIRECTION)
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "'%.*s', in column %s, is neither Directed nor Undirected",
                       SG_SHOWN(chunk->cell), column);
    const char *fault = "not a number";
    if (chunk->stop == SG_STOP_AMOUNT) {
        fault = chunk->cell.text[0] == '-' ? "negative" : "not finite";
        if (is_weight && chunk->cell.text[0] == '-') way_out = SG_NEGATIVE_ADVICE;
    } else if (sg_cell_decimal_mark(ctx, chunk->cell)) {
        fault = layout->decimal_mark == ',' ? "not a number with a decimal comma"
                                            : "not a number with a decimal point";
        way_out =
            "; use one decimal mark throughout, and if need be name it with " SG_SETTING("decimal");
    }
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "the %s '%.*s', in column %s, is %s%s", role,
                   SG_SHOWN(chunk->cell), column, fault, way_out);
}

simgraph_status sg_chunk_fail(simgraph_context *ctx, const sg_chunk *chunk,
                              const sg_table_layout *layout)
{
    const char *start = chunk->reached;
    sg_span row = {start, (size_t)(sg_line_end(start, chunk->cutter.end) - start)};
    row.length = sg_text_length((sg_span){start, SG_MIN(row.length, 80)});
    uint32_t cells = chunk->cell_count;
    const char *lists = layout->header.length
                            ? ""
                            : "if each row lists a node and its neighbours, say " SG_SETTING("input-format adjlist") "; otherwise ";
    switch (chunk->stop) {
    case SG_STOP_UNCLOSED:
    case SG_STOP_STRAY_QUOTE:
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "a quote in '%.*s' does not close at the end of its cell; write a quote "
                       "within quotes twice",
                       SG_SHOWN(row));
    case SG_STOP_MARKED:
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "cannot tell whether '%.*s' is a comment or data; say " SG_SETTING("comments #%%") " or " SG_SETTING("comments none"), SG_SHOWN(row));
    case SG_STOP_SIGN:
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "'%.*s' is negative in column 3, so its ends may be foes rather than "
                       "linked" SG_NEGATIVE_ADVICE ", and " SG_SETTING("unweighted") " reads every row as a link", SG_SHOWN(row));
    case SG_STOP_SHORT:
        return sg_fail(
            ctx, SIMGRAPH_ERROR_INPUT,
            "'%.*s' has %u cell%s, but %u are needed; %scomplete the row, or see " SG_SETTING("separator") ", or " SG_SETTING("skip") " for a title", SG_SHOWN(row), cells,
                                                cells == 1 ? "" : "s", layout->needed, lists);
    case SG_STOP_LONG:
        return sg_fail(
            ctx, SIMGRAPH_ERROR_INPUT,
            "'%.*s' has %u cells, but %s %u; %sput quotes around a cell that holds the separator",
            SG_SHOWN(row), cells, layout->header.length ? "the header has" : "other rows have",
            layout->width, lists);
    default:
        return fail_cell(ctx, chunk, layout);
    }
}
