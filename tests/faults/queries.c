/* Every measure in the catalogue, by every query. */
#include "base/context.h"
#include "scenarios.h"

#include <stdio.h>
#include <string.h>

enum { K = 4, BATCH = 50 };

static const simgraph_node some_sources[] = {0, 5, 2, 28, 29, 5};
static const simgraph_node some_targets[] = {3, 4, 27, 27, 1, 9};
enum { SOME = SG_LENGTH(some_sources) };

typedef struct query_kind {
    const char *name;
    void (*ask)(trial *self, const simgraph_model *model);
} query_kind;

static uint32_t node_count_of(const simgraph_model *model)
{
    return simgraph_graph_node_count(simgraph_model_graph(model));
}

/* Scores that tie within a global measure's tolerance may come in either order. */
static void record_ranking(trial *self, const simgraph_model *model, uint64_t count,
                           const simgraph_node *nodes, const double *scores)
{
    for (uint64_t i = 0; i < count; i++) {
        record(self, scores[i]);
        if (simgraph_model_measure(model)->local) record(self, nodes[i]);
    }
}

static void ask_pairs(trial *self, const simgraph_model *model)
{
    double scores[SOME];
    persist(self, simgraph_score(self->ctx, model, 0, 4, scores));
    record(self, scores[0]);
    persist(self, simgraph_score_pairs(self->ctx, model, SOME, some_sources, some_targets, scores));
    record_all(self, SOME, scores);
    int64_t keys[SOME];
    persist(self, simgraph_rank_keys(self->ctx, model, SOME, scores, keys));
    record(self, keys[0] < keys[3]);
}

static void ask_many_pairs(trial *self, const simgraph_model *model)
{
    enum { MANY = 400 };
    simgraph_node sources[MANY];
    simgraph_node targets[MANY];
    double scores[MANY];
    for (uint32_t i = 0; i < MANY; i++) {
        sources[i] = i * i % node_count_of(model);
        targets[i] = i * 7 % node_count_of(model);
    }
    persist(self, simgraph_score_pairs(self->ctx, model, MANY, sources, targets, scores));
    record_all(self, MANY, scores);
}

static void ask_rows(trial *self, const simgraph_model *model)
{
    double scores[LARGE_NODES];
    persist(self, simgraph_score_row(self->ctx, model, 1, scores));
    record_all(self, node_count_of(model), scores);
    persist(self,
            simgraph_score_block(self->ctx, model, SOME, some_sources, SOME, some_targets, scores));
    record_all(self, (uint64_t)SOME * SOME, scores);
}

static void ask_one_source(trial *self, const simgraph_model *model)
{
    simgraph_query query = {.size = sizeof query, .exclude_links = true};
    simgraph_node nodes[K];
    double scores[K];
    uint32_t count = 0;
    persist(self, simgraph_top_k(self->ctx, model, &query, 2, K, nodes, scores, &count));
    record_ranking(self, model, count, nodes, scores);
}

static void drain(trial *self, const simgraph_model *model, simgraph_cursor *cursor)
{
    for (uint64_t count = 1; count;) {
        simgraph_node targets[BATCH];
        double scores[BATCH];
        persist(self,
                simgraph_cursor_next(self->ctx, cursor, BATCH, NULL, targets, scores, &count));
        record_ranking(self, model, count, targets, scores);
    }
    simgraph_cursor_free(cursor);
}

static void ask_top_k(trial *self, const simgraph_model *model)
{
    simgraph_cursor *cursor = NULL;
    persist(self, simgraph_cursor_top_k(self->ctx, model, NULL, K, &cursor));
    drain(self, model, cursor);
}

static void ask_best(trial *self, const simgraph_model *model)
{
    simgraph_query query = {.size = sizeof query, .exclude_links = true};
    simgraph_cursor *cursor = NULL;
    persist(self, simgraph_cursor_best(self->ctx, model, &query, BATCH + 9, &cursor));
    drain(self, model, cursor);
}

