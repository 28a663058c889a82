/* Rankings with a floor must list just the pairs whose single scores reach it, with their bits.
 * test_reference.c ties those scores to the definitions. */
#include "base/machine.h"
#include "base/random.h"
#include "product/local/prefix.h"
/* This comes last, since its global context would be shadowed above. */
#include "local/reference.h"

#include <stdio.h>
#include <stdlib.h>

enum { RECORDS = 700, WORDS = 300, NODES = RECORDS + WORDS, DRAWS = 70, STEP = 9 };

typedef enum weights { NO_WEIGHTS, WHOLE_WEIGHTS, WIDE_WEIGHTS } weights;

typedef struct match {
    simgraph_node source;
    simgraph_node target;
    double score;
    int64_t key;
} match;

static match found[NODES * NODES];
static match expected[NODES * NODES];

/* Families of four records, which are one record with more and more of its draws changed. */
static simgraph_graph *record_graph(uint64_t seed, weights kind, bool directed)
{
    simgraph_builder *builder = NULL;
    assert_ok(simgraph_builder_new(ctx, &builder));
    simgraph_relation relation = {sizeof relation, .directed = directed};
    assert_ok(simgraph_builder_start_relation(ctx, builder, &relation));
    for (simgraph_node node = 0; node < NODES; node++) {
        char label[16];
        snprintf(label, sizeof label, "%u", node);
        assert_ok(simgraph_builder_add_node(ctx, builder, node < RECORDS ? "record" : "word", label,
                                            NULL, NULL));
    }
    static simgraph_node sources[RECORDS * DRAWS];
    static simgraph_node targets[RECORDS * DRAWS];
    static double values[RECORDS * DRAWS];
    sg_random own = {seed};
    uint64_t count = 0;
    for (simgraph_node record = 0; record < RECORDS; record++) {
        sg_random family = {seed * RECORDS + record / 4};
        for (uint64_t left = sg_random_below(&family, DRAWS); left > 0; left--, count++) {
            double draw = sg_random_unit(&family);
            double weight = sg_random_unit(&family);
            if (sg_random_below(&own, 24) < record % 4) draw = sg_random_unit(&own);
            sources[count] = record * 13 % RECORDS;
            targets[count] = RECORDS + (uint32_t)(draw * draw * draw * WORDS) * 7 % WORDS;
            values[count] = kind == WHOLE_WEIGHTS ? floor(1 + 3 * weight) : exp(6 * weight - 3);
        }
    }
    assert_ok(simgraph_builder_add_edges(ctx, builder, count, sources, targets,
                                         kind ? values : NULL, NULL));
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_builder_free(builder);
    return graph;
}

static int by_rank(const void *left, const void *right)
{
    const match *a = left;
    const match *b = right;
    if (a->key != b->key) return a->key > b->key ? -1 : 1;
    if (a->source != b->source) return a->source < b->source ? -1 : 1;
    return a->target < b->target ? -1 : 1;
}

/* A source's admitted targets with evidence, best first, from the scores of single pairs. */
static uint32_t rank_pairs(const simgraph_model *model, const simgraph_query *query,
                           simgraph_node source, match *matches)
{
    const char *measure = simgraph_model_description(model);
    const bool every_pair = ranks_every_pair(measure);
    const double absent = absent_score(measure);
    sg_vector links = sg_sparse_row(&model->graph->adjacency, source);
    uint32_t count = 0;
    for (simgraph_node target = 0; target < (query->target_type ? RECORDS : NODES); target++) {
        match *own = &matches[count];
        *own = (match){source, .target = target};
        assert_ok(simgraph_score(ctx, model, source, target, &own->score));
        own->key = (int64_t)sg_rank_key(model->order, own->score);
        count += target != source && (every_pair || own->score != absent) &&
                 !(query->exclude_links && sg_vector_has(links, target));
    }
    qsort(matches, count, sizeof *matches, by_rank);
    return count;
}

static uint64_t read_all(simgraph_cursor *cursor)
{
    uint64_t total = 0;
    for (uint64_t count = 1; count; total += count)
        assert_ok(simgraph_cursor_next(ctx, cursor, 1, &found[total].source, &found[total].target,
                                       &found[total].score, &count));
    simgraph_cursor_free(cursor);
    return total;
}

