/* Right-hand sides in blocks. Each worker takes a whole block at a time, so workers never wait for
 * one another. */
#include "base/parallel.h"
#include "solvers/plan.h"

#include <string.h>

#define SOLVED UINT64_MAX

enum { MIN_STEP_LIMIT = 100, STEPS_PER_CHECKPOINT = 16 };

typedef struct batch {
    simgraph_context *ctx;
    const sg_route *route;
    const sg_solve_request *request;
    uint64_t *pending;
    uint64_t count;
    uint32_t size;
    sg_shape shape;
    size_t stride; /* between the delivered solutions */
    double reach;
    struct lane_set *sets;
    atomic_bool stop;
    simgraph_status status; /* of worker 0's checkpoints */
} batch;

/* One worker's block. */
typedef struct lane_set {
    batch *job;
    uint32_t worker;
    uint64_t first;
    uint32_t count;
    double *block;
    double *work;
    uint32_t origins[SG_LANES];
    sg_route_result trial;
    bool overflowed;
} lane_set;

/* Returns whether each right-hand side has just one entry. */
static bool load_block(lane_set *set)
{
    const batch *job = set->job;
    size_t width = job->shape.width;
    bool single = true;
    memset(set->block, 0, job->size * width * sizeof *set->block);
    for (uint32_t lane = 0; lane < set->count; lane++) {
        sg_vector side =
            job->request->side(job->request->data, set->worker, job->pending[set->first + lane]);
        for (uint32_t i = 0; i < side.count; i++)
            set->block[(side.indices ? side.indices[i] : i) * width + lane] =
                sg_vector_value(side, i);
        single = single && side.count == 1 && side.indices;
        if (single) set->origins[lane] = side.indices[0];
    }
    return single;
}

/* Scales the lanes and lays each out on its own; a single lane stays where it is. */
SG_INLINE void separate(lane_set *set, uint32_t lanes)
{
    const double *scales = set->job->request->scales;
    size_t stride = set->job->stride;
    size_t size = set->job->size;
    const double *block = set->block;
    double *columns = lanes == 1 ? set->block : set->work;
    double zeros[SG_LANES] = {0};
    for (size_t node = 0; node < size; node++) {
        double row[SG_LANES];
        sg_scale_lanes(row, scales ? scales[node] : 1, block + node * lanes, lanes);
        sg_add_lanes(zeros, 0, row, lanes);
        for (uint32_t lane = 0; lane < lanes; lane++)
            columns[lane * stride + node] = row[lane];
    }
    for (uint32_t lane = 0; lane < lanes; lane++)
        if (isnan(zeros[lane])) set->overflowed = true;
}
SG_KERNEL(separate, lane_set *)

/* Worker 0 is the calling thread, so it may report from within a long solve. */
static bool proceed(void *data, uint32_t step)
{
    const lane_set *set = data;
    batch *job = set->job;
    if (set->worker == 0 && step % STEPS_PER_CHECKPOINT == 0 && !job->status) {
        job->status =
            sg_checkpoint(job->ctx, job->request->stage, (double)set->first / (double)job->count);
        if (job->status) atomic_store(&job->stop, true);
    }
    return !atomic_load(&job->stop) && !sg_cancel_pending(job->ctx);
}

static sg_outcome take_way(batch *job, sg_iteration *iteration)
{
    sg_way way = job->route->choice.way;
    if (way == SG_WAY_SWEEPS) return sg_sweep(iteration);
    if (way == SG_WAY_PUSH) return sg_push(iteration);
    if (way == SG_WAY_SHARED) return sg_push_and_share(job->ctx, iteration, &job->status);
    return sg_conjugate_gradients(iteration, way == SG_WAY_APPROXIMATE);
}

