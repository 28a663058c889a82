/* Finds one source's targets in the prefix index of prefix.h.
 *
 * Each column of the source's prefix gives a range of its list, by the targets' sizes. An entry
 * there becomes a candidate if its signature and its position allow. The candidates' overlaps then
 * come from the two rows, term by term in order of column, so they have the bits of any other path.
 */
#include "base/machine.h"
#include "product/local/prefix.h"

/* The entries to read for one column of the prefix. */
typedef struct entry_range {
    uint64_t begin;
    uint64_t end;
    double rest;       /* the source's */
    uint32_t unknown;  /* while both ends are sought, how much further on each may be */
    uint16_t end_band; /* the first that is too large for that rest */
} entry_range;

_Static_assert(sizeof(entry_range) + 2 * sizeof(uint64_t) <= SG_PREFIX_BYTES_PER_LINK, "");

typedef struct prefix_search {
    sg_local_search *row;
    const sg_prefix_index *index;
    sg_row_summary source;
    int most_distance;
    double budget;         /* what is left of it */
    double bit_masses[64]; /* the source's mass behind each bit, unless overlaps are counts */
    sg_band_needs needs;
} prefix_search;

/* Starts a range for each column of the prefix, and counts them. */
static uint32_t list_ranges(prefix_search *self, uint64_t *prefix, entry_range *ranges)
{
    const sg_prefix_index *index = self->index;
    const sg_band_needs *needs = &self->needs;
    const sg_local_search *row = self->row;
    uint32_t length = sg_list_prefix(index, row->links, index->prefix_ends[row->source.id], prefix);
    double rest = self->source.mass;
    uint32_t end_band = needs->end;
    uint32_t count = 0;
    for (uint32_t i = 0; i < length && rest >= needs->least_rest; i++) {
        while (needs->rests[end_band - 1] > rest)
            end_band--;
        const uint64_t *offsets = &index->offsets[prefix[i] >> 32];
        uint32_t entries = (uint32_t)(offsets[1] - offsets[0]);
        ranges[count] = (entry_range){offsets[0], offsets[0], rest, entries, (uint16_t)end_band};
        count += entries > 0;
        uint32_t position = (uint32_t)prefix[i];
        rest -= sg_entry_mass(row->local, row->links.indices[position],
                              sg_vector_value(row->links, position));
    }
    return count;
}

/* Finds the ends of the ranges, and charges for reading them. The binary searches all take a step
 * together, so that their cache misses overlap. */
static void find_ranges(prefix_search *self, entry_range *ranges, uint32_t count)
{
    enum { LINE = 8, MOST_FETCHED = 16 * LINE };
    const uint32_t *keys = self->index->keys;
    const uint32_t first_key = self->needs.first << SG_BAND_SHIFT;
    for (bool searching = true; searching;) {
        searching = false;
        for (entry_range *range = ranges; range < ranges + count; range++) {
            uint32_t half = range->unknown / 2;
            uint32_t end_key = (uint32_t)range->end_band << SG_BAND_SHIFT;
            range->begin += (uint64_t)half * (keys[range->begin + half] < first_key);
            range->end += (uint64_t)half * (keys[range->end + half] < end_key);
            range->unknown -= half;
            searching |= range->unknown > 1;
        }
    }
    for (entry_range *range = ranges; range < ranges + count; range++) {
        range->begin += keys[range->begin] < first_key;
        range->end += keys[range->end] >> SG_BAND_SHIFT < range->end_band;
        uint64_t entries = range->end - range->begin;
        for (uint64_t i = 0; i < SG_MIN(entries, MOST_FETCHED); i += LINE)
            __builtin_prefetch(self->index->signatures + range->begin + i);
        self->budget -= (self->index->counts ? 0.25 : 1) * (double)entries;
    }
}

/* The most bits in which a target's signature can differ. Two rows of counts differ in mass_u +
 * mass_v − 2 overlap columns, and in no more bits. */
static int most_distance(const prefix_search *self)
{
    if (!self->index->counts) return 64;
    double most = 0;
    for (uint32_t band = self->needs.first; band < self->needs.end; band++)
        most = SG_MAX(most, self->source.mass + self->index->bands[band].most_mass -
                                2 * self->needs.overlaps[band]);
    return (int)SG_MIN(most, 64);
}

static void weigh_bits(prefix_search *self)
{
    const sg_local_search *row = self->row;
    memset(self->bit_masses, 0, sizeof self->bit_masses);
    for (const sg_postings *list = row->lists; list < row->lists + row->list_count; list++)
        self->bit_masses[sg_signature_bit(list->node)] +=
            sg_entry_mass(row->local, list->node, list->weight);
}

/* Whether the two rows could have enough overlap, if this entry's column is the first that they
 * share. The source cannot share its mass behind a bit that the target lacks. */
