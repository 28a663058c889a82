/* Two scores are in a settled order if they are more than twice the error apart. No error bound can
 * prove a tie, but most ties are between twins, nodes with the same neighbours, and those can be
 * checked. The others tie once the error is a negligible share of them. A floor compares scores of
 * different rows, so it settles only rows that stay below it. */
#include "measures/walk/settled.h"

enum { MOST_TWINS_AT_THE_CUT = 64 };

bool sg_ranking_takes_the_top(const sg_ranking *ranking)
{
    if (!ranking || ranking->order.ascending) return false;
    return ranking->floors ? ranking->floors[0].key > sg_rank_key(ranking->order, 0)
                           : ranking->depth != SG_ANY_DEPTH;
}

void sg_settling_init(simgraph_context *ctx, sg_arena *arena, const sg_ranking *ranking,
                      uint32_t size, sg_selection *leaders)
{
    uint64_t depth = (uint64_t)ranking->depth + MOST_TWINS_AT_THE_CUT;
    sg_selection_init(ctx, arena, ranking->order, depth, size, leaders);
}

/* Whether exchanging two nodes leaves the graph as it is. */
static bool are_twins(const sg_sparse *links, uint32_t size, uint32_t one, uint32_t other)
{
    if (!links) return false;
    sg_vector left = sg_sparse_row(links, one);
    sg_vector right = sg_sparse_row(links, other);
    if (left.count != right.count) return false;
    for (uint32_t i = 0, j = 0;; i++, j++) {
        i += i < left.count && left.indices[i] % size == other;
        j += j < right.count && right.indices[j] % size == one;
        if (i == left.count || j == right.count) return i == j;
        if (left.indices[i] != right.indices[j] ||
            sg_vector_value(left, i) != sg_vector_value(right, j))
            return false;
    }
}

/* Lists the best admitted scores that may reach a floor, with their positions as ids. */
static void find_leaders(const sg_ranking *ranking, uint64_t floor, sg_rough_row rough,
                         sg_selection *leaders)
{
    const sg_row *row = rough.row;
    sg_selection_reset(leaders, floor);
    for (uint32_t i = 0; i < row->count; i++) {
        double most = rough.scores[i] + rough.error;
        if (sg_selection_wants(leaders, most, i) &&
            sg_filter_admits(&ranking->filter, &row->source, sg_row_target(row, i)))
            sg_selection_add(leaders, most, i);
    }
    sg_selection_sort(leaders);
}

double sg_ranking_level(const sg_ranking *ranking, uint32_t worker, sg_rough_row rough,
                        sg_selection *leaders)
{
    uint64_t floor = sg_ranking_floor(ranking, worker, rough.row->source.id);
    find_leaders(ranking, floor, rough, leaders);
    double level = floor > SG_ZERO_KEY ? sg_rank_score(ranking->order, floor - 1) : 0;
    if (leaders->count < ranking->depth) return level;
    return SG_MAX(level, leaders->scores[ranking->depth - 1] - 2 * rough.error);
}

bool sg_settle(const sg_ranking *ranking, uint32_t worker, sg_rough_row rough,
               sg_selection *leaders)
{
    const sg_row *row = rough.row;
    find_leaders(ranking, sg_ranking_floor(ranking, worker, row->source.id), rough, leaders);
    if (ranking->floors || leaders->count == 0) return leaders->count == 0;

    uint32_t size = ranking->filter.graph->adjacency.size;
    for (uint64_t rank = 0; rank < leaders->count; rank++) {
        uint32_t own = (uint32_t)leaders->ids[rank];
        double least = (rough.scores[own] - rough.error) * (1 - 0x1p-38);
        if (least <= 0) return false;
        if (rank + 1 == leaders->count) break;
        uint32_t next = (uint32_t)leaders->ids[rank + 1];
        if (least > leaders->scores[rank + 1]) {
            if (rank + 1 >= ranking->depth) return true;
        } else if (rough.error < rough.negligible * least ||
                   are_twins(rough.links, size, sg_row_target(row, own),
                             sg_row_target(row, next))) {
            rough.scores[next] = rough.scores[own];
        } else {
            return false;
        }
    }
    return leaders->count < leaders->depth;
}

bool sg_row_is_settled(const sg_ranking *ranking, uint32_t worker, const sg_row *row,
                       double trusted, bool complete)
{
    bool best_first = !ranking->order.ascending;
    if (best_first && ranking->floors &&
        ranking->floors[worker].key > sg_rank_key(ranking->order, trusted))
        return true;

    uint32_t taken = 0;
    for (uint32_t i = 0; i < row->count; i++) {
        double score = row->scores[i];
        bool matters = score >= trusted ? best_first : complete && score > 0;
        if (!matters || !sg_filter_admits(&ranking->filter, &row->source, sg_row_target(row, i)))
            continue;
        if (score < trusted)
            complete = false;
        else if (++taken >= ranking->depth)
            return true;
    }
    return complete;
}

uint64_t sg_keep_unsettled(uint64_t *indices, const bool *done, uint64_t count)
{
    uint64_t kept = 0;
    for (uint64_t position = 0; position < count; position++)
        if (!done[position]) indices[kept++] = indices[position];
    return kept;
}
