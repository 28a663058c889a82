/* The sketch of Spielman and Srivastava, with the nearest part of each resistance taken exactly.
 *
 * From L⁺ = D⁻¹ + D⁻¹AD⁻¹ + P L⁺ Pᵀ on vectors that sum to 0,
 *
 *     R(u, v) = 1/s_u + 1/s_v − 2 A_uv / (s_u s_v) + ‖z_u − z_v‖².
 *
 * Only the last term is projected, on k random axes, which gives it a relative standard error of
 * √(2/k) at most. On a well-knit graph it is the lesser part, and the error is far smaller. */
#include "measures/laplacian/sketch.h"

#include "base/parallel.h"
#include "base/random.h"
#include "solvers/lanes.h"

#include <math.h>

enum { SAMPLE_PAIRS = 2000, PAIRS_AT_A_TIME = 256 };

const simgraph_parameter sg_sketch_parameter = {
    .name = "sketch",
    .summary = "estimate by random projection, with at most this relative standard error",
    .minimum = 0.001,
    .maximum = 0.5,
};

const simgraph_parameter sg_sketch_error_parameter = {
    .name = "error",
    .summary = "the sketch's root-mean-square relative error, estimated on edges and random pairs",
    .kind = SIMGRAPH_PARAMETER_REPORTED,
};

const sg_shortcut sg_sketch_shortcut = {
    .parameter = "sketch",
    .advice = "with the parameter sketch=0.1, pairs are estimated in far less",
    .undirected_pairs_only = true};

typedef struct sketch {
    sg_laplacian laplacian;
    bool square_root;
    uint32_t dimensions; /* a multiple of SG_LANES */
    double *coordinates;
    double *inverse_strengths;
    double *units; /* for each component: its volume, or 1 */
} sketch;

static const double *point_of(const sketch *self, simgraph_node node)
{
    return self->coordinates + (size_t)node * self->dimensions;
}

static double near_part(const sketch *self, simgraph_node u, simgraph_node v)
{
    sg_vector row = sg_sparse_row(&self->laplacian.matrix, u);
    uint32_t position = sg_lower_bound(row.indices, row.count, v);
    bool linked = position < row.count && row.indices[position] == v;
    double weight = linked ? sg_vector_value(row, position) : 0;
    double from_u = self->inverse_strengths[u];
    double from_v = self->inverse_strengths[v];
    return from_u * (1 - weight * from_v) + from_v * (1 - weight * from_u);
}

