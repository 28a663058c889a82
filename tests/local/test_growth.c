/* Graphs of a few huge hubs, on which rankings take short cuts to stay linear. */
#include "base/random.h"
#include "product/walks/tails.h"
#include "support/support.h"

enum { PEOPLE = 1500, TAGS = 6, CLUBS = 40, NODES = PEOPLE + TAGS + CLUBS, BEST = 100, K = 5 };

static simgraph_node sources[4 * NODES * K];
static simgraph_node targets[4 * NODES * K];
static double scores[4 * NODES * K];

/* People have `tags` draws of a tag, and one in `club_step` is also in a club. */
static simgraph_graph *people_graph(uint32_t tags, uint32_t club_step, bool weighted)
{
    sg_random random = {tags};
    uint64_t count = 0;
    for (simgraph_node person = 0; person < PEOPLE; person++)
        for (uint32_t i = 0; i < tags + (person % club_step == 3); i++, count++) {
            sources[count] = person;
            targets[count] = i < tags
                                 ? PEOPLE + (uint32_t)sg_random_below(&random, tags * tags / 2 + 1)
                                 : PEOPLE + TAGS + (uint32_t)sg_random_below(&random, CLUBS);
            scores[count] = 0.5 + sg_random_unit(&random);
        }
    simgraph_edges edges = {sizeof edges,       count, sources, targets, weighted ? scores : NULL,
                            .node_count = NODES};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    return graph;
}

static uint64_t read_all(simgraph_cursor *cursor)
{
    uint64_t total = 0;
    for (uint64_t count = 1; count; total += count)
        assert_ok(simgraph_cursor_next(ctx, cursor, NODES, sources + total, targets + total,
                                       scores + total, &count));
    simgraph_cursor_free(cursor);
    return total;
}

/* Each pair's place is the number of pairs that rank before it. */
static void check_best(const simgraph_model *model)
{
    simgraph_cursor *cursor = NULL;
    assert_ok(simgraph_cursor_best(ctx, model, NULL, BEST, &cursor));
    assert_int_equal(read_all(cursor), BEST);
    const uint64_t last_key = sg_rank_key(model->order, scores[BEST - 1]);
    const uint64_t last_id = (uint64_t)sources[BEST - 1] << 32 | targets[BEST - 1];
    uint64_t before = 0;
    for (simgraph_node source = 0; source < NODES; source++)
        for (simgraph_node target = source + 1; target < NODES; target++) {
            double score = 0;
            assert_ok(simgraph_score(ctx, model, source, target, &score));
            uint64_t key = sg_rank_key(model->order, score);
            before += key + (((uint64_t)source << 32 | target) < last_id) > last_key;
        }
    assert_int_equal(before, BEST - 1);
}

static void a_star_has_its_best_pairs(void **state)
{
    (void)state;
    const char *measures[] = {"jaccard", "ra", "lhn", NULL};
    for (uint32_t i = 0; measures[i]; i++) {
        simgraph_graph *graph = people_graph(1, i ? 50 : PEOPLE, false);
        simgraph_model *model = new_model(graph, measures[i]);
        check_best(model);
        simgraph_model_free(model);
        simgraph_graph_free(graph);
    }
}

/* A large ranking uses the model's tails, or else blocks. A single source finds its own tails, or
 * takes every step alone. A single pair has neither short cut, and is the reference. */
static void check_walks(const simgraph_graph *graph, const char *measure, uint32_t tail_count)
{
    simgraph_model *model = new_model(graph, measure);
    simgraph_model *single = new_model(graph, measure);
    simgraph_cursor *cursor = NULL;
    assert_ok(simgraph_cursor_top_k(ctx, model, NULL, K, &cursor));
    uint64_t total = read_all(cursor);
    const sg_tails *tails = ((const sg_walks *)model->state)->tails;
    assert_int_equal(tails ? tails->count : 0, tail_count);
    uint64_t next = 0;
    for (simgraph_node source = 0; source < NODES; source += source < PEOPLE ? 5 : 1) {
        simgraph_node own_targets[K];
        double own_scores[K];
        uint32_t count = 0;
        while (next < total && sources[next] < source)
            next++;
        assert_ok(simgraph_top_k(ctx, single, NULL, source, K, own_targets, own_scores, &count));
        for (uint32_t j = 0; j < count; j++, next++) {
            double score = 0;
            assert_int_equal(sources[next], source);
            assert_int_equal(targets[next], own_targets[j]);
            assert_memory_equal(&scores[next], &own_scores[j], sizeof score);
            assert_ok(simgraph_score(ctx, single, source, targets[next], &score));
            assert_close(scores[next], score, 1e-12, 0);
        }
        assert_true(next == total || sources[next] > source);
    }
    assert_null(((const sg_walks *)single->state)->tails);
    simgraph_model_free(model);
    simgraph_model_free(single);
}

static void walks_have_the_same_bits_in_every_ranking(void **state)
{
    (void)state;
    const char *measures[] = {"rp3",          "rp3:alpha=0.7,beta=0.2", "l3",
                              "walk:steps=5", "walk:steps=4",           "local-path"};
    for (uint32_t i = 0; i < 6; i++) {
        simgraph_graph *graph = people_graph(3, 7, i != 0);
        assert_ok(simgraph_context_set_threads(ctx, 1 + i % 3));
        check_walks(graph, measures[i], i < 4 ? 5 : 0);
        simgraph_graph_free(graph);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_star_has_its_best_pairs),
                                       cmocka_unit_test(walks_have_the_same_bits_in_every_ranking)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
