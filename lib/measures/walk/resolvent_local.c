/* Rows of the Katz family by local push, whose cost follows the neighbourhood in which scores fade.
 *
 * The error is M⁻¹r for the residual r, so no score is off by more than ‖r‖₁ times the largest that
 * a unit of residual can give. An exact ranking pushes until that bound meets the tolerance and
 * settles the order, or gives up and leaves the row to the solver. With `epsilon`, the push stops
 * at that threshold whatever the bound.
 *
 * If the walk is reversible, what the residuals would add to v is v's strength times a weighted
 * mean of r_w / s_w, the residuals per unit of strength. So it is hubs that `epsilon` leaves short.
 * The plain mean over the graph makes up most of that, and like the true one it lies below the
 * threshold.
 *
 * A ranking for very many sources is quicker by a flood over the factor. That needs a system with
 * an excess, where no node but the source has a larger entry than all of its neighbours. */
#include "base/parallel.h"
#include "measures/walk/flood.h"
#include "measures/walk/resolvent.h"
#include "measures/walk/settled.h"
#include "solvers/local/push.h"

#include <math.h>

enum {
    FIRST_CAPACITY = 1 << 16,
    BYTES_PER_NODE = 160,    /* of capacity, at most */
    SMALLEST_GRAPH = 4096,   /* nodes; on fewer, a whole solve is as quick */
    LARGEST_SHARE = 8,       /* an exact ranking may touch one node in this many */
    NODES_PER_ROW = 128,     /* one push takes as long as factorising this many nodes of a map */
    STEPS_PER_ROW = 20000,   /* a rough guess, for the number of workers */
    WORK_PER_CHECK = 1 << 22 /* arcs between two chances to cancel */
};

/* Thresholds, as shares of ‖b‖₁. Scores that are smaller still go to the solver. */
#define FIRST_THRESHOLD 1e-4
#define LAST_THRESHOLD 1e-40
/* A floor compares the scores of different rows, so they need every bit that ranks. */
#define FULL_PRECISION 1e-14

typedef struct local_space {
    sg_local_push push;
    sg_selection leaders;
    simgraph_node *targets;
    double *scores;
} local_space;

typedef struct local_job {
    simgraph_context *ctx;
    const sg_resolvent_query *query;
    local_space *spaces;
    simgraph_status status; /* of worker 0's checkpoints */
    atomic_bool stopped;
    atomic_bool overflowed;
} local_job;

typedef struct local_row {
    sg_row row;
    double error; /* of any score, listed or not */
    double largest;
} local_row;

/* The estimate of what the residuals would add to a score, per unit of the target's diagonal. Each
 * unit of residual would add `amplification` in all, of which its own node is already given 1. */
static double spread_of_residuals(const sg_resolvent *self, const sg_local_push *push)
{
    if (self->epsilon == 0 || self->diagonal_sum == 0) return 0;
    double residual = 0;
    for (uint32_t i = 0; i < push->count; i++)
        residual += push->touched[i].residual;
    return residual * (self->amplification - 1) / self->diagonal_sum;
}

/* Each residual counts towards its own node's score, as it would if it were pushed. */
static local_row read_row(const sg_resolvent_query *query, uint64_t index, const local_space *space)
{
    const sg_resolvent *self = query->model->state;
    local_row made = {.row = {.source = sg_resolvent_source(query, index),
                              .targets = space->targets,
                              .scores = space->scores}};
    bool both_ways = query->request->both_ways;
    double own = both_ways ? self->system.diagonal[made.row.source.id] : 0;
    double spread = spread_of_residuals(self, &space->push);
    double residual = 0;
    double sum = 0;
    for (uint32_t i = 0; i < space->push.count; i++) {
        sg_touched_node at = space->push.touched[i];
        residual += fabs(at.residual);
        at.solution += spread;
        double score = at.residual;
        if (at.solution != 0 || !self->scaled) {
            double diagonal = self->system.diagonal[at.node];
            score = self->scaled ? score + at.solution * diagonal : at.solution + score / diagonal;
        }
        sum += score;
        if (both_ways) score += score / self->system.diagonal[at.node] * own;
        if (score <= 0 || at.node >= query->model->graph->adjacency.size) continue;
        made.largest = SG_MAX(made.largest, score);
        space->targets[made.row.count] = at.node;
        space->scores[made.row.count++] = score;
    }
    made.error = residual * self->amplification * (both_ways ? 1 + own / self->least_diagonal : 1);
    if (!isfinite(sum)) made.largest = INFINITY;
    if (!self->divided || sum == 0) return made;
    /* The most that the sum can come to, so that no score is too high. */
    double most = sum + residual * (self->amplification - 1);
    for (uint32_t i = 0; i < made.row.count; i++)
        space->scores[i] /= most;
    made.largest /= most;
    made.error *= 3 / most;
    return made;
}

