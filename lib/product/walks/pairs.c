/* Pairs of short walks, met in the middle. Each source spreads until one or two steps remain,
 * whichever is cheaper, and each of its targets gathers those steps along its incoming arcs. */
#include "base/parallel.h"
#include "product/walks.h"
#include "solvers/lanes.h"

enum { FEWEST_TO_GROUP = 32 };

typedef struct pair_job {
    simgraph_context *ctx;
    const sg_walks *walks;
    uint64_t count;
    const simgraph_node *sources;
    const simgraph_node *targets;
    double *scores;
    const uint64_t *order; /* the pairs by source, or NULL to take them as they come */
} pair_job;

static uint64_t pair_at(const pair_job *job, uint64_t place)
{
    return job->order ? job->order[place] : place;
}

static double gather_one_step(const sg_walks *walks, const double *sums, simgraph_node node)
{
    double sum = 0;
    sg_gather(sg_sparse_row(&walks->transpose, node), sums, 1, 1, &sum);
    return sum;
}

static double gather_two_steps(const sg_walks *walks, const double *sums, simgraph_node node)
{
    sg_vector arcs = sg_sparse_row(&walks->transpose, node);
    double sum = 0;
    for (uint32_t i = 0; i < arcs.count; i++) {
        simgraph_node middle = arcs.indices[i];
        double arrived = walks->gain * gather_one_step(walks, sums, middle);
        if (walks->keep != 0) arrived += walks->keep * sums[middle];
        sum += arrived * sg_scale_at(walks->scales, middle) * sg_vector_value(arcs, i);
    }
    return sum;
}

/* Whether gathering two steps for all these pairs costs less than spreading one more. */
static bool gathering_pays(const pair_job *job, const sg_frontier *frontier, uint64_t begin,
                           uint64_t end)
{
    enum { SPREADING_COST = 3 };
    const sg_sparse *transpose = &job->walks->transpose;
    uint64_t budget = SPREADING_COST * sg_frontier_work(frontier, &job->walks->matrix);
    uint64_t cost = 0;
    for (uint64_t place = begin; place < end && cost <= budget; place++) {
        sg_vector arcs = sg_sparse_row(transpose, job->targets[pair_at(job, place)]);
        for (uint32_t i = 0; i < arcs.count; i++)
            cost += sg_sparse_degree(transpose, arcs.indices[i]);
    }
    return cost <= budget;
}

/* Scores the pairs at some places, which have one source. */
static void score_group(const pair_job *job, sg_workspace *space, uint64_t begin, uint64_t end)
{
    const sg_walks *walks = job->walks;
    sg_frontier *frontier = &space->frontier;
    simgraph_node source = job->sources[pair_at(job, begin)];
    uint32_t remaining = SG_MIN(walks->steps, 2);
    uint32_t done = walks->steps - remaining;
    sg_frontier_set(frontier, (sg_vector){.count = 1, .indices = &source}, 1);
    if (!sg_walks_advance(job->ctx, walks, space, 0, done)) return;
    if (remaining == 2 && !gathering_pays(job, frontier, begin, end)) {
        if (!sg_walks_advance(job->ctx, walks, space, done, done + 1)) return;
        remaining = 1;
    }
    if (remaining) sg_frontier_scale(frontier, walks->scales);

    double *sums = space->accumulator.sums;
    for (uint32_t i = 0; i < frontier->count; i++)
        sums[frontier->nodes[i]] = frontier->values[i];
    for (uint64_t place = begin; place < end; place++) {
        uint64_t pair = pair_at(job, place);
        simgraph_node target = job->targets[pair];
        double score = sums[target];
        if (remaining == 1) score = gather_one_step(walks, sums, target);
        if (remaining == 2) score = gather_two_steps(walks, sums, target);
        job->scores[pair] = score * sg_scale_at(walks->target_scales, target);
    }
    for (uint32_t i = 0; i < frontier->count; i++)
        sums[frontier->nodes[i]] = 0;
}

static bool starts_group(const pair_job *job, uint64_t place)
{
    return place == 0 || place == job->count ||
           job->sources[pair_at(job, place)] != job->sources[pair_at(job, place - 1)];
}

/* Scores the groups that start in a range of places. */
static void score_groups(void *data, sg_workspace *space, uint64_t begin, uint64_t end)
{
    const pair_job *job = data;
    while (begin < end && !starts_group(job, begin))
        begin++;
    while (begin < end) {
        uint64_t next = begin + 1;
        while (!starts_group(job, next))
            next++;
        score_group(job, space, begin, next);
        begin = next;
    }
}

static const uint64_t *order_by_source(simgraph_context *ctx, sg_arena *arena, const pair_job *job)
{
    uint32_t size = job->walks->matrix.size;
    uint64_t *next = SG_NEW_ZEROED(ctx, arena, uint64_t, size + 1);
    uint64_t *order = SG_NEW(ctx, arena, uint64_t, job->count);
    if (arena->status) return NULL;
    for (uint64_t pair = 0; pair < job->count; pair++)
        next[job->sources[pair] + 1]++;
    for (simgraph_node node = 0; node < size; node++)
        next[node + 1] += next[node];
    for (uint64_t pair = 0; pair < job->count; pair++)
        order[next[job->sources[pair]]++] = pair;
    return order;
}

simgraph_status sg_walks_pairs(simgraph_context *ctx, const simgraph_model *model, uint64_t count,
                               const simgraph_node *sources, const simgraph_node *targets,
                               double *scores)
{
    const sg_walks *walks = model->state;
    double work = (double)count * sg_walks_work(walks, SG_MAX(walks->steps, 1) - 1);
    sg_arena scratch = {0};
    pair_job job = {ctx, walks, count, sources, targets, .scores = scores};
    if (count >= FEWEST_TO_GROUP && work > walks->matrix.size)
        job.order = order_by_source(ctx, &scratch, &job);
    sg_product_loop loop = {count,
                            SG_MIN(count / 64, 256),
                            sg_workers(ctx, work),
                            count > 1 ? "scoring pairs" : NULL,
                            score_groups,
                            &job,
                            .frontier = true};
    simgraph_status status = scratch.status ? scratch.status : sg_product_for(ctx, model, &loop);
    sg_arena_free(&scratch);
    return status;
}
