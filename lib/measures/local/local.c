/* The parameters that all local measures have, and the matrices that those choose. */
#include "measures/local/local.h"

const simgraph_parameter sg_local_parameter[] = {
    {.name = "direction",
     .summary = "which arcs of a directed graph to follow; through counts z where u -> z -> v",
     .kind = SIMGRAPH_PARAMETER_CHOICE,
     .default_value = "out",
     .choices = "out|in|both|through"},
    {.name = "via",
     .summary = "compare by the neighbours of this type only",
     .kind = SIMGRAPH_PARAMETER_TYPE},
    {.name = "min-common",
     .summary = "the fewest common neighbours that are evidence",
     .kind = SIMGRAPH_PARAMETER_INTEGER,
     .default_value = "0",
     .maximum = SG_MAX_NODES},
    {.name = "degrees",
     .summary = "for a shard of a larger graph: each node's degree there",
     .kind = SIMGRAPH_PARAMETER_NODE_VALUES,
     .maximum = INFINITY},
    {.name = "total-nodes",
     .summary = "for a shard: the larger graph's number of nodes",
     .kind = SIMGRAPH_PARAMETER_INTEGER,
     .minimum = 1,
     .maximum = 1e15},
    {.name = "total-degree",
     .summary = "for a shard: the sum of the larger graph's degrees",
     .kind = SIMGRAPH_PARAMETER_INTEGER,
     .maximum = INFINITY},
};

static const simgraph_parameter shrink_parameter = {
    .name = "shrink",
    .summary = "a number to add to the denominator, so that little evidence counts for less",
    .default_value = "0",
    .maximum = 1e100,
};

const simgraph_parameter *const sg_local_parameters[] = {SG_LOCAL_PARAMETERS};
const simgraph_parameter *const sg_ratio_parameters[] = {&shrink_parameter, SG_LOCAL_PARAMETERS};

/* Leaves only the columns of one type in a matrix. */
static simgraph_status keep_type(simgraph_context *ctx, simgraph_model *model, int type,
                                 sg_sparse *matrix)
{
    uint64_t entries = sg_sparse_entries(matrix);
    uint64_t *keep = SG_NEW_ZEROED(ctx, &model->arena, uint64_t, sg_bit_words(entries));
    if (!keep) return model->arena.status;
    for (uint64_t entry = 0; entry < entries; entry++)
        if (model->graph->nodes.types[matrix->indices[entry]] == type) sg_bit_set(keep, entry);
    simgraph_status status = sg_sparse_select(ctx, &model->arena, matrix, keep, matrix);
    sg_free(&model->arena, keep);
    return status;
}

static simgraph_status choose_matrices(simgraph_context *ctx, simgraph_model *model,
                                       sg_local *local)
{
    sg_sparse *sources = &local->sources.rows;
    sg_sparse *targets = &local->targets.rows;
    bool through =
        model->graph->directed &&
        sg_argument_named(&model->arguments, "direction")->choice == SG_DIRECTION_THROUGH;
    bool transposes = through || local->formula->terms != SG_TERM_NONE;
    simgraph_status status =
        sg_model_matrix(ctx, model, sources, transposes ? &local->columns : NULL);
    if (status) return status;
    const sg_argument *weights = sg_argument_named(&model->arguments, "weights");
    local->uses_weights = !weights || weights->choice != 0;
    if (!local->uses_weights) sources->values = local->columns.values = NULL;
    if (through) {
        *targets = local->columns;
        local->columns = *sources;
    }
    local->via = sg_argument_named(&model->arguments, "via")->choice;
    if (local->via != SG_ANY_TYPE) status = keep_type(ctx, model, local->via, sources);
    if (local->via != SG_ANY_TYPE && through && !status)
        status = keep_type(ctx, model, local->via, targets);
    if (!through) *targets = *sources;
    return status;
}

static simgraph_status count_columns(simgraph_context *ctx, const simgraph_model *model,
                                     sg_local *local)
{
    uint32_t count = local->targets.rows.size;
    for (simgraph_node node = 0; local->via != SG_ANY_TYPE && node < local->targets.rows.size;
         node++)
        count -= model->graph->nodes.types[node] != local->via;
    const sg_argument *total = sg_argument_named(&model->arguments, "total-nodes");
    local->constants.n = total->given ? total->number : count;
    if (local->constants.n >= count) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "total-nodes is less than the shard's own %u",
                   count);
}

static double require_common(const simgraph_model *model, double score, double count)
{
    return count < ((const sg_local *)model->state)->least_common ? model->absent : score;
}

simgraph_status sg_local_count(simgraph_context *ctx, simgraph_model *model, sg_local *local)
{
    static const sg_local_formula counting = {.terms = SG_TERM_PRODUCT};
    if (local->counts) return SIMGRAPH_OK;
    sg_local *counts = SG_NEW(ctx, &model->arena, sg_local, 1);
    if (!counts) return model->arena.status;
    *counts = (sg_local){.formula = &counting,
                         .sources.rows = local->sources.rows,
                         .targets.rows = local->targets.rows,
                         .columns = local->columns};
    counts->sources.rows.values = counts->targets.rows.values = counts->columns.values = NULL;
    local->counts = counts;
    local->adjust = require_common;
    return SIMGRAPH_OK;
}

simgraph_status sg_local_new(simgraph_context *ctx, simgraph_model *model,
                             const sg_local_formula *formula, sg_local **made)
{
    sg_local *local = *made = SG_NEW_ZEROED(ctx, &model->arena, sg_local, 1);
    sg_local_formula *own = SG_NEW(ctx, &model->arena, sg_local_formula, 1);
    if (!local || !own) return model->arena.status;
    *own = *formula;
    local->formula = own;
    const sg_argument *shrink = sg_argument_named(&model->arguments, "shrink");
    local->constants.shrink = shrink ? shrink->number : 0;
    local->least_common = sg_argument_named(&model->arguments, "min-common")->number;
    /* Pairs without a common neighbour then have no evidence, as in most measures anyway. */
    bool counts = local->least_common > (formula->background_order ? 0 : 1);
    if (counts) own->background_order = NULL;
    if (counts && own->terms == SG_TERM_NONE) own->terms = SG_TERM_PRODUCT;

    simgraph_status status = choose_matrices(ctx, model, local);
    if (!status) status = count_columns(ctx, model, local);
    return !status && counts ? sg_local_count(ctx, model, local) : status;
}
