/* Approximate minimum degree, after Amestoy, Davis and Duff. Their library cannot be interrupted,
 * and takes most of a minute on a large social graph; this version can.
 *
 * Eliminating a node joins its neighbours into a clique. The clique is kept as one list, an
 * "element", so the graph never grows. Each node that is left, a "variable", lists the elements
 * that hold it and then the variables that it still touches directly. The next pivot is the
 * variable of least degree, by a bound that counts each of its elements apart from the newest
 * alone. Variables with equal lists merge, and are eliminated together. */
#include "solvers/direct/ordering.h"

#include "base/progress.h"
#include "solvers/elimination.h"

#include <string.h>

enum { LEAST_HUB_DEGREE = 16, WORK_PER_CHECKPOINT = 1 << 18 };

/* What the scans of lists read, kept apart so that it fits the cache. */
typedef struct node_state {
    uint32_t weight;  /* the nodes that a variable stands for or an element holds; 0 once gone */
    uint32_t round;   /* the last whose pivot's element held the variable or met the element */
    uint32_t outside; /* an element's weight outside that one */
    bool is_element;
} node_state;

typedef struct node_lists {
    uint32_t *entries;
    uint32_t length;
    uint32_t element_count; /* at the front of a variable's entries */
    uint32_t degree;
    uint32_t hash;
    uint32_t previous; /* among the variables of equal degree, */
    uint32_t next;     /* or of equal hash */
    uint32_t follower; /* a ring of the nodes that are eliminated together */
} node_lists;

typedef struct quotient_graph {
    uint32_t size;
    node_state *states;
    node_lists *lists;
    uint32_t *by_degree; /* the first variable of each degree */
    uint32_t *by_hash;
    uint32_t *marks;
    uint32_t least_degree;
    uint32_t left; /* nodes that are still variables */
    uint32_t round;
    uint32_t *pool; /* the elements' entries, oldest first */
    uint32_t *pool_next;
    uint32_t *pool_end;
    uint32_t *order;
    uint32_t ordered;
    uint64_t work;
} quotient_graph;

static bool is_variable(node_state state)
{
    return state.weight && !state.is_element;
}

static void link_by_degree(quotient_graph *graph, uint32_t node)
{
    node_lists *own = &graph->lists[node];
    own->previous = SG_NONE;
    own->next = graph->by_degree[own->degree];
    if (own->next != SG_NONE) graph->lists[own->next].previous = node;
    graph->by_degree[own->degree] = node;
    graph->least_degree = SG_MIN(graph->least_degree, own->degree);
}

static void unlink_by_degree(const quotient_graph *graph, uint32_t node)
{
    const node_lists *own = &graph->lists[node];
    if (own->next != SG_NONE) graph->lists[own->next].previous = own->previous;
    if (own->previous != SG_NONE)
        graph->lists[own->previous].next = own->next;
    else
        graph->by_degree[own->degree] = own->next;
}

/* Makes a variable go whenever `leader` does. */
static void follow(const quotient_graph *graph, uint32_t leader, uint32_t node)
{
    uint32_t after_leader = graph->lists[leader].follower;
    graph->lists[leader].follower = graph->lists[node].follower;
    graph->lists[node].follower = after_leader;
    graph->states[node].weight = 0;
}

/* Closes the gaps that absorbed elements have left. */
static void compact_pool(quotient_graph *graph)
{
    graph->pool_next = graph->pool;
    for (uint32_t i = 0; i < graph->ordered; i++) {
        if (!graph->states[graph->order[i]].weight) continue;
        node_lists *element = &graph->lists[graph->order[i]];
        element->entries =
            memmove(graph->pool_next, element->entries, element->length * sizeof(uint32_t));
        graph->pool_next += element->length;
    }
}

static void add_to_element(quotient_graph *graph, const uint32_t *nodes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        node_state *state = &graph->states[nodes[i]];
        if (!is_variable(*state) || state->round == graph->round) continue;
        state->round = graph->round;
        unlink_by_degree(graph, nodes[i]);
        *graph->pool_next++ = nodes[i];
    }
}

