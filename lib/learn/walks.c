/* Each step passes sums from the nodes reached so far to their neighbours. No walk returns to the
 * source.
 *
 * A step has a budget of links to read, so that passing through a hub costs no more than passing
 * through any other node. If that is not enough, each node reads only the start of its list, in
 * proportion to what it has to pass on. The cut depends on the source alone, so a pair has the same
 * features in every query.
 *
 * This is not a row of one sparse product: a link, read once, adds to as many as twelve sums. */
#include "learn/walks.h"

#include <float.h>
#include <math.h>

enum { LONG_STEPS = 4, LONG_BUDGET_DIVISOR = 6 };

/* What a node passes along each of its links, before the link's own factors. */
typedef struct load {
    sg_quad plain;
    sg_quad directed;
    sg_quad valued;
} load;

static uint32_t budget_for(uint32_t base_budget, uint32_t degree)
{
    enum { PER_OWN_LINK = 32 };
    return (uint32_t)SG_MIN(base_budget + (uint64_t)PER_OWN_LINK * degree, INT32_MAX);
}

void sg_walker_init(simgraph_context *ctx, sg_arena *arena, const sg_survey *survey,
                    uint32_t budget, uint32_t degree, sg_walker *walker)
{
    const sg_links *links = &survey->links;
    /* Two budgets for the short steps, and less than one for the long ones together. */
    uint64_t reach = degree + 3 * (uint64_t)budget_for(budget, degree);
    uint32_t capacity = SG_FIRST_SLOT + (uint32_t)SG_MIN(reach, links->node_count) + 1;
    *walker = (sg_walker){.survey = survey, .base_budget = budget, .capacity = capacity};
    walker->slots = SG_NEW_ZEROED(ctx, arena, uint32_t, links->node_count);
    walker->nodes = SG_NEW(ctx, arena, simgraph_node, capacity);
    walker->degrees = SG_NEW(ctx, arena, float, capacity);
    walker->claims = SG_NEW(ctx, arena, float, capacity);
    walker->senders = SG_NEW(ctx, arena, uint32_t, capacity);
    for (size_t group = 0; group < SG_WALK_GROUPS; group++)
        if (sg_group_applies(group, links->directions, links->values))
            walker->sums[group] = SG_NEW_ZEROED(ctx, arena, sg_quad, capacity);
}

static void forget_source(sg_walker *self)
{
    if (self->slot_count == 0) return;
    for (uint32_t slot = SG_FIRST_SLOT, end = self->slot_count; slot < end; slot++)
        self->slots[self->nodes[slot]] = SG_UNREACHED_SLOT;
    if (self->origin.source.id != SIMGRAPH_NO_NODE)
        self->slots[self->origin.source.id] = SG_UNREACHED_SLOT;
    for (size_t group = 0; group < SG_WALK_GROUPS; group++)
        if (sg_walker_has(self, group))
            memset(self->sums[group], 0, self->slot_count * sizeof(sg_quad));
}

/* A node's slot, which is the next free one if it has none. It has no branch to mispredict. */
SG_INLINE uint32_t reach(uint32_t *slots, simgraph_node *nodes, uint32_t *count, simgraph_node node)
{
    uint32_t slot = slots[node];
    uint32_t fresh = slot == SG_UNREACHED_SLOT;
    slot |= *count & -fresh;
    nodes[*count] = node;
    slots[node] = slot;
    *count += fresh;
    return slot;
}

/* Finds the degrees of the nodes reached since the last call. A newcomer's neighbour may have no
 * other link, and counts as having one. */
static void measure_degrees(sg_walker *self)
{
    for (uint32_t slot = self->measured; slot < self->slot_count; slot++)
        self->degrees[slot] =
            (float)SG_MAX(sg_links_degree(&self->survey->links, self->nodes[slot]), 1);
    self->measured = self->slot_count;
}

/* The largest λ, roughly, for which Σ min(degree, λ × claim) is within the budget. Nodes are binned
 * by the λ at which they read their whole list. */
