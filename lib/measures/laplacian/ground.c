/* Where to ground an undirected component.
 *
 * G_uu is about the resistance from u to the ground, and the formulas lose digits as that outgrows
 * their results. The strongest node is near everything, unless weights lie far apart. Then the
 * ground is the centroid of a heavy spanning tree, on the larger side of every weak link. */
#include "measures/laplacian/subsystems.h"
#include "solvers/iterative/tree.h"

#define WIDE_SPREAD 1e3

double sg_weight_spread(const sg_sparse *links)
{
    double least = INFINITY;
    double greatest = 0;
    for (uint64_t entry = 0; links->values && entry < sg_sparse_entries(links); entry++) {
        least = SG_MIN(least, links->values[entry]);
        greatest = SG_MAX(greatest, links->values[entry]);
    }
    return SG_MAX(greatest / least, 1);
}

static simgraph_status move_to_centroids(simgraph_context *ctx, const sg_subsystem *subsystem,
                                         double *leaks)
{
    uint32_t size = subsystem->links.size;
    sg_arena scratch = {0};
    sg_tree tree;
    uint32_t *sizes = SG_NEW_ZEROED(ctx, &scratch, uint32_t, size);
    bool *placed = SG_NEW_ZEROED(ctx, &scratch, bool, sg_subsystem_component_count(subsystem));
    simgraph_status status = sg_tree_new(ctx, &scratch, &subsystem->links, leaks, &tree);
    for (uint32_t i = size; !status && i-- > 0;) {
        sg_branch branch = tree.branches[i];
        sg_component component = sg_component_around(subsystem, branch.node);
        uint32_t below = ++sizes[branch.node];
        if (branch.parent != SG_NONE) sizes[branch.parent] += below;
        bool centroid = !placed[component.index] && below > (component.end - component.begin) / 2;
        placed[component.index] |= centroid;
        leaks[branch.node] = centroid;
    }
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_ground_components(simgraph_context *ctx, const sg_subsystem *subsystem,
                                     double *leaks)
{
    for (uint32_t i = 0; i < sg_subsystem_component_count(subsystem); i++) {
        sg_component component = sg_subsystem_component(subsystem, i);
        uint32_t strongest = component.begin;
        double strength = 0;
        for (uint32_t node = component.begin; node < component.end; node++)
            if (subsystem->strengths[node] > strength)
                strength = subsystem->strengths[strongest = node];
        leaks[strongest] = 1;
    }
    return sg_weight_spread(&subsystem->links) > WIDE_SPREAD
               ? move_to_centroids(ctx, subsystem, leaks)
               : SIMGRAPH_OK;
}
