/* Tuning for the caller: one search, and the trials along each parameter through its best point. */
#include "tune/search.h"

#include <simgraph/tune.h>

struct simgraph_tuning {
    simgraph_result best;
    uint32_t trial_count;
    simgraph_trial trials[SG_MOST_OPEN * SG_MAX_GRID_VALUES];
    simgraph_result results[SG_MOST_OPEN * SG_MAX_GRID_VALUES];
    sg_arena arena;
};

/* The degree that a tail stands for, which a nested measure does not tell. */
static simgraph_status find_threshold(simgraph_context *ctx, const simgraph_split *split,
                                      const sg_spec *measure, double *threshold)
{
    simgraph_model *model = NULL;
    simgraph_status status = sg_model_new(ctx, split->domain.graph, measure, &model);
    if (!status && sg_argument_named(&model->arguments, "threshold"))
        status = simgraph_model_number(ctx, model, "threshold", threshold);
    simgraph_model_free(model);
    return status;
}

/* A trial's result, ready to be ranked afresh and with its difference from the best of all. */
static simgraph_result against(const sg_trial *trial, const sg_trial *best)
{
    simgraph_result result = *trial->results;
    result.rank = 1;
    sg_result_compare(&result, trial->deviations, best->results, best->deviations);
    return result;
}

static simgraph_status list_trials(simgraph_context *ctx, const sg_search *search,
                                   const sg_trial *best, uint32_t parameter,
                                   simgraph_tuning *tuning)
{
    const sg_grid *grid = search->space->open[parameter].grid;
    simgraph_result *results = &tuning->results[tuning->trial_count];
    sg_grid_point point = best->point;
    simgraph_status status = SIMGRAPH_OK;
    for (uint32_t i = 0; i < grid->count && !status; i++) {
        point.positions[parameter] = i;
        const sg_trial *tried = sg_search_find(search, point);
        results[i] = against(tried, best);
        simgraph_trial *trial = &tuning->trials[tuning->trial_count++];
        *trial = (simgraph_trial){.parameter = grid->parameter,
                                  .value = grid->values[i],
                                  .best = tried == best,
                                  .result = &results[i]};
        if (strcmp(grid->parameter, "tail") == 0)
            status = find_threshold(ctx, search->split, tried->spec, &trial->threshold);
    }
    if (!status) sg_rank_results(results, grid->count, 1);
    return status;
}

static simgraph_status tune(simgraph_context *ctx, const simgraph_split *split, const char *measure,
                            const char *metric, simgraph_tuning *tuning)
{
    sg_search_space space;
    sg_search search = {
        .split = split, .space = &space, .intervals = true, .arena = &tuning->arena};
    simgraph_status status = sg_space_parse(ctx, search.arena, measure, &space);
    if (!status && space.open_count == 0) status = sg_space_open_all(ctx, &space);
    if (!status)
        status = sg_metrics_new(ctx, search.arena, split, metric != NULL, &metric, &search.metrics);
    search.metrics.count = 1;
    const sg_trial *best = NULL;
    if (!status) status = sg_search_run(ctx, &search, 0, &best);
    if (status) return status;
    tuning->best = against(best, best);
    for (uint32_t i = 0; i < space.open_count && !status; i++)
        status = list_trials(ctx, &search, best, i, tuning);
    return status;
}

simgraph_status simgraph_tune(simgraph_context *ctx, const simgraph_split *split,
                              const char *measure, const char *metric, simgraph_tuning **tuning)
{
    if (tuning) *tuning = NULL;
    if (!ctx || !split || !measure || !tuning) return sg_fail_null(ctx);
    sg_arena arena = {0};
    simgraph_tuning *made = SG_NEW_ZEROED(ctx, &arena, simgraph_tuning, 1);
    if (!made) return arena.status;
    made->arena = arena;
    simgraph_status status = tune(ctx, split, measure, metric, made);
    if (status)
        simgraph_tuning_free(made);
    else
        *tuning = made;
    return status;
}

void simgraph_tuning_free(simgraph_tuning *tuning)
{
    if (tuning) sg_arena_free(&tuning->arena);
}

const simgraph_result *simgraph_tuning_best(const simgraph_tuning *tuning)
{
    return tuning ? &tuning->best : NULL;
}

const simgraph_trial *simgraph_tuning_trial(const simgraph_tuning *tuning, uint32_t index)
{
    return tuning && index < tuning->trial_count ? &tuning->trials[index] : NULL;
}
