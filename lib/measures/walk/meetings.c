/* Σ Bᵗ(Bᵀ)ᵗ counts the pairs of equally long walks, from u and from v, that meet. Row u walks
 * forwards, x_t = (Bᵀ)ᵗ e_u, and then back by Horner's rule, y ← x_t + B y.
 *
 * With h_t the greatest row sum of Bᵗ, term t adds at most h_t² to any score. Since
 * h_(s+t) ≤ h_s h_t, the terms after the first T add at most h_T² × H, where H = Σ_(t≥1) h_t².
 * A ranking doubles T for the rows whose order is in doubt. */
#include "measures/walk/meetings.h"

#include "base/parallel.h"
#include "measures/walk/settled.h"
#include "solvers/product.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 8, MOST_TERMS = 1 << 20 };

/* More than this in blocks of sources gains nothing. */
#define BLOCK_BYTES 1e9

typedef struct meetings {
    sg_sparse matrix;
    sg_sparse transpose;
    const double *scales; /* the attenuation, for each row */
    double tolerance;
    uint64_t terms; /* a T that meets the tolerance */
    double fading;  /* h_T² */
    double total;   /* H */
} meetings;

typedef struct workspace {
    double *walks; /* x_0 up to x_T, and one spare block */
    uint8_t *seen; /* for each node, a bit for each source whose walk has been there */
} workspace;

typedef struct row_job {
    simgraph_context *ctx;
    const simgraph_model *model;
    const sg_row_request *request;
    uint64_t *indices; /* of the sources in hand */
    bool *done;
    uint64_t terms;
    double fading;
    uint32_t width;
    workspace *spaces;
    simgraph_status status; /* of worker 0's checkpoints */
    atomic_bool stopped;
} row_job;

/* A block can take seconds. Worker 0 is the calling thread, so it may report from within one. */
static bool is_stopped(row_job *job, uint32_t worker)
{
    if (worker == 0 && !job->status) job->status = sg_checkpoint(job->ctx, NULL, 0);
    if (worker == 0 ? job->status : sg_cancel_pending(job->ctx)) atomic_store(&job->stopped, true);
    return atomic_load(&job->stopped);
}

static void multiply(const row_job *job, const sg_sparse *matrix, const double *input,
                     double *output)
{
    const meetings *self = job->model->state;
    sg_lane_product product = {
        .matrix = matrix, .scales = self->scales, .width = job->width, .input = input};
    product.output = output;
    sg_multiply_rows(job->ctx, &product, 0, matrix->size);
}

/* Returns the last step at which any walk is alive. `spread` receives the last one that reached a
 * new node. */
static uint64_t walk_forwards(row_job *job, uint32_t worker, uint64_t *spread)
{
    workspace space = job->spaces[worker];
    const meetings *self = job->model->state;
    size_t size = self->matrix.size;
    size_t block = size * job->width;
    memset(space.seen, 0, size);
    for (uint64_t step = 1; step <= job->terms; step++) {
        double *walk = space.walks + step * block;
        multiply(job, &self->transpose, walk - block, walk);
        unsigned alive = 0;
        for (size_t node = 0; node < size; node++) {
            unsigned here = 0;
            for (uint32_t lane = 0; lane < job->width; lane++)
                here |= (unsigned)(walk[node * job->width + lane] > 0) << lane;
            if (here & ~(unsigned)space.seen[node]) *spread = step;
            space.seen[node] |= (uint8_t)here;
            alive |= here;
        }
        if (!alive || is_stopped(job, worker)) return step - 1;
    }
    return job->terms;
}

static void sum_block(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    row_job *job = data;
    if (is_stopped(job, worker)) return;
    const meetings *self = job->model->state;
    const sg_row_request *request = job->request;
    uint32_t size = self->matrix.size;
    size_t width = job->width;
    size_t block = size * width;
    double *walks = job->spaces[worker].walks;
    double *spare = walks + (job->terms + 1) * block;
    memset(walks, 0, block * sizeof *walks);
    for (uint64_t position = begin; position < end; position++)
        walks[request->sources[job->indices[position]] * width + (position - begin)] = 1;

    uint64_t spread = 0;
    uint64_t last = walk_forwards(job, worker, &spread);
    for (uint64_t step = last; step > 0 && !is_stopped(job, worker); step--) {
        multiply(job, &self->matrix, walks + step * block, spare);
        for (size_t i = 0; i < block; i++)
            walks[(step - 1) * block + i] += spare[i];
    }
    if (is_stopped(job, worker)) return;

    double error = last < job->terms ? 0 : job->fading * self->total;
    for (uint64_t position = begin; position < end; position++) {
        for (size_t node = 0; node < size; node++)
            spare[node] = walks[node * width + (position - begin)];
        uint64_t index = job->indices[position];
        sg_row row = {.source = sg_source_of(job->model->graph, request->sources[index]),
                      .count = size,
                      .scores = spare};
        /* New meetings are taken to be over once the walks have long stopped spreading, and the
         * last terms have brought none: a recent one would have a score too small to trust. */
        job->done[position] = !request->ranking || error == 0 ||
                              sg_row_is_settled(request->ranking, worker, &row,
                                                error / self->tolerance, 2 * spread <= last);
        if (job->done[position]) request->visit(request->data, worker, index, &row);
    }
}

