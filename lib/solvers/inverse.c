/* Entries of M⁻¹. A factor gives them without solving. An iteration solves once for each
 * difference, for each column that has an entry wanted, or for each node of the diagonal. */
#include "solvers/plan.h"

#include "base/lock.h"

typedef struct unit_side {
    _Alignas(64) uint32_t nodes[2];
} unit_side;

typedef struct reading {
    const sg_pair_request *request;
    unit_side *sides; /* one for each worker */
    /* For entries: the distinct columns, and a list of the pairs in each. */
    uint32_t *columns;
    uint64_t *heads;
    uint64_t *links;
    sg_inexact *diagonal;
    bool symmetric;
} reading;

static sg_inexact estimate_of(double value, sg_solution solution)
{
    return (sg_inexact){value, solution.error + solution.relative * fabs(value)};
}

static sg_vector difference_side(void *data, uint32_t worker, uint64_t index)
{
    static const double signs[] = {1, -1};
    const reading *job = data;
    job->sides[worker] = (unit_side){{job->request->rows[index], job->request->columns[index]}};
    return (sg_vector){2, job->sides[worker].nodes, signs};
}

static void receive_difference(void *data, uint32_t worker, uint64_t index, sg_solution solution)
{
    (void)worker;
    const reading *job = data;
    job->request->estimates[index] = estimate_of(solution.energy, solution);
}

static sg_vector column_side(void *data, uint32_t worker, uint64_t index)
{
    const reading *job = data;
    job->sides[worker].nodes[0] = job->columns ? job->columns[index] : (uint32_t)index;
    return (sg_vector){1, job->sides[worker].nodes, NULL};
}

/* Lists count from 1, so that 0 ends them. */
static void receive_column(void *data, uint32_t worker, uint64_t index, sg_solution solution)
{
    (void)worker;
    const reading *job = data;
    for (uint64_t pair = job->heads[job->columns[index]]; pair; pair = job->links[pair - 1])
        job->request->estimates[pair - 1] =
            estimate_of(solution.values[job->request->rows[pair - 1]], solution);
}

static uint64_t list_by_column(const reading *job)
{
    uint64_t count = 0;
    for (uint64_t pair = 0; pair < job->request->count; pair++) {
        uint32_t column = job->request->columns[pair];
        if (!job->heads[column]) job->columns[count++] = column;
        job->links[pair] = job->heads[column];
        job->heads[column] = pair + 1;
    }
    return count;
}

simgraph_status sg_inverse_pairs(simgraph_context *ctx, sg_solver *solver,
                                 const sg_pair_request *request)
{
    if (request->count == 0) return SIMGRAPH_OK;
    bool entries = request->form == SG_FORM_ENTRY;
    sg_arena scratch = {0};
    reading job = {.request = request, .sides = SG_NEW(ctx, &scratch, unit_side, ctx->threads)};
    sg_solve_request solves = {.count = request->count,
                               .workers = ctx->threads,
                               .tolerance = request->tolerance,
                               .goal = request->goal,
                               .accuracy = entries ? SG_ACCURACY_LARGEST : SG_ACCURACY_ENERGY,
                               .stage = "scoring pairs",
                               .side = entries ? column_side : difference_side,
                               .receive = entries ? receive_column : receive_difference,
                               .data = &job};
    if (entries) {
        job.columns = SG_NEW(ctx, &scratch, uint32_t, request->count);
        job.heads = SG_NEW_ZEROED(ctx, &scratch, uint64_t, solver->system.links.size);
        job.links = SG_NEW(ctx, &scratch, uint64_t, request->count);
        if (!scratch.status) solves.count = list_by_column(&job);
    }
    sg_workload load = {.iterated = (double)solves.count, .pairs = (double)request->count};
    sg_route route = {0};
    simgraph_status status = scratch.status;
    if (!status) status = sg_solve_workload(ctx, solver, load, &solves, &route);
    sg_arena_free(&scratch);
    if (status || route.choice.way != SG_WAY_FACTOR) return status;
    return sg_factor_pairs(ctx, &route.prepared.factor, request);
}

