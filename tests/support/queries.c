#include "support/queries.h"

#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct pair {
    simgraph_node source;
    simgraph_node target;
    double merit; /* the expected score, negated where lower ranks first */
} pair;

typedef struct check {
    const simgraph_model *model;
    const expected_scores *expected;
    uint32_t nodes;
    double *row_scale;
    simgraph_query query;
    bool unordered;
    double sign;
    simgraph_node excluded; /* by the query's filter, if it has one */
    /* What a cursor gave. */
    simgraph_node *sources;
    simgraph_node *targets;
    double *scores;
    uint64_t count;
} check;

static void *allocate(size_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (!block) abort();
    return block;
}

static size_t cell(const check *self, simgraph_node source, simgraph_node target)
{
    return (size_t)source * self->nodes + target;
}

static bool both_ways(const check *self)
{
    const simgraph_measure *about = simgraph_model_measure(self->model);
    return self->unordered && !about->symmetric && !about->chances;
}

static double expected_score(const check *self, simgraph_node source, simgraph_node target)
{
    const double *scores = self->expected->scores;
    return scores[cell(self, source, target)] +
           (both_ways(self) ? scores[cell(self, target, source)] : 0);
}

static double allowance(const check *self, simgraph_node source, simgraph_node target)
{
    double score = expected_score(self, source, target);
    double scale = self->row_scale[source] + (both_ways(self) ? self->row_scale[target] : 0);
    return isinf(score)
               ? 0
               : self->expected->relative * fabs(score) + self->expected->row_relative * scale;
}

static void check_score(const check *self, simgraph_node source, simgraph_node target, double score)
{
    double expected = expected_score(self, source, target);
    if (score == expected || fabs(score - expected) <= allowance(self, source, target)) return;
    fail_msg("%s(%u, %u) is %.17g, expected %.17g", simgraph_model_measure(self->model)->name,
             source, target, score, expected);
}

static void check_scores(check *self)
{
    uint32_t nodes = self->nodes;
    for (simgraph_node source = 0; source < nodes; source += 1 + nodes / 3) {
        assert_ok(simgraph_score_row(ctx, self->model, source, self->scores));
        for (simgraph_node target = 0; target < nodes; target++)
            check_score(self, source, target, self->scores[target]);
        simgraph_node other = (source * 7 + 1) % nodes;
        assert_ok(simgraph_score(ctx, self->model, source, other, self->scores));
        check_score(self, source, other, self->scores[0]);
    }
    size_t cells = (size_t)nodes * nodes;
    assert_ok(simgraph_score_block(ctx, self->model, nodes, NULL, nodes, NULL, self->scores));
    for (size_t i = 0; i < cells; i++)
        check_score(self, (uint32_t)(i / nodes), (uint32_t)(i % nodes), self->scores[i]);

    sg_random random = {nodes};
    for (size_t i = 0; i < cells; i++) {
        self->sources[i] = (simgraph_node)sg_random_below(&random, nodes);
        self->targets[i] = (simgraph_node)sg_random_below(&random, nodes);
    }
    const size_t lengths[] = {cells < 7 ? cells : 7, cells};
    for (size_t round = 0; round < 2; round++) {
        size_t count = lengths[round];
        assert_ok(simgraph_score_pairs(ctx, self->model, count, self->sources, self->targets,
                                       self->scores));
        for (size_t i = 0; i < count; i++)
            check_score(self, self->sources[i], self->targets[i], self->scores[i]);
        size_t height = nodes / 2;
        size_t width = round ? nodes : nodes / 16;
        assert_ok(simgraph_score_block(ctx, self->model, height, self->sources, width,
                                       self->targets, self->scores));
        for (size_t i = 0; i < height * width; i++)
            check_score(self, self->sources[i / width], self->targets[i % width], self->scores[i]);
    }
}

static bool listed(const simgraph_node *list, uint64_t count, simgraph_node node)
{
    for (uint64_t i = 0; i < count; i++)
        if (list[i] == node) return true;
    return !list;
}

static bool is_candidate(const check *self, simgraph_node source, simgraph_node target)
{
    const simgraph_query *query = &self->query;
    const simgraph_node *links = NULL;
    uint32_t degree =
        simgraph_graph_neighbors(simgraph_model_graph(self->model), source, &links, NULL);
    if (source == target || (query->filter && target == self->excluded) ||
        (self->unordered && target < source) ||
        !listed(query->sources, query->source_count, source) ||
        !listed(query->targets, query->target_count, target) ||
        (query->exclude_links && degree && listed(links, degree, target)))
        return false;
    if (self->expected->evidence) return self->expected->evidence[cell(self, source, target)];
    return expected_score(self, source, target) !=
           (simgraph_model_measure(self->model)->distance ? INFINITY : 0);
}

static int by_merit(const void *left, const void *right)
{
    double a = ((const pair *)left)->merit;
    double b = ((const pair *)right)->merit;
    return (a < b) - (a > b);
}

static uint64_t id_of(const pair *match)
{
    return (uint64_t)match->source << 32 | match->target;
}

