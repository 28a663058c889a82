/* Preparing and saving a resolvent: its solver, and whether local methods pay on its graph. A model
 * that pushes to an epsilon needs neither. */
#include "measures/walk/rehearsal.h"
#include "measures/walk/resolvent.h"

simgraph_status sg_resolvent_settle(simgraph_context *ctx, const simgraph_model *model)
{
    sg_resolvent *self = model->state;
    if (self->epsilon > 0 || self->system.links.size == 0) return SIMGRAPH_OK;
    simgraph_status status = sg_resolvent_divide(ctx, model);
    if (status || self->loaded) return status;
    status = sg_solver_invest(ctx, self->solver, self->tolerance);
    if (!status) status = sg_rehearse(ctx, model);
    if (!status) status = sg_solver_settle(ctx, self->solver, self->tolerance);
    if (status) return status;
    atomic_store(&self->pushes.frozen, true);
    atomic_store(&self->floods.frozen, true);
    return SIMGRAPH_OK;
}

void sg_resolvent_save(const sg_folder *folder, const simgraph_model *model)
{
    const sg_resolvent *self = model->state;
    if (self->epsilon > 0) return;
    sg_folder system = sg_subfolder(folder, "system");
    sg_solver_save(&system, self->solver);
    sg_attempts_save(&system, "hints/pushes", &self->pushes);
    sg_attempts_save(&system, "hints/floods", &self->floods);
}

simgraph_status sg_resolvent_load(const sg_folder *folder, simgraph_model *model)
{
    sg_resolvent *self = model->state;
    sg_folder system = sg_subfolder(folder, "system");
    simgraph_status status = sg_solver_load(&system, self->solver, &self->loaded);
    if (status || !self->loaded) return status;
    sg_attempts_load(&system, "hints/pushes", &self->pushes);
    sg_attempts_load(&system, "hints/floods", &self->floods);
    return sg_folder_status(folder);
}
