/* simgraph evaluate and simgraph tune, which share a table of results. */
#include "commands/input.h"
#include "commands/split.h"
#include "plot/results.h"

#include <math.h>
#include <simgraph/tune.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CURVE_POINTS = 201, LEAST_DEPTH = 20, MOST_DEPTH = 1000 };

/* A sample adds the interval for what ranking every candidate would give. */
static bool is_sampled(const job *work)
{
    return first_use(work->line, OPTION_SAMPLE_SOURCES) ||
           first_use(work->line, OPTION_SAMPLE_NEGATIVES);
}

static table start_results(const job *work)
{
#define LAST_COLUMNS \
    "ci_low", "ci_high", "difference", "difference_low", "difference_high", "ranking", NULL
    static const char *const exact[] = {"measure", "metric", "mean", "sd", LAST_COLUMNS};
    static const char *const sampled[] = {"measure", "metric", "mean",      "sd",
                                          "low",     "high",   LAST_COLUMNS};
    table results = new_table(work);
    table_start(&results, is_sampled(work) ? sampled : exact);
    return results;
}

/* A terminal shows four digits, which fit its width, and no sd of a single fold. */
static void add_figure(table *results, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.4g", value);
    table_number(results, results->format == FORMAT_ALIGNED ? strtod(text, NULL) : value);
}

static void add_result(const job *work, table *results, const simgraph_result *result)
{
    table_text(results, result->measure);
    table_text(results, result->metric);
    add_figure(results, result->mean);
    add_figure(results,
               results->format == FORMAT_ALIGNED && result->fold_count == 1 ? NAN : result->sd);
    if (is_sampled(work)) {
        add_figure(results, result->low);
        add_figure(results, result->high);
    }
    add_figure(results, result->ci_low);
    add_figure(results, result->ci_high);
    add_figure(results, result->difference);
    add_figure(results, result->difference_low);
    add_figure(results, result->difference_high);
    table_text(results, result->ranking);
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

/* The curve of recall reaches the deepest K that a metric names. */
static uint32_t recall_depth(uint32_t count, const char *const *metrics)
{
    double depth = LEAST_DEPTH;
    for (uint32_t i = 0; i < count; i++)
        if (strchr(metrics[i], '@') && strncmp(metrics[i], "precision", strlen("precision")) != 0)
            depth = fmax(depth, strtod(strchr(metrics[i], '@') + 1, NULL));
    return (uint32_t)fmin(depth, MOST_DEPTH);
}

/* Each file of --scores is an outside model, whose list is its `user`. It can name only the nodes
 * that training has. */
static simgraph_outside_model *read_outside_models(const job *work, const simgraph_split *split,
                                                   uint32_t *count)
{
    job training = *work;
    training.graph = (simgraph_graph *)simgraph_split_summarize(split)->graph;
    simgraph_outside_model *models = allocate(work->line->option_count, sizeof *models);
    for (const argument *file = first_use(work->line, OPTION_SCORES); file;
         file = next_use(work->line, file)) {
        simgraph_list *list = read_scores(&training, file);
        if (simgraph_list_count(list) == 0) fail("%s lists no pair", file->text);
        if (!simgraph_list_weights(list))
            note("%s has no scores, so it is taken as ranked lists, best first", file->text);
        models[(*count)++] =
            (simgraph_outside_model){.name = file->text,
                                     .user = list,
                                     .scores = {.count = simgraph_list_count(list),
                                                .sources = simgraph_list_sources(list),
                                                .targets = simgraph_list_targets(list),
                                                .scores = simgraph_list_weights(list)}};
    }
    return models;
}

static void evaluate(job *work, const simgraph_split *split)
{
    simgraph_evaluation_options options = {.size = sizeof options};
    const char **measures = all_texts(work->line, OPTION_MEASURE, &options.measure_count);
    const char **metrics = all_texts(work->line, OPTION_METRIC, &options.metric_count);
    simgraph_outside_model *outside =
        read_outside_models(work, split, &options.outside_model_count);
    options.measures = measures;
    options.metrics = metrics;
    options.outside_models = outside;
    if (work->plot.name) {
        options.curve_points = CURVE_POINTS;
        options.recall_depth = recall_depth(options.metric_count, metrics);
    }
    for (uint32_t i = 0; i < options.measure_count; i++)
        warn_of_ignored_weights(work, measures[i]);
    simgraph_evaluation *evaluation = NULL;
    check(work, simgraph_evaluate(work->ctx, split, &options, &evaluation));
    if (work->plot.name) draw_evaluation(&work->plot, evaluation);
    write_evaluation(work, evaluation, options.measure_count == 0);
    simgraph_evaluation_free(evaluation);
    for (uint32_t i = 0; i < options.outside_model_count; i++)
        simgraph_list_free(outside[i].user);
    free(outside);
    free(metrics);
    free(measures);
}

void run_evaluate(job *work)
{
    const char *prefix = option_text(work->line, OPTION_WRITE_SPLIT);
    if (prefix && first_use(work->line, OPTION_OUTPUT))
        fail_usage("--write-split names its own files; leave out -o");
    simgraph_split *split = read_and_split(work);
    if (prefix)
        write_split(work, split, prefix);
    else
        evaluate(work, split);
    simgraph_split_free(split);
}

/* The measure that predict would use. ra has nothing to tune, so its threshold variant stands in.
 */
static const char *tunable_measure(job *work)
{
    check(work,
          simgraph_advise(work->ctx, work->graph, SIMGRAPH_JOB_PREDICT_BY_RULE, work->source_type,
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
