/* Gustavson's row-by-row product, in four forms:
 *
 * - Listed: a target goes on a list when its overlap is first found to be 0, without a branch.
 * - Flat: the same, after laying short fans end to end. One long loop has no mispredicted exits,
 *   so its cache misses overlap.
 * - Whole: for a whole row, no list is kept.
 * - With hubs skipped: the other fans are walked, and their targets looked up in the hubs. */
#include "measures/local/sweep.h"

/* `plain` says that nothing has weights, and that the filter admits targets of any id. */
SG_INLINE void plan(sg_sweep *sweep, bool plain)
{
    const sg_vector row = sweep->row;
    const sg_sparse columns = sweep->local->columns;
    const double *factors = sweep->local->factors;
    sg_fan *fan = sweep->space->fans;
    uint64_t paths = 0;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < row.count; i++) {
        simgraph_node node = row.indices[i];
        double factor = factors ? factors[node] : 1;
        if (factor == 0) continue;
        sg_vector targets = sg_sparse_row(&columns, node);
        if (!plain && sweep->first_target) {
            uint32_t below = sg_lower_bound(targets.indices, targets.count, sweep->first_target);
            targets = (sg_vector){targets.count - below, targets.indices + below,
                                  targets.values ? targets.values + below : NULL};
        }
        if (plain) targets.values = NULL;
        __builtin_prefetch(targets.indices);
        *fan++ = (sg_fan){targets, factor, plain ? 1 : sg_vector_value(row, i), node, NULL};
        paths += targets.count;
        longest = SG_MAX(longest, targets.count);
    }
    sweep->fan_count = (uint32_t)(fan - sweep->space->fans);
    sweep->longest_fan = longest;
    sweep->paths = paths;
}

void sg_sweep_plan(sg_sweep *sweep)
{
    sweep->first_target = sweep->filter && sweep->filter->unordered ? sweep->source.id + 1 : 0;
    sweep->fan_count = sweep->longest_fan = sweep->reached = sweep->skipped_count = 0;
    sweep->paths = 0;
    sweep->whole = false;
    sweep->skipped = sweep->space->skipped;
    if (sweep->local->formula->overlap == SG_TERM_NONE) return;
    if (sweep->first_target || sweep->row.values || sweep->local->columns.values)
        plan(sweep, false);
    else
        plan(sweep, true);
}

/* Finds the longest fans that are hubs, longest first, and counts them. */
static uint32_t longest_fans(const sg_sweep *sweep, sg_fan **longest)
{
    uint32_t count = 0;
    uint64_t shortest =
        SG_MAX(sg_hub_degree(sweep->local), sweep->paths / (4 * (uint64_t)SG_MAX_SKIPPED));
    for (uint32_t i = 0; i < sweep->fan_count; i++) {
        sg_fan *fan = &sweep->space->fans[i];
        if (fan->targets.count < shortest) continue;
        uint32_t place = count < SG_MAX_SKIPPED ? count++ : count - 1;
        for (; place > 0 && longest[place - 1]->targets.count < fan->targets.count; place--)
            longest[place] = longest[place - 1];
        longest[place] = fan;
        if (count == SG_MAX_SKIPPED) shortest = longest[count - 1]->targets.count + 1;
    }
    return count;
}

