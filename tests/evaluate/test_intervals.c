/* Intervals cover the truth about 95% of the time, on simulated test sets.
 *
 * The training graph is fixed, and so are two measures' scores. Each test set is drawn afresh, and
 * favours the pairs with more common neighbours. A figure's true value is its mean over all draws.
 */
#include "base/random.h"
#include "reference.h"

#include <math.h>
#include <stdlib.h>

enum { NODES = 150, DRAWS = 1000, TEST_EDGES = 150, NEGATIVES = 300, MOST_METRICS = 12 };

typedef struct world {
    simgraph_graph *training;
    uint32_t count; /* of candidates */
    simgraph_node sources[NODES * NODES];
    simgraph_node targets[NODES * NODES];
    double odds_so_far[NODES * NODES];
} world;

static world *new_world(bool directed)
{
    world *self = test_calloc(1, sizeof *self);
    sample_graph sample = random_graph((graph_shape){
        .seed = 5, .nodes = NODES, .edges = directed ? 1400 : 800, .directed = directed});
    simgraph_model *model = new_model(sample.graph, "cn");
    double odds = 0;
    for (simgraph_node u = 0; u < NODES; u++)
        for (simgraph_node v = directed ? 0 : u; v < NODES; v++) {
            if (u == v || sample.matrix[u * NODES + v] != 0) continue;
            double common = 0;
            assert_ok(simgraph_score_pairs(ctx, model, 1, &u, &v, &common));
            self->sources[self->count] = u;
            self->targets[self->count] = v;
            self->odds_so_far[self->count++] = odds += pow(3, fmin(common, 4));
        }
    simgraph_model_free(model);
    self->training = sample.graph;
    sample.graph = NULL;
    free_sample(&sample);
    return self;
}

/* The first candidates are kept for the negatives. */
static void draw_test_set(const world *self, sg_random *random, simgraph_node *sources,
                          simgraph_node *targets)
{
    bool taken[NODES * NODES] = {0};
    for (uint32_t drawn = 0; drawn < TEST_EDGES;) {
        double wanted = sg_random_unit(random) * self->odds_so_far[self->count - 1];
        uint32_t low = 0;
        for (uint32_t step = 1 << 15; step > 0; step /= 2)
            if (low + step < self->count && self->odds_so_far[low + step - 1] < wanted) low += step;
        if (taken[low] || low < NEGATIVES) continue;
        taken[low] = true;
        sources[drawn] = self->sources[low];
        targets[drawn++] = self->targets[low];
    }
}

/* A figure or a difference, with its interval. */
typedef struct claim {
    double value;
    double low;
    double high;
} claim;

static double share_covered(const claim claims[DRAWS])
{
    double truth = 0;
    double covered = 0;
    for (size_t i = 0; i < DRAWS; i++)
        truth += claims[i].value / DRAWS;
    for (size_t i = 0; i < DRAWS; i++)
        covered += claims[i].low <= truth && truth <= claims[i].high;
    return covered / DRAWS;
}

/* The second measure less the first, whichever of them did best. */
static claim difference_of(const simgraph_result *first, const simgraph_result *second)
{
    return first->rank == 1
               ? (claim){second->difference, second->difference_low, second->difference_high}
               : (claim){-first->difference, -first->difference_high, -first->difference_low};
}

static void simulate(bool directed, bool negatives, simgraph_split_options options, uint32_t count,
                     const char *const *metrics)
{
    const char *const measures[] = {"ra", "jaccard"};
    world *self = new_world(directed);
    claim(*claims)[2][DRAWS] = test_calloc(MOST_METRICS, sizeof *claims);
    simgraph_node sources[TEST_EDGES];
    simgraph_node targets[TEST_EDGES];
    options.test_sources = sources;
    options.test_targets = targets;
    options.test_count = TEST_EDGES;
    if (negatives) {
        options.negative_sources = self->sources;
        options.negative_targets = self->targets;
        options.negative_count = NEGATIVES;
    }
    simgraph_evaluation_options wanted = {.size = sizeof wanted,
                                          .measures = measures,
                                          .measure_count = 2,
                                          .metrics = metrics,
                                          .metric_count = count};
    sg_random random = {1};
    for (size_t draw = 0; draw < DRAWS; draw++) {
        draw_test_set(self, &random, sources, targets);
        options.seed = draw;
        simgraph_split *split = new_split(self->training, options);
        simgraph_evaluation *evaluation = NULL;
        assert_ok(simgraph_evaluate(ctx, split, &wanted, &evaluation));
        for (uint32_t i = 0; i < count; i++) {
            const simgraph_result *first = simgraph_evaluation_result(evaluation, 0, i);
            claims[i][0][draw] = (claim){first->mean, first->ci_low, first->ci_high};
            claims[i][1][draw] = difference_of(first, simgraph_evaluation_result(evaluation, 1, i));
        }
        simgraph_evaluation_free(evaluation);
        simgraph_split_free(split);
    }
    bool sound = true;
    for (uint32_t i = 0; i < count; i++) {
        double figures = share_covered(claims[i][0]);
        double differences = share_covered(claims[i][1]);
        print_message("%-20s figures %.3f, differences %.3f\n", metrics[i], figures, differences);
        sound &= fmin(figures, differences) >= 0.9 && fmax(figures, differences) <= 0.99;
    }
    simgraph_graph_free(self->training);
    test_free(claims);
    test_free(self);
    assert_true(sound);
}