static sg_outcome iterate(lane_set *set, sg_solution *solutions)
{
    const batch *job = set->job;
    const sg_stage *stage = &job->route->prepared.stage;
    sg_substitution peeled = {
        .steps = &stage->reduction.peeled, .side = job->request->transposed, .block = set->block};
    sg_substitute_forward(job->shape, &peeled);
    sg_iteration iteration = {.stage = stage,
                              .request = job->request,
                              .shape = job->shape,
                              .count = set->count,
                              .step_limit =
                                  (uint32_t)SG_MAX(3 * job->route->choice.steps, MIN_STEP_LIMIT),
                              .reach = job->reach,
                              .block = set->block,
                              .work = set->work,
                              .proceed = proceed,
                              .data = set};
    for (uint32_t lane = 0; lane < set->count; lane++)
        iteration.solutions[lane] =
            (sg_solution){.relative = SG_ROUNDING, .energy = peeled.energies[lane]};
    sg_outcome outcome = take_way(set->job, &iteration);
    set->trial.steps = SG_MAX(set->trial.steps, iteration.steps);
    if (outcome == SG_CONVERGED) sg_substitute_back(job->shape, &peeled);
    memcpy(solutions, iteration.solutions, sizeof iteration.solutions);
    return outcome;
}

static void substitute(const lane_set *set, bool single, sg_solution *solutions)
{
    const batch *job = set->job;
    bool by_path = single && job->request->accuracy != SG_ACCURACY_ENERGY;
    sg_factor_solve solve = {.factor = &job->route->prepared.factor,
                             .side = job->request->transposed,
                             .block = set->block,
                             .count = set->count,
                             .origins = by_path ? set->origins : NULL,
                             .work = set->work};
    sg_factor_substitute(job->shape, &solve);
    for (uint32_t lane = 0; lane < set->count; lane++)
        solutions[lane] = (sg_solution){.relative = SG_ROUNDING, .energy = solve.energies[lane]};
}

static void solve_block(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    batch *job = data;
    if (atomic_load(&job->stop)) return;
    lane_set *set = &job->sets[worker];
    set->first = begin;
    set->count = (uint32_t)(end - begin);
    sg_solution solutions[SG_LANES] = {0};
    bool single = load_block(set);
    sg_outcome outcome = SG_CONVERGED;
    if (job->route->choice.way == SG_WAY_FACTOR)
        substitute(set, single, solutions);
    else
        outcome = iterate(set, solutions);
    if (outcome == SG_CONVERGED) run_separate(job->shape, set);
    if (outcome != SG_CONVERGED || set->overflowed) {
        if (outcome != SG_STOPPED) set->trial.outcome = outcome;
        atomic_store(&job->stop, true);
        return;
    }
    for (uint32_t lane = 0; lane < set->count; lane++) {
        solutions[lane].values =
            job->shape.width == 1 ? set->block : set->work + lane * job->stride;
        job->request->receive(job->request->data, worker, job->pending[begin + lane],
                              solutions[lane]);
        job->pending[begin + lane] = SOLVED;
    }
}

/* The largest scale_i √(M⁻¹)_ii, or more. A peeled node's error is an average of its neighbours'.
 */
static double find_reach(const sg_system *system, const sg_stage *stage, const double *scales)
{
    bool contracting = stage->contraction > 0;
    double squared = 0;
#pragma omp simd reduction(max : squared)
    for (size_t node = 0; node < system->links.size; node++) {
        double scale = scales ? scales[node] : 1;
        double own = scale / (contracting ? system->diagonal[node] : 1) * scale;
        squared = SG_MAX(squared, own);
    }
    squared *= contracting ? 1 / (1 - stage->contraction) : stage->tree.depth;
    return squared > 0 ? sqrt(squared) : 1;
}

/* The numbers of workspace that a worker needs beside its block. */
static uint64_t work_length(const batch *job, uint64_t width)
{
    const sg_preparation *prepared = &job->route->prepared;
    sg_way way = job->route->choice.way;
    uint64_t blocks = way == SG_WAY_SWEEPS ? 1 : SG_ITERATION_BLOCKS;
    uint64_t length = way == SG_WAY_FACTOR
                          ? (width + 1) * prepared->factor.core.size
                          : blocks * width * prepared->stage.reduction.rest.sides[0].size;
    return width == 1 ? length : SG_MAX(length, width * job->stride);
}

