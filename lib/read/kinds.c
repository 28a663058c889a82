/* Whether the two columns of a table without types hold one kind of node, or two.
 *
 * Two kinds show in one of two ways. If the columns have next to no label in common, the graph is
 * right as it stands, and only notes its sides. If they were numbered separately, so that user 1 is
 * not movie 1, the graph would be wrong, and the caller is asked for types. */
#include "graph/builder.h"
#include "graph/sides.h"
#include "read/read.h"
#include "read/table/names.h"

enum { FEW_ROWS = 12, MANY_ROWS = 100, STRAY_SHARE = 50 };

/* The nodes in one column. */
typedef struct column {
    const simgraph_node *cells;
    uint8_t *holds; /* for each node, 1 if it is there */
    uint32_t count;
    bool integers; /* its labels all are */
    double low, high;
} column;

typedef struct table {
    const sg_dictionary *nodes;
    uint64_t rows;
    column ends[2];
    uint32_t shared; /* the nodes in both columns */
    sg_span names[2];
} table;

/* The value of a label of digits, or -1. */
static double integer_of(sg_span label)
{
    double value = 0;
    for (size_t i = 0; i < label.length; i++) {
        if (!sg_is_digit(label.text[i])) return -1;
        value = 10 * value + (label.text[i] - '0');
    }
    return value;
}

static void find_ranges(table *self)
{
    for (column *end = self->ends; end < self->ends + 2; end++) {
        end->integers = true;
        end->low = DBL_MAX;
        for (uint32_t node = 0; end->integers && node < self->nodes->count; node++) {
            if (!end->holds[node]) continue;
            double value = integer_of(sg_dictionary_label(self->nodes, node));
            end->integers = value >= 0;
            end->low = SG_MIN(end->low, value);
            end->high = SG_MAX(end->high, value);
        }
    }
}

static bool ends_in(sg_span name, sg_span end)
{
    return name.length >= end.length &&
           sg_span_equals(sg_span_after(name, name.length - end.length), end);
}

/* Whether the columns are named for different things. "gene1" and "gene2" are not, nor are "id" and
 * "parent_id", nor single letters. */
static bool names_differ(const sg_span names[2])
{
    return (names[0].length > 1 || names[1].length > 1) && !ends_in(names[0], names[1]) &&
           !ends_in(names[1], names[0]) && !sg_pair_names(names[0], names[1]) &&
           !sg_pair_names(names[1], names[0]);
}

/* What the rows say of a label that is in both columns. Between two kinds, it meets itself as often
 * as chance has it. Within one kind, it mostly never does, or far more often. */
typedef struct loops {
    double seen;
    double by_chance;
    bool ordered; /* the same end is the smaller in every row, as only one numbering allows */
} loops;

static simgraph_status count_loops(simgraph_context *ctx, sg_arena *arena, const table *self,
                                   loops *found)
{
    double *values = SG_NEW(ctx, arena, double, self->nodes->count);
    uint64_t *as_source = SG_NEW_ZEROED(ctx, arena, uint64_t, self->nodes->count);
    if (arena->status) return arena->status;
    const simgraph_node *sources = self->ends[0].cells;
    const simgraph_node *targets = self->ends[1].cells;
    for (uint32_t node = 0; node < self->nodes->count; node++)
        values[node] = integer_of(sg_dictionary_label(self->nodes, node));
    for (uint64_t i = 0; i < self->rows; i++)
        as_source[sources[i]]++;
    uint64_t rising = 0;
    uint64_t falling = 0;
    for (uint64_t i = 0; i < self->rows; i++) {
        found->seen += sources[i] == targets[i];
        found->by_chance += (double)as_source[targets[i]];
        rising += values[sources[i]] < values[targets[i]];
        falling += values[sources[i]] > values[targets[i]];
    }
    found->by_chance /= (double)self->rows;
    found->ordered = self->rows >= FEW_ROWS && !rising != !falling;
    return SIMGRAPH_OK;
}

static bool fills_range(const column *end)
{
    return end->low <= 1 && end->count > 0.8 * (end->high - end->low + 1);
}

static bool holds_ids(const table *self, int end)
{
    sg_span name = self->names[end];
    return self->ends[end].integers ||
           (name.length >= 2 && sg_span_is(sg_span_after(name, name.length - 2), "id"));
}

