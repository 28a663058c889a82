/* Nearly all pairs are no links, so those are sampled: often among a source's first candidates,
 * where a ranking is decided, less often among its later ones, and rarely among all other nodes.
 * Each example carries the odds of its being sampled, which training takes out again (Fithian and
 * Hastie, "Local case-control sampling", 2014). So one network suits both rankings and random
 * pairs, and its scores are chances.
 *
 * Each source has its own random numbers and its own run of places, whichever thread does it. */
#include "learn/examples.h"

#include "base/parallel.h"
#include "base/random.h"
#include "learn/candidates.h"

#include <math.h>

/* A source counts as having this degree at most: a hub's hidden links are thinned to match. */
enum { LARGEST_DEGREE = 100 };
enum { SOURCES_PER_CHUNK = 16 };

typedef struct sampled_source {
    simgraph_node node;
    float weight;
    uint32_t first; /* of its places among the examples */
} sampled_source;

typedef struct collector {
    sg_walker walker;
    sg_candidates candidates;
    simgraph_node *targets;
} collector;

typedef struct collection {
    const sg_learning_fold *fold;
    const sg_recipe *recipe;
    uint64_t seed;
    sg_survey survey;
    sg_filter filter;
    sampled_source *sources;
    uint32_t source_count;
    collector *collectors;
    sg_example *examples;
} collection;

/* How the pairs of one source are sampled. */
typedef struct rates {
    double links;        /* the chance for a hidden link */
    uint32_t candidates; /* the expected number of candidates, at most */
    uint32_t strangers;  /* the number of draws among all nodes */
} rates;

static rates rates_of(double degree)
{
    double others = 6 + 0.7 * fmin(degree, LARGEST_DEGREE);
    uint32_t strangers = (uint32_t)ceil(others / 3);
    return (rates){fmin(1, LARGEST_DEGREE / fmax(degree, 1)), (uint32_t)others - strangers,
                   strangers};
}

double sg_examples_of_source(double degree)
{
    rates rate = rates_of(degree);
    return rate.candidates + rate.strangers + rate.links * degree / SG_LEARNING_FOLDS;
}

static rates rates_of_node(const collection *self, simgraph_node node)
{
    return rates_of(sg_sparse_degree(&self->fold->visible->adjacency, node));
}

/* Whether an entry of the whole graph is a hidden link, and is sampled. */
static bool samples_link(const collection *self, uint64_t entry, rates rate)
{
    sg_random random = {self->seed ^ sg_mix(entry)};
    return sg_bit(self->fold->hidden, entry) && sg_random_unit(&random) < rate.links;
}

static bool is_hidden(const sg_learning_fold *fold, simgraph_node source, simgraph_node target)
{
    const sg_sparse *arcs = &fold->whole->adjacency;
    sg_vector row = sg_sparse_row(arcs, source);
    uint32_t position = sg_lower_bound(row.indices, row.count, target);
    return position < row.count && row.indices[position] == target &&
           sg_bit(fold->hidden, arcs->offsets[source] + position);
}

/* The examples of one source, as they are being written. */
typedef struct sample {
    const sg_walker *walker;
    const simgraph_node *candidates;
    uint32_t candidate_count;
    rates rate;
    float weight;
    sg_example *next;
} sample;

/* A node's rank among the candidates, or their count if it is none. */
static uint32_t rank_of(const sample *self, simgraph_node node)
{
    uint32_t rank = 0;
    while (rank < self->candidate_count && self->candidates[rank] != node)
        rank++;
    return rank;
}

/* The chance of sampling the target at a rank if it is no link. Among the candidates it falls as
 * 1 / (rank + c), and adds up to no more than the rate allows. */
static double chance_at(const sample *self, uint32_t rank)
{
    const double head = 20;
    if (rank == self->candidate_count)
        return (double)self->rate.strangers / self->walker->survey->links.node_count;
    return fmin(1, self->rate.candidates / log1p(self->candidate_count / head) / (rank + 1 + head));
}

static void add_example(sample *self, simgraph_node target, uint32_t rank, bool linked)
{
    sg_example *example = self->next++;
    sg_describe_pair(self->walker, target, &example->inputs.named);
    example->linked = linked;
    example->weight = self->weight;
    example->offset = (float)log(self->rate.links / chance_at(self, rank));
}

static void add_non_links(const collection *self, sample *taken)
{
    const sg_survey *survey = &self->survey;
    const sg_origin *origin = &taken->walker->origin;
    simgraph_node source = origin->source.id;
    sg_random random = {sg_mix(self->seed + source)};

    /* Systematic sampling: a candidate is taken whenever the chances add up to another 1. */
    double due = sg_random_unit(&random);
    for (uint32_t rank = 0; rank < taken->candidate_count; rank++) {
        due += chance_at(taken, rank);
        if (due < 1) continue;
        due -= 1;
        if (!is_hidden(self->fold, source, taken->candidates[rank]))
            add_example(taken, taken->candidates[rank], rank, false);
    }
    for (uint32_t draw = 0; draw < taken->rate.strangers; draw++) {
        simgraph_node target = (simgraph_node)sg_random_below(&random, survey->links.node_count);
        if (sg_filter_admits(&self->filter, &origin->source, target) &&
            sg_may_link(survey, origin, target) && !is_hidden(self->fold, source, target) &&
            rank_of(taken, target) == taken->candidate_count)
            add_example(taken, target, taken->candidate_count, false);
    }
}

