/* SimRank is linear in a diagonal correction D (Kusumoto, Maehara and Kawarabayashi):
 *
 *     σ = Σ cᵗ Pᵗ D (Pᵀ)ᵗ,   D_k = 1 − c × the mean of σ over two random neighbours of k.
 *
 * Row u walks forwards, x_t = (Pᵀ)ᵗ e_u, and back by Horner's rule, y ← D x_t + c P y. Each D_k is
 * estimated from pairs of random walks, R Σ_t cᵗ x_t(k)² of them or at least one, as in the
 * ExactSim of Wang and others. By the inequalities of Cauchy and Hoeffding, a score is then off by
 * more than ε with a chance of at most 2 exp(−2 ε² R (1 − c) / c³). */
#include "measures/walk/simrank_rows.h"

#include "base/parallel.h"
#include "base/random.h"
#include "measures/walk/transition.h"
#include "solvers/product.h"

#include <float.h>
#include <string.h>

enum { NODES_AT_A_TIME = 64, SAMPLES_AT_A_TIME = 1 << 16, STEPS_PER_SAMPLE = 50 };

#define CHANCE_OF_A_MISS 1e-12
#define TRUNCATION_SHARE 0.1 /* of the error, for the terms that are left out */

typedef struct sampled_simrank {
    sg_sparse matrix;
    sg_sparse transpose;
    const double *scales;  /* 1/s_u */
    const double *running; /* each row's weights added up so far, or NULL without weights */
    double decay;
    double samples; /* R */
    uint64_t terms;
} sampled_simrank;

typedef struct sampled_row {
    const sampled_simrank *self;
    double *walks; /* x_0 up to the last term's */
    double *spare;
    double *samples;     /* for each node: how many pairs of walks it gets, */
    double *corrections; /* and how many of them met, and then D */
    uint64_t first_sample;
} sampled_row;

/* The node must have an arc. */
static uint32_t take_step(const sampled_simrank *self, uint32_t node, sg_random *random)
{
    uint64_t first = self->matrix.offsets[node];
    uint32_t count = sg_sparse_degree(&self->matrix, node);
    double drawn = sg_random_unit(random);
    if (!self->running) return self->matrix.indices[first + (uint32_t)(drawn * count)];
    drawn *= self->running[first + count - 1];
    for (; count > 1; count -= count / 2)
        if (self->running[first + count / 2 - 1] <= drawn) first += count / 2;
    return self->matrix.indices[first];
}

/* Whether two walkers who leave a node meet, if after each step they go on with the chance c. */
static bool walkers_meet(const sampled_simrank *self, uint32_t node, sg_random *random)
{
    uint32_t ends[2] = {node, node};
    do {
        if (self->scales[ends[0]] == 0 || self->scales[ends[1]] == 0) return false;
        ends[0] = take_step(self, ends[0], random);
        ends[1] = take_step(self, ends[1], random);
        if (ends[0] == ends[1]) return true;
    } while (sg_random_unit(random) < self->decay);
    return false;
}

static void sample_nodes(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    const sampled_row *row = data;
    for (uint64_t node = begin; node < end; node++) {
        uint64_t last = SG_MIN((uint64_t)row->samples[node], row->first_sample + SAMPLES_AT_A_TIME);
        sg_random random = {sg_mix(sg_mix(node) + row->first_sample)};
        uint64_t met = 0;
        for (uint64_t sample = row->first_sample; sample < last; sample++)
            met += walkers_meet(row->self, (uint32_t)node, &random);
        row->corrections[node] += (double)met;
    }
}

static simgraph_status walk_forwards(simgraph_context *ctx, const sampled_row *row, uint32_t source)
{
    const sampled_simrank *self = row->self;
    size_t size = self->matrix.size;
    memset(row->walks, 0, size * sizeof(double));
    memset(row->samples, 0, size * sizeof(double));
    row->walks[source] = 1;
    simgraph_status status = SIMGRAPH_OK;
    for (uint64_t term = 1; term <= self->terms && !status; term++) {
        double *walk = row->walks + term * size;
        for (size_t node = 0; node < size; node++)
            row->spare[node] = (walk - size)[node] * self->scales[node];
        status =
            sg_multiply(ctx, &(sg_lane_product){&self->transpose, NULL, 0, 1, row->spare, walk});
        double rate = self->samples * pow(self->decay, (double)term);
        for (size_t node = 0; node < size && !status; node++)
            row->samples[node] += rate * walk[node] * walk[node] + (walk[node] > 0) * DBL_MIN;
    }
    return status;
}

