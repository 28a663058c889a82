/* Links are predicted by `auto`. For other jobs, and where there is little to learn from, fixed
 * rules choose a measure from the length of the walks that can join a source to a target.
 *
 * Nodes of one kind meet in two steps, at common neighbours. A person reaches a new movie in three,
 * so recommending takes rp3. A person reaches a category in two, but the largest category would win
 * every count of shared movies, so that takes a correlation. */
#include <simgraph/advice.h>

#include "advice/rules.h"
#include "graph/sides.h"

#include <string.h>

enum {
    /* A graph whose cycles are all even has two sides. With this many independent cycles that is
     * no accident, as it may be in a path or a small example. */
    CONVINCING_CYCLES = 16,
    UNREACHED = SG_MAX_TYPES
};

typedef struct advice {
    const char *name;
    const char *via; /* a type, or NULL */
    bool along_arcs; /* on a directed graph; otherwise it follows them both ways */
} advice;

static bool types_linked(const simgraph_graph *graph, int first, int second)
{
    size_t count = graph->nodes.type_count;
    return graph->type_links[(size_t)first * count + (size_t)second] ||
           graph->type_links[(size_t)second * count + (size_t)first];
}

/* The fewest relations that lead from one type to another, in either direction, or UNREACHED. */
static int type_distance(const simgraph_graph *graph, int source, int target)
{
    int count = (int)graph->nodes.type_count;
    uint16_t distances[SG_MAX_TYPES];
    uint8_t queue[SG_MAX_TYPES] = {(uint8_t)source};
    for (int type = 0; type < SG_MAX_TYPES; type++)
        distances[type] = type == source ? 0 : UNREACHED;
    for (int head = 0, tail = 1; head < tail; head++)
        for (int type = 0; type < count; type++)
            if (distances[type] == UNREACHED && types_linked(graph, queue[head], type)) {
                distances[type] = (uint16_t)(distances[queue[head]] + 1);
                queue[tail++] = (uint8_t)type;
            }
    return distances[target];
}

/* The one type linked to both, or NULL if there are several or a measure string cannot name it. */
static const char *type_between(const simgraph_graph *graph, int source, int target)
{
    const char *name = NULL;
    for (int type = 0; type < (int)graph->nodes.type_count; type++) {
        if (!types_linked(graph, source, type) || !types_linked(graph, type, target)) continue;
        if (name) return NULL;
        name = sg_string_at(&graph->nodes.type_names, (uint64_t)type);
    }
    return name && !strpbrk(name, "()") ? name : NULL;
}

static simgraph_status advise_across(simgraph_context *ctx, const simgraph_graph *graph,
                                     simgraph_job job, int source, int target, advice *choice)
{
    int distance = type_distance(graph, source, target);
    if (distance == UNREACHED)
        return sg_fail(
            ctx, SIMGRAPH_ERROR_UNSUPPORTED,
            "no chain of relations joins the types '%s' and '%s'; add one with " SG_SETTING("with"), sg_string_at(&graph->nodes.type_names, (uint64_t)source),
                sg_string_at(&graph->nodes.type_names, (uint64_t)target));
    if (job == SIMGRAPH_JOB_PROJECT)
        *choice = (advice){.name = "cn"};
    else if (distance == 2)
        *choice = (advice){.name = "pearson", .via = type_between(graph, source, target)};
    else
        *choice = (advice){.name = distance <= 3 ? "rp3" : "pagerank"};
    return SIMGRAPH_OK;
}

/* Whether some edge joins two nodes of this type or, for any type, two nodes of one type. */
static bool links_own_type(const simgraph_graph *graph, int type)
{
    for (int each = 0; each < (int)graph->nodes.type_count; each++)
        if ((type == SG_ANY_TYPE || type == each) && types_linked(graph, each, each)) return true;
    return false;
}

