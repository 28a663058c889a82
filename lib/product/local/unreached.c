/* Ranks the targets that no walked path reached.
 *
 * A target that only skipped hubs lead to has at most the sum of their largest terms, so a walk of
 * a hub in order of size can soon stop. Targets with no overlap come class by class, from the best.
 *
 * A target that an earlier stage turned away may be offered again here, with only part of its
 * overlap. When the best rank first, that score is no better, so it is turned away again. */
#include "product/local/kernel.h"

enum { SHALLOW = 48 };

/* Returns whether the target was wanted. A shallow selection stays sorted; a deep one is pruned
 * as soon as it is full, to get a threshold. */
SG_INLINE bool offer_one(sg_local_search *row, simgraph_node target, int64_t key, double score)
{
    sg_selection *selection = row->selection;
    if (!sg_ranks_before(key, target, selection->threshold_key, selection->threshold_id))
        return false;
    if (selection->depth <= SHALLOW) {
        sg_selection_insert(selection, key, score, target);
        return true;
    }
    sg_selection_add(selection, score, target);
    if (selection->count == selection->depth) sg_selection_prune(selection);
    return true;
}

SG_INLINE double skipped_overlap(const sg_local_search *row, simgraph_node target)
{
    double overlap = 0;
    for (uint32_t i = 0; i < row->skipped_count; i++)
        overlap += sg_skipped_term(row->local, row->skipped[i], target);
    return overlap;
}

/* The position after the run of one class that includes `position`. */
static uint32_t end_of_class(const sg_local *local, const sg_hub *hub, uint32_t position)
{
    uint32_t count = hub->column.count;
    if (!local->targets.sizes) return count;
    simgraph_node member = hub->by_size[position];
    uint32_t stride = 1;
    for (; stride < count - position &&
           sg_same_class(&local->targets, member, hub->by_size[position + stride]);
         stride *= 2)
        position += stride;
    for (stride /= 2; stride; stride /= 2)
        if (stride < count - position &&
            sg_same_class(&local->targets, member, hub->by_size[position + stride]))
            position += stride;
    return position + 1;
}

/* Passes over a long run of one class whose ids are too low for the filter, or stays in place. */
static uint32_t skip_low_ids(const sg_local_search *row, const sg_hub *hub, uint32_t position)
{
    const simgraph_node *targets = hub->by_size + position;
    const sg_local_side *side = &row->local->targets;
    if (hub->column.count - position <= SG_HUB_STRIDE ||
        targets[SG_HUB_STRIDE] >= row->first_target ||
        (side->sizes && !sg_same_class(side, targets[0], targets[SG_HUB_STRIDE])))
        return position;
    uint32_t count = end_of_class(row->local, hub, position) - position;
    return position + sg_lower_bound(targets, count, row->first_target);
}

/* The last score computed, which the next member of a class often shares. */
typedef struct memo {
    simgraph_node target;
    double overlap;
    double score;
    int64_t key;
    bool recomputed; /* from the rows, so that it says nothing of the class */
} memo;

SG_INLINE void score_target(const sg_local_search *row, simgraph_node target, double overlap,
                            memo *last)
{
    const sg_local *local = row->local;
    if (overlap == last->overlap && !last->recomputed &&
        (!local->targets.sizes || sg_same_class(&local->targets, target, last->target)))
        return;
    double score = sg_quick_score(local, row->pair.u, &row->pair, target, overlap);
    bool cancelled = isnan(score);
    if (cancelled) score = sg_recompute_score(local, row->pair.u, row->links, target);
    *last = (memo){target, overlap, score, sg_selection_key(row->selection, score), cancelled};
}

/* The overlaps of some of one skipped list's targets. */
static void look_up(const sg_local_search *row, const sg_postings *own,
                    const simgraph_node *targets, size_t count, double *overlaps)
{
    for (uint32_t i = 0; i < row->skipped_count; i++) {
        const sg_postings *list = row->skipped[i];
        const uint64_t *members = list->hub->members;
        const double terms[] = {0, sg_list_term(row->local, list, 1)};
        if (!list->targets.values && list == own)
            for (size_t j = 0; j < SG_HUB_STRIDE; j++)
                overlaps[j] += terms[1];
        else if (!list->targets.values && members)
            for (size_t j = 0; j < count; j++)
                overlaps[j] += terms[sg_bit(members, targets[j])];
        else
            for (size_t j = 0; j < count; j++)
                overlaps[j] += sg_skipped_term(row->local, list, targets[j]);
    }
}

/* Whether no target of the same class can have more overlap. */
static bool is_most(const sg_local_search *row, simgraph_node target, double overlap, double most)
{
    const sg_local *local = row->local;
    bool counts = local->formula->size && !local->factors && !local->targets.rows.values &&
                  !row->links.values;
    return overlap == most || (counts && overlap == sg_sparse_degree(&local->targets.rows, target));
}

/* The most overlap that a set of skipped lists, a bit for each, can give a target. */
static double most_overlap(const sg_local_search *row, uint32_t lists)
{
    double most = 0;
    for (; lists; lists &= lists - 1) {
        const sg_postings *list = row->skipped[__builtin_ctz(lists)];
        most += sg_list_term(row->local, list, list->hub->largest_weight);
    }
    return most;
}

