/* A model in an archive: its measure string, report and array settings, then the arrays that the
 * measure keeps and saves. Loading makes the model as usual, but hands the measure its arrays. */
#include "model/model.h"

#include "base/text.h"

typedef struct sg_kept {
    const char *name;
    sg_item_type type;
    uint64_t count;
    const void *items;
    const struct sg_kept *next;
} sg_kept;

void *sg_model_keep(simgraph_context *ctx, simgraph_model *model, const char *name,
                    sg_item_type type, uint64_t count)
{
    sg_kept *kept = SG_NEW(ctx, &model->arena, sg_kept, 1);
    if (!kept) return NULL;
    void *items = model->saved ? sg_load_array(model->saved, name, type, count)
                               : sg_allocate(ctx, &model->arena, count, sg_item_size(type), true);
    if (model->saved) model->arena.status = sg_folder_status(model->saved);
    *kept = (sg_kept){name, type, count, items, model->kept};
    model->kept = kept;
    return items;
}

void sg_model_save(const sg_folder *folder, const simgraph_model *model)
{
    sg_save_text(folder, "measure", model->description);
    if (model->report) sg_save_text(folder, "report", model->report);
    const sg_spec *spec = &model->arguments;
    sg_folder settings = sg_subfolder(folder, "settings");
    for (size_t i = 0; i < spec->count; i++)
        if (spec->parameters[i]->kind == SIMGRAPH_PARAMETER_NODE_VALUES && spec->arguments[i].given)
            SG_SAVE(&settings, spec->parameters[i]->name, spec->arguments[i].values,
                    spec->arguments[i].value_count);
    for (const sg_kept *kept = model->kept; kept; kept = kept->next)
        sg_save_array(folder, kept->name, kept->type, kept->items, kept->count);
    if (model->methods->save) model->methods->save(folder, model);
}

static simgraph_status load_settings(const sg_folder *folder, const simgraph_graph *graph,
                                     sg_graph_match match, sg_spec *spec)
{
    sg_folder settings = sg_subfolder(folder, "settings");
    uint32_t count = graph->adjacency.size;
    simgraph_status status = sg_folder_status(folder);
    for (size_t i = 0; i < spec->count && !status; i++) {
        const char *name = spec->parameters[i]->name;
        if (spec->parameters[i]->kind != SIMGRAPH_PARAMETER_NODE_VALUES ||
            !sg_folder_has(&settings, name))
            continue;
        if (match == SG_OTHER_NODES)
            return sg_fail(folder->ctx, SIMGRAPH_ERROR_ARGUMENT,
                           "the model's %s are for other nodes; make a new model of this graph",
                           name);
        simgraph_setting setting = {name, SG_LOAD(&settings, name, double, count), count};
        status = sg_folder_status(folder);
        if (!status) status = sg_spec_apply(folder->ctx, spec, &setting);
    }
    return status;
}

simgraph_status sg_model_load(const sg_folder *folder, const simgraph_graph *graph,
                              sg_graph_match match, simgraph_model **model)
{
    simgraph_context *ctx = folder->ctx;
    *model = NULL;
    const char *measure = sg_load_text(folder, "measure");
    const char *report = sg_folder_has(folder, "report") ? sg_load_text(folder, "report") : NULL;
    sg_arena scratch = {0};
    sg_spec *spec = NULL;
    simgraph_status status = sg_folder_status(folder);
    if (!status) status = sg_spec_parse(ctx, &scratch, measure, &spec);
    if (!status) status = load_settings(folder, graph, match, spec);
    if (!status) status = sg_model_make(ctx, graph, spec, folder, match == SG_SAME_GRAPH, model);
    sg_arena_free(&scratch);
    if (status || !report) return status;
    (*model)->report = sg_copy_text(ctx, &(*model)->arena, report);
    status = (*model)->arena.status;
    if (status) {
        simgraph_model_free(*model);
        *model = NULL;
    }
    return status;
}