/* `later` comes after `earlier`, in the list or by being left out. */
static void check_order(const check *self, const pair *earlier, const pair *later)
{
    double slack = allowance(self, earlier->source, earlier->target) +
                   allowance(self, later->source, later->target) + 2e-12 * fabs(earlier->merit);
    if (later->merit > earlier->merit + slack ||
        (self->expected->exact_ties && later->merit == earlier->merit &&
         id_of(later) < id_of(earlier)))
        fail_msg("%s ranks (%u, %u) = %.17g before (%u, %u) = %.17g",
                 simgraph_model_measure(self->model)->name, earlier->source, earlier->target,
                 self->sign * earlier->merit, later->source, later->target,
                 self->sign * later->merit);
}

static size_t list_candidates(const check *self, simgraph_node begin, simgraph_node end,
                              pair *pairs)
{
    size_t count = 0;
    for (simgraph_node source = begin; source < end; source++)
        for (simgraph_node target = 0; target < self->nodes; target++)
            if (is_candidate(self, source, target))
                pairs[count++] =
                    (pair){source, target, self->sign * expected_score(self, source, target)};
    return count;
}

/* Checks that the results from `*next` on are the best `depth` pairs with sources in a range, of
 * those whose merit reaches `least`, and moves past them. */
static void check_list(const check *self, simgraph_node begin, simgraph_node end, uint64_t depth,
                       double least, uint64_t *next)
{
    size_t cells = (size_t)(end - begin) * self->nodes;
    pair *candidates = allocate(cells, sizeof *candidates);
    bool *given = allocate(cells, sizeof *given);
    size_t count = list_candidates(self, begin, end, candidates);
    uint64_t wanted = 0;
    for (size_t i = 0; i < count; i++)
        wanted += candidates[i].merit >= least && wanted < depth;

    pair previous = {0};
    assert_true(*next + wanted <= self->count);
    for (uint64_t i = *next; i < *next + wanted; i++) {
        pair match = {self->sources[i], self->targets[i], 0};
        assert_in_range(match.source, begin, end - 1);
        assert_true(is_candidate(self, match.source, match.target));
        assert_false(given[cell(self, match.source - begin, match.target)]);
        given[cell(self, match.source - begin, match.target)] = true;
        check_score(self, match.source, match.target, self->scores[i]);
        match.merit = self->sign * expected_score(self, match.source, match.target);
        if (i > *next) check_order(self, &previous, &match);
        previous = match;
    }
    for (size_t i = 0; wanted && i < count; i++)
        if (!given[cell(self, candidates[i].source - begin, candidates[i].target)])
            check_order(self, &previous, &candidates[i]);
    *next += wanted;
    free(candidates);
    free(given);
}

static void drain(check *self, simgraph_cursor *cursor)
{
    self->count = 0;
    for (uint64_t given = 1; given; self->count += given) {
        uint64_t room = (uint64_t)self->nodes * self->nodes + 1 - self->count;
        assert_ok(simgraph_cursor_next(ctx, cursor, room < 97 ? room : 97,
                                       self->sources + self->count, self->targets + self->count,
                                       self->scores + self->count, &given));
    }
    simgraph_cursor_free(cursor);
}

static void check_each_source(const check *self, uint64_t depth, double least)
{
    uint64_t next = 0;
    uint64_t count = self->query.sources ? self->query.source_count : self->nodes;
    for (uint64_t i = 0; i < count; i++) {
        simgraph_node source = self->query.sources ? self->query.sources[i] : (simgraph_node)i;
        check_list(self, source, source + 1, depth, least, &next);
    }
    assert_int_equal(next, self->count);
}

static void check_top_k(check *self, uint32_t k, double least)
{
    simgraph_cursor *cursor = NULL;
    self->unordered = false;
    assert_ok(simgraph_cursor_top_k(ctx, self->model, &self->query, k, &cursor));
    drain(self, cursor);
    check_each_source(self, k, least);
    if (self->nodes < 3) return;

    simgraph_node source = self->query.sources ? self->query.sources[0] : k % self->nodes;
    uint32_t found = 0;
    assert_ok(simgraph_top_k(ctx, self->model, &self->query, source, k, self->targets, self->scores,
                             &found));
    for (self->count = 0; self->count < found; self->count++)
        self->sources[self->count] = source;
    uint64_t next = 0;
    check_list(self, source, source + 1, k, least, &next);
    assert_int_equal(next, found);
}

/* A merit in a clear gap about a fifth of the way down the ranking. */
static double pick_cutoff(const check *self)
{
    pair *pairs = allocate((size_t)self->nodes * self->nodes, sizeof *pairs);
    size_t count = list_candidates(self, 0, self->nodes, pairs);
    qsort(pairs, count, sizeof *pairs, by_merit);
    double widest = 0;
    for (size_t i = 0; i < count; i++)
        widest = fmax(widest, allowance(self, pairs[i].source, pairs[i].target));
    double least = -INFINITY;
    for (size_t i = count / 5; i + 1 < count && isinf(least); i++)
        if (pairs[i].merit - pairs[i + 1].merit > 4 * widest + 1e-9 * fabs(pairs[i].merit))
            least = (pairs[i].merit + pairs[i + 1].merit) / 2;
    free(pairs);
    return least;
}