/* The error that the row must come down to, or infinity if it is good enough as it is. */
static double wanted_error(const sg_resolvent_query *query, uint32_t worker, local_space *space,
                           const local_row *made)
{
    const sg_resolvent *self = query->model->state;
    const sg_ranking *ranking = query->request->ranking;
    if (made->error == 0) return INFINITY;
    sg_rough_row rough = sg_resolvent_rough_row(query, &made->row, space->scores, made->error);
    double level = sg_ranking_level(ranking, worker, rough, &space->leaders);
    if (level <= 0) return made->error * 1e-4;
    double wanted = SG_MIN(self->tolerance * made->largest, level / 4);
    if (ranking->floors) wanted = level / 16;
    if (ranking->floors && made->error <= wanted && space->leaders.count)
        wanted = level * FULL_PRECISION;
    if (made->error > wanted) return wanted;
    if (ranking->floors || sg_settle(ranking, worker, rough, &space->leaders)) return INFINITY;
    return made->error / 100;
}

static sg_attempt rank_exactly(void *data, uint32_t worker, uint64_t index)
{
    const local_job *job = data;
    const sg_resolvent_query *query = job->query;
    local_space *space = &job->spaces[worker];
    uint64_t budget = SG_MIN(sg_sparse_entries(&space->push.arcs), (uint64_t)4 * WORK_PER_CHECK);
    sg_vector side = sg_resolvent_side_of(query, index);
    double mass = sg_vector_sum(side);
    bool fits = sg_local_push_start(&space->push, side);
    for (double threshold = FIRST_THRESHOLD; fits && threshold > LAST_THRESHOLD;) {
        fits = sg_local_push_run(&space->push, threshold * mass, budget) == SG_PUSH_DONE;
        if (!fits) break;
        local_row made = read_row(query, index, space);
        if (isinf(made.largest)) break;
        double wanted = wanted_error(query, worker, space, &made);
        if (isinf(wanted)) {
            query->request->visit(query->request->data, worker, index, &made.row);
            return (sg_attempt){true, (double)space->push.work / (double)budget};
        }
        threshold *= wanted / made.error / 4; /* the residuals left grow in number */
    }
    return (sg_attempt){false, fits ? (double)space->push.work / (double)budget : 1};
}

static sg_attempt push_to_epsilon(void *data, uint32_t worker, uint64_t index)
{
    local_job *job = data;
    const sg_resolvent_query *query = job->query;
    const sg_resolvent *self = query->model->state;
    sg_local_push *push = &job->spaces[worker].push;
    sg_vector side = sg_resolvent_side_of(query, index);
    sg_push_outcome outcome = sg_local_push_start(push, side) ? SG_PUSH_PAUSED : SG_PUSH_FULL;
    double threshold = self->epsilon * sg_vector_sum(side);
    while (outcome == SG_PUSH_PAUSED && !atomic_load(&job->stopped)) {
        outcome = sg_local_push_run(push, threshold, push->work + WORK_PER_CHECK);
        if (outcome != SG_PUSH_PAUSED) break;
        if (isinf(read_row(query, index, &job->spaces[worker]).largest)) outcome = SG_PUSH_DONE;
        if (worker == 0) job->status = sg_checkpoint(job->ctx, NULL, 0);
        if (worker == 0 ? job->status : sg_cancel_pending(job->ctx))
            atomic_store(&job->stopped, true);
    }
    if (outcome != SG_PUSH_DONE) return (sg_attempt){0};
    local_row made = read_row(query, index, &job->spaces[worker]);
    if (isinf(made.largest))
        atomic_store(&job->overflowed, true);
    else
        query->request->visit(query->request->data, worker, index, &made.row);
    return (sg_attempt){.done = true};
}

/* Young's optimum where the contraction is reached all over the graph. Otherwise it is reached only
 * at the hubs, and less serves better. */
static double choose_relaxation(const sg_resolvent *self)
{
    const sg_system *system = &self->system;
    double squared = system->contraction * system->contraction;
    if (self->epsilon > 0 || !system->symmetric) return 1;
    return system->excess ? 2 / (1 + sqrt(1 - squared)) : 1 + squared / 8;
}