static void collect_source(const collection *self, collector *own, sampled_source source)
{
    sg_origin origin = sg_origin_of_node(&self->survey, source.node);
    sg_walk_from(&own->walker, &origin);
    sg_candidates_start(&own->candidates);
    uint32_t count =
        sg_candidates_extend(&own->candidates, own->targets, 0, self->recipe->candidates);
    sample taken = {.walker = &own->walker,
                    .candidates = own->targets,
                    .candidate_count = count,
                    .rate = rates_of_node(self, source.node),
                    .weight = source.weight,
                    .next = self->examples + source.first};
    const sg_sparse *arcs = &self->fold->whole->adjacency;
    for (uint64_t arc = arcs->offsets[source.node]; arc < arcs->offsets[source.node + 1]; arc++)
        if (samples_link(self, arc, taken.rate))
            add_example(&taken, arcs->indices[arc], rank_of(&taken, arcs->indices[arc]), true);
    add_non_links(self, &taken);
}

static void collect_sources(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const collection *self = data;
    for (uint64_t i = begin; i < end; i++)
        collect_source(self, &self->collectors[worker], self->sources[i]);
}

static uint32_t sampled_links(const collection *self, simgraph_node node)
{
    const sg_sparse *arcs = &self->fold->whole->adjacency;
    rates rate = rates_of_node(self, node);
    uint32_t count = 0;
    for (uint64_t arc = arcs->offsets[node]; arc < arcs->offsets[node + 1]; arc++)
        count += samples_link(self, arc, rate);
    return count;
}

/* Takes sources in random order, and returns how many places they need. Those without a hidden link
 * teach little, so where they are the majority only some are taken, with a weight that makes up for
 * the rest. */
static uint32_t choose_sources(collection *self, simgraph_node *order, uint32_t most,
                               uint32_t wanted)
{
    const double heaviest = 8;
    uint32_t nodes = self->survey.links.node_count;
    uint32_t active = 0;
    for (simgraph_node node = 0; node < nodes; node++) {
        order[node] = node;
        active += sampled_links(self, node) > 0;
    }
    double idle_weight = fmin(fmax((nodes - active) / (active + 1.0), 1), heaviest);
    sg_random random = {self->seed};
    uint32_t places = 0;
    for (uint32_t i = 0; i < nodes && self->source_count < most && places < wanted; i++) {
        uint32_t drawn = i + (uint32_t)sg_random_below(&random, nodes - i);
        simgraph_node node = order[drawn];
        order[drawn] = order[i];
        uint32_t links = sampled_links(self, node);
        if (links == 0 && sg_random_unit(&random) * idle_weight >= 1) continue;
        self->sources[self->source_count++] =
            (sampled_source){node, links ? 1 : (float)idle_weight, places};
        rates rate = rates_of_node(self, node);
        places += links + rate.candidates + rate.strangers;
    }
    return places;
}

static uint32_t new_collectors(simgraph_context *ctx, sg_arena *arena, collection *self)
{
    const sg_recipe *recipe = self->recipe;
    uint32_t degree = 0;
    for (uint32_t i = 0; i < self->source_count; i++)
        degree = SG_MAX(degree, sg_links_degree(&self->survey.links, self->sources[i].node));
    uint32_t workers = sg_workers(ctx, (double)self->source_count * recipe->budget);
    self->collectors = SG_NEW(ctx, arena, collector, workers);
    for (uint32_t i = 0; i < workers && !arena->status; i++) {
        collector *own = &self->collectors[i];
        sg_walker_init(ctx, arena, &self->survey, recipe->budget, degree, &own->walker);
        sg_candidates_init(ctx, arena, &own->walker, &self->filter, &self->survey.popular,
                           recipe->leaders, &own->candidates);
        own->targets = SG_NEW(ctx, arena, simgraph_node, recipe->candidates + SG_MAX_TYPES);
    }
    return workers;
}

static simgraph_status collect(simgraph_context *ctx, sg_arena *scratch, collection *self,
                               uint32_t most, uint32_t wanted, sg_examples *examples)
{
    uint32_t nodes = self->survey.links.node_count;
    simgraph_node *order = SG_NEW(ctx, scratch, simgraph_node, nodes);
    self->sources = SG_NEW(ctx, scratch, sampled_source, SG_MIN(most, nodes));
    if (scratch->status) return scratch->status;
    uint32_t places = choose_sources(self, order, most, wanted);
    uint32_t workers = new_collectors(ctx, scratch, self);
    if (scratch->status) return scratch->status;
    sg_example *items = sg_resize(ctx, &examples->arena, examples->items,
                                  (uint64_t)examples->count + places, sizeof *items);
    if (!items) return examples->arena.status;
    examples->items = items;
    self->examples = items + examples->count;
    for (uint32_t i = 0; i < places; i++)
        self->examples[i].weight = 0;

    simgraph_status status = sg_parallel_for(ctx, (sg_loop){.count = self->source_count,
                                                            .grain = SOURCES_PER_CHUNK,
                                                            .workers = workers,
                                                            .stage = "learning",
                                                            .body = collect_sources,
                                                            .data = self});
    for (uint32_t i = 0; i < places && !status; i++)
        if (self->examples[i].weight > 0) items[examples->count++] = self->examples[i];
    return status;
}

simgraph_status sg_examples_add(simgraph_context *ctx, const sg_learning_fold *fold,
                                const sg_recipe *recipe, uint64_t seed, uint32_t sources,
                                uint32_t wanted, sg_examples *examples)
{
    sg_arena scratch = {0};
    collection self = {
        .fold = fold,
        .recipe = recipe,
        .seed = seed,
        .filter = {.graph = fold->visible, .target_type = SG_ANY_TYPE, .exclude_links = true}};
    simgraph_status status =
        sg_survey_new(ctx, &scratch, fold->visible, recipe->timed, seed, &self.survey);
    if (!status) status = collect(ctx, &scratch, &self, sources, wanted, examples);
    sg_arena_free(&scratch);
    return status;
}
