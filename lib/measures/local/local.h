/* What local measures share.
 *
 * Each is a function of the overlap of two rows and of the two rows' profiles:
 *
 *     overlap(u, v) = Σ_z f(z) A_uz A_vz   or   Σ_z min(A_uz, A_vz)
 *
 * A measure's file gives that function as an sg_formula, and the kernels do the rest. Every kernel
 * adds the terms in order of z, so that all queries, threads and instruction sets give the same
 * bits. */
#ifndef SG_MEASURES_LOCAL_LOCAL_H
#define SG_MEASURES_LOCAL_LOCAL_H

#include "base/machine.h"
#include "model/model.h"
#include "product/accumulator.h"

#include <float.h>
#include <math.h>

typedef struct sg_profile {
    double size; /* by the formula's own measure of a row */
    double sum;  /* of the row; targets have it only if the formula `needs_sums` */
} sg_profile;

/* The overlaps of one source with several targets, which `finish` turns into scores in place. */
typedef struct sg_batch {
    double columns; /* n */
    sg_profile source;
    uint32_t count;
    const double *sizes;
    const double *sums;
    double *values;
    simgraph_instructions instructions;
} sg_batch;

/* A bound that spares most targets their division: one of a given size cannot reach some score
 * with less overlap than base + slope × size, held between `least` and `most`. */
typedef struct sg_bar {
    double base;
    double slope;
    double least;
    double most;
} sg_bar;

typedef struct sg_formula {
    sg_term_kind overlap;
    /* The next four are NULL when the overlap is the score. */
    double (*size)(sg_vector row, double columns);
    double (*score)(double overlap, sg_profile u, sg_profile v, double columns);
    void (*finish)(const sg_batch *batch);
    sg_bar (*bar)(double score, sg_profile source, double columns);
    /* For a measure that ranks pairs without overlap: a number that is lowest for the targets that
     * rank first among those, whatever the source. */
    double (*background_order)(sg_profile target);
    bool needs_sums;
    bool favors_small;     /* targets, so a scan finds the best soonest from the smallest up */
    bool divides_products; /* so a row of tiny weights must not underflow */
} sg_formula;

/* The state of a local model. */
typedef struct sg_local {
    const sg_formula *formula;
    sg_sparse rows;    /* A, without the columns that `via` leaves out or the weights not used */
    sg_sparse columns; /* Aᵀ */
    bool uses_weights;
    int via;
    double column_count;   /* n */
    const double *factors; /* f, or NULL for 1 */
    const double *sizes;   /* each node's profile, or NULL */
    const double *sums;
    uint32_t longest_row;
    sg_background background;
    _Atomic(const struct sg_index *) index; /* made by the first large ranking */
    struct sg_workspace *idle;              /* under the model's lock */
} sg_local;

/* Parameters that every local measure has, to go at the end of its list. */
extern const simgraph_parameter sg_via_parameter;
extern const simgraph_parameter sg_shard_parameters[3];
#define SG_LOCAL_PARAMETERS \
    &sg_direction_parameter, &sg_via_parameter, &sg_shard_parameters[0], &sg_shard_parameters[1], \
        &sg_shard_parameters[2], NULL

/* The start of a local measure's catalogue row. */
#define SG_LOCAL_MEASURE(its_name, its_summary) \
    .about.name = (its_name), .about.summary = (its_summary), .about.local = true, \
    .about.symmetric = true, .row_cost = SG_COST_TWO_STEPS, .cheap_pairs = true

/* The list for a measure with none of its own. */
extern const simgraph_parameter *const sg_local_parameters[];

/* Prepares a model for a formula. It uses the weights unless a `weights` parameter says not to. */
simgraph_status sg_local_prepare(simgraph_context *ctx, simgraph_model *model,
                                 const sg_formula *formula);

/* A model's state if these kernels serve it, or NULL. */
const sg_local *sg_local_of(const simgraph_model *model);

/* Fails if the formula could overflow or underflow on this row. */
simgraph_status sg_local_check_weights(simgraph_context *ctx, const sg_local *local, sg_vector row);

/* Sizes of a row. */
double sg_row_sum(sg_vector row, double columns);
double sg_row_squares(sg_vector row, double columns);

/* Applies a score to each target, in a loop that vectorises. */
SG_INLINE void sg_finish_each(const sg_batch *batch,
                              double (*score)(double overlap, sg_profile u, sg_profile v, double n))
{
    const sg_batch each = *batch;
#pragma omp simd
    for (size_t i = 0; i < each.count; i++)
        each.values[i] = score(each.values[i], each.source,
                               (sg_profile){each.sizes[i], each.sums[i]}, each.columns);
}

/* Defines a formula's `finish` from its score, with that loop compiled for each vector width. */
#define SG_DEFINE_FINISH(score) \
    SG_AVX2 static void finish_avx2(const sg_batch *batch) \
    { \
        sg_finish_each(batch, score); \
    } \
    static void finish(const sg_batch *batch) \
    { \
        if (batch->instructions == SIMGRAPH_INSTRUCTIONS_PORTABLE) \
            sg_finish_each(batch, score); \
        else \
            finish_avx2(batch); \
    }

/* A quotient in which 0/0 is 0. */
static inline double sg_ratio(double numerator, double denominator)
{
    return denominator > 0 ? numerator / denominator : 0;
}

static inline sg_bar sg_linear_bar(double base, double slope)
{
    return (sg_bar){base, slope, 0, INFINITY};
}

static inline double sg_bar_height(sg_bar bar, double size)
{
    double height = bar.base + bar.slope * size;
    height = SG_MAX(height, bar.least);
    return SG_MIN(height, bar.most);
}

static inline double sg_local_factor(const sg_local *local, simgraph_node column)
{
    return local->factors ? local->factors[column] : 1;
}

static inline sg_profile sg_local_profile(const sg_local *local, simgraph_node node)
{
    return local->sizes ? (sg_profile){local->sizes[node], local->sums[node]} : (sg_profile){0, 0};
}

/* The score of one pair with this overlap. */
static inline double sg_local_score(const sg_local *local, sg_profile source, simgraph_node target,
                                    double overlap)
{
    if (!local->sizes) return overlap;
    return local->formula->score(overlap, source, sg_local_profile(local, target),
                                 local->column_count);
}

#endif
