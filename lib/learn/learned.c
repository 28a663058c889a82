/* learned: the chance that a pair is a missing link, from a small neural network that is trained on
 * the graph's own hidden edges.
 *
 *     features.h     what is known of a pair: sums over walks, and each end's profile
 *     survey.h       what those need of a graph, from links.h, history.h and positions.h
 *     walks.h        the features of one source, in bounded time
 *     candidates.h   the targets that a ranking scores
 *     workload.h     how much work a graph gets
 *     predictor.h    training: folds.h hides edges, examples.h samples pairs, network.h is fitted
 *     scoring.h      rows, rankings, pairs and newcomers
 *     explain.h      the signals behind a score, and the nodes behind those */
#include "base/text.h"
#include "learn/explain.h"
#include "model/kinds.h"

#include <inttypes.h>

enum { TIMES_USE, TIMES_IGNORE };

static simgraph_status report(simgraph_context *ctx, simgraph_model *model,
                              const sg_predictor *predictor)
{
    char line[100];
    sg_format(ctx, line, sizeof line, "learned from %" PRIu64 " examples of %s",
              predictor->hidden_links,
              predictor->recipe.timed ? "the latest new links" : "links hidden at random");
    model->report = sg_copy_text(ctx, &model->arena, line);
    return model->arena.status;
}

static void save(const sg_folder *folder, const simgraph_model *model)
{
    const sg_learned *learned = model->state;
    sg_predictor_save(folder, &learned->predictor);
    sg_survey_save(folder, &learned->survey);
}

/* A model that is updated through edits, or was saved, keeps its network. */
static simgraph_status obtain_predictor(simgraph_context *ctx, const simgraph_model *model,
                                        sg_predictor *predictor)
{
    if (model->earlier) {
        *predictor = ((const sg_learned *)model->earlier->state)->predictor;
        return SIMGRAPH_OK;
    }
    if (model->trained) return sg_predictor_load(model->trained, model->graph, predictor);
    sg_training_options options = {
        .seed = (uint64_t)sg_argument_named(&model->arguments, "seed")->number,
        .effort = sg_argument_named(&model->arguments, "effort")->number,
        .use_times = sg_argument_named(&model->arguments, "times")->choice == TIMES_USE};
    return sg_predictor_train(ctx, model->graph, options, predictor);
}

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    static const sg_model_methods methods = {.rows = sg_learned_rows,
                                             .pairs = sg_learned_pairs,
                                             .newcomer = sg_learned_newcomer,
                                             .explain = sg_learned_explain,
                                             .save = save};
    sg_learned *learned = SG_NEW(ctx, &model->arena, sg_learned, 1);
    if (!learned) return model->arena.status;
    model->state = learned;
    model->methods = &methods;
    model->steps = 1U << 1; /* it joins just the types that some link joins */

    simgraph_graph *typed = NULL;
    simgraph_status status = sg_graph_with_kinds(ctx, model->graph, &typed);
    if (typed) sg_model_replace_graph(model, typed);
    if (!status) status = obtain_predictor(ctx, model, &learned->predictor);
    if (!status) status = report(ctx, model, &learned->predictor);
    if (status) return status;
    const sg_recipe *recipe = &learned->predictor.recipe;
    if (model->saved)
        return sg_survey_load(model->saved, &model->arena, model->graph, recipe->timed,
                              &learned->survey);
    return sg_survey_new(ctx, &model->arena, model->graph, recipe->timed, recipe->seed,
                         &learned->survey);
}

static sg_cost cost(const sg_spec *spec, sg_extent extent)
{
    sg_graph_size size = {
        .nodes = SG_MAX(extent.sources, extent.targets), .edges = extent.links, .directed = true};
    return sg_learning_cost(size, sg_argument_named(spec, "effort")->number);
}

static const simgraph_parameter effort_parameter = {
    .name = "effort",
    .summary = "scales the sample of pairs to train on, and so the time and memory of training",
    .kind = SIMGRAPH_PARAMETER_REAL,
    .default_value = "1",
    .minimum = 0.01,
    .maximum = 100,
};

static const simgraph_parameter times_parameter = {
    .name = "times",
    .summary = "on a graph with times: learn which links come next, or which are missing at random",
    .kind = SIMGRAPH_PARAMETER_CHOICE,
    .default_value = "use",
    .choices = "use|ignore",
};

static const simgraph_parameter *const parameters[] = {&sg_seed_parameter, &effort_parameter,
                                                       &times_parameter, NULL};

const sg_measure sg_learned_measure = {
    .about = {.name = "learned",
              .summary = "the chance of a missing link, learned from the graph's own hidden edges",
              .chances = true},
    .parameters = parameters,
    .init = init,
    .weighs_edges = true,
    .row_cost = SG_COST_THREE_STEPS,
    .cost = cost,
};
