/* The features, against sums over every walk of a dense matrix. */
#include "base/random.h"
#include "learn/walks.h"
#include "support/support.h"

#include <math.h>

enum { NODES = 40, EVENTS = 150, AMPLE_BUDGET = 1 << 30 };

/* A graph in plain matrices. All but `arcs` ignore direction. */
typedef struct dense {
    bool directed;
    double arcs[NODES][NODES];
    bool linked[NODES][NODES];
    double strengths[NODES][NODES];
    double recencies[NODES][NODES];
    double degrees[NODES];
    sg_node_features histories[NODES];
} dense;

typedef struct events {
    simgraph_node sources[EVENTS];
    simgraph_node targets[EVENTS];
    double weights[EVENTS];
    double times[EVENTS];
} events;

/* Events in order of time, some of them repeats. The last nodes have none. */
static void draw_events(uint64_t seed, events *drawn)
{
    sg_random random = {seed};
    for (uint32_t i = 0; i < EVENTS; i++) {
        drawn->sources[i] = (simgraph_node)sg_random_below(&random, NODES - 3);
        uint64_t step = 1 + sg_random_below(&random, i % 2 ? 4 : NODES - 4);
        drawn->targets[i] = (simgraph_node)((drawn->sources[i] + step) % (NODES - 3));
        drawn->weights[i] = 0.5 + 10 * sg_random_unit(&random);
        drawn->times[i] = (double)i * i;
    }
}

static void add_event(dense *graph, simgraph_node from, simgraph_node to, uint32_t index,
                      double weight)
{
    const double half_lives[] = {0.004, 0.025, 0.15};
    double entries = graph->directed ? 1 : 2; /* that hold each event */
    double age = 1 - (index + 1) * entries / (EVENTS * entries + 1);
    double fading[3];
    for (size_t i = 0; i < 3; i++)
        fading[i] = pow(2, -fmin(age / half_lives[i], 20));
    const simgraph_node ends[] = {from, to};
    for (size_t end = 0; end < 2; end++) {
        sg_node_features *history = &graph->histories[ends[end]];
        for (size_t i = 0; i < 3; i++)
            history->activity[i] += (float)fading[i];
        if (graph->arcs[from][to] == 0) history->new_links += (float)fading[1];
        if (history->first_age == 0) history->first_age = (float)age;
        history->last_age = (float)age;
    }
    graph->arcs[from][to] += weight;
    graph->recencies[from][to] = pow(2, -age / 0.1);
    if (graph->directed) {
        graph->histories[from].sent += (float)fading[1];
    } else {
        graph->arcs[to][from] = graph->arcs[from][to];
        graph->recencies[to][from] = graph->recencies[from][to];
    }
}

static void fill_dense(const events *drawn, bool directed, dense *graph)
{
    *graph = (dense){.directed = directed};
    for (uint32_t i = 0; i < EVENTS; i++)
        add_event(graph, drawn->sources[i], drawn->targets[i], i, drawn->weights[i]);
    double logarithms = 0;
    double count = 0;
    for (size_t u = 0; u < NODES; u++)
        for (size_t v = 0; v < NODES; v++) {
            if (graph->arcs[u][v] == 0) continue;
            logarithms += log(graph->arcs[u][v]);
            count++;
        }
    double usual = exp(logarithms / count);
    for (size_t u = 0; u < NODES; u++)
        for (size_t v = 0; v < NODES; v++) {
            graph->linked[u][v] = graph->arcs[u][v] > 0 || graph->arcs[v][u] > 0;
            graph->degrees[u] += graph->linked[u][v];
            graph->strengths[u][v] = log(1 + graph->arcs[u][v] / usual);
            if (!directed) continue;
            graph->strengths[u][v] += log(1 + graph->arcs[v][u] / usual);
            if (u < v) graph->recencies[u][v] = graph->recencies[v][u] += graph->recencies[u][v];
        }
}

static double arc(const dense *graph, size_t from, size_t to)
{
    return graph->directed && graph->arcs[from][to] > 0;
}

static void add_terms(double sums[4], double factor, const double terms[4])
{
    for (size_t lane = 0; lane < 4; lane++)
        sums[lane] += factor * terms[lane];
}

typedef double walk_sums[SG_WALK_GROUPS][4];

static void add_two_steps(const dense *g, size_t u, size_t x, size_t v, walk_sums sums)
{
    double k = g->degrees[x];
    add_terms(sums[SG_TWO_STEPS], 1, (double[]){1, 1 / log(1 + k), 1 / sqrt(k), 1 / k});
    add_terms(sums[SG_TWO_DIRECTED], 1 / sqrt(k),
              (double[]){arc(g, u, x) * arc(g, x, v), arc(g, u, x) * arc(g, v, x),
                         arc(g, x, u) * arc(g, x, v), arc(g, x, u) * arc(g, v, x)});
    add_terms(sums[SG_TWO_VALUED], 1 / sqrt(k),
              (double[]){g->strengths[u][x] * g->strengths[x][v],
                         g->recencies[u][x] * g->recencies[x][v], g->recencies[u][x],
                         g->recencies[x][v]});
}

