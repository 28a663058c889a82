/* Lists of nodes and of pairs: tables whose labels are looked up in a graph that exists. */
#include "graph/builder.h"
#include "graph/find.h"
#include "read/read.h"
#include "read/table/scan.h"

struct simgraph_list {
    sg_arena arena;
    sg_relation rows;
    uint64_t skipped;
    bool has_pairs;
};

typedef struct list_reader {
    sg_table_scan scan;
    sg_table_request request;
    sg_dictionary type_names;
    simgraph_list *list;
} list_reader;

static simgraph_status settle_miss(simgraph_context *ctx, const list_reader *reader,
                                   const sg_chunk *chunk, uint32_t miss)
{
    const sg_table_scan *scan = &reader->scan;
    const simgraph_graph *graph = reader->request.graph;
    const sg_label_key *key = chunk->misses + miss;
    uint32_t place = chunk->miss_positions[miss];
    int type = sg_has_column(&scan->layout, SG_SOURCE_TYPE)
                   ? sg_key_type(key)
                   : scan->known.types[place >= chunk->capacity];
    simgraph_status status =
        sg_graph_lookup(ctx, graph, type, sg_key_label(key), chunk->ids + place);
    if (!status && chunk->ids[place] == SIMGRAPH_NO_NODE && !reader->request.options->skip_unknown)
        status = sg_fail_unknown_node(ctx, graph, type, sg_key_label(key));
    if (!status) return SIMGRAPH_OK;
    scan->input->line += sg_chunk_line(chunk, key->text);
    const char *advice = "";
    if (status == SIMGRAPH_ERROR_ARGUMENT)
        advice = ", or name the list's types";
    else if (scan->input->line == scan->layout.first_line)
        advice = "; if this row names the columns, say " SG_SETTING("header");
    sg_append_message(ctx, "%s", advice);
    return status;
}

static simgraph_status take_chunk(simgraph_context *ctx, sg_table_scan *scan, sg_chunk *chunk)
{
    const list_reader *reader = (list_reader *)scan;
    simgraph_list *list = reader->list;
    for (uint32_t miss = 0; miss < chunk->miss_count; miss++) {
        simgraph_status status = settle_miss(ctx, reader, chunk, miss);
        if (status) return status;
    }
    simgraph_node *sources = chunk->ids;
    simgraph_node *targets = list->has_pairs ? chunk->ids + chunk->capacity : sources;
    double *weights = chunk->has_amounts[0] ? chunk->amounts[0] : NULL;
    simgraph_edges kept = {.sources = sources, .targets = targets, .weights = weights};
    for (uint32_t i = 0; i < chunk->count; i++) {
        if (list->has_pairs && chunk->kinds[i] == SG_NO_EDGE) continue;
        if (sources[i] == SIMGRAPH_NO_NODE || targets[i] == SIMGRAPH_NO_NODE) {
            list->skipped++;
            continue;
        }
        if (weights) weights[kept.count] = scan->layout.has_ranks ? -weights[i] : weights[i];
        sources[kept.count] = sources[i];
        targets[kept.count++] = targets[i];
    }
    return sg_relation_append(ctx, &list->arena, &list->rows, &kept);
}

static simgraph_status refuse_type(simgraph_context *ctx, sg_table_scan *scan, sg_span name)
{
    (void)scan;
    return sg_fail(ctx, SIMGRAPH_ERROR_NOT_FOUND, "the graph has no type '%.*s'", SG_SHOWN(name));
}

static simgraph_status scan_list(simgraph_context *ctx, list_reader *reader)
{
    const simgraph_graph *graph = reader->request.graph;
    sg_table_scan *scan = &reader->scan;
    sg_arena *scratch = &reader->type_names.arena;
    simgraph_status status =
        sg_find_layout(ctx, scratch, scan->input, &reader->request, &scan->layout);
    for (uint32_t type = 0; !status && type < graph->nodes.type_count; type++) {
        uint32_t id;
        status = sg_dictionary_add(ctx, &reader->type_names, 0,
                                   sg_span_of(simgraph_graph_type_at(graph, type)), &id);
    }
    if (status) return status;
    /* Workers look a label up in one type. Where that is not known, they miss it. */
    bool type_is_known = graph->nodes.type_count <= 1 || scan->known.types[0] != SG_ANY_TYPE ||
                         sg_has_column(&scan->layout, SG_SOURCE_TYPE);
    if (type_is_known && graph->index) scan->known.index = *graph->index;
    scan->known.labels = graph->nodes.labels;
    scan->known.type_names = &reader->type_names;
    return sg_scan_table(ctx, scan);
}

