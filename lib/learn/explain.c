/* Each kind of evidence in effects.h is a signal. The effect of two or three steps is shared among
 * the source's neighbours by the paths that start with each, a path weighing 1 / √degree for every
 * node that it passes. On a directed graph, two steps are also divided by the way their arcs run.
 */
#include "learn/explain.h"

#include "base/sort.h"
#include "learn/effects.h"
#include "learn/walks.h"

#include <math.h>
#include <simgraph/signals.h>

typedef struct signal_kind {
    const char *name;
    const char *summary;
    sg_evidence evidence;
    /* For two steps on a directed graph: how the source, and the target, link to the middle node.
     */
    uint8_t from_source;
    uint8_t from_target;
} signal_kind;

static const signal_kind kinds[] = {
    {"common-neighbors", "both are linked to", SG_EVIDENCE_TWO_STEPS, 0, 0},
    {"through", "the source follows, and the target is followed by", SG_EVIDENCE_TWO_STEPS,
     SG_LINK_OUT, SG_LINK_IN},
    {"both-follow", "both follow", SG_EVIDENCE_TWO_STEPS, SG_LINK_OUT, SG_LINK_OUT},
    {"both-followed", "both are followed by", SG_EVIDENCE_TWO_STEPS, SG_LINK_IN, SG_LINK_IN},
    {"back-through", "the target follows, and the source is followed by", SG_EVIDENCE_TWO_STEPS,
     SG_LINK_IN, SG_LINK_OUT},
    {"three-steps", "paths of three steps or more start with", SG_EVIDENCE_THREE_STEPS, 0, 0},
    {"reverse-link", "the target follows the source", SG_EVIDENCE_REVERSE_LINK, 0, 0},
    {"proximity", "how near the two are in the wider graph", SG_EVIDENCE_PROXIMITY, 0, 0},
    {"types", "how often the source links to the target's type", SG_EVIDENCE_TYPES, 0, 0},
    {"source-links", "the number and kind of the source's links", SG_EVIDENCE_SOURCE_LINKS, 0, 0},
    {"source-activity", "how active the source has been lately", SG_EVIDENCE_SOURCE_ACTIVITY, 0, 0},
    {"target-links", "the number and kind of the target's links", SG_EVIDENCE_TARGET_LINKS, 0, 0},
    {"target-activity", "how active the target has been lately", SG_EVIDENCE_TARGET_ACTIVITY, 0, 0},
};

struct simgraph_signals {
    sg_arena arena; /* owns this struct too */
    double baseline;
    uint32_t count;
    simgraph_signal signals[SG_LENGTH(kinds)];
};

/* What is known of one pair. */
typedef struct inquiry {
    const sg_links *links;
    simgraph_node source;
    simgraph_node target;
    sg_link_list own;   /* the source's links */
    uint8_t *to_target; /* for each node: the directions of the target's link to it, or 0 */
    sg_effects effects; /* all 0 for a pair that cannot be linked */
    bool possible;
} inquiry;

static uint8_t directions_of(sg_link_list links, uint32_t position)
{
    return links.directions ? links.directions[position] : SG_LINK_OUT | SG_LINK_IN;
}

static simgraph_status inquire(simgraph_context *ctx, sg_arena *arena, const sg_learned *learned,
                               simgraph_node source, simgraph_node target, inquiry *self)
{
    const sg_survey *survey = &learned->survey;
    sg_origin origin = sg_origin_of_node(survey, source);
    *self = (inquiry){.links = &survey->links,
                      .source = source,
                      .target = target,
                      .own = origin.links,
                      .possible = sg_may_link(survey, &origin, target)};
    sg_walker walker;
    sg_walker_init(ctx, arena, survey, learned->predictor.recipe.budget, origin.links.count,
                   &walker);
    self->to_target = SG_NEW_ZEROED(ctx, arena, uint8_t, survey->links.node_count);
    if (arena->status || !self->possible) return arena->status;

    sg_link_list others = sg_links_of(self->links, target);
    for (uint32_t i = 0; i < others.count; i++)
        if (others.neighbors[i] != source)
            self->to_target[others.neighbors[i]] = directions_of(others, i);
    sg_features features;
    sg_walk_from(&walker, &origin);
    sg_describe_pair(&walker, target, &features);
    self->effects = sg_effects_of(&learned->predictor, &features);
    return SIMGRAPH_OK;
}

static double damping(const inquiry *self, simgraph_node node)
{
    return 1 / sqrt(sg_links_degree(self->links, node));
}

/* The weight of a signal's paths that start with one of the source's links. */
static double weigh_paths(const inquiry *self, const signal_kind *kind, uint32_t position)
{
    simgraph_node first = self->own.neighbors[position];
    if (kind->evidence == SG_EVIDENCE_TWO_STEPS) {
        bool fits = self->links->directions
                        ? directions_of(self->own, position) & kind->from_source &&
                              self->to_target[first] & kind->from_target
                        : self->to_target[first] && !kind->from_source;
        return fits ? damping(self, first) : 0;
    }
    if (kind->evidence != SG_EVIDENCE_THREE_STEPS) return 0;
    sg_link_list next = sg_links_of(self->links, first);
    double weight = 0;
    for (uint32_t i = 0; i < next.count; i++)
        if (self->to_target[next.neighbors[i]]) weight += damping(self, next.neighbors[i]);
    return weight * damping(self, first);
}

/* The weight of all the paths of a kind of evidence. */
static double total_weight(const inquiry *self, sg_evidence evidence)
{
    double total = 0;
    for (const signal_kind *kind = kinds; kind < kinds + SG_LENGTH(kinds); kind++)
        for (uint32_t i = 0; kind->evidence == evidence && i < self->own.count; i++)
            total += weigh_paths(self, kind, i);
    return total;
}

