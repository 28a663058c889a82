#include "planted.h"

#include "base/random.h"

#include <stdio.h>

enum { DRAWS = 4000 };

static simgraph_node in_group(sg_random *random, uint32_t group)
{
    return group * GROUP_SIZE + (simgraph_node)sg_random_below(random, GROUP_SIZE);
}

static simgraph_node draw_target(planted_rule rule, simgraph_node source, uint32_t time,
                                 sg_random *random)
{
    uint32_t group = source / GROUP_SIZE;
    bool stray = sg_random_unit(random) < 0.05;
    if (rule == RULE_TYPES || (rule == RULE_PARTNERS && !stray)) return in_group(random, group ^ 1);
    if (rule == RULE_COMMUNITIES && !stray) return in_group(random, group);
    if (rule == RULE_WEIGHTS && time % 2) return in_group(random, group);
    if (rule == RULE_FASHION) return (time / 100 + (uint32_t)sg_random_below(random, 12)) * 7;
    return (simgraph_node)sg_random_below(random, PLANTED_NODES);
}

static simgraph_builder *start_graph(planted_rule rule)
{
    simgraph_builder *builder = NULL;
    assert_ok(simgraph_builder_new(ctx, &builder));
    for (uint32_t node = 0; node < PLANTED_NODES; node++) {
        char label[16];
        (void)snprintf(label, sizeof label, "%u", node);
        const char *type = node / GROUP_SIZE % 2 ? "thing" : "person";
        assert_ok(simgraph_builder_add_node(ctx, builder, rule == RULE_TYPES ? type : NULL, label,
                                            NULL, NULL));
    }
    simgraph_relation relation = {sizeof relation, .directed = rule == RULE_MUTUAL,
                                  .mirrored = SIMGRAPH_MIRRORED_SUM};
    assert_ok(simgraph_builder_start_relation(ctx, builder, &relation));
    return builder;
}

static void add_edge(simgraph_builder *builders[2], planted_rule rule, simgraph_node source,
                     simgraph_node target, uint32_t draw)
{
    uint64_t edge = rule == RULE_MUTUAL || source < target ? source * PLANTED_NODES + target
                                                           : target * PLANTED_NODES + source;
    bool missing = rule == RULE_FASHION ? draw >= DRAWS * 9 / 10 : sg_mix(edge) % 10 == 0;
    double weight = draw % 2 ? 100 : 1;
    double time = draw;
    assert_ok(simgraph_builder_add_timed_edges(ctx, builders[missing], 1, &source, &target,
                                               rule == RULE_WEIGHTS ? &weight : NULL, NULL,
                                               rule == RULE_FASHION ? &time : NULL, false));
}

planted plant(planted_rule rule)
{
    simgraph_builder *builders[2] = {start_graph(rule), start_graph(rule)};
    sg_random random = {rule};
    for (uint32_t draw = 0; draw < DRAWS; draw++) {
        simgraph_node one = (simgraph_node)sg_random_below(&random, PLANTED_NODES);
        simgraph_node other = draw_target(rule, one, draw, &random);
        add_edge(builders, rule, one, other, draw);
        if (rule == RULE_MUTUAL && draw % 20) add_edge(builders, rule, other, one, draw);
    }
    planted graphs;
    assert_ok(simgraph_builder_finish(ctx, builders[0], &graphs.graph));
    assert_ok(simgraph_builder_finish(ctx, builders[1], &graphs.missing));
    simgraph_builder_free(builders[0]);
    simgraph_builder_free(builders[1]);
    return graphs;
}

void free_planted(planted *graphs)
{
    simgraph_graph_free(graphs->graph);
    simgraph_graph_free(graphs->missing);
}

bool has_link(const simgraph_graph *graph, simgraph_node source, simgraph_node target)
{
    const simgraph_node *neighbors = NULL;
    uint32_t degree = simgraph_graph_neighbors(graph, source, &neighbors, NULL);
    for (uint32_t i = 0; i < degree; i++)
        if (neighbors[i] == target) return true;
    return false;
}
