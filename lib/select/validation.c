#include "select/validation.h"

#include <math.h>

enum {
    FEWEST_HIDDEN = 100, /* edges; with fewer, a race would mostly measure luck */
    FEWEST_SOURCES = 8,
    FEWEST_LATE_SOURCES = 50,
    ENOUGH_EDGES = 5000, /* for a tenth of them to tell measures apart */
    MOST_SOURCES = 4096,
    PAIRS_PER_SOURCE = 50,
    LONGEST_LIST = 100
};

sg_hit_kind sg_validation_outcome(const sg_validation *validation, simgraph_node source,
                                  simgraph_node target)
{
    if (!sg_vector_has(sg_sparse_row(&validation->fold.positives, source), target)) return SG_MISS;
    uint64_t edge = sg_pair_pack(SG_MIN(source, target), SG_MAX(source, target));
    return sg_mix(edge + validation->fold.seed) % 4 ? SG_HIT : SG_AUDIT_HIT;
}

static void close_split(sg_validation *self)
{
    sg_fold_close(&self->fold);
    simgraph_split_free(self->split);
    self->fold = (sg_fold){0};
    self->split = NULL;
}

void sg_validation_close(sg_validation *validation)
{
    close_split(validation);
    sg_arena_free(&validation->arena);
}

static simgraph_status open_split(simgraph_context *ctx, const simgraph_graph *graph,
                                  simgraph_split_options options, sg_validation *self)
{
    options.size = sizeof options;
    options.seed = self->goal.seed;
    options.source_type = self->goal.source_type;
    options.target_type = self->goal.target_type;
    simgraph_status status = simgraph_split_new(ctx, graph, &options, &self->split);
    return status ? status : sg_fold_open(ctx, self->split, 0, true, &self->fold);
}

/* Makes the split and its fold, unless they would hide too little. */
static simgraph_status hide_edges(simgraph_context *ctx, const simgraph_graph *graph,
                                  simgraph_split_options options, uint32_t fewest_sources,
                                  sg_validation *self)
{
    simgraph_status status = open_split(ctx, graph, options, self);
    if (status || self->split->summary.held_out < FEWEST_HIDDEN ||
        self->fold.tested.count < fewest_sources)
        close_split(self);
    return sg_is_unsuitable(status) ? SIMGRAPH_OK : status;
}

/* Puts back the hidden edges of the sources outside the sample. A sparser graph favours more
 * smoothing, so the race is best run on one that is nearly whole. */
static simgraph_status hide_sample_only(simgraph_context *ctx, const simgraph_graph *graph,
                                        sg_validation *self)
{
    sg_pairs hidden = sg_pairs_new(ctx, &self->arena, sg_sparse_entries(&self->fold.positives));
    if (self->arena.status) return self->arena.status;
    simgraph_split_options options = {
        .test_sources = hidden.sources, .test_targets = hidden.targets, .remove_test_edges = true};
    for (uint32_t i = 0; i < self->source_count; i++) {
        sg_vector targets = sg_validation_hidden(self, i);
        for (uint32_t j = 0; j < targets.count; j++) {
            hidden.sources[options.test_count] = self->sources[i];
            hidden.targets[options.test_count++] = targets.indices[j];
        }
    }
    close_split(self);
    return open_split(ctx, graph, options, self);
}

static simgraph_status shuffle_sources(simgraph_context *ctx, sg_validation *self)
{
    sg_sources tested = self->fold.tested;
    simgraph_node *sources = SG_NEW_ZEROED(ctx, &self->arena, simgraph_node, tested.count);
    if (!sources) return self->arena.status;
    sg_random random = {sg_mix(self->fold.seed)};
    for (uint32_t i = 0; i < tested.count; i++) {
        uint64_t other = sg_random_below(&random, (uint64_t)i + 1);
        sources[i] = sources[other];
        sources[other] = tested.ids[i];
    }
    self->sources = sources;
    self->population = tested.count;
    self->source_count = SG_MIN(tested.count, MOST_SOURCES);
    return SIMGRAPH_OK;
}

simgraph_status sg_validation_open(simgraph_context *ctx, const simgraph_graph *graph, sg_goal goal,
                                   sg_validation *validation)
{
    *validation = (sg_validation){.goal = goal};
    /* A recommender's rows are dear, so each should meet more hidden edges. */
    uint64_t edges = sg_sparse_entries(&graph->adjacency) / (graph->directed ? 1 : 2);
    double share = edges < ENOUGH_EDGES || graph->nodes.type_count > 1 ? 0.2 : 0.1;
    simgraph_status status = SIMGRAPH_OK;
    if (graph->events.times)
        status = hide_edges(ctx, graph, (simgraph_split_options){.latest = 0.1},
                            FEWEST_LATE_SOURCES, validation);
    validation->by_time = validation->split != NULL;
    if (!status && !validation->split)
        status = hide_edges(ctx, graph, (simgraph_split_options){.holdout = share}, FEWEST_SOURCES,
                            validation);
    if (status || !validation->split) return status;
    /* A list that holds most of the targets finds most hidden edges, whatever its order. */
    double longest = fmin(LONGEST_LIST, ceil(validation->split->domain.target_count / 4.0));
    if (!goal.pairs) validation->goal.k = fmin(goal.k, longest);
    validation->depth = goal.pairs ? PAIRS_PER_SOURCE : 3 * (uint32_t)fmax(validation->goal.k, 5);
    status = shuffle_sources(ctx, validation);
    bool sampled = validation->source_count < validation->population;
    if (!status && sampled && !validation->by_time && sg_split_joins_two_types(validation->split))
        status = hide_sample_only(ctx, graph, validation);
    return status;
}