void sg_sweep_skip_hubs(sg_sweep *sweep, const sg_hubs *hubs, double budget)
{
    /* Costs, where walking one path is 1. */
    const double bitmap_lookup = 0.4;
    const double search_lookup = 4;
    const double second_walk = 0.3;
    const double hub_walk = 0.5; /* in every hub but the longest, if no bound cuts it short */
    const double fixed = 4 * (double)sweep->space->selection.depth + 80;
    if (sweep->longest_fan < SG_MAX(sg_hub_degree(sweep->local), sweep->paths / 4)) return;

    sg_fan *longest[SG_MAX_SKIPPED];
    const sg_hub *found[SG_MAX_SKIPPED];
    uint32_t count = longest_fans(sweep, longest);
    double walked = (double)sweep->paths;
    double least_cost = budget;
    double per_path = 1 + second_walk;
    double hub_cost = 0;
    uint32_t best = 0;
    for (uint32_t i = 0; i < count; i++) {
        found[i] = sg_hub_of(hubs, longest[i]->node);
        walked -= longest[i]->targets.count;
        per_path += found[i]->members ? bitmap_lookup : search_lookup;
        hub_cost += fixed + (i ? hub_walk * longest[i]->targets.count : 0);
        double cost = walked * per_path + hub_cost;
        best = cost < least_cost ? i + 1 : best;
        least_cost = SG_MIN(least_cost, cost);
    }
    for (uint32_t i = 0; i < best; i++) {
        longest[i]->hub = found[i];
        sweep->paths -= longest[i]->targets.count;
        uint32_t place = sweep->skipped_count++;
        for (; place > 0 && sweep->skipped[place - 1] > longest[i]; place--)
            sweep->skipped[place] = sweep->skipped[place - 1];
        sweep->skipped[place] = longest[i];
    }
}

SG_INLINE void add_fans(sg_sweep *sweep, const sg_fan *fan, const sg_fan *end, bool listed)
{
    sg_term_kind kind = sweep->local->formula->overlap;
    double *overlaps = sweep->space->overlaps;
    simgraph_node *reached = sweep->space->reached;
    size_t count = sweep->reached;
    for (; fan < end; fan++)
        count = sg_add_fan(kind, fan, overlaps, listed, reached, count);
    sweep->reached = (uint32_t)count;
}

/* Copies short fans end to end, each in strides that may run past its end, and counts the paths. */
static size_t lay_flat(const sg_sweep *sweep, double *terms)
{
    enum { STRIDE = 16 };
    sg_workspace *space = sweep->space;
    const sg_sparse *columns = &sweep->local->columns;
    const simgraph_node *last = columns->indices + sg_sparse_entries(columns);
    const sg_term_kind kind = sweep->local->formula->overlap;
    const sg_fan *fans = space->fans;
    size_t paths = 0;
    for (size_t i = 0, count = sweep->fan_count; i < count; i++) {
        sg_vector targets = fans[i].targets;
        terms[i] = sg_term(kind, fans[i].factor, fans[i].weight, 1);
        if (last - targets.indices < (ptrdiff_t)targets.count + STRIDE) {
            memcpy(space->path_ends + paths, targets.indices, targets.count * sizeof *last);
            memset(space->path_fans + paths, (int)i, targets.count);
        } else {
            for (size_t done = 0; done < targets.count; done += STRIDE) {
                memcpy(space->path_ends + paths + done, targets.indices + done,
                       STRIDE * sizeof *last);
                memset(space->path_fans + paths + done, (int)i, STRIDE);
            }
        }
        paths += targets.count;
    }
    return paths;
}

SG_INLINE void prefetch_ends(const sg_workspace *space, size_t paths, const double *numbers)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < paths; i++)
        __builtin_prefetch(&numbers[space->path_ends[i]]);
}

static void add_flat(sg_sweep *sweep)
{
    sg_workspace *space = sweep->space;
    double *overlaps = space->overlaps;
    simgraph_node *reached = space->reached;
    double terms[SG_FLAT_FANS];
    size_t paths = lay_flat(sweep, terms);
    if (sweep->local->rows.size > SG_CACHED_NODES) {
        prefetch_ends(space, paths, overlaps);
        if (sweep->local->sizes) prefetch_ends(space, paths, sweep->local->sizes);
    }
    size_t count = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < paths; i++) {
        simgraph_node target = space->path_ends[i];
        reached[count] = target;
        count += sg_is_blank(&overlaps[target]);
        overlaps[target] += terms[space->path_fans[i]];
    }
    sweep->reached = (uint32_t)count;
}

