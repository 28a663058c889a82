/* simrank: the mean of c to the power of the time at which walkers from u and v first meet.
 *
 *     σ = c PσPᵀ off the diagonal, and 1 on it
 *
 * The equation is iterated from σ = I on a dense matrix, one component at a time and only when a
 * query needs it. Round t adds the walkers that first meet at step t, so nothing cancels, and it
 * goes on until every score, however small, has stopped growing relative to itself. With
 * `error`, simrank_rows.c does the work instead. */
#include "base/parallel.h"
#include "measures/walk/simrank_rows.h"
#include "measures/walk/transition.h"
#include "model/model.h"
#include "solvers/product.h"
#include "solvers/solver.h"
#include "spectral/components.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 16, QUIET_SIZE = 256 };

/* Near underflow a score has too few digits to settle. */
#define NEGLIGIBLE 1e-300

static const simgraph_parameter decay_parameter = {
    .name = "decay",
    .summary = "the weight of each step until the walkers meet",
    .default_value = "0.8",
    .maximum = 1,
    .excludes_minimum = true,
    .excludes_maximum = true,
};

static const simgraph_parameter error_parameter = {
    .name = "error",
    .summary =
        "estimate each row on its own, in linear memory, with scores within this of the truth",
    .minimum = 1e-4,
    .maximum = 0.5,
};

typedef struct simrank {
    sg_sparse matrix;
    sg_components components;
    double decay;
    double tolerance;
    const double **scores; /* for each component, its matrix or NULL; set once, under the lock */
} simrank;

typedef struct workspace {
    _Alignas(64) double growth; /* the largest relative growth of a score in this round */
    double *strips;             /* a factor, and its product */
} workspace;

/* The two matrices are stored in strips of WIDTH columns, so that a product stays in the cache. */
typedef struct iteration {
    const simgraph_context *ctx;
    sg_sparse matrix;
    const double *scales; /* 1/s_u */
    double decay;
    double *scores; /* σ */
    double *halves; /* σPᵀ */
    workspace *spaces;
} iteration;

static size_t position_of(size_t size, size_t row, size_t column)
{
    return (column / WIDTH * size + row) * WIDTH + column % WIDTH;
}

/* The first `rows` of P times a strip. Copying brings it in faster than reading at random would. */
static const double *multiply(const iteration *self, uint32_t worker, const double *strip,
                              size_t rows)
{
    size_t length = (size_t)self->matrix.size * WIDTH;
    double *copy = memcpy(self->spaces[worker].strips, strip, length * sizeof *strip);
    sg_lane_product product = {&self->matrix, self->scales, 0, WIDTH, copy, copy + length};
    sg_multiply_rows(self->ctx, &product, 0, (uint32_t)rows);
    return product.output;
}

/* Turns the top of a strip into the start of the rows from `first` up to `end`. */
static void transpose(const double *strip, size_t length, size_t first, size_t end, size_t size,
                      double *matrix)
{
    for (size_t tile = 0; tile < length; tile += WIDTH)
        for (size_t row = first; row < end; row++) {
            double *run = matrix + position_of(size, row, tile);
            for (size_t i = 0; i < SG_MIN(length - tile, WIDTH); i++)
                run[i] = strip[(tile + i) * WIDTH + row - first];
        }
}

/* Starts a strip at σ = I. The arrays may take seconds to clear, so this too is a loop's body. */
static void start_strip(void *data, uint32_t worker, uint64_t first, uint64_t end)
{
    (void)worker;
    const iteration *self = data;
    size_t size = self->matrix.size;
    memset(self->scores + first * size, 0, size * WIDTH * sizeof *self->scores);
    memset(self->halves + first * size, 0, size * WIDTH * sizeof *self->halves);
    for (size_t node = first; node < end; node++)
        self->scores[position_of(size, node, node)] = 1;
}

/* Columns of Pσ are rows of σPᵀ, since σ is symmetric. */
static void take_first_step(void *data, uint32_t worker, uint64_t first, uint64_t end)
{
    const iteration *self = data;
    size_t size = self->matrix.size;
    const double *product = multiply(self, worker, self->scores + first * size, size);
    transpose(product, size, first, end, size, self->halves);
}

/* Updates the pairs whose higher node lies in a strip. */
static void take_second_step(void *data, uint32_t worker, uint64_t first, uint64_t end)
{
    const iteration self = *(const iteration *)data;
    size_t size = self.matrix.size;
    const double *product = multiply(&self, worker, self.halves + first * size, end);
    double *strip = self.scores + first * size;
    double growth = self.spaces[worker].growth;
    for (size_t low = 0; low < end; low++)
        for (size_t high = SG_MAX(first, low + 1); high < end; high++) {
            size_t position = low * WIDTH + high - first;
            double score = self.decay * product[position];
            double gain = score - strip[position];
            if (gain > growth * score && gain > NEGLIGIBLE) growth = gain / score;
            strip[position] = score;
            if (low >= first) strip[high * WIDTH + low - first] = score;
        }
    self.spaces[worker].growth = growth;
    transpose(strip, first, first, end, size, self.scores);
}

