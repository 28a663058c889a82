/* Each metric's expected value over a random order of tied pairs, in closed form.
 *
 * Take a tie of s pairs, p of them positives, after b pairs of which a are positives. Then
 *
 * - each rank from b + 1 to b + s holds a positive with chance p / s;
 * - given a positive at b + j, a + 1 + (j - 1)(p - 1)/(s - 1) positives are expected up to it;
 * - the k-th of the positives is expected at rank b + k (s + 1)/(p + 1).
 *
 * A tie may hold billions of pairs, so no formula may step through a large one.
 *
 * A metric of all the positives also has an influence function, from which its interval comes: the
 * change in its value if a pair at some level turned from a negative into a positive. */
#include "evaluate/metric.h"

#include <math.h>

/* A walk down the levels that hold a positive. Start it at {tally}. */
typedef struct tie {
    const sg_tally *tally;
    uint64_t next_level;
    double before; /* b */
    double found;  /* a */
    double size;   /* s */
    double positives;
} tie;

static bool next_tie(tie *self)
{
    const sg_tally *tally = self->tally;
    while (self->next_level < tally->level_count) {
        uint64_t level = self->next_level++;
        self->before += self->size + (double)tally->negatives[2 * level];
        self->found += self->positives;
        self->positives = (double)tally->positives[level];
        self->size = self->positives + (double)tally->negatives[2 * level + 1];
        if (self->positives > 0) return true;
    }
    return false;
}

static double length_of(const sg_tally *tally)
{
    return (double)(sg_tally_positives(tally) + sg_tally_negatives(tally));
}

/* H(n) - ln n - Euler's constant, to 1e-16 from n = 64. */
static double harmonic_excess(double n)
{
    double square = 1 / (n * n);
    return 0.5 / n - square * (1.0 / 12 - square * (1.0 / 120 - square / 252));
}

/* The sum of 1 / rank over the `size` ranks that follow `before`. */
static double harmonic_span(double before, double size)
{
    double sum = 0;
    while (size > 0 && (before < 64 || size <= 2)) {
        sum += 1 / ++before;
        size--;
    }
    if (size == 0) return sum;
    return sum + log1p(size / before) + harmonic_excess(before + size) - harmonic_excess(before);
}

/* The negatives before a tie, and half of those in it. */
static double negatives_ahead(const tie *at)
{
    return at->before - at->found + (at->size - at->positives) / 2;
}

double sg_auc(const sg_metric *metric, const sg_tally *tally)
{
    (void)metric;
    double negatives = (double)sg_tally_negatives(tally);
    double wins = 0;
    for (tie at = {.tally = tally}; next_tie(&at);)
        wins += at.positives * (negatives - negatives_ahead(&at));
    return negatives > 0 ? wins / (negatives * (double)sg_tally_positives(tally)) : NAN;
}

void sg_auc_influence(const sg_metric *metric, const sg_tally *tally, double *influence)
{
    (void)metric;
    double pairs = (double)sg_tally_positives(tally) * (double)sg_tally_negatives(tally);
    for (tie at = {.tally = tally}; next_tie(&at);)
        influence[at.next_level - 1] = -(at.before + at.size / 2) / pairs;
}

/* Between two lists, a positive is replaced by another, and so passes no positives. */
void sg_listed_auc_influence(const sg_metric *metric, const sg_tally *tally, double *influence)
{
    (void)metric;
    double pairs = (double)sg_tally_positives(tally) * (double)sg_tally_negatives(tally);
    for (tie at = {.tally = tally}; next_tie(&at);)
        influence[at.next_level - 1] = -negatives_ahead(&at) / pairs;
}

/* DeLong's method: the variance of the share of the other kind that a pair beats, over the count,
 * for positives and for negatives. */
double sg_auc_variance(const sg_tally *tally)
{
    double auc = sg_auc(NULL, tally);
    double positives = (double)sg_tally_positives(tally);
    double negatives = (double)sg_tally_negatives(tally);
    double positive_spread = 0;
    for (tie at = {.tally = tally}; next_tie(&at);)
        positive_spread += at.positives * pow(1 - negatives_ahead(&at) / negatives - auc, 2);
    double negative_spread = 0;
    double ahead = 0;
    for (uint64_t slot = 0; slot < sg_slot_count(tally); slot++) {
        uint64_t level = slot / 2;
        double tied = slot % 2 ? (double)tally->positives[level] : 0;
        double share = (ahead + tied / 2) / positives;
        negative_spread += (double)tally->negatives[slot] * pow(share - auc, 2);
        ahead += tied;
    }
    return positive_spread / (positives * SG_MAX(positives - 1, 1)) +
           negative_spread / (negatives * SG_MAX(negatives - 1, 1));
}