/* Lists a fan's targets without adding their terms. */
static void list_targets(sg_sweep *sweep, sg_vector targets)
{
    double *overlaps = sweep->space->overlaps;
    simgraph_node *reached = sweep->space->reached;
    size_t count = sweep->reached;
    for (size_t i = 0; i < targets.count; i++) {
        uint64_t bits;
        memcpy(&bits, &overlaps[targets.indices[i]], sizeof bits);
        reached[count] = targets.indices[i];
        count += bits == 0;
        bits |= (uint64_t)(bits == 0) << 63;
        memcpy(&overlaps[targets.indices[i]], &bits, sizeof bits);
    }
    sweep->reached = (uint32_t)count;
}

static void look_up_targets(const sg_sweep *sweep, const sg_fan *fan)
{
    double *overlaps = sweep->space->overlaps;
    const simgraph_node *reached = sweep->space->reached;
    const uint64_t *members = fan->hub->members;
    if (members && !fan->targets.values) {
        const double terms[] = {
            -0.0, sg_term(sweep->local->formula->overlap, fan->factor, fan->weight, 1)};
        for (size_t i = 0; i < sweep->reached; i++)
            overlaps[reached[i]] += terms[sg_bit(members, reached[i])];
    } else {
        for (size_t i = 0; i < sweep->reached; i++)
            overlaps[reached[i]] +=
                sg_skipped_term(sweep->local->formula->overlap, fan, reached[i]);
    }
}

static void set_excluded(const sg_sweep *sweep, double overlap)
{
    double *overlaps = sweep->space->overlaps;
    if (!sweep->filter) return;
    if (sweep->source.id != SIMGRAPH_NO_NODE) overlaps[sweep->source.id] = overlap;
    for (uint32_t i = 0; sweep->filter->exclude_links && i < sweep->source.links.count; i++)
        overlaps[sweep->source.links.indices[i]] = overlap;
}

void sg_sweep_exclude(const sg_sweep *sweep)
{
    set_excluded(sweep, -INFINITY);
}

void sg_sweep_run(sg_sweep *sweep)
{
    enum { SHORT_FAN = 160 };
    set_excluded(sweep, -INFINITY);
    const sg_fan *fan = sweep->space->fans;
    if (sweep->fan_count == 0) return;
    const sg_fan *end = fan + sweep->fan_count;
    if (!sweep->whole && !sweep->skipped_count && !sweep->local->columns.values &&
        sweep->fan_count <= SG_FLAT_FANS &&
        sweep->paths <= SG_MIN(SG_FLAT_PATHS, SHORT_FAN * (uint64_t)sweep->fan_count)) {
        add_flat(sweep);
        return;
    }
    if (!sweep->whole) {
        /* Terms must go in order, so a hub needs to know the targets of the fans after it. */
        const sg_fan *first_hub = sweep->skipped_count ? sweep->skipped[0] : end;
        add_fans(sweep, fan, first_hub, true);
        for (fan = first_hub; fan < end; fan++)
            if (!fan->hub) list_targets(sweep, fan->targets);
        fan = first_hub;
    }
    for (uint32_t i = 0; fan < end; i++) {
        const sg_fan *hub = i < sweep->skipped_count ? sweep->skipped[i] : end;
        add_fans(sweep, fan, hub, false);
        if (hub == end) break;
        look_up_targets(sweep, hub);
        fan = hub + 1;
    }
}

void sg_sweep_finish(const sg_sweep *sweep, uint32_t count, const simgraph_node *targets,
                     double *values)
{
    const sg_local *local = sweep->local;
    sg_workspace *space = sweep->space;
    if (!local->sizes) return;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        space->sizes[i] = local->sizes[targets[i]];
    for (size_t i = 0; local->formula->needs_sums && i < count; i++)
        space->sums[i] = local->sums[targets[i]];
    local->formula->finish(&(sg_batch){local->column_count, sweep->profile, count, space->sizes,
                                       space->sums, values, space->selection.instructions});
}

void sg_sweep_clean(const sg_sweep *sweep)
{
    double *overlaps = sweep->space->overlaps;
    const simgraph_node *reached = sweep->space->reached;
#pragma GCC unroll 4
    for (size_t i = 0; i < sweep->reached; i++)
        overlaps[reached[i]] = 0;
    set_excluded(sweep, 0);
}