static simgraph_status sum_rows(simgraph_context *ctx, row_job *job, uint64_t count)
{
    const meetings *self = job->model->state;
    uint32_t size = self->matrix.size;
    double bytes = (double)(job->terms + 3) * size * sizeof(double);
    simgraph_status status =
        sg_memory_require(ctx, bytes, "a row of regular on this directed graph",
                          "lower decay or alpha, or " SG_RAISE_MEMORY);
    if (status) return status;
    double steps = (double)count * (double)job->terms * (double)sg_sparse_entries(&self->matrix);
    double room = (double)sg_memory_available(ctx) / 2;
    uint32_t workers = SG_MIN(job->request->workers, sg_workers(ctx, steps));
    workers = (uint32_t)fmax(fmin(fmin(workers, (double)count), room / bytes), 1);
    bool wide = count > workers && bytes * WIDTH <= fmin(room / workers, BLOCK_BYTES);
    job->width = wide ? WIDTH : 1;

    sg_arena scratch = {0};
    job->spaces = SG_NEW(ctx, &scratch, workspace, workers);
    for (uint32_t worker = 0; worker < workers && !scratch.status; worker++)
        job->spaces[worker] =
            (workspace){SG_NEW(ctx, &scratch, double, (job->terms + 2) * size * job->width),
                        SG_NEW(ctx, &scratch, uint8_t, size)};
    status = scratch.status;
    if (!status)
        status = sg_parallel_for(ctx, (sg_loop){.count = count,
                                                .grain = job->width,
                                                .workers = workers,
                                                .stage = job->request->stage,
                                                .body = sum_block,
                                                .data = job});
    sg_arena_free(&scratch);
    return job->status ? job->status : status;
}

static simgraph_status rows(simgraph_context *ctx, const simgraph_model *model,
                            const sg_row_request *request)
{
    const meetings *self = model->state;
    sg_arena scratch = {0};
    row_job job = {.ctx = ctx,
                   .model = model,
                   .request = request,
                   .indices = SG_NEW(ctx, &scratch, uint64_t, request->count),
                   .done = SG_NEW(ctx, &scratch, bool, request->count),
                   .terms = self->terms,
                   .fading = self->fading};
    simgraph_status status = scratch.status;
    uint64_t count = request->count;
    for (uint64_t position = 0; position < count && !status; position++)
        job.indices[position] = position;
    for (bool first = true; count && !status; first = false) {
        if (!first || request->ranking) {
            job.terms *= 2;
            job.fading *= job.fading;
        }
        status = sum_rows(ctx, &job, count);
        if (!status) count = sg_keep_unsettled(job.indices, job.done, count);
    }
    sg_arena_free(&scratch);
    return status;
}

/* Follows Bᵗ·1 until the terms that are left meet the tolerance. A row's largest score is ≥ 1. */
static simgraph_status count_terms(simgraph_context *ctx, meetings *self, double *sums,
                                   double *next)
{
    uint32_t size = self->matrix.size;
    for (uint32_t node = 0; node < size; node++)
        sums[node] = 1;
    double so_far = 0;
    for (self->terms = 1; self->terms <= MOST_TERMS; self->terms++) {
        sg_lane_product product = {&self->matrix, self->scales, 0, 1, sums, NULL};
        product.output = next;
        simgraph_status status = sg_multiply(ctx, &product);
        if (status) return status;
        self->fading = 0;
        for (uint32_t node = 0; node < size; node++) {
            sums[node] = next[node];
            self->fading = SG_MAX(self->fading, next[node] * next[node]);
        }
        so_far += self->fading;
        if (!isfinite(so_far)) return sg_fail_overflow(ctx);
        self->total = so_far / (1 - self->fading);
        if (self->fading < 0.5 && self->fading * self->total <= self->tolerance) return SIMGRAPH_OK;
        status = sg_checkpoint(ctx, "measuring the series",
                               fmin(fmax(log(self->fading) / log(self->tolerance), 0), 1));
        if (status) return status;
    }
    return sg_fail(ctx, SIMGRAPH_ERROR_ACCURACY,
                   "the series has not met the tolerance after %d terms; lower decay or alpha",
                   MOST_TERMS);
}

simgraph_status sg_meetings_prepare(simgraph_context *ctx, simgraph_model *model,
                                    const sg_sparse *matrix, const sg_sparse *transpose,
                                    sg_attenuation attenuation)
{
    static const sg_model_methods methods = {.rows = rows};
    meetings *self = SG_NEW(ctx, &model->arena, meetings, 1);
    double *scales = SG_NEW(ctx, &model->arena, double, matrix->size);
    double *sums = SG_NEW(ctx, &model->arena, double, 2 * (uint64_t)matrix->size);
    if (model->arena.status) return model->arena.status;
    for (uint32_t node = 0; node < matrix->size; node++)
        scales[node] = attenuation.per_arc;
    *self = (meetings){.matrix = *matrix,
                       .transpose = *transpose,
                       .scales = scales,
                       .tolerance = sg_argument_named(&model->arguments, "tolerance")->number};
    model->state = self;
    model->methods = &methods;
    simgraph_status status = count_terms(ctx, self, sums, sums + matrix->size);
    sg_free(&model->arena, sums);
    return status;
}
