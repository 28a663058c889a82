/* Random splits. K-fold deals the edges into folds whose sizes differ by one at most; hold-out
 * draws each fold on its own.
 *
 * To keep the components connected, Kruskal's method first sets a spanning forest aside. It starts
 * from the edges that are never held out, and takes the others in random order. */
#include "split/split.h"

#include <inttypes.h>
#include <math.h>

enum { DEFAULT_FOLDS = 5 };

/* An arc whose reverse is held out with it is drawn as one edge, from its lower id. */
static void merge_reverses(const sg_domain *domain, sg_pairs *edges)
{
    uint64_t kept = 0;
    for (uint64_t i = 0; i < edges->count; i++) {
        simgraph_node from = edges->sources[kept] = edges->sources[i];
        simgraph_node to = edges->targets[kept] = edges->targets[i];
        kept +=
            from < to || !sg_domain_has(domain, to, from) || !sg_has_arc(domain->graph, to, from);
    }
    edges->count = kept;
}

/* Joins two nodes' trees, and tells whether they were apart. */
static bool join(uint32_t *parents, simgraph_node first, simgraph_node second)
{
    simgraph_node roots[] = {first, second};
    for (size_t i = 0; i < SG_LENGTH(roots); i++)
        while (parents[roots[i]] != roots[i])
            roots[i] = parents[roots[i]] = parents[parents[roots[i]]];
    parents[SG_MAX(roots[0], roots[1])] = SG_MIN(roots[0], roots[1]);
    return roots[0] != roots[1];
}

