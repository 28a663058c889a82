/* Rows of the Katz family, one solve each, unless local push can give them.
 *
 * A ranking needs small scores right relative to themselves, which costs more than the usual
 * absolute accuracy. So a ranking of the best few first tries the cheap solve, and repeats only the
 * rows whose order that leaves in doubt. A source in a small component is solved there alone. */
#include "base/sort.h"
#include "measures/walk/flood.h"
#include "measures/walk/resolvent.h"

enum {
    BATCH_PER_WORKER = 128,
    ROWS_WORTH_COMPONENTS = 4,
    SMALL_COMPONENT = 16 /* a component is small if the graph has this many times its nodes */
};

/* What a ranking's solves aim for, whatever the tolerance: scores tie if they agree to 40 bits. */
#define RANKING_GOAL 1e-13
/* A bound on the error is some hundred times the error itself. */
#define NEGLIGIBLE_ERROR 1e-10

/* The nodes that a solver covers. */
typedef struct region {
    sg_solver *solver;
    const double *diagonal;
    const simgraph_node *members; /* NULL for all */
    uint32_t size;                /* the members that are nodes of the graph */
    uint64_t total;               /* the sources that it will serve */
} region;

typedef struct row_job {
    sg_resolvent_query query;
    region region;
    uint64_t *indices; /* of the sources in hand */
    bool *done;        /* for each of those */
    sg_selection *leaders;
    uint64_t tried; /* rough rows so far, and those of them that had to be repeated */
    uint64_t repeated;
} row_job;

static sg_vector give_side(void *data, uint32_t worker, uint64_t position)
{
    (void)worker;
    const row_job *job = data;
    const sg_resolvent *self = job->query.model->state;
    sg_vector side = sg_resolvent_side_of(&job->query, job->indices[position]);
    if (job->region.members) side.indices = &self->components.position[*side.indices];
    return side;
}

/* Two nodes with the same neighbours have the same score, unless one is a seed. */
sg_rough_row sg_resolvent_rough_row(const sg_resolvent_query *query, const sg_row *row,
                                    double *scores, double error)
{
    const sg_resolvent *self = query->model->state;
    return (sg_rough_row){row, scores, error, SG_MIN(self->tolerance / 100, NEGLIGIBLE_ERROR),
                          self->system.symmetric && !query->seeds ? &self->system.links : NULL};
}

static void divide_by_sum(double *values, uint32_t count)
{
    long double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += values[i];
    for (uint32_t i = 0; i < count; i++)
        values[i] /= (double)sum;
}

static void receive(void *data, uint32_t worker, uint64_t position, sg_solution solution)
{
    const row_job *job = data;
    const sg_resolvent *self = job->query.model->state;
    const sg_row_request *request = job->query.request;
    sg_source source = sg_resolvent_source(&job->query, job->indices[position]);
    uint32_t size = job->region.size;
    double *values = solution.values;
    for (uint32_t i = 0; solution.error > 0 && i < size; i++)
        values[i] = SG_MAX(values[i], 0);
    if (self->divided) divide_by_sum(values, size);
    if (request->both_ways) {
        /* The walk is reversible: s_u score(u, v) = s_v score(v, u). */
        double own = self->system.diagonal[source.id];
        for (uint32_t i = 0; i < size; i++)
            values[i] += values[i] / job->region.diagonal[i] * own;
        solution.error *= 1 + own / self->least_diagonal;
    }
    sg_row row = {
        .source = source, .count = size, .targets = job->region.members, .scores = values};
    sg_rough_row rough = sg_resolvent_rough_row(&job->query, &row, values, solution.error);
    job->done[position] = !request->ranking || solution.error == 0 ||
                          sg_settle(request->ranking, worker, rough, &job->leaders[worker]);
    if (job->done[position]) request->visit(request->data, worker, job->indices[position], &row);
}

/* Solves for the sources in hand, and keeps in hand those that are not done. */
static simgraph_status solve(simgraph_context *ctx, row_job *job, sg_accuracy accuracy,
                             uint64_t *count)
{
    const sg_resolvent *self = job->query.model->state;
    const sg_row_request *request = job->query.request;
    sg_solve_request solves = {.count = *count,
                               .total = job->region.total,
                               .workers = request->workers,
                               .tolerance = self->tolerance,
                               .goal = request->ranking ? RANKING_GOAL : 0,
                               .accuracy = accuracy,
                               .scales = self->scaled ? job->region.diagonal : NULL,
                               .stage = *count == request->count ? request->stage : NULL,
                               .side = give_side,
                               .receive = receive,
                               .data = job};
    simgraph_status status = sg_solve(ctx, job->region.solver, &solves);
    if (!status) *count = sg_keep_unsettled(job->indices, job->done, *count);
    return status;
}

