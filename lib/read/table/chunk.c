#include "read/table/chunk.h"

#include "graph/assemble.h"
#include "graph/builder.h"
#include "read/table/cells.h"
#include "read/table/integers.h"

#include <math.h>

simgraph_status sg_chunk_prepare(simgraph_context *ctx, sg_chunk *chunk,
                                 const sg_table_layout *layout, const sg_known_nodes *known,
                                 sg_span text, bool is_one_row)
{
    /* "a,b" and its line end are four bytes, and "a" or "|b" two. */
    const bool has_lists = layout->split.length || layout->lists_neighbors;
    size_t edge_bytes = has_lists || !sg_has_column(layout, SG_TARGET) ? 2 : 4;
    uint32_t capacity = is_one_row && !has_lists ? 1 : (uint32_t)(text.length / edge_bytes + 1);
    sg_arena *arena = &chunk->arena;
    if (text.length > chunk->room || capacity > chunk->capacity) {
        sg_arena_free(arena);
        chunk->room = text.length + text.length / 16; /* the next text may be a line longer */
        chunk->capacity = capacity += capacity / 16;
        uint32_t cells = layout->widest < UINT32_MAX ? layout->widest : 0;
        if (layout->signs != SG_NO_COLUMN) cells = SG_MAX(cells, layout->signs + 1);
        if (layout->lists_neighbors) cells = (uint32_t)chunk->room + 2;
        for (sg_column_role role = 0; role < SG_ROLES; role++)
            if (sg_has_column(layout, role)) cells = SG_MAX(cells, layout->columns[role] + 1);
        chunk->cutter = sg_cutter_of(text, &layout->dialect);
        chunk->cutter.capacity = cells;
        chunk->cutter.cells = SG_NEW(ctx, arena, sg_span, cells);
        chunk->cutter.spare = SG_NEW(ctx, arena, char, chunk->room + SG_INPUT_PADDING);
        chunk->ids = SG_NEW(ctx, arena, simgraph_node, 2 * (uint64_t)capacity);
        chunk->kinds = SG_NEW(ctx, arena, uint8_t, capacity);
        for (sg_column_role role = SG_WEIGHT; role <= SG_TIME; role++)
            if (sg_has_column(layout, role))
                chunk->amounts[role - SG_WEIGHT] = SG_NEW(ctx, arena, double, capacity);
        if (sg_has_column(layout, SG_NAMES)) chunk->names = SG_NEW(ctx, arena, sg_span, capacity);
        chunk->misses = NULL;
    }
    if (!chunk->misses && !known->integer_bound) {
        chunk->misses = SG_NEW(ctx, arena, sg_label_key, 2 * (uint64_t)chunk->capacity);
        chunk->miss_positions = SG_NEW(ctx, arena, uint32_t, 2 * (uint64_t)chunk->capacity);
    }
    chunk->cutter.start = text.text;
    chunk->cutter.end = text.text + text.length;
    return arena->status;
}

/* A worker's state. Labels wait here until there are enough to look up together. */
typedef struct parser {
    const simgraph_context *ctx;
    const sg_table_layout *layout;
    const sg_known_nodes *known;
    sg_chunk *chunk;
    bool has_details; /* some column other than the ends is read */
    uint32_t waiting;
    sg_label_key keys[SG_LABEL_BATCH];
    uint64_t homes[SG_LABEL_BATCH];  /* in the index */
    uint32_t places[SG_LABEL_BATCH]; /* in the chunk */
} parser;

/* What a row says besides its labels. */
typedef struct details {
    uint8_t types[2];
    uint8_t kind;
    double amounts[3];
    sg_span name;
} details;

static void look_up_waiting(parser *state)
{
    sg_chunk *chunk = state->chunk;
    sg_label_index_find_keys(&state->known->index, &state->known->labels, state->keys, state->homes,
                             state->waiting);
    uint32_t misses = chunk->miss_count;
    for (uint32_t i = 0; i < state->waiting; i++) {
        chunk->ids[state->places[i]] = state->keys[i].slot.id;
        chunk->misses[misses] = state->keys[i];
        chunk->miss_positions[misses] = state->places[i];
        misses += state->keys[i].slot.id == SIMGRAPH_NO_NODE;
    }
    chunk->miss_count = misses;
    state->waiting = 0;
}