/* Turns the pivot into the element of all its neighbours, which absorbs its own elements. */
static void form_element(quotient_graph *graph, uint32_t pivot)
{
    if (graph->pool_end - graph->pool_next < graph->left) compact_pool(graph);
    const node_lists old = graph->lists[pivot];
    uint32_t *entries = graph->pool_next;
    graph->left -= graph->states[pivot].weight;
    graph->states[pivot] = (node_state){.is_element = true};
    for (uint32_t i = 0; i < old.element_count; i++) {
        const node_lists *element = &graph->lists[old.entries[i]];
        if (graph->states[old.entries[i]].weight)
            add_to_element(graph, element->entries, element->length);
        graph->states[old.entries[i]].weight = 0;
    }
    add_to_element(graph, old.entries + old.element_count, old.length - old.element_count);
    graph->lists[pivot].entries = entries;
    graph->lists[pivot].length = (uint32_t)(graph->pool_next - entries);
}

/* Takes a variable of the new element out of what its other elements have outside that one. */
static void count_overlaps(const quotient_graph *graph, uint32_t node)
{
    const node_lists own = graph->lists[node];
    uint32_t weight = graph->states[node].weight;
    uint32_t round = graph->round;
    for (uint32_t i = 0; i < own.element_count; i++) {
        node_state *element = &graph->states[own.entries[i]];
        element->outside = (element->round == round ? element->outside : element->weight) - weight;
        element->round = round;
    }
}

/* Drops from a variable's list all that the new element covers, and returns the weight of the rest.
 * That includes the pivot or one of its elements, so there is then room for the new one. */
static uint64_t prune_list(quotient_graph *graph, uint32_t node)
{
    node_lists *own = &graph->lists[node];
    uint32_t *entries = own->entries;
    uint32_t kept = 0;
    uint32_t hash = 0;
    uint64_t outside = 0;
    for (uint32_t i = 0, end = own->element_count; i < end; i++) {
        node_state *element = &graph->states[entries[i]];
        if (!element->outside) element->weight = 0;
        if (!element->weight) continue;
        outside += element->outside;
        hash += entries[kept++] = entries[i];
    }
    uint32_t element_count = kept;
    for (uint32_t i = own->element_count, end = own->length; i < end; i++) {
        node_state other = graph->states[entries[i]];
        if (!is_variable(other) || other.round == graph->round) continue;
        outside += other.weight;
        hash += entries[kept++] = entries[i];
    }
    graph->work += own->length;
    own->element_count = element_count;
    own->length = kept;
    own->hash = hash % graph->size;
    return outside;
}

static void update_variable(quotient_graph *graph, uint32_t pivot, uint32_t node)
{
    node_lists *own = &graph->lists[node];
    uint64_t outside = prune_list(graph, node);
    if (!outside) { /* eliminating it now makes no fill */
        graph->left -= graph->states[node].weight;
        follow(graph, pivot, node);
        return;
    }
    graph->states[pivot].weight += graph->states[node].weight;
    own->degree = (uint32_t)SG_MIN(own->degree, outside);
    own->entries[own->length++] = own->entries[own->element_count];
    own->entries[own->element_count++] = own->entries[0];
    own->entries[0] = pivot;
    own->next = graph->by_hash[own->hash];
    graph->by_hash[own->hash] = node;
}

static bool have_equal_lists(const quotient_graph *graph, const node_lists *one,
                             const node_lists *other)
{
    if (one->length != other->length) return false;
    for (uint32_t i = 0; i < one->length; i++)
        graph->marks[one->entries[i]] = 1;
    uint32_t shared = 0;
    while (shared < other->length && graph->marks[other->entries[shared]])
        shared++;
    for (uint32_t i = 0; i < one->length; i++)
        graph->marks[one->entries[i]] = 0;
    return shared == one->length;
}

/* Merges the variables of one hash that have equal lists, and forgets the hash. */
static void merge_equals(const quotient_graph *graph, uint32_t hash)
{
    node_lists *lists = graph->lists;
    for (uint32_t node = graph->by_hash[hash]; node != SG_NONE; node = lists[node].next)
        for (uint32_t *link = &lists[node].next; *link != SG_NONE;) {
            uint32_t other = *link;
            if (!have_equal_lists(graph, &lists[node], &lists[other])) {
                link = &lists[other].next;
                continue;
            }
            graph->states[node].weight += graph->states[other].weight;
            follow(graph, node, other);
            *link = lists[other].next;
        }
    graph->by_hash[hash] = SG_NONE;
}

