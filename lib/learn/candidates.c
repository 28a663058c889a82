/* A node's promise is the sum of its walk sums, each as a share of the source's best. So a node
 * that leads by any one of them comes early. A counting sort puts them in order, to within 20%. */
#include "learn/candidates.h"

enum { BIN_SHIFT = 21 }; /* four bins for each power of 2 */
enum { FEWEST_SORTED = 64 };

void sg_candidates_init(simgraph_context *ctx, sg_arena *arena, const sg_walker *walker,
                        const sg_filter *filter, const sg_popular *popular, uint32_t leaders,
                        sg_candidates *candidates)
{
    *candidates =
        (sg_candidates){.walker = walker, .filter = filter, .popular = popular, .leaders = leaders};
    candidates->order = SG_NEW(ctx, arena, uint32_t, walker->capacity);
    candidates->chosen = SG_NEW(ctx, arena, uint32_t, walker->capacity);
    candidates->bins = SG_NEW(ctx, arena, uint8_t, walker->capacity);
    candidates->listed = SG_NEW(ctx, arena, bool, walker->capacity);
}

/* Gives each slot its bin, from 0 for the most promising, and counts the bins' members. */
SG_INLINE void fill_bins(sg_candidates *self, bool directed, bool valued)
{
    static const float emphasis[SG_WALK_GROUPS] = {
        [SG_TWO_STEPS] = 0.25F, [SG_TWO_DIRECTED] = 0.25F, [SG_TWO_VALUED] = 0.25F,
        [SG_THREE_STEPS] = 1,   [SG_THREE_DIRECTED] = 1,   [SG_THREE_VALUED] = 1,
        [SG_LONG_WALKS] = 0.1F};
    const float highest = 16;
    const sg_walker *walker = self->walker;
    const sg_quad *sums[SG_WALK_GROUPS];
    sg_quad factors[SG_WALK_GROUPS];
    for (size_t group = 0; group < SG_WALK_GROUPS; group++) {
        sums[group] = walker->sums[group];
        factors[group] = emphasis[group] * walker->inverse_best[group];
    }
    factors[SG_DIRECT_LINK] = (sg_quad){highest};

    uint8_t *bins = self->bins;
    uint32_t sizes[SG_PROMISE_BINS] = {0};
    for (uint32_t slot = SG_FIRST_SLOT, end = walker->slot_count; slot < end; slot++) {
        sg_quad shares = {0};
#pragma GCC unroll 8
        for (size_t group = 0; group < SG_WALK_GROUPS; group++)
            if (sg_group_applies(group, directed, valued))
                shares += sums[group][slot] * factors[group];
        float promise = (shares[0] + shares[2]) + (shares[1] + shares[3]);
        uint32_t bin =
            (sg_float_bits(highest) - SG_MIN(sg_float_bits(promise), sg_float_bits(highest))) >>
            BIN_SHIFT;
        bin = SG_MIN(bin, SG_PROMISE_BINS - 1);
        bins[slot] = (uint8_t)bin;
        sizes[bin]++;
    }
    memcpy(self->bin_sizes, sizes, sizeof sizes);
}

void sg_candidates_start(sg_candidates *candidates)
{
    const sg_links *links = &candidates->walker->survey->links;
    if (links->directions && links->values)
        fill_bins(candidates, true, true);
    else if (links->directions)
        fill_bins(candidates, true, false);
    else if (links->values)
        fill_bins(candidates, false, true);
    else
        fill_bins(candidates, false, false);
    memset(candidates->listed, 0, candidates->walker->slot_count * sizeof(bool));
    candidates->next_bin = candidates->sorted = candidates->next_sorted = candidates->next_rank = 0;
}

