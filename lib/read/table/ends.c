/* Finds the columns that hold the ends, where the options do not name them.
 *
 * They are the two whose names pair up, or else the first two. In a wider table, a choice stands
 * only if the cells do not speak against it. Otherwise the caller is asked. */
#include "read/table/layout.h"

#include <math.h>

enum { WEIGHED_COLUMNS = 8, TOP_SCORE = 10, MANY_ROWS = 20 };

#define ROW_ID_NAMES "id no nr edge edgeid"

/* The next column from `column` on that has no role, and is not empty or of row names. */
static uint32_t next_free(const sg_table_view *view, uint32_t column)
{
    for (; column < view->width; column++) {
        if (sg_is_taken(view->layout, column)) continue;
        if (view->width <= view->request->ends || view->sample->rows == view->end) break;
        sg_span name = sg_column_name(view, column);
        if (view->names
                ? name.length && !sg_span_is(name, "#") &&
                      !sg_name_is(name, "unnamed index row rowid weight")
                : sg_sample_cell(view->body, column).length || sg_view_column(view, column).count)
            break;
    }
    return column;
}

static uint32_t shared_words(const sg_column_profile *one, const sg_column_profile *other)
{
    return one->numbers || other->numbers || one->dates ? 0 : sg_profiles_share(one, other);
}

/* Whether two columns draw on the same labels. Integers meet by chance, so half of them must, or
 * else the columns must be spread over the same range. */
static bool are_alike(const sg_column_profile *one, const sg_column_profile *other)
{
    if (!one->integers || !other->integers) return shared_words(one, other) > 0;
    const double slack = 0.15 * (one->high - one->low);
    if (SG_MIN(one->variety, other->variety) >= MANY_ROWS && fabs(one->low - other->low) <= slack &&
        fabs(one->high - other->high) <= slack)
        return true;
    return 2 * sg_profiles_share(one, other) >= SG_MAX(6, SG_MAX(one->variety, other->variety));
}

/* Asks for the ends, and proposes two columns if the evidence points to them. */
static simgraph_status ask(simgraph_context *ctx, const sg_table_view *view, const char *why,
                           const sg_column_profile *source, const sg_column_profile *target)
{
    sg_set_message(ctx, "cannot tell which columns hold the ends: %s; say ", why);
    if (source)
        sg_append_message(ctx, SG_SETTING("columns %u,%u") ", or name two others",
                                          source->column + 1, target->column + 1);
    else
        sg_append_message(ctx, SG_SETTING("columns A,B"));
    return sg_fail_listing_columns(ctx, view);
}

/* Whether the table is a matrix, or gives each node a row of scores or ticks. */
static bool is_grid(const sg_table_view *view)
{
    const uint32_t rows = (uint32_t)(view->end - view->body);
    const uint32_t count = SG_MIN(view->width, WEIGHED_COLUMNS);
    if (count < 3 || rows < 2 || view->ragged) return false;
    const sg_column_profile first = sg_view_column(view, 0);
    const sg_column_profile second = sg_view_column(view, 1);
    const bool square =
        rows == SG_MIN(view->width - (view->names != NULL),
                       SG_SAMPLE_ROWS - (uint32_t)(view->body - view->sample->rows));
    if (square && second.numbers && sg_profile_has(&first, second.name)) return true;
    if (sg_name_is_id(second.name) || shared_words(&first, &second) ||
        !(first.key || first.numbers))
        return false;
    bool numeric = true;
    bool scores = true;
    for (uint32_t column = 1; (numeric || scores) && column < count; column++) {
        const sg_column_profile cells = sg_view_column(view, column);
        if (sg_is_taken(view->layout, column) ||
            sg_pair_names(second.name, cells.name) > SG_PAIRED_BY_NUMBER)
            return false;
        numeric &= cells.numbers;
        scores &= cells.numbers ? cells.high <= TOP_SCORE : cells.ticks;
    }
    if (first.numbers && !first.name.length)
        return numeric && !view->names &&
               ((square && rows > 4) || (rows > 2 && first.high <= 1 && second.high <= 1) ||
                (scores && first.high <= TOP_SCORE && count == WEIGHED_COLUMNS));
    return first.key && ((scores && count > 3) || (numeric && !first.numbers && rows >= 5));
}

/* Whether the rows read "a likes b": the outer columns hold the same sort of label, and they are
 * alike, or the middle one has few values. */
static bool are_triples(const sg_column_profile *first, const sg_column_profile *middle,
                        const sg_column_profile *last)
{
    if (last->times || first->integers != last->integers || first->numbers != last->numbers)
        return false;
    if (are_alike(first, last) && (!last->numbers || 2 * middle->variety <= last->variety ||
                                   (middle->numbers && 4 * middle->high <= last->high)))
        return true;
    if (!middle->count || middle->sorted || sg_name_is_id(middle->name)) return false;
    if (!middle->name.length && first->integers && !middle->numbers)
        return middle->variety <= last->variety;
    double factor = first->numbers || middle->name.length ? 4 : 1.5;
    return factor * middle->variety <= SG_MIN(first->variety, last->variety);
}

