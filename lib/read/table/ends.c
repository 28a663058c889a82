/* Finds the columns that hold the ends, where the options do not name them.
 *
 * They are the two whose names pair up, or else the first two. In a wider table, a choice stands
 * only if the cells do not speak against it. Otherwise the caller is asked. */
#include "base/text.h"
#include "read/table/layout.h"
#include "read/table/names.h"
#include "read/table/profile.h"

enum { WEIGHED_COLUMNS = 8, TOP_SCORE = 10, MANY_ROWS = 20 };

/* A column that could hold an end. */
typedef struct candidate {
    uint32_t column;
    sg_span name;
    sg_profile cells;
} candidate;

static candidate candidate_at(const sg_table_view *view, uint32_t column)
{
    return (candidate){column, sg_column_name(view->heading, column),
                       sg_profile_column(view->sample, view->heading->body, column)};
}

/* The next column from `column` on that has no role, and holds neither row names nor nothing. */
static uint32_t next_free(const sg_table_view *view, uint32_t column)
{
    const bool has_spare = view->width > view->request->ends;
    for (; column < view->width; column++) {
        sg_span name = sg_column_name(view->heading, column);
        bool idle = view->heading->names
                        ? !name.length || sg_span_is(name, "#") ||
                              sg_name_is(name, "unnamed index row rowid weight")
                        : has_spare && column < WEIGHED_COLUMNS && view->sample->count &&
                              !candidate_at(view, column).cells.count;
        if (!sg_is_taken(view->layout, column) && !(has_spare && idle)) break;
    }
    return column;
}

static bool holds_times(const candidate *column)
{
    return column->cells.times || sg_name_is(column->name, SG_TIME_NAMES);
}

/* Whether the column says when a row was made or which it is, and so holds no nodes. */
static bool is_bookkeeping(const candidate *column)
{
    return holds_times(column) || sg_name_is(column->name, "id no nr edge edgeid label type") ||
           (column->cells.key && (column->cells.sorted || sg_name_is_id(column->name)));
}

static uint32_t shared_words(const candidate *one, const candidate *other)
{
    if (one->cells.numbers || other->cells.numbers || one->cells.dates) return 0;
    return sg_profiles_share(&one->cells, &other->cells);
}

/* Whether two columns draw on the same labels. Numbers meet by chance, so half of them must. */
static bool are_alike(const candidate *one, const candidate *other)
{
    if (!one->cells.integers || !other->cells.integers) return shared_words(one, other) > 0;
    uint32_t shared = sg_profiles_share(&one->cells, &other->cells);
    return shared >= 3 && 2 * shared >= SG_MAX(one->cells.variety, other->cells.variety);
}

/* Asks for the ends, and proposes two columns if the evidence points to them. */
static simgraph_status ask(simgraph_context *ctx, const sg_table_view *view, const char *why,
                           const candidate *source, const candidate *target)
{
    char columns[32] = "A,B";
    if (source)
        sg_format(ctx, columns, sizeof columns, "%u,%u", source->column + 1, target->column + 1);
    sg_set_message(ctx, "cannot tell which columns hold the ends: %s; say " SG_SETTING("columns %s") "%s", why, columns, source ? ", or name two others" : "");
    return sg_fail_listing_columns(ctx, view);
}

/* Whether each cell of one column always has the same cell of the other beside it, and back. */
static bool match_one_to_one(const sg_table_view *view, const candidate *one,
                             const candidate *other)
{
    const sg_sample_row *rows = view->sample->rows;
    if (one->cells.variety != other->cells.variety) return false;
    for (uint32_t i = view->heading->body; i < view->sample->count; i++)
        for (uint32_t j = view->heading->body; j < i; j++)
            if (sg_span_equals(sg_sample_cell(rows + i, one->column),
                               sg_sample_cell(rows + j, one->column)) !=
                sg_span_equals(sg_sample_cell(rows + i, other->column),
                               sg_sample_cell(rows + j, other->column)))
                return false;
    return true;
}