/* Adds to `parts` each link's part of a signal's effect. */
static void add_parts(const inquiry *self, const signal_kind *kind, double *parts)
{
    double total = total_weight(self, kind->evidence);
    for (uint32_t i = 0; total > 0 && i < self->own.count; i++)
        parts[i] += self->effects.of[kind->evidence] * weigh_paths(self, kind, i) / total;
}

/* What the short paths add to the chance is divided by the size of each neighbour's effect. */
simgraph_status sg_learned_explain(simgraph_context *ctx, const simgraph_model *model,
                                   simgraph_node source, simgraph_node target, sg_arena *arena,
                                   sg_share **shares, uint32_t *count)
{
    inquiry self;
    simgraph_status status = inquire(ctx, arena, model->state, source, target, &self);
    double *parts = SG_NEW_ZEROED(ctx, arena, double, self.own.count);
    *shares = SG_NEW(ctx, arena, sg_share, self.own.count);
    if (status || arena->status) return arena->status;
    for (size_t evidence = 0; evidence < SG_EVIDENCE_KINDS; evidence++)
        self.effects.of[evidence] = fabs(self.effects.of[evidence]);
    for (size_t kind = 0; kind < SG_LENGTH(kinds); kind++)
        add_parts(&self, &kinds[kind], parts);
    double gain = self.effects.whole - self.effects.without_paths;
    double total =
        self.effects.of[SG_EVIDENCE_TWO_STEPS] + self.effects.of[SG_EVIDENCE_THREE_STEPS];
    *count = 0;
    for (uint32_t i = 0; i < self.own.count; i++)
        if (parts[i] > 0)
            (*shares)[(*count)++] = (sg_share){self.own.neighbors[i], gain * parts[i] / total};
    return SIMGRAPH_OK;
}

/* Gives a signal its nodes, from the arena that it lives in, and the sum of their parts. */
static simgraph_status find_nodes(simgraph_context *ctx, sg_arena *arena, sg_arena *scratch,
                                  const inquiry *self, const signal_kind *kind,
                                  simgraph_signal *signal)
{
    double *parts = SG_NEW_ZEROED(ctx, scratch, double, self->own.count);
    uint64_t *keys = SG_NEW(ctx, scratch, uint64_t, self->own.count);
    uint32_t *order = SG_NEW(ctx, scratch, uint32_t, self->own.count);
    if (scratch->status) return scratch->status;
    add_parts(self, kind, parts);
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->own.count; i++) {
        keys[count] = sg_sort_key(-fabs(parts[i]));
        order[count] = i;
        count += parts[i] != 0;
    }
    simgraph_node *nodes = SG_NEW(ctx, arena, simgraph_node, count);
    double *shares = SG_NEW(ctx, arena, double, count);
    if (arena->status) return arena->status;
    simgraph_status status = sg_sort_by_key(ctx, count, keys, order);
    *signal = (simgraph_signal){kind->name, kind->summary, 0, count, nodes, shares};
    for (uint32_t i = 0; i < count && !status; i++) {
        nodes[i] = self->own.neighbors[order[i]];
        shares[i] = parts[order[i]];
        signal->effect += shares[i];
    }
    return status;
}

static void insert_signal(simgraph_signals *list, simgraph_signal signal)
{
    uint32_t place = list->count++;
    for (; place > 0 && list->signals[place - 1].effect < signal.effect; place--)
        list->signals[place] = list->signals[place - 1];
    list->signals[place] = signal;
}

static simgraph_status list_signals(simgraph_context *ctx, const sg_learned *learned,
                                    simgraph_node source, simgraph_node target,
                                    simgraph_signals *list)
{
    sg_arena scratch = {0};
    inquiry self;
    simgraph_status status = inquire(ctx, &scratch, learned, source, target, &self);
    for (const signal_kind *kind = kinds; kind < kinds + SG_LENGTH(kinds) && !status; kind++) {
        simgraph_signal signal = {kind->name, kind->summary,
                                  .effect = self.effects.of[kind->evidence]};
        if (kind->evidence <= SG_EVIDENCE_THREE_STEPS)
            status = find_nodes(ctx, &list->arena, &scratch, &self, kind, &signal);
        if (signal.effect != 0) insert_signal(list, signal);
    }
    if (list->count) list->baseline = self.effects.baseline;
    sg_arena_free(&scratch);
    return status;
}

simgraph_status simgraph_signals_new(simgraph_context *ctx, const simgraph_model *model,
                                     simgraph_node source, simgraph_node target,
                                     simgraph_signals **signals)
{
    if (signals) *signals = NULL;
    if (!ctx || !model || !signals) return sg_fail_null(ctx);
    simgraph_status status = sg_graph_check_nodes(ctx, model->graph, "source", 1, &source);
    if (!status) status = sg_graph_check_nodes(ctx, model->graph, "target", 1, &target);
    if (status) return status;
    sg_arena arena = {0};
    simgraph_signals *list = SG_NEW_ZEROED(ctx, &arena, simgraph_signals, 1);
    if (!list) return arena.status;
    list->arena = arena;
    if (model->methods->explain == sg_learned_explain)
        status = list_signals(ctx, model->state, source, target, list);
    if (status)
        simgraph_signals_free(list);
    else
        *signals = list;
    return status;
}

void simgraph_signals_free(simgraph_signals *signals)
{
    if (signals) sg_arena_free(&signals->arena);
}

const simgraph_signal *simgraph_signal_at(const simgraph_signals *signals, uint32_t index)
{
    return signals && index < signals->count ? &signals->signals[index] : NULL;
}

double simgraph_signals_baseline(const simgraph_signals *signals)
{
    return signals ? signals->baseline : 0;
}