static void check_overall(check *self, uint64_t count)
{
    simgraph_cursor *cursor = NULL;
    self->unordered = !simgraph_graph_is_directed(simgraph_model_graph(self->model)) &&
                      self->query.sources == self->query.targets && !self->query.filter;
    assert_ok(simgraph_cursor_best(ctx, self->model, &self->query, count, &cursor));
    drain(self, cursor);
    uint64_t next = 0;
    check_list(self, 0, self->nodes, count, -INFINITY, &next);
    assert_int_equal(next, self->count);

    double least = pick_cutoff(self);
    assert_ok(simgraph_cursor_cutoff(ctx, self->model, &self->query, self->sign * least, &cursor));
    drain(self, cursor);
    check_each_source(self, UINT64_MAX, least);
}

static void check_rankings(check *self, simgraph_query query, uint32_t k, uint64_t count)
{
    query.size = sizeof query;
    self->query = query;
    self->sign = simgraph_model_measure(self->model)->distance != query.worst ? -1 : 1;
    check_top_k(self, k, -INFINITY);
    check_overall(self, count);
}

/* A query's own cutoff, together with k and with N, and a filter. */
static void check_limits(check *self)
{
    simgraph_filter *filter = NULL;
    self->excluded = self->nodes / 2;
    assert_ok(simgraph_filter_new(ctx, simgraph_model_graph(self->model), 0, NULL, 1,
                                  &self->excluded, &filter));
    self->query = (simgraph_query){sizeof self->query, .filter = filter};
    self->sign = simgraph_model_measure(self->model)->distance ? -1 : 1;
    self->unordered = false;
    double least = pick_cutoff(self);
    double cutoff = self->sign * least;
    self->query.cutoff = &cutoff;
    check_top_k(self, 3, least);

    simgraph_cursor *cursor = NULL;
    uint64_t count = (uint64_t)self->nodes * self->nodes / 3;
    assert_ok(simgraph_cursor_best(ctx, self->model, &self->query, count, &cursor));
    simgraph_filter_free(filter);
    drain(self, cursor);
    uint64_t next = 0;
    check_list(self, 0, self->nodes, count, least, &next);
    assert_int_equal(next, self->count);
    self->query.cutoff = NULL;
}

static void check_sets(check *self)
{
    simgraph_node *odd = allocate(self->nodes, sizeof *odd);
    simgraph_node *thirds = allocate(self->nodes, sizeof *thirds);
    uint32_t odd_count = self->nodes / 2;
    uint32_t third_count = (self->nodes + 2) / 3;
    for (uint32_t i = 0; i < odd_count; i++)
        odd[i] = 2 * (odd_count - i) - 1;
    for (uint32_t i = 0; i < third_count; i++)
        thirds[i] = 3 * i;
    simgraph_query query = {.sources = odd,
                            .source_count = odd_count,
                            .targets = thirds,
                            .target_count = third_count,
                            .exclude_links = true};
    check_rankings(self, query, 4, 9);
    query.targets = odd;
    query.target_count = odd_count;
    check_rankings(self, query, 1, 1000000);
    free(odd);
    free(thirds);
}

const char *reference_note(const char *measure)
{
    static char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", REFERENCE_NOTES, measure);
    return path;
}

void note_reference(const char *measure)
{
    FILE *note = fopen(reference_note(measure), "w");
    assert_true(note && fclose(note) == 0);
}

void check_all_queries(const simgraph_model *model, const expected_scores *expected)
{
    uint32_t nodes = simgraph_graph_node_count(simgraph_model_graph(model));
    size_t cells = (size_t)nodes * nodes;
    check self = {.model = model,
                  .expected = expected,
                  .nodes = nodes,
                  .row_scale = allocate(nodes, sizeof(double)),
                  .sources = allocate(cells, sizeof(simgraph_node)),
                  .targets = allocate(cells, sizeof(simgraph_node)),
                  .scores = allocate(cells, sizeof(double))};
    for (size_t i = 0; i < cells; i++)
        if (isfinite(expected->scores[i]))
            self.row_scale[i / nodes] = fmax(self.row_scale[i / nodes], fabs(expected->scores[i]));

    check_scores(&self);
    check_rankings(&self, (simgraph_query){.exclude_links = true}, 10, 50);
    check_rankings(&self, (simgraph_query){.exclude_links = false}, nodes * 2 / 3 + 1, 1);
    check_rankings(&self, (simgraph_query){.worst = true}, 3, 20);
    if (nodes >= 3) check_sets(&self);
    if (nodes >= 3) check_limits(&self);
    note_reference(simgraph_model_measure(model)->name);
    free(self.row_scale);
    free(self.sources);
    free(self.targets);
    free(self.scores);
}
