/* Training takes a sample of fixed size, from as many folds as that needs. The walks get a total of
 * links to read that grows with the edges, shared equally by that sample and all the nodes. */
#include "learn/workload.h"

#include "learn/examples.h"

#include <math.h>

/* The sample at an effort of 1. It ends at whichever is reached first. */
enum { USUAL_SOURCES = 20000, USUAL_EXAMPLES = 300000 };

static double clamp(double value, double lowest, double highest)
{
    return fmin(fmax(value, lowest), highest);
}

/* Folds at earlier times overlap, and tell less and less about the present. Each fold also reads
 * all the events, however few edges they make. */
static double most_folds(sg_graph_size size, double effort)
{
    const double events_read = 3e6;
    double folds = fmin(size.timed ? 20 : 3 * SG_LEARNING_FOLDS, events_read / (size.events + 1));
    return ceil(fmin(effort, 1) * folds);
}

static double examples_per_source(sg_graph_size size)
{
    return sg_examples_of_source((size.directed ? 1 : 2) * size.edges / fmax(size.nodes, 1));
}

static double sampled_sources(sg_graph_size size, double effort)
{
    double wanted = effort * fmin(USUAL_SOURCES, USUAL_EXAMPLES / examples_per_source(size));
    return fmin(wanted, most_folds(size, effort) * size.nodes);
}

sg_sample_size sg_sample_size_for(sg_graph_size size, double effort)
{
    const double spare = 1.5; /* a fold passes over many of its sources without a hidden link */
    double needed = spare * sampled_sources(size, effort) / fmax(size.nodes, 1);
    double folds = clamp(ceil(needed), 1, most_folds(size, effort));
    return (sg_sample_size){(uint32_t)folds, (uint32_t)ceil(effort * USUAL_SOURCES / folds),
                            (uint32_t)ceil(effort * USUAL_EXAMPLES / folds)};
}

sg_recipe sg_recipe_for(sg_graph_size size, uint64_t seed)
{
    /* Few people mind a few seconds, so a graph of middling size gets more for each edge. */
    double total = clamp(2500 * size.edges, 5e7, fmax(4e8, 400 * size.edges));
    double budget = clamp(total / (size.nodes + sampled_sources(size, 1) + 1), 500, 1e5);
    double candidates = clamp(budget / 10, 100, 400);
    /* With times, whoever is active now is a likely target for anyone. */
    double leaders = candidates * (size.timed ? 0.4 : 0.15);
    return (sg_recipe){seed, size.timed, (uint32_t)budget, (uint32_t)candidates, (uint32_t)leaders};
}

sg_cost sg_learning_cost(sg_graph_size size, double effort)
{
    /* In nanoseconds, or in bytes. */
    const double per_link_read = 12;
    const double per_candidate = 80;
    const double per_example = 1700;
    const double per_edge = 500;
    const double node_bytes = 450;
    const double edge_bytes = 40;
    sg_recipe recipe = sg_recipe_for(size, 0);
    double row = per_link_read * fmin(recipe.budget, size.edges) +
                 per_candidate * fmin(recipe.candidates, size.nodes);
    double sources = sampled_sources(size, effort);
    double examples = sources * examples_per_source(size);
    double surveys = sg_sample_size_for(size, effort).folds + 1;
    return (sg_cost){
        .preparing = sources * row + per_example * examples + per_edge * surveys * size.edges,
        .row = row,
        .bytes = examples * sizeof(sg_example) + node_bytes * size.nodes + edge_bytes * size.edges};
}
