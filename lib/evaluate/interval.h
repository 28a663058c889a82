/* Confidence intervals, and paired comparisons.
 *
 * To first order, a figure's error is a sum of independent deviations, one for each of its units:
 * a source, or a positive. Units are hashed into a fixed number of groups, and only each group's
 * sum is kept. The squares of those sums estimate the variance. Since a unit is in the same group
 * for every measure and in every fold, the differences of two measures' sums give the variance of
 * their difference, and a unit that several folds test counts as one. */
#ifndef SG_EVALUATE_INTERVAL_H
#define SG_EVALUATE_INTERVAL_H

#include <simgraph/evaluate.h>

enum { SG_ERROR_GROUPS = 256 };

/* The deviations of one measure by one metric, summed over the folds. */
typedef struct sg_deviations {
    double sums[SG_ERROR_GROUPS];
    double units; /* the most that a fold has */
} sg_deviations;

/* The group of a unit, which is a node id or a packed pair, by Fibonacci hashing. */
static inline uint8_t sg_error_group(uint64_t unit)
{
    return (uint8_t)(unit * 0x9e3779b97f4a7c15U >> 56);
}

/* Sets the interval of a result that has its mean and its number of folds. */
void sg_result_set_interval(simgraph_result *result, const sg_deviations *deviations);

/* Sets its difference from the best result, and the interval of that. */
void sg_result_compare(simgraph_result *result, const sg_deviations *deviations,
                       const simgraph_result *best, const sg_deviations *best_deviations);

#endif