/* Whether the cells of two columns go together one to one, and not merely because none repeats. */
static bool match_one_to_one(const sg_column_profile *one, const sg_column_profile *other)
{
    return one->variety > 1 && one->count >= 3 &&
           memcmp(one->codes, other->codes, one->count) == 0 &&
           (one->count >= 2 * one->variety || one->numbers != other->numbers);
}

/* Whether the columns after the first are like "Friend 1,Friend 2", or all draw on the same labels.
 */
static bool lists_targets(const sg_column_profile *first, const sg_column_profile *end)
{
    const sg_column_profile *second = first + 1;
    const sg_column_profile *third = first + 2;
    if (third + 1 < end && first->key && are_alike(second, third) && are_alike(third, third + 1))
        return true;
    return sg_pair_names(second->name, third->name) == SG_PAIRED_BY_NUMBER &&
           (shared_words(third, first) || shared_words(third, second) ||
            !sg_pair_names(first->name, second->name));
}

/* Fails if the cells of a wide table speak against the first two of these columns. */
static simgraph_status check_first_two(simgraph_context *ctx, const sg_table_view *view,
                                       const sg_column_profile *first, const sg_column_profile *end)
{
    const sg_column_profile *second = first + 1;
    const sg_column_profile *third = first + 2;
    const uint32_t shared = sg_profiles_share(first, second);
    /* Small integers meet by chance, which shows nothing if the ranges differ widely. */
    const bool apart =
        !shared || (first->numbers &&
                    (2 * shared < SG_MIN(first->variety, second->variety) ||
                     4 * SG_MIN(first->high, second->high) < SG_MAX(first->high, second->high)));
    const char *header = view->names ? " and " SG_SETTING("header") : "";
    if (lists_targets(first, end))
        return sg_fail(
            ctx, SIMGRAPH_ERROR_INPUT,
            "several columns seem to hold targets; if each row is a node and its neighbours, "
            "say " SG_SETTING("input-format adjlist") "%s; otherwise name the ends "
                                                      "with " SG_SETTING("columns A,B"), header);
    if (second->times > first->times || second->dates)
        return ask(ctx, view, "the second seems to hold times", NULL, NULL);
    if (apart && are_triples(first, second, third))
        return ask(ctx, view, "the second seems to hold the kind of link", first, third);
    if (apart && (first->sorted || !second->numbers) && are_alike(second, third))
        return ask(ctx, view, "the second is more like the third than the first", second, third);
    for (const sg_column_profile *one = second; apart && one < end; one++)
        for (const sg_column_profile *other = one + 1; other < end; other++)
            if (shared_words(one, other) >= 5)
                return ask(ctx, view, "two others share labels, and the first two do not", one,
                           other);
    bool numbers_rows =
        first->sorted && first->count >= MANY_ROWS && (apart || are_alike(second, third));
    numbers_rows |= !shared && sg_name_is_id(first->name) && sg_name_is_id(third->name);
    if ((first->key && numbers_rows) || sg_name_is(first->name, ROW_ID_NAMES) ||
        first->times > second->times)
        return ask(ctx, view, "the first seems to date or number the rows", NULL, NULL);
    if (first->numbers > first->integers || second->numbers > second->integers)
        return ask(ctx, view, "one of the first two holds fractions", NULL, NULL);
    if (!shared && match_one_to_one(first, second))
        return ask(ctx, view, "the first two match one to one, as ids and their names do", NULL,
                   NULL);
    return SIMGRAPH_OK;
}

/* Whether the columns are called like "movieId" and "title", or "user_id" and "user_name". */
static bool holds_names(sg_span ids, sg_span names)
{
    if (!sg_name_is_id(ids)) return false;
    const size_t stem = ids.length - strlen("id");
    if (names.length > stem && memcmp(names.text, ids.text, stem) == 0)
        names = sg_span_after(names, stem);
    return sg_name_is(names, "name title fullname");
}

/* Whether such a table lists nodes: no id repeats, and no other column refers to nodes. */
static bool lists_nodes(const sg_table_view *view, const sg_column_profile *ids,
                        const sg_column_profile *end)
{
    const simgraph_read_options *options = view->request->options;
    const char *type = options->source_type;
    if (view->request->graph || options->split || options->weight || options->cost ||
        options->names || (type && strcmp(type, options->target_type) != 0))
        return false;
    for (const sg_column_profile *each = ids + 2; !type && each < end; each++)
        if (sg_name_is(ids->name, "id") || sg_name_is_id(each->name) || shared_words(each, ids + 1))
            return false;
    return ids->key && 2 * ids[1].variety > ids->count;
}

