/* Finds the short tails of shared hubs by walking from each once, and puts them in the place of
 * those hubs' walks. */
#include "product/walks/tails.h"

enum {
    HUB_DEGREE = 256,
    LEAST_SOURCES = 64, /* that share a hub */
    LEAST_SHRINKAGE = 4 /* of a tail, from its hub's degree */
};

static sg_vector copy_frontier(simgraph_context *ctx, sg_arena *arena, const sg_frontier *frontier)
{
    uint32_t *nodes = SG_NEW(ctx, arena, uint32_t, frontier->count);
    double *values = SG_NEW(ctx, arena, double, frontier->count);
    if (arena->status) return (sg_vector){0};
    return (sg_vector){frontier->count,
                       memcpy(nodes, frontier->nodes, frontier->count * sizeof *nodes),
                       memcpy(values, frontier->values, frontier->count * sizeof *values)};
}

/* Lists and counts the shared hubs, in an array from the arena. */
static uint32_t list_hubs(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix,
                          const sg_row_request *request, simgraph_node **hubs)
{
    uint32_t *uses = *hubs = SG_NEW_ZEROED(ctx, arena, uint32_t, matrix->size);
    if (!uses) return 0;
    for (uint64_t i = 0; i < request->count; i++) {
        sg_vector row = sg_sparse_row(matrix, request->sources[i]);
        for (uint32_t j = 0; j < row.count; j++)
            uses[row.indices[j]]++;
    }
    uint32_t count = 0;
    for (simgraph_node node = 0; node < matrix->size; node++)
        if (uses[node] >= LEAST_SOURCES && sg_sparse_degree(matrix, node) >= HUB_DEGREE)
            uses[count++] = node;
    return count;
}

sg_tails sg_tails_find(simgraph_context *ctx, sg_arena *arena, const sg_walks *walks,
                       const sg_row_request *request)
{
    enum { SOURCES_PER_MISS = 256 }; /* so that long tails waste little of the request's time */
    const sg_sparse *matrix = &walks->matrix;
    sg_tails found = {0};
    if (walks->steps < 3 || request->count < LEAST_SOURCES) return found;
    uint32_t hub_count = list_hubs(ctx, arena, matrix, request, &found.hubs);
    if (hub_count == 0) return found;
    found.tails = SG_NEW(ctx, arena, sg_vector, hub_count);
    sg_workspace space = {.accumulator = sg_accumulator_new(ctx, arena, matrix->size),
                          .frontier = sg_frontier_new(ctx, arena, matrix->size)};
    for (uint32_t i = 0; i < hub_count && !arena->status; i++) {
        simgraph_node hub = found.hubs[i];
        sg_frontier_set(&space.frontier, (sg_vector){.count = 1, .indices = &hub}, 1);
        if (i - found.count > request->count / SOURCES_PER_MISS ||
            !sg_walks_advance(ctx, walks, &space, 1, walks->steps))
            break;
        if (space.frontier.count > sg_sparse_degree(matrix, hub) / LEAST_SHRINKAGE) continue;
        found.hubs[found.count] = hub;
        found.tails[found.count++] = copy_frontier(ctx, arena, &space.frontier);
    }
    return found;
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