/* Solves for a range of the list of indices, in batches, so that a floor has time to rise. */
static simgraph_status solve_region(simgraph_context *ctx, row_job *job, uint64_t *indices,
                                    uint64_t begin, uint64_t end)
{
    const sg_resolvent *self = job->query.model->state;
    const sg_row_request *request = job->query.request;
    const sg_ranking *ranking = request->ranking;
    uint64_t batch = ranking ? (uint64_t)BATCH_PER_WORKER * request->workers : request->count;
    simgraph_status status = SIMGRAPH_OK;
    for (uint64_t first = begin; first < end && !status; first += batch) {
        uint64_t count = SG_MIN(batch, end - first);
        job->indices = indices + first;
        status = sg_checkpoint(ctx, request->stage, (double)first / (double)request->count);
        if (!status && self->system.symmetric && sg_ranking_takes_the_top(ranking) &&
            2 * job->repeated <= job->tried) {
            job->tried += count;
            status = solve(ctx, job, SG_ACCURACY_LARGEST, &count);
            job->repeated += count;
        }
        if (!status && count)
            status = solve(ctx, job, ranking ? SG_ACCURACY_EACH : SG_ACCURACY_LARGEST, &count);
    }
    return status;
}

static const double *gather(simgraph_context *ctx, sg_arena *arena, const double *values,
                            uint32_t count, const uint32_t *members)
{
    double *chosen = values ? SG_NEW(ctx, arena, double, count) : NULL;
    for (uint32_t i = 0; chosen && i < count; i++)
        chosen[i] = values[members[i]];
    return chosen;
}

static simgraph_status solve_component(simgraph_context *ctx, row_job *job, uint32_t component,
                                       uint64_t *indices, uint64_t begin, uint64_t end)
{
    const sg_resolvent *self = job->query.model->state;
    const uint32_t *members = sg_component_members(&self->components, component);
    uint32_t size = sg_component_size(&self->components, component);
    sg_arena scratch = {0};
    sg_system system = self->system;
    system.diagonal = gather(ctx, &scratch, system.diagonal, size, members);
    system.excess = gather(ctx, &scratch, system.excess, size, members);
    job->region =
        (region){.diagonal = system.diagonal,
                 .members = members,
                 .size = sg_lower_bound(members, size, job->query.model->graph->adjacency.size),
                 .total = end - begin};
    simgraph_status status = scratch.status;
    if (!status)
        status = sg_component_blocks(ctx, &scratch, &self->components, component, component + 1,
                                     &self->system.links, &system.links);
    if (!status) status = sg_solver_new(ctx, &system, self->method, &job->region.solver);
    if (!status) status = solve_region(ctx, job, indices, begin, end);
    sg_solver_free(job->region.solver);
    sg_arena_free(&scratch);
    return status;
}

/* Says whether the model has its components, which it finds once enough rows are asked for. */
static simgraph_status find_components(simgraph_context *ctx, const simgraph_model *model,
                                       uint64_t rows, bool *found)
{
    simgraph_model *locked = sg_model_lock(model);
    sg_resolvent *self = locked->state;
    simgraph_status status = SIMGRAPH_OK;
    self->rows_asked += rows;
    if (!self->components.count && self->rows_asked >= ROWS_WORTH_COMPONENTS) {
        sg_arena arena = {0};
        sg_components components;
        status = sg_components_new(ctx, &arena, &self->system.links, &components);
        if (!status) {
            self->components = components;
            sg_arena_adopt(&locked->arena, &arena);
        }
        sg_arena_free(&arena);
    }
    *found = self->components.count > 0;
    sg_model_unlock(model);
    return status;
}

simgraph_status sg_resolvent_divide(simgraph_context *ctx, const simgraph_model *model)
{
    return find_components(ctx, model, ROWS_WORTH_COMPONENTS, &(bool){false});
}