/* A `k` of 0 asks for all that reach the query's cutoff. */
static uint64_t rank_all(const simgraph_model *model, simgraph_query query, uint32_t k)
{
    simgraph_cursor *cursor = NULL;
    const double cutoff = *query.cutoff;
    if (!k) query.cutoff = NULL;
    assert_ok(k ? simgraph_cursor_top_k(ctx, model, &query, k, &cursor)
                : simgraph_cursor_cutoff(ctx, model, &query, cutoff, &cursor));
    return read_all(cursor);
}

static void assert_same_match(match a, match b)
{
    assert_int_equal(a.source, b.source);
    assert_int_equal(a.target, b.target);
    assert_memory_equal(&a.score, &b.score, sizeof a.score);
}

static void check_ranking(const simgraph_model *model, simgraph_query query, uint32_t k)
{
    const uint64_t total = rank_all(model, query, k);
    const int64_t least = (int64_t)sg_rank_key(model->order, *query.cutoff);
    const bool unordered = !k && !model->graph->directed;
    uint64_t next = 0;
    for (simgraph_node source = 0; source < (query.source_type ? RECORDS : NODES); source += STEP) {
        while (next < total && found[next].source < source)
            next++;
        uint32_t count = rank_pairs(model, &query, source, expected);
        for (uint32_t i = 0; i < count && expected[i].key >= least && (!k || i < k); i++) {
            if (unordered && expected[i].target < source) continue;
            assert_true(next < total);
            assert_same_match(found[next++], expected[i]);
        }
        assert_true(next == total || found[next].source > source);
    }
}

/* Whether a ranking reads the prefix index, or the partners from a self-join: if it does, it loses
 * pairs when their lists are emptied. */
static bool uses_prefixes(const simgraph_model *model, simgraph_query query, uint32_t k,
                          bool joined)
{
    uint64_t total = rank_all(model, query, k);
    sg_prefix_index *index = sg_local_of(model)->prefixes;
    uint64_t *offsets = !index   ? NULL
                        : joined ? (uint64_t *)index->partners.offsets
                                 : index->offsets;
    if (!offsets) return false;
    memset(offsets, 0, (NODES + 1) * sizeof *offsets);
    bool used = rank_all(model, query, k) < total;
    index->floor = 0; /* so that it is not used again */
    return used;
}

/* A score that some pair has exactly: this far down the best scores of some sources. */
static double high_score(const simgraph_model *model, const simgraph_query *query, uint32_t place)
{
    enum { SAMPLES = 12 };
    match best[SAMPLES] = {0};
    for (simgraph_node source = 0; source < SAMPLES; source++)
        if (rank_pairs(model, query, source * STEP, expected)) best[source] = expected[0];
    qsort(best, SAMPLES, sizeof *best, by_rank);
    return best[place].score;
}

static void every_measure_keeps_its_pairs(void **state)
{
    (void)state;
    for (uint32_t kind = NO_WEIGHTS; kind <= WIDE_WEIGHTS; kind++) {
        simgraph_graph *graphs[] = {record_graph(kind + 1, kind, false),
                                    record_graph(kind + 4, kind, true)};
        for (uint32_t i = 0; local_measures[i]; i++) {
            uint32_t turn = i + kind;
            simgraph_model *model = new_model(graphs[turn % 2], local_measures[i]);
            const char *type = turn % 4 ? "record" : NULL;
            simgraph_query query = {sizeof query, .source_type = type, .target_type = type,
                                    .exclude_links = turn % 5 == 0};
            assert_ok(simgraph_context_set_threads(ctx, 1 + turn % 3));
            assert_ok(simgraph_context_set_instructions(
                ctx, turn % 3 ? sg_machine_instructions() : SIMGRAPH_INSTRUCTIONS_PORTABLE));
            query.cutoff = &(double){high_score(model, &query, 2)};
            check_ranking(model, query, 0);
            query.cutoff = &(double){high_score(model, &query, 7)};
            check_ranking(model, query, 2);
            simgraph_model_free(model);
        }
        simgraph_graph_free(graphs[0]);
        simgraph_graph_free(graphs[1]);
    }
}

/* Tversky's index, in which the source's own neighbours count twice as much as the target's. */
static double lopsided(void *user, double overlap, double source_size, double target_size)
{
    (void)user;
    return 3 * overlap / (2 * source_size + target_size);
}

static void lopsided_bound(void *user, double wanted, double source_size, double *base,
                           double *slope)
{
    (void)user;
    *slope = wanted / 3;
    *base = 2 * source_size * *slope;
}

