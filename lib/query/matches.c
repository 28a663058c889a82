#include "query/matches.h"

void sg_offer_row(const simgraph_model *model, const sg_filter *filter, const sg_row *row,
                  int64_t base, sg_selection *selection)
{
    enum { BLOCK = 16 };
    double sign = selection->order.ascending ? -1 : 1;
    for (uint32_t first = 0; first < row->count; first += BLOCK) {
        uint32_t end = SG_MIN(first + BLOCK, row->count);
        if (selection->threshold_key && end == first + BLOCK) {
            /* Most blocks of a long row fall short of the key below the threshold. */
            double too_low =
                sign * sg_rank_score(selection->order, (uint64_t)selection->threshold_key - 1);
            double hopes = 0;
#pragma omp simd reduction(+ : hopes)
            for (size_t i = 0; i < BLOCK; i++)
                hopes += sign * row->scores[first + i] <= too_low ? 0.0 : 1.0;
            if (hopes == 0) continue;
        }
        for (uint32_t i = first; i < end; i++) {
            int64_t id = base + sg_row_target(row, i);
            if (sg_selection_wants(selection, row->scores[i], id) &&
                sg_row_ranks(model, filter, row, i))
                sg_selection_add(selection, row->scores[i], id);
        }
    }
}

uint32_t sg_rank_row(const simgraph_model *model, const sg_ranking *ranking, uint32_t worker,
                     const sg_row *row, sg_selection *selection)
{
    if (row->ranked) return row->count;
    sg_selection_reset(selection, sg_ranking_floor(ranking, worker, row->source.id));
    sg_offer_row(model, &ranking->filter, row, 0, selection);
    sg_selection_sort(selection);
    return (uint32_t)selection->count;
}

void sg_copy_matches(const sg_row *row, const sg_selection *selection, simgraph_node *targets,
                     double *scores)
{
    if (row->ranked) {
        memcpy(targets, row->targets, row->count * sizeof *targets);
        memcpy(scores, row->scores, row->count * sizeof *scores);
        return;
    }
    for (uint64_t i = 0; i < selection->count; i++) {
        targets[i] = (simgraph_node)selection->ids[i];
        scores[i] = selection->scores[i];
    }
}
