/* A graph as neighbour lists for walks that may be cut short: direction is a property of a link,
 * and each list starts with the neighbours of highest degree, which are the likeliest targets. */
#ifndef SG_LEARN_LINKS_H
#define SG_LEARN_LINKS_H

#include "graph/graph.h"

enum { SG_LINK_OUT = 1, SG_LINK_IN = 2 };

typedef struct sg_link_values {
    float strength; /* see sg_link_strength; 0 without weights */
    float recency;  /* 1 for a link just used, fading with age; 0 without times */
} sg_link_values;

/* One node's links. */
typedef struct sg_link_list {
    uint32_t count;
    const simgraph_node *neighbors;
    const uint8_t *directions;    /* SG_LINK_OUT, SG_LINK_IN or both; NULL if undirected */
    const sg_link_values *values; /* NULL without weights and times */
} sg_link_list;

typedef struct sg_links {
    uint32_t node_count;
    const uint64_t *offsets;
    const simgraph_node *neighbors;
    const uint8_t *directions;
    const sg_link_values *values;
    double usual_weight; /* the geometric mean, or 0 without weights */
} sg_links;

/* `recencies` has a number for each entry of the adjacency matrix, or is NULL. */
simgraph_status sg_links_new(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                             const float *recencies, sg_links *links);

/* ln(1 + weight / the usual weight), so that neither the unit nor one huge weight matters. */
float sg_link_strength(const sg_links *links, double weight);

static inline uint32_t sg_links_degree(const sg_links *links, simgraph_node node)
{
    return (uint32_t)(links->offsets[node + 1] - links->offsets[node]);
}

static inline uint32_t sg_links_largest_degree(const sg_links *links, uint64_t count,
                                               const simgraph_node *nodes)
{
    uint32_t largest = 0;
    for (uint64_t i = 0; i < count; i++)
        largest = SG_MAX(largest, sg_links_degree(links, nodes[i]));
    return largest;
}

static inline sg_link_list sg_links_of(const sg_links *links, simgraph_node node)
{
    uint64_t first = links->offsets[node];
    return (sg_link_list){sg_links_degree(links, node), links->neighbors + first,
                          links->directions ? links->directions + first : NULL,
                          links->values ? links->values + first : NULL};
}

#endif
