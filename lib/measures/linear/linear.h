/* What the linear recommenders share. The scores of a source are r B, where r is its row of the
 * interaction matrix R, and B is a matrix from targets to targets that the measure derives from R.
 *
 * A measure says only how to multiply vectors by B, from either side. Rows, newcomers and
 * explanations follow from that. Each pair of node types has its own R and B, which are made when a
 * query first needs them. */
#ifndef SG_MEASURES_LINEAR_LINEAR_H
#define SG_MEASURES_LINEAR_LINEAR_H

#include "measures/linear/interactions.h"
#include "model/model.h"

/* Vectors are multiplied a batch at a time, and the results are collected a group at a time. */
enum { SG_LINEAR_BATCH = 32, SG_LINEAR_GROUP = 8 };

/* R and B for one pair of types. */
typedef struct sg_linear_map {
    int source_type;
    int target_type;
    sg_interactions interactions;
    const void *solution;   /* the measure's form of B */
    uint64_t scratch_bytes; /* that a batch needs */
    const sg_folder *saved; /* while it is being loaded; else NULL */
    struct sg_linear_map *next;
} sg_linear_map;

typedef struct sg_linear_batch {
    const sg_linear_map *map;
    simgraph_instructions instructions;
    bool columns; /* B x is wanted, and not x B; each x is then a unit vector, or 0 */
    uint32_t count;
    sg_vector vectors[SG_LINEAR_BATCH]; /* on R's columns */
    uint32_t rows[SG_LINEAR_BATCH];     /* the row of R that each vector is, or SG_NO_POSITION */
    void *scratch;
} sg_linear_batch;

typedef struct sg_linear_methods {
    /* Sets the map's solution, from `arena`, and its scratch size. `earlier` is the same map of a
     * model that this one borrows from, or NULL. If the map is `saved`, that has the heavy work. */
    simgraph_status (*solve)(simgraph_context *ctx, sg_arena *arena, const simgraph_model *model,
                             const sg_linear_map *earlier, sg_linear_map *map);
    /* Does the work that a batch's vectors share. It may be NULL. */
    void (*start)(const sg_linear_batch *batch);
    /* Writes the products of `count` vectors from `first` on, `stride` numbers apart. */
    void (*finish)(const sg_linear_batch *batch, uint32_t first, uint32_t count, double *products,
                   size_t stride);
    const char *way_out; /* when the forecast memory is not there */
    bool borrows;        /* `solve` takes its heavy work from `earlier` */
    void (*save)(const sg_folder *folder, const sg_linear_map *map);
} sg_linear_methods;

/* For a measure's `init`. Its catalogue entry must have a `cost`. */
simgraph_status sg_linear_prepare(simgraph_context *ctx, simgraph_model *model,
                                  const sg_linear_methods *methods);

/* Σ vector[i] × dense[i] */
static inline double sg_vector_dot(sg_vector vector, const double *dense)
{
    double sum = 0;
    for (uint32_t i = 0; i < vector.count; i++)
        sum += sg_vector_value(vector, i) * dense[vector.indices[i]];
    return sum;
}

#endif
