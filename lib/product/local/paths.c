/* Adds up one source's overlaps with every target, by walking its neighbours' posting lists.
 *
 * - Short lists are first laid end to end. One long loop has no mispredicted exits, so its cache
 *   misses overlap.
 * - A skipped list is not walked: the targets of the other lists are looked up in its hub. */
#include "product/local/kernel.h"

enum { FLAT_LISTS = UINT8_MAX + 1, SHORT_LIST = 24 };

/* `plain` says that nothing has weights, and that the filter admits targets of any id. */
SG_INLINE void plan(sg_local_search *row, bool plain)
{
    const sg_vector links = row->links;
    const sg_sparse columns = row->local->columns;
    const double *factors = row->local->factors;
    sg_postings *list = row->lists;
    uint64_t paths = 0;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < links.count; i++) {
        simgraph_node node = links.indices[i];
        double factor = factors ? factors[node] : 1;
        if (factor == 0) continue;
        sg_vector targets = sg_sparse_row(&columns, node);
        if (!plain && row->first_target) {
            uint32_t below = sg_lower_bound(targets.indices, targets.count, row->first_target);
            targets = (sg_vector){targets.count - below, targets.indices + below,
                                  targets.values ? targets.values + below : NULL};
        }
        if (plain) targets.values = NULL;
        __builtin_prefetch(targets.indices);
        if (targets.values) __builtin_prefetch(targets.values);
        list->targets = targets;
        list->factor = factor;
        list->weight = plain ? 1 : sg_vector_value(links, i);
        list->node = node;
        list->hub = NULL;
        list++;
        paths += targets.count;
        longest = SG_MAX(longest, targets.count);
    }
    row->list_count = (uint32_t)(list - row->lists);
    row->longest_list = longest;
    row->paths = paths;
}

void sg_local_find_postings(sg_local_search *row)
{
    row->first_target = row->filter && row->filter->unordered ? row->source.id + 1 : 0;
    row->skipped_count = 0;
    if (row->local->formula->terms == SG_TERM_NONE) return; /* the counts stay 0 */
    if (row->first_target || row->links.values || row->local->columns.values)
        plan(row, false);
    else
        plan(row, true);
}

SG_INLINE void add_lists(sg_local_search *row, const sg_postings *list, const sg_postings *end,
                         bool listing)
{
    sg_accumulator overlaps = row->overlaps;
    for (sg_term_kind terms = row->local->formula->terms; list < end; list++)
        sg_add_list(&overlaps, terms, list, listing);
    row->overlaps.count = overlaps.count;
}

/* Copies the lists end to end, each in strides that may run past its end. */
static void lay_flat(sg_local_search *row, double *terms)
{
    enum { STRIDE = 16 };
    const sg_sparse *columns = &row->local->columns;
    const simgraph_node *last = columns->indices + sg_sparse_entries(columns);
    const bool minimum = row->local->formula->terms == SG_TERM_MINIMUM;
    const sg_postings *lists = row->lists;
    for (size_t i = 0, paths = 0, count = row->list_count; i < count; i++) {
        sg_vector targets = lists[i].targets;
        terms[i] = sg_term(minimum ? SG_TERM_MINIMUM : SG_TERM_PRODUCT, lists[i].factor,
                           lists[i].weight, 1);
        if (last - targets.indices < (ptrdiff_t)targets.count + STRIDE) {
            memcpy(row->path_ends + paths, targets.indices, targets.count * sizeof *last);
            memset(row->path_lists + paths, (int)i, targets.count);
        } else {
            for (size_t done = 0; done < targets.count; done += STRIDE) {
                memcpy(row->path_ends + paths + done, targets.indices + done,
                       STRIDE * sizeof *last);
                memset(row->path_lists + paths + done, (int)i, STRIDE);
            }
        }
        paths += targets.count;
    }
}

SG_INLINE void prefetch_ends(const sg_local_search *row, const double *numbers)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < row->paths; i++)
        __builtin_prefetch(&numbers[row->path_ends[i]]);
}

