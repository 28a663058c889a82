/* What the local measures share. Each gives a formula to the engine of product/local.h. */
#ifndef SG_MEASURES_LOCAL_LOCAL_H
#define SG_MEASURES_LOCAL_LOCAL_H

#include "base/machine.h"
#include "product/local.h"

/* Parameters that every local measure has, to go at the end of its list. */
extern const simgraph_parameter sg_local_parameter[6];
#define SG_LOCAL_PARAMETERS \
    &sg_local_parameter[0], &sg_local_parameter[1], &sg_local_parameter[2], \
        &sg_local_parameter[3], &sg_local_parameter[4], &sg_local_parameter[5], NULL

/* The lists for a measure with none of its own, and for a ratio, which also takes `shrink`. */
extern const simgraph_parameter *const sg_local_parameters[];
extern const simgraph_parameter *const sg_ratio_parameters[];

/* Makes a state for a formula from those parameters. Weights count, unless a parameter `weights`
 * has its first choice. The measure may change the state, and then calls sg_local_start. */
simgraph_status sg_local_new(simgraph_context *ctx, simgraph_model *model,
                             const sg_local_formula *formula, sg_local **made);

/* Gives a state its `counts`, from its matrices as they are now, unless it has them. */
simgraph_status sg_local_count(simgraph_context *ctx, simgraph_model *model, sg_local *local);

/* The start of a local measure's catalogue entry. */
#define SG_LOCAL_MEASURE(its_name, its_summary) \
    .about.name = (its_name), .about.summary = (its_summary), .about.local = true, \
    .about.symmetric = true, .row_cost = SG_COST_TWO_STEPS, .cheap_pairs = true, \
    .follows_edits = true

/* Sizes of a row: the sum of its weights, and of their squares. */
double sg_size_by_sum(sg_vector row, double n);
double sg_size_by_squares(sg_vector row, double n);

/* Sums over all n columns of two rows, each less a number that keeps its values small. */
typedef struct sg_shifted_sums {
    double u;
    double v;
    double products;
    double squared_differences;
} sg_shifted_sums;
sg_shifted_sums sg_sum_shifted(sg_vector u, double u_shift, sg_vector v, double v_shift, double n);

/* Σ_z (u_z − ū)(v_z − v̄), by the corrected two-pass method of Chan, Golub and LeVeque. */
double sg_centered_product(sg_vector u, sg_vector v, double n);

/* Applies a score to each pair, in a loop that vectorises. */
SG_INLINE void sg_score_each(const sg_pair_block *block, double (*score)(sg_local_pair pair))
{
    const sg_pair_block own = *block;
#pragma omp simd
    for (size_t i = 0; i < own.count; i++)
        own.values[i] = score((sg_local_pair){own.values[i],
                                              own.common.u,
                                              {own.sizes[i], own.sums[i]},
                                              own.common.n,
                                              own.common.shrink,
                                              own.common.cancellation_limit,
                                              own.common.user});
}

/* Defines `init` for the formula with this score and these other fields. The loop over the score
 * is compiled for each vector width. */
#define SG_DEFINE_INIT(its_score, ...) \
    SG_AVX2 static void score_block_avx2(const sg_pair_block *block) \
    { \
        sg_score_each(block, its_score); \
    } \
    static void score_block(const sg_pair_block *block) \
    { \
        if (block->instructions == SIMGRAPH_INSTRUCTIONS_PORTABLE) \
            sg_score_each(block, its_score); \
        else \
            score_block_avx2(block); \
    } \
    static simgraph_status init(simgraph_context *ctx, simgraph_model *model) \
    { \
        static const sg_local_formula formula = { \
            .score = (its_score), .score_block = score_block, __VA_ARGS__}; \
        sg_local *local = NULL; \
        simgraph_status status = sg_local_new(ctx, model, &formula, &local); \
        return status ? status : sg_local_start(ctx, model, local); \
    }

/* A quotient in which 0/0 is 0. */
static inline double sg_ratio(double numerator, double denominator)
{
    return denominator > 0 ? numerator / denominator : 0;
}

static inline sg_overlap_bound sg_linear_bound(double base, double slope)
{
    return (sg_overlap_bound){base, slope, 0, INFINITY};
}

#endif