static simgraph_status refuse_grid(simgraph_context *ctx)
{
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                   "this looks like a grid, such as an incidence or adjacency matrix, not one edge "
                   "a row; save a row for each filled cell, or save it as Matrix Market");
}

/* Whether the rows are named as the columns are. */
static bool is_labeled_matrix(const sg_table_view *view)
{
    const sg_sample *sample = view->sample;
    const uint32_t body = view->heading->body;
    bool same =
        view->width > 2 && sample->count - body == SG_MIN(view->width - 1, SG_SAMPLE_ROWS - body);
    for (uint32_t i = body; same && i < sample->count; i++)
        same =
            sg_span_equals(sample->rows[i].cells[0], sg_column_name(view->heading, i - body + 1));
    return same && candidate_at(view, 1).cells.numbers;
}

/* Whether the table is a matrix, or gives each node a row of scores or ticks. */
static bool is_grid(const sg_table_view *view, const candidate *columns, uint32_t count)
{
    const sg_profile *first = &columns[0].cells;
    const uint32_t rows = view->sample->count - view->heading->body;
    uint32_t numeric = 0;
    uint32_t scores = 0;
    for (const candidate *each = columns + 1; each < columns + count; each++) {
        numeric += each->cells.numbers;
        scores += each->cells.numbers ? each->cells.high <= TOP_SCORE : each->cells.ticks;
    }
    if (!view->heading->names && first->numbers && numeric + 1 == count && rows > 2) {
        bool binary = first->low >= 0 && first->high <= 1 && columns[1].cells.high <= 1;
        return binary || (rows > 4 && rows == SG_MIN(view->width, SG_SAMPLE_ROWS));
    }
    bool row_names = columns[0].column > 0 && !sg_is_taken(view->layout, 0) &&
                     view->heading->names &&
                     !sg_profile_column(view->sample, view->heading->body, 0).numbers;
    if (rows < 2 || !(first->key || row_names) || sg_name_is_id(columns[1].name) ||
        shared_words(columns, columns + 1))
        return false;
    if (row_names) return first->numbers && numeric + 1 == count && !sg_name_is_id(columns[0].name);
    return (scores + 1 == count && count > 3) ||
           (numeric + 1 == count && !first->numbers && rows >= 5);
}

/* Whether the rows read "a likes b": the middle column has few values, and the outer two are alike,
 * or at least more like each other than like it. */
static bool are_triples(const sg_table_view *view, const candidate columns[3])
{
    const sg_profile *first = &columns[0].cells;
    const sg_profile *middle = &columns[1].cells;
    const sg_profile *last = &columns[2].cells;
    if (last->times || first->integers != last->integers || first->numbers != last->numbers)
        return false;
    if (!last->numbers && are_alike(columns, columns + 2)) return true;
    if (view->heading->names)
        return 2 * middle->variety <= last->variety && are_alike(columns, columns + 2);
    if (first->integers && !middle->numbers) return middle->variety <= last->variety;
    uint32_t outer = SG_MIN(first->variety, last->variety);
    return (!middle->sorted && 4 * middle->variety <= outer) ||
           (!middle->numbers && middle->variety == 1 && outer > 1);
}

