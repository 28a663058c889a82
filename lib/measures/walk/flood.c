/* The shore is the nodes next to those that the flood has taken. Each is scored as it joins the
 * shore, and gets a height h; the lowest is taken next.
 *
 * Let C(t) be the sum of A_vw |h(v) − h(w)| over the edges that cross the height t. By Dirichlet's
 * principle, applied to the best function of h, the effective resistance from the source to the
 * shore is at least ∫ dt / C(t). That generalises the inequality of Nash-Williams.
 *
 * It holds for any h, and is exact for the drop in potential of a current from the source to the
 * shore. The source's column is the potential of a current to the ground, which is much the same
 * near the source. But that is level throughout a dead end, however large, so each edge also adds a
 * share of its own resistance. */
#include "measures/walk/flood.h"

#include "base/parallel.h"
#include "model/selection.h"
#include "solvers/local/column.h"

#include <math.h>

enum {
    FEWEST_ROWS = 16,   /* that repay making the arrays */
    LARGEST_SHARE = 32, /* a flood may follow as many edges as one in this many nodes */
    FEWEST_EDGES = 64,  /* a flood that may follow fewer is not tried */
    BYTES_PER_NODE = 32
};

#define EDGE_SHARE 0.0625

typedef struct shore_node {
    double height;
    uint32_t node;
} shore_node;

typedef struct flood_space {
    sg_selection best;
    sg_column column;
    sg_source source;
    sg_node_set reached;
    double *heights;   /* h, by node */
    shore_node *shore; /* a binary heap */
    uint32_t shore_count;
    simgraph_node *targets;
} flood_space;

typedef struct flood_job {
    const sg_flood *flood;
    uint32_t budget; /* edges */
    flood_space *spaces;
} flood_job;

static void add_to_shore(flood_space *space, shore_node added)
{
    uint32_t hole = space->shore_count++;
    for (; hole > 0 && space->shore[(hole - 1) / 2].height > added.height; hole = (hole - 1) / 2)
        space->shore[hole] = space->shore[(hole - 1) / 2];
    space->shore[hole] = added;
}

static shore_node take_lowest(flood_space *space)
{
    shore_node *shore = space->shore;
    shore_node lowest = shore[0];
    uint32_t count = --space->shore_count;
    uint32_t hole = 0;
    for (uint32_t child = 1; child < count; hole = child, child = 2 * hole + 1) {
        child += child + 1 < count && shore[child + 1].height < shore[child].height;
        if (shore[child].height >= shore[count].height) break;
        shore[hole] = shore[child];
    }
    shore[hole] = shore[count];
    return lowest;
}

/* Scores a node, and puts it on the shore. It is reached from a node that has a height, by an edge
 * of that weight. It returns false if the score is in doubt. */
static bool reach(const sg_flood *flood, flood_space *space, uint32_t node, shore_node from,
                  double weight)
{
    sg_column *column = &space->column;
    double entry = sg_column_entry(column, node);
    double score = flood->score(flood->data, column->source, node, entry);
    sg_node_set_add(&space->reached, node);
    double climb = column->entries[from.node] - entry + EDGE_SHARE / weight;
    space->heights[node] = flood->height == SG_FLOOD_BY_DISTANCE ? from.height + SG_MAX(climb, 0)
                           : flood->height == SG_FLOOD_BY_ENTRY  ? -entry
                                                                 : -score;
    add_to_shore(space, (shore_node){space->heights[node], node});
    simgraph_node id = flood->nodes ? flood->nodes[node] : node;
    if (isnan(score)) return false;
    bool evidence = flood->model->signed_scores || score != flood->model->absent;
    if (evidence && sg_selection_wants(&space->best, score, id) &&
        sg_filter_admits(&flood->request->ranking->filter, &space->source, id))
        sg_selection_insert(&space->best, sg_selection_key(&space->best, score), score, id);
    return true;
}

