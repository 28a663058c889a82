/* Rankings by Laplacian measures that read only part of a row, against whole rows, which
 * test_reference.c checks. */
#include "base/random.h"
#include "measures/laplacian/green.h"
#include "solvers/plan.h"
#include "support/support.h"

#include <stdlib.h>

enum { DEPTH = 8, MOST_NODES = 12000 };

/* Each node links to `links` earlier ones, within `reach` of it, or else by preferential
 * attachment. The last ten nodes are a component of their own. */
static simgraph_graph *grown_graph(uint32_t nodes, uint32_t reach, uint32_t links, bool weighted)
{
    static simgraph_node sources[8 * MOST_NODES];
    static simgraph_node targets[8 * MOST_NODES];
    static double weights[8 * MOST_NODES + 1];
    sg_random random = {nodes + links};
    uint64_t count = 0;
    for (uint32_t node = 1; node < nodes; node++)
        for (uint64_t left = 1 + sg_random_below(&random, links) * (!reach || node % 29 == 0); left;
             left--) {
            uint32_t other = node - 1;
            if (node == nodes - 10) break;
            if (node < nodes - 10 && node > 20 && (!reach || left > 1 || node % 43 == 0))
                other = reach ? node - 1 - (uint32_t)sg_random_below(&random, reach)
                              : (count % 3 ? targets : sources)[sg_random_below(&random, count)];
            sources[count] = node;
            targets[count] = other == node ? 0 : other;
            weights[count++] = 0.1 + 3 * sg_random_unit(&random);
        }
    simgraph_edges edges = {.size = sizeof edges, .count = count, .sources = sources};
    edges.targets = targets;
    edges.weights = weighted ? weights : NULL;
    edges.costs = weighted && !reach ? weights + 1 : NULL;
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    return graph;
}

static void check_against_row(const simgraph_model *whole, simgraph_query query,
                              simgraph_node source, const simgraph_node *targets,
                              const double *scores)
{
    static double row[MOST_NODES];
    const sg_sparse *links = &whole->graph->adjacency;
    assert_ok(simgraph_score_row(ctx, whole, source, row));
    /* The check is written for distances. A target in another component has no evidence. */
    double sign = whole->order.ascending ? 1 : -1;
    for (uint32_t node = 0; node < links->size; node++)
        row[node] = row[node] == whole->absent ? INFINITY : sign * row[node];
    row[source] = INFINITY;
    sg_vector linked = sg_sparse_row(links, source);
    for (uint32_t i = 0; query.exclude_links && i < linked.count; i++)
        row[linked.indices[i]] = INFINITY;
    for (uint32_t rank = 0; rank < DEPTH; rank++) {
        uint32_t best = 0;
        for (uint32_t node = 1; node < links->size; node++)
            if (row[node] < row[best]) best = node;
        assert_close(row[targets[rank]], row[best], 1e-9, 0);
        assert_close(sign * scores[rank], row[best], 1e-8, 0);
        row[targets[rank]] = INFINITY;
    }
}

static const sg_subsystem *first_subsystem(const simgraph_model *model)
{
    return ((const sg_green *)model->state)->subsystems[0];
}

static void one_node_needs_no_diagonal(void **state)
{
    (void)state;
    const char *const measures[] = {"resistance", "commute-distance", "first-passage-cost",
                                    "pinv-cosine"};
    for (uint32_t kind = 0; kind < 2 * SG_LENGTH(measures); kind++) {
        simgraph_graph *graph = grown_graph(900, 0, 3 + kind % 4, kind & 1);
        char iterative[64];
        assert_ok(simgraph_measure_set(ctx, measures[kind / 2], "solver", "iterative",
                                       sizeof iterative, iterative));
        simgraph_model *whole = new_model(graph, measures[kind / 2]);
        simgraph_model *model = new_model(graph, iterative);
        for (uint32_t source = 0; source < 890; source += 1 + source) {
            simgraph_query query = {.size = sizeof query, .exclude_links = source % 3};
            simgraph_node targets[DEPTH];
            double scores[DEPTH];
            uint32_t count = 0;
            assert_ok(simgraph_top_k(ctx, model, &query, source, DEPTH, targets, scores, &count));
            assert_int_equal(count, DEPTH);
            check_against_row(whole, query, source, targets, scores);
        }
        const sg_solver *solver = first_subsystem(model)->solver;
        assert_null(solver->diagonal.values);
        assert_in_range((uint64_t)solver->past.pairs, 1,
                        900 * (1 + kind / 4 * 3)); /* for all ten sources */
        simgraph_model_free(whole);
        simgraph_model_free(model);
        simgraph_graph_free(graph);
    }
}

static void every_node_of_a_map_is_ranked_by_a_flood(void **state)
{
    (void)state;
    static simgraph_node targets[MOST_NODES * DEPTH];
    static double scores[MOST_NODES * DEPTH];
    const char *const measures[] = {"commute", "commute-distance", "pinv"};
    for (uint32_t kind = 0; kind < 2 * SG_LENGTH(measures); kind++) {
        simgraph_graph *graph = grown_graph(MOST_NODES, 20, 2 + kind % 4, kind & 1);
        simgraph_model *model = new_model(graph, measures[kind / 2]);
        simgraph_query query = {.size = sizeof query, .exclude_links = kind % 4 == 1};
        simgraph_cursor *cursor = NULL;
        uint64_t count = 0;
        assert_ok(simgraph_cursor_top_k(ctx, model, &query, DEPTH, &cursor));
        assert_ok(
            simgraph_cursor_next(ctx, cursor, SG_LENGTH(scores), NULL, targets, scores, &count));
        assert_in_range((uint64_t)first_subsystem(model)->solver->past.solves, 0, MOST_NODES / 2);
        for (size_t source = 0; source < MOST_NODES - 10; source += 37)
            check_against_row(model, query, (uint32_t)source, targets + source * DEPTH,
                              scores + source * DEPTH);
        simgraph_cursor_free(cursor);
        simgraph_model_free(model);
        simgraph_graph_free(graph);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_node_needs_no_diagonal),
                                       cmocka_unit_test(every_node_of_a_map_is_ranked_by_a_flood)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