static simgraph_status check_numbering(simgraph_context *ctx, sg_arena *arena, table *self)
{
    const column *ends = self->ends;
    const bool named = names_differ(self->names);
    /* Either sign below takes one column that has more nodes than the other. */
    if (!named &&
        (self->rows < FEW_ROWS ||
         SG_MIN(ends[0].count, ends[1].count) > 0.95 * SG_MAX(ends[0].count, ends[1].count) ||
         (self->names[0].length &&
          sg_pair_names(self->names[0], self->names[1]) == SG_PAIRED_BY_ROLE)))
        return SIMGRAPH_OK;
    find_ranges(self);
    const double ratio =
        SG_MIN(ends[0].high, ends[1].high) / SG_MAX(SG_MAX(ends[0].high, ends[1].high), 1);
    const bool dense = ratio < 0.9 && fills_range(ends) && fills_range(ends + 1);
    const bool sparse = ratio < 0.5;
    if (!holds_ids(self, 0) || !holds_ids(self, 1) || !(named || dense || sparse))
        return SIMGRAPH_OK;

    loops found = {0};
    simgraph_status status = count_loops(ctx, arena, self, &found);
    if (status) return status;
    bool two_kinds = found.seen <= 3 * found.by_chance + 3 && !found.ordered;
    if (named)
        two_kinds = found.seen > 0 || found.by_chance < 10;
    else if (dense)
        two_kinds &= found.seen > 0 || (found.by_chance < 3 && self->rows >= MANY_ROWS);
    else
        two_kinds &= found.seen >= SG_MAX(3, found.by_chance / 3);
    if (!two_kinds) return SIMGRAPH_OK;
    simgraph_node both = 0;
    while (!ends[0].holds[both] || !ends[1].holds[both])
        both++;
    if (named)
        sg_set_message(ctx, "columns '%.*s' and '%.*s'", SG_SHOWN(self->names[0]),
                       SG_SHOWN(self->names[1]));
    else
        sg_set_message(ctx, "the two ends seem to be numbered separately, to %.0f and to %.0f, yet",
                       ends[0].high, ends[1].high);
    sg_append_message(ctx, " both hold the id '%.*s'; " SG_ASK_FOR_TYPES,
                      SG_SHOWN(sg_dictionary_label(self->nodes, both)));
    return SIMGRAPH_ERROR_INPUT;
}

/* Any star or small tree has its ends in different columns. So without names, it takes a few nodes
 * on each side, and enough rows to close a cycle. */
static bool has_two_sides(const table *self)
{
    const uint32_t fewer = SG_MIN(self->ends[0].count, self->ends[1].count);
    if (self->shared > SG_MAX(2, fewer / STRAY_SHARE) || 4 * self->shared > fewer) return false;
    if (names_differ(self->names) && !self->shared) return fewer >= 2;
    return fewer >= 3 &&
           self->rows + self->shared >= self->ends[0].count + (uint64_t)self->ends[1].count;
}

static simgraph_status check(simgraph_context *ctx, sg_arena *arena, simgraph_builder *builder,
                             table *self)
{
    const uint32_t count = self->nodes->count;
    uint8_t *is_source = self->ends[0].holds = SG_NEW_ZEROED(ctx, arena, uint8_t, count);
    uint8_t *is_target = self->ends[1].holds = SG_NEW_ZEROED(ctx, arena, uint8_t, count);
    if (arena->status) return arena->status;
    const simgraph_node *sources = self->ends[0].cells;
    const simgraph_node *targets = self->ends[1].cells;
#pragma GCC unroll 8
    for (uint64_t i = 0, rows = self->rows; i < rows; i++)
        is_source[sources[i]] = is_target[targets[i]] = 1;
    uint32_t counts[3] = {0};
    for (uint32_t node = 0; node < count; node++) {
        counts[0] += is_source[node];
        counts[1] += is_target[node];
        counts[2] += is_source[node] & is_target[node];
    }
    self->ends[0].count = counts[0];
    self->ends[1].count = counts[1];
    self->shared = counts[2];
    simgraph_status status = self->shared ? check_numbering(ctx, arena, self) : SIMGRAPH_OK;
    if (status || !has_two_sides(self)) return status;

    builder->sides = SG_NEW(ctx, &builder->arena, uint8_t, count);
    if (!builder->sides) return sg_arena_recover(&builder->arena);
    for (uint32_t node = 0; node < count; node++)
        builder->sides[node] = (uint8_t)(is_source[node] * SIMGRAPH_SIDE_SOURCES |
                                         is_target[node] * SIMGRAPH_SIDE_TARGETS);
    builder->sided_count = count;
    builder->has_strays = self->shared > 0;
    return SIMGRAPH_OK;
}

simgraph_status sg_check_ends(simgraph_context *ctx, simgraph_builder *builder,
                              const sg_span names[2])
{
    if (builder->types.count || !builder->relation_count) return SIMGRAPH_OK;
    const sg_relation *edges = builder->relations + builder->relation_count - 1;
    sg_free(&builder->arena, builder->sides);
    builder->sides = NULL;
    table self = {.nodes = &builder->nodes,
                  .rows = edges->count,
                  .ends = {{.cells = edges->sources}, {.cells = edges->targets}},
                  .names = {names[0], names[1]}};
    sg_arena scratch = {0};
    simgraph_status status = check(ctx, &scratch, builder, &self);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status simgraph_builder_check_ends(simgraph_context *ctx, simgraph_builder *builder,
                                            const char *source_name, const char *target_name)
{
    if (!ctx || !builder) return sg_fail_null(ctx);
    const sg_span names[2] = {sg_span_of(source_name ? source_name : ""),
                              sg_span_of(target_name ? target_name : "")};
    return sg_check_ends(ctx, builder, names);
}
