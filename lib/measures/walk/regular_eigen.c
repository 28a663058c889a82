/* regular-eigen: regular equivalence without the diagonal term.
 *
 *     σ = αAσA,  solved by score(u, v) = e_u e_v
 *
 * where e is the unit leading eigenvector of the nodes' component. Every source ranks its component
 * in the same order, so the members are kept sorted and a ranking reads only their top. */
#include "base/parallel.h"
#include "base/sort.h"
#include "model/model.h"
#include "solvers/solver.h"
#include "spectral/components.h"
#include "spectral/perron.h"

typedef struct leading_vectors {
    sg_components components;
    double *entries;       /* e, for each node */
    simgraph_node *ranked; /* each component's members, by falling entry and then by id */
    uint32_t largest_component;
} leading_vectors;

typedef struct row_job {
    const simgraph_model *model;
    const sg_row_request *request;
    simgraph_node *targets; /* room for the largest component, for each worker */
    double *scores;
} row_job;

static sg_row list_row(const row_job *job, uint32_t worker, simgraph_node source)
{
    const leading_vectors *self = job->model->state;
    const sg_ranking *ranking = job->request->ranking;
    simgraph_node *targets = job->targets + (size_t)worker * self->largest_component;
    double *scores = job->scores + (size_t)worker * self->largest_component;
    sg_row row = {.source = sg_source_of(job->model->graph, source),
                  .targets = targets,
                  .scores = scores,
                  .admitted = ranking != NULL};

    uint32_t component = self->components.component_of[source];
    uint32_t size = sg_component_size(&self->components, component);
    const simgraph_node *ranked = self->ranked + self->components.starts[component];
    uint64_t floor = ranking && ranking->floors ? ranking->floors[worker].key : 0;
    for (uint32_t i = 0; i < size; i++) {
        simgraph_node target = ranked[ranking && ranking->order.ascending ? size - 1 - i : i];
        double score = self->entries[source] * self->entries[target];
        if (ranking) {
            uint64_t key = sg_rank_key(ranking->order, score);
            if (key < floor) break;
            if (score == 0 || !sg_filter_admits(&ranking->filter, &row.source, target)) continue;
            if (row.count + 1 == ranking->depth) floor = key; /* only its ties may still follow */
        }
        targets[row.count] = target;
        scores[row.count++] = score;
    }
    return row;
}

static void visit_rows(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const row_job *job = data;
    for (uint64_t index = begin; index < end; index++) {
        sg_row row = list_row(job, worker, job->request->sources[index]);
        job->request->visit(job->request->data, worker, index, &row);
    }
}

static simgraph_status rows(simgraph_context *ctx, const simgraph_model *model,
                            const sg_row_request *request)
{
    const leading_vectors *self = model->state;
    uint32_t length =
        SG_MIN(request->ranking ? request->ranking->depth : UINT32_MAX, self->largest_component);
    uint32_t workers = SG_MIN(request->workers, sg_workers(ctx, (double)request->count * length));
    uint64_t room = (uint64_t)workers * self->largest_component;
    sg_arena scratch = {0};
    row_job job = {model, request, SG_NEW(ctx, &scratch, simgraph_node, room),
                   SG_NEW(ctx, &scratch, double, room)};
    simgraph_status status = scratch.status;
    if (!status)
        status = sg_parallel_for(ctx, (sg_loop){.count = request->count,
                                                .grain = 16,
                                                .workers = workers,
                                                .stage = request->stage,
                                                .body = visit_rows,
                                                .data = &job});
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status pairs(simgraph_context *ctx, const simgraph_model *model, uint64_t count,
                             const simgraph_node *sources, const simgraph_node *targets,
                             double *scores)
{
    (void)ctx;
    const leading_vectors *self = model->state;
    for (uint64_t i = 0; i < count; i++)
        scores[i] =
            self->components.component_of[sources[i]] == self->components.component_of[targets[i]]
                ? self->entries[sources[i]] * self->entries[targets[i]]
                : 0;
    return SIMGRAPH_OK;
}

static simgraph_status solve_component(simgraph_context *ctx, sg_arena *scratch,
                                       const sg_sparse *matrix, leading_vectors *self,
                                       uint32_t component)
{
    uint32_t size = sg_component_size(&self->components, component);
    const simgraph_node *members = sg_component_members(&self->components, component);
    double *vector = SG_NEW(ctx, scratch, double, size);
    sg_sparse block;
    simgraph_status status = scratch->status;
    if (!status)
        status = sg_component_blocks(ctx, scratch, &self->components, component, component + 1,
                                     matrix, &block);
    if (!status) status = sg_perron_vector(ctx, &block, vector);
    for (uint32_t i = 0; i < size && !status; i++)
        self->entries[members[i]] = vector[i];
    return status;
}

static simgraph_status rank_component(simgraph_context *ctx, sg_arena *scratch,
                                      leading_vectors *self, uint32_t component)
{
    uint32_t size = sg_component_size(&self->components, component);
    const simgraph_node *members = sg_component_members(&self->components, component);
    simgraph_node *ranked = self->ranked + self->components.starts[component];
    uint64_t *keys = SG_NEW(ctx, scratch, uint64_t, size);
    if (!keys) return scratch->status;
    for (uint32_t i = 0; i < size; i++) {
        keys[i] = sg_sort_key(-self->entries[members[i]]);
        ranked[i] = members[i];
    }
    self->largest_component = SG_MAX(self->largest_component, size);
    return sg_sort_by_key(ctx, size, keys, ranked);
}

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_model_methods methods = {.rows = rows, .pairs = pairs};
    const sg_sparse *matrix = &model->graph->adjacency;
    leading_vectors *self = SG_NEW(ctx, &model->arena, leading_vectors, 1);
    if (!self) return model->arena.status;
    *self = (leading_vectors){.entries = SG_KEEP(ctx, model, "eigenvector", double, matrix->size),
                              .ranked = SG_NEW(ctx, &model->arena, simgraph_node, matrix->size)};
    model->state = self;
    model->methods = &methods;
    simgraph_status status = model->arena.status;
    if (!status) status = sg_components_new(ctx, &model->arena, matrix, &self->components);
    for (uint32_t component = 0; component < self->components.count && !status; component++) {
        sg_arena scratch = {0};
        if (!model->saved) status = solve_component(ctx, &scratch, matrix, self, component);
        if (!status) status = rank_component(ctx, &scratch, self, component);
        sg_arena_free(&scratch);
    }
    return status;
}

const sg_measure sg_regular_eigen_measure = {
    .about = {.name = "regular-eigen",
              .summary = "the product of two nodes' entries in the leading eigenvector",
              .symmetric = true,
              .undirected_only = true},
    .parameters = (const simgraph_parameter *const[]){&sg_tolerance_parameter, NULL},
    .init = init,
};