/* Fails if the cells of a wide table speak against its first two columns. */
static simgraph_status check_first_two(simgraph_context *ctx, const sg_table_view *view,
                                       const candidate *columns, uint32_t count)
{
    const candidate *first = columns;
    const candidate *second = columns + 1;
    const candidate *third = columns + 2;
    const uint32_t shared = sg_profiles_share(&first->cells, &second->cells);
    const bool apart = first->cells.numbers
                           ? 2 * shared < SG_MIN(first->cells.variety, second->cells.variety)
                           : !shared;
    if (is_grid(view, columns, count)) return refuse_grid(ctx);
    if (sg_pair_names(second->name, third->name) == SG_PAIRED_BY_NUMBER &&
        (shared_words(third, first) || shared_words(third, second) ||
         !sg_pair_names(first->name, second->name)))
        return sg_fail(
            ctx, SIMGRAPH_ERROR_INPUT,
            "numbered columns seem to list several targets; save one edge a row, or read "
            "each row as a node and its neighbours with " SG_SETTING("input-format adjlist") " and " SG_SETTING("header"));
    if (apart && are_triples(view, columns))
        return ask(ctx, view, "the second seems to hold the kind of link", first, third);
    for (const candidate *one = second; apart && one < columns + count; one++)
        for (const candidate *other = one + 1; other < columns + count; other++)
            if (one == second ? shared_words(one, other) ||
                                    (other == third && first->cells.sorted && are_alike(one, other))
                              : shared_words(one, other) >= 5)
                return ask(ctx, view, "two others share labels, and the first two do not", one,
                           other);
    bool numbers_rows =
        first->cells.key && ((first->cells.sorted && first->cells.count >= MANY_ROWS) ||
                             (!shared && sg_name_is_id(first->name) && sg_name_is_id(third->name)));
    if (numbers_rows || sg_name_is(first->name, "id no nr edge edgeid") ||
        holds_times(first) > holds_times(second))
        return ask(ctx, view, "the first seems to date or number the rows", NULL, NULL);
    if (holds_times(second) > holds_times(first) || second->cells.dates)
        return ask(ctx, view, "the second seems to hold times", NULL, NULL);
    if (first->cells.numbers > first->cells.integers ||
        second->cells.numbers > second->cells.integers)
        return ask(ctx, view, "one of the first two holds fractions", NULL, NULL);
    bool telling = first->cells.variety > 1 &&
                   (first->cells.count >= 2 * first->cells.variety ||
                    (first->cells.numbers != second->cells.numbers && first->cells.count >= 3));
    if (!shared && telling && match_one_to_one(view, first, second))
        return ask(ctx, view, "the first two match one to one, as ids and their names do", NULL,
                   NULL);
    return SIMGRAPH_OK;
}

static bool holds_names(const candidate *ids, const candidate *names)
{
    sg_span word = names->name;
    size_t stem = ids->name.length - SG_MIN(ids->name.length, strlen("id"));
    if (word.length > stem && memcmp(word.text, ids->name.text, stem) == 0)
        word = sg_span_after(word, stem);
    return sg_name_is_id(ids->name) && sg_name_is(word, "name title fullname");
}

/* Whether the rows give each id its name, as in "movieId,title,genres", and refer to no others. */
static bool lists_nodes(const sg_table_view *view, const candidate *columns, uint32_t count)
{
    const simgraph_read_options *options = view->request->options;
    const char *type = options->source_type;
    if (view->request->graph || options->split || options->weight || options->cost ||
        options->names || (type && strcmp(type, options->target_type) != 0))
        return false;
    for (const candidate *each = columns + 2; !type && each < columns + count; each++)
        if (columns->name.length == strlen("id") || sg_name_is_id(each->name) ||
            shared_words(each, columns + 1))
            return false;
    return columns->cells.key && 2 * columns[1].cells.variety > columns->cells.count;
}

static simgraph_status choose_by_place(simgraph_context *ctx, const sg_table_view *view)
{
    uint32_t *roles = view->layout->columns;
    roles[SG_SOURCE] = next_free(view, 0);
    uint32_t second = next_free(view, roles[SG_SOURCE] + 1);
    if (second >= view->width) return ask(ctx, view, "fewer than two are left", NULL, NULL);
    bool is_wide = !view->ragged && next_free(view, second + 1) < view->width;
    candidate columns[WEIGHED_COLUMNS];
    uint32_t count = 0;
    for (uint32_t column = roles[SG_SOURCE];
         (is_wide || view->heading->names) && column < view->width && count < WEIGHED_COLUMNS;
         column = next_free(view, column + 1))
        columns[count++] = candidate_at(view, column);
    bool has_names = count >= 2 && holds_names(columns, columns + 1);
    roles[has_names && lists_nodes(view, columns, count) ? SG_NAMES : SG_TARGET] = second;
    if (count < 3 || roles[SG_NAMES] == second) return SIMGRAPH_OK;
    if (has_names)
        return ask(ctx, view, "the second seems to hold names for the first", NULL, NULL);
    return check_first_two(ctx, view, columns, count);
}

