/* Rows of short walks. Each source spreads as a sparse frontier. A last step that would cover much
 * of the graph waits for others like it, and they share one pass over the matrix as a block. */
#include "base/parallel.h"
#include "measures/walk/short_walks.h"
#include "solvers/product.h"

#include <string.h>

enum {
    WIDTH = 16,
    TILE = 256,      /* rows of a product that are transposed while they are in cache */
    BLOCK_SAVING = 5 /* how much less an entry costs each source in a block */
};

typedef struct waiting_rows {
    _Alignas(64) uint32_t count;
    uint64_t indices[WIDTH];
    double *input; /* WIDTH numbers for each node; NULL if blocks are not in use */
    double *product;
    double *rows; /* the product, source by source */
} waiting_rows;

typedef struct row_job {
    simgraph_context *ctx;
    const simgraph_model *model;
    const sg_row_request *request;
    sg_walker **walkers;
    waiting_rows *waiting;
} row_job;

/* Turns the walks that arrive into scores, and visits them. */
static void deliver(const row_job *job, uint32_t worker, uint64_t index, sg_row row, double *values)
{
    const sg_short_walks *walks = job->model->state;
    const double *scales = walks->scales;
    const double *target_scales = walks->target_scales;
    if (job->request->both_ways) {
        /* The walk is reversible: s_u Pᵗ_uv = s_v Pᵗ_vu. */
        simgraph_node source = row.source.id;
        double own_scale = sg_scale_at(target_scales, source);
        for (uint32_t i = 0; i < row.count; i++) {
            simgraph_node target = sg_row_target(&row, i);
            double ratio = scales[source] > 0 ? scales[target] / scales[source] : 1;
            values[i] *= sg_scale_at(target_scales, target) + ratio * own_scale;
        }
    } else if (target_scales) {
        for (uint32_t i = 0; i < row.count; i++)
            values[i] *= target_scales[sg_row_target(&row, i)];
    }
    row.scores = values;
    job->request->visit(job->request->data, worker, index, &row);
}

static void deliver_frontier(const row_job *job, uint32_t worker, uint64_t index, sg_source source)
{
    sg_frontier *frontier = &job->walkers[worker]->frontier;
    deliver(job, worker, index,
            (sg_row){.source = source, .count = frontier->count, .targets = frontier->nodes},
            frontier->values);
}

static void finish_waiting(const row_job *job, uint32_t worker)
{
    const sg_short_walks *walks = job->model->state;
    waiting_rows *waiting = &job->waiting[worker];
    uint32_t size = walks->matrix.size;
    sg_product product = {.matrix = &walks->transpose,
                          .width = WIDTH,
                          .input = waiting->input,
                          .output = waiting->product};
    for (uint32_t begin = 0; begin < size; begin += TILE) {
        uint32_t end = SG_MIN(begin + TILE, size);
        sg_multiply_rows(job->ctx, &product, begin, end);
        for (size_t lane = 0; lane < waiting->count; lane++)
            for (size_t node = begin; node < end; node++)
                waiting->rows[lane * size + node] = waiting->product[node * WIDTH + lane];
    }
    for (size_t lane = 0; lane < waiting->count; lane++) {
        uint64_t index = waiting->indices[lane];
        sg_source source = sg_source_of(job->model->graph, job->request->sources[index]);
        deliver(job, worker, index, (sg_row){.source = source, .count = size},
                waiting->rows + lane * size);
    }
    waiting->count = 0;
}

/* Puts a frontier that lacks only its last step in the worker's block, if that is cheaper. */
static bool defer(const row_job *job, uint32_t worker, uint64_t index)
{
    const sg_short_walks *walks = job->model->state;
    const sg_sparse *matrix = &walks->matrix;
    const sg_frontier *frontier = &job->walkers[worker]->frontier;
    waiting_rows *waiting = &job->waiting[worker];
    if (!waiting->input || sg_frontier_work(frontier, matrix) <
                               sg_sparse_entries(matrix) / BLOCK_SAVING + matrix->size)
        return false;
    if (waiting->count == 0) memset(waiting->input, 0, sizeof(double) * WIDTH * matrix->size);
    for (uint32_t i = 0; i < frontier->count; i++) {
        simgraph_node node = frontier->nodes[i];
        waiting->input[(size_t)node * WIDTH + waiting->count] =
            frontier->values[i] * sg_scale_at(walks->scales, node);
    }
    waiting->indices[waiting->count++] = index;
    if (waiting->count == WIDTH) finish_waiting(job, worker);
    return true;
}

