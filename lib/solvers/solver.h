/* Solves M x = b for many b, where M = diag(d) − A is a nonsingular M-matrix: A is nonnegative,
 * with an empty diagonal, and M⁻¹ is nonnegative too.
 *
 * The solver factorises M or iterates, whichever it predicts to be quicker for the whole query and
 * to fit in memory, and keeps what it has prepared. Threads may share it. */
#ifndef SG_SOLVERS_SOLVER_H
#define SG_SOLVERS_SOLVER_H

#include "model/archive.h"

#include <simgraph/catalog.h>

/* The parameters `tolerance` and `solver`, whose choices are in the order of sg_method. */
extern const simgraph_parameter sg_tolerance_parameter;
extern const simgraph_parameter sg_solver_parameter;
typedef enum sg_method { SG_METHOD_AUTO, SG_METHOD_DIRECT, SG_METHOD_ITERATIVE } sg_method;

/* The solver borrows the arrays. */
typedef struct sg_system {
    sg_sparse links; /* A */
    bool symmetric;
    const double *diagonal; /* d, all positive */
    /* d − A·1, if it is nonnegative and known without subtracting; else NULL. With it, no pivot
     * cancels, however far apart the weights are. */
    const double *excess;
    /* A bound below 1 on the spectral radius of diag(d)⁻¹A, or 0 if none is known. A symmetric
     * system needs this or the excess to be solved by conjugate gradients. */
    double contraction;
} sg_system;

typedef struct sg_solver sg_solver;

enum { SG_THIN_ENTRIES = 3 };

/* With a link or two for each node, as on a map, most peels off and the rest converges slowly. */
static inline bool sg_is_thin(const sg_sparse *links)
{
    return sg_sparse_entries(links) < (uint64_t)SG_THIN_ENTRIES * links->size;
}

/* What rounding is taken to cost a result that comes from nonnegative terms alone. */
#define SG_ROUNDING 0x1p-46

/* Where b ≥ 0, each value is within `error` + `relative` × itself of the truth. */
typedef struct sg_solution {
    double *values; /* one for each row; the receiver may overwrite them */
    double error;   /* 0 if even the tiniest value is accurate */
    double relative;
    double energy; /* bᵀx, for SG_ACCURACY_ENERGY; `error` and `relative` are then its own */
} sg_solution;

typedef enum sg_accuracy {
    SG_ACCURACY_LARGEST, /* every value, to the tolerance times the largest magnitude */
    /* Every value, to the tolerance times itself, so that a value is 0 only if it is out of reach
     * or underflows. It needs b ≥ 0, and costs more. */
    SG_ACCURACY_EACH,
    SG_ACCURACY_ENERGY /* bᵀx, to the tolerance times itself; M must be symmetric */
} sg_accuracy;

/* The two callbacks run in a parallel loop, once for each index and in any order. */
typedef struct sg_solve_request {
    uint64_t count;   /* right-hand sides */
    uint64_t total;   /* those in the whole query, of which this request may be one batch */
    uint32_t workers; /* the callbacks have room for this many */
    double tolerance;
    double goal; /* a tighter tolerance, to be met as far as rounding allows; or 0 */
    sg_accuracy accuracy;
    bool transposed;      /* solve with Mᵀ */
    const double *scales; /* the solution delivered, and judged, is diag(scales) x; or NULL */
    const char *stage;    /* for progress, or NULL */
    /* Gives b, which must last until this worker's next callback. Its indices are distinct, in any
     * order, or NULL for 0 up to the count. It may be asked for the same b again. Only a
     * symmetric system takes negative entries. */
    sg_vector (*side)(void *data, uint32_t worker, uint64_t index);
    void (*receive)(void *data, uint32_t worker, uint64_t index, sg_solution solution);
    void *data;
} sg_solve_request;

/* Does no heavy work: that waits for the first request. */
simgraph_status sg_solver_new(simgraph_context *ctx, const sg_system *system, sg_method method,
                              sg_solver **solver);

void sg_solver_free(sg_solver *solver);

/* For a model that is being prepared. The first call prepares what a long run of small requests
 * would pay for. After the second, no request prepares anything unless every way that is left
 * fails, and the answer to a request does not depend on those before it. */
simgraph_status sg_solver_invest(simgraph_context *ctx, sg_solver *solver, double tolerance);
simgraph_status sg_solver_settle(simgraph_context *ctx, sg_solver *solver, double tolerance);

/* Saves a settled solver, and settles a new one from the folder if that holds work on its system.
 */
void sg_solver_save(const sg_folder *folder, sg_solver *solver);
simgraph_status sg_solver_load(const sg_folder *folder, sg_solver *solver, bool *found);

/* Delivers every solution, or fails: with SIMGRAPH_ERROR_ACCURACY if one misses the tolerance. */
simgraph_status sg_solve(simgraph_context *ctx, sg_solver *solver, const sg_solve_request *request);

/* Solves for one dense right-hand side, in place. `bounds` receives the solution's errors. */
simgraph_status sg_solve_vector(simgraph_context *ctx, sg_solver *solver, sg_solve_request how,
                                uint32_t size, double *vector, sg_solution *bounds);

/* The same for one b ≥ 0 and a system that is not needed again, to SG_ACCURACY_EACH. */
simgraph_status sg_solve_once(simgraph_context *ctx, const sg_system *system, sg_method method,
                              double tolerance, double *vector);

typedef struct sg_inexact {
    double value;
    double error; /* a bound, which the caller must judge */
} sg_inexact;

typedef enum sg_form {
    SG_FORM_ENTRY,     /* (M⁻¹)_uv */
    SG_FORM_DIFFERENCE /* (e_u − e_v)ᵀ M⁻¹ (e_u − e_v), for a symmetric M and u ≠ v */
} sg_form;

typedef struct sg_pair_request {
    uint64_t count;
    const uint32_t *rows;    /* u */
    const uint32_t *columns; /* v */
    sg_form form;
    double tolerance; /* of a difference, or of the largest entry in a column */
    double goal;
    sg_inexact *estimates;
} sg_pair_request;

simgraph_status sg_inverse_pairs(simgraph_context *ctx, sg_solver *solver,
                                 const sg_pair_request *request);

/* The diagonal of M⁻¹, which lives as long as the solver. */
typedef struct sg_diagonal {
    const double *values;
    double relative; /* a bound on each value's error, as a share of it */
} sg_diagonal;

/* Finds the diagonal once, ahead of a query that will solve for `rows` unit vectors. */
simgraph_status sg_inverse_diagonal(simgraph_context *ctx, sg_solver *solver, double tolerance,
                                    double goal, uint64_t rows, sg_diagonal *diagonal);

/* Says whether the diagonal is known, or that many differences would call for a factor. */
simgraph_status sg_diagonal_is_near(simgraph_context *ctx, sg_solver *solver, double pairs,
                                    double tolerance, bool *near);

#endif