SG_INLINE double far_part(const sketch *self, simgraph_node u, simgraph_node v)
{
    double sums[SG_LANES] = {0};
    for (uint32_t axis = 0; axis < self->dimensions; axis += SG_LANES) {
        double gaps[SG_LANES];
        sg_scale_lanes(gaps, 1, point_of(self, u) + axis, SG_LANES);
        sg_add_lanes(gaps, -1, point_of(self, v) + axis, SG_LANES);
        sg_add_products(sums, 1, gaps, gaps, SG_LANES);
    }
    sg_add_lanes(sums, 1, sums + 4, 4);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

SG_INLINE double score(const sketch *self, simgraph_node u, simgraph_node v)
{
    const uint32_t *component_of = self->laplacian.components.component_of;
    if (component_of[u] != component_of[v]) return INFINITY;
    if (u == v) return 0;
    double value = self->units[component_of[u]] * (near_part(self, u, v) + far_part(self, u, v));
    return self->square_root ? sqrt(value) : value;
}

typedef struct pair_job {
    const sketch *self;
    sg_shape shape;
    const simgraph_node *sources;
    const simgraph_node *targets;
    double *scores;
    uint64_t begin;
    uint64_t end;
} pair_job;

SG_INLINE void score_run(const pair_job *job)
{
    for (uint64_t i = job->begin; i < job->end; i++)
        job->scores[i] = score(job->self, job->sources[i], job->targets[i]);
}
SG_ROUTINE(score_run, const pair_job *)

static void score_chunk(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    pair_job job = *(const pair_job *)data;
    job.begin = begin;
    job.end = end;
    run_score_run(job.shape, &job);
}

static simgraph_status score_pairs(simgraph_context *ctx, const simgraph_model *model,
                                   uint64_t count, const simgraph_node *sources,
                                   const simgraph_node *targets, double *scores)
{
    const sketch *self = model->state;
    pair_job job = {
        .self = self, .shape = sg_shape_of(ctx, 1), .sources = sources, .targets = targets};
    job.scores = scores;
    return sg_parallel_for(ctx,
                           (sg_loop){.count = count,
                                     .grain = PAIRS_AT_A_TIME,
                                     .workers = sg_workers(ctx, (double)count * self->dimensions),
                                     .stage = count > PAIRS_AT_A_TIME ? "scoring pairs" : NULL,
                                     .body = score_chunk,
                                     .data = &job});
}

typedef struct row_job {
    const simgraph_model *model;
    const sg_row_request *request;
    sg_shape shape;
    double *scores; /* SG_LANES rows for each worker */
    uint32_t count;
    sg_row rows[SG_LANES];
} row_job;

/* Rows advance together, so that those in one component share each read of a point. */
SG_INLINE void fill_rows(const row_job *job)
{
    const sketch *self = job->model->state;
    size_t size = self->laplacian.matrix.size;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < job->count; i++)
        longest = SG_MAX(longest, job->rows[i].count);
    for (uint32_t position = 0; position < longest; position++)
        for (uint32_t i = 0; i < job->count; i++) {
            const sg_row *row = &job->rows[i];
            if (position < row->count)
                job->scores[i * size + position] =
                    score(self, row->source.id, row->targets[position]);
        }
}
SG_ROUTINE(fill_rows, const row_job *)

static void visit_rows(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    row_job job = *(const row_job *)data;
    const sketch *self = job.model->state;
    const sg_components *components = &self->laplacian.components;
    size_t size = self->laplacian.matrix.size;
    job.scores += worker * size * job.shape.width;
    job.count = (uint32_t)(end - begin);
    for (uint32_t i = 0; i < job.count; i++) {
        simgraph_node source = job.request->sources[begin + i];
        uint32_t component = components->component_of[source];
        job.rows[i] = (sg_row){.source = sg_source_of(job.model->graph, source),
                               .count = sg_component_size(components, component),
                               .targets = sg_component_members(components, component),
                               .scores = job.scores + i * size};
    }
    run_fill_rows(job.shape, &job);
    for (uint32_t i = 0; i < job.count; i++)
        job.request->visit(job.request->data, worker, begin + i, &job.rows[i]);
}

static simgraph_status score_rows(simgraph_context *ctx, const simgraph_model *model,
                                  const sg_row_request *request)
{
    const sketch *self = model->state;
    uint64_t size = self->laplacian.matrix.size;
    double steps = (double)request->count * (double)size * self->dimensions;
    uint32_t workers = SG_MIN(request->workers, sg_workers(ctx, steps));
    uint32_t width = request->count >= (uint64_t)workers * SG_LANES ? SG_LANES : 1;
    sg_arena scratch = {0};
    row_job job = {.model = model,
                   .request = request,
                   .shape = sg_shape_of(ctx, width),
                   .scores = SG_NEW(ctx, &scratch, double, size *width *workers)};
    simgraph_status status = scratch.status;
    if (!status)
        status = sg_parallel_for(ctx, (sg_loop){.count = request->count,
                                                .grain = width,
                                                .workers = workers,
                                                .stage = request->stage,
                                                .body = visit_rows,
                                                .data = &job});
    sg_arena_free(&scratch);
    return status;
}

