/* Rows of a formula in the Green's function: one solve each, turned into scores and visited on the
 * worker that made it. The few rows with a score in doubt, and those that need a column of G too,
 * are held in a buffer until they are complete. */
#include "base/parallel.h"
#include "measures/laplacian/green.h"

#include <math.h>

enum { BUFFER_SCORES = 1 << 22 };

typedef struct own_node {
    _Alignas(64) uint32_t node;
} own_node;

typedef struct row_job {
    const simgraph_model *model;
    const sg_row_request *request;
    bool both_ways;
    sg_shape shape;
    own_node *sides; /* one for each worker */

    sg_subsystem *subsystem;
    uint64_t total;     /* the rows that the whole query is expected to want of it */
    sg_green_row blank; /* what all the rows of a pass share */
    uint64_t *indices;  /* of the sources in hand */
    bool *done;
    double *buffer; /* a row for each of those, or NULL to visit at once */
} row_job;

static uint32_t source_at(const row_job *job, uint64_t position)
{
    return sg_subsystem_node(job->subsystem, job->request->sources[job->indices[position]]);
}

static sg_vector give_side(void *data, uint32_t worker, uint64_t position)
{
    const row_job *job = data;
    job->sides[worker].node = source_at(job, position);
    return (sg_vector){1, &job->sides[worker].node, NULL};
}

/* Finishes scores that are laid out by the subsystem's nodes. */
static sg_row make_row(const row_job *job, uint32_t source, double *scores)
{
    const sg_green *green = job->model->state;
    sg_component component = sg_component_around(job->subsystem, source);
    for (uint32_t node = component.begin; green->square_root && node < component.end; node++)
        scores[node] = sqrt(scores[node]);
    return (sg_row){.source = sg_source_of(job->model->graph, job->subsystem->nodes[source]),
                    .count = component.end - component.begin,
                    .targets = green->laplacian.components.count > 1
                                   ? job->subsystem->nodes + component.begin
                                   : NULL,
                    .scores = scores + component.begin};
}

static void receive(void *data, uint32_t worker, uint64_t position, sg_solution solution)
{
    const row_job *job = data;
    const sg_row_request *request = job->request;
    sg_green_row own = job->blank;
    own.source = source_at(job, position);
    own.component = sg_component_around(job->subsystem, own.source);
    own.solution = solution;
    own.green->formula->row(job->shape, &own);
    if (job->buffer) {
        double *held = job->buffer + position * job->subsystem->links.size;
        for (uint32_t node = own.component.begin; node < own.component.end; node++)
            held[node] = solution.values[node] + (own.outward ? 0 : held[node]);
        return;
    }
    if (!own.sure) return;
    sg_row row = make_row(job, own.source, solution.values);
    job->done[position] = true;
    request->visit(request->data, worker, job->indices[position], &row);
}

static simgraph_status solve(simgraph_context *ctx, row_job *job, uint64_t count, bool outward)
{
    const sg_green *green = job->model->state;
    job->blank.outward = outward;
    job->blank.inward = green->laplacian.symmetric ? job->both_ways : !outward;
    sg_solve_request solves = {.count = count,
                               .total = job->total,
                               .workers = job->request->workers,
                               .tolerance = green->laplacian.tolerance,
                               .goal = green->laplacian.goal,
                               .transposed = outward && !green->laplacian.symmetric,
                               .stage = count == job->request->count ? job->request->stage : NULL,
                               .side = give_side,
                               .receive = receive,
                               .data = job};
    return sg_solve(ctx, job->subsystem->solver, &solves);
}

/* Lists the pairs of the buffer's NaN scores, or puts their scores in. Returns their number. */
static uint64_t match_unsure(const row_job *job, uint64_t count, sg_subsystem_pairs *list,
                             const double *found)
{
    uint64_t unsure = 0;
    for (uint64_t position = 0; position < count; position++) {
        uint32_t source = source_at(job, position);
        sg_component component = sg_component_around(job->subsystem, source);
        double *held = job->buffer + position * job->subsystem->links.size;
        for (uint32_t node = component.begin; node < component.end; node++) {
            if (!isnan(held[node])) continue;
            if (list) sg_subsystem_pairs_add(list, source, node);
            if (found) held[node] = found[unsure];
            unsure++;
        }
    }
    return unsure;
}

static simgraph_status rescore_unsure(simgraph_context *ctx, const row_job *job, uint64_t count)
{
    uint64_t unsure = match_unsure(job, count, NULL, NULL);
    if (unsure == 0) return SIMGRAPH_OK;
    sg_arena scratch = {0};
    sg_subsystem_pairs pairs = sg_subsystem_pairs_new(ctx, &scratch, unsure);
    simgraph_status status = scratch.status;
    if (!status) {
        match_unsure(job, count, &pairs, NULL);
        status = sg_green_score(ctx, job->model, job->subsystem, &pairs, job->both_ways);
    }
    if (!status) match_unsure(job, count, NULL, pairs.scores);
    sg_arena_free(&scratch);
    return status;
}