double sg_metric_depth(const sg_metric *metric, const sg_tally *tally)
{
    double depth = metric->depth;
    if (metric->percent) depth = depth * (double)sg_tally_positives(tally) / 100;
    return fmax(1, fmin(round(depth), length_of(tally)));
}

/* How many of a tie's ranks lie within a depth. */
static double ranks_within(const tie *at, double depth)
{
    return fmax(fmin(depth - at->before, at->size), 0);
}

static double positives_within(const sg_tally *tally, double depth)
{
    double found = 0;
    for (tie at = {.tally = tally}; next_tie(&at) && at.before < depth;)
        found += at.positives * ranks_within(&at, depth) / at.size;
    return found;
}

double sg_precision(const sg_metric *metric, const sg_tally *tally)
{
    double depth = sg_metric_depth(metric, tally);
    return positives_within(tally, depth) / depth;
}

void sg_precision_influence(const sg_metric *metric, const sg_tally *tally, double *influence)
{
    double depth = sg_metric_depth(metric, tally);
    memset(influence, 0, tally->level_count * sizeof *influence);
    for (tie at = {.tally = tally}; next_tie(&at) && at.before < depth;)
        influence[at.next_level - 1] = ranks_within(&at, depth) / at.size / depth;
}

double sg_recall(const sg_metric *metric, const sg_tally *tally)
{
    return positives_within(tally, metric->depth) / (double)sg_tally_positives(tally);
}

void sg_recall_steps_add(const sg_tally *tally, uint32_t depth, uint64_t *steps)
{
    double positives = (double)sg_tally_positives(tally);
    for (tie at = {.tally = tally}; next_tie(&at) && at.before < depth;)
        for (size_t i = (size_t)ranks_within(&at, depth); i-- > 0;)
            steps[(size_t)at.before + i] +=
                (uint64_t)round(at.positives / at.size / positives / SG_RECALL_UNIT);
}

/* Of the first tie, m ranks lie within the depth. None holds one of its p positives with the chance
 * C(s - p, m) / C(s, m), in which m and p may change sort_keys. */
double sg_hit_rate(const sg_metric *metric, const sg_tally *tally)
{
    tie at = {.tally = tally};
    next_tie(&at);
    double ranks = ranks_within(&at, metric->depth);
    double none = 1;
    for (uint64_t i = 0; (double)i < fmin(ranks, at.positives) && none > 0; i++)
        none *= 1 - fmax(ranks, at.positives) / (at.size - (double)i);
    return 1 - none;
}

/* The expected precision at a positive of a tie, where only its first `ranks` ranks count. `span`
 * is the sum of 1 / rank over those. */
static double precision_at(const tie *at, double ranks, double span)
{
    double slope = at->size > 1 ? (at->positives - 1) / (at->size - 1) : 0;
    double offset = at->found + 1 - slope * (at->before + 1);
    return slope * (ranks / at->size) + offset * span / at->size;
}

double sg_average_precision(const sg_metric *metric, const sg_tally *tally)
{
    double depth = metric->depth > 0 ? metric->depth : INFINITY;
    double sum = 0;
    for (tie at = {.tally = tally}; next_tie(&at) && at.before < depth;) {
        double ranks = ranks_within(&at, depth);
        sum += at.positives * precision_at(&at, ranks, harmonic_span(at.before, ranks));
    }
    return sum / fmin((double)sg_tally_positives(tally), depth);
}

/* A positive adds its own precision, and 1 / rank to that of each positive after it. */
void sg_average_precision_influence(const sg_metric *metric, const sg_tally *tally,
                                    double *influence)
{
    (void)metric;
    double positives = (double)sg_tally_positives(tally);
    double passed = 0; /* the sum of 1 / rank over the positives so far */
    for (tie at = {.tally = tally}; next_tie(&at);) {
        double span = harmonic_span(at.before, at.size);
        double each = span / at.size;
        influence[at.next_level - 1] =
            (precision_at(&at, at.size, span) - passed - each * (at.positives + 1) / 2) / positives;
        passed += each * at.positives;
    }
}

double sg_ndcg(const sg_metric *metric, const sg_tally *tally)
{
    const double *discounts = metric->discounts;
    double gain = 0;
    for (tie at = {.tally = tally}; next_tie(&at) && at.before < metric->depth;) {
        size_t end = (size_t)fmin(at.before + at.size, metric->depth);
        gain += at.positives / at.size * (discounts[end] - discounts[(size_t)at.before]);
    }
    return gain / discounts[(size_t)fmin((double)sg_tally_positives(tally), metric->depth)];
}

