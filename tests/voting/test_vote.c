/* vote against dense products of the adjacency matrix and the base measure's best scores. */
#include "measures/voting/votes.h"
/* This comes last, since its global context would be shadowed above. */
#include "support/queries.h"

#include <math.h>
#include <simgraph/builder.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NODES = 48, CELLS = NODES * NODES };

typedef struct vote_case {
    const char *by;
    uint32_t k;
    bool target_side;
    const char *direction;
} vote_case;

typedef struct reference {
    double links[CELLS];
    double peers[CELLS];
    double scores[CELLS];
} reference;

static bool same_type(const simgraph_graph *graph, uint32_t u, uint32_t v)
{
    return simgraph_graph_type(graph, u) == simgraph_graph_type(graph, v);
}

/* Keeps the k best scores of each row, by counting the nodes that beat each one. */
static void fill_peers(const simgraph_graph *graph, vote_case vote, double *peers)
{
    char measure[128];
    snprintf(measure, sizeof measure, "%s%cdirection=%s", vote.by, strchr(vote.by, ':') ? ',' : ':',
             vote.direction);
    simgraph_model *base = new_model(graph, measure);
    for (uint32_t u = 0; u < NODES; u++) {
        double row[NODES];
        assert_ok(simgraph_score_row(ctx, base, u, row));
        for (uint32_t p = 0; p < NODES; p++) {
            uint32_t better = 0;
            for (uint32_t q = 0; q < NODES; q++) {
                bool tied = fabs(row[q] - row[p]) <= 1e-13 * fabs(row[p]);
                better += q != u && same_type(graph, u, q) && (tied ? q < p : row[q] > row[p]);
            }
            peers[u * NODES + p] = p != u && same_type(graph, u, p) && better < vote.k ? row[p] : 0;
        }
    }
    simgraph_model_free(base);
}

static double term(const reference *dense, vote_case vote, uint32_t u, uint32_t voter, uint32_t v)
{
    const double *first = vote.target_side ? dense->links : dense->peers;
    const double *second = vote.target_side ? dense->peers : dense->links;
    return first[u * NODES + voter] * second[voter * NODES + v];
}

static void fill_reference(const sample_graph *sample, vote_case vote, reference *dense)
{
    bool directed = simgraph_graph_is_directed(sample->graph);
    bool forward = !directed || strcmp(vote.direction, "in") != 0;
    bool backward = directed && strcmp(vote.direction, "out") != 0;
    for (uint32_t cell = 0; cell < CELLS; cell++)
        dense->links[cell] = forward * sample->matrix[cell] +
                             backward * sample->matrix[cell % NODES * NODES + cell / NODES];
    fill_peers(sample->graph, vote, dense->peers);
    for (uint32_t cell = 0; cell < CELLS; cell++)
        for (uint32_t voter = 0; voter < NODES; voter++) {
            double share = term(dense, vote, cell / NODES, voter, cell % NODES);
            dense->scores[cell] += share;
        }
}

static void check_explanations(const simgraph_model *model, const reference *dense, vote_case vote)
{
    for (uint32_t cell = 0; cell < CELLS; cell += 7) {
        uint32_t u = cell / NODES;
        uint32_t v = cell % NODES;
        simgraph_node voters[NODES];
        double shares[NODES];
        uint32_t count = 0;
        assert_ok(simgraph_explain(ctx, model, u, v, NODES, voters, shares, &count));
        double sum = 0;
        for (uint32_t i = 0; i < count; i++) {
            assert_close(shares[i], term(dense, vote, u, voters[i], v), 1e-11, 1e-14);
            sum += shares[i];
        }
        assert_close(sum, dense->scores[cell], 1e-11, 1e-13);
    }
}

static void check_vote(const sample_graph *sample, vote_case vote)
{
    reference *dense = calloc(1, sizeof *dense);
    assert_non_null(dense);
    fill_reference(sample, vote, dense);
    char measure[128];
    snprintf(measure, sizeof measure, "vote:by=(%s),k=%u,side=%s,direction=%s", vote.by, vote.k,
             vote.target_side ? "target" : "source", vote.direction);
    simgraph_model *model = new_model(sample->graph, measure);
    check_explanations(model, dense, vote); /* first, so that peers are found a few at a time */
    check_all_queries(
        model,
        &(expected_scores){.scores = dense->scores, .relative = 1e-11, .row_relative = 1e-12});
    simgraph_model_free(model);
    free(dense);
}

static void test_random_graphs(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        sample_graph sample = random_graph((graph_shape){.seed = seed,
                                                         .nodes = NODES,
                                                         .edges = 110,
                                                         .hubs = 1,
                                                         .parts = 2,
                                                         .weighted = seed & 1});
        bool target_side = seed & 2;
        check_vote(&sample, (vote_case){"cosine", 4, target_side, "out"});
        check_vote(&sample, (vote_case){"ra1:threshold=3", 1000, target_side, "out"});
        if (seed & 1) check_vote(&sample, (vote_case){"pearson", 30, target_side, "out"});
        free_sample(&sample);
    }
}