static void eliminate(quotient_graph *graph, uint32_t pivot)
{
    graph->round++;
    unlink_by_degree(graph, pivot);
    form_element(graph, pivot);
    node_lists *element = &graph->lists[pivot];
    uint32_t *members = element->entries;
    for (uint32_t i = 0; i < element->length; i++)
        count_overlaps(graph, members[i]);
    for (uint32_t i = 0; i < element->length; i++)
        update_variable(graph, pivot, members[i]);
    for (uint32_t i = 0; i < element->length; i++)
        if (graph->states[members[i]].weight) merge_equals(graph, graph->lists[members[i]].hash);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < element->length; i++) {
        uint32_t weight = graph->states[members[i]].weight;
        if (!weight) continue;
        node_lists *own = &graph->lists[members[i]];
        uint64_t bound = (uint64_t)own->degree + graph->states[pivot].weight;
        own->degree = (uint32_t)SG_MIN(bound, graph->left) - weight;
        link_by_degree(graph, members[i]);
        members[kept++] = members[i];
    }
    element->length = kept;
    graph->pool_next = members + kept;
    uint32_t node = pivot;
    do {
        graph->order[graph->ordered++] = node;
        node = graph->lists[node].follower;
    } while (node != pivot);
}

/* Hubs go last at once: they would end there anyway, and scanning them takes most of the time. */
static void load_pattern(quotient_graph *graph, const sg_sparse *pattern, uint32_t *entries)
{
    double hub_degree = fmax(sqrt(graph->size), LEAST_HUB_DEGREE);
    memcpy(entries, pattern->indices, sg_sparse_entries(pattern) * sizeof *entries);
    memset(graph->by_degree, 0xff, graph->size * sizeof(uint32_t));
    memset(graph->by_hash, 0xff, graph->size * sizeof(uint32_t));
    for (uint32_t node = 0; node < graph->size; node++) {
        uint32_t degree = sg_sparse_degree(pattern, node);
        graph->states[node] = (node_state){.weight = degree <= hub_degree};
        graph->lists[node] = (node_lists){.entries = entries + pattern->offsets[node],
                                          .length = degree,
                                          .degree = degree,
                                          .follower = node};
        if (degree <= hub_degree)
            link_by_degree(graph, node);
        else
            graph->order[--graph->left] = node;
    }
}

simgraph_status sg_order_by_minimum_degree(simgraph_context *ctx, const sg_sparse *pattern,
                                           uint32_t *order)
{
    uint32_t size = pattern->size;
    uint64_t entries = sg_sparse_entries(pattern);
    /* The elements never hold more than an entry for each edge; the rest saves on compacting. */
    uint64_t pool_size = entries / 2 + 2 * (uint64_t)size;
    sg_arena scratch = {0};
    uint32_t *variable_entries = SG_NEW(ctx, &scratch, uint32_t, entries);
    quotient_graph graph = {.size = size,
                            .states = SG_NEW(ctx, &scratch, node_state, size),
                            .lists = SG_NEW(ctx, &scratch, node_lists, size),
                            .by_degree = SG_NEW(ctx, &scratch, uint32_t, size),
                            .by_hash = SG_NEW(ctx, &scratch, uint32_t, size),
                            .marks = SG_NEW_ZEROED(ctx, &scratch, uint32_t, size),
                            .left = size,
                            .pool = SG_NEW(ctx, &scratch, uint32_t, pool_size)};
    graph.order = order;
    simgraph_status status = scratch.status;
    if (!status) {
        graph.pool_next = graph.pool;
        graph.pool_end = graph.pool + pool_size;
        load_pattern(&graph, pattern, variable_entries);
    }
    while (!status && graph.left) {
        while (graph.by_degree[graph.least_degree] == SG_NONE)
            graph.least_degree++;
        eliminate(&graph, graph.by_degree[graph.least_degree]);
        if (graph.work < WORK_PER_CHECKPOINT) continue;
        graph.work = 0;
        status = sg_untimed_checkpoint(ctx, "ordering", (double)graph.ordered / size);
    }
    sg_arena_free(&scratch);
    return status;
}
