/* The life of a model. */
#include "model/model.h"

#include "base/lock.h"
#include "base/text.h"
#include "model/update.h"
#include "model/weighting.h"

#include <math.h>
#include <simgraph/edit.h>
#include <simgraph/saved.h>
#include <string.h>

const simgraph_parameter sg_direction_parameter = {
    .name = "direction",
    .summary = "which arcs of a directed graph to follow",
    .kind = SIMGRAPH_PARAMETER_CHOICE,
    .default_value = "out",
    .choices = "out|in|both",
};

const simgraph_parameter sg_seed_parameter = {
    .name = "seed",
    .summary = "fixes the measure's random choices",
    .kind = SIMGRAPH_PARAMETER_INTEGER,
    .default_value = "0",
    .maximum = 0x1p53,
};

/* A caller's arrays last for the call only, and a model needs them again to be saved. */
static simgraph_status copy_settings(simgraph_context *ctx, simgraph_model *model)
{
    for (size_t i = 0; i < model->arguments.count; i++) {
        sg_argument *argument = &model->arguments.arguments[i];
        if (!argument->values) continue;
        double *copy = SG_NEW(ctx, &model->arena, double, argument->value_count);
        if (!copy) break;
        argument->values = memcpy(copy, argument->values, argument->value_count * sizeof *copy);
    }
    return model->arena.status;
}

static simgraph_status prepare(simgraph_context *ctx, simgraph_model *model, const sg_spec *spec)
{
    const simgraph_model *earlier = model->earlier;
    model->asked = sg_spec_copy(ctx, &model->arena, spec);
    model->description = earlier ? sg_copy_text(ctx, &model->arena, earlier->description)
                                 : sg_spec_print(ctx, &model->arena, spec);
    if (model->arena.status) return model->arena.status;
    model->arguments = *model->asked;
    simgraph_status status = sg_spec_bind(ctx, &model->arguments, model->graph);
    if (!status) status = copy_settings(ctx, model);
    if (!status) status = sg_follower_start(ctx, model);
    if (status) return status;

    if (model->measure->about.undirected_only && model->graph->directed)
        status = sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED,
                         "this measure needs an undirected graph; read the graph with " SG_SETTING("undirected"));
    else
        status = sg_weighting_prepare(ctx, model);
    if (!status) status = model->measure->init(ctx, model);
    if (!status && model->trained) /* only the chosen model is ever saved */
        status = sg_require_sound(model->trained, "measure", !model->chosen);
    if (!status && model->saved && model->methods->load)
        status = model->methods->load(model->saved, model);
    if (!status && earlier && earlier->report)
        model->report = sg_copy_text(ctx, &model->arena, earlier->report);
    if (!status) status = model->arena.status;
    if (!status) sg_follower_finish(model);
    model->saved = model->trained = NULL;
    model->earlier = NULL;
    if (status && status != SIMGRAPH_ERROR_CANCELLED)
        sg_prefix_message(ctx, "%s: ", model->measure->about.name);
    return status;
}

/* Puts the model that a measure chose in that measure's place. */
static simgraph_status take_chosen(simgraph_context *ctx, simgraph_model **model)
{
    simgraph_model *chosen = (*model)->chosen;
    if ((*model)->report) chosen->report = sg_copy_text(ctx, &chosen->arena, (*model)->report);
    if (chosen->given_graph == (*model)->graph) { /* which may be the caller's graph's plain copy */
        simgraph_graph_free((simgraph_graph *)chosen->given_graph);
        chosen->given_graph = sg_graph_retain((*model)->given_graph);
    }
    (*model)->chosen = NULL;
    simgraph_model_free(*model);
    *model = chosen;
    return chosen->arena.status;
}

