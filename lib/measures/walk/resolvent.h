/* What the Katz family shares: scores that are entries of the inverse of an M-matrix. */
#ifndef SG_MEASURES_WALK_RESOLVENT_H
#define SG_MEASURES_WALK_RESOLVENT_H

#include "measures/walk/attenuation.h"
#include "measures/walk/settled.h"
#include "solvers/local/attempts.h"
#include "solvers/solver.h"
#include "spectral/components.h"

/* The `alpha` of a random walk. */
extern const simgraph_parameter sg_damping_parameter;

/* A measure that lists it can be asked for rows by local push. */
extern const simgraph_parameter sg_epsilon_parameter;

/* For `init`: row u solves M x = leak × e_u, where M is symmetric and each of its rows sums to
 * `leak`. The system's arrays are in the model's arena, and the model has the solver's parameters.
 */
simgraph_status sg_resolvent_prepare(simgraph_context *ctx, simgraph_model *model,
                                     const sg_system *system, double leak);

/* The same for (I − αA)⁻¹. A may have more rows than the graph has nodes; the scores are then those
 * among its first rows. It is symmetric if it shares its arrays with its transpose. */
simgraph_status sg_resolvent_of_arcs(simgraph_context *ctx, simgraph_model *model,
                                     const sg_sparse *matrix, const sg_sparse *transpose,
                                     sg_attenuation attenuation);

/* The same for (I − αP)⁻¹, with each row scaled to sum 1 if `unit_sums`. */
simgraph_status sg_resolvent_of_walk(simgraph_context *ctx, simgraph_model *model, bool unit_sums);

/* The state of such a model. */
typedef struct sg_resolvent {
    sg_model_methods methods;
    sg_system system;
    sg_solver *solver;
    sg_method method;
    double tolerance;
    double side;
    bool scaled;              /* a score is the solution times the diagonal of M */
    const uint64_t *isolated; /* a bit for each node whose side is 1 instead; or NULL */
    /* Where no side can make the rows sum to 1, as walks vanish, each is divided by its sum. */
    bool divided;
    double least_diagonal;
    double greatest_diagonal;
    bool unit_sums;
    uint64_t rows_asked; /* under the lock, as are the components */
    sg_components components;

    /* For local methods: */
    sg_sparse arcs;       /* the transpose of the system's links */
    double amplification; /* the most that a unit of residual adds to a score, or 0 if unknown */
    double epsilon;       /* or 0 for exact scores */
    double diagonal_sum;  /* if the walk is reversible, and so settles in proportion to it; or 0 */
    sg_attempt_account pushes;
    sg_attempt_account floods;
    bool loaded; /* the solver and the accounts came from an archive */
} sg_resolvent;

/* A request for rows, whose one source may be a set of seeds. */
typedef struct sg_resolvent_query {
    const simgraph_model *model;
    const sg_row_request *request;
    const sg_vector *seeds; /* or NULL */
    sg_vector seed_side;    /* their right-hand side */
} sg_resolvent_query;

simgraph_status sg_resolvent_rows(simgraph_context *ctx, const simgraph_model *model,
                                  const sg_row_request *request);
simgraph_status sg_resolvent_seeded_row(simgraph_context *ctx, const simgraph_model *model,
                                        sg_vector seeds, int type, const sg_row_request *request);

/* The model's `prepare`, `save` and `load`. */
simgraph_status sg_resolvent_settle(simgraph_context *ctx, const simgraph_model *model);
void sg_resolvent_save(const sg_folder *folder, const simgraph_model *model);
simgraph_status sg_resolvent_load(const sg_folder *folder, simgraph_model *model);

/* Finds the components, so that a source in a small one is solved there alone. */
simgraph_status sg_resolvent_divide(simgraph_context *ctx, const simgraph_model *model);

/* Visits the rows that local methods can give, and leaves the indices of the others in the list. */
simgraph_status sg_resolvent_local_rows(simgraph_context *ctx, const sg_resolvent_query *query,
                                        uint64_t *indices, uint64_t *count);

/* Describes a row whose scores are within `error` of the truth. */
sg_rough_row sg_resolvent_rough_row(const sg_resolvent_query *query, const sg_row *row,
                                    double *scores, double error);

/* The one entry of a source's right-hand side. */
static inline const double *sg_resolvent_side(const sg_resolvent *self, simgraph_node source)
{
    static const double one = 1;
    return self->isolated && sg_bit(self->isolated, source) ? &one : &self->side;
}

static inline sg_vector sg_resolvent_side_of(const sg_resolvent_query *query, uint64_t index)
{
    if (query->seeds) return query->seed_side;
    const simgraph_node *source = &query->request->sources[index];
    return (sg_vector){1, source, sg_resolvent_side(query->model->state, *source)};
}

static inline sg_source sg_resolvent_source(const sg_resolvent_query *query, uint64_t index)
{
    return query->seeds ? (sg_source){SIMGRAPH_NO_NODE, *query->seeds}
                        : sg_source_of(query->model->graph, query->request->sources[index]);
}

#endif
