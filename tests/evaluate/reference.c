/* The reference shares no formula with the library. It walks down the ranking one rank at a time,
 * with the chance of having seen each number of positives so far, and adds what a positive at that
 * rank would give. */
#include "reference.h"

#include "base/random.h"

#include <math.h>
#include <simgraph/builder.h>
#include <stdlib.h>
#include <string.h>

static void *zeroed(size_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (!block) abort();
    return block;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool tied(double first, double second)
{
    return first == second ||
           (isfinite(first) && isfinite(second) && fabs(first - second) < 1e-11 * fabs(first));
}

static int best_first(const void *left, const void *right)
{
    double first = ((const candidate *)left)->merit;
    double second = ((const candidate *)right)->merit;
    return (first < second) - (first > second);
}

typedef struct list_facts {
    const char *metric;
    double length;
    double positives;
    double depth;
} list_facts;

/* What the k-th positive adds to the metric when it stands at this rank. */
static double credit(const list_facts *facts, double k, double rank)
{
    const char *metric = facts->metric;
    double within = rank <= facts->depth;
    if (strstr(metric, "precision@")) return within / facts->depth;
    if (starts_with(metric, "hit-rate")) return k == 1 ? within : 0;
    if (starts_with(metric, "map")) return within * k / rank / fmin(facts->positives, facts->depth);
    if (starts_with(metric, "recall")) return within / facts->positives;
    if (starts_with(metric, "average")) return k / rank / facts->positives;
    if (starts_with(metric, "mrr")) return k == 1 ? 1 / rank : 0;
    if (starts_with(metric, "percentile")) {
        double from_middle = fabs(k - (facts->positives + 1) / 2);
        return fmax(1 - from_middle, 0) * rank / facts->length;
    }
    if (starts_with(metric, "ndcg")) {
        double ideal = 0;
        for (int i = 1; i <= fmin(facts->positives, facts->depth); i++)
            ideal += 1 / log2(i + 1);
        return within / log2(rank + 1) / ideal;
    }
    return (1 - (rank - k) / (facts->length - facts->positives)) / facts->positives;
}

static double tie_credit(const list_facts *facts, size_t before, size_t found, size_t size,
                         size_t positives)
{
    double *chances = zeroed(positives + 1, sizeof(double));
    chances[0] = 1;
    double sum = 0;
    for (size_t passed = 0; passed < size; passed++)
        for (size_t seen = positives; seen-- > 0;) {
            double hit = chances[seen] * (double)(positives - seen) / (double)(size - passed);
            if (hit == 0) continue;
            sum += hit * credit(facts, (double)(found + seen + 1), (double)(before + passed + 1));
            chances[seen] -= hit;
            chances[seen + 1] += hit;
        }
    free(chances);
    return sum;
}

double reference_value(const char *metric, size_t count, candidate *list)
{
    list_facts facts = {.metric = metric, .length = (double)count};
    for (size_t i = 0; i < count; i++)
        facts.positives += list[i].positive;
    bool needs_negative = starts_with(metric, "auc") || starts_with(metric, "agreement");
    if (facts.positives == 0 || (needs_negative && facts.positives == facts.length)) return NAN;
    if (strchr(metric, '@')) facts.depth = strtod(strchr(metric, '@') + 1, NULL);
    if (strchr(metric, '%')) facts.depth = fmax(round(facts.depth * facts.positives / 100), 1);
    facts.depth = fmin(facts.depth, facts.length);

    qsort(list, count, sizeof *list, best_first);
    double sum = 0;
    for (size_t begin = 0, end = 0, found = 0; begin < count; begin = end) {
        size_t positives = 0;
        while (end < count && tied(list[begin].merit, list[end].merit))
            positives += list[end++].positive;
        sum += tie_credit(&facts, begin, found, end - begin, positives);
        found += positives;
    }
    return sum;
}

/* All pairs of one fold, [source * nodes + target]. */
typedef struct table {
    uint32_t nodes;
    uint32_t targets;
    bool unordered;
    bool *admitted;
    candidate *pairs;
} table;

static bool has_type(const simgraph_graph *graph, simgraph_node node, const char *type)
{
    return !type || strcmp(simgraph_graph_type(graph, node), type) == 0;
}

static void fill_merits(const table *self, const simgraph_model *model, bool overall)
{
    size_t nodes = self->nodes;
    const simgraph_measure *about = simgraph_model_measure(model);
    bool ranks_all = !strcmp(about->name, "pa") || !strcmp(about->name, "pearson") ||
                     !strcmp(about->name, "covariance") || !strcmp(about->name, "euclidean");

    double *scores = zeroed(nodes * nodes, sizeof(double));
    assert_ok(simgraph_score_block(ctx, model, nodes, NULL, nodes, NULL, scores));
    for (size_t u = 0; u < nodes; u++)
        for (size_t v = 0; v < nodes; v++) {
            double score = scores[u * nodes + v];
            if (overall && self->unordered && !about->symmetric && !about->chances)
                score += scores[v * nodes + u];
            bool no_evidence = score == 0 && !ranks_all && !about->distance;
            if (about->distance) score = -score;
            self->pairs[u * nodes + v].merit = no_evidence ? -INFINITY : score;
        }
    free(scores);
}

static table new_table(const simgraph_split *split, const simgraph_split_options *options,
                       uint32_t fold, const char *measure, bool overall)
{
    simgraph_graph *training = NULL;
    assert_ok(simgraph_split_training(ctx, split, fold, &training));
    size_t nodes = simgraph_graph_node_count(training);
    bool directed = simgraph_graph_is_directed(training);
    const char *from = options->source_type;
    const char *to = options->target_type;
    table self = {.nodes = (uint32_t)nodes,
                  .unordered = !directed && (from && to ? !strcmp(from, to) : from == to),
                  .admitted = zeroed(nodes * nodes, sizeof(bool)),
                  .pairs = zeroed(nodes * nodes, sizeof(candidate))};
    for (simgraph_node u = 0; u < nodes; u++) {
        for (simgraph_node v = overall && self.unordered ? u : 0; v < nodes; v++)
            self.admitted[u * nodes + v] =
                u != v && has_type(training, u, from) && has_type(training, v, to);
        self.targets += has_type(training, u, to);
        const simgraph_node *neighbors = NULL;
        for (uint32_t i = simgraph_graph_neighbors(training, u, &neighbors, NULL); i-- > 0;)
            self.admitted[u * nodes + neighbors[i]] = false;
    }
    const simgraph_node *sources = NULL;
    const simgraph_node *targets = NULL;
    for (uint64_t i = simgraph_split_held_out(split, fold, &sources, &targets); i-- > 0;) {
        self.pairs[sources[i] * nodes + targets[i]].positive = true;
        if (!directed) self.pairs[targets[i] * nodes + sources[i]].positive = true;
    }
    simgraph_model *model = new_model(training, measure);
    fill_merits(&self, model, overall);
    simgraph_model_free(model);
    simgraph_graph_free(training);
    return self;
}

static double value_of_rows(const table *self, const char *metric, size_t first, size_t rows)
{
    candidate *list = zeroed(rows * self->nodes, sizeof *list);
    size_t count = 0;
    for (size_t i = first * self->nodes; i < (first + rows) * self->nodes; i++)
        if (self->admitted[i]) list[count++] = self->pairs[i];
    double value = reference_value(metric, count, list);
    free(list);
    return value;
}

/* The caller's negatives must be candidates, each written as the ranking takes it. */
static double hits_of(const table *self, const simgraph_split_options *options, const char *metric)
{
    candidate *negatives = zeroed(options->negative_count, sizeof *negatives);
    for (size_t i = 0; i < options->negative_count; i++)
        negatives[i] =
            self->pairs[options->negative_sources[i] * self->nodes + options->negative_targets[i]];
    qsort(negatives, options->negative_count, sizeof *negatives, best_first);
    double bar = negatives[strtol(strchr(metric, '@') + 1, NULL, 10) - 1].merit;
    free(negatives);
    double hits = 0;
    double positives = 0;
    for (size_t i = 0; i < (size_t)self->nodes * self->nodes; i++) {
        if (!self->admitted[i] || !self->pairs[i].positive) continue;
        positives++;
        hits += self->pairs[i].merit > bar && !tied(self->pairs[i].merit, bar);
    }
    return hits / positives;
}

static double mrr_of(const table *self, const simgraph_split_options *options)
{
    double sum = 0;
    double positives = 0;
    for (size_t i = 0; i < (size_t)self->nodes * self->nodes; i++) {
        if (!self->admitted[i] || !self->pairs[i].positive) continue;
        double rank = 1;
        for (size_t j = 0; j < options->negative_count; j++) {
            double merit = self->pairs[options->negative_sources[j] * self->nodes +
                                       options->negative_targets[j]]
                               .merit;
            rank += tied(self->pairs[i].merit, merit) ? 0.5 : merit > self->pairs[i].merit;
        }
        sum += 1 / rank;
        positives++;
    }
    return sum / positives;
}

/* A target is in a list if it has evidence and fewer than K candidates come before it. */
static double coverage_of(const table *self, const char *metric)
{
    double covered = 0;
    for (size_t target = 0; target < self->nodes; target++) {
        bool listed = false;
        for (size_t source = 0; source < self->nodes; source++) {
            const candidate *row = self->pairs + source * self->nodes;
            const bool *admitted = self->admitted + source * self->nodes;
            long ahead = 0;
            for (size_t other = 0; other < self->nodes; other++)
                ahead += admitted[other] && (tied(row[other].merit, row[target].merit)
                                                 ? other < target
                                                 : row[other].merit > row[target].merit);
            listed |= admitted[target] && row[target].merit > -INFINITY &&
                      ahead < strtol(strchr(metric, '@') + 1, NULL, 10);
        }
        covered += listed;
    }
    return covered / self->targets;
}

double reference_metric(const simgraph_split *split, const simgraph_split_options *options,
                        uint32_t fold, const char *measure, const char *metric)
{
    bool hits = starts_with(metric, "hits");
    bool mrr = starts_with(metric, "mrr") && options->negative_count;
    bool overall = hits || mrr || starts_with(metric, "auc") || starts_with(metric, "precision") ||
                   starts_with(metric, "average");
    bool per_source = !overall && !starts_with(metric, "coverage");
    table self = new_table(split, options, fold, measure, overall);
    double sum = 0;
    double count = !per_source;
    if (hits)
        sum = hits_of(&self, options, metric);
    else if (mrr)
        sum = mrr_of(&self, options);
    else if (!per_source)
        sum = overall ? value_of_rows(&self, metric, 0, self.nodes) : coverage_of(&self, metric);
    for (uint32_t source = 0; per_source && source < self.nodes; source++) {
        double value = value_of_rows(&self, metric, source, 1);
        if (isnan(value)) continue;
        sum += value;
        count++;
    }
    free(self.admitted);
    free(self.pairs);
    return sum / count;
}

simgraph_split *new_split(const simgraph_graph *graph, simgraph_split_options options)
{
    options.size = sizeof options;
    simgraph_split *split = NULL;
    assert_ok(simgraph_split_new(ctx, graph, &options, &split));
    return split;
}

const simgraph_result *evaluate_one(const simgraph_split *split, const char *measure,
                                    const char *metric, simgraph_evaluation **evaluation)
{
    simgraph_evaluation_options options = {.size = sizeof options,
                                           .measures = &measure,
                                           .measure_count = 1,
                                           .metrics = &metric,
                                           .metric_count = 1};
    assert_ok(simgraph_evaluate(ctx, split, &options, evaluation));
    return simgraph_evaluation_result(*evaluation, 0, 0);
}

double mean_of(const simgraph_split *split, const char *measure, const char *metric)
{
    simgraph_evaluation *evaluation = NULL;
    double mean = evaluate_one(split, measure, metric, &evaluation)->mean;
    simgraph_evaluation_free(evaluation);
    return mean;
}

simgraph_graph *small_graph(uint32_t end_count, const simgraph_node *ends)
{
    simgraph_node *sources = zeroed(end_count, sizeof *sources);
    simgraph_node *targets = sources + end_count / 2;
    for (size_t i = 0; i < end_count / 2; i++) {
        sources[i] = ends[2 * i];
        targets[i] = ends[2 * i + 1];
    }
    simgraph_edges edges = {
        .size = sizeof edges, .count = end_count / 2, .sources = sources, .targets = targets};
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_graph_from_edges(ctx, &edges, &graph));
    free(sources);
    return graph;
}