static void test_the_base_follows_the_direction(void **state)
{
    (void)state;
    sample_graph sample = random_graph(
        (graph_shape){.seed = 5, .nodes = NODES, .edges = 150, .directed = true, .weighted = true});
    check_vote(&sample, (vote_case){"cosine", 5, false, "out"});
    check_vote(&sample, (vote_case){"jaccard", 5, true, "in"});
    check_vote(&sample, (vote_case){"cn:weights=product", 5, false, "both"});
    free_sample(&sample);
}

static void test_peers_share_a_type(void **state)
{
    (void)state;
    static const char *const types[] = {"person", "movie", "genre"};
    sample_graph sample = random_graph((graph_shape){.seed = 6, .nodes = NODES, .edges = 160});
    simgraph_builder *builder = NULL;
    assert_ok(simgraph_builder_new(ctx, &builder));
    for (uint32_t node = 0; node < NODES; node++) {
        const char label[] = {(char)('A' + node), '\0'};
        assert_ok(simgraph_builder_add_node(ctx, builder, types[node % 3], label, NULL, NULL));
    }
    for (uint32_t cell = 0; cell < CELLS; cell++)
        if (sample.matrix[cell] != 0)
            assert_ok(simgraph_builder_add_edge(ctx, builder, cell / NODES, cell % NODES));
    simgraph_graph_free(sample.graph);
    assert_ok(simgraph_builder_finish(ctx, builder, &sample.graph));
    simgraph_builder_free(builder);
    check_vote(&sample, (vote_case){"cosine", 3, false, "out"});
    check_vote(&sample, (vote_case){"cosine", 3, true, "out"});
    free_sample(&sample);
}

/* People 0 to 2 and movies 3 to 6. The newcomer has seen movies 3 and 4. */
static void check_newcomer(const char *measure, double for_movie_5, double for_movie_6)
{
    static const simgraph_node people[] = {0, 0, 0, 1, 1, 2};
    static const simgraph_node movies[] = {3, 4, 5, 4, 6, 6};
    simgraph_edges edges = {.size = sizeof edges, .count = 6, .sources = people, .targets = movies};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    simgraph_model *model = new_model(graph, measure);
    simgraph_query query = {.size = sizeof query, .exclude_links = true};
    simgraph_newcomer newcomer = {.size = sizeof newcomer, .neighbors = movies, .count = 2};
    simgraph_node targets[7];
    double scores[7];
    uint32_t count = 0;
    assert_ok(simgraph_top_k_newcomer(ctx, model, &query, &newcomer, 7, targets, scores, &count));
    assert_int_equal(count, 1 + (for_movie_6 != 0));
    assert_int_equal(targets[0], 5);
    assert_close(scores[0], for_movie_5, 1e-12, 0);
    if (count > 1) assert_close(scores[1], for_movie_6, 1e-12, 0);
    simgraph_model_free(model);
    simgraph_graph_free(graph);
}

static void test_newcomer(void **state)
{
    (void)state;
    check_newcomer("vote", 2 / sqrt(6), 0.5);
    check_newcomer("vote:k=1", 2 / sqrt(6), 0);
    check_newcomer("vote:side=target", 1 + 1 / sqrt(2), 0.5);
}

enum { MANY = 20000 };

static simgraph_graph *ring_with_chords(void)
{
    static simgraph_node sources[3 * MANY];
    static simgraph_node targets[3 * MANY];
    for (uint32_t i = 0; i < 3 * MANY; i++) {
        sources[i] = i / 3;
        targets[i] = (i / 3 + 1 + i % 3 * (i % 3) * 7) % MANY;
    }
    simgraph_edges edges = {
        .size = sizeof edges, .count = 3 * (uint64_t)MANY, .sources = sources, .targets = targets};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    return graph;
}

/* After its first request, a worker may allocate far less than a byte for each node. */
static void test_requests_cost_a_worker_no_lasting_memory(void **state)
{
    (void)state;
    simgraph_graph *graph = ring_with_chords();
    for (int side = 0; side < 2; side++) {
        simgraph_model *model = new_model(graph, side ? "vote:side=target,k=10" : "vote:k=10");
        simgraph_context *worker = simgraph_context_new();
        simgraph_node targets[3];
        double scores[3];
        uint32_t count = 0;
        assert_ok(simgraph_top_k(worker, model, NULL, 0, 3, targets, scores, &count));
        uint64_t used = simgraph_context_memory_used(worker);
        assert_ok(simgraph_context_set_memory_limit(worker, used + MANY / 2));
        for (simgraph_node source = 0; source < MANY; source++)
            assert_ok(simgraph_top_k(worker, model, NULL, source, 3, targets, scores, &count));
        assert_int_equal(simgraph_context_memory_used(worker), used);
        simgraph_model_free(model);
        simgraph_context_free(worker);
    }
    simgraph_graph_free(graph);
}

