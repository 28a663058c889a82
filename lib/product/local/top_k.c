/* Finds one source's best targets in the cheapest of four ways: walk every posting list and list
 * the targets; do so but skip the hubs; keep no list and scan all overlaps, as dense.h does; or,
 * with a floor, search the index of prefix.h.
 * Targets that no walked path reaches come last, when the k-th best score is at its highest. */
#include "product/local/dense.h"
#include "product/local/prefix.h"

/* Finds the longest lists that are hubs, longest first, and counts them. */
static uint32_t longest_lists(const sg_local_search *row, sg_postings **longest)
{
    uint32_t count = 0;
    uint64_t shortest = SG_MAX(row->index->hub_degree, row->paths / (4 * (uint64_t)SG_MAX_SKIPPED));
    for (sg_postings *list = row->lists; list < row->lists + row->list_count; list++) {
        if (list->targets.count < shortest) continue;
        uint32_t place = count < SG_MAX_SKIPPED ? count++ : count - 1;
        for (; place > 0 && longest[place - 1]->targets.count < list->targets.count; place--)
            longest[place] = longest[place - 1];
        longest[place] = list;
        if (count == SG_MAX_SKIPPED) shortest = longest[count - 1]->targets.count + 1;
    }
    return count;
}

/* Skips the longest lists, if looking targets up in them brings the cost under a budget. Walking
 * one path costs 1. */
static void skip_hubs(sg_local_search *row, double budget)
{
    const double bitmap_lookup = 0.4;
    const double search_lookup = 4;
    const double second_walk = 0.3;
    const double hub_walk = 0.5; /* in every hub but the longest, if no bound cuts it short */
    const double fixed = 4 * (double)row->selection->depth + 80;
    if (row->longest_list < SG_MAX(row->index->hub_degree, row->paths / 4)) return;

    const sg_local_index *index = row->index;
    sg_postings *longest[SG_MAX_SKIPPED];
    const sg_hub *hubs[SG_MAX_SKIPPED];
    uint32_t count = longest_lists(row, longest);
    double walked = (double)row->paths;
    double per_path = 1 + second_walk;
    double hub_cost = 0;
    uint32_t best = 0;
    for (uint32_t i = 0; i < count; i++) {
        hubs[i] =
            &index->hubs[sg_lower_bound(index->hub_nodes, index->hub_count, longest[i]->node)];
        walked -= longest[i]->targets.count;
        per_path += hubs[i]->members ? bitmap_lookup : search_lookup;
        hub_cost += fixed + (i ? hub_walk * longest[i]->targets.count : 0);
        double cost = walked * per_path + hub_cost;
        best = cost < budget ? i + 1 : best;
        budget = SG_MIN(budget, cost);
    }
    for (uint32_t i = 0; i < best; i++) {
        longest[i]->hub = hubs[i];
        row->paths -= longest[i]->targets.count;
        uint32_t place = row->skipped_count++;
        for (; place > 0 && row->skipped[place - 1] > longest[i]; place--)
            row->skipped[place] = row->skipped[place - 1];
        row->skipped[place] = longest[i];
    }
}

/* Skips hubs if that is the cheapest way, and returns whether the dense scan is. `cost` becomes
 * that of the way's walk. */
static bool choose_way(sg_local_search *row, double *cost)
{
    *cost = (double)row->paths;
    if (!row->index || !row->bounded) return false;
    double listed = (double)row->paths;
    double dense = row->index->permutation ? sg_local_plan_densely(row, listed) : INFINITY;
    skip_hubs(row, SG_MIN(listed, dense));
    *cost = SG_MIN((double)row->paths, dense);
    return !row->skipped_count && dense < listed;
}

static uint32_t drop_zeros(uint32_t count, simgraph_node *targets, double *scores)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        targets[kept] = targets[i];
        scores[kept] = scores[i];
        kept += scores[i] != 0;
    }
    return kept;
}

void sg_local_offer(sg_local_search *row, simgraph_node *targets, uint32_t count)
{
    if (row->restricted) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            simgraph_node target = targets[i];
            targets[i] = targets[kept];
            targets[kept] = target;
            row->values[kept] = row->values[i];
            kept += sg_filter_has_target(row->filter, target);
        }
        count = kept;
    }
    if (count == 0) return;
    const sg_local *local = row->local;
    if (local->targets.sizes) sg_local_score(row, count, targets, row->values);
    if (local->formula->any_sign) count = drop_zeros(count, targets, row->values);
    if (count == 0) return;
    sg_prefilter(&(sg_scored_targets){count, targets, row->values, local->targets.rows.size,
                                      local->formula->background_order || local->formula->any_sign},
                 row->selection);
}

/* Clears the overlaps as it reads them, unless the targets must be known later as offered. */
static void offer_listed(sg_local_search *row, bool remember)
{
    const double left = remember ? -INFINITY : 0;
    sg_local_accumulate(row, true);
    const sg_accumulator own = row->overlaps;
    for (size_t first = 0; first < own.count; first += SG_PREFILTER_SIZE) {
        simgraph_node *targets = own.nodes + first;
        size_t count = SG_MIN(own.count - first, SG_PREFILTER_SIZE);
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            row->values[i] = own.sums[targets[i]];
            own.sums[targets[i]] = left;
        }
        sg_selection_tighten(row->selection);
        sg_local_offer(row, targets, (uint32_t)count);
    }
    if (!remember) row->overlaps.count = 0;
}

/* Whether all the source's terms together fall short of the least score that the query takes. */
static bool is_hopeless(sg_local_search *row)
{
    const sg_local *local = row->local;
    if (!row->selection->threshold_key || local->targets.sizes || local->columns.values)
        return false;
    double most = 0;
    for (uint32_t i = 0; i < row->list_count; i++)
        most += sg_list_term(local, &row->lists[i], 1);
    return most < sg_local_bound(row).least;
}

void sg_local_top_k(sg_local_search *row, const sg_background *background)
{
    row->bound = (sg_overlap_bound){.most = INFINITY};
    row->bound_key = 0;
    if (is_hopeless(row)) return;
    double cost;
    bool dense = choose_way(row, &cost);
    if (row->prefixes && sg_local_offer_by_prefix(row, cost)) {
        row->skipped_count = 0;
        sg_local_set_excluded(row, -INFINITY);
    } else if (dense) {
        sg_local_offer_densely(row);
        sg_local_set_excluded(row, -INFINITY);
    } else {
        offer_listed(row, background && !row->best_first);
    }
    if (row->skipped_count || background)
        sg_local_offer_unreached(row, background);
    else
        sg_selection_sort(row->selection);
    sg_local_clear(row);
}
