/* Indices that know the nodes' communities. Of a pair's common neighbours, W are those within the
 * community of both nodes, and I the rest:
 *
 *     cn             2 |W| + |I|          Soundarajan and Hopcroft, WWW 2012
 *     ra             Σ_{z in W} 1 / k_z   the same
 *     within-inter   |W| / (|I| + δ)      Valverde-Rebaza and Lopes, SBIA 2012
 *
 * W is the common neighbours along the edges within communities. The first is Σ_z min(B_uz, B_vz),
 * where B weighs those edges 2 and the others 1. */
#include "measures/local/communities.h"

const simgraph_parameter sg_communities_parameter = {
    .name = "communities",
    .summary = "each node's community, as a number, given by a program as a setting",
    .kind = SIMGRAPH_PARAMETER_NODE_VALUES,
    .minimum = -0x1p53,
    .maximum = 0x1p53,
};

const simgraph_parameter sg_within_inter_parameter = {
    .name = "within-inter",
    .summary = "with communities: score those within over the others plus this, such as 0.001",
    .minimum = 1e-100,
    .maximum = 1e100,
};

/* Keeps a matrix's entries within communities or, if `weighs`, gives them twice the others' weight.
 */
static simgraph_status change_matrix(simgraph_context *ctx, sg_arena *arena,
                                     const double *communities, bool weighs, sg_sparse *matrix)
{
    uint64_t entries = sg_sparse_entries(matrix);
    uint64_t *within = SG_NEW_ZEROED(ctx, arena, uint64_t, sg_bit_words(entries));
    double *weights = weighs ? SG_NEW(ctx, arena, double, entries) : NULL;
    if (arena->status) return arena->status;
    for (simgraph_node node = 0; node < matrix->size; node++)
        for (uint64_t entry = matrix->offsets[node]; entry < matrix->offsets[node + 1]; entry++) {
            bool same = communities[node] == communities[matrix->indices[entry]];
            if (same) sg_bit_set(within, entry);
            if (weights) weights[entry] = same ? 2 : 1;
        }
    if (weighs) matrix->values = weights;
    simgraph_status status =
        weighs ? SIMGRAPH_OK : sg_sparse_select(ctx, arena, matrix, within, matrix);
    sg_free(arena, within);
    return status;
}

static simgraph_status change_matrices(simgraph_context *ctx, simgraph_model *model, bool weighs,
                                       sg_local *local)
{
    const sg_argument *communities = sg_argument_named(&model->arguments, "communities");
    if (!communities || !communities->given) return SIMGRAPH_OK;
    if (local->uses_weights)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "give communities or weights=product, not both");
    local->no_newcomers = "a newcomer has no community; leave out the communities";
    bool two_sides = sg_local_has_two_sides(local);
    sg_sparse *matrices[] = {&local->columns, &local->targets.rows, &local->sources.rows};
    simgraph_status status = SIMGRAPH_OK;
    for (size_t i = 0; i < 2U + two_sides && !status; i++)
        status = change_matrix(ctx, &model->arena, communities->values, weighs, matrices[i]);
    if (!two_sides) local->sources = local->targets;
    return status;
}

simgraph_status sg_keep_within_communities(simgraph_context *ctx, simgraph_model *model,
                                           sg_local *local)
{
    return change_matrices(ctx, model, false, local);
}

static double within_over_inter(const simgraph_model *model, double within, double count)
{
    const sg_local *local = model->state;
    return count < local->least_common ? 0 : within / (count - within + local->constants.shrink);
}

simgraph_status sg_count_by_communities(simgraph_context *ctx, simgraph_model *model,
                                        sg_local *local)
{
    static const sg_local_formula minimum = {.terms = SG_TERM_MINIMUM};
    const sg_argument *delta = sg_argument_named(&model->arguments, "within-inter");
    if (!sg_argument_named(&model->arguments, "communities")->given)
        return delta->given
                   ? sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "within-inter needs communities")
                   : SIMGRAPH_OK;
    if (!delta->given) {
        local->formula = &minimum;
        return change_matrices(ctx, model, true, local);
    }
    simgraph_status status = sg_local_count(ctx, model, local);
    local->constants.shrink = delta->number;
    local->adjust = within_over_inter;
    return status ? status : change_matrices(ctx, model, false, local);
}
