/* A target that only skipped fans lead to has at most the sum of their largest terms, so a walk in
 * order of size can soon stop. Targets with no overlap come class by class, from the best.
 *
 * A target that an earlier stage turned away may be offered again here, with too little overlap.
 * That is harmless from the best end, where it can only lose again. */
#include "measures/local/unreached.h"

#include "measures/local/classes.h"

enum { SHALLOW = 48 };

/* Whether a target is admitted and has not been offered. */
static inline bool is_new(const sg_contest *self, simgraph_node target)
{
    return self->sweep->space->overlaps[target] == 0 && target >= self->sweep->first_target &&
           sg_contest_has_target(self, target);
}

static void mark_offered(sg_contest *self, simgraph_node target)
{
    self->sweep->space->overlaps[target] = -INFINITY;
    self->sweep->space->reached[self->sweep->reached++] = target;
}

/* Returns whether the target was wanted. A shallow selection stays sorted; a deep one has its mark
 * raised when it first can be. */
SG_INLINE bool offer_one(sg_contest *self, simgraph_node target, int64_t key, double score)
{
    sg_selection *selection = self->selection;
    if (!sg_ranks_before(key, target, selection->mark_key, selection->mark_id)) return false;
    if (selection->depth <= SHALLOW) {
        sg_selection_insert(selection, key, score, target);
        return true;
    }
    sg_selection_add(selection, score, target);
    if (selection->count == selection->depth) sg_selection_prune(selection);
    return true;
}

SG_INLINE double skipped_overlap(const sg_sweep *sweep, simgraph_node target)
{
    double overlap = 0;
    for (uint32_t i = 0; i < sweep->skipped_count; i++)
        overlap += sg_skipped_term(sweep->local->formula->overlap, sweep->skipped[i], target);
    return overlap;
}

/* The position after the run of one class that includes `position`. */
static uint32_t end_of_class(const sg_local *local, const sg_hub *hub, uint32_t position)
{
    uint32_t count = hub->column.count;
    if (!local->sizes) return count;
    simgraph_node member = hub->by_size[position];
    uint32_t stride = 1;
    for (;
         stride < count - position && sg_same_class(local, member, hub->by_size[position + stride]);
         stride *= 2)
        position += stride;
    for (stride /= 2; stride; stride /= 2)
        if (stride < count - position &&
            sg_same_class(local, member, hub->by_size[position + stride]))
            position += stride;
    return position + 1;
}

/* The last score computed, which the next member of a class often shares. */
typedef struct memo {
    simgraph_node target;
    double overlap;
    double score;
    int64_t key;
} memo;

SG_INLINE void score_target(const sg_contest *self, simgraph_node target, double overlap,
                            memo *last)
{
    const sg_local *local = self->local;
    if (overlap == last->overlap && (!local->sizes || sg_same_class(local, target, last->target)))
        return;
    double score = sg_local_score(local, self->sweep->profile, target, overlap);
    *last = (memo){target, overlap, score, sg_selection_key(self->selection, score)};
}

/* The overlaps of some of one skipped fan's targets. */
static void look_up(const sg_sweep *sweep, const sg_fan *own, const simgraph_node *targets,
                    size_t count, double *overlaps)
{
    sg_term_kind kind = sweep->local->formula->overlap;
    for (uint32_t i = 0; i < sweep->skipped_count; i++) {
        const sg_fan *fan = sweep->skipped[i];
        const uint64_t *members = fan->hub->members;
        const double terms[] = {0, sg_term(kind, fan->factor, fan->weight, 1)};
        if (!fan->targets.values && fan == own)
            for (size_t j = 0; j < SG_HUB_STRIDE; j++)
                overlaps[j] += terms[1];
        else if (!fan->targets.values && members)
            for (size_t j = 0; j < count; j++)
                overlaps[j] += terms[sg_bit(members, targets[j])];
        else
            for (size_t j = 0; j < count; j++)
                overlaps[j] += sg_skipped_term(kind, fan, targets[j]);
    }
}

/* Whether no target of the same class can have more overlap. */
static bool is_most(const sg_sweep *sweep, simgraph_node target, double overlap, double most)
{
    const sg_local *local = sweep->local;
    bool counts = local->sizes && !local->rows.values && !sweep->row.values;
    return overlap == most || (counts && overlap == sg_sparse_degree(&local->rows, target));
}

static double fan_term(const sg_contest *self, const sg_fan *fan, double weight)
{
    return sg_term(self->local->formula->overlap, fan->factor, fan->weight, weight);
}

/* The most overlap that a set of skipped fans, a bit for each, can give a target. */
static double most_overlap(const sg_contest *self, uint32_t fans)
{
    double most = 0;
    for (; fans; fans &= fans - 1) {
        const sg_fan *fan = self->sweep->skipped[__builtin_ctz(fans)];
        most += fan_term(self, fan, fan->hub->largest_weight);
    }
    return most;
}