/* Takes full blocks and every worker, as far as the count and the memory allow. */
static uint32_t choose_shape(batch *job)
{
    const sg_strategy *choice = &job->route->choice;
    const sg_factor *factor = &job->route->prepared.factor;
    double steps = choice->way == SG_WAY_FACTOR
                       ? (double)factor->rim.offsets[factor->rim.count] + pow(factor->core.size, 2)
                       : choice->steps * (double)sg_sparse_entries(
                                             &job->route->prepared.stage.reduction.rest.sides[0]);
    uint32_t workers = sg_workers(job->ctx, (steps + 4.0 * job->size) * (double)job->count / 2);
    workers = SG_MAX(SG_MIN(workers, job->request->workers), 1);
    uint64_t room = sg_memory_available(job->ctx) / 10;
    uint32_t width = job->count > (uint64_t)2 * workers ? SG_LANES : 1;
    if (choice->way == SG_WAY_SHARED) workers = width = 1; /* it shares each lane out itself */
    if (width * job->stride + work_length(job, width) > room) width = 1;
    job->shape = sg_shape_of(job->ctx, width);
    uint64_t affordable = SG_MAX(room / (width * job->stride + work_length(job, width)), 1);
    return (uint32_t)SG_MIN(SG_MIN(workers, affordable), (job->count + width - 1) / width);
}

static simgraph_status run_blocks(batch *job, sg_arena *scratch, sg_route_result *trial)
{
    simgraph_context *ctx = job->ctx;
    uint32_t workers = choose_shape(job);
    assert(workers > 0);
    uint32_t width = job->shape.width;
    job->sets = SG_NEW(ctx, scratch, lane_set, workers);
    for (uint32_t worker = 0; worker < workers && !scratch->status; worker++)
        job->sets[worker] =
            (lane_set){.job = job,
                       .worker = worker,
                       .block = SG_NEW(ctx, scratch, double, width * job->stride),
                       .work = SG_NEW(ctx, scratch, double, work_length(job, width))};
    if (scratch->status) return scratch->status;
    simgraph_status status =
        sg_parallel_for(ctx, (sg_loop){.count = job->count,
                                       .grain = SG_MIN(width, (job->count + workers - 1) / workers),
                                       .workers = workers,
                                       .stage = job->request->stage,
                                       .body = solve_block,
                                       .data = job});
    if (job->status) return job->status;
    for (uint32_t worker = 0; worker < workers && !status; worker++) {
        trial->outcome = SG_MAX(trial->outcome, job->sets[worker].trial.outcome);
        trial->steps = SG_MAX(trial->steps, job->sets[worker].trial.steps);
        if (job->sets[worker].overflowed) status = sg_fail_pivot(ctx);
    }
    return status;
}

simgraph_status sg_solve_batch(simgraph_context *ctx, const sg_solver *solver,
                               const sg_route *route, const sg_solve_request *request,
                               uint64_t *pending, uint64_t *count, sg_route_result *trial)
{
    uint32_t size = solver->system.links.size;
    batch job = {.ctx = ctx,
                 .route = route,
                 .request = request,
                 .pending = pending,
                 .count = *count,
                 .size = size,
                 /* An odd number of cache lines, so that the lanes do not evict one another. */
                 .stride = (size_t)((size / SG_LANES + 1) | 1) * SG_LANES};
    if (route->choice.way != SG_WAY_SWEEPS && route->choice.way != SG_WAY_FACTOR)
        job.reach = find_reach(&solver->system, &route->prepared.stage, request->scales);
    *trial = (sg_route_result){SG_CONVERGED, 0};
    sg_arena scratch = {0};
    simgraph_status status = run_blocks(&job, &scratch, trial);
    sg_arena_free(&scratch);
    *count = 0;
    for (uint64_t i = 0; i < job.count; i++)
        if (pending[i] != SOLVED) pending[(*count)++] = pending[i];
    return status;
}