/* Returns whether the best targets are certain. `edges` counts those followed. */
static bool rise(const flood_job *job, flood_space *space, uint64_t *edges)
{
    const sg_flood *flood = job->flood;
    uint32_t source = space->column.source;
    bool sure = reach(flood, space, source, (shore_node){0, source}, INFINITY);
    double height = space->heights[source];
    double crossing = 0; /* C, */
    double noise = 0;    /* and a bound on its rounding */
    double resistance = 0;
    while (sure && space->shore_count) {
        shore_node next = take_lowest(space);
        if (next.height > height) resistance += (next.height - height) / (crossing + noise);
        height = next.height;
        double bound = flood->height == SG_FLOOD_BY_DISTANCE ? resistance : -height;
        double beyond = flood->best_beyond(flood->data, source, bound);
        if (next.node != source && !sg_selection_wants(&space->best, beyond, 0)) break;
        sg_vector row = sg_sparse_row(flood->links, next.node);
        *edges += row.count;
        if (*edges > job->budget) return false;
        for (uint32_t i = 0; i < row.count && sure; i++) {
            uint32_t other = row.indices[i];
            double weight = sg_vector_value(row, i);
            if (!sg_bit(space->reached.bits, other))
                sure = reach(flood, space, other, next, weight);
            crossing += weight * (space->heights[other] - height);
            noise += SG_ROUNDING * fabs(crossing);
        }
    }
    return sure;
}

static sg_attempt rank_by_flood(void *data, uint32_t worker, uint64_t index)
{
    const flood_job *job = data;
    const sg_flood *flood = job->flood;
    const sg_row_request *request = flood->request;
    flood_space *space = &job->spaces[worker];
    space->source = sg_source_of(flood->model->graph, request->sources[index]);
    space->shore_count = 0;
    sg_node_set_empty(&space->reached);
    sg_selection_reset(&space->best, sg_ranking_floor(request->ranking, worker, space->source.id));
    sg_column_start(&space->column, flood->source_of(flood->data, space->source.id));
    uint64_t edges = 0;
    sg_attempt made = {rise(job, space, &edges), 0};
    made.cost = fmin((double)edges / job->budget, 1) + sg_column_cost(&space->column);
    if (!made.done) return made;
    for (uint64_t i = 0; i < space->best.count; i++)
        space->targets[i] = (simgraph_node)space->best.ids[i];
    request->visit(request->data, worker, index,
                   &(sg_row){.source = space->source,
                             .count = (uint32_t)space->best.count,
                             .targets = space->targets,
                             .scores = space->best.scores,
                             .admitted = true});
    return made;
}

simgraph_status sg_flood_rows(simgraph_context *ctx, const sg_flood *flood, uint64_t *indices,
                              uint64_t *count)
{
    const sg_ranking *ranking = flood->request->ranking;
    uint32_t size = flood->links->size;
    flood_job job = {.flood = flood, .budget = size / LARGEST_SHARE};
    if (*count < FEWEST_ROWS || job.budget < FEWEST_EDGES || !ranking ||
        ranking->order.ascending != flood->model->order.ascending ||
        !(ranking->depth < job.budget || ranking->floors) ||
        !sg_attempts_pay(flood->account, *count))
        return SIMGRAPH_OK;
    sg_factor factor;
    simgraph_status status = sg_factor_for_rows(ctx, flood->solver, flood->total, &factor);
    uint32_t workers =
        SG_MIN(flood->request->workers, sg_workers(ctx, (double)*count * size / LARGEST_SHARE));
    workers = (uint32_t)SG_MIN(workers, sg_memory_available(ctx) / BYTES_PER_NODE / size);
    if (status || !factor.size || !workers) return status;
    if (flood->start) status = flood->start(ctx, flood->data);
    if (status) return status;

    sg_arena scratch = {0};
    uint32_t room = job.budget + 1;
    job.spaces = SG_NEW(ctx, &scratch, flood_space, workers);
    for (uint32_t worker = 0; worker < workers && !scratch.status; worker++) {
        flood_space *space = &job.spaces[worker];
        *space = (flood_space){.column = sg_column_new(ctx, &scratch, &factor),
                               .reached = sg_node_set_new(ctx, &scratch, size, room),
                               .heights = SG_NEW(ctx, &scratch, double, size),
                               .shore = SG_NEW(ctx, &scratch, shore_node, room),
                               .targets = SG_NEW(ctx, &scratch, simgraph_node, room)};
        sg_selection_init(ctx, &scratch, ranking->order, SG_MIN(ranking->depth, room), room,
                          &space->best);
    }
    sg_attempts how = {flood->account, workers, flood->request->stage, rank_by_flood, &job};
    status = scratch.status ? scratch.status : sg_attempt_each(ctx, how, indices, count);
    sg_arena_free(&scratch);
    return status;
}
