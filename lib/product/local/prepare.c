/* Prepares a local model: each row's profile, and the classes of equal profiles. */
#include "base/sort.h"
#include "model/update.h"
#include "product/local/kernel.h"

static const sg_model_methods methods = {
    .rows = sg_local_rows,
    .newcomer = sg_local_newcomer,
    .pairs = sg_local_pairs,
    .explain = sg_local_explain,
    .prepare = sg_local_index_prepare,
    .release = sg_pool_release,
};

const sg_local *sg_local_of(const simgraph_model *model)
{
    return model->methods == &methods ? model->state : NULL;
}

/* Whether a double holds n times the products of such rows' sums without rounding. */
static bool is_exact(sg_vector row, double n)
{
    for (uint32_t i = 0; i < row.count; i++)
        if (row.values[i] != floor(row.values[i])) return false;
    double sum = sg_vector_sum(row);
    return sum * sum * n < 0x1p52;
}

simgraph_status sg_local_check_weights(simgraph_context *ctx, const sg_local *local, sg_vector row,
                                       double *cancellation_limit)
{
    const double limit = 1e130;
    if (!row.values || row.count == 0) return SIMGRAPH_OK;
    if (local->formula->recompute && *cancellation_limit == 0 && !is_exact(row, local->constants.n))
        *cancellation_limit = 1e-3;
    double largest = sg_vector_largest(row);
    if (largest <= limit && (largest * limit >= 1 || !local->formula->divides_products))
        return SIMGRAPH_OK;
    return sg_fail(
        ctx, SIMGRAPH_ERROR_LIMIT,
        "a node's largest weight is %g, past this measure's limit of %g; rescale the weights",
        largest, largest > 1 ? limit : 1 / limit);
}

static simgraph_status find_profiles(simgraph_context *ctx, simgraph_model *model, sg_local *local,
                                     sg_local_side *side)
{
    const sg_local_formula *formula = local->formula;
    const sg_sparse rows = side->rows;
    /* The cancellation limit, and sizes that go with sums, depend on all the rows, so none of those
     * is kept. */
    const sg_contents contents = {side == &local->targets ? "target sizes" : "source sizes",
                                  formula->size ? sizeof(double) : 0,
                                  formula->recompute || formula->needs_sums ? NAN : 0};
    sg_node_list stale;
    double *sizes = sg_model_items(ctx, model, contents, &stale);
    double *sums = formula->needs_sums ? SG_NEW(ctx, &model->arena, double, rows.size) : NULL;
    if (!formula->size) sizes = NULL;
    simgraph_status status = model->arena.status;
    uint32_t longest = local->longest_row;
    for (uint32_t i = 0; i < stale.count && !status; i++) {
        simgraph_node node = sg_node_at(stale, i);
        sg_vector row = sg_sparse_row(&rows, node);
        longest = SG_MAX(longest, row.count);
        if (row.values)
            status = sg_local_check_weights(ctx, local, row, &local->constants.cancellation_limit);
        if (sizes) sizes[node] = formula->size(row, local->constants.n);
        if (sums) sums[node] = sg_vector_sum(row);
    }
    local->longest_row = longest;
    if (sizes) side->sizes = sizes;
    side->sums = sums ? sums : side->sizes; /* a stand-in that spares kernels a test */
    return status;
}

double sg_recompute_score(const sg_local *local, sg_profile source, sg_vector links,
                          simgraph_node target)
{
    sg_local_pair pair = local->constants;
    pair.u = source;
    pair.v = sg_profile_of(&local->targets, target);
    return local->formula->recompute(links, sg_sparse_row(&local->targets.rows, target), pair);
}

/* A stable sort: by a function of the profile, or by `numbers`, or else by degree. */
static simgraph_status sort_nodes(simgraph_context *ctx, const sg_local_side *side,
                                  double (*order)(sg_profile), const double *numbers,
                                  simgraph_node *nodes)
{
    sg_arena scratch = {0};
    uint64_t *keys = SG_NEW(ctx, &scratch, uint64_t, side->rows.size);
    if (!keys) return scratch.status;
    for (uint32_t i = 0; i < side->rows.size; i++)
        keys[i] = order     ? sg_sort_key(order(sg_profile_of(side, nodes[i])))
                  : numbers ? sg_sort_key(numbers[nodes[i]])
                            : sg_sparse_degree(&side->rows, nodes[i]);
    simgraph_status status = sg_sort_by_key(ctx, side->rows.size, keys, nodes);
    sg_arena_free(&scratch);
    return status;
}

