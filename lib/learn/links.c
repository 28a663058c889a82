/* Each node, in order of falling degree, enters itself in its neighbours' lists. */
#include "learn/links.h"

#include "base/sort.h"

#include <math.h>

typedef struct draft {
    const simgraph_graph *graph;
    const float *recencies;
    sg_links *links;
    uint64_t *next; /* the first free place in each list */
    simgraph_node *neighbors;
    uint8_t *directions;
    sg_link_values *values;
} draft;

float sg_link_strength(const sg_links *links, double weight)
{
    const double largest_ratio = 1e12;
    if (links->usual_weight == 0) return 0;
    return (float)log1p(fmin(weight / links->usual_weight, largest_ratio));
}

static double usual_weight(const sg_sparse *arcs)
{
    uint64_t count = sg_sparse_entries(arcs);
    if (!arcs->values || count == 0) return 0;
    double logarithms = 0;
    for (uint64_t arc = 0; arc < count; arc++)
        logarithms += log(arcs->values[arc]);
    return exp(logarithms / (double)count);
}

static void add_values(const draft *self, uint64_t arc, uint64_t place)
{
    if (!self->values) return;
    self->values[place].strength +=
        sg_link_strength(self->links, sg_sparse_value(&self->graph->adjacency, arc));
    if (self->recencies) self->values[place].recency += self->recencies[arc];
}

/* Makes the arc from `tail` to `head`, if there is one, part of the link at a place. */
static void add_arc(const draft *self, simgraph_node tail, simgraph_node head, uint8_t direction,
                    uint64_t place)
{
    const sg_sparse *arcs = &self->graph->adjacency;
    sg_vector row = sg_sparse_row(arcs, tail);
    uint32_t position = sg_lower_bound(row.indices, row.count, head);
    if (position == row.count || row.indices[position] != head) return;
    self->directions[place] |= direction;
    add_values(self, arcs->offsets[tail] + position, place);
}

static void enter_node(const draft *self, const sg_sparse *edges, simgraph_node node)
{
    for (uint64_t entry = edges->offsets[node]; entry < edges->offsets[node + 1]; entry++) {
        simgraph_node owner = edges->indices[entry];
        uint64_t place = self->next[owner]++;
        self->neighbors[place] = node;
        if (self->directions) {
            add_arc(self, owner, node, SG_LINK_OUT, place);
            add_arc(self, node, owner, SG_LINK_IN, place);
        } else {
            add_values(self, entry, place);
        }
    }
}

static simgraph_status fill_lists(simgraph_context *ctx, sg_arena *arena, sg_arena *scratch,
                                  const sg_sparse *edges, draft *self)
{
    enum { NODES_PER_CHECKPOINT = 1 << 14 };
    uint32_t nodes = edges->size;
    uint64_t entries = sg_sparse_entries(edges);
    uint64_t *offsets = SG_NEW(ctx, arena, uint64_t, (uint64_t)nodes + 1);
    self->neighbors = SG_NEW(ctx, arena, simgraph_node, entries);
    if (self->graph->directed) self->directions = SG_NEW_ZEROED(ctx, arena, uint8_t, entries);
    if (self->graph->adjacency.values || self->recencies)
        self->values = SG_NEW_ZEROED(ctx, arena, sg_link_values, entries);
    if (arena->status) return arena->status;
    self->next = SG_NEW(ctx, scratch, uint64_t, nodes);
    uint64_t *keys = SG_NEW(ctx, scratch, uint64_t, nodes);
    simgraph_node *order = SG_NEW(ctx, scratch, simgraph_node, nodes);
    if (scratch->status) return scratch->status;

    memcpy(offsets, edges->offsets, ((size_t)nodes + 1) * sizeof *offsets);
    *self->links = (sg_links){nodes,           offsets,
                              self->neighbors, self->directions,
                              self->values,    usual_weight(&self->graph->adjacency)};
    for (simgraph_node node = 0; node < nodes; node++) {
        self->next[node] = offsets[node];
        keys[node] = UINT32_MAX - sg_sparse_degree(edges, node);
        order[node] = node;
    }
    simgraph_status status = sg_sort_by_key(ctx, nodes, keys, order);
    for (uint32_t i = 0; i < nodes && !status; i++) {
        enter_node(self, edges, order[i]);
        if (i % NODES_PER_CHECKPOINT == 0) status = sg_checkpoint(ctx, NULL, 0);
    }
    return status;
}

simgraph_status sg_links_new(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                             const float *recencies, sg_links *links)
{
    sg_arena scratch = {0};
    sg_sparse arcs = graph->adjacency;
    arcs.values = NULL;
    sg_sparse edges = arcs;
    simgraph_status status = SIMGRAPH_OK;
    if (graph->directed) status = sg_sparse_symmetrize(ctx, &scratch, &arcs, &edges);
    draft self = {.graph = graph, .recencies = recencies, .links = links};
    if (!status) status = fill_lists(ctx, arena, &scratch, &edges, &self);
    sg_arena_free(&scratch);
    return status;
}
