/* Finding a graph's nodes by label. */
#ifndef SG_GRAPH_FIND_H
#define SG_GRAPH_FIND_H

#include "graph/edited.h"
#include "graph/labels.h"

/* Makes `graph->index` if the graph has labels and no thread has made it yet. It lacks the
 * nodes that edits have added, so a miss there must go on to sg_graph_lookup. */
simgraph_status sg_graph_index_labels(simgraph_context *ctx, const simgraph_graph *graph);

/* The id below `node_count` that a label spells in decimal, or SIMGRAPH_NO_NODE. */
simgraph_node sg_parse_id(sg_span label, uint32_t node_count);

/* As simgraph_graph_find, with a type's number or SG_ANY_TYPE. A label that no node has is no
 * failure here: it gives SIMGRAPH_NO_NODE. */
simgraph_status sg_graph_lookup(simgraph_context *ctx, const simgraph_graph *graph, int type,
                                sg_span label, simgraph_node *node);

/* The failure for such a label. */
simgraph_status sg_fail_unknown_node(simgraph_context *ctx, const simgraph_graph *graph, int type,
                                     sg_span label);

/* Where the search for a label starts among a roster's slots. */
static inline uint64_t sg_roster_home(const sg_roster *roster, sg_span label)
{
    return sg_label_hash(label) & (roster->slot_count - 1);
}

#endif