/* Without weights the sum is the degree, which sorts faster. Sizes rise with it, unless the formula
 * needs both. */
simgraph_status sg_sort_by_size(simgraph_context *ctx, const sg_local *local,
                                const sg_local_side *side, simgraph_node *nodes)
{
    simgraph_status status =
        sort_nodes(ctx, side, NULL, side->rows.values ? side->sums : NULL, nodes);
    if (status || !local->formula->needs_sums) return status;
    return sort_nodes(ctx, side, NULL, side->sizes, nodes);
}

simgraph_status sg_order_by_size(simgraph_context *ctx, const sg_local *local, simgraph_node *nodes)
{
    for (simgraph_node node = 0; node < local->targets.rows.size; node++)
        nodes[node] = node;
    return sg_sort_by_size(ctx, local, &local->targets, nodes);
}

static double background_score(const simgraph_model *model, simgraph_node source,
                               simgraph_node target)
{
    const sg_local *local = model->state;
    return sg_quick_score(local, sg_profile_of(&local->sources, source), &local->constants, target,
                          0);
}

/* The sorts are stable, so each class stays together and in order of id. A class serves sources
 * too, so its nodes have equal profiles on both sides. */
static simgraph_status find_classes(simgraph_context *ctx, sg_arena *arena, sg_local *local)
{
    uint32_t node_count = local->targets.rows.size;
    simgraph_node *members = SG_NEW(ctx, arena, simgraph_node, node_count);
    uint32_t *class_of = SG_NEW(ctx, arena, uint32_t, node_count);
    uint32_t *offsets = SG_NEW(ctx, arena, uint32_t, (uint64_t)node_count + 1);
    simgraph_status status = arena->status;
    for (simgraph_node node = 0; node < node_count && !status; node++)
        members[node] = node;
    if (!status && sg_local_has_two_sides(local))
        status = sg_sort_by_size(ctx, local, &local->sources, members);
    if (!status) status = sg_sort_by_size(ctx, local, &local->targets, members);
    if (!status)
        status = sort_nodes(ctx, &local->targets, local->formula->background_order, NULL, members);
    if (status) return status;

    uint32_t count = 0;
    for (uint32_t i = 0; i < node_count; i++) {
        if (i == 0 || !sg_same_class(&local->targets, members[i - 1], members[i]) ||
            !sg_same_class(&local->sources, members[i - 1], members[i]))
            offsets[count++] = i;
        class_of[members[i]] = count - 1;
    }
    offsets[count] = node_count;
    local->background = (sg_background){count, class_of, offsets, members, background_score};
    return SIMGRAPH_OK;
}

simgraph_status sg_local_start(simgraph_context *ctx, simgraph_model *model, sg_local *local)
{
    model->state = local;
    model->methods = &methods;
    model->ranks_rows = !local->counts;
    if (local->formula->terms != SG_TERM_NONE) model->steps = 1 << 2;
    const sg_edited *edited = model->graph->edited;
    if (edited) local->longest_row = edited->longest_row;
    for (simgraph_node node = 0; local->counts && !edited && node < local->sources.rows.size;
         node++)
        local->longest_row =
            SG_MAX(local->longest_row, sg_sparse_degree(&local->counts->sources.rows, node));

    simgraph_status status = find_profiles(ctx, model, local, &local->targets);
    if (!sg_local_has_two_sides(local) && local->formula->size)
        local->sources = local->targets;
    else if (!status && (sg_local_has_two_sides(local) || local->sources.sizes))
        status = find_profiles(ctx, model, local, &local->sources);
    if (status || !local->formula->background_order) return status;
    model->signed_scores = true;
    model->background = &local->background;
    return find_classes(ctx, &model->arena, local);
}
