/* The Laplacian L is block diagonal, with a block for each connected component. It is solved in
 * subsystems, so that a query costs only what its components do. A large component is a subsystem
 * of its own, and small ones share.
 *
 * L is singular, so one node of each component leaks to the ground: the system is L + diag(e). The
 * measures are formulas in its inverse G, the Green's function, from which the leak cancels. */
#ifndef SG_MEASURES_LAPLACIAN_SUBSYSTEMS_H
#define SG_MEASURES_LAPLACIAN_SUBSYSTEMS_H

#include "model/model.h"
#include "solvers/local/attempts.h"
#include "solvers/solver.h"
#include "spectral/components.h"

typedef struct sg_laplacian {
    sg_sparse matrix;
    bool symmetric;
    double tolerance;
    double goal; /* tighter, for the entries of G that a formula subtracts */
    sg_method method;

    sg_components components;
    uint32_t subsystem_count;
    const uint32_t *subsystem_of; /* for each component */
    const uint32_t *firsts;       /* subsystem_count + 1 components that bound the subsystems */
} sg_laplacian;

/* Where walks on a directed graph end. A closed class is a strong component that no arc leaves. */
typedef struct sg_absorption {
    const uint32_t
        *roots; /* the node that leaks in each node's closed class, or SIMGRAPH_NO_NODE */
    /* A walk from u is sure to reach v if ranks[u] is among the spans[v] from starts[v] on. */
    const uint32_t *ranks;
    const uint32_t *starts;
    const uint32_t *spans;
} sg_absorption;

/* Nodes are numbered within the subsystem, component by component. */
typedef struct sg_subsystem {
    const sg_laplacian *laplacian;
    uint32_t first_component;
    uint32_t end_component;
    const simgraph_node *nodes; /* their ids in the graph */
    sg_sparse links;
    const double *strengths;
    const double *leaks;
    const double *volumes;    /* for each of its components */
    sg_absorption absorption; /* on a directed graph */
    sg_solver *solver;
    sg_attempt_account floods;
    _Atomic(const void *) vectors; /* what a formula has derived */
    bool loaded;                   /* the solver and the account came from an archive */
    sg_arena arena;
} sg_subsystem;

/* One component of a subsystem. */
typedef struct sg_component {
    uint32_t index; /* among the subsystem's */
    uint32_t begin;
    uint32_t end;
} sg_component;

/* Reads the model's matrix, `tolerance` and `solver`. Components share a subsystem as long as it
 * has at most `pack` nodes. */
simgraph_status sg_laplacian_new(simgraph_context *ctx, simgraph_model *model, uint32_t pack,
                                 sg_laplacian *laplacian);

simgraph_status sg_subsystem_new(simgraph_context *ctx, const sg_laplacian *laplacian,
                                 uint32_t index, sg_subsystem **subsystem);
void sg_subsystem_free(sg_subsystem *subsystem);

/* The greatest weight over the least. */
double sg_weight_spread(const sg_sparse *links);

/* Choose the nodes that leak, and mark them with 1 in `leaks`. */
simgraph_status sg_ground_components(simgraph_context *ctx, const sg_subsystem *subsystem,
                                     double *leaks);
simgraph_status sg_ground_classes(simgraph_context *ctx, sg_subsystem *subsystem, double *leaks);

/* Whether the model's matrix is that of a directed graph. */
static inline bool sg_follows_arcs(const simgraph_model *model)
{
    return model->graph->directed &&
           sg_argument_named(&model->arguments, "direction")->choice != SG_DIRECTION_BOTH;
}

static inline sg_component sg_subsystem_component(const sg_subsystem *subsystem, uint32_t index)
{
    const uint32_t *starts = subsystem->laplacian->components.starts + subsystem->first_component;
    return (sg_component){index, starts[index] - starts[0], starts[index + 1] - starts[0]};
}

static inline uint32_t sg_subsystem_component_count(const sg_subsystem *subsystem)
{
    return subsystem->end_component - subsystem->first_component;
}

/* The component that holds a node of the subsystem. */
static inline sg_component sg_component_around(const sg_subsystem *subsystem, uint32_t node)
{
    uint32_t index = subsystem->laplacian->components.component_of[subsystem->nodes[node]];
    return sg_subsystem_component(subsystem, index - subsystem->first_component);
}

/* A graph node's number within its subsystem. */
static inline uint32_t sg_subsystem_node(const sg_subsystem *subsystem, simgraph_node node)
{
    const sg_components *components = &subsystem->laplacian->components;
    return components->starts[components->component_of[node]] -
           components->starts[subsystem->first_component] + components->position[node];
}

#endif
