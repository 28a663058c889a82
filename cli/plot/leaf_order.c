/* Hierarchical clustering by average linkage, on the vectors' correlations. A cluster is a stretch
 * of the order, and two are joined at whichever of their ends are most alike. The time is cubic in
 * the vectors, which a picture keeps few. */
#include "plot/leaf_order.h"

#include "process/fail.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* [i * count + j]. A constant vector correlates with nothing. */
static double *correlate(const double *values, size_t count, size_t stride, size_t length,
                         size_t step)
{
    double *units = allocate(count * length, sizeof *units);
    for (size_t i = 0; i < count; i++) {
        double *unit = units + i * length;
        double mean = 0;
        double norm = 0;
        for (size_t j = 0; j < length; j++)
            mean += values[i * stride + j * step] / (double)length;
        for (size_t j = 0; j < length; j++) {
            unit[j] = values[i * stride + j * step] - mean;
            norm += unit[j] * unit[j];
        }
        for (size_t j = 0; j < length; j++)
            unit[j] = norm > 1e-18 ? unit[j] / sqrt(norm) : 0;
    }
    double *correlations = allocate(count * count, sizeof *correlations);
    for (size_t i = 0; i < count; i++)
        for (size_t other = 0; other <= i; other++) {
            double sum = 0;
            for (size_t j = 0; j < length; j++)
                sum += units[i * length + j] * units[other * length + j];
            correlations[i * count + other] = correlations[other * count + i] = sum;
        }
    free(units);
    return correlations;
}

typedef struct cluster {
    size_t size; /* 0 once it has joined another */
    size_t *members;
} cluster;

static void reverse(const cluster *self)
{
    for (size_t low = 0, high = self->size - 1; low < high; low++, high--) {
        size_t member = self->members[low];
        self->members[low] = self->members[high];
        self->members[high] = member;
    }
}

static void join(cluster *first, cluster *second, size_t count, const double *correlations)
{
    size_t best = 0;
    double joints[4]; /* bit 0 turns the first cluster round, and bit 1 the second */
    for (size_t turns = 0; turns < LENGTH(joints); turns++) {
        size_t end = first->members[turns & 1 ? 0 : first->size - 1];
        joints[turns] =
            correlations[end * count + second->members[turns & 2 ? second->size - 1 : 0]];
        if (joints[turns] > joints[best]) best = turns;
    }
    if (best & 1) reverse(first);
    if (best & 2) reverse(second);
    memcpy(first->members + first->size, second->members, second->size * sizeof *second->members);
    first->size += second->size;
    second->size = 0;
}

/* The two clusters with the highest mean correlation, the lower first. */
static void find_closest(const cluster *clusters, size_t count, const double *sums, size_t pair[2])
{
    double best = -INFINITY;
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; clusters[i].size && j < count; j++) {
            double pairs = (double)(clusters[i].size * clusters[j].size);
            if (pairs == 0 || sums[i * count + j] / pairs <= best) continue;
            best = sums[i * count + j] / pairs;
            pair[0] = i;
            pair[1] = j;
        }
}

size_t *leaf_order(const double *values, size_t count, size_t stride, size_t length, size_t step)
{
    double *correlations = correlate(values, count, stride, length, step);
    double *sums = allocate(count * count, sizeof *sums); /* between clusters */
    memcpy(sums, correlations, count * count * sizeof *sums);
    size_t *order = allocate(count * count, sizeof *order);
    cluster *clusters = allocate(count, sizeof *clusters);
    for (size_t i = 0; i < count; i++) {
        clusters[i] = (cluster){1, order + i * count};
        clusters[i].members[0] = i;
    }
    for (size_t joined = 1; joined < count; joined++) {
        size_t pair[2] = {0, 1};
        find_closest(clusters, count, sums, pair);
        join(&clusters[pair[0]], &clusters[pair[1]], count, correlations);
        for (size_t i = 0; i < count; i++)
            sums[i * count + pair[0]] = sums[pair[0] * count + i] += sums[pair[1] * count + i];
    }
    free(clusters);
    free(sums);
    free(correlations);
    return order; /* the first cluster's members, which are now all */
}
