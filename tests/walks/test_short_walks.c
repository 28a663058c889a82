/* local-path, l3, walk and rp3. */
#include "reference.h"

#include <math.h>
#include <stdlib.h>

static const expected_scores exact = {.relative = 1e-12};

static double *walk_scores(size_t size, const double *matrix, unsigned steps)
{
    double *step = transitions(size, matrix);
    double *scores = power(size, step, steps);
    free(step);
    return scores;
}

static double *rp3_scores(size_t size, const double *matrix, double beta)
{
    double *scores = walk_scores(size, matrix, 3);
    for (size_t v = 0; v < size; v++) {
        double degree = 0;
        for (size_t u = 0; u < size; u++)
            degree += matrix[u * size + v] != 0;
        for (size_t u = 0; u < size && degree > 0; u++)
            scores[u * size + v] /= pow(degree, beta);
    }
    return scores;
}

/* Q W. A `keep` of 0 keeps all of W. */
static double *pruned_rp3_scores(size_t size, const double *matrix, double alpha, size_t keep)
{
    double *step = transitions(size, matrix);
    double *degrees = zeros(size);
    for (size_t i = 0; i < size * size; i++) {
        step[i] = step[i] > 0 ? pow(step[i], alpha) : 0;
        degrees[i % size] += matrix[i] != 0;
    }
    double *near = power(size, step, 2);
    for (size_t i = 0; i < size * size; i++)
        near[i] /= sqrt(fmax(degrees[i % size], 1));
    double *scores = zeros(size);
    for (size_t item = 0; item < size; item++)
        for (size_t v = 0; v < size; v++) {
            const double *row = near + item * size;
            size_t better = 0;
            for (size_t other = 0; other < size; other++) {
                bool tied = fabs(row[other] - row[v]) <= 1e-13 * row[v];
                better += other != item && (tied ? other < v : row[other] > row[v]);
            }
            for (size_t u = 0;
                 (keep == 0 || keep >= size || (v != item && better < keep)) && u < size; u++)
                scores[u * size + v] += step[u * size + item] * row[v];
        }
    free(step);
    free(degrees);
    free(near);
    return scores;
}

static double *local_path_scores(size_t size, const double *matrix, double epsilon)
{
    double *scores = power(size, matrix, 2);
    double *cube = power(size, matrix, 3);
    for (size_t i = 0; i < size * size; i++)
        scores[i] += epsilon * cube[i];
    free(cube);
    return scores;
}

static double *l3_scores(size_t size, const double *matrix, double exponent)
{
    double *scores = zeros(size);
    double *degrees = zeros(size);
    for (size_t i = 0; i < size * size; i++)
        degrees[i % size] += matrix[i] != 0;
    for (size_t x = 0; x < size; x++)
        for (size_t y = 0; y < size; y++) {
            if (matrix[x * size + y] == 0 || degrees[x] == 0) continue;
            double middle = matrix[x * size + y] / pow(degrees[x] * degrees[y], exponent);
            for (size_t u = 0; u < size; u++)
                for (size_t v = 0; matrix[u * size + x] != 0 && v < size; v++)
                    scores[u * size + v] += matrix[u * size + x] * middle * matrix[y * size + v];
        }
    free(degrees);
    return scores;
}

static void check_shape(graph_shape shape)
{
    sample_graph sample = random_graph(shape);
    size_t size = sample.nodes;
    check_measure(&sample, local_path_scores(size, sample.matrix, 0.01), exact, "local-path");
    check_measure(&sample, local_path_scores(size, sample.matrix, 0), exact,
                  "local-path:epsilon=0");
    check_measure(&sample, rp3_scores(size, sample.matrix, 0.5), exact, "rp3");
    check_measure(&sample, l3_scores(size, sample.matrix, 0.5), exact, "l3");
    check_measure(&sample, pruned_rp3_scores(size, sample.matrix, 0.6, 0), exact, "rp3:alpha=0.6");
    check_measure(&sample, pruned_rp3_scores(size, sample.matrix, 1, 4), exact, "rp3:keep=4");
    for (unsigned steps = 0; steps < 6; steps += 1 + steps / 3)
        check_measure(&sample, walk_scores(size, sample.matrix, steps), exact, "walk:steps=%u",
                      steps);
    double *reversed = transposed(size, sample.matrix);
    check_measure(&sample, rp3_scores(size, reversed, 1), exact, "rp3:beta=1,direction=in");
    check_measure(&sample, l3_scores(size, reversed, 1), exact, "l3:power=1,direction=in");
    check_measure(&sample, pruned_rp3_scores(size, reversed, 1.5, 9), exact,
                  "rp3:alpha=1.5,keep=9,direction=in");
    free(reversed);
    free_sample(&sample);
}