static void ask_cutoff(trial *self, const simgraph_model *model)
{
    simgraph_query query = {.size = sizeof query, .sources = some_sources, .source_count = SOME};
    double cutoff = simgraph_model_measure(model)->distance ? 1e6 : 1e-3;
    simgraph_cursor *cursor = NULL;
    persist(self, simgraph_cursor_cutoff(self->ctx, model, &query, cutoff, &cursor));
    drain(self, model, cursor);
}

static void ask_worst(trial *self, const simgraph_model *model)
{
    simgraph_query query = {
        .size = sizeof query, .targets = some_targets, .target_count = SOME, .worst = true};
    simgraph_cursor *cursor = NULL;
    persist(self, simgraph_cursor_top_k(self->ctx, model, &query, 2, &cursor));
    drain(self, model, cursor);
}

/* The calls that only some measures answer. */
static void ask_extras(trial *self, const simgraph_model *model)
{
    simgraph_context *context = self->ctx;
    simgraph_newcomer newcomer = {.size = sizeof newcomer, .neighbors = some_targets, .count = 3};
    simgraph_node nodes[K];
    double scores[LARGE_NODES] = {0};
    uint32_t count = 0;
    persist(self, unless_unsupported(self, simgraph_top_k_newcomer(context, model, NULL, &newcomer,
                                                                   K, nodes, scores, &count)));
    record_ranking(self, model, count, nodes, scores);
    count = 0;
    persist(self, unless_unsupported(
                      self, simgraph_explain(context, model, 0, 4, K, nodes, scores, &count)));
    record_ranking(self, model, SG_MIN(count, K), nodes, scores);
    simgraph_signals *signals = NULL;
    persist(self, simgraph_signals_new(context, model, 0, 4, &signals));
    for (uint32_t i = 0; simgraph_signal_at(signals, i); i++)
        record(self, simgraph_signal_at(signals, i)->effect);
    simgraph_signals_free(signals);

    static const double start[LARGE_NODES] = {0.25, 0, 0.75};
    persist(self, unless_unsupported(self, simgraph_propagate(context, model, start, scores)));
    record_all(self, node_count_of(model), scores);
    const double *coordinates = NULL;
    count = 0;
    persist(self, unless_unsupported(
                      self, simgraph_model_embedding(context, model, &count, &coordinates)));
    if (count) record(self, coordinates[0] * coordinates[0]);
}

static void ask_clusters(trial *self, const simgraph_model *model)
{
    simgraph_cluster_options options = {.size = sizeof options, .cluster_count = 3};
    uint32_t clusters[LARGE_NODES];
    uint32_t count = 0;
    persist(self, simgraph_cluster(self->ctx, model, &options, clusters, &count));
    record(self, count);
    if (simgraph_model_measure(model)->local)
        record_bytes(self, clusters, node_count_of(model) * sizeof *clusters);
}

/* Small queries come first, so that a model meets them before it has prepared for large ones. */
static const query_kind queries[] = {
    {"pairs", ask_pairs},   {"rows", ask_rows},     {"one source", ask_one_source},
    {"extras", ask_extras}, {"cutoff", ask_cutoff}, {"worst", ask_worst},
    {"top-k", ask_top_k},   {"best", ask_best},     {"clusters", ask_clusters},
};

static void ask_everything(trial *self, const simgraph_model *model)
{
    for (size_t i = 0; i < SG_LENGTH(queries); i++) {
        if (i == 3)
            persist(self,
                    simgraph_model_prepare(self->ctx, model)); /* amid other threads' queries */
        queries[i].ask(self, model);
    }
}

simgraph_status new_scenario_model(simgraph_context *context, const scenario *subject,
                                   simgraph_model **model)
{
    if (strncmp(subject->measure, "custom", strlen("custom")) != 0)
        return simgraph_model_new(context, subject->graph, subject->measure, model);
    double values[LARGE_NODES];
    simgraph_setting setting = {"values", values, simgraph_graph_node_count(subject->graph)};
    for (uint32_t node = 0; node < setting.count; node++)
        values[node] = 1.0 / (node + 1);
    return simgraph_model_new_with_settings(context, subject->graph, subject->measure, 1, &setting,
                                            model);
}

