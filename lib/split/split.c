/* The life of a split, and its training graphs. */
#include "split/split.h"

#include "base/bits.h"
#include "base/parallel.h"
#include "graph/sides.h"

static simgraph_status check_share(simgraph_context *ctx, const char *setting, double share)
{
    if (share >= 0 && share < 1) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   "%s must be a share between 0 and 1, such as 0.1, not %g", setting, share);
}

/* One method chooses the held-out edges, and only a random one can keep to a forest. */
static simgraph_status check_method(simgraph_context *ctx, const simgraph_split_options *options)
{
    const struct {
        bool given;
        const char *setting;
    } settings[] = {
        {options->test_sources != NULL, "test"},
        {options->latest > 0, "latest"},
        {options->leave_out > 0, "leave-out"},
        {options->holdout > 0, "holdout"},
        {options->keep_connected && options->holdout == 0, "keep-connected"},
        {options->folds > 1 && (options->test_sources || options->latest > 0), "folds"},
        {options->hide_reverse && options->latest > 0, "hide-reverse"},
    };
    const char *method = NULL;
    for (size_t i = 0; i < SG_LENGTH(settings); i++) {
        if (!settings[i].given) continue;
        if (method)
            return sg_fail(
                ctx, SIMGRAPH_ERROR_ARGUMENT,
                SG_SETTING("%s") " gives the held-out edges itself; leave out " SG_SETTING("%s"), method, settings[i].setting);
        method = settings[i].setting;
    }
    if (options->folds != 1 || (method && (options->holdout > 0 || !options->keep_connected)))
        return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT,
                   "one fold leaves nothing to train on; give " SG_SETTING("folds 2") " or more, or " SG_SETTING("holdout"));
}

static simgraph_status check_options(simgraph_context *ctx, const simgraph_split_options *options)
{
    const simgraph_status wrong = SIMGRAPH_ERROR_ARGUMENT;
    if (!options->test_sources != !options->test_targets ||
        !options->negative_sources != !options->negative_targets ||
        (options->test_count && !options->test_sources) ||
        (options->negative_count && !options->negative_sources))
        return sg_fail(ctx, wrong, "a list of test edges or negatives has a NULL array");
    simgraph_status status = check_share(ctx, SG_SETTING("holdout"), options->holdout);
    if (!status) status = check_share(ctx, SG_SETTING("latest"), options->latest);
    if (!status) status = check_method(ctx, options);
    if (status) return status;
    if (!options->test_sources && options->remove_test_edges)
        return sg_fail(ctx, wrong,
                       SG_SETTING("remove-test-edges") " needs the edges of " SG_SETTING("test"));
    if (options->sampled_sources && options->sampled_negatives)
        return sg_fail(ctx, wrong,
                       "give " SG_SETTING("sample-sources") " or " SG_SETTING("sample-negatives") ", not both");
    uint64_t sample = SG_MAX(options->sampled_sources, options->sampled_negatives);
    if (sample > 0 && sample < SG_SAMPLE_GROUPS)
        return sg_fail(ctx, wrong, "a sample of %d gives no confidence interval; take %d or more",
                       (int)sample, SG_SAMPLE_GROUPS);
    return SIMGRAPH_OK;
}

static simgraph_status count_non_edges(simgraph_context *ctx, simgraph_split *split)
{
    const sg_domain *domain = &split->domain;
    for (uint32_t i = 0; i < domain->source_count; i++)
        split->non_edges += sg_domain_unlinked(domain, domain->graph, domain->sources[i]);

    /* Only given or later test edges can be missing from the graph. */
    sg_pairs test = split->held_out[0];
    for (uint64_t i = 0; i < test.count; i++)
        if (!sg_has_arc(domain->graph, test.sources[i], test.targets[i]))
            split->non_edges -= 1U + sg_domain_has_mirror(domain, test.sources[i], test.targets[i]);
    if (split->non_edges > 0) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_INPUT,
                   "every pair is linked or held out, so no candidate could be a wrong guess; "
                   "evaluate on a graph with some unlinked pairs");
}

static const char *type_name(const simgraph_graph *graph, int type)
{
    return type == SG_ANY_TYPE ? NULL : simgraph_graph_type_at(graph, (uint32_t)type);
}

static simgraph_status make_folds(simgraph_context *ctx, const simgraph_split_options *options,
                                  simgraph_split *split)
{
    simgraph_status status = options->test_sources ? sg_split_take_test_edges(ctx, split, options)
                             : options->leave_out  ? sg_split_leave_out(ctx, split)
                                                   : sg_split_at_random(ctx, split);
    for (uint32_t fold = 0; fold < split->summary.folds && !status; fold++) {
        sg_pairs *edges = &split->held_out[fold];
        if (split->options.hide_reverse)
            status = sg_pairs_add_reverses(ctx, &split->arena, &split->domain, true, *edges, edges);
        split->summary.held_out += edges->count;
    }
    return status;
}

