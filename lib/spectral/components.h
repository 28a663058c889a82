/* A matrix taken apart into its components, whose spectra make up its own. */
#ifndef SG_SPECTRAL_COMPONENTS_H
#define SG_SPECTRAL_COMPONENTS_H

#include "graph/sparse.h"

/* The connected components, ignoring direction. */
typedef struct sg_components {
    uint32_t count;
    const uint32_t *component_of; /* for each node */
    const uint32_t *position;     /* each node's position among the members of its component */
    const uint32_t *starts;       /* count + 1 positions in `members` */
    const uint32_t *members;      /* by component, then by id */
} sg_components;

/* The results below are allocated in `arena`. */
simgraph_status sg_components_new(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix,
                                  sg_components *components);

/* The rows and columns of the components from `begin` up to `end`, in the order of their members. A
 * connected matrix is borrowed. */
simgraph_status sg_component_blocks(simgraph_context *ctx, sg_arena *arena,
                                    const sg_components *components, uint32_t begin, uint32_t end,
                                    const sg_sparse *matrix, sg_sparse *blocks);

/* The entries that lie on cycles, on the nodes that do, which are numbered afresh so that each
 * strong component is a run. `starts` receives count + 1 positions that bound the runs. */
simgraph_status sg_strong_blocks(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix,
                                 sg_sparse *blocks, const uint32_t **starts, uint32_t *count);

static inline uint32_t sg_component_size(const sg_components *components, uint32_t component)
{
    return components->starts[component + 1] - components->starts[component];
}

static inline const uint32_t *sg_component_members(const sg_components *components,
                                                   uint32_t component)
{
    return components->members + components->starts[component];
}

#endif