static void receive_diagonal(void *data, uint32_t worker, uint64_t index, sg_solution solution)
{
    (void)worker;
    const reading *job = data;
    job->diagonal[index] =
        estimate_of(job->symmetric ? solution.energy : solution.values[index], solution);
}

static simgraph_status find_diagonal(simgraph_context *ctx, sg_solver *solver,
                                     sg_solve_request solves, uint64_t rows, double *values,
                                     double *relative)
{
    sg_arena scratch = {0};
    reading job = {.sides = SG_NEW(ctx, &scratch, unit_side, ctx->threads),
                   .diagonal = SG_NEW(ctx, &scratch, sg_inexact, solves.count),
                   .symmetric = solver->system.symmetric};
    solves.data = &job;
    sg_workload load = {.iterated = (double)(solves.count + rows),
                        .solves = (double)rows,
                        .unit = true,
                        .diagonal = true};
    sg_route route = {0};
    simgraph_status status = scratch.status;
    if (!status) status = sg_solve_workload(ctx, solver, load, &solves, &route);
    bool iterated = route.choice.way != SG_WAY_FACTOR;
    *relative = SG_ROUNDING;
    for (uint64_t node = 0; !status && iterated && node < solves.count; node++) {
        values[node] = job.diagonal[node].value;
        *relative = SG_MAX(*relative, job.diagonal[node].error / values[node]);
    }
    sg_arena_free(&scratch);
    return status || iterated ? status : sg_factor_diagonal(ctx, &route.prepared.factor, values);
}

simgraph_status sg_inverse_diagonal(simgraph_context *ctx, sg_solver *solver, double tolerance,
                                    double goal, uint64_t rows, sg_diagonal *diagonal)
{
    simgraph_status status = sg_await_lock(ctx, &solver->diagonal_lock);
    if (status) return status;
    if (!solver->diagonal.values) {
        sg_solve_request solves = {.count = solver->system.links.size,
                                   .workers = ctx->threads,
                                   .tolerance = tolerance,
                                   .goal = goal,
                                   .accuracy = solver->system.symmetric ? SG_ACCURACY_ENERGY
                                                                        : SG_ACCURACY_EACH,
                                   .stage = "finding the diagonal",
                                   .side = column_side,
                                   .receive = receive_diagonal};
        double *values = SG_NEW(ctx, &solver->diagonal_arena, double, solves.count);
        status = solver->diagonal_arena.status;
        if (!status)
            status = find_diagonal(ctx, solver, solves, rows, values, &solver->diagonal.relative);
        if (status)
            sg_arena_free(&solver->diagonal_arena);
        else
            solver->diagonal.values = values;
    }
    *diagonal = solver->diagonal;
    pthread_mutex_unlock(&solver->diagonal_lock);
    return status;
}

simgraph_status sg_diagonal_is_near(simgraph_context *ctx, sg_solver *solver, double pairs,
                                    double tolerance, bool *near)
{
    *near = false;
    if (pthread_mutex_trylock(&solver->diagonal_lock) == 0) {
        *near = solver->diagonal.values;
        pthread_mutex_unlock(&solver->diagonal_lock);
    }
    if (*near) return SIMGRAPH_OK;
    sg_workload load = {
        .iterated = pairs, .pairs = pairs, .tolerance = tolerance, .accuracy = SG_ACCURACY_ENERGY};
    sg_route route;
    simgraph_status status = sg_find_route(ctx, solver, &load, &route);
    if (status || route.choice.way != SG_WAY_FACTOR) return status;
    /* The diagonal needs the inverse of the core, which may not fit beside it. */
    const sg_factor *factor = &route.prepared.factor;
    double area = pow(factor->core.size, 2) + (double)factor->rim.offsets[factor->rim.count];
    *near = factor->inverse[0] || 16 * area < (double)sg_memory_available(ctx);
    return SIMGRAPH_OK;
}
