/* With times, the links to find are those that known nodes make next. A link to a node that has yet
 * to appear is left out, as no query can ask for it. */
#include "learn/folds.h"

#include "base/bits.h"
#include "base/random.h"

#include <math.h>

/* The time in which a fold's hidden links are first made. Events from `end` on play no part. */
typedef struct period {
    double start;
    double end;
} period;

static period period_of(const sg_timeline *timeline, uint32_t index)
{
    const double shift = 0.96; /* of each fold's events, the share that the next fold has */
    double share = pow(shift, index);
    return (period){sg_timeline_quantile(timeline, share * (1 - 1.0 / SG_LEARNING_FOLDS)),
                    sg_timeline_quantile(timeline, share)};
}

/* Marks the nodes that have a link before a time. */
static void mark_known(const simgraph_graph *graph, double time, uint64_t *known)
{
    const sg_sparse *arcs = &graph->adjacency;
    for (simgraph_node node = 0; node < arcs->size; node++)
        for (uint64_t arc = arcs->offsets[node]; arc < arcs->offsets[node + 1]; arc++) {
            if (sg_first_time(&graph->events, arc) >= time) continue;
            sg_bit_set(known, node);
            sg_bit_set(known, arcs->indices[arc]);
        }
}

/* Marks the links that nodes already known make in a period, and counts them. */
static uint64_t mark_new_links(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                               period hiding, uint64_t *hidden)
{
    const sg_sparse *arcs = &graph->adjacency;
    uint64_t *known = SG_NEW_ZEROED(ctx, arena, uint64_t, sg_bit_words(arcs->size));
    if (!known || !hidden) return 0;
    mark_known(graph, hiding.start, known);
    uint64_t count = 0;
    for (simgraph_node node = 0; node < arcs->size; node++)
        for (uint64_t arc = arcs->offsets[node]; arc < arcs->offsets[node + 1]; arc++) {
            double time = sg_first_time(&graph->events, arc);
            if (time < hiding.start || time >= hiding.end || !sg_bit(known, node) ||
                !sg_bit(known, arcs->indices[arc]))
                continue;
            sg_bit_set(hidden, arc);
            count++;
        }
    return count;
}

simgraph_status sg_times_can_teach(simgraph_context *ctx, const simgraph_graph *graph,
                                   const sg_timeline *timeline, bool *can)
{
    enum { FEWEST_LINKS = 50 };
    *can = false;
    if (timeline->count == 0 || period_of(timeline, 0).start <= graph->events.earliest)
        return SIMGRAPH_OK;
    sg_arena scratch = {0};
    uint64_t words = sg_bit_words(sg_sparse_entries(&graph->adjacency));
    uint64_t *hidden = SG_NEW_ZEROED(ctx, &scratch, uint64_t, words);
    *can = mark_new_links(ctx, &scratch, graph, period_of(timeline, 0), hidden) >= FEWEST_LINKS;
    simgraph_status status = scratch.status;
    sg_arena_free(&scratch);
    return status;
}

/* An arc is dealt apart from its reverse, since in life one can be missing while the other is not.
 */
static void mark_random_links(const simgraph_graph *graph, uint64_t seed, uint32_t index,
                              uint64_t *hidden, uint64_t *kept)
{
    const sg_sparse *arcs = &graph->adjacency;
    uint64_t deal = sg_mix(seed + index / SG_LEARNING_FOLDS);
    for (uint64_t node = 0; node < arcs->size; node++)
        for (uint64_t arc = arcs->offsets[node]; arc < arcs->offsets[node + 1]; arc++) {
            uint64_t other = arcs->indices[arc];
            uint64_t edge =
                graph->directed || node < other ? node << 32 | other : other << 32 | node;
            bool hide = sg_mix(deal + edge) % SG_LEARNING_FOLDS == index % SG_LEARNING_FOLDS;
            sg_bit_set(hide ? hidden : kept, arc);
        }
}

simgraph_status sg_learning_fold_new(simgraph_context *ctx, sg_arena *arena,
                                     const simgraph_graph *graph, const sg_timeline *timeline,
                                     uint64_t seed, uint32_t index, sg_learning_fold *fold)
{
    uint64_t words = sg_bit_words(sg_sparse_entries(&graph->adjacency));
    uint64_t *hidden = SG_NEW_ZEROED(ctx, arena, uint64_t, words);
    *fold = (sg_learning_fold){.whole = graph, .hidden = hidden};
    if (timeline) {
        period hiding = period_of(timeline, index);
        if (mark_new_links(ctx, arena, graph, hiding, hidden) == 0) return arena->status;
        return simgraph_graph_before(ctx, graph, hiding.start, &fold->visible);
    }
    uint64_t *kept = SG_NEW_ZEROED(ctx, arena, uint64_t, words);
    if (arena->status) return arena->status;
    mark_random_links(graph, seed, index, hidden, kept);
    return sg_graph_select(ctx, graph, kept, &fold->visible);
}
