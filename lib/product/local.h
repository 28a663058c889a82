/* Local models: those whose score is a function of two rows' overlap and of their sizes,
 *
 *     overlap(u, v) = Σ_z f(z) A_uz A_vz   or   Σ_z min(A_uz, A_vz)
 *
 * A measure gives that function as an sg_local_formula, and product/local/ answers its queries.
 * Every kernel adds the terms in order of z, so that all queries, threads and instruction sets give
 * the same bits. */
#ifndef SG_PRODUCT_LOCAL_H
#define SG_PRODUCT_LOCAL_H

#include "product/workspace.h"

#include <math.h>

/* What a formula knows of one row. Nodes with equal profiles form a class. */
typedef struct sg_profile {
    double size; /* by the formula's `size` function */
    double sum;  /* of the row's weights; a target has it only if the formula `needs_sums` */
} sg_profile;

/* What a formula knows of a source u and a target v. */
typedef struct sg_local_pair {
    double overlap;
    sg_profile u;
    sg_profile v;
    double n; /* the number of columns */
} sg_local_pair;

/* The pairs of one source with several targets. */
typedef struct sg_pair_block {
    sg_local_pair common; /* all but the overlap and v */
    uint32_t count;
    const double *sizes;
    const double *sums;
    double *values; /* overlaps, which become scores */
    simgraph_instructions instructions;
} sg_pair_block;

/* An overlap bound: a target cannot reach some score with less overlap than base + slope × its
 * size, held between `least` and `most`. It lets a ranking pass over most targets unscored. */
typedef struct sg_overlap_bound {
    double base;
    double slope;
    double least;
    double most;
} sg_overlap_bound;

typedef struct sg_local_formula {
    sg_term_kind terms; /* SG_TERM_PRODUCT, SG_TERM_MINIMUM, or SG_TERM_NONE for no overlap */
    /* The next four are NULL when the overlap is the score. */
    double (*size)(sg_vector row, double n);
    double (*score)(sg_local_pair pair);
    void (*score_block)(const sg_pair_block *block);
    sg_overlap_bound (*bound)(double wanted, sg_local_pair pair); /* without the overlap and v */
    /* For a measure that ranks pairs without overlap: a number that is lowest for the targets that
     * rank first among those, whatever the source. */
    double (*background_order)(sg_profile target);
    bool needs_sums;
    bool favors_small;     /* the best targets tend to be the small ones */
    bool divides_products; /* so a row of tiny weights must not underflow */
} sg_local_formula;

/* The state of a local model. */
typedef struct sg_local {
    sg_pool pool;
    const sg_local_formula *formula;
    sg_sparse rows;    /* A, without the columns that `via` leaves out or the weights not used */
    sg_sparse columns; /* Aᵀ, whose row z is the posting list of z: the nodes that have z */
    bool uses_weights;
    int via;
    double column_count;   /* n */
    const double *factors; /* f, or NULL for 1; the measure sets it after sg_local_prepare */
    const double *sizes;   /* each node's profile, or NULL */
    const double *sums;
    uint32_t longest_row;
    sg_background background;
    _Atomic(const struct sg_local_index *) index; /* made by the first large ranking */
} sg_local;

/* Prepares a model for a formula. The measure has the parameters of measures/local/local.h, and
 * weights count unless a parameter `weights` has its first choice. */
simgraph_status sg_local_prepare(simgraph_context *ctx, simgraph_model *model,
                                 const sg_local_formula *formula);

/* A model's state if it is a local one, or NULL. */
const sg_local *sg_local_of(const simgraph_model *model);

static inline double sg_local_factor(const sg_local *local, simgraph_node column)
{
    return local->factors ? local->factors[column] : 1;
}

#endif
