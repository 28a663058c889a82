/* The best targets of a few sources, without the diagonal of the Green's function.
 *
 * On an undirected graph each formula can be written in Z_uv = (e_u − w)ᵀ L⁺ (e_v − w), for some
 * distribution w over the nodes. One solve gives the source's row of Z, so only Z_vv is missing. By
 * Dirichlet's principle it is at least (ψ_v − wᵀψ)² / ψᵀLψ for any ψ. Take ψ = 1 at v, A_vx / s_x
 * at each neighbour x, and 0 elsewhere. Then
 *
 *     Z_vv ≥ (1 − wᵀψ)² / (s_v − Σ_x A_vx² / s_x).
 *
 * That bounds each score. Targets are scored exactly in the order of their bounds, until one falls
 * behind the k-th best score. In a social graph that leaves some dozens: the hubs, and the source's
 * close neighbours. */
#include "base/sort.h"
#include "measures/laplacian/green.h"
#include "model/selection.h"

enum { SPARE_TARGETS = 15 /* that are expected to be scored, beyond those that rank */ };

#define BOUND_TOLERANCE 1e-6

typedef struct nearest_search {
    const simgraph_model *model;
    const sg_row_request *request;
    sg_subsystem *subsystem;
    double total_mass;
    double *shares;    /* w */
    double *diagonal;  /* lower bounds on Z_vv */
    double *bounds;    /* the source's row of Z, and then the best that each target could score */
    uint64_t *keys;    /* for the admitted targets, */
    uint32_t *targets; /* which these list by bound, best first */
    sg_subsystem_pairs pairs;
    sg_selection best;
} nearest_search;

static void find_shares(nearest_search *self)
{
    const sg_green *green = self->model->state;
    const sg_subsystem *subsystem = self->subsystem;
    uint32_t size = subsystem->links.size;
    for (uint32_t node = 0; node < size; node++)
        self->shares[node] =
            green->formula->centers_evenly ? 1 : sg_green_load_of(green, subsystem, node);
    self->total_mass = sg_vector_sum((sg_vector){size, NULL, self->shares});
    for (uint32_t node = 0; node < size; node++)
        self->shares[node] /= self->total_mass;
}

static double least_diagonal_entry(const nearest_search *self, uint32_t node)
{
    const double *strengths = self->subsystem->strengths;
    sg_vector row = sg_sparse_row(&self->subsystem->links, node);
    double energy = strengths[node] * (1 + row.count * SG_ROUNDING);
    double kept = 1 - self->shares[node] - row.count * SG_ROUNDING;
    for (uint32_t i = 0; i < row.count; i++) {
        double height = sg_vector_value(row, i) / strengths[row.indices[i]];
        energy -= height * sg_vector_value(row, i);
        kept -= height * self->shares[row.indices[i]];
    }
    return kept > 0 ? kept * kept / energy : 0;
}

static simgraph_status find_bounds(simgraph_context *ctx, const nearest_search *self,
                                   uint32_t source)
{
    const sg_green *green = self->model->state;
    const sg_subsystem *subsystem = self->subsystem;
    uint32_t size = subsystem->links.size;
    double *potentials = self->bounds;
    for (uint32_t node = 0; node < size; node++)
        potentials[node] = (node == source) - self->shares[node];
    sg_solution found;
    sg_solve_request how = {.tolerance = fmax(BOUND_TOLERANCE, subsystem->laplacian->tolerance),
                            .goal = BOUND_TOLERANCE};
    simgraph_status status = sg_solve_vector(ctx, subsystem->solver, how, size, potentials, &found);
    if (status) return status;
    double mean = 0;
    double largest = 0;
    for (uint32_t node = 0; node < size; node++) {
        mean += self->shares[node] * potentials[node];
        largest = SG_MAX(largest, fabs(potentials[node]));
    }
    double error = 2 * (found.error + BOUND_TOLERANCE * largest);
    sg_centered_entries entries = {.source = fmax(potentials[source] - mean - error, 0),
                                   .total_mass = self->total_mass};
    /* A score, as it is computed, may beat the truth by the tolerance. */
    double slack = (self->model->order.ascending ? -2 : 2) * subsystem->laplacian->tolerance;
    for (uint32_t node = 0; node < size; node++) {
        entries.across = potentials[node] - mean + error;
        entries.target = self->diagonal[node];
        double bound = green->formula->best_score(green, entries);
        self->bounds[node] = bound + slack * (green->normalized ? 1 : bound);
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

static simgraph_status rank_source(simgraph_context *ctx, nearest_search *self, uint64_t index)
{
    const sg_green *green = self->model->state;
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
        self->keys[count] = 2 * SG_ZERO_KEY - sg_rank_key(ranking->order, self->bounds[node]);
        self->targets[count++] = node;
    }
    status = sg_sort_by_key(ctx, count, self->keys, self->targets);
    sg_selection_reset(&self->best, sg_ranking_floor(ranking, 0, row.source.id));
    /* Batches fill the solver's lanes, of which a cosine needs one for the source. If the bounds
     * prove weak they grow, until one is worth a factor. */
    uint64_t lanes = (uint64_t)SG_LANES * ctx->threads;
    for (uint64_t first = 0, batch = 0; first < count && !status; first += batch) {
        batch = SG_MIN(lanes * SG_MAX(first / lanes / 2, 1) - green->normalized, count - first);
        status = score_next(ctx, self, source, self->targets + first, batch);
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
    if (ranking->order.ascending != rows->model->order.ascending || request->both_ways ||
        !subsystem->laplacian->symmetric || sg_subsystem_component_count(subsystem) > 1)
        return SIMGRAPH_OK;
    double pairs = (double)rows->total * ((double)ranking->depth + SPARE_TARGETS);
    bool by_diagonal = pairs > size / 2.0;
    simgraph_status status = SIMGRAPH_OK;
    if (!by_diagonal)
        status = sg_diagonal_is_near(ctx, subsystem->solver, pairs, subsystem->laplacian->tolerance,
                                     &by_diagonal);
    if (status || by_diagonal) return status;

    sg_arena scratch = {0};
    nearest_search self = {.model = rows->model,
                           .request = request,
                           .subsystem = subsystem,
                           .shares = SG_NEW(ctx, &scratch, double, size),
                           .diagonal = SG_NEW(ctx, &scratch, double, size),
                           .bounds = SG_NEW(ctx, &scratch, double, size),
                           .keys = SG_NEW(ctx, &scratch, uint64_t, size),
                           .targets = SG_NEW(ctx, &scratch, uint32_t, size),
                           .pairs = sg_subsystem_pairs_new(ctx, &scratch, size)};
    self.pairs.ranked = true;
    sg_selection_init(ctx, &scratch, ranking->order, ranking->depth, size, &self.best);
    status = scratch.status;
    if (!status) find_shares(&self);
    if (self.total_mass > 0) { /* or else no walk costs anything */
        for (uint32_t node = 0; node < size; node++)
            self.diagonal[node] = least_diagonal_entry(&self, node);
        for (uint64_t i = 0; i < rows->count && !status; i++) {
            status = sg_checkpoint(ctx, request->stage, (double)i / (double)rows->count);
            if (!status) status = rank_source(ctx, &self, rows->indices[i]);
        }
        rows->count = 0;
    }
    sg_arena_free(&scratch);
    return status;
}
