/* simgraph evaluate and simgraph tune, which share a split and a table of results. */
#include "commands/input.h"
#include "plot/results.h"

#include <inttypes.h>
#include <simgraph/tune.h>
#include <stdlib.h>
#include <string.h>

enum { CURVE_POINTS = 201 };

static simgraph_list *read_own_pairs(const job *work, option_id option)
{
    const argument *file = first_use(work->line, option);
    if (!file) return NULL;
    simgraph_list *pairs = read_pairs(work, file, true);
    uint64_t skipped = simgraph_list_skipped(pairs);
    if (skipped)
        warning("%s: pairs left out because the graph lacks one of their nodes: %" PRIu64,
                file->text, skipped);
    if (simgraph_list_count(pairs) == 0) fail("%s lists no pair of the graph's nodes", file->text);
    return pairs;
}

static void report_left_out(const job *work, option_id option, const simgraph_left_out *left_out)
{
    const char *path = option_text(work->line, option);
    if (!path) return;
    const struct {
        uint64_t count;
        const char *reason;
    } reasons[] = {
        {left_out->loops, "they are loops"},
        {left_out->other_types, "they do not join the types of --from and --to"},
        {left_out->links, option == OPTION_TEST
                              ? "they are training edges too (see --remove-test-edges)"
                              : "they are edges"},
        {left_out->repeats, "they are repeats"},
    };
    for (size_t i = 0; i < LENGTH(reasons); i++)
        if (reasons[i].count)
            warning("%s: pairs left out because %s: %" PRIu64, path, reasons[i].reason,
                    reasons[i].count);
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
    if (summary->unrelated)
        warning("candidates between types that no edge joins, which flatter the figures unless "
                "--from and --to leave them out: %" PRIu64,
                summary->unrelated);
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

static simgraph_split *read_and_split(job *work)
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
    };
    if (options.remove_test_edges && !first_use(line, OPTION_TEST))
        fail_usage("--remove-test-edges needs --test FILE");
    read_graph(work);
    simgraph_list *test = read_own_pairs(work, OPTION_TEST);
    simgraph_list *negatives = read_own_pairs(work, OPTION_NEGATIVES);
    if (test) {
        options.test_sources = simgraph_list_sources(test);
        options.test_targets = simgraph_list_targets(test);
        options.test_count = simgraph_list_count(test);
    }
    if (negatives) {
        options.negative_sources = simgraph_list_sources(negatives);
        options.negative_targets = simgraph_list_targets(negatives);
        options.negative_count = simgraph_list_count(negatives);
    }
    simgraph_split *split = NULL;
    check(work, simgraph_split_new(work->ctx, work->graph, &options, &split));
    if (turn_round(work, split, &options)) {
        simgraph_split_free(split);
        check(work, simgraph_split_new(work->ctx, work->graph, &options, &split));
    }
    simgraph_list_free(negatives);
    simgraph_list_free(test);

    const simgraph_split_summary *summary = simgraph_split_summarize(split);
    adopt_types(work, summary);
    report_left_out(work, OPTION_TEST, summary->test_left_out);
    report_left_out(work, OPTION_NEGATIVES, summary->negatives_left_out);
    if (summary->kept_connected)
        note("edges that --keep-connected never hides: %" PRIu64, summary->kept_connected);
    return split;
}

/* Estimates from a sample add the ends of their confidence intervals. */
static bool has_intervals(const job *work)
{
    return first_use(work->line, OPTION_SAMPLE_SOURCES) ||
           first_use(work->line, OPTION_SAMPLE_NEGATIVES);
}

static table start_results(const job *work)
{
    static const char *const exact[] = {"measure", "metric", "mean", "sd", NULL};
    static const char *const sampled[] = {"measure", "metric", "mean", "sd", "low", "high", NULL};
    table results = new_table(work);
    table_start(&results, has_intervals(work) ? sampled : exact);
    return results;
}

static void add_result(const job *work, table *results, const simgraph_result *result)
{
    table_text(results, result->measure);
    table_text(results, result->metric);
    table_number(results, result->mean);
    table_number(results, result->sd);
    if (has_intervals(work)) {
        table_number(results, result->low);
        table_number(results, result->high);
    }
    table_end_row(results);
}

