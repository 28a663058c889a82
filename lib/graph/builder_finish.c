/* From a builder to a graph. Each relation is assembled by its own rules; the entries of several
 * are then assembled once more, as arcs, which adds the matrices up. */
#include "base/text.h"
#include "graph/assemble.h"
#include "graph/builder.h"

#include <inttypes.h>

static simgraph_edges relation_edges(const sg_relation *relation, uint32_t node_count)
{
    return (simgraph_edges){.count = relation->count,
                            .sources = relation->sources,
                            .targets = relation->targets,
                            .weights = relation->weights,
                            .costs = relation->costs,
                            .node_count = node_count,
                            .directed = relation->directed,
                            .mirrored = relation->mirrored,
                            .times = relation->times,
                            .dates = relation->dates};
}

static simgraph_status assemble_relation(simgraph_context *ctx, sg_arena *arena,
                                         const sg_dictionary *nodes, const sg_relation *relation,
                                         sg_assembly *assembly)
{
    sg_strings labels = sg_dictionary_strings(nodes);
    simgraph_edges edges = relation_edges(relation, nodes->count);
    edges.directed |= relation->may_be_symmetric;
    sg_arena made = {0};
    simgraph_status status = sg_assemble(ctx, &made, &edges, &labels, assembly);
    if (!status && relation->may_be_symmetric) status = sg_assembly_undirect(ctx, assembly);
    /* Equal weights each way need not come from equal events, so those are gathered again. */
    bool regather = !status && edges.directed && !assembly->directed && edges.times;
    if (regather) edges.mirrored = SIMGRAPH_MIRRORED_MAX;
    if (regather || (!status && assembly->directed && !relation->directed)) {
        sg_arena_free(&made);
        edges.directed = false;
        status = sg_assemble(ctx, &made, &edges, &labels, assembly);
    }
    if (status == SIMGRAPH_ERROR_INPUT && relation->file) sg_locate_error(ctx, relation->file, 0);
    sg_arena_adopt(arena, &made);
    return status;
}

/* Appends a relation's entries to the list of all arcs. The part's arrays are freed, unless there
 * is an arena to `keep` them. */