simgraph_graph *typed_graph(graph_shape shape)
{
    static const char *const types[] = {"person", "movie", "movie", "genre"};
    sample_graph sample = random_graph(shape);
    simgraph_builder *builder = NULL;
    simgraph_relation relation = {.size = sizeof relation, .directed = shape.directed};
    assert_ok(simgraph_builder_new(ctx, &builder));
    assert_ok(simgraph_builder_start_relation(ctx, builder, &relation));
    for (uint32_t node = 0; node < shape.nodes; node++) {
        char label[] = {(char)('a' + node / 26), (char)('a' + node % 26), '\0'};
        assert_ok(simgraph_builder_add_node(ctx, builder, types[node % 4], label, NULL, NULL));
    }
    for (uint32_t i = 0; i < shape.nodes * shape.nodes; i++)
        if (sample.matrix[i] != 0)
            assert_ok(simgraph_builder_add_edge(ctx, builder, i / shape.nodes, i % shape.nodes));
    simgraph_graph *graph = NULL;
    assert_ok(simgraph_builder_finish(ctx, builder, &graph));
    simgraph_builder_free(builder);
    free_sample(&sample);
    return graph;
}

simgraph_graph *clique_graph(uint32_t nodes)
{
    enum { MEMBERS = 5, HUBS = 8 };
    sg_random random = {nodes};
    simgraph_node *ends = zeroed((size_t)nodes * MEMBERS * MEMBERS, sizeof *ends);
    uint32_t count = 0;
    for (uint32_t clique = 0; clique < nodes / 3; clique++) {
        simgraph_node members[MEMBERS];
        for (uint32_t i = 0; i < MEMBERS; i++) {
            members[i] = (simgraph_node)sg_random_below(&random, i == 0 ? HUBS : nodes);
            for (uint32_t j = 0; j < i; j++) {
                ends[count++] = members[i];
                ends[count++] = members[j];
            }
        }
    }
    simgraph_graph *graph = small_graph(count, ends);
    free(ends);
    return graph;
}
