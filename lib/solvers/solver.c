/* The life of a solver, and its answer to a request: take the cheapest way, and if that proves too
 * slow or cannot reach the tolerance, choose again with what has been learnt. */
#include "solvers/plan.h"

#include "base/progress.h"

#include <string.h>

#define SECONDS_BEFORE_ADVICE 5

const simgraph_parameter sg_tolerance_parameter = {
    .name = "tolerance",
    .summary = "the error allowed, as a share of each distance or of a row's largest similarity",
    .kind = SIMGRAPH_PARAMETER_REAL,
    .default_value = "1e-8",
    .minimum = 1e-12,
    .maximum = 0.1,
};

const simgraph_parameter sg_solver_parameter = {
    .name = "solver",
    .summary =
        "factorise, or iterate in memory linear in the graph; auto takes the quicker that fits",
    .kind = SIMGRAPH_PARAMETER_CHOICE,
    .default_value = "auto",
    .choices = "auto|direct|iterative",
};

simgraph_status sg_solver_new(simgraph_context *ctx, const sg_system *system, sg_method method,
                              sg_solver **solver)
{
    sg_arena arena = {0};
    *solver = SG_NEW(ctx, &arena, sg_solver, 1);
    if (!*solver) return arena.status;
    sg_m_matrix whole = sg_system_network(system);
    **solver =
        (sg_solver){.system = *system,
                    .method = method,
                    .diagonal_lock = PTHREAD_MUTEX_INITIALIZER,
                    .preparing = PTHREAD_MUTEX_INITIALIZER,
                    .refused = INFINITY,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .arena = arena,
                    .prepared.stage = {.reduction = {.size = system->links.size, .rest = whole},
                                       .contraction = system->contraction},
                    .slowness = {1, 1, 1, 1, 1}};
    return SIMGRAPH_OK;
}

void sg_solver_free(sg_solver *solver)
{
    if (!solver) return;
    pthread_mutex_destroy(&solver->diagonal_lock);
    pthread_mutex_destroy(&solver->preparing);
    pthread_mutex_destroy(&solver->lock);
    sg_arena_free(&solver->diagonal_arena);
    sg_arena_free(&solver->arena);
}

/* A stream of these would gain most from a factor, but none of them may stall to make it. */
static bool is_unprepared_pair(const sg_solver *solver, const sg_workload *load)
{
    return load->pairs == 1 && solver->method == SG_METHOD_AUTO && !solver->prepared.settled;
}

/* Takes note of a route that has done a share of the workload. */
static void learn(simgraph_context *ctx, sg_solver *solver, sg_workload *load,
                  const sg_strategy *choice, sg_route_result trial, double share)
{
    pthread_mutex_lock(&solver->lock);
    solver->past.solves += share * load->solves;
    solver->past.pairs += share * load->pairs;
    if (choice->way != SG_WAY_FACTOR) {
        bool early = solver->spent < SECONDS_BEFORE_ADVICE;
        solver->spent += share * (choice->seconds - choice->setup);
        if (early && solver->spent >= SECONDS_BEFORE_ADVICE && is_unprepared_pair(solver, load))
            sg_notify(ctx, "scoring pairs one at a time is slow by this measure; it may be far "
                           "quicker to prepare the model first, or to ask for them in one list");
        double surprise = (trial.steps + 1) / choice->steps;
        /* Threads that met the same surprise at once must not multiply their corrections. */
        double *slowness = &solver->slowness[choice->way];
        if (trial.outcome == SG_TOO_SLOW)
            *slowness = SG_MAX(*slowness, choice->slowness * (3 * surprise));
        if (trial.outcome == SG_CONVERGED && !solver->prepared.settled)
            *slowness = choice->slowness * sqrt(surprise);
        if (trial.outcome == SG_STALLED) load->failed[choice->way] = true;
    }
    pthread_mutex_unlock(&solver->lock);
}

simgraph_status sg_solve_workload(simgraph_context *ctx, sg_solver *solver, sg_workload load,
                                  const sg_solve_request *request, sg_route *route)
{
    sg_arena scratch = {0};
    uint64_t count = request->count;
    uint64_t *pending = SG_NEW(ctx, &scratch, uint64_t, count);
    if (!pending) return scratch.status;
    for (uint64_t i = 0; i < count; i++)
        pending[i] = i;
    load.tolerance = sg_request_goal(request);
    load.accuracy = request->accuracy;
    load.transposed = request->transposed;
    simgraph_status status = SIMGRAPH_OK;
    while (count > 0 && !status) {
        status = sg_find_route(ctx, solver, &load, route);
        if (status) break;
        uint64_t before = count;
        sg_route_result trial = {SG_CONVERGED, 0};
        if (route->choice.way == SG_WAY_FACTOR && (load.pairs > 0 || load.diagonal))
            count = 0;
        else
            status = sg_solve_batch(ctx, solver, route, request, pending, &count, &trial);
        double share = load.diagonal ? 0 : (double)(before - count) / load.iterated;
        if (!status) learn(ctx, solver, &load, &route->choice, trial, share);
    }
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_solve(simgraph_context *ctx, sg_solver *solver, const sg_solve_request *request)
{
    if (request->count == 0) return SIMGRAPH_OK;
    double total = (double)SG_MAX(request->count, request->total);
    sg_workload load = {
        .iterated = total, .solves = total, .unit = request->side(request->data, 0, 0).count == 1};
    sg_route route;
    return sg_solve_workload(ctx, solver, load, request, &route);
}

typedef struct vector_job {
    uint32_t size;
    sg_solution result;
} vector_job;

static sg_vector give_vector(void *data, uint32_t worker, uint64_t index)
{
    (void)worker;
    (void)index;
    const vector_job *job = data;
    return (sg_vector){job->size, NULL, job->result.values};
}

static void take_vector(void *data, uint32_t worker, uint64_t index, sg_solution solution)
{
    (void)worker;
    (void)index;
    vector_job *job = data;
    solution.values = memcpy(job->result.values, solution.values, job->size * sizeof(double));
    job->result = solution;
}

simgraph_status sg_solve_vector(simgraph_context *ctx, sg_solver *solver, sg_solve_request how,
                                uint32_t size, double *vector, sg_solution *bounds)
{
    vector_job job = {.size = size};
    job.result.values = vector;
    how.count = how.workers = 1;
    how.side = give_vector;
    how.receive = take_vector;
    how.data = &job;
    simgraph_status status = sg_solve(ctx, solver, &how);
    *bounds = job.result;
    return status;
}

simgraph_status sg_solve_once(simgraph_context *ctx, const sg_system *system, sg_method method,
                              double tolerance, double *vector)
{
    sg_solver *solver = NULL;
    sg_solve_request how = {.tolerance = tolerance, .accuracy = SG_ACCURACY_EACH};
    simgraph_status status = sg_solver_new(ctx, system, method, &solver);
    if (!status)
        status = sg_solve_vector(ctx, solver, how, system->links.size, vector, &(sg_solution){0});
    sg_solver_free(solver);
    return status;
}