static void add_flat(sg_local_search *row)
{
    double terms[FLAT_LISTS];
    lay_flat(row, terms);
    sg_accumulator overlaps = row->overlaps;
    if (row->local->targets.rows.size > SG_CACHED_NODES) {
        prefetch_ends(row, overlaps.sums);
        if (row->local->targets.sizes) prefetch_ends(row, row->local->targets.sizes);
    }
    const size_t paths = row->paths;
#pragma GCC unroll 2
    for (size_t i = 0; i < paths; i++)
        sg_accumulate_one(&overlaps, row->path_ends[i], terms[row->path_lists[i]], true);
    row->overlaps.count = overlaps.count;
}

/* Lists targets without adding their terms: a blank overlap becomes -0. */
static void list_targets(sg_accumulator *overlaps, sg_vector targets)
{
    sg_accumulator own = *overlaps;
    for (size_t i = 0; i < targets.count; i++) {
        uint64_t bits;
        memcpy(&bits, &own.sums[targets.indices[i]], sizeof bits);
        own.nodes[own.count] = targets.indices[i];
        own.count += bits == 0;
        bits |= (uint64_t)(bits == 0) << 63;
        memcpy(&own.sums[targets.indices[i]], &bits, sizeof bits);
    }
    overlaps->count = own.count;
}

static void look_up_listed(const sg_local_search *row, const sg_postings *list)
{
    const sg_accumulator own = row->overlaps;
    const uint64_t *members = list->hub->members;
    if (members && !list->targets.values) {
        const double terms[] = {-0.0, sg_list_term(row->local, list, 1)};
        for (size_t i = 0; i < own.count; i++)
            own.sums[own.nodes[i]] += terms[sg_bit(members, own.nodes[i])];
    } else {
        for (size_t i = 0; i < own.count; i++)
            own.sums[own.nodes[i]] += sg_skipped_term(row->local, list, own.nodes[i]);
    }
}

void sg_local_set_excluded(const sg_local_search *row, double overlap)
{
    double *overlaps = row->overlaps.sums;
    if (!row->filter) return;
    if (row->source.id != SIMGRAPH_NO_NODE) overlaps[row->source.id] = overlap;
    for (uint32_t i = 0; row->filter->exclude_links && i < row->source.links.count; i++)
        overlaps[row->source.links.indices[i]] = overlap;
}

void sg_local_clear(sg_local_search *row)
{
    const sg_accumulator own = row->overlaps;
    for (size_t i = 0; i < own.count; i++)
        own.sums[own.nodes[i]] = 0;
    row->overlaps.count = 0;
    sg_local_set_excluded(row, 0);
}

void sg_local_accumulate(sg_local_search *row, bool listing)
{
    sg_local_set_excluded(row, -INFINITY);
    if (row->list_count == 0) return;
    if (listing && !row->skipped_count && !row->local->columns.values &&
        row->list_count <= FLAT_LISTS &&
        row->paths <= SG_MIN(SG_FLAT_PATHS, SHORT_LIST * (uint64_t)row->list_count)) {
        add_flat(row);
        return;
    }
    const sg_postings *list = row->lists;
    const sg_postings *end = list + row->list_count;
    if (listing) {
        /* Terms must go in order, so a hub needs to know the targets of the lists after it. */
        list = row->skipped_count ? row->skipped[0] : end;
        add_lists(row, row->lists, list, true);
        for (const sg_postings *later = list; later < end; later++)
            if (!later->hub) list_targets(&row->overlaps, later->targets);
    }
    for (uint32_t i = 0; list < end; i++) {
        const sg_postings *skipped = i < row->skipped_count ? row->skipped[i] : end;
        add_lists(row, list, skipped, false);
        if (skipped == end) break;
        look_up_listed(row, skipped);
        list = skipped + 1;
    }
}

void sg_local_score(sg_local_search *row, uint32_t count, const simgraph_node *targets,
                    double *values)
{
    const sg_local *local = row->local;
    if (!local->targets.sizes) return;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        row->sizes[i] = local->targets.sizes[targets[i]];
    for (size_t i = 0; local->formula->needs_sums && i < count; i++)
        row->sums[i] = local->targets.sums[targets[i]];
    local->formula->score_block(&(sg_pair_block){row->pair, count, row->sizes, row->sums, values,
                                                 row->selection->instructions, row->both_ways});
    for (size_t i = 0; row->pair.cancellation_limit != 0 && i < count; i++)
        if (isnan(values[i]))
            values[i] = sg_recompute_score(local, row->pair.u, row->links, targets[i]);
}