static simgraph_status choose_by_place(simgraph_context *ctx, const sg_table_view *view)
{
    uint32_t *roles = view->layout->columns;
    const uint32_t first = next_free(view, 0);
    const uint32_t second = next_free(view, first + 1);
    if (second >= view->width) return ask(ctx, view, "fewer than two are left", NULL, NULL);
    const bool has_names = holds_names(sg_column_name(view, first), sg_column_name(view, second));
    const bool has_choice =
        has_names || (!view->ragged && next_free(view, second + 1) < view->width);
    sg_column_profile columns[WEIGHED_COLUMNS];
    sg_column_profile *end = columns;
    for (uint32_t i = first; has_choice && i < view->width && end < columns + WEIGHED_COLUMNS;
         i = next_free(view, i + 1))
        *end++ = sg_view_column(view, i);
    roles[SG_SOURCE] = first;
    roles[has_names && lists_nodes(view, columns, end) ? SG_NAMES : SG_TARGET] = second;
    if (end < columns + 3 || !sg_has_column(view->layout, SG_TARGET)) return SIMGRAPH_OK;
    return has_names ? ask(ctx, view, "the second seems to hold names for the first", NULL, NULL)
                     : check_first_two(ctx, view, columns, end);
}

sg_name_pairing sg_find_pair(const sg_table_view *view, uint32_t ends[2])
{
    for (int exact = 1; exact >= 0; exact--) {
        ends[0] = sg_find_free(view, exact ? "source" : SG_SOURCE_NAMES);
        ends[1] = sg_find_free(view, exact ? "target" : SG_TARGET_NAMES);
        if (ends[0] != SG_NO_COLUMN && ends[1] != SG_NO_COLUMN) return SG_PAIRED_AS_ENDS;
    }
    const uint32_t width = view->names ? SG_MIN(view->width, SG_SEEN_COLUMNS) : 0;
    for (uint32_t one = 0; one < width; one++)
        for (uint32_t other = one + 1; other < width; other++)
            for (int reversed = 0; reversed < 2; reversed++) {
                ends[reversed] = one;
                ends[!reversed] = other;
                sg_name_pairing pairing =
                    sg_pair_names(sg_column_name(view, ends[0]), sg_column_name(view, ends[1]));
                if (pairing && !sg_is_taken(view->layout, one) &&
                    !sg_is_taken(view->layout, other) && !sg_view_column(view, one).dates)
                    return pairing;
            }
    return SG_UNPAIRED;
}

/* Whether a column before a named pair may be an end instead, as in "Drug,Target,Source" or
 * "person,firm,from,to". One that dates or numbers the rows may not. */
static bool has_rival(const sg_table_view *view, const uint32_t ends[2], sg_name_pairing pairing)
{
    const uint32_t before = SG_MIN(SG_MIN(ends[0], ends[1]), SG_SEEN_COLUMNS);
    for (uint32_t i = next_free(view, 0); i < before; i = next_free(view, i + 1)) {
        const sg_column_profile rival = sg_view_column(view, i);
        const sg_column_profile source = sg_view_column(view, ends[0]);
        const sg_column_profile target = sg_view_column(view, ends[1]);
        if (pairing == SG_PAIRED_BY_NUMBER && shared_words(&rival, &source)) return true;
        if (shared_words(&source, &target) ||
            (source.integers && sg_name_is(source.name, "source src")))
            continue;
        bool numbers_rows = rival.key && (rival.sorted || sg_name_is_id(rival.name));
        if (rival.count && !numbers_rows && !rival.times &&
            !sg_name_is(rival.name, ROW_ID_NAMES " label type"))
            return true;
    }
    return false;
}

simgraph_status sg_choose_ends(simgraph_context *ctx, const sg_table_view *view)
{
    uint32_t *roles = view->layout->columns;
    uint32_t ends[2];
    sg_name_pairing pairing = sg_find_pair(view, ends);
    const sg_span next = sg_column_name(view, SG_MAX(ends[0], ends[1]) + 1);
    if (sg_pair_names(sg_column_name(view, ends[1]), next) == SG_PAIRED_BY_NUMBER)
        pairing = SG_UNPAIRED; /* V1 and V2 are no pair if V3 follows */
    if (view->request->ends == 1) {
        roles[SG_SOURCE] =
            pairing == SG_PAIRED_AS_ENDS ? ends[0] : SG_MIN(next_free(view, 0), view->width - 1);
        return SIMGRAPH_OK;
    }
    const bool by_names = pairing > SG_PAIRED_BY_NUMBER;
    if (!by_names && !(pairing && ends[0] == 0) && is_grid(view))
        return sg_fail(
            ctx, SIMGRAPH_ERROR_INPUT,
            "this looks like a grid, such as an incidence or adjacency matrix; save a row for each "
            "filled cell, or if each row is one edge after all, name its ends with " SG_SETTING("columns A,B"));
    if (!pairing || has_rival(view, ends, pairing))
        return by_names
                   ? ask(ctx, view, "other columns come before those named like ends", NULL, NULL)
                   : choose_by_place(ctx, view);
    roles[SG_SOURCE] = ends[0];
    roles[SG_TARGET] = ends[1];
    return SIMGRAPH_OK;
}