static void high_cutoffs_use_the_prefixes(void **state)
{
    (void)state;
    simgraph_context *outer = ctx; /* a definition lasts as long as its context */
    ctx = simgraph_context_new();
    simgraph_definition own = {sizeof own, "lopsided", .score = lopsided, .bound = lopsided_bound};
    assert_ok(simgraph_context_define(ctx, &own));
    const uint32_t joined[] = {6, 1}; /* how many of the first measures count neighbours */
    const char *measures[] = {
        "cn",        "jaccard",  "cosine", "dice", "hub-depressed", "cosine:via=word",
        "euclidean", "lopsided", "ra",     NULL};
    for (uint32_t kind = NO_WEIGHTS; kind <= WHOLE_WEIGHTS; kind++) {
        simgraph_graph *graph = record_graph(7, kind, false);
        for (uint32_t i = 0; measures[i]; i++) {
            simgraph_model *model = new_model(graph, measures[i]);
            simgraph_query query = {sizeof query, .source_type = "record", .target_type = "record"};
            query.cutoff = &(double){high_score(model, &query, 2)};
            check_ranking(model, query, i % 2);
            assert_true(uses_prefixes(model, query, i % 2, i < joined[kind]));
            simgraph_model_free(model);
        }
        simgraph_graph_free(graph);
    }
    simgraph_context_free(ctx);
    ctx = outer;
}

static void best_pairs_use_their_rising_floor(void **state)
{
    (void)state;
    enum { BEST = 150 };
    simgraph_graph *graph = record_graph(8, NO_WEIGHTS, false);
    simgraph_model *model = new_model(graph, "jaccard:shrink=1");
    simgraph_query query = {sizeof query, .source_type = "record", .target_type = "record"};
    uint64_t count = 0;
    for (simgraph_node source = 0; source < RECORDS; source++)
        for (uint32_t i = 0, end = rank_pairs(model, &query, source, found); i < end; i++)
            if (found[i].target > source) expected[count++] = found[i];
    qsort(expected, count, sizeof *expected, by_rank);
    for (uint32_t threads = 1; threads <= 3; threads++) {
        simgraph_cursor *cursor = NULL;
        assert_ok(simgraph_context_set_threads(ctx, threads));
        assert_ok(simgraph_cursor_best(ctx, model, &query, BEST / threads, &cursor));
        assert_int_equal(read_all(cursor), BEST / threads);
        for (uint32_t i = 0; i < BEST / threads; i++)
            assert_same_match(found[i], expected[i]);
    }
    assert_non_null(sg_local_of(model)->prefixes->partners.offsets);
    simgraph_model_free(model);
    simgraph_graph_free(graph);
}

/* The limit rises in small steps, so that each of the index's allocations fails in turn. */
static void a_lack_of_memory_leaves_the_model_sound(void **state)
{
    (void)state;
    simgraph_graph *graph = record_graph(9, NO_WEIGHTS, true);
    simgraph_model *model = new_model(graph, "jaccard");
    simgraph_query query = {sizeof query, .cutoff = &(double){0.8}};
    const uint64_t usual = simgraph_context_memory_limit(ctx);
    simgraph_status status = SIMGRAPH_ERROR_MEMORY;
    for (uint64_t room = 1; status; room += NODES) {
        simgraph_cursor *cursor = NULL;
        uint64_t count = 0;
        assert_ok(simgraph_cursor_top_k(ctx, model, &query, 1, &cursor));
        assert_ok(simgraph_context_set_memory_limit(ctx, simgraph_context_memory_used(ctx) + room));
        status = simgraph_cursor_next(ctx, cursor, 1, &found->source, &found->target, &found->score,
                                      &count);
        assert_true(status == SIMGRAPH_OK || status == SIMGRAPH_ERROR_MEMORY);
        assert_ok(simgraph_context_set_memory_limit(ctx, usual));
        simgraph_cursor_free(cursor);
    }
    check_ranking(model, query, 1);
    simgraph_model_free(model);
    simgraph_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_measure_keeps_its_pairs),
                                       cmocka_unit_test(high_cutoffs_use_the_prefixes),
                                       cmocka_unit_test(best_pairs_use_their_rising_floor),
                                       cmocka_unit_test(a_lack_of_memory_leaves_the_model_sound)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
