/* A split by time. Its graph becomes the world as it was before the cut: the earlier events, on the
 * nodes that they touch. Even the number of later nodes would be a leak, since it enters mean
 * degrees and correlations. The later pairs are then screened like a caller's test edges. */
#include "base/sort.h"
#include "graph/time_text.h"
#include "split/split.h"

#include <inttypes.h>
#include <math.h>

/* The time of the earliest among the latest events of the edges. Those without a time are older
 * than any cut, and do not count. */
static simgraph_status find_cut(simgraph_context *ctx, sg_arena *scratch,
                                const simgraph_graph *graph, sg_pairs edges, double share,
                                double *cut)
{
    const sg_events *events = &graph->events;
    uint64_t room = simgraph_graph_event_count(graph);
    uint64_t *keys = SG_NEW(ctx, scratch, uint64_t, 2 * room);
    if (!keys) return scratch->status;
    uint64_t count = 0;
    for (uint64_t i = 0; i < edges.count; i++) {
        uint64_t entry = sg_find_entry(&graph->adjacency, edges.sources[i], edges.targets[i]);
        for (uint64_t event = sg_events_start(events, entry);
             event < sg_events_start(events, entry + 1); event++)
            if (isfinite(events->times[event])) keys[count++] = sg_sort_key(events->times[event]);
    }
    uint64_t wanted = (uint64_t)round(share * (double)count);
    if (wanted == 0)
        return sg_fail(
            ctx, SIMGRAPH_ERROR_INPUT,
            SG_SETTING("latest %g") " of %" PRIu64
                                    " events with a time leaves none to test; raise the share",
                       share, count);
    sg_sort_numbers(count, keys, keys + room);
    const double *time = events->times;
    while (sg_sort_key(*time) != keys[count - wanted])
        time++;
    *cut = *time;
    sg_free(scratch, keys);
    return SIMGRAPH_OK;
}

/* A node without a label gets its old id as one. */
static sg_strings keep_strings(simgraph_context *ctx, sg_arena *arena, sg_strings all,
                               uint32_t count, const simgraph_node *nodes)
{
    enum { ID_SIZE = 11 };
    uint64_t size = 0;
    for (uint32_t i = 0; i < count; i++)
        size += all.offsets ? all.offsets[nodes[i] + 1] - all.offsets[nodes[i]] : ID_SIZE;
    uint64_t *offsets = SG_NEW_ZEROED(ctx, arena, uint64_t, (uint64_t)count + 1);
    char *bytes = SG_NEW(ctx, arena, char, size);
    for (uint32_t i = 0; i < count && !arena->status; i++) {
        char *text = bytes + offsets[i];
        size_t length = all.offsets ? (size_t)(stpcpy(text, sg_string_at(&all, nodes[i])) - text)
                                    : sg_format(ctx, text, ID_SIZE, "%u", nodes[i]);
        offsets[i + 1] = offsets[i] + length + 1;
    }
    return (sg_strings){offsets, bytes};
}

static const uint8_t *keep_bytes(simgraph_context *ctx, sg_arena *arena, const uint8_t *all,
                                 uint32_t count, const simgraph_node *nodes)
{
    uint8_t *kept = all ? SG_NEW(ctx, arena, uint8_t, count) : NULL;
    for (uint32_t i = 0; kept && i < count; i++)
        kept[i] = all[nodes[i]];
    return kept;
}

/* Drops the nodes without an edge from a graph that no one else holds yet, and gives each node's
 * new id or SIMGRAPH_NO_NODE. The entries keep their order, so weights and events stay as they are.
 */
static simgraph_status drop_lone_nodes(simgraph_context *ctx, sg_arena *scratch,
                                       simgraph_graph *graph, simgraph_node *new_ids)
{
    sg_sparse old = graph->adjacency;
    uint64_t entries = sg_sparse_entries(&old);
    sg_arena *arena = &graph->arena;
    simgraph_node *old_ids = SG_NEW(ctx, scratch, simgraph_node, old.size);
    uint64_t *offsets = SG_NEW_ZEROED(ctx, arena, uint64_t, (uint64_t)old.size + 1);
    uint32_t *indices = SG_NEW(ctx, arena, uint32_t, entries);
    if (scratch->status || arena->status) return scratch->status ? scratch->status : arena->status;
    for (simgraph_node node = 0; node < old.size; node++)
        new_ids[node] = sg_sparse_degree(&old, node) ? 0 : SIMGRAPH_NO_NODE;
    for (uint64_t entry = 0; entry < entries; entry++)
        new_ids[old.indices[entry]] = 0;
    uint32_t count = 0;
    for (simgraph_node node = 0; node < old.size; node++) {
        if (new_ids[node] == SIMGRAPH_NO_NODE) continue;
        new_ids[node] = count;
        old_ids[count++] = node;
        offsets[count] = old.offsets[node + 1];
    }
    for (uint64_t entry = 0; entry < entries; entry++)
        indices[entry] = new_ids[old.indices[entry]];
    graph->adjacency = (sg_sparse){count, offsets, indices, .values = old.values};
    sg_free(arena, old.indices);

    sg_nodes *nodes = &graph->nodes;
    nodes->labels = keep_strings(ctx, arena, nodes->labels, count, old_ids);
    if (nodes->names.offsets) nodes->names = keep_strings(ctx, arena, nodes->names, count, old_ids);
    nodes->types = keep_bytes(ctx, arena, nodes->types, count, old_ids);
    graph->sides = keep_bytes(ctx, arena, graph->sides, count, old_ids);
    return arena->status;
}

