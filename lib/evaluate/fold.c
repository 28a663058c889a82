/* A fold's training graph, its positives as matrices, and its samples. Every measure meets the same
 * samples, which makes their differences more certain than their values. */
#include "evaluate/fold.h"

#include <string.h>

/* Takes `wanted` of the nodes by a partial shuffle, or all of them if it is 0 or too many. */
static sg_sources sample(simgraph_node *nodes, uint32_t count, uint32_t wanted, sg_random *random)
{
    if (wanted == 0 || wanted >= count) return (sg_sources){count, nodes, count};
    for (uint32_t i = 0; i < wanted; i++) {
        uint64_t other = i + sg_random_below(random, count - i);
        simgraph_node chosen = nodes[other];
        nodes[other] = nodes[i];
        nodes[i] = chosen;
    }
    return (sg_sources){wanted, nodes, count};
}

static simgraph_status choose_sources(simgraph_context *ctx, sg_fold *fold, sg_random *random)
{
    const sg_domain *domain = &fold->split->domain;
    simgraph_node *all = SG_NEW(ctx, &fold->arena, simgraph_node, domain->source_count);
    simgraph_node *tested = SG_NEW(ctx, &fold->arena, simgraph_node, domain->source_count);
    if (fold->arena.status) return fold->arena.status;
    memcpy(all, domain->sources, domain->source_count * sizeof *all);
    uint32_t tested_count = 0;
    for (uint32_t i = 0; i < domain->source_count; i++)
        if (sg_sparse_degree(&fold->positives, all[i]) > 0) tested[tested_count++] = all[i];
    uint32_t wanted = fold->split->options.sampled_sources;
    fold->sources = sample(all, domain->source_count, wanted, random);
    fold->tested = sample(tested, tested_count, wanted, random);
    return SIMGRAPH_OK;
}

static simgraph_status sample_pairs(simgraph_context *ctx, sg_fold *fold, sg_pairs all,
                                    sg_random *random)
{
    const simgraph_split *split = fold->split;
    const sg_domain *domain = &split->domain;
    uint64_t wanted = split->options.sampled_negatives;
    if (wanted == 0 || wanted >= split->non_edges / (1U + domain->unordered)) return SIMGRAPH_OK;

    sg_pairs positives = sg_pairs_new(ctx, &fold->arena, SG_MIN(wanted, all.count));
    if (fold->arena.status) return fold->arena.status;
    sg_pairs_choose(all, random, &positives);
    sg_pairs negatives;
    uint32_t size = fold->held_out.size;
    simgraph_status status = sg_pairs_draw(ctx, &fold->arena, domain, fold->training,
                                           &fold->positives, wanted, random, &negatives);
    if (!status)
        status = sg_pairs_matrix(ctx, &fold->arena, size, positives, &fold->sampled_positives);
    if (!status)
        status = sg_pairs_matrix(ctx, &fold->arena, size, negatives, &fold->sampled_negatives);
    return status;
}

simgraph_status sg_fold_open(simgraph_context *ctx, const simgraph_split *split, uint32_t index,
                             bool per_source, sg_fold *fold)
{
    *fold = (sg_fold){
        .split = split, .index = index, .seed = sg_mix(sg_mix(split->options.seed) + index + 1)};
    sg_random random = {fold->seed};
    sg_pairs links = split->held_out[index];
    sg_pairs both = links;
    bool sampled = split->options.sampled_sources || split->options.sampled_negatives;
    bool mirrored =
        !split->domain.graph->directed && (per_source || sampled || !split->domain.unordered);
    uint32_t size = split->domain.graph->adjacency.size;
    simgraph_status status = simgraph_split_training(ctx, split, index, &fold->training);
    if (!status) status = sg_pairs_matrix(ctx, &fold->arena, size, links, &fold->held_out);
    fold->positives = fold->held_out;
    if (!status && mirrored)
        status = sg_pairs_add_reverses(ctx, &fold->arena, &split->domain, false, links, &both);
    if (!status && mirrored)
        status = sg_pairs_matrix(ctx, &fold->arena, size, both, &fold->positives);
    if (!status) status = choose_sources(ctx, fold, &random);
    if (!status) status = sample_pairs(ctx, fold, split->domain.unordered ? links : both, &random);
    if (!status && split->negatives.count)
        status = sg_pairs_matrix(ctx, &fold->arena, size, split->negatives, &fold->given_negatives);
    return status;
}

void sg_fold_close(sg_fold *fold)
{
    simgraph_graph_free(fold->training);
    sg_arena_free(&fold->arena);
}
