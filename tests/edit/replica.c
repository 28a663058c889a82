#include "replica.h"

#include "base/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EDITS = 16 };

replica_kind kind_numbered(int number)
{
    return (replica_kind){number & 1, number & 2, number & 4, number & 8};
}

static uint32_t draw(replica *self, uint32_t bound)
{
    return (uint32_t)(sg_mix(++self->random) % bound);
}

static const char *type_of(simgraph_node node)
{
    return node % 2 ? "odd" : "even";
}

/* An undirected edge is listed one way only, so that its repeats add up. */
static void list_edge(replica *self, simgraph_node source, simgraph_node target, double weight,
                      double time)
{
    assert_true(self->count < MOST_LISTED);
    bool turns = !self->kind.directed && source > target;
    self->sources[self->count] = turns ? target : source;
    self->targets[self->count] = turns ? source : target;
    self->weights[self->count] = weight;
    self->times[self->count] = time;
    self->count += source != target && weight > 0;
}

/* Forgets an edge, or all of the source's for SIMGRAPH_NO_NODE. */
static void unlist(replica *self, simgraph_node source, simgraph_node target)
{
    uint32_t count = self->count;
    self->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        simgraph_node from = self->sources[i];
        simgraph_node to = self->targets[i];
        bool goes = target == SIMGRAPH_NO_NODE
                        ? from == source || to == source
                        : (from == source && to == target) ||
                              (!self->kind.directed && from == target && to == source);
        if (!goes) list_edge(self, from, to, self->weights[i], self->times[i]);
    }
}

simgraph_graph *replica_rebuild(const replica *self)
{
    const double *weights = self->kind.weighted ? self->weights : NULL;
    const double *times = self->kind.timed ? self->times : NULL;
    simgraph_graph *graph = NULL;
    if (!self->kind.labeled) {
        simgraph_edges edges = {sizeof edges,        self->count,   self->sources,
                                self->targets,       weights,       .node_count = self->nodes,
                                self->kind.directed, .times = times};
        assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
        return graph;
    }
    simgraph_builder *builder = NULL;
    simgraph_relation relation = {.size = sizeof relation, self->kind.directed};
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_ok(simgraph_builder_start_relation(ctx, builder, &relation));
    for (simgraph_node node = 0; node < self->nodes; node++) {
        char label[16];
        snprintf(label, sizeof label, "n%u", node);
        assert_ok(simgraph_builder_add_node(ctx, builder, type_of(node), label, NULL, NULL));
    }
    assert_ok(simgraph_builder_add_timed_edges(ctx, builder, self->count, self->sources,
                                               self->targets, weights, NULL, times, false));
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_builder_free(builder);
    return graph;
}

void replica_start(replica *self, replica_kind kind, uint64_t seed, uint32_t nodes, uint32_t edges,
                   uint32_t node_limit)
{
    *self = (replica){kind, seed << 32, nodes, .node_limit = node_limit};
    for (uint32_t i = 0; i < edges; i++) {
        simgraph_node source = draw(self, i % 4 ? nodes : 2);
        simgraph_node target = draw(self, nodes);
        double weight = 0.5 * (1 + draw(self, 4));
        list_edge(self, source, target, weight, draw(self, 100000));
    }
    self->graph = replica_rebuild(self);
}

/* An edit of one edge or node, and what it points to. */
typedef struct single_edit {
    simgraph_node ends[2];
    char texts[2][16];
    const char *strings[2];
    simgraph_labels labels[2];
    double weight;
    double time;
} single_edit;

static simgraph_edit draw_edit(replica *self, single_edit *own)
{
    static const simgraph_action actions[] = {
        SIMGRAPH_ADD_EDGES,    SIMGRAPH_ADD_EDGES,    SIMGRAPH_ADD_EDGES, SIMGRAPH_ADD_EDGES,
        SIMGRAPH_ADD_EDGES,    SIMGRAPH_ADD_EDGES,    SIMGRAPH_SET_EDGES, SIMGRAPH_SET_EDGES,
        SIMGRAPH_REMOVE_EDGES, SIMGRAPH_REMOVE_EDGES, SIMGRAPH_ADD_NODES, SIMGRAPH_REMOVE_NODES};
    const simgraph_action action = actions[draw(self, sizeof actions / sizeof *actions)];
    simgraph_node *ends = own->ends;
    ends[0] = draw(self, self->nodes);
    ends[1] = draw(self, self->nodes);
    if (self->count && draw(self, 3) == 0) { /* an edge that exists, often a recent one */
        uint32_t listed = draw(self, 2) ? self->count - 1 : draw(self, self->count);
        uint32_t turns = draw(self, 4) == 0;
        ends[turns] = self->sources[listed];
        ends[!turns] = self->targets[listed];
    }
    bool adds = action != SIMGRAPH_REMOVE_EDGES && action != SIMGRAPH_REMOVE_NODES;
    bool grows = adds && self->nodes < self->node_limit && draw(self, 6) == 0;
    if (grows) ends[action == SIMGRAPH_ADD_NODES ? 0 : draw(self, 2)] = self->nodes++;
    own->weight = self->kind.weighted ? 0.5 * draw(self, 6) : 1;
    own->time = draw(self, 100000);

    if (action == SIMGRAPH_REMOVE_NODES) unlist(self, ends[0], SIMGRAPH_NO_NODE);
    if (action == SIMGRAPH_SET_EDGES || action == SIMGRAPH_REMOVE_EDGES)
        unlist(self, ends[0], ends[1]);
    if (action <= SIMGRAPH_SET_EDGES) list_edge(self, ends[0], ends[1], own->weight, own->time);

    simgraph_edit edit = {sizeof edit,
                          action,
                          1,
                          ends,
                          ends + 1,
                          .weights = self->kind.weighted ? &own->weight : NULL,
                          .times = self->kind.timed ? &own->time : NULL};
    if (!(grows && self->kind.labeled) && draw(self, 2)) return edit;
    for (int end = 0; end < 2; end++) {
        snprintf(own->texts[end], sizeof own->texts[end], "%s%u", self->kind.labeled ? "n" : "",
                 ends[end]);
        own->strings[end] = own->texts[end];
        own->labels[end] = (simgraph_labels){.size = sizeof(simgraph_labels),
                                             self->kind.labeled ? type_of(ends[end]) : NULL,
                                             &own->strings[end]};
    }
    edit.sources = edit.targets = NULL;
    edit.source_labels = &own->labels[0];
    edit.target_labels = &own->labels[1];
    return edit;
}

