/* vote: recommendation by nearest neighbours.
 *
 * Row u of S holds sim(u, p) for u's peers p, the k nodes of its type that are most like it.
 *
 *     side=source    S A    people like you watched this
 *     side=target    A S    this is like what you watched */
#include "measures/voting/votes.h"

#include <simgraph/edit.h>

enum { SIDE_SOURCE, SIDE_TARGET };

/* The base measure follows the same arcs as the vote, unless it names a direction itself. */
static simgraph_status new_base(simgraph_context *ctx, simgraph_model *model, simgraph_model **base)
{
    if (model->earlier) {
        const sg_votes *earlier = model->earlier->state;
        return simgraph_model_update(ctx, earlier->peers.base, model->graph, base);
    }
    sg_spec *by = sg_argument_named(&model->arguments, "by")->measure;
    if (by->measure->about.distance)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                       "by must be a similarity, such as cosine, but %s is a distance",
                       by->measure->about.name);
    if (model->trained) {
        sg_folder folder = sg_subfolder(model->trained, "by");
        return sg_model_load(&folder, model->graph, model->saved ? SG_SAME_GRAPH : SG_OTHER_NODES,
                             base);
    }
    sg_spec_inherit(by, &model->arguments, "direction");
    return sg_model_new(ctx, model->graph, by, base);
}

static simgraph_status init(simgraph_context *ctx, simgraph_model *model)
{
    sg_votes *votes = NULL;
    simgraph_status status = sg_votes_new(ctx, model, &votes);
    if (!status) status = new_base(ctx, model, &votes->peers.base);
    if (!status) status = sg_model_matrix(ctx, model, &votes->links, NULL);
    if (status) return status;
    votes->reverse_links = votes->links;
    votes->target_side = sg_argument_named(&model->arguments, "side")->choice == SIDE_TARGET;
    votes->peers.k = (uint32_t)sg_argument_named(&model->arguments, "k")->number;
    model->steps = 1U << 1; /* peers share a type, so only the one step along a link changes it */
    model->signed_scores = votes->peers.base->signed_scores;
    return sg_peers_start(ctx, model, &votes->peers);
}

static const simgraph_parameter by_parameter = {
    .name = "by",
    .summary = "the similarity that picks the nearest nodes and weighs their votes",
    .kind = SIMGRAPH_PARAMETER_MEASURE,
    .default_value = "cosine",
};

static const simgraph_parameter k_parameter = {
    .name = "k",
    .summary = "how many nearest nodes count",
    .kind = SIMGRAPH_PARAMETER_INTEGER,
    .default_value = "50",
    .minimum = 1,
    .maximum = SG_MAX_NODES,
};

static const simgraph_parameter side_parameter = {
    .name = "side",
    .summary = "look for nodes like the source, or for targets like the source's neighbours",
    .kind = SIMGRAPH_PARAMETER_CHOICE,
    .default_value = "source",
    .choices = "source|target",
};

static const simgraph_parameter *const parameters[] = {&by_parameter, &k_parameter, &side_parameter,
                                                       &sg_direction_parameter, NULL};

const sg_measure sg_vote_measure = {
    .about = {.name = "vote",
              .summary = "the links of the k most similar nodes, weighted by their similarity"},
    .parameters = parameters,
    .init = init,
    .also_called = "knn|userknn|itemknn",
    .grids = SG_GRIDS({"k", NULL, 4, 9, {5, 10, 20, 30, 50, 100, 200, 400, 800}}),
    .follows_edits = true,
    .row_cost = SG_COST_TWO_STEPS,
    .baseline = {SG_BASELINE_ORDERED_PAIRS, 8},
};
