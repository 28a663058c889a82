/* Twins are nodes with equal rows, as the pages of one site or the leaves of one hub often are.
 * They have the same score with any other node. So the ranking of one is that of the other, with
 * the two exchanged. */
#include "product/local/kernel.h"

/* For two rows of one matrix. */
static bool are_equal(sg_vector a, sg_vector b)
{
    return a.count == b.count && a.count > 0 && a.indices[0] == b.indices[0] &&
           memcmp(a.indices, b.indices, a.count * sizeof *a.indices) == 0 &&
           (!a.values || !b.values || memcmp(a.values, b.values, a.count * sizeof *a.values) == 0);
}

/* Whether the other node has the source's row, and the ranking treats the two alike. */
static bool is_twin(const sg_local_search *row, simgraph_node other)
{
    const sg_filter *filter = row->filter;
    const sg_source source = row->source;
    if (!are_equal(row->links, sg_sparse_row(&row->local->sources.rows, other))) return false;
    const sg_source twin = sg_source_of(filter->graph, other);
    const sg_profile profile = sg_profile_of(&row->local->sources, other);
    return !sg_local_has_two_sides(row->local) && !filter->unordered &&
           profile.size == row->pair.u.size && profile.sum == row->pair.u.sum &&
           (!filter->exclude_links || are_equal(source.links, twin.links)) &&
           sg_filter_admits(filter, &source, other) && sg_filter_admits(filter, &twin, source.id);
}

bool sg_local_rank_as_twin(sg_local_search *row, simgraph_node last)
{
    /* With the lower id, the last source ranks no worse than this one did, so no gap opens. */
    if (last >= row->source.id || !row->bounded || !is_twin(row, last)) return false;
    sg_selection *selection = row->selection;
    const double score = sg_local_pair_score(row->local, row->source.id, last);
    const int64_t key = sg_selection_key(selection, score);
    if (score == 0) return false; /* which may or may not be evidence */
    /* The last source takes the place of this one or, if that has none, may take the k-th's. */
    uint64_t place = 0;
    while (place < selection->count && selection->ids[place] != row->source.id)
        place++;
    if (place == selection->depth) place--;
    if (place == selection->count) return false;
    if (!sg_ranks_before(key, last, selection->keys[place], selection->ids[place])) return true;
    const uint64_t count = selection->count;
    selection->count = place;
    sg_selection_insert(selection, key, score, last);
    selection->count = count;
    return true;
}
