/* What a builder stores: types, display names and relations, and how a failed call is undone. */
#include "graph/builder.h"

simgraph_status simgraph_builder_new(simgraph_context *ctx, simgraph_builder **builder)
{
    if (builder) *builder = NULL;
    if (!ctx || !builder) return sg_fail_null(ctx);
    sg_arena own = {0};
    *builder = SG_NEW_ZEROED(ctx, &own, simgraph_builder, 1);
    if (*builder) (*builder)->own = own;
    return own.status;
}

void sg_builder_clear(simgraph_builder *builder)
{
    sg_arena_free(&builder->arena);
    sg_arena_free(&builder->nodes.arena);
    sg_arena_free(&builder->types.arena);
    sg_arena_free(&builder->names.arena);
    *builder = (simgraph_builder){.own = builder->own};
}

void simgraph_builder_free(simgraph_builder *builder)
{
    if (!builder) return;
    sg_builder_clear(builder);
    sg_arena_free(&builder->own);
}

sg_builder_checkpoint sg_builder_set_mark(simgraph_builder *builder)
{
    builder->renaming_count = 0;
    builder->marked_nodes = builder->nodes.count;
    return (sg_builder_checkpoint){builder->nodes.count, builder->types.count,
                                   builder->relation_count};
}

void sg_builder_rewind(simgraph_builder *builder, sg_builder_checkpoint mark)
{
    while (builder->renaming_count) {
        sg_renaming undone = builder->renamings[--builder->renaming_count];
        builder->node_names[undone.node] = undone.previous;
    }
    for (uint64_t node = mark.nodes; node < SG_MIN(builder->named_count, builder->nodes.count);
         node++)
        builder->node_names[node] = 0;
    if (builder->sided_count > mark.nodes) {
        sg_free(&builder->arena, builder->sides);
        builder->sides = NULL;
        builder->sided_count = 0;
    }
    if (builder->nodes.count > mark.nodes) sg_dictionary_rewind(&builder->nodes, mark.nodes);
    if (builder->types.count > mark.types) sg_dictionary_rewind(&builder->types, mark.types);
    while (builder->relation_count > mark.relations) {
        const sg_relation *relation = builder->relations + --builder->relation_count;
        sg_free(&builder->arena, relation->sources);
        sg_free(&builder->arena, relation->targets);
        sg_free(&builder->arena, relation->weights);
        sg_free(&builder->arena, relation->costs);
        sg_free(&builder->arena, relation->times);
    }
}

simgraph_status sg_builder_type(simgraph_context *ctx, simgraph_builder *builder, sg_span name,
                                int *type)
{
    *type = SG_ANY_TYPE;
    if (name.text ? builder->nodes.count && !builder->types.count : builder->types.count > 0)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "some nodes have a type and others have none; give " SG_SETTING("types") " for every file");
    if (!name.text) return SIMGRAPH_OK;
    if (!name.length) return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "a type's name is empty");
    uint32_t id;
    simgraph_status status = sg_dictionary_add(ctx, &builder->types, 0, name, &id);
    if (status) return status;
    if (id >= SG_MAX_TYPES)
        return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT,
                       "the type '%.*s' is one more than the limit of %d", SG_SHOWN(name),
                       SG_MAX_TYPES);
    *type = (int)id;
    return SIMGRAPH_OK;
}

simgraph_status sg_builder_name(simgraph_context *ctx, simgraph_builder *builder,
                                simgraph_node node, sg_span name)
{
    if (!name.length) return SIMGRAPH_OK;
    uint32_t id;
    simgraph_status status = sg_dictionary_add(ctx, &builder->names, 0, name, &id);
    if (status) return status;
    sg_arena *arena = &builder->arena;
    if (node >= builder->named_count) {
        uint64_t count = 2 * (uint64_t)builder->nodes.count;
        builder->node_names = sg_grow(ctx, arena, builder->node_names, count, sizeof(uint32_t));
        if (arena->status) return sg_arena_recover(arena);
        while (builder->named_count < count)
            builder->node_names[builder->named_count++] = 0;
    }
    if (node < builder->marked_nodes && builder->node_names[node] != id + 1) {
        if (builder->renaming_count == builder->renaming_capacity) {
            uint64_t capacity = 2 * builder->renaming_capacity + 64;
            builder->renamings =
                sg_grow(ctx, arena, builder->renamings, capacity, sizeof(sg_renaming));
            if (arena->status) return sg_arena_recover(arena);
            builder->renaming_capacity = capacity;
        }
        builder->renamings[builder->renaming_count++] =
            (sg_renaming){node, builder->node_names[node]};
    }
    builder->node_names[node] = id + 1;
    return SIMGRAPH_OK;
}