static void walk_from_sources(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const row_job *job = data;
    const sg_short_walks *walks = job->model->state;
    sg_frontier *frontier = &job->walkers[worker]->frontier;
    uint32_t before_last = SG_MAX(walks->steps, 1) - 1;
    for (uint64_t index = begin; index < end; index++) {
        simgraph_node source = job->request->sources[index];
        sg_frontier_set(frontier, (sg_vector){.count = 1, .indices = &source}, 1);
        if (!sg_short_walks_advance(job->ctx, walks, worker, job->walkers[worker], 0, before_last))
            return;
        if (walks->steps > 0 && defer(job, worker, index)) continue;
        if (!sg_short_walks_advance(job->ctx, walks, worker, job->walkers[worker], before_last,
                                    walks->steps))
            return;
        deliver_frontier(job, worker, index, sg_source_of(job->model->graph, source));
    }
}

static void finish_leftovers(const row_job *job, uint32_t workers)
{
    for (uint32_t worker = 0; worker < workers; worker++)
        if (job->waiting[worker].count) finish_waiting(job, worker);
}

simgraph_status sg_short_walks_rows(simgraph_context *ctx, const simgraph_model *model,
                                    const sg_row_request *request)
{
    const sg_short_walks *walks = model->state;
    double work = (double)request->count * sg_short_walks_work(walks, walks->steps);
    uint32_t workers = SG_MIN(request->workers, sg_workers(ctx, work));
    workers = (uint32_t)SG_MAX(SG_MIN(workers, request->count), 1);
    uint64_t block_size = (uint64_t)walks->matrix.size * WIDTH;
    bool blocks = request->count >= (uint64_t)WIDTH * workers &&
                  3 * sizeof(double) * block_size * workers < sg_memory_available(ctx) / 4;

    sg_arena scratch = {0};
    row_job job = {ctx, model, request, SG_NEW(ctx, &scratch, sg_walker *, workers),
                   SG_NEW_ZEROED(ctx, &scratch, waiting_rows, workers)};
    for (uint32_t worker = 0; blocks && worker < workers && !scratch.status; worker++)
        job.waiting[worker] = (waiting_rows){.input = SG_NEW(ctx, &scratch, double, block_size),
                                             .product = SG_NEW(ctx, &scratch, double, block_size),
                                             .rows = SG_NEW(ctx, &scratch, double, block_size)};
    simgraph_status status = scratch.status;
    if (!status) status = sg_walkers_take(ctx, model, workers, job.walkers);
    if (!status) {
        status = sg_parallel_for(ctx, (sg_loop){.count = request->count,
                                                .grain = SG_MIN(request->count / 64, WIDTH),
                                                .workers = workers,
                                                .stage = request->stage,
                                                .body = walk_from_sources,
                                                .data = &job});
        if (!status) finish_leftovers(&job, workers);
        sg_walkers_give_back(model, workers, job.walkers);
    }
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_short_walks_newcomer(simgraph_context *ctx, const simgraph_model *model,
                                        sg_vector links, int type, const sg_row_request *request)
{
    (void)type;
    const sg_short_walks *walks = model->state;
    sg_walker *walker = NULL;
    simgraph_status status = sg_walkers_take(ctx, model, 1, &walker);
    if (status) return status;

    /* The links are the first step. A walk of no steps never enters the graph. */
    double strength = sg_vector_sum(links);
    if (walks->steps > 0 && strength > 0)
        sg_frontier_set(&walker->frontier, links, 1 / strength);
    else
        walker->frontier.count = 0;
    if (sg_short_walks_advance(ctx, walks, 0, walker, 1, walks->steps))
        deliver_frontier(&(row_job){ctx, model, request, &walker, NULL}, 0, 0,
                         (sg_source){SIMGRAPH_NO_NODE, links});
    sg_walkers_give_back(model, 1, &walker);
    return sg_checkpoint(ctx, NULL, 1);
}