/* With E(p) the expected reciprocal rank of the first of p positives in a tie,
 *
 *     E(1) = (H(b + s) - H(b)) / s,   E(p) = p ((b + s - p + 2) E(p-1) - 1) / ((p - 1)(s - p + 1)).
 *
 * Each step magnifies errors by about 1 + b / s. Where that adds up, the positives are so dense
 * that the plain sum over the first one's rank ends within a few times b terms. */
double sg_reciprocal_rank(const sg_metric *metric, const sg_tally *tally)
{
    (void)metric;
    tie at = {.tally = tally};
    next_tie(&at);
    uint64_t positives = (uint64_t)at.positives;
    double expected = 0;
    if ((at.positives - 1) * log1p((at.before + 1) / (at.size - at.positives + 1)) < 6) {
        expected = harmonic_span(at.before, at.size) / at.size;
        for (uint64_t step = 2; step <= positives; step++) {
            double p = (double)step;
            expected =
                p * ((at.before + at.size - p + 2) * expected - 1) / ((p - 1) * (at.size - p + 1));
        }
        return expected;
    }
    double none_yet = 1;
    for (uint64_t passed = 0; none_yet > 1e-16; passed++) {
        double chance = at.positives / (at.size - (double)passed);
        expected += none_yet * chance / (at.before + (double)passed + 1);
        none_yet *= 1 - chance;
    }
    return expected;
}

/* The expected rank of the k-th positive. */
static double rank_of(const sg_tally *tally, double k)
{
    tie at = {.tally = tally};
    while (next_tie(&at) && at.found + at.positives < k)
        continue;
    return at.before + (k - at.found) * (at.size + 1) / (at.positives + 1);
}

double sg_percentile(const sg_metric *metric, const sg_tally *tally)
{
    (void)metric;
    double middle = ((double)sg_tally_positives(tally) + 1) / 2;
    return (rank_of(tally, floor(middle)) + rank_of(tally, ceil(middle))) / 2 / length_of(tally);
}

/* A positive is above the K-th negative if fewer than K negatives beat it or tie with it. */
static double is_hit(const sg_metric *metric, const tie *at, double negatives)
{
    return at->before - at->found + at->size - at->positives < fmin(metric->depth, negatives);
}

static double reciprocal_rank(const sg_metric *metric, const tie *at, double negatives)
{
    (void)metric;
    (void)negatives;
    return 1 / (1 + negatives_ahead(at));
}

/* The mean over the positives of a value that each has by itself. `influence` may be NULL. */
static double mean_of(double (*value)(const sg_metric *, const tie *, double),
                      const sg_metric *metric, const sg_tally *tally, double *influence)
{
    double positives = (double)sg_tally_positives(tally);
    double negatives = (double)sg_tally_negatives(tally);
    double sum = 0;
    for (tie at = {.tally = tally}; next_tie(&at);) {
        double each = value(metric, &at, negatives);
        sum += at.positives * each;
        if (influence) influence[at.next_level - 1] = each / positives;
    }
    return sum / positives;
}

double sg_hits(const sg_metric *metric, const sg_tally *tally)
{
    return mean_of(is_hit, metric, tally, NULL);
}

void sg_hits_influence(const sg_metric *metric, const sg_tally *tally, double *influence)
{
    mean_of(is_hit, metric, tally, influence);
}

double sg_reciprocal_rank_among_negatives(const sg_metric *metric, const sg_tally *tally)
{
    return mean_of(reciprocal_rank, metric, tally, NULL);
}

void sg_reciprocal_rank_influence(const sg_metric *metric, const sg_tally *tally, double *influence)
{
    mean_of(reciprocal_rank, metric, tally, influence);
}

/* Within a tie, both kinds of pair are spread evenly. Recall 0 takes the first positive's
 * precision, where the ratio itself would be 0 / 0. */
void sg_curve_add(const sg_tally *tally, double weight, const sg_curve_sums *sums)
{
    double positives = (double)sg_tally_positives(tally);
    double negatives = (double)sg_tally_negatives(tally);
    tie at = {.tally = tally};
    next_tie(&at);
    for (uint32_t point = 0; point < sums->count; point++) {
        double found = point ? positives * point / (sums->count - 1) : 0;
        double wanted = point ? found : fmin(1, positives / (sums->count - 1));
        while (at.found + at.positives < wanted && next_tie(&at))
            continue;
        double share = (wanted - at.found) / at.positives;
        double wrong = at.before - at.found + share * (at.size - at.positives);
        sums->precision[point] += wanted / (wanted + weight * wrong);
        if (point && negatives > 0) sums->false_positive_rate[point] += wrong / negatives;
    }
}