SG_INLINE void add_label(parser *state, uint8_t type, sg_span label, uint32_t place)
{
    if (state->known->integer_bound) {
        state->chunk->ids[place] = sg_integer_value(label);
        return;
    }
    sg_label_key key = sg_label_key_padded(type, label);
    uint32_t waiting = state->waiting++;
    state->homes[waiting] = sg_label_fetch(&state->known->index, &key);
    state->keys[waiting] = key;
    state->places[waiting] = place;
}

/* Adds an edge, or with an empty target, a node. */
SG_INLINE void add_edge(parser *state, sg_span source, sg_span target, const details *row)
{
    sg_chunk *chunk = state->chunk;
    uint32_t edge = chunk->count++;
    add_label(state, row->types[0], source, edge);
    if (target.length) add_label(state, row->types[1], target, chunk->capacity + edge);
    if (state->has_details) {
        for (int i = 0; i < 3; i++)
            if (chunk->amounts[i]) chunk->amounts[i][edge] = row->amounts[i];
        if (chunk->names) chunk->names[edge] = row->name;
    }
    chunk->kinds[edge] = target.length ? row->kind : SG_NO_EDGE;
    if (state->waiting + 2 > SG_LABEL_BATCH) look_up_waiting(state);
}

static void add_listed_edges(parser *state, sg_span source, sg_span list, const details *row)
{
    const sg_span split = state->layout->split;
    const uint32_t before = state->chunk->count;
    const char *end = list.text + list.length;
    for (const char *item = list.text; item < end;) {
        const char *stop = memmem(item, (size_t)(end - item), split.text, split.length);
        sg_span target = sg_span_trim((sg_span){item, (size_t)((stop ? stop : end) - item)});
        if (target.length) add_edge(state, source, target, row);
        item = stop ? stop + split.length : end;
    }
    if (state->chunk->count == before) add_edge(state, source, (sg_span){0}, row);
}

SG_INLINE sg_span cell_for(const parser *state, uint32_t count, sg_column_role role)
{
    uint32_t column = state->layout->columns[role];
    return column < count ? state->chunk->cutter.cells[column] : (sg_span){"", 0};
}

static sg_stop stop_at(parser *state, sg_stop stop, sg_column_role role, sg_span cell)
{
    state->chunk->role = role;
    state->chunk->cell = cell;
    return stop;
}

static sg_stop read_amount(parser *state, uint32_t count, sg_column_role role, double *amount)
{
    const sg_table_layout *layout = state->layout;
    const char *key = layout->attributes[role - SG_WEIGHT];
    sg_span cell = cell_for(state, count, role);
    if (key) cell = sg_cell_attribute(cell, key);
    *amount = 1;
    if (!cell.length)
        return layout->amounts_are_optional ? SG_STOP_NONE
                                            : stop_at(state, SG_STOP_EMPTY, role, cell);
    state->chunk->has_amounts[role - SG_WEIGHT] = true;
    if (!sg_cell_number(state->ctx, cell, (char)(key ? '.' : layout->decimal_mark), amount))
        return stop_at(state, SG_STOP_NUMBER, role, cell);
    if (layout->has_scores && !isnan(*amount)) return SG_STOP_NONE;
    return sg_weight_is_readable(*amount, role == SG_WEIGHT ? layout->min_weight : NULL)
               ? SG_STOP_NONE
               : stop_at(state, SG_STOP_AMOUNT, role, cell);
}

static sg_stop read_time(parser *state, uint32_t count, double *time)
{
    sg_span cell = cell_for(state, count, SG_TIME);
    *time = SIMGRAPH_NO_TIME;
    if (!cell.length)
        return stop_at(state, state->layout->times_are_optional ? SG_STOP_TIME : SG_STOP_EMPTY,
                       SG_TIME, cell);
    if (sg_span_equals(cell, sg_span_of(SG_NO_TIME_TEXT))) return SG_STOP_NONE;
    state->chunk->has_amounts[SG_TIME - SG_WEIGHT] = true;
    sg_time_form form = sg_parse_time(state->ctx, cell, time);
    return form && form == state->layout->time_form ? SG_STOP_NONE
                                                    : stop_at(state, SG_STOP_TIME, SG_TIME, cell);
}

