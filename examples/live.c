/* Answers queries on several threads while edits arrive. A new member joins a club in each batch.
 *
 * The library leaves it to the program to say which model is the latest, and when an old one may be
 * freed. Here, a count of users does that, and the lock is never held during a query or an edit. */
#include <pthread.h>
#include <simgraph/simgraph.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { READERS = 3, BATCHES = 500, K = 3 };

typedef struct version {
    simgraph_model *model; /* which keeps its graph alive */
    atomic_int users;
} version;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static version *latest; /* NULL tells the readers to stop */

static void check(const simgraph_context *ctx, simgraph_status status)
{
    if (!status) return;
    fprintf(stderr, "%s\n", simgraph_context_error(ctx));
    _Exit(EXIT_FAILURE);
}

static version *enter(void)
{
    pthread_mutex_lock(&lock);
    version *used = latest;
    if (used) used->users++;
    pthread_mutex_unlock(&lock);
    return used;
}

static void leave(version *used)
{
    if (!used || --used->users > 0) return;
    simgraph_model_free(used->model);
    free(used);
}

static void publish(simgraph_model *model)
{
    version *next = model ? malloc(sizeof *next) : NULL;
    if (model && !next) abort();
    if (next) *next = (version){model, 1};
    pthread_mutex_lock(&lock);
    version *old = latest;
    latest = next;
    pthread_mutex_unlock(&lock);
    leave(old);
}

/* Suggests friends for the newest member. */
static void suggest(simgraph_context *ctx, const simgraph_model *model, bool prints)
{
    const simgraph_graph *graph = simgraph_model_graph(model);
    const simgraph_node newest = simgraph_graph_node_count(graph) - 1;
    simgraph_query unlinked = {.size = sizeof unlinked, .exclude_links = true};
    simgraph_node targets[K];
    double scores[K];
    uint32_t count = 0;
    check(ctx, simgraph_top_k(ctx, model, &unlinked, newest, K, targets, scores, &count));
    for (uint32_t i = 0; prints && i < count; i++)
        printf("%s - %s: %.3f\n", simgraph_graph_label(graph, newest),
               simgraph_graph_label(graph, targets[i]), scores[i]);
}

static void *serve(void *unused)
{
    simgraph_context *ctx = simgraph_context_new();
    for (version *used = enter(); used; used = enter()) {
        suggest(ctx, used->model, false);
        leave(used);
    }
    simgraph_context_free(ctx);
    return unused;
}

/* Links a new member to Valjean and to the member who came before. */
static simgraph_model *admit(simgraph_context *ctx, const simgraph_model *model, int number)
{
    const simgraph_graph *graph = simgraph_model_graph(model);
    char name[32];
    snprintf(name, sizeof name, "member %d", number);
    const char *members[] = {name, name};
    const char *friends[] = {"Valjean",
                             simgraph_graph_label(graph, simgraph_graph_node_count(graph) - 1)};
    simgraph_labels sources = {.size = sizeof sources, .strings = members};
    simgraph_labels targets = {.size = sizeof targets, .strings = friends};
    simgraph_edit edit = {.size = sizeof edit,
                          .action = SIMGRAPH_ADD_EDGES,
                          .count = 2,
                          .source_labels = &sources,
                          .target_labels = &targets};
    simgraph_graph *edited = NULL;
    simgraph_model *updated = NULL;
    check(ctx, simgraph_graph_edit(ctx, graph, 1, &edit, &edited));
    check(ctx, simgraph_model_update(ctx, model, edited, &updated));
    simgraph_graph_free(edited);
    return updated;
}

int main(void)
{
    simgraph_context *ctx = simgraph_context_new();
    simgraph_graph *graph = NULL;
    simgraph_model *model = NULL;
    check(ctx, simgraph_graph_read(ctx, "data/lesmis.csv", NULL, &graph));
    check(ctx, simgraph_model_new(ctx, graph, "ra", &model));
    simgraph_graph_free(graph);
    publish(model);

    pthread_t readers[READERS];
    for (int i = 0; i < READERS; i++)
        if (pthread_create(&readers[i], NULL, serve, NULL)) abort();
    for (int number = 1; number <= BATCHES; number++) {
        model = admit(ctx, model, number);
        publish(model);
    }
    suggest(ctx, model, true);

    publish(NULL);
    for (int i = 0; i < READERS; i++)
        pthread_join(readers[i], NULL);
    simgraph_context_free(ctx);
    return 0;
}
