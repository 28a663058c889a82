/* Distances between points. A row measures its whole component, but for a ranking of the nearest,
 * which searches a tree once the query is large enough to pay for making it. */
#include "measures/points.h"

#include "base/parallel.h"
#include "measures/point_tree.h"
#include "model/selection.h"

#include <math.h>

enum { SOURCES_FOR_A_TREE = 64 };

typedef struct points {
    sg_distance_kind metric;
    uint32_t dimensions;
    const double *coordinates;
    sg_components components;
    sg_point_tree tree; /* made once, under the lock */
} points;

typedef struct pending_cell {
    uint32_t index;
    double distance;
} pending_cell;

typedef struct workspace {
    sg_selection nearest;
    pending_cell *stack;
    simgraph_node *targets;
    double *scores;
} workspace;

typedef struct row_job {
    const simgraph_model *model;
    const sg_row_request *request;
    workspace *spaces;
    bool searches;
} row_job;

/* The distance from a point to a box, or to another point if the two corners are one. Rounding is
 * monotonic, so no point is nearer than its box. */
SG_INLINE double distance(const points *self, const double *point, const double *least,
                          const double *greatest, bool box)
{
    double total = 0;
    for (uint32_t axis = 0; axis < self->dimensions; axis++) {
        double nearest = least[axis];
        if (box) nearest = SG_MAX(nearest, SG_MIN(point[axis], greatest[axis]));
        double gap = point[axis] - nearest;
        total = self->metric == SG_METRIC_MAXIMUM ? SG_MAX(total, fabs(gap)) : total + gap * gap;
    }
    return self->metric == SG_METRIC_EUCLIDEAN ? sqrt(total) : total;
}

static const double *point_of(const points *self, simgraph_node node)
{
    return self->coordinates + (size_t)node * self->dimensions;
}

static pending_cell approach(const points *self, const double *point, uint32_t index)
{
    const double *box = self->tree.boxes + 2 * (size_t)index * self->dimensions;
    return (pending_cell){index, distance(self, point, box, box + self->dimensions, true)};
}

static void search_leaf(const points *self, const sg_filter *filter, const sg_source *source,
                        sg_tree_cell leaf, sg_selection *nearest)
{
    const double *point = point_of(self, source->id);
    uint64_t before = nearest->count;
    for (size_t position = leaf.begin; position < leaf.end; position++) {
        const double *other = self->tree.coordinates + position * self->dimensions;
        double score = distance(self, point, other, other, false);
        simgraph_node target = self->tree.nodes[position];
        if (sg_selection_wants(nearest, score, target) && sg_filter_admits(filter, source, target))
            sg_selection_add(nearest, score, target);
    }
    if (nearest->count > before && nearest->count > nearest->depth + nearest->depth / 4)
        sg_selection_prune(nearest);
}

static void search(const row_job *job, uint32_t worker, sg_row *row)
{
    const points *self = job->model->state;
    const sg_ranking *ranking = job->request->ranking;
    workspace *space = &job->spaces[worker];
    sg_selection *nearest = &space->nearest;
    sg_selection_reset(nearest, ranking->floors ? ranking->floors[worker].key : 0);
    const double *point = point_of(self, row->source.id);
    space->stack[0] = (pending_cell){self->components.component_of[row->source.id], 0};
    for (uint32_t height = 1; height;) {
        pending_cell next = space->stack[--height];
        if (!sg_selection_wants(nearest, next.distance, 0)) continue;
        sg_tree_cell cell = self->tree.cells[next.index];
        if (!cell.halves) {
            search_leaf(self, &ranking->filter, &row->source, cell, nearest);
            continue;
        }
        pending_cell one = approach(self, point, cell.halves);
        pending_cell other = approach(self, point, cell.halves + 1);
        space->stack[height++] = one.distance < other.distance ? other : one;
        space->stack[height++] = one.distance < other.distance ? one : other;
    }
    for (uint64_t i = 0; i < nearest->count; i++)
        space->targets[i] = (simgraph_node)nearest->ids[i];
    row->count = (uint32_t)nearest->count;
    row->targets = space->targets;
    row->scores = nearest->scores;
    row->admitted = true;
}

static void measure_all(const points *self, double *scores, sg_row *row)
{
    uint32_t component = self->components.component_of[row->source.id];
    const double *point = point_of(self, row->source.id);
    row->count = sg_component_size(&self->components, component);
    row->targets = sg_component_members(&self->components, component);
    row->scores = scores;
    for (uint32_t i = 0; i < row->count; i++) {
        const double *other = point_of(self, row->targets[i]);
        scores[i] = distance(self, point, other, other, false);
    }
}