/* Offers a skipped list's targets, given the most overlap that any new one can have, in all and
 * from the other lists. Sizes only grow, so the overlap bound of a stride's first
 * target serves for the rest. */
static void walk_hub(sg_local_search *row, const sg_postings *list, double most,
                     double most_elsewhere)
{
    const sg_hub *hub = list->hub;
    memo last = {0};
    for (uint32_t first = 0, next; first < hub->column.count; first = next) {
        const simgraph_node *targets = hub->by_size + first;
        double size = sg_profile_of(&row->local->targets, targets[0]).size;
        double needed = sg_bound_at(sg_local_bound(row), size);
        if (most < needed) return;
        next = skip_low_ids(row, hub, first);
        if (next > first) continue;
        uint32_t stride = first / SG_HUB_STRIDE;
        next = SG_MIN((stride + 1) * SG_HUB_STRIDE, hub->column.count);
        if (hub->stride_weights &&
            most_elsewhere + sg_list_term(row->local, list, hub->stride_weights[stride]) < needed)
            continue;
        uint32_t count = next - first;
        double overlaps[SG_HUB_STRIDE] = {0};
        look_up(row, list, targets, count, overlaps);
        for (uint32_t i = 0; i < count; i++) {
            if (overlaps[i] < needed || !sg_row_is_new(row, targets[i])) continue;
            score_target(row, targets[i], overlaps[i], &last);
            bool evidence = last.score != 0 || !row->local->formula->any_sign;
            if (evidence && offer_one(row, targets[i], last.key, last.score)) {
                sg_row_remember(row, targets[i]);
            } else if (evidence && !last.recomputed &&
                       is_most(row, targets[i], overlaps[i], most)) {
                uint32_t end = end_of_class(row->local, hub, first + i);
                i = end - first - 1;
                next = SG_MAX(next, end);
                needed = sg_bound_at(sg_local_bound(row), size);
            }
        }
    }
}

/* Walks the shortest hub first. A target that it did not offer either lacks that hub's term, or
 * fell short even with it; so the bound for the next hub leaves the term out. */
static void offer_skipped(sg_local_search *row)
{
    const sg_postings **skipped = row->skipped;
    for (uint32_t left = (1U << row->skipped_count) - 1; left;) {
        int shortest = __builtin_ctz(left);
        for (int i = shortest; left >> i; i++)
            if (left >> i & 1 && skipped[i]->targets.count < skipped[shortest]->targets.count)
                shortest = i;
        uint32_t others = left & ~(1U << shortest);
        walk_hub(row, skipped[shortest], most_overlap(row, left), most_overlap(row, others));
        left = others;
    }
}

/* Offers the new ones among nodes, in order of id, that all have the same score. A node that a
 * skipped hub leads to has another score, and is passed over. */
static void offer_equals(sg_local_search *row, const simgraph_node *nodes, uint32_t count,
                         double score)
{
    uint32_t first = row->first_target;
    if (nodes && first) first = sg_lower_bound(nodes, count, first);
    const sg_selection *selection = row->selection;
    int64_t key = sg_selection_key(selection, score);
    for (uint32_t i = first; i < count; i++) {
        simgraph_node target = nodes ? nodes[i] : i;
        if (!sg_ranks_before(key, target, selection->threshold_key, selection->threshold_id))
            return;
        if (sg_row_is_new(row, target) && skipped_overlap(row, target) == 0)
            offer_one(row, target, key, score);
    }
}

static double class_score(const sg_local_search *row, const sg_background *classes, uint32_t group)
{
    simgraph_node member = classes->members[classes->class_offsets[group]];
    return sg_quick_score(row->local, row->pair.u, &row->pair, member, 0);
}

static void offer_background(sg_local_search *row, const sg_background *classes)
{
    if (classes->class_count == 0) return;
    const sg_selection *selection = row->selection;
    uint32_t last = classes->class_count - 1;
    for (uint32_t step = 0; step <= last; step++) {
        uint32_t group = row->best_first ? step : last - step;
        double score = class_score(row, classes, group);
        /* Rounding could put a later class one key ahead of this one. */
        if (sg_selection_key(selection, score) + 1 < selection->threshold_key) return;
        if (step == 0 && last > 0 && !row->restricted &&
            score == class_score(row, classes, last - group)) {
            offer_equals(row, NULL, row->local->targets.rows.size, score); /* as for an empty row */
            return;
        }
        uint32_t start = classes->class_offsets[group];
        offer_equals(row, classes->members + start, classes->class_offsets[group + 1] - start,
                     score);
    }
}

void sg_local_offer_unreached(sg_local_search *row, const sg_background *background)
{
    sg_selection *selection = row->selection;
    bool shallow = selection->depth <= SHALLOW;
    if (selection->count) (shallow ? sg_selection_sort : sg_selection_prune)(selection);
    for (uint64_t i = 0; row->best_first && i < selection->count; i++)
        sg_row_remember(row, (simgraph_node)selection->ids[i]);
    offer_skipped(row);
    if (background) offer_background(row, background);
    if (!shallow) sg_selection_sort(selection);
}