static simgraph_status fill(simgraph_context *ctx, simgraph_split_options *options,
                            simgraph_split *split)
{
    const simgraph_graph *graph = split->domain.graph;
    simgraph_status status = sg_domain_new(ctx, &split->arena, graph, options, &split->domain);
    if (status) return status;
    split->options = (simgraph_split_options){
        .size = sizeof split->options,
        .folds = options->folds,
        .holdout = options->holdout,
        .seed = options->seed,
        .keep_connected = options->keep_connected,
        .source_type = type_name(graph, split->domain.source_type),
        .target_type = type_name(graph, split->domain.target_type),
        .sampled_sources = options->sampled_sources,
        .sampled_negatives = options->sampled_negatives,
        .latest = options->latest,
        .leave_out = options->leave_out,
        .hide_reverse = options->hide_reverse && graph->directed,
    };
    split->summary.source_type = split->options.source_type;
    split->summary.target_type = split->options.target_type;
    split->summary.test_left_out = &split->test_left_out;
    split->summary.negatives_left_out = &split->negatives_left_out;

    sg_arena scratch = {0};
    if (options->latest > 0) status = sg_split_cut(ctx, &scratch, split, options);
    if (!status) status = make_folds(ctx, options, split);
    if (!status) status = count_non_edges(ctx, split);
    if (!status && options->negative_sources) status = sg_split_take_negatives(ctx, split, options);
    sg_arena_free(&scratch);
    split->summary.graph = split->domain.graph;
    split->summary.unrelated = split->domain.unrelated;
    sg_split_list_warnings(split);
    return status;
}

simgraph_status simgraph_split_new(simgraph_context *ctx, const simgraph_graph *graph,
                                   const simgraph_split_options *options, simgraph_split **split)
{
    if (split) *split = NULL;
    if (!ctx || !graph || !split) return sg_fail_null(ctx);
    simgraph_split_options given;
    simgraph_status status = sg_copy_options(ctx, options, &given, sizeof given);
    if (!status) status = check_options(ctx, &given);
    if (!status) status = sg_graph_check_kinds(ctx, graph);
    if (!status) status = sg_graph_plain(ctx, graph, &graph);
    if (status) return status;

    sg_arena arena = {0};
    simgraph_split *made = SG_NEW(ctx, &arena, simgraph_split, 1);
    if (!made) return arena.status;
    *made = (simgraph_split){.domain.graph = sg_graph_retain(graph), .arena = arena};
    status = fill(ctx, &given, made);
    if (status)
        simgraph_split_free(made);
    else
        *split = made;
    return status;
}

void simgraph_split_free(simgraph_split *split)
{
    if (!split) return;
    simgraph_graph_free((simgraph_graph *)split->domain.graph);
    sg_arena_free(&split->arena);
}

const simgraph_split_summary *simgraph_split_summarize(const simgraph_split *split)
{
    return split ? &split->summary : NULL;
}

uint64_t simgraph_split_held_out(const simgraph_split *split, uint32_t fold,
                                 const simgraph_node **sources, const simgraph_node **targets)
{
    sg_pairs pairs = split && fold < split->summary.folds ? split->held_out[fold] : (sg_pairs){0};
    if (sources) *sources = pairs.sources;
    if (targets) *targets = pairs.targets;
    return pairs.count;
}

/* Finds where the graph stores the held-out edges and their mirrors. */
typedef struct edge_search {
    const simgraph_graph *graph;
    bool with_reverses;
    sg_pairs edges;
    uint64_t *entries; /* two for each edge */
} edge_search;

static void find_edges(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    enum { AHEAD = 8 };
    (void)worker;
    const edge_search *self = data;
    const sg_sparse *matrix = &self->graph->adjacency;
    const simgraph_node *sources = self->edges.sources;
    const simgraph_node *targets = self->edges.targets;
    for (uint64_t i = begin; i < end; i++) {
        __builtin_prefetch(matrix->indices + matrix->offsets[targets[SG_MIN(i + AHEAD, end - 1)]]);
        uint64_t entry = self->entries[2 * i] = sg_find_entry(matrix, sources[i], targets[i]);
        self->entries[2 * i + 1] =
            self->with_reverses ? sg_find_entry(matrix, targets[i], sources[i]) : entry;
    }
}

/* Sets the bits of the entries that are not held out. */
static simgraph_status mark_training(simgraph_context *ctx, sg_arena *scratch,
                                     const simgraph_split *split, sg_pairs test, uint64_t *bits)
{
    enum { GRAIN = 1024, STEPS_PER_EDGE = 64 };
    const simgraph_graph *graph = split->domain.graph;
    edge_search search = {graph, !graph->directed || split->options.hide_reverse, test,
                          SG_NEW(ctx, scratch, uint64_t, 2 * test.count)};
    if (scratch->status) return scratch->status;
    uint32_t workers = sg_workers(ctx, STEPS_PER_EDGE * (double)test.count);
    simgraph_status status =
        sg_parallel_for(ctx, (sg_loop){test.count, GRAIN, workers, NULL, find_edges, &search});
    if (status) return status;
    for (uint64_t i = 0; i < 2 * test.count; i++)
        sg_bit_set(bits, search.entries[i]);
    sg_free(scratch, search.entries);

    uint64_t entries = sg_sparse_entries(&graph->adjacency);
    for (uint64_t word = 0; word <= entries / 64; word++)
        bits[word] = ~bits[word];
    bits[entries / 64] &= ((uint64_t)1 << (entries % 64)) - 1;
    return SIMGRAPH_OK;
}

simgraph_status simgraph_split_training(simgraph_context *ctx, const simgraph_split *split,
                                        uint32_t fold, simgraph_graph **training)
{
    if (training) *training = NULL;
    if (!ctx || !split || !training) return sg_fail_null(ctx);
    if (fold >= split->summary.folds)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "fold %u is out of range: the split has %u",
                       fold, split->summary.folds);
    const simgraph_graph *graph = split->domain.graph;
    uint64_t entries = sg_sparse_entries(&graph->adjacency);
    sg_arena scratch = {0};
    uint64_t *bits = SG_NEW_ZEROED(ctx, &scratch, uint64_t, entries / 64 + 1);
    if (!bits) return scratch.status;

    simgraph_status status = mark_training(ctx, &scratch, split, split->held_out[fold], bits);
    if (!status) status = sg_graph_select(ctx, graph, bits, training);
    sg_arena_free(&scratch);
    return status;
}
