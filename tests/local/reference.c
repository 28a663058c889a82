#include "local/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const local_measures[] = {"cn",
                                      "aa",
                                      "ra",
                                      "cn1:tail=0.8",
                                      "aa1:threshold=6",
                                      "ra1",
                                      "split:low=log,high=1.5,threshold=5",
                                      "ra:weights=product",
                                      "cosine",
                                      "covariance",
                                      "pearson",
                                      "euclidean",
                                      "jaccard",
                                      "dice",
                                      "overlap",
                                      "hub-depressed",
                                      "lhn",
                                      "pa",
                                      "cosine:shrink=2",
                                      "jaccard:shrink=3",
                                      "dice:shrink=0.5",
                                      "overlap:shrink=4",
                                      "hub-depressed:shrink=1",
                                      "lhn:shrink=9",
                                      "aa1:threshold=6,min-common=2",
                                      "pearson:min-common=2",
                                      "euclidean:min-common=1",
                                      "pa:min-common=1",
                                      NULL};

typedef long double real;

static bool is(const char *measure, const char *name)
{
    return strcspn(measure, ":") == strlen(name) && strncmp(measure, name, strlen(name)) == 0;
}

static double parameter(const char *measure, const char *key)
{
    const char *found = strstr(measure, key);
    return found ? strtod(found + strlen(key), NULL) : 0;
}

double absent_score(const char *measure)
{
    return is(measure, "euclidean") ? INFINITY : 0;
}

bool ranks_every_pair(const char *measure)
{
    if (parameter(measure, "min-common=") > 0) return false;
    return is(measure, "covariance") || is(measure, "pearson") || is(measure, "euclidean") ||
           is(measure, "pa");
}

static real ratio(real numerator, real denominator)
{
    return denominator == 0 ? 0 : numerator / denominator;
}

/* f(k), or -1 for a measure outside the family. */
static real worth(const char *measure, real k, real mean)
{
    real by_log = k > 1 ? 1 / logl(k) : 0;
    if (is(measure, "cn")) return 1;
    if (is(measure, "aa")) return by_log;
    if (is(measure, "ra")) return ratio(1, k);
    if (is(measure, "cn1")) return k < (double)mean / 0.8;
    if (is(measure, "aa1")) return k < 6 ? by_log : 0;
    if (is(measure, "ra1")) return ratio(1, k < (double)mean / 0.1 ? sqrtl(k) : k * k);
    if (is(measure, "split")) return k < 5 ? by_log : powl(k, -1.5);
    return -1;
}

typedef struct sums {
    real dot, low, high, u, v, uu, vv, difference, terms, weighted_terms, common;
} sums;

static sums add_up(const double *u, const double *v, const real *worths, uint32_t columns)
{
    sums total = {0};
    for (uint32_t z = 0; z < columns; z++) {
        if (u[z] == 0 && v[z] == 0) continue;
        real a = u[z];
        real b = v[z];
        total.dot += a * b;
        total.common += a * b > 0;
        total.low += a < b ? a : b;
        total.high += a < b ? b : a;
        total.u += a;
        total.v += b;
        total.uu += a * a;
        total.vv += b * b;
        total.difference += (a - b) * (a - b);
        total.terms += a * b > 0 ? worths[z] : 0;
        total.weighted_terms += a * b * worths[z];
    }
    return total;
}

static real from_sums(const char *measure, sums s, real n)
{
    real shrink = parameter(measure, "shrink=");
    if (s.common < parameter(measure, "min-common=")) return absent_score(measure);
    if (is(measure, "cosine")) return ratio(s.dot, sqrtl(s.uu * s.vv) + shrink);
    if (is(measure, "covariance")) return ratio(n * s.dot - s.u * s.v, n);
    if (is(measure, "pearson"))
        return ratio(n * s.dot - s.u * s.v, sqrtl((n * s.uu - s.u * s.u) * (n * s.vv - s.v * s.v)));
    if (is(measure, "euclidean")) return s.difference;
    if (is(measure, "jaccard")) return ratio(s.low, s.high + shrink);
    if (is(measure, "dice")) return ratio(2 * s.low, s.u + s.v + shrink);
    if (is(measure, "overlap")) return ratio(s.low, fminl(s.u, s.v) + shrink);
    if (is(measure, "hub-depressed")) return ratio(s.low, fmaxl(s.u, s.v) + shrink);
    if (is(measure, "lhn")) return ratio(s.dot, s.u * s.v + shrink);
    if (is(measure, "pa")) return s.u * s.v;
    return strstr(measure, "weights=product") ? s.weighted_terms : s.terms;
}

double *reference_scores(const char *measure, dense_matrix matrix)
{
    size_t rows = matrix.rows;
    size_t columns = matrix.columns;
    double *scores = calloc(rows * rows + 1, sizeof *scores);
    real *worths = calloc(columns + 1, sizeof *worths);
    if (!scores || !worths) abort();
    const double *targets = matrix.target_cells ? matrix.target_cells : matrix.cells;
    real entries = 0;
    for (size_t i = 0; i < matrix.counted_rows * columns; i++) {
        worths[i % columns] += targets[i] != 0;
        entries += targets[i] != 0;
    }
    for (size_t z = 0; z < columns; z++)
        worths[z] = worth(measure, worths[z], entries / (real)columns);
    for (size_t u = 0; u < rows; u++)
        for (size_t v = matrix.target_cells ? 0 : u; v < rows; v++) {
            sums total =
                add_up(matrix.cells + u * columns, targets + v * columns, worths, matrix.columns);
            scores[u * rows + v] = (double)from_sums(measure, total, (real)columns);
            if (!matrix.target_cells) scores[v * rows + u] = scores[u * rows + v];
        }
    free(worths);
    return scores;
}
