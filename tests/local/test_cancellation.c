/* pearson, covariance and euclidean on rows that differ by little beside their weights. */
#include "support/queries.h"

#include "base/random.h"

#include <math.h>

enum { ROWS = 30, COLUMNS = 6, NODES = ROWS + COLUMNS };

/* Row u has the weight offset + small[u][z] in each column z. Rows 0 and 1 are equal. */
static double small[ROWS][COLUMNS];

static simgraph_graph *offset_graph(double offset, double step)
{
    simgraph_builder *builder = NULL;
    simgraph_graph *graph = NULL;
    sg_random random = {3};
    assert_ok(simgraph_builder_new(ctx, &builder));
    for (simgraph_node u = 0; u < NODES; u++)
        assert_ok(simgraph_builder_add_node(ctx, builder, u < ROWS ? "row" : "column",
                                            (char[]){(char)('A' + u), 0}, NULL, NULL));
    for (simgraph_node u = 0; u < ROWS; u++)
        for (simgraph_node z = 0; z < COLUMNS; z++) {
            small[u][z] = u == 1 ? small[0][z] : step * (double)sg_random_below(&random, 1000);
            assert_ok(simgraph_builder_add_edges(ctx, builder, 1, &u, &(simgraph_node){ROWS + z},
                                                 &(double){offset + small[u][z]}, NULL));
        }
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_builder_free(builder);
    return graph;
}

/* All three measures are the same without the offset, where nothing cancels. */
static double centered(const double *u, const double *v)
{
    double dot = 0;
    double u_sum = 0;
    double v_sum = 0;
    for (size_t z = 0; z < COLUMNS; z++) {
        dot += u[z] * v[z];
        u_sum += u[z];
        v_sum += v[z];
    }
    return (COLUMNS * dot - u_sum * v_sum) / COLUMNS;
}

static double pearson(const double *u, const double *v)
{
    return centered(u, v) / sqrt(centered(u, u) * centered(v, v));
}

static double euclidean(const double *u, const double *v)
{
    double sum = 0;
    for (size_t z = 0; z < COLUMNS; z++)
        sum += (u[z] - v[z]) * (u[z] - v[z]);
    return sum;
}

static void check_ranking(const simgraph_model *model,
                          double (*plain)(const double *, const double *), simgraph_node source,
                          uint32_t count, const simgraph_node *targets, const double *scores,
                          bool newcomer)
{
    double sign = simgraph_model_measure(model)->distance ? -1 : 1;
    uint32_t better = 0;
    for (uint32_t i = 0; i < count; i++)
        assert_close(scores[i], plain(small[source], small[targets[i]]), 1e-11, 0);
    for (simgraph_node v = 0; v < ROWS; v++)
        better += (newcomer || v != source) &&
                  sign * plain(small[source], small[v]) >
                      sign * scores[count - 1] + 1e-9 * fabs(scores[count - 1]);
    assert_true(better < count);
}

static void check(const simgraph_graph *graph, const char *measure,
                  double (*plain)(const double *, const double *))
{
    enum { K = 4 };
    simgraph_model *model = new_model(graph, measure);
    simgraph_query rows = {.size = sizeof rows, .source_type = "row", .target_type = "row"};
    simgraph_cursor *cursor = NULL;
    assert_ok(simgraph_cursor_top_k(ctx, model, &rows, K, &cursor));
    for (simgraph_node u = 0; u < ROWS; u++) {
        double scores[NODES];
        simgraph_node targets[K];
        assert_ok(simgraph_score_row(ctx, model, u, scores));
        for (simgraph_node v = 0; v < ROWS; v++) {
            double score = 0;
            assert_ok(simgraph_score(ctx, model, u, v, &score));
            assert_close(score, plain(small[u], small[v]), 1e-11, 0);
            assert_close(scores[v], score, 0, 0);
        }
        uint64_t streamed = 0;
        assert_ok(simgraph_cursor_next(ctx, cursor, K, NULL, targets, scores, &streamed));
        check_ranking(model, plain, u, (uint32_t)streamed, targets, scores, false);

        simgraph_newcomer twin = {.size = sizeof twin};
        twin.count = simgraph_graph_neighbors(graph, u, &twin.neighbors, &twin.weights);
        uint32_t count = 0;
        assert_ok(simgraph_top_k_newcomer(ctx, model, &rows, &twin, K, targets, scores, &count));
        check_ranking(model, plain, u, count, targets, scores, true);
    }
    simgraph_cursor_free(cursor);
    simgraph_model_free(model);
}

static void an_offset_changes_nothing(void **state)
{
    (void)state;
    const double offsets[] = {1e5, 1e8, 1e12, 0x1p30 + 0.5};
    for (size_t i = 0; i < 4; i++) {
        simgraph_graph *graph = offset_graph(offsets[i], i < 3 ? 1 : 0x1p-20);
        check(graph, "pearson:via=column", pearson);
        check(graph, "covariance:via=column", centered);
        check(graph, "euclidean:via=column", euclidean);
        simgraph_graph_free(graph);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_offset_changes_nothing)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