static simgraph_status make(simgraph_context *ctx, const simgraph_graph *graph, const sg_spec *spec,
                            const sg_folder *folder, bool same_graph, const simgraph_model *earlier,
                            simgraph_model **model)
{
    const sg_measure *measure = spec->measure;
    sg_arena arena = {0};
    *model = SG_NEW(ctx, &arena, simgraph_model, 1);
    if (!*model) return arena.status;
    **model = (simgraph_model){
        .measure = measure,
        .given_graph = sg_graph_retain(graph),
        .graph = sg_graph_retain(graph),
        .order = {.ascending = measure->about.distance, .bits = SG_RANK_BITS},
        .absent = measure->about.distance ? INFINITY : 0,
        .saved = same_graph ? folder : NULL,
        .trained = folder,
        .archive = same_graph ? folder->archive : NULL,
        .earlier = earlier,
        .steps = SG_ANY_STEPS,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .arena = arena,
        .references = 1,
    };
    if (same_graph) atomic_fetch_add(&folder->archive->references, 1);
    simgraph_status status = prepare(ctx, *model, spec);
    if (!status && (*model)->chosen) status = take_chosen(ctx, model);
    if (status) {
        simgraph_model_free((*model)->chosen);
        simgraph_model_free(*model);
        *model = NULL;
    }
    return status;
}

simgraph_status sg_model_make(simgraph_context *ctx, const simgraph_graph *graph,
                              const sg_spec *spec, const sg_folder *folder, bool same_graph,
                              simgraph_model **model)
{
    return make(ctx, graph, spec, folder, same_graph, NULL, model);
}

simgraph_status sg_model_new(simgraph_context *ctx, const simgraph_graph *graph,
                             const sg_spec *spec, simgraph_model **model)
{
    return sg_model_make(ctx, graph, spec, NULL, false, model);
}