/* A row may touch `growth` times the usual number of nodes, and at most `most`. */
static simgraph_status push_rows(simgraph_context *ctx, const sg_resolvent_query *query,
                                 uint64_t growth, uint32_t most, uint64_t *indices, uint64_t *count)
{
    sg_resolvent *self = query->model->state;
    uint32_t workers =
        SG_MIN(query->request->workers, sg_workers(ctx, (double)*count * STEPS_PER_ROW));
    uint64_t affordable = SG_MAX(sg_memory_available(ctx) / BYTES_PER_NODE / workers, 1);
    uint32_t capacity = (uint32_t)SG_MIN(growth * SG_MIN(FIRST_CAPACITY, affordable), most);
    bool exact = self->epsilon == 0;
    sg_arena scratch = {0};
    local_job job = {
        .ctx = ctx, .query = query, .spaces = SG_NEW(ctx, &scratch, local_space, workers)};
    for (uint32_t worker = 0; worker < workers && !scratch.status; worker++) {
        local_space *space = &job.spaces[worker];
        *space = (local_space){.push = sg_local_push_new(ctx, &scratch, &self->arcs,
                                                         self->system.diagonal,
                                                         choose_relaxation(self), capacity),
                               .targets = SG_NEW(ctx, &scratch, simgraph_node, capacity),
                               .scores = SG_NEW(ctx, &scratch, double, capacity)};
        if (exact)
            sg_settling_init(ctx, &scratch, query->request->ranking, capacity, &space->leaders);
    }
    sg_attempts how = {exact ? &self->pushes : NULL, workers, query->request->stage,
                       exact ? rank_exactly : push_to_epsilon, &job};
    simgraph_status status = scratch.status;
    if (!status) status = sg_attempt_each(ctx, how, indices, count);
    sg_arena_free(&scratch);
    if (job.status) return job.status;
    return !status && job.overflowed ? sg_fail_overflow(ctx) : status;
}

static uint32_t same_node(const void *data, simgraph_node source)
{
    (void)data;
    return source;
}

static double score_of(const void *data, uint32_t source, uint32_t target, double entry)
{
    const sg_resolvent *self = data;
    double scale = self->scaled ? self->system.diagonal[target] : 1;
    double score = entry * *sg_resolvent_side(self, source) * scale;
    return isfinite(score) ? score : NAN;
}

static double best_beyond(const void *data, uint32_t source, double entry)
{
    const sg_resolvent *self = data;
    double scale = self->scaled ? self->greatest_diagonal : 1;
    return entry * *sg_resolvent_side(self, source) * scale * (1 + 4 * SG_ROUNDING);
}

static simgraph_status flood_rows(simgraph_context *ctx, const sg_resolvent_query *query,
                                  uint64_t *indices, uint64_t *count)
{
    sg_resolvent *self = query->model->state;
    const sg_row_request *request = query->request;
    if (!self->system.excess || request->both_ways || request->ranking->floors ||
        (request->total < self->arcs.size / NODES_PER_ROW && self->method != SG_METHOD_DIRECT))
        return SIMGRAPH_OK;
    sg_flood flood = {.model = query->model,
                      .request = request,
                      .links = &self->system.links,
                      .solver = self->solver,
                      .total = request->total,
                      .account = &self->floods,
                      .height = SG_FLOOD_BY_ENTRY,
                      .source_of = same_node,
                      .score = score_of,
                      .best_beyond = best_beyond,
                      .data = self};
    return sg_flood_rows(ctx, &flood, indices, count);
}

simgraph_status sg_resolvent_local_rows(simgraph_context *ctx, const sg_resolvent_query *query,
                                        uint64_t *indices, uint64_t *count)
{
    sg_resolvent *self = query->model->state;
    const sg_ranking *ranking = query->request->ranking;
    simgraph_status status = SIMGRAPH_OK;
    if (self->epsilon > 0) {
        for (uint64_t growth = 1; *count && !status; growth *= 8)
            status = push_rows(ctx, query, growth, self->arcs.size, indices, count);
        return status;
    }
    if (!ranking || ranking->order.ascending) return SIMGRAPH_OK;
    status = flood_rows(ctx, query, indices, count);
    uint32_t most = self->arcs.size / LARGEST_SHARE;
    bool selective =
        ranking->depth < most || (ranking->floors && sg_ranking_takes_the_top(ranking));
    if (status || !*count || !selective || self->arcs.size < SMALLEST_GRAPH ||
        self->amplification == 0 || self->method == SG_METHOD_DIRECT ||
        !sg_attempts_pay(&self->pushes, *count))
        return status;
    return push_rows(ctx, query, 1, most, indices, count);
}