SG_INLINE bool is_promising(const prefix_search *self, uint64_t entry, double rest)
{
    const sg_prefix_index *index = self->index;
    uint32_t band = index->keys[entry] >> SG_BAND_SHIFT;
    double share = (index->keys[entry] & SG_WHOLE_SHARE) * (1.0 / SG_WHOLE_SHARE);
    double needed = self->needs.rests[band];
    if (index->products ? rest * share < needed : index->bands[band].most_mass * share < needed)
        return false;
    if (index->counts) return true;
    double spare = self->source.mass - (index->products ? needed / share : needed);
    uint64_t lacking = self->source.signature & ~index->signatures[entry];
    for (; lacking && spare >= 0; lacking &= lacking - 1)
        spare -= self->bit_masses[__builtin_ctzll(lacking)];
    return spare >= 0;
}

/* Lists an admitted target once, and charges for finding its overlap. */
static void add_candidate(prefix_search *self, simgraph_node target)
{
    sg_local_search *row = self->row;
    if (!sg_row_is_new(row, target)) return;
    sg_row_remember(row, target);
    self->budget -= row->list_count + sg_sparse_degree(&row->local->targets.rows, target);
}

SG_INLINE void read_range(prefix_search *self, entry_range range)
{
    const uint64_t *signatures = self->index->signatures;
    const uint64_t own = self->source.signature;
    const int most = self->most_distance;
#pragma GCC unroll 4
    for (uint64_t entry = range.begin; entry < range.end; entry++)
        if (__builtin_popcountll(signatures[entry] ^ own) <= most &&
            is_promising(self, entry, range.rest))
            add_candidate(self, self->index->targets[entry]);
}

/* This form counts bits with one instruction. */
SG_AVX2 static void read_range_avx2(prefix_search *self, entry_range range)
{
    read_range(self, range);
}

static double overlap_with(const sg_local_search *row, simgraph_node target)
{
    sg_vector other = sg_sparse_row(&row->local->targets.rows, target);
    const sg_postings *list = row->lists;
    const sg_postings *end = list + row->list_count;
    double overlap = 0;
    for (uint32_t i = 0; i < other.count && list < end;) {
        simgraph_node own = list->node;
        simgraph_node column = other.indices[i];
        if (own == column) overlap += sg_list_term(row->local, list, sg_vector_value(other, i));
        list += own <= column;
        i += column <= own;
    }
    return overlap;
}

static void offer_candidates(sg_local_search *row)
{
    for (size_t first = 0; first < row->overlaps.count; first += SG_PREFILTER_SIZE) {
        simgraph_node *targets = row->overlaps.nodes + first;
        uint32_t count = (uint32_t)SG_MIN(row->overlaps.count - first, SG_PREFILTER_SIZE);
        for (uint32_t i = 0; i < count; i++)
            row->values[i] = overlap_with(row, targets[i]);
        sg_selection_tighten(row->selection);
        sg_local_offer(row, targets, count);
    }
}

bool sg_local_offer_by_prefix(sg_local_search *row, double budget)
{
    const sg_prefix_index *index = row->prefixes;
    if (!index->ranks || (uint64_t)row->selection->threshold_key < index->floor) return false;
    prefix_search self; /* its large arrays are filled as they are needed */
    self.row = row;
    self.index = index;
    self.budget = budget - 4.0 * row->links.count - index->band_count / 4.0;
    if (self.budget < 0) return false;
    self.source = sg_summarize_row(row->local, index, row->links);
    sg_find_band_needs(index, sg_local_bound(row), self.source.mass, &self.needs);
    uint64_t *prefix = (uint64_t *)(row->lists + row->list_count);
    entry_range *ranges = (entry_range *)(prefix + 2 * (size_t)row->links.count);
    uint32_t count = list_ranges(&self, prefix, ranges);
    find_ranges(&self, ranges, count);
    if (self.budget < 0) return false;

    self.most_distance = most_distance(&self);
    if (!index->counts) weigh_bits(&self);
    sg_local_set_excluded(row, -INFINITY);
    for (uint32_t i = 0; i < count && self.budget >= 0; i++)
        if (row->selection->instructions == SIMGRAPH_INSTRUCTIONS_PORTABLE)
            read_range(&self, ranges[i]);
        else
            read_range_avx2(&self, ranges[i]);
    if (self.budget >= 0) offer_candidates(row);
    sg_local_clear(row);
    return self.budget >= 0;
}

bool sg_local_top_partners(sg_local_search *row)
{
    const sg_prefix_index *index = row->prefixes;
    if (!index || !index->partners.offsets ||
        (uint64_t)row->selection->threshold_key < index->floor ||
        !sg_graph_has_type(row->filter->graph, row->source.id, index->target_type))
        return false;
    const sg_vector partners = sg_sparse_row(&index->partners, row->source.id);
    for (uint32_t i = 0; i < partners.count;) {
        uint32_t count = 0;
        for (; i < partners.count && count < SG_PREFILTER_SIZE; i++) {
            row->overlaps.nodes[count] = partners.indices[i];
            row->values[count] = sg_vector_value(partners, i);
            count += sg_filter_admits(row->filter, &row->source, partners.indices[i]);
        }
        sg_selection_tighten(row->selection);
        sg_local_offer(row, row->overlaps.nodes, count);
    }
    if (row->selection->count) sg_selection_sort(row->selection);
    return true;
}