/* Offers a skipped fan's targets, given the most overlap that any new one can have, in all and
 * from the other fans. Sizes only grow, so one height of the bar serves for a stride. */
static void walk_hub(sg_contest *self, const sg_fan *fan, double most, double most_elsewhere)
{
    const sg_hub *hub = fan->hub;
    memo last = {0};
    for (uint32_t first = 0, next; first < hub->column.count; first = next) {
        const simgraph_node *targets = hub->by_size + first;
        double size = sg_local_profile(self->local, targets[0]).size;
        double height = sg_bar_height(sg_contest_bar(self), size);
        if (most < height) return;
        uint32_t stride = first / SG_HUB_STRIDE;
        next = SG_MIN((stride + 1) * SG_HUB_STRIDE, hub->column.count);
        if (hub->stride_weights &&
            most_elsewhere + fan_term(self, fan, hub->stride_weights[stride]) < height)
            continue;
        uint32_t count = next - first;
        double overlaps[SG_HUB_STRIDE] = {0};
        look_up(self->sweep, fan, targets, count, overlaps);
        for (uint32_t i = 0; i < count; i++) {
            if (overlaps[i] < height || !is_new(self, targets[i])) continue;
            score_target(self, targets[i], overlaps[i], &last);
            if (offer_one(self, targets[i], last.key, last.score)) {
                mark_offered(self, targets[i]);
            } else if (is_most(self->sweep, targets[i], overlaps[i], most)) {
                uint32_t end = end_of_class(self->local, hub, first + i);
                i = end - first - 1;
                next = SG_MAX(next, end);
                height = sg_bar_height(sg_contest_bar(self), size);
            }
        }
    }
}

/* Walks the shortest hub first. A target that it did not offer either lacks that hub's term, or
 * fell short even with it; so the bound for the next hub leaves the term out. */
static void offer_skipped(sg_contest *self)
{
    const sg_fan **skipped = self->sweep->skipped;
    for (uint32_t left = (1U << self->sweep->skipped_count) - 1; left;) {
        int shortest = __builtin_ctz(left);
        for (int i = shortest; left >> i; i++)
            if (left >> i & 1 && skipped[i]->targets.count < skipped[shortest]->targets.count)
                shortest = i;
        uint32_t others = left & ~(1U << shortest);
        walk_hub(self, skipped[shortest], most_overlap(self, left), most_overlap(self, others));
        left = others;
    }
}

/* Offers the new ones among nodes, in order of id, that all have the same score. A node that a
 * skipped hub leads to has another score, and is passed over. */
static void offer_equals(sg_contest *self, const simgraph_node *nodes, uint32_t count, double score)
{
    uint32_t first = self->sweep->first_target;
    if (nodes && first) first = sg_lower_bound(nodes, count, first);
    const sg_selection *selection = self->selection;
    int64_t key = sg_selection_key(selection, score);
    for (uint32_t i = first; i < count; i++) {
        simgraph_node target = nodes ? nodes[i] : i;
        if (!sg_ranks_before(key, target, selection->mark_key, selection->mark_id)) return;
        if (is_new(self, target) && skipped_overlap(self->sweep, target) == 0)
            offer_one(self, target, key, score);
    }
}

static double class_score(const sg_contest *self, const sg_background *classes, uint32_t group)
{
    simgraph_node member = classes->members[classes->class_offsets[group]];
    return sg_local_score(self->local, self->sweep->profile, member, 0);
}

static void offer_background(sg_contest *self, const sg_background *classes)
{
    if (classes->class_count == 0) return;
    const sg_selection *selection = self->selection;
    uint32_t last = classes->class_count - 1;
    for (uint32_t step = 0; step <= last; step++) {
        uint32_t group = self->best_first ? step : last - step;
        double score = class_score(self, classes, group);
        /* Rounding could put a later class one key ahead of this one. */
        if (sg_selection_key(selection, score) + 1 < selection->mark_key) return;
        if (step == 0 && last > 0 && !self->restricted &&
            score == class_score(self, classes, last - group)) {
            offer_equals(self, NULL, self->local->rows.size, score); /* as for an empty row */
            return;
        }
        uint32_t start = classes->class_offsets[group];
        offer_equals(self, classes->members + start, classes->class_offsets[group + 1] - start,
                     score);
    }
}

void sg_offer_unreached(sg_contest *contest, const sg_background *background)
{
    sg_selection *selection = contest->selection;
    bool shallow = selection->depth <= SHALLOW;
    if (selection->count) (shallow ? sg_selection_sort : sg_selection_prune)(selection);
    for (uint64_t i = 0; contest->best_first && i < selection->count; i++)
        mark_offered(contest, (simgraph_node)selection->ids[i]);
    offer_skipped(contest);
    if (background) offer_background(contest, background);
    if (!shallow) sg_selection_sort(selection);
}