/* Puts the next bins in order, until they hold `wanted` slots. Returns whether they hold any. */
static bool sort_more(sg_candidates *self, uint32_t wanted)
{
    uint32_t first = self->next_bin;
    uint32_t places[SG_PROMISE_BINS];
    self->sorted = self->next_sorted = 0;
    for (; self->next_bin < SG_PROMISE_BINS && self->sorted < wanted; self->next_bin++) {
        places[self->next_bin] = self->sorted;
        self->sorted += self->bin_sizes[self->next_bin];
    }
    if (self->sorted == 0) return false;
    const uint8_t *bins = self->bins;
    uint32_t *chosen = self->chosen;
    uint32_t span = self->next_bin - first;
    uint32_t count = 0;
    for (uint32_t slot = SG_FIRST_SLOT, end = self->walker->slot_count; slot < end; slot++) {
        chosen[count] = slot;
        count += bins[slot] - first < span;
    }
    for (uint32_t i = 0; i < count; i++)
        self->order[places[bins[chosen[i]]]++] = chosen[i];
    return true;
}

/* Lists a node unless it is listed already or not wanted, and returns the new length. */
static uint32_t offer(sg_candidates *self, simgraph_node node, simgraph_node *targets,
                      uint32_t count)
{
    const sg_walker *walker = self->walker;
    uint32_t slot = walker->slots[node];
    if (slot == SG_SOURCE_SLOT || self->listed[slot]) return count;
    self->listed[slot] = slot != SG_UNREACHED_SLOT;
    if (slot != SG_UNREACHED_SLOT && slot < walker->neighbors_end && self->filter->exclude_links) {
        const uint8_t *directions = walker->origin.links.directions;
        if (!directions || directions[slot - SG_FIRST_SLOT] & SG_LINK_OUT) return count;
    }
    if (!sg_filter_has_target(self->filter, node) ||
        !sg_may_link(walker->survey, &walker->origin, node))
        return count;
    targets[count] = node;
    return count + 1;
}

/* Offers the next most popular node of each type. Returns whether there was any. */
static bool offer_popular(sg_candidates *self, simgraph_node *targets, uint32_t *count)
{
    const sg_walker *walker = self->walker;
    const uint32_t *starts = self->popular->starts;
    bool any = false;
    for (uint32_t type = 0; type < sg_survey_type_count(walker->survey); type++) {
        if (self->next_rank >= starts[type + 1] - starts[type] ||
            !sg_types_link(walker->survey, walker->origin.type, type))
            continue;
        *count = offer(self, self->popular->nodes[starts[type] + self->next_rank], targets, *count);
        any = true;
    }
    self->next_rank += any;
    return any;
}

uint32_t sg_candidates_extend(sg_candidates *candidates, simgraph_node *targets, uint32_t count,
                              uint32_t wanted)
{
    const sg_walker *walker = candidates->walker;
    while (count < SG_MIN(wanted, candidates->leaders) &&
           offer_popular(candidates, targets, &count)) {
    }
    while (count < wanted && (candidates->next_sorted < candidates->sorted ||
                              sort_more(candidates, 2 * (wanted - count) + FEWEST_SORTED))) {
        uint32_t slot = candidates->order[candidates->next_sorted++];
        count = offer(candidates, walker->nodes[slot], targets, count);
    }
    while (count < wanted && offer_popular(candidates, targets, &count)) {
    }
    return count;
}

simgraph_status sg_popular_targets(simgraph_context *ctx, sg_arena *arena, const sg_survey *survey,
                                   const sg_filter *filter, sg_popular *popular)
{
    const sg_popular *all = &survey->popular;
    *popular = *all;
    if (!sg_filter_restricts(filter)) return SIMGRAPH_OK;
    simgraph_node *nodes = SG_NEW(ctx, arena, simgraph_node, survey->links.node_count);
    if (!nodes) return arena->status;
    uint32_t count = 0;
    for (size_t type = 0; type < SG_MAX_TYPES; type++) {
        for (uint32_t i = all->starts[type]; i < all->starts[type + 1]; i++)
            if (sg_filter_has_target(filter, all->nodes[i])) nodes[count++] = all->nodes[i];
        popular->starts[type + 1] = count;
    }
    popular->nodes = nodes;
    return SIMGRAPH_OK;
}