/* The numbers below `count`, in random order. */
static uint64_t *permutation(simgraph_context *ctx, sg_arena *arena, uint64_t count,
                             sg_random *random)
{
    uint64_t *order = SG_NEW_ZEROED(ctx, arena, uint64_t, count);
    for (uint64_t i = 0; order && i < count; i++) {
        uint64_t other = sg_random_below(random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

static simgraph_status set_forest_aside(simgraph_context *ctx, sg_arena *scratch,
                                        const simgraph_split *split, sg_random *random,
                                        sg_pairs *edges)
{
    const sg_domain *domain = &split->domain;
    const sg_sparse *adjacency = &domain->graph->adjacency;
    uint32_t *parents = SG_NEW(ctx, scratch, uint32_t, adjacency->size);
    uint64_t *order = permutation(ctx, scratch, edges->count, random);
    if (scratch->status) return scratch->status;

    for (simgraph_node node = 0; node < adjacency->size; node++)
        parents[node] = node;
    for (simgraph_node node = 0; node < adjacency->size; node++) {
        sg_vector links = sg_sparse_row(adjacency, node);
        for (uint32_t i = 0; i < links.count; i++) {
            simgraph_node other = links.indices[i];
            bool goes_with_reverse =
                !domain->graph->directed ||
                (split->options.hide_reverse && sg_has_arc(domain->graph, other, node));
            if (!sg_domain_has(domain, node, other) &&
                !(goes_with_reverse && sg_domain_has(domain, other, node)))
                join(parents, node, other);
        }
    }
    for (uint64_t i = 0; i < edges->count; i++)
        if (join(parents, edges->sources[order[i]], edges->targets[order[i]]))
            edges->sources[order[i]] = SIMGRAPH_NO_NODE;
    sg_free(scratch, order);

    uint64_t spare = 0;
    for (uint64_t i = 0; i < edges->count; i++) {
        if (edges->sources[i] == SIMGRAPH_NO_NODE) continue;
        edges->sources[spare] = edges->sources[i];
        edges->targets[spare++] = edges->targets[i];
    }
    edges->count = spare;
    return sg_checkpoint(ctx, NULL, 0);
}

simgraph_status sg_split_make_folds(simgraph_context *ctx, simgraph_split *split, uint32_t folds,
                                    double total)
{
    simgraph_status status =
        sg_memory_require(ctx, total * 2 * sizeof(simgraph_node) + (double)folds * sizeof(sg_pairs),
                          "the split", "ask for fewer " SG_SETTING("folds"));
    if (status) return status;
    sg_pairs all = sg_pairs_new(ctx, &split->arena, (uint64_t)total);
    split->held_out = SG_NEW(ctx, &split->arena, sg_pairs, folds);
    if (split->arena.status) return split->arena.status;
    uint64_t start = 0;
    for (uint32_t fold = 0; fold < folds; fold++) {
        uint64_t count = all.count / folds + (fold < all.count % folds);
        split->held_out[fold] = (sg_pairs){count, all.sources + start, all.targets + start};
        start += count;
    }
    split->summary.folds = folds;
    return SIMGRAPH_OK;
}

static const char *spare_note(const simgraph_split *split)
{
    return split->options.keep_connected ? " that " SG_SETTING("keep-connected") " can spare" : "";
}

static simgraph_status deal_folds(simgraph_context *ctx, sg_arena *scratch, simgraph_split *split,
                                  sg_pairs edges, sg_random *random)
{
    uint32_t folds = split->options.folds ? split->options.folds : DEFAULT_FOLDS;
    if (folds > edges.count)
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       "%u folds are more than the %" PRIu64 " edges%s; ask for fewer " SG_SETTING("folds"), folds, edges.count, spare_note(split));
    simgraph_status status = sg_split_make_folds(ctx, split, folds, (double)edges.count);
    if (status) return status;
    uint64_t *order = permutation(ctx, scratch, edges.count, random);
    uint64_t *dealt = SG_NEW_ZEROED(ctx, scratch, uint64_t, folds);
    if (scratch->status) return scratch->status;
    for (uint64_t i = 0; i < edges.count; i++) {
        uint64_t fold = order[i] % folds;
        split->held_out[fold].sources[dealt[fold]] = edges.sources[i];
        split->held_out[fold].targets[dealt[fold]++] = edges.targets[i];
    }
    return sg_checkpoint(ctx, NULL, 0);
}

static simgraph_status draw_folds(simgraph_context *ctx, simgraph_split *split, sg_pairs edges,
                                  sg_random *random)
{
    uint32_t folds = SG_MAX(split->options.folds, 1);
    uint64_t total = edges.count + split->summary.kept_connected;
    uint64_t count = (uint64_t)round(split->options.holdout * (double)total);
    if (count == 0 || count == total)
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       SG_SETTING("holdout %g") " of %" PRIu64
                                                " edges leaves none to %s; change the share",
                                  split->options.holdout, total, count ? "train on" : "test");
    if (count > edges.count)
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                       SG_SETTING("holdout %g") " takes %" PRIu64 " edges, more than the %" PRIu64
                                                "%s; lower the share",
                                  split->options.holdout, count, edges.count, spare_note(split));
    simgraph_status status = sg_split_make_folds(ctx, split, folds, (double)count * folds);
    for (uint32_t fold = 0; fold < folds && !status; fold++) {
        sg_pairs_choose(edges, random, &split->held_out[fold]);
        status = sg_checkpoint(ctx, NULL, 0);
    }
    return status;
}

simgraph_status sg_split_at_random(simgraph_context *ctx, simgraph_split *split)
{
    sg_random random = {split->options.seed};
    sg_arena scratch = {0};
    sg_pairs edges;
    simgraph_status status = sg_domain_edges(ctx, &scratch, &split->domain, &edges);
    if (!status && split->options.hide_reverse) merge_reverses(&split->domain, &edges);
    if (!status && split->options.keep_connected) {
        uint64_t total = edges.count;
        status = set_forest_aside(ctx, &scratch, split, &random, &edges);
        split->summary.kept_connected = total - edges.count;
    }
    if (!status)
        status = split->options.holdout > 0 ? draw_folds(ctx, split, edges, &random)
                                            : deal_folds(ctx, &scratch, split, edges, &random);
    sg_arena_free(&scratch);
    return status;
}