static simgraph_status iterate(simgraph_context *ctx, const simrank *measure, iteration *self,
                               uint32_t workers)
{
    size_t size = self->matrix.size;
    sg_loop loop = {
        .count = size, .grain = WIDTH, .workers = workers, .body = start_strip, .data = self};
    simgraph_status status = sg_parallel_for(ctx, loop);
    /* The gains fall by c a round, so those to come add up to c/(1 − c) times the last. */
    double enough = fmax(measure->tolerance * (1 - measure->decay) / 2, 1e-15);
    for (double growth = 1; growth > enough && !status;) {
        for (uint32_t worker = 0; worker < workers; worker++)
            self->spaces[worker].growth = 0;
        status = sg_checkpoint(ctx, size > QUIET_SIZE ? "iterating SimRank" : NULL,
                               log(growth) / log(enough));
        loop.body = take_first_step;
        if (!status) status = sg_parallel_for(ctx, loop);
        loop.body = take_second_step;
        if (!status) status = sg_parallel_for(ctx, loop);
        growth = 0;
        for (uint32_t worker = 0; worker < workers; worker++)
            growth = SG_MAX(growth, self->spaces[worker].growth);
    }
    return status;
}

/* Leaves the component's scores in `kept`. */
static simgraph_status solve_component(simgraph_context *ctx, const simrank *measure,
                                       uint32_t component, sg_arena *kept, sg_arena *scratch,
                                       const double **scores)
{
    iteration self = {.ctx = ctx};
    simgraph_status status = sg_component_blocks(ctx, scratch, &measure->components, component,
                                                 component + 1, &measure->matrix, &self.matrix);
    if (status) return status;
    uint64_t size = self.matrix.size;
    uint32_t workers = sg_workers(ctx, (double)size * (double)sg_sparse_entries(&self.matrix));
    double *scales = sg_transition_scales(ctx, scratch, &self.matrix);
    self.spaces = SG_NEW(ctx, scratch, workspace, workers);
    for (uint32_t worker = 0; worker < workers && !scratch->status; worker++)
        self.spaces[worker] = (workspace){.strips = SG_NEW(ctx, scratch, double, 2 * size * WIDTH)};
    uint64_t area = (size + WIDTH - 1) / WIDTH * WIDTH * size;
    self.scores = SG_NEW(ctx, scratch, double, area);
    if (scratch->status) return scratch->status;
    self.halves = SG_NEW(ctx, kept, double, area);
    if (kept->status) return kept->status;

    self.scales = scales;
    self.decay = measure->decay;
    status = iterate(ctx, measure, &self, workers);
    if (status) return status;
    for (size_t row = 0; row < size; row++)
        for (size_t column = 0; column < size; column++)
            self.halves[row * size + column] = self.scores[position_of(size, row, column)];
    *scores = sg_resize(ctx, kept, self.halves, size * size, sizeof(double));
    return kept->status;
}

/* Solves the components that hold these nodes, or those that hold both ends of a pair. */
static simgraph_status solve_components(simgraph_context *ctx, const simgraph_model *model,
                                        uint64_t count, const simgraph_node *nodes,
                                        const simgraph_node *other_ends)
{
    simgraph_model *locked = NULL;
    simgraph_status status = sg_model_await(ctx, model, &locked);
    if (status) return status;
    const simrank *self = locked->state;
    for (uint64_t i = 0; i < count && !status; i++) {
        uint32_t component = self->components.component_of[nodes[i]];
        if (self->scores[component] ||
            (other_ends && self->components.component_of[other_ends[i]] != component))
            continue;
        sg_arena kept = {0};
        sg_arena scratch = {0};
        const double *scores = NULL;
        status = solve_component(ctx, self, component, &kept, &scratch, &scores);
        if (!status) {
            self->scores[component] = scores;
            sg_arena_adopt(&locked->arena, &kept);
        }
        sg_arena_free(&kept);
        sg_arena_free(&scratch);
    }
    sg_model_unlock(model);
    return status;
}

static const double *row_of(const simrank *self, simgraph_node node)
{
    uint32_t component = self->components.component_of[node];
    return self->scores[component] + (size_t)self->components.position[node] *
                                         sg_component_size(&self->components, component);
}

typedef struct row_job {
    const simgraph_model *model;
    const sg_row_request *request;
} row_job;

static void visit_rows(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const row_job *job = data;
    const simrank *self = job->model->state;
    for (uint64_t index = begin; index < end; index++) {
        simgraph_node source = job->request->sources[index];
        uint32_t component = self->components.component_of[source];
        sg_row row = {.source = sg_source_of(job->model->graph, source),
                      .count = sg_component_size(&self->components, component),
                      .targets = sg_component_members(&self->components, component),
                      .scores = row_of(self, source)};
        job->request->visit(job->request->data, worker, index, &row);
    }
}

