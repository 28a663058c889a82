/* The targets of least resistance from a few sources, without the diagonal of the Green's function.
 *
 * By Dirichlet's principle, R(u, v) ≥ 2 (f_u − f_v) − fᵀLf for any f. Take f = φ − βψ, with the
 * best β. One solve gives φ, from Lφ = e_u − π, where π is each node's share of the volume. ψ is 1
 * at v, A_vw / s_w at each neighbour w other than u, and 0 elsewhere. Then
 *
 *     R(u, v) ≥ φ_u + πᵀφ − 2 φ_v + (1 − πᵀψ)² / ψᵀLψ,   ψᵀLψ ≤ s_v − Σ_w A_vw² / s_w.
 *
 * Targets are scored exactly in the order of that bound, until it passes the k-th best score. In a
 * social graph that leaves some dozens: the hubs, and the source's close neighbours. */
#include "base/sort.h"
#include "measures/laplacian/green.h"
#include "model/selection.h"

enum { SPARE_TARGETS = 15 /* that are expected to be scored, beyond those that rank */ };

#define BOUND_TOLERANCE 1e-6

typedef struct nearest_search {
    const simgraph_model *model;
    const sg_row_request *request;
    sg_subsystem *subsystem;
    double *bounds;    /* φ, and then each target's bound */
    uint64_t *keys;    /* for the admitted targets, */
    uint32_t *targets; /* which these list by rising bound */
    sg_subsystem_pairs pairs;
    sg_selection best;
} nearest_search;

/* The last term of the bound. */
static double own_resistance(const sg_subsystem *subsystem, double volume, uint32_t source,
                             uint32_t target)
{
    sg_vector row = sg_sparse_row(&subsystem->links, target);
    double strength = subsystem->strengths[target];
    double energy = strength * (1 + row.count * SG_ROUNDING);
    for (uint32_t i = 0; i < row.count; i++) {
        double weight = sg_vector_value(row, i);
        if (row.indices[i] != source)
            energy -= weight / subsystem->strengths[row.indices[i]] * weight;
    }
    double kept = fmax(1 - 2 * strength / volume, 0);
    return kept * kept / energy;
}

static simgraph_status find_bounds(simgraph_context *ctx, const nearest_search *self,
                                   uint32_t source)
{
    const sg_subsystem *subsystem = self->subsystem;
    uint32_t size = subsystem->links.size;
    double volume = subsystem->volumes[0];
    double *potentials = self->bounds;
    for (uint32_t node = 0; node < size; node++)
        potentials[node] = (node == source) - subsystem->strengths[node] / volume;
    sg_solution found;
    sg_solve_request how = {.tolerance = fmax(BOUND_TOLERANCE, subsystem->laplacian->tolerance),
                            .goal = BOUND_TOLERANCE};
    simgraph_status status = sg_solve_vector(ctx, subsystem->solver, how, size, potentials, &found);
    if (status) return status;
    double mean = 0;
    double largest = 0;
    for (uint32_t node = 0; node < size; node++) {
        mean += subsystem->strengths[node] / volume * potentials[node];
        largest = SG_MAX(largest, fabs(potentials[node]));
    }
    double shared = potentials[source] + mean - 4 * (found.error + BOUND_TOLERANCE * largest);
    for (uint32_t node = 0; node < size; node++) {
        double bound =
            shared - 2 * potentials[node] + own_resistance(subsystem, volume, source, node);
        self->bounds[node] =
            sg_resistance_score(self->model->state, subsystem, source,
                                fmax(bound, 0) * (1 - 2 * subsystem->laplacian->tolerance));
    }
    return SIMGRAPH_OK;
}

