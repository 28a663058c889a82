/* Row u of (I − αA)⁻¹ solves (I/α − Aᵀ) x = e_u/α. Row u of (I − αP)⁻¹ is (D/α) y, where
 * (D/α − Aᵀ) y = e_u. Both are M-matrices on the graph's own arrays. */
#include "measures/walk/resolvent.h"

#include "base/bits.h"

#include <math.h>

const simgraph_parameter sg_damping_parameter = {
    .name = "alpha",
    .summary = "the chance that the walk goes on at each step",
    .default_value = "0.85",
    .maximum = 1,
    .excludes_minimum = true,
    .excludes_maximum = true,
};

const simgraph_parameter sg_epsilon_parameter = {
    .name = "epsilon",
    .summary = "approximate by local push, until each residual is under this times the degree",
    .minimum = 1e-30,
    .maximum = 1,
};

static uint64_t count_distinct(uint64_t count, const simgraph_node *nodes, uint64_t *seen)
{
    uint64_t distinct = 0;
    for (uint64_t i = 0; i < count; i++) {
        distinct += !sg_bit(seen, nodes[i]);
        sg_bit_set(seen, nodes[i]);
    }
    return distinct;
}

/* An iteration solves once for each column, so a symmetric matrix is read the other way round if
 * that takes far fewer. The tolerance is of a column's largest entry, and must be tightened to be
 * of the largest score in the source's row. */
static void orient(const sg_resolvent *self, uint64_t *seen, sg_pair_request *request)
{
    const sg_system *system = &self->system;
    if (!system->symmetric || system->contraction == 0) return;
    double share = 1;
    for (uint64_t i = 0; self->scaled && i < request->count; i++)
        share =
            fmin(share, system->diagonal[request->columns[i]] / system->diagonal[request->rows[i]]);
    uint64_t *other_seen = seen + sg_bit_words(system->links.size);
    if (count_distinct(request->count, request->rows, seen) <
        count_distinct(request->count, request->columns, other_seen) / 2) {
        const simgraph_node *sources = request->columns;
        request->columns = request->rows;
        request->rows = sources;
        share = 1 - system->contraction; /* a row's largest score is from 1 to 1/share */
    }
    request->goal = request->tolerance * share;
    request->tolerance = fmin(fmax(request->goal, 1e-13), request->tolerance);
}

static simgraph_status pairs(simgraph_context *ctx, const simgraph_model *model, uint64_t count,
                             const simgraph_node *sources, const simgraph_node *targets,
                             double *scores)
{
    const sg_resolvent *self = model->state;
    const sg_system *system = &self->system;
    sg_arena scratch = {0};
    uint64_t *seen = SG_NEW_ZEROED(ctx, &scratch, uint64_t, 2 * sg_bit_words(system->links.size));
    sg_pair_request request = {.count = count,
                               .rows = targets,
                               .columns = sources,
                               .tolerance = self->tolerance,
                               .estimates = SG_NEW(ctx, &scratch, sg_inexact, count)};
    simgraph_status status = scratch.status;
    if (!status) {
        orient(self, seen, &request);
        status = sg_inverse_pairs(ctx, self->solver, &request);
    }
    for (uint64_t i = 0; i < count && !status; i++) {
        double scale = self->scaled ? system->diagonal[targets[i]] : 1;
        scores[i] = request.estimates[i].value * scale * *sg_resolvent_side(self, sources[i]);
        if (scores[i] < 0) scores[i] = 0;
        if (!isfinite(scores[i])) status = sg_fail_overflow(ctx);
    }
    sg_arena_free(&scratch);
    return status;
}

static void release(simgraph_model *model)
{
    sg_solver_free(((sg_resolvent *)model->state)->solver);
}

/* With `whole_rows`, pairs are read from rows. */
static simgraph_status install(simgraph_context *ctx, simgraph_model *model, sg_resolvent state,
                               bool whole_rows)
{
    sg_resolvent *self = SG_NEW(ctx, &model->arena, sg_resolvent, 1);
    if (!self) return model->arena.status;
    *self = state;
    self->tolerance = sg_argument_named(&model->arguments, "tolerance")->number;
    self->method = (sg_method)sg_argument_named(&model->arguments, "solver")->choice;
    if (self->divided) self->tolerance /= 2; /* the sum has the same error */
    const sg_argument *epsilon = sg_argument_named(&model->arguments, "epsilon");
    if (epsilon && epsilon->given) {
        self->epsilon = epsilon->number;
        bool bounded = self->scaled && self->system.symmetric && !self->arcs.values;
        model->report =
            bounded ? "local push: each score is within epsilon times the target's degree"
                    : "local push: scores are off by what residuals under epsilon times the degree "
                      "would add";
    }
    model->state = self;
    self->methods = (sg_model_methods){.rows = sg_resolvent_rows,
                                       .pairs = whole_rows || self->epsilon > 0 ? NULL : pairs,
                                       .newcomer = sg_resolvent_seeded_row,
                                       .prepare = sg_resolvent_settle,
                                       .save = sg_resolvent_save,
                                       .load = sg_resolvent_load,
                                       .release = release};
    model->methods = &self->methods;
    return sg_solver_new(ctx, &self->system, self->method, &self->solver);
}