static void visit_rows(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const row_job *job = data;
    for (uint64_t index = begin; index < end; index++) {
        sg_row row = {.source = sg_source_of(job->model->graph, job->request->sources[index])};
        if (job->searches)
            search(job, worker, &row);
        else
            measure_all(job->model->state, job->spaces[worker].scores, &row);
        job->request->visit(job->request->data, worker, index, &row);
    }
}

/* Says whether there is a tree, after making it if `sources` justify that. */
static simgraph_status find_tree(simgraph_context *ctx, const simgraph_model *model,
                                 uint64_t sources, bool *found)
{
    simgraph_model *locked = sg_model_lock(model);
    points *self = locked->state;
    simgraph_status status = SIMGRAPH_OK;
    if (!self->tree.cells && sources >= SOURCES_FOR_A_TREE) {
        sg_arena arena = {0};
        sg_point_tree tree;
        status = sg_point_tree_new(ctx, &arena, &self->components, self->dimensions,
                                   self->coordinates, &tree);
        if (!status) {
            self->tree = tree;
            sg_arena_adopt(&locked->arena, &arena);
        }
        sg_arena_free(&arena);
    }
    *found = self->tree.cells != NULL;
    sg_model_unlock(model);
    return status;
}

static simgraph_status make_tree(simgraph_context *ctx, const simgraph_model *model)
{
    return find_tree(ctx, model, SOURCES_FOR_A_TREE, &(bool){false});
}

static simgraph_status rows(simgraph_context *ctx, const simgraph_model *model,
                            const sg_row_request *request)
{
    const points *self = model->state;
    const sg_ranking *ranking = request->ranking;
    uint32_t size = model->graph->adjacency.size;
    row_job job = {.model = model, .request = request};
    simgraph_status status = SIMGRAPH_OK;
    if (ranking && ranking->order.ascending && (ranking->depth < size / 8 || ranking->floors))
        status = find_tree(ctx, model, request->total, &job.searches);
    if (status) return status;

    double steps = (double)request->count * size * self->dimensions;
    uint32_t workers = SG_MIN(request->workers, sg_workers(ctx, steps));
    sg_arena scratch = {0};
    job.spaces = SG_NEW(ctx, &scratch, workspace, workers);
    for (uint32_t worker = 0; worker < workers && !scratch.status; worker++) {
        workspace *space = &job.spaces[worker];
        if (job.searches) {
            sg_selection_init(ctx, &scratch, ranking->order, ranking->depth, size, &space->nearest);
            space->stack = SG_NEW(ctx, &scratch, pending_cell, self->tree.depth + 2);
            space->targets = SG_NEW(ctx, &scratch, simgraph_node, size);
        } else {
            space->scores = SG_NEW(ctx, &scratch, double, size);
        }
    }
    status = scratch.status;
    if (!status)
        status = sg_parallel_for(ctx, (sg_loop){.count = request->count,
                                                .grain = 4,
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
    const points *self = model->state;
    for (uint64_t i = 0; i < count; i++) {
        const double *other = point_of(self, targets[i]);
        scores[i] =
            self->components.component_of[sources[i]] == self->components.component_of[targets[i]]
                ? distance(self, point_of(self, sources[i]), other, other, false)
                : INFINITY;
    }
    return SIMGRAPH_OK;
}

static simgraph_status embedding(simgraph_context *ctx, const simgraph_model *model,
                                 uint32_t *dimensions, const double **coordinates)
{
    (void)ctx;
    const points *self = model->state;
    *dimensions = self->dimensions;
    *coordinates = self->coordinates;
    return SIMGRAPH_OK;
}

simgraph_status sg_points_prepare(simgraph_context *ctx, simgraph_model *model,
                                  sg_distance_kind metric, uint32_t dimensions,
                                  const double *coordinates)
{
    static const sg_model_methods methods = {
        .rows = rows, .pairs = pairs, .embedding = embedding, .prepare = make_tree};
    points *self = SG_NEW(ctx, &model->arena, points, 1);
    if (!self) return model->arena.status;
    *self = (points){.metric = metric, .dimensions = dimensions, .coordinates = coordinates};
    model->state = self;
    model->methods = &methods;
    return sg_components_new(ctx, &model->arena, &model->graph->adjacency, &self->components);
}
