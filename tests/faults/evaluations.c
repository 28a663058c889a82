/* Splits, evaluation and tuning. */
#include "base/context.h"
#include "scenarios.h"

#include <stdio.h>

typedef struct study {
    const char *name;
    simgraph_split_options split;
    const char *measure;
    const char *metrics[4];
    bool tuned;
    bool timed;
    bool with_outside_model;
} study;

static const simgraph_node ones[] = {0, 2, 4, 6, 8, 10};
static const simgraph_node others[] = {11, 13, 15, 17, 19, 21};

static const study studies[] = {
    {"overall metrics",
     {.folds = 2},
     "ra",
     .metrics = {"auc", "precision@50%", "average-precision"}},
    {"a measure that ranks every pair", {.folds = 2}, "pearson", .metrics = {"auc", "mrr"}},
    {"a global measure",
     {.holdout = 0.2, .keep_connected = true},
     "pinv",
     .metrics = {"auc", "ndcg@3"}},
    {"typed metrics",
     {.holdout = 0.25, .source_type = "person", .target_type = "movie"},
     "rp3",
     .metrics = {"recall@3", "agreement", "percentile"}},
    {"given edges",
     {.test_sources = ones,
      .test_targets = others,
      .test_count = 4,
      .remove_test_edges = true,
      .negative_sources = ones,
      .negative_targets = others + 1,
      .negative_count = 5},
     "aa",
     .metrics = {"hits@2"}},
    {"sampled sources", {.holdout = 0.3, .sampled_sources = 20}, "katz", .metrics = {"auc", "mrr"}},
    {"sampled negatives", {.holdout = 0.3, .sampled_negatives = 50}, "katz", .metrics = {"auc"}},
    {"a split by time",
     {.latest = 0.3, .negative_sources = ones, .negative_targets = others, .negative_count = 6},
     "ra",
     .metrics = {"mrr", "coverage@2"},
     .timed = true},
    {"leave one out",
     {.leave_out = 1},
     "cn",
     .metrics = {"map@3", "auc"},
     .with_outside_model = true},
    {"auto", {.holdout = 0.3}, "ra1:threshold=auto", .metrics = {"auc"}},
    {"tuning", {.holdout = 0.3}, "rp3", .metrics = {"recall@5"}, .tuned = true},
};

static void evaluate(trial *self, const study *plan, const simgraph_split *split)
{
    simgraph_evaluation_options options = {.size = sizeof options,
                                           .measures = &plan->measure,
                                           .measure_count = 1,
                                           .metrics = plan->metrics,
                                           .curve_points = plan == studies ? 5 : 0};
    const simgraph_outside_model outside = {
        "lists", .scores = {.count = SG_LENGTH(ones), .sources = ones, .targets = others}};
    options.outside_models = &outside;
    options.outside_model_count = plan->with_outside_model;
    options.recall_depth = plan->with_outside_model ? 3 : 0;
    while (plan->metrics[options.metric_count])
        options.metric_count++;
    simgraph_evaluation *evaluation = NULL;
    persist(self, simgraph_evaluate(self->ctx, split, &options, &evaluation));
    record(self, simgraph_evaluation_measure_count(evaluation));
    for (uint32_t i = 0; i < simgraph_evaluation_metric_count(evaluation); i++) {
        const simgraph_result *result = simgraph_evaluation_result(evaluation, 0, i);
        record_all(self, result->fold_count, result->values);
        record(self, result->ci_low);
        if (result->tuned) record_text(self, result->tuned[0]);
    }
    const simgraph_curve *curve = simgraph_evaluation_curve(evaluation, 0);
    if (curve) record_all(self, curve->count, curve->precision);
    simgraph_evaluation_free(evaluation);
}

static void tune(trial *self, const study *plan, const simgraph_split *split)
{
    simgraph_tuning *tuning = NULL;
    persist(self, simgraph_tune(self->ctx, split, plan->measure, plan->metrics[0], &tuning));
    record_text(self, simgraph_tuning_best(tuning)->measure);
    for (uint32_t i = 0; simgraph_tuning_trial(tuning, i); i++)
        record(self, simgraph_tuning_trial(tuning, i)->result->mean);
    simgraph_tuning_free(tuning);
}

static simgraph_graph *timed_graph(trial *self)
{
    enum { NODES = 22, EVENTS = 80 };
    simgraph_node ends[2][EVENTS];
    double times[EVENTS];
    for (uint32_t i = 0; i < EVENTS; i++) {
        ends[0][i] = i % NODES;
        ends[1][i] = (i + 1 + i / NODES) % NODES;
        times[i] = i;
    }
    simgraph_edges edges = {.size = sizeof edges,
                            .count = EVENTS,
                            .sources = ends[0],
                            .targets = ends[1],
                            .times = times};
    simgraph_graph *graph = NULL;
    persist(self, simgraph_graph_from_edges(self->ctx, &edges, &graph));
    return graph;
}

static void run_study(trial *self)
{
    const study *plan = self->scenario->data;
    simgraph_split_options options = plan->split;
    options.size = sizeof options;
    simgraph_split *split = NULL;
    simgraph_graph *training = NULL;
    simgraph_graph *timed = plan->timed ? timed_graph(self) : NULL;
    persist(self,
            simgraph_split_new(self->ctx, timed ? timed : self->scenario->graph, &options, &split));
    simgraph_graph_free(timed);
    record(self, (double)simgraph_split_summarize(split)->held_out);
    record(self, (double)simgraph_split_held_out(split, 0, NULL, NULL));
    persist(self, simgraph_split_training(self->ctx, split, 0, &training));
    record_graph(self, training);
    simgraph_graph_free(training);
    (plan->tuned ? tune : evaluate)(self, plan, split);
    simgraph_split_free(split);
}

static uint32_t visit_studies(scenario_visitor visit, bool crowded)
{
    uint32_t failures = 0;
    for (size_t i = 0; i < SG_LENGTH(studies); i++) {
        scenario subject = {.run = run_study, .data = &studies[i], .crowded = crowded};
        subject.graph = crowded && !studies[i].split.source_type ? graphs.large : graphs.typed;
        (void)snprintf(subject.name, sizeof subject.name, "evaluation: %s", studies[i].name);
        failures += !visit(&subject);
    }
    return failures;
}

uint32_t evaluation_scenarios(scenario_visitor visit)
{
    return visit_studies(visit, false);
}

uint32_t crowded_evaluation_scenarios(scenario_visitor visit)
{
    return visit_studies(visit, true);
}
