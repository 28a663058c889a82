/* An evaluation has a chart for each metric, with the measures in order of the first metric, and
 * then its curves. A tuning shows the mean in a band that is its interval, and marks the best. */
#include "plot/results.h"

#include "plot/chart.h"
#include "process/fail.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NAME_LIMIT = 48,
    LEGEND_TOP = 52,
    LEGEND_LINE = 20,
    CAPTION_HEIGHT = 24,
    CHARTS_ACROSS = 3,
    MARGIN = 56
};

static const char *ranking_words(const simgraph_result *result)
{
    if (strcmp(result->ranking, "overall") == 0) return "over all pairs";
    if (strstr(result->metric, "coverage")) return "over the sources' lists";
    return strcmp(result->ranking, "negatives") == 0 ? "against the negatives" : "for each source";
}

/* A measure's row, and the look of its curves. */
static size_t series_of(const simgraph_evaluation *evaluation, uint32_t measure)
{
    return simgraph_evaluation_result(evaluation, measure, 0)->rank - 1;
}

static void draw_metric(chart frame, const simgraph_evaluation *evaluation, uint32_t metric)
{
    double least = 1;
    double most = 0;
    for (uint32_t i = 0; i < frame.rows; i++) {
        least = fmin(least, simgraph_evaluation_result(evaluation, i, metric)->ci_low);
        most = fmax(most, simgraph_evaluation_result(evaluation, i, metric)->ci_high);
    }
    const simgraph_result *result = simgraph_evaluation_result(evaluation, 0, metric);
    frame.x = fitted_axis(result->lower_is_better ? "mean and 95% interval; lower is better"
                                                  : "mean and 95% interval",
                          least, most, false);
    frame.y = (axis){NULL, 0, 1, false};
    buffer title = {0};
    buffer_format(&title, "%s, %s", result->metric, ranking_words(result));
    chart_frame(&frame, buffer_string(&title));
    buffer_free(&title);
    for (uint32_t i = 0; i < frame.rows; i++) {
        result = simgraph_evaluation_result(evaluation, i, metric);
        chart_interval(&frame, series_of(evaluation, i), result->mean, result->ci_low,
                       result->ci_high);
        if (metric % CHARTS_ACROSS == 0)
            chart_row_name(&frame, series_of(evaluation, i), result->measure, NAME_LIMIT);
    }
}

static void draw_recall(chart frame, const simgraph_evaluation *evaluation)
{
    uint32_t depth = simgraph_evaluation_curve(evaluation, 0)->depth;
    double *depths = allocate(depth, sizeof *depths);
    for (uint32_t i = 0; i < depth; i++)
        depths[i] = i + 1;
    double most = 1e-5;
    const simgraph_curve *curve = NULL;
    for (uint32_t i = 0; (curve = simgraph_evaluation_curve(evaluation, i)); i++)
        most = fmax(most, curve->recall_at[depth - 1]);
    frame.x = (axis){"K", 0, MAX(depth, 7), false};
    frame.y = fitted_axis("recall@K", 0, most, false);
    chart_frame(&frame, "Recall against K, for each source");
    for (uint32_t i = 0; (curve = simgraph_evaluation_curve(evaluation, i)); i++)
        chart_line(&frame, series_of(evaluation, i), depth, depths, curve->recall_at);
    free(depths);
}

static void draw_overall_curves(chart precision, const simgraph_evaluation *evaluation)
{
    double most = 1e-5;
    const simgraph_curve *curve = NULL;
    for (uint32_t i = 0; (curve = simgraph_evaluation_curve(evaluation, i)); i++)
        for (uint32_t j = 0; j < curve->count; j++)
            most = fmax(most, curve->precision[j]);
    chart roc = precision;
    roc.left += CHART_WIDTH;
    precision.x = (axis){"recall", 0, 1, false};
    precision.y = fitted_axis("precision", 0, most, false);
    roc.x = (axis){"false positive rate", 0, 1, false};
    roc.y = (axis){"true positive rate", 0, 1, false};
    chart_frame(&precision, "Precision and recall, over all pairs");
    chart_frame(&roc, "ROC, over all pairs");
    chart_diagonal(&roc);
    for (uint32_t i = 0; (curve = simgraph_evaluation_curve(evaluation, i)); i++) {
        chart_line(&precision, series_of(evaluation, i), curve->count, curve->recall,
                   curve->precision);
        chart_line(&roc, series_of(evaluation, i), curve->count, curve->false_positive_rate,
                   curve->recall);
    }
}