/* An id that is out of range stays so, for the screening to report. */
static const simgraph_node *renumber(simgraph_context *ctx, sg_arena *scratch, uint32_t size,
                                     const simgraph_node *new_ids, uint64_t count,
                                     const simgraph_node *nodes)
{
    simgraph_node *renumbered = nodes ? SG_NEW(ctx, scratch, simgraph_node, count) : NULL;
    for (uint64_t i = 0; renumbered && i < count; i++)
        renumbered[i] = nodes[i] < size ? new_ids[nodes[i]] : nodes[i];
    return renumbered;
}

static simgraph_status list_later_pairs(simgraph_context *ctx, const simgraph_graph *graph,
                                        double share, double cut, const simgraph_node *new_ids,
                                        sg_pairs *edges)
{
    uint64_t count = 0;
    uint64_t new_pairs = 0;
    bool has_training = false;
    bool has_test = false;
    for (uint64_t i = 0; i < edges->count; i++) {
        uint64_t entry = sg_find_entry(&graph->adjacency, edges->sources[i], edges->targets[i]);
        bool is_new = sg_first_time(&graph->events, entry) >= cut;
        simgraph_node source = edges->sources[count] = new_ids[edges->sources[i]];
        simgraph_node target = edges->targets[count] = new_ids[edges->targets[i]];
        count += sg_last_time(&graph->events, entry) >= cut;
        new_pairs += is_new;
        has_training |= !is_new;
        has_test |= is_new && source != SIMGRAPH_NO_NODE && target != SIMGRAPH_NO_NODE;
    }
    edges->count = count;
    if (has_training && has_test) return SIMGRAPH_OK;
    sg_short_text time = sg_time_text(ctx, cut, graph->events.dates);
    if (!has_training)
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       SG_SETTING("latest %g") " cuts at %s, the earliest time, which leaves "
                                               "nothing to train on; lower the share",
                                  share, time.text);
    return sg_fail(
        ctx, SIMGRAPH_ERROR_INPUT,
        SG_SETTING("latest %g") " cuts at %s, which leaves nothing to test: of the later pairs, %" PRIu64
                         " were linked before and %" PRIu64
                         " have a node that is new; change the share",
            share, time.text, count - new_pairs, new_pairs);
}

simgraph_status sg_split_cut(simgraph_context *ctx, sg_arena *scratch, simgraph_split *split,
                             simgraph_split_options *options)
{
    const simgraph_graph *whole = split->domain.graph;
    if (!whole->events.times)
        return sg_fail(
            ctx, SIMGRAPH_ERROR_INPUT,
            SG_SETTING("latest") " needs times, and the graph has none; give them with " SG_SETTING("time"));
    uint32_t size = whole->adjacency.size;
    simgraph_node *new_ids = SG_NEW(ctx, scratch, simgraph_node, size);
    simgraph_graph *earlier = NULL;
    sg_pairs edges;
    simgraph_status status = sg_domain_edges(ctx, scratch, &split->domain, &edges);
    if (!status)
        status = find_cut(ctx, scratch, whole, edges, options->latest, &split->summary.cut);
    if (!status) status = simgraph_graph_before(ctx, whole, split->summary.cut, &earlier);
    if (status) return status;

    /* The earlier graph keeps the whole one alive. */
    split->domain.graph = earlier;
    simgraph_graph_free((simgraph_graph *)whole);
    status = drop_lone_nodes(ctx, scratch, earlier, new_ids);
    if (!status)
        status = list_later_pairs(ctx, whole, options->latest, split->summary.cut, new_ids, &edges);
    if (status) return status;
    options->test_sources = edges.sources;
    options->test_targets = edges.targets;
    options->test_count = edges.count;
    options->negative_sources =
        renumber(ctx, scratch, size, new_ids, options->negative_count, options->negative_sources);
    options->negative_targets =
        renumber(ctx, scratch, size, new_ids, options->negative_count, options->negative_targets);
    options->source_type = split->options.source_type;
    options->target_type = split->options.target_type;
    return scratch->status ? scratch->status
                           : sg_domain_new(ctx, &split->arena, earlier, options, &split->domain);
}
