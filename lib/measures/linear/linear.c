/* The queries of a linear model.
 *
 * Sources of one type go through the measure in batches. A row has a part for each type of target:
 * r B. Where both directions are wanted, the scores of all targets for the source u are R′ B′ e_u,
 * with the map that leads back. The share of u's neighbour a in its score for v is r_a B_av. */
#include "base/parallel.h"
#include "measures/linear/maps.h"
#include "model/kinds.h"

#include <math.h>
#include <string.h>

/* The targets of one type. */
typedef struct row_part {
    const sg_linear_map *map;
    const sg_linear_map *back; /* or NULL */
    uint32_t first;            /* its place in the row */
} row_part;

typedef struct linear_worker {
    sg_linear_batch *batches; /* two for each part: forth and back */
    double *rows;             /* a group of them */
    double *columns;          /* a group of B′ e_u */
} linear_worker;

typedef struct linear_job {
    const simgraph_model *model;
    const sg_linear_methods *methods;
    const sg_row_request *request;
    const uint64_t *indexes; /* of this job's sources in the request */
    row_part parts[SG_MAX_TYPES];
    uint32_t part_count;
    simgraph_node *targets;
    uint32_t target_count;
    double steps; /* for one row */
    linear_worker *workers;
} linear_job;

static sg_vector unit_vector(const uint32_t *position)
{
    return (sg_vector){.count = *position != SG_NO_POSITION, .indices = position};
}

static void start_batch(const sg_linear_methods *methods, const sg_linear_batch *batch)
{
    if (methods->start) methods->start(batch);
}

static void start_sources(const linear_job *self, sg_linear_batch *batch, uint64_t begin,
                          uint64_t end)
{
    const sg_interactions *interactions = &batch->map->interactions;
    batch->count = (uint32_t)(end - begin);
    for (uint32_t i = 0; i < batch->count; i++) {
        simgraph_node source = self->request->sources[self->indexes[begin + i]];
        uint32_t row = batch->columns ? SG_NO_POSITION : interactions->sources.positions[source];
        batch->rows[i] = row;
        batch->vectors[i] = (sg_vector){0};
        if (batch->columns)
            batch->vectors[i] = unit_vector(&interactions->targets.positions[source]);
        if (row != SG_NO_POSITION)
            batch->vectors[i] = sg_sparse_row(&interactions->sources.matrix, row);
    }
    start_batch(self->methods, batch);
}

/* Writes a group of rows from the started batches. */
static void finish_rows(const linear_job *self, const linear_worker *own, uint32_t first,
                        uint32_t count)
{
    for (size_t p = 0; p < self->part_count; p++) {
        const row_part *part = &self->parts[p];
        double *scores = own->rows + part->first;
        self->methods->finish(&own->batches[2 * p], first, count, scores, self->target_count);
        if (!part->back) continue;
        /* The graph is undirected, so the rows of R′ are this part's targets. */
        const sg_sparse *back = &part->back->interactions.sources.matrix;
        size_t length = part->back->interactions.targets.matrix.size;
        self->methods->finish(&own->batches[2 * p + 1], first, count, own->columns, length);
        for (size_t i = 0; i < count; i++)
            for (uint32_t target = 0; target < back->size; target++)
                scores[i * self->target_count + target] +=
                    sg_vector_dot(sg_sparse_row(back, target), own->columns + i * length);
    }
}

static void visit_batch(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const linear_job *self = data;
    const sg_row_request *request = self->request;
    const linear_worker *own = &self->workers[worker];
    for (uint32_t i = 0; i < 2 * self->part_count; i++)
        if (own->batches[i].map) start_sources(self, &own->batches[i], begin, end);
    for (uint64_t first = begin; first < end; first += SG_LINEAR_GROUP) {
        uint32_t count = (uint32_t)SG_MIN(end - first, SG_LINEAR_GROUP);
        finish_rows(self, own, (uint32_t)(first - begin), count);
        for (size_t i = 0; i < count; i++) {
            uint64_t index = self->indexes[first + i];
            sg_row row = {sg_source_of(self->model->graph, request->sources[index]),
                          self->target_count, self->targets,
                          .scores = own->rows + i * self->target_count};
            request->visit(request->data, worker, index, &row);
        }
    }
}

