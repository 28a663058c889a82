/* Approximate Cholesky factorisation, after Gao, Kyng and Spielman (arXiv 2303.00709).
 *
 * Nodes go in order of degree. In place of the clique that a node would leave among its neighbours,
 * it leaves a random tree with the same expectation: each neighbour, from the lightest up, joins
 * one heavier neighbour drawn by weight. The number of edges never grows. */
#include "base/random.h"
#include "solvers/iterative/iteration.h"
#include "solvers/iterative/queue.h"

#include <string.h>

enum { DEGREE_KEYS = 1024, STEPS_PER_CHECKPOINT = 4096 };

/* Half of an edge, in one end's list. The other half is at the index with the last bit flipped. */
typedef struct half_edge {
    uint32_t target; /* SG_NONE once the edge has gone */
    uint32_t next;
    double weight;
} half_edge;

typedef struct vertex {
    uint32_t first; /* of its list */
    uint32_t degree;
    uint32_t slot; /* its position among the neighbours of the node that is going, or SG_NONE */
    double excess;
} vertex;

typedef struct neighbor {
    uint32_t node;
    uint32_t edge;
    double weight;
    double heavier; /* the weight of the neighbours after it */
} neighbor;

typedef struct sampler {
    half_edge *edges;
    vertex *vertices;
    neighbor *neighbors;
    sg_queue queue;
    sg_random random;
} sampler;

static void attach(const sampler *job, uint32_t edge, uint32_t node, uint32_t target, double weight)
{
    vertex *own = &job->vertices[node];
    job->edges[edge] = (half_edge){target, own->first, weight};
    own->first = edge;
    own->degree++;
}

static void load(sampler *job, const sg_m_matrix *network)
{
    const sg_sparse *links = &network->sides[0];
    for (uint32_t node = 0; node < links->size; node++)
        job->vertices[node] = (vertex){SG_NONE, 0, SG_NONE, network->excess[node]};
    uint32_t edge = 0;
    for (uint32_t node = 0; node < links->size; node++) {
        sg_vector row = sg_sparse_row(links, node);
        for (uint32_t i = 0; i < row.count; i++) {
            if (row.indices[i] < node) continue;
            attach(job, edge++, node, row.indices[i], sg_vector_value(row, i));
            attach(job, edge++, row.indices[i], node, sg_vector_value(row, i));
        }
        sg_queue_put(&job->queue, node, row.count);
    }
}

static void drop_edge(const sampler *job, uint32_t edge)
{
    job->vertices[job->edges[edge].target].degree--;
    job->edges[edge ^ 1].target = SG_NONE;
}

/* Lists a node's neighbours, merging repeated edges. */
static uint32_t collect(const sampler *job, uint32_t node)
{
    uint32_t count = 0;
    for (uint32_t edge = job->vertices[node].first; edge != SG_NONE; edge = job->edges[edge].next) {
        half_edge half = job->edges[edge];
        if (half.target == SG_NONE) continue;
        uint32_t *slot = &job->vertices[half.target].slot;
        if (*slot == SG_NONE) {
            *slot = count;
            job->neighbors[count++] = (neighbor){half.target, edge, half.weight, 0};
        } else {
            job->neighbors[*slot].weight += half.weight;
            drop_edge(job, edge);
        }
    }
    return count;
}

/* Shell's sort: the lists are short, and qsort may allocate. */
static void sort_by_weight(neighbor *list, uint32_t count)
{
    uint32_t gap = 1;
    while (gap < count / 9)
        gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3)
        for (uint32_t i = gap; i < count; i++) {
            neighbor moving = list[i];
            uint32_t position = i;
            for (; position >= gap && list[position - gap].weight > moving.weight; position -= gap)
                list[position] = list[position - gap];
            list[position] = moving;
        }
}

/* Draws a neighbour after `from`, by weight. */
static uint32_t draw_heavier(sampler *job, uint32_t from, uint32_t count)
{
    double mark = sg_random_unit(&job->random) * job->neighbors[from].heavier;
    uint32_t base = from + 1;
    for (uint32_t span = count - base; span > 1; span -= span / 2)
        base += job->neighbors[base + span / 2 - 1].heavier > mark ? span / 2 : 0;
    return job->neighbors[base].node;
}

static bool eliminate(sampler *job, uint32_t node, uint32_t count, sg_elimination *steps)
{
    neighbor *list = job->neighbors;
    sort_by_weight(list, count);
    double total = 0;
    for (uint32_t i = count; i-- > 0; total += list[i].weight)
        list[i].heavier = total;
    double excess = job->vertices[node].excess;
    if (!sg_pivot_usable(total + excess)) return false;
    double inverse = 1 / (total + excess);

    uint64_t position = steps->offsets[steps->count];
    for (uint32_t i = 0; i < count; i++) {
        double share = list[i].weight * inverse;
        steps->indices[position] = list[i].node;
        steps->shares[0][position++] = share;
        vertex *other = &job->vertices[list[i].node];
        other->excess += share * excess;
        other->slot = SG_NONE;
        if (i + 1 < count) {
            /* The edge to the node that goes is swung round to the partner. */
            uint32_t partner = draw_heavier(job, i, count);
            half_edge *kept = &job->edges[list[i].edge ^ 1];
            kept->target = partner;
            kept->weight = share * list[i].heavier;
            attach(job, list[i].edge, partner, list[i].node, kept->weight);
        } else {
            drop_edge(job, list[i].edge);
        }
        sg_queue_put(&job->queue, list[i].node, other->degree);
    }
    steps->nodes[steps->count] = node;
    steps->inverse_pivots[steps->count++] = inverse;
    steps->offsets[steps->count] = position;
    return true;
}

static simgraph_status eliminate_all(simgraph_context *ctx, sg_arena *arena, sampler *job,
                                     uint64_t room, sg_elimination *steps)
{
    uint32_t size = job->queue.size;
    sg_elimination_reserve(ctx, arena, steps, 1, size, room);
    simgraph_status status = arena->status;
    while (!status && steps->count < size) {
        uint32_t node = sg_queue_take(&job->queue);
        uint32_t count = collect(job, node);
        if (steps->offsets[steps->count] + count > room) {
            room += room / 2 + count;
            sg_elimination_reserve(ctx, arena, steps, 1, size, room);
            if (arena->status) return arena->status;
        }
        if (!eliminate(job, node, count, steps)) return sg_fail_pivot(ctx);
        if (steps->count % STEPS_PER_CHECKPOINT == 0)
            status = sg_checkpoint(ctx, "preconditioning", (double)steps->count / size);
    }
    return status;
}

simgraph_status sg_approximate(simgraph_context *ctx, sg_arena *arena, const sg_m_matrix *network,
                               sg_elimination *approximation)
{
    uint32_t size = network->sides[0].size;
    uint64_t entries = sg_sparse_entries(&network->sides[0]);
    sg_arena scratch = {0};
    sampler job = {.edges = SG_NEW(ctx, &scratch, half_edge, entries),
                   .vertices = SG_NEW(ctx, &scratch, vertex, size),
                   .neighbors = SG_NEW(ctx, &scratch, neighbor, size),
                   .queue = sg_queue_new(ctx, &scratch, size, DEGREE_KEYS)};
    simgraph_status status = scratch.status;
    *approximation = (sg_elimination){0};
    if (!status) {
        load(&job, network);
        status = eliminate_all(ctx, arena, &job, entries, approximation);
    }
    sg_arena_free(&scratch);
    return status;
}
