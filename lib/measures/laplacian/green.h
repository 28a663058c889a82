/* Models that are a formula in the Green's function G of subsystems.h.
 *
 * The formulas subtract, so each works out its error as it goes. A score that might miss the
 * tolerance is marked NaN, and is then found again in a way that subtracts less. */
#ifndef SG_MEASURES_LAPLACIAN_GREEN_H
#define SG_MEASURES_LAPLACIAN_GREEN_H

#include "measures/laplacian/subsystems.h"
#include "measures/walk/flood.h"
#include "solvers/lanes.h"

#include <math.h>

/* Pairs of a subsystem's nodes, each within one component. */
typedef struct sg_subsystem_pairs {
    uint64_t count;
    uint32_t *sources;
    uint32_t *targets;
    double *scores;
    bool ranked; /* so their scores should meet the goal, and not just the tolerance */
} sg_subsystem_pairs;

/* A source's row or column of G, to be turned in place into scores across its component. */
typedef struct sg_green_row {
    const struct sg_green *green;
    const sg_subsystem *subsystem;
    sg_diagonal diagonal;
    uint32_t source;
    sg_component component;
    sg_solution solution;
    bool outward; /* score from the source, */
    bool inward;  /* towards it, or the sum of the two */
    bool sure;    /* receives whether no score is in doubt */
} sg_green_row;

/* The rows that a request wants of one subsystem. */
typedef struct sg_subsystem_rows {
    const simgraph_model *model;
    const sg_row_request *request;
    sg_subsystem *subsystem;
    uint64_t total;    /* that the whole query is expected to want of it */
    uint64_t *indices; /* of the sources that are still to be visited */
    uint64_t count;
} sg_subsystem_rows;

/* A flood over those rows, which lacks its height and its callbacks. */
static inline sg_flood sg_subsystem_flood(const sg_subsystem_rows *rows)
{
    sg_subsystem *subsystem = rows->subsystem;
    return (sg_flood){.model = rows->model,
                      .request = rows->request,
                      .links = &subsystem->links,
                      .nodes = subsystem->nodes,
                      .solver = subsystem->solver,
                      .total = rows->total,
                      .account = &subsystem->floods};
}

/* Bounds on entries of the Z of nearest.c, which is G centred on a distribution of mass. */
typedef struct sg_centered_entries {
    double source; /* at most Z_uu, and not negative */
    double target; /* the same for Z_vv */
    double across; /* at least Z_uv */
    double total_mass;
} sg_centered_entries;

typedef struct sg_green_formula {
    bool uses_diagonal;
    /* Makes the subsystem's `vectors` in the arena, or is NULL. */
    simgraph_status (*derive)(simgraph_context *ctx, const struct sg_green *green,
                              const sg_subsystem *subsystem, sg_arena *arena, const void **vectors);
    void (*row)(sg_shape shape, sg_green_row *row); /* runs on a worker */
    /* Leaves no score in doubt. A distance is never asked for a node and itself. */
    simgraph_status (*pairs)(simgraph_context *ctx, const simgraph_model *model,
                             sg_subsystem *subsystem, const sg_subsystem_pairs *pairs);
    /* Visits the rows of a ranking that it can find without a whole solve each; or NULL. */
    simgraph_status (*rank)(simgraph_context *ctx, sg_subsystem_rows *rows);
    /* For sg_rank_nearest: the best score that such entries allow, which is not negative. A node's
     * mass is its load, or 1 if the formula centres evenly. */
    double (*best_score)(const struct sg_green *green, sg_centered_entries entries);
    bool centers_evenly;
} sg_green_formula;

typedef struct sg_green {
    const sg_green_formula *formula;
    bool by_volume;      /* multiply resistances by the component's volume */
    bool round_trip;     /* add the score of the way back */
    bool square_root;    /* of the result */
    bool normalized;     /* divide by the root of each end's score with itself */
    const double *loads; /* for each node of the graph, Σ_v A_uv cost(u, v); NULL for costs of 1 */

    sg_laplacian laplacian;
    sg_subsystem **subsystems; /* each made on first use, under the model's lock */
} sg_green;

enum { SG_SUBSYSTEM_PACK = 128 };

