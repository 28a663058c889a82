/* The program behind bench/soak.
 *
 * The graph is a window on an endless stream of edges: each batch adds the next ones and removes
 * the oldest, so its size stays level, and memory should too. One thread edits and updates, readers
 * query each family in turn, and the main thread cancels the requests that pass their deadline. */
#include <inttypes.h>
#include <pthread.h>
#include <simgraph/simgraph.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { NODES = 10000, WINDOW = 50000, BATCH = 100, READERS = 2, K = 10, QUARTERS = 4 };
enum { READER_LIMIT = 10 << 20, WRITER_LIMIT = 400 << 20 };
static const double deadline = 0.06;
static const double most_growth = 1.15; /* of the last quarter's peak over the second's */

typedef struct version {
    simgraph_model *model;
    atomic_int users;
} version;

typedef struct family {
    const char *measure;
    uint64_t period; /* the batches between its updates */
    bool prepares;
    version *latest;
    uint64_t requests;
    uint64_t late; /* cancelled at their deadline */
    uint64_t failed;
    double longest;
} family;

static family families[] = {{.measure = "ra", 1},
                            {.measure = "cosine", 1},
                            {.measure = "pearson", 20},
                            {.measure = "rp3", 1},
                            {.measure = "vote", 1},
                            {.measure = "pagerank", 50},
                            {.measure = "commute", 500, true},
                            {.measure = "learned:effort=0.1", 500}};
enum { FAMILIES = sizeof families / sizeof *families };

typedef struct reader {
    simgraph_context *ctx;
    uint64_t turn;
    double started; /* its present request, or 0 */
    bool cancelled;
} reader;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the families and the readers */
static reader readers[READERS];
static simgraph_context *writer;
static uint64_t batches;
static atomic_bool stopping;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static uint64_t scramble(uint64_t number)
{
    for (int round = 0; round < 3; round++)
        number = (number ^ number >> 31) * 0x9e3779b97f4a7c15U + 1;
    return number >> 16;
}

static void check(simgraph_status status)
{
    if (!status) return;
    fprintf(stderr, "the writer failed: %s\n", simgraph_context_error(writer));
    _Exit(EXIT_FAILURE);
}

static void leave(version *used)
{
    if (!used || --used->users > 0) return;
    simgraph_model_free(used->model);
    free(used);
}

static void publish(family *own, simgraph_model *model)
{
    version *next = malloc(sizeof *next);
    if (!next) abort();
    if (own->prepares) check(simgraph_model_prepare(writer, model));
    *next = (version){model, 1};
    pthread_mutex_lock(&lock);
    version *old = own->latest;
    own->latest = next;
    pthread_mutex_unlock(&lock);
    leave(old);
}

/* Most edges of the stream join nearby nodes, and one in ten goes to one of a hundred hubs. */
static void list_edges(uint64_t first, int64_t *sources, int64_t *targets, double *weights)
{
    for (uint64_t i = 0; i < BATCH; i++) {
        uint64_t draw = scramble(first + i);
        uint64_t source = draw % NODES;
        uint64_t other = draw / NODES;
        sources[i] = (int64_t)source;
        targets[i] = (int64_t)(i % 10 ? (source + 1 + other % 40) % NODES : other % 100 * 100);
        weights[i] = (double)(1 + other % 3);
    }
}

static void edit(simgraph_graph **graph)
{
    int64_t ends[4][BATCH];
    double weights[2][BATCH];
    simgraph_labels labels[4];
    for (int i = 0; i < 4; i++)
        labels[i] = (simgraph_labels){.size = sizeof *labels, .integers = ends[i]};
    list_edges(WINDOW + batches * BATCH, ends[0], ends[1], weights[0]);
    list_edges(batches * BATCH, ends[2], ends[3], weights[1]);
    const size_t size = sizeof(simgraph_edit);
    const simgraph_edit edits[] = {
        {size, SIMGRAPH_REMOVE_EDGES, BATCH, .source_labels = labels + 2, labels + 3},
        {size, SIMGRAPH_REMOVE_NODES, batches % 10 == 0, .source_labels = labels},
        {size, batches % 2 ? SIMGRAPH_ADD_EDGES : SIMGRAPH_SET_EDGES, BATCH,
         .source_labels = labels, labels + 1, .weights = weights[0]}};
    simgraph_graph *old = *graph;
    check(simgraph_graph_edit(writer, old, 3, edits, graph));
    simgraph_graph_free(old);
    batches++;
}

static void *write_edits(void *data)
{
    simgraph_graph *graph = data;
    while (!stopping) {
        edit(&graph);
        for (family *each = families; each < families + FAMILIES; each++) {
            simgraph_model *model = NULL;
            if (batches % each->period) continue;
            check(simgraph_model_update(writer, each->latest->model, graph, &model));
            publish(each, model);
        }
        usleep(1000);
    }
    simgraph_graph_free(graph);
    return NULL;
}

