#include "select/planted.h"

#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void *allocate(size_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (!block) abort();
    return block;
}

planted_edges plant_edges(planted_shape shape)
{
    planted_edges edges = {.shape = shape,
                           .sources = allocate(shape.edges, sizeof(simgraph_node)),
                           .targets = allocate(shape.edges, sizeof(simgraph_node)),
                           .weights = allocate(shape.edges, sizeof(double)),
                           .times = allocate(shape.edges, sizeof(double))};
    bool *taken = allocate((size_t)shape.nodes * shape.nodes, sizeof *taken);
    uint32_t side = shape.two_types ? shape.nodes / 2 : shape.nodes;
    sg_random random = {shape.seed};
    while (edges.count < shape.edges) {
        size_t u = sg_random_below(&random, side);
        size_t v = sg_random_below(&random, side);
        if (sg_random_below(&random, 10)) v = v / shape.groups * shape.groups + u % shape.groups;
        v += shape.nodes - side;
        if (u == v || v >= shape.nodes || taken[u * shape.nodes + v]) continue;
        taken[u * shape.nodes + v] = taken[v * shape.nodes + u] = true;
        edges.sources[edges.count] = (simgraph_node)u;
        edges.targets[edges.count] = (simgraph_node)v;
        edges.weights[edges.count] = 1 / pow(0.01 + sg_random_unit(&random), 3);
        edges.times[edges.count] = edges.count;
        edges.count++;
    }
    free(taken);
    return edges;
}

void free_planted(planted_edges *edges)
{
    free(edges->sources);
    free(edges->targets);
    free(edges->weights);
    free(edges->times);
}

simgraph_graph *planted_graph(const planted_edges *edges, uint32_t count)
{
    planted_shape shape = edges->shape;
    simgraph_builder *builder = NULL;
    simgraph_relation relation = {.size = sizeof relation, .directed = shape.directed};
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_ok(simgraph_builder_start_relation(ctx, builder, &relation));
    for (simgraph_node node = 0, added; node < shape.nodes; node++) {
        char label[16];
        snprintf(label, sizeof label, "%u", node);
        const char *type = node < shape.nodes / 2 ? "user" : "item";
        assert_ok(simgraph_builder_add_node(ctx, builder, shape.two_types ? type : NULL, label,
                                            NULL, &added));
    }
    assert_ok(simgraph_builder_add_timed_edges(ctx, builder, count, edges->sources, edges->targets,
                                               shape.weighted ? edges->weights : NULL, NULL,
                                               shape.timed ? edges->times : NULL, false));
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_builder_free(builder);
    return graph;
}

simgraph_graph *plant_graph(planted_shape shape)
{
    planted_edges edges = plant_edges(shape);
    simgraph_graph *graph = planted_graph(&edges, edges.count);
    free_planted(&edges);
    return graph;
}

void assert_same_scores(const simgraph_model *first, const simgraph_model *second)
{
    uint32_t nodes = simgraph_graph_node_count(simgraph_model_graph(first));
    assert_int_equal(simgraph_graph_node_count(simgraph_model_graph(second)), nodes);
    size_t cells = (size_t)nodes * nodes;
    double *scores = allocate(2 * cells, sizeof *scores);
    assert_ok(simgraph_score_block(ctx, first, nodes, NULL, nodes, NULL, scores));
    assert_ok(simgraph_score_block(ctx, second, nodes, NULL, nodes, NULL, scores + cells));
    assert_memory_equal(scores, scores + cells, cells * sizeof *scores);
    free(scores);
}