static float links_per_claim(const sg_walker *self)
{
    enum { BINS = 256, BIN_SHIFT = 23 }; /* one for each power of 2 */
    const float *degrees = self->degrees;
    const float *claims = self->claims;
    uint64_t wanted = 0;
    for (uint32_t slot = SG_FIRST_SLOT, end = self->slot_count; slot < end; slot++)
        wanted += claims[slot] > 0 ? (uint32_t)(int32_t)degrees[slot] : 0;
    if (wanted <= self->budget) return FLT_MAX;

    struct {
        double links;
        double claims;
    } bins[BINS] = {0};
    for (uint32_t slot = SG_FIRST_SLOT, end = self->slot_count; slot < end; slot++) {
        uint32_t bin = sg_float_bits(degrees[slot] / claims[slot]) >> BIN_SHIFT;
        bins[bin].links += degrees[slot];
        bins[bin].claims += claims[slot];
    }
    /* Letting any of the bins read all, and the rest by claim, overstates the cost of a λ. */
    double claims_above[BINS + 1] = {0};
    for (size_t bin = BINS; bin-- > 0;)
        claims_above[bin] = claims_above[bin + 1] + bins[bin].claims;
    double left = self->budget;
    double best = 0;
    for (size_t bin = 0; bin < BINS && left > 0 && claims_above[bin] > 0; bin++) {
        best = SG_MAX(best, left / claims_above[bin]);
        left -= bins[bin].links;
    }
    return (float)SG_MIN(best, FLT_MAX);
}

/* Asks for the start of each sender's list, so that the waits for memory overlap. */
static void fetch_lists(const sg_walker *self, uint32_t senders)
{
    for (uint32_t i = 0; i < senders; i++) {
        sg_link_list links = sg_links_of(&self->survey->links, self->nodes[self->senders[i]]);
        __builtin_prefetch(links.neighbors);
        if (links.directions) __builtin_prefetch(links.directions);
    }
}

/* Turns each claim into the number of links to read, and lists the slots that read any. */
static uint32_t share_budget(sg_walker *self)
{
    float rate = links_per_claim(self);
    uint32_t count = 0;
    for (uint32_t slot = SG_FIRST_SLOT, end = self->slot_count; slot < end; slot++) {
        float quota = self->claims[slot] * rate;
        self->claims[slot] = SG_MIN(quota, self->degrees[slot]);
        self->senders[count] = slot;
        count += quota >= 1;
    }
    fetch_lists(self, count);
    return count;
}

/* The links that a sender may read. */
SG_INLINE sg_link_list allotted_links(const sg_walker *self, uint32_t slot)
{
    sg_link_list links = sg_links_of(&self->survey->links, self->nodes[slot]);
    links.count = SG_MIN(links.count, (uint32_t)self->claims[slot]);
    return links;
}

/* Adds a load to three groups of sums, from `group` on, at the far end of each link. */
SG_INLINE void pass_on(sg_walker *self, sg_link_list links, load sent, sg_walk_group group)
{
    static const sg_quad by_direction[] = {[SG_LINK_OUT] = {1, 0, 1, 0},
                                           [SG_LINK_IN] = {0, 1, 0, 1},
                                           [SG_LINK_OUT | SG_LINK_IN] = {1, 1, 1, 1}};
    uint32_t *slots = self->slots;
    simgraph_node *nodes = self->nodes;
    uint32_t count = self->slot_count;
    sg_quad *plain = self->sums[group];
    sg_quad *directed = self->sums[group + 1];
    sg_quad *valued = self->sums[group + 2];
    for (uint32_t i = 0; i < links.count; i++) {
        uint32_t slot = reach(slots, nodes, &count, links.neighbors[i]);
        plain[slot] += sent.plain;
        if (links.directions) directed[slot] += sent.directed * by_direction[links.directions[i]];
        if (!links.values) continue;
        sg_link_values link = links.values[i];
        valued[slot] += sent.valued * (sg_quad){link.strength, link.recency, 1, link.recency};
    }
    self->slot_count = count;
}

