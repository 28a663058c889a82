/* Lists of pairs: sorting them, and drawing them at random. */
#include "split/pairs.h"

#include "base/sort.h"

sg_pairs sg_pairs_new(simgraph_context *ctx, sg_arena *arena, uint64_t count)
{
    sg_pairs pairs = {.count = count};
    pairs.sources = SG_NEW(ctx, arena, simgraph_node, count);
    pairs.targets = SG_NEW(ctx, arena, simgraph_node, count);
    return pairs;
}

simgraph_status sg_pairs_fill(simgraph_context *ctx, sg_arena *arena, uint64_t count,
                              uint64_t *packed, sg_pairs *pairs)
{
    uint64_t *spare = SG_NEW(ctx, arena, uint64_t, count);
    if (arena->status) return arena->status;
    sg_sort_numbers(count, packed, spare);
    sg_free(arena, spare);

    pairs->count = 0;
    for (uint64_t i = 0; i < count; i++) {
        if (i > 0 && packed[i] == packed[i - 1]) continue;
        pairs->sources[pairs->count] = (simgraph_node)(packed[i] >> 32);
        pairs->targets[pairs->count++] = (simgraph_node)packed[i];
    }
    return sg_checkpoint(ctx, NULL, 0);
}

simgraph_status sg_pairs_unpack(simgraph_context *ctx, sg_arena *arena, uint64_t count,
                                uint64_t *packed, sg_pairs *pairs)
{
    *pairs = sg_pairs_new(ctx, arena, count);
    return sg_pairs_fill(ctx, arena, count, packed, pairs);
}

simgraph_status sg_pairs_add_reverses(simgraph_context *ctx, sg_arena *arena,
                                      const sg_domain *domain, bool arcs_only, sg_pairs pairs,
                                      sg_pairs *both)
{
    uint64_t *packed = SG_NEW(ctx, arena, uint64_t, 2 * pairs.count);
    if (!packed) return arena->status;
    uint64_t count = 0;
    for (uint64_t i = 0; i < pairs.count; i++) {
        simgraph_node from = pairs.targets[i];
        simgraph_node to = pairs.sources[i];
        packed[count++] = sg_pair_pack(to, from);
        if (sg_domain_has(domain, from, to) && (!arcs_only || sg_has_arc(domain->graph, from, to)))
            packed[count++] = sg_pair_pack(from, to);
    }
    simgraph_status status = sg_pairs_unpack(ctx, arena, count, packed, both);
    sg_free(arena, packed);
    return status;
}

simgraph_status sg_pairs_matrix(simgraph_context *ctx, sg_arena *arena, uint32_t size,
                                sg_pairs pairs, sg_sparse *matrix)
{
    uint64_t *offsets = SG_NEW_ZEROED(ctx, arena, uint64_t, (uint64_t)size + 1);
    if (arena->status) return arena->status;
    for (uint64_t i = 0; i < pairs.count; i++)
        offsets[pairs.sources[i] + 1]++;
    for (uint32_t row = 0; row < size; row++)
        offsets[row + 1] += offsets[row];
    *matrix = (sg_sparse){.size = size, .offsets = offsets, .indices = pairs.targets};
    return SIMGRAPH_OK;
}

simgraph_status sg_pairs_draw(simgraph_context *ctx, sg_arena *arena, const sg_domain *domain,
                              const simgraph_graph *graph, const sg_sparse *excluded,
                              uint64_t count, sg_random *random, sg_pairs *pairs)
{
    uint64_t *packed = SG_NEW(ctx, arena, uint64_t, count);
    simgraph_status status = arena->status;
    for (uint64_t drawn = 0; drawn < count && !status;) {
        simgraph_node source = domain->sources[sg_random_below(random, domain->source_count)];
        simgraph_node target = domain->targets[sg_random_below(random, domain->target_count)];
        if (sg_cancel_pending(ctx)) status = sg_checkpoint(ctx, NULL, 0);
        if (source == target || (domain->unordered && source > target) ||
            sg_has_arc(graph, source, target) ||
            (excluded && sg_vector_has(sg_sparse_row(excluded, source), target)))
            continue;
        packed[drawn++] = sg_pair_pack(source, target);
    }
    if (!status) status = sg_pairs_unpack(ctx, arena, count, packed, pairs);
    sg_free(arena, packed);
    return status;
}

/* Selection sampling: take each pair with the chance (still wanted) / (still to come). */
void sg_pairs_choose(sg_pairs pairs, sg_random *random, const sg_pairs *chosen)
{
    for (uint64_t i = 0, taken = 0; taken < chosen->count; i++) {
        if (sg_random_below(random, pairs.count - i) >= chosen->count - taken) continue;
        chosen->sources[taken] = pairs.sources[i];
        chosen->targets[taken++] = pairs.targets[i];
    }
}
