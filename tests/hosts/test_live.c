/* A writer edits a graph while readers query whichever version is the latest. Run this under
 * ThreadSanitizer too.
 *
 * Version v is a ring with v more nodes, each linked to node 0 and to the one before it, so a
 * reader can tell from the number of nodes what the answers must be. */
#include "support/support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { RING = 300, VERSIONS = 400, READERS = 3, MEASURES = 5, K = 2 };

static const char *const measures[MEASURES] = {"cn", "cosine", "rp3", "vote:k=3", "pagerank"};

typedef struct version {
    simgraph_graph *graph;
    simgraph_model *models[MEASURES];
    atomic_int users;
} version;

static version versions[VERSIONS + 1];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static version *latest;
static atomic_int requests;
static atomic_int faults;

static void leave(version *used)
{
    if (atomic_fetch_sub(&used->users, 1) != 1) return;
    simgraph_graph_free(used->graph);
    for (int i = 0; i < MEASURES; i++)
        simgraph_model_free(used->models[i]);
}

static bool answers(simgraph_context *own, const version *used, uint32_t turn)
{
    const uint32_t last = simgraph_graph_node_count(used->graph) - 1;
    const simgraph_model *model = used->models[turn % MEASURES];
    char labels[2][16];
    snprintf(labels[0], sizeof labels[0], "%u", last);
    snprintf(labels[1], sizeof labels[1], "%u", last + 1);
    simgraph_node found;
    simgraph_node targets[K];
    double scores[K];
    uint32_t count;
    simgraph_cursor *cursor = NULL;
    bool right = simgraph_graph_find(own, used->graph, NULL, labels[1], &found) != SIMGRAPH_OK &&
                 !simgraph_graph_find(own, used->graph, NULL, labels[0], &found) && found == last &&
                 simgraph_graph_neighbors(used->graph, 0, NULL, NULL) == 3 + last - RING &&
                 !simgraph_score(own, used->models[0], last, 1, scores) && scores[0] == 1 &&
                 !simgraph_top_k(own, model, NULL, last, K, targets, scores, &count) &&
                 count == K && (turn % 41 || !simgraph_cursor_best(own, model, NULL, K, &cursor));
    simgraph_cursor_free(cursor);
    return right;
}

static void *read_versions(void *unused)
{
    simgraph_context *own = simgraph_context_new();
    for (;;) {
        pthread_mutex_lock(&lock);
        version *used = latest;
        if (used) used->users++;
        pthread_mutex_unlock(&lock);
        if (!used) break;
        if (!answers(own, used,
                     (uint32_t)atomic_fetch_add_explicit(&requests, 1, memory_order_relaxed)))
            faults++;
        leave(used);
    }
    simgraph_context_free(own);
    return unused;
}

static void publish(version *next)
{
    if (next) next->users = 1;
    pthread_mutex_lock(&lock);
    version *old = latest;
    latest = next;
    pthread_mutex_unlock(&lock);
    if (old) leave(old);
}

static void make_ring(version *first)
{
    int64_t ends[RING + 1] = {0};
    for (int i = 0; i < RING; i++)
        ends[i] = i;
    simgraph_labels sources = {.size = sizeof sources, .integers = ends};
    simgraph_labels targets = {.size = sizeof targets, .integers = ends + 1};
    simgraph_builder *builder;
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_ok(
        simgraph_builder_add_labeled_edges(ctx, builder, RING, &sources, &targets, NULL, NULL));
    assert_ok(simgraph_builder_finish(ctx, builder, &first->graph));
    simgraph_builder_free(builder);
    for (int i = 0; i < MEASURES; i++)
        first->models[i] = new_model(first->graph, measures[i]);
}

static void readers_see_whole_versions(void **state)
{
    (void)state;
    pthread_t readers[READERS];
    make_ring(versions);
    publish(versions);
    for (int i = 0; i < READERS; i++)
        assert_int_equal(pthread_create(&readers[i], NULL, read_versions, NULL), 0);
    for (int v = 1; v <= VERSIONS; v++) {
        const simgraph_node node = (simgraph_node)(RING + v - 1);
        simgraph_labels label = {.size = sizeof label, .integers = (int64_t[]){node, node}};
        simgraph_edit edit = {sizeof edit, .count = 2, .targets = (simgraph_node[]){0, node - 1},
                              .source_labels = &label, .times = (double[]){v, v}};
        assert_ok(simgraph_graph_edit(ctx, latest->graph, 1, &edit, &versions[v].graph));
        for (int i = 0; i < MEASURES; i++)
            assert_ok(simgraph_model_update(ctx, latest->models[i], versions[v].graph,
                                            &versions[v].models[i]));
        publish(&versions[v]);
        while (atomic_load_explicit(&requests, memory_order_relaxed) < 2 * v)
            sched_yield();
    }
    publish(NULL);
    for (int i = 0; i < READERS; i++)
        pthread_join(readers[i], NULL);
    assert_int_equal(faults, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(readers_see_whole_versions)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
