/* Dividing a graph into subsystems, and setting each one up. */
#include "measures/laplacian/subsystems.h"

#include <math.h>

simgraph_status sg_laplacian_new(simgraph_context *ctx, simgraph_model *model, uint32_t pack,
                                 sg_laplacian *laplacian)
{
    double tolerance = sg_argument_named(&model->arguments, "tolerance")->number;
    *laplacian =
        (sg_laplacian){.symmetric = !sg_follows_arcs(model),
                       .tolerance = tolerance,
                       .goal = fmax(tolerance * 1e-4, 1e-14),
                       .method = (sg_method)sg_argument_named(&model->arguments, "solver")->choice};
    /* Scores tie where they agree a little beyond the tolerance. */
    model->order.bits = (uint8_t)fmin(ceil(-log2(tolerance)) + 5, SG_RANK_BITS);
    simgraph_status status = sg_model_matrix(ctx, model, &laplacian->matrix, NULL);
    if (!status)
        status = sg_components_new(ctx, &model->arena, &laplacian->matrix, &laplacian->components);
    if (status) return status;

    const sg_components *components = &laplacian->components;
    uint32_t *subsystem_of = SG_NEW(ctx, &model->arena, uint32_t, components->count);
    uint32_t *firsts = SG_NEW(ctx, &model->arena, uint32_t, (uint64_t)components->count + 1);
    if (model->arena.status) return model->arena.status;
    uint32_t count = 0;
    for (uint32_t i = 0; i < components->count; i++) {
        if (i == 0 || components->starts[i + 1] - components->starts[firsts[count - 1]] > pack)
            firsts[count++] = i;
        subsystem_of[i] = count - 1;
    }
    firsts[count] = components->count;
    laplacian->subsystem_count = count;
    laplacian->subsystem_of = subsystem_of;
    laplacian->firsts = firsts;
    return SIMGRAPH_OK;
}

static simgraph_status set_up(simgraph_context *ctx, sg_subsystem *subsystem)
{
    const sg_laplacian *laplacian = subsystem->laplacian;
    sg_arena *arena = &subsystem->arena;
    simgraph_status status =
        sg_component_blocks(ctx, arena, &laplacian->components, subsystem->first_component,
                            subsystem->end_component, &laplacian->matrix, &subsystem->links);
    if (status) return status;
    uint32_t size = subsystem->links.size;
    double *strengths = SG_NEW(ctx, arena, double, size);
    double *diagonal = SG_NEW(ctx, arena, double, size);
    double *leaks = SG_NEW_ZEROED(ctx, arena, double, size);
    double *volumes = SG_NEW(ctx, arena, double, sg_subsystem_component_count(subsystem));
    if (arena->status) return arena->status;
    for (uint32_t i = 0; i < sg_subsystem_component_count(subsystem); i++) {
        sg_component component = sg_subsystem_component(subsystem, i);
        double volume = 0;
        for (uint32_t node = component.begin; node < component.end; node++)
            volume += strengths[node] = sg_vector_sum(sg_sparse_row(&subsystem->links, node));
        volumes[i] = volume;
    }
    subsystem->strengths = strengths;
    subsystem->leaks = leaks;
    subsystem->volumes = volumes;
    status = laplacian->symmetric ? sg_ground_components(ctx, subsystem, leaks)
                                  : sg_ground_classes(ctx, subsystem, leaks);
    if (status) return status;

    /* A leak as strong as its node adds to G no more than that node's least resistance. */
    for (uint32_t node = 0; node < size; node++) {
        if (leaks[node] > 0 && strengths[node] > 0) leaks[node] = strengths[node];
        diagonal[node] = strengths[node] + leaks[node];
    }
    sg_system system = {subsystem->links, laplacian->symmetric, diagonal, leaks, 0};
    return sg_solver_new(ctx, &system, laplacian->method, &subsystem->solver);
}

simgraph_status sg_subsystem_new(simgraph_context *ctx, const sg_laplacian *laplacian,
                                 uint32_t index, sg_subsystem **subsystem)
{
    sg_arena arena = {0};
    *subsystem = SG_NEW(ctx, &arena, sg_subsystem, 1);
    if (!*subsystem) return arena.status;
    **subsystem = (sg_subsystem){
        .laplacian = laplacian,
        .first_component = laplacian->firsts[index],
        .end_component = laplacian->firsts[index + 1],
        .nodes = sg_component_members(&laplacian->components, laplacian->firsts[index]),
        .arena = arena};
    simgraph_status status = set_up(ctx, *subsystem);
    if (status) {
        sg_subsystem_free(*subsystem);
        *subsystem = NULL;
    }
    return status;
}

void sg_subsystem_free(sg_subsystem *subsystem)
{
    if (!subsystem) return;
    sg_solver_free(subsystem->solver);
    sg_arena_free(&subsystem->arena);
}
