/* Prepares a local model: its matrix, each row's profile, and the classes of equal profiles. */
#include "base/sort.h"
#include "product/local/kernel.h"

static const sg_model_methods methods = {
    .rows = sg_local_rows,
    .newcomer = sg_local_newcomer,
    .pairs = sg_local_pairs,
    .explain = sg_local_explain,
    .release = sg_pool_release,
};

const sg_local *sg_local_of(const simgraph_model *model)
{
    return model->methods == &methods ? model->state : NULL;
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
    bool overlaps = local->formula->terms != SG_TERM_NONE;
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

static simgraph_status find_profiles(simgraph_context *ctx, simgraph_model *model, sg_local *local)
{
    const sg_local_formula *formula = local->formula;
    uint32_t node_count = local->rows.size;
    double *sizes = formula->size ? SG_NEW(ctx, &model->arena, double, node_count) : NULL;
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

/* A stable sort: by the formula's background order, or by `numbers`, or else by degree. */
static simgraph_status sort_nodes(simgraph_context *ctx, const sg_local *local, bool background,
                                  const double *numbers, simgraph_node *nodes)
{
    sg_arena scratch = {0};
    uint64_t *keys = SG_NEW(ctx, &scratch, uint64_t, local->rows.size);
    if (!keys) return scratch.status;
    double (*order)(sg_profile) = local->formula->background_order;
    for (uint32_t i = 0; i < local->rows.size; i++)
        keys[i] = background ? sg_sort_key(order(sg_local_profile(local, nodes[i])))
                  : numbers  ? sg_sort_key(numbers[nodes[i]])
                             : sg_sparse_degree(&local->rows, nodes[i]);
    simgraph_status status = sg_sort_by_key(ctx, local->rows.size, keys, nodes);
    sg_arena_free(&scratch);
    return status;
}

/* Without weights the sum is the degree, which sorts faster, and most sizes rise with it. */
simgraph_status sg_order_by_size(simgraph_context *ctx, const sg_local *local, simgraph_node *nodes)
{
    for (simgraph_node node = 0; node < local->rows.size; node++)
        nodes[node] = node;
    simgraph_status status =
        sort_nodes(ctx, local, false, local->rows.values ? local->sums : NULL, nodes);
    if (status || !local->formula->needs_sums) return status;
    return sort_nodes(ctx, local, false, local->sizes, nodes);
}

static double background_score(const simgraph_model *model, simgraph_node source,
                               simgraph_node target)
{
    const sg_local *local = model->state;
    return sg_local_score(local, sg_local_profile(local, source), target, 0);
}

/* The sorts are stable, so each class stays together and in order of id. */
static simgraph_status find_classes(simgraph_context *ctx, sg_arena *arena, sg_local *local)
{
    uint32_t node_count = local->rows.size;
    simgraph_node *members = SG_NEW(ctx, arena, simgraph_node, node_count);
    uint32_t *class_of = SG_NEW(ctx, arena, uint32_t, node_count);
    uint32_t *offsets = SG_NEW(ctx, arena, uint32_t, (uint64_t)node_count + 1);
    simgraph_status status = arena->status;
    if (!status) status = sg_order_by_size(ctx, local, members);
    if (!status) status = sort_nodes(ctx, local, true, NULL, members);
    if (status) return status;

    uint32_t count = 0;
    for (uint32_t i = 0; i < node_count; i++) {
        if (i == 0 || !sg_same_class(local, members[i - 1], members[i])) offsets[count++] = i;
        class_of[members[i]] = count - 1;
    }
    offsets[count] = node_count;
    local->background = (sg_background){count, class_of, offsets, members, background_score};
    return SIMGRAPH_OK;
}

simgraph_status sg_local_prepare(simgraph_context *ctx, simgraph_model *model,
                                 const sg_local_formula *formula)
{
    sg_local *local = SG_NEW_ZEROED(ctx, &model->arena, sg_local, 1);
    if (!local) return model->arena.status;
    local->formula = formula;
    model->state = local;
    model->methods = &methods;
    model->ranks_rows = true;
    if (formula->terms != SG_TERM_NONE) model->steps = 1 << 2;

    simgraph_status status = choose_matrix(ctx, model, local);
    if (!status) status = find_profiles(ctx, model, local);
    if (status || !formula->background_order) return status;
    model->signed_scores = true;
    model->background = &local->background;
    return find_classes(ctx, &model->arena, local);
}
