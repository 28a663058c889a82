/* The life of a model on the Green's function, and its pairs. */
#include "measures/laplacian/green.h"

#include <math.h>

simgraph_status sg_green_subsystem(simgraph_context *ctx, const simgraph_model *model,
                                   uint32_t index, sg_subsystem **subsystem)
{
    simgraph_model *locked = NULL;
    simgraph_status status = sg_model_await(ctx, model, &locked);
    if (status) return status;
    sg_green *green = locked->state;
    if (!green->subsystems[index])
        status = sg_subsystem_new(ctx, &green->laplacian, index, &green->subsystems[index]);
    *subsystem = green->subsystems[index];
    sg_model_unlock(model);
    return status;
}

simgraph_status sg_green_derive_again(simgraph_context *ctx, const simgraph_model *model,
                                      sg_subsystem *subsystem)
{
    simgraph_model *locked = NULL;
    simgraph_status status = sg_model_await(ctx, model, &locked);
    if (status) return status;
    const sg_green *green = locked->state;
    if (green->formula->derive) {
        sg_arena arena = {0};
        const void *vectors = NULL;
        status = green->formula->derive(ctx, green, subsystem, &arena, &vectors);
        if (!status) {
            subsystem->vectors = vectors;
            sg_arena_adopt(&subsystem->arena, &arena);
        }
        sg_arena_free(&arena);
    }
    sg_model_unlock(model);
    return status;
}

simgraph_status sg_green_derive(simgraph_context *ctx, const simgraph_model *model,
                                sg_subsystem *subsystem)
{
    const sg_green *green = model->state;
    return subsystem->vectors || !green->formula->derive
               ? SIMGRAPH_OK
               : sg_green_derive_again(ctx, model, subsystem);
}

simgraph_status sg_green_by_subsystem(simgraph_context *ctx, const simgraph_model *model,
                                      uint64_t count, const simgraph_node *nodes,
                                      sg_subsystem_visitor visit, void *data)
{
    const sg_laplacian *laplacian = &((const sg_green *)model->state)->laplacian;
    const uint32_t *component_of = laplacian->components.component_of;
    sg_arena scratch = {0};
    uint64_t *starts =
        SG_NEW_ZEROED(ctx, &scratch, uint64_t, (uint64_t)laplacian->subsystem_count + 2);
    uint64_t *indices = SG_NEW(ctx, &scratch, uint64_t, count);
    simgraph_status status = scratch.status;
    if (!status) {
        for (uint64_t i = 0; i < count; i++)
            starts[laplacian->subsystem_of[component_of[nodes[i]]] + 2]++;
        for (uint32_t index = 0; index < laplacian->subsystem_count; index++)
            starts[index + 2] += starts[index + 1];
        for (uint64_t i = 0; i < count; i++)
            indices[starts[laplacian->subsystem_of[component_of[nodes[i]]] + 1]++] = i;
    }
    for (uint32_t index = 0; index < laplacian->subsystem_count && !status; index++) {
        uint64_t members = starts[index + 1] - starts[index];
        if (members == 0) continue;
        sg_subsystem *subsystem;
        status = sg_green_subsystem(ctx, model, index, &subsystem);
        if (!status) status = visit(ctx, data, subsystem, members, indices + starts[index]);
    }
    sg_arena_free(&scratch);
    return status;
}

sg_subsystem_pairs sg_subsystem_pairs_new(simgraph_context *ctx, sg_arena *arena, uint64_t room)
{
    return (sg_subsystem_pairs){.sources = SG_NEW(ctx, arena, uint32_t, room),
                                .targets = SG_NEW(ctx, arena, uint32_t, room),
                                .scores = SG_NEW(ctx, arena, double, room)};
}

simgraph_status sg_green_entries(simgraph_context *ctx, sg_arena *arena,
                                 const sg_subsystem *subsystem, const sg_subsystem_pairs *pairs,
                                 sg_inexact **entries)
{
    *entries = SG_NEW(ctx, arena, sg_inexact, pairs->count);
    if (!*entries) return arena->status;
    sg_pair_request request = {.count = pairs->count,
                               .rows = pairs->sources,
                               .columns = pairs->targets,
                               .form = SG_FORM_ENTRY,
                               .tolerance = subsystem->laplacian->tolerance,
                               .goal = subsystem->laplacian->goal,
                               .estimates = *entries};
    return sg_inverse_pairs(ctx, subsystem->solver, &request);
}

