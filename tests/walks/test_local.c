/* Rankings by local methods, `epsilon` and seeds, on graphs too large for dense matrices. The
 * reference adds up the series term by term. */
#include "base/random.h"
#include "measures/walk/resolvent.h"
#include "solvers/plan.h"
#include "walks/reference.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NODES = 40000, DEPTH = 10 };

/* Roads: chains with branches and short cycles, a few small islands, and a node without edges. Arcs
 * mostly run both ways. */
static simgraph_graph *road_map(bool directed, bool weighted)
{
    static simgraph_node sources[3 * NODES];
    static simgraph_node targets[3 * NODES];
    static double weights[3 * NODES];
    sg_random random = {5};
    uint64_t count = 0;
    for (uint32_t node = 2; node < NODES; node++) {
        if (node < 40 && node % 7 == 0) continue;
        for (int more = node > 100 && sg_random_below(&random, 40) == 0; more >= 0; more--) {
            bool branch = more || (node > 100 && sg_random_below(&random, 12) == 0);
            uint32_t ends[] = {node,
                               node - (branch ? 2 + (uint32_t)sg_random_below(&random, 50) : 1)};
            for (int side = 0; side < 1 + (directed && sg_random_below(&random, 9)); side++) {
                sources[count] = ends[side];
                targets[count] = ends[1 - side];
                weights[count++] = 0.5 + sg_random_unit(&random);
            }
        }
    }
    simgraph_edges edges = {.size = sizeof edges, .count = count, .directed = directed};
    edges.sources = sources;
    edges.targets = targets;
    edges.weights = weighted ? weights : NULL;
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    return graph;
}

typedef enum family { KATZ, VISITS, PAGERANK, FOREST, FAMILIES } family;
static const char *const names[] = {"katz:alpha=0.1", "katz-normalized:alpha=0.7",
                                    "pagerank:alpha=0.7", "forest:alpha=0.5"};

/* Σ startᵀ Tᵗ, where each measure has its own T and its own scaling. */
static double *series(const simgraph_graph *graph, family measure, simgraph_newcomer start)
{
    double *sum = calloc(3 * (size_t)NODES, sizeof *sum);
    double *term = sum + NODES;
    double *next = term + NODES;
    for (uint64_t i = 0; i < start.count; i++)
        term[start.neighbors[i]] = start.weights ? start.weights[i] : 1;
    double total = 0;
    for (int step = 0; step < 150; step++) {
        for (uint32_t node = 0; node < NODES; node++) {
            if (term[node] == 0) continue;
            sg_vector row = sg_sparse_row(&graph->adjacency, node);
            double strength = sg_vector_sum(row);
            double share = measure == KATZ     ? 0.1
                           : measure == FOREST ? 1 / (2 + strength)
                                               : 0.7 / strength;
            sum[node] += term[node] * (measure == FOREST ? 2 * share : 1);
            total += term[node];
            for (uint32_t i = 0; i < row.count; i++)
                next[row.indices[i]] += term[node] * share * sg_vector_value(row, i);
        }
        memcpy(term, next, NODES * sizeof *term);
        memset(next, 0, NODES * sizeof *next);
    }
    for (uint32_t node = 0; measure == PAGERANK && node < NODES; node++)
        sum[node] /= total;
    return sum;
}

static double *row_of(const simgraph_graph *graph, family measure, simgraph_node source)
{
    return series(graph, measure, (simgraph_newcomer){.neighbors = &source, .count = 1});
}

typedef struct ranked {
    simgraph_node targets[DEPTH];
    double scores[DEPTH];
    uint32_t count;
} ranked;

/* Takes the best remaining score each time, with ties to the lower id. It frees the scores. */
static void check_ranking(const ranked *found, double *expected, simgraph_node source)
{
    double largest = 0;
    for (uint32_t node = 0; node < NODES; node++)
        largest = fmax(largest, expected[node]);
    if (source < NODES) expected[source] = 0;
    for (uint32_t rank = 0; rank < DEPTH; rank++) {
        uint32_t best = 0;
        for (uint32_t node = 1; node < NODES; node++)
            if (expected[node] > expected[best] * (1 + 1e-13)) best = node;
        assert_int_equal(rank<found->count, expected[best]> 0);
        if (rank >= found->count) break;
        uint32_t target = found->targets[rank];
        assert_close(expected[target], expected[best], 3e-10, 0);
        if (expected[target] == expected[best]) assert_true(target <= best);
        assert_close(found->scores[rank], expected[target], 0, 1e-8 * largest);
        expected[target] = 0;
    }
    free(expected);
}