/* Measures that the user chose stay in order; the default set is ranked, metric by metric. */
static void write_evaluation(const job *work, const simgraph_evaluation *evaluation, bool ranked)
{
    uint32_t measure_count = simgraph_evaluation_measure_count(evaluation);
    uint32_t metric_count = simgraph_evaluation_metric_count(evaluation);
    size_t count = (size_t)measure_count * metric_count;
    const simgraph_result **rows = allocate(count, sizeof(const simgraph_result *));
    for (uint32_t measure = 0; measure < measure_count; measure++)
        for (uint32_t metric = 0; metric < metric_count; metric++) {
            const simgraph_result *result = simgraph_evaluation_result(evaluation, measure, metric);
            rows[ranked ? (size_t)metric * measure_count + result->rank - 1
                        : (size_t)measure * metric_count + metric] = result;
        }
    table results = start_results(work);
    for (size_t i = 0; i < count; i++)
        add_result(work, &results, rows[i]);
    table_finish(&results);
    free(rows);
}

/* The caller frees the array. */
static const char **all_texts(const arguments *line, option_id option, uint32_t *count)
{
    const char **texts = allocate(line->option_count, sizeof *texts);
    for (const argument *use = first_use(line, option); use; use = next_use(line, use))
        texts[(*count)++] = use->text;
    return texts;
}

void run_evaluate(job *work)
{
    simgraph_evaluation_options options = {.size = sizeof options,
                                           .curve_points = work->plot.name ? CURVE_POINTS : 0};
    const char **measures = all_texts(work->line, OPTION_MEASURE, &options.measure_count);
    const char **metrics = all_texts(work->line, OPTION_METRIC, &options.metric_count);
    options.measures = measures;
    options.metrics = metrics;

    simgraph_split *split = read_and_split(work);
    for (uint32_t i = 0; i < options.measure_count; i++)
        warn_of_ignored_weights(work, measures[i]);
    simgraph_evaluation *evaluation = NULL;
    check(work, simgraph_evaluate(work->ctx, split, &options, &evaluation));
    if (work->plot.name) draw_curves(&work->plot, evaluation);
    write_evaluation(work, evaluation, options.measure_count == 0);
    simgraph_evaluation_free(evaluation);
    simgraph_split_free(split);
    free(metrics);
    free(measures);
}

/* The measure that predict would use. ra has nothing to tune, so its threshold variant stands in.
 */
static const char *tunable_measure(job *work)
{
    check(work, simgraph_advise(work->ctx, work->graph, SIMGRAPH_JOB_PREDICT, work->source_type,
                                work->target_type, sizeof work->advice, work->advice));
    char direction[16];
    check(work,
          simgraph_measure_get(work->ctx, work->advice, "direction", sizeof direction, direction));
    const simgraph_measure *advised = NULL;
    check(work, simgraph_measure_find(work->ctx, work->advice, &advised));
    if (strcmp(advised->name, "ra") == 0)
        check(work, simgraph_measure_set(work->ctx, "ra1", *direction ? "direction" : NULL,
                                         direction, sizeof work->advice, work->advice));
    note("tuning the measure %s; choose another with -m", work->advice);
    return work->advice;
}

void run_tune(job *work)
{
    simgraph_split *split = read_and_split(work);
    const char *measure = option_text(work->line, OPTION_MEASURE);
    if (!measure) measure = tunable_measure(work);
    warn_of_ignored_weights(work, measure);
    simgraph_tuning *tuning = NULL;
    check(work, simgraph_tune(work->ctx, split, measure, option_text(work->line, OPTION_METRIC),
                              &tuning));
    if (work->plot.name) draw_trials(&work->plot, tuning);

    table results = start_results(work);
    add_result(work, &results, simgraph_tuning_best(tuning));
    const simgraph_trial *trial = NULL;
    if (first_use(work->line, OPTION_TRIALS))
        for (uint32_t i = 0; (trial = simgraph_tuning_trial(tuning, i)); i++)
            if (!trial->best) add_result(work, &results, trial->result);
    table_finish(&results);
    simgraph_tuning_free(tuning);
    simgraph_split_free(split);
}