static void add_three_steps(const dense *g, size_t u, size_t x, size_t y, size_t v, walk_sums sums)
{
    double both = g->degrees[x] * g->degrees[y];
    add_terms(sums[SG_THREE_STEPS], 1,
              (double[]){1 / sqrt(both), 1 / both, 0, g->linked[u][y] / g->degrees[y]});
    add_terms(sums[SG_THREE_DIRECTED], 1 / sqrt(both),
              (double[]){arc(g, u, x) * arc(g, y, x) * arc(g, y, v),
                         arc(g, x, u) * arc(g, x, y) * arc(g, v, y),
                         arc(g, u, x) * arc(g, x, y) * arc(g, y, v),
                         arc(g, u, x) * arc(g, y, x) * arc(g, v, y)});
    add_terms(sums[SG_THREE_VALUED], 1 / sqrt(both),
              (double[]){g->strengths[u][x] * g->strengths[x][y] * g->strengths[y][v],
                         g->recencies[u][x] * g->recencies[x][y] * g->recencies[y][v],
                         g->recencies[u][x], g->recencies[y][v]});
}

static void sum_short_walks(const dense *g, size_t u, size_t v, walk_sums sums)
{
    for (size_t y = 0; y < NODES; y++) {
        if (!g->linked[y][v] || y == u) continue;
        if (g->linked[u][y]) add_two_steps(g, u, y, v, sums);
        double similarity = 0;
        for (size_t x = 0; x < NODES; x++) {
            if (!g->linked[u][x] || !g->linked[x][y]) continue;
            add_three_steps(g, u, x, y, v, sums);
            similarity += 1 / sqrt(g->degrees[x] * g->degrees[y]);
        }
        sums[SG_THREE_STEPS][2] += pow(similarity, 3);
    }
    add_terms(sums[SG_DIRECT_LINK], arc(g, v, u),
              (double[]){1, g->strengths[u][v], g->recencies[u][v], 0});
}

static void sum_long_walks(const dense *g, size_t u, walk_sums sums[NODES])
{
    double masses[8][NODES] = {0};
    for (size_t v = 0; v < NODES; v++)
        masses[1][v] = g->linked[u][v];
    for (size_t step = 2; step < 8; step++)
        for (size_t v = 0; v < NODES; v++) {
            for (size_t y = 0; y < NODES; y++)
                if (y != u && g->linked[y][v])
                    masses[step][v] += masses[step - 1][y] / g->degrees[y];
            if (step >= 4) sums[v][SG_LONG_WALKS][step - 4] = masses[step][v];
        }
}

static void check_profile(const dense *g, size_t u, const sg_node_features *found)
{
    sg_node_features expected = g->histories[u];
    double k = g->degrees[u];
    if (k == 0) expected.last_age = 1;
    expected.degree = (float)k;
    expected.component_size = k == 0 ? 1 : NODES - 3;
    for (size_t x = 0; x < NODES; x++) {
        if (!g->linked[u][x]) continue;
        for (size_t y = 0; y < NODES; y++)
            if (g->linked[u][y] && g->linked[x][y]) expected.clustering += (float)(1 / k / (k - 1));
        expected.neighbor_degree += (float)(g->degrees[x] / k);
        expected.neighbor_share += (float)(1 / g->degrees[x]);
        expected.in_degree += (float)arc(g, x, u);
        expected.out_degree += (float)arc(g, u, x);
        expected.mutual_degree += (float)(arc(g, u, x) * arc(g, x, u));
        expected.strength += (float)g->strengths[u][x];
    }
    sg_inputs both = {.named = {.source = expected, .target = *found}};
    for (size_t i = 0; i < sizeof expected / sizeof(float); i++)
        assert_close(both.values[SG_FEATURE(target) + i], both.values[SG_FEATURE(source) + i], 1e-5,
                     0);
}

static void check_source(const dense *graph, sg_walker *walker, simgraph_node source)
{
    walk_sums sums[NODES] = {0};
    sum_long_walks(graph, source, sums);
    double best = 0;
    for (simgraph_node target = 0; target < NODES; target++) {
        sum_short_walks(graph, source, target, sums[target]);
        if (target != source && !graph->linked[source][target])
            best = fmax(best, sums[target][SG_TWO_STEPS][3]);
    }
    sg_origin origin = sg_origin_of_node(walker->survey, source);
    sg_walk_from(walker, &origin);
    check_profile(graph, source, &origin.profile);
    for (simgraph_node target = 0; target < NODES; target++) {
        if (target == source) continue;
        sg_features found;
        sg_describe_pair(walker, target, &found);
        for (size_t group = 0; group < SG_WALK_GROUPS; group++)
            for (int lane = 0; lane < 4; lane++)
                assert_close(found.walks[group][lane], sums[target][group][lane], 1e-5, 0);
        assert_close(found.shares[0], best > 0 ? sums[target][SG_TWO_STEPS][3] / best : 0, 1e-5, 0);
        assert_true(found.same_component == (float)(SG_MAX(source, target) < NODES - 3));
        check_profile(graph, target, &found.target);
    }
}