static simgraph_status rows(simgraph_context *ctx, const simgraph_model *model,
                            const sg_row_request *request)
{
    simgraph_status status = solve_components(ctx, model, request->count, request->sources, NULL);
    if (status) return status;
    double steps = (double)request->count * model->graph->adjacency.size;
    uint32_t workers = SG_MIN(request->workers, sg_workers(ctx, steps));
    return sg_parallel_for(ctx, (sg_loop){.count = request->count,
                                          .grain = WIDTH,
                                          .workers = workers,
                                          .stage = request->stage,
                                          .body = visit_rows,
                                          .data = &(row_job){model, request}});
}

static simgraph_status pairs(simgraph_context *ctx, const simgraph_model *model, uint64_t count,
                             const simgraph_node *sources, const simgraph_node *targets,
                             double *scores)
{
    const simrank *self = model->state;
    const sg_components *components = &self->components;
    simgraph_status status = solve_components(ctx, model, count, sources, targets);
    for (uint64_t i = 0; i < count && !status; i++)
        scores[i] = components->component_of[sources[i]] == components->component_of[targets[i]]
                        ? row_of(self, sources[i])[components->position[targets[i]]]
                        : 0;
    return status;
}

static simgraph_status solve_all(simgraph_context *ctx, const simgraph_model *model)
{
    const simrank *self = model->state;
    return solve_components(ctx, model, self->matrix.size, self->components.members, NULL);
}

/* A component is known by its first node. */
static sg_folder folder_of(const sg_folder *folder, const simrank *self, uint32_t component,
                           uint64_t *area)
{
    uint64_t size = sg_component_size(&self->components, component);
    *area = size * size;
    return sg_subfolder(folder, "component-%u",
                        *sg_component_members(&self->components, component));
}

/* The smallest components are solved again, which is quicker than listing them. */
static void save(const sg_folder *folder, const simgraph_model *model)
{
    const simrank *self = model->state;
    for (uint32_t component = 0; component < self->components.count; component++) {
        uint64_t area = 0;
        sg_folder part = folder_of(folder, self, component, &area);
        if (area > 4) SG_SAVE(&part, "scores", self->scores[component], area);
    }
}

static simgraph_status load(const sg_folder *folder, simgraph_model *model)
{
    const simrank *self = model->state;
    for (uint32_t component = 0; component < self->components.count; component++) {
        uint64_t area = 0;
        sg_folder part = folder_of(folder, self, component, &area);
        if (area > 4) self->scores[component] = SG_LOAD(&part, "scores", double, area);
    }
    return sg_folder_status(folder);
}

static simgraph_status require_memory(simgraph_context *ctx, const sg_components *components)
{
    double all = 0;
    double largest = 0;
    for (uint32_t component = 0; component < components->count; component++) {
        double size = sg_component_size(components, component);
        all += size * size;
        largest = fmax(largest, size * size);
    }
    return sg_memory_require(
        ctx, (all + largest) * sizeof(double), "a score for every pair of connected nodes",
        "simrank:error=0.01 and pagerank need only linear memory, or " SG_RAISE_MEMORY);
}

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_model_methods methods = {
        .rows = rows, .pairs = pairs, .prepare = solve_all, .save = save, .load = load};
    if (!model->graph->directed) model->steps = SG_EVEN_STEPS;
    double decay = sg_argument_named(&model->arguments, "decay")->number;
    const sg_argument *error = sg_argument_named(&model->arguments, "error");
    if (error->given) return sg_simrank_rows_prepare(ctx, model, decay, error->number);
    simrank *self = SG_NEW(ctx, &model->arena, simrank, 1);
    if (!self) return model->arena.status;
    *self = (simrank){.decay = decay,
                      .tolerance = sg_argument_named(&model->arguments, "tolerance")->number};
    model->state = self;
    model->methods = &methods;
    simgraph_status status = sg_model_matrix(ctx, model, &self->matrix, NULL);
    if (!status) status = sg_components_new(ctx, &model->arena, &self->matrix, &self->components);
    if (!status && !model->saved) status = require_memory(ctx, &self->components);
    if (status) return status;
    self->scores = SG_NEW_ZEROED(ctx, &model->arena, const double *, self->components.count);
    return model->arena.status;
}

static const sg_shortcut shortcut = {
    .parameter = "error",
    .advice = "for a few sources, simrank:error=0.01 approximates it in far less"};

const sg_measure sg_simrank_measure = {
    .about = {.name = "simrank",
              .summary = "how soon random walkers from u and v meet",
              .symmetric = true},
    .parameters =
        (const simgraph_parameter *const[]){&decay_parameter, &sg_direction_parameter,
                                            &sg_tolerance_parameter, &error_parameter, NULL},
    .init = init,
    .grids = SG_GRIDS({"decay", NULL, 4, 5, {0.1, 0.2, 0.4, 0.6, 0.8}}),
    .shortcut = &shortcut,
};
