/* Whether the two columns of a table without types hold one kind of node, or two.
 *
 * Two kinds show in one of two ways. If the columns have next to no label in common, the graph is
 * right as it stands, and only notes its sides. If they were numbered separately, so that user 1 is
 * not movie 1, the graph would be wrong, and the caller is asked for types. A sample of the rows
 * clears most tables of both. */
#include "graph/builder.h"
#include "graph/sides.h"
#include "read/read.h"
#include "read/table/names.h"

enum { FEW_ROWS = 12, MANY_ROWS = 100, SAMPLED_ROWS = 1024, STRAY_SHARE = 50 };

typedef struct edge_columns {
    const sg_dictionary *nodes;
    uint64_t rows;
    const simgraph_node *cells[2];
    const sg_span *names;
    bool names_differ;

    /* From the sample: */
    bool holds_ids;    /* each column holds integers, or is named as ids are */
    double largest[2]; /* of the integers */
    bool ordered;      /* the same end is always the smaller, as only one numbering allows */

    uint8_t *holds[2]; /* for each node, 1 if the column has it */
    uint32_t counts[2];
    uint32_t shared;
} edge_columns;

static bool ends_in(sg_span name, sg_span end)
{
    return name.length >= end.length &&
           memcmp(name.text + name.length - end.length, end.text, end.length) == 0;
}

/* Whether the columns are named for different things. "gene1" and "gene2" are not, nor are "id" and
 * "parent_id", nor single letters. */
static bool names_differ(const sg_span names[2])
{
    return (names[0].length > 1 || names[1].length > 1) && !ends_in(names[0], names[1]) &&
           !ends_in(names[1], names[0]) && !sg_pair_names(names[0], names[1]) &&
           !sg_pair_names(names[1], names[0]);
}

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

static void sample_rows(edge_columns *table)
{
    const uint64_t count = SG_MIN(table->rows, SAMPLED_ROWS);
    uint64_t words[2] = {0};
    uint64_t larger[2] = {0};
    for (uint64_t i = 0; i < count; i++) {
        uint64_t row = count < table->rows ? sg_mix(i) % table->rows : i;
        double values[2];
        for (int end = 0; end < 2; end++) {
            values[end] = integer_of(sg_dictionary_label(table->nodes, table->cells[end][row]));
            table->largest[end] = SG_MAX(table->largest[end], values[end]);
            words[end] += values[end] < 0;
        }
        if (values[0] != values[1]) larger[values[1] > values[0]]++;
    }
    table->ordered = !larger[0] || !larger[1];
    table->holds_ids = true;
    for (int end = 0; end < 2; end++) {
        sg_span name = table->names[end];
        table->holds_ids &=
            words[end] * FEW_ROWS <= count ||
            (name.length >= 2 && sg_span_is(sg_span_after(name, name.length - 2), "id"));
    }
}

/* The smaller of the columns' largest ids, as a share of the other. */
static double range_ratio(const edge_columns *table)
{
    const double *largest = table->largest;
    return largest[0] > 0 && largest[1] > 0
               ? SG_MIN(largest[0], largest[1]) / SG_MAX(largest[0], largest[1])
               : 1;
}

static bool may_be_numbered_separately(const edge_columns *table)
{
    if (!table->holds_ids || table->names_differ) return table->holds_ids;
    return table->rows >= FEW_ROWS && range_ratio(table) < (table->ordered ? 0.5 : 0.9) &&
           sg_pair_names(table->names[0], table->names[1]) != SG_PAIRED_BY_ROLE;
}

/* Marks and counts the nodes of every `step`-th row. */
static void mark_nodes(edge_columns *table, uint64_t step)
{
    uint8_t *is_source = table->holds[0];
    uint8_t *is_target = table->holds[1];
    const simgraph_node *sources = table->cells[0];
    const simgraph_node *targets = table->cells[1];
    for (uint64_t i = 0, rows = table->rows; i < rows; i += step)
        is_source[sources[i]] = is_target[targets[i]] = 1;
    uint32_t counts[3] = {0};
    for (uint32_t node = 0, count = table->nodes->count; node < count; node++) {
        counts[0] += is_source[node];
        counts[1] += is_target[node];
        counts[2] += is_source[node] & is_target[node];
    }
    memcpy(table->counts, counts, sizeof table->counts);
    table->shared = counts[2];
}

/* Between two numberings, an id meets itself as often as chance has it. Within one, such a loop
 * mostly never happens, or far more often. */