/* Finds the maps from a type of source to every type of target that the request can use. */
static simgraph_status plan_parts(simgraph_context *ctx, sg_arena *arena, int source_type,
                                  linear_job *self)
{
    const simgraph_model *model = self->model;
    const sg_ranking *ranking = self->request->ranking;
    int wanted = ranking ? ranking->filter.target_type : SG_ANY_TYPE;
    int type_count = (int)sg_linear_graph(model)->nodes.type_count;
    self->targets = SG_NEW(ctx, arena, simgraph_node, model->graph->adjacency.size);
    simgraph_status status = arena->status;
    for (int type = type_count ? 0 : SG_ANY_TYPE; type < type_count && !status; type++) {
        if (wanted != SG_ANY_TYPE && type != wanted) continue;
        row_part part = {.first = self->target_count};
        status = sg_linear_map_for(ctx, model, source_type, type, &part.map);
        if (!status && self->request->both_ways)
            status = sg_linear_map_for(ctx, model, type, source_type, &part.back);
        if (status || !part.map) continue;
        const sg_interactions *interactions = &part.map->interactions;
        uint32_t count = interactions->targets.matrix.size;
        memcpy(self->targets + part.first, interactions->targets.nodes,
               count * sizeof *self->targets);
        self->target_count += count;
        self->steps +=
            model->measure->cost(&model->arguments, sg_interactions_extent(interactions)).row;
        self->parts[self->part_count++] = part;
    }
    return status;
}

static sg_linear_batch new_batch(simgraph_context *ctx, sg_arena *arena, const sg_linear_map *map,
                                 bool columns)
{
    return (sg_linear_batch){.map = map,
                             .instructions = ctx->instructions,
                             .columns = columns,
                             .rows = {SG_NO_POSITION},
                             .scratch = map ? SG_NEW(ctx, arena, char, map->scratch_bytes) : NULL};
}

static simgraph_status new_workers(simgraph_context *ctx, sg_arena *arena, uint32_t count,
                                   linear_job *self)
{
    uint64_t column_length = self->request->both_ways ? self->model->graph->adjacency.size : 0;
    self->workers = SG_NEW(ctx, arena, linear_worker, count);
    for (uint32_t worker = 0; worker < count && !arena->status; worker++) {
        linear_worker *own = &self->workers[worker];
        own->batches = SG_NEW(ctx, arena, sg_linear_batch, 2 * (uint64_t)self->part_count);
        own->rows = SG_NEW(ctx, arena, double, (uint64_t)self->target_count *SG_LINEAR_GROUP);
        own->columns = SG_NEW(ctx, arena, double, column_length *SG_LINEAR_GROUP);
        for (size_t p = 0; p < self->part_count && !arena->status; p++) {
            own->batches[2 * p] = new_batch(ctx, arena, self->parts[p].map, false);
            own->batches[2 * p + 1] = new_batch(ctx, arena, self->parts[p].back, true);
        }
    }
    return arena->status;
}

static linear_job new_job(const simgraph_model *model, const sg_row_request *request)
{
    const sg_linear_state *state = model->state;
    return (linear_job){.model = model, .methods = state->methods, .request = request};
}