static inline double sg_green_load_of(const sg_green *green, const sg_subsystem *subsystem,
                                      uint32_t node)
{
    return green->loads ? green->loads[subsystem->nodes[node]] : subsystem->strengths[node];
}

/* For `init`: `green` has the fields before `laplacian` set. */
simgraph_status sg_green_prepare(simgraph_context *ctx, simgraph_model *model, sg_green green);

/* Makes sure of the subsystem's `vectors`. A formula asks after its heavy work, so that they come
 * from any factor which that has made. */
simgraph_status sg_green_derive(simgraph_context *ctx, const simgraph_model *model,
                                sg_subsystem *subsystem);

/* Derives them anew. Queries that hold the old ones may go on with those. */
simgraph_status sg_green_derive_again(simgraph_context *ctx, const simgraph_model *model,
                                      sg_subsystem *subsystem);

/* Finds a subsystem by its number, or makes it. */
simgraph_status sg_green_subsystem(simgraph_context *ctx, const simgraph_model *model,
                                   uint32_t index, sg_subsystem **subsystem);

/* The model's `prepare`, `save` and `load`. */
simgraph_status sg_green_settle(simgraph_context *ctx, const simgraph_model *model);
void sg_green_save(const sg_folder *folder, const simgraph_model *model);
simgraph_status sg_green_load(const sg_folder *folder, simgraph_model *model);

/* The formula's scores, with those of the way back added if `both_ways`. */
simgraph_status sg_green_score(simgraph_context *ctx, const simgraph_model *model,
                               sg_subsystem *subsystem, const sg_subsystem_pairs *pairs,
                               bool both_ways);

/* Calls `visit` for each subsystem, with the indices of the nodes that lie in it. */
typedef simgraph_status (*sg_subsystem_visitor)(simgraph_context *ctx, void *data,
                                                sg_subsystem *subsystem, uint64_t count,
                                                uint64_t *indices);
simgraph_status sg_green_by_subsystem(simgraph_context *ctx, const simgraph_model *model,
                                      uint64_t count, const simgraph_node *nodes,
                                      sg_subsystem_visitor visit, void *data);

simgraph_status sg_green_rows(simgraph_context *ctx, const simgraph_model *model,
                              const sg_row_request *request);

/* Makes room for pairs, and starts with none. Check the arena. */
sg_subsystem_pairs sg_subsystem_pairs_new(simgraph_context *ctx, sg_arena *arena, uint64_t room);

static inline void sg_subsystem_pairs_add(sg_subsystem_pairs *pairs, uint32_t source,
                                          uint32_t target)
{
    pairs->sources[pairs->count] = source;
    pairs->targets[pairs->count++] = target;
}

/* G at (source, target) for each pair, in an array from the arena. */
simgraph_status sg_green_entries(simgraph_context *ctx, sg_arena *arena,
                                 const sg_subsystem *subsystem, const sg_subsystem_pairs *pairs,
                                 sg_inexact **entries);

static inline sg_inexact sg_row_entry(const sg_green_row *row, size_t node)
{
    double value = row->solution.values[node];
    return (sg_inexact){value, row->solution.error + row->solution.relative * value};
}

static inline sg_inexact sg_diagonal_entry(const sg_green_row *row, size_t node)
{
    double value = row->diagonal.values[node];
    return (sg_inexact){value, row->diagonal.relative * value};
}

SG_INLINE void sg_note_if_sure(sg_green_row *row)
{
    int64_t unsure = 0;
    for (size_t node = row->component.begin; node < row->component.end; node++)
        unsure += isnan(row->solution.values[node]) != 0;
    row->sure = unsure == 0;
}

/* Replaces each NaN score with x_source, where x solves L x = b with the target held at 0. That
 * subtracts nothing, but costs a system for each target. b is `loads`, or else 1 at the source. */
simgraph_status sg_reground(simgraph_context *ctx, const sg_subsystem *subsystem,
                            const double *loads, const sg_subsystem_pairs *pairs);

/* Ranks for all the rows by `best_score`, if they are too few to call for the diagonal of G. */
simgraph_status sg_rank_nearest(simgraph_context *ctx, sg_subsystem_rows *rows);

extern const sg_green_formula sg_resistance_formula;
extern const sg_green_formula sg_passage_formula;

#endif