static const sg_resolvent *state_of(const simgraph_model *model)
{
    return model->state;
}

static bool has_solved(const simgraph_model *model)
{
    return state_of(model)->solver->past.solves > 0;
}

static void single_rankings_stay_local(void **state)
{
    (void)state;
    for (int kind = 0; kind < 4; kind++) {
        simgraph_graph *graph = road_map(kind & 1, kind & 2);
        for (family measure = KATZ; measure < (kind & 1 ? FOREST : FAMILIES); measure++) {
            simgraph_model *model = new_model(graph, names[measure]);
            const simgraph_node sources[] = {500, 7001, 20002, 39999, 0, 3, 14};
            for (size_t i = 0; i < SG_LENGTH(sources); i++) {
                ranked found;
                assert_ok(simgraph_top_k(ctx, model, NULL, sources[i], DEPTH, found.targets,
                                         found.scores, &found.count));
                check_ranking(&found, row_of(graph, measure, sources[i]), sources[i]);
                if (sources[i] > 100 && !graph->directed) assert_false(has_solved(model));
            }
            assert_true(state_of(model)->pushes.balance > 0);
            simgraph_model_free(model);
        }
        simgraph_graph_free(graph);
    }
}

static void every_node_is_ranked_by_a_flood(void **state)
{
    (void)state;
    for (family measure = VISITS; measure < FAMILIES; measure++) {
        simgraph_graph *graph = road_map(false, measure == VISITS);
        simgraph_model *model = new_model(graph, names[measure]);
        simgraph_cursor *cursor = NULL;
        assert_ok(simgraph_cursor_top_k(ctx, model, NULL, DEPTH, &cursor));
        static simgraph_node sources[NODES * DEPTH];
        static simgraph_node targets[NODES * DEPTH];
        static double scores[NODES * DEPTH];
        uint64_t count = 0;
        assert_ok(
            simgraph_cursor_next(ctx, cursor, SG_LENGTH(scores), sources, targets, scores, &count));
        for (uint32_t source = 0, at = 0; source < NODES; source += source < 20 ? 3 : 3001) {
            ranked found = {0};
            for (at = sg_lower_bound(sources, (uint32_t)count, source); sources[at] == source;
                 at++) {
                found.targets[found.count] = targets[at];
                found.scores[found.count++] = scores[at];
            }
            check_ranking(&found, row_of(graph, measure, source), source);
        }
        assert_true(state_of(model)->floods.balance > 0);
        assert_true(state_of(model)->solver->past.solves < NODES / 100.0);
        simgraph_cursor_free(cursor);
        simgraph_model_free(model);
        simgraph_graph_free(graph);
    }
}

/* Whole rows by the factor, which other tests check, give the best pairs among some sources. */
static void best_pairs_stay_local(void **state)
{
    (void)state;
    enum { SOURCES = 300, BEST = 60 };
    simgraph_node chosen[SOURCES];
    for (uint32_t i = 0; i < SOURCES; i++)
        chosen[i] = 200 + i * 97;
    simgraph_query query = {.size = sizeof query, .sources = chosen, .source_count = SOURCES};
    simgraph_graph *graph = road_map(false, true);
    for (family measure = KATZ; measure < FAMILIES; measure++) {
        simgraph_node ends[2][2][BEST];
        double scores[2][BEST];
        for (int direct = 0; direct < 2; direct++) {
            char text[64];
            (void)snprintf(text, sizeof text, "%s%s", names[measure],
                           direct ? ",solver=direct" : "");
            simgraph_model *model = new_model(graph, text);
            simgraph_cursor *cursor = NULL;
            uint64_t count = 0;
            assert_ok(simgraph_cursor_best(ctx, model, &query, BEST, &cursor));
            assert_ok(simgraph_cursor_next(ctx, cursor, BEST, ends[direct][0], ends[direct][1],
                                           scores[direct], &count));
            assert_int_equal(count, BEST);
            assert_int_equal(state_of(model)->pushes.balance > 0, !direct);
            simgraph_cursor_free(cursor);
            simgraph_model_free(model);
        }
        assert_memory_equal(ends[0], ends[1], sizeof ends[0]);
        for (uint32_t i = 0; i < BEST; i++)
            assert_close(scores[0][i], scores[1][i], 1e-13, 0);
    }
    simgraph_graph_free(graph);
}