simgraph_status sg_resolvent_prepare(simgraph_context *ctx, simgraph_model *model,
                                     const sg_system *system, double leak)
{
    sg_resolvent state = {
        .system = *system, .side = leak, .arcs = system->links, .amplification = 1 / leak};
    return install(ctx, model, state, false);
}

/* A bound on the entries of (I − αA)⁻¹, or 0: 1/(1 − α‖A‖), in a norm that is known. */
static double largest_entry(const sg_sparse *matrix, bool symmetric, sg_attenuation attenuation)
{
    double norm = symmetric ? attenuation.contraction : 0;
    for (uint32_t node = 0; !symmetric && node < matrix->size && norm < 1; node++)
        norm = fmax(norm, attenuation.per_arc * sg_vector_sum(sg_sparse_row(matrix, node)));
    return norm < 1 ? 1 / (1 - norm) : 0;
}

simgraph_status sg_resolvent_of_arcs(simgraph_context *ctx, simgraph_model *model,
                                     const sg_sparse *matrix, const sg_sparse *transpose,
                                     sg_attenuation attenuation)
{
    double *diagonal = SG_NEW(ctx, &model->arena, double, matrix->size);
    if (!diagonal) return model->arena.status;
    double inverse = 1 / attenuation.per_arc;
    for (uint32_t node = 0; node < matrix->size; node++)
        diagonal[node] = inverse;
    bool symmetric = matrix->indices == transpose->indices;
    sg_resolvent state = {.system = {.links = *transpose,
                                     .symmetric = symmetric,
                                     .diagonal = diagonal,
                                     .contraction = attenuation.contraction},
                          .side = inverse,
                          .arcs = *matrix,
                          .amplification = largest_entry(matrix, symmetric, attenuation) / inverse};
    return install(ctx, model, state, false);
}

simgraph_status sg_resolvent_of_walk(simgraph_context *ctx, simgraph_model *model, bool unit_sums)
{
    double alpha = fmax(sg_argument_named(&model->arguments, "alpha")->number, 1e-200);
    sg_sparse matrix;
    sg_system system = {.contraction = alpha};
    simgraph_status status = sg_model_matrix(ctx, model, &matrix, &system.links);
    if (status) return status;
    system.symmetric = matrix.indices == system.links.indices;
    double *diagonal = SG_NEW(ctx, &model->arena, double, matrix.size);
    double *excess = system.symmetric ? SG_NEW(ctx, &model->arena, double, matrix.size) : NULL;
    uint64_t *isolated = SG_NEW_ZEROED(ctx, &model->arena, uint64_t, sg_bit_words(matrix.size));
    if (model->arena.status) return model->arena.status;
    system.diagonal = diagonal;
    system.excess = excess;

    /* A row sums to 1/(1 − α), unless its walk can vanish at a node without arcs. */
    sg_resolvent state = {.system = system,
                          .side = 1,
                          .unit_sums = unit_sums,
                          .arcs = matrix,
                          .amplification = 1 / (1 - alpha),
                          .scaled = true,
                          .isolated = isolated,
                          .least_diagonal = INFINITY};
    for (uint32_t node = 0; node < matrix.size; node++) {
        double strength = sg_vector_sum(sg_sparse_row(&matrix, node));
        diagonal[node] = strength > 0 ? strength / alpha : 1;
        state.greatest_diagonal = SG_MAX(state.greatest_diagonal, strength / alpha);
        if (excess) state.diagonal_sum += strength / alpha;
        if (excess) excess[node] = strength > 0 ? diagonal[node] * (1 - alpha) : 1;
        if (strength > 0)
            state.least_diagonal = SG_MIN(state.least_diagonal, diagonal[node]);
        else if (sg_sparse_degree(&system.links, node))
            state.divided = unit_sums;
        else
            sg_bit_set(isolated, node);
    }
    if (unit_sums && !state.divided) state.side = 1 - alpha;
    /* Entries of M⁻¹ are judged before they are scaled, which uneven scales would not forgive. */
    return install(ctx, model, state,
                   state.divided || state.greatest_diagonal > 1e5 * state.least_diagonal);
}
