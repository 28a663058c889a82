/* Local models: those whose score is a function of two rows' overlap and of their sizes,
 *
 *     overlap(u, v) = Σ_z f(z) A_uz A_vz   or   Σ_z min(A_uz, A_vz)
 *
 * The source's row and the target's may come from two matrices. A measure gives the function as an
 * sg_local_formula, and product/local/ answers its queries. Every kernel adds the terms in order of
 * z, so that all queries, threads and instruction sets give the same bits. */
#ifndef SG_PRODUCT_LOCAL_H
#define SG_PRODUCT_LOCAL_H

#include "product/workspace.h"

#include <math.h>

/* A local measure's fourth choice of `direction`: a source's row of A, and a target's of Aᵀ. */
enum { SG_DIRECTION_THROUGH = SG_DIRECTION_BOTH + 1 };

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
    double n;      /* the number of columns */
    double shrink; /* to add to a denominator */
    /* A difference below this share of its terms has lost too many digits. It is 0 where the
     * weights are small whole numbers, so that nothing rounds. */
    double cancellation_limit;
    const void *user; /* the measure's own */
} sg_local_pair;

/* The pairs of one source with several targets. */
typedef struct sg_pair_block {
    sg_local_pair common; /* all but the overlap and v */
    uint32_t count;
    const double *sizes;
    const double *sums;
    double *values; /* overlaps, which become scores */
    simgraph_instructions instructions;
    bool both_ways; /* score(u, v) + score(v, u) is wanted */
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
    /* For a program's own formula, which need not be symmetric, nor suit pairs without overlap:
     * scores a list of pairs. It has no background order, so its blocks are never whole rows. */
    void (*score_pairs)(const void *user, uint32_t count, const double *overlaps,
                        const double *source_sizes, const double *target_sizes, double *scores);
    /* For a score that subtracts: where cancellation loses too many digits it gives NaN, and this
     * function finds the score from the two rows themselves. */
    double (*recompute)(sg_vector u, sg_vector v, sg_local_pair pair);
    /* For a measure that ranks pairs without overlap: a number that is lowest for the targets that
     * rank first among those, whatever the source. */
    double (*background_order)(sg_profile target);
    bool needs_sums;
    bool one_thread;       /* only the calling thread may score */
    bool any_sign;         /* a pair with an overlap may score less than 0, or 0 for no evidence */
    bool favors_small;     /* the best targets tend to be the small ones */
    bool divides_products; /* so a row of tiny weights must not underflow */
} sg_local_formula;

/* The rows on one side of a pair, and each one's profile. */
typedef struct sg_local_side {
    sg_sparse rows;
    const double *sizes; /* NULL if the formula has no `size` */
    const double *sums;
} sg_local_side;

/* The state of a local model. */
typedef struct sg_local {
    sg_pool pool;

    /* Set by the measure: */
    const sg_local_formula *formula;
    sg_local_pair constants;  /* n, shrink and user */
    sg_local_side sources;    /* the rows; a measure whose formula has no `size` may set the rest */
    sg_local_side targets;    /* often the same */
    sg_sparse columns;        /* the targets' transpose: row z is the posting list of column z */
    const double *factors;    /* f, or NULL for 1 */
    const char *no_newcomers; /* why a newcomer cannot be scored, or NULL */
    bool uses_weights;        /* a newcomer's */
    int via;                  /* the type of a newcomer's links that count, or SG_ANY_TYPE */
    /* For a score that also depends on the number of common neighbours: the same three matrices,
     * or fuller ones, without weights; and the function that gives the final score. Or NULL. */
    const struct sg_local *counts;
    double (*adjust)(const simgraph_model *model, double score, double count);
    double least_common; /* for `adjust` to read */

    /* Set by the engine: */
    uint32_t longest_row; /* of a source */
    sg_background background;
    _Atomic(const struct sg_local_index *) index; /* made by the first large ranking */
    struct sg_prefix_index *prefixes; /* made by the last one with a floor; under the lock */
} sg_local;

/* Finds the profiles of a state that lives in the model's arena, and gives the model its methods.
 */
simgraph_status sg_local_start(simgraph_context *ctx, simgraph_model *model, sg_local *local);

/* A model's state if it is a local one, or NULL. */
const sg_local *sg_local_of(const simgraph_model *model);

/* Whether a source's row is not the one that it has as a target. */
static inline bool sg_local_has_two_sides(const sg_local *local)
{
    return local->sources.rows.offsets != local->targets.rows.offsets;
}

static inline double sg_local_factor(const sg_local *local, simgraph_node column)
{
    return local->factors ? local->factors[column] : 1;
}

#endif