static void run_query(trial *self)
{
    const scenario *subject = self->scenario;
    simgraph_model *own = NULL;
    if (!subject->model) persist(self, new_scenario_model(self->ctx, subject, &own));
    ((const query_kind *)subject->data)->ask(self, own ? own : subject->model);
    simgraph_model_free(own);
}

/* Gives the measure string at a position from 0, or returns false past the last. */
typedef bool (*measure_list)(uint32_t index, scenario *subject);

static void name_measure(scenario *subject, const char *name)
{
    if (strcmp(name, "split") == 0) name = "split:low=log,high=0.5";
    if (strcmp(name, "learned") == 0) name = "learned:effort=0.05"; /* two folds, not thirty */
    (void)snprintf(subject->measure, sizeof subject->measure, "%s", name);
}

/* The catalogue's measures, then parameters that take other paths. */
static bool usual_measure_at(uint32_t index, scenario *subject)
{
    static const char *const variants[] = {"cn:weights=product",
                                           "katz:decay=0.95",
                                           "katz:solver=iterative",
                                           "commute:solver=iterative",
                                           "resistance:sketch=0.5",
                                           "vote:side=target,k=3",
                                           "vote:by=(katz:decay=0.25)",
                                           "commute-pca:dimensions=3",
                                           "cosine:weighting=bm25",
                                           "rp3:weighting=bm25",
                                           "ra:weighting=log",
                                           "pagerank:epsilon=1e-4",
                                           "simrank:error=0.3,decay=0.2",
                                           NULL};
    uint32_t count = 0;
    while (simgraph_measure_at(count))
        count++;
    const char *name = index < count ? simgraph_measure_at(index)->name : variants[index - count];
    if (name) name_measure(subject, name);
    return name;
}

/* The same without learned, whose training meets the same few allocations thousands of times. Its
 * worded variants below are swept once for each place that can fail. */
static bool untrained_measure_at(uint32_t index, scenario *subject)
{
    uint32_t learned = 0;
    while (!simgraph_measure_at(learned)->chances)
        learned++;
    return usual_measure_at(index + (index >= learned), subject);
}

/* Each measure with each word that a parameter takes, apart from the first, which is the default.
 */
static bool worded_measure_at(uint32_t index, scenario *subject)
{
    const simgraph_measure *measure = NULL;
    const simgraph_parameter *parameter = NULL;
    for (uint32_t i = 0; (measure = simgraph_measure_at(i)); i++)
        for (uint32_t j = 0; (parameter = simgraph_measure_parameter(measure, j)); j++) {
            /* Weighting is the same code for all measures, and has its variants above. */
            if (parameter->kind != SIMGRAPH_PARAMETER_CHOICE ||
                strcmp(parameter->name, "weighting") == 0)
                continue;
            for (const char *bar = parameter->choices; (bar = strchr(bar + 1, '|'));) {
                if (index-- > 0) continue;
                name_measure(subject, measure->name);
                size_t used = strlen(subject->measure);
                (void)snprintf(subject->measure + used, sizeof subject->measure - used, "%c%s=%.*s",
                               strchr(subject->measure, ':') ? ',' : ':', parameter->name,
                               (int)strcspn(bar + 1, "|"), bar + 1);
                return true;
            }
        }
    return false;
}

static bool takes_graph(const char *measure, const simgraph_graph *graph)
{
    simgraph_context *context = simgraph_context_new();
    const simgraph_measure *about = NULL;
    simgraph_measure_find(context, measure, &about);
    simgraph_context_free(context);
    return about && !(about->undirected_only && simgraph_graph_is_directed(graph));
}