static sg_stop read_details(parser *state, uint32_t count, details *row)
{
    const sg_table_layout *layout = state->layout;
    for (sg_column_role role = SG_WEIGHT; role <= SG_COST; role++) {
        if (!sg_has_column(layout, role)) continue;
        sg_stop stop = read_amount(state, count, role, &row->amounts[role - SG_WEIGHT]);
        if (stop) return stop;
    }
    for (sg_column_role role = SG_SOURCE_TYPE;
         role <= SG_TARGET_TYPE && sg_has_column(layout, role); role++) {
        sg_span cell = cell_for(state, count, role);
        uint32_t type = sg_dictionary_find(state->known->type_names, 0, cell);
        if (type == SIMGRAPH_NO_NODE)
            return stop_at(state, cell.length ? SG_STOP_TYPE : SG_STOP_EMPTY, role, cell);
        row->types[role - SG_SOURCE_TYPE] = (uint8_t)type;
    }
    sg_span direction = cell_for(state, count, SG_DIRECTION);
    row->kind = (uint8_t)(direction.length ? sg_cell_direction(direction) : layout->kind);
    if (row->kind == SG_EDGE_KINDS)
        return stop_at(state, SG_STOP_DIRECTION, SG_DIRECTION, direction);
    row->name = cell_for(state, count, SG_NAMES);
    return sg_has_column(layout, SG_TIME)
               ? read_time(state, count, &row->amounts[SG_TIME - SG_WEIGHT])
               : SG_STOP_NONE;
}

/* A cell past the usual width must be a number that cannot be one more target. */
static bool is_too_long(const parser *state, uint32_t filled)
{
    const sg_table_layout *layout = state->layout;
    const sg_span *cells = state->chunk->cutter.cells;
    if (filled > layout->widest) return true;
    for (uint32_t column = layout->width; column < filled; column++) {
        sg_span cell = cells[column];
        if (!cell.length || cell.text[0] == '{') continue;
        if (!sg_cell_is_number(state->ctx, cell)) return true;
        if (column == 2 && sg_integer_value(cell) != UINT32_MAX &&
            sg_cell_is_number(state->ctx, cells[1]))
            return true;
    }
    return false;
}

/* A row of an adjacency list. A colon may follow its source. */
static sg_stop take_neighbors(parser *state, sg_table_row row, const details *about)
{
    const sg_cutter *cutter = &state->chunk->cutter;
    sg_span source = cutter->cells[0];
    if (source.length > 1 && source.text[source.length - 1] == ':') source.length--;
    if (!source.length) return stop_at(state, SG_STOP_EMPTY, SG_SOURCE, source);
    for (uint32_t i = 1; i < row.filled; i++)
        if (cutter->cells[i].length) add_edge(state, source, cutter->cells[i], about);
    if (row.filled == 1) add_edge(state, source, (sg_span){0}, about);
    return SG_STOP_NONE;
}

SG_INLINE sg_stop take_row(parser *state, sg_table_row row, details *about)
{
    const sg_table_layout *layout = state->layout;
    if (layout->lists_neighbors) return take_neighbors(state, row, about);
    if (row.count < layout->needed) return SG_STOP_SHORT;
    if (row.filled > layout->width && is_too_long(state, row.filled)) return SG_STOP_LONG;
    sg_span source = cell_for(state, row.count, SG_SOURCE);
    sg_span target = cell_for(state, row.count, SG_TARGET);
    if (!source.length) return stop_at(state, SG_STOP_EMPTY, SG_SOURCE, source);
    if (!target.length && !layout->split.length && sg_has_column(layout, SG_TARGET))
        return stop_at(state, SG_STOP_EMPTY, SG_TARGET, target);
    uint32_t bound = state->known->integer_bound;
    if (bound && (sg_integer_value(source) >= bound || sg_integer_value(target) >= bound))
        return SG_STOP_TEXT;
    if (layout->signs < row.count) {
        sg_span sign = state->chunk->cutter.cells[layout->signs];
        if (sign.length > 1 && sign.text[0] == '-' && sg_cell_is_number(state->ctx, sign))
            return stop_at(state, SG_STOP_SIGN, SG_WEIGHT, sign);
    }
    sg_stop stop = state->has_details ? read_details(state, row.count, about) : SG_STOP_NONE;
    if (stop) return stop;
    if (layout->split.length)
        add_listed_edges(state, source, target, about);
    else
        add_edge(state, source, target, about);
    return SG_STOP_NONE;
}