static void seeds_are_a_source(void **state)
{
    (void)state;
    const simgraph_node nodes[] = {0, 15, 3000, 3002, 9000};
    const double weights[] = {3, 1, 2, 0.5, 1};
    for (int kind = 0; kind < 4; kind++) {
        simgraph_graph *graph = road_map(kind & 1, true);
        simgraph_newcomer seeds = {sizeof seeds, nodes, SG_LENGTH(nodes),
                                   kind & 2 ? weights : NULL};
        for (family measure = KATZ; measure < (kind & 1 ? FOREST : FAMILIES); measure++)
            for (int direct = 0; direct < 2; direct++) {
                char text[64];
                (void)snprintf(text, sizeof text, "%s%s", names[measure],
                               direct ? ",solver=direct" : "");
                simgraph_model *model = new_model(graph, text);
                ranked found;
                assert_ok(simgraph_top_k_newcomer(ctx, model, NULL, &seeds, DEPTH, found.targets,
                                                  found.scores, &found.count));
                check_ranking(&found, series(graph, measure, seeds), SIMGRAPH_NO_NODE);
                simgraph_newcomer none = {.size = sizeof none};
                assert_ok(simgraph_top_k_newcomer(ctx, model, NULL, &none, DEPTH, found.targets,
                                                  found.scores, &found.count));
                assert_int_equal(found.count, 0);
                simgraph_model_free(model);
            }
        simgraph_graph_free(graph);
    }
}

static double *row_by(const simgraph_graph *graph, const char *measure, double epsilon,
                      simgraph_node source)
{
    char text[64];
    (void)snprintf(text, sizeof text, epsilon > 0 ? "%s:epsilon=%g" : "%s:solver=direct", measure,
                   epsilon);
    simgraph_model *model = new_model(graph, text);
    uint32_t size = graph->adjacency.size;
    double *row = calloc(size, sizeof *row);
    assert_ok(simgraph_score_row(ctx, model, source, row));
    double pair = 0;
    assert_ok(simgraph_score(ctx, model, source, size / 2, &pair));
    assert_close(pair, row[size / 2], 1e-12, 0);
    assert_int_equal(has_solved(model), epsilon == 0);
    simgraph_model_free(model);
    return row;
}

/* By pagerank on a plain graph, each score is within ε × degree. Only undirected pagerank
 * estimates what the residuals would add, so other scores are never too high. */
static void epsilon_keeps_its_bound(void **state)
{
    (void)state;
    for (size_t shape = 0; shape < 2 * (size_t)SHAPES; shape++) {
        sample_graph sample = random_graph(shapes[shape / 2]);
        const char *measure = shape % 2 ? "katz" : "pagerank";
        bool reversible = !shapes[shape / 2].directed && shape % 2 == 0;
        bool plain = reversible && !sample.graph->adjacency.values;
        for (uint32_t source = 0; source < sample.nodes; source += 11) {
            double *exact = row_by(sample.graph, measure, 0, source);
            for (int digits = 2; digits < 15; digits += 3) {
                double epsilon = pow(10, -digits);
                double *rough = row_by(sample.graph, measure, epsilon, source);
                for (uint32_t node = 0; node < sample.nodes; node++) {
                    double degree = sg_sparse_degree(&sample.graph->adjacency, node);
                    double allowed = epsilon * (plain ? degree : 20.0 * sample.nodes);
                    assert_true(rough[node] <= exact[node] * (1 + 1e-13) + reversible * allowed);
                    assert_true(rough[node] >= exact[node] - allowed - 1e-14);
                }
                free(rough);
            }
            free(exact);
        }
        free_sample(&sample);
    }
}

/* In a graph that mixes fast, residuals end up where the walk settles, most of all at its hubs. */
static void epsilon_does_not_leave_hubs_short(void **state)
{
    (void)state;
    sample_graph sample = random_graph((graph_shape){.nodes = 400, .edges = 1200, .hubs = 3});
    const sg_sparse *links = &sample.graph->adjacency;
    double *exact = row_by(sample.graph, "pagerank", 0, 77);
    double *rough = row_by(sample.graph, "pagerank", 1e-3, 77);
    int hubs = 0;
    for (uint32_t node = 0; node < sample.nodes; node++) {
        if (sg_sparse_degree(links, node) < 100) continue;
        assert_close(rough[node], exact[node], 0.15, 0);
        hubs++;
    }
    assert_int_equal(hubs, 3);
    free(rough);
    free(exact);
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(single_rankings_stay_local),
                                       cmocka_unit_test(every_node_is_ranked_by_a_flood),
                                       cmocka_unit_test(best_pairs_stay_local),
                                       cmocka_unit_test(seeds_are_a_source),
                                       cmocka_unit_test(epsilon_keeps_its_bound),
                                       cmocka_unit_test(epsilon_does_not_leave_hubs_short)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