simgraph_graph *replica_edit(replica *self, uint32_t count)
{
    single_edit singles[MOST_EDITS];
    simgraph_edit edits[MOST_EDITS];
    for (uint32_t i = 0; i < count; i++)
        edits[i] = draw_edit(self, &singles[i]);
    simgraph_graph *old = self->graph;
    assert_ok(simgraph_graph_edit(ctx, old, count, edits, &self->graph));
    return old;
}

static void assert_same_events(const simgraph_graph *const graphs[2])
{
    static simgraph_node ends[2][2][MOST_LISTED];
    static double times[2][MOST_LISTED];
    static double sums[2][MOST_LISTED];
    double ranges[2][2] = {{0}};
    uint64_t count = simgraph_graph_event_count(graphs[1]);
    assert_int_equal(simgraph_graph_event_count(graphs[0]), count);
    for (int i = 0; i < 2; i++) {
        simgraph_graph_events(graphs[i], ends[i][0], ends[i][1], times[i], sums[i]);
        simgraph_graph_time_range(graphs[i], &ranges[i][0], &ranges[i][1]);
    }
    assert_memory_equal(ranges[0], ranges[1], sizeof ranges[0]);
    assert_memory_equal(ends[0][0], ends[1][0], count * sizeof(simgraph_node));
    assert_memory_equal(ends[0][1], ends[1][1], count * sizeof(simgraph_node));
    assert_memory_equal(times[0], times[1], count * sizeof(double));
    assert_memory_equal(sums[0], sums[1], count * sizeof(double));
}

static void assert_same_node(const simgraph_graph *actual, const simgraph_graph *expected,
                             simgraph_node node)
{
    const simgraph_node *neighbors[2];
    const double *weights[2];
    uint32_t degree = simgraph_graph_neighbors(expected, node, &neighbors[1], &weights[1]);
    assert_int_equal(simgraph_graph_neighbors(actual, node, &neighbors[0], &weights[0]), degree);
    assert_memory_equal(neighbors[0], neighbors[1], degree * sizeof(simgraph_node));
    if (weights[1]) assert_memory_equal(weights[0], weights[1], degree * sizeof(double));
    const char *label = simgraph_graph_label(expected, node);
    if (!label) return;
    simgraph_node found;
    assert_string_equal(simgraph_graph_label(actual, node), label);
    assert_string_equal(simgraph_graph_type(actual, node), simgraph_graph_type(expected, node));
    assert_ok(simgraph_graph_find(ctx, actual, NULL, label, &found));
    assert_int_equal(found, node);
}

void assert_same_graphs(const simgraph_graph *actual, const simgraph_graph *expected)
{
    const simgraph_graph *const graphs[] = {actual, expected};
    const uint32_t nodes = simgraph_graph_node_count(expected);
    assert_int_equal(simgraph_graph_node_count(actual), nodes);
    assert_int_equal(simgraph_graph_edge_count(actual), simgraph_graph_edge_count(expected));
    assert_int_equal(simgraph_graph_is_weighted(actual), simgraph_graph_is_weighted(expected));
    for (simgraph_node node = 0; node < nodes; node++)
        assert_same_node(actual, expected, node);
    char next_label[16];
    snprintf(next_label, sizeof next_label, "n%u", nodes);
    assert_fails(simgraph_graph_find(ctx, actual, NULL, next_label, &(simgraph_node){0}),
                 SIMGRAPH_ERROR_NOT_FOUND, "unknown node");
    assert_same_events(graphs);

    uint32_t numbers[2][2][MOST_NODES + 1] = {{{0}}};
    for (int i = 0; i < 2; i++) {
        assert_ok(simgraph_graph_in_degrees(ctx, graphs[i], numbers[i][0]));
        assert_ok(simgraph_graph_components(ctx, graphs[i], numbers[i][1], &numbers[i][1][nodes]));
    }
    assert_memory_equal(numbers[0], numbers[1], sizeof numbers[0]);
}

bool collect(void *user, const void *data, size_t count)
{
    bytes *all = user;
    assert_true(all->count + count < sizeof all->data);
    if (count) memcpy(all->data + all->count, data, count);
    all->count += count;
    return true;
}
