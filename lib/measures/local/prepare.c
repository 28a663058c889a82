/* Prepares a local model: its matrix, each row's profile, and its methods. */
#include "measures/local/classes.h"
#include "measures/local/pairs.h"
#include "measures/local/rows.h"
#include "measures/local/workspace.h"

const simgraph_parameter sg_via_parameter = {
    .name = "via",
    .summary = "compare by the neighbours of this type only",
    .kind = SIMGRAPH_PARAMETER_TYPE,
};

const simgraph_parameter sg_shard_parameters[3] = {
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

const simgraph_parameter *const sg_local_parameters[] = {SG_LOCAL_PARAMETERS};

static const sg_model_methods methods = {
    .rows = sg_local_rows,
    .newcomer = sg_local_newcomer,
    .pairs = sg_local_pairs,
    .explain = sg_local_explain,
    .release = sg_workspaces_free,
};

const sg_local *sg_local_of(const simgraph_model *model)
{
    return model->methods == &methods ? model->state : NULL;
}

double sg_row_sum(sg_vector row, double columns)
{
    (void)columns;
    return sg_vector_sum(row);
}

double sg_row_squares(sg_vector row, double columns)
{
    (void)columns;
    if (!row.values) return row.count;
    double squares = 0;
    for (uint32_t i = 0; i < row.count; i++)
        squares += row.values[i] * row.values[i];
    return squares;
}

simgraph_status sg_local_check_weights(simgraph_context *ctx, const sg_local *local, sg_vector row)
{
    const double limit = 1e130;
    if (!row.values || row.count == 0) return SIMGRAPH_OK;
    double largest = sg_vector_largest(row);
    if (largest <= limit && (largest * limit >= 1 || !local->formula->divides_products))
        return SIMGRAPH_OK;
    return sg_fail(
        ctx, SIMGRAPH_ERROR_LIMIT,
        "a node's largest weight is %g, past this measure's limit of %g; rescale the weights",
        largest, largest > 1 ? limit : 1 / limit);
}

/* Leaves only the `via` type's columns in the rows, and counts those columns. */
static simgraph_status keep_via(simgraph_context *ctx, simgraph_model *model, sg_local *local)
{
    const uint8_t *types = model->graph->nodes.types;
    uint64_t entries = sg_sparse_entries(&local->rows);
    uint64_t *keep = SG_NEW_ZEROED(ctx, &model->arena, uint64_t, sg_bit_words(entries));
    if (!keep) return model->arena.status;
    for (uint64_t entry = 0; entry < entries; entry++)
        if (types[local->rows.indices[entry]] == local->via) sg_bit_set(keep, entry);
    local->column_count = 0;
    for (simgraph_node node = 0; node < local->rows.size; node++)
        local->column_count += types[node] == local->via;
    simgraph_status status = sg_sparse_select(ctx, &model->arena, &local->rows, keep, &local->rows);
    sg_free(&model->arena, keep);
    return status;
}

static simgraph_status choose_matrix(simgraph_context *ctx, simgraph_model *model, sg_local *local)
{
    bool overlaps = local->formula->overlap != SG_TERM_NONE;
    simgraph_status status =
        sg_model_matrix(ctx, model, &local->rows, overlaps ? &local->columns : NULL);
    if (status) return status;
    const sg_argument *weights = sg_argument_named(&model->arguments, "weights");
    local->uses_weights = !weights || weights->choice != 0;
    if (!local->uses_weights) local->rows.values = local->columns.values = NULL;

    local->column_count = local->rows.size;
    local->via = sg_argument_named(&model->arguments, "via")->choice;
    if (local->via != SG_ANY_TYPE) status = keep_via(ctx, model, local);
    const sg_argument *total = sg_argument_named(&model->arguments, "total-nodes");
    if (status || !total->given) return status;
    if (total->number < local->column_count)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "total-nodes is less than the shard's own %.0f", local->column_count);
    local->column_count = total->number;
    return SIMGRAPH_OK;
}

static simgraph_status measure_rows(simgraph_context *ctx, simgraph_model *model, sg_local *local)
{
    const sg_formula *formula = local->formula;
    uint32_t node_count = local->rows.size;
    double *sizes =
        formula->size ? SG_NEW_ZEROED(ctx, &model->arena, double, node_count + SG_PADDING) : NULL;
    double *sums = formula->needs_sums ? SG_NEW(ctx, &model->arena, double, node_count) : NULL;
    simgraph_status status = model->arena.status;
    uint32_t longest = 0;
    for (simgraph_node node = 0; node < node_count && !status; node++) {
        sg_vector row = sg_sparse_row(&local->rows, node);
        longest = SG_MAX(longest, row.count);
        if (row.values) status = sg_local_check_weights(ctx, local, row);
        if (sizes) sizes[node] = formula->size(row, local->column_count);
        if (sums) sums[node] = sg_vector_sum(row);
    }
    local->longest_row = longest;
    local->sizes = sizes;
    local->sums = sums ? sums : sizes; /* a stand-in that spares kernels a test */
    return status;
}

static double background_score(const simgraph_model *model, simgraph_node source,
                               simgraph_node target)
{
    const sg_local *local = model->state;
    return sg_local_score(local, sg_local_profile(local, source), target, 0);
}

simgraph_status sg_local_prepare(simgraph_context *ctx, simgraph_model *model,
                                 const sg_formula *formula)
{
    sg_local *local = SG_NEW_ZEROED(ctx, &model->arena, sg_local, 1);
    if (!local) return model->arena.status;
    local->formula = formula;
    model->state = local;
    model->methods = &methods;
    model->ranks_rows = true;
    if (formula->overlap != SG_TERM_NONE) model->steps = 1 << 2;

    simgraph_status status = choose_matrix(ctx, model, local);
    if (!status) status = measure_rows(ctx, model, local);
    if (status || !formula->background_order) return status;
    model->signed_scores = true;
    model->background = &local->background;
    local->background.score = background_score;
    return sg_classes_new(ctx, &model->arena, local, &local->background);
}
