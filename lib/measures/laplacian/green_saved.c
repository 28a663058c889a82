/* Preparing and saving a model on the Green's function: each subsystem's solver, with the diagonal
 * if the formula uses it. The formula's vectors take one solve, so they are derived again. */
#include "measures/laplacian/green.h"
#include "measures/walk/rehearsal.h"

static simgraph_status invest(simgraph_context *ctx, const sg_green *green, sg_subsystem *subsystem)
{
    const sg_laplacian *laplacian = &green->laplacian;
    simgraph_status status = sg_solver_invest(ctx, subsystem->solver, laplacian->goal);
    if (status || !green->formula->uses_diagonal) return status;
    return sg_inverse_diagonal(ctx, subsystem->solver, laplacian->tolerance, laplacian->goal, 0,
                               &(sg_diagonal){0});
}

simgraph_status sg_green_settle(simgraph_context *ctx, const simgraph_model *model)
{
    const sg_green *green = model->state;
    uint32_t count = green->laplacian.subsystem_count;
    simgraph_status status = SIMGRAPH_OK;
    bool loaded = true;
    for (uint32_t index = 0; index < count && !status; index++) {
        sg_subsystem *subsystem = NULL;
        status = sg_checkpoint(ctx, NULL, 0);
        if (!status) status = sg_green_subsystem(ctx, model, index, &subsystem);
        if (!status) status = invest(ctx, green, subsystem);
        loaded = loaded && !status && subsystem->loaded;
    }
    if (!status && !loaded) status = sg_rehearse(ctx, model);
    for (uint32_t index = 0; index < count && !status; index++) {
        sg_subsystem *subsystem = green->subsystems[index];
        atomic_store(&subsystem->floods.frozen, true);
        status = sg_solver_settle(ctx, subsystem->solver, green->laplacian.goal);
        /* Any earlier vectors may have come by another way than a loaded model's will. */
        if (!status) status = sg_green_derive_again(ctx, model, subsystem);
    }
    return status;
}

void sg_green_save(const sg_folder *folder, const simgraph_model *model)
{
    const sg_green *green = model->state;
    for (uint32_t index = 0; index < green->laplacian.subsystem_count; index++) {
        const sg_subsystem *subsystem = green->subsystems[index];
        sg_folder system = sg_subfolder(folder, "system-%u", subsystem->nodes[0]);
        sg_solver_save(&system, subsystem->solver);
        sg_attempts_save(&system, "hints/floods", &subsystem->floods);
    }
}

simgraph_status sg_green_load(const sg_folder *folder, simgraph_model *model)
{
    const sg_green *green = model->state;
    simgraph_status status = SIMGRAPH_OK;
    for (uint32_t index = 0; index < green->laplacian.subsystem_count && !status; index++) {
        sg_subsystem *subsystem = NULL;
        status = sg_green_subsystem(folder->ctx, model, index, &subsystem);
        if (status) break;
        sg_folder system = sg_subfolder(folder, "system-%u", subsystem->nodes[0]);
        status = sg_solver_load(&system, subsystem->solver, &subsystem->loaded);
        if (subsystem->loaded) sg_attempts_load(&system, "hints/floods", &subsystem->floods);
    }
    return status ? status : sg_folder_status(folder);
}