static simgraph_status estimate_corrections(simgraph_context *ctx, sampled_row *row)
{
    uint32_t size = row->self->matrix.size;
    double most = 0;
    double total = 0;
    for (uint32_t node = 0; node < size; node++) {
        total += row->samples[node] = ceil(row->samples[node]);
        most = SG_MAX(most, row->samples[node]);
        row->corrections[node] = 0;
    }
    sg_loop loop = {.count = size,
                    .grain = NODES_AT_A_TIME,
                    .workers = sg_workers(ctx, total * STEPS_PER_SAMPLE),
                    .body = sample_nodes,
                    .data = row};
    simgraph_status status = SIMGRAPH_OK;
    for (row->first_sample = 0; (double)row->first_sample < most && !status;
         row->first_sample += SAMPLES_AT_A_TIME)
        status = sg_parallel_for(ctx, loop);
    for (uint32_t node = 0; node < size; node++)
        row->corrections[node] =
            1 - row->self->decay * row->corrections[node] / SG_MAX(row->samples[node], 1);
    return status;
}

/* Leaves the scores in the place of x_0. */
static simgraph_status walk_back(simgraph_context *ctx, const sampled_row *row, uint32_t source)
{
    const sampled_simrank *self = row->self;
    size_t size = self->matrix.size;
    memset(row->spare, 0, size * sizeof(double));
    simgraph_status status = SIMGRAPH_OK;
    for (uint64_t term = self->terms; term > 0 && !status; term--) {
        double *walk = row->walks + term * size;
        for (size_t node = 0; node < size; node++)
            walk[node] = self->decay * (row->corrections[node] * walk[node] + row->spare[node]);
        double *output = term > 1 ? row->spare : row->walks;
        status =
            sg_multiply(ctx, &(sg_lane_product){&self->matrix, self->scales, 0, 1, walk, output});
    }
    row->walks[source] = 1;
    return status;
}

static simgraph_status rows(simgraph_context *ctx, const simgraph_model *model,
                            const sg_row_request *request)
{
    const sampled_simrank *self = model->state;
    uint32_t size = self->matrix.size;
    simgraph_status status = sg_memory_require(
        ctx, ((double)self->terms + 4) * size * sizeof(double), "a row of simrank",
        "lower decay, allow a larger error, or " SG_RAISE_MEMORY);
    if (status) return status;
    sg_arena scratch = {0};
    sampled_row row = {.self = self,
                       .walks = SG_NEW(ctx, &scratch, double, (self->terms + 1) * size),
                       .spare = SG_NEW(ctx, &scratch, double, size),
                       .samples = SG_NEW(ctx, &scratch, double, size),
                       .corrections = SG_NEW(ctx, &scratch, double, size)};
    status = scratch.status;
    for (uint64_t index = 0; index < request->count && !status; index++) {
        simgraph_node source = request->sources[index];
        status = sg_checkpoint(ctx, request->stage, (double)index / (double)request->count);
        if (!status) status = walk_forwards(ctx, &row, source);
        if (!status) status = estimate_corrections(ctx, &row);
        if (!status) status = walk_back(ctx, &row, source);
        sg_row made = {
            .source = sg_source_of(model->graph, source), .count = size, .scores = row.walks};
        if (!status) request->visit(request->data, 0, index, &made);
    }
    sg_arena_free(&scratch);
    return status;
}

static const double *running_weights(simgraph_context *ctx, sg_arena *arena,
                                     const sg_sparse *matrix)
{
    double *running = matrix->values ? SG_NEW(ctx, arena, double, sg_sparse_entries(matrix)) : NULL;
    for (uint32_t node = 0; running && node < matrix->size; node++) {
        double sum = 0;
        for (uint64_t entry = matrix->offsets[node]; entry < matrix->offsets[node + 1]; entry++)
            running[entry] = sum += matrix->values[entry];
    }
    return running;
}

simgraph_status sg_simrank_rows_prepare(simgraph_context *ctx, simgraph_model *model, double decay,
                                        double error)
{
    static const sg_model_methods methods = {.rows = rows};
    sampled_simrank *self = SG_NEW(ctx, &model->arena, sampled_simrank, 1);
    if (!self) return model->arena.status;
    /* The terms after the first T add up to at most c^(T+1) / (1 − c). */
    double terms = log(TRUNCATION_SHARE * error * (1 - decay)) / log(decay);
    double allowed = (1 - TRUNCATION_SHARE) * error;
    *self = (sampled_simrank){.decay = decay,
                              .samples = log(2 / CHANCE_OF_A_MISS) * pow(decay, 3) / (1 - decay) /
                                         (2 * allowed * allowed),
                              .terms = (uint64_t)fmax(terms, 1)};
    simgraph_status status = sg_model_matrix(ctx, model, &self->matrix, &self->transpose);
    if (status) return status;
    self->scales = sg_transition_scales(ctx, &model->arena, &self->matrix);
    self->running = running_weights(ctx, &model->arena, &self->matrix);
    model->state = self;
    model->methods = &methods;
    model->report = "estimated from random walks: each score is within the error asked for";
    return model->arena.status;
}
