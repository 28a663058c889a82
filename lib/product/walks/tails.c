/* Finds the short tails of hubs by walking from each once, and puts them in the place of those
 * hubs' walks. A model keeps the tails of all its hubs from its first large request on. Until then,
 * each request finds those that its own sources need. */
#include "product/walks/tails.h"

#include "base/parallel.h"
#include "base/sort.h"

enum {
    HUB_DEGREE = 256,
    LEAST_SHRINKAGE = 4, /* of a tail, from its hub's degree */
    /* The mean degree of a hub's neighbours. One source's hubs are walked apart, so this bounds
     * how often its query reads a row that it would otherwise read once. */
    MOST_BRANCHING = 64
};

#define LONG_TAIL UINT32_MAX

typedef struct tail_job {
    simgraph_context *ctx;
    const sg_walks *walks;
    uint32_t count;
    const uint64_t *hubs; /* in order of id */
    uint64_t *starts;     /* where each has room for its tail in the next two */
    uint32_t *nodes;
    double *values;
    uint32_t *lengths; /* or LONG_TAIL */
} tail_job;

/* Whether two steps from a hub are cheap and end at few nodes. For most it is soon plain that they
 * are not. */
static bool narrows(const sg_sparse *matrix, simgraph_node hub, sg_workspace *space)
{
    const sg_vector links = sg_sparse_row(matrix, hub);
    const uint32_t most = links.count / LEAST_SHRINKAGE;
    uint64_t work = 0;
    bool narrow = true;
    for (uint32_t i = 0; i < links.count && narrow; i++) {
        sg_vector ends = sg_sparse_row(matrix, links.indices[i]);
        ends = (sg_vector){SG_MIN(ends.count, most + 1), ends.indices, NULL};
        sg_accumulate(&space->accumulator, SG_TERM_PLAIN, 1, 1, ends, true);
        work += ends.count;
        narrow = space->accumulator.count <= most && work <= (uint64_t)MOST_BRANCHING * links.count;
    }
    sg_accumulator_take(&space->accumulator, &space->frontier);
    return narrow;
}

static void walk_from_hubs(void *data, sg_workspace *space, uint64_t begin, uint64_t end)
{
    const tail_job *job = data;
    sg_frontier *tail = &space->frontier;
    for (uint64_t i = begin; i < end; i++) {
        simgraph_node hub = (simgraph_node)job->hubs[i];
        job->lengths[i] = LONG_TAIL;
        if (!narrows(&job->walks->matrix, hub, space)) continue;
        sg_frontier_set(tail, (sg_vector){.count = 1, .indices = &hub}, 1);
        if (!sg_walks_advance(job->ctx, job->walks, space, 1, job->walks->steps)) return;
        if (tail->count > job->starts[i + 1] - job->starts[i]) continue;
        job->lengths[i] = tail->count;
        memcpy(job->nodes + job->starts[i], tail->nodes, tail->count * sizeof *tail->nodes);
        memcpy(job->values + job->starts[i], tail->values, tail->count * sizeof *tail->values);
    }
}

/* Counts the hubs that a request's sources link to, with repeats, or all hubs if it is NULL. It
 * lists them too, unless `hubs` is NULL. */
static uint64_t list_hubs(const sg_sparse *matrix, const sg_row_request *request, uint64_t *hubs)
{
    uint64_t count = 0;
    for (uint64_t i = 0; i < (request ? request->count : matrix->size); i++) {
        simgraph_node node = request ? request->sources[i] : (simgraph_node)i;
        sg_vector nodes = request ? sg_sparse_row(matrix, node) : (sg_vector){1, &node, NULL};
        for (uint32_t j = 0; j < nodes.count; j++) {
            if (sg_sparse_degree(matrix, nodes.indices[j]) < HUB_DEGREE) continue;
            if (hubs) hubs[count] = nodes.indices[j];
            count++;
        }
    }
    return count;
}

/* Lists the distinct hubs, and makes room for their tails. */
static simgraph_status plan(sg_arena *scratch, const sg_row_request *request, tail_job *job)
{
    const sg_sparse *matrix = &job->walks->matrix;
    uint64_t listed = list_hubs(matrix, request, NULL);
    if (listed == 0) return SIMGRAPH_OK;
    uint64_t *hubs = SG_NEW(job->ctx, scratch, uint64_t, 2 * listed);
    job->starts = SG_NEW_ZEROED(job->ctx, scratch, uint64_t, listed + 1);
    if (scratch->status) return scratch->status;
    sg_sort_numbers(list_hubs(matrix, request, hubs), hubs, hubs + listed);
    for (uint64_t i = 0; i < listed; i++) {
        if (job->count && hubs[i] == hubs[job->count - 1]) continue;
        uint32_t room = sg_sparse_degree(matrix, (simgraph_node)hubs[i]) / LEAST_SHRINKAGE;
        job->starts[job->count + 1] = job->starts[job->count] + room;
        hubs[job->count++] = hubs[i];
    }
    job->hubs = hubs;
    job->lengths = SG_NEW(job->ctx, scratch, uint32_t, job->count);
    job->nodes = SG_NEW(job->ctx, scratch, uint32_t, job->starts[job->count]);
    job->values = SG_NEW(job->ctx, scratch, double, job->starts[job->count]);
    return scratch->status;
}