static void visit_held(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const row_job *job = data;
    for (uint64_t position = begin; position < end; position++) {
        sg_row row = make_row(job, source_at(job, position),
                              job->buffer + position * job->subsystem->links.size);
        job->request->visit(job->request->data, worker, job->indices[position], &row);
    }
}

static simgraph_status complete_rows(simgraph_context *ctx, row_job *job, uint64_t count)
{
    simgraph_status status = solve(ctx, job, count, true);
    if (!status && job->both_ways && !job->subsystem->laplacian->symmetric)
        status = solve(ctx, job, count, false);
    if (!status) status = rescore_unsure(ctx, job, count);
    if (status) return status;
    uint32_t workers = sg_workers(ctx, (double)count * job->subsystem->links.size);
    return sg_parallel_for(ctx, (sg_loop){.count = count,
                                          .workers = SG_MIN(workers, job->request->workers),
                                          .body = visit_held,
                                          .data = job});
}

static simgraph_status hold_rows(simgraph_context *ctx, row_job *job, uint64_t count)
{
    uint64_t *indices = job->indices;
    uint64_t size = job->subsystem->links.size;
    uint64_t room = SG_MIN(BUFFER_SCORES, sg_memory_available(ctx) / 256);
    uint64_t batch = SG_MIN(count, SG_MAX(room / size, 1));
    sg_arena scratch = {0};
    job->buffer = SG_NEW(ctx, &scratch, double, batch *size);
    simgraph_status status = scratch.status;
    for (uint64_t first = 0; first < count && !status; first += batch) {
        job->indices = indices + first;
        status = sg_checkpoint(ctx, job->request->stage, (double)first / (double)count);
        if (!status) status = complete_rows(ctx, job, SG_MIN(batch, count - first));
    }
    job->buffer = NULL;
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status visit_rows(simgraph_context *ctx, row_job *job, sg_subsystem *subsystem,
                                  uint64_t count, uint64_t *indices)
{
    const sg_green *green = job->model->state;
    const sg_laplacian *laplacian = &green->laplacian;
    job->subsystem = subsystem;
    job->blank = (sg_green_row){.green = green, .subsystem = subsystem};
    job->indices = indices;
    simgraph_status status = SIMGRAPH_OK;
    if (green->formula->rank && job->request->ranking) {
        sg_subsystem_rows rows = {job->model, job->request, subsystem, SG_MAX(job->total, count),
                                  indices,    count};
        status = green->formula->rank(ctx, &rows);
        if (status || rows.count == 0) return status;
        job->total = job->total * rows.count / count;
        count = rows.count;
    }
    if (green->formula->uses_diagonal)
        status = sg_inverse_diagonal(ctx, subsystem->solver, laplacian->tolerance, laplacian->goal,
                                     SG_MAX(job->total, count), &job->blank.diagonal);
    if (!status) status = sg_green_derive(ctx, job->model, subsystem);
    if (!status && (laplacian->symmetric || !job->both_ways)) {
        memset(job->done, 0, count * sizeof *job->done);
        status = solve(ctx, job, count, true);
        uint64_t left = 0;
        for (uint64_t position = 0; position < count; position++)
            if (!job->done[position]) indices[left++] = indices[position];
        job->total = job->total * left / count;
        count = left;
    }
    return status || count == 0 ? status : hold_rows(ctx, job, count);
}

static simgraph_status rows_in_subsystem(simgraph_context *ctx, void *data, sg_subsystem *subsystem,
                                         uint64_t count, uint64_t *indices)
{
    row_job *job = data;
    double share = (double)count / (double)job->request->count;
    uint64_t total = (uint64_t)fmin(share * (double)job->request->total, subsystem->links.size);
    uint64_t end = sg_leading_rows(job->request, count);
    simgraph_status status = SIMGRAPH_OK;
    for (uint64_t begin = 0; begin < count && !status; begin = end, end = count) {
        job->total = total;
        status = visit_rows(ctx, job, subsystem, end - begin, indices + begin);
    }
    return status;
}

simgraph_status sg_green_rows(simgraph_context *ctx, const simgraph_model *model,
                              const sg_row_request *request)
{
    const sg_green *green = model->state;
    sg_arena scratch = {0};
    row_job job = {.model = model,
                   .request = request,
                   .both_ways = request->both_ways || green->round_trip,
                   .shape = sg_shape_of(ctx, 1),
                   .sides = SG_NEW(ctx, &scratch, own_node, request->workers),
                   .done = SG_NEW(ctx, &scratch, bool, request->count)};
    simgraph_status status = scratch.status;
    if (!status)
        status = sg_green_by_subsystem(ctx, model, request->count, request->sources,
                                       rows_in_subsystem, &job);
    sg_arena_free(&scratch);
    return status;
}
