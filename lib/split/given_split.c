/* The caller's own test edges and negatives. Each pair is kept, or counted with its reason. */
#include "split/split.h"

#include <inttypes.h>

typedef struct pair_list {
    const char *name;
    uint64_t count;
    const simgraph_node *sources;
    const simgraph_node *targets;
    bool may_be_linked;
    const sg_sparse *held_out; /* further links, or NULL */
    simgraph_left_out *left_out;
} pair_list;

/* Returns the counter of the reason to leave a pair out, or else NULL and the packed pair. */
static uint64_t *screen(const sg_domain *domain, const pair_list *list, simgraph_node source,
                        simgraph_node target, uint64_t *packed)
{
    simgraph_left_out *left_out = list->left_out;
    if (source == SIMGRAPH_NO_NODE || target == SIMGRAPH_NO_NODE) return &left_out->unknown_nodes;
    if (source == target) return &left_out->loops;
    bool as_given = sg_domain_lists(domain, source, target);
    if (!as_given && !sg_domain_has_mirror(domain, source, target)) return &left_out->other_types;
    simgraph_node from = as_given ? source : target;
    simgraph_node to = as_given ? target : source;
    if ((!list->may_be_linked && sg_has_arc(domain->graph, from, to)) ||
        (list->held_out && sg_vector_has(sg_sparse_row(list->held_out, from), to)))
        return &left_out->links;
    *packed = sg_pair_pack(from, to);
    return NULL;
}

static simgraph_status fail_empty(simgraph_context *ctx, const pair_list *list)
{
    const simgraph_left_out *left_out = list->left_out;
    if (list->count == 0)
        return sg_fail(ctx, SIMGRAPH_ERROR_INPUT, "the list of %s is empty", list->name);
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                   "none of the %" PRIu64 " %s is a candidate: %" PRIu64
                   " name an unknown node, %" PRIu64 " are loops, %" PRIu64
                   " join other types and %" PRIu64 " are links already%s",
                   list->count, list->name, left_out->unknown_nodes, left_out->loops,
                   left_out->other_types, left_out->links,
                   left_out->links && !list->held_out
                   ? "; " SG_SETTING("remove-test-edges") " takes those out of the training graph"
                   : "");
}

static simgraph_status take(simgraph_context *ctx, simgraph_split *split, const pair_list *list,
                            sg_pairs *pairs)
{
    const sg_domain *domain = &split->domain;
    uint32_t node_count = domain->graph->adjacency.size;
    uint64_t *packed = SG_NEW(ctx, &split->arena, uint64_t, list->count);
    if (!packed) return split->arena.status;
    uint64_t kept = 0;
    for (uint64_t i = 0; i < list->count; i++) {
        simgraph_node source = list->sources[i];
        simgraph_node target = list->targets[i];
        if ((source >= node_count && source != SIMGRAPH_NO_NODE) ||
            (target >= node_count && target != SIMGRAPH_NO_NODE))
            return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                           "the pair (%u, %u) at position %" PRIu64
                           " of the %s is out of range: the graph has %u nodes",
                           source, target, i, list->name, node_count);
        uint64_t *reason = screen(domain, list, source, target, &packed[kept]);
        ++*(reason ? reason : &kept);
    }
    if (kept == 0) return fail_empty(ctx, list);
    simgraph_status status = sg_pairs_unpack(ctx, &split->arena, kept, packed, pairs);
    list->left_out->repeats = kept - pairs->count;
    sg_free(&split->arena, packed);
    return status;
}

simgraph_status sg_split_take_test_edges(simgraph_context *ctx, simgraph_split *split,
                                         const simgraph_split_options *options)
{
    split->held_out = SG_NEW_ZEROED(ctx, &split->arena, sg_pairs, 1);
    if (!split->held_out) return split->arena.status;
    pair_list list = {.name = "test edges",
                      .count = options->test_count,
                      .sources = options->test_sources,
                      .targets = options->test_targets,
                      .may_be_linked = options->remove_test_edges,
                      .left_out = &split->test_left_out};
    simgraph_status status = take(ctx, split, &list, split->held_out);
    split->summary.folds = 1;
    return status;
}

simgraph_status sg_split_take_negatives(simgraph_context *ctx, simgraph_split *split,
                                        const simgraph_split_options *options)
{
    /* With several folds, the held-out edges are the graph's own, and are screened as such. */
    sg_arena scratch = {0};
    sg_sparse held_out;
    simgraph_status status = sg_pairs_matrix(ctx, &scratch, split->domain.graph->adjacency.size,
                                             split->held_out[0], &held_out);
    pair_list list = {.name = "negatives",
                      .count = options->negative_count,
                      .sources = options->negative_sources,
                      .targets = options->negative_targets,
                      .held_out = &held_out,
                      .left_out = &split->negatives_left_out};
    if (!status) status = take(ctx, split, &list, &split->negatives);
    split->summary.negatives = split->negatives.count;
    sg_arena_free(&scratch);
    return status;
}

static void warn(simgraph_split *split, simgraph_split_warning warning)
{
    if (warning.count) split->warnings[split->summary.warning_count++] = warning;
}

static void warn_of_list(simgraph_split *split, const char *list, const simgraph_left_out *left_out)
{
    bool test = left_out == &split->test_left_out;
#define BECAUSE "pairs left out because "
    const simgraph_split_warning reasons[] = {
        {list, BECAUSE "the graph lacks one of their nodes", NULL, left_out->unknown_nodes},
        {list, BECAUSE "they are loops", NULL, left_out->loops},
        {list, BECAUSE "they do not join the source and target types", NULL, left_out->other_types},
        {list, test ? BECAUSE "they are training edges too" : BECAUSE "they are edges",
         test ? "remove-test-edges" : NULL, left_out->links},
        {list, BECAUSE "they are repeats", NULL, left_out->repeats},
    };
    for (size_t i = 0; i < SG_LENGTH(reasons); i++)
        warn(split, reasons[i]);
}

/* A split by time leaves out old pairs and new nodes by its nature, so those are no warning. */
void sg_split_list_warnings(simgraph_split *split)
{
    split->summary.warnings = split->warnings;
    warn(split, (simgraph_split_warning){
                    .text = "candidates between types that no edge joins, which flatter the "
                            "figures unless the source and target types leave them out",
                    .setting = "from",
                    .count = split->domain.unrelated});
    if (split->options.latest == 0) warn_of_list(split, "test", &split->test_left_out);
    warn_of_list(split, "negatives", &split->negatives_left_out);
}