static const char *const metrics[] = {
    "auc",    "average-precision",   "precision@100", "recall@20", "ndcg@20",   "hit-rate@10",
    "map@20", "source-precision@10", "mrr",           "agreement", "percentile"};

static void undirected_figures(void **state)
{
    (void)state;
    simulate(false, false, (simgraph_split_options){0}, LENGTH(metrics), metrics);
}

static void directed_figures(void **state)
{
    (void)state;
    simulate(true, false, (simgraph_split_options){0}, LENGTH(metrics), metrics);
}

static void figures_against_negatives(void **state)
{
    (void)state;
    simulate(false, true, (simgraph_split_options){0}, 2, (const char *const[]){"hits@30", "mrr"});
}

static void sampled_figures(void **state)
{
    (void)state;
    simulate(false, false, (simgraph_split_options){.sampled_negatives = 200}, 1, metrics);
    simulate(true, false, (simgraph_split_options){.sampled_sources = 60}, 4, metrics);
}

/* Each source's list is drawn afresh, with a taste for the low ids. */
static void coverage_figures(void **state)
{
    (void)state;
    enum { LISTED = 2 * NODES };
    world *self = new_world(true);
    simgraph_split *split = new_split(self->training, (simgraph_split_options){.holdout = 0.01});
    simgraph_node sources[LISTED];
    simgraph_node targets[LISTED];
    simgraph_outside_model model = {
        "lists", .scores = {.count = LISTED, .sources = sources, .targets = targets}};
    simgraph_evaluation_options wanted = {.size = sizeof wanted,
                                          .measures = (const char *[]){"cn"},
                                          .measure_count = 1,
                                          .metrics = (const char *[]){"coverage@2"},
                                          .metric_count = 1,
                                          .outside_models = &model,
                                          .outside_model_count = 1};
    claim claims[DRAWS];
    sg_random random = {1};
    for (size_t draw = 0; draw < DRAWS; draw++) {
        for (uint32_t i = 0; i < LISTED; i++) {
            sources[i] = i / 2;
            targets[i] = (simgraph_node)(NODES * pow(sg_random_unit(&random), 6));
        }
        simgraph_evaluation *evaluation = NULL;
        assert_ok(simgraph_evaluate(ctx, split, &wanted, &evaluation));
        const simgraph_result *result = simgraph_evaluation_result(evaluation, 1, 0);
        claims[draw] = (claim){result->mean, result->ci_low, result->ci_high};
        simgraph_evaluation_free(evaluation);
    }
    print_message("coverage@2           figures %.3f\n", share_covered(claims));
    assert_close(share_covered(claims), 0.95, 0, 0.045);
    simgraph_split_free(split);
    simgraph_graph_free(self->training);
    test_free(self);
}

/* One test edge, which is found or missed, says next to nothing. */
static void one_positive_leaves_doubt(void **state)
{
    (void)state;
    simgraph_graph *graph = small_graph(8, (const simgraph_node[]){0, 1, 1, 2, 2, 3, 3, 4});
    simgraph_split *split =
        new_split(graph, (simgraph_split_options){.test_sources = (const simgraph_node[]){0},
                                                  .test_targets = (const simgraph_node[]){2},
                                                  .test_count = 1});
    simgraph_evaluation *evaluation = NULL;
    const simgraph_result *result = evaluate_one(split, "cn", "auc", &evaluation);
    assert_true(result->ci_low < 0.2 && result->ci_high > 0.95);
    assert_true(result->difference_low == 0 && result->difference_high == 0);
    simgraph_evaluation_free(evaluation);
    simgraph_split_free(split);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undirected_figures),        cmocka_unit_test(directed_figures),
        cmocka_unit_test(figures_against_negatives), cmocka_unit_test(sampled_figures),
        cmocka_unit_test(coverage_figures),          cmocka_unit_test(one_positive_leaves_doubt),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