simgraph_status sg_builder_add_relation(simgraph_context *ctx, simgraph_builder *builder,
                                        sg_relation relation)
{
    builder->relations = sg_grow(ctx, &builder->arena, builder->relations,
                                 (uint64_t)builder->relation_count + 1, sizeof relation);
    if (builder->arena.status) return sg_arena_recover(&builder->arena);
    builder->relations[builder->relation_count++] = relation;
    return SIMGRAPH_OK;
}

simgraph_status sg_relation_reserve(simgraph_context *ctx, sg_arena *arena, sg_relation *relation,
                                    uint64_t count)
{
    if (count <= relation->capacity && relation->capacity) return SIMGRAPH_OK;
    uint64_t capacity = SG_MAX(count, relation->capacity + relation->capacity / 2 + 256);
    relation->sources = sg_grow(ctx, arena, relation->sources, capacity, sizeof(simgraph_node));
    relation->targets = sg_grow(ctx, arena, relation->targets, capacity, sizeof(simgraph_node));
    if (relation->weights)
        relation->weights = sg_grow(ctx, arena, relation->weights, capacity, sizeof(double));
    if (relation->costs)
        relation->costs = sg_grow(ctx, arena, relation->costs, capacity, sizeof(double));
    if (relation->times)
        relation->times = sg_grow(ctx, arena, relation->times, capacity, sizeof(double));
    if (!arena->status) relation->capacity = capacity;
    return sg_arena_recover(arena);
}

/* Copies weights, costs or times, where NULL stands for `absent` throughout. */
static void copy_values(double *to, const double *from, uint64_t count, double absent)
{
    for (uint64_t i = 0; i < count; i++)
        to[i] = from ? from[i] : absent;
}

simgraph_status sg_relation_append(simgraph_context *ctx, sg_arena *arena, sg_relation *relation,
                                   const simgraph_edges *edges)
{
    enum { COLUMNS = 3 };
    double **const kept[COLUMNS] = {&relation->weights, &relation->costs, &relation->times};
    const double *const given[COLUMNS] = {edges->weights, edges->costs, edges->times};
    const double absent[COLUMNS] = {1, 1, SIMGRAPH_NO_TIME};
    uint64_t start = relation->count;
    simgraph_status status = sg_relation_reserve(ctx, arena, relation, start + edges->count);
    if (status) return status;
    double *added[COLUMNS] = {0};
    for (int c = 0; c < COLUMNS; c++)
        if (given[c] && !*kept[c]) added[c] = SG_NEW(ctx, arena, double, relation->capacity);
    if (arena->status) {
        for (int c = 0; c < COLUMNS; c++)
            sg_free(arena, added[c]);
        return sg_arena_recover(arena);
    }

    for (uint64_t i = 0; i < edges->count; i++) {
        relation->sources[start + i] = edges->sources[i];
        relation->targets[start + i] = edges->targets[i];
    }
    for (int c = 0; c < COLUMNS; c++) {
        if (added[c]) copy_values(*kept[c] = added[c], NULL, start, absent[c]);
        if (*kept[c]) copy_values(*kept[c] + start, given[c], edges->count, absent[c]);
    }
    relation->count += edges->count;
    relation->dates |= edges->dates;
    return SIMGRAPH_OK;
}

void sg_relation_drop_times(sg_arena *arena, sg_relation *relation)
{
    sg_free(arena, relation->times);
    relation->times = NULL;
    relation->dates = false;
}

sg_span sg_integer_label(int64_t number, char *end)
{
    char *start = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (number < 0) *--start = '-';
    return (sg_span){start, (size_t)(end - start)};
}
