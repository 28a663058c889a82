/* rp3: a random walk of three steps, with popular targets marked down.
 *
 *     score = Q W,  W_iv = (Q²)_iv / k_v^β
 *
 * Q is the walk's matrix P with each entry raised to the power α, and k_v is the number of arcs
 * into v. With a `keep` below the number of nodes, each row of W has only its largest entries off
 * the diagonal. See Paudel et al., ACM TiiS 7(1), 2016. */
#include "measures/local/local.h"
#include "measures/voting/votes.h"
#include "measures/walk/transition.h"
#include "product/walks.h"

static const simgraph_parameter beta_parameter = {
    .name = "beta",
    .summary = "how much a target's degree counts against it",
    .default_value = "0.5",
    .maximum = 16,
};

static const simgraph_parameter alpha_parameter = {
    .name = "alpha",
    .summary = "the power to which the chance of each step is raised",
    .default_value = "1",
    .maximum = 4,
};

static const simgraph_parameter keep_parameter = {
    .name = "keep",
    .summary = "how many nearest items each item keeps; by default all",
    .kind = SIMGRAPH_PARAMETER_INTEGER,
    .minimum = 1,
    .maximum = SG_MAX_NODES,
};

static const simgraph_parameter *const parameters[] = {
    &beta_parameter, &alpha_parameter, &keep_parameter, &sg_direction_parameter, NULL};

static double number(const simgraph_model *model, const char *name)
{
    return sg_argument_named(&model->arguments, name)->number;
}

/* Replaces numbers by a copy that is raised to a power. */
static simgraph_status raise_all(simgraph_context *ctx, sg_arena *arena, uint64_t count,
                                 double power, const double **numbers)
{
    const double limit = 1e75; /* so that no product of four overflows */
    if (!*numbers || power == 1) return arena->status;
    double *raised = SG_NEW(ctx, arena, double, count);
    if (!raised) return arena->status;
    for (uint64_t i = 0; i < count; i++) {
        raised[i] = (*numbers)[i] > 0 ? pow((*numbers)[i], power) : 0;
        if ((*numbers)[i] > 0 && (raised[i] > limit || raised[i] * limit < 1))
            return sg_fail(ctx, SIMGRAPH_ERROR_LIMIT,
                           "the weights are too far from 1 for this alpha; rescale the weights");
    }
    *numbers = raised;
    return SIMGRAPH_OK;
}

/* Sets a model's walks to Q³, as diag(scales) × matrix, with k^exponent as the targets' scales. */
static simgraph_status prepare_steps(simgraph_context *ctx, simgraph_model *model, double exponent)
{
    simgraph_status status = sg_walks_prepare(ctx, model, 3);
    if (status) return status;
    sg_walks *walks = model->state;
    sg_arena *arena = &model->arena;
    uint32_t size = walks->matrix.size;
    uint64_t entries = sg_sparse_entries(&walks->matrix);
    bool symmetric = walks->matrix.values == walks->transpose.values;
    walks->power = number(model, "alpha");
    walks->scales = sg_model_transition_scales(ctx, model, &walks->matrix);
    walks->target_scales = sg_walks_degree_powers(ctx, model, exponent);
    if (arena->status) return arena->status;
    status = raise_all(ctx, arena, size, walks->power, &walks->scales);
    if (!status) status = raise_all(ctx, arena, entries, walks->power, &walks->matrix.values);
    if (symmetric) walks->transpose.values = walks->matrix.values;
    if (status || symmetric) return status;
    return raise_all(ctx, arena, entries, walks->power, &walks->transpose.values);
}

/* Q's entries themselves, or those of its transpose. */
static sg_sparse step_chances(simgraph_context *ctx, sg_arena *arena, sg_sparse matrix,
                              const double *scales, bool transposed)
{
    double *values = SG_NEW(ctx, arena, double, sg_sparse_entries(&matrix));
    for (simgraph_node row = 0; values && row < matrix.size; row++)
        for (uint64_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; entry++)
            values[entry] =
                sg_sparse_value(&matrix, entry) * scales[transposed ? matrix.indices[entry] : row];
    matrix.values = values;
    return matrix;
}

/* W is a local measure: the overlap of a row of Q with a column of Q, over the target's size k^β.
 */
static double score(sg_local_pair pair)
{
    return pair.overlap / pair.v.size;
}

static void score_block(const sg_pair_block *block)
{
    sg_score_each(block, score);
}

static sg_overlap_bound bound(double wanted, sg_local_pair pair)
{
    (void)pair;
    return sg_linear_bound(0, wanted);
}

static simgraph_status init_two_steps(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_local_formula formula = {SG_TERM_PRODUCT, NULL, score, score_block,
                                             .bound = bound};
    simgraph_status status = prepare_steps(ctx, model, number(model, "beta"));
    if (status) return status;
    const sg_walks *walks = model->state;
    sg_local *local = SG_NEW(ctx, &model->arena, sg_local, 1);
    sg_sparse steps = step_chances(ctx, &model->arena, walks->matrix, walks->scales, false);
    if (model->arena.status) return model->arena.status;
    *local = (sg_local){.formula = &formula,
                        .sources.rows = steps,
                        .targets = {walks->transpose, walks->target_scales, NULL},
                        .columns = walks->matrix,
                        .factors = walks->scales,
                        .via = SG_ANY_TYPE};
    return sg_local_start(ctx, model, local);
}

/* With `keep`, the source's items vote for the items that are nearest to them by W. */
static simgraph_status prepare_votes(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_measure two_steps = {.about.name = "keep",
                                         .parameters = parameters,
                                         .init = init_two_steps,
                                         .weighs_edges = true};
    sg_spec spec = model->arguments;
    spec.measure = &two_steps;
    sg_votes *votes = NULL;
    simgraph_status status = sg_votes_new(ctx, model, &votes);
    if (!status) status = sg_model_new(ctx, model->graph, &spec, &votes->peers.base);
    if (status) return status;
    const sg_local *local = sg_local_of(votes->peers.base);
    votes->links = local->sources.rows;
    if (!model->graph->directed)
        votes->reverse_links =
            step_chances(ctx, &model->arena, local->targets.rows, local->factors, true);
    votes->target_side = votes->walks = votes->peers.any_type = true;
    votes->power = number(model, "alpha");
    votes->peers.k = (uint32_t)number(model, "keep");
    model->steps = 1 << 3;
    return sg_peers_start(ctx, model, &votes->peers);
}

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_model_methods methods = {SG_WALKS_METHODS};
    if (number(model, "keep") < model->graph->adjacency.size) return prepare_votes(ctx, model);
    model->methods = &methods;
    return prepare_steps(ctx, model, -number(model, "beta"));
}

const sg_measure sg_rp3_measure = {
    .about = {.name = "rp3",
              .summary = "a random walk of three steps, divided by a power of the target's degree"},
    .parameters = parameters,
    .init = init,
    .also_called = "rp3beta|p3alpha",
    .grids = SG_GRIDS({"beta", NULL, 4, 9, {0, 0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1}},
                      {"alpha", NULL, 3, 6, {0.4, 0.6, 0.8, 1, 1.2, 1.5}},
                      {"keep", NULL, 3, 7, {25, 50, 100, 200, 400, 800, 1e9}}),
    .follows_edits = true,
    .row_cost = SG_COST_THREE_STEPS,
    .baseline = {SG_BASELINE_ALWAYS, 11},
};