/* Orders the indices by key: 0 in the large components, and 1 + the component in a small one. */
static simgraph_status group_sources(simgraph_context *ctx, sg_arena *scratch,
                                     const sg_resolvent_query *query, uint64_t count,
                                     uint64_t *keys, uint64_t *indices)
{
    const sg_resolvent *self = query->model->state;
    if (query->seeds || query->request->count > UINT32_MAX) return SIMGRAPH_OK;
    bool found = false;
    simgraph_status status = find_components(ctx, query->model, count, &found);
    if (status || !found) return status;

    uint32_t *order = SG_NEW(ctx, scratch, uint32_t, count);
    if (!order) return scratch->status;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t component = self->components.component_of[query->request->sources[indices[i]]];
        uint32_t size = sg_component_size(&self->components, component);
        keys[i] = size <= self->system.links.size / SMALL_COMPONENT ? 1 + (uint64_t)component : 0;
        order[i] = (uint32_t)indices[i];
    }
    status = sg_sort_by_key(ctx, count, keys, order);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = order[i];
    return status;
}

static simgraph_status solve_rows(simgraph_context *ctx, const sg_resolvent_query *query,
                                  uint64_t *indices, uint64_t count)
{
    const sg_resolvent *self = query->model->state;
    const sg_row_request *request = query->request;
    uint32_t size = query->model->graph->adjacency.size;
    double total = (double)request->total * (double)count / (double)request->count;
    sg_arena scratch = {0};
    uint64_t *keys = SG_NEW_ZEROED(ctx, &scratch, uint64_t, count);
    row_job job = {.query = *query,
                   .region = {self->solver, self->system.diagonal, NULL, size, (uint64_t)total},
                   .done = SG_NEW(ctx, &scratch, bool, count),
                   .leaders = SG_NEW(ctx, &scratch, sg_selection, request->workers)};
    const sg_ranking *ranking = request->ranking;
    if (ranking && (ranking->floors || sg_ranking_takes_the_top(ranking)))
        for (uint32_t worker = 0; worker < request->workers && !scratch.status; worker++)
            sg_settling_init(ctx, &scratch, ranking, size, &job.leaders[worker]);
    simgraph_status status = scratch.status;
    if (!status) status = group_sources(ctx, &scratch, query, count, keys, indices);
    for (uint64_t begin = 0, end = 0; begin < count && !status; begin = end) {
        while (end < count && keys[end] == keys[begin])
            end++;
        status = keys[begin]
                     ? solve_component(ctx, &job, (uint32_t)keys[begin] - 1, indices, begin, end)
                     : solve_region(ctx, &job, indices, begin, end);
    }
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status answer(simgraph_context *ctx, const sg_resolvent_query *query)
{
    uint64_t count = query->request->count;
    sg_arena scratch = {0};
    uint64_t *indices = SG_NEW(ctx, &scratch, uint64_t, count);
    if (!indices) return scratch.status;
    for (uint64_t i = 0; i < count; i++)
        indices[i] = i;
    simgraph_status status = SIMGRAPH_OK;
    uint64_t end = sg_leading_rows(query->request, count);
    for (uint64_t begin = 0; begin < count && !status; begin = end, end = count) {
        uint64_t left = end - begin;
        status = sg_resolvent_local_rows(ctx, query, indices + begin, &left);
        if (!status && left) status = solve_rows(ctx, query, indices + begin, left);
    }
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_resolvent_rows(simgraph_context *ctx, const simgraph_model *model,
                                  const sg_row_request *request)
{
    return answer(ctx, &(sg_resolvent_query){.model = model, .request = request});
}

/* The row is the weighted sum of the seeds' rows, taken before any is scaled to sum 1. Unscaled, a
 * row sums to the inverse of its side, unless the model is `divided`. */
simgraph_status sg_resolvent_seeded_row(simgraph_context *ctx, const simgraph_model *model,
                                        sg_vector seeds, int type, const sg_row_request *request)
{
    (void)type;
    const sg_resolvent *self = model->state;
    sg_arena scratch = {0};
    double *side = SG_NEW(ctx, &scratch, double, seeds.count);
    if (!side) return scratch.status;
    double weight = sg_vector_sum(seeds);
    double sum = 0;
    for (uint32_t i = 0; i < seeds.count; i++)
        sum += sg_vector_value(seeds, i) / weight / *sg_resolvent_side(self, seeds.indices[i]);
    for (uint32_t i = 0; i < seeds.count; i++)
        side[i] = self->unit_sums ? sg_vector_value(seeds, i) / weight / sum
                                  : sg_vector_value(seeds, i) * self->side;
    sg_row_request one = *request;
    one.count = one.total = one.workers = 1;
    sg_resolvent_query query = {model, &one, &seeds, {seeds.count, seeds.indices, side}};
    simgraph_status status = seeds.count ? answer(ctx, &query) : SIMGRAPH_OK;
    if (!seeds.count)
        one.visit(one.data, 0, 0, &(sg_row){.source = sg_resolvent_source(&query, 0)});
    sg_arena_free(&scratch);
    return status;
}
