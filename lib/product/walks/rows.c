/* Rows of short walks. Each source spreads as a sparse frontier. A last step that would cover much
 * of the graph waits for others like it, and they share one pass over the matrix as a block.
 * Such a step adds its terms in order of node, in a block or alone, so both give the same bits. */
#include "base/parallel.h"
#include "product/walks/tails.h"
#include "solvers/product.h"

#include <math.h>

enum {
    WIDTH = 16,
    TILE = 256,      /* rows of a product that are transposed while they are in cache */
    BLOCK_SAVING = 5 /* how much less an entry costs each source in a block */
};

typedef struct waiting_rows {
    _Alignas(64) uint32_t count;
    uint64_t indices[WIDTH];
    double *input; /* WIDTH numbers for each node*/
    double *product;
    double *rows; /* the product, source by source */
} waiting_rows;

typedef struct row_job {
    simgraph_context *ctx;
    const simgraph_model *model;
    const sg_row_request *request;
    waiting_rows *waiting;     /* for each worker, or NULL if blocks are not in use */
    const sg_vector *newcomer; /* its links, or NULL */
    const sg_tails *tails;     /* NULL for a newcomer */
} row_job;

/* Turns the walks that arrive into scores, and visits them. */
static void deliver(const row_job *job, uint32_t worker, uint64_t index, sg_row row, double *values)
{
    const sg_walks *walks = job->model->state;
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

static void finish_waiting(const row_job *job, uint32_t worker)
{
    const sg_walks *walks = job->model->state;
    waiting_rows *waiting = &job->waiting[worker];
    uint32_t size = walks->matrix.size;
    sg_lane_product product = {.matrix = &walks->transpose,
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

/* Whether a frontier's next step would cost less in a block. */
static bool is_wide(const sg_frontier *frontier, const sg_sparse *matrix)
{
    return sg_frontier_work(frontier, matrix) >=
           sg_sparse_entries(matrix) / BLOCK_SAVING + matrix->size;
}

static void sort_frontier(sg_workspace *space, uint32_t size)
{
    sg_frontier *frontier = &space->frontier;
    sg_accumulator *sums = &space->accumulator;
    for (uint32_t i = 0; i < frontier->count; i++)
        sums->sums[frontier->nodes[i]] = frontier->values[i];
    for (simgraph_node node = 0; node < size; node++) {
        sums->nodes[sums->count] = node;
        sums->count += !sg_is_blank(&sums->sums[node]);
    }
    sg_accumulator_take(sums, frontier);
}

/* Puts a frontier that lacks only its last step in the worker's block. */
static void defer(const row_job *job, const sg_workspace *space, uint64_t index)
{
    const sg_walks *walks = job->model->state;
    const sg_sparse *matrix = &walks->matrix;
    const sg_frontier *frontier = &space->frontier;
    waiting_rows *waiting = &job->waiting[space->worker];
    if (waiting->count == 0) memset(waiting->input, 0, sizeof(double) * WIDTH * matrix->size);
    for (uint32_t i = 0; i < frontier->count; i++) {
        simgraph_node node = frontier->nodes[i];
        waiting->input[(size_t)node * WIDTH + waiting->count] =
            frontier->values[i] * sg_scale_at(walks->scales, node);
    }
    waiting->indices[waiting->count++] = index;
    if (waiting->count == WIDTH) finish_waiting(job, space->worker);
}

static bool is_random(const sg_walks *walks)
{
    return walks->scales && !walks->unscaled_start;
}

static void start_newcomer(const sg_walks *walks, sg_vector links, sg_frontier *frontier)
{
    sg_frontier_set(frontier, links, is_random(walks) ? 1 / sg_vector_sum(links) : 1);
    for (uint32_t i = 0; walks->power != 1 && i < frontier->count; i++)
        frontier->values[i] = pow(frontier->values[i], walks->power);
    if (walks->steps == 0) frontier->count = 0; /* it never enters the graph */
}

static void walk_from_sources(void *data, sg_workspace *space, uint64_t begin, uint64_t end)
{
    const row_job *job = data;
    const sg_walks *walks = job->model->state;
    sg_frontier *frontier = &space->frontier;
    /* A newcomer's links are its first step, and tails start after a source's. */
    uint32_t done = job->newcomer || job->tails->count;
    uint32_t before_last = SG_MAX(walks->steps, 1 + done) - 1;
    for (uint64_t index = begin; index < end; index++) {
        sg_source source;
        bool has_tails = false;
        if (job->newcomer) {
            source = (sg_source){SIMGRAPH_NO_NODE, *job->newcomer};
            start_newcomer(walks, source.links, frontier);
        } else {
            source = sg_source_of(job->model->graph, job->request->sources[index]);
            sg_frontier_set(frontier, (sg_vector){.count = 1, .indices = &source.id}, 1);
            if (!sg_walks_advance(job->ctx, walks, space, 0, done)) return;
            has_tails = done && sg_tails_take_hubs(job->tails, walks, frontier);
        }
        if (!sg_walks_advance(job->ctx, walks, space, done, before_last)) return;
        if (!has_tails && is_wide(frontier, &walks->matrix)) {
            if (job->waiting) {
                defer(job, space, index);
                continue;
            }
            sort_frontier(space, walks->matrix.size);
        }
        if (!sg_walks_advance(job->ctx, walks, space, before_last, walks->steps)) return;
        if (has_tails) sg_tails_add(job->tails, walks, source.id, space);
        deliver(job, space->worker, index,
                (sg_row){source, frontier->count, .targets = frontier->nodes}, frontier->values);
    }
}

simgraph_status sg_walks_rows(simgraph_context *ctx, const simgraph_model *model,
                              const sg_row_request *request)
{
    const sg_walks *walks = model->state;
    double work = (double)request->count * sg_walks_work(walks, walks->steps);
    uint32_t workers = SG_MIN(request->workers, sg_workers(ctx, work));
    uint64_t block_size = (uint64_t)walks->matrix.size * WIDTH;
    sg_arena scratch = {0};
    row_job job = {ctx, model, .request = request};
    scratch.status = sg_tails_find(ctx, &scratch, model, request, &job.tails);
    if (walks->steps > 0 && request->count >= (uint64_t)WIDTH * workers &&
        3 * sizeof(double) * block_size * workers < sg_memory_available(ctx) / 4)
        job.waiting = SG_NEW(ctx, &scratch, waiting_rows, workers);
    for (uint32_t worker = 0; job.waiting && worker < workers; worker++)
        job.waiting[worker] = (waiting_rows){.input = SG_NEW(ctx, &scratch, double, block_size),
                                             .product = SG_NEW(ctx, &scratch, double, block_size),
                                             .rows = SG_NEW(ctx, &scratch, double, block_size)};
    sg_product_loop loop = {request->count,    SG_MIN(request->count / 64, WIDTH),
                            workers,           request->stage,
                            walk_from_sources, &job,
                            .frontier = true};
    simgraph_status status = scratch.status ? scratch.status : sg_product_for(ctx, model, &loop);
    for (uint32_t worker = 0; job.waiting && worker < workers && !status; worker++)
        if (job.waiting[worker].count) finish_waiting(&job, worker);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_walks_newcomer(simgraph_context *ctx, const simgraph_model *model,
                                  sg_vector links, int type, const sg_row_request *request)
{
    (void)type;
    if (!is_random(model->state) && sg_walks_check_row(ctx, links)) return SIMGRAPH_ERROR_LIMIT;
    row_job job = {ctx, model, request, .newcomer = &links};
    return sg_product_for(ctx, model,
                          &(sg_product_loop){1, .body = walk_from_sources, &job, .frontier = true});
}
