/* The caller's evaluation: each measure string becomes a predictor, which tunes inside each fold if
 * the string has a parameter that is "auto". */
#include "base/text.h"
#include "tune/search.h"

struct simgraph_evaluation {
    sg_evaluation job;
    sg_arena arena;
};

/* A slip in the last measure's parameters should not wait for the work of the others, so each is
 * checked against the graph here. */
static simgraph_status make_predictor(simgraph_context *ctx, simgraph_evaluation *self,
                                      const char *measure, sg_trainer *predictor)
{
    if (!measure) return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "a measure's name is NULL");
    sg_arena *arena = &self->arena;
    const char *name = sg_copy_text(ctx, arena, measure);
    sg_search_space *space = SG_NEW(ctx, arena, sg_search_space, 1);
    sg_spec *usual = NULL;
    simgraph_status status = arena->status;
    if (!status) status = sg_space_parse(ctx, arena, measure, space);
    if (!status) status = sg_space_fill(ctx, arena, space, sg_space_start(space), &usual);
    if (!status) status = sg_spec_bind(ctx, usual, self->job.split->domain.graph);
    if (status) return status;
    *predictor = sg_measure_predictor(name, space->spec);
    return space->open_count ? sg_tuned_predictor(ctx, arena, space, self->job.metrics, predictor)
                             : SIMGRAPH_OK;
}

static simgraph_status evaluate(simgraph_context *ctx, const simgraph_split *split,
                                const simgraph_evaluation_options *options,
                                simgraph_evaluation *self)
{
    sg_evaluation *job = &self->job;
    *job = (sg_evaluation){.split = split,
                           .count = options->measure_count,
                           .curve_points = options->curve_points,
                           .intervals = true};
    const char *const *measures = options->measures;
    simgraph_status status = sg_metrics_new(ctx, &self->arena, split, options->metric_count,
                                            options->metrics, &job->metrics);
    if (!status && job->count == 0)
        status = sg_default_measures(ctx, &self->arena, split, &job->count, &measures);
    if (status) return status;
    if (sg_metrics_have(job->metrics, SG_METRIC_PER_SOURCE))
        job->recall_depth = options->recall_depth;
    sg_trainer *predictors =
        SG_NEW(ctx, &self->arena, sg_trainer, (uint64_t)job->count + options->outside_model_count);
    job->predictors = predictors;
    status = self->arena.status;
    for (uint32_t i = 0; i < job->count && !status; i++)
        status = make_predictor(ctx, self, measures[i], &predictors[i]);
    for (uint32_t i = 0; i < options->outside_model_count && !status; i++) {
        sg_trainer *predictor = &predictors[job->count++];
        status = sg_outside_predictor(ctx, split, &options->outside_models[i], predictor);
        if (!status) predictor->name = sg_copy_text(ctx, &self->arena, predictor->name);
        if (!status) status = self->arena.status;
    }
    return status ? status : sg_evaluate(ctx, &self->arena, job);
}

simgraph_status simgraph_evaluate(simgraph_context *ctx, const simgraph_split *split,
                                  const simgraph_evaluation_options *options,
                                  simgraph_evaluation **evaluation)
{
    if (evaluation) *evaluation = NULL;
    if (!ctx || !split || !evaluation) return sg_fail_null(ctx);
    simgraph_evaluation_options given;
    simgraph_status status = sg_copy_options(ctx, options, &given, sizeof given);
    if (status) return status;
    if ((given.measure_count && !given.measures) || (given.metric_count && !given.metrics) ||
        (given.outside_model_count && !given.outside_models))
        return sg_fail_null(ctx);
    if (given.curve_points == 1)
        return sg_fail(ctx, SIMGRAPH_ERROR_ARGUMENT, "a curve needs 2 points or more, not 1");

    sg_arena arena = {0};
    simgraph_evaluation *made = SG_NEW_ZEROED(ctx, &arena, simgraph_evaluation, 1);
    if (!made) return arena.status;
    made->arena = arena;
    status = evaluate(ctx, split, &given, made);
    if (status)
        simgraph_evaluation_free(made);
    else
        *evaluation = made;
    return status;
}

void simgraph_evaluation_free(simgraph_evaluation *evaluation)
{
    if (evaluation) sg_arena_free(&evaluation->arena);
}

uint32_t simgraph_evaluation_measure_count(const simgraph_evaluation *evaluation)
{
    return evaluation ? evaluation->job.count : 0;
}

uint32_t simgraph_evaluation_metric_count(const simgraph_evaluation *evaluation)
{
    return evaluation ? evaluation->job.metrics.count : 0;
}

const simgraph_result *simgraph_evaluation_result(const simgraph_evaluation *evaluation,
                                                  uint32_t measure, uint32_t metric)
{
    if (!evaluation || measure >= evaluation->job.count || metric >= evaluation->job.metrics.count)
        return NULL;
    return &evaluation->job.results[(uint64_t)measure * evaluation->job.metrics.count + metric];
}

const simgraph_curve *simgraph_evaluation_curve(const simgraph_evaluation *evaluation,
                                                uint32_t measure)
{
    if (!evaluation || measure >= evaluation->job.count) return NULL;
    const simgraph_curve *curve = &evaluation->job.curves[measure];
    return curve->count || curve->depth ? curve : NULL;
}