static simgraph_status rows_of_type(simgraph_context *ctx, const simgraph_model *model,
                                    const sg_row_request *request, int type, uint64_t count,
                                    const uint64_t *indexes)
{
    sg_arena scratch = {0};
    linear_job self = new_job(model, request);
    self.indexes = indexes;
    simgraph_status status = plan_parts(ctx, &scratch, type, &self);
    uint64_t batches = (count + SG_LINEAR_BATCH - 1) / SG_LINEAR_BATCH;
    uint32_t deserved = sg_workers(ctx, (double)count * self.steps);
    uint32_t workers = (uint32_t)SG_MIN(SG_MIN(request->workers, deserved), batches);
    if (!status) status = new_workers(ctx, &scratch, workers, &self);
    if (!status)
        status = sg_parallel_for(ctx, (sg_loop){.count = count,
                                                .grain = SG_LINEAR_BATCH,
                                                .workers = workers,
                                                .stage = request->stage,
                                                .body = visit_batch,
                                                .data = &self});
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status linear_rows(simgraph_context *ctx, const simgraph_model *model,
                                   const sg_row_request *request)
{
    sg_arena scratch = {0};
    uint64_t *indexes = SG_NEW(ctx, &scratch, uint64_t, request->count);
    simgraph_status status = scratch.status;
    int type_count = (int)sg_linear_graph(model)->nodes.type_count;
    for (int type = type_count ? 0 : SG_ANY_TYPE; type < type_count && !status; type++) {
        uint64_t count = 0;
        for (uint64_t i = 0; i < request->count; i++)
            if (sg_graph_has_type(sg_linear_graph(model), request->sources[i], type))
                indexes[count++] = i;
        if (count) status = rows_of_type(ctx, model, request, type, count, indexes);
    }
    sg_arena_free(&scratch);
    return status;
}

/* A newcomer of no stated type is taken to be like the first node that links to its first
 * neighbour. */
static int infer_type(const simgraph_model *model, sg_vector links)
{
    const sg_linear_state *state = model->state;
    for (uint32_t i = 0; i < links.count; i++) {
        sg_vector peers = sg_sparse_row(&state->transpose, links.indices[i]);
        if (peers.count) return sg_linear_type(sg_linear_graph(model), peers.indices[0]);
    }
    return sg_linear_graph(model)->nodes.type_count ? 0 : SG_ANY_TYPE;
}

static simgraph_status linear_newcomer(simgraph_context *ctx, const simgraph_model *model,
                                       sg_vector links, int type, const sg_row_request *request)
{
    sg_arena scratch = {0};
    linear_job self = new_job(model, request);
    uint32_t *indices = SG_NEW(ctx, &scratch, uint32_t, links.count);
    double *values = SG_NEW(ctx, &scratch, double, links.count);
    simgraph_status status =
        plan_parts(ctx, &scratch, type == SG_ANY_TYPE ? infer_type(model, links) : type, &self);
    if (!status) status = new_workers(ctx, &scratch, 1, &self);
    for (size_t p = 0, used = 0; !status && p < self.part_count; p++) {
        sg_linear_batch *batch = &self.workers->batches[2 * p];
        batch->count = 1;
        batch->vectors[0] = sg_interactions_restrict(&batch->map->interactions.targets, links,
                                                     indices + used, values + used);
        used += batch->vectors[0].count;
        start_batch(self.methods, batch);
    }
    if (!status) {
        finish_rows(&self, self.workers, 0, 1);
        sg_row row = {{SIMGRAPH_NO_NODE, links},
                      self.target_count,
                      self.targets,
                      .scores = self.workers->rows};
        request->visit(request->data, 0, 0, &row);
    }
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status linear_explain(simgraph_context *ctx, const simgraph_model *model,
                                      simgraph_node source, simgraph_node target, sg_arena *arena,
                                      sg_share **shares, uint32_t *count)
{
    const sg_linear_methods *methods = ((const sg_linear_state *)model->state)->methods;
    const sg_linear_map *map = NULL;
    simgraph_status status =
        sg_linear_map_for(ctx, model, sg_linear_type(sg_linear_graph(model), source),
                          sg_linear_type(sg_linear_graph(model), target), &map);
    *count = 0;
    if (status || !map || map->interactions.sources.positions[source] == SG_NO_POSITION)
        return status;
    const sg_interaction_side *sources = &map->interactions.sources;
    const sg_interaction_side *targets = &map->interactions.targets;
    sg_vector links = sg_sparse_row(&sources->matrix, sources->positions[source]);
    sg_linear_batch batch = new_batch(ctx, arena, map, true);
    double *column = SG_NEW(ctx, arena, double, targets->matrix.size);
    *shares = SG_NEW(ctx, arena, sg_share, links.count);
    if (arena->status) return arena->status;
    batch.count = 1;
    batch.vectors[0] = unit_vector(&targets->positions[target]);
    start_batch(methods, &batch);
    methods->finish(&batch, 0, 1, column, 0);
    for (uint32_t i = 0; i < links.count; i++) {
        double share = sg_vector_value(links, i) * column[links.indices[i]];
        if (share != 0) (*shares)[(*count)++] = (sg_share){targets->nodes[links.indices[i]], share};
    }
    return SIMGRAPH_OK;
}

static void linear_borrow(simgraph_model *model, const simgraph_model *donor)
{
    sg_linear_state *state = model->state;
    static const char *const shaping[] = {"direction", "weighting", "half-life"};
    for (size_t i = 0; i < SG_LENGTH(shaping); i++) {
        const sg_argument *own = sg_argument_named(&model->arguments, shaping[i]);
        const sg_argument *other = sg_argument_named(&donor->arguments, shaping[i]);
        bool same_number = isnan(own->number) ? isnan(other->number) : own->number == other->number;
        if (own->choice != other->choice || !same_number) return;
    }
    if (!state->donor) state->donor = sg_model_retain(donor);
}

static void linear_release(simgraph_model *model)
{
    const sg_linear_state *state = model->state;
    simgraph_model_free(state->donor);
    simgraph_graph_free(state->typed);
}

/* With one or two types, every map that a query could need is as large as the one below, so a model
 * that cannot fit is refused now. With more, the query that needs too large a map is refused. */
static simgraph_status check_memory(simgraph_context *ctx, const simgraph_model *model)
{
    const simgraph_graph *graph = sg_linear_graph(model);
    const sg_linear_state *state = model->state;
    uint32_t types = graph->nodes.type_count;
    if (types > 2 || (types == 2 && (graph->type_links[0] || graph->type_links[3])))
        return SIMGRAPH_OK;
    double sources[2] = {0};
    double targets[2] = {0};
    for (simgraph_node node = 0; node < state->matrix.size; node++) {
        int type = types ? graph->nodes.types[node] : 0;
        sources[type] += sg_sparse_degree(&state->matrix, node) > 0;
        targets[type] += sg_sparse_degree(&state->transpose, node) > 0;
    }
    int from = sources[0] == 0;
    sg_extent extent = {sources[from], targets[types == 2 ? !from : 0], 0};
    return sg_linear_require(ctx, model, extent);
}

simgraph_status sg_linear_prepare(simgraph_context *ctx, simgraph_model *model,
                                  const sg_linear_methods *methods)
{
    sg_linear_state *state = SG_NEW_ZEROED(ctx, &model->arena, sg_linear_state, 1);
    if (!state) return model->arena.status;
    state->methods = methods;
    model->state = state;
    state->queries = (sg_model_methods){.rows = linear_rows,
                                        .newcomer = linear_newcomer,
                                        .explain = linear_explain,
                                        .borrow = methods->borrows ? linear_borrow : NULL,
                                        .prepare = sg_linear_make_maps,
                                        .save = sg_linear_save,
                                        .load = sg_linear_load,
                                        .release = linear_release};
    model->methods = &state->queries;
    model->steps = 1U << 1; /* a source's targets are of the types that it links to */
    simgraph_status status = sg_graph_with_kinds(ctx, model->given_graph, &state->typed);
    if (!status) status = sg_model_matrix(ctx, model, &state->matrix, &state->transpose);
    return status ? status : check_memory(ctx, model);
}
