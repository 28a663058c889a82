/* The inside of a solver: what it has prepared, and how it chooses a way to answer a request. */
#ifndef SG_SOLVERS_PLAN_H
#define SG_SOLVERS_PLAN_H

#include "solvers/direct/factor.h"
#include "solvers/iterative/contracting.h"

#include <pthread.h>

typedef enum sg_way {
    SG_WAY_SEIDEL,      /* conjugate gradients, with nothing to prepare */
    SG_WAY_APPROXIMATE, /* conjugate gradients, in few steps on any graph */
    SG_WAY_SWEEPS,
    SG_WAY_PUSH,   /* for solutions that fade with distance */
    SG_WAY_SHARED, /* for fewer right-hand sides than fill a block */
    SG_WAY_FACTOR
} sg_way;

enum { SG_ITERATIVE_WAYS = SG_WAY_FACTOR };

/* Prepared arrays never change, so a copy of these, taken under the lock, is safe to use. */
typedef struct sg_preparation {
    sg_stage stage;
    bool peeled;
    sg_reduction reduction;      /* as peeled, before the stage renumbered it */
    const sg_analysis *analysis; /* or NULL */
    bool factored;
    sg_factor factor;
    bool settled; /* see settle.c */
} sg_preparation;

struct sg_solver {
    sg_system system;
    sg_method method;

    pthread_mutex_t diagonal_lock; /* guards these two, and is taken before the other locks */
    sg_arena diagonal_arena;
    sg_diagonal diagonal;

    pthread_mutex_t preparing; /* held, for however long, by the one thread that may prepare */
    sg_arena arena;            /* belongs to that thread */

    pthread_mutex_t lock; /* guards all below, and is never held for long */
    sg_preparation prepared;
    double refused; /* the least price of a preparation that has been cancelled */
    double spent;   /* predicted seconds of the iterations so far */
    struct {
        double solves;
        double pairs;
    } past;                             /* the work so far, as the factor would do it */
    double slowness[SG_ITERATIVE_WAYS]; /* the steps seen, over those first predicted */
};

static inline sg_m_matrix sg_system_network(const sg_system *system)
{
    return (sg_m_matrix){{system->links, system->links}, system->diagonal, system->excess};
}

/* A query, as each kind of method would have to do it. */
typedef struct sg_workload {
    double iterated; /* right-hand sides, by iteration */
    double solves;   /* right-hand sides, by the factor, */
    double pairs;    /* or pairs along its paths */
    bool unit;       /* the right-hand sides are unit vectors */
    bool diagonal;   /* the factor must also give the inverse's diagonal */
    double tolerance;
    sg_accuracy accuracy;
    bool transposed;
    bool failed[SG_ITERATIVE_WAYS];
} sg_workload;

typedef struct sg_strategy {
    sg_way way;
    double seconds;       /* for the whole workload, with what is still to prepare */
    double setup;         /* that last part */
    double steps;         /* of an iteration */
    sg_division division; /* of a factor that is yet to be made */
    bool invert;          /* the factor's core */
    double bytes;         /* the least that a factor would need, if none fits */
    double slowness;      /* the correction that `steps` was predicted with */
} sg_strategy;

/* The cheapest way of either kind; its time is infinite if there is none. The factor's needs the
 * analysis. Hold the lock. */
sg_strategy sg_best_iteration(const simgraph_context *ctx, const sg_solver *solver,
                              const sg_workload *load);
sg_strategy sg_best_factor(const simgraph_context *ctx, const sg_solver *solver,
                           const sg_workload *load);

/* Predicted seconds. */
double sg_peel_seconds(const sg_solver *solver);
double sg_analysis_seconds(const sg_solver *solver);

typedef struct sg_route {
    sg_strategy choice;
    sg_preparation prepared;
} sg_route;

/* These add to a copy of a solver's preparations. */
simgraph_status sg_prepare_peeling(simgraph_context *ctx, sg_arena *arena, const sg_solver *solver,
                                   sg_preparation *next);
simgraph_status sg_prepare_way(simgraph_context *ctx, sg_arena *arena, const sg_strategy *choice,
                               sg_preparation *next);

/* Chooses a way and prepares it. */
simgraph_status sg_find_route(simgraph_context *ctx, sg_solver *solver, const sg_workload *load,
                              sg_route *route);

/* How a route fared with some right-hand sides. */
typedef struct sg_route_result {
    sg_outcome outcome; /* the worst */
    uint32_t steps;     /* the most that a block took */
} sg_route_result;

/* Solves for the `*count` indices in `pending`, and leaves there those that did not converge. */
simgraph_status sg_solve_batch(simgraph_context *ctx, const sg_solver *solver,
                               const sg_route *route, const sg_solve_request *request,
                               uint64_t *pending, uint64_t *count, sg_route_result *trial);

/* sg_solve for a given workload. If that has pairs or a diagonal, it may choose the factor: it then
 * leaves the rest of the work undone, and `route` says so. */
simgraph_status sg_solve_workload(simgraph_context *ctx, sg_solver *solver, sg_workload load,
                                  const sg_solve_request *request, sg_route *route);

#endif