static simgraph_status check_numbering(simgraph_context *ctx, sg_arena *arena,
                                       const edge_columns *table)
{
    uint64_t *as_source = SG_NEW_ZEROED(ctx, arena, uint64_t, table->nodes->count);
    if (!as_source) return arena->status;
    for (uint64_t i = 0; i < table->rows; i++)
        as_source[table->cells[0][i]]++;
    double loops = 0;
    double by_chance = 0;
    for (uint64_t i = 0; i < table->rows; i++) {
        loops += table->cells[0][i] == table->cells[1][i];
        by_chance += (double)as_source[table->cells[1][i]];
    }
    by_chance /= (double)table->rows;

    bool separate = loops <= 3 * by_chance + 3;
    if (table->names_differ)
        separate = loops > 0 || by_chance < 10;
    else if (table->counts[0] > 0.8 * table->largest[0] &&
             table->counts[1] > 0.8 * table->largest[1])
        separate &= loops > 0 || (by_chance < 3 && table->rows >= MANY_ROWS && !table->ordered);
    else
        separate &= loops >= SG_MAX(3, by_chance / 3) && range_ratio(table) < 0.5;
    if (!separate) return SIMGRAPH_OK;

    simgraph_node both = 0;
    while (!table->holds[0][both] || !table->holds[1][both])
        both++;
    if (table->names_differ)
        sg_set_message(ctx, "columns '%.*s' and '%.*s'", SG_SHOWN(table->names[0]),
                       SG_SHOWN(table->names[1]));
    else
        sg_set_message(ctx, "the sources and the targets seem to be numbered separately, yet");
    sg_append_message(ctx, " both hold the id '%.*s'; " SG_ASK_FOR_TYPES,
                      SG_SHOWN(sg_dictionary_label(table->nodes, both)));
    return SIMGRAPH_ERROR_INPUT;
}

/* Any star or small tree has its ends in different columns. So without names, it takes a few nodes
 * on each side, and enough rows to close a cycle. */
static bool has_two_sides(const edge_columns *table)
{
    const uint32_t fewer = SG_MIN(table->counts[0], table->counts[1]);
    if (table->shared > SG_MAX(2, fewer / STRAY_SHARE) || 4 * (uint64_t)table->shared > fewer)
        return false;
    if (table->names_differ) return fewer >= 2;
    return fewer >= 3 &&
           table->rows + table->shared >= table->counts[0] + (uint64_t)table->counts[1];
}

static simgraph_status check(simgraph_context *ctx, sg_arena *arena, simgraph_builder *builder,
                             edge_columns *table)
{
    const uint32_t count = table->nodes->count;
    for (int end = 0; end < 2; end++)
        table->holds[end] = SG_NEW_ZEROED(ctx, arena, uint8_t, count);
    if (arena->status) return arena->status;
    sample_rows(table);
    const bool suspect = may_be_numbered_separately(table);
    mark_nodes(table, 8);
    if (!suspect && table->shared > SG_MAX(2, count / STRAY_SHARE)) return SIMGRAPH_OK;
    mark_nodes(table, 1);
    simgraph_status status =
        suspect && table->shared ? check_numbering(ctx, arena, table) : SIMGRAPH_OK;
    if (status || !has_two_sides(table)) return status;

    builder->sides = SG_NEW(ctx, &builder->arena, uint8_t, count);
    if (!builder->sides) return sg_arena_recover(&builder->arena);
    for (uint32_t node = 0; node < count; node++)
        builder->sides[node] = (uint8_t)(table->holds[0][node] * SIMGRAPH_SIDE_SOURCES |
                                         table->holds[1][node] * SIMGRAPH_SIDE_TARGETS);
    builder->sided_count = count;
    builder->has_strays = table->shared > 0;
    return SIMGRAPH_OK;
}

simgraph_status sg_check_ends(simgraph_context *ctx, simgraph_builder *builder,
                              const sg_span names[2])
{
    if (builder->types.count || !builder->relation_count) return SIMGRAPH_OK;
    const sg_relation *edges = builder->relations + builder->relation_count - 1;
    sg_free(&builder->arena, builder->sides);
    builder->sides = NULL;
    edge_columns table = {&builder->nodes,
                          edges->count,
                          {edges->sources, edges->targets},
                          names,
                          .names_differ = names_differ(names)};
    sg_arena scratch = {0};
    simgraph_status status = check(ctx, &scratch, builder, &table);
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