/* Union-find with parity: a link is twice the parent, plus 1 if the two are on opposite sides. */
static uint32_t find_side(uint32_t *links, uint32_t node)
{
    uint32_t parity = 0;
    while (links[node] / 2 != node) {
        links[node] = links[links[node] / 2] ^ (links[node] & 1);
        parity ^= links[node] & 1;
        node = links[node] / 2;
    }
    return 2 * node + parity;
}

static bool has_only_even_cycles(const simgraph_graph *graph, uint32_t *links)
{
    const sg_sparse *arcs = &graph->adjacency;
    for (uint32_t node = 0; node < arcs->size; node++)
        links[node] = 2 * node;
    uint64_t cycles = 0;
    for (uint32_t node = 0; node < arcs->size; node++) {
        sg_vector row = sg_sparse_row(arcs, node);
        for (uint32_t i = 0; i < row.count; i++) {
            uint32_t neighbor = row.indices[i];
            if (neighbor < node &&
                (!graph->directed || sg_vector_has(sg_sparse_row(arcs, neighbor), node)))
                continue;
            uint32_t here = find_side(links, node);
            uint32_t there = find_side(links, neighbor);
            if (here == there) return false;
            if (here / 2 == there / 2)
                cycles++;
            else
                links[SG_MAX(here, there) / 2] = SG_MIN(here, there) ^ (~SG_MAX(here, there) & 1);
        }
    }
    return cycles >= CONVINCING_CYCLES;
}

/* In a graph of two sides, common neighbours would propose only links that cannot exist. */
static simgraph_status advise_links(simgraph_context *ctx, const simgraph_graph *graph, int type,
                                    advice *choice)
{
    bool two_sided = graph->sides != NULL;
    if (graph->nodes.type_count > 1) {
        two_sided = !links_own_type(graph, type);
    } else if (!two_sided) {
        sg_arena scratch = {0};
        uint32_t *links = SG_NEW(ctx, &scratch, uint32_t, graph->adjacency.size);
        if (!links) return scratch.status;
        two_sided = has_only_even_cycles(graph, links);
        sg_arena_free(&scratch);
    }
    *choice = (advice){.name = two_sided ? "rp3" : "ra"};
    if (two_sided || !graph->directed) return SIMGRAPH_OK;

    /* A symmetric measure cannot tell u → v from v → u. Votes can, if nodes have arcs in common. */
    bool sparse = sg_sparse_entries(&graph->adjacency) < 2 * (uint64_t)graph->adjacency.size;
    *choice = (advice){.name = sparse ? "local-path" : "vote", .along_arcs = true};
    return SIMGRAPH_OK;
}

static simgraph_status choose(simgraph_context *ctx, const simgraph_graph *graph, simgraph_job job,
                              int source, int target, advice *choice)
{
    bool both_typed = source != SG_ANY_TYPE && target != SG_ANY_TYPE;
    if (both_typed && source != target)
        return advise_across(ctx, graph, job, source, target, choice);
    if (job != SIMGRAPH_JOB_PREDICT)
        *choice = (advice){.name = job == SIMGRAPH_JOB_PROJECT ? "cn" : "cosine"};
    else if (both_typed && graph->nodes.type_count > 1)
        *choice = (advice){.name = "ra"};
    else
        return advise_links(ctx, graph, source == SG_ANY_TYPE ? target : source, choice);
    return SIMGRAPH_OK;
}

static simgraph_status apply_rules(simgraph_context *ctx, sg_arena *arena,
                                   const simgraph_graph *graph, simgraph_job job, int source,
                                   int target, sg_spec **spec)
{
    bool needs_kinds = job == SIMGRAPH_JOB_PREDICT || job == SIMGRAPH_JOB_PROJECT;
    advice choice = {0};
    simgraph_status status =
        needs_kinds && graph->has_strays ? sg_graph_check_kinds(ctx, graph) : SIMGRAPH_OK;
    if (!status) status = choose(ctx, graph, job, source, target, &choice);
    if (!status) status = sg_spec_parse(ctx, arena, choice.name, spec);
    if (!status && choice.via) status = sg_spec_set(ctx, arena, *spec, "via", choice.via);
    if (!status && graph->directed && !choice.along_arcs)
        status = sg_spec_set(ctx, arena, *spec, "direction", "both");
    return status;
}