static uint32_t visit_measures(scenario_visitor visit, measure_list measure_at,
                               const simgraph_graph *graph, size_t count, const query_kind *kinds)
{
    uint32_t failures = 0;
    scenario subject = {.run = run_query, .graph = graph};
    for (uint32_t i = 0; measure_at(i, &subject); i++)
        for (size_t kind = 0; kind < count && takes_graph(subject.measure, graph); kind++) {
            /* On this graph, making these two takes thousands of loops; those of a race are other
             * measures' loops, and need no threads here. */
            bool races = strcmp(subject.measure, "auto") == 0;
            bool trains = strncmp(subject.measure, "learned", strlen("learned")) == 0;
            subject.costly = graph == graphs.large && (races || trains);
            subject.crowded = graph == graphs.large && !races;
            if (subject.costly && kind > 0) continue;
            subject.data = &kinds[kind];
            (void)snprintf(subject.name, sizeof subject.name, "%s, %s, %s", subject.measure,
                           kinds[kind].name,
                           simgraph_graph_is_directed(graph) ? "directed" : "undirected");
            failures += !visit(&subject);
        }
    return failures;
}

static uint32_t visit_small_graphs(scenario_visitor visit, measure_list measure_at, size_t count,
                                   const query_kind *kinds)
{
    return visit_measures(visit, measure_at, graphs.typed, count, kinds) +
           visit_measures(visit, measure_at, graphs.directed, count, kinds);
}

/* Clustering makes many allocations of its own, which are the same for any measure. */
enum { CLUSTERING = SG_LENGTH(queries) - 1 };

static void rewrite_measure(trial *self)
{
    char text[64];
    const char *measure = "vote:by=(cn:via=movie)";
    persist(self, simgraph_measure_set(self->ctx, measure, "k", "3", sizeof text, text));
    record_text(self, text);
    persist(self, simgraph_measure_aim(self->ctx, "auto", "a", "b", 5, sizeof text, text));
    record_text(self, text);
    persist(self, simgraph_measure_get(self->ctx, measure, "by", sizeof text, text));
    record_text(self, text);
}

static void filter_targets(trial *self)
{
    const simgraph_node nodes[] = {1, 2, 3, 4, 5, 6};
    simgraph_filter *filter = NULL;
    simgraph_model *model = NULL;
    simgraph_cursor *cursor = NULL;
    persist(self, simgraph_filter_new(self->ctx, graphs.typed, 6, nodes, 1, nodes, &filter));
    persist(self, simgraph_model_new(self->ctx, graphs.typed, "pa", &model));
    simgraph_query query = {sizeof query, .filter = filter};
    persist(self, simgraph_cursor_best(self->ctx, model, &query, 1, &cursor));
    simgraph_node target = 0;
    uint64_t count = 0;
    persist(self, simgraph_cursor_next(self->ctx, cursor, 1, NULL, &target, NULL, &count));
    record(self, target);
    simgraph_cursor_free(cursor);
    simgraph_model_free(model);
    simgraph_filter_free(filter);
}

uint32_t query_scenarios(scenario_visitor visit)
{
    scenario filters = {.name = "filters", .run = filter_targets};
    scenario strings = {.name = "measure strings", .run = rewrite_measure};
    scenario clustering = {"clustering", run_query, graphs.typed, .measure = "cosine",
                           .data = &queries[CLUSTERING]};
    return (uint32_t)(!visit(&filters) + !visit(&strings) + !visit(&clustering)) +
           visit_small_graphs(visit, untrained_measure_at, CLUSTERING, queries);
}

uint32_t parameter_scenarios(scenario_visitor visit)
{
    return visit_small_graphs(visit, worded_measure_at, CLUSTERING, queries);
}

uint32_t crowded_query_scenarios(scenario_visitor visit)
{
    static const query_kind kinds[] = {
        {"top-k", ask_top_k}, {"best", ask_best}, {"many pairs", ask_many_pairs}};
    return visit_measures(visit, usual_measure_at, graphs.large, SG_LENGTH(kinds), kinds);
}

uint32_t model_scenarios(scenario_visitor visit)
{
    static const query_kind everything = {"all queries", ask_everything};
    return visit_small_graphs(visit, usual_measure_at, 1, &everything);
}
