/* A caller's edits, checked and brought into one form: new nodes, and changes to edges by id. */
#ifndef SG_EDIT_BATCH_H
#define SG_EDIT_BATCH_H

#include "graph/find.h"

#include <simgraph/edit.h>

typedef struct sg_edge_change {
    simgraph_node source;
    simgraph_node target;
    double weight; /* to add; 0 adds no edge */
    double time;
    bool clears; /* first removes the edge */
} sg_edge_change;

typedef struct sg_edit_batch {
    const simgraph_graph *graph;
    sg_arena arena;
    uint32_t node_count;  /* with the new nodes */
    sg_dictionary labels; /* of the new nodes, in a graph with labels */
    sg_dictionary types;  /* the graph's, then the new ones */
    sg_dictionary names;  /* "", then those of new nodes */
    uint32_t *name_ids;   /* for each new node, in a graph with labels */
    uint64_t name_capacity;
    sg_edge_change *changes; /* in order */
    uint64_t change_count;
    uint64_t change_capacity;
    sg_arc_fields fields; /* of the new graph */
    bool dates;
} sg_edit_batch;

/* Free the batch whatever the outcome. */
simgraph_status sg_edit_batch_gather(simgraph_context *ctx, const simgraph_graph *graph,
                                     uint64_t count, const simgraph_edit *edits,
                                     sg_edit_batch *batch);
void sg_edit_batch_free(sg_edit_batch *batch);

/* A node as a caller names it. */
typedef struct sg_node_name {
    simgraph_node id;
    sg_span label; /* in the place of the id, unless its text is NULL */
    const char *type;
    sg_span name; /* for display */
} sg_node_name;

/* Finds a node. If it is unknown, this `adds` it or gives SIMGRAPH_NO_NODE. */
simgraph_status sg_edit_batch_find(simgraph_context *ctx, sg_edit_batch *batch, sg_node_name name,
                                   bool adds, simgraph_node *node);

/* These give a new graph the nodes and the edges that result. */
simgraph_status sg_edit_batch_write_nodes(simgraph_context *ctx, const sg_edit_batch *batch,
                                          simgraph_graph *graph);
simgraph_status sg_edit_batch_write_edges(simgraph_context *ctx, const sg_edit_batch *batch,
                                          simgraph_graph *graph);

#endif