static void agree_with_dense_powers(void **state)
{
    (void)state;
    for (size_t i = 0; i < SHAPES; i++)
        check_shape(shapes[i]);
}

static void agree_when_threads_share_blocks(void **state)
{
    (void)state;
    sample_graph sample =
        random_graph((graph_shape){.seed = 8, .nodes = 300, .edges = 1500, .hubs = 2});
    check_measure(&sample, pruned_rp3_scores(sample.nodes, sample.matrix, 1, 5), exact,
                  "rp3:keep=5");
    check_measure(&sample, rp3_scores(sample.nodes, sample.matrix, 0.5), exact, "rp3");
    free_sample(&sample);
}

static void match_closed_forms(void **state)
{
    (void)state;
    sample_graph cycle = formula_graph(9, false, cycle_weight);
    assert_close(score_of(cycle.graph, "walk", 0, 1), 3.0 / 8, 1e-15, 0);
    assert_close(score_of(cycle.graph, "walk:steps=1000", 0, 4), 1.0 / 9, 1e-12, 0);
    sample_graph star = formula_graph(5, false, star_weight);
    assert_close(score_of(star.graph, "rp3", 1, 0), 0.5, 1e-15, 0);
    sample_graph complete = formula_graph(6, false, complete_weight);
    assert_close(score_of(complete.graph, "local-path", 0, 1), 4 + 0.01 * 21, 1e-15, 0);
    sample_graph path = formula_graph(6, true, path_weight);
    assert_close(score_of(path.graph, "walk", 0, 3), 1, 0, 0);
    assert_close(score_of(path.graph, "walk", 3, 5), 0, 0, 0);
    assert_close(score_of(path.graph, "walk:direction=both", 0, 3), 0.25, 0, 0);
    free_sample(&cycle);
    free_sample(&star);
    free_sample(&complete);
    free_sample(&path);
}

static void walk_takes_any_start(void **state)
{
    (void)state;
    sample_graph sample = random_graph(shapes[5]);
    size_t size = sample.nodes;
    double *scores = walk_scores(size, sample.matrix, 4);
    double *start = zeros(size);
    double *end = start + size;
    start[3] = 0.25;
    start[11] = 0.75;
    simgraph_model *model = new_model(sample.graph, "walk:steps=4");
    assert_ok(simgraph_propagate(ctx, model, start, end));
    for (size_t v = 0; v < size; v++)
        assert_close(end[v], 0.25 * scores[3 * size + v] + 0.75 * scores[11 * size + v], 1e-12, 0);
    simgraph_model_free(model);
    free(start);
    free(scores);
    free_sample(&sample);
}

static void a_newcomer_scores_as_a_node_with_its_links(void **state)
{
    (void)state;
    sample_graph sample = random_graph(shapes[1]);
    simgraph_newcomer newcomer = {.size = sizeof newcomer};
    newcomer.count =
        simgraph_graph_neighbors(sample.graph, 7, &newcomer.neighbors, &newcomer.weights);
    const char *measures[] = {"rp3",          "walk",          "walk:steps=1",
                              "walk:steps=0", "rp3:alpha=0.7", "rp3:alpha=0.7,keep=40",
                              "l3",           "local-path"};
    const uint32_t counts[] = {41, 41, (uint32_t)newcomer.count, 0, 41, 41, 41, 41};
    for (size_t i = 0; i < 8; i++) {
        simgraph_model *model = new_model(sample.graph, measures[i]);
        simgraph_node targets[41];
        double scores[41];
        uint32_t count = 0;
        assert_ok(
            simgraph_top_k_newcomer(ctx, model, NULL, &newcomer, 41, targets, scores, &count));
        assert_int_equal(count, counts[i]);
        for (uint32_t j = 0; j < count; j++)
            assert_close(scores[j], score_of(sample.graph, measures[i], 7, targets[j]), 1e-12, 0);
        simgraph_model_free(model);
    }
    free_sample(&sample);
}

