/* Training: each fold gives examples, and the network is fitted to them all. */
#include "learn/predictor.h"

#include "base/progress.h"
#include "base/random.h"
#include "learn/examples.h"

/* The examples of all the folds, which move the progress bar to two thirds. */
static simgraph_status add_folds(simgraph_context *ctx, const simgraph_graph *graph,
                                 const sg_timeline *timeline, const sg_recipe *recipe,
                                 sg_sample_size size, sg_examples *examples)
{
    simgraph_status status = SIMGRAPH_OK;
    for (uint32_t index = 0; index < size.folds && !status; index++) {
        sg_arena scratch = {0};
        sg_learning_fold fold = {0};
        sg_step step;
        status = sg_step_begin(ctx, "learning", index, 1.5 * size.folds, &step);
        if (!status)
            status = sg_learning_fold_new(ctx, &scratch, graph, recipe->timed ? timeline : NULL,
                                          recipe->seed, index, &fold);
        if (!status && fold.visible)
            status = sg_examples_add(ctx, &fold, recipe, sg_mix(~recipe->seed) + index,
                                     size.sources, size.examples, examples);
        sg_step_end(ctx, &step);
        simgraph_graph_free(fold.visible);
        sg_arena_free(&scratch);
    }
    return status;
}

/* The fewer links there are to learn from, the more the weights are held back. Links of the past
 * count for less, since their folds overlap and habits change. */
static float weight_decay(const sg_predictor *predictor)
{
    double enough = predictor->recipe.timed ? 1500 : 250;
    return (float)fmin(0.01 + enough / (double)(predictor->hidden_links + 1), 5);
}

static simgraph_status fit(simgraph_context *ctx, const sg_examples *examples,
                           sg_predictor *predictor)
{
    for (uint32_t i = 0; i < examples->count; i++)
        predictor->hidden_links += examples->items[i].linked;
    sg_step step;
    simgraph_status status = sg_step_begin(ctx, "learning", 2, 3, &step);
    if (!status)
        status = sg_neural_net_fit(ctx, examples->count, examples->items, weight_decay(predictor),
                                   predictor->recipe.seed, &predictor->network);
    sg_step_end(ctx, &step);
    return status;
}

simgraph_status sg_predictor_train(simgraph_context *ctx, const simgraph_graph *graph,
                                   sg_training_options options, sg_predictor *predictor)
{
    sg_examples examples = {0};
    sg_timeline *timeline = SG_NEW(ctx, &examples.arena, sg_timeline, 1);
    if (!timeline) return examples.arena.status;
    sg_timeline_of(graph, timeline);
    sg_graph_size size = {.nodes = graph->adjacency.size,
                          .edges = (double)simgraph_graph_edge_count(graph),
                          .events = (double)simgraph_graph_event_count(graph),
                          .directed = graph->directed};
    simgraph_status status =
        options.use_times ? sg_times_can_teach(ctx, graph, timeline, &size.timed) : SIMGRAPH_OK;
    *predictor = (sg_predictor){.recipe = sg_recipe_for(size, options.seed)};
    if (!status)
        status = add_folds(ctx, graph, timeline, &predictor->recipe,
                           sg_sample_size_for(size, options.effort), &examples);
    if (!status) status = fit(ctx, &examples, predictor);
    sg_arena_free(&examples.arena);
    return status;
}

/* The network gives the odds o that a pair is a hidden link. If the graph itself lacks a tenth of
 * its links, those are r = 10/9 times as many as a fold hides, and training took them for
 * non-links. Putting that right gives the odds r o / (1 − r o). Its first two terms are used, which
 * stay finite on a graph that lacks less. With times, what happens next is known, and nothing is
 * mislabelled. */
double sg_predictor_odds(const sg_predictor *predictor, float log_odds)
{
    double odds = sg_odds(log_odds);
    if (predictor->recipe.timed) return odds;
    odds *= SG_LEARNING_FOLDS / (SG_LEARNING_FOLDS - 1.0);
    return odds * (1 + odds);
}
