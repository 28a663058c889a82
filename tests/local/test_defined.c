/* Measures that a program defines, against dense scores and against the built-in Jaccard index. */
#include "local/large.h"
#include "support/queries.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double tversky(void *user, double overlap, double source_size, double target_size)
{
    (void)user;
    return overlap / (overlap + 0.75 * (source_size - overlap) + 0.5 * (target_size - overlap));
}

static void tversky_bound(void *user, double wanted, double source_size, double *base,
                          double *slope)
{
    (void)user;
    double share = wanted / (1 + 0.25 * wanted);
    *base = share * 0.75 * source_size;
    *slope = share * 0.5;
}

/* It falls with the overlap, and is negative, zero or NaN for some pairs. */
static double unruly(void *user, double overlap, double source_size, double target_size)
{
    (void)user;
    return overlap == 2 ? NAN : (target_size - source_size - 1) / overlap;
}

static void unruly_many(void *user, uint32_t count, const double *overlaps,
                        const double *source_sizes, const double *target_sizes, double *scores)
{
    for (uint32_t i = 0; i < count; i++)
        scores[i] = unruly(user, overlaps[i], source_sizes[i], target_sizes[i]);
}

static void define(simgraph_context *context, simgraph_definition definition)
{
    definition.size = sizeof definition;
    assert_ok(simgraph_context_define(context, &definition));
}

static void check_dense(graph_shape shape, simgraph_definition definition,
                        double (*plain)(void *, double, double, double))
{
    sample_graph sample = random_graph(shape);
    size_t n = sample.nodes;
    bool product = definition.overlap == SIMGRAPH_OVERLAP_PRODUCT;
    double *scores = calloc(n * n, sizeof *scores);
    if (!scores) abort();
    for (size_t pair = 0; pair < n * n; pair++) {
        double overlap = 0;
        double sizes[2] = {0};
        for (size_t z = 0; z < n; z++) {
            double a = sample.matrix[pair / n * n + z];
            double b = sample.matrix[pair % n * n + z];
            overlap += product ? a * b : fmin(a, b);
            sizes[0] += product ? a * a : a;
            sizes[1] += product ? b * b : b;
        }
        double score = overlap > 0 ? plain(NULL, overlap, sizes[0], sizes[1]) : 0;
        scores[pair] = isnan(score) ? 0 : score;
    }
    definition.name = "own";
    define(ctx, definition);
    simgraph_model *model = new_model(sample.graph, "own");
    check_all_queries(model, &(expected_scores){.scores = scores, .relative = 1e-13});
    simgraph_model_free(model);
    free(scores);
    free_sample(&sample);
}

static int renew_context(void **state)
{
    simgraph_context_free(ctx);
    return open_context(state);
}

static void every_query_agrees_with_the_function(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        graph_shape shape = {
            seed, 120, 250, 3, .directed = seed & 1, .weighted = seed & 2, .whole_weights = true};
        simgraph_overlap overlap = seed == 3 ? SIMGRAPH_OVERLAP_PRODUCT : SIMGRAPH_OVERLAP_MINIMUM;
        check_dense(shape, (simgraph_definition){.score = tversky, .bound = tversky_bound},
                    tversky);
        check_dense(shape, (simgraph_definition){.overlap = overlap, .score = unruly}, unruly);
        check_dense(shape, (simgraph_definition){.overlap = overlap, .score_many = unruly_many},
                    unruly);
    }
}

static void a_bound_changes_no_ranking(void **state)
{
    (void)state;
    static ranking plain;
    static ranking bounded;
    define(ctx, (simgraph_definition){.name = "plain", .score = tversky});
    define(ctx, (simgraph_definition){.name = "bounded", .score = tversky, .bound = tversky_bound});
    for (uint64_t seed = 0; seed < 3; seed++) {
        simgraph_graph *graph = skewed_graph(seed, seed > 0, false);
        for (int i = 0; i < 2; i++) {
            simgraph_model *model = new_model(graph, i ? "bounded" : "plain");
            rank_all(model, 2, simgraph_context_instructions(ctx), true, 10, i ? &bounded : &plain);
            simgraph_model_free(model);
        }
        assert_same_ranking(&plain, &bounded);
        simgraph_graph_free(graph);
    }
}

static void a_model_outlives_the_context_that_defined_it(void **state)
{
    (void)state;
    sample_graph sample = random_graph((graph_shape){.seed = 1, .nodes = 20, .edges = 300});
    simgraph_context *other = simgraph_context_new();
    simgraph_model *model = NULL;
    define(other, (simgraph_definition){.name = "elsewhere", .score = tversky});
    assert_fails(simgraph_model_new(ctx, sample.graph, "elsewhere", &model),
                 SIMGRAPH_ERROR_ARGUMENT, "unknown measure");
    assert_fails(simgraph_model_new(other, sample.graph, "elsewhere:shrink=1", &model),
                 SIMGRAPH_ERROR_ARGUMENT, "");
    assert_ok(simgraph_model_new(other, sample.graph, "elsewhere:min-common=2", &model));
    simgraph_context_free(other);

    double score = 0;
    double shares[20];
    simgraph_node nodes[20];
    uint32_t count = 0;
    assert_string_equal(simgraph_model_measure(model)->name, "elsewhere");
    assert_ok(simgraph_score(ctx, model, 0, 1, &score));
    assert_ok(simgraph_explain(ctx, model, 0, 1, 20, nodes, shares, &count));
    assert_true(count >= 2);
    assert_close(count * shares[0], score, 1e-14, 0);
    simgraph_model_free(model);
    free_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(every_query_agrees_with_the_function, renew_context),
        cmocka_unit_test_teardown(a_bound_changes_no_ranking, renew_context),
        cmocka_unit_test(a_model_outlives_the_context_that_defined_it),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
