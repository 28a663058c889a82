/* A figure lies between 0 and 1, and is skewed near either end. So its interval is Wilson's for a
 * share, with the sample size that would give the variance found (Korn and Graubard, 1998). */
#include "evaluate/interval.h"

#include <math.h>

/* Student's t for 95%. Past the table it is the Cornish-Fisher series, good to 0.1%. */
static double student(double freedom)
{
    static const double first[] = {12.706, 4.303, 3.182, 2.776};
    if (freedom <= 4) return first[(size_t)fmax(freedom, 1) - 1];
    return 1.959964 + (2.372271 + (2.822499 + 2.555850 / freedom) / freedom) / freedom;
}

/* The half-width of an interval for a mean over folds, from its deviations less any others. */
static double margin_of(const sg_deviations *deviations, const sg_deviations *others, double folds,
                        double *t)
{
    double groups = 0;
    double squares = 0;
    for (size_t i = 0; i < SG_ERROR_GROUPS; i++) {
        double sum = (deviations->sums[i] - (others ? others->sums[i] : 0)) / folds;
        if (fabs(sum) < 1e-14) continue; /* an empty group, or rounding */
        groups++;
        squares += sum * sum;
    }
    *t = groups > 1 ? student(groups - 1) : student(INFINITY);
    return groups > 1 ? *t * sqrt(squares * groups / (groups - 1)) : 0;
}

void sg_result_set_interval(simgraph_result *result, const sg_deviations *deviations)
{
    double t;
    double mean = result->mean;
    double margin = margin_of(deviations, NULL, result->fold_count, &t);
    double spread = mean * (1 - mean);

    /* `pull` is t² / size. Where every unit failed, or none did, the size is their number. */
    bool unknown = spread < 1e-14 || deviations->units < 2;
    double pull = unknown ? t * t / fmax(deviations->units, 1) : margin * margin / spread;
    double reach = sqrt(pull * spread + pull * pull / 4);
    result->ci_low = fmin(fmax((mean + pull / 2 - reach) / (1 + pull), 0), mean);
    result->ci_high = fmax(fmin((mean + pull / 2 + reach) / (1 + pull), 1), mean);
}

void sg_result_compare(simgraph_result *result, const sg_deviations *deviations,
                       const simgraph_result *best, const sg_deviations *best_deviations)
{
    double t;
    double margin = margin_of(deviations, best_deviations, result->fold_count, &t);
    double difference = result->difference = result->mean - best->mean;

    /* If all units differ alike, as one alone must, pairing tells nothing of how they might vary.
     */
    bool paired = margin > 0 || difference == 0;
    double below =
        paired ? margin : hypot(result->mean - result->ci_low, best->ci_high - best->mean);
    double above =
        paired ? margin : hypot(result->ci_high - result->mean, best->mean - best->ci_low);
    result->difference_low = fmax(difference - below, -1);
    result->difference_high = fmin(difference + above, 1);
}