static void test_a_full_cache_changes_no_score(void **state)
{
    (void)state;
    enum { PAIRS = 9000 };
    static simgraph_node sources[PAIRS];
    static simgraph_node targets[PAIRS];
    static double scores[2][PAIRS];
    for (uint32_t i = 0; i < PAIRS; i++) {
        sources[i] = 2 * i;
        targets[i] = 2 * i + 1;
    }
    simgraph_graph *graph = ring_with_chords();
    for (size_t tight = 0; tight < 2; tight++) {
        uint64_t limit = tight ? simgraph_context_memory_used(ctx) + 40 * (uint64_t)MANY : 0;
        assert_ok(simgraph_context_set_memory_limit(ctx, limit));
        simgraph_model *model = new_model(graph, "vote:side=target");
        assert_ok(simgraph_context_set_memory_limit(ctx, 0));
        for (int again = 0; again < 2; again++)
            assert_ok(simgraph_score_pairs(ctx, model, PAIRS, sources, targets, scores[tight]));
        simgraph_model_free(model);
    }
    assert_true(scores[0][PAIRS - 1] > 0);
    assert_memory_equal(scores[0], scores[1], sizeof scores[0]);
    simgraph_graph_free(graph);
}

static void assert_same_best(const simgraph_model *model, const simgraph_model *roomy,
                             simgraph_node source)
{
    simgraph_node targets[2][3];
    double scores[2][3];
    uint32_t count = 0;
    for (int i = 0; i < 2; i++) {
        assert_ok(
            simgraph_top_k(ctx, i ? roomy : model, NULL, source, 3, targets[i], scores[i], &count));
        assert_int_equal(count, 3);
    }
    assert_memory_equal(targets[0], targets[1], sizeof targets[0]);
    assert_memory_equal(scores[0], scores[1], sizeof scores[0]);
}

static void test_a_stale_cache_is_emptied_by_its_last_reader(void **state)
{
    (void)state;
    enum { HELD = 100, LATE = MANY / 2 };
    simgraph_graph *graph = ring_with_chords();
    simgraph_model *roomy = new_model(graph, "vote:k=10");
    simgraph_model *model = new_model(graph, "vote:k=10");
    sg_peers *peers = &((sg_votes *)model->state)->peers;
    peers->capacity = 10 * (uint64_t)HELD;
    sg_arena arena = {0};
    sg_found_peers reader = {0};
    assert_ok(sg_peers_find(ctx, &arena, model, peers, 1, &(simgraph_node){0}, NULL, &reader));
    for (simgraph_node source = 0; source < MANY; source++)
        assert_same_best(model, roomy, source < HELD ? source : LATE + source % HELD);
    assert_true(peers->starts[0] && !peers->starts[LATE]);

    sg_peers_done(model, peers, &reader);
    for (simgraph_node source = LATE; source < LATE + 2 * HELD; source++)
        assert_same_best(model, roomy, LATE + source % HELD);
    assert_true(!peers->starts[0] && peers->starts[LATE]);
    assert_int_equal(peers->refused + peers->readers, 0);
    sg_arena_free(&arena);
    simgraph_model_free(model);
    simgraph_model_free(roomy);
    simgraph_graph_free(graph);
}

static void test_refused_bases(void **state)
{
    (void)state;
    sample_graph sample = random_graph((graph_shape){.nodes = 8, .edges = 12});
    simgraph_model *model = NULL;
    assert_fails(simgraph_model_new(ctx, sample.graph, "vote:by=euclidean", &model),
                 SIMGRAPH_ERROR_ARGUMENT, "euclidean is a distance");
    assert_fails(simgraph_model_new(ctx, sample.graph, "vote:by=cosin", &model),
                 SIMGRAPH_ERROR_ARGUMENT, "did you mean 'cosine'");
    assert_fails(simgraph_model_new(ctx, sample.graph,
                                    "vote:by=vote:by=vote:by=vote:by=vote:by=vote:by=vote:by=vote:"
                                    "by=vote:by=vote",
                                    &model),
                 SIMGRAPH_ERROR_ARGUMENT, "nest more than 8");
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_graphs),
        cmocka_unit_test(test_the_base_follows_the_direction),
        cmocka_unit_test(test_peers_share_a_type),
        cmocka_unit_test(test_newcomer),
        cmocka_unit_test(test_requests_cost_a_worker_no_lasting_memory),
        cmocka_unit_test(test_a_full_cache_changes_no_score),
        cmocka_unit_test(test_a_stale_cache_is_emptied_by_its_last_reader),
        cmocka_unit_test(test_refused_bases),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