simgraph_status sg_link_rule(simgraph_context *ctx, sg_arena *arena, const simgraph_graph *graph,
                             int source_type, int target_type, sg_spec **spec)
{
    return apply_rules(ctx, arena, graph, SIMGRAPH_JOB_PREDICT, source_type, target_type, spec);
}

/* Names a type, unless one is named already or a measure string cannot. */
static simgraph_status name_type(simgraph_context *ctx, sg_arena *arena, sg_spec *spec,
                                 const char *parameter, const char *type)
{
    if (!type || strpbrk(type, "()") || sg_argument_named(spec, parameter)->given)
        return SIMGRAPH_OK;
    return sg_spec_set(ctx, arena, spec, parameter, type);
}

static simgraph_status aim(simgraph_context *ctx, sg_arena *arena, sg_spec *spec,
                           const char *source_type, const char *target_type, uint64_t pair_count)
{
    const sg_argument *goal = sg_argument_named(spec, "goal");
    if (!goal) return SIMGRAPH_OK;
    simgraph_status status = name_type(ctx, arena, spec, "from", source_type);
    if (!status) status = name_type(ctx, arena, spec, "to", target_type);
    if (status || pair_count == 0 || goal->given) return status;
    status = sg_spec_set(ctx, arena, spec, "goal", "pairs");
    if (status || sg_argument_named(spec, "k")->given) return status;
    return sg_spec_set_number(ctx, spec, "k", (double)pair_count);
}

simgraph_status simgraph_measure_aim(simgraph_context *ctx, const char *measure,
                                     const char *source_type, const char *target_type,
                                     uint64_t pair_count, size_t capacity, char *result)
{
    if (!ctx || !measure || !result) return sg_fail_null(ctx);
    sg_arena scratch = {0};
    sg_spec *spec = NULL;
    simgraph_status status = sg_spec_parse(ctx, &scratch, measure, &spec);
    if (!status) status = aim(ctx, &scratch, spec, source_type, target_type, pair_count);
    if (!status) status = sg_spec_export(ctx, spec, capacity, result);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status simgraph_advise(simgraph_context *ctx, const simgraph_graph *graph,
                                simgraph_job job, const char *source_type, const char *target_type,
                                size_t capacity, char *measure)
{
    if (measure && capacity) *measure = '\0';
    if (!ctx || !graph || !measure) return sg_fail_null(ctx);
    if ((unsigned)job > SIMGRAPH_JOB_PREDICT_BY_RULE)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "%d is not a simgraph_job", (int)job);
    int source = SG_ANY_TYPE;
    int target = SG_ANY_TYPE;
    sg_arena scratch = {0};
    sg_spec *spec = NULL;
    simgraph_job rule = job == SIMGRAPH_JOB_PREDICT_BY_RULE ? SIMGRAPH_JOB_PREDICT : job;
    simgraph_status status = sg_graph_find_type(ctx, graph, source_type, &source);
    if (!status) status = sg_graph_find_type(ctx, graph, target_type, &target);
    if (!status) status = apply_rules(ctx, &scratch, graph, rule, source, target, &spec);
    /* Between two types that no link joins, there is nothing to learn from. */
    bool typed = source != SG_ANY_TYPE && target != SG_ANY_TYPE;
    if (!status && job == SIMGRAPH_JOB_PREDICT && (!typed || types_linked(graph, source, target))) {
        status = sg_spec_parse(ctx, &scratch, "auto", &spec);
        if (!status) status = aim(ctx, &scratch, spec, source_type, target_type, 0);
    }
    if (!status) status = sg_spec_export(ctx, spec, capacity, measure);
    sg_arena_free(&scratch);
    return status;
}