static void rp3_explains_by_first_step(void **state)
{
    (void)state;
    sample_graph sample = random_graph(shapes[5]);
    size_t size = sample.nodes;
    double *one = walk_scores(size, sample.matrix, 1);
    double *two = walk_scores(size, sample.matrix, 2);
    double *three = walk_scores(size, sample.matrix, 3);
    double *scores = rp3_scores(size, sample.matrix, 0.5);
    simgraph_model *model = new_model(sample.graph, "rp3");
    for (size_t pair = 0; pair < size * size; pair += 5) {
        simgraph_node u = (simgraph_node)(pair / size);
        simgraph_node v = (simgraph_node)(pair % size);
        simgraph_node nodes[37];
        double shares[37];
        uint32_t count = 0;
        assert_ok(simgraph_explain(ctx, model, u, v, 37, nodes, shares, &count));
        double total = 0;
        for (uint32_t i = 0; i < count; i++) {
            double chance = one[u * size + nodes[i]] * two[nodes[i] * size + v];
            assert_close(shares[i], scores[pair] * chance / three[pair], 1e-12, 0);
            total += shares[i];
        }
        assert_close(total, scores[pair], 1e-12, 0);
    }
    simgraph_model_free(model);
    free(one);
    free(two);
    free(three);
    free(scores);
    free_sample(&sample);
}

static void shares_add_up_to_the_score(void **state)
{
    (void)state;
    const char *const measures[] = {"l3",           "local-path",    "walk:steps=0", "walk:steps=1",
                                    "walk:steps=4", "rp3:alpha=0.5", "rp3:keep=5"};
    sample_graph sample = random_graph(shapes[5]);
    for (size_t i = 0; i < 7; i++) {
        simgraph_model *model = new_model(sample.graph, measures[i]);
        for (simgraph_node v = 1; v < sample.nodes; v++) {
            simgraph_node nodes[37];
            double shares[37];
            uint32_t count = 0;
            double score = 0;
            double total = 0;
            assert_ok(simgraph_score(ctx, model, v / 2, v, &score));
            assert_ok(simgraph_explain(ctx, model, v / 2, v, 37, nodes, shares, &count));
            for (uint32_t j = 0; j < count; j++)
                total += shares[j];
            assert_close(total, score, 1e-12, 0);
        }
        simgraph_model_free(model);
    }
    free_sample(&sample);
}

static simgraph_status score_with_weights(const char *measure, double weight)
{
    simgraph_edges edges = {.size = sizeof edges,
                            .count = 2,
                            .sources = (simgraph_node[]){0, 1},
                            .targets = (simgraph_node[]){1, 2},
                            .weights = (double[]){weight, weight}};
    simgraph_graph *graph = NULL;
    simgraph_model *model = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    simgraph_status status = simgraph_model_new(ctx, graph, measure, &model);
    if (!status) status = simgraph_score(ctx, model, 0, 2, &weight);
    simgraph_model_free(model);
    simgraph_graph_free(graph);
    return status;
}

static void weights_that_would_overflow_are_refused(void **state)
{
    (void)state;
    const char *const measures[] = {"walk", "rp3", "simrank", "algebraic"};
    for (size_t i = 0; i < 4; i++)
        assert_fails(score_with_weights(measures[i], 1e-320), SIMGRAPH_ERROR_LIMIT, "rescale");
    assert_fails(score_with_weights("local-path", 1e200), SIMGRAPH_ERROR_LIMIT, "rescale");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agree_with_dense_powers),
        cmocka_unit_test(agree_when_threads_share_blocks),
        cmocka_unit_test(match_closed_forms),
        cmocka_unit_test(walk_takes_any_start),
        cmocka_unit_test(a_newcomer_scores_as_a_node_with_its_links),
        cmocka_unit_test(rp3_explains_by_first_step),
        cmocka_unit_test(shares_add_up_to_the_score),
        cmocka_unit_test(weights_that_would_overflow_are_refused),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