static void take_first_step(sg_walker *self)
{
    const sg_survey *survey = self->survey;
    sg_link_list links = self->origin.links;
    simgraph_node source = self->origin.source.id;
    if (source != SIMGRAPH_NO_NODE) self->slots[source] = SG_SOURCE_SLOT;
    self->slot_count = self->measured = SG_FIRST_SLOT;
    memset(self->type_affinities, 0, survey->graph->nodes.type_count * sizeof(float));
    for (uint32_t i = 0; i < links.count; i++) {
        uint32_t slot = reach(self->slots, self->nodes, &self->slot_count, links.neighbors[i]);
        if (survey->graph->nodes.types)
            self->type_affinities[sg_survey_type(survey, links.neighbors[i])] +=
                1 / (float)links.count;
        if (!links.directions || !(links.directions[i] & SG_LINK_IN)) continue;
        sg_link_values link = links.values ? links.values[i] : (sg_link_values){0};
        self->sums[SG_DIRECT_LINK][slot] = (sg_quad){1, link.strength, link.recency, 0};
    }
    self->neighbors_end = self->slot_count;
}

static void take_second_step(sg_walker *self)
{
    measure_degrees(self);
    for (uint32_t slot = SG_FIRST_SLOT, end = self->slot_count; slot < end; slot++)
        self->claims[slot] = 1;
    sg_link_list own = self->origin.links;
    for (uint32_t i = 0, count = share_budget(self); i < count; i++) {
        uint32_t slot = self->senders[i];
        uint32_t link = slot - SG_FIRST_SLOT;
        float degree = self->degrees[slot];
        float damping = 1 / sqrtf(degree);
        load sent = {.plain = {1, 1 / logf(1 + degree), damping, 1 / degree}};
        if (own.directions) {
            float out = own.directions[link] & SG_LINK_OUT ? damping : 0;
            float in = own.directions[link] & SG_LINK_IN ? damping : 0;
            sent.directed = (sg_quad){out, out, in, in};
        }
        if (own.values) {
            sg_link_values first = own.values[link];
            sent.valued = damping * (sg_quad){first.strength, first.recency, first.recency, 1};
        }
        pass_on(self, allotted_links(self, slot), sent, SG_TWO_STEPS);
    }
}

/* A node y is similar to the source by Σ 1 / √(k_x k_y). Its claim is the fourth power of that,
 * since the whole lists of a few such nodes tell more than the first links of many. */
static void take_third_step(sg_walker *self)
{
    measure_degrees(self);
    const sg_quad *plain = self->sums[SG_TWO_STEPS];
    for (uint32_t slot = SG_FIRST_SLOT, end = self->slot_count; slot < end; slot++) {
        float square = plain[slot][2] * plain[slot][2] / self->degrees[slot];
        self->claims[slot] = square * square;
    }
    for (uint32_t i = 0, count = share_budget(self); i < count; i++) {
        uint32_t slot = self->senders[i];
        sg_quad two = plain[slot];
        float degree = self->degrees[slot];
        float damping = 1 / sqrtf(degree);
        float similarity = two[2] * damping;
        load sent = {.plain = {similarity, two[3] / degree, similarity * similarity * similarity,
                               slot < self->neighbors_end ? two[0] / degree : 0}};
        if (sg_walker_has(self, SG_TWO_DIRECTED)) {
            sg_quad arcs = self->sums[SG_TWO_DIRECTED][slot];
            sent.directed = damping * (sg_quad){arcs[1], arcs[2], arcs[0], arcs[1]};
        }
        if (sg_walker_has(self, SG_TWO_VALUED)) {
            sg_quad values = self->sums[SG_TWO_VALUED][slot];
            sent.valued = damping * (sg_quad){values[0], values[1], values[2], two[2]};
        }
        pass_on(self, allotted_links(self, slot), sent, SG_THREE_STEPS);
    }
}

/* Moves a random walk on by one step, from one lane of some sums to a lane of the long walks'.
 * These steps matter less, so each node simply gets the share of a smaller budget that it has of
 * the walk. */
