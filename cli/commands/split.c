/* From options to a split. */
#include "commands/split.h"

#include "commands/input.h"

#include <inttypes.h>
#include <simgraph/times.h>
#include <stdlib.h>
#include <string.h>

/* The caller's test edges or negatives. A row with an unknown node is kept as SIMGRAPH_NO_NODE, for
 * the split to count. The caller frees the array, which has the sources and then the targets. */
static simgraph_node *read_own_pairs(const job *work, option_id option, uint64_t *count)
{
    const argument *file = first_use(work->line, option);
    if (!file) return NULL;
    simgraph_list *pairs = read_pairs(work, file, true);
    uint64_t known = simgraph_list_count(pairs);
    if (known == 0) fail("%s lists no pair of the graph's nodes", file->text);
    *count = known + simgraph_list_skipped(pairs);
    simgraph_node *ends = allocate(2 * *count, sizeof *ends);
    for (uint64_t i = 0; i < *count; i++) {
        ends[i] = i < known ? simgraph_list_sources(pairs)[i] : SIMGRAPH_NO_NODE;
        ends[*count + i] = i < known ? simgraph_list_targets(pairs)[i] : SIMGRAPH_NO_NODE;
    }
    simgraph_list_free(pairs);
    return ends;
}

static void report(const job *work, const simgraph_split_summary *summary)
{
    for (uint32_t i = 0; i < summary->warning_count; i++) {
        const simgraph_split_warning *each = &summary->warnings[i];
        buffer text = {0};
        if (each->list)
            buffer_format(&text, "%s: ",
                          option_text(work->line, strcmp(each->list, "test") == 0
                                                      ? OPTION_TEST
                                                      : OPTION_NEGATIVES));
        buffer_add(&text, each->text);
        if (each->setting) buffer_format(&text, " (see --%s)", each->setting);
        warning("%s: %" PRIu64, buffer_string(&text), each->count);
        buffer_free(&text);
    }
    if (summary->kept_connected)
        note("edges that --keep-connected never hides: %" PRIu64, summary->kept_connected);
    if (!first_use(work->line, OPTION_LATEST)) return;
    char cut[SIMGRAPH_TIME_SIZE];
    check(work, simgraph_time_format(work->ctx, summary->cut, simgraph_graph_has_dates(work->graph),
                                     cut));
    note("testing %" PRIu64 " new pairs from %s on; not %" PRIu64 " with a new node, nor %" PRIu64
         " that were linked before",
         summary->held_out, cut, summary->test_left_out->unknown_nodes,
         summary->test_left_out->links);
}

/* The split may have taken types that the command line leaves open. */
static void adopt_types(job *work, const simgraph_split_summary *summary)
{
    if ((summary->source_type && !work->source_type) ||
        (summary->target_type && !work->target_type))
        note("predicting links from %s to %s; choose others with --from and --to",
             summary->source_type, summary->target_type);
    work->source_type = summary->source_type;
    work->target_type = summary->target_type;
}

/* An undirected graph does not know which end of a relation came first, but --types does. Returns
 * whether the split took the relation backwards, and then turns it round in the options. */
static bool turn_round(const job *work, const simgraph_split *split,
                       simgraph_split_options *options)
{
    const simgraph_split_summary *taken = simgraph_split_summarize(split);
    if (work->source_type || work->target_type || !taken->source_type ||
        strcmp(taken->source_type, taken->target_type) == 0 ||
        simgraph_graph_is_directed(work->graph))
        return false;
    for (const argument *file = first_use(work->line, OPTION_WITH); file;
         file = next_use(work->line, file)) {
        const argument *types = use_on_file(work->line, file, OPTION_TYPES);
        if (types && types->second && strcmp(types->text, taken->target_type) == 0 &&
            strcmp(types->second, taken->source_type) == 0) {
            options->source_type = types->text;
            options->target_type = types->second;
            return true;
        }
    }
    return false;
}

simgraph_split *read_and_split(job *work)
{
    const arguments *line = work->line;
    simgraph_split_options options = {
        .size = sizeof options,
        .folds = (uint32_t)option_count(line, OPTION_FOLDS),
        .holdout = option_number(line, OPTION_HOLDOUT),
        .seed = option_count(line, OPTION_SEED),
        .keep_connected = first_use(line, OPTION_KEEP_CONNECTED) != NULL,
        .source_type = work->source_type,
        .target_type = work->target_type,
        .remove_test_edges = first_use(line, OPTION_REMOVE_TEST_EDGES) != NULL,
        .sampled_sources = (uint32_t)option_count(line, OPTION_SAMPLE_SOURCES),
        .sampled_negatives = option_count(line, OPTION_SAMPLE_NEGATIVES),
        .latest = option_number(line, OPTION_LATEST),
        .leave_out = (uint32_t)option_count(line, OPTION_LEAVE_OUT),
        .hide_reverse = first_use(line, OPTION_HIDE_REVERSE) != NULL,
    };
    if (options.remove_test_edges && !first_use(line, OPTION_TEST))
        fail_usage("--remove-test-edges needs --test FILE");
    read_graph(work);
    simgraph_node *test = read_own_pairs(work, OPTION_TEST, &options.test_count);
    simgraph_node *negatives = read_own_pairs(work, OPTION_NEGATIVES, &options.negative_count);
    options.test_sources = test;
    options.test_targets = test ? test + options.test_count : NULL;
    options.negative_sources = negatives;
    options.negative_targets = negatives ? negatives + options.negative_count : NULL;
    simgraph_split *split = NULL;
    check(work, simgraph_split_new(work->ctx, work->graph, &options, &split));
    if (turn_round(work, split, &options)) {
        simgraph_split_free(split);
        check(work, simgraph_split_new(work->ctx, work->graph, &options, &split));
    }
    free(negatives);
    free(test);

    const simgraph_split_summary *summary = simgraph_split_summarize(split);
    adopt_types(work, summary);
    report(work, summary);
    return split;
}
