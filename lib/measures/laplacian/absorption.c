/* Where to ground a directed graph, and which arrivals are certain.
 *
 * Every walk ends in a closed class, so one root in each class leaks. A walk from u is sure to
 * reach v just when every path from u to a root passes through v, or ends at the root of v's class.
 * That is ancestry in the tree of post-dominators, found by Cooper, Harvey and Kennedy's method. */
#include "measures/laplacian/subsystems.h"

typedef struct survey {
    const sg_sparse *arcs;
    sg_sparse reversed;
    uint32_t *roots;
    uint32_t *order; /* the nodes that searches have met */
    uint32_t met;
    uint32_t *ranks; /* each node's position in `order`, or SIMGRAPH_NO_NODE */
    uint32_t *parents;
} survey;

static void forget(survey *self)
{
    self->met = 0;
    memset(self->ranks, 0xff, self->arcs->size * sizeof *self->ranks);
}

static void meet(survey *self, uint32_t node, uint32_t parent)
{
    self->ranks[node] = self->met;
    self->order[self->met++] = node;
    self->parents[node] = parent;
}

/* Searches breadth first from a node, unless it has been met. */
static bool search(survey *self, const sg_sparse *arcs, uint32_t start)
{
    if (self->ranks[start] != SIMGRAPH_NO_NODE) return false;
    uint32_t next = self->met;
    for (meet(self, start, SIMGRAPH_NO_NODE); next < self->met; next++) {
        sg_vector row = sg_sparse_row(arcs, self->order[next]);
        for (uint32_t i = 0; i < row.count; i++)
            if (self->ranks[row.indices[i]] == SIMGRAPH_NO_NODE)
                meet(self, row.indices[i], self->order[next]);
    }
    return true;
}

/* Searching against the arcs, the last start lies in a closed class; and so does the last of those
 * that cannot reach it, and so on. Leaves one node of each class at the end of `starts`. */
static uint32_t find_classes(survey *self, uint32_t *starts)
{
    uint32_t count = 0;
    forget(self);
    for (uint32_t node = 0; node < self->arcs->size; node++)
        if (search(self, &self->reversed, node)) starts[count++] = node;
    forget(self);
    uint32_t first = self->arcs->size;
    while (count-- > 0)
        if (search(self, &self->reversed, starts[count])) starts[--first] = starts[count];
    return first;
}

/* The root is the member that walks seem likeliest to visit, which keeps G small. */
static void root_class(survey *self, const sg_subsystem *subsystem, uint32_t member)
{
    uint32_t first = self->met;
    search(self, self->arcs, member);
    uint32_t root = member;
    double most = 0;
    for (uint32_t position = first; position < self->met; position++) {
        sg_vector row = sg_sparse_row(&self->reversed, self->order[position]);
        double arrivals = 0;
        for (uint32_t i = 0; i < row.count; i++)
            arrivals += sg_vector_value(row, i) / subsystem->strengths[row.indices[i]];
        if (arrivals > most) root = self->order[position];
        most = SG_MAX(most, arrivals);
    }
    for (uint32_t position = first; position < self->met; position++)
        self->roots[self->order[position]] = root;
}

static uint32_t common_ancestor(const survey *self, uint32_t one, uint32_t other)
{
    while (one != other) {
        if (one == SIMGRAPH_NO_NODE || other == SIMGRAPH_NO_NODE) return SIMGRAPH_NO_NODE;
        if (self->ranks[one] > self->ranks[other])
            one = self->parents[one];
        else
            other = self->parents[other];
    }
    return one;
}

/* Starts from a tree of paths to the roots, and lifts each node until all its arcs stay below. */
static simgraph_status find_dominators(simgraph_context *ctx, survey *self)
{
    uint32_t size = self->arcs->size;
    forget(self);
    for (uint32_t node = 0; node < size; node++)
        if (self->roots[node] == node) search(self, &self->reversed, node);
    for (uint32_t node = 0; node < size; node++)
        if (self->roots[node] != node && self->roots[node] != SIMGRAPH_NO_NODE)
            self->parents[node] = self->roots[node];
    simgraph_status status = SIMGRAPH_OK;
    for (bool lifted = true; lifted && !status; status = sg_checkpoint(ctx, NULL, 0)) {
        lifted = false;
        for (uint32_t position = 0; position < size && !sg_cancel_pending(ctx); position++) {
            uint32_t node = self->order[position];
            if (self->roots[node] != SIMGRAPH_NO_NODE) continue;
            uint32_t parent = self->parents[node];
            sg_vector row = sg_sparse_row(self->arcs, node);
            for (uint32_t i = 0; i < row.count; i++)
                parent = common_ancestor(self, parent, row.indices[i]);
            lifted = lifted || parent != self->parents[node];
            self->parents[node] = parent;
        }
    }
    return status;
}

/* Renumbers so that each subtree is a run. A member of a class takes its root's run. */
static void number_subtrees(const survey *self, uint32_t *starts, uint32_t *spans)
{
    uint32_t size = self->arcs->size;
    for (uint32_t position = size; position-- > 0;) {
        uint32_t node = self->order[position];
        spans[node]++;
        if (self->parents[node] != SIMGRAPH_NO_NODE) spans[self->parents[node]] += spans[node];
    }
    uint32_t outside = 0;
    for (uint32_t position = 0; position < size; position++) {
        uint32_t node = self->order[position];
        uint32_t parent = self->parents[node];
        uint32_t *vacant = parent == SIMGRAPH_NO_NODE ? &outside : &starts[parent];
        self->ranks[node] = *vacant;
        *vacant += spans[node];
        starts[node] = self->ranks[node] + 1;
    }
    for (uint32_t node = 0; node < size; node++) {
        uint32_t anchor = self->roots[node] == SIMGRAPH_NO_NODE ? node : self->roots[node];
        starts[node] = self->ranks[anchor];
        spans[node] = spans[anchor];
    }
}

simgraph_status sg_ground_classes(simgraph_context *ctx, sg_subsystem *subsystem, double *leaks)
{
    uint32_t size = subsystem->links.size;
    uint32_t *roots = SG_NEW(ctx, &subsystem->arena, uint32_t, size);
    uint32_t *ranks = SG_NEW(ctx, &subsystem->arena, uint32_t, size);
    uint32_t *starts = SG_NEW(ctx, &subsystem->arena, uint32_t, size);
    uint32_t *spans = SG_NEW_ZEROED(ctx, &subsystem->arena, uint32_t, size);
    if (subsystem->arena.status) return subsystem->arena.status;
    subsystem->absorption = (sg_absorption){roots, ranks, starts, spans};
    sg_arena scratch = {0};
    survey self = {.arcs = &subsystem->links,
                   .roots = roots,
                   .order = SG_NEW(ctx, &scratch, uint32_t, size),
                   .ranks = ranks,
                   .parents = SG_NEW(ctx, &scratch, uint32_t, size)};
    simgraph_status status = sg_sparse_transpose(ctx, &scratch, &subsystem->links, &self.reversed);
    if (!status) {
        uint32_t first = find_classes(&self, starts);
        forget(&self);
        memset(roots, 0xff, size * sizeof *roots);
        for (uint32_t i = first; i < size; i++)
            root_class(&self, subsystem, starts[i]);
        for (uint32_t node = 0; node < size; node++)
            leaks[node] = roots[node] == node;
        status = find_dominators(ctx, &self);
    }
    if (!status) number_subtrees(&self, starts, spans);
    sg_arena_free(&scratch);
    return status;
}