/* The first column with one of these names, in the order of the words. */
static uint32_t find_end(const sg_table_view *view, const char *best, const char *others)
{
    uint32_t column = sg_find_free(view, best);
    return column == SG_NO_COLUMN ? sg_find_free(view, others) : column;
}

/* Finds the first two columns whose names pair up, as V1 and V2 do not if V3 follows. */
static sg_pairing find_pair(const sg_table_view *view, uint32_t ends[2])
{
    ends[0] = find_end(view, "source", SG_SOURCE_NAMES);
    ends[1] = find_end(view, "target", SG_TARGET_NAMES);
    if (ends[0] != SG_NO_COLUMN && ends[1] != SG_NO_COLUMN) return SG_PAIRED_AS_ENDS;
    const sg_heading *heading = view->heading;
    const uint32_t width = heading->names ? SG_MIN(view->width, SG_SEEN_COLUMNS) : 0;
    for (uint32_t one = next_free(view, 0); one < width; one = next_free(view, one + 1))
        for (uint32_t other = next_free(view, one + 1); other < width;
             other = next_free(view, other + 1)) {
            const sg_span names[2] = {sg_column_name(heading, one), sg_column_name(heading, other)};
            sg_pairing pairing = sg_pair_names(names[0], names[1]);
            bool reversed = !pairing;
            if (reversed) pairing = sg_pair_names(names[1], names[0]);
            if (pairing == SG_PAIRED_BY_NUMBER &&
                sg_pair_names(names[1], sg_column_name(heading, other + 1)))
                return SG_UNPAIRED;
            ends[reversed] = one;
            ends[!reversed] = other;
            if (pairing && !candidate_at(view, one).cells.dates) return pairing;
        }
    return SG_UNPAIRED;
}

simgraph_status sg_choose_ends(simgraph_context *ctx, const sg_table_view *view)
{
    uint32_t *roles = view->layout->columns;
    uint32_t ends[2];
    const sg_pairing pairing = find_pair(view, ends);
    if (view->request->ends == 1) {
        roles[SG_SOURCE] =
            pairing == SG_PAIRED_AS_ENDS ? ends[0] : SG_MIN(next_free(view, 0), view->width - 1);
        return SIMGRAPH_OK;
    }
    if (is_labeled_matrix(view)) return refuse_grid(ctx);
    if (!pairing) return choose_by_place(ctx, view);
    /* Earlier columns may be the ends instead, as in "Drug,Target,Source" or "person,firm,from,to".
     */
    uint32_t rivals = 0;
    if (next_free(view, 0) < SG_MIN(ends[0], ends[1]) &&
        view->heading->body < view->sample->count) {
        const candidate source = candidate_at(view, ends[0]);
        const candidate target = candidate_at(view, ends[1]);
        bool evident = shared_words(&source, &target) ||
                       (source.cells.integers && sg_name_is(source.name, "source src"));
        for (uint32_t column = next_free(view, 0);
             column < SG_MIN(SG_MIN(ends[0], ends[1]), SG_SEEN_COLUMNS);
             column = next_free(view, column + 1)) {
            const candidate rival = candidate_at(view, column);
            if (evident ? pairing == SG_PAIRED_BY_NUMBER && shared_words(&rival, &source)
                        : !is_bookkeeping(&rival))
                rivals++;
        }
    }
    if (rivals && pairing == SG_PAIRED_BY_NUMBER) return choose_by_place(ctx, view);
    if (rivals)
        return ask(ctx, view, "other columns come before those named like ends", NULL, NULL);
    roles[SG_SOURCE] = ends[0];
    roles[SG_TARGET] = ends[1];
    return SIMGRAPH_OK;
}