/* Scores as many of the next targets as can still rank, and leaves those in `pairs`. */
static simgraph_status score_next(simgraph_context *ctx, nearest_search *self, uint32_t source,
                                  const uint32_t *targets, uint64_t count)
{
    const sg_green *green = self->model->state;
    sg_subsystem_pairs *pairs = &self->pairs;
    pairs->count = 0;
    for (uint64_t i = 0; i < count && sg_selection_wants(&self->best, self->bounds[targets[i]], 0);
         i++)
        sg_subsystem_pairs_add(pairs, source, targets[i]);
    simgraph_status status = sg_green_score(ctx, self->model, self->subsystem, pairs, false);
    for (uint64_t i = 0; i < pairs->count && !status; i++) {
        double score = green->square_root ? sqrt(pairs->scores[i]) : pairs->scores[i];
        simgraph_node id = self->subsystem->nodes[targets[i]];
        if (sg_selection_wants(&self->best, score, id))
            sg_selection_insert(&self->best, sg_selection_key(&self->best, score), score, id);
    }
    return status;
}

static simgraph_status rank_source(simgraph_context *ctx, nearest_search *self, uint64_t index,
                                   uint64_t batch)
{
    const sg_subsystem *subsystem = self->subsystem;
    const sg_row_request *request = self->request;
    const sg_ranking *ranking = request->ranking;
    sg_row row = {.source = sg_source_of(self->model->graph, request->sources[index]),
                  .targets = self->targets,
                  .scores = self->best.scores};
    uint32_t source = sg_subsystem_node(subsystem, row.source.id);
    simgraph_status status = find_bounds(ctx, self, source);
    if (status) return status;
    uint32_t count = 0;
    for (uint32_t node = 0; node < subsystem->links.size; node++) {
        if (!sg_filter_admits(&ranking->filter, &row.source, subsystem->nodes[node])) continue;
        self->keys[count] = sg_rank_magnitude(ranking->order.bits, self->bounds[node]);
        self->targets[count++] = node;
    }
    status = sg_sort_by_key(ctx, count, self->keys, self->targets);
    sg_selection_reset(&self->best, sg_ranking_floor(ranking, 0, row.source.id));
    for (uint64_t first = 0; first < count && !status; first += batch) {
        status = score_next(ctx, self, source, self->targets + first, SG_MIN(batch, count - first));
        if (self->pairs.count < batch) break;
    }
    for (; row.count < self->best.count; row.count++)
        self->targets[row.count] = (simgraph_node)self->best.ids[row.count];
    if (!status) request->visit(request->data, 0, index, &row);
    return status;
}

simgraph_status sg_rank_nearest(simgraph_context *ctx, sg_subsystem_rows *rows)
{
    const sg_row_request *request = rows->request;
    sg_subsystem *subsystem = rows->subsystem;
    const sg_ranking *ranking = request->ranking;
    uint32_t size = subsystem->links.size;
    if (!ranking->order.ascending || sg_subsystem_component_count(subsystem) > 1)
        return SIMGRAPH_OK;
    double pairs = (double)rows->total * ((double)ranking->depth + SPARE_TARGETS);
    bool by_diagonal = pairs > size / 2.0;
    simgraph_status status = SIMGRAPH_OK;
    if (!by_diagonal)
        status = sg_diagonal_is_near(ctx, subsystem->solver, pairs, subsystem->laplacian->tolerance,
                                     &by_diagonal);
    if (status || by_diagonal) return status;

    uint64_t batch = (uint64_t)SG_LANES * ctx->threads;
    sg_arena scratch = {0};
    nearest_search self = {.model = rows->model,
                           .request = request,
                           .subsystem = subsystem,
                           .bounds = SG_NEW(ctx, &scratch, double, size),
                           .keys = SG_NEW(ctx, &scratch, uint64_t, size),
                           .targets = SG_NEW(ctx, &scratch, uint32_t, size),
                           .pairs = sg_subsystem_pairs_new(ctx, &scratch, batch)};
    self.pairs.ranked = true;
    sg_selection_init(ctx, &scratch, ranking->order, ranking->depth, size, &self.best);
    status = scratch.status;
    for (uint64_t i = 0; i < rows->count && !status; i++) {
        status = sg_checkpoint(ctx, request->stage, (double)i / (double)rows->count);
        if (!status) status = rank_source(ctx, &self, rows->indices[i], batch);
    }
    rows->count = 0;
    sg_arena_free(&scratch);
    return status;
}