static void ask(reader *self, family *asked)
{
    pthread_mutex_lock(&lock);
    version *used = asked->latest;
    used->users++;
    self->started = now();
    pthread_mutex_unlock(&lock);

    simgraph_query query = {.size = sizeof query, .exclude_links = true};
    simgraph_node targets[K];
    double scores[K];
    uint32_t count = 0;
    uint32_t nodes = simgraph_graph_node_count(simgraph_model_graph(used->model));
    simgraph_status status =
        simgraph_top_k(self->ctx, used->model, &query,
                       (simgraph_node)(scramble(self->turn) % nodes), K, targets, scores, &count);

    pthread_mutex_lock(&lock);
    double seconds = now() - self->started;
    asked->requests++;
    if (seconds > asked->longest) asked->longest = seconds;
    if (status == SIMGRAPH_ERROR_CANCELLED && self->cancelled)
        asked->late++;
    else if (status && asked->failed++ == 0)
        fprintf(stderr, "%s: %s\n", asked->measure, simgraph_context_error(self->ctx));
    self->started = 0;
    self->cancelled = false;
    simgraph_context_clear_cancel(self->ctx);
    pthread_mutex_unlock(&lock);
    leave(used);
}

static void *serve(void *data)
{
    for (reader *self = data; !stopping; self->turn++)
        ask(self, &families[self->turn % FAMILIES]);
    return NULL;
}

static simgraph_context *new_context(uint64_t limit)
{
    simgraph_context *ctx = simgraph_context_new();
    if (simgraph_context_set_memory_limit(ctx, limit) || simgraph_context_set_threads(ctx, 1))
        abort();
    return ctx;
}

/* Starts from no nodes at all, and edits until the window is full. */
static simgraph_graph *start(void)
{
    simgraph_builder *builder = NULL;
    simgraph_graph *graph = NULL;
    writer = new_context(WRITER_LIMIT);
    check(simgraph_builder_new(writer, &builder));
    check(simgraph_builder_finish(writer, builder, &graph));
    simgraph_builder_free(builder);
    while (batches < WINDOW / BATCH)
        edit(&graph);
    for (family *each = families; each < families + FAMILIES; each++) {
        simgraph_model *model = NULL;
        check(simgraph_model_new(writer, graph, each->measure, &model));
        publish(each, model);
    }
    return graph;
}

enum { COUNTED, RESIDENT };

static void note_memory(double peaks[2])
{
    double bytes[] = {(double)simgraph_context_memory_used(writer), 0};
    for (int i = 0; i < READERS; i++)
        bytes[COUNTED] += (double)simgraph_context_memory_used(readers[i].ctx);
    FILE *pages = fopen("/proc/self/statm", "r");
    if (!pages || fscanf(pages, "%*s %lf", &bytes[RESIDENT]) != 1) abort();
    fclose(pages);
    bytes[RESIDENT] *= (double)sysconf(_SC_PAGESIZE);
    for (int i = COUNTED; i <= RESIDENT; i++)
        if (bytes[i] > peaks[i]) peaks[i] = bytes[i];
}

static void watch(double until, double peaks[2])
{
    while (now() < until) {
        usleep(2000);
        pthread_mutex_lock(&lock);
        for (reader *each = readers; each < readers + READERS; each++) {
            if (each->started == 0 || now() < each->started + deadline) continue;
            each->cancelled = true;
            simgraph_context_cancel(each->ctx);
        }
        pthread_mutex_unlock(&lock);
        note_memory(peaks);
    }
}

static bool report(double peaks[QUARTERS][2])
{
    uint64_t failed = 0;
    printf("%" PRIu64 " batches of %d edits; deadline %.0f ms; %d MB for each reader\n\n", batches,
           2 * BATCH, 1e3 * deadline, READER_LIMIT >> 20);
    printf("%-20s %10s %12s %8s %12s\n", "measure", "requests", "at deadline", "failed",
           "longest ms");
    for (const family *each = families; each < families + FAMILIES; each++) {
        printf("%-20s %10" PRIu64 " %12" PRIu64 " %8" PRIu64 " %12.1f\n", each->measure,
               each->requests, each->late, each->failed, 1e3 * each->longest);
        failed += each->failed;
    }
    bool level = true;
    for (int i = COUNTED; i <= RESIDENT; i++) {
        printf("\npeak MB in each quarter, %s:", i == COUNTED ? "by the contexts" : "resident");
        for (int quarter = 0; quarter < QUARTERS; quarter++)
            printf(" %.1f", peaks[quarter][i] / (1 << 20));
        level &= peaks[QUARTERS - 1][i] <= most_growth * peaks[1][i];
    }
    printf("\n%" PRIu64 " requests failed, and memory is %s\n", failed,
           level ? "level" : "not level");
    return failed == 0 && level;
}

int main(int count, char **words)
{
    double seconds = count == 2 ? 60 * strtod(words[1], NULL) : 0;
    if (!(seconds > 0)) {
        fputs("give the number of minutes\n", stderr);
        return EXIT_FAILURE;
    }
    pthread_t threads[READERS + 1];
    if (pthread_create(&threads[READERS], NULL, write_edits, start())) abort();
    for (int i = 0; i < READERS; i++) {
        readers[i] = (reader){new_context(READER_LIMIT), .turn = (uint64_t)i << 40};
        if (pthread_create(&threads[i], NULL, serve, &readers[i])) abort();
    }
    double peaks[QUARTERS][2] = {{0}};
    for (int quarter = 0; quarter < QUARTERS; quarter++)
        watch(now() + seconds / QUARTERS, peaks[quarter]);
    stopping = true;
    for (int i = 0; i <= READERS; i++)
        pthread_join(threads[i], NULL);
    return report(peaks) ? EXIT_SUCCESS : EXIT_FAILURE;
}