void draw_evaluation(destination *file, const simgraph_evaluation *evaluation)
{
    uint32_t count = simgraph_evaluation_measure_count(evaluation);
    uint32_t metrics = simgraph_evaluation_metric_count(evaluation);
    double widest = 0;
    for (uint32_t i = 0; i < count; i++)
        widest = fmax(widest, svg_text_width(simgraph_evaluation_result(evaluation, i, 0)->measure,
                                             NAME_LIMIT));
    bool overall = false;
    for (uint32_t i = 0; i < metrics; i++)
        overall |= strcmp(simgraph_evaluation_result(evaluation, 0, i)->ranking, "overall") == 0;
    bool per_source = simgraph_evaluation_curve(evaluation, 0)->depth > 0;
    uint32_t curves = per_source + 2U * overall;
    uint32_t bands = (metrics + CHARTS_ACROSS - 1) / CHARTS_ACROSS;
    buffer svg = {0};
    chart frame = {
        .svg = &svg, .left = fmax(widest - MARGIN, 0), .top = bands * chart_height(count)};
    double legend = frame.left + curves * CHART_WIDTH;
    svg_open(&svg,
             fmax(frame.left + MIN(metrics, CHARTS_ACROSS) * CHART_WIDTH, legend + widest) + MARGIN,
             frame.top + (curves ? MAX(CHART_HEIGHT, LEGEND_TOP + LEGEND_LINE * count) : 0),
             "Evaluation");
    for (uint32_t i = 0; i < metrics; i++) {
        uint32_t band = i / CHARTS_ACROSS;
        draw_metric((chart){.svg = &svg,
                            .left = frame.left + i % CHARTS_ACROSS * CHART_WIDTH,
                            .top = band * chart_height(count),
                            .rows = count},
                    evaluation, i);
    }
    if (per_source) draw_recall(frame, evaluation);
    frame.left += per_source * CHART_WIDTH;
    if (overall) draw_overall_curves(frame, evaluation);
    for (uint32_t i = 0; curves && i < count; i++) {
        size_t series = series_of(evaluation, i);
        point entry = {legend, frame.top + LEGEND_TOP + LEGEND_LINE * (double)series};
        chart_legend(&svg, entry, series, simgraph_evaluation_result(evaluation, i, 0)->measure,
                     NAME_LIMIT);
    }
    svg_save(&svg, file);
}

/* The position after the last trial of the same parameter as the trial at `first`. */
static uint32_t end_of_parameter(const simgraph_tuning *tuning, uint32_t first)
{
    const char *parameter = simgraph_tuning_trial(tuning, first)->parameter;
    uint32_t end = first;
    while (simgraph_tuning_trial(tuning, end) &&
           strcmp(simgraph_tuning_trial(tuning, end)->parameter, parameter) == 0)
        end++;
    return end;
}

static void draw_parameter(chart frame, const simgraph_tuning *tuning, uint32_t first, uint32_t end)
{
    size_t count = end - first;
    double *x = allocate(4 * count, sizeof *x);
    double *mean = x + count;
    double *low = mean + count;
    double *high = low + count;
    point least = {INFINITY, INFINITY};
    point most = {-INFINITY, -INFINITY};
    const simgraph_trial *trial = NULL;
    for (uint32_t i = 0; i < count; i++) {
        trial = simgraph_tuning_trial(tuning, first + i);
        x[i] = trial->threshold > 0 ? trial->threshold : trial->value;
        mean[i] = trial->result->mean;
        low[i] = trial->result->ci_low;
        high[i] = trial->result->ci_high;
        least = (point){fmin(least.x, x[i]), fmin(least.y, low[i])};
        most = (point){fmax(most.x, x[i]), fmax(most.y, high[i])};
    }
    trial = simgraph_tuning_trial(tuning, first);
    const char *parameter = trial->threshold > 0 ? "threshold" : trial->parameter;
    frame.x = fitted_axis(parameter, least.x, most.x, least.x > 0 && most.x >= 20 * least.x);
    frame.y = fitted_axis(trial->result->metric, least.y, most.y, false);

    buffer title = {0};
    buffer_format(&title, "%s against %s", trial->result->metric, parameter);
    chart_frame(&frame, buffer_string(&title));
    chart_band(&frame, count, x, low, high);
    chart_line(&frame, 0, count, x, mean);
    for (uint32_t i = 0; i < count; i++)
        chart_dot(&frame, (point){x[i], mean[i]}, simgraph_tuning_trial(tuning, first + i)->best);
    buffer_free(&title);
    free(x);
}

void draw_trials(destination *file, const simgraph_tuning *tuning)
{
    double width = 0;
    for (uint32_t i = 0; simgraph_tuning_trial(tuning, i); i = end_of_parameter(tuning, i))
        width += CHART_WIDTH;
    const simgraph_result *best = simgraph_tuning_best(tuning);
    buffer caption = {0};
    buffer_format(&caption, "Best: %s, with %.4g %s. The band is a 95%% interval.", best->measure,
                  best->mean, ranking_words(best));
    const size_t caption_limit = 160;
    double caption_width = svg_text_width(caption.bytes, caption_limit);

    buffer svg = {0};
    svg_open(&svg, fmax(width, caption_width + 32), CHART_HEIGHT + CAPTION_HEIGHT, best->measure);
    chart frame = {.svg = &svg};
    for (uint32_t i = 0; simgraph_tuning_trial(tuning, i); i = end_of_parameter(tuning, i)) {
        draw_parameter(frame, tuning, i, end_of_parameter(tuning, i));
        frame.left += CHART_WIDTH;
    }
    svg_text(&svg, (point){16, CHART_HEIGHT + 6}, TEXT_LEFT, caption.bytes, caption_limit);
    buffer_free(&caption);
    svg_save(&svg, file);
}