/* Each axis gives its own estimate of a pair's far part, and their spread gives the error. */
static double estimate_error(const sketch *self, uint64_t seed)
{
    const sg_components *components = &self->laplacian.components;
    uint32_t size = self->laplacian.matrix.size;
    sg_random random = {seed};
    double total = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < SAMPLE_PAIRS && size > 0; i++) {
        simgraph_node u = (simgraph_node)sg_random_below(&random, size);
        uint32_t component = components->component_of[u];
        sg_vector others = {sg_component_size(components, component),
                            sg_component_members(components, component), NULL};
        if (i % 2) others = sg_sparse_row(&self->laplacian.matrix, u);
        simgraph_node v = others.count ? others.indices[sg_random_below(&random, others.count)] : u;
        if (u == v) continue;
        double far = far_part(self, u, v);
        double whole = near_part(self, u, v) + far;
        for (uint32_t axis = 0; axis < self->dimensions; axis++) {
            double gap = point_of(self, u)[axis] - point_of(self, v)[axis];
            double deviation = (gap * gap - far / self->dimensions) / whole;
            total += deviation * deviation;
        }
        count++;
    }
    return count ? sqrt(total / count) / (self->square_root ? 2 : 1) : 0;
}

static simgraph_status project_subsystems(simgraph_context *ctx, const sketch *self, uint64_t seed,
                                          bool by_volume)
{
    simgraph_status status = SIMGRAPH_OK;
    for (uint32_t index = 0; index < self->laplacian.subsystem_count && !status; index++) {
        sg_subsystem *subsystem;
        status = sg_subsystem_new(ctx, &self->laplacian, index, &subsystem);
        if (status) break;
        for (uint32_t node = 0; node < subsystem->links.size; node++)
            self->inverse_strengths[subsystem->nodes[node]] = 1 / subsystem->strengths[node];
        for (uint32_t i = 0; i < sg_subsystem_component_count(subsystem); i++)
            self->units[subsystem->first_component + i] = by_volume ? subsystem->volumes[i] : 1;
        status = sg_project_subsystem(ctx, subsystem, seed, self->dimensions, self->coordinates);
        sg_subsystem_free(subsystem);
    }
    return status;
}

simgraph_status sg_sketch_or_exact(simgraph_context *ctx, simgraph_model *model, sg_green green)
{
    static const sg_model_methods methods = {.rows = score_rows, .pairs = score_pairs};
    const sg_argument *wanted = sg_argument_named(&model->arguments, "sketch");
    if (!wanted->given) return sg_green_prepare(ctx, model, green);
    if (sg_follows_arcs(model))
        return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                       "a sketch needs an undirected graph; use direction=both, or read the graph "
                       "with " SG_SETTING("undirected"));
    uint32_t size = model->graph->adjacency.size;
    uint32_t dimensions =
        (uint32_t)ceil(2 / (wanted->number * wanted->number) / SG_LANES) * SG_LANES;
    simgraph_status status =
        sg_memory_require(ctx, model->saved ? 0 : 8.0 * size * dimensions, "the sketch",
                          "use a larger sketch=, or " SG_RAISE_MEMORY);
    if (status) return status;
    sketch *self = SG_NEW(ctx, &model->arena, sketch, 1);
    if (!self) return model->arena.status;
    status = sg_laplacian_new(ctx, model, SG_SUBSYSTEM_PACK, &self->laplacian);
    if (status) return status;
    self->square_root = green.square_root;
    self->dimensions = dimensions;
    self->coordinates = SG_KEEP(ctx, model, "coordinates", double, (uint64_t)size *dimensions);
    self->inverse_strengths = SG_KEEP(ctx, model, "inverse-strengths", double, size);
    self->units = SG_KEEP(ctx, model, "units", double, self->laplacian.components.count);
    uint64_t seed = (uint64_t)sg_argument_named(&model->arguments, "seed")->number;
    status = model->arena.status;
    if (!status && !model->saved) status = project_subsystems(ctx, self, seed, green.by_volume);
    if (status) return status;
    sg_argument_named(&model->arguments, "error")->number = estimate_error(self, seed);
    model->state = self;
    model->methods = &methods;
    return SIMGRAPH_OK;
}