/* Copies the short tails out of their ample rooms. */
static simgraph_status gather(sg_arena *arena, const tail_job *job, const sg_tails **gathered)
{
    uint32_t count = 0;
    uint64_t entries = 0;
    for (uint32_t i = 0; i < job->count; i++) {
        count += job->lengths[i] != LONG_TAIL;
        entries += job->lengths[i] != LONG_TAIL ? job->lengths[i] : 0;
    }
    sg_tails *tails = SG_NEW(job->ctx, arena, sg_tails, 1);
    simgraph_node *hubs = SG_NEW(job->ctx, arena, simgraph_node, count);
    sg_vector *rows = SG_NEW(job->ctx, arena, sg_vector, count);
    uint32_t *nodes = SG_NEW(job->ctx, arena, uint32_t, entries);
    double *values = SG_NEW(job->ctx, arena, double, entries);
    if (arena->status) return arena->status;
    *tails = (sg_tails){count, hubs, rows};
    for (uint32_t i = 0; i < job->count; i++) {
        uint32_t length = job->lengths[i];
        if (length == LONG_TAIL) continue;
        *hubs++ = (simgraph_node)job->hubs[i];
        *rows++ = (sg_vector){length, nodes, values};
        memcpy(nodes, job->nodes + job->starts[i], length * sizeof *nodes);
        memcpy(values, job->values + job->starts[i], length * sizeof *values);
        nodes += length;
        values += length;
    }
    *gathered = tails;
    return SIMGRAPH_OK;
}

simgraph_status sg_tails_find(simgraph_context *ctx, sg_arena *arena, const simgraph_model *model,
                              const sg_row_request *request, const sg_tails **tails)
{
    static const sg_tails none = {0};
    sg_walks *walks = model->state;
    /* Any other walk can end at a hub's own neighbours, so its tails are long. */
    bool may_be_short = walks->steps >= 3 && walks->steps % 2 && walks->keep == 0;
    *tails = may_be_short ? atomic_load(&walks->tails) : &none;
    if (*tails) return SIMGRAPH_OK;
    *tails = &none;

    const bool all = sg_request_is_large(model, request);
    sg_arena scratch = {0};
    sg_arena kept = {0};
    tail_job job = {ctx, .walks = walks};
    simgraph_status status = plan(&scratch, all ? NULL : request, &job);
    if (!status && job.count) {
        uint32_t workers = sg_workers(ctx, (double)job.starts[job.count]);
        sg_product_loop loop = {job.count,      1,    workers,         NULL,
                                walk_from_hubs, &job, .frontier = true};
        status = sg_product_for(ctx, model, &loop);
        if (!status) status = gather(all ? &kept : arena, &job, tails);
    }
    if (!status && all) {
        simgraph_model *locked = sg_model_lock(model);
        if (!atomic_load(&walks->tails)) {
            sg_arena_adopt(&locked->arena, &kept);
            atomic_store(&walks->tails, *tails);
        }
        *tails = atomic_load(&walks->tails);
        sg_model_unlock(model);
    }
    sg_arena_free(&kept);
    sg_arena_free(&scratch);
    return status;
}

static const sg_vector *tail_of(const sg_tails *tails, simgraph_node node)
{
    uint32_t place = sg_lower_bound(tails->hubs, tails->count, node);
    return place < tails->count && tails->hubs[place] == node ? &tails->tails[place] : NULL;
}

bool sg_tails_take_hubs(const sg_tails *tails, const sg_walks *walks, sg_frontier *frontier)
{
    uint64_t saved = 0;
    for (uint32_t i = 0; i < frontier->count; i++)
        if (tail_of(tails, frontier->nodes[i]))
            saved += sg_sparse_degree(&walks->matrix, frontier->nodes[i]);
    if (2 * saved <= sg_frontier_work(frontier, &walks->matrix)) return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < frontier->count; i++) {
        if (tail_of(tails, frontier->nodes[i])) continue;
        frontier->nodes[kept] = frontier->nodes[i];
        frontier->values[kept++] = frontier->values[i];
    }
    frontier->count = kept;
    return true;
}

void sg_tails_add(const sg_tails *tails, const sg_walks *walks, simgraph_node source,
                  sg_workspace *space)
{
    sg_frontier *frontier = &space->frontier;
    sg_accumulator *sums = &space->accumulator;
    sg_accumulate(sums, SG_TERM_SIGNED, 1, 1,
                  (sg_vector){frontier->count, frontier->nodes, frontier->values}, true);
    const double scale = walks->unscaled_start ? 1 : sg_scale_at(walks->scales, source);
    const sg_vector links = sg_sparse_row(&walks->matrix, source);
    for (uint32_t i = 0; i < links.count; i++) {
        const sg_vector *tail = tail_of(tails, links.indices[i]);
        if (tail)
            sg_accumulate(sums, SG_TERM_SIGNED, 1, scale * sg_vector_value(links, i), *tail, true);
    }
    sg_accumulator_take(sums, frontier);
}