/* Cuts a line that starts like a comment. If it is one, the row has no cells. */
static sg_table_row cut_remark(const parser *state, const char *text, sg_remark remark)
{
    const sg_table_layout *layout = state->layout;
    const sg_cutter *cutter = &state->chunk->cutter;
    sg_table_row comment = {.next = sg_next_line(text, cutter->end), .lines = 1};
    if (remark == SG_COMMENT || layout->marked_rows == SG_MARKED_COMMENTS) return comment;
    sg_table_row row = sg_cut_any_row(cutter, text);
    bool fits = row.count >= layout->needed && !is_too_long(state, row.filled);
    bool is_delimited = layout->marked_rows == SG_MARKED_DATA && cutter->separator != SG_BLANKS;
    return fits || (is_delimited && (row.fault || row.count > 1)) ? row : comment;
}

static bool repeats_header(sg_span header, const char *text, const char *next)
{
    size_t length = (size_t)(next - text);
    return length >= header.length && memcmp(text, header.text, header.length) == 0 &&
           (length == header.length || sg_is_line_end(text[header.length]));
}

void sg_chunk_parse(const simgraph_context *ctx, sg_chunk *chunk, const sg_table_layout *layout,
                    const sg_known_nodes *known)
{
    parser state = {.ctx = ctx, .layout = layout, .known = known, .chunk = chunk};
    details about = {{sg_stored_type(known->types[0]), sg_stored_type(known->types[1])},
                     .kind = (uint8_t)layout->kind};
    for (sg_column_role role = SG_SOURCE_TYPE; role < SG_ROLES; role++)
        state.has_details |= sg_has_column(layout, role);
    chunk->count = chunk->miss_count = 0;
    chunk->repeated_headers = 0;

    const sg_cutter cutter = chunk->cutter;
    const sg_dialect dialect = layout->dialect;
    const sg_span header = layout->header;
    const char *text = cutter.start;
    uint64_t lines = 0;
    sg_stop stop = SG_STOP_NONE;
    const bool has_pairs = known->integer_bound && !state.has_details && layout->width == 2 &&
                           layout->columns[SG_SOURCE] == 0 && layout->columns[SG_TARGET] == 1 &&
                           !dialect.comments && !dialect.long_separator &&
                           !sg_is_digit(*(header.length ? header.text : ""));
    while (text < cutter.end) {
        if (has_pairs) {
            simgraph_node *sources = chunk->ids + chunk->count;
            uint32_t taken =
                sg_take_integer_rows(&text, cutter.end, cutter.separator, known->integer_bound,
                                     sources, sources + chunk->capacity);
            memset(chunk->kinds + chunk->count, about.kind, taken);
            chunk->count += taken;
            lines += taken;
            if (text == cutter.end) break;
        }
        text = sg_skip_byte_order_mark(text);
        sg_remark remark = sg_remark_at(&dialect, text);
        sg_table_row row = remark                  ? cut_remark(&state, text, remark)
                           : cutter.long_separator ? sg_cut_any_row(&cutter, text)
                                                   : sg_cut_row(&cutter, text);
        if (row.fault)
            stop = row.fault == SG_ROW_UNCLOSED ? SG_STOP_UNCLOSED : SG_STOP_STRAY_QUOTE;
        else if (header.length && *text == *header.text && repeats_header(header, text, row.next))
            chunk->repeated_headers++;
        else if (row.filled && remark && layout->marked_rows == SG_MARKED_UNCLEAR)
            stop = SG_STOP_MARKED;
        else if (row.filled)
            stop = take_row(&state, row, &about);
        if (stop) {
            chunk->cell_count = stop == SG_STOP_SHORT ? row.count : row.filled;
            break;
        }
        lines += row.lines;
        text = row.next;
    }
    look_up_waiting(&state);
    chunk->reached = text;
    chunk->lines = lines;
    chunk->stop = stop;
}

uint64_t sg_chunk_line(const sg_chunk *chunk, const char *label)
{
    const sg_cutter *cutter = &chunk->cutter;
    size_t offset = (uintptr_t)label - (uintptr_t)cutter->spare;
    if (offset < chunk->room) label = cutter->start + offset;
    return 1 + sg_count_lines(cutter->start, label);
}
