/* Leave-N-out: each source that has more than N edges gives up the N whose last events are latest.
 * Edges of one time, as all are in a graph without times, are taken in random order. An undirected
 * edge between two sources is held out if either gives it up. */
#include "base/sort.h"
#include "split/split.h"

/* One source's edges into the domain. Each array has room for any source's. */
typedef struct edge_list {
    uint32_t count;
    simgraph_node *targets;
    uint64_t *keys; /* in the order of their times */
    uint64_t *sorted;
    uint64_t *spare;
} edge_list;

static void list_edges(const sg_domain *domain, simgraph_node source, edge_list *edges)
{
    const simgraph_graph *graph = domain->graph;
    const sg_sparse *adjacency = &graph->adjacency;
    edges->count = 0;
    for (uint64_t entry = adjacency->offsets[source]; entry < adjacency->offsets[source + 1];
         entry++) {
        if (!sg_domain_has(domain, source, adjacency->indices[entry])) continue;
        edges->targets[edges->count] = adjacency->indices[entry];
        edges->keys[edges->count++] =
            graph->events.times ? sg_sort_key(sg_last_time(&graph->events, entry)) : 0;
    }
}

/* Takes the edges that are later than the last one wanted, and samples among those of its time. */
static void take_latest(const sg_domain *domain, simgraph_node source, const edge_list *edges,
                        uint32_t wanted, sg_random *random, uint64_t *packed)
{
    memcpy(edges->sorted, edges->keys, edges->count * sizeof *edges->keys);
    sg_sort_numbers(edges->count, edges->sorted, edges->spare);
    uint64_t cut = edges->sorted[edges->count - wanted];
    uint32_t tied = 0;
    for (uint32_t i = 0; i < edges->count; i++) {
        tied += edges->keys[i] == cut;
        wanted -= edges->keys[i] > cut;
    }
    for (uint32_t i = 0; i < edges->count; i++) {
        if (edges->keys[i] < cut) continue;
        if (edges->keys[i] == cut) {
            if (sg_random_below(random, tied--) >= wanted) continue;
            wanted--;
        }
        simgraph_node target = edges->targets[i];
        *packed++ = sg_domain_lists(domain, source, target) ? sg_pair_pack(source, target)
                                                            : sg_pair_pack(target, source);
    }
}

static simgraph_status draw_folds(simgraph_context *ctx, sg_arena *scratch, simgraph_split *split)
{
    const sg_domain *domain = &split->domain;
    uint32_t wanted = split->options.leave_out;
    uint32_t folds = SG_MAX(split->options.folds, 1);
    edge_list edges = {.targets = SG_NEW(ctx, scratch, simgraph_node, domain->target_count)};
    edges.keys = SG_NEW(ctx, scratch, uint64_t, domain->target_count);
    edges.sorted = SG_NEW(ctx, scratch, uint64_t, domain->target_count);
    edges.spare = SG_NEW(ctx, scratch, uint64_t, domain->target_count);
    if (scratch->status) return scratch->status;
    uint64_t total = 0;
    uint32_t most = 0;
    for (uint32_t i = 0; i < domain->source_count; i++) {
        list_edges(domain, domain->sources[i], &edges);
        total += edges.count > wanted ? wanted : 0;
        most = SG_MAX(most, edges.count);
    }
    if (total == 0)
        return sg_fail(
            ctx, SIMGRAPH_ERROR_INPUT,
            SG_SETTING("leave-out %u") " leaves nothing to test: it takes from sources with more "
                                       "edges than that, and the most that any has is %u",
                       wanted, most);

    simgraph_status status = sg_split_make_folds(ctx, split, folds, (double)total * folds);
    uint64_t *packed = SG_NEW(ctx, scratch, uint64_t, total);
    if (!status) status = scratch->status;
    sg_random random = {split->options.seed};
    for (uint32_t fold = 0; fold < folds && !status; fold++) {
        for (uint64_t i = 0, taken = 0; taken < total; i++) {
            list_edges(domain, domain->sources[i], &edges);
            if (edges.count <= wanted) continue;
            take_latest(domain, domain->sources[i], &edges, wanted, &random, packed + taken);
            taken += wanted;
        }
        status = sg_pairs_fill(ctx, scratch, total, packed, &split->held_out[fold]);
    }
    return status;
}

simgraph_status sg_split_leave_out(simgraph_context *ctx, simgraph_split *split)
{
    if (split->options.folds > 1 && split->domain.graph->events.times)
        return sg_fail(
            ctx, SIMGRAPH_ERROR_ARGUMENT,
            "with times, " SG_SETTING("leave-out") " takes each source's latest edges, which make "
                                                   "one fold; leave out " SG_SETTING("folds"));
    sg_arena scratch = {0};
    simgraph_status status = draw_folds(ctx, &scratch, split);
    sg_arena_free(&scratch);
    return status;
}