static simgraph_status list_relation(simgraph_context *ctx, sg_arena *arena,
                                     const sg_dictionary *nodes, const sg_relation *relation,
                                     sg_relation *arcs, sg_assembly *part, sg_arena *keep)
{
    sg_arena scratch = {0};
    simgraph_status status = assemble_relation(ctx, &scratch, nodes, relation, part);
    if (!status) {
        const sg_sparse *matrix = &part->adjacency;
        simgraph_node *rows = SG_NEW(ctx, &scratch, simgraph_node, sg_sparse_entries(matrix));
        if (rows) sg_list_rows(matrix, rows);
        simgraph_edges entries = {.count = sg_sparse_entries(matrix),
                                  .sources = rows,
                                  .targets = matrix->indices,
                                  .weights = matrix->values,
                                  .costs = part->costs};
        status = rows ? sg_relation_append(ctx, arena, arcs, &entries) : scratch.status;
        sg_free(&scratch, rows);
    }
    if (keep) sg_arena_adopt(keep, &scratch);
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status assemble_sum(simgraph_context *ctx, sg_arena *arena,
                                    const simgraph_builder *builder, sg_assembly *sum)
{
    sg_arena scratch = {0};
    sg_relation arcs = {.directed = true};
    uint64_t dropped[SG_DROP_REASONS] = {0};
    bool directed = false;
    bool timed = false;
    for (uint32_t i = 0; i < builder->relation_count; i++)
        timed |= builder->relations[i].times != NULL;
    sg_assembly *parts = SG_NEW_ZEROED(ctx, &scratch, sg_assembly, builder->relation_count);
    simgraph_status status = scratch.status;
    for (uint32_t i = 0; !status && i < builder->relation_count; i++) {
        status = list_relation(ctx, &scratch, &builder->nodes, builder->relations + i, &arcs,
                               parts + i, timed ? &scratch : NULL);
        directed |= parts[i].directed;
        for (int reason = 0; reason < SG_DROP_REASONS; reason++)
            dropped[reason] += parts[i].dropped[reason];
    }
    if (!status) status = assemble_relation(ctx, arena, &builder->nodes, &arcs, sum);
    if (!status && timed)
        status = sg_assembly_merge_events(ctx, arena, parts, builder->relation_count, sum);
    sg_arena_free(&scratch);
    if (status) return status;
    dropped[SIMGRAPH_DROPPED_REPEATS] +=
        sum->dropped[SIMGRAPH_DROPPED_REPEATS] / (directed ? 1 : 2);
    memcpy(sum->dropped, dropped, sizeof dropped);
    sum->directed = directed;
    return SIMGRAPH_OK;
}

static void *copy_of(simgraph_context *ctx, sg_arena *arena, const void *bytes, uint64_t size)
{
    void *copy = SG_NEW(ctx, arena, char, size);
    if (copy && size) memcpy(copy, bytes, size);
    return copy;
}

static sg_strings copy_strings(simgraph_context *ctx, sg_arena *arena,
                               const sg_dictionary *dictionary)
{
    static const uint64_t no_offsets[1];
    const uint64_t *offsets = dictionary->count ? dictionary->offsets : no_offsets;
    sg_strings copy;
    copy.offsets =
        copy_of(ctx, arena, offsets, (dictionary->count + (uint64_t)1) * sizeof *offsets);
    copy.bytes = copy_of(ctx, arena, dictionary->bytes, offsets[dictionary->count]);
    return copy;
}

static sg_span name_of(const simgraph_builder *builder, simgraph_node node)
{
    uint32_t name = node < builder->named_count ? builder->node_names[node] : 0;
    return name ? sg_dictionary_label(&builder->names, name - 1) : (sg_span){"", 0};
}

static sg_strings gather_names(simgraph_context *ctx, sg_arena *arena,
                               const simgraph_builder *builder)
{
    uint32_t count = builder->nodes.count;
    uint64_t size = count;
    for (simgraph_node node = 0; node < SG_MIN(count, builder->named_count); node++)
        size += name_of(builder, node).length;
    if (size == count) return (sg_strings){0};
    uint64_t *offsets = SG_NEW_ZEROED(ctx, arena, uint64_t, (uint64_t)count + 1);
    char *bytes = SG_NEW(ctx, arena, char, size);
    for (simgraph_node node = 0; bytes && node < count; node++) {
        sg_span name = name_of(builder, node);
        memcpy(bytes + offsets[node], name.text, name.length + 1);
        offsets[node + 1] = offsets[node] + name.length + 1;
    }
    return (sg_strings){offsets, bytes};
}

/* The graph gets copies cut to size, so that a failure leaves the builder whole. */
static simgraph_status copy_nodes(simgraph_context *ctx, const simgraph_builder *builder,
                                  simgraph_graph *graph)
{
    sg_arena *arena = &graph->arena;
    graph->nodes.labels = copy_strings(ctx, arena, &builder->nodes);
    graph->nodes.names = gather_names(ctx, arena, builder);
    graph->nodes.type_count = builder->types.count;
    if (builder->types.count) {
        graph->nodes.type_names = copy_strings(ctx, arena, &builder->types);
        graph->nodes.types = copy_of(ctx, arena, builder->nodes.types, builder->nodes.count);
    }
    if (builder->sides && builder->relation_count == 1 && !builder->types.count) {
        uint8_t *sides = SG_NEW_ZEROED(ctx, arena, uint8_t, builder->nodes.count);
        if (sides)
            memcpy(sides, builder->sides, SG_MIN(builder->sided_count, builder->nodes.count));
        graph->sides = sides;
        graph->has_strays = builder->has_strays;
    }
    return arena->status;
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

simgraph_status sg_graph_set_origin(simgraph_context *ctx, simgraph_graph *graph,
                                    const char *sources)
{
    static const char *const fates[SG_DROP_REASONS][2] = {
        {"loop", "dropped"}, {"zero weight", "dropped"}, {"repeat", "merged"}};
    size_t size = strlen(sources) + 256;
    char *line = SG_NEW(ctx, &graph->arena, char, size);
    if (!line) return graph->arena.status;
    uint32_t nodes = simgraph_graph_node_count(graph);
    uint64_t edges = simgraph_graph_edge_count(graph);
    size_t used =
        sg_format(ctx, line, size, "%s: %u node%s, %" PRIu64 " edge%s, %s, %s", sources, nodes,
                  plural(nodes), edges, plural(edges), graph->directed ? "directed" : "undirected",
                  graph->adjacency.values ? "weighted" : "unweighted");
    for (int reason = 0; reason < SG_DROP_REASONS; reason++) {
        uint64_t count = graph->dropped[reason];
        if (count)
            used += sg_format(ctx, line + used, size - used, ", %" PRIu64 " %s%s %s", count,
                              fates[reason][0], plural(count), fates[reason][1]);
    }
    /* File and column names must leave it one line of text. */
    for (size_t i = 0; i < used; i++)
        if ((unsigned char)line[i] < ' ') line[i] = ' ';
    for (size_t i = 0; (i += sg_text_length((sg_span){line + i, used - i})) < used;)
        line[i] = '?';
    graph->origin = line;
    return SIMGRAPH_OK;
}

static bool asks_for_times(const simgraph_builder *builder)
{
    for (uint32_t i = 0; i < builder->relation_count; i++)
        if (builder->relations[i].times && !builder->relations[i].times_unasked) return true;
    return false;
}

static simgraph_status fill_graph(simgraph_context *ctx, const simgraph_builder *builder,
                                  simgraph_graph *graph)
{
    sg_assembly assembly;
    simgraph_status status =
        builder->relation_count == 1
            ? assemble_relation(ctx, &graph->arena, &builder->nodes, builder->relations, &assembly)
            : assemble_sum(ctx, &graph->arena, builder, &assembly);
    if (!status) status = copy_nodes(ctx, builder, graph);
    if (status) return status;
    assembly.directed |= builder->directed;
    assembly.events.unasked = assembly.events.times && !asks_for_times(builder);
    status = sg_graph_set_edges(ctx, graph, &assembly);
    if (!status && builder->sources[0]) status = sg_graph_set_origin(ctx, graph, builder->sources);
    return status;
}

simgraph_status simgraph_builder_finish(simgraph_context *ctx, simgraph_builder *builder,
                                        simgraph_graph **graph)
{
    if (graph) *graph = NULL;
    if (!ctx || !builder || !graph) return sg_fail_null(ctx);
    sg_dictionary_rewind(&builder->nodes, builder->nodes.count); /* the sort needs its room */
    simgraph_status status = sg_graph_new(ctx, graph);
    if (!status) status = fill_graph(ctx, builder, *graph);
    if (status) {
        simgraph_graph_free(*graph);
        *graph = NULL;
    } else {
        sg_builder_clear(builder);
    }
    return status;
}
