/* Edits: graphs that change, and models that follow them.
 *
 *     simgraph_edit edit = {.size = sizeof edit, .count = 1, .sources = &ann, .targets = &bob};
 *     simgraph_graph_edit(ctx, graph, 1, &edit, &next_graph);
 *     simgraph_model_update(ctx, model, next_graph, &next_model);
 *
 * Neither call changes what it is given, so other threads may go on using the old graph and model.
 * The new ones share with them what stayed the same. Nodes keep their ids, and new nodes take the
 * next ids in order of first appearance. */
#ifndef SIMGRAPH_EDIT_H
#define SIMGRAPH_EDIT_H

#include <simgraph/builder.h>
#include <simgraph/model.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum simgraph_action {
    /* Adds edges, and those of their ends that are new. If an edge is there already, its weight
     * grows by the one given; in a graph without weights it stays as it is. Loops and edges of
     * weight 0 are dropped. */
    SIMGRAPH_ADD_EDGES = 0,
    /* The same, but each edge replaces the one that is there, and a weight of 0 removes that. An
     * edge that is given no time keeps its latest. */
    SIMGRAPH_SET_EDGES = 1,
    /* Removes edges. One that the graph lacks is passed over. */
    SIMGRAPH_REMOVE_EDGES = 2,
    /* Adds those nodes that are new. In a graph without labels, `count` alone adds so many. */
    SIMGRAPH_ADD_NODES = 3,
    /* Removes all the edges of some nodes, which keep their ids and labels. An unknown label is
     * passed over. */
    SIMGRAPH_REMOVE_NODES = 4
} simgraph_action;

/* One action on `count` edges or nodes. Give each end by id or by label; nodes are given as
 * sources. In a graph without labels, a label is a decimal id, and adding an id past the last adds
 * the nodes up to it. In a graph with several types, a new node's label needs its type. */
typedef struct simgraph_edit {
    size_t size;
    simgraph_action action;
    uint64_t count;
    const simgraph_node *sources;
    const simgraph_node *targets;
    const simgraph_labels *source_labels;
    const simgraph_labels *target_labels;
    const simgraph_labels *names; /* display names for the sources that are new, or NULL */
    /* NULL for 1. Weights make a graph weighted, in which its other edges weigh 1. */
    const double *weights;
    /* NULL for none, as in times.h. In a graph with times, each added edge is a new event. */
    const double *times;
    bool dates;
    /* In the place of all the fields from `count` on: the edges or nodes of another graph, matched
     * by type and label, with their names, weights and times. A graph without types ignores
     * the other's, if that has just one. */
    const simgraph_graph *graph;
} simgraph_edit;

/* Makes the graph that results from `count` edits, taken in order. They all have the same `size`.
 * The time is in proportion to the degrees of the nodes that they touch. The first edit of a graph
 * also copies it, as does a later one whenever the room for changes has run out. */
SIMGRAPH_API simgraph_status simgraph_graph_edit(simgraph_context *ctx, const simgraph_graph *graph,
                                                 uint64_t count, const simgraph_edit *edits,
                                                 simgraph_graph **edited);

/* Makes a model with the same measure and parameters on another graph, usually a later one. It
 * scores as a new model would, but that it keeps what was learned or chosen. For local measures,
 * short walks and `vote`, the time is in proportion to the edits between the two graphs, provided
 * that each model is made from the one before and old ones are freed. A model with a setting for
 * each node fails with SIMGRAPH_ERROR_ARGUMENT on a graph with more nodes. */
SIMGRAPH_API simgraph_status simgraph_model_update(simgraph_context *ctx,
                                                   const simgraph_model *model,
                                                   const simgraph_graph *graph,
                                                   simgraph_model **updated);

#ifdef __cplusplus
}
#endif

#endif