static void take_long_step(sg_walker *self, const sg_quad *from, int from_lane, int to_lane)
{
    sg_quad totals = {0};
    for (uint32_t slot = SG_FIRST_SLOT, end = self->slot_count; slot < end; slot++)
        totals += from[slot];
    if (totals[from_lane] == 0) return;
    float mass_per_link = totals[from_lane] * LONG_BUDGET_DIVISOR / (float)self->budget;
    uint32_t senders = 0;
    float least = 2 * mass_per_link;
    for (uint32_t slot = SG_FIRST_SLOT, end = self->slot_count; slot < end; slot++) {
        self->senders[senders] = slot;
        senders += from[slot][from_lane] >= least;
    }

    fetch_lists(self, senders);
    sg_quad *to = self->sums[SG_LONG_WALKS];
    uint32_t count = self->slot_count;
    for (uint32_t i = 0; i < senders; i++) {
        float mass = from[self->senders[i]][from_lane];
        sg_link_list links = sg_links_of(&self->survey->links, self->nodes[self->senders[i]]);
        uint32_t quota = SG_MIN(links.count, (uint32_t)(mass / mass_per_link));
        for (uint32_t link = 0; link < quota; link++)
            to[reach(self->slots, self->nodes, &count, links.neighbors[link])][to_lane] +=
                mass / (float)links.count;
    }
    self->slot_count = count;
}

static void take_long_steps(sg_walker *self)
{
    take_long_step(self, self->sums[SG_THREE_STEPS], 1, 0);
    for (int step = 1; step < LONG_STEPS; step++)
        take_long_step(self, self->sums[SG_LONG_WALKS], step - 1, step);
}

static void find_best(sg_walker *self, size_t group)
{
    const float least = 1e-30F; /* its inverse is still finite */
    float best[4] = {0};
    const float *sums = (const float *)self->sums[group];
    for (size_t slot = self->neighbors_end; slot < self->slot_count; slot++)
#pragma omp simd
        for (size_t lane = 0; lane < 4; lane++)
            best[lane] = SG_MAX(best[lane], sums[4 * slot + lane]);
    for (int lane = 0; lane < 4; lane++)
        self->inverse_best[group][lane] = best[lane] > least ? 1 / best[lane] : 0;
}

void sg_walk_from(sg_walker *walker, const sg_origin *origin)
{
    forget_source(walker);
    walker->origin = *origin;
    walker->budget = budget_for(walker->base_budget, origin->links.count);
    take_first_step(walker);
    take_second_step(walker);
    take_third_step(walker);
    take_long_steps(walker);
    for (size_t group = 0; group < SG_WALK_GROUPS; group++)
        if (sg_walker_has(walker, group)) find_best(walker, group);
}

void sg_describe_pair(const sg_walker *walker, simgraph_node target, sg_features *features)
{
    const sg_survey *survey = walker->survey;
    const sg_origin *origin = &walker->origin;
    uint32_t slot = walker->slots[target];
    for (size_t group = 0; group < SG_WALK_GROUPS; group++)
        features->walks[group] =
            sg_walker_has(walker, group) ? walker->sums[group][slot] : (sg_quad){0};

    sg_quad two = features->walks[SG_TWO_STEPS] * walker->inverse_best[SG_TWO_STEPS];
    sg_quad three = features->walks[SG_THREE_STEPS] * walker->inverse_best[SG_THREE_STEPS];
    sg_quad far = features->walks[SG_LONG_WALKS] * walker->inverse_best[SG_LONG_WALKS];
    features->shares = (sg_quad){two[3], three[0], three[2], far[0]};
    for (size_t range = 0; range < SG_RANGES; range++)
        features->distances[range] = sg_squared_distance(
            &origin->positions[range], &survey->positions[(size_t)target * SG_RANGES + range]);
    features->same_component = (float)(survey->components[target] == origin->component);
    features->type_affinity = walker->type_affinities[sg_survey_type(survey, target)];
    features->source = origin->profile;
    features->target = survey->profiles[target];
}