static void features_match_the_reference(void **state)
{
    (void)state;
    static dense plain;
    for (uint64_t seed = 0; seed < 4; seed++) {
        events drawn;
        draw_events(seed, &drawn);
        fill_dense(&drawn, seed % 2, &plain);
        simgraph_edges edges = {sizeof edges,
                                EVENTS,
                                drawn.sources,
                                drawn.targets,
                                drawn.weights,
                                .node_count = NODES,
                                .directed = plain.directed,
                                .mirrored = SIMGRAPH_MIRRORED_SUM,
                                .times = drawn.times};
        simgraph_graph *graph = NULL;
        assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
        sg_arena arena = {0};
        sg_survey survey;
        sg_walker walker;
        assert_ok(sg_survey_new(ctx, &arena, graph, true, seed, &survey));
        sg_walker_init(ctx, &arena, &survey, AMPLE_BUDGET, NODES, &walker);
        assert_ok(arena.status);
        for (simgraph_node source = 0; source < NODES; source++)
            check_source(&plain, &walker, source);
        sg_arena_free(&arena);
        simgraph_graph_free(graph);
    }
}

/* Every node here is next to a hub that leads to a thousand others. */
static void hubs_do_not_raise_the_work(void **state)
{
    (void)state;
    enum { MANY = 2000, BUDGET = 50 };
    sample_graph sample = random_graph((graph_shape){1, MANY, MANY, .hubs = 4});
    sg_arena arena = {0};
    sg_survey survey;
    sg_walker cut;
    sg_walker whole;
    assert_ok(sg_survey_new(ctx, &arena, sample.graph, false, 0, &survey));
    sg_walker_init(ctx, &arena, &survey, BUDGET, MANY, &cut);
    sg_walker_init(ctx, &arena, &survey, AMPLE_BUDGET, MANY, &whole);
    assert_ok(arena.status);
    for (simgraph_node source = 0; source < MANY; source += 37) {
        sg_origin origin = sg_origin_of_node(&survey, source);
        sg_walk_from(&cut, &origin);
        sg_walk_from(&whole, &origin);
        double paths = 0;
        for (simgraph_node target = 0; target < MANY; target++) {
            sg_features some;
            sg_features all;
            sg_describe_pair(&cut, target, &some);
            sg_describe_pair(&whole, target, &all);
            paths += some.walks[SG_TWO_STEPS][0];
            assert_true(some.walks[SG_TWO_STEPS][0] <= all.walks[SG_TWO_STEPS][0]);
            assert_true(some.walks[SG_THREE_STEPS][0] <= 1.001F * all.walks[SG_THREE_STEPS][0]);
        }
        assert_true(paths <= cut.budget);
        assert_true(paths >= SG_MIN((float)cut.budget,
                                    origin.profile.degree * (origin.profile.neighbor_degree - 1)) /
                                 2);
        assert_true(cut.slot_count <= SG_FIRST_SLOT + origin.links.count + 3 * cut.budget);
    }
    sg_arena_free(&arena);
    free_sample(&sample);
}

/* On a ring, the short range tells 2 steps from 20, and the long range 20 from 200. */
static void positions_follow_distance(void **state)
{
    (void)state;
    enum { RING = 1000 };
    simgraph_node sources[RING];
    simgraph_node targets[RING];
    for (simgraph_node node = 0; node < RING; node++) {
        sources[node] = node;
        targets[node] = (node + 1) % RING;
    }
    simgraph_graph *graph = NULL;
    simgraph_edges edges = {sizeof edges, RING, sources, .targets = targets};
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    sg_arena arena = {0};
    sg_survey survey;
    assert_ok(sg_survey_new(ctx, &arena, graph, false, 0, &survey));
    for (size_t range = 0, steps = 2; range < SG_RANGES; range++, steps *= 10) {
        uint32_t in_order = 0;
        for (size_t node = 0; node < RING; node++) {
            const sg_position *all = survey.positions + range;
            in_order += sg_squared_distance(&all[node * SG_RANGES],
                                            &all[(node + steps) % RING * SG_RANGES]) <
                        sg_squared_distance(&all[node * SG_RANGES],
                                            &all[(node + 10 * steps) % RING * SG_RANGES]);
        }
        assert_in_range(in_order, RING * 95 / 100, RING);
    }
    sg_arena_free(&arena);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(features_match_the_reference),
                                       cmocka_unit_test(hubs_do_not_raise_the_work),
                                       cmocka_unit_test(positions_follow_distance)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