static simgraph_status fill_list(simgraph_context *ctx, const char *path, sg_table_request request,
                                 simgraph_list *list)
{
    const simgraph_read_options *options = request.options;
    if (list->has_pairs && options->source_column && !options->target_column)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "a list of pairs needs two " SG_SETTING("columns"));
    sg_input input = {0};
    list_reader reader = {.scan = {.input = &input, .take = take_chunk, .meet_type = refuse_type},
                          .request = request,
                          .list = list};
    int *types = reader.scan.known.types;
    simgraph_status status =
        sg_graph_find_type(ctx, request.graph, options->source_type, &types[0]);
    if (!status) status = sg_graph_find_type(ctx, request.graph, options->target_type, &types[1]);
    if (!status) status = sg_graph_index_labels(ctx, request.graph);
    if (!status) status = sg_relation_append(ctx, &list->arena, &list->rows, &(simgraph_edges){0});
    if (!status) status = sg_input_open(ctx, path, NULL, 0, options->encoding, &input);
    if (!status) status = scan_list(ctx, &reader);
    sg_arena_free(&reader.type_names.arena);
    return sg_read_close(ctx, &input, status);
}

static simgraph_status read_list(simgraph_context *ctx, const simgraph_graph *graph,
                                 const char *path, const simgraph_read_options *given,
                                 uint32_t ends, simgraph_list **list)
{
    simgraph_read_options options;
    simgraph_status status = sg_read_options(ctx, given, &options);
    if (status) return status;
    const bool lists_neighbors = ends == 2 && sg_is_adjacency_list(path, &options);
    options.min_weight = NULL;
    sg_arena arena = {0};
    *list = SG_NEW(ctx, &arena, simgraph_list, 1);
    if (!*list) return arena.status;
    **list = (simgraph_list){.arena = arena, .has_pairs = ends == 2};
    status =
        fill_list(ctx, path, (sg_table_request){&options, graph, ends, lists_neighbors}, *list);
    if (status) {
        simgraph_list_free(*list);
        *list = NULL;
    }
    return status;
}

simgraph_status simgraph_list_read_nodes(simgraph_context *ctx, const simgraph_graph *graph,
                                         const char *path, const simgraph_read_options *options,
                                         simgraph_list **list)
{
    if (list) *list = NULL;
    if (!ctx || !graph || !path || !list) return sg_fail_null(ctx);
    return read_list(ctx, graph, path, options, 1, list);
}

simgraph_status simgraph_list_read_pairs(simgraph_context *ctx, const simgraph_graph *graph,
                                         const char *path, const simgraph_read_options *options,
                                         simgraph_list **list)
{
    if (list) *list = NULL;
    if (!ctx || !graph || !path || !list) return sg_fail_null(ctx);
    return read_list(ctx, graph, path, options, 2, list);
}

void simgraph_list_free(simgraph_list *list)
{
    if (list) sg_arena_free(&list->arena);
}

uint64_t simgraph_list_count(const simgraph_list *list)
{
    return list ? list->rows.count : 0;
}

const simgraph_node *simgraph_list_sources(const simgraph_list *list)
{
    return list ? list->rows.sources : NULL;
}

const simgraph_node *simgraph_list_targets(const simgraph_list *list)
{
    return list && list->has_pairs ? list->rows.targets : NULL;
}

const double *simgraph_list_weights(const simgraph_list *list)
{
    return list ? list->rows.weights : NULL;
}

uint64_t simgraph_list_skipped(const simgraph_list *list)
{
    return list ? list->skipped : 0;
}