simgraph_status sg_green_score(simgraph_context *ctx, const simgraph_model *model,
                               sg_subsystem *subsystem, const sg_subsystem_pairs *pairs,
                               bool both_ways)
{
    const sg_green *green = model->state;
    if (pairs->count == 0) return SIMGRAPH_OK;
    simgraph_status status = green->formula->pairs(ctx, model, subsystem, pairs);
    if (status || !both_ways) return status;
    sg_arena scratch = {0};
    sg_subsystem_pairs back = {pairs->count, pairs->targets, pairs->sources,
                               SG_NEW(ctx, &scratch, double, pairs->count), pairs->ranked};
    status = back.scores ? green->formula->pairs(ctx, model, subsystem, &back) : scratch.status;
    for (uint64_t i = 0; back.scores && !status && i < pairs->count; i++)
        pairs->scores[i] += back.scores[i];
    sg_arena_free(&scratch);
    return status;
}

typedef struct pair_job {
    const simgraph_model *model;
    const simgraph_node *sources;
    const simgraph_node *targets;
    double *scores;
} pair_job;

static simgraph_status score_in_subsystem(simgraph_context *ctx, void *data,
                                          sg_subsystem *subsystem, uint64_t count,
                                          uint64_t *indices)
{
    const pair_job *job = data;
    const sg_green *green = job->model->state;
    const uint32_t *component_of = green->laplacian.components.component_of;
    sg_arena scratch = {0};
    sg_subsystem_pairs pairs = sg_subsystem_pairs_new(ctx, &scratch, count);
    simgraph_status status = scratch.status;
    for (uint64_t i = 0; i < count && !status; i++) {
        simgraph_node source = job->sources[indices[i]];
        simgraph_node target = job->targets[indices[i]];
        if (component_of[source] != component_of[target]) {
            job->scores[indices[i]] = job->model->absent;
        } else if (source == target && job->model->measure->about.distance) {
            job->scores[indices[i]] = 0;
        } else {
            indices[pairs.count] = indices[i];
            sg_subsystem_pairs_add(&pairs, sg_subsystem_node(subsystem, source),
                                   sg_subsystem_node(subsystem, target));
        }
    }
    if (!status) status = sg_green_score(ctx, job->model, subsystem, &pairs, green->round_trip);
    for (uint64_t i = 0; i < pairs.count && !status; i++)
        job->scores[indices[i]] = green->square_root ? sqrt(pairs.scores[i]) : pairs.scores[i];
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status score_pairs(simgraph_context *ctx, const simgraph_model *model,
                                   uint64_t count, const simgraph_node *sources,
                                   const simgraph_node *targets, double *scores)
{
    pair_job job = {.model = model, .sources = sources, .targets = targets};
    job.scores = scores;
    return sg_green_by_subsystem(ctx, model, count, sources, score_in_subsystem, &job);
}

static void release(simgraph_model *model)
{
    const sg_green *green = model->state;
    for (uint32_t index = 0; index < green->laplacian.subsystem_count; index++)
        sg_subsystem_free(green->subsystems[index]);
}

simgraph_status sg_green_prepare(simgraph_context *ctx, simgraph_model *model, sg_green green)
{
    static const sg_model_methods methods = {.rows = sg_green_rows,
                                             .pairs = score_pairs,
                                             .prepare = sg_green_settle,
                                             .save = sg_green_save,
                                             .load = sg_green_load,
                                             .release = release};
    simgraph_status status = sg_laplacian_new(ctx, model, SG_SUBSYSTEM_PACK, &green.laplacian);
    if (status) return status;
    green.subsystems =
        SG_NEW_ZEROED(ctx, &model->arena, sg_subsystem *, green.laplacian.subsystem_count);
    sg_green *state = SG_NEW(ctx, &model->arena, sg_green, 1);
    if (!state) return model->arena.status;
    *state = green;
    model->state = state;
    model->methods = &methods;
    return SIMGRAPH_OK;
}