simgraph_status simgraph_model_new_with_settings(simgraph_context *ctx, const simgraph_graph *graph,
                                                 const char *measure, uint32_t count,
                                                 const simgraph_setting *settings,
                                                 simgraph_model **model)
{
    if (model) *model = NULL;
    if (!ctx || !graph || !measure || !model || (count && !settings)) return sg_fail_null(ctx);
    sg_arena scratch = {0};
    sg_spec *spec = NULL;
    simgraph_status status = sg_spec_parse(ctx, &scratch, measure, &spec);
    for (uint32_t i = 0; i < count && !status; i++) {
        status = sg_spec_apply(ctx, spec, &settings[i]);
        if (status) sg_prefix_message(ctx, "%s: ", spec->measure->about.name);
    }
    if (!status) status = sg_model_new(ctx, graph, spec, model);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status simgraph_model_new(simgraph_context *ctx, const simgraph_graph *graph,
                                   const char *measure, simgraph_model **model)
{
    return simgraph_model_new_with_settings(ctx, graph, measure, 0, NULL, model);
}

simgraph_status simgraph_model_update(simgraph_context *ctx, const simgraph_model *model,
                                      const simgraph_graph *graph, simgraph_model **updated)
{
    if (updated) *updated = NULL;
    if (!ctx || !model || !graph || !updated) return sg_fail_null(ctx);
    sg_spec spec = *model->asked;
    spec.measure = model->measure;
    for (size_t i = 0; i < spec.count; i++)
        spec.arguments[i].values = model->arguments.arguments[i].values;
    return make(ctx, graph, &spec, NULL, false, model, updated);
}

simgraph_status simgraph_model_prepare(simgraph_context *ctx, const simgraph_model *model)
{
    if (!ctx || !model) return sg_fail_null(ctx);
    if (!model->methods->prepare || atomic_load(&model->prepared)) return SIMGRAPH_OK;
    simgraph_status status = model->methods->prepare(ctx, model);
    if (!status) atomic_store(&((simgraph_model *)model)->prepared, true);
    return status;
}

simgraph_model *sg_model_retain(const simgraph_model *model)
{
    simgraph_model *held = (simgraph_model *)model;
    atomic_fetch_add(&held->references, 1);
    return held;
}

void sg_model_replace_graph(simgraph_model *model, const simgraph_graph *graph)
{
    simgraph_graph_free((simgraph_graph *)model->graph);
    model->graph = graph;
}

void simgraph_model_free(simgraph_model *model) /* NOLINT(misc-no-recursion): one level deep */
{
    if (!model || atomic_fetch_sub(&model->references, 1) != 1) return;
    if (model->methods && model->methods->release) model->methods->release(model);
    if (model->follower) sg_follower_release(model->follower);
    simgraph_graph_free((simgraph_graph *)model->graph);
    simgraph_graph_free((simgraph_graph *)model->given_graph);
    sg_archive_release(model->archive);
    pthread_mutex_destroy(&model->lock);
    sg_arena_free(&model->arena);
}

simgraph_model *sg_model_lock(const simgraph_model *model)
{
    simgraph_model *locked = (simgraph_model *)model;
    pthread_mutex_lock(&locked->lock);
    return locked;
}

simgraph_status sg_model_await(simgraph_context *ctx, const simgraph_model *model,
                               simgraph_model **locked)
{
    *locked = (simgraph_model *)model;
    return sg_await_lock(ctx, &(*locked)->lock);
}

void sg_model_unlock(const simgraph_model *model)
{
    pthread_mutex_unlock(&((simgraph_model *)model)->lock);
}

simgraph_status sg_model_matrix(simgraph_context *ctx, simgraph_model *model, sg_sparse *matrix,
                                sg_sparse *transpose)
{
    const sg_sparse *arcs = &model->graph->adjacency;
    const sg_argument *argument = sg_argument_named(&model->arguments, "direction");
    int direction = argument ? argument->choice : SG_DIRECTION_OUT;
    simgraph_status status = SIMGRAPH_OK;
    *matrix = *arcs;
    if (!model->graph->directed || direction == SG_DIRECTION_BOTH) {
        if (model->graph->directed) status = sg_sparse_symmetrize(ctx, &model->arena, arcs, matrix);
        if (transpose) *transpose = *matrix;
    } else if (direction == SG_DIRECTION_IN) {
        status = sg_graph_transpose(ctx, &model->arena, model->graph, matrix);
        if (transpose) *transpose = *arcs;
    } else if (transpose) {
        status = sg_graph_transpose(ctx, &model->arena, model->graph, transpose);
    }
    if (status || !sg_weighting_finish_rows(ctx, model, matrix)) return status;
    if (model->arena.status || !transpose) return model->arena.status;
    return sg_sparse_transpose(ctx, &model->arena, matrix, transpose);
}

const simgraph_graph *simgraph_model_graph(const simgraph_model *model)
{
    return model ? model->given_graph : NULL;
}

const simgraph_measure *simgraph_model_measure(const simgraph_model *model)
{
    return model ? &model->measure->about : NULL;
}

const char *simgraph_model_description(const simgraph_model *model)
{
    return model ? model->description : NULL;
}

const char *simgraph_model_report(const simgraph_model *model)
{
    return model ? model->report : NULL;
}

simgraph_status simgraph_model_number(simgraph_context *ctx, const simgraph_model *model,
                                      const char *name, double *value)
{
    if (!ctx || !model || !name || !value) return sg_fail_null(ctx);
    const sg_argument *argument = sg_argument_named(&sg_model_lock(model)->arguments, name);
    *value = NAN;
    if (argument) {
        simgraph_parameter_kind kind = sg_parameter_of(&model->arguments, argument)->kind;
        bool listed = kind == SIMGRAPH_PARAMETER_CHOICE || kind == SIMGRAPH_PARAMETER_TYPE;
        *value = listed && argument->choice != SG_NO_CHOICE ? argument->choice : argument->number;
    }
    sg_model_unlock(model);
    if (!isnan(*value)) return SIMGRAPH_OK;
    return sg_fail(ctx, SIMGRAPH_ERROR_NOT_FOUND, "this %s model has no number named '%s'",
                   model->measure->about.name, name);
}

simgraph_status simgraph_model_embedding(simgraph_context *ctx, const simgraph_model *model,
                                         uint32_t *dimensions, const double **coordinates)
{
    if (!ctx || !model || !dimensions || !coordinates) return sg_fail_null(ctx);
    if (model->methods->embedding)
        return model->methods->embedding(ctx, model, dimensions, coordinates);
    return sg_fail(ctx, SIMGRAPH_ERROR_UNSUPPORTED, "%s has no embedding; commute-pca has one",
                   model->measure->about.name);
}
