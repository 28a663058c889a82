/* Scores may be similarities or distances, on any scale and with any offset, but modularity needs
 * positive weights. So a match is weighed by its gap g to the node's best score, against the mean
 * gap ḡ of that node's matches:
 *
 *     w = 1 / (1 + (g / ḡ)²).
 *
 * A pair's weight is the sum over its two directions. */
#include "cluster/affinity.h"

#include "model/model.h"
#include "query/table.h"

#include <math.h>

enum { WEIGHT_STEPS = 1024 };

/* A similarity of 0 or less is no reason to be together, even if nothing better was found. */
static uint32_t count_alike(const simgraph_model *model, sg_vector matches)
{
    uint32_t count = matches.count;
    while (count && !model->order.ascending && matches.values[count - 1] <= 0)
        count--;
    return count;
}

static double gap_between(sg_order order, double best, double score)
{
    return sg_rank_key(order, score) == sg_rank_key(order, best) ? 0 : fabs(score - best);
}

/* Turns the table's scores into weights and its targets into positions, in place. */
static void weigh_matches(const simgraph_model *model, const uint32_t *position_of,
                          sg_sparse *table)
{
    uint64_t *offsets = (uint64_t *)table->offsets;
    uint32_t *indices = (uint32_t *)table->indices;
    double *weights = (double *)table->values;
    assert(weights);
    uint64_t filled = 0;
    for (uint32_t row = 0; row < table->size; row++) {
        sg_vector matches = sg_sparse_row(table, row);
        uint32_t count = count_alike(model, matches);
        double best = count ? matches.values[0] : 0;
        double mean_gap = 0;
        for (uint32_t i = 0; i < count; i++)
            mean_gap += gap_between(model->order, best, matches.values[i]) / count;
        bool spread = mean_gap > 0 && isfinite(mean_gap);
        offsets[row] = filled;
        for (uint32_t i = 0; i < count; i++, filled++) {
            double ratio =
                spread ? gap_between(model->order, best, matches.values[i]) / mean_gap : 0;
            indices[filled] = position_of[matches.indices[i]];
            weights[filled] = ceil(WEIGHT_STEPS / (1 + ratio * ratio));
        }
    }
    offsets[table->size] = filled;
}

static simgraph_status find_links(simgraph_context *ctx, sg_arena *arena,
                                  const simgraph_model *model, int type, uint32_t count,
                                  const simgraph_node *nodes, uint32_t k, sg_sparse *links)
{
    sg_arena ranked = {0};
    sg_arena sorted = {0};
    sg_sparse table;
    uint32_t *position_of = SG_NEW(ctx, &ranked, uint32_t, model->graph->adjacency.size);
    if (!position_of) return ranked.status;
    for (uint32_t i = 0; i < count; i++)
        position_of[nodes[i]] = i;
    simgraph_status status = sg_top_k_table(ctx, &ranked, model, type, count, nodes, k, &table);
    if (!status) {
        weigh_matches(model, position_of, &table);
        status = sg_sparse_transpose(ctx, &sorted, &table, &table); /* which sorts the rows */
    }
    sg_arena_free(&ranked);
    if (!status) status = sg_checkpoint(ctx, NULL, 0);
    if (!status) status = sg_sparse_symmetrize(ctx, arena, &table, links);
    sg_arena_free(&sorted);
    return status;
}

simgraph_status sg_affinity_network(simgraph_context *ctx, sg_arena *arena,
                                    const simgraph_model *model, int type, uint32_t count,
                                    const simgraph_node *nodes, uint32_t k,
                                    sg_cluster_graph *network)
{
    double *volumes = SG_NEW(ctx, arena, double, count);
    if (!volumes) return arena->status;
    *network = (sg_cluster_graph){.volumes = volumes};
    simgraph_status status = find_links(ctx, arena, model, type, count, nodes, k, &network->links);
    for (uint32_t node = 0; node < count && !status; node++) {
        volumes[node] = sg_vector_sum(sg_sparse_row(&network->links, node));
        network->total_volume += volumes[node];
    }
    return status;
}
